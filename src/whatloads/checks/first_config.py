"""Drafts the `.whatloads.toml` that `init` writes: the agents in use, budgets a little above today's, and a test."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from whatloads import paths
from whatloads.agents import registry
from whatloads.agents.registry import FAMILIES, SOURCES
from whatloads.analysis import several
from whatloads.analysis.sharing import Sharing
from whatloads.checks.budget.budget import cost_table, worst_of_each
from whatloads.checks.finding import Progress
from whatloads.engine.cost_probe import CostProbe
from whatloads.engine.sources import FileKind
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.rules import index_of
from whatloads.model import Notice, Owner, Status
from whatloads.project import Project
from whatloads.scenario import Scenario

_HEADROOM_PERCENT = 10
_ROUNDED_TO = 100
_MOST_RULES_TRIED = 3

_TOP = """\
# Settings for `whatloads check`. Top-level keys must come before the first [table].

# The agents to check.
{agents}

# The least severe finding that fails the check: "error", "warning" or "hint".
# To fail only on new warnings, first run `whatloads check --write-baseline`.
fail_on = "error"

# Findings to ignore: a code, optionally followed by a path pattern.
# ignore = ["dead-glob:docs/**"]

# Limits on the tokens from your files, in the most expensive working directory.
# start_budget is for a new chat; budget is for a chat with any one file attached.
"""
_EXAMPLE_LIMITS = "# start_budget = 4000\n# budget = 8000\n"
_ABOUT_TESTS = """\
# A test fails if a file stops or starts loading. Add as many as you like.
# To test every matching file, use each = "**/*.test.ts" instead of attach. Such a test may have a budget.
"""
_EXAMPLE_TEST = """\
# [[expect]]
# attach = ["src/api/orders.ts"]
# loads = [".claude/rules/api.md"]
# skips = [".claude/rules/frontend.md"]
"""


class Today(NamedTuple):
    """What one agent gets at most."""

    agent: str
    at_start: int
    worst: int

    @property
    def start_budget(self) -> int:
        return _with_headroom(self.at_start)

    @property
    def budget(self) -> int:
        return _with_headroom(self.worst)


class Draft(NamedTuple):
    text: str
    limits: tuple[Today, ...]
    notices: tuple[Notice, ...]
    tested_file: str | None
    """The example test expects this file to load."""


class _Test(NamedTuple):
    agent: str
    attachment: str | None
    loads: str


def draft(project: Project, scenario: Scenario, progress: Progress) -> Draft:
    agents = _agents_in_use(project, scenario)
    table = cost_table(project, scenario, agents, progress)
    # A budget or a test that cannot be checked in full would fail.
    unmeasured = {agent for affected in table.limits_hit.values() for agent in affected}
    notices = [
        Notice(f"{hit.explanation} So {', '.join(affected)} got no budget.", hit.path)
        for hit, affected in table.limits_hit.items()
    ]
    at_start = {cost.agent: cost.at_start for cost in table.new_chats}
    limits = tuple(
        Today(cost.agent, at_start[cost.agent], cost.worst)
        for cost in worst_of_each(table.costs)
        if cost.agent not in unmeasured
    )
    test = _example_test(project, scenario, [today.agent for today in limits])

    agents_line = f"agents = {_as_toml(_with_family_names(agents))}" if agents else '# agents = ["claude-code"]'
    text = _TOP.format(agents=agents_line) + _limits_text(limits, is_one_agent=len(agents) == 1)
    text += f"\n{_ABOUT_TESTS}{_test_text(test) if test else _EXAMPLE_TEST}"
    return Draft(text, limits, tuple(notices), test.loads if test else None)


def _agents_in_use(project: Project, scenario: Scenario) -> list[str]:
    """The other commands show the first of `agents`, so the one that they show today comes first."""
    agents = SOURCES.agents_with_files(project.root, project.tree().candidate_files)
    shown_today, _ = project.choose(scenario)
    return sorted(agents, key=lambda agent: agent != shown_today.agent)


def _with_family_names(agents: Sequence[str]) -> list[str]:
    """A family's name lets the other commands choose the member that fits."""
    names = []
    for agent in agents:
        family = registry.family_of(agent)
        names.append(family if family and set(FAMILIES[family]) <= set(agents) else agent)
    return list(dict.fromkeys(names))


