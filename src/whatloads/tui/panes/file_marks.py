"""Adds marks to the rows of the file tree: a pattern's matches, and the tokens that attaching a file loads."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from whatloads.globs.file_set import FileSet
from whatloads.tui.selection import Selection

if TYPE_CHECKING:
    from whatloads.globs.workbench import GlobResults


@dataclass
class FileMarks:
    """The marks are computed as each row is drawn, so that a keystroke in a pattern need not rebuild the rows."""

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
            cells.append(
                _match_sign(matches_now=index.contains(now, path), matched_before=index.contains(before, path))
            )
        return cells

    def _matches(self, glob_results: "GlobResults") -> tuple[FileSet, FileSet]:
        """Return the files that the rule matches now, and those that it matches as it is saved."""
        if trial := glob_results.trial:
            now = trial.selected or FileSet()
            can_compare = trial.draft.saved is not None and trial.selected is not None
            return now, trial.before if can_compare else now
        rules = glob_results.coverage.rules if glob_results.coverage and self.highlighted_rule else ()
        selected = next(
            (covered.selected for covered in rules if covered.rule.path == self.highlighted_rule), FileSet()
        )
        return selected, selected


def _match_sign(*, matches_now: bool, matched_before: bool) -> tuple[str, str]:
    if matches_now:
        return (" ◆", "waiting") if matched_before else (" +", "loaded")
    return (" −", "broken") if matched_before else ("  ", "")
