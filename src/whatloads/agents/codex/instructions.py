"""AGENTS.md: the global file, then one file for each folder from the root down, within one budget."""

from whatloads import paths
from whatloads.agents.codex import ladder
from whatloads.agents.codex.config import UNTRUSTED, Config
from whatloads.disk.store import Content, Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import tag
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.engine.problems.rivals import adds_to, report_empty_winner
from whatloads.formats.text import as_utf8, line_count
from whatloads.model import Code, Evidence, Part, Status
from whatloads.wording import plural, series

_OVERRIDE = "AGENTS.override.md"
_NAMES = (_OVERRIDE, "AGENTS.md")
_FALLBACKS = "project_doc_fallback_filenames"
_BUDGET = "project_doc_max_bytes"
PROJECT_LAYER = "Project instructions"


def names(config: Config) -> list[str]:
    """What a project folder's file may be called, strongest first."""
    fallbacks = (name.strip() for name in config.get(_FALLBACKS, []))
    return list(dict.fromkeys((*_NAMES, *(name for name in fallbacks if name.strip(".") and "/" not in name))))


def block(builder: ContextBuilder, config: Config) -> list[Part]:
    users = _global_file(builder, config.home) if config.home else None
    projects = _within_budget(builder, config, _project_files(builder, config))
    parts = []
    if users:
        path, text = users
        parts.append(
            builder.part("Global instructions", path, text + ("\n\n--- project-doc ---\n\n" if projects else "\n"))
        )
    for number, (path, text, cut) in enumerate(projects, 1):
        parts.append(builder.part(PROJECT_LAYER, path, text + ("\n\n" if number < len(projects) else "\n"), cut=cut))
    heading = (
        f"# AGENTS.md instructions for {paths.native(builder.working_dir)}" if projects else "# AGENTS.md instructions"
    )
    return [tag(f"{heading}\n\n<INSTRUCTIONS>\n"), *parts, tag("</INSTRUCTIONS>\n")] if parts else []


def _global_file(builder: ContextBuilder, home: str) -> tuple[str, str] | None:
    found: tuple[str, str] | None = None
    for path in (paths.child(home, name) for name in _NAMES):
        if not builder.record_lookup(ladder.GLOBAL.title, path) or (text := steps.utf8_text(builder, path)) is None:
            continue
        report_encoding(builder, path)
        if found:
            builder.set_status(
                path, Status.SHADOWED, f"{builder.show(found[0])} replaces it.", cause=found[0], text=text
            )
        elif text.strip():
            builder.set_status(
                path, Status.LOADED, "it is the global file, which always loads and is outside the byte budget."
            )
            found = path, text.strip()
        else:
            builder.set_status(path, Status.EXCLUDED, "it is empty.")
    return found


def _project_files(builder: ContextBuilder, config: Config) -> list[tuple[str, Content]]:
    wanted = names(config)
    if (layer := config.source(_FALLBACKS)) and (nested := [name for name in layer.values[_FALLBACKS] if "/" in name]):
        text = f"A fallback name cannot hold a slash, so Codex does not look for {steps.quoted(nested)}."
        builder.notice(text, layer.path, layer.line(_FALLBACKS))
        message = f"{steps.quoted(nested)} is never looked for, because a fallback name cannot hold a slash."
        fix = "Give a plain file name, and move or link the file into the project's folder."
        builder.report(
            Code.IGNORED_SETTING, layer.path, f"type:{_FALLBACKS}", message, fix, line=layer.line(_FALLBACKS)
        )
    winners = []
    for folder in config.folders:
        present = [
            path for name in wanted if builder.record_lookup(ladder.PROJECT.title, path := paths.child(folder, name))
        ]
        files = [path for path in present if builder.disk.kind(path) is Kind.FILE]
        for path in present:
            report_link(builder, path)
            if path not in files:
                builder.read(path)
        if files and (content := builder.read(files[0])):
            winners.append((files[0], content))
            for path in files[1:]:
                _judge_hidden(builder, path, files[0], content)
    return winners


