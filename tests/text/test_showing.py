import pytest

from fastsum.text.showing import split_words
from tests.making import window_of


@pytest.mark.parametrize(
    ("post", "token", "word"),
    [
        ("So O’Neill scores", "o'neill", "O’Neill"),
        ("GOOOAL", "goal", "goal"),
        ("#WorldCup", "worldcup", "WorldCup"),
        ("今日は先制点が大事だ", "制点", "先制点"),
        ("山川が決めたぞ", "決め", "決めた"),
        ("すごいキーーーパーーーだ", "キーパ", "キーパー"),
        ("#青空代表 勝った", "青空代表", "青空代表"),
        ("他们的守门员受伤了", "受伤", "受伤"),
        ("김하늘이 넣었다", "김하늘", "김하늘"),
        ("เขายิงประตูได้", "ระตู", "ประตู"),
    ],
)
def test_a_token_is_shown_as_its_whole_word(post, token, word):
    posts = window_of([post]).scene.posts
    place = posts.vocabulary.spell(posts.tokens.ids).index(token)
    assert posts.words(0, place, place + 1) == [word]


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "Quillo makes it 2-1! http://example.com/a", "Quillo makes it 2-1"),
        ("ja", "山川のゴールで2-1、監督が喜んでいる", "山川 ゴール 2-1 監督 喜ん いる"),
        ("ko", "김하늘이 골을 넣었다", "김하늘 골 넣었다"),
    ],
)
def test_split_words(language, text, words):
    assert split_words(text, language) == words.split()
