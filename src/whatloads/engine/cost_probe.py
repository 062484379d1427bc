"""What an agent tells the budget's search about the things on which the size of its prompt depends."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from whatloads.formats.globs.dialects import Dialect, Patterns


class ScopedFile(NamedTuple):
    """A rule, skill or import that loads when an attachment matches its patterns."""

    path: str
    dialect: Dialect
    patterns: Patterns
    base: str
    """The folder from which the patterns count."""
    text: str | None
    """The most that a match adds to the prompt. If it is None, the search builds the prompt to find out."""

    def matching_pattern(self, attachment: str) -> str | None:
        """Return a pattern that matches an attachment. All of them decide together, since one can negate another."""
        if not self.dialect.matches(self.patterns, self.base, attachment):
            return None
        matching = (pattern for pattern in self.patterns if self.dialect.matches((pattern,), self.base, attachment))
        return next(matching, self.patterns[0])


@dataclass(slots=True)
class CostProbe:
    """The search hands one to the agent, which fills it in while it builds a prompt. Paths are absolute.

    The search takes two attachments to cost the same unless something recorded here tells them apart, so an agent
    must record everything that can. `tests/test_worst_case.py` holds each agent to that.
    """

    skips_scoped_files: bool = False
    """Set by the search: no pattern is to match, so that the prompt shows what the nested folders alone add."""

    scoped_files: list[ScopedFile] = field(default_factory=list)
    """Every file whose patterns an attachment is held against, including those of the folders on its way."""
    reach: tuple[str, ...] = ("",)
    """An attachment loads something only if its path starts with one of these strings."""
    nested_names: tuple[str, ...] = ()
    """A folder on the way to an attachment adds something only if it holds one of these, in any letter case."""
    rereads_parent_folders: bool = False
    """Whether an attachment may load files of the working directory or of the folders above it."""
    nested_cost_key: str | None = None
    """A nested folder adds the same from all working directories that have this key and do not lie in that folder."""
    follows_links: bool = False
    """Whether a symlink loads what belongs to its target."""
    refuses: Callable[[str], bool] | None = None
    """Whether the agent cannot or may not read a file, so that it loads nothing."""
    is_partial: bool = False
    """Whether this attachment loaded less than another file with the same folders and matches would."""

    landmarks: set[str] = field(default_factory=set)
    """Paths for which it matters whether the working directory is, or holds, that path."""
    varies_by_folder: bool = False
    """Whether even folders without agent files may differ, as when a path in the settings counts from there."""
