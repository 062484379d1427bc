"""Turns the arguments of a person or a program into a project and a scenario."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from whatloads import config, paths
from whatloads.agents import registry
from whatloads.disk.mount import MountedStore
from whatloads.errors import UsageError
from whatloads.project import Project
from whatloads.scenario import Machine, Scenario, Setting

T = TypeVar("T")
AnyPath = str | os.PathLike[str]


def ask(
    folder: AnyPath,
    agent: str | None = None,
    attach: Iterable[AnyPath] = (),
    use_skills: Iterable[str] = (),
    message: str = "",
    persona: str | None = None,
    settings: Iterable[str] = (),
    without: Iterable[AnyPath] = (),
    home: bool = True,
    env: Mapping[str, str] | None = None,
    subagent: str | None = None,
    compacted: bool = False,
) -> tuple[Project, Scenario]:
    """Open the project that holds `folder`, and make the paths of the other arguments absolute."""
    if os.name == "nt":
        with suppress(OSError, ValueError):
            paths.allow_share(os.path.realpath(folder))  # the folder may be a link to a network share
    project = Project(folder, Machine.current(env))
    registry.bind(project.roster)
    scenario = Scenario(
        working_dir=project.working_dir,
        agent=agent,
        attachments=tuple(dict.fromkeys(map(project.locate, _as_list(attach)))),
        skills=tuple(_as_list(use_skills)),
        message=message,
        persona=persona,
        settings=tuple(setting for written in settings for setting in _parse_setting(written)),
        subagent=subagent,
        compacted=compacted,
        without=tuple(map(project.locate, _as_list(without))),
        home=home,
    )
    return project, scenario


def with_one_agent(project: Project, scenario: Scenario) -> Scenario:
    """If the scenario leads to a family such as `intent`, choose the member that fits it."""
    family = _family_meant(project, scenario)
    if family is None:
        return scenario
    chosen = registry.family_named(family).choose(project.disk(scenario), scenario, partial(candidate_paths, project))
    return replace(scenario, agent=chosen.agent, chosen_because=chosen.because)


def candidate_paths(project: Project) -> list[str]:
    """Return the absolute paths of the repository's candidate files."""
    return [paths.child(project.root, path) for path in project.tree().candidate_files]


def _family_meant(project: Project, scenario: Scenario) -> str | None:
    name = scenario.agent or config.load(project.disk(), project.root).first_agent
    if name is not None:
        return name if name in registry.FAMILIES else None
    if not (scenario.attachments or scenario.subject or scenario.settings):
        return None  # `Project.choose` goes by the working directory too, and the app need not wait for it.
    likeliest, _ = project.choose(replace(scenario, persona=None, settings=()))
    return registry.family_of(likeliest.agent or "")


def portable(project: Project, scenario: Scenario) -> tuple[Project, Scenario]:
    """Move the repository to `/repo`, so that the answer is the same on every machine. With `--home` it stays."""
    if scenario.home:
        return project, scenario
    store = MountedStore(project.source, project.root)
    moved = replace(
        scenario,
        working_dir=store.mounted(scenario.working_dir),
        attachments=tuple(map(store.mounted, scenario.attachments)),
        without=tuple(map(store.mounted, scenario.without)),
    )
    return Project(moved.working_dir, Machine(), store, project.checkout), moved


def _as_list(values: Iterable[T]) -> Iterable[T]:
    """Refuse a single string or path, which would be taken for a list of its characters."""
    if isinstance(values, str | os.PathLike):
        raise UsageError(f"Give a list, such as [{os.fspath(values)!r}], not a single value.")
    return values


def _parse_setting(written: str) -> list[Setting]:
    """A setting for a family becomes one for each of its members."""
    name, equals, value = written.partition("=")
    if not equals:
        raise UsageError(f'--set takes [AGENT:]KEY=VALUE, and "{written}" has no "=".')
    agent, _, key = name.rpartition(":")
    return [Setting(member or None, key.strip(), value) for member in registry.expanded([agent.strip()])]
