"""Taxonomies to and from SKOS, the W3C's format for thesauri."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from rdflib import OWL, RDF, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.term import Node as Resource

from verifier.analysis.knowledge.taxonomy import DEEPEST, Subject, Taxonomy, TaxonomyPath, tidy
from verifier.errors import VerifierError

LARGEST_FILE = 50_000_000

_OURS = Namespace("urn:news-relevance-verifier:")
_RETIRED = URIRef("http://cv.iptc.org/newscodes/ikos/retired")
# JSON-LD is left out: reading it can fetch a context from any address that the file names.
_SYNTAXES = {".ttl": "turtle", ".nt": "nt"} | dict.fromkeys((".rdf", ".xml", ".skos"), "xml")

Labels = dict[str, list[str]]


def syntax_of(file: Path) -> str:
    if file.suffix.lower() not in _SYNTAXES:
        raise VerifierError(f"{file} must end in one of {', '.join(_SYNTAXES)}.")
    return _SYNTAXES[file.suffix.lower()]


def read_skos(files: Sequence[Path], language: str = "en") -> Taxonomy:
    """One tree from all the files. Nodes are named in `language`; their terms are the English."""
    graph = Graph()
    for file in files:
        syntax = syntax_of(file)
        if file.stat().st_size > LARGEST_FILE:
            raise VerifierError(f"{file} is larger than {LARGEST_FILE // 1_000_000} MB.")
        try:
            graph.parse(data=file.read_bytes(), format=syntax, publicID=_OURS)
        except Exception as error:  # each of rdflib's parsers has errors of its own
            raise VerifierError(f"Cannot read {file}: {tidy(str(error))[:300]}") from error
    try:
        taxonomy = Taxonomy(dict(_nodes(graph, language)))
    except ValueError as error:
        raise VerifierError(f"Cannot use the concepts: {error}") from error
    if not taxonomy.nodes:
        raise VerifierError("There is no SKOS concept with a preferred label.")
    return taxonomy


def write_skos(taxonomy: Taxonomy, syntax: str = "turtle") -> str:
    """The nodes in force."""
    graph = Graph()
    graph.bind("verifier", _OURS)
    scheme = _OURS["taxonomy"]
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    uris = {
        path: URIRef(node.uri or f"{scheme}:{':'.join(quote(name, safe='') for name in path)}")
        for path, node in taxonomy.in_force.items()
    }
    for path, node in taxonomy.in_force.items():
        facts: list[tuple[URIRef, Resource]] = [(RDF.type, SKOS.Concept), (SKOS.inScheme, scheme)]
        facts.append((SKOS.broader, uris[path[:-1]]) if path[1:] else (SKOS.topConceptOf, scheme))
        labels = node.labels or {"en": path[-1:]}
        for tag, names in labels.items():
            facts += [
                (SKOS.altLabel if place else SKOS.prefLabel, Literal(name, lang=tag or None))
                for place, name in enumerate(names)
            ]
        english = _english(labels)
        facts += [(SKOS.hiddenLabel, Literal(t, lang="en")) for t in node.terms if t not in english]
        # A label such as "fire" may name a node and yet be too ambiguous to match.
        facts += [(_OURS["notATerm"], Literal(name)) for name in english if name not in node.terms]
        if node.learned:
            facts.append((_OURS["learned"], Literal(node.learned)))
            facts.append((_OURS["support"], Literal(node.support)))
        for predicate, value in facts:
            graph.add((uris[path], predicate, value))
    return graph.serialize(format=syntax)


def _nodes(graph: Graph, language: str) -> Iterator[tuple[TaxonomyPath, Subject]]:
    concepts = {
        concept
        for concept in graph.subjects(SKOS.prefLabel)
        if (concept, RDF.type, SKOS.ConceptScheme) not in graph
        and (concept, RDF.type, SKOS.Collection) not in graph
    }
    parents: dict[Resource, Resource] = {}
    for concept in concepts:
        broader = {*graph.objects(concept, SKOS.broader), *graph.subjects(SKOS.narrower, concept)}
        # A tree has room for one parent.
        if broader := broader & concepts - {concept}:
            parents[concept] = min(broader, key=str)

    def ancestry(concept: Resource) -> list[Resource]:
        line = [concept]
        while line[-1] in parents:
            line.append(parents[line[-1]])
            if len(line) > DEEPEST:
                raise ValueError(f"{concept} lies in a cycle, or more than {DEEPEST} levels deep")
        return [step for step in reversed(line) if not _is_retired(graph, step)]

    lines = {concept: ancestry(concept) for concept in concepts if not _is_retired(graph, concept)}
    paths: dict[Resource, TaxonomyPath] = {}
    taken: set[TaxonomyPath] = set()
    for concept in sorted(lines, key=lambda concept: (len(lines[concept]), str(concept))):
        labels = _labels(graph, concept, SKOS.prefLabel, SKOS.altLabel)
        above = paths[lines[concept][-2]] if lines[concept][1:] else ()
        name = _name(_labels(graph, concept, SKOS.prefLabel), language)
        path, number = (*above, name), 1
        while path in taken:
            path = (*above, f"{name} ({(number := number + 1)})")
        paths[concept] = path
        taken.add(path)
        yield path, _node(graph, concept, name, labels)


def _node(graph: Graph, concept: Resource, name: str, labels: Labels) -> Subject:
    unmatched = set(map(str, graph.objects(concept, _OURS["notATerm"])))
    wordings = [*_english(labels), *_english(_labels(graph, concept, SKOS.hiddenLabel))]
    is_own = not isinstance(concept, URIRef) or concept.startswith(_OURS)
    return Subject.model_validate(
        {
            "terms": [wording for wording in dict.fromkeys(wordings) if wording not in unmatched],
            "learned": str(graph.value(concept, _OURS["learned"]) or ""),
            "support": str(graph.value(concept, _OURS["support"]) or 0),
            "labels": {} if labels == {"en": [name]} else labels,
            "uri": "" if is_own else str(concept),
        }
    )


def _is_retired(graph: Graph, concept: Resource) -> bool:
    return (concept, _RETIRED, None) in graph or (concept, OWL.deprecated, Literal(True)) in graph


def _labels(graph: Graph, concept: Resource, *predicates: URIRef) -> Labels:
    labels = defaultdict(list)
    for predicate in predicates:
        for label in sorted(graph.objects(concept, predicate), key=str):
            labels[getattr(label, "language", None) or ""].append(tidy(str(label)))
    return dict(sorted(labels.items()))


def _is_in(tag: str, language: str) -> bool:
    return f"{tag}-".lower().startswith(f"{language}-".lower())


def _english(labels: Mapping[str, Sequence[str]]) -> list[str]:
    return [name for tag, names in labels.items() if not tag or _is_in(tag, "en") for name in names]


def _name(preferred: Labels, language: str) -> str:
    tag = min(preferred, key=lambda tag: (not _is_in(tag, language), not _is_in(tag, "en"), tag))
    return preferred[tag][0].replace(">", "›")
