"""The languages that fastsum knows, by code and by number."""

from typing import NamedTuple

AUTO, ANY = "auto", "any"

# Those that stop words or a script can show. Of two that a post fits equally, it is taken to be in the earlier.
_RECOGNIZED = """
    en English, es Spanish, pt Portuguese, fr French, de German, it Italian, nl Dutch, id Indonesian, tr Turkish,
    pl Polish, sv Swedish, da Danish, no Norwegian, fi Finnish, cs Czech, ro Romanian, hu Hungarian, ca Catalan,
    tl Tagalog, vi Vietnamese, ru Russian, uk Ukrainian, bg Bulgarian, el Greek, ar Arabic, fa Persian, ur Urdu,
    he Hebrew, hi Hindi, bn Bengali, th Thai, zh Chinese, ja Japanese, ko Korean, am Amharic, dv Dhivehi, gu Gujarati,
    hy Armenian, ka Georgian, km Khmer, kn Kannada, lo Lao, ml Malayalam, my Burmese, or Odia, pa Punjabi, si Sinhala,
    ta Tamil, te Telugu
"""
# Those that only a detector, a platform's label or the user can name.
_OTHERS = """
    aa ab af ak als an as ast av ay az ba be bh bi bo br bs ce ceb chr ckb co crs cv cy dz ee eo et eu ff fj fo fy ga gd
    gl gn gv ha haw hmn hr ht ia ie ig ik io is iu jv kha kk kl ks ku kv kw ky la lb lg li ln lt lv mfe mg mi mk mn mr
    ms mt na nds ne nn nr nso ny oc om os ps qu rm rn rw sa sah sc scn sco sd se sg sh sk sl sm sn so sq sr ss st su sw
    syr tg ti tk tn to ts tt ug uz ve vo wa war wo xh yi yo za zu
"""
_NAMES = dict(map(str.split, _RECOGNIZED.split(",")))
CODES = ("", *_NAMES, *_OTHERS.split())  # a language's number is its place here
UNKNOWN = 0
NUMBERS = {code: number for number, code in enumerate(CODES) if code}
CHOICES = (AUTO, ANY, *sorted(NUMBERS))
_ALIASES = {"in": "id", "iw": "he", "jw": "jv", "nb": "no", "fil": "tl", "arz": "ar", "yue": "zh", "wuu": "zh"}

_STEMMED = "ar ca cs da de el en eo es et eu fa fi fr ga hi hu hy id it lt ne nl no pl pt ro ru sr sv ta tr yi"
STEMMED = frozenset(_STEMMED.split())  # PyStemmer takes these codes


class Language(NamedTuple):
    """A stream's main language. Where fastsum has no stop words for it, the stream's own words stand in."""

    code: str  # "" if nothing shows which it is
    stop_words: tuple[str, ...] = ()
    usual_words: tuple[str, ...] = ()  # these do not point away from it


def name_of(code: str) -> str:
    """In English, or the code itself for a rarer language."""
    return _NAMES.get(code, code)


def number_of(label: str | None) -> int:
    """For a tag such as "pt-BR". One such as "und", by which a platform says that it cannot tell, is UNKNOWN."""
    code = (label or "").strip().lower().replace("_", "-").partition("-")[0]
    return NUMBERS.get(_ALIASES.get(code, code), UNKNOWN)
