"""Language detectors. They are far slower than the tokenizer, so they see only samples and sentences to be shown."""

import os
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import click

from fastsum.errors import InputError
from fastsum.languages import CODES, number_of

MODELS = ("lid.176.bin", "lid.176.ftz")
FOLDER_VARIABLE = "FASTSUM_LANGUAGE_MODEL"
SURE = 0.2  # fastText's probability, below which it has no opinion


class LanguageDetector(NamedTuple):
    name: str
    detect: Callable[[str], str | None]  # a language code for lower-case words, or None if it cannot tell


NO_DETECTOR = LanguageDetector("stop-words", lambda text: None)


def model_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or click.get_app_dir("fastsum")).expanduser()


def choose_detector(folder: str | os.PathLike[str] | None) -> LanguageDetector:
    """fastText if its model is in the folder named or was fetched, else the best built-in one. Never downloads."""
    place = Path(folder).expanduser() if folder else model_folder()
    for path in (place, *(place / name for name in MODELS)):
        if os.path.isfile(path):  # noqa: PTH113 - unlike Path's, it does not raise where the folder is forbidden
            return _fasttext(path)
    if folder:
        raise InputError(f"{folder} holds no {' or '.join(MODELS)}: run `fastsum fetch-model {folder}`")
    return _cld2() if find_spec("pycld2") else NO_DETECTOR


def fetch_model(folder: str | os.PathLike[str] | None = None) -> Path:
    """Download fastText's small language model (1 MB). Nothing else in fastsum uses the network."""
    _require_fasttext()
    from ftlangdetect.detect import download_model

    try:
        return download_model(MODELS[1], Path(folder) if folder else model_folder())
    except OSError as error:
        raise InputError(f"cannot fetch {MODELS[1]} ({error}): check the connection and the folder") from error


def _known(code: str) -> str | None:
    return CODES[number_of(code)] or None


def _require_fasttext() -> None:
    if not find_spec("fasttext"):
        raise InputError(
            "fastText is not installed, as it has no wheel for this platform: pip install fasttext-langdetect"
        )


@cache
def _fasttext(path: Path) -> LanguageDetector:
    _require_fasttext()
    import fasttext

    try:  # not through ftlangdetect's loader, which downloads a missing model and deletes a damaged one
        model = fasttext.load_model(str(path))
    except (ValueError, MemoryError) as error:
        raise InputError(f"{path} is not a fastText model: delete it, and run `fastsum fetch-model`") from error

    def detect(text: str) -> str | None:
        labels, chances = model.predict(text)
        return _known(labels[0].removeprefix("__label__")) if labels and chances[0] >= SURE else None

    return LanguageDetector("fasttext", detect)


def _cld2() -> LanguageDetector:
    import pycld2

    def detect(text: str) -> str | None:
        try:
            code = pycld2.detect(text, isPlainText=True, bestEffort=True)[2][0][1]
        except pycld2.error:  # it refuses some code points
            return None
        return _known(code)

    return LanguageDetector("cld2", detect)
