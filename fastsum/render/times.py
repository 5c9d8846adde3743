"""How times are written: on a zone's clocks, or as offsets into a video."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from fastsum.summary import Moment, Stretch

_LONGEST_UNDATED_STRETCH = timedelta(days=1)
_LONGEST_UNDATED_MOMENT = timedelta(minutes=30)


def is_long(stretch: Stretch) -> bool:
    """Whether it is a story of days, whose times need their dates and whose volume goes by the hour."""
    return stretch.end - stretch.start > _LONGEST_UNDATED_STRETCH


def is_slow(moment: Moment) -> bool:
    """The same for a moment of a live run, which comes without its stretch."""
    return moment.end - moment.start > _LONGEST_UNDATED_MOMENT


def duration(seconds: float) -> str:
    minutes, second = divmod(int(abs(seconds)), 60)
    return f"{'-' if seconds <= -1 else ''}{minutes // 60:02}:{minutes % 60:02}:{second:02}"


@dataclass(frozen=True)
class Times:
    zone: tzinfo
    offsets: bool = False

    def __str__(self) -> str:
        return "times are offsets into the video" if self.offsets else f"times in {self.zone}"

    def clock(self, time: datetime) -> str:
        return duration(time.timestamp()) if self.offsets else time.astimezone(self.zone).time().isoformat("seconds")

    def short_clock(self, time: datetime) -> str:
        """Without seconds, which an offset keeps, since 01:04 could be a minute or an hour into a video."""
        return self.clock(time) if self.offsets else self.clock(time)[:5]

    def day(self, time: datetime) -> str:
        local = time.astimezone(self.zone)
        return "" if self.offsets else f"{local:%a} {self.short_day(time)} {local.year}"

    def short_day(self, time: datetime) -> str:
        return "" if self.offsets else f"{time.astimezone(self.zone):%d %b}".lstrip("0")

    def stamp(self, time: datetime, dated: bool) -> str:
        return f"{self.short_day(time)} {self.short_clock(time)}".lstrip() if dated else self.clock(time)

    def full_stamp(self, time: datetime) -> str:
        return f"{self.short_day(time)} {self.clock(time)}".lstrip()

    def span(self, start: datetime, end: datetime) -> str:
        first, last = self.day(start), self.day(end)
        until = "–" if first == last else f" – {last}, "
        return f"{first and first + ', '}{self.short_clock(start)}{until}{self.short_clock(end)}"

    def in_video(self, moment: Moment) -> str:
        """Where the posts have both kinds of time, the other one."""
        return "" if self.offsets or moment.offset is None else f"{duration(moment.offset)} in the video"
