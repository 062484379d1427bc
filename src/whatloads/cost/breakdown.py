"""Puts together one agent's costs."""

from collections.abc import Iterable
from dataclasses import replace

from whatloads.checks.finding import Progress
from whatloads.cost import new_chat, suggestions
from whatloads.cost.activity import Activity
from whatloads.cost.result import Breakdown, Suggestion
from whatloads.cost.scoped import measure_scoped
from whatloads.engine.scoping import agents_root
from whatloads.model import Context
from whatloads.project import Project

DEFAULT_COMMITS = 200


def break_down(
    project: Project, asked: Context, most_commits: int = DEFAULT_COMMITS, progress: Progress = lambda _: None
) -> Breakdown:
    """Work out the costs of a new chat that starts where `asked` does. The result may hold private text.

    `progress` is called often, and may raise to stop the work.
    """
    start = _new_chat_like(project, asked)
    disk = project.disk(start.scenario)
    files = new_chat.file_costs(disk, start)
    indexes = new_chat.indexes(disk, start)
    progress("the git history")
    activity = Activity(project, start, most_commits)
    scoped, notices = measure_scoped(project, start, activity, progress)

    to_scope = list(suggestions.rules_to_scope(project, start))
    to_move = list(suggestions.sections_to_move(project, start, files, scoped, skipped=_paths(to_scope)))
    ranked = suggestions.ranked(
        to_scope,
        to_move,
        suggestions.rules_to_halve(scoped, skipped=_paths(to_move)),
        suggestions.patterns_to_narrow(scoped, activity, progress),
        suggestions.descriptions_to_shorten(indexes, start.tokens),
    )
    return Breakdown(
        agent=start.agent,
        files=files,
        indexes=indexes,
        rules=tuple(item.cost for item in scoped),
        basis=activity.basis,
        suggestions=ranked,
        scenario_tokens=None if start is asked else asked.tokens,
        notices=tuple(dict.fromkeys((*asked.warnings, *start.warnings, *notices))),
    )


def _paths(suggested: Iterable[Suggestion]) -> set[str]:
    return {suggestion.path for suggestion in suggested}


def _new_chat_like(project: Project, asked: Context) -> Context:
    scenario = asked.scenario.new_chat()
    if scenario == asked.scenario:
        return asked
    context = project.context(scenario)
    if context.target != asked.target:  # The attachments chose the application that the chat is about.
        return project.context(replace(scenario, working_dir=agents_root(asked)))
    return context
