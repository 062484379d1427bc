"""The outcome of `check` for programs: JSON, SARIF 2.1.0 and GitHub's annotations."""

import hashlib
from collections import Counter
from typing import Any
from urllib.parse import quote

from whatloads import __version__, paths
from whatloads.cli import workflow_log
from whatloads.cli.common import notice_json
from whatloads.findings.codes import ABOUT, ERRORS
from whatloads.findings.finding import Cost, Finding, Severity
from whatloads.findings.outcome import Outcome
from whatloads.formats.text import visible_line
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Code

_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_SARIF_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.HINT: "note"}
_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.HINT: "notice"}


def plain(outcome: Outcome) -> dict[str, Any]:
    return {
        "schema": 1,
        "agents": outcome.audit.agents,
        "chosen_because": outcome.chosen_because or None,
        "findings": list(map(_finding, outcome.audit.findings)),
        "counts": outcome.audit.counts,
        "ignored": outcome.audit.ignored,
        "tests": outcome.tests,
        "budget": outcome.budget,
        "tokenizer": TOKENIZER,
        "costs": list(map(_cost, outcome.audit.costs)),
        "costs_left_out": not outcome.audit.costs,
        "skipped": [{"path": folder.path, "reason": folder.reason} for folder in outcome.audit.skipped],
        "notices": list(map(notice_json, outcome.notices)),
    }


def _finding(finding: Finding) -> dict[str, Any]:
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


def _cost(cost: Cost) -> dict[str, Any]:
    return {
        "agent": cost.agent,
        "start": cost.start,
        "at_start": cost.at_start,
        "worst": cost.worst,
        "attachment": cost.attachment,
        "is_bound": False,
        "dearest": [{"path": path, "tokens": tokens} for path, tokens in cost.costliest],
    }


def sarif(outcome: Outcome, naming: paths.Naming) -> dict[str, Any]:
    seen: Counter[str] = Counter()
    results = []
    for finding in outcome.audit.findings:
        # Without the line, so that an alert outlives edits above it.
        digest = hashlib.sha256(ascii((finding.code.value, finding.path, finding.cause)).encode()).hexdigest()[:32]
        seen[digest] += 1
        results.append(
            {**_result(finding, naming), "partialFingerprints": {"whatloads/v1": f"{digest}:{seen[digest]}"}}
        )
    run = {
        "tool": {"driver": {"name": "whatloads", "version": __version__, "rules": list(map(_rule, Code))}},
        "results": results,
        "properties": {"agents": outcome.audit.agents, "chosenBecause": outcome.chosen_because},
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(code: Code) -> dict[str, Any]:
    return {
        "id": code,
        "name": code.title().replace("-", ""),
        "shortDescription": {"text": ABOUT[code]},
        "fullDescription": {"text": ABOUT[code]},
        "help": {"text": f'{ABOUT[code]} To leave it out, add "{code}:PATH" to ignore in .whatloads.toml.'},
        "defaultConfiguration": {"level": "error" if code in ERRORS else "warning"},
    }


def _result(finding: Finding, naming: paths.Naming) -> dict[str, Any]:
    text = visible_line(" ".join(_sentences(finding)))
    result = {
        "ruleId": finding.code,
        "ruleIndex": list(Code).index(finding.code),
        "level": _SARIF_LEVELS[finding.severity],
        # Even a plain message has placeholders in braces, and links as in Markdown.
        "message": {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")},
        "locations": [_location(finding.path, finding.line, naming)],
        "properties": {"agents": finding.agents},
    }
    copies = [{"id": at, **_location(path, finding.line, naming)} for at, path in enumerate(finding.copies, 1)]
    return {**result, "relatedLocations": copies} if copies else result


def _location(path: str, line: int | None, naming: paths.Naming) -> dict[str, Any]:
    if paths.is_outside(path):
        artifact = {"uri": "file:///" + _encoded(naming.locate(path).lstrip("/"), safe="/:")}
    else:
        artifact = {"uri": _encoded(path, safe="/"), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line or 1}}}


def _encoded(path: str, safe: str) -> str:
    try:
        return quote(path, safe, errors="surrogateescape")
    except UnicodeEncodeError:
        return quote(path, safe, errors="replace")


def annotate(finding: Finding) -> None:
    properties = {} if paths.is_outside(finding.path) else {"file": finding.path, "line": str(finding.line or 1)}
    properties["title"] = f"whatloads {finding.code}"
    message, *rest = _sentences(finding)
    # The log shows only the text, so that names the place too.
    text = "\n".join(map(visible_line, (f"{finding.place}: {message}", *rest)))
    workflow_log.command(_GITHUB_LEVELS[finding.severity], properties, text)


def _sentences(finding: Finding) -> tuple[str, str, str]:
    return finding.message, f"Fix: {finding.fix}", f"Agents: {', '.join(finding.agents)}."
