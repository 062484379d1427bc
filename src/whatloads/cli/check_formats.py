"""This module writes the result of `check` for programs: as JSON, as SARIF 2.1.0 and as GitHub's annotations."""

import hashlib
from collections import Counter
from urllib.parse import quote

from whatloads import __version__, paths
from whatloads.checks.check_run import CheckRun
from whatloads.checks.codes import ABOUT, ERRORS
from whatloads.checks.finding import Cost, Finding, Severity
from whatloads.cli.common import notice_json
from whatloads.cli.output import JsonObject, as_workflow_command
from whatloads.config import Limits
from whatloads.formats.text import visible_line
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Code

_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_SARIF_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.HINT: "note"}
_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.HINT: "notice"}


def result_json(result: CheckRun) -> JsonObject:
    """Return the keys that the JSON of `check` and of `report` have in common."""
    audit = result.audit
    return {
        "agents": audit.agents,
        "chosen_because": result.chosen_because or None,
        "findings": [_checked_finding_json(finding) for finding in audit.findings],
        "counts": audit.counts,
        "ignored": audit.ignored,
        "baselined": audit.baselined,
        "stale_baseline_entries": result.stale_entries,
        "tests": result.tests,
        **_limits_json(result.shared_limits),
        "limits": {agent: _limits_json(limits) for agent, limits in result.limits.items()},
        "tokenizer": TOKENIZER,
        "costs": [_cost_json(cost) for cost in audit.costs],
        "costs_left_out": not audit.costs,
        "skipped": [{"path": folder.path, "reason": folder.reason} for folder in audit.skipped],
        "notices": [notice_json(notice) for notice in result.notices],
    }


def finding_json(finding: Finding) -> JsonObject:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "agents": finding.agents,
        "message": finding.message,
        "fix": finding.fix,
        "copies": finding.copies,
    }


def _checked_finding_json(finding: Finding) -> JsonObject:
    return {**finding_json(finding), "fixable": finding.is_fixable, "failing_files": finding.failing_files}


def _limits_json(limits: Limits) -> JsonObject:
    return {key: limit.tokens if limit else None for key, limit in limits._asdict().items()}


def _cost_json(cost: Cost) -> JsonObject:
    return {
        "agent": cost.agent,
        "start": cost.start,
        "at_start": cost.at_start,
        "worst": cost.worst,
        "attachment": cost.attachment,
        "is_bound": False,  # The worst case is always exact. The key stays for the programs that read it.
        "dearest": [{"path": path, "tokens": tokens} for path, tokens in cost.costliest],
    }


def sarif(result: CheckRun, naming: paths.Naming) -> JsonObject:
    occurrences: Counter[str] = Counter()
    sarif_results = []
    for finding in result.audit.findings:
        digest = _digest(finding)
        occurrences[digest] += 1
        fingerprints = {"whatloads/v1": f"{digest}:{occurrences[digest]}"}
        sarif_results.append({**_sarif_result(finding, naming), "partialFingerprints": fingerprints})
    driver = {"name": "whatloads", "version": __version__, "rules": [_sarif_rule(code) for code in Code]}
    run = {
        "tool": {"driver": driver},
        "results": sarif_results,
        "properties": {"agents": result.audit.agents, "chosenBecause": result.chosen_because},
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _digest(finding: Finding) -> str:
    """Identify a finding across runs. The line is left out, so that an alert outlives edits above it."""
    identity = ascii((finding.code.value, finding.path, finding.key))
    return hashlib.sha256(identity.encode()).hexdigest()[:32]


def _sarif_rule(code: Code) -> JsonObject:
    return {
        "id": code,
        "name": code.title().replace("-", ""),
        "shortDescription": {"text": ABOUT[code]},
        "fullDescription": {"text": ABOUT[code]},
        "help": {"text": f'{ABOUT[code]} To suppress it, add "{code}:PATH" to ignore in .whatloads.toml.'},
        "defaultConfiguration": {"level": "error" if code in ERRORS else "warning"},
    }


def _sarif_result(finding: Finding, naming: paths.Naming) -> JsonObject:
    text = visible_line(" ".join([finding.message, *_fix_and_agents(finding)]))
    # Even in a plain-text message, SARIF reads braces as placeholders and `[text](target)` as a link.
    text = text.replace("{", "{{").replace("}", "}}").replace("](", "] (")
    sarif_result: JsonObject = {
        "ruleId": finding.code,
        "ruleIndex": list(Code).index(finding.code),
        "level": _SARIF_LEVELS[finding.severity],
        "message": {"text": text},
        "locations": [_sarif_location(finding.path, finding.line, naming)],
        "properties": {"agents": finding.agents},
    }
    if finding.copies:
        sarif_result["relatedLocations"] = [
            {"id": number, **_sarif_location(path, finding.line, naming)}
            for number, path in enumerate(finding.copies, 1)
        ]
    return sarif_result


def _sarif_location(path: str, line_number: int | None, naming: paths.Naming) -> JsonObject:
    if paths.is_outside(path):
        artifact = {"uri": "file:///" + _percent_encoded(naming.locate(path).lstrip("/"), safe="/:")}
    else:
        artifact = {"uri": _percent_encoded(path, safe="/"), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line_number or 1}}}


def _percent_encoded(path: str, safe: str) -> str:
    """Encode a path for a URI. A name that is not UTF-8 keeps its bytes where that is possible."""
    try:
        return quote(path, safe, errors="surrogateescape")
    except UnicodeEncodeError:
        return quote(path, safe, errors="replace")


def print_github_annotation(finding: Finding) -> None:
    """Print the workflow command that makes GitHub show a finding beside its line."""
    properties = {}
    if not paths.is_outside(finding.path):
        properties = {"file": finding.path, "line": str(finding.line or 1)}
    properties["title"] = f"whatloads {finding.code}"
    written_properties = ",".join(f"{key}={_escape_github_property(value)}" for key, value in properties.items())
    # The log shows only the message, so the message names the file too.
    sentences = [f"{finding.place}: {finding.message}", *_fix_and_agents(finding)]
    message = "\n".join(visible_line(sentence) for sentence in sentences)
    as_workflow_command(f"::{_GITHUB_LEVELS[finding.severity]} {written_properties}::{_escape_github_message(message)}")


def _escape_github_message(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_github_property(text: str) -> str:
    return _escape_github_message(text).replace(":", "%3A").replace(",", "%2C")


def _fix_and_agents(finding: Finding) -> list[str]:
    return [f"Fix: {finding.fix}", f"Agents: {', '.join(finding.agents)}."]
