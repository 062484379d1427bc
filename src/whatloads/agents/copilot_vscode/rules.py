"""Rules: every one is indexed, and those whose pattern fits are sent."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from whatloads import paths
from whatloads.agents.copilot_vscode import audit, block, document, ladder
from whatloads.agents.copilot_vscode.block import Inclusion
from whatloads.agents.copilot_vscode.document import Document
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import ScopedFile
from whatloads.formats.globs import dialects, vscode
from whatloads.model import Part, Status

_APPLYING = "chat.includeApplyingInstructions"


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    path: str
    document: Document
    key: str
    value: str


def as_rule(path: str, found: Document) -> Rule:
    if document.is_claude_rule(path):
        patterns = found.header.strings("paths")
        return Rule(path, found, "paths", "**" if patterns is None else ", ".join(patterns))
    return Rule(path, found, "applyTo", found.header.string("applyTo") or "")


def discover(builder: ContextBuilder, workspace: Workspace) -> tuple[Rule, ...]:
    rules = builder.once(_read_all, tuple(workspace.files("rule")))
    if len(rules) > 1:
        builder.assume(steps.SORTED_ORDER)
    return rules


def _read_all(builder: ContextBuilder, files: Iterable[str]) -> tuple[Rule, ...]:
    return tuple(as_rule(path, found) for path in files if (found := document.read(builder, path)))


def index(
    builder: ContextBuilder, workspace: Workspace, rules: tuple[Rule, ...], cannot_read: str | None
) -> list[Part]:
    if cannot_read:
        return []
    parts = list(builder.once(_entries, rules))
    if workspace.is_on("chat.useNestedAgentsMdFiles") and workspace.is_on("chat.useAgentsMdFile"):
        for path in builder.find(lambda name: name.lower() == "agents.md"):
            if paths.is_within(path, builder.working_dir):
                builder.record_lookup(ladder.PROJECT.title, path)
                folder = paths.relative(paths.parent(path), builder.working_dir)
                parts.append(
                    _entry(builder, path, f"Instructions for {f'folder {folder!r}' if folder else 'the workspace'}")
                )
                builder.set_status(
                    path, Status.LISTED, "chat.useNestedAgentsMdFiles indexes its path; its text is never sent."
                )
    return parts


def applying(
    builder: ContextBuilder, workspace: Workspace, rules: tuple[Rule, ...], cannot_read: str | None
) -> list[Inclusion]:
    if not workspace.is_on(_APPLYING):
        for path in builder.scenario.attachments:
            builder.explain_no_effect(path, f"{_APPLYING} is off")
    decided = builder.once(_decide_all, rules, workspace.is_on(_APPLYING), cannot_read)
    if builder.probe and not builder.scenario.attachments:
        follows_links = workspace.is_on("chat.includeReferencedInstructions")
        builder.probe.scoped_files += (
            _as_scoped_file(builder, each, follows_links) for each in decided if isinstance(each, Rule)
        )
    return [found for each in decided if (found := _if_matching(builder, each) if isinstance(each, Rule) else each)]


def _as_scoped_file(builder: ContextBuilder, rule: Rule, follows_links: bool) -> ScopedFile:
    may_load_others = follows_links and builder.disk.content(rule.path).parsed(document.links)
    text = None if may_load_others else block.framed(rule.path, rule.document.whole)
    return ScopedFile(rule.path, dialects.VSCODE, tuple(vscode.patterns(rule.value)), builder.base, text)


def _decide_all(
    builder: ContextBuilder, rules: Iterable[Rule], is_on: bool, cannot_read: str | None
) -> list[Inclusion | Rule]:
    return [found for rule in rules if (found := _decide(builder, rule, is_on, cannot_read))]


def _decide(builder: ContextBuilder, rule: Rule, is_on: bool, cannot_read: str | None) -> Inclusion | Rule | None:
    """Whatever is attached. A rule that waits for a match is returned as it is."""
    path, found, key, value = rule.path, rule.document, rule.key, rule.value
    line = found.header.lines.get(key)
    patterns = vscode.patterns(value)
    text = block.framed(path, found.whole)
    if builder.audit and is_on:
        audit.rule(builder, path, found, key, patterns)
    if not patterns or not is_on:
        why = f"{_APPLYING} is off" if patterns else why_no_pattern(rule)
        if cannot_read:
            builder.set_status(
                path, Status.EXCLUDED, f"{why}, and it is not indexed: {cannot_read}.", line=line, text=text
            )
        else:
            builder.set_status(
                path, Status.LISTED, f"{why}, so it is only indexed, and never applied.", line=line, text=text
            )
        return None
    if everything := next((pattern for pattern in patterns if pattern in vscode.EVERYTHING), None):
        if line and found.header.strings(key) is not None:
            return Inclusion(path, f'{key} "{everything}" (line {line}) applies even with nothing attached.', line=line)
        return Inclusion(path, f"{why_unscoped(found)}.")
    trigger = f"the user attaches a file that matches {key} {steps.quoted(patterns)} (line {line})"
    reason = f"it is {'' if cannot_read else 'indexed, and '}sent once {trigger}."
    builder.set_status(path, Status.WAITING, reason, line=line, text=text)
    return rule


def _if_matching(builder: ContextBuilder, rule: Rule) -> Inclusion | None:
    path, key, line = rule.path, rule.key, rule.document.header.lines.get(rule.key)
    if match := steps.first_match(builder, path, line, partial(vscode.first_match, rule.value)):
        attachment, pattern = match
        why = f'{key} "{pattern}" (line {line}) matches {builder.show(attachment)}'
        if paths.is_within(attachment, builder.working_dir) and not vscode.matches(
            pattern, "/_/" + paths.relative(attachment, builder.working_dir)
        ):
            why += ", through a folder above the workspace"
        return Inclusion(path, f"{why}.", line, attachment)
    return None


def why_unscoped(found: Document) -> str:
    lost = f"{found.hidden_by} hides its front matter" if found.hidden_by else "it has no paths"
    return f"{lost}, and under .claude/rules that means every request"


def why_no_pattern(rule: Rule) -> str:
    header, key = rule.document.header, rule.key
    if rule.document.hidden_by:
        return f"{rule.document.hidden_by} before the first --- hides its front matter"
    if key in header.values:
        value = header.values[key]
        shape = "a list, where only a string counts" if value and isinstance(value, list) else "empty"
        shape = "a map, as it starts with { unquoted" if isinstance(value, dict) else shape
        return f"{key} (line {header.lines[key]}) is {shape}"
    if header.fault:
        return f"its front matter breaks off ({header.fault})"
    other = next((name for name in header.values if name.lower() in ("applyto", "appliesto", "paths", "globs")), None)
    return f"it has no {key}" + (f" ({other} means nothing here)" if other else "")


def _entries(builder: ContextBuilder, rules: Iterable[Rule]) -> list[Part]:
    return [_entry(builder, rule.path, rule.document.header.string("description"), rule.value) for rule in rules]


def _entry(builder: ContextBuilder, path: str, description: str | None, value: str = "") -> Part:
    text = f"<instruction>\n<file>{path}</file>\n"
    text += f"<description>{description}</description>\n" if description else ""
    text += f"<applyTo>{value}</applyTo>\n" if value else ""
    return builder.entry("Rule index", path, f"{text}</instruction>\n")
