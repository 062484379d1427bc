"""The plain files, and the four types of rule."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.cursor import audit, ladder, rule_file, scope
from whatloads.agents.cursor.rule_file import RuleFile
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.formats.text import decode
from whatloads.model import Evidence, Part, Status
from whatloads.wording import did_you_mean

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


def collect(builder: ContextBuilder, folders: Mapping[str, str]) -> tuple[list[Part], list[Part], list[Part]]:
    """The bodies that apply, the descriptions that the model may ask for, and the bodies that the message names."""
    applied: list[Part] = []
    rules: list[Rule] = []
    for folder, trigger in {builder.working_dir: None, **folders}.items():
        applied += _plain_files(builder, folder, trigger)
        found = list(_rules_in(builder, paths.child(folder, ".cursor/rules"), folder, trigger))
        applied += filter(None, (_apply(builder, rule) for rule in found))
        rules += found
    if builder.machine.home and builder.machine.home != builder.working_dir:
        found = list(
            _rules_in(builder, f"{builder.machine.home}/.cursor/rules", builder.working_dir, None, guessed=True)
        )
        applied += filter(None, (_apply(builder, rule) for rule in found))
        rules += found
    requestable = [
        _offer(builder, rule)
        for rule in rules
        if rule.file.description and not (rule.file.always or rule.file.patterns)
    ]
    return applied, requestable, list(_mentioned(builder, rules, {part.path for part in applied}))


def _plain_files(builder: ContextBuilder, folder: str, trigger: str | None) -> Iterator[Part]:
    step = ladder.ON_ATTACHMENT if trigger else ladder.PROJECT
    for name in ("AGENTS.md", "CLAUDE.md") if trigger else ("AGENTS.md", "CLAUDE.md", ".cursorrules"):
        path = paths.child(folder, name)
        report_link(builder, path)
        if not builder.record_lookup(step.title, path) or not (content := builder.read(path)):
            continue
        report_encoding(builder, path, is_assumed=True)
        if not (text := content.parsed(decode).strip()):
            builder.set_status(path, Status.EXCLUDED, "it is empty.")
            continue
        why = (
            f"{builder.show(trigger)} lies under {builder.show(folder)}/."
            if trigger
            else "it lies in the root, so it always loads."
        )
        beside_rules = name == ".cursorrules" and builder.disk.is_folder(paths.child(folder, ".cursor/rules"))
        evidence = Evidence.ASSUMED if beside_rules or (trigger and name == "CLAUDE.md") else None
        builder.set_status(path, Status.LOADED, why, evidence=evidence, cause=trigger)
        yield builder.part(_APPLIED, path, _framed(path, text), trigger=trigger)


def _rules_in(
    builder: ContextBuilder, folder: str, base: str, trigger: str | None, *, guessed: bool = False
) -> Iterator[Rule]:
    builder.record_lookup(ladder.RULES.title, folder, "**/*.mdc")
    if builder.audit:
        audit.rule_folder(builder, folder)
    for path in (path for path in builder.walk(folder) if path.endswith(".mdc")):
        report_link(builder, path)
        if not (content := builder.read(path)):
            continue
        report_encoding(builder, path, is_assumed=True)
        file = content.parsed(rule_file.parse)
        if file.is_unclosed:
            reason = "line 1: no second --- closes its front matter, so it is taken not to load."
            builder.set_status(path, Status.BROKEN, reason, evidence=Evidence.ASSUMED, line=1)
            audit.unclosed(builder, path)
        elif not file.body:
            builder.set_status(path, Status.EXCLUDED, "it has no text.")
        else:
            for doubt in file.doubts:
                builder.notice(f"{doubt.cause}.", path, doubt.line, guess=True)
            if builder.audit:
                audit.rule(builder, path, file, base)
            yield Rule(path, file, base, trigger, guessed or bool(file.doubts))


def _apply(builder: ContextBuilder, rule: Rule) -> Part | None:
    path, file, base, trigger, guessed = rule
    text = _framed(path, file.body)
    line = file.lines.get("alwaysApply" if file.always else "globs")
    if file.always:
        status, reason = Status.LOADED, f"alwaysApply is true (line {line})"
        reason += ", which makes its globs void" * bool(file.patterns)
        reason += f", and {builder.show(trigger)} lies under {builder.show(base)}/" if trigger else ""
    elif file.patterns:
        guessed |= base != builder.working_dir
        if match := scope.first_match(builder, path, line, file.patterns, base, text):
            trigger = match[0]
            status, reason = Status.LOADED, f'globs "{match[1]}" (line {line}) matches {builder.show(trigger)}'
        else:
            status = Status.WAITING
            reason = f"it loads once a file in context matches globs {steps.quoted(file.patterns)} (line {line})"
    elif file.description:
        status, reason = Status.LISTED, f"only its description is sent, until the model asks or @{rule.name} is typed"
    else:
        lack = "it has no alwaysApply: true, globs or description" if file.lines else "it has no front matter"
        status, reason = Status.WAITING, f"{lack}, so it loads only when the message holds @{rule.name}"
    evidence = Evidence.ASSUMED if guessed else None
    builder.set_status(path, status, f"{reason}.", evidence=evidence, line=line, cause=trigger, text=text)
    return builder.part(_APPLIED, path, text, trigger=trigger) if status is Status.LOADED else None


def _offer(builder: ContextBuilder, rule: Rule) -> Part:
    return builder.entry("Rule index", rule.path, f"- {rule.path}: {rule.file.description}\n", trigger=rule.trigger)


def _mentioned(builder: ContextBuilder, rules: list[Rule], applied: set[str | None]) -> Iterator[Part]:
    names = [rule.name for rule in rules]
    for name in dict.fromkeys(_MENTION.findall(builder.scenario.message)):
        if name not in names and (nearest := did_you_mean(name, names)).startswith("Did"):
            builder.notice(f"@{name} names no rule. {nearest}")
        for rule in rules:
            if rule.name == name and builder.show(rule.path) not in applied:
                builder.set_status(rule.path, Status.LOADED, f"the message holds @{name}.")
                yield builder.part("Named in the message", rule.path, _framed(rule.path, rule.file.body))


def _framed(path: str, text: str) -> str:
    return f'<rule path="{path}">\n{text}\n</rule>\n'
