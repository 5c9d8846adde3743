from dataclasses import fields
from typing import Literal, get_args, get_origin, get_type_hints

import pytest

import fastsum
from fastsum.options import Options, SummaryOptions
from fastsum.read import ReadOptions
from fastsum.settings import OPTIONS


def test_the_typed_options_are_the_settings_and_the_readers_options():
    assert list(get_type_hints(SummaryOptions)) == list(OPTIONS)
    assert get_type_hints(Options).keys() - OPTIONS.keys() == {entry.name for entry in fields(ReadOptions)}


@pytest.mark.parametrize("name", OPTIONS)
def test_each_has_its_settings_type_and_choices(name):
    option, kinds = OPTIONS[name], get_args(get_type_hints(SummaryOptions)[name])
    choices = [choice for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind)]
    assert choices == list(option.choices) if choices else option.kind in kinds


def test_a_title_is_checked_and_kept(match):
    summary = fastsum.summarize(match.posts, title=" The\nfinal ")
    assert (summary.title, summary.edits, "title" in summary.settings) == ("The final", (), False)
    with pytest.raises(fastsum.InputError, match="a title cannot have"):
        fastsum.summarize("never read.csv", title="long " * 1000)
