"""Finds the problems in one state of a repository's files, for an audit or for the trial of a fix."""

from collections.abc import Sequence

from whatloads import config
from whatloads.agents.registry import NAMES
from whatloads.analysis import several
from whatloads.checks import misplaced_files
from whatloads.checks.collect import collect_problems
from whatloads.checks.dead_globs import DeadGlobs
from whatloads.checks.finding import Finding, Progress
from whatloads.checks.ignore_list import is_ignored
from whatloads.checks.merge import FileMerger
from whatloads.checks.relevance import relevant_problems
from whatloads.model import Context, Problem
from whatloads.project import Project
from whatloads.scenario import Scenario


class Inspection:
    """The findings are those of `agents`. Any other agent is looked at only when it is asked about."""

    def __init__(
        self,
        project: Project,
        scenario: Scenario,
        agents: Sequence[str],
        progress: Progress,
        *,
        are_named: bool,
        ignore: Sequence[config.Ignore],
    ) -> None:
        """If the agents `are_named`, each gets the findings that it would get if it were the only one."""
        self.project = project
        self.scenario = scenario
        self.agents = agents
        self.progress = progress
        self.merger = FileMerger(project.disk(scenario), project.naming, agents)
        self.are_named = are_named
        self._ignore_list = ignore
        self._dead_globs = DeadGlobs(project, scenario, progress)
        self._contexts: dict[str, Context] = {}
        self._problems: dict[str, list[Problem]] = {}
        self._all_findings: list[Finding] | None = None

    def of(self, project: Project) -> "Inspection":
        """Return the same inspection of other files."""
        return Inspection(
            project, self.scenario, self.agents, self.progress, are_named=self.are_named, ignore=self._ignore_list
        )

    def scenario_of(self, agent: str) -> Scenario:
        """An agent that is not being checked may lack the skills and definitions that the user's scenario names."""
        if agent in self.agents:
            return self.scenario
        return Scenario(self.scenario.working_dir, home=self.scenario.home, settings=self.scenario.settings)

    def context(self, agent: str) -> Context:
        """Return an agent's context for the user's own scenario."""
        if agent not in self._contexts:
            self.progress(NAMES[agent])
            self._contexts[agent] = self.project.context(several.for_agent(self.scenario_of(agent), agent), audit=True)
        return self._contexts[agent]

    def problems(self, agent: str) -> list[Problem]:
        """Return all of an agent's problems, whether or not they concern the team."""
        if agent not in self._problems:
            self._problems[agent] = collect_problems(self.project, self.context(agent), self._dead_globs, self.progress)
        return self._problems[agent]

    def all_findings(self) -> list[Finding]:
        """Return the findings about files, with those that `.whatloads.toml` ignores. Copies are not merged yet."""
        if self._all_findings is None:
            self._all_findings = self.merger.merge_problems(self._relevant_problems(), self._is_ignored)
        return self._all_findings

    def findings(self) -> list[Finding]:
        return [finding for finding in self.all_findings() if not self._is_ignored(finding)]

    def _is_ignored(self, finding: Finding) -> bool:
        entries = self._ignore_list
        return is_ignored(finding, entries) or is_ignored(self.merger.with_tracked_paths(finding), entries)

    def _relevant_problems(self) -> dict[str, list[Problem]]:
        asked = {agent: self.context(agent) for agent in self.agents}
        groups = [{agent: context} for agent, context in asked.items()] if self.are_named else [asked]
        relevant: dict[str, list[Problem]] = {}
        for group in groups:
            problems = {agent: list(self.problems(agent)) for agent in group}
            self.progress("Misplaced files")
            explained = {problem.path for agent in group for problem in problems[agent]}
            for agent, problem in misplaced_files.problems(self.project, list(group.values())):
                if problem.path not in explained:
                    problems[agent].append(problem)
            relevant |= relevant_problems(self.project, group, problems)
        return relevant
