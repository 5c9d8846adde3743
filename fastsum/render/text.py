"""Plain text, with colour and wrapped lines for a terminal."""

from dataclasses import dataclass
from datetime import tzinfo

from fastsum.render import wording
from fastsum.render.layout.outline import Entry, outline
from fastsum.render.layout.sparkline import column_of, sparkline
from fastsum.summary import Moment, Stretch, Summary

BOLD, DIM, ACCENT = "1", "2", "36"
SPARKLINE_COLUMNS = 72
INDENT = " " * len("00:00:00  ")


@dataclass(frozen=True)
class Screen:
    width: int = 0  # 0 leaves each sentence on one line, for grep
    colour: bool = False

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style else text

    def paragraph(self, text: str, style: str = "", lead: str = "") -> str:
        """The text after `lead`, with any further lines hanging under its start."""
        if not self.width:
            return self.paint(lead, ACCENT) + self.paint(text, style) if self.colour else lead + text
        lines = [self.paint(line, style) for line in _wrap(text, max(self.width - len(lead), 2))]
        return self.paint(lead, lead.strip() and ACCENT) + ("\n" + " " * len(lead)).join(lines)


PLAIN = Screen()


def render(summary: Summary, zone: tzinfo, screen: Screen = PLAIN) -> str:
    blocks = [screen.paragraph(wording.joined(wording.sources(summary), wording.totals(summary, zone)), DIM) + "\n"]
    for stretch, entries in outline(summary, zone):
        blocks.append(_heading(stretch, entries, zone, screen))
        for _, moment, new_day in entries:
            if new_day:
                blocks.append(screen.paragraph(new_day, BOLD) + "\n")
            blocks.append(render_moment(moment, zone, screen))
    if not summary.moments:
        blocks.append(screen.paragraph(wording.no_moments(summary)) + "\n")
    return "\n".join(blocks)


def render_moment(moment: Moment, zone: tzinfo, screen: Screen = PLAIN) -> str:
    first, *others = wording.sentences(moment)
    if moment.label:
        first = f"[{wording.label(moment)}] {first}"
    lines = [screen.paragraph(first, BOLD, wording.clock(moment.time, zone) + "  ")]
    lines += [screen.paragraph(other, lead=INDENT + "- ") for other in others]
    lines.append(screen.paragraph(f"({wording.evidence(moment)})", DIM, INDENT))
    return "\n".join(lines) + "\n"


def _heading(stretch: Stretch, entries: list[Entry], zone: tzinfo, screen: Screen) -> str:
    lines = [screen.paragraph(wording.stretch_heading(stretch, zone), BOLD)]
    if bars := sparkline(stretch, min(screen.width or SPARKLINE_COLUMNS, SPARKLINE_COLUMNS)):
        lines.append(screen.paint(bars, ACCENT))
        if marked := {column_of(entry.moment.time, stretch, len(bars)) for entry in entries}:
            lines.append(screen.paint("".join(["^" if c in marked else " " for c in range(max(marked) + 1)]), DIM))
    return "\n".join(lines) + "\n"


def _wrap(text: str, width: int) -> list[str]:
    """Break at spaces, counting terminal cells: `textwrap` counts a wide character as one, and is slow."""
    lines = []
    while (fits := width if text.isascii() else _characters_that_fit(text, width)) < len(text):
        space = text.rfind(" ", 1, fits + 1)
        cut = space if space > 0 else fits
        lines.append(text[:cut])
        text = text[cut:].lstrip()
    return [*lines, text] if text or not lines else lines


def _characters_that_fit(text: str, width: int) -> int:
    from rich.cells import cell_len

    fits = width
    while fits > 1 and (excess := cell_len(text[:fits]) - width) > 0:
        fits -= (excess + 1) // 2
    return max(fits, 1)
