import numpy as np
import pytest

from fastsum.clock import MINUTE
from fastsum.moments.stretches import DAY, _highest_within, find_episodes, find_stretches
from fastsum.read import ReadLog, ReadOptions, read_posts
from fastsum.store.census import census_of


def census(*parts):
    """Each part is (minutes, posts in each)."""
    firsts = np.cumsum([0, *(minutes for minutes, _ in parts)])
    held = [
        (first + np.arange(minutes), posts) for first, (minutes, posts) in zip(firsts, parts, strict=False) if posts
    ]
    return census_of(np.concatenate([m for m, _ in held]), np.concatenate([np.full(len(m), n) for m, n in held]))


@pytest.mark.parametrize("reach", [0, 1, 5, 240])
def test_the_highest_level_within_reach(random, reach):
    levels = random.integers(100, size=60)
    expected = [levels[max(place - reach, 0) : place + reach + 1].max() for place in range(60)]
    assert _highest_within(levels, reach).tolist() == expected


def stretches(*parts):
    return find_stretches(census(*parts))


def stretches_at(times):
    return find_stretches(census_of(*np.unique(times // MINUTE, return_counts=True)))


def test_events_and_the_chatter_beside_them_partition_the_time():
    assert stretches((600, 2), (120, 900), (1200, 2), (120, 900)) == [(0, 600), (600, 720), (720, 1920), (1920, 2040)]


def test_only_a_few_strays_are_in_no_stretch():
    assert stretches((1, 1), (10**8, 0), (120, 900), (500, 0), (3, 2)) == [(10**8 + 1, 10**8 + 121)]


def test_a_stray_date_does_not_lengthen_a_thin_story():
    assert stretches((1, 1), (10**7, 0), (20, 3), (600, 0), (200, 1)) == [(10**7 + 1, 10**7 + 821)]


def test_early_and_late_comers_belong_to_their_event():
    assert stretches((10, 1), (120, 900), (10, 1)) == [(0, 140)]


def test_a_small_match_beside_a_large_one_is_not_lost():
    assert stretches((120, 9000), (60, 2), (120, 50), (60, 2)) == [(0, 120), (120, 180), (180, 300), (300, 360)]


def test_a_short_flood_splits_nothing():
    assert stretches((60, 100), (3, 10**6), (60, 100)) == [(0, 123)]


@pytest.mark.parametrize(("day", "night"), [(9, 3), (300, 2), (40, 1)])
def test_a_daily_rhythm_splits_nothing(day, night):
    assert stretches(*[(15 * 60, day), (9 * 60, night)] * 7) == [(0, 7 * DAY)]


@pytest.mark.parametrize(
    ("rate", "silence", "episodes"), [(900, 31, 2), (900, 20, 1), (10, 60, 1), (10, 600, 2), (1, 10**6, 1)]
)
def test_a_hard_silence_is_long_and_misses_many_posts(rate, silence, episodes):
    assert len(find_episodes(census((100, rate), (silence, 0), (100, rate)))) == episodes


def test_any_recording_is_partitioned_and_its_episodes_stand_alone(random):
    for _ in range(200):
        lengths, rates = (10 ** random.uniform(0, 3, (2, 9))).astype(int)
        whole = census((1, 1), *zip(lengths, rates * (random.random(9) < 0.6), strict=True))
        found = find_stretches(whole)
        assert (np.diff(np.ravel(found)) >= 0).all()
        assert whole.posts.sum() - sum(whole.within(*stretch).posts.sum() for stretch in found) < 60 * (len(found) + 1)
        episodes = [episode for episode in find_episodes(whole) if episode.posts.sum() >= 60]
        assert not episodes or found == [stretch for episode in episodes for stretch in find_stretches(episode)]


@pytest.mark.parametrize("pattern", ["corpus/story/*.gz", "corpus/languages/*.gz", "matches/*.gz"])
def test_each_real_recording_is_one_stretch_at_any_pace(shared, pattern):
    for path in shared.glob(pattern):
        times = np.concatenate([batch.time for batch in read_posts(path, ReadOptions(), ReadLog())])
        for factor in (1, 10, 60):
            assert len(stretches_at((times - times.min()) * factor)) == 1, (path.name, factor)
