"""The multilingual model's languages, by code and by name."""

import re

from verifier.errors import VerifierError

# The code, the English name, and the other codes that feeds give for it.
_TABLE = """
    ar Arabic ara arz ary, bg Bulgarian bul, ca Catalan cat, cs Czech ces cze cz, da Danish dan dk,
    de German deu ger, el Greek ell gre gr, en English eng us gb, es Spanish spa sp,
    et Estonian est, fa Persian fas per, fi Finnish fin, fr French fra fre, gl Galician glg,
    gu Gujarati guj, he Hebrew heb iw, hi Hindi hin, hr Croatian hrv, hu Hungarian hun,
    hy Armenian hye arm, id Indonesian ind in, it Italian ita, ja Japanese jpn jp,
    ka Georgian kat geo, ko Korean kor, ku Kurdish kur, lt Lithuanian lit, lv Latvian lav,
    mk Macedonian mkd mac, mn Mongolian mon, mr Marathi mar, ms Malay msa may, my Burmese mya bur,
    nb Norwegian nob no nor nn, nl Dutch nld dut, pl Polish pol, pt Portuguese por,
    ro Romanian ron rum, ru Russian rus, sk Slovak slk slo, sl Slovenian slv, sq Albanian sqi alb,
    sr Serbian srp, sv Swedish swe, th Thai tha, tr Turkish tur, uk Ukrainian ukr ua, ur Urdu urd,
    vi Vietnamese vie, zh Chinese zho chi cmn yue wuu cn
"""
_ROWS = [row.split() for row in _TABLE.split(",")]
LANGUAGES = {code: name for code, name, *_ in _ROWS}
_CODES = {form.lower(): row[0] for row in _ROWS for form in row}
_UNSTATED = "und", "mul", "zxx", "x", "unknown", "auto"


def language_code(tag: str) -> str:
    """The en of en-GB, eng or English; "" for a tag that names no one language."""
    first = re.split("[-_ ,;(]", tag.strip().lower())[0]
    return "" if first in _UNSTATED else _CODES.get(first, first)


def asked_language(tag: str | None) -> str:
    """The code of a language that a user names, or "" for none."""
    if (code := language_code(tag or "")) and code not in LANGUAGES:
        raise VerifierError(f"The language {tag!r} is none of {' '.join(LANGUAGES)}.")
    return code


def language_name(code: str) -> str:
    return LANGUAGES.get(code, code)
