"""Chat logs: a time, a name and a message on each line, as chat clients, IRC loggers and replay downloaders write."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cache, partial
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fastsum.read import strings
from fastsum.read.batch import ReadOptions
from fastsum.read.problems import NoPostsError
from fastsum.read.schema.chunk import Chunk
from fastsum.read.schema.columns import find_shape
from fastsum.read.schema.names import LOG_LEVEL
from fastsum.read.schema.time_column import is_time
from fastsum.read.sources.blocks import Blocks, after_last, line_end_of
from fastsum.read.times.spellings import MONTHS
from fastsum.read.times.zones import AMBIGUOUS_ABBREVIATIONS, written_zone

_WORD = r"[^\s:：,;|<>\"]{1,40}"
_NAME = rf"{_WORD}(?:\s{_WORD}){{0,4}}"
_STAMP = r"(?:[A-Z][a-z]{2} )?-?\d[\d:./T,_ -]{2,25}\d(?:\s?[AaPp]\.?[Mm]\.?(?!\S)|Z| UTC| ?[+-]\d\d:?\d\d)?"
_PLAIN = "(?P<bracketed>)(?P<nick>)"  # so that all of the patterns have the same groups
_LINES = [
    re.compile(
        rf"(?:\[(?P<bracketed>[^\]]{{4,45}})\]|\(?(?P<time>{_STAMP})\)?)\s+(?:[|–—-]\s)?"
        r"(?:#\S+ +)?(?:\([^()]*(?:\([^()]*\)[^()]*)*\) )?(?:\*[^*]+\* )?"  # a channel, badges, a payment
        rf"(?:<[ @+%~&]?(?P<nick>[^<>]{{1,40}})>:?(?:\s+|$)|(?P<name>{_NAME})"
        r"(?::(?:\s+|$)|：\s*))(?P<text>.*)"
    ),
    re.compile(rf"{_PLAIN}\[(?P<time>{_STAMP})\]\s\[(?P<name>{_NAME})\]:?\s(?P<text>.*)"),
    re.compile(rf"{_PLAIN}(?P<name>{_NAME})\s[\[(](?P<time>{_STAMP})[\])]:\s(?P<text>.*)"),
    re.compile(rf"{_PLAIN}(?P<time>[\d: -]{{19}})\t[@+%~&]?(?P<name>[^\t]+)\t(?P<text>.*)"),  # WeeChat's
]
# What stands where a name would, in a line that is no public message.
_NOTICE = re.compile(
    r".* ((has|was|is) (been|now|quit|set|\w+ed|\w+ing)|subscribed|gifted|raiders|sets|changed?s?|joined|left)\b"
    r"|.*(?i:privately|direct message)|<?--|[*=-]{1,3}[!-]*( |$)"
)
_TABLE_ROW = re.compile(r"(?!.*[:>]\t).*\t.*")  # in a chat, a tab follows "name:" or "<name>"
_COLOURS = re.compile(r"\x1b\[[\d;]*m|\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f]")  # of a terminal, and of IRC
_CLOCK = re.compile(r"-?(\d{1,4}):\d\d(?::\d\d(?:\.\d+)?)?(?: ?([AaPp])[Mm])?")
_YEARLESS = re.compile(r"([A-Z][a-z]{2} \d\d?) (\d\d:\d\d:\d\d)")  # HexChat's
_DAY_LINE = re.compile(
    r"(?i)[#*-]* ?(start logging|log opened|day changed|session start|begin logging|logging started)"
)
_ISO_DAY = r"(?<!\d)(?P<year>(?:19|20)\d\d)[-_.]?(?P<month>[01]\d)[-_.]?(?P<day>[0-3]\d)(?!\d)(?: [\d:]+ (?P<zone>.+))?"
_NAMED_DAY = rf"(?i)(?P<month>{'|'.join(MONTHS)})\w* +(?P<day>\d\d?),? (?:[\d:]+ )?(?P<year>\d{{4}})"


def _messages(lines: list[str]) -> dict[int, tuple[str, str, str]]:
    """The time, name and text of each line that has them, by its number."""
    messages, is_notice, tidied = {}, cache(_NOTICE.match), cache(lambda time: " ".join(time.split()))
    for number, line in enumerate(lines):
        for pattern in _LINES:
            if match := pattern.match(line):
                bracketed, time, nick, name, text = match.group("bracketed", "time", "nick", "name", "text")
                if nick or not is_notice(name):
                    messages[number] = tidied(bracketed or time), nick or name, text
                break
    return messages


def _lines_of(text: str, end: str) -> list[str]:
    if any(sign in text for sign in "\x1b\x02\x03\x0f"):
        text = _COLOURS.sub("", text)
    return list(map(str.strip, text.removesuffix(end).split(end)))


def _column(cells: Iterable[str], end: str) -> pa.Array:
    """Of cells that hold no line end."""
    joined = strings.from_bytes([end.join(cells).encode(errors="surrogateescape")])
    return pc.split_pattern(joined, end).values


def is_chat_log(head: bytes) -> bool:
    """A program's own log has much the same form, with levels for names."""
    lines = [line for line in head[: 1 << 15].decode(errors="replace").splitlines()[:200] if line.strip()]
    if 2 * sum(bool(_TABLE_ROW.fullmatch(line)) for line in lines) > len(lines):
        return bool(re.search(rb"\t(-->|<--|--)\t", head))  # WeeChat's arrows for joins
    clock = _CLOCK.pattern + f"|{_YEARLESS.pattern}" * any(map(_DAY_LINE.match, lines))  # else it is a system log
    found = _messages([_COLOURS.sub("", line) for line in lines]).values()
    messages = [one for one in found if re.fullmatch(clock, one[0]) or is_time(one[0])]
    if len(messages) > 5 and len({name for _, name, _ in messages}) < 3 and all(map(_LINES[1].match, lines)):
        return False  # the brackets hold a part of a program
    levels = sum(bool(LOG_LEVEL.search(f"{name.upper()} {text[:10]}")) for _, name, text in messages)
    stamped = sum(bool(re.match(r"\[?\d+:\d\d\S* ", line)) for line in lines)  # joins can outnumber the messages
    return 2 * levels < len(messages) and 3 * max(len(messages), stamped) > len(lines)


