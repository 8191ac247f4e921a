"""Made-up corpora whose senses and classes of term are known."""

import random
from functools import cache

from verifier.analysis.models import parser as load_parser
from verifier.model.item import Item
from verifier.settings import Settings
from verifier.vocabulary.senses.learner import learn_senses
from verifier.vocabulary.terms.learner import gather, learn_map
from verifier.vocabulary.terms.sampling import parse_sample, sentences
from verifier.vocabulary.texts import Text

SUBJECTS = {
    "river": "bank river water reeds heron canoe mud flood stream willow otter fishing paddle "
    "current meadow ferry trout upstream shore rushes",
    "money": "bank loan savings deposit mortgage interest cashier account credit branch lender "
    "cheque overdraft vault customers finance debt profit shares teller",
    "sport": "striker goal match referee league penalty stadium coach keeper season fans trophy "
    "winger tackle corner kickoff derby squad transfer captain",
    "health": "nurse ward doctor vaccine patient surgery clinic fever virus dose hospital cough "
    "therapy illness symptoms infection medicine bandage surgeon pharmacy",
}
WORDS = {subject: words.split() for subject, words in SUBJECTS.items()}
VERBS = ("saw", "found", "left", "reached")
TITLES = {
    "heron": "A heron on the bank among the reeds and the willow",
    "otter": "An otter eats a trout in the stream near the meadow",
    "loan": "The bank raises interest on a loan and a mortgage",
    "vault": "A cashier and a teller lock the savings in the vault",
    "derby": "The striker scores a goal in the derby",
}


def passage(subject, chance, clauses=8):
    words = WORDS[subject]
    return " ".join(
        f"The {chance.choice(words)} {chance.choice(VERBS)} a {chance.choice(words)}."
        for _ in range(clauses)
    )


@cache
def texts():
    chance = random.Random(1)
    return tuple(passage(subject, chance) for _ in range(100) for subject in WORDS)


@cache
def senses():
    return learn_senses(texts())


def concept_of(subject):
    model = senses()
    return model.concepts_near(model.summary(" ".join(WORDS[subject][1:])), 1)[0]


# Each class has nouns that the shipped taxonomy knows, and last one that it does not.
NOUNS = {
    "illness": ["cancer", "measles", "malaria", "diabetes", "cholera", "dementia", "croup"],
    "weather": ["hurricane", "tornado", "typhoon", "blizzard", "cyclone", "flood", "deluge"],
    "music": ["singer", "musician", "rapper", "orchestra", "choir", "pianist", "crooner"],
}
FRAMES = {
    "illness": [
        "Doctors treated the {} with new drugs.",
        "She was diagnosed with a chronic {} last year.",
        "The symptoms of the {} include pain.",
    ],
    "weather": [
        "A powerful {} battered the coast overnight.",
        "Villagers fled before the {} destroyed their homes.",
        "The path of the {} shifted north.",
    ],
    "music": [
        "The famous {} performed on the stage.",
        "Crowds applauded the {} after the show.",
        "A young {} recorded a tune.",
    ],
}


def reports():
    """Items in which every noun stands in the frames of its class. No sentence comes twice."""
    return [
        {
            "id": f"{noun}-{number}",
            "text": f"On day {number}, {frame[0].lower()}{frame[1:].format(noun)}",
        }
        for name, nouns in NOUNS.items()
        for noun in nouns
        for number, frame in enumerate(FRAMES[name] * 2, 2)
    ]


@cache
def parser():
    return load_parser(Settings().models)


def parsed(text):
    return parser().parse([(text, list(sentences(text)))])[0]


@cache
def term_map():
    read = [Text.of(Item(**fields)) for fields in reports()]
    return learn_map(gather(parse_sample(read, parser(), 10**6, lambda *_: None)))
