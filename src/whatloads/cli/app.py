"""`whatloads [DIR]` opens the app. Where there is no terminal, it prints what `show` prints."""

import argparse
import os
from typing import TYPE_CHECKING

from whatloads import config
from whatloads.cli import signals
from whatloads.cli.arguments import question
from whatloads.cli.commands import COMMANDS
from whatloads.cli.output import has_terminal, warn
from whatloads.cli.progress import end_progress
from whatloads.cli.show import declare as declare
from whatloads.cli.show import show
from whatloads.errors import UsageError
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import did_you_mean, nearest

if TYPE_CHECKING:
    from whatloads.tui.app import Shell


def run(options: argparse.Namespace) -> None:
    if not os.path.lexists(options.dir) and nearest(options.dir, COMMANDS):
        raise UsageError(f"{options.dir}: no such folder or command. {did_you_mean(options.dir, COMMANDS)}")
    open_or_show(*question(options), options)


def open_or_show(project: Project, scenario: Scenario, options: argparse.Namespace) -> None:
    if options.format or options.all or not has_terminal():
        show(project, scenario, options.format, unfold=options.all)
        return
    # Mistakes in the configuration or the flags are reported before the app takes over the terminal.
    # Only options and a subagent need a context to be checked, so the usual start waits for no scan.
    config.load(project.disk(), project.root)
    if scenario.settings or scenario.persona is not None or scenario.subagent is not None:
        project.context(scenario, explain_unread=False)
    elif scenario.agent is not None:
        project.choose(scenario)

    from whatloads.tui.app import Inspector

    app = Inspector(project, scenario)
    run_app(app)
    if app.return_code:
        raise SystemExit(2)


def run_app(app: "Shell") -> None:
    """Run the app or the tour. A signal ends it as quitting does, which restores the terminal."""
    end_progress()
    with signals.deferred(app.stop_requested.set):
        if unsaved := app.run_in_terminal():
            warn(f"whatloads: {unsaved}")
