"""The newsroom's accepted names. Each change is a new version, which workers pick up."""

from collections.abc import Sequence

from verifier.analysis.knowledge.known_names import KnownName, KnownNames, NameKind, name_words
from verifier.errors import VerifierError
from verifier.linguistics.words import FUNCTION_WORDS
from verifier.store import Session
from verifier.store.amendments import Amendments
from verifier.store.proposals import Proposed
from verifier.store.versions import Asset

LONGEST_NAME = 200


def accepted_names(session: Session) -> KnownNames:
    return stored_names(session, session.versions.active().get(Asset.NAMES))


def stored_names(session: Session, number: int | None) -> KnownNames:
    if number is None:
        return KnownNames()
    return KnownNames.from_bytes(session.versions.content(Asset.NAMES, number))


def add_name(
    session: Session,
    kind: NameKind,
    name: str,
    aliases: Sequence[str],
    author: str,
    proposal: Proposed | None = None,
) -> KnownName:
    """A name that is already accepted gains the aliases. Under the write lock."""
    forms = [_checked(form) for form in (name, *aliases)]
    names = accepted_names(session)
    existing = names.find(name)
    if existing and existing.kind is not kind:
        raise VerifierError(f"“{name}” is already accepted as the {existing.kind} {existing.name}.")
    for form in forms:
        if (owner := names.find(form)) and owner != existing:
            raise VerifierError(f"“{form}” already stands for the {owner.kind} {owner.name}.")
    spellings: dict[tuple[str, ...], str] = {}
    for form in [existing.name, *existing.aliases, *forms] if existing else forms:
        spellings.setdefault(name_words(form), form)
    main, *others = spellings.values()
    entry = KnownName(kind, main, tuple(others))
    if entry != existing or proposal:
        kept = [known for known in names.names if known != existing]
        note = f"accepted the {kind} {' = '.join(f'“{form}”' for form in dict.fromkeys(forms))}"
        _publish(session, [*kept, entry], author, note, proposal)
    return entry


def remove_name(session: Session, form: str, author: str) -> None:
    """An alias goes alone; a name takes its aliases with it. Under the write lock."""
    names, words = accepted_names(session), name_words(form)
    if not (entry := names.find(form)):
        raise VerifierError(f"“{form[:LONGEST_NAME]}” is not an accepted name.")
    kept = [known for known in names.names if known != entry]
    if name_words(entry.name) != words:
        aliases = tuple(alias for alias in entry.aliases if name_words(alias) != words)
        kept.append(KnownName(entry.kind, entry.name, aliases))
    _publish(session, kept, author, f"removed the name “{form}”")


def _checked(form: str) -> str:
    form = " ".join(form.split())
    if not name_words(form) or len(form) > LONGEST_NAME or not form.isprintable():
        raise VerifierError(f"A name needs a word, and at most {LONGEST_NAME} plain characters.")
    if FUNCTION_WORDS.issuperset(name_words(form)) and form.lower() not in ("us", "who"):
        raise VerifierError(f"“{form}” would make a name of every sentence that starts with it.")
    return form


def _publish(
    session: Session,
    names: Sequence[KnownName],
    author: str,
    note: str,
    proposal: Proposed | None = None,
) -> None:
    number = session.versions.add(Asset.NAMES, KnownNames(names).to_bytes(), author, note)
    session.of(Amendments).activate(Asset.NAMES, number, author, note, proposal)