class ChatLog:
    """Bare times of day take their date from a heading or the file's name. Without one they are offsets."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self._options = options
        self._day: date | None = None
        self._zone, self._hour, self._is_first = "", 0, True
        self._note_day(re.split(r"[/\\]", name)[-1])

    def chunks(self, blocks: Blocks) -> Iterator[Chunk]:
        shape, end = None, line_end_of(bytes(blocks.pending[:4096]))
        for block in blocks.cut(partial(after_last, end)):
            lines = _lines_of(str(block, errors="surrogateescape"), end)
            rows, times, others = _messages(lines), [], []
            written, dated = None, ""  # the last time, which in a busy chat most lines share
            for number, line in enumerate(lines):
                if row := rows.get(number):
                    if row[0] != written:
                        written, dated = row[0], self._dated(row[0])
                    times.append(dated)
                elif _DAY_LINE.match(line):
                    self._note_day(line, is_heading=True)
                    written = None
                elif line and not line.startswith("#"):
                    others.append(number)
            chunk = Chunk(len(lines), numbers=np.array(list(rows), np.int64), skipped={"not_post": np.array(others)})
            if rows:
                authors, texts = (list(map(itemgetter(part), rows.values())) for part in (1, 2))
                cells = {"offset" if _CLOCK.fullmatch(times[0]) else "time": times, "author": authors, "text": texts}
                chunk.shape = shape = shape or find_shape({name: cells[name][:200] for name in cells}, self._options)
                chunk.columns = {name: _column(column, end) for name, column in cells.items()}
                if not chunk.columns.keys() >= set(shape.fields()):
                    raise NoPostsError("some of its messages have a date and others have none. Split the log.")
            yield chunk

    def _note_day(self, text: str, *, is_heading: bool = False) -> None:
        if not (match := re.search(_ISO_DAY, text) or re.search(_NAMED_DAY, text)):
            return
        month = int(match["month"]) if match["month"].isdigit() else MONTHS.index(match["month"].lower()) + 1
        try:
            self._day, self._hour = date(int(match["year"]), month, int(match["day"])), 0
        except ValueError:
            return
        self._is_first &= not is_heading
        if (zone := match.groupdict().get("zone")) and (written_zone(zone) or zone.lower() in AMBIGUOUS_ABBREVIATIONS):
            self._zone = zone

    def _dated(self, stamp: str) -> str:
        if self._day and (yearless := _YEARLESS.fullmatch(stamp)):
            year = self._day.year + (self._day.month == 12 and stamp.startswith("Jan"))
            return f"{yearless[1]} {year} {yearless[2]} {self._zone}"
        if self._day is None or not (clock := _CLOCK.fullmatch(stamp)):
            return stamp
        if self._is_first and not clock[2] and len(clock[1]) == 1:  # 0:04:52, in a replay whose name has a date
            self._day = None
            return stamp
        hour = int(clock[1]) % 12 + 12 * (clock[2] in "Pp") if clock[2] else int(clock[1])
        self._day += timedelta(days=hour < self._hour - 1)  # past midnight; a change of clocks goes back only an hour
        self._hour, self._is_first = hour, False
        return f"{self._day} {stamp} {self._zone}"
