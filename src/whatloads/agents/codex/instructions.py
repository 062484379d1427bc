"""Loads AGENTS.md: the global file, then one file for each folder from the root down, within one budget."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents.codex import AGENTS_MD, OVERRIDE_MD, PROFILE, lookup_groups
from whatloads.agents.codex.config import UNTRUSTED, Config
from whatloads.disk.store import Content, Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import tag
from whatloads.engine.instruction_files import PLAIN_TEXT, mark_empty
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.engine.problems.rivals import adds_to, report_empty_winner
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import read_file
from whatloads.formats.text import as_utf8, line_count
from whatloads.model import Code, Evidence, Part, Status
from whatloads.wording import capitalised, plural, series

_PROJECT_LAYER = "Project instructions"
_DEFAULT_NAMES = (OVERRIDE_MD.pattern, AGENTS_MD.pattern)
FALLBACKS_KEY = "project_doc_fallback_filenames"
_BUDGET_KEY = "project_doc_max_bytes"
_DEFAULT_BUDGET = 32_768


class _SentFile(NamedTuple):
    path: str
    text: str
    cut: str = ""
    """What is lost at its end."""


class _Loss(NamedTuple):
    """A file that does not fit into the budget."""

    path: str
    effect: str
    """A clause, which begins in lower case."""
    cause: str
    earlier_files: tuple[_SentFile, ...]
    line: int = 1


def file_names(config: Config) -> list[str]:
    """Return the names that a project folder's file may have, the strongest first."""
    return list(dict.fromkeys((*_DEFAULT_NAMES, *fallback_names(config))))


def fallback_names(config: Config) -> list[str]:
    names = [name.strip() for name in config.get(FALLBACKS_KEY, [])]
    return [name for name in names if name.strip(".") and "/" not in name]


def sent_project_files(builder: ContextBuilder) -> list[str]:
    """Return the project's instruction files that are in the prompt so far."""
    return [builder.naming.locate(part.path) for part in builder.parts if part.path and part.layer == _PROJECT_LAYER]


def load(builder: ContextBuilder, config: Config) -> list[Part]:
    global_file = _global_file(builder, config.home) if config.home else None
    _explain_usual_home(builder, config)
    _report_invalid_fallbacks(builder, config)
    project_files = _within_budget(builder, config, _one_file_per_folder(builder, config))
    if not global_file and not project_files:
        return []

    heading = "# AGENTS.md instructions"
    if project_files:
        heading += f" for {paths.native(builder.working_dir)}"
    parts = [tag(f"{heading}\n\n<INSTRUCTIONS>\n")]
    if global_file:
        separator = "\n\n--- project-doc ---\n\n" if project_files else "\n"
        parts.append(builder.part("Global instructions", global_file.path, global_file.text + separator))
    for file in project_files:
        separator = "\n" if file is project_files[-1] else "\n\n"
        parts.append(builder.part(_PROJECT_LAYER, file.path, file.text + separator, cut=file.cut))
    return [*parts, tag("</INSTRUCTIONS>\n")]


def _global_file(recorder: Recorder, codex_home: str) -> _SentFile | None:
    winner: _SentFile | None = None
    for name in _DEFAULT_NAMES:
        path = paths.child(codex_home, name)
        if not recorder.record_lookup(lookup_groups.GLOBAL.title, path):
            continue
        text = read_file(recorder, path, PLAIN_TEXT)
        if text is None:
            continue
        if winner:
            reason = f"{recorder.show(winner.path)} replaces it."
            recorder.set_status(path, Status.SHADOWED, reason, cause=winner.path, text=text)
        elif text.strip():
            reason = "it is the global file, which always loads and is outside the byte budget."
            recorder.set_status(path, Status.LOADED, reason)
            winner = _SentFile(path, text.strip())
        else:
            mark_empty(recorder, path)
    return winner


def _explain_usual_home(recorder: Recorder, config: Config) -> None:
    """Explain the global files in `~/.codex` if CODEX_HOME names another folder."""
    if not recorder.machine.home or not config.home:
        return
    usual_home = paths.child(recorder.machine.home, PROFILE.dot_folder)
    if recorder.disk.real(usual_home) == recorder.disk.real(config.home):
        return
    reason = f"CODEX_HOME moves the global file to {recorder.show(config.home)}."
    for name in _DEFAULT_NAMES:
        if recorder.disk.is_file(paths.child(usual_home, name)):
            recorder.set_status(paths.child(usual_home, name), Status.IGNORED, reason)


def _report_invalid_fallbacks(recorder: Recorder, config: Config) -> None:
    layer = config.layer_with(FALLBACKS_KEY)
    with_slash = [name for name in config.get(FALLBACKS_KEY, []) if "/" in name]
    if not layer or not with_slash:
        return
    names, line = steps.quoted(with_slash), layer.line(FALLBACKS_KEY)
    recorder.notice(f"A fallback name cannot contain a slash, so Codex does not look for {names}.", layer.path, line)
    effect, cause = f"{names} is never looked for", "a fallback name cannot contain a slash"
    fix = "Give a plain file name, and move or link the file into the project's folder."
    for name in _DEFAULT_NAMES:
        if recorder.disk.is_file(paths.child(config.root, name)):
            fix = f"Copy the text into {name}: a fallback name is used only in a folder that lacks that file."
            break
    recorder.report(Code.IGNORED_SETTING, layer.path, f"type:{FALLBACKS_KEY}", effect, fix, cause=cause, line=line)


