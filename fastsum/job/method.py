"""A method made ready to run: a slice in, its moments out."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from typing import Any

import numpy as np

from fastsum.clock import to_datetime
from fastsum.errors import InputError
from fastsum.kernels.arrays import Bools
from fastsum.methods import DETECTORS, KEYWORD_FILTER, METHODS, RANKERS, USERS_DETECTOR, USERS_RANKER, Part
from fastsum.moments.slices import Detector, Event, Slice
from fastsum.sentences.credits import quote
from fastsum.sentences.labels import label_of
from fastsum.sentences.naming import names_of
from fastsum.sentences.narrowing import Corpus, narrow
from fastsum.sentences.spans import Span
from fastsum.sentences.support import support_of
from fastsum.sentences.windows import Ranker, Scene, Window
from fastsum.settings import Settings
from fastsum.store import Store
from fastsum.store.flags import KIND_FLAGS, REPOST
from fastsum.store.sampling import Sampling
from fastsum.summary import Moment
from fastsum.text.cleaning import readable
from fastsum.text.language.detectors import choose_detector
from fastsum.text.lexicon import shared_lexicon
from fastsum.text.noise.filters import sift
from fastsum.text.posts import Posts
from fastsum.text.terms import load_terms

MORE_POSTS, MORE_TOKENS = 4, 60


def _find(
    choice: str | Callable[..., Any], parts: dict[str, Part], users: Part, name: str
) -> tuple[Callable[..., Any], Part]:
    """The function, and what it needs."""
    return (choice, users) if callable(choice) else (getattr(import_module(parts[choice].module), name), parts[choice])


@dataclass
class Method:
    settings: Settings
    corpus: Corpus | None = None
    live: bool = False

    def __post_init__(self) -> None:
        settings = self.settings
        recipe = METHODS[settings.method]
        detect, detector = _find(settings.detector or recipe.detector, DETECTORS, USERS_DETECTOR, "detect")
        rank, ranker = _find(settings.ranker or recipe.ranker, RANKERS, USERS_RANKER, "rank")
        self.detect: Detector = detect
        self.rank: Ranker = rank
        self.drops = recipe.drops
        self.wanted = settings.sentences or recipe.sentences
        default_filter = KEYWORD_FILTER if settings.keyword_corpus else ranker.keyword_filter
        self.keyword_filter = default_filter if settings.keyword_filter is None else settings.keyword_filter
        self.all_posts = detector.all_posts or ranker.all_posts
        self.margins = detector.margins
        self.flagged = {kind: KIND_FLAGS[kind] for kind in self.drops if kind in KIND_FLAGS}
        # Posts that neither the detector nor the ranker will use need not be kept or tokenized.
        skipped = 0 if detector.flagged_posts or ranker.flagged_posts else sum(self.flagged.values()) & ~REPOST
        rate = min(detector.sample_rate or settings.max_rate, settings.max_rate)
        self.sampling = Sampling(rate, detector.repost_rate or (0 if "repost" in self.drops else None), skipped)
        self.language = choose_detector(settings.language_model)
        terms = load_terms(settings.terms)
        self.lexicon = shared_lexicon(settings.language, settings.spam, settings.keywords, settings.sides, terms)

    def slice(self, store: Store, first_minute: int, end_minute: int, start: int, end: int, **more: Any) -> Slice:
        """One that samples and tokenizes as this method needs."""
        more |= {"live": self.live, "language_detector": self.language}
        return Slice(first_minute, end_minute, start, end, store, self.lexicon, self.sampling, **more)

    def events(self, part: Slice) -> list[Event]:
        events = sorted(self.detect(part, self.settings), key=lambda event: event[:3])
        if not all(isinstance(event, Event) and event.start < event.end for event in events):
            raise InputError("a detector must give fastsum.Event(time, start, end), with start before end")
        return events

    def scene(self, posts: Posts, events: list[Event], among: Bools) -> tuple[Scene, dict[str, Bools]]:
        """The scene made of the posts `among` these, and the unflagged ones dropped, by reason."""
        if not self.all_posts and not self.live:
            inside = np.zeros(len(posts), bool)
            for event in events:
                inside[posts.between(event.start, event.end)] = True
            among = among & inside
        kept, dropped = sift(posts, among & (posts.flags & sum(self.flagged.values()) == 0), self.drops)
        return Scene(posts, events, kept, self.settings, self.language), dropped

    def moments(self, scene: Scene, sizes: list[int], stretch: int = 0) -> list[Moment]:
        """`sizes` are the events' numbers of posts. An event for which no sentence is left is no moment."""
        numbers = range(len(scene.events))
        scene.narrowed = [narrow(scene, number, self.keyword_filter, self.corpus) for number in numbers]
        # Every moment has its first sentence before any has a second, and the strongest has first choice.
        order = sorted((n for n in numbers if len(scene.narrowed[n])), key=lambda n: -scene.events[n].strength)
        windows = [Window(scene, number, scene.narrowed[number], self.wanted) for number in order]
        rankings = [iter(self.rank(window)) for window in windows]
        leads, told, said = [next(ranking, None) for ranking in rankings], [], []
        for window, lead, ranking in zip(windows, leads, rankings, strict=True):
            if lead is not None:
                spans = [lead, *islice(ranking, self.wanted - 1)]
                names = names_of(window, spans)
                more = _more_posts(scene.posts, names.typical, spans)
                said += [*((span.post, window.text(span)) for span in spans), *more]
                told.append((window, spans, names, len(more)))
        quotes = iter(quote(scene.posts, said))  # all at once, since each call on Arrow has a fixed cost
        moments = {
            window.number: Moment(
                time=to_datetime(window.event.time),
                start=to_datetime(window.event.start),
                end=to_datetime(window.event.end),
                posts=sizes[window.number],
                stretch=stretch,
                strength=round(float(window.event.strength), 2),
                title=names.title,
                keywords=tuple(burst.word for burst in names.bursts),
                bursts=names.bursts,
                label=label_of(window, spans),
                support=support_of(window, spans[0]),
                sentences=tuple(islice(quotes, len(spans))),
                more=tuple(islice(quotes, others)),
            )
            for window, spans, names, others in told
        }
        return [moments[number] for number in sorted(moments)]


def _more_posts(posts: Posts, typical: list[int], shown: list[Span]) -> list[tuple[int, str]]:
    """A few of a moment's best posts that are not quoted, each with its whole text."""
    repeats, sizes = {posts.fingerprint.item(span.post) for span in shown}, posts.tokens.firsts
    others = [
        post
        for post in typical
        if posts.fingerprint.item(post) not in repeats and sizes.item(post + 1) - sizes.item(post) <= MORE_TOKENS
    ]
    return [
        (post, readable(posts.texts.encoded(post).decode(), posts.reposts.item(post)))
        for post in sorted(others[:MORE_POSTS])
    ]
