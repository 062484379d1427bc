"""`whatloads check`: what is wrong and how to mend it, and an exit code for CI."""

import argparse

from whatloads.analysis import compare
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_json, line
from whatloads.cli.progress import progress_line
from whatloads.findings.audit import audit
from whatloads.findings.finding import Severity
from whatloads.question import portable


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    flags.add_argument("--budget", metavar="N", type=int, help="most tokens of the team's own text")
    flags.add_argument("--fail-on", choices=[severity.value for severity in Severity], default="error")
    flags.situation(several_agents=True, home=False)


def run(options: argparse.Namespace) -> int:
    project, situation = portable(*question(options))
    agents = compare.covered(project, options.agents)
    with progress_line() as tell:
        found = audit(project, compare.for_each(situation, agents), agents, budget=options.budget, progress=tell)
    if options.format == "json":
        keys = ("code", "severity", "path", "line", "agents", "message", "fix")
        as_json({"findings": [{key: getattr(finding, key) for key in keys} for finding in found.findings]})
    else:
        for f in found.findings:
            line(f"{f.path}{f':{f.line}' if f.line else ''}  {f.severity} {f.code}  {', '.join(f.agents)}")
            line(f"    {f.message}")
            line(f"    Fix: {f.fix}")
    failing = list(Severity)[: list(Severity).index(Severity(options.fail_on)) + 1]
    return int(any(finding.severity in failing for finding in found.findings))
