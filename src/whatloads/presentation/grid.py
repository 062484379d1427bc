"""This module words the table of files against agents, for the `compare` command, the app and the HTML report."""

from collections.abc import Iterable, Sequence

from whatloads import paths
from whatloads.agents.registry import NAMES, PROFILES
from whatloads.analysis.compare import Comparison, Repeat
from whatloads.analysis.compare_layout import Cell, Entry, Group
from whatloads.formats.text import display_width
from whatloads.model import Status
from whatloads.presentation.chat_text import more_mark
from whatloads.presentation.signs import GLYPHS, MEANINGS
from whatloads.wording import capitalised, plural, series

CELL = 8
"""The width of an agent's column. It holds a space, five characters for the tokens, a space and the status sign."""
TOTALS_TITLE = "Tokens from your files"
ABOUT_NUMBERS = "Each number estimates the tokens that a file's text or index entry adds now."
ABOUT_SYMLINKS = "A symlink and its target show the same tokens, which the total counts once."
MIXED_SIGN = "~"
_MAX_NAMES_IN_A_FOLD = 12


def headings(agents: Sequence[str]) -> tuple[str, str]:
    """Return the two lines of column headings. Each name ends above the status signs of its column."""
    upper_words, lower_words = [], []
    for agent in agents:
        first_word, second_word = PROFILES[agent].heading
        upper_words.append(first_word if second_word else "")
        lower_words.append(second_word or first_word)
    return _right_aligned(upper_words), _right_aligned(lower_words)


def _right_aligned(words: Iterable[str]) -> str:
    line = ""
    for column, word in enumerate(words, start=1):
        gap = " " if line else ""  # A word that fills its column must not touch the previous one.
        line += (gap + word).rjust(column * CELL - len(line))
    return line


def group_title(group: Group) -> str:
    name = f"{capitalised(group.kind)}s" if group.kind else "Read by none of these agents"
    return f"{name} ({len(group.files):,})"


def entry_title(entry: Entry) -> str:
    """Return a file's path, or words such as "17 files in .claude/rules/" for a fold."""
    if not entry.members:
        return entry.paths[0]
    if entry.is_remainder:
        return plural(len(entry.paths), "more file")
    files, folder = plural(len(entry.paths), "file"), paths.common_folder(entry.paths)
    return f"{files} in {folder.rstrip('/')}/" if folder else files


def fitted_title(entry: Entry, width: int) -> str:
    """Return a title of at most `width` columns. It keeps the end of a path, which tells similar files apart."""
    title = entry_title(entry)
    if display_width(title) <= width:
        return title
    if not entry.members:
        return _end_of(title, width)
    count, folder = f"{len(entry.paths):,} in ", paths.common_folder(entry.paths)
    return count + _end_of(f"{folder.rstrip('/')}/", width - len(count)) if folder else title


def _end_of(path: str, width: int) -> str:
    if display_width(path) <= width:
        return path
    end = path[-width:] if width > 0 else ""
    while end and display_width(end) >= width:
        end = end[1:]
    return f"…{end}"


def member_names(entry: Entry) -> str:
    """Name the first files of a fold, which tells it apart from other folds in the same folder."""
    names = list(dict.fromkeys(paths.name(path.removesuffix("/SKILL.md")) for path in entry.paths))
    return series(names, most=_MAX_NAMES_IN_A_FOLD) if entry.members else ""


def fold_sentence(entry: Entry) -> str:
    """Say which status the files of a fold have for each agent."""
    names_by_status: dict[Status | None, list[str]] = {}
    for agent, cell in entry.cells.items():
        names_by_status.setdefault(cell.status, []).append(NAMES[agent])
    clauses = [
        f"{status} for {series(names_by_status[status], most=3)}" for status in Status if status in names_by_status
    ]
    return f"These {len(entry.paths):,} files are {'; '.join(clauses)}."


def figure(cell: Cell) -> str:
    """Return a cell's tokens in at most five characters. The result is empty if the cell adds none."""
    if cell.tokens < 10_000:
        return f"{cell.tokens:,}" if cell.tokens else ""
    return f"{cell.tokens / 1000:.1f}k" if cell.tokens < 99_950 else f"{round(cell.tokens / 1000)}k"


def sign(cell: Cell) -> str:
    return GLYPHS[cell.status] if cell.status else MIXED_SIGN


def statuses_in(groups: Iterable[Group]) -> list[Status]:
    """Return the statuses that a legend of these groups must explain."""
    shown = {status for group in groups for entry in group.entries for status in entry.statuses}
    return [status for status in MEANINGS if status in shown]


def has_symlinks(comparison: Comparison) -> bool:
    """Whether some tokens stand in two rows, because an agent reaches a file through a symlink."""
    contexts = [column.context for column in comparison.columns.values()]
    return any(file.link and context.tokens_of(file.path) for context in contexts for file in context.files)


def totals(comparison: Comparison, agents: Sequence[str]) -> str:
    """Return the row of token totals. It has "…" for an agent that is not ready yet, and "?" for one that failed."""
    return "".join(_total(comparison, agent).rjust(CELL) for agent in agents)


def repeats_title(repeats: Sequence[Repeat]) -> str:
    return f"Sent more than once ({len(repeats):,})"


def repeat_sentence(repeat: Repeat) -> str:
    """Say that an agent is sent the same text more than once."""
    times = "twice" if repeat.times == 2 else f"{repeat.times} times"
    if len(repeat.paths) == 1:
        return f"{NAMES[repeat.agent]} gets the text of {repeat.paths[0]} {times}."
    return f"{NAMES[repeat.agent]} gets the same text, from {series(repeat.paths)}, {times}."


def _total(comparison: Comparison, agent: str) -> str:
    if agent not in comparison.columns:
        return "?" if agent in comparison.errors else "…"
    context = comparison.columns[agent].context
    tokens = f"{context.tokens:,}" if context.tokens < 100_000 else f"{round(context.tokens / 1000)}k"
    return f"{tokens}{more_mark(context):2}"
