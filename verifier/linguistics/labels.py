"""Words by which newsrooms say what sort of piece something is, and not what it is about."""

_GENRES = """
    advertisement alert analysis audio blog breaking briefing cartoon column columnist comment
    commentary contributor developing ed editorial essay exclusive explained explainer feature
    gallery guest interview letter letters listen live news op opinion photo photos pictures
    podcast recap report revealed review sponsored update updated updates video videos viewpoint
    watch
"""
_SHELVES = """
    all article articles default featured free front frontpage general headlines home homepage
    latest main members metered misc other page paid paywall premium stories story subscriber
    subscribers top uncategorised uncategorized
"""
GENRES, SHELVES = (frozenset(words.split()) for words in (_GENRES, _SHELVES))
