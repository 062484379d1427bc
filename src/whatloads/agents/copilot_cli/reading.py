"""What follows when the model views a file: matching rules, then the files of the folders above it."""

import re
from collections.abc import Iterable

from whatloads import paths
from whatloads.agents.copilot_cli import imports, ladder, main_files, rules
from whatloads.agents.copilot_cli.document import escaped
from whatloads.agents.copilot_cli.imports import Piece
from whatloads.agents.copilot_cli.layout import SWITCHED_OFF, Layout
from whatloads.agents.copilot_cli.rules import Rule
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import ScopedFile
from whatloads.engine.problems.files import report_link
from whatloads.formats.globs import copilot_cli as globs
from whatloads.formats.globs import dialects
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Part, Status

_LAYER = "Loaded by attachments"
_STEP = ladder.ON_ATTACHMENT.title
_LARGEST_VIEW = 20 * 1024
_CLOSING = "\n</system_reminder>\n"


class Reader:
    def __init__(self, builder: ContextBuilder, where: Layout, known: list[Rule], cannot_view: str | None) -> None:
        self._builder = builder
        self._where = where
        self._cannot_view = cannot_view
        self._scoped = [rule for rule in known if not rule.scope.is_always_on]
        self._in_table = tuple(self._scoped)
        self._visited = set(paths.upward(builder.working_dir))
        self._sent: dict[str, tuple[str, str]] = {}
        """For each real file: the path by which it came, and the attachment that brought it."""
        if builder.probe:
            builder.probe.reach = () if cannot_view or where.instructions_off else (paths.child(where.root, ""),)
            builder.probe.nested_names = (*main_files.FIVE_FILES, *rules.RULE_FOLDERS)
            builder.probe.nested_cost_key = where.root
            builder.probe.refuses = lambda path: builder.disk.kind(path) is None
        if not builder.scenario.attachments:
            self._record_scoped(self._scoped)

    def note_mentions(self) -> None:
        builder = self._builder
        for written in re.findall(r"(?<!\S)@(\S+)", builder.scenario.message):
            if builder.disk.kind(paths.join(builder.working_dir, written)):
                builder.notice(f"@{written} in a -p prompt is plain text: it reads no file and brings no rule.")

    def view(self, path: str) -> list[Part]:
        builder = self._builder
        if why := self._cannot_view or (
            None if builder.disk.kind(path) else "a file that does not exist cannot be viewed"
        ):
            builder.explain_no_effect(path, why)
            return []
        parts = self._contents(path)
        if self._where.instructions_off:
            builder.explain_no_effect(path, SWITCHED_OFF)
        elif path == self._where.root or not paths.is_within(path, self._where.root):
            builder.explain_no_effect(
                path, "only files below the git root, or without git the start folder, bring instructions"
            )
        else:
            parts += self._matching(self._scoped, path)
            for folder in paths.upward(paths.parent(path), self._where.root):
                if folder not in self._visited:
                    self._visited.add(folder)
                    parts += self._nested_files(folder, path) + self._nested_rules(folder, path)
        return parts

    def judge_unsent(self) -> None:
        if self._builder.only_counted and self._builder.scenario.attachments:
            return
        self._builder.once(_judge_waiting, self._in_table, "a table names it, and it is sent once the model views")
        nested = self._scoped[len(self._in_table) :]
        _judge_waiting(self._builder, nested, "it is sent once the model views, counting from the git root,")

    def _contents(self, path: str) -> list[Part]:
        builder = self._builder
        if builder.disk.is_file(path) and builder.disk.size(path) > _LARGEST_VIEW:
            builder.notice(
                "Its own contents are not counted: the model must view a file of over 20 kB in ranges.", path
            )
            return []
        text = steps.attached_text(builder, path)
        return [] if text is None else [builder.chat(f"{text}\n", path)]

    def _nested_files(self, folder: str, trigger: str) -> list[Part]:
        builder = self._builder
        parts = []
        for name in main_files.FIVE_FILES:
            path = main_files.find(builder, _STEP, folder, name)
            if not path or leaves_root(builder, self._where, path) or self._was_sent(path, trigger):
                continue
            pieces = main_files.read(builder, path, paths.parent(builder.disk.real(path)), self._where.root)
            if pieces is not None:
                why = f"the model views {builder.show(trigger)}, which lies below {builder.show(folder)}"
                parts += self._send(pieces, self._label(path), trigger, why)
        return parts

    def _nested_rules(self, folder: str, trigger: str) -> list[Part]:
        builder = self._builder
        parts = []
        for path in rules.in_rule_folders(builder, _STEP, folder):
            if leaves_root(builder, self._where, path) or not (rule := rules.read(builder, path, self._label(path))):
                continue
            if not rule.scope.is_always_on:
                self._scoped.append(rule)
                self._record_scoped([rule])
                parts += self._matching([rule], trigger)
            else:
                why = (
                    f"the model views {builder.show(trigger)} below {builder.show(folder)}, "
                    f"and {rules.why_always_on(rule.scope)}"
                )
                parts += self._send_rule(rule, trigger, why)
        return parts

    def _label(self, path: str) -> str:
        return rules.path_from(self._builder.disk.real(path), self._where.root)

    def _record_scoped(self, scoped: Iterable[Rule]) -> None:
        if probe := self._builder.probe:
            for rule in scoped:
                patterns, root = rule.scope.patterns, self._where.root
                probe.scoped_files.append(ScopedFile(rule.path, dialects.COPILOT_CLI, patterns, root, _as_sent(rule)))

    def _matching(self, scoped: Iterable[Rule], trigger: str) -> list[Part]:
        builder = self._builder
        if builder.probe and builder.probe.skips_scoped_files:
            return []
        subject = paths.relative(trigger, self._where.root)
        parts = []
        for rule in scoped:
            try:
                if (pattern := globs.first_match(rule.scope.patterns, subject)) is not None:
                    why = f'{rule.scope.key} "{pattern}" (line {rule.scope.line}) matches {builder.show(trigger)}'
                    parts += self._send_rule(rule, trigger, why)
            except GlobError as error:
                steps.give_up(builder, rule.path, rule.scope.line, error)
        return parts

    def _send_rule(self, rule: Rule, trigger: str, why: str) -> list[Part]:
        if self._was_sent(rule.path, trigger):
            return []
        imports.note_unexpanded(self._builder, rule.path, "a rule")
        return self._send([Piece(rule.path, rule.scope.document.whole)], rule.label, trigger, why, rule.scope.line)

    def _was_sent(self, path: str, trigger: str) -> bool:
        builder = self._builder
        if not (sent := self._sent.get(builder.disk.real(path))):
            return False
        rules.same_file(builder, path, sent[0])
        builder.explain_no_effect(trigger, f"{builder.show(sent[1])} already brought {builder.show(sent[0])}")
        return True

    def _send(self, pieces: list[Piece], label: str, trigger: str, why: str, line: int | None = None) -> list[Part]:
        builder, path = self._builder, pieces[0].path
        if not pieces[0].text.strip():
            builder.set_status(path, Status.EXCLUDED, "it is empty.")
            return []
        self._sent[builder.disk.real(path)] = path, trigger
        builder.set_status(path, Status.LOADED, f"{why}.", line=line, cause=trigger)
        pieces = [piece._replace(text=escaped(piece.text)) for piece in pieces]
        return main_files.as_parts(builder, _LAYER, imports.framed(_opening(label), pieces, _CLOSING), trigger)


def _judge_waiting(builder: ContextBuilder, scoped: Iterable[Rule], until: str) -> None:
    for rule in scoped:
        text = _as_sent(rule)
        builder.set_status(
            rule.path, Status.WAITING, f"{until} {rules.awaited(rule.scope)}.", line=rule.scope.line, text=text
        )


def _as_sent(rule: Rule) -> str:
    return _opening(rule.label) + escaped(rule.scope.document.whole) + _CLOSING


def leaves_root(builder: ContextBuilder, where: Layout, path: str) -> bool:
    """Gives the verdict if it does."""
    report_link(builder, path)
    if builder.disk.kind(path) is Kind.LINK or paths.is_within(builder.disk.real(path), builder.disk.real(where.root)):
        return False
    builder.set_status(path, Status.EXCLUDED, "it links out of the repository, which a nested file may not.")
    return True


def _opening(label: str) -> str:
    return f"<system_reminder>\nCustom instructions from {label}. Apply these to any code you write here:\n\n"
