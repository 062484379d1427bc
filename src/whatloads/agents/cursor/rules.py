"""Finds the rules in `.cursor/rules`, and sends each according to its type."""

from collections.abc import Container
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.cursor import RULES, checks, lookup_groups, message, rule_file
from whatloads.agents.cursor.cursorignore import IgnoreFiles
from whatloads.agents.cursor.locations import Location
from whatloads.agents.cursor.patterns import first_match
from whatloads.agents.cursor.rule_file import RuleFile, RuleType
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import headers, parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, ScannedFile, matching_files, read_all
from whatloads.engine.sources import FileKind, Root
from whatloads.model import Code, Evidence, Part, Status
from whatloads.wording import did_you_mean, nearest

LAYER = "Applied rules"
_RULE_FILE = FileFormat(FileKind.RULE, rule_file.parse, Decoding.ASSUMED)


@dataclass(frozen=True, slots=True)
class Rule:
    path: str
    file: RuleFile
    location: Location
    text: str
    """The body in its frame, as it is sent."""
    mistake: str = ""
    """A clause that says why a rule has no other type, if its author probably meant one."""

    @property
    def name(self) -> str:
        return paths.name(self.path).removesuffix(".mdc")

    @property
    def evidence(self) -> Evidence | None:
        """Cursor's documents cover neither rules in the home folder nor the base of a nested rule's patterns."""
        has_nested_patterns = self.location.root is Root.NESTED and self.file.type is RuleType.ON_MATCH
        if self.file.assumptions or self.location.root is Root.HOME or has_nested_patterns:
            return Evidence.ASSUMED
        return Evidence.SOURCE if self.file.is_loosely_written else None


def framed(path: str, text: str) -> str:
    return f'<rule path="{path}">\n{text}\n</rule>\n'


def find(builder: ContextBuilder, location: Location, ignore_files: IgnoreFiles) -> list[Rule]:
    """Return the rules of one location that have something to send."""
    folder = RULES.folder_in(location.folder)
    if not builder.record_lookup(lookup_groups.RULES.title, folder, RULES.names):
        return []
    files = builder.shared(_scan, folder, ignore_files)
    builder.check_later(checks.check_rules, builder, location, files)
    return builder.shared(_usable_rules, files, location)


def _scan(recorder: Recorder, folder: str, ignore_files: IgnoreFiles) -> tuple[ScannedFile[RuleFile], ...]:
    files = [path for path in matching_files(recorder, folder, RULES.names) if not ignore_files.exclude(recorder, path)]
    return read_all(recorder, files, folder, _RULE_FILE)


def _usable_rules(recorder: Recorder, files: tuple[ScannedFile[RuleFile], ...], location: Location) -> list[Rule]:
    rules = []
    for scanned in files:
        path, file = scanned.path, scanned.value
        if not _mark_if_unusable(recorder, path, file):
            for assumption in file.assumptions:
                recorder.notice(assumption.text, path, assumption.line, assumed=True)
            error = checks.mistake_in_type(recorder, path, file)
            mistake = error.cause.replace("`", "") if error else ""
            rules.append(Rule(path, file, location, framed(path, file.body), mistake))
    return rules


def _mark_if_unusable(recorder: Recorder, path: str, file: RuleFile) -> bool:
    if file.is_unclosed:
        reason = "line 1: no second --- closes its front matter, so it probably does not load."
        recorder.set_status(path, Status.BROKEN, reason, evidence=Evidence.ASSUMED, line=1)
        effect = "This rule probably never loads"
        parse_errors.report(recorder, Code.NEVER_LOADS, path, parse_errors.UNCLOSED, effect, hint=True)
    elif not file.body:
        recorder.set_status(path, Status.EXCLUDED, "it has no text.")
    elif not file.has_front_matter:
        error = headers.of(recorder, path).misplaced or parse_errors.HEADLESS
        reason = f"{error}, so the rule is dropped, even if the message names it."
        recorder.set_status(path, Status.BROKEN, reason, evidence=Evidence.SOURCE, line=1)
    else:
        return False
    return True


def apply(builder: ContextBuilder, rules: list[Rule]) -> list[Part]:
    """Give each rule its status, and return the bodies that are sent without anyone asking for them."""
    parts = []
    for rule in rules:
        file, trigger = rule.file, rule.location.trigger
        line = file.key_lines.get("alwaysApply" if file.type is RuleType.ALWAYS else "globs")
        if file.type is RuleType.ALWAYS:
            status, reason = Status.LOADED, _why_always(builder, rule)
        elif file.type is RuleType.ON_REQUEST:
            status = Status.LISTED
            reason = f"only its description is sent, until the model asks or @{rule.name} is typed."
            if rule.mistake:
                reason = f"{rule.mistake}, so {reason}"
        elif file.type is RuleType.MANUAL:
            why = rule.mistake or "it has no alwaysApply: true, globs or description"
            status = Status.WAITING
            reason = f"{why}, so it loads only when the message contains @{rule.name}."
        elif match := first_match(builder, rule.path, file.patterns, rule.location.base, line=line, text=rule.text):
            trigger, pattern = match
            status, reason = Status.LOADED, f'globs "{pattern}" (line {line}) matches {builder.show(trigger)}.'
        else:
            status = Status.WAITING
            reason = f"it loads once a file in context matches globs {steps.quoted(file.patterns)} (line {line})."
        builder.set_status(rule.path, status, reason, evidence=rule.evidence, line=line, cause=trigger, text=rule.text)
        if status is Status.LOADED:
            parts.append(builder.part(LAYER, rule.path, rule.text, trigger=trigger))
    return parts


def _why_always(recorder: Recorder, rule: Rule) -> str:
    reason = f"alwaysApply is true (line {rule.file.key_lines['alwaysApply']})"
    if rule.file.patterns:
        reason += ", which overrides its globs"
    if rule.location.trigger:
        reason += f", and {recorder.show(rule.location.trigger)} is under {recorder.show(rule.location.folder)}/"
    return f"{reason}."


def index(builder: ContextBuilder, rules: list[Rule]) -> list[Part]:
    """Return the descriptions of the rules that the model may ask for."""
    entries = []
    for rule in rules:
        if rule.file.type is RuleType.ON_REQUEST:
            entry = f"- {rule.path}: {rule.file.description}\n"
            entries.append(builder.entry("Rule index", rule.path, entry, trigger=rule.location.trigger))
    return entries


def mentioned(
    builder: ContextBuilder, rules: list[Rule], applied: list[Part], skill_names: Container[str]
) -> list[Part]:
    """Return the bodies of the rules that the message names with `@`, unless they are already applied."""
    rule_names = [rule.name for rule in rules]
    applied_paths = {part.path for part in applied}
    parts = []
    for name in message.names_after("@", builder.scenario.message):
        named = [rule for rule in rules if rule.name == name]
        # An `@` may also name a file or a person, so only a likely typo gets a notice.
        if not named and name not in skill_names and nearest(name, rule_names):
            builder.notice(f"@{name} names no rule. {did_you_mean(name, rule_names)}")
        for rule in named:
            if builder.show(rule.path) not in applied_paths:
                builder.set_status(rule.path, Status.LOADED, f"the message contains @{name}.")
                parts.append(builder.part("Named in the message", rule.path, rule.text))
    return parts
