"""`verifier top`: the front page."""

from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from verifier.commands.display.terminal import (
    Format,
    console,
    note,
    print_json,
    print_rows,
    printable,
)
from verifier.commands.options import Db, OutputFormat, Panel

if TYPE_CHECKING:
    from verifier.front.top import TopStory

app = Typer()


@app.command(rich_help_panel=Panel.LOOK_UP)
def top(
    db: Db = None,
    at: Annotated[
        str | None,
        Option(metavar="TIME", help="Rank as of then.", show_default="the newest report's"),
    ] = None,
    hours: Annotated[float, Option(min=0.01, max=1e6, help="How far back reports count.")] = 24,
    limit: Annotated[int, Option(min=1, max=1000)] = 10,
    category: Annotated[str | None, Option(help="Only stories of this section.")] = None,
    language: Annotated[
        str | None, Option(help="Only stories in this language, such as en.")
    ] = None,
    output: OutputFormat = Format.TABLE,
) -> None:
    """List the top stories, best first, each with its card and the reason for its rank."""
    from msgspec.structs import asdict

    from verifier.front.top import FrontPage
    from verifier.serving.opening import open_store
    from verifier.settings import Settings

    with open_store(Settings.load(db=db).db, create=False) as store, store.reading() as session:
        stories = FrontPage().top(
            session, at=at, hours=hours, limit=limit, category=category, language=language
        )
    if output is Format.JSON:
        print_json(stories)
    elif output is Format.TSV:
        columns = "rank story thread headline headline_from articles sources updated reason"
        print_rows(columns.split(), map(asdict, stories), output)
    elif stories:
        print_front_page(stories)
    else:
        note("No such story was reported in that time.")


def print_front_page(stories: list["TopStory"]) -> None:
    from rich.table import Table
    from rich.text import Text

    page = Table.grid(padding=(0, 1, 1, 0))
    for story in stories:
        text = Text(printable(story.headline), style="bold")
        text.append(" (an editor's headline)" * story.headline_by_editor, "not bold dim")
        for sentence in story.summary:
            text.append(f"\n{printable(sentence.text)}", "not bold")
            text.append(f" ({printable(sentence.source or sentence.item)})", "not bold dim")
        if story.hero:
            photo = story.hero.caption or story.hero.thumbnail
            text.append(f"\nPhoto: {printable(photo)}", "not bold cyan")
        text.append(f"\n{story.story}, thread {story.thread}: {story.reason}", "not bold dim")
        page.add_row(f"{story.rank}.", text)
    console().print(page)
