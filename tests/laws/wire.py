"""A wire that sends stories, corrections and takedowns at random, and a model of what may show."""

import random
from collections import defaultdict
from dataclasses import dataclass

TOWNS = "Carlisle", "Hereford", "Lincoln", "Durham", "Exeter", "Truro", "Ripon", "Wells"


@dataclass
class Said:
    status: str = "usable"
    version: int | None = None
    headline: str | None = None
    shown_headline: str | None = None
    is_embargoed: bool = False
    came_alone: bool = False


class Model:
    """The lifecycle as the docs give it, for ninjs documents."""

    def __init__(self):
        self.said = defaultdict(Said)
        self.holds = {}

    def take(self, document, is_nested=False):
        said, version = self.said[document["uri"]], document.get("version")
        status, headline = document.get("pubstatus"), document.get("headline")
        photos = document.get("associations", {}).values()
        for photo in photos:
            if photo.get("pubstatus") == "canceled":
                self.take(photo, is_nested=True)
        ahead = int(version) - said.version if version and said.version else 0
        if ahead < 0 or (said.status == "canceled" and ahead == 0):
            return
        said.version = int(version) if version else said.version
        if status in ("withheld", "canceled"):
            said.status = status
            return
        is_sent_again = version and said.shown_headline == headline
        is_released = status == "usable" and said.headline and not is_sent_again
        if said.status == "withheld" and not (ahead or is_released):
            said.headline = said.headline or headline
            return
        said.status, said.headline, said.shown_headline = "usable", headline, headline
        said.is_embargoed = "embargoed" in document
        said.came_alone |= not is_nested
        self.holds[document["uri"]] = {photo["uri"] for photo in photos}
        for photo in photos:
            self.take(photo, is_nested=True)

    def is_live(self, key):
        said = self.said[key]
        is_held = any(key in held and self.is_live(story) for story, held in self.holds.items())
        is_usable = said.status == "usable" and said.shown_headline and not said.is_embargoed
        return bool(is_usable and (said.came_alone or is_held))

    def headlines(self):
        """Of all that may be shown."""
        return {key: s.shown_headline for key, s in list(self.said.items()) if self.is_live(key)}


def deliveries(seed, count, events=2):
    """Each with its event's number. An event has two stories, which share four photos."""
    dice, versions = random.Random(seed), defaultdict(int)

    def photo(event):
        number = dice.randrange(4)
        return {
            "uri": f"urn:newsml:wire.example:{event}-photo-{number}",
            "type": "picture",
            "headline": f"Crew {number} rescues residents by boat from floods in {town(event)}",
        } | ({"pubstatus": "canceled"} if dice.random() < 0.03 else {})

    for _ in range(count):
        event = dice.randrange(events)
        uri = f"urn:newsml:wire.example:{event}-story-{dice.randrange(2)}"
        document = {"uri": uri, "type": "text"}
        if dice.random() < 0.5:
            versions[uri] += dice.choice([0, 1, 1])
            document["version"] = str(max(versions[uri] - dice.choice([0, 0, 0, 2]), 1))
        if (chance := dice.random()) < 0.06:
            document = photo(event)
        elif chance < 0.25:
            document["pubstatus"] = dice.choice(["withheld", "withheld", "canceled"])
        else:
            photos = {
                each["uri"]: each for each in (photo(event) for _ in range(dice.randrange(3)))
            }
            document |= {
                "headline": f"Floods force {dice.randint(2, 4)}00 from homes in {town(event)}",
                "body_text": f"Crews used boats to rescue residents of {town(event)} from floods.",
                "associations": {f"photo{n}": each for n, each in enumerate(photos.values())},
            }
            document |= dice.choice([{}, {}, {"pubstatus": "usable"}])
            document |= dice.choice([{}] * 5 + [{"embargoed": "2999-01-01T00:00:00Z"}])
        yield event, document


def town(event):
    return TOWNS[event % len(TOWNS)]
