"""`whatloads init` writes a commented `.whatloads.toml` that passes today, and says what to do next."""

import argparse
import os

from whatloads import config, paths
from whatloads.checks import baseline, first_config, stray_config
from whatloads.checks.check_run import CheckRun, run_check
from whatloads.checks.finding import Severity
from whatloads.cli.arguments import Flags
from whatloads.cli.output import Row, bold, dim, log_line, log_rows, paragraph, warn
from whatloads.cli.progress import progress_line
from whatloads.edits import safe_write
from whatloads.errors import UsageError
from whatloads.formats.inert import inert
from whatloads.project import Project
from whatloads.question import ask, portable
from whatloads.scenario import Scenario
from whatloads.wording import plural, series


def declare(flags: Flags) -> None:
    flags.add_argument("dir", metavar="DIR", nargs="?", default=".", help="a folder of the repository (default: .)")


def run(options: argparse.Namespace) -> None:
    project, _ = ask(options.dir, home=False)
    root, path = project.root, paths.child(project.root, config.FILE_NAME)
    if os.path.lexists(path):
        raise UsageError(f"{config.FILE_NAME} exists already, and init never replaces it. Edit it, or delete it first.")
    stray_config.check_parent_folders(project)
    if error := next(iter(project.roster.errors.values()), None):
        raise UsageError(f"{error} Fix that first, because {config.FILE_NAME} would leave this agent out.")

    with progress_line() as set_activity:
        project, scenario = _open(root)
        # What would stop the first check must stop `init` before it writes.
        stray_config.check(project)
        baseline.load(project, scenario)
        draft = first_config.draft(project, scenario, set_activity)
        safe_write.save_within(root, path, None, draft.text.encode())
        result = run_check(*_open(root), named=(), budget=None, costs=False, progress=set_activity)

    _print_limits(draft, path)
    _print_next_steps(result)
    for notice in draft.notices:
        warn(inert(f"notice: {notice.message}"))


def _open(root: str) -> tuple[Project, Scenario]:
    """Open the repository as `check` does."""
    return portable(*ask(root, home=False))


def _print_limits(draft: first_config.Draft, path: str) -> None:
    wrote = f"Wrote {paths.native(path)}"
    if not draft.limits:
        log_rows(paragraph(f"{wrote}. It has no budgets yet, because there is no prompt to measure in full."))
        return
    log_rows(paragraph(f"{wrote}, with budgets about 10% above the most expensive working directory:"))
    width = max(len(today.agent) for today in draft.limits)
    log_line(dim(f"  {'agent':{width}}  new chat  start_budget     worst    budget"))
    for today in draft.limits:
        figures = f"{today.at_start:8,}  {today.start_budget:12,}  {today.worst:8,}  {today.budget:8,}"
        log_line(f"  {today.agent:{width}}  {figures}")
    if draft.tested_file:
        log_rows(paragraph(f"It also has one example test, which expects {draft.tested_file} to load."))


def _print_next_steps(result: CheckRun) -> None:
    audit = result.audit
    errors = [finding for finding in audit.findings if finding.severity is Severity.ERROR]
    steps = []
    if errors:
        places = series(dict.fromkeys(finding.place for finding in errors))
        outcome = f"`whatloads check` currently fails, because of {plural(len(errors), 'error')} in {places}."
        if any(finding.is_unchecked for finding in errors):
            steps.append("Run `whatloads check`, and correct the errors as it says.")
        else:
            steps.append("To make it pass, correct the errors or accept them: `whatloads check --write-baseline`")
    else:
        outcome = f"`whatloads check` currently passes, with {audit.tally}."
        if audit.changes:
            steps.append("See the findings, and apply the safe fixes: `whatloads check --fix`")
        elif audit.findings:
            steps.append("See the findings: `whatloads check`")
    if audit.counts[Severity.WARNING]:
        steps.append('To fail on new warnings too, run `whatloads check --write-baseline` and set fail_on = "warning".')
    else:
        steps.append('To fail on new warnings too, set fail_on = "warning".')
    files = f"{config.FILE_NAME} and any {baseline.FILE_NAME}" if audit.findings else config.FILE_NAME
    steps.append(f"Commit {files}, and run `whatloads check` in CI.")

    log_line()
    log_rows(paragraph(outcome))
    log_line()
    log_line(bold("Next"))
    for number, step in enumerate(steps, 1):
        log_rows(Row([f"  {number}. "], [step], indent=5))
