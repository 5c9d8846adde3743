"""Time inside the package is whole milliseconds since 1970, UTC."""

from datetime import UTC, datetime, timedelta

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def to_datetime(time: int) -> datetime:
    return _EPOCH + int(time) * _MILLISECOND


def from_datetime(time: datetime) -> int:
    return (time - _EPOCH) // _MILLISECOND
