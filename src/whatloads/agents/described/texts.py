"""Sends the files of the `files` and `rules` steps."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from whatloads import paths
from whatloads.agents.described import documents, finding
from whatloads.agents.described.description import Activation, Anchor, Limit, Same, Send, Step, Unit
from whatloads.agents.described.documents import Decision
from whatloads.agents.described.finding import Hit, TextFile
from whatloads.agents.described.imports import Expansion, Piece, ScopedImport
from whatloads.agents.described.places import Places
from whatloads.engine import instruction_files, steps
from whatloads.engine.builtin_parts import tag, tagged
from whatloads.engine.problems import authors, headers, parse_errors, patterns
from whatloads.engine.problems.imports import report_plain_imports
from whatloads.formats.front_matter import ParseError
from whatloads.formats.globs.plain import Bare
from whatloads.formats.text import js_head, without_spans
from whatloads.model import Code, Evidence, Part, Status

_TRIGGERED_LAYER = "On an attachment"
_NAMED_LAYER = "Named in the message"
_INDEX_LAYER = "Rule index"
_WHERE = {
    Anchor.HOME: "it is a personal file, which loads in every project",
    Anchor.SYSTEM: "it is a system-wide file, which loads in every project",
    Anchor.START: "the agent reads it in the working directory",
    Anchor.ROOT: "the agent reads it in the repository's root",
    Anchor.WALK: "the agent reads it in the working directory and in the folders above",
    Anchor.ELSEWHERE: "the agent reads it anywhere in the repository",
}
_MAYBE = "it is not known whether the agent reads it, so it is left out, though it may load."


@dataclass
class Texts:
    """Runs the steps one after another, and collects the parts for each stretch of the prompt."""

    places: Places
    index: list[Part] = field(default_factory=list)
    triggered: list[Part] = field(default_factory=list)
    named: list[Part] = field(default_factory=list)
    _first_files: dict[str, str] = field(default_factory=dict)
    """The first file of each step that has an id."""
    _handled: set[str] = field(default_factory=set)
    _sent_texts: dict[str, str] = field(default_factory=dict)
    _matched_imports: set[str] = field(default_factory=set)
    _last_heading: str = ""

    def run(self, step: Step) -> list[Part]:
        """Return the parts that the step adds to every request."""
        builder = self.places.builder
        hits = finding.find(self.places, step, self._first_files)
        if hits and step.id:
            self._first_files.setdefault(step.id, hits[0].path)
        hits = [hit for hit in {hit.path: hit for hit in hits}.values() if hit.path not in self._handled]
        if step.send is Send.MAYBE:
            self._mark_possible(hits)
            return []
        self._handled.update(hit.path for hit in hits)
        parts = []
        if step.send is Send.PATH:
            self.index += (self._list_path(hit) for hit in hits)
        else:
            for file in finding.read(builder, step, hits):
                parts += self._apply(step, file)
        if not parts or not step.heading:
            return parts
        if step.heading == self._last_heading and not closing_tags(step):
            return parts  # Neighbouring steps share their heading.
        self._last_heading = step.heading
        return [tag(f"{step.heading}\n"), *parts, *closing_tags(step)]

    def explain_nested(self, step: Step, folders: Iterable[str]) -> None:
        """Give a status to the step's files in folders that no attachment has touched."""
        builder = self.places.builder
        names = [self.places.filled(name) for name in step.names]
        for place in step.places:
            if place.anchor is not Anchor.TOUCHED or self.places.why_off(step, place):
                continue
            for folder in folders:
                hits = finding.files_in(builder, step, self.places.at(place, folder), names)
                hits = [hit for hit in finding.picked(builder, step, hits) if not builder.status_of(hit.path)]
                if step.send is Send.MAYBE:
                    self._mark_possible(hits)
                    continue
                reason = f"it applies once the model reads a file under {builder.show(folder)}/."
                for hit in hits:
                    builder.set_status(hit.path, Status.WAITING, reason, evidence=self._evidence(step, hit))

    def _mark_possible(self, hits: list[Hit]) -> None:
        for hit in hits:
            self.places.builder.set_status(hit.path, Status.IGNORED, _MAYBE, evidence=Evidence.ASSUMED)

    def _list_path(self, hit: Hit) -> Part:
        builder = self.places.builder
        reason = "only its path is sent, though the agent may add its text when it edits a file beside it."
        builder.set_status(hit.path, Status.LISTED, reason)
        return builder.entry(_INDEX_LAYER, hit.path, f"- {hit.path}\n", trigger=hit.location.trigger)

    def _evidence(self, step: Step, hit: Hit, *keys: str, is_assumed: bool = False) -> Evidence | None:
        """Record the assumptions on which a file's status rests."""
        assumptions = documents.assumptions_about(step, str(hit.location.place), hit.sought, *keys)
        for assumption in assumptions:
            self.places.builder.assume(assumption)
        return Evidence.ASSUMED if assumptions or is_assumed else None

    def _apply(self, step: Step, file: TextFile) -> list[Part]:
        builder, path, location = self.places.builder, file.path, file.hit.location
        decision = documents.decide(step.modes, file.document.header)
        activation, why, line = decision.mode.then, decision.why, decision.line
        keys = ["globs"] if activation is Activation.GLOB else []
        evidence = self._evidence(step, file.hit, *keys, is_assumed=decision.mode.assumed)
        body = file.document.body
        if step.strip_comments:
            body = without_spans(body, "<!--", "-->").strip()
            file = file._replace(document=file.document._replace(body=body))
        if not body:
            instruction_files.mark_empty(builder, path)
            return []
        builder.check_later(self._check, step, file, decision)
        builder.check_later(self._check_size, step, file)
        signs = self.places.rule_signs
        mentions = documents.mentioned_names(signs, builder.scenario.message)
        mention = next((mentions[name] + name for name in (file.name, finding.stem(path)) if name in mentions), None)
        typed = f"the message contains {signs[0]}{file.name}" if signs else "it is called by name"

        if activation is Activation.OFF:
            reason = f"{why or 'the agent does not use it'}, so it is dropped."
            builder.set_status(path, Status.EXCLUDED, reason, evidence=evidence, line=line, text=body)
        elif activation is Activation.ALWAYS:
            return self._send_always(step, file, why, evidence)
        elif activation is Activation.GLOB:
            self._send_on_match(step, file, evidence)
        elif mention:
            self.named += self._send(step, file, _NAMED_LAYER, f"the message contains {mention}.", evidence)
        elif activation is Activation.LISTED:
            reason = f"{why or 'it is a rule'}, so only its description is sent until the model asks for it."
            builder.set_status(path, Status.LISTED, reason, evidence=evidence, line=line, text=self._framed(step, file))
            entry = self._fill(step.entry, file) + "\n"
            self.index.append(builder.entry(_INDEX_LAYER, path, entry, trigger=location.trigger))
        else:
            reason = f"{why or 'it is a manual rule'}, so it loads only when {typed}."
            builder.set_status(
                path, Status.WAITING, reason, evidence=evidence, line=line, text=self._framed(step, file)
            )
        return []

    def _send_always(self, step: Step, file: TextFile, why: str, evidence: Evidence | None) -> list[Part]:
        builder, location = self.places.builder, file.hit.location
        first = self._sent_texts.setdefault(file.document.body, file.path)
        if step.same in (Same.TEXT, Same.PLACE_AND_TEXT) and first != file.path:
            instruction_files.mark_same_text(builder, file.path, first, file.document.body)
            return []
        if trigger := location.trigger:
            reason = f"{builder.show(trigger)} is under {builder.show(location.holder)}/."
            self.triggered += self._send(step, file, _TRIGGERED_LAYER, reason, evidence, trigger)
            return []
        if step.names_from and step.names_from.are_paths:
            why = f"the setting {step.names_from.key} names it"
        return self._send(step, file, step.title, f"{why or _WHERE[location.place.anchor]}.", evidence)

    def _send_on_match(self, step: Step, file: TextFile, evidence: Evidence | None) -> None:
        assert step.globs
        builder, path, body = self.places.builder, file.path, file.document.body
        scoped = documents.scope_of(step.globs, file.document.header)
        if not scoped.patterns:
            cause = f"it has no patterns under {scoped.key}"
            builder.set_status(path, Status.EXCLUDED, f"{cause}, so no file loads it.", evidence=evidence, text=body)
            error = parse_errors.missing(scoped.line, cause, scoped.key)
            parse_errors.report_borrowed(builder, Code.NEVER_LOADS, path, error, "This rule never loads")
            return
        if warning := step.warn.get(str(file.hit.location.place)):
            builder.notice(warning, path, scoped.line, assumed=True)
        base = self.places.pattern_base(step, file.hit.location)
        framed = self._framed(step, file)
        text = None if step.imports or step.limit else framed
        if match := documents.first_match(self.places, step.globs, path, scoped, base, text):
            reason = self._why_matched(scoped, match)
            parts = self._send(step, file, _TRIGGERED_LAYER, reason, evidence, match.attachment)
            self.triggered += tagged(step.match_tag, parts) if step.match_tag else parts
        else:
            self._mark_waiting(path, scoped, framed, evidence)
        dialect = documents.dialect_of(step.globs)
        if step.globs.bare is Bare.ROOT and builder.is_in_repository(path):

            def matches(pattern: str, name: str) -> bool:
                return dialect.matches((pattern,), base, paths.child(base, name))

            builder.check_later(patterns.top_only, builder, path, scoped.patterns, scoped.line, base, matches)

    def _why_matched(self, scoped: documents.Scoped, match: steps.Match) -> str:
        attachment = self.places.builder.show(match.attachment)
        return f'{scoped.key} "{match.pattern}" (line {scoped.line}) matches {attachment}.'

    def _mark_waiting(
        self, path: str, scoped: documents.Scoped, text: str, evidence: Evidence | None, importer: str | None = None
    ) -> None:
        quoted = steps.quoted(scoped.patterns)
        reason = f"it loads once the model reads a file that matches {quoted} ({scoped.key}, line {scoped.line})."
        self.places.builder.set_status(
            path, Status.WAITING, reason, evidence=evidence, line=scoped.line, cause=importer, text=text
        )

    def _send(
        self,
        step: Step,
        file: TextFile,
        layer: str,
        reason: str,
        evidence: Evidence | None,
        trigger: str | None = None,
    ) -> list[Part]:
        builder = self.places.builder
        expansion = Expansion(self.places, step, file.path, file.document)
        builder.set_status(file.path, Status.LOADED, reason, evidence=evidence, cause=trigger)
        pieces, cut = self._within_limit(step, file, expansion.pieces)
        before, _, after = step.label.partition("{text}")
        parts = []
        for number, piece in enumerate(pieces, 1):
            text = piece.text
            if number == 1:
                text = self._fill(before, file) + text
            is_last = number == len(pieces)
            if is_last:
                text += self._fill(after, file)
            if is_last or not text.endswith("\n"):
                text += "\n"
            parts.append(self._part(step, layer, piece._replace(text=text), trigger, cut if is_last else ""))
        for scoped_import in expansion.scoped:
            self._send_import_on_match(step, file, scoped_import)
        if not step.imports:
            builder.check_later(report_plain_imports, builder, file.path)
        return parts

    def _part(self, step: Step, layer: str, piece: Piece, trigger: str | None, cut: str = "") -> Part:
        builder, note = self.places.builder, ""
        if piece.importer:
            assumption = step.assumed.get("imports")
            if assumption:
                builder.assume(assumption)
            reason = f"{instruction_files.imported_by(builder, piece.importer, piece.line)}."
            evidence = Evidence.ASSUMED if assumption else None
            builder.set_status(piece.path, Status.LOADED, reason, evidence=evidence, cause=piece.importer)
            note = instruction_files.import_note(piece.line)
        return builder.part(layer, piece.path, piece.text, note=note, depth=piece.depth, trigger=trigger, cut=cut)

    def _send_import_on_match(self, step: Step, importer: TextFile, imported: ScopedImport) -> None:
        assert step.globs
        # It is sent apart from its importer, so it is not nested in that file and its cost is its own.
        piece, scoped = imported.piece._replace(text=imported.piece.text + "\n", depth=0), imported.scoped
        base = self.places.pattern_base(step, importer.hit.location)
        match = documents.first_match(self.places, step.globs, piece.path, scoped, base, piece.text)
        if not match:
            self._mark_waiting(piece.path, scoped, piece.text, None, piece.importer)
        elif piece.path not in self._matched_imports:
            self._matched_imports.add(piece.path)
            builder = self.places.builder
            reason = f"{instruction_files.imported_by(builder, piece.importer, piece.line)}, and its "
            reason += self._why_matched(scoped, match)
            builder.set_status(piece.path, Status.LOADED, reason, cause=piece.importer)
            self.triggered.append(self._part(step, _TRIGGERED_LAYER, piece, match.attachment))

    def _within_limit(self, step: Step, file: TextFile, pieces: list[Piece]) -> tuple[list[Piece], str]:
        """Return the pieces that fit the step's limit, and a clause that says what is lost."""
        builder, limit = self.places.builder, step.limit
        whole = "".join(piece.text for piece in pieces)
        kept = _head(whole, limit) if limit else whole
        if limit is None or kept == whole:
            return pieces, ""
        if assumption := step.assumed.get("limit"):
            builder.assume(assumption)
        # Blank lines stand in for the front matter, so that the reported line numbers are those of the file.
        padding = "\n" * (file.document.first_line - 1)
        cut = steps.mark_truncated(builder, file.path, padding + whole, padding + kept, _why_cut(limit))
        self._report_cut(step, limit, file.path, f"The end of this file does not reach the model: {cut}")
        room = len(kept)
        fitting: list[Piece] = []
        for piece in pieces:
            if room > 0 or not fitting:
                fitting.append(piece._replace(text=piece.text[:room]))
            elif piece.importer:
                reason = f"{builder.show(file.path)} is cut before this import."
                builder.set_status(piece.path, Status.EXCLUDED, reason, cause=file.path)
            room -= len(piece.text)
        return fitting, cut

    def _report_cut(self, step: Step, limit: Limit, path: str, effect: str) -> None:
        builder, fix, is_assumed = self.places.builder, "Split it into smaller files.", "limit" in step.assumed
        authors.report(builder, Code.TRUNCATED, path, "size", effect, fix, hint=is_assumed, cause=_why_cut(limit))

    def _check_size(self, step: Step, file: TextFile) -> None:
        """Report a rule that is not sent now, and will be cut when it is."""
        status, body = self.places.builder.status_of(file.path), file.document.body
        loads_later = status is not None and status.status in (Status.WAITING, Status.LISTED)
        if step.limit and loads_later and _head(body, step.limit) != body:
            self._report_cut(step, step.limit, file.path, "When this rule loads, its end does not reach the model")

    def _framed(self, step: Step, file: TextFile) -> str:
        """Return a file's own text as it is sent."""
        return self._fill(step.label, file, text=file.document.body) + "\n"

    def _fill(self, template: str, file: TextFile, **more: str) -> str:
        description = file.document.header.scalar("description") or ""
        shown = paths.relative_if_within(file.path, self.places.start)
        return documents.fill(template, path=shown, name=file.name, description=description.strip(), **more)

    def _check(self, step: Step, file: TextFile, decision: Decision) -> None:
        """Report a rule whose front matter does not do what its author meant."""
        builder, path, mode = self.places.builder, file.path, decision.mode
        if mode.then is Activation.ALWAYS and not mode.key and "*" in file.hit.sought:
            written = headers.of(builder, path).scope()
            if step.globs is None:
                headers.report_any_scope(builder, path, "Remove the patterns, or make this rule a skill.")
            elif headers.is_narrow(documents.scope_of(step.globs, file.document.header).patterns):
                if decision.unmatched_key:
                    headers.report_unscoped(builder, path, _lacks_a_mode(step, decision))
            elif written and written.name not in step.globs.keys:
                is_own = builder.sources.meant_for(builder.naming.root, builder.show(path)) == (builder.agent.id,)
                error = headers.wrong_key(path, written, step.globs.keys[0], may_be_shared=not is_own)
                headers.report_unscoped(builder, path, error)
            elif decision.unmatched_key and decision.line:
                headers.report_unscoped(builder, path, _lacks_a_mode(step, decision), hint=True)
        elif decision.unmatched_key and mode.then in (Activation.OFF, Activation.MANUAL):
            if mode.then is Activation.MANUAL and not mode.assumed:
                return  # This is the documented way to write a manual rule.
            effect = "This rule never loads" if mode.then is Activation.OFF else "This rule never loads by itself"
            error = _lacks_a_mode(step, decision)
            parse_errors.report_borrowed(builder, Code.NEVER_LOADS, path, error, effect, hint=mode.assumed)


def closing_tags(step: Step) -> list[Part]:
    """Return the tag that closes a step's heading, if that is a tag."""
    is_tag = step.heading.startswith("<") and step.heading.endswith(">")
    return [tag(f"</{step.heading[1:]}\n")] if is_tag else []


def _lacks_a_mode(step: Step, decision: Decision) -> ParseError:
    key = decision.unmatched_key
    values = [mode.value for mode in step.modes if mode.key == key and mode.value]
    fix = f"Set `{key}` to {steps.quoted(values)}." if values else f"Add the key `{key}`, with a value."
    return ParseError(decision.line, decision.why, f"missing:{key}", fix)


def _why_cut(limit: Limit) -> str:
    return f"a file is cut at {limit.size:,} {'bytes' if limit.unit is Unit.BYTES else 'characters'}"


def _head(text: str, limit: Limit) -> str:
    """Return as much of a text as fits. A limit in bytes cuts at the end of a line."""
    if limit.unit is Unit.CHARS:
        return js_head(text, limit.size)
    data = text.encode(errors="replace")
    if len(data) <= limit.size:
        return text
    head = data[: limit.size].decode(errors="ignore")
    return head[: head.rfind("\n") + 1] or head
