"""Times the questions of an open archive, in a process of its own, for speed.py.

python benchmarks/questions.py SEASON RUNS
"""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable
from datetime import timedelta

import fastsum

# Each is asked once, since an archive remembers its last searches.
WORDS = ("penalty", "referee", "keeper", "header", "offside", "corner", "foul", "save", "card", "messi", "coach")
MATCH_EVERY = timedelta(hours=3)


def seconds(call: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def main(season: str, runs: int) -> None:
    start = time.perf_counter()
    with fastsum.open(season) as archive:
        medians, first = {"`open`": time.perf_counter() - start}, archive.volume(step=MATCH_EVERY).start
        questions: dict[str, Callable[[int], object]] = {
            "One match": lambda n: archive.summarize(
                since=first + n * MATCH_EVERY, until=first + (n + 1) * MATCH_EVERY
            ),
            "One keyword": lambda n: archive.summarize(keywords=WORDS[n]),
            "A page of posts": lambda n: archive.posts(offset=n * 400_000),
            "A search": lambda n: archive.posts(search=WORDS[n]),
            "The volume": lambda n: archive.volume(step=600),
            "A word's volume": lambda n: archive.volume(step=600, keywords=WORDS[-1 - n]),
        }
        for name, question in questions.items():
            rounds = [seconds(question, n) for n in range(min(runs + 1, len(WORDS)))]
            medians[name] = statistics.median(rounds[1:])  # the first loads kernels
    print(json.dumps([medians, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10]))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
