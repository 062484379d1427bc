"""`.whatloads-baseline.json` lists the findings that a team has accepted, so that only new ones fail a check.

An entry holds no line number, so it outlives edits, and no text of the file, since a finding may quote a secret.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from whatloads import config, paths
from whatloads.analysis.sharing import Privacy, Sharing
from whatloads.checks.finding import Finding, Severity
from whatloads.checks.hidden_text import INVISIBLE_KEY
from whatloads.checks.html_comments import hidden_comments
from whatloads.edits import safe_write
from whatloads.errors import UsageError
from whatloads.formats.front_matter import ParseError
from whatloads.formats.invisible import invisible_spans
from whatloads.formats.settings import json_with_comments, line_of_key
from whatloads.formats.text import decode, line_at
from whatloads.model import Code, Notice
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import did_you_mean, plural, series

FILE_NAME = ".whatloads-baseline.json"
VERSION = 1

_NEVER_ACCEPTED = (Code.LIMIT_REACHED, Code.CREDENTIAL)
_FINGERPRINT_LENGTH = 16
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|={7}|>{7})", re.MULTILINE)
_START_OF_AN_ENTRY = re.compile(r'"(?:[^"\\\n]|\\.)*"|(?P<brace>\{)')
"""Strings match too, so that a brace in one is passed over."""
_WRITE_IT_AGAIN = "Run whatloads check --write-baseline to write it again."
_REQUIRED_KEYS = {"path": str, "code": str, "severity": str, "agents": list, "fingerprint": str}
_OPTIONAL_KEYS = {"attachment": str, "over_by": int}
_TYPE_NAMES = {str: "a string", list: "a list of strings", int: "a whole number"}


class Subject(NamedTuple):
    """What identifies one mistake in one file from run to run."""

    path: str
    code: str
    fingerprint: str
    attachment: str = ""
    """The file for which a test with `each` fails."""


class Entry(NamedTuple):
    subject: Subject
    severity: Severity
    agents: tuple[str, ...]
    over_by: int = 0
    """The tokens by which a budget is exceeded."""

    def accepts(self, other: "Entry") -> bool:
        """Whether another entry with the same subject is no worse than this one."""
        is_no_worse = other.severity.rank >= self.severity.rank and other.over_by <= self.over_by
        return is_no_worse and set(other.agents) <= set(self.agents)


class Outcome(NamedTuple):
    new: tuple[Finding, ...]
    unused: tuple[Entry, ...]


class NewerVersionError(UsageError):
    """A later whatloads wrote the file, so this one can neither read it nor replace it."""


# Comparing findings with entries


def apply(project: Project, entries: Sequence[Entry], findings: Sequence[Finding]) -> Outcome:
    """A finding is accepted only if the entries accept it for all its files and agents."""
    by_subject: dict[Subject, list[Entry]] = {}
    for entry in entries:
        by_subject.setdefault(entry.subject, []).append(entry)
    new = []
    used: set[Entry] = set()
    for finding in findings:
        needed = list(_entries_of(project, finding))
        missing, outgrown = [], []
        for wanted in needed:
            known = [entry for entry in by_subject.get(wanted.subject, ()) if wanted.agents[0] in entry.agents]
            used.update(known)
            if not any(entry.accepts(wanted) for entry in known):
                missing.append(wanted)
                outgrown += known
        if missing or not needed:
            remarks = _what_is_new(needed, missing, outgrown)
            new.append(replace(finding, remarks=(*finding.remarks, *remarks)))
    return Outcome(tuple(new), tuple(entry for entry in entries if entry not in used))


def _what_is_new(needed: Sequence[Entry], missing: Sequence[Entry], outgrown: Sequence[Entry]) -> list[str]:
    """Return a sentence for a finding that the baseline accepts in part."""
    if over_by := max((entry.over_by for entry in outgrown), default=0):
        return [f"The baseline accepts an excess of only {plural(over_by, 'token')}."]
    if outgrown:
        return [f"The baseline accepts it only as a {outgrown[0].severity}."]
    if len(missing) == len(needed):
        return []
    files = dict.fromkeys(entry.subject.attachment or entry.subject.path for entry in missing)
    agents = dict.fromkeys(entry.agents[0] for entry in missing)
    return [f"The baseline accepts the rest, but not {series(files, most=5)} for {series(agents)}."]


def _entries_of(project: Project, finding: Finding) -> Iterator[Entry]:
    """Yield an entry for each file and agent of a finding, or none if it can never be accepted."""
    if finding.is_unchecked or finding.code in _NEVER_ACCEPTED:
        return
    excess = dict(finding.excess)
    for path in (finding.path, *finding.copies):
        key = finding.key
        if finding.code is Code.OVER_BUDGET:  # It stays the same budget when another file becomes the largest.
            path, key = config.FILE_NAME, key.partition(":")[0]
        elif finding.code is Code.HIDDEN_TEXT:  # One finding stands for all of it, so new text must not hide behind it.
            key = ascii((key, _hidden_texts(project, path, key)))
        fingerprint = hashlib.sha256(ascii(key).encode()).hexdigest()[:_FINGERPRINT_LENGTH]
        for attachment in finding.failing_files or ("",):
            subject = Subject(path, finding.code.value, fingerprint, attachment)
            for agent in finding.agents:
                yield Entry(subject, finding.severity, (agent,), excess.get(agent, 0))


def _hidden_texts(project: Project, path: str, key: str) -> list[str]:
    try:
        text = decode(project.disk().content(project.naming.locate(path)).data)
    except OSError:
        return []
    if key == INVISIBLE_KEY:
        return sorted(text[start:end] for start, end in invisible_spans(text))
    return sorted(" ".join(comment.text.split()) for comment in hidden_comments(text))


# Reading


def load(project: Project, scenario: Scenario) -> tuple[Entry, ...]:
    """Return the entries, or none if there is no file. Raises `UsageError` for a mistake in the file."""
    disk, path = project.disk(scenario), paths.child(project.root, FILE_NAME)
    if disk.kind(path) is None:
        for name in disk.names(project.root):
            if name.lower() == FILE_NAME:
                raise UsageError(f"{name} is not read, because of its letter case. Rename it to {FILE_NAME}.")
        return ()
    try:
        return _parse(disk.content(path).data)
    except OSError as error:
        raise UsageError(f"{FILE_NAME} cannot be read: {error.strerror}.") from None


def _parse(data: bytes) -> tuple[Entry, ...]:
    text = decode(data)
    if marker := _CONFLICT_MARKER.search(text):
        raise _mistake("this line is a merge conflict marker.", line_at(text, marker.start()))
    top_level = json_with_comments(data)
    if isinstance(top_level, ParseError):
        raise _mistake(f"{top_level.cause}.", top_level.line)

    for key in top_level:
        if key != key.lower() and key.lower() in ("version", "findings"):
            raise _mistake(f'the key "{key}" must be in lower case.', line_of_key(data, key))

    version, version_line = top_level.get("version"), line_of_key(data, "version") or 1
    if type(version) is not int or version < 1:
        raise _mistake(f'a baseline needs "version": {VERSION}.', version_line)
    if version > VERSION:
        cause = f"it has version {version}, and this whatloads reads only version {VERSION}. Upgrade whatloads."
        raise NewerVersionError(Notice(cause, FILE_NAME, version_line).message)
    tables = top_level.get("findings")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise _mistake('"findings" must be a list of objects.', line_of_key(data, "findings") or 1)

    for number, table in enumerate(tables):
        if fault := _mistake_in_entry(table):
            raise _mistake(fault, _line_of_entry(text, number))
    return tuple(dict.fromkeys(map(_parse_entry, tables)))


def _mistake_in_entry(table: Mapping[str, Any]) -> str | None:
    types = _REQUIRED_KEYS | _OPTIONAL_KEYS
    for key, value in table.items():
        if key not in types:
            return f'an entry has no key "{key}". {did_you_mean(key, types)}'
        items = value if isinstance(value, list) else []
        if type(value) is not types[key] or not all(isinstance(item, str) for item in items):
            return f'"{key}" must be {_TYPE_NAMES[types[key]]}.'
    if lacking := [f'"{key}"' for key in _REQUIRED_KEYS if key not in table]:
        return f"this entry lacks {series(lacking)}."
    if table["severity"] not in list(Severity):
        return f'"severity" must be {series(Severity, "or")}.'
    return None


def _parse_entry(table: Mapping[str, Any]) -> Entry:
    subject = Subject(table["path"], table["code"], table["fingerprint"], table.get("attachment", ""))
    return Entry(subject, Severity(table["severity"]), tuple(table["agents"]), table.get("over_by", 0))


def _line_of_entry(text: str, number: int) -> int:
    """The first brace opens the file. The entries before the first faulty one hold no objects of their own."""
    offsets = [match.start() for match in _START_OF_AN_ENTRY.finditer(text) if match["brace"]]
    return line_at(text, offsets[number + 1])


def _mistake(cause: str, line: int | None) -> UsageError:
    return UsageError(Notice(f"{cause} {_WRITE_IT_AGAIN}", FILE_NAME, line).message)


# Writing


def entries_for(project: Project, findings: Iterable[Finding], sharing: Sharing) -> list[Entry]:
    """Return the entries that accept the findings. A file that is only on this machine gets none."""
    entries = (entry for finding in findings for entry in _entries_of(project, finding))
    return [entry for entry in entries if not _is_local(project, entry.subject.path, sharing)]


def _is_local(project: Project, path: str, sharing: Sharing) -> bool:
    if paths.is_outside(path) or project.tree().ignored_part(path):
        return True
    return sharing.privacy_of(path) is Privacy.PERSONAL


def write(root: str, entries: Iterable[Entry], checked_agents: Sequence[str] | None) -> tuple[Entry, ...]:
    """Replace the baseline in the real folder `root`, and return what it now holds.

    If only `checked_agents` were checked, the others keep their entries. Otherwise even a damaged file is replaced.
    """
    path = paths.child(root, FILE_NAME)
    with safe_write.reported(f"{FILE_NAME} was not saved"):
        if os.path.islink(path):
            raise safe_write.RefusedError("it is a link")
        if os.path.exists(path) and not os.path.isfile(path):
            raise safe_write.RefusedError("it is not a regular file")
        if os.path.exists(path) and os.stat(path).st_nlink > 1:
            raise safe_write.RefusedError("it is a hard link to another file")
        before = Path(path).read_bytes() if os.path.exists(path) else None
    kept = _entries_to_keep(before, checked_agents) if before is not None else []
    merged = _with_agents_merged([*kept, *entries])
    safe_write.save_within(root, path, before, _render(merged))
    return merged


def _entries_to_keep(data: bytes, checked_agents: Sequence[str] | None) -> list[Entry]:
    try:
        earlier = _parse(data)
    except UsageError as error:
        if checked_agents is not None or isinstance(error, NewerVersionError):
            raise
        return []
    if checked_agents is None:
        return []
    others = ((entry, agent) for entry in earlier for agent in entry.agents if agent not in checked_agents)
    return [entry._replace(agents=(agent,)) for entry, agent in others]


def _with_agents_merged(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    agents: dict[Entry, set[str]] = {}
    for entry in entries:
        agents.setdefault(entry._replace(agents=()), set()).update(entry.agents)
    return tuple(sorted(entry._replace(agents=tuple(sorted(names))) for entry, names in agents.items()))


def _render(entries: Sequence[Entry]) -> bytes:
    """Put each entry on one line, so that a diff shows exactly what was accepted or fixed."""
    rows = ",".join(f"\n    {json.dumps(_entry_json(entry))}" for entry in entries)
    return f'{{\n  "version": {VERSION},\n  "findings": [{rows}\n  ]\n}}\n'.encode()


def _entry_json(entry: Entry) -> dict[str, object]:
    subject = entry.subject
    table: dict[str, object] = {"path": subject.path, "code": subject.code, "severity": entry.severity}
    if subject.attachment:
        table["attachment"] = subject.attachment
    if entry.over_by:
        table["over_by"] = entry.over_by
    return {**table, "agents": entry.agents, "fingerprint": subject.fingerprint}
