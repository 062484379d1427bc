"""Decides which rules are sent, and makes the two texts of them: the always-on rules and the triggered glob rules."""

from itertools import groupby
from typing import NamedTuple

from whatloads.agents.praisonai import checks, discovery, imports
from whatloads.agents.praisonai.imports import MAX_RULE_LENGTH
from whatloads.agents.praisonai.launch import Launch
from whatloads.agents.praisonai.pieces import Origin, Piece, SizeLimit, strip, text_of, truncate
from whatloads.agents.praisonai.rule_file import Rule
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import mark_same_file
from whatloads.engine.problems import authors, parse_errors
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.recorder import Recorder
from whatloads.formats.globs import praisonai as globs
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Code, Evidence, Status
from whatloads.wording import capitalised, plural

_BUDGET_MARKER = "\n... (truncated)"
_BUDGET_FIX = "Shorten this file or those before it, or give the rules that matter most a higher `priority`."
_RULE_LIMIT = SizeLimit(f"a rule is cut at {MAX_RULE_LENGTH:,} characters, imports included")
_RULE_MARKER = f"\n\n... (truncated, exceeded {MAX_RULE_LENGTH} char limit)"
_KEPT_OF_A_LONG_RULE = 11_950


class _Triggered(NamedTuple):
    rule: Rule
    why: str


class RulesEngine:
    """A block is the text of one rule in the prompt: its heading and its body."""

    def __init__(self, builder: ContextBuilder, launch: Launch) -> None:
        self._builder = builder
        self._launch = launch
        rules = tuple(discovery.discover(builder))
        builder.check_later(checks.check_rules, builder, rules, launch.repeats_message)
        self._scoped = [rule for rule in rules if rule.file.is_scoped]
        always_on = sorted((rule for rule in rules if rule.file.is_always_on), key=lambda rule: -rule.priority)
        self._always_on_by_name = {rule.name: rule for rule in always_on}
        self._blocks = _always_on_blocks(builder, always_on)
        for rule in rules:
            if not rule.file.is_always_on and not rule.file.is_scoped:
                _mark_manual(builder, rule)

    def always_on_within(self, budget: int, subject: str) -> list[Piece]:
        """Return the always-on rules. The first that does not fit is cut, and all later ones are dropped.

        `subject` names this copy of the rules in a sentence.
        """
        limit = SizeLimit(f"{subject} are cut at {budget:,} characters", _BUDGET_FIX)
        pieces: list[Piece] = []
        room = budget
        for index, block in enumerate(self._blocks):
            separator = [Piece("\n")] if index else []
            room -= len(separator)
            length = len(text_of(block)) + len("\n")
            if length > room:
                return pieces + self._overflow(self._blocks[index:], separator, room, limit)
            pieces += [*separator, *block, Piece("\n")]
            room -= length
        return pieces

    def _overflow(self, blocks: list[list[Piece]], separator: list[Piece], room: int, limit: SizeLimit) -> list[Piece]:
        """Cut the first block if more than its heading fits, and drop the others."""
        pieces, losses, dropped = [], [], blocks
        heading = blocks[0][0]
        room -= len(_BUDGET_MARKER)
        if room > len(heading.text):
            pieces = [*separator, *truncate(blocks[0], room, limit), Piece(_BUDGET_MARKER)]
            losses.append("one rule is cut")
            dropped = blocks[1:]
        if dropped:
            losses.append(f"{plural(len(dropped), 'rule')} left out")
        self._builder.notice(f"{capitalised(limit.description)}: {', and '.join(losses)}.")
        for block in dropped:
            pieces += [Piece("", piece.origin, piece.offset, limit) for piece in block if piece.origin]
        return pieces

    def triggered_by(self, user_message: str) -> list[Piece]:
        """Return the glob rules that a file name in the message triggers.

        The agent matches them against the history. On the first turn, that holds the message only if it is sent twice.
        """
        builder = self._builder
        words = globs.file_words(user_message) if self._scoped else []
        by_real_path: dict[str, _Triggered] = {}
        for rule in self._scoped:
            if why := self._why_triggered(rule, words):
                first = by_real_path.setdefault(builder.disk.real(rule.path), _Triggered(rule, why)).rule
                mark_same_file(builder, rule.path, first.path)
        pieces: list[Piece] = []
        for rule, why in sorted(by_real_path.values(), key=lambda triggered: -triggered.rule.priority):
            origin = Origin(rule.path, rule.file.text, why, line=rule.file.lines.get("globs"))
            if block := _block_with_imports(builder, rule, origin):
                pieces += [Piece("\n\n"), *block] if pieces else block
        return pieces

    def explain_read(self, attachment: str) -> None:
        """Say that reading a file does not trigger a glob rule that it matches, since most users expect it to."""
        builder = self._builder
        word = builder.show(attachment)
        for rule in self._scoped:
            try:
                if any(globs.matches(pattern, word) for pattern in rule.file.globs):
                    shown = builder.show(rule.path)
                    why = f"it matches {shown}, but a read triggers no rule; only a name in the chat does"
                    builder.explain_no_effect(attachment, why)
                    return
            except GlobError as error:
                _mark_bad_pattern(builder, rule, error)

    def _why_triggered(self, rule: Rule, words: list[str]) -> str | None:
        """Return why a glob rule is sent. If it is not, give it its status."""
        builder, file = self._builder, rule.file
        if winner := self._always_on_by_name.get(rule.name):
            shown = builder.show(winner.path)
            reason = f'{shown} has the same name, "{rule.name}", and is always on, so this one never loads.'
            builder.set_status(rule.path, Status.SHADOWED, reason, evidence=Evidence.SOURCE, cause=winner.path)
            report_namesake(builder, rule.path, winner.path, "rule")
            return None
        if not file.globs:
            reason = "its activation is glob and it has no globs, so it never loads."
            builder.set_status(
                rule.path, Status.EXCLUDED, reason, evidence=Evidence.SOURCE, line=file.lines["activation"]
            )
            return None
        line = file.lines.get("globs")
        try:
            match = _describe_first_match(rule, words)
        except GlobError as error:
            _mark_bad_pattern(builder, rule, error)
            if isinstance(error, globs.InvalidExpressionError) and self._launch.repeats_message:
                builder.notice("PraisonAI would refuse to start: this pattern raises an error.", rule.path, line)
            return None
        if match and self._launch.repeats_message:
            return f"{match} in the user message"
        if match:
            reason = f"{match}, but on the first turn it loads only "
            reason += "with a model that gets the user message twice (--set model=provider/name)."
        else:
            reason = (
                f"it loads when the conversation names a file that matches {steps.quoted(file.globs)} (line {line})"
            )
            has_braces = any("{" in pattern for pattern in file.globs)
            reason += ", in which braces do not expand." if has_braces else "; reading one is not enough."
        builder.set_status(rule.path, Status.WAITING, reason, line=line, text=file.body)
        return None


