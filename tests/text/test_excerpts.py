import re

import pytest

from fastsum.sentences.spans import Span
from fastsum.text.tokenizer import marks
from tests.making import window_of


def longest(post):
    window = window_of([post])
    return [window.text(span) for span in window.sentences()]


@pytest.mark.parametrize(
    "sentence",
    [
        *(
            f"{sign}329 is the price"
            for sign in ("$", "-", "+", "−", "€", "£", "₹", "-$", "~", "<", ">", "€ ", ".", "#")
        ),
        "$AAPL is down again",
        "It comes with Fruit TV+",
        "The price is up 20%",
        "It costs only 329€",
        "Quillo ends on 75*",
        "We need donors with O-",
        "That was a fine save :(",
        "That was a fine save :)",
        '"That was a fine save," he said',
        "'Fine' is not the word for it",
        "«Quel beau but» dit le coach",
        "„Das war ein Tor“",
        "「今のはゴールだ」と監督が言った",
        "¿Cómo dejan solo a Quillo?",
        "~~Red~~ Yellow card for Quillo",
        "He is all of 6'2\" tall",
        "#Solvenna are out of the cup",
        "#Not A Penalty At All",
        "Solvenna have beaten #Brackenford!",
        "Not... a penalty at all",
        "No. 10 scores for Solvenna",
        "What great defending that was. 🙄",
        "What great defending that was. /s",
        "What great defending that was /s",
        "What great defending that was... NOT!",
        "What great defending that was #not",
        "Quillo has been sent off. Just kidding",
    ],
)
@pytest.mark.parametrize("before", ["", "Wow! ", "Look\n"])
def test_nothing_that_bears_on_the_sense_is_trimmed(before, sentence):
    assert longest(before + sentence) == [sentence]


@pytest.mark.parametrize(
    ("post", "sentence"),
    [
        ("#final Wow. Quillo scores at last! #goal #final", "Quillo scores at last!"),
        ("RT @fan: A late goal for #Solvenna #final", "A late goal for #Solvenna"),
        ("#Solvenna 2-1 #Brackenford #final", "#Solvenna 2-1 #Brackenford"),
        ("Retweeted A. Fan (@fan): A late goal for Solvenna", "A late goal for Solvenna"),
        ("That is far too much money. $329!", "That is far too much money."),
        ('That was a very fine save. "Wow"', "That was a very fine save."),
        ("Quillo scores at last - http://example.com/a", "Quillo scores at last"),
        ("No! That was a clear goal. Not good", "That was a clear goal."),
        ("Was that really a goal #final #cup?", "Was that really a goal?"),
        ("What great defending that was #final #sarcasm", "What great defending that was #sarcasm"),
        ("What great defending that was. Love it. /s", "What great defending that was. /s"),
        ("&lt;5 minutes are left to play &amp;", "<5 minutes are left to play"),
        ("(Quillo scores at last. Wow)", "Quillo scores at last."),
        ("&gt; Quillo has been sent off\n\nNope", "“Quillo has been sent off”"),
        ("> Wow. Quillo has been sent off\n\nNope", "“Quillo has been sent off”"),
        ("> Sent off\nHe is still on the pitch", "He is still on the pitch"),
        ('He said "Wow. We were the better side. Truly" lol', "“We were the better side.”"),
        ('He said "We were the better side. Truly"', 'He said "We were the better side."'),
        ("“Wow. We were the better side” lol", "“We were the better side” lol"),
        ("Lies RT @fan: Wow. Quillo has been sent off", "“Quillo has been sent off”"),
        ("~~Wow. Quillo has been sent off. Yes~~ no", "~~Quillo has been sent off.~~"),
    ],
)
def test_longest_sentence_as_shown(post, sentence):
    assert longest(post) == [sentence]


def test_any_run_of_tokens_can_be_shown(random):
    signs = [*"aZ9 .#@&;'\"“”(>~*/$-+\n…😀猫の", "not ", "http://", "RT @", "&gt;", "~~", " "]
    window = window_of(["".join(random.choice(signs, random.integers(1, 25))) for _ in range(500)])
    tokens = window.scene.posts.tokens
    for post, first, end in window.posts():
        for token in range(first, end):
            shown, word = window.text(Span(post, token, end)), window.words(Span(post, token, end))[0]
            if re.fullmatch("[az9]", word) and not tokens.marks[token] & marks.SHOUTED:
                assert word in shown.lower()
