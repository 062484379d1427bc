"""`whatloads check`: what is wrong and how to mend it, and an exit code for CI."""

import argparse
import sys
from dataclasses import replace

from whatloads.analysis.line_ends import crlf_notices
from whatloads.analysis.sharing import Sharing
from whatloads.cli import check_data, check_text
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_bare_json, drop_the_rest, warn
from whatloads.cli.progress import progress_line
from whatloads.errors import UsageError
from whatloads.findings import stray_config
from whatloads.findings.finding import Severity
from whatloads.findings.outcome import Outcome, outcome
from whatloads.findings.shareable import shareable
from whatloads.formats.credentials import masked
from whatloads.formats.inert import inert
from whatloads.project import Project
from whatloads.question import portable
from whatloads.scenario import Scenario

_EXAMPLE = """\
.whatloads.toml, at the repository's root, is optional:
  agents = ["claude-code", "codex"]      # the agents to check
  budget = 8000                          # most tokens, in the worst case
  ignore = ["dead-glob:docs/**"]         # a code, perhaps with a pattern

  [[expect]]                             # a test; repeats
  agents = ["claude-code"]               # default: all that are checked
  attach = ["src/api/orders.ts"]
  loads = [".claude/rules/api.md"]
  skips = [".claude/rules/frontend.md"]"""


def declare(flags: Flags) -> None:
    flags.epilog, flags.formatter_class = _EXAMPLE, argparse.RawDescriptionHelpFormatter
    flags.folder()
    flags.formats("sarif", "github")
    declare_budget(flags)
    levels = [severity.value for severity in Severity]
    flags.add_argument("--fail-on", choices=levels, default="error", help="the least that fails (default: error)")
    flags.add_argument("--all", action="store_true", help="fold nothing, and give the costs however long they take")
    flags.scenario(several_agents=True, home=False)


def declare_budget(flags: Flags) -> None:
    about = "most tokens of the team's own text, in the worst case (default: that of .whatloads.toml)"
    flags.add_argument("--budget", metavar="N", type=_tokens, help=about)


def _tokens(written: str) -> int:
    if not (written.isdecimal() and len(written) < 16):
        raise argparse.ArgumentTypeError(f'give a whole number of tokens, such as 8000, not "{written}"')
    return int(written)


def run(options: argparse.Namespace) -> int:
    shows_costs = options.format not in ("sarif", "github")
    project, found = audited(*question(options), options, costs=shows_costs and (options.all or None))
    found = shareable(found, Sharing(project, with_home=options.home))
    try:
        _write(project, found, options)
        sys.stdout.flush()
        report_notices(found)
    except BrokenPipeError:
        # A reader that leaves early does not turn a failure into a pass.
        drop_the_rest()
    return int(found.audit.fails(Severity(options.fail_on)))


def audited(
    project: Project, scenario: Scenario, options: argparse.Namespace, *, costs: bool | None
) -> tuple[Project, Outcome]:
    """Return the project as it was audited, and an outcome that may still hold private text."""
    try:
        stray_config.check_parent_folders(project)
        project, scenario = portable(project, scenario)
        with progress_line() as tell:
            found = outcome(project, scenario, options.agents, options.budget, costs, tell)
    except UsageError as error:
        raise UsageError(inert(masked(str(error)))) from None
    can_fail = found.budget is not None or found.tests or found.audit.findings
    about_the_clone = crlf_notices(project, found.audit.agents) if can_fail else ()
    return project, replace(found, notices=(*found.notices, *project.file_list_notices(), *about_the_clone))


def report_notices(found: Outcome) -> None:
    for notice in found.notices:
        warn(inert(f"notice: {notice.message}"))


def _write(project: Project, found: Outcome, options: argparse.Namespace) -> None:
    fail_on = Severity(options.fail_on)
    if options.format == "json":
        as_bare_json({**check_data.plain(found), "fail_on": fail_on, "passed": not found.audit.fails(fail_on)})
    elif options.format == "sarif":
        as_bare_json(check_data.sarif(found, project.naming))
    elif options.format == "github":
        check_text.heading(found)
        for finding in found.audit.findings:
            check_data.annotate(finding)
        check_text.file_status(found, fail_on)
    else:
        check_text.write(found, fail_on, in_full=options.all)
