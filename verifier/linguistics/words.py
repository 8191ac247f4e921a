"""Cheap word handling, for text that is too long to parse."""

import re
import unicodedata
import zlib
from functools import lru_cache

import Stemmer
from anyascii import anyascii

Span = tuple[int, int]

WORD = re.compile(r"\d+(?:[.,:]\d+)+|(?:[^\W\d_]\.){2,}|[^\W_]+(?:['’][^\W\d_]+)?")
_LATIN_LETTER = re.compile("[À-ɏ]")

_FUNCTION_WORDS = """
    a about above across after again against all almost along already also although am amid among
    an and another any anyone anything are aren't around as at be because been before behind being
    below between both but by can can't cannot could couldn't did didn't do does doesn't doing don't
    down during each either else even ever every few for from further had hadn't has hasn't have
    haven't having he her here hers herself him himself his how however i i'd i'll i'm i've if in
    including into is isn't it its itself just least less many may me might more most much must my
    myself near neither no nor not now of off on once only onto or other others our ours out over
    own per said same say says several she should since so some someone something still such than
    that the their theirs them themselves then there these they they're they've this those though
    through to too toward towards under until up upon us very via was wasn't we we'll we're we've
    were weren't what when where whether which while who whom whose why will with within without
    won't would wouldn't yet you you're your yours
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

_stemmer = Stemmer.Stemmer("english", 0)


@lru_cache(maxsize=100_000)
def fold(word: str) -> str:
    """A word without case, accents, dots or a possessive ending."""
    plain = word.lower().replace("’", "'").removesuffix("'s")
    if not plain[:1].isdigit():
        plain = plain.replace(".", "")
    if plain.isascii():
        return plain.replace(",", "")
    return "".join(c for c in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(c))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return str(_stemmer.stemWord(fold(word)))


def stem_key(stemmed: str) -> int:
    return zlib.crc32(stemmed.encode()) or 1


@lru_cache(maxsize=100_000)
def term(word: str) -> int:
    """The number under which all forms of a word are counted; 0 for a word without content."""
    plain = fold(word)
    is_acronym = len(plain) > 1 and word.isupper() and plain in ("us", "who")
    if (plain in FUNCTION_WORDS and not is_acronym) or (len(plain) < 2 and not plain.isdigit()):
        return 0
    return stem_key(stem(word))


def terms(text: str) -> tuple[int, ...]:
    return tuple(filter(None, map(term, WORD.findall(text))))


def typed_terms(text: str) -> tuple[int, ...]:
    """As typed on a keyboard that has no ł or ß either."""
    return terms(_LATIN_LETTER.sub(lambda letter: anyascii(letter[0]), text))
