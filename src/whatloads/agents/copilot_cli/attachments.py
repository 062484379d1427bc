"""What loads when the model views a file: the matching rules, then the files of the folders above it."""

from collections.abc import Iterable
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_cli import MAIN_FILES, PROFILE, checks, imports, lookup_groups, main_files, masking, rules
from whatloads.agents.copilot_cli.document import escape_xml
from whatloads.agents.copilot_cli.imports import Piece
from whatloads.agents.copilot_cli.layout import INSTRUCTIONS_OFF, Layout
from whatloads.agents.copilot_cli.rules import Rule
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import ScopedFile
from whatloads.engine.instruction_files import mark_empty, mark_same_file
from whatloads.engine.problems.files import report_link
from whatloads.engine.recorder import Recorder
from whatloads.formats.globs import copilot_cli as globs
from whatloads.formats.globs import dialects
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Part, Status

_MAX_VIEW_BYTES = 20 * 1024


class _SentFile(NamedTuple):
    path: str
    trigger: str


class Viewer:
    """Views the attachments in turn. It remembers what earlier views loaded, because nothing is sent twice."""

    def __init__(
        self, builder: ContextBuilder, layout: Layout, scoped_rules: Iterable[Rule], why_cannot_view: str | None
    ) -> None:
        self._builder = builder
        self._layout = layout
        self._why_cannot_view = why_cannot_view
        self._scoped_rules = list(scoped_rules)
        self._visited_folders = set(paths.upward(builder.working_dir))
        self._sent_by_real_path: dict[str, _SentFile] = {}
        if probe := builder.probe:
            probe.reach = () if why_cannot_view or layout.instructions_off else (paths.child(layout.root, ""),)
            probe.nested_names = PROFILE.nested_names
            probe.nested_cost_key = layout.root
            probe.refuses = lambda path: builder.disk.kind(path) is None
        if not builder.scenario.attachments:
            self._add_to_probe(self._scoped_rules)

    def view(self, path: str) -> list[Part]:
        builder, root = self._builder, self._layout.root
        if self._why_cannot_view or not builder.disk.kind(path):
            builder.explain_no_effect(path, self._why_cannot_view or "a file that does not exist cannot be viewed")
            return []
        parts = self._contents(path)
        if self._layout.instructions_off:
            builder.explain_no_effect(path, INSTRUCTIONS_OFF)
        elif path == root or not paths.is_within(path, root):
            why = "only files below the git root, or outside git below the working directory, load instructions"
            builder.explain_no_effect(path, why)
        else:
            parts += self._matching_rules(self._scoped_rules, path)
            for folder in paths.upward(paths.parent(path), root):
                if folder not in self._visited_folders:
                    self._visited_folders.add(folder)
                    parts += self._nested_main_files(folder, path)
                    parts += self._nested_rules(folder, path)
        return parts

    def _contents(self, path: str) -> list[Part]:
        builder = self._builder
        if builder.disk.is_file(path) and builder.disk.size(path) > _MAX_VIEW_BYTES:
            builder.notice(
                "Its own contents are not counted: the model must view a file of over 20 kB in ranges.", path
            )
            return []
        text = steps.attached_text(builder, path)
        return [] if text is None else [builder.chat(f"{masking.masked(text)}\n", path)]

    def _matching_rules(self, scoped_rules: Iterable[Rule], trigger: str) -> list[Part]:
        builder = self._builder
        if builder.probe and builder.probe.skips_scoped_files:
            return []
        relative_path = paths.relative(trigger, self._layout.root)
        parts = []
        for rule in scoped_rules:
            try:
                pattern = globs.first_match(rule.parsed.patterns, relative_path)
            except GlobError as error:
                steps.give_up(builder, rule.path, rule.parsed.line, error)
                continue
            if pattern is not None:
                why = f'{rule.parsed.key} "{pattern}" (line {rule.parsed.line}) matches {builder.show(trigger)}'
                parts += self._send_rule(rule, trigger, why)
        return parts

    def _nested_main_files(self, folder: str, trigger: str) -> list[Part]:
        builder, root = self._builder, self._layout.root
        parts = []
        for source in MAIN_FILES:
            path = main_files.find(builder, lookup_groups.ON_ATTACHMENT.title, paths.child(folder, source.pattern))
            if not path or exclude_if_outside(builder, path, root) or self._was_sent(path, trigger):
                continue
            real_path = builder.disk.real(path)
            if pieces := main_files.read(builder, path, paths.parent(real_path), root):
                why = f"the model views {builder.show(trigger)}, which is below {builder.show(folder)}"
                parts += self._send(pieces, rules.label_for(real_path, root), trigger, why)
        return parts

    def _nested_rules(self, folder: str, trigger: str) -> list[Part]:
        builder, root = self._builder, self._layout.root
        if not (files := tuple(rules.nested_rule_files(builder, folder))):
            return []
        nested_rules = builder.shared(_read_nested_rules, files, root)
        builder.check_later(checks.check_rules, builder, nested_rules, root)
        parts = []
        for rule in nested_rules:
            if rule.parsed.is_always_on:
                view = f"the model views {builder.show(trigger)} below {builder.show(folder)}"
                parts += self._send_rule(rule, trigger, f"{view}, and {rule.parsed.why_always_on}")
            else:
                self._scoped_rules.append(rule)
                self._add_to_probe([rule])
                parts += self._matching_rules([rule], trigger)
        return parts

    def _add_to_probe(self, scoped_rules: Iterable[Rule]) -> None:
        if probe := self._builder.probe:
            probe.scoped_files += [
                ScopedFile(rule.path, dialects.COPILOT_CLI, rule.parsed.patterns, self._layout.root, rule.reminder)
                for rule in scoped_rules
            ]

    def _was_sent(self, path: str, trigger: str) -> bool:
        """Return whether an earlier view sent this file, and record the consequences if it did."""
        builder = self._builder
        if not (sent := self._sent_by_real_path.get(builder.disk.real(path))):
            return False
        mark_same_file(builder, path, sent.path)
        builder.explain_no_effect(trigger, f"{builder.show(sent.trigger)} already loaded {builder.show(sent.path)}")
        return True

    def _send_rule(self, rule: Rule, trigger: str, why: str) -> list[Part]:
        if self._was_sent(rule.path, trigger):
            return []
        imports.point_out_unexpanded(self._builder, rule.path, "a rule")
        return self._send([Piece(rule.path, rule.parsed.document.text)], rule.label, trigger, why, rule.parsed.line)

    def _send(self, pieces: list[Piece], label: str, trigger: str, why: str, line: int | None = None) -> list[Part]:
        builder, path = self._builder, pieces[0].path
        if not pieces[0].text.strip():
            mark_empty(builder, path)
            return []
        self._sent_by_real_path[builder.disk.real(path)] = _SentFile(path, trigger)
        builder.set_status(path, Status.LOADED, f"{why}. {rules.NOT_ON_A_WRITE}", line=line, cause=trigger)
        pieces = [piece._replace(text=escape_xml(piece.text)) for piece in pieces]
        for piece in pieces:
            builder.explain_later(masking.point_out, builder, piece.path, piece.text)
        pieces = [piece._replace(text=masking.masked(piece.text)) for piece in pieces]
        pieces = imports.framed(rules.reminder_opening(label), pieces, rules.REMINDER_CLOSING)
        return main_files.as_parts(builder, "Loaded by attachments", pieces, trigger)


def _read_nested_rules(recorder: Recorder, files: tuple[str, ...], root: str) -> tuple[Rule, ...]:
    nested_rules = []
    for path in files:
        if exclude_if_outside(recorder, path, root):
            continue
        if rule := rules.read(recorder, path, rules.label_for(recorder.disk.real(path), root)):
            nested_rules.append(rule)
            if not rule.parsed.is_always_on:
                reason = (
                    f"it is sent once the model views {rule.parsed.trigger}. Patterns are relative to the git root."
                )
                reason += f" {rules.NOT_ON_A_WRITE}"
                recorder.set_status(path, Status.WAITING, reason, line=rule.parsed.line, text=rule.reminder)
    return tuple(nested_rules)


def exclude_if_outside(recorder: Recorder, path: str, root: str) -> bool:
    """Exclude a nested file that links out of the root, and return whether this one does."""
    report_link(recorder, path)
    is_dangling = recorder.disk.kind(path) is Kind.LINK
    if is_dangling or paths.is_within(recorder.disk.real(path), recorder.disk.real(root)):
        return False
    recorder.set_status(
        path, Status.EXCLUDED, "it links outside the repository, which is not allowed for a nested file."
    )
    return True