def _one_file_per_folder(builder: ContextBuilder, config: Config) -> dict[str, Content]:
    """Return each folder's first file, from the root down. It wins even if it is empty."""
    names = file_names(config)
    winners = {}
    for folder in config.folders:
        files = []
        for name in names:
            path = paths.child(folder, name)
            if not builder.record_lookup(lookup_groups.PROJECT.title, path):
                continue
            report_link(builder, path)
            if builder.disk.kind(path) is Kind.FILE:
                files.append(path)
            else:
                builder.read(path)  # This fails, and gives the path a status that says why.
        if files and (content := builder.read(files[0])):
            winner, *losers = files
            winners[winner] = content
            for loser in losers:
                _mark_shadowed(builder, loser, winner, is_winner_empty=not content.parsed(as_utf8).strip())
    return winners


def _mark_shadowed(builder: ContextBuilder, loser: str, winner: str, *, is_winner_empty: bool) -> None:
    reason = f"Codex takes one file from each folder, and {builder.show(winner)} comes first"
    if is_winner_empty:
        reason += ", although it is empty"
    builder.set_status(loser, Status.SHADOWED, f"{reason}.", cause=winner)
    builder.check_later(_report_shadowed, builder, loser, winner, is_winner_empty)


def _report_shadowed(recorder: Recorder, loser: str, winner: str, is_winner_empty: bool) -> None:
    if not adds_to(recorder, loser, winner):
        return
    if is_winner_empty:
        report_empty_winner(recorder, loser, winner)
    elif (paths.name(winner), paths.name(loser)) == _DEFAULT_NAMES:
        shown = recorder.show(winner)
        effect, cause = "This file does not reach the model", f"{shown} replaces it instead of adding to it"
        fix = f"Copy what should still apply into {shown}."
        recorder.report(Code.SHADOWED, loser, f"by:{shown}", effect, fix, cause=cause, hint=True, related=winner)


def _within_budget(builder: ContextBuilder, config: Config, files: dict[str, Content]) -> list[_SentFile]:
    bytes_left = budget = config.get(_BUDGET_KEY, _DEFAULT_BUDGET)
    limit = f"the project's files share {plural(budget, 'byte')} ({_BUDGET_KEY})"
    sent: list[_SentFile] = []
    losses: list[_Loss] = []
    for path, content in files.items():
        whole = content.parsed(as_utf8)
        kept = whole if len(content.data) <= bytes_left else as_utf8(content.data[:bytes_left])
        if config.trust_level == UNTRUSTED:
            reason = "the user's settings mark the working directory as untrusted."
            builder.set_status(path, Status.EXCLUDED, reason, text=whole)
        elif not whole.strip():
            mark_empty(builder, path)
        elif not budget:
            reason = f"{_BUDGET_KEY} is 0, which turns the project's files off."
            builder.set_status(path, Status.EXCLUDED, reason, text=whole)
        elif not bytes_left:
            cause = f"{limit}, and {builder.show(sent[-1].path)} took the last of them"
            builder.set_status(path, Status.EXCLUDED, f"{cause}.", cause=sent[-1].path, text=whole)
            losses.append(_Loss(path, "all of this file is lost", cause, tuple(sent)))
        elif not kept.strip():
            cause = f"{limit}, and only white space of it fits"
            builder.set_status(path, Status.EXCLUDED, f"{cause}.", evidence=Evidence.SOURCE, text=whole)
            losses.append(_Loss(path, "all of this file is lost", cause, tuple(sent)))
        else:
            # The encoding matters only for a file that is sent, so `read_file` would report too much.
            steps.mark_if_garbled(builder, path, content.data)
            report_encoding(builder, path)
            cut = ""
            if kept != whole:
                cause = f"{limit}, of which {bytes_left:,} are left for it" if sent else limit
                cut = steps.mark_truncated(builder, path, whole, kept, cause)
                effect = f"this file is cut without notice ({cut})"
                losses.append(_Loss(path, effect, cause, tuple(sent), line_count(kept)))
            builder.set_status(path, Status.LOADED, _why_loaded(config, path))
            sent.append(_SentFile(path, kept, cut))
            bytes_left = max(0, bytes_left - len(content.data))
    for loss in losses:
        builder.check_later(_report_loss, builder, config, loss)
    return sent


def _report_loss(recorder: Recorder, config: Config, loss: _Loss) -> None:
    """This runs after `check_as_if_trusted`. While trust is awaited, a loss that is still unreported ends with it."""
    files = series([*(recorder.show(file.path) for file in loss.earlier_files), "this file"], "or", most=3)
    effect, is_hint = capitalised(loss.effect), bool(config.awaiting_trust)
    if config.awaiting_trust:
        effect = f"Until a user trusts the project, {loss.effect}"
        remedy = "have everyone trust the project"
    else:
        remedy = f"raise `{_BUDGET_KEY}` in .codex/config.toml, which applies once a user trusts the project"
    fix = f"Shorten {files}, or {remedy}."
    recorder.report(Code.TRUNCATED, loss.path, "size", effect, fix, cause=loss.cause, line=loss.line, hint=is_hint)


def _why_loaded(config: Config, path: str) -> str:
    folder = paths.parent(path)
    if folder == config.root:
        reason = "it is in the project root"
    elif folder == config.folders[-1]:
        reason = "it is in the working directory"
    else:
        reason = "it is between the project root and the working directory"
    if paths.name(path) not in _DEFAULT_NAMES:
        reason += f", and {FALLBACKS_KEY} names it"
    return f"{reason}."
