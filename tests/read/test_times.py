import pytest

from fastsum.errors import InputError

KICK_OFF = "2024-03-16 19:55:04"


def table(*times, name="time"):
    return f"{name}\ttext\n" + "".join(f"{time}\tpost number {i}\n" for i, time in enumerate(times))


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-16T19:55:04Z",
        "2024-03-16T19:55:04.123456789Z",
        "2024-03-16 19:55:04",
        "2024-03-16 19:55:04 UTC",
        "2024-03-17T01:25:04+05:30",
        "2024-03-16 14:55:04 -0500",
        "2024-03-16 20:55:04+01",
        "2024-03-16 19:55:04+00:00+00:00",
        "2024-03-16T20:55:04+01:00[Europe/Madrid]",
        "2024-03-16 20:55:04 Europe/Madrid",
        "2024-03-16 15:55:04 EDT",
        "2024/3/16 19:55:04",
        "Sat Mar 16 19:55:04 +0000 2024",
        "Sat Mar 16 19:55:04 UTC 2024",
        "Sat, 16 Mar 2024 19:55:04 GMT",
        "Sat Mar 16 2024 20:55:04 GMT+0100 (Central European Standard Time)",
        "March 16, 2024 at 7:55:04 PM",
        "Mar 16, 2024 · 7:55:04 PM UTC",
        "7:55:04 PM · Mar 16, 2024",
        "16-Mar-24 19:55:04",
        "16/03/2024 19:55:04",
        "16.03.2024 19:55:04",
        "3/16/24, 7:55:04\u202fPM",
        "20240316T195504Z",
        "2024年3月16日 19時55分04秒",
        "2024年03月16日 下午7:55:04",
        "2024-03-16 20:55:04 W. Europe Standard Time",
        "'2024-03-16T19:55:04.000Z'",
        "'1710618904'",
        "1710618904",
        "1710618904.5",
        "1710618904175",
        "1.710618904175e12",
        "1710618904175709",
        "1710618904175709000",
        "45367.8299074074",
    ],
)
def test_spellings(read, written):
    assert read(table(written)).times == [KICK_OFF]


def test_spellings_can_be_mixed(read):
    mixed = table(KICK_OFF, "Sat Mar 16 19:55:04 +0000 2024", "1710618904", "2024-03-16T20:55:04+01:00")
    assert read(mixed).times == [KICK_OFF] * 4


def test_noon_and_midnight(read):
    assert read(table("3/16/2024 12:05 AM", "3/16/2024 12:05 PM")).times == [
        "2024-03-16 00:05:00",
        "2024-03-16 12:05:00",
    ]


def test_impossible_and_implausible_times_are_counted(read):
    bad = ["0000-01-01T00:00:00Z", "2024-02-30 10:00:00", "2024-03-16 19:55:04+01:00+02:00", "soon"]
    result = read(table(*[KICK_OFF] * 4, "2099-01-01 00:00:00", *bad))
    assert result.times == [KICK_OFF] * 4 + ["2099-01-01 00:00:00"]
    assert result.skipped == {"no_time": 4}
    assert 'line 7, "0000-01-01T00:00:00Z"' in result.said


def test_timezone_applies_only_to_times_without_one(read):
    times = table("2024-03-16 15:55:04", "2024-03-16T19:55:04Z", "1710618904", "2024-01-16 14:55:04")
    assert read(times, timezone="America/New_York").times == [KICK_OFF] * 3 + ["2024-01-16 19:55:04"]
    assert read(table(KICK_OFF, name="Date (UTC)"), timezone="Asia/Tokyo").times == [KICK_OFF]


def test_times_at_a_change_of_clocks_are_kept_and_mentioned(read):
    result = read(table("2024-03-31 02:30:00", "2024-10-27 02:30:00"), timezone="Europe/Madrid")
    assert result.times == ["2024-03-31 01:30:00", "2024-10-27 00:30:00"]
    assert "2 times fall in an hour" in result.said


def test_an_abbreviation_of_several_zones_needs_the_option(read):
    with pytest.raises(InputError, match=r"IST.*--timezone"):
        read(table("2024-03-17 01:25:04 IST"))
    assert read(table("2024-03-17 01:25:04 IST"), timezone="Asia/Kolkata").times == [KICK_OFF]


def test_day_or_month(read):
    with pytest.raises(InputError, match=r"ambiguous.*--date-order"):
        read(table("03/04/2024 10:00"))
    with pytest.raises(InputError, match="ambiguous"):
        read(table("13/04/2024 10:00", "04/13/2024 10:00"))
    assert read(table("03/04/2024 10:00"), date_order="mdy").times == ["2024-03-04 10:00:00"]
    assert read(table("24/03/16 10:00"), date_order="ymd").times == ["2024-03-16 10:00:00"]
    assert read(table("03.04.2024 10:00")).times == ["2024-04-03 10:00:00"]
    assert read(table("2024.03.04 10:00"), date_order="mdy").times == ["2024-03-04 10:00:00"]


def test_a_late_row_settles_day_or_month(read, small_blocks):
    result = read(table(*["04/12/2024 23:59"] * 500, "04/13/2024 00:00"))
    assert result.times == ["2024-04-12 23:59:00"] * 500 + ["2024-04-13 00:00:00"]
    assert "month first" in result.said


@pytest.mark.parametrize("date", ["2024-03-16", "16/03/2024", "2024-03-16 00:00:00"])
def test_date_and_time_in_two_columns(read, date):
    assert read(f"Date,Time,Text\n{date},19:55:04,what a goal\n").times == [KICK_OFF]


@pytest.mark.parametrize(
    ("written", "cause"),
    [("2024-03-16", "without a time of day"), ("19:55:04", "without a date"), ("1.71062E+12", "rounded")],
)
def test_unusable_times_are_refused_by_name(read, written, cause):
    with pytest.raises(InputError, match=cause):
        read(table(written, written))


def test_time_from_tweet_ids(read):
    assert read(f"tweet_id,text\n{(1710618904175 - 1288834974657) << 22 | 5},what a goal\n").times == [KICK_OFF]


@pytest.mark.parametrize("option", [{"timezone": "Mars/Base"}, {"date_order": "ydm"}, {"encoding": "rot13"}])
def test_bad_options(read, option):
    with pytest.raises(InputError, match="unknown"):
        read(table(KICK_OFF), **option)


def test_a_column_of_offsets_beats_an_abbreviation(read):
    header = "CREATED_AT,DATE,TIME,TIMEZONE,TWEET\n"
    assert read(header + "2024-03-17 01:25:04 IST,2024-03-17,01:25:04,+0530,what a goal\n").times == [KICK_OFF]
