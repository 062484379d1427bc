"""Every rule is listed in an index, and those whose pattern matches an attachment are also sent whole."""

from collections.abc import Iterable
from functools import partial

from whatloads import paths
from whatloads.agents.copilot_vscode import checks, document, lookup_groups
from whatloads.agents.copilot_vscode.instructions_block import Inclusion, as_attachment, index_entry
from whatloads.agents.copilot_vscode.locations import Locations, files_below
from whatloads.agents.copilot_vscode.scoping import Rule, as_rule
from whatloads.agents.copilot_vscode.settings import Switch
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import ScopedFile
from whatloads.engine.recorder import Recorder
from whatloads.engine.scoping import Reach
from whatloads.engine.sources import FileKind
from whatloads.formats.globs import dialects, vscode
from whatloads.model import Evidence, Part, Status


def discover(builder: ContextBuilder, locations: Locations) -> tuple[Rule, ...]:
    rules = builder.shared(_read_rules, locations.files(FileKind.RULE))
    if len(rules) > 1 and builder.machine.platform != "linux":
        builder.assume(steps.SORTED_ORDER)
    return rules


def _read_rules(recorder: Recorder, files: Iterable[str]) -> tuple[Rule, ...]:
    rules = []
    for path in files:
        if file := document.read(recorder, path):
            rules.append(as_rule(path, file))
    return tuple(rules)


def index(
    builder: ContextBuilder, workspace: Workspace, rules: tuple[Rule, ...], why_no_index: str | None
) -> list[Part]:
    if why_no_index:
        return []
    return builder.shared(_rule_entries, rules) + _nested_agents_md_entries(builder, workspace)


def _rule_entries(recorder: Recorder, rules: Iterable[Rule]) -> list[Part]:
    return [_entry(recorder, rule.path, rule.document.header.string("description"), rule.apply_to) for rule in rules]


def nested_agents_md(builder: ContextBuilder, workspace: Workspace) -> dict[str, str]:
    """Return each AGENTS.md that is indexed, with the folder of the workspace that holds it."""
    settings = workspace.settings
    if not (settings.is_on(Switch.NESTED_AGENTS_MD) and settings.is_on(Switch.AGENTS_MD)):
        return {}
    settings.name_search_filters()
    files = {}
    for folder in workspace.folders:
        for path in files_below(builder, folder, lambda name: name.lower() == "agents.md"):
            files[path] = workspace.folder_of(path) or folder
    return files


def _nested_agents_md_entries(builder: ContextBuilder, workspace: Workspace) -> list[Part]:
    entries = []
    for path, top in nested_agents_md(builder, workspace).items():
        builder.record_lookup(lookup_groups.PROJECT.title, path)
        folder = paths.relative(paths.parent(path), top)
        place = f"folder '{folder}'" if folder else "the workspace"
        entries.append(_entry(builder, path, f"Instructions for {place}"))
        reason = f"{Switch.NESTED_AGENTS_MD} indexes its path; its text is never sent."
        builder.set_status(path, Status.LISTED, reason, evidence=workspace.evidence)
    return entries


def _entry(recorder: Recorder, path: str, description: str | None, apply_to: str = "") -> Part:
    text = index_entry("instruction", file=path, description=description, applyTo=apply_to)
    return recorder.entry("Rule index", path, text)


def applied(
    builder: ContextBuilder, workspace: Workspace, rules: tuple[Rule, ...], why_no_index: str | None
) -> list[Inclusion]:
    """Return the rules that are sent whole, and give the others their statuses."""
    is_on = workspace.settings.is_on(Switch.APPLY_RULES)
    builder.shared(_mark_unapplied, rules, is_on, why_no_index, workspace.evidence)
    if not is_on:
        for path in builder.scenario.attachments:
            builder.explain_no_effect(path, f"{Switch.APPLY_RULES} is off")
        return []
    builder.check_later(checks.check_rules, builder, rules, workspace.roots)
    inclusions = []
    for rule in rules:
        if rule.scope.reach is Reach.ALWAYS:
            line = rule.scope.line if rule.scope.patterns else None
            inclusions.append(Inclusion(rule.path, f"{rule.scope.why}.", line=line))
        elif rule.scope.reach is Reach.MATCHING:
            if builder.probe and not builder.scenario.attachments:
                builder.probe.scoped_files.append(_as_scoped_file(builder, workspace, rule))
            if inclusion := _match_attachments(builder, workspace, rule):
                inclusions.append(inclusion)
    return inclusions


def _mark_unapplied(
    recorder: Recorder, rules: Iterable[Rule], is_on: bool, why_no_index: str | None, evidence: Evidence | None
) -> None:
    """Set the status that each rule has with nothing attached, unless the rule is always sent."""
    for rule in rules:
        scope = rule.scope
        if scope.reach is Reach.NEVER or not is_on:
            why = scope.why if scope.reach is Reach.NEVER else f"{Switch.APPLY_RULES} is off"
            if why_no_index:
                status, reason = Status.EXCLUDED, f"{why}, and it is not indexed: {why_no_index}."
            else:
                status, reason = Status.LISTED, f"{why}, so it is only indexed, and never applied."
        elif scope.reach is Reach.MATCHING:
            status, reason = Status.WAITING, _why_waiting(rule, is_indexed=not why_no_index)
        else:
            continue
        text = as_attachment(rule.path, rule.document.whole)
        recorder.set_status(rule.path, status, reason, evidence=evidence, line=scope.line, text=text)


def _why_waiting(rule: Rule, *, is_indexed: bool) -> str:
    scope, error = rule.scope, rule.document.header.error
    what = "indexed, and sent" if is_indexed else "sent"
    patterns = f"{scope.key} {steps.quoted(scope.patterns)} (line {scope.line})"
    clauses = [f"it is {what} once the user attaches a file that matches {patterns}, not when the model reads one"]
    if any(pattern.startswith("!") for pattern in scope.patterns):
        clauses.append("! is an ordinary character here, and negates nothing")
    if error and error.line == scope.line:
        clauses.append(f"{scope.key} ends at its first closing quote, so the patterns after that are lost")
    return f"{'; '.join(clauses)}."


def _as_scoped_file(builder: ContextBuilder, workspace: Workspace, rule: Rule) -> ScopedFile:
    text: str | None = as_attachment(rule.path, rule.document.whole)
    if workspace.settings.is_on(Switch.FOLLOW_LINKS) and builder.disk.content(rule.path).parsed(document.links):
        text = None  # The linked files load with it, so its own text does not bound the cost.
    return ScopedFile(rule.path, dialects.VSCODE, rule.scope.patterns, builder.base, text)


def _match_attachments(builder: ContextBuilder, workspace: Workspace, rule: Rule) -> Inclusion | None:
    line = rule.scope.line
    match = steps.first_match(builder, rule.path, line, partial(vscode.first_match, rule.apply_to))
    if match is None:
        return None
    attachment, pattern = match
    reason = f'{rule.scope.key} "{pattern}" (line {line}) matches {builder.show(attachment)}'
    if folder := workspace.folder_of(attachment):
        # VS Code matches the absolute path, so try the same file in a workspace with a neutral name.
        top = paths.common_folder(workspace.folders) if workspace.file else folder
        if not vscode.matches(pattern, "/_/" + paths.relative(attachment, top)):
            reason += ", through a folder above the workspace"
        own_folder = workspace.folder_of(rule.path)
        if own_folder and not paths.is_within(attachment, own_folder):
            reason += "; a rule applies in all folders of the workspace, not only in its own"
    return Inclusion(rule.path, f"{reason}.", line=line, trigger=attachment)