def _with_headroom(tokens: int) -> int:
    wanted = tokens + tokens * _HEADROOM_PERCENT // 100 + 1
    return math.ceil(wanted / _ROUNDED_TO) * _ROUNDED_TO


def _limits_text(limits: Sequence[Today], *, is_one_agent: bool) -> str:
    tables = []
    for today in limits:
        header = "" if is_one_agent else f"\n[agent.{today.agent}]\n"
        tables.append(
            f"{header}start_budget = {today.start_budget}  # it was {today.at_start:,} when this file was written\n"
            f"budget = {today.budget}  # it was {today.worst:,}\n"
        )
    return "".join(tables) or _EXAMPLE_LIMITS


def _example_test(project: Project, scenario: Scenario, agents: Sequence[str]) -> _Test | None:
    """Return a test that holds today and in any clone. One in which an attachment loads a file is preferred."""
    tests = [test for agent in agents for test in _true_tests(project, several.for_agent(scenario, agent))]
    sharing = Sharing(project, with_home=False)

    def can_be_named(path: str) -> bool:
        is_plain_name = path.isprintable() and "\\" not in path and not path.startswith("~")
        is_file = project.disk().is_file(project.naming.locate(path))
        return is_plain_name and is_file and sharing.privacy_of(path) is None

    usable = (test for test in tests if can_be_named(test.loads) and can_be_named(test.attachment or test.loads))
    return min(usable, key=lambda test: test.attachment is None, default=None)


def _true_tests(project: Project, scenario: Scenario) -> Iterator[_Test]:
    agent = scenario.agent or ""
    for rule, attachment in islice(_rules_with_a_typical_file(project, scenario), _MOST_RULES_TRIED):
        if rule in _loaded_files(project, replace(scenario, attachments=(paths.child(project.root, attachment),))):
            yield _Test(agent, attachment, rule)
    for path in _loaded_files(project, scenario):
        # A rule may load at the start by mistake, and a test for that would stand in the way of its fix.
        candidate = SOURCES.classify(project.root, path)
        if candidate is None or candidate.kind is not FileKind.RULE:
            yield _Test(agent, None, path)


def _rules_with_a_typical_file(project: Project, scenario: Scenario) -> Iterator[tuple[str, str]]:
    """Yield each scoped rule with a match of its commonest file type, which is unlikely to match by accident."""
    probe = CostProbe()
    project.measure(scenario, probe)
    index = index_of(project.tree())
    source_files = index.of(path for path in index.files if "/." not in f"/{path}")
    for scoped in probe.scoped_files:
        with suppress(GlobError):
            matches = index.select(scoped.dialect, scoped.patterns, scoped.base) & source_files
            commonest = max((matches & files for files in index.by_extension.values()), key=len, default=matches)
            if commonest:
                yield project.naming.show(scoped.path), min(index.paths(commonest), key=len)


def _loaded_files(project: Project, scenario: Scenario) -> list[str]:
    context = project.context(scenario)
    if context.limits_hit:
        return []
    loaded = {file_status.path for file_status in context.files if file_status.status is Status.LOADED}
    return [part.path for part in context.owned_by(Owner.USER) if part.path and part.path in loaded]


def _test_text(test: _Test) -> str:
    attach = f"attach = {_as_toml([test.attachment])}\n" if test.attachment else ""
    return f"[[expect]]\nagents = {_as_toml([test.agent])}\n{attach}loads = {_as_toml([test.loads])}\n"


def _as_toml(strings: Sequence[str]) -> str:
    """For printable text, a JSON list of strings is also TOML."""
    return json.dumps(list(strings), ensure_ascii=False)
