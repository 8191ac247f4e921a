"""Run the two papers' own examples, which are read from their text, and check the answers.

python benchmarks/paper_examples.py GALITSKY_2011.txt STROK.txt
"""

import re
import sys
import tempfile
from pathlib import Path

from verifier import Verifier, verify
from verifier.engine import Engine
from verifier.linguistics.generalization import generalize, notation
from verifier.linguistics.thicket import Thicket, generalize_thickets
from verifier.retrieval.search.branches import branches_of
from verifier.settings import Settings
from verifier.store import Store

TAX = """format = 1
[nodes]
"tax" = ["tax"]
"tax > file return" = ["tax return"]
"tax > file return > extension of time" = ["extension of time"]
"""


def camera(paper, parse):
    a, b = re.search(r"(To buy digital.*)\n(.*)", paper).groups()
    shared = generalize(parse(a), parse(b))
    print(notation(shared, a, b))
    return {phrase.content for phrase in shared} == {("digital", "camera"), ("today", "monday")}


def tax(paper, folder):
    (folder / "tax.toml").write_text(TAX)
    question, *answers = (
        " ".join(text.split()) for text in re.findall(r'\((?:Q|A\d)\) "([^"]+)"', paper)
    )
    signals = []
    for text in answers:
        pair = {"id": "q", "text": question}, {"id": "a", "kind": "comment", "text": text}
        rows = verify(*pair, taxonomy=folder / "tax.toml").breakdown
        print(*(row.reason for row in rows if row.rule == "taxonomy"))
        signals.append([row.signal for row in rows if row.rule == "taxonomy" and row.value])
    return signals == [["must"], []]


def iran(paper, parse):
    ours, theirs = ([s.strip() for s in re.findall(rf"\({n}\.\d\)([^(\n]+)", paper)] for n in "12")
    by_sentence = [
        set(phrase.content)
        for a in ours
        for b in theirs
        for phrase in generalize(parse(a), parse(b))
    ]
    a, b = " ".join(ours), " ".join(theirs)
    left, right = parse(a), parse(b)
    shared = generalize_thickets(left, Thicket(left), right, Thicket(right))
    new = [p for p in shared if not any(set(p.content) <= words for words in by_sentence)]
    print(*(notation([phrase], a, b) for phrase in new), sep="\n")
    return any({"iran", "evidence", "fabricate"} <= set(phrase.content) for phrase in new)


def bombings(paper, folder):
    reports = dict(re.findall(r"^- ([123])\. (.*bomb.*)$", paper, re.MULTILINE))
    with Verifier(folder / "reports.db") as verifier:
        verifier.add({"id": key, "text": text} for key, text in reports.items())
    with Store(folder / "reports.db") as store, store.reading() as session:
        items = session.documents.items(reports)
        top = branches_of(session, [items[key] for key in reports])
    concepts = {"".join(branch.items): " · ".join(branch.phrases) for _, branch in top.outline()}
    print(*(f"{members}: {phrases}" for members, phrases in concepts.items()), sep="\n")
    wanted = ("12", "Baghdad"), ("123", "car bombing"), ("123", "capital")
    return all(phrase in concepts[members] for members, phrase in wanted)


def main():
    first, second = (Path(name).read_text("utf-8") for name in sys.argv[1:])
    parse = Engine.load(Settings()).analyzer.parse
    outcomes = []
    with tempfile.TemporaryDirectory() as name:
        for example, *arguments in (
            (camera, first, parse),
            (tax, first, Path(name)),
            (iran, second, parse),
            (bombings, second, Path(name)),
        ):
            outcomes.append(example(*arguments))
            print(f"{example.__name__}: {'as in' if outcomes[-1] else 'UNLIKE'} the paper\n")
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
