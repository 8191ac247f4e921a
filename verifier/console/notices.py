"""What to tell an editor after an action: what is now served, which may not be what was asked."""

from verifier.console.case import other_holders
from verifier.console.filters import counted
from verifier.model.decision import Outcome
from verifier.serving.items import shown
from verifier.serving.outline import linked
from verifier.store import Session

_VERDICTS = {
    Outcome.PASSED: "Your verdict is saved: those two belong together.",
    Outcome.FAILED: "Your verdict is saved: those two do not belong together.",
}


def after_verdict(session: Session, seed: str, candidate: str, verdict: Outcome | None) -> str:
    one, other = shown(session, seed), shown(session, candidate)
    if verdict is None:
        is_attached = any(entry.id == other.original for entry in linked(session, one))
        return f"The verdict is taken back, and they are {'' if is_attached else 'not '}attached."
    notice, is_a_no = _VERDICTS[verdict], verdict is Outcome.FAILED
    if is_a_no and (holders := other_holders(session, one, other)):
        return f"{notice} It is still attached to {counted(holders, 'other article')} of the story."
    if is_a_no and one.story and one.story == other.story:
        return f"{notice} They are still in one story. To part them, keep one out of the story."
    if not is_a_no and one.story and other.story and one.story != other.story:
        return f"{notice} They are still in two stories, which you can merge."
    return notice


def after_placing(session: Session, item: str, story: str, done: str, how: str) -> tuple[str, bool]:
    """For a pin or an attachment: beside which articles the item is, and if that is a warning."""
    state = shown(session, item)
    members = session.stories.members(session.stories.resolve(story) or story)
    articles = {member.original for member in members if member.is_live} - {state.original}
    beside = articles & {entry.id for entry in linked(session, state)}
    if beside == articles:
        return f"{done}. It {how} beside every article of this story, later ones too.", False
    count = f"{len(beside) or 'none'} of the story's {counted(len(articles), 'article')}"
    return f"{done}, but it {how} beside {count}: an editor's no keeps it from the rest.", True
