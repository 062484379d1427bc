"""Works out what the user's files cost in the worst case, and whether that is within the budget."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from whatloads import config, paths
from whatloads.agents.registry import NAMES, SOURCES
from whatloads.analysis import several
from whatloads.analysis.agent_folders import folders_with_agent_files
from whatloads.checks.budget.layout import Layout
from whatloads.checks.budget.plain_folders import PlainFolder, may_share
from whatloads.checks.budget.worst_case import NewChat, Search, cost_of
from whatloads.checks.finding import Cost, Finding, Progress
from whatloads.checks.ignore_list import gitignore_lines
from whatloads.config import Limit, Limits
from whatloads.errors import UsageError
from whatloads.formats.globs.dialects import CLAUDE
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import index_of
from whatloads.model import Code, LimitHit, Problem
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.skipped_folders import is_in_skipped_folder
from whatloads.wording import series

MOST_UNASKED_STARTS = 100
"""Without a budget, costs are left out if more folders than this hold agent files, counted for each agent apart."""
COSTS_LEFT_OUT = (
    f"The token table was skipped, because more than {MOST_UNASKED_STARTS} folders contain agent files (counted "
    "once per agent)."
)


class CostTable(NamedTuple):
    costs: tuple[Cost, ...]
    limits_hit: dict[LimitHit, list[str]]
    """The limits of whatloads that kept it from counting everything, each with the agents that it affects."""
    new_chats: tuple[Cost, ...]
    """Each agent's most expensive chat with nothing attached. Its working directory need not have a row."""


def cost_table(
    project: Project, scenario: Scenario, agents: Sequence[str], progress: Progress = lambda _: None
) -> CostTable:
    """Try each agent in every working directory with every attachment.

    The table has a row for the root, for the scenario's working directory, and for each folder that holds a file of
    the agent's. If other folders below one of those cost more than it does, the most expensive of them has a row too.
    """
    costs: list[Cost] = []
    new_chats: list[Cost] = []
    limits_hit: dict[LimitHit, list[str]] = {}
    for agent in agents:
        walk = _Walk(project, several.for_agent(scenario, agent), progress)
        costs += walk.costs()
        new_chats += worst_of_each(walk.new_chats)
        for limit in walk.limits_hit():
            limits_hit.setdefault(limit, []).append(agent)
    return CostTable(tuple(costs), limits_hit, tuple(new_chats))


def cost_in_working_dir(project: Project, scenario: Scenario, progress: Progress) -> tuple[Cost, list[LimitHit]]:
    """Try the scenario's agent with every attachment, in the scenario's working directory alone."""
    walk = _Walk(project, scenario, progress)
    return walk.own_cost(), walk.limits_hit()


def are_cheap(project: Project, agents: Sequence[str]) -> bool:
    """Whether the costs take so little work that they are worth having without a budget."""
    candidates = filter(None, (SOURCES.classify(project.root, path) for path in project.tree().candidate_files))
    working_dirs = {(file.base, agent) for file in candidates for agent in file.readers if agent in agents}
    return len(working_dirs) <= MOST_UNASKED_STARTS


