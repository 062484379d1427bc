"""What the glob workbench adds to the rows of the tree: a pattern's matches, and the cost of touching a file."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from whatloads.globs.file_set import FileSet
from whatloads.tui.selection import Selection

if TYPE_CHECKING:
    from whatloads.globs.workbench import GlobResults


@dataclass
class FileMarks:
    """Asked as a row is drawn, so that a key in the pattern does not make the rows anew."""

    glob_results: "GlobResults | None" = None
    highlighted_rule: str | None = None
    shows_cost: bool = False

    def cells(self, selection: Selection) -> list[tuple[str, str]]:
        if not (self.glob_results and selection.path):
            return []
        index, coverage, path = self.glob_results.index, self.glob_results.coverage, selection.path
        now, before = self._matches(self.glob_results)
        if selection.kind == "folder":
            inside = index.under("" if path == "." else path) if now or before else FileSet()
            counts = (
                (len(inside & now), "  ◆ ", "waiting"),
                (len((inside & before) - now), " −", "broken"),
            )
            return [(f"{sign}{count:,}", tone) for count, sign, tone in counts if count]
        cost = coverage.cost(path) if coverage and self.shows_cost else 0
        cells = [(f" +{cost:,}", "excluded")] if cost else []
        if now or before:
            signs = {(True, True): (" ◆", "waiting"), (True, False): (" +", "loaded"), (False, True): (" −", "broken")}
            cells.append(signs.get((index.contains(now, path), index.contains(before, path)), ("  ", "")))
        return cells

    def _matches(self, glob_results: "GlobResults") -> tuple[FileSet, FileSet]:
        """Now, and as saved."""
        if trial := glob_results.trial:
            now = trial.selected or FileSet()
            return now, now if trial.draft.saved is None or trial.selected is None else trial.before
        rules = glob_results.coverage.rules if glob_results.coverage and self.highlighted_rule else ()
        selected = next(
            (covered.selected for covered in rules if covered.rule.path == self.highlighted_rule), FileSet()
        )
        return selected, selected
