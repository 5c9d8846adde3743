"""Fonts for a picture: matplotlib's own has no Japanese, Thai or Hindi, and it looks for no other by itself."""

import unicodedata
import warnings
from contextlib import suppress
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

USUAL_FAMILIES = ["DejaVu Sans", "sans-serif"]  # the second is for whoever opens an SVG without the first
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "HALFWIDTH", "FULLWIDTH")  # as Unicode's names start


def covering(text: str) -> tuple[list[str], set[str]]:
    """Font families that together draw the text, and the characters that none on this machine has."""
    usual, generic = USUAL_FAMILIES
    families = [usual]
    undrawn = _lacking(FT2Font(font_manager.findfont(usual)), set(text))
    # The folders are searched anew, since matplotlib's own list misses a font that was installed after it was made.
    for path in sorted(font_manager.findSystemFonts(), key=_preference) if undrawn else ():
        with suppress(OSError, RuntimeError):  # a damaged font, or one of bitmaps such as colour emoji
            font = FT2Font(path)
            if font.scalable and (lacking := _lacking(font, undrawn)) != undrawn:
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                undrawn = lacking
        if not undrawn:
            break
    return [*families, generic], undrawn


def warn_of(undrawn: set[str]) -> None:
    """Names a font for each script whose letters will be boxes."""
    scripts = {unicodedata.name(letter, "unknown").split()[0] for letter in undrawn if letter.isalpha()}
    fonts = {"Noto Sans CJK" if name.startswith(_EAST_ASIAN) else f"Noto Sans {name.title()}" for name in scripts}
    if fonts:
        advice = f"install {' and '.join(sorted(fonts))}, or write .svg or .html instead"
        warnings.warn(f"no font here has all the letters in the picture; {advice}", stacklevel=2)


def _lacking(font: FT2Font, characters: set[str]) -> set[str]:
    return {character for character in characters if not font.get_char_index(ord(character))}


def _preference(path: str) -> tuple[bool, bool, str]:
    """Plain sans-serif fonts first, to match the usual one."""
    name = Path(path).name.lower()
    return any(style in name for style in ("bold", "italic", "oblique", "light", "thin")), "sans" not in name, name
