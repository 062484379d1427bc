"""Fits the lines of the skill index into a budget of tokens, as Codex does."""

from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.codex.shell import estimated_tokens
from whatloads.agents.codex.skills import CodexSkill, SkillRoot

LONGEST_DESCRIPTION = 1024

# These are the bytes of the built-in text around the lines. It is longer if descriptions are sent.
_FRAME_WITH_ALIASES = 280
_FRAME_WITHOUT_ALIASES = 437
_FRAME_GROWTH_FOR_DESCRIPTIONS = 14


class Line:
    """A skill's line in the index. The `length` that its methods take counts the description's characters."""

    def __init__(self, skill: CodexSkill, location: str, *, with_description: bool) -> None:
        self.skill = skill
        self.description = skill.file.description if with_description else ""
        if len(self.description) > LONGEST_DESCRIPTION:
            self.description = self.description[: LONGEST_DESCRIPTION - 3] + "..."
        self._location = location
        self._bare_size = _size(self.text(0))

    def text(self, length: int) -> str:
        return f"- {self.skill.name}: {self._shortened(length)}(file: {self._location})\n"

    def cost(self, length: int) -> int:
        return estimated_tokens(self._bare_size + _size(self._shortened(length)))

    def _shortened(self, length: int) -> str:
        description = self.description[:length]
        return f"{description} " if description else ""


class Layout(NamedTuple):
    """One way to write the index: with absolute paths, or with a table of short aliases for the roots."""

    lines: list[Line]
    lengths: dict[Line, int]
    """How many characters of each description are sent. A line that is dropped is missing."""
    alias_table: str = ""
    table_cost: int = 0

    def merit(self) -> tuple[int, int, int]:
        """Codex prefers more skills, then more of their descriptions, then the lower cost."""
        cost = self.table_cost + sum(line.cost(length) for line, length in self.lengths.items())
        return len(self.lengths), sum(self.lengths.values()), -cost


def best_layout(
    skills: list[CodexSkill], roots: tuple[SkillRoot, ...], budget: int, *, with_descriptions: bool
) -> Layout:
    lines = [Line(skill, skill.path, with_description=with_descriptions) for skill in skills]
    absolute = Layout(lines, _share_out(lines, budget))

    folders = _aliased_folders(skills, roots)
    aliases = {folder: f"r{number}" for number, folder in enumerate(dict.fromkeys(folders.values()))}
    table = "### Skill roots\n" + "".join(f"- `{alias}` = `{folder}`\n" for folder, alias in aliases.items())
    table_cost = _table_cost(table, with_descriptions=with_descriptions)
    if table_cost >= budget:
        return absolute
    lines = []
    for skill in skills:
        folder = folders[skill.root]
        location = f"{aliases[folder]}/{paths.relative(skill.path, folder)}"
        lines.append(Line(skill, location, with_description=with_descriptions))
    aliased = Layout(lines, _share_out(lines, budget - table_cost), table, table_cost)
    return aliased if aliased.merit() > absolute.merit() else absolute


def _aliased_folders(skills: list[CodexSkill], roots: tuple[SkillRoot, ...]) -> dict[SkillRoot, str]:
    """Return the folder that gets each root's alias. Plugins with a single skill share their marketplace's."""
    roots_in_use = {skill.root for skill in skills}
    skill_counts = Counter(skill.root.plugin for skill in skills)
    folders = {}
    for root in roots:
        if root in roots_in_use:
            plugin = root.plugin
            folders[root] = plugin.marketplace_folder if plugin and skill_counts[plugin] == 1 else root.path
    return folders


def _table_cost(table: str, *, with_descriptions: bool) -> int:
    """Codex charges what the frame grows by. The frame with aliases is the shorter one, so a small table is free."""
    growth = _FRAME_GROWTH_FOR_DESCRIPTIONS if with_descriptions else 0
    with_table = estimated_tokens(_FRAME_WITH_ALIASES + growth + _size(table))
    return max(0, with_table - estimated_tokens(_FRAME_WITHOUT_ALIASES + growth))


def _share_out(lines: list[Line], budget: int) -> dict[Line, int]:
    """Return the lines that fit, each with the length of description that it keeps."""

    def total_cost(length: int) -> int:
        return sum(line.cost(length) for line in lines)

    if total_cost(LONGEST_DESCRIPTION) <= budget:
        return {line: len(line.description) for line in lines}
    if total_cost(0) > budget:
        return _bare_lines_that_fit(lines, budget)
    # Codex grows the descriptions by one character each in turn. The search skips the rounds in which all can grow.
    common_length = bisect_right(range(LONGEST_DESCRIPTION), budget, key=total_cost) - 1
    tokens_left = budget - total_cost(common_length)
    lengths = {line: min(common_length, len(line.description)) for line in lines}
    growing = lines
    while growing:
        grown = []
        for line in growing:
            price = line.cost(lengths[line] + 1) - line.cost(lengths[line])
            if lengths[line] < len(line.description) and price <= tokens_left:
                tokens_left -= price
                lengths[line] += 1
                grown.append(line)
        growing = grown
    return lengths


def _bare_lines_that_fit(lines: list[Line], tokens_left: int) -> dict[Line, int]:
    """A line that does not fit is dropped, but a shorter one after it may still fit."""
    lengths = {}
    for line in lines:
        if line.cost(0) <= tokens_left:
            tokens_left -= line.cost(0)
            lengths[line] = 0
    return lengths


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
