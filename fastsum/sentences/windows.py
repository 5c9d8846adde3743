"""What a ranker is given: one moment's posts, within the scene of all the moments of its slice."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import Stemmer

from fastsum.kernels.arrays import Float64s, Int32s, Int64s
from fastsum.languages import ANY, STEMMED
from fastsum.moments.slices import Event
from fastsum.sentences.counts import WordCounter
from fastsum.sentences.repeats import Quotes
from fastsum.sentences.spans import Span, longest_sentences, whole_posts
from fastsum.settings import Settings
from fastsum.text.excerpts import excerpt
from fastsum.text.language.detectors import LanguageDetector
from fastsum.text.language.main_language import prose_of
from fastsum.text.language.marking import NO_LANGUAGE, SHOUT_WORDS
from fastsum.text.posts import Posts
from fastsum.text.suspects import describes_suspect, may_describe_suspect
from fastsum.text.tokenizer import marks
from fastsum.threads import cached_property

Result = TypeVar("Result")
MOST_REJECTS = 300  # sentences in other languages, before a moment is given up


@dataclass
class Scene:
    posts: Posts
    events: list[Event]
    kept: Int64s  # the posts, in order, that passed the method's filter: all around, or only those in some event
    settings: Settings
    language_detector: LanguageDetector
    narrowed: list[Int64s] = field(default_factory=list)  # of each event's `rows`, those that it may be told from
    quotes: Quotes = field(default_factory=Quotes)
    _shared: dict[Any, Any] = field(default_factory=dict)

    def shared(self, work: Callable[["Scene"], Result]) -> Result:
        """`work(self)`, done once for all the moments."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return self._shared[work]

    @cached_property
    def times(self) -> Int64s:
        return self.posts.time[self.kept]

    @cached_property
    def rows(self) -> list[Int64s]:
        """Each event's share of `kept`."""
        edges = self.times.searchsorted([(event.start, event.end) for event in self.events])
        return [self.kept[first:end] for first, end in edges.tolist()]

    @cached_property
    def counter(self) -> WordCounter:
        return WordCounter(self.posts.tokens, len(self.posts.vocabulary))

    @cached_property
    def _stemmer(self) -> Stemmer.Stemmer | None:
        code = self.posts.language or "en"
        return Stemmer.Stemmer("porter" if code == "en" else code, 0) if code in STEMMED else None

    def stems(self, words: Int32s | Int64s | list[int]) -> list[str]:
        spellings = self.posts.vocabulary.spell(words)
        return self._stemmer.stemWords(spellings) if self._stemmer else spellings


@dataclass
class Window:
    scene: Scene
    number: int  # its place in `scene.events`
    rows: Int64s  # its posts
    wanted: int  # sentences
    supports: dict[Span, int] = field(default_factory=dict)  # those counted so far
    _texts: dict[Span, str] = field(default_factory=dict)

    @property
    def event(self) -> Event:
        return self.scene.events[self.number]

    def sentences(self) -> list[Span]:
        """Each post's longest sentence."""
        return list(map(Span._make, longest_sentences(self.scene.posts.tokens, self.rows).tolist()))

    def posts(self) -> list[Span]:
        return list(map(Span._make, whole_posts(self.scene.posts.tokens, self.rows).tolist()))

    def words(self, span: Span) -> list[str]:
        """In lower case, with stretched ones shortened."""
        posts = self.scene.posts
        return posts.vocabulary.spell(posts.tokens.ids[span.first : span.end])

    def content(self, span: Span, skip: int = marks.NO_CONTENT) -> set[int]:
        """The ids of its words, other than stop words."""
        tokens = self.scene.posts.tokens
        ids, written = tokens.ids[span.first : span.end].tolist(), tokens.marks[span.first : span.end].tolist()
        return {word for word, mark in zip(ids, written, strict=True) if not mark & skip}

    def text(self, span: Span) -> str:
        if span not in self._texts:
            self._texts[span] = excerpt(self.scene.posts, *span)
        return self._texts[span]

    def describes_suspect(self, span: Span) -> bool:
        """Whether it holds a slur, or gives a suspect's race, nationality or religion."""
        tokens = self.scene.posts.tokens
        if not may_describe_suspect(tokens.post_marks.item(span.post)):
            return False
        return describes_suspect(self.words(span), tokens.marks[span.first : span.end].tolist())

    def in_language(self, span: Span) -> bool:
        """Stop words settle plain cases, a shout is kept, and the detector is asked about the rest."""
        language = self.scene.posts.language
        if self.scene.settings.language == ANY or not language:
            return True
        written = self.scene.posts.tokens.marks[span.first : span.end].tolist()
        prose = [mark for mark in written if not mark & NO_LANGUAGE]
        native = sum(1 for mark in prose if mark & marks.NATIVE)
        foreign = sum(1 for mark in prose if mark & marks.FOREIGN)
        shared = sum(1 for mark in prose if mark & marks.STOP) - native  # with other languages, as "in" is
        if foreign > native or (not foreign and native and native + shared >= 2):
            return foreign <= native
        is_shout = not foreign and len(prose) < SHOUT_WORDS
        if is_shout and (native or language == "en" or len(prose) < 2):
            return True
        found = self.scene.language_detector.detect(prose_of(self.text(span)))
        return found != "en" if is_shout else found in (language, None)  # English shouts turn up in every stream

    def best(self, spans: Int64s, scores: Float64s) -> int | None:
        """The top span that is in the language, if any scores above 0. Those that are not get a score of 0."""
        for _ in range(MOST_REJECTS if len(scores) else 0):
            if scores[best := int(scores.argmax())] <= 0:
                break
            if self.in_language(Span(*spans[best].tolist())):
                return best
            scores[best] = 0
        return None


Ranker = Callable[[Window], Iterable[Span]]
