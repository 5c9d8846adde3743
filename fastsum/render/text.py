"""Plain text, with colour and wrapped lines for a terminal."""

from dataclasses import dataclass
from datetime import tzinfo
from functools import cache
from typing import TYPE_CHECKING

from fastsum.render import wording
from fastsum.render.direction import isolated
from fastsum.render.layout.outline import Chapter, outline
from fastsum.render.layout.sparkline import column_of, sparkline
from fastsum.render.times import Times
from fastsum.summary import Moment, Summary

if TYPE_CHECKING:
    from rich.console import Console

BOLD, DIM, ACCENT = "1", "2", "36"
SPARKLINE_COLUMNS = 72
DATED_STAMP = len("30 Sep 23:59")


@dataclass(frozen=True)
class Screen:
    width: int = 0  # 0 leaves each sentence on one line, for grep
    colour: bool = False

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style else text

    def paragraph(self, text: str, style: str = "", lead: str = "", *, is_quote: bool = False) -> str:
        """The text after `lead`, with any further lines hanging under its start."""
        lines = _wrap(text, max(self.width - len(lead), 2)) if self.width else [text]
        painted = [self.paint(isolated(line, text) if is_quote else line, style) for line in lines]
        return self.paint(lead, lead.strip() and ACCENT) + ("\n" + " " * len(lead)).join(painted) + "\n"


PLAIN = Screen()


def render(summary: Summary, zone: tzinfo, screen: Screen = PLAIN) -> str:
    times = Times(zone, summary.offsets)
    head = screen.paragraph(wording.title(summary), BOLD, is_quote=True) if summary.title else ""
    head += screen.paragraph(wording.joined(isolated(wording.sources(summary)), wording.totals(summary, times)), DIM)
    blocks = [head]
    for chapter in outline(summary, times):
        blocks.append(_heading(chapter, times, screen))
        for _, moment, new_day in chapter.entries:
            if new_day and not chapter.is_dated:
                blocks.append(screen.paragraph(new_day, BOLD))
            blocks.append(render_moment(moment, times, chapter.is_dated, screen))
    if note := wording.note(summary):
        blocks.append(screen.paragraph(note))
    if losses := wording.losses(summary.counts):
        blocks.append(screen.paragraph(losses, DIM))
    return "\n".join(blocks)


def render_moment(moment: Moment, times: Times, dated: bool, screen: Screen = PLAIN) -> str:
    """Its title stands beside its time, or else its first sentence does."""
    stamp = times.stamp(moment.time, dated).rjust(DATED_STAMP if dated else 0) + "  "
    indent = " " * len(stamp)
    first, *others = wording.sentences(moment)
    title, label = wording.heading(moment), wording.label(moment)
    if label:
        lines = [screen.paragraph(f"[{label}] {isolated(title or first)}", BOLD, stamp)]
    else:
        lines = [screen.paragraph(title or first, BOLD, stamp, is_quote=True)]
    if title:
        lines.append(screen.paragraph(first, lead=indent, is_quote=True))
    lines += [screen.paragraph(other, lead=indent + "- ", is_quote=True) for other in others]
    return "".join(lines) + screen.paragraph(f"({wording.evidence(moment, times)})", DIM, indent)


def _heading(chapter: Chapter, times: Times, screen: Screen) -> str:
    stretch = chapter.stretch
    heading = wording.stretch_heading(stretch, times)
    if chapter.is_quiet:
        return screen.paragraph(wording.joined(heading, "no moments"), DIM)
    lines = [screen.paragraph(heading, BOLD)]
    if bars := sparkline(stretch, min(screen.width or SPARKLINE_COLUMNS, SPARKLINE_COLUMNS)):
        lines.append(screen.paint(bars, ACCENT) + "\n")
        if marked := {column_of(entry.moment.time, stretch, len(bars)) for entry in chapter.entries}:
            lines.append(screen.paint("".join("^" if c in marked else " " for c in range(max(marked) + 1)), DIM) + "\n")
    return "".join(lines)


def _wrap(text: str, width: int) -> list[str]:
    """By terminal cells, of which a Chinese character or an emoji takes two."""
    from rich.text import Text

    return [line.plain.rstrip() for line in Text(text).wrap(_console(), width)]


@cache
def _console() -> "Console":
    from rich.console import Console

    return Console()
