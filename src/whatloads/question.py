"""Turns the arguments of a person or a program into a project and a scenario."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from whatloads import paths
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
) -> tuple[Project, Scenario]:
    """Open the project that holds `folder`, and make the paths of the other arguments absolute."""
    if os.name == "nt":
        with suppress(OSError, ValueError):
            paths.allow_share(os.path.realpath(folder))  # the folder may be a link to a network share
    project = Project(folder, Machine.current(env))
    scenario = Scenario(
        working_dir=project.working_dir,
        agent=agent,
        attachments=tuple(dict.fromkeys(map(project.locate, _as_list(attach)))),
        skills=tuple(_as_list(use_skills)),
        message=message,
        persona=persona,
        settings=tuple(map(_parse_setting, settings)),
        without=tuple(map(project.locate, _as_list(without))),
        home=home,
    )
    return project, scenario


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


def _parse_setting(written: str) -> Setting:
    name, equals, value = written.partition("=")
    if not equals:
        raise UsageError(f'--set takes [AGENT:]KEY=VALUE, and "{written}" has no "=".')
    agent, _, key = name.rpartition(":")
    return Setting(agent.strip() or None, key.strip(), value)
