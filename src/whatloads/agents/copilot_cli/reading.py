"""What follows when the model views a file: matching rules, then the files of the folders above it."""

import re
from collections.abc import Iterable

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.copilot_cli import imports, ladder, main_files, rules
from whatloads.agents.copilot_cli.document import escaped
from whatloads.agents.copilot_cli.imports import Piece
from whatloads.agents.copilot_cli.layout import SWITCHED_OFF, Layout
from whatloads.agents.copilot_cli.rules import Rule
from whatloads.agents.cost_probe import ScopedFile
from whatloads.agents.flaws.files import flag_link
from whatloads.disk.store import Kind
from whatloads.formats.globs import copilot_cli as globs
from whatloads.formats.globs import dialects
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Part, Status

_LAYER = "Loaded by attachments"
_STEP = ladder.ON_ATTACHMENT.title
_LARGEST_VIEW = 20 * 1024
_CLOSING = "\n</system_reminder>\n"


class Reader:
    def __init__(self, a: Assembly, where: Layout, known: list[Rule], cannot_view: str | None) -> None:
        self._a = a
        self._where = where
        self._cannot_view = cannot_view
        self._scoped = [rule for rule in known if not rule.scope.is_always_on]
        self._in_table = tuple(self._scoped)
        self._visited = set(paths.upward(a.start))
        self._sent: dict[str, tuple[str, str]] = {}
        """For each real file: the path by which it came, and the attachment that brought it."""
        if a.probe:
            a.probe.reach = () if cannot_view or where.instructions_off else (paths.child(where.root, ""),)
            a.probe.nested_names = (*main_files.FIVE_FILES, *rules.RULE_FOLDERS)
            a.probe.nested_cost_key = where.root
            a.probe.refuses = lambda path: a.disk.kind(path) is None
        if not a.situation.attachments:
            self._record_scoped(self._scoped)

    def note_mentions(self) -> None:
        a = self._a
        for written in re.findall(r"(?<!\S)@(\S+)", a.situation.message):
            if a.disk.kind(paths.join(a.start, written)):
                a.notice(f"@{written} in a -p prompt is plain text: it reads no file and brings no rule.")

    def view(self, path: str) -> list[Part]:
        a = self._a
        if why := self._cannot_view or (None if a.disk.kind(path) else "a file that does not exist cannot be viewed"):
            a.idle(path, why)
            return []
        parts = self._contents(path)
        if self._where.instructions_off:
            a.idle(path, SWITCHED_OFF)
        elif path == self._where.root or not paths.is_within(path, self._where.root):
            a.idle(path, "only files below the git root, or without git the start folder, bring instructions")
        else:
            parts += self._matching(self._scoped, path)
            for folder in paths.upward(paths.parent(path), self._where.root):
                if folder not in self._visited:
                    self._visited.add(folder)
                    parts += self._nested_files(folder, path) + self._nested_rules(folder, path)
        return parts

    def judge_unsent(self) -> None:
        if self._a.only_counted and self._a.situation.attachments:
            return
        self._a.once(_judge_waiting, self._in_table, "a table names it, and it is sent once the model views")
        nested = self._scoped[len(self._in_table) :]
        _judge_waiting(self._a, nested, "it is sent once the model views, counting from the git root,")

    def _contents(self, path: str) -> list[Part]:
        a = self._a
        if a.disk.is_file(path) and a.disk.size(path) > _LARGEST_VIEW:
            a.notice("Its own contents are not counted: the model must view a file of over 20 kB in ranges.", path)
            return []
        text = steps.attached_text(a, path)
        return [] if text is None else [a.chat(f"{text}\n", path)]

    def _nested_files(self, folder: str, trigger: str) -> list[Part]:
        a = self._a
        parts = []
        for name in main_files.FIVE_FILES:
            path = main_files.find(a, _STEP, folder, name)
            if not path or leaves_root(a, self._where, path) or self._was_sent(path, trigger):
                continue
            pieces = main_files.read(a, path, paths.parent(a.disk.real(path)), self._where.root)
            if pieces is not None:
                why = f"the model views {a.show(trigger)}, which lies below {a.show(folder)}"
                parts += self._send(pieces, self._label(path), trigger, why)
        return parts

    def _nested_rules(self, folder: str, trigger: str) -> list[Part]:
        a = self._a
        parts = []
        for path in rules.in_rule_folders(a, _STEP, folder):
            if leaves_root(a, self._where, path) or not (rule := rules.read(a, path, self._label(path))):
                continue
            if not rule.scope.is_always_on:
                self._scoped.append(rule)
                self._record_scoped([rule])
                parts += self._matching([rule], trigger)
            else:
                why = f"the model views {a.show(trigger)} below {a.show(folder)}, and {rules.why_always_on(rule.scope)}"
                parts += self._send_rule(rule, trigger, why)
        return parts

    def _label(self, path: str) -> str:
        return rules.path_from(self._a.disk.real(path), self._where.root)

    def _record_scoped(self, scoped: Iterable[Rule]) -> None:
        if probe := self._a.probe:
            for rule in scoped:
                patterns, root = rule.scope.patterns, self._where.root
                probe.scoped_files.append(ScopedFile(rule.path, dialects.COPILOT_CLI, patterns, root, _as_sent(rule)))

    def _matching(self, scoped: Iterable[Rule], trigger: str) -> list[Part]:
        a = self._a
        if a.probe and a.probe.skips_scoped_files:
            return []
        subject = paths.relative(trigger, self._where.root)
        parts = []
        for rule in scoped:
            try:
                if (pattern := globs.first_match(rule.scope.patterns, subject)) is not None:
                    why = f'{rule.scope.key} "{pattern}" (line {rule.scope.line}) matches {a.show(trigger)}'
                    parts += self._send_rule(rule, trigger, why)
            except GlobError as error:
                steps.give_up(a, rule.path, rule.scope.line, error)
        return parts

    def _send_rule(self, rule: Rule, trigger: str, why: str) -> list[Part]:
        if self._was_sent(rule.path, trigger):
            return []
        imports.note_unexpanded(self._a, rule.path, "a rule")
        return self._send([Piece(rule.path, rule.scope.document.whole)], rule.label, trigger, why, rule.scope.line)

    def _was_sent(self, path: str, trigger: str) -> bool:
        a = self._a
        if not (sent := self._sent.get(a.disk.real(path))):
            return False
        rules.same_file(a, path, sent[0])
        a.idle(trigger, f"{a.show(sent[1])} already brought {a.show(sent[0])}")
        return True

    def _send(self, pieces: list[Piece], label: str, trigger: str, why: str, line: int | None = None) -> list[Part]:
        a, path = self._a, pieces[0].path
        if not pieces[0].text.strip():
            a.judge(path, Status.EXCLUDED, "it is empty.")
            return []
        self._sent[a.disk.real(path)] = path, trigger
        a.judge(path, Status.LOADED, f"{why}.", line=line, cause=trigger)
        pieces = [piece._replace(text=escaped(piece.text)) for piece in pieces]
        return main_files.as_parts(a, _LAYER, imports.framed(_opening(label), pieces, _CLOSING), trigger)


def _judge_waiting(a: Assembly, scoped: Iterable[Rule], until: str) -> None:
    for rule in scoped:
        text = _as_sent(rule)
        a.judge(rule.path, Status.WAITING, f"{until} {rules.awaited(rule.scope)}.", line=rule.scope.line, text=text)


def _as_sent(rule: Rule) -> str:
    return _opening(rule.label) + escaped(rule.scope.document.whole) + _CLOSING


def leaves_root(a: Assembly, where: Layout, path: str) -> bool:
    """Gives the verdict if it does."""
    flag_link(a, path)
    if a.disk.kind(path) is Kind.LINK or paths.is_within(a.disk.real(path), a.disk.real(where.root)):
        return False
    a.judge(path, Status.EXCLUDED, "it links out of the repository, which a nested file may not.")
    return True


def _opening(label: str) -> str:
    return f"<system_reminder>\nCustom instructions from {label}. Apply these to any code you write here:\n\n"
