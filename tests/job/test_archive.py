from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pytest

import fastsum
from fastsum.clock import HOUR, MINUTE, from_datetime, to_datetime
from fastsum.job.archive import indexed
from tests.making import T0, table, times_of


@pytest.fixture(scope="module")
def posts():
    return pa.concat_tables(fastsum.simulate(9000, n, to_datetime(T0 + n * 4 * HOUR)).posts for n in range(2))


@pytest.fixture(scope="module")
def folder(posts, tmp_path_factory):
    """One large file, and small shuffled ones that overlap it and each other."""
    folder = tmp_path_factory.mktemp("archive")
    pyarrow.csv.write_csv(posts[:12_000], folder / "large.csv")
    for first in range(11_000, len(posts), 1000):
        some = posts[first : first + 1100]
        pyarrow.csv.write_csv(some.take(np.random.default_rng(0).permutation(len(some))), folder / f"{first}.csv")
    return folder


@pytest.fixture(scope="module", params=[0, 1 << 30], ids=["mapped", "in memory"])
def archive(request, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexed, "MEMORY_BUDGET", request.param)
        with fastsum.open(folder) as archive:
            yield archive


QUESTIONS = [
    {},
    {"method": "nichols", "since": to_datetime(T0 + 4 * HOUR + 12_345)},
    {"keywords": ["GOOOAL", "#pies", "yellow card"], "until": to_datetime(T0 + 5 * HOUR + 54_321)},
    {"keywords": "zebra"},
    {"since": "2001-01-01", "until": "2001-01-02"},
    {"method": "ltc", "max_rate": 100, "title": "Two matches", "language": "any"},
]


@pytest.mark.parametrize("options", QUESTIONS)
def test_a_summary_is_that_of_a_fresh_run(archive, folder, options):
    assert archive.summarize(**options) == fastsum.summarize(folder, **options)


def test_questions_may_be_asked_at_once(archive):
    def ask(options):
        return archive.summarize(**options), archive.posts(keywords=options.get("keywords"), offset=7)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, QUESTIONS)) == list(map(ask, QUESTIONS))


def test_pages_hold_each_post_once_in_order_of_time(archive, posts):
    since, until = T0 + 4 * HOUR + 30 * MINUTE + 500, T0 + 4 * HOUR + 50 * MINUTE + 500
    expected = posts.filter((since <= times_of(posts)) & (times_of(posts) < until)).to_pylist()
    span = {"since": to_datetime(since), "until": to_datetime(until)}
    pages = [archive.posts(**span, offset=offset, limit=300) for offset in range(0, len(expected) + 300, 300)]
    found = [post for page in pages for post in page.posts]
    assert {page.total for page in pages} == {len(expected)}
    assert [post.time for post in found] == sorted(row["created_at"] for row in expected)
    assert {(post.id, post.author) for post in found if post.id} == {
        (str(row["id"]), row["author"]) for row in expected if not row["text"].startswith("RT @")
    }


def test_keywords_are_alternatives_and_every_word_of_a_search_is_needed():
    texts = ["Red card!", "a card, red &amp; rare", "yellow card", "#RED", "credit cards", "三笘のゴールだ"]
    with fastsum.open(table(T0 + np.arange(6), texts)) as archive:

        def found(**options):
            return [post.text for post in archive.posts(**options).posts]

        assert found(keywords=["red card", "yellow"]) == ["Red card!", "yellow card"]
        assert found(search="card red") == ["Red card!", "a card, red & rare"]
        assert found(keywords="red", search="rare") == ["a card, red & rare"]
        assert found(search="笘") == texts[-1:]


def test_volume_counts_all_posts_or_those_with_a_word(archive, posts):
    since = T0 + 4 * HOUR + 1234
    start, step, counts = archive.volume(since=to_datetime(since), step=timedelta(minutes=7))
    expected = Counter((time - since) // (7 * MINUTE) for time in times_of(posts).tolist() if time >= since)
    assert (from_datetime(start), step.seconds, Counter(dict(enumerate(counts)))) == (since, 420, expected)
    assert sum(archive.volume(keywords="pies").counts) == sum("pies" in t.lower() for t in posts["text"].to_pylist())


def test_the_options_of_open_are_defaults(posts):
    with fastsum.open(posts, method="nichols", keywords="goal") as archive:
        assert archive.summarize() == fastsum.summarize(posts, method="nichols", keywords="goal")
        assert archive.summarize(keywords=[]) == fastsum.summarize(posts, method="nichols")


def test_bad_questions(posts):
    with fastsum.open(posts) as archive:
        with pytest.raises(fastsum.InputError, match="timezone cannot change"):
            archive.summarize(timezone="Asia/Tokyo")
        with pytest.raises(fastsum.InputError, match="step cannot be"):
            archive.volume(step=0.001)
        with pytest.raises(fastsum.InputError, match="below 0"):
            archive.posts(offset=-1)
    with pytest.raises(fastsum.InputError, match="closed"):
        archive.summarize()
