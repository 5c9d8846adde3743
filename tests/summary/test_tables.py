import csv
from dataclasses import replace

import pytest


def read(summary, timezone=None):
    return list(csv.DictReader(summary.render("csv", timezone=timezone).splitlines()))


def test_csv_has_a_row_per_sentence_in_local_time(summary):
    rows = read(summary, "Europe/Paris")
    assert [row["moment"] + row["sentence"] for row in rows] == ["00", "01", "10", "20"]
    assert (rows[1]["time"], rows[1]["zone"]) == ("2024-03-16 20:04:10", "UTC+01:00")
    assert rows[1]["text"] == "What a leap, café owners are dancing 🎉"


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-2+3", "@SUM(A1)", " =1", "1769000000000000001", "007", "2-1", "12e3", "＝1"]
)
def test_cells_that_a_spreadsheet_would_change_are_marked_as_text(saying, text):
    row = read(saying(text))[0]
    assert {row[name] for name in ("text", "author", "id", "url", "label", "keywords")} == {"'" + text}


@pytest.mark.parametrize(
    ("text", "cell"),
    [("\t=1", "'=1"), ("a;=1+1", "a; =1+1"), ("ok ;-)", "ok ;-)"), ("42", "42"), ("2-1 now", "2-1 now")],
)
def test_other_cells(saying, text, cell):
    assert read(saying(text))[0]["text"] == cell


def test_frames_hold_the_values_unchanged(summary):
    pandas, polars = summary.to_pandas(), summary.to_polars()
    assert pandas.shape == polars.shape == (4, 18)
    assert pandas["id"][0] == polars["id"][0] == "1769000000000000001"
    assert pandas["time"][2] == polars["time"][2] == summary.moments[1].time


def test_empty_frames_keep_their_columns(summary):
    assert replace(summary, moments=()).to_polars().schema == summary.to_polars().schema
