import pytest

from verifier.analysis.knowledge.known_names import KnownName, NameKind
from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.errors import VerifierError
from verifier.settings import Settings
from verifier.vocabulary.names.accepted import accepted_names, add_name
from verifier.vocabulary.taxonomy.edits import Edit, in_force, save_edits
from verifier.vocabulary.undoing import undo_amendment


def test_an_earlier_edit_is_undone_and_later_ones_stay(store):
    edits = [
        Edit(action="add_terms", path=["health"], terms=["croup"]),
        Edit(action="add_terms", path=["health"], terms=["gout"]),
        Edit(action="add", path=["pets"]),
        Edit(action="add", path=["pets", "cats"]),
    ]
    with store.writing() as session:
        for edit in edits:
            save_edits(session, Settings(), [edit], "ana")
        undo_amendment(session, "ben", 1)
        nodes = in_force(session, Settings()).nodes
        assert {"croup", "gout"} & {*nodes["health",].terms} == {"gout"}
        assert ("pets", "cats") in nodes
        with pytest.raises(VerifierError, match="builds on this one"):
            undo_amendment(session, "ben", 3)
        for number in (4, 3, 2):
            undo_amendment(session, "ben", number)
        assert in_force(session, Settings()).nodes == Taxonomy.load().nodes


def test_an_earlier_alias_is_undone_and_later_ones_stay(store):
    with store.writing() as session:
        for alias in ("Gotham", "Big Apple", "NYC"):
            add_name(session, NameKind.PLACE, "New York", [alias], "ana")
        undo_amendment(session, "ben", 2)
        assert accepted_names(session).names == (KnownName("place", "New York", ("Gotham", "NYC")),)
