import json

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pytest

import fastsum
from fastsum.clock import HOUR, to_datetime
from tests.making import T0, table

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    """Files that overlap and that split matches, with one that holds no posts."""
    folder = tmp_path_factory.mktemp("season")
    posts = pa.concat_tables(fastsum.simulate(15_000, n, to_datetime(T0 + n * 5 * HOUR)).posts for n in range(4))
    for number in range(7):
        pyarrow.csv.write_csv(posts.slice(number * 9000, 9500), folder / f"{number}.csv")
    (folder / "teams.csv").write_text("team,points\nBrackenford,3\nSolvenna,0\n")
    return folder


@pytest.mark.parametrize(
    "options",
    [{"terms": "football"}, {"method": "nichols", "keywords": ["goal", "pies"]}, {"method": "ltc", "max_rate": 200}],
)
def test_equals_the_one_process_summary(options, client, season):
    alone = fastsum.summarize(season, **options)
    assert alone.moments
    assert fastsum.summarize(season, client=client, **options) == alone


def test_workers_that_share_a_stretch_agree_on_its_language(client, tmp_path):
    """English posts are fewer, but fill the second worker's slice."""
    spanish, english = ["la pelota no entra en el arco"] * 130_000, ["the ball will not go in"] * 90_000
    posts = table(T0 + np.arange(220_000) * 100, spanish + english)
    for number in range(4):
        pyarrow.csv.write_csv(posts.slice(number * 55_000, 55_000), tmp_path / f"{number}.csv")
    summary = fastsum.summarize(tmp_path, client=client, method="nichols")
    assert [stretch.language for stretch in summary.stretches] == ["es"]
    assert summary == fastsum.summarize(tmp_path, method="nichols")


def test_also_when_a_worker_is_killed_midway(client, season):
    import psutil

    victims = list(client.run(lambda: __import__("os").getpid()).values())[:1]

    class Killer(fastsum.Observer):
        def progress(self, stage, done, total):
            while stage == "Summarizing" and victims:
                psutil.Process(victims.pop()).kill()

    assert fastsum.summarize(season, client=client, observer=Killer()) == fastsum.summarize(season)
    assert not victims


def test_from_the_command_line(client, season, run):
    status, output, _ = run("summarize", season, "--scheduler", client.scheduler.address, "-f", "json")
    assert (status, json.loads(output)) == (0, fastsum.summarize(season).to_dict())


def test_a_table_is_refused(client, match):
    with pytest.raises(fastsum.InputError, match="every worker can open"):
        fastsum.summarize(match.posts, client=client)
