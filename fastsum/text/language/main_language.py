"""Finds a stream's main language from a sample of its posts."""

from collections.abc import Callable

import numpy as np

from fastsum.kernels.arrays import Bytes, Int64s, ranges
from fastsum.kernels.strings import Strings
from fastsum.languages import ANY, AUTO, CODES, NUMBERS, UNKNOWN, Language
from fastsum.text.language.detectors import LanguageDetector
from fastsum.text.language.marking import NO_LANGUAGE, SHOUT_WORDS, Marked
from fastsum.text.lexicon import Lexicon
from fastsum.text.tokenizer.marks import CAPITAL, OPENS, STOP
from fastsum.text.tokenizer.tokens import Tokens
from fastsum.text.tokenizer.vocabulary import Vocabulary

SAMPLE_POSTS = 200
LEARNING_POSTS = 1000  # to learn the stop words of a language that has no list
SAMPLE_SIZES = SAMPLE_POSTS, LEARNING_POSTS
SHOWN_POSTS = 30  # of a group, to the detector
FEWEST_IN_GROUP = 20  # posts, for it to be told apart from an unlisted main language
UNCONFIRMED = 0.9  # of a vote, so that where no detector can tell, a platform's label beats the lists
SHORT_WORD, FITTING_SHARE = 2, 0.88  # letters; and the share of such words that a language's own list holds
MOST_BYTES = 1000  # of a post that a detector is shown
COMMONEST_WORDS = 60  # among which its stop words are
LONGEST_STOP_WORD = 4  # letters
PARTS, FEWEST_PARTS = 8, 6  # a stop word is used in most parts of the sample, which a moment's own words are not

# Gives about so many of the stream's posts, in order of time and the same in every run, with the platform's labels.
Sampler = Callable[[int], tuple[Strings, Bytes]]


def main_language(sample: Sampler, lexicon: Lexicon, detector: LanguageDetector) -> Language:
    """The language that the user named, or else the one that most posts are in."""
    code = _most_used(*sample(SAMPLE_POSTS), lexicon, detector) if lexicon.language in (AUTO, ANY) else lexicon.language
    if code in lexicon.languages_with_lists:
        return Language(code)
    return _with_own_words(code, sample(LEARNING_POSTS)[0], lexicon, detector) if code else Language("")


def prose_of(text: str) -> str:
    """What a detector should see: lower case, without hashtags, names and links."""
    return " ".join(word for word in text.lower().split() if word[0] not in "#@" and "://" not in word)


def _prose(texts: Strings, posts: list[int]) -> str:
    return prose_of(b" ".join(texts.encoded(post)[:MOST_BYTES] for post in posts).decode(errors="ignore"))


def _most_used(texts: Strings, labels: Bytes, lexicon: Lexicon, detector: LanguageDetector) -> str:
    """Stop words and scripts sort the posts into groups, and the detector names those that no list fits.

    It is far surer of many posts than of one, and it knows languages that have no list: Afrikaans sorts as Dutch.
    """
    tokens, _, languages = marked = lexicon.marker(Language("")).tokenize(texts, labels=labels)
    words = np.diff(np.append(0, np.cumsum(tokens.marks & NO_LANGUAGE == 0))[tokens.firsts])
    telling = (words >= SHOUT_WORDS) | (languages != UNKNOWN)
    sizes = np.bincount(languages[telling], minlength=1)
    votes, left = np.bincount(labels[telling], minlength=len(CODES)).astype(float), int(sizes.sum())
    votes[UNKNOWN] = 0
    for group in np.argsort(-sizes, kind="stable").tolist():
        second, first = np.sort(votes)[-2:]
        if not left or first - second > left:
            break
        posts = np.flatnonzero(telling & (languages == group))
        found = _language_of(posts, texts, marked, detector) if len(posts) else None
        votes[NUMBERS[found] if found else group] += len(posts) * (1 if found else UNCONFIRMED)
        votes[UNKNOWN], left = 0, left - len(posts)
    return CODES[int(votes.argmax())]


def _language_of(group: Int64s, texts: Strings, marked: Marked, detector: LanguageDetector) -> str | None:
    """For some posts that were sorted together, or None if only a detector could tell and it cannot."""
    if _list_fits(marked.tokens, marked.vocabulary, group):
        return CODES[marked.languages[group[0]]]
    return detector.detect(_prose(texts, group[:: len(group) // SHOWN_POSTS + 1].tolist()))


def _list_fits(tokens: Tokens, vocabulary: Vocabulary, posts: Int64s) -> bool:
    """Whether nearly all the short words of these posts are stop words in the language that they were given."""
    places = ranges(tokens.firsts[posts], tokens.firsts[posts + 1])
    places = places[tokens.marks[places] & (NO_LANGUAGE | CAPITAL) == 0]
    short = places[np.fromiter(map(len, vocabulary.spell(tokens.ids[places])), int) <= SHORT_WORD]
    return bool(np.count_nonzero(tokens.marks[short] & STOP) > FITTING_SHARE * len(short))


def _with_own_words(code: str, texts: Strings, lexicon: Lexicon, detector: LanguageDetector) -> Language:
    """Its stop words are the short words that its posts use most, throughout, and not as names."""
    tokens, vocabulary, languages = marked = lexicon.marker(Language("")).tokenize(texts)
    own = np.ones(len(languages), bool)
    for number in np.flatnonzero(np.bincount(languages) >= FEWEST_IN_GROUP).tolist():
        # A detector often names a neighbour of the right language, so a group is left out only if the lists agree.
        group = np.flatnonzero(languages == number)
        if CODES[number] == "en":  # it is in every stream, so this group is a mix
            own[group] = [detector.detect(_prose(texts, [post])) not in ("en", None) for post in group.tolist()]
        elif CODES[number] not in ("", code):
            own[group] = _language_of(group, texts, marked, detector) != CODES[number]
    post_of_token = np.repeat(np.arange(len(own)), np.diff(tokens.firsts))
    counted = (tokens.marks & NO_LANGUAGE == 0) & own[post_of_token]
    ids, marks, part = tokens.ids[counted], tokens.marks[counted], post_of_token[counted] * PARTS // max(len(own), 1)

    size = len(vocabulary)
    uses = np.bincount(ids, minlength=size)
    as_name = np.bincount(ids[marks & (CAPITAL | OPENS) == CAPITAL], minlength=size)
    parts = np.count_nonzero(np.bincount(ids * PARTS + part, minlength=size * PARTS).reshape(size, PARTS), axis=1)
    usual = np.flatnonzero(uses > 1)
    ranked = sorted(zip((-uses[usual]).tolist(), vocabulary.spell(usual), usual.tolist(), strict=True))
    stop_words = [
        word
        for _, word, number in ranked[:COMMONEST_WORDS]
        if len(word) <= LONGEST_STOP_WORD and parts[number] >= FEWEST_PARTS and 4 * as_name[number] < uses[number]
    ]
    return Language(code, tuple(stop_words), tuple(word for _, word, _ in ranked))
