"""A thicket's arcs between clauses: rhetorical relations, and who says what."""

from collections.abc import Iterator

from verifier.linguistics.reference import Arc, ArcKind
from verifier.linguistics.syntax import Tree


def _by_word(**classes: str) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in words.split()}


# A relation runs from its nucleus to its satellite: the effect to the cause, the later to the
# earlier. The cues in `_REVERSED` introduce the nucleus.
_SUBORDINATORS = _by_word(
    cause="because due amid",
    contrast="although though whereas despite spite",
    condition="if unless",
    sequence="after follow once before",
    circumstance="when while as during",
)
_CONNECTIVES = _by_word(
    cause="so therefore thus consequently result",
    contrast="but however yet nevertheless nonetheless",
    sequence="then later afterwards afterward subsequently",
    circumstance="meanwhile",
)
_REVERSED = ("before",)
_SHOWING = frozenset(("show", "suggest", "prove", "indicate", "reveal"))
_ACTIONS = _by_word(
    statement="""say tell claim announce report declare confirm admit acknowledge insist argue
        explain write tweet testify""",
    denial="deny refuse reject dispute dismiss oppose",
    accusation="accuse condemn blame criticize criticise denounce allege slam",
    request="ask urge demand order propose request appeal",
    promise="promise pledge vow agree offer",
    warning="warn threaten caution",
    praise="praise welcome endorse thank hail defend",
)


def discourse_arcs(tree: Tree) -> Iterator[Arc]:
    previous_root = None
    for index, token in enumerate(tree.tokens):
        if token.lemma in _SUBORDINATORS:
            yield from _subordinate(tree, index)
        if token.head == index:
            if previous_root is not None:
                yield from _connected(tree, index, previous_root, index)
            previous_root = index
        if token.tag.startswith("VB"):
            yield from _around_verb(tree, index)
        elif token.lemma == "to" and index and tree.tokens[index - 1].lemma == "accord":
            for speaker in tree.children(index, "pobj"):
                said = tree.root(index)
                yield Arc(ArcKind.COMMUNICATIVE, speaker, said, "statement", index - 1)


def actor_of(tree: Tree, verb: int) -> int | None:
    """Who acts, also where the verb has no subject of its own: "He refused to go"."""
    token, tokens = tree.tokens[verb], tree.tokens
    agent, patient = tree.roles(verb)
    if token.relation == "relcl" and (agent is None or tokens[agent].tag.startswith("W")):
        return None if tree.children(verb, "nsubjpass") else token.head
    if agent is not None or (patient is not None and patient < verb):
        return agent
    if token.relation in ("xcomp", "advcl", "conj"):
        return actor_of(tree, token.head)
    if token.relation == "pcomp":
        # "They accused him of lying", but "he left after lying".
        governor = tokens[token.head].head
        if tokens[token.head].lemma in ("of", "for", "from", "with"):
            return tree.roles(governor)[1]
        return actor_of(tree, governor)
    return None


def _subordinate(tree: Tree, cue: int) -> Iterator[Arc]:
    """As in "because it rained" and "because of rain"."""
    tokens = tree.tokens
    token = tokens[cue]
    if token.relation in ("mark", "advmod") and tokens[token.head].relation == "advcl":
        satellite, attachment = token.head, token.head
    elif token.lemma != "as" and (token.relation == "prep" or token.lemma == "spite"):
        links = [cue, *tree.children(cue, "prep")]
        objects = [word for link in links for word in tree.children(link, "pobj", "pcomp")]
        objects = [word for word in objects if tokens[word].tag not in ("IN", "TO")]
        if not objects:
            return
        satellite, attachment = objects[0], cue
    else:
        return
    verbs = (word for word in tree.ancestors(attachment) if tokens[word].tag.startswith("VB"))
    nucleus = next(verbs, tree.root(cue))
    if token.lemma in _REVERSED:
        nucleus, satellite = satellite, nucleus
    yield Arc(ArcKind.RHETORICAL, nucleus, satellite, _SUBORDINATORS[token.lemma], cue)


def _connected(tree: Tree, clause: int, earlier: int, holder: int) -> Iterator[Arc]:
    """A connective that hangs on `holder` opens the clause, as do "but" and "as a result"."""
    for child in tree.children(holder, "cc", "advmod", "prep"):
        cue = next(iter(tree.children(child, "pobj")), child)
        relation = _CONNECTIVES.get(tree.tokens[cue].lemma)
        if relation and earlier < cue < clause:
            yield Arc(ArcKind.RHETORICAL, clause, earlier, relation, cue)
            return


def _around_verb(tree: Tree, verb: int) -> Iterator[Arc]:
    token = tree.tokens[verb]
    if token.relation == "conj":
        yield from _connected(tree, verb, token.head, token.head)
    elif token.relation == "relcl":
        yield Arc(ArcKind.RHETORICAL, tree.root(verb), verb, "elaboration", verb)
    elif token.relation == "advcl" and verb and tree.tokens[verb - 1].tag == "TO":
        yield Arc(ArcKind.RHETORICAL, token.head, verb, "purpose", verb - 1)

    if token.lemma in _SHOWING:
        for claim in tree.children(verb, "ccomp"):
            if (proof := actor_of(tree, verb)) is not None:
                yield Arc(ArcKind.RHETORICAL, claim, proof, "evidence", verb)
    elif token.lemma in _ACTIONS and (speaker := actor_of(tree, verb)) is not None:
        # "It fell, police said" may be parsed either way up.
        inverted = [token.head] if token.relation == "parataxis" else []
        said = next(iter(tree.children(verb, "ccomp", "xcomp") or inverted), verb)
        yield Arc(ArcKind.COMMUNICATIVE, speaker, said, _ACTIONS[token.lemma], verb)
