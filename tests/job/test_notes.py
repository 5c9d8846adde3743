import numpy as np
import pyarrow as pa
import pytest

import fastsum
from tests.making import T0, chatter, table


def with_texts(posts, change):
    return table(posts["created_at"].cast(pa.int64()), [change(n, t) for n, t in enumerate(posts["text"].to_pylist())])


def test_nothing_stood_out_only_of_posts_that_could_be_used():
    assert fastsum.summarize(chatter(3000)).note == "Nothing stood out from the usual run of these posts."


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (
            lambda n, text: text if n < 30 else None,
            " of 3,000 (left out: 2,970 without text",
        ),
        (lambda n, text: text if n % 3 == 0 else None, "posts that could be used (left out: 2,000 "),
    ],
)
def test_otherwise_the_note_counts_the_dropped_posts(change, note):
    found = fastsum.summarize(with_texts(chatter(3000), change)).note
    assert note in found
    assert "Nothing stood out" not in found


def test_a_surge_that_no_post_can_tell_is_not_nothing():
    times = T0 + np.append(np.arange(3000) * 1200, 1_800_000 + np.arange(600) * 100)
    summary = fastsum.summarize(table(times, [f"see https://example.com/{n}" for n in range(3600)]), method="nichols")
    assert summary.note.startswith("Activity rose, but no usable post tells why (left out: 3,600 ")