def _judge_hidden(builder: ContextBuilder, path: str, winner: str, winners_content: Content) -> None:
    although = "" if winners_content.parsed(as_utf8).strip() else ", although it is empty"
    reason = f"Codex takes one file from each folder, and {builder.show(winner)} comes first{although}."
    builder.set_status(path, Status.SHADOWED, reason, cause=winner)
    if not builder.audit or not adds_to(builder, path, winner):
        return
    if although:
        report_empty_winner(builder, path, winner)
    elif paths.name(winner) == _OVERRIDE and paths.name(path) in _NAMES:
        shown = builder.show(winner)
        message = f"This file does not reach the model, because {shown} replaces it instead of adding to it."
        builder.report(
            Code.SHADOWED, path, f"by:{shown}", message, f"Copy what should still hold into {shown}.", hint=True
        )


def _within_budget(
    builder: ContextBuilder, config: Config, files: list[tuple[str, Content]]
) -> list[tuple[str, str, str]]:
    """Each file that adds text: its path, that text, and what is cut from it."""
    left = budget = config.get(_BUDGET, 32_768)
    limit = f"the project's files share {plural(budget, 'byte')} ({_BUDGET})"
    sent: list[tuple[str, str, str]] = []
    for path, content in files:
        whole = content.parsed(as_utf8)
        kept = whole if len(content.data) <= left else as_utf8(content.data[:left])
        if config.trust == UNTRUSTED:
            builder.set_status(
                path, Status.EXCLUDED, "the user's settings mark the start folder as untrusted.", text=whole
            )
        elif not whole.strip():
            builder.set_status(path, Status.EXCLUDED, "it is empty.")
        elif not budget:
            builder.set_status(
                path, Status.EXCLUDED, f"{_BUDGET} is 0, which turns the project's files off.", text=whole
            )
        elif not left:
            spender = sent[-1][0]
            reason = f"{limit}, and {builder.show(spender)} took the last of them."
            builder.set_status(path, Status.EXCLUDED, reason, cause=spender, text=whole)
            _report_loss(builder, config, path, f"All of this file is lost, because {reason}", sent)
        elif not kept.strip():
            reason = f"{limit}, and only white space of it fits."
            builder.set_status(path, Status.EXCLUDED, reason, evidence=Evidence.SOURCE, text=whole)
            _report_loss(builder, config, path, f"All of this file is lost, because {reason}", sent)
        else:
            steps.mark_if_garbled(builder, path, content.data)
            report_encoding(builder, path)
            room = f"{limit}, of which {left:,} are left for it" if sent else limit
            if cut := steps.mark_truncated(builder, path, whole, kept, room) if kept != whole else "":
                message = f"This file is cut without notice ({cut}), because {room}."
                _report_loss(builder, config, path, message, sent, line_count(kept))
            sent.append((path, kept, cut))
            builder.set_status(path, Status.LOADED, _why_loaded(config, path))
            left = max(0, left - len(content.data))
    return sent


def _report_loss(
    builder: ContextBuilder, config: Config, path: str, message: str, sent: list[tuple[str, str, str]], line: int = 1
) -> None:
    """A loss that a trusting user has too is flagged before, so where trust is awaited this one ends with it."""
    files = series([*(builder.show(earlier) for earlier, _, _ in sent), "this file"], "or", most=3)
    fix = f"Shorten {files}, or raise `{_BUDGET}` in .codex/config.toml, which counts once a user trusts the project."
    if config.awaiting_trust:
        message = f"Until a user trusts the project, {message[0].lower()}{message[1:]}"
        fix = f"Shorten {files}, or have everyone trust the project."
    builder.report(Code.TRUNCATED, path, "size", message, fix, line=line, hint=bool(config.awaiting_trust))


def _why_loaded(config: Config, path: str) -> str:
    folder = paths.parent(path)
    where = "between the project root and the start folder"
    if folder in (config.root, config.folders[-1]):
        where = "in the project root" if folder == config.root else "in the start folder"
    return f"it lies {where}" + ("." if paths.name(path) in _NAMES else f", and {_FALLBACKS} names it.")
