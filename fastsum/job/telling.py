"""The work on one slice, and the summary that the slices' results add up to."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from time import thread_time

import numpy as np

from fastsum.clock import MINUTE, to_datetime
from fastsum.job.method import Method
from fastsum.job.notes import why_nothing
from fastsum.job.request import Request
from fastsum.kernels.arrays import Bools
from fastsum.moments.slices import Slice
from fastsum.moments.stretches import DAY, Period, find_stretches
from fastsum.sentences.naming.headings import headings, topic_of
from fastsum.sentences.windows import Scene
from fastsum.store import Store
from fastsum.store.census import Census
from fastsum.summary import Counts, Moment, Stretch, Summary
from fastsum.summary.editing import checked_title

TOKENIZING = "Tokenize"  # the name of that stage
# A stretch's volume is counted in the shortest of these steps of minutes that leaves it neither long nor ragged.
STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, DAY, 7 * DAY, 30 * DAY, 365 * DAY)
MOST_STEPS, ENOUGH_STEPS = 3000, 600
STEP_POSTS = 2  # on average, where there are more than enough steps


@dataclass
class SliceSummary:
    """A slice's result: small, whatever its posts."""

    stretch: int
    moments: list[Moment] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    topic: dict[str, int] = field(default_factory=dict)
    events: int = 0
    language: str = ""  # the code of its stretch's main one
    seconds: dict[str, float] = field(default_factory=dict)  # of the processor, by stage

    def of_stretch(self, number: int) -> "SliceSummary":
        """A slice that was told early could not know the number."""
        if number == self.stretch:
            return self
        return replace(self, stretch=number, moments=[replace(moment, stretch=number) for moment in self.moments])


def find_scene(method: Method, part: Slice) -> tuple[Scene, dict[str, Bools]]:
    events = [event for event in method.events(part) if part.core[0] <= event.time < part.core[1]]
    posts = part.posts if method.all_posts else part.posts_in((event.start, event.end) for event in events)
    return method.scene(posts, events, np.full(len(posts), True))


def tell(method: Method, part: Slice) -> SliceSummary:
    start = thread_time()
    scene, dropped = find_scene(method, part)
    found = thread_time()
    told = SliceSummary(part.stretch, events=len(scene.events), topic=topic_of(scene), language=scene.posts.language)
    (sizes, by_flags), own = part.count(scene.events), scene.posts.between(*part.core)
    told.dropped.update({reason: int(np.count_nonzero(mask[own])) for reason, mask in dropped.items()})
    for flags, posts in enumerate(by_flags.tolist()):
        if reason := next((reason for reason, flag in method.flagged.items() if flags & flag), None):
            told.dropped[reason] += posts
    told.moments = method.moments(scene, sizes, part.stretch)
    loading = part.loading_seconds
    told.seconds = {TOKENIZING: loading, "Detect and filter": found - start - loading, "Rank": thread_time() - found}
    return told


def summary_of(request: Request, store: Store, method: Method, results: Iterable[SliceSummary]) -> Summary:
    census, volume, results = store.census, store.volume(), list(results)
    spans = find_stretches(volume)
    topics: list[Counter[str]] = [Counter() for _ in spans]
    dropped = Counter(store.dropped)
    for told in results:
        topics[told.stretch].update(told.topic)
        dropped.update(told.dropped)
    languages = {told.stretch: told.language for told in results if told.language}
    stretches = tuple(
        replace(_stretch(span, census, volume), title=title, keywords=keywords, language=languages.get(number))
        for number, (span, (title, keywords)) in enumerate(zip(spans, headings(topics), strict=True))
    )
    held = int(census.posts.sum())
    dropped["outside_stretches"] += held - sum(stretch.posts for stretch in stretches)
    moments = tuple(moment for told in results for moment in told.moments)
    counts = Counts(store.read, dict(sorted((+dropped).items())), int(store.withheld[:, 1].sum()))
    unseen = dropped if method.all_posts else store.dropped  # by the detector
    summary = Summary(
        moments,
        stretches,
        counts,
        request.described(),
        request.names(),
        None if request.settings.language == "any" else method.language.name,
        None if moments else why_nothing(request.settings, counts, unseen, sum(told.events for told in results)),
        title=checked_title(request.settings.title),
    )
    return summary.strongest(request.settings.moments) if request.settings.moments else summary


def _stretch(span: Period, census: Census, volume: Census) -> Stretch:
    posts, volume = int(census.within(*span).posts.sum()), volume.within(*span)
    most = np.clip(volume.posts.sum() // STEP_POSTS, ENOUGH_STEPS, MOST_STEPS)
    minutes = next((step for step in STEPS if span.end - span.first <= step * most), STEPS[-1])
    minutes = max(minutes, min(int(np.gcd.reduce(np.diff(volume.minutes))), DAY))  # times may be given to the hour
    steps = np.bincount((volume.minutes - span.first) // minutes, volume.posts).astype(np.int64)
    start, end = (to_datetime(edge * MINUTE) for edge in span)
    return Stretch(start, end, posts, minutes * 60, tuple(steps.tolist()))
