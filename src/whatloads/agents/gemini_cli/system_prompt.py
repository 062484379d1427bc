"""The system instruction: the base prompt or a custom one, then the user's context files and private memory."""

import re
from dataclasses import replace

from whatloads import paths
from whatloads.agents.gemini_cli import SYSTEM_PROMPT, lookup_groups
from whatloads.agents.gemini_cli.agent_definitions import Subagents
from whatloads.agents.gemini_cli.context_files import LoadedAtStart
from whatloads.agents.gemini_cli.pieces import collapse_blank_lines
from whatloads.agents.gemini_cli.session import Session
from whatloads.agents.gemini_cli.skills import Skills
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag, tagged
from whatloads.engine.instruction_files import PLAIN_TEXT
from whatloads.engine.interactive import is_interactive
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.engine.problems.text import lines_matching
from whatloads.engine.scanning import read_file
from whatloads.engine.settings import refuse_to_start
from whatloads.formats.front_matter import ParseError
from whatloads.formats.text import trim
from whatloads.model import Code, Part, Status

MOST_INDEXES = 100
CUSTOM_LAYER = "System prompt"

_AGENT_INDEX = "${SubAgents}"
_SKILL_INDEX = "${AgentSkills}"
_ANY_INDEX = re.compile(f"({re.escape(_AGENT_INDEX)}|{re.escape(_SKILL_INDEX)})")
_VARIABLE = "GEMINI_SYSTEM_MD"
_SETS_VARIABLE = re.compile(rf"^\s*+(?:export\s++)?{_VARIABLE}\b")


def instruction(
    builder: ContextBuilder, session: Session, at_start: LoadedAtStart, subagents: Subagents, skills: Skills
) -> list[Part]:
    parts = opening(builder, session, subagents, skills)
    return parts + [replace(part, text=collapse_blank_lines(part.text)) for part in user_context(session, at_start)]


def opening(builder: ContextBuilder, session: Session, subagents: Subagents, skills: Skills) -> list[Part]:
    """Return the base prompt or the custom one, with the indexes in it."""
    path = _find_custom_prompt(builder, session)
    text = read_file(builder, path, PLAIN_TEXT) if path else None
    if path and text is not None:
        return _custom_prompt(builder, path, text, subagents, skills)
    return _base_prompt(builder, subagents, skills)


def _base_prompt(builder: ContextBuilder, subagents: Subagents, skills: Skills) -> list[Part]:
    start = placeholder("Base prompt", 2420 if is_interactive(builder) else 2400)
    parts = [start, *subagents.index("Agent index"), *skills.index("Skill index")]
    parts.append(placeholder("Base prompt, continued", 2742))
    if builder.disk.git_root(builder.working_dir):
        parts.append(placeholder("Base prompt on git", 379))
    return parts


def _find_custom_prompt(builder: ContextBuilder, session: Session) -> str | None:
    """Return the file that GEMINI_SYSTEM_MD puts in place of the base prompt."""
    value = session.variables.get(_VARIABLE, "").strip()
    default_path = paths.child(builder.working_dir, SYSTEM_PROMPT.pattern)
    path = None
    if value.lower() not in ("", "0", "false"):
        path = default_path if value.lower() in ("1", "true") else session.resolve(value)
        is_outside = path != default_path and leads_out(builder, value, builder.working_dir)
        _check_custom_prompt(builder, session, path, value, is_outside=is_outside)
    if path == default_path or not builder.record_lookup(lookup_groups.SETTINGS.title, default_path):
        return path

    if path:
        state = "names another file"
    elif value:
        state = "is off"
    elif session.why_untrusted:
        state = f"is not set; no env file can set it, because {session.why_untrusted}"
    else:
        state = "is not set"
    reason = f"it replaces the base prompt only with {_VARIABLE}=1, and that {state}."
    builder.set_status(default_path, Status.EXCLUDED, reason)
    if not value and not session.why_untrusted:
        effect = f"This file replaces the base prompt only for those who set {_VARIABLE}=1"
        fix = f"Write `{_VARIABLE}=1` in .gemini/.env, or move the text to GEMINI.md."
        builder.report(Code.NEVER_LOADS, default_path, f"missing:{_VARIABLE}", effect, fix, hint=True)
    return path


def _check_custom_prompt(builder: ContextBuilder, session: Session, path: str, value: str, *, is_outside: bool) -> None:
    """Report a custom prompt that is missing or lies outside the repository, at the env file that names it."""
    env_file = None if _VARIABLE in builder.machine.variables else session.env_file
    line = max(lines_matching(builder, env_file, _SETS_VARIABLE), default=None) if env_file else None
    if is_outside:
        report_outside(builder, env_file, value, f"`{_VARIABLE}`", line)
    is_missing = not builder.record_lookup(lookup_groups.SETTINGS.title, path) or builder.disk.is_folder(path)
    may_be_hidden = is_outside and not builder.scenario.home
    if is_missing and not may_be_hidden:
        cause = f"{_VARIABLE} names {builder.show(path)}, which is missing"
        error = ParseError(line, cause, f"variable:{_VARIABLE}", "Create the file, or unset the variable.")
        refuse_to_start(builder, error, env_file)


def _custom_prompt(builder: ContextBuilder, path: str, text: str, subagents: Subagents, skills: Skills) -> list[Part]:
    stretches = _ANY_INDEX.split(collapse_blank_lines(f"{trim(text)}\n\n"), maxsplit=MOST_INDEXES)
    if _ANY_INDEX.search(stretches[-1]):
        builder.give_up(path, f"it contains more than the {MOST_INDEXES} indexes that whatloads fills in")
    parts: list[Part] = []
    for stretch in filter(None, stretches):
        if stretch == _AGENT_INDEX:
            parts += subagents.index(CUSTOM_LAYER)
        elif stretch == _SKILL_INDEX:
            parts += skills.index(CUSTOM_LAYER)
        else:
            parts.append(builder.part(CUSTOM_LAYER, path, stretch, note="continued" if parts else ""))
    builder.set_status(path, Status.LOADED, f"{_VARIABLE} makes it replace the base prompt.")
    if _AGENT_INDEX not in text:
        subagents.mark_unlisted(path, f"the system prompt {builder.show(path)} does not contain {_AGENT_INDEX}")
    if _SKILL_INDEX not in text and not builder.chat_kind.subagent:  # A subagent gets an index of its own.
        skills.mark_unlisted(path, f"the system prompt {builder.show(path)} does not contain {_SKILL_INDEX}")
    return parts


def user_context(session: Session, at_start: LoadedAtStart) -> list[Part]:
    """Frame the user's own context files. The frame differs when there is a private memory too."""
    if at_start.private_memory:
        private_memory = [
            tag("--- Private Project Memory Index (private, not committed to repo) ---\n"),
            *at_start.private_memory,
            tag("--- End Private Project Memory Index ---\n"),
        ]
        both = tagged("global_context", at_start.user) + tagged("user_project_memory", private_memory)
        return [tag("---\n\n"), *tagged("loaded_context", both)]
    if not at_start.user:
        return []
    heading = tag(f"# Contextual Instructions ({', '.join(session.file_names)})\n")
    return [heading, placeholder("Text on precedence", 161), *tagged("loaded_context", at_start.user)]
