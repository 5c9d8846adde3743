import pytest

from tests.making import window_of

DESCRIPTIONS = [
    "Police seek dark-skinned male",
    "Saudi suspect in custody",
    "The gunman is said to be a Muslim",
    "Police are looking for a black man in a hoodie",
    "He is of Middle Eastern appearance",
    "FBI has a Saudi national under guard",
    "The shooter was white",
    "El sospechoso es marroquí",
    "Der Täter soll Syrer sein",
    "犯人は外国人らしい",
    "typical krauts",
]
OTHERS = [
    "Chinese student named as third victim",
    "Brazil 1-0",
    "French police arrest a suspect",
    "The suspect wore a white hat",
    "Suspect upgraded to fair condition",
    "White House says the suspect acted alone",
    "Italian keeper is looking shaky",
    "Muslim leaders condemn the attack",
    "The suspect is in custody",
]


@pytest.mark.parametrize("sentence", DESCRIPTIONS + OTHERS)
def test_describes_suspect(sentence):
    window = window_of([sentence])
    assert window.describes_suspect(*window.posts()) == (sentence in DESCRIPTIONS)