def _describe_first_match(rule: Rule, words: list[str]) -> str | None:
    for pattern in rule.file.globs:
        for word in words:
            if globs.matches(pattern, word):
                return f'globs "{pattern}" (line {rule.file.lines.get("globs")}) matches the word {word}'
    return None


def _mark_bad_pattern(recorder: Recorder, rule: Rule, error: GlobError) -> None:
    line = rule.file.lines["globs"]
    if isinstance(error, globs.InvalidExpressionError):  # `checks.check_rules` reports the problem.
        recorder.set_status(rule.path, Status.BROKEN, f"line {line}: {error}, which fails the request.", line=line)
    else:
        steps.give_up(recorder, rule.path, line, error)


def _mark_manual(recorder: Recorder, rule: Rule) -> None:
    path, file = rule.path, rule.file
    if file.error:
        reason = f"{file.error}, so the rule silently becomes manual and never loads."
        recorder.set_status(path, Status.BROKEN, reason, line=file.error.line)
        parse_errors.report_borrowed(recorder, Code.NEVER_LOADS, path, file.error, "This rule never loads")
        return
    line = file.lines["activation"]
    subject = f"activation {file.quoted_activation} (line {line})"
    if file.activation != "manual":
        subject += " is not always, ai_decision or glob, and so"
        cause = "its `activation` is none of always, glob, ai_decision and manual"
        fix = "Set `activation` to `always` or `glob`."
        authors.report(
            recorder, Code.NEVER_LOADS, path, "type:activation", "This rule never loads", fix, line, cause=cause
        )
    recorder.set_status(path, Status.EXCLUDED, f"{subject} never loads by itself.", line=line, text=file.body)


def _always_on_blocks(builder: ContextBuilder, rules: list[Rule]) -> list[list[Piece]]:
    # An import counts from the working directory, so its rule cannot be shared between scenarios. Root files differ
    # between working directories more often than rule folders do, so each kind is shared on its own.
    blocks = []
    for (may_import, _), run in groupby(rules, lambda rule: ("@" in rule.file.text, rule.is_root_file)):
        if may_import:
            blocks += [_block_with_imports(builder, rule, _always_on_origin(rule)) for rule in run]
        else:
            blocks += builder.shared(_blocks_without_imports, tuple(run))
    return [block for block in blocks if block]


def _always_on_origin(rule: Rule) -> Origin:
    file, why = rule.file, rule.why_read
    scope_keys = [key for key in ("globs", "paths", "applyTo", "alwaysApply") if key in file.lines]
    if file.has_header_behind_bom:
        why += ", always on, because a BOM hides its front matter"
    elif file.activation == "ai_decision":
        why += ", and ai_decision loads without any decision"
    elif scope_keys:
        why += f', and {scope_keys[0]} (line {file.lines[scope_keys[0]]}) scopes nothing: only "activation: glob" does'
    return Origin(rule.path, file.text, why)


def _blocks_without_imports(recorder: Recorder, rules: tuple[Rule, ...]) -> list[list[Piece]]:
    blocks = []
    for rule in rules:
        origin = _always_on_origin(rule)
        start, end = _sent_range(rule)
        blocks.append(_block(recorder, rule, origin, [Piece(origin.text[start:end], origin, start)]))
    return blocks


def _block_with_imports(builder: ContextBuilder, rule: Rule, origin: Origin) -> list[Piece]:
    return _block(builder, rule, origin, imports.expand(builder, rule, origin, *_sent_range(rule)))


def _sent_range(rule: Rule) -> tuple[int, int]:
    """Return the offsets of the body. A root file that is all front matter is sent whole."""
    if rule.is_root_file and rule.file.body_start == rule.file.body_end:
        return 0, len(rule.file.text)
    return rule.file.body_start, rule.file.body_end


def _block(recorder: Recorder, rule: Rule, origin: Origin, body: list[Piece]) -> list[Piece]:
    """Cut and trim a rule's body, and put its heading above it. A rule without text has an empty block."""
    if sum(len(piece.text) for piece in body) > MAX_RULE_LENGTH:
        body = [*truncate(body, _KEPT_OF_A_LONG_RULE, _RULE_LIMIT), Piece(_RULE_MARKER)]
    body = strip(body)
    if not any(piece.text for piece in body):
        recorder.set_status(rule.path, Status.EXCLUDED, "it has no text.")
        return []
    return [Piece(rule.heading, origin), *body]
