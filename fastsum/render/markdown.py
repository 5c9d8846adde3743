"""Markdown, ready to paste."""

import re
from datetime import tzinfo

from fastsum.escaping import one_line, web_link
from fastsum.render import wording
from fastsum.render.layout.outline import outline
from fastsum.render.layout.sparkline import sparkline
from fastsum.summary import Moment, Sentence, Summary

SPARKLINE_COLUMNS = 48
# Inline markup, the start of a list or a rule, and what would turn a bare address into a link.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$@{}^]|^[-+=]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def render(summary: Summary, zone: tzinfo) -> str:
    blocks = [f"# {_escape(wording.title(summary))}\n", _escape(wording.totals(summary, zone)) + "\n"]
    for stretch, entries in outline(summary, zone):
        blocks.append(f"## {_escape(wording.stretch_heading(stretch, zone))}\n")
        if stretch.volume:
            blocks.append(f"`{sparkline(stretch, SPARKLINE_COLUMNS)}`\n")
        for _, moment, new_day in entries:
            if new_day:
                blocks.append(f"### {new_day}\n")
            blocks.append(render_moment(moment, zone))
    if not summary.moments:
        blocks.append(_escape(wording.no_moments(summary)) + "\n")
    return "\n".join(blocks)


def render_moment(moment: Moment, zone: tzinfo) -> str:
    heading = _escape(wording.joined(wording.clock(moment.time, zone), wording.label(moment).strip()))
    quotes = "".join(f"- {_quote(sentence)}\n" for sentence in moment.sentences)
    return f"**{heading}**{wording.DOT}{_escape(wording.evidence(moment))}\n" + (quotes and "\n" + quotes)


def _quote(sentence: Sentence) -> str:
    credit = _escape(sentence.author or "")
    if link := web_link(sentence.url):
        credit = f"[{credit or 'post'}]({link})"
    return wording.joined(_escape(sentence.text), credit, separator=" — ")


def _escape(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text).strip()))
