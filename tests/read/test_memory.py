from collections import namedtuple
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest

from fastsum.errors import InputError

WHEN = [datetime(2024, 3, 16, 19, 55, second, tzinfo=UTC) for second in (4, 5, 6)]
NAIVE = [time.replace(tzinfo=None) for time in WHEN]
TEXTS = ["RT @ann: what a goal that was", "@bo yes", "très bien"]
COLUMNS = {"created_at": WHEN, "text": TEXTS}
Post = namedtuple("Post", "time text")
SOURCES = {
    "pandas": lambda: pd.DataFrame(COLUMNS),
    "pandas index": lambda: pd.DataFrame({"text": TEXTS, "junk": [1, "a", {}]}, index=pd.DatetimeIndex(WHEN)),
    "pandas objects": lambda: pd.DataFrame(
        {"time": [WHEN[0].astimezone(timezone(timedelta(hours=3))), NAIVE[1], str(WHEN[2])], "text": TEXTS},
        dtype=object,
    ),
    "pandas categories": lambda: pd.DataFrame(COLUMNS).astype({"text": "category"}),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "polars lazy": lambda: pl.LazyFrame(
        {**COLUMNS, "tags": [["a"], [], None], "kind": pl.Series(["a", "b", "a"], dtype=pl.Categorical)}
    ),
    "polars date and time": lambda: pl.DataFrame(
        {"date": [t.date() for t in WHEN], "time": [t.time() for t in WHEN], "text": TEXTS}
    ),
    "arrow table": lambda: pa.table(COLUMNS),
    "arrow batch": lambda: pa.record_batch(COLUMNS),
    "arrow reader": lambda: pa.table(COLUMNS).to_reader(1),
    "dict of columns": lambda: COLUMNS,
    "lists": lambda: (WHEN, TEXTS),
    "numpy": lambda: (np.array(NAIVE, "M8[s]"), np.array(TEXTS)),
    "numpy and list": lambda: (np.array(NAIVE, "M8[ns]"), TEXTS),
    "pandas series": lambda: (pd.Series(WHEN), pd.Series(TEXTS)),
    "polars series": lambda: (pl.Series(WHEN), pl.Series(TEXTS)),
    "arrow arrays": lambda: (pa.array(WHEN), pa.array(TEXTS)),
    "dicts": lambda: pd.DataFrame(COLUMNS).to_dict("records"),
    "pairs": lambda: zip(WHEN, TEXTS, strict=True),
    "named tuples": lambda: list(map(Post, WHEN, TEXTS)),
}


@pytest.mark.parametrize("name", SOURCES)
def test_sources_in_memory(read, name):
    result = read(SOURCES[name]())
    assert (result.times, result.column("text")) == (list(map(str, NAIVE)), TEXTS)
    assert (result.column("repost"), result.column("reply")) == ([True, False, False], [False, True, False])


def test_the_text_of_a_frame_is_not_copied(read):
    views = pa.array([TEXTS[0], None, "[deleted]", TEXTS[2] * 3], pa.string_view())
    result = read(pa.table({"time": [WHEN[0]] * 4, "text": views}))
    assert result.column("text") == [TEXTS[0], TEXTS[2] * 3]
    assert result.batches[0].text.buffers()[2].address == views.buffers()[2].address


def test_nested_columns_are_read_as_nested_json_is(read, tmp_path):
    tweet = {
        "created_at": WHEN[0],
        "text": "cut…",
        "user": {"screen_name": "ann"},
        "extended_tweet": {"full_text": "all"},
    }
    pyarrow.parquet.write_table(pa.Table.from_pylist([tweet]), tmp_path / "nested")
    pd.json_normalize([tweet]).to_parquet(tmp_path / "dotted")
    for source in (tmp_path / "nested", tmp_path / "dotted", pl.DataFrame([tweet])):
        result = read(source)
        assert (result.texts, result.column("author")) == (["all"], ["ann"])


def test_ids_that_became_floats_are_dropped(read):
    assert read(pd.DataFrame({**COLUMNS, "id": [1.7e18, 7.0, None]})).column("id") == [None, 7, None]


def test_a_bad_post_among_objects_is_counted(read):
    result = read([(WHEN[0], "fine"), (WHEN[0], "half \ud83d"), (None, "when?"), (WHEN[0], "good"), (WHEN[0], "ok")])
    assert (result.texts, result.skipped) == (["fine", "good", "ok"], {"unreadable": 1, "no_time": 1})


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (7, "cannot read"),
        (None, "cannot read"),
        ([], "empty"),
        (pd.DataFrame(), "empty"),
        (pl.LazyFrame(), "empty"),
        ((WHEN, ["a"]), "lengths"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_refusals(read, source, cause):
    with pytest.raises(InputError, match=cause):
        read(source)


@pytest.mark.parametrize("source", [lambda frame: [frame, frame], lambda frame: iter([frame[:0], frame, frame])])
@pytest.mark.parametrize("library", [pd, pl])
def test_several_frames(read, library, source):
    assert read(source(library.DataFrame(COLUMNS))).column("text") == TEXTS * 2


@pytest.mark.parametrize("column", [pd.Series(TEXTS), pl.Series(TEXTS), pa.chunked_array([TEXTS])])
def test_a_lone_column_is_refused(read, column):
    with pytest.raises(InputError, match="one column"):
        read(column)


@pytest.mark.parametrize("name", ['the "score"', "a\\b", "tab\tbed"])
def test_a_dict_of_lists_may_have_any_column_name(read, name):
    assert read({"time": [1710618904] * 3, "text": TEXTS, name: [1, 2, 3]}).column("text") == TEXTS
