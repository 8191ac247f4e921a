"""How often the term map gives an unseen noun its WordNet lexicographer class.

The nouns are those with one class, from the eight commonest classes. A third of them, picked by
hash, are test terms: the map is trained without them. Each draw cuts all classes to one size.
"""

import argparse
import random
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean, stdev

import numpy as np

from verifier.analysis.knowledge.packing import unit
from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.analysis.models import parser as load_parser
from verifier.settings import Settings
from verifier.vocabulary.terms.concepts import Concepts
from verifier.vocabulary.terms.learner import gather, learn_map
from verifier.vocabulary.terms.sampling import PARSED_WORDS, parse_sample
from verifier.vocabulary.terms.tagging import LEAST_SUPPORT, Tagger
from verifier.vocabulary.texts import given_texts

CLASSES = 8
DRAWS = 20


def sole_classes(wordnet):
    classes = defaultdict(set)
    for line in (wordnet / "data.noun").read_text("latin-1").splitlines():
        if not line.startswith(" "):
            _, lexicographer_file, _, count, *rest = line.split()
            for word in rest[: 2 * int(count, 16) : 2]:
                classes[word.lower()].add(lexicographer_file)
    return {word: min(found) for word, found in classes.items() if len(found) == 1}


def balanced(terms, label, seed):
    by_class = defaultdict(list)
    for term in sorted(terms):
        by_class[label[term]].append(term)
    size, chance = min(map(len, by_class.values())), random.Random(seed)
    return [term for members in by_class.values() for term in chance.sample(members, size)]


def report(evidence, label):
    nouns = [term for term in evidence if term in label]
    classes = [name for name, _ in Counter(map(label.get, nouns)).most_common(CLASSES)]
    nouns = {term for term in nouns if label[term] in classes}
    held_out = {term for term in nouns if zlib.crc32(term.encode()) % 3 == 0}
    term_map = learn_map({term: found for term, found in evidence.items() if term not in held_out})

    by_map, by_centroid = [], []
    for seed in range(DRAWS):
        train, test = balanced(nouns - held_out, label, seed), balanced(held_out, label, seed)
        truth = np.array([label[term] for term in test])
        vectors = term_map.embed([evidence[term].arcs for term in test])
        concepts = Concepts(term_map, {term: (label[term],) for term in train})
        guesses = [found.concept[0] for found in concepts.of_terms(vectors)]
        by_map.append(float(np.mean(truth == guesses)))
        rows = [[term_map.rows[term] for term in train if label[term] == c] for c in classes]
        centroids = unit(term_map.vectors[np.array(rows)].mean(axis=1))
        nearest = np.array(classes)[(vectors @ centroids.T).argmax(axis=1)]
        by_centroid.append(float(np.mean(truth == nearest)))
    print(f"{len(term_map.terms)} terms in {len(term_map.codebook)} cells; classes {classes}")
    print(f"{len(train)} training and {len(test)} test terms a draw")
    for name, figures in (("map", by_map), ("nearest centroid", by_centroid)):
        print(f"{name}\t{mean(figures):.3f} ± {stdev(figures):.3f} over {DRAWS} draws")


def report_taxonomy(term_map):
    """Each fifth of the shipped taxonomy's terms in turn is hidden, and given a subject again."""
    known, guesses = Tagger(term_map, Taxonomy.load()).known, []
    for fold in range(5):
        hidden = sorted(known)[fold::5]
        concepts = Concepts(term_map, {term: known[term] for term in known if term not in hidden})
        found = concepts.of_terms(term_map.vectors[[term_map.rows[term] for term in hidden]])
        guesses += [
            (f.support, f.concept[0] == known[t][0]) for t, f in zip(hidden, found, strict=True)
        ]
    backed = [is_right for support, is_right in guesses if support >= LEAST_SUPPORT]
    print(f"taxonomy subject\t{mean(right for _, right in guesses):.3f} of {len(guesses)} terms")
    print(f"with enough support\t{mean(backed):.3f} of {len(backed)} terms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--words", type=int, default=PARSED_WORDS, help="how many to parse")
    arguments = parser.parse_args()
    label, texts = sole_classes(arguments.wordnet), list(given_texts([arguments.corpus], print))
    parses = parse_sample(texts, load_parser(Settings().models), arguments.words, lambda *_: None)
    evidence = gather(parses)
    report(evidence, label)
    report_taxonomy(learn_map(evidence))


if __name__ == "__main__":
    main()
