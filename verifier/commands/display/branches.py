"""A lattice of reports as a tree in the terminal."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from verifier.commands.display.terminal import Format, console, print_json, print_rows, printable

if TYPE_CHECKING:
    from verifier.retrieval.search.branches import Branch

_TITLES_SHOWN = 3


def print_branches(top: "Branch", titles: Mapping[str, str], output: Format) -> None:
    if output is Format.JSON:
        print_json([top])
        return
    if output is Format.TSV:
        rows = (
            {"depth": depth, "phrases": "; ".join(b.phrases), "items": " ".join(b.items)}
            for depth, b in top.outline()
        )
        print_rows(["depth", "phrases", "items"], rows, output)
        return

    from rich.text import Text
    from rich.tree import Tree

    def drawn(branch: "Branch", heading: str) -> Tree:
        phrases = printable(" · ".join(branch.phrases)) or "no phrase"
        tree = Tree(Text.assemble((heading, "bold"), " ", phrases), guide_style="dim")
        tree.children = [drawn(inner, f"{len(inner.items)} share") for inner in branch.branches]
        for key in branch.unbranched[:_TITLES_SHOWN]:
            tree.add(Text(printable(f"{key}  {titles[key]}"), "dim"))
        if more := len(branch.unbranched[_TITLES_SHOWN:]):
            tree.add(Text(f"and {more} more", "dim"))
        return tree

    count = len(top.items)
    console().print(drawn(top, f"All {count} share" if count > 1 else "The one report has"))