class _Walk:
    """Goes through every working directory for one agent, from the root down. Folders count from the root."""

    def __init__(self, project: Project, scenario: Scenario, progress: Progress) -> None:
        self._project = project
        self._scenario = scenario
        self._disk = project.disk(scenario)
        self._own_folder = paths.relative(scenario.working_dir, project.root)
        self._asked = project.context(replace(scenario, attachments=()))
        self._index = index = index_of(project.tree())
        self._listed = folders_with_agent_files(project.tree(), self._disk, self._asked) | {self._own_folder}
        """The folders that may get a row in the table."""
        self._exempt = exempt_files(project, index, self._listed, self._own_folder)
        self._activity = ""
        attachable = index.everything - self._exempt
        self._layout = Layout(project.tree(), index, self._disk, attachable, has_drafts=bool(scenario.unsaved))
        self._search = Search(project, scenario, self._layout, lambda: progress(self._activity))
        self._may_share = may_share(project, scenario)
        self._plain_below: dict[str, PlainFolder] = {}
        """For each folder, the new chat that stands for its plain subfolders."""
        self.new_chats: list[Cost] = []
        """Each new chat that cost more than all before it. A plain folder's costs the same as one that was built."""

    def costs(self) -> list[Cost]:
        """A folder without a row of its own competes with the nearest row above, and with the others below that."""
        rows: dict[str, Cost] = {}
        costliest_below: dict[str, Cost] = {}
        nearest_row: dict[str, str] = {}
        for folder in self._working_dirs():
            self._activity = f"{NAMES[self._asked.agent]}, measuring {folder or 'the root'}"
            above = nearest_row[folder] = nearest_row.get(folder.rpartition("/")[0], "")
            rival = costliest_below.get(above) or rows.get(above)
            try:
                if rival is None or self._has_row(folder):
                    rows[folder] = self._cost(folder)
                    nearest_row[folder] = folder
                elif cost := self._cost_above(folder, rival.worst):
                    costliest_below[above] = cost
            except UsageError:
                # An agent definition or an application that the scenario names need not exist in every folder.
                if folder == self._own_folder:
                    raise
        every_row = (*rows.values(), *costliest_below.values())
        return sorted(every_row, key=lambda cost: (cost.start != ".", cost.start.split("/")))

    def own_cost(self) -> Cost:
        return self._cost(self._own_folder)

    def limits_hit(self) -> list[LimitHit]:
        limits = {**dict.fromkeys(self._asked.limits_hit), **self._search.limits_hit}
        # A file that the search met is loaded from some folder that counts, even if the file itself is exempt.
        return [
            limit
            for limit in limits
            if limit in self._search.limits_hit or not self._index.contains(self._exempt, limit.path)
        ]

    def _working_dirs(self) -> list[str]:
        with_exempt_files: set[str] = set()
        for parent in {path.rpartition("/")[0] for path in self._index.paths(self._exempt)}:
            with_exempt_files.update(_folders_down_to(parent))
        folders = {"", self._own_folder}
        for path, folder in self._project.tree().folders.items():
            # A folder that is ignored or has exempt files counts only if it holds a file that can be attached.
            needs_a_file = folder.ignored or path in with_exempt_files
            if not needs_a_file or self._index.under(path) - self._exempt:
                folders.add(path)
        return sorted(folders, key=lambda folder: folder.split("/"))

    def _has_row(self, folder: str) -> bool:
        if folder == self._own_folder:
            return True
        return folder in self._listed and not any(map(SOURCES.is_agents_folder, folder.split("/")))

    def _new_chat(self, working_dir: str) -> NewChat:
        chat = self._search.new_chat(working_dir)
        if not self.new_chats or chat.prompt.tokens > self.new_chats[-1].at_start:
            self.new_chats.append(cost_of(chat, chat.prompt))
        return chat

    def _cost(self, folder: str) -> Cost:
        chat = self._new_chat(paths.join(self._project.root, folder))
        costliest = self._search.costliest(chat)
        if folder == self._own_folder and self._scenario.attachments:
            asked = self._search.measure(self._scenario)
            costliest = max(costliest, asked, key=lambda prompt: prompt.tokens)
        return cost_of(chat, costliest)

    def _cost_above(self, folder: str, tokens: int) -> Cost | None:
        """Return the cost from a folder if it is more than `tokens`."""
        working_dir, parent = paths.join(self._project.root, folder), folder.rpartition("/")[0]
        plain = self._plain_below.get(parent)
        if plain and plain.stands_for(working_dir):
            self._plain_below[folder] = plain
            probe = plain.probe_in(working_dir)
            if probe is None or not self._search.may_add_more_than(tokens - plain.tokens, probe, working_dir):
                return None
        chat = self._new_chat(working_dir)
        costliest = self._search.costliest(chat, above=tokens)
        if self._may_share and not plain:
            plain = PlainFolder(chat, self._layout)
            if plain.stands_for(working_dir):
                self._plain_below[parent] = self._plain_below[folder] = plain
        return cost_of(chat, costliest) if costliest.tokens > tokens else None


def _folders_down_to(folder: str) -> Iterator[str]:
    """For `a/b`, yield `a` and `a/b`."""
    return accumulate(folder.split("/"), lambda above, name: f"{above}/{name}")


def exempt_files(project: Project, index: FileIndex, folders: Iterable[str], working_dir: str) -> FileSet:
    """Return the files beside a fixture's instruction files, and those that `ignore` names for this code."""
    skipped = [folder for folder in folders if is_in_skipped_folder(f"{folder}/", working_dir or ".")]
    files = FileSet.union(map(index.under, skipped))
    for code, pattern in config.load(project.disk(), project.root).ignore:
        if code == Code.OVER_BUDGET and pattern:
            with suppress(GlobError):  # A pattern that cannot be used exempts nothing.
                files |= index.select(CLAUDE, gitignore_lines(pattern), project.root)
    return files


