"""`whatloads check` reports what is wrong and how to fix it, and sets an exit code for CI."""

import argparse
import sys
from dataclasses import replace

from whatloads.analysis.line_ends import crlf_notices
from whatloads.analysis.sharing import Sharing
from whatloads.checks import stray_config
from whatloads.checks.check_run import CheckRun, run_check
from whatloads.checks.finding import Severity
from whatloads.checks.shareable import shareable
from whatloads.cli import check_formats, check_text, fixing
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_bare_json, as_json, drop_the_rest, warn
from whatloads.cli.progress import progress_line
from whatloads.errors import UsageError
from whatloads.formats.credentials import masked
from whatloads.formats.inert import inert
from whatloads.project import Project
from whatloads.question import portable
from whatloads.scenario import Scenario

_CONFIG_EXAMPLE = """\
.whatloads.toml, at the repository's root, is optional:
  agents = ["claude-code", "codex"]      # the agents to check
  budget = 8000                          # most tokens, in the worst case
  ignore = ["dead-glob:docs/**"]         # a code, perhaps with a pattern

  [[expect]]                             # a test; repeats
  agents = ["claude-code"]               # default: all that are checked
  attach = ["src/api/orders.ts"]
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
    flags.add_argument("--fail-on", choices=levels, default="error", help="the least that fails (default: error)")
    flags.add_argument("--all", action="store_true", help="fold nothing, and give the costs however long they take")
    fixing.declare(flags)
    flags.scenario(several_agents=True, home=False)


def declare_budget(flags: Flags) -> None:
    budget_help = "most tokens from your files, in the worst case (default: that of .whatloads.toml)"
    flags.add_argument("--budget", metavar="N", type=parse_tokens, help=budget_help)


def run(options: argparse.Namespace) -> int:
    project, scenario = question(options)
    root, can_show_costs = project.root, options.format not in ("sarif", "github") and not options.diff
    project, result = run_checks(project, scenario, options, can_show_costs=can_show_costs)
    if options.diff:
        return fixing.print_patch(result.audit, Sharing(project, with_home=options.home), options)
    if options.fix and result.audit.changes:
        fixing.write_fixes(result.audit, root, options)
        project, result = run_checks(*question(options), options, can_show_costs=can_show_costs)
    result = shareable(result, Sharing(project, with_home=options.home))
    fail_on = Severity(options.fail_on)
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
            result = run_check(project, scenario, options.agents, options.budget, costs, set_activity)
    except UsageError as error:  # The message may quote the repository, and end up in a CI log.
        raise UsageError(inert(masked(str(error)))) from None

    result = replace(result, audit=fixing.without_unwritable_fixes(result.audit, root))
    notices = [*result.notices, *project.file_list_notices()]
    # Line ends are worth a notice only if something could fail because of them.
    if result.budget is not None or result.tests or result.audit.findings:
        notices += crlf_notices(project, result.audit.agents)
    return project, replace(result, notices=tuple(notices))


def print_notices(result: CheckRun) -> None:
    for notice in result.notices:
        warn(inert(f"notice: {notice.message}"))


def parse_tokens(text: str) -> int:
    if not text.isdecimal() or len(text) > _MAX_BUDGET_DIGITS:
        raise argparse.ArgumentTypeError(f'give a whole number of tokens, such as 8000, not "{text}"')
    return int(text)
