"""The plain files, and the four types of rule."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.cursor import audit, ladder, rule_file, scope
from whatloads.agents.cursor.rule_file import RuleFile
from whatloads.agents.flaws.files import flag_encoding, flag_link
from whatloads.formats.text import decode
from whatloads.model import Evidence, Part, Status
from whatloads.wording import offer

_MENTION = re.compile(r"(?<!\S)@([\w-]+)")
_APPLIED = "Applied rules"


class Rule(NamedTuple):
    path: str
    file: RuleFile
    base: str
    """The folder that its globs count from."""
    trigger: str | None
    """For a nested rule, the attachment below its folder."""
    guessed: bool

    @property
    def name(self) -> str:
        return paths.name(self.path).removesuffix(".mdc")


def collect(a: Assembly, folders: Mapping[str, str]) -> tuple[list[Part], list[Part], list[Part]]:
    """The bodies that apply, the descriptions that the model may ask for, and the bodies that the message names."""
    applied: list[Part] = []
    rules: list[Rule] = []
    for folder, trigger in {a.start: None, **folders}.items():
        applied += _plain_files(a, folder, trigger)
        found = list(_rules_in(a, paths.child(folder, ".cursor/rules"), folder, trigger))
        applied += filter(None, (_apply(a, rule) for rule in found))
        rules += found
    if a.machine.home and a.machine.home != a.start:
        found = list(_rules_in(a, f"{a.machine.home}/.cursor/rules", a.start, None, guessed=True))
        applied += filter(None, (_apply(a, rule) for rule in found))
        rules += found
    requestable = [
        _offer(a, rule) for rule in rules if rule.file.description and not (rule.file.always or rule.file.patterns)
    ]
    return applied, requestable, list(_mentioned(a, rules, {part.path for part in applied}))


def _plain_files(a: Assembly, folder: str, trigger: str | None) -> Iterator[Part]:
    step = ladder.ON_ATTACHMENT if trigger else ladder.PROJECT
    for name in ("AGENTS.md", "CLAUDE.md") if trigger else ("AGENTS.md", "CLAUDE.md", ".cursorrules"):
        path = paths.child(folder, name)
        flag_link(a, path)
        if not a.look(step.title, path) or not (content := a.read(path)):
            continue
        flag_encoding(a, path, is_assumed=True)
        if not (text := content.parsed(decode).strip()):
            a.judge(path, Status.EXCLUDED, "it is empty.")
            continue
        why = (
            f"{a.show(trigger)} lies under {a.show(folder)}/."
            if trigger
            else "it lies in the root, so it always loads."
        )
        beside_rules = name == ".cursorrules" and a.disk.is_folder(paths.child(folder, ".cursor/rules"))
        evidence = Evidence.ASSUMED if beside_rules or (trigger and name == "CLAUDE.md") else None
        a.judge(path, Status.LOADED, why, evidence=evidence, cause=trigger)
        yield a.part(_APPLIED, path, _framed(path, text), trigger=trigger)


def _rules_in(a: Assembly, folder: str, base: str, trigger: str | None, *, guessed: bool = False) -> Iterator[Rule]:
    a.look(ladder.RULES.title, folder, "**/*.mdc")
    if a.audit:
        audit.rule_folder(a, folder)
    for path in (path for path in a.walk(folder) if path.endswith(".mdc")):
        flag_link(a, path)
        if not (content := a.read(path)):
            continue
        flag_encoding(a, path, is_assumed=True)
        file = content.parsed(rule_file.parse)
        if file.is_unclosed:
            reason = "line 1: no second --- closes its front matter, so it is taken not to load."
            a.judge(path, Status.BROKEN, reason, evidence=Evidence.ASSUMED, line=1)
            audit.unclosed(a, path)
        elif not file.body:
            a.judge(path, Status.EXCLUDED, "it has no text.")
        else:
            for doubt in file.doubts:
                a.notice(f"{doubt.cause}.", path, doubt.line, guess=True)
            if a.audit:
                audit.rule(a, path, file, base)
            yield Rule(path, file, base, trigger, guessed or bool(file.doubts))


def _apply(a: Assembly, rule: Rule) -> Part | None:
    path, file, base, trigger, guessed = rule
    text = _framed(path, file.body)
    line = file.lines.get("alwaysApply" if file.always else "globs")
    if file.always:
        status, reason = Status.LOADED, f"alwaysApply is true (line {line})"
        reason += ", which makes its globs void" * bool(file.patterns)
        reason += f", and {a.show(trigger)} lies under {a.show(base)}/" if trigger else ""
    elif file.patterns:
        guessed |= base != a.start
        if match := scope.first_match(a, path, line, file.patterns, base, text):
            trigger = match[0]
            status, reason = Status.LOADED, f'globs "{match[1]}" (line {line}) matches {a.show(trigger)}'
        else:
            status = Status.WAITING
            reason = f"it loads once a file in context matches globs {steps.quoted(file.patterns)} (line {line})"
    elif file.description:
        status, reason = Status.LISTED, f"only its description is sent, until the model asks or @{rule.name} is typed"
    else:
        lack = "it has no alwaysApply: true, globs or description" if file.lines else "it has no front matter"
        status, reason = Status.WAITING, f"{lack}, so it loads only when the message holds @{rule.name}"
    evidence = Evidence.ASSUMED if guessed else None
    a.judge(path, status, f"{reason}.", evidence=evidence, line=line, cause=trigger, text=text)
    return a.part(_APPLIED, path, text, trigger=trigger) if status is Status.LOADED else None


def _offer(a: Assembly, rule: Rule) -> Part:
    return a.entry("Rule index", rule.path, f"- {rule.path}: {rule.file.description}\n", trigger=rule.trigger)


def _mentioned(a: Assembly, rules: list[Rule], applied: set[str | None]) -> Iterator[Part]:
    names = [rule.name for rule in rules]
    for name in dict.fromkeys(_MENTION.findall(a.situation.message)):
        if name not in names and (nearest := offer(name, names)).startswith("Did"):
            a.notice(f"@{name} names no rule. {nearest}")
        for rule in rules:
            if rule.name == name and a.show(rule.path) not in applied:
                a.judge(rule.path, Status.LOADED, f"the message holds @{name}.")
                yield a.part("Named in the message", rule.path, _framed(rule.path, rule.file.body))


def _framed(path: str, text: str) -> str:
    return f'<rule path="{path}">\n{text}\n</rule>\n'
