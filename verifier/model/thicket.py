"""The parse thicket of a profile."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from verifier.linguistics.generalization import Parse
from verifier.linguistics.reference import BODY, CITY, COUNTRY, PERSON, Sort
from verifier.linguistics.thicket import Thicket
from verifier.linguistics.words import Span
from verifier.model.mentions import Level, Zone
from verifier.model.profile import Profile

_PLACES = {Level.CITY: CITY, Level.REGION: ("<region>",), Level.COUNTRY: COUNTRY}
# A thicket lives as long as its profile does.
_built: WeakKeyDictionary[Parse, Thicket] = WeakKeyDictionary()


def thicket_of(profile: Profile) -> Thicket:
    if (found := _built.get(profile.parse)) is None:
        found = _built[profile.parse] = Thicket(profile.parse, sorts_in(profile, Zone.LEAD))
    return found


def sorts_in(profile: Profile, last: Zone) -> Iterator[tuple[Span, Sort]]:
    """What analysis knows about the words down to a zone. Later entries are the surer ones."""
    yield from ((topic.span, topic.path) for topic in profile.topics if topic.zone <= last)
    bodies = *profile.other_names, *profile.organizations
    yield from ((name.span, BODY) for name in bodies if name.zone <= last)
    yield from ((at.span, _PLACES[at.place.level]) for at in profile.places if at.zone <= last)
    yield from ((name.span, PERSON) for name in profile.people if name.zone <= last)
