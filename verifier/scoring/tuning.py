"""The numbers that steer the stream. They are tables of the weights file, and so are versioned.

A margin is a score less its threshold. A likeness is a cosine in wording plus a share of one in
meaning.
"""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1, le=10_000)]
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]


class Search(Struct, frozen=True, forbid_unknown_fields=True):
    meaning_share: Number
    nearness_share: Number  # added in full for the same day, and half for two days apart
    least_likeness: Number
    least_media_likeness: Number  # lower: a caption may be about a paragraph far down
    most_seeds: Count
    failures_in_a_row: Count  # that end a walk down the candidates
    passes_that_excuse_a_failure: Count
    story_pictures: Count  # the best so many of a story's are judged with each new article
    story_articles: Count  # and the latest so many with each new picture


class SecondLook(Struct, frozen=True, forbid_unknown_fields=True):
    partners: Count
    links: Count  # of each partner
    lowest_margin: Number
    highest_margin: Number
    margin_to_turn: Number  # that a failed pair needs, lest it turn back with the next item


class Stories(Struct, frozen=True, forbid_unknown_fields=True):
    tried: Count
    margin_to_join: Number
    margin_to_merge: Number
    loyalty: Number  # by how much another story must fit better, for a seed to leave its own
    fewest_voices: Count  # a story speaks through the half of its members that fit a seed best
    most_voices: Count
    loudest_yes: Number  # margins are cut off here, so that no one pair outweighs the rest
    loudest_no: Number


class Threads(Struct, frozen=True, forbid_unknown_fields=True):
    meaning_share: Number
    likeness_to_try: Number
    likeness_to_join: Number
    likeness_to_merge: Number  # where both threads have several stories, a mistake costs more
    likeness_a_point: Number  # what a pair across the two takes off both, within these margins
    lowest_margin: Number
    highest_margin: Number
    latest_compared: Count
    longest_silence_days: Number
