"""Which rules are sent, and the two texts made of them: the active rules within a budget, and the glob rules."""

from collections.abc import Iterable
from itertools import groupby

from whatloads.agents.praisonai import audit, imports, rules
from whatloads.agents.praisonai.launch import Launch
from whatloads.agents.praisonai.pieces import Origin, Piece, head, text_of
from whatloads.agents.praisonai.rules import Rule
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.globs import praisonai as dialect
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Evidence, Status
from whatloads.wording import capitalised, plural

SYSTEM_BUDGET = 10_000
_MARKER = "\n... (truncated)"


class Rules:
    def __init__(self, builder: ContextBuilder, launch: Launch) -> None:
        self._builder = builder
        self._launch = launch
        found = rules.discover(builder)
        self._scoped = [rule for rule in found if rule.document.activation == "glob"]
        active = sorted((rule for rule in found if rule.is_active), key=lambda rule: -rule.priority)
        self._active_names = {rule.name: rule.path for rule in active}
        self._sections: list[list[Piece]] = []
        # Root files differ from start to start, and an import counts from the start folder.
        for may_differ, run in groupby(active, lambda rule: rule.is_root_file or "@" in rule.document.text):
            alike = tuple(run)
            self._sections += _sections(builder, alike) if may_differ else builder.once(_sections, alike)
        for rule in found:
            if builder.audit:
                audit.rule(builder, rule.path, rule.document, meets_words=launch.repeats_message)
            if not rule.is_active and rule.document.activation != "glob":
                self._judge_manual(rule)

    def within(self, budget: int, what: str) -> list[Piece]:
        """The first rule that does not fit is cut, and all later ones are dropped."""
        limit = f"{what} end at {budget:,} characters"
        pieces: list[Piece] = []
        left = budget
        for at, section in enumerate(self._sections):
            separator = [Piece("\n")] if at else []
            left -= len(separator)
            if (length := len(text_of(section)) + 1) <= left:
                pieces += [*separator, *section, Piece("\n")]
                left -= length
                continue
            room = left - len(_MARKER)
            is_cut = room > len(section[0].text)
            if is_cut:
                pieces += [*separator, *head(section, room, limit), Piece(_MARKER)]
            dropped = self._sections[at + is_cut :]
            losses = ["one rule is cut"] * is_cut + [f"{plural(len(dropped), 'rule')} left out"] * bool(dropped)
            self._builder.notice(f"{capitalised(limit)}: {', and '.join(losses)}.")
            return pieces + [Piece("", p.origin, p.offset, limit) for lost in dropped for p in lost if p.origin]
        return pieces

    def fired_by(self, user_message: str) -> list[Piece]:
        """Glob rules meet the history, which on the first turn holds the message only where that is sent twice."""
        words = dialect.file_words(user_message) if self._scoped else []
        fired: dict[str, tuple[Rule, str]] = {}
        for rule in self._scoped:
            if why := self._why_fired(rule, words):
                first = fired.setdefault(self._builder.disk.real(rule.path), (rule, why))[0]
                if first.path != rule.path:
                    reason = f"it is the same file as {self._builder.show(first.path)}, which is found first."
                    self._builder.set_status(rule.path, Status.SHADOWED, reason, cause=first.path)
        pieces: list[Piece] = []
        for rule, why in sorted(fired.values(), key=lambda pair: -pair[0].priority):
            if section := _section(self._builder, rule, why):
                pieces += [Piece("\n\n"), *section]
        return pieces[1:]

    def idle_for(self, attachment: str) -> None:
        """The usual expectation is that a read fires a glob rule."""
        word = self._builder.show(attachment)
        for rule in self._scoped:
            try:
                if any(dialect.matches(pattern, word) for pattern in rule.document.globs):
                    reason = (
                        f"it fits {self._builder.show(rule.path)}, "
                        "but a read fires no rule; only a name in the chat does"
                    )
                    self._builder.explain_no_effect(attachment, reason)
                    return
            except GlobError as error:
                self._judge_pattern(rule, error)

    def _why_fired(self, rule: Rule, words: list[str]) -> str | None:
        builder, found = self._builder, rule.document
        line = found.lines.get("globs")
        if winner := self._active_names.get(rule.name):
            reason = (
                f'{builder.show(winner)} has the same name, "{rule.name}", and is always on, so this one never fires.'
            )
            builder.set_status(rule.path, Status.SHADOWED, reason, evidence=Evidence.SOURCE, cause=winner)
            report_namesake(builder, rule.path, winner, "rule")
            return None
        if not found.globs:
            reason = "its activation is glob and it has no globs, so it never fires."
            builder.set_status(
                rule.path, Status.EXCLUDED, reason, evidence=Evidence.SOURCE, line=found.lines["activation"]
            )
            return None
        try:
            hit = next(((p, word) for p in found.globs for word in words if dialect.matches(p, word)), None)
        except GlobError as error:
            self._judge_pattern(rule, error)
            if isinstance(error, dialect.InvalidExpressionError) and self._launch.repeats_message:
                builder.notice("PraisonAI would refuse to start: this pattern raises an error.", rule.path, line)
            return None
        if hit and self._launch.repeats_message:
            return f'globs "{hit[0]}" (line {line}) matches the word {hit[1]} in the user message'
        if hit:
            reason = f'globs "{hit[0]}" (line {line}) matches the word {hit[1]}, but on the first turn it fires only '
            reason += "with a model that gets the user message twice (--set model=provider/name)."
        else:
            reason = f"it fires when the conversation names a file that fits {steps.quoted(found.globs)} (line {line})"
            has_braces = any("{" in pattern for pattern in found.globs)
            reason += ", in which braces do not expand." if has_braces else "; reading one is not enough."
        builder.set_status(rule.path, Status.WAITING, reason, line=line, text=found.text[found.start : found.end])
        return None

    def _judge_pattern(self, rule: Rule, error: GlobError) -> None:
        line = rule.document.lines["globs"]
        if isinstance(error, dialect.InvalidExpressionError):
            self._builder.set_status(
                rule.path, Status.BROKEN, f"line {line}: {error}, which fails the request.", line=line
            )
        else:
            steps.give_up(self._builder, rule.path, line, error)

    def _judge_manual(self, rule: Rule) -> None:
        found = rule.document
        if found.fault:
            reason = f"{found.fault}, so the rule silently turns manual and never loads."
            self._builder.set_status(rule.path, Status.BROKEN, reason, line=found.fault.line)
            return
        line = found.lines["activation"]
        meaning = "" if found.activation == "manual" else " is not always, ai_decision or glob, and so"
        reason = f'activation "{found.activation[:40]}" (line {line}){meaning} never loads by itself.'
        self._builder.set_status(
            rule.path, Status.EXCLUDED, reason, line=line, text=found.text[found.start : found.end]
        )


def _sections(builder: ContextBuilder, active: Iterable[Rule]) -> list[list[Piece]]:
    return [section for rule in active if (section := _section(builder, rule, _why_active(rule)))]


def _section(builder: ContextBuilder, rule: Rule, why: str) -> list[Piece]:
    line = rule.document.lines.get("globs") if not rule.is_active else None
    origin = Origin(rule.path, rule.document.text, why, line=line)
    pieces = imports.body(builder, rule, origin)
    return [Piece(rule.heading, origin), *pieces] if pieces else []


def _why_active(rule: Rule) -> str:
    found = rule.document
    if found.has_hidden_header:
        return f"{rule.found_as}, always on, as a BOM hides its front matter"
    if found.activation == "ai_decision":
        return f"{rule.found_as}, and ai_decision loads without any decision"
    for key in ("globs", "paths", "applyTo", "alwaysApply"):
        if key in found.lines:
            return f'{rule.found_as}, and {key} (line {found.lines[key]}) scopes nothing: only "activation: glob" does'
    return rule.found_as
