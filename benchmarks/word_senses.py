"""Word sense accuracy on CoarseWSD-20.

Senses are learned from the bare sentences of the train split. Only then is each sense given the
label that it meets most often in that split.
"""

import argparse
import csv
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from verifier.vocabulary.senses.learner import learn_senses


def sense_in(row, senses):
    start = sum(len(token) + 1 for token in row["sentence"].split(" ")[: int(row["token_index"])])
    reading = senses.read(row["sentence"])
    chosen = dict(zip((span[0] for span in reading.spans), reading.chosen.tolist(), strict=True))
    return chosen.get(start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="side/senses.tsv")
    parser.add_argument("--tune", action="store_true", help="hold out a fifth of the train split")
    arguments = parser.parse_args()
    with arguments.table.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    train, test = ([row for row in rows if row["split"] == split] for split in ("train", "test"))
    if arguments.tune:
        train, test = [row for at, row in enumerate(train) if at % 5], train[::5]

    senses = learn_senses(row["sentence"] for row in train)
    by_sense, by_word = defaultdict(Counter), defaultdict(Counter)
    for row in train:
        by_sense[row["word"], sense_in(row, senses)][row["sense"]] += 1
        by_word[row["word"]][row["sense"]] += 1
    right, right_by_default = defaultdict(list), defaultdict(list)
    for row in test:
        word = row["word"]
        labels = by_sense[word, sense_in(row, senses)] or by_word[word]
        right[word].append(labels.most_common(1)[0][0] == row["sense"])
        right_by_default[word].append(by_word[word].most_common(1)[0][0] == row["sense"])

    table = {
        word: (
            len(senses.semantic.of(senses.row_of(word))),
            mean(right[word]),
            mean(right_by_default[word]),
        )
        for word in right
    }
    table["mean"] = tuple(map(mean, zip(*table.values(), strict=True)))
    print("word\tsenses\taccuracy\tmost frequent sense")
    for word, (count, accuracy, baseline) in table.items():
        print(f"{word}\t{count:g}\t{accuracy:.3f}\t{baseline:.3f}")


if __name__ == "__main__":
    main()
