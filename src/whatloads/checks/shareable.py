"""Removes from the outcome of an audit the text that may not be shared."""

from dataclasses import replace
from functools import partial

from whatloads.analysis.sharing import Sharing
from whatloads.checks.check_run import CheckRun
from whatloads.checks.codes import ABOUT
from whatloads.checks.finding import Finding
from whatloads.model import Code


def shareable(run: CheckRun, sharing: Sharing) -> CheckRun:
    findings = tuple(shareable_finding(finding, sharing) for finding in run.audit.findings)
    return replace(
        run,
        audit=replace(run.audit, findings=findings),
        scenario=sharing.scenario(run.scenario),
        notices=tuple(map(sharing.notice, run.notices)),
    )


def shareable_finding(finding: Finding, sharing: Sharing) -> Finding:
    """A message may quote anything in its file, so a finding in a private file keeps only its code and place."""
    problem = finding.problem
    privacy = sharing.privacy_of(finding.path)
    if privacy is None:
        share = partial(sharing.share, path=finding.path, is_message=True)
        shared = replace(problem, effect=share(problem.effect), cause=share(problem.cause), fix=share(problem.fix))
        return replace(finding, problem=shared, remarks=tuple(map(share, finding.remarks)))
    if finding.code in (Code.OVER_BUDGET, Code.CREDENTIAL):  # These two quote nothing.
        return finding
    where = "Run again with --home" if privacy.is_lifted_by_home else "Open the Findings tab of the app"
    withheld = replace(
        problem,
        effect=f"{ABOUT[finding.code]} The details are withheld",
        cause=privacy,
        fix=f"{where} to see the cause and its fix.",
        working_dir=None,
    )
    return replace(finding, problem=withheld, remarks=())
