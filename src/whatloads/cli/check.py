"""`whatloads check` reports what is wrong and how to fix it, and sets an exit code for CI."""

import argparse
import sys
from dataclasses import replace

from whatloads.analysis.line_ends import crlf_notices
from whatloads.analysis.sharing import Sharing
from whatloads.checks import baseline, stray_config
from whatloads.checks.check_run import CheckRun, run_check, with_baseline
from whatloads.checks.finding import Severity
from whatloads.checks.shareable import shareable
from whatloads.cli import check_formats, check_text, fixing
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_bare_json, as_json, drop_the_rest, log_line, warn
from whatloads.cli.progress import progress_line
from whatloads.errors import UsageError
from whatloads.formats.credentials import masked
from whatloads.formats.inert import inert
from whatloads.project import Project
from whatloads.question import portable
from whatloads.scenario import Scenario
from whatloads.wording import plural

_CONFIG_EXAMPLE = """\
whatloads init writes an optional .whatloads.toml at the repository's root:
  agents = ["claude-code", "codex"]      # the agents to check
  budget = 8000                          # token limit for the worst case
  start_budget = 4000                    # token limit for a new chat
  fail_on = "warning"                    # the lowest severity that fails
  ignore = ["dead-glob:docs/**"]         # CODE or CODE:PATTERN

  [agent.codex]                          # limits for one agent
  budget = 6000

  [[expect]]                             # a test; add any number
  agents = ["claude-code"]               # default: all that are checked
  attach = ["src/api/orders.ts"]         # or each = "src/api/**"
  loads = [".claude/rules/api.md"]
  skips = [".claude/rules/frontend.md"]"""
_MAX_BUDGET_DIGITS = 15


def declare(flags: Flags) -> None:
    flags.epilog = _CONFIG_EXAMPLE
    flags.formatter_class = argparse.RawDescriptionHelpFormatter
    flags.folder()
    flags.formats("sarif", "github")
    declare_budget(flags)
    levels = [severity.value for severity in Severity]
    flags.add_argument(
        "--fail-on", choices=levels, help="the lowest severity that fails the check (default: fail_on, or error)"
    )
    flags.add_argument(
        "--write-baseline",
        action="store_true",
        help=f"accept the current findings by writing them to {baseline.FILE_NAME}",
    )
    flags.add_argument("--all", action="store_true", help="list everything, and measure tokens even if that is slow")
    fixing.declare(flags)
    flags.scenario(several_agents=True, home=False)


def declare_budget(flags: Flags) -> None:
    budget_help = "limit on the tokens from your files with any one file attached (default: from .whatloads.toml)"
    flags.add_argument("--budget", metavar="N", type=parse_tokens, help=budget_help)
    start_help = "limit on the tokens from your files in a new chat (default: from .whatloads.toml)"
    flags.add_argument("--start-budget", metavar="N", type=parse_tokens, help=start_help)


def run(options: argparse.Namespace) -> int:
    if options.write_baseline and (options.home or options.diff):
        why = (
            "--home, because a baseline must be valid on every machine"
            if options.home
            else "--diff, which writes nothing"
        )
        raise UsageError(f"--write-baseline cannot be combined with {why}.")
    project, scenario = question(options)
    root, can_show_costs = project.root, options.format not in ("sarif", "github") and not options.diff
    project, result = run_checks(project, scenario, options, can_show_costs=can_show_costs)
    if options.diff:
        return fixing.print_patch(result.audit, Sharing(project, with_home=options.home), options)
    if options.fix and result.audit.changes:
        fixing.write_fixes(result.audit, root, options)
        project, result = run_checks(*question(options), options, can_show_costs=can_show_costs)
    if options.write_baseline:
        result = _write_baseline(project, result, root, options)
    result = shareable(result, Sharing(project, with_home=options.home))
    fail_on = Severity(options.fail_on or result.fail_on)
    try:
        if options.format == "json":
            as_json(
                {**check_formats.result_json(result), "fail_on": fail_on, "passed": not result.audit.fails(fail_on)}
            )
        elif options.format == "sarif":
            as_bare_json(check_formats.sarif(result, project.naming))
        elif options.format == "github":
            check_text.print_heading(result)
            for finding in result.audit.findings:
                check_formats.print_github_annotation(finding)
            check_text.print_summary(result, fail_on)
        else:
            check_text.print_result(result, fail_on, show_all=options.all)
        sys.stdout.flush()
        print_notices(result)
    except BrokenPipeError:
        # A reader that leaves early, such as `head`, must not turn a failure into a pass.
        drop_the_rest()
    return 1 if result.audit.fails(fail_on) else 0


def run_checks(
    project: Project, scenario: Scenario, options: argparse.Namespace, *, can_show_costs: bool
) -> tuple[Project, CheckRun]:
    """Run the checks for `check` or `report`. The result may still hold private text.

    The project that was checked is returned too. Without `--home` it is a new one, with the repository at `/repo`.
    """
    if not can_show_costs:
        costs = False
    elif options.all:
        costs = True
    else:
        costs = None  # They are worked out only if that is quick.
    root = project.root
    try:
        stray_config.check_parent_folders(project)
        project, scenario = portable(project, scenario)
        with progress_line() as set_activity:
            result = run_check(
                project,
                scenario,
                options.agents,
                options.budget,
                costs,
                set_activity,
                start_budget=options.start_budget,
                uses_baseline=not getattr(options, "write_baseline", False),
            )
    except UsageError as error:  # The message may quote the repository, and end up in a CI log.
        raise UsageError(inert(masked(str(error)))) from None

    result = replace(result, audit=fixing.without_unwritable_fixes(result.audit, root))
    notices = [*result.notices, *project.file_list_notices()]
    # Line ends are worth a notice only if something could fail because of them.
    if result.has_limits or result.tests or result.audit.findings:
        notices += crlf_notices(project, result.audit.agents)
    return project, replace(result, notices=tuple(notices))


def _write_baseline(project: Project, result: CheckRun, root: str, options: argparse.Namespace) -> CheckRun:
    """Write the baseline into the real folder `root`, and return the result that the next run will have."""
    entries = baseline.entries_for(project, result.audit.findings, Sharing(project, with_home=False))
    written = baseline.write(root, entries, result.audit.agents if options.agents else None)
    result = with_baseline(project, result, written)
    sentence = f"Wrote {baseline.FILE_NAME}, which accepts {plural(result.audit.baselined, 'finding')}."
    if result.audit.findings:
        sentence += (
            f" It leaves out {len(result.audit.findings):,}, because a baseline never accepts a credential, a finding "
            "in a personal file, or something that could not be checked."
        )
    if options.format in (None, "text"):
        log_line(sentence)
    else:
        warn(sentence)
    return result


def print_notices(result: CheckRun) -> None:
    for notice in result.notices:
        warn(inert(f"notice: {notice.message}"))


def parse_tokens(text: str) -> int:
    if not text.isdecimal() or len(text) > _MAX_BUDGET_DIGITS:
        raise argparse.ArgumentTypeError(f'give a whole number of tokens, such as 8000, not "{text}"')
    return int(text)
