"""Markdown, ready to paste."""

import re
from datetime import tzinfo

from fastsum.escaping import one_line, web_link
from fastsum.render import wording
from fastsum.render.direction import isolated
from fastsum.render.layout.outline import outline
from fastsum.render.layout.sparkline import sparkline
from fastsum.render.times import Times
from fastsum.summary import Moment, Sentence, Summary

SPARKLINE_COLUMNS = 48
# Inline markup, the start of a list or a rule, and what would turn a bare address into a link.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$@{}^]|^[-+=]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def render(summary: Summary, zone: tzinfo) -> str:
    times = Times(zone, summary.offsets)
    blocks = [f"# {_own_words(wording.title(summary))}\n", _escape(wording.totals(summary, times)) + "\n"]
    for chapter in outline(summary, times):
        heading = _escape(wording.stretch_heading(chapter.stretch, times))
        if chapter.is_quiet:
            blocks.append(f"*{heading}{wording.DOT}no moments*\n")
            continue
        blocks.append(f"## {heading}\n")
        if chapter.stretch.volume:
            blocks.append(f"`{sparkline(chapter.stretch, SPARKLINE_COLUMNS)}`\n")
        for _, moment, new_day in chapter.entries:
            if new_day and not chapter.is_dated:
                blocks.append(f"### {new_day}\n")
            blocks.append(render_moment(moment, times, chapter.is_dated))
    blocks += [_escape(line) + "\n" for line in (wording.note(summary), wording.losses(summary.counts)) if line]
    return "\n".join(blocks)


def render_moment(moment: Moment, times: Times, dated: bool) -> str:
    title, label = wording.moment_title(moment), wording.label(moment)
    kind = "" if wording.say_the_same(label, title) else label
    heading = wording.joined(times.stamp(moment.time, dated), _escape(kind), _own_words(title))
    quotes = "".join(f"- {_quote(sentence)}\n" for sentence in moment.sentences)
    return f"**{heading}**{wording.DOT}{_escape(wording.evidence(moment, times))}\n" + (quotes and "\n" + quotes)


def _quote(sentence: Sentence) -> str:
    credit = _own_words(sentence.author or "")
    if link := web_link(sentence.url):
        credit = f"[{credit or 'post'}]({link})"
    return wording.joined(_own_words(sentence.text), credit, separator=" — ")


def _own_words(text: str) -> str:
    """Someone's text, whatever it holds and whichever way it runs."""
    return isolated(_escape(one_line(text)), text)


def _escape(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text.strip()))