def worst_of_each(costs: Sequence[Cost]) -> list[Cost]:
    """Return each agent's highest cost. If several are equal, the first one is taken."""
    by_agent: dict[str, list[Cost]] = {}
    for cost in costs:
        by_agent.setdefault(cost.agent, []).append(cost)
    return [max(own, key=lambda cost: cost.worst) for own in by_agent.values()]


def by_folder(costs: Sequence[Cost], most: int | None = None) -> dict[str, dict[str, Cost]]:
    """Group the costs by working directory and agent. `most` keeps only the root and the most expensive folders."""
    rows: dict[str, dict[str, Cost]] = {}
    for cost in costs:
        rows.setdefault(cost.start, {})[cost.agent] = cost
    ranked = sorted(rows, key=lambda start: (start != ".", -max(cost.worst for cost in rows[start].values())))
    return {start: rows[start] for start in sorted(ranked[:most], key=lambda start: (start != ".", start.split("/")))}


class _BudgetKind(NamedTuple):
    name: str
    key: str
    """The first word of its findings' keys."""


_BUDGET = _BudgetKind("budget", "by")
_START_BUDGET = _BudgetKind("start budget", "start")


def over_budget(table: CostTable, limits: Mapping[str, Limits]) -> list[Finding]:
    """Return the findings for the agents that are over one of their limits."""
    budgets = {agent: own.budget for agent, own in limits.items()}
    start_budgets = {agent: own.start_budget for agent, own in limits.items()}
    return [
        *_over_limit(_BUDGET, worst_of_each(table.costs), budgets),
        *_over_limit(_START_BUDGET, table.new_chats, start_budgets),
    ]


def _over_limit(kind: _BudgetKind, costs: Sequence[Cost], limits: Mapping[str, Limit | None]) -> Iterator[Finding]:
    """Agents with the same limit and the same most expensive file share a finding."""
    groups: dict[tuple[Limit, str], list[Cost]] = {}
    for cost in costs:
        limit = limits[cost.agent]
        if limit and cost.worst > limit.tokens:
            groups.setdefault((limit, next((path for path, _ in cost.costliest), "")), []).append(cost)
    for (limit, costliest), over in groups.items():
        path = costliest if limit.is_from_a_flag and costliest else config.FILE_NAME
        worst, *others = sorted(over, key=lambda cost: -cost.worst)
        effect = _effect(worst, others, kind, limit.tokens)
        problem = Problem(Code.OVER_BUDGET, path, f"{kind.key}:{costliest}", effect, _fix(worst, kind), limit.line)
        excess = tuple((cost.agent, cost.worst - limit.tokens) for cost in over)
        yield Finding(problem, tuple(cost.agent for cost in over), excess=excess)


def not_checked_in_full(table: CostTable, limits: Mapping[str, Limits]) -> list[Finding]:
    """A budget fails wherever whatloads gave up, because the text that it did not count may exceed it."""
    findings = []
    for hit, agents in table.limits_hit.items():
        agents_by_budget: dict[tuple[_BudgetKind, int], list[str]] = {}
        for agent in agents:
            own = limits[agent]
            if limit := own.budget or own.start_budget:
                kind = _BUDGET if own.budget else _START_BUDGET
                agents_by_budget.setdefault((kind, limit.tokens), []).append(agent)
        for (kind, tokens), affected in agents_by_budget.items():
            effect = f"The {kind.name} of {tokens:,} could not be checked in full for {hit.path}"
            fix = "Reduce it to within that limit, so that its tokens can be counted."
            problem = Problem(Code.OVER_BUDGET, hit.path, "limit", effect, fix, cause=hit.limit)
            findings.append(Finding(problem, tuple(affected), is_unchecked=True))
    return findings


def _effect(cost: Cost, others: Sequence[Cost], kind: _BudgetKind, budget: int) -> str:
    where = "the root" if cost.start == "." else cost.start
    effect = (
        f"With {where} as the working directory and {cost.attachment or 'nothing'} attached, {NAMES[cost.agent]} "
        f"gets {cost.worst:,} tokens from your files, {cost.worst - budget:,} over the {kind.name} of {budget:,}"
    )
    rest = series((f"{NAMES[other.agent]} gets up to {other.worst:,}" for other in others), most=len(NAMES))
    return f"{effect}; {rest}" if rest else effect


def _fix(cost: Cost, kind: _BudgetKind) -> str:
    files = series(f"{path} ({tokens:,})" for path, tokens in cost.costliest)
    return f"Shorten or scope {files}, or raise the {kind.name}." if files else f"Raise the {kind.name}."
