"""The system instruction: the base prompt or the user's own, then the global files and the private memory."""

import re
from dataclasses import replace

from whatloads import paths
from whatloads.agents.gemini_cli import ladder
from whatloads.agents.gemini_cli.memory import AtStart
from whatloads.agents.gemini_cli.session import Session
from whatloads.agents.gemini_cli.skills import Skills
from whatloads.agents.gemini_cli.subagents import Agents
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag, tagged
from whatloads.engine.problems import defects
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.files import report_encoding
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.engine.problems.text import lines_matching
from whatloads.formats.text import trim
from whatloads.model import Code, Part, Status

_AGENTS = "${SubAgents}"
_SKILLS = "${AgentSkills}"
_OWN_LAYER = "System prompt"
MOST_INDEXES = 100
_VARIABLE = "GEMINI_SYSTEM_MD"
_SETS_VARIABLE = re.compile(rf"^\s*+(?:export\s++)?{_VARIABLE}\b")


def instruction(
    builder: ContextBuilder, session: Session, memory: AtStart, agents: Agents, skills: Skills
) -> list[Part]:
    own = _own_prompt_file(builder, session)
    text = own and steps.utf8_text(builder, own)
    if own and text:
        report_encoding(builder, own)
    parts = (
        _own_prompt(builder, own, text, agents, skills)
        if own and text is not None
        else _base_prompt(builder, agents, skills)
    )
    parts += _user_memory(session, memory)
    return [
        replace(part, text=re.sub("\n{3,}", "\n\n", part.text)) if "\n\n\n" in part.text else part for part in parts
    ]


def _base_prompt(builder: ContextBuilder, agents: Agents, skills: Skills) -> list[Part]:
    parts = [placeholder("Base prompt", 2400), *agents.index(builder, "Agent index"), *skills.index("Skill index")]
    parts.append(placeholder("Base prompt, continued", 2742))
    return [*parts, placeholder("Base prompt on git", 379)] if builder.disk.git_root(builder.working_dir) else parts


def _own_prompt_file(builder: ContextBuilder, session: Session) -> str | None:
    value = session.variables.get(_VARIABLE, "").strip()
    usual = paths.child(session.project_folder, "system.md")
    path = None
    if value.lower() not in ("", "0", "false"):
        path = usual if value.lower() in ("1", "true") else session.locate(value)
        source = None if _VARIABLE in builder.machine.variables else session.env_file
        line = max(lines_matching(builder, source, _SETS_VARIABLE), default=None) if source and builder.audit else None
        if is_outside := path != usual and leads_out(builder, value, builder.working_dir):
            report_outside(builder, source, value, f"`{_VARIABLE}`", line)
        is_missing = not builder.record_lookup(ladder.SETTINGS.title, path) or builder.disk.is_folder(path)
        if is_missing and (builder.scenario.home or not is_outside):
            builder.notice(
                "Gemini CLI would refuse to start: GEMINI_SYSTEM_MD names this file, which is missing.", path
            )
            why, fix = (
                f"{_VARIABLE} names {builder.show(path)}, which is missing",
                "Create the file, or unset the variable.",
            )
            defects.report_refusal(builder, source, Defect(line, why, f"variable:{_VARIABLE}", fix))
    if path != usual and builder.record_lookup(ladder.SETTINGS.title, usual):
        state = "names another file" if path else "is off" if value else "is not set"
        builder.set_status(
            usual, Status.EXCLUDED, f"it replaces the base prompt only with GEMINI_SYSTEM_MD=1, and that {state}."
        )
        if not value and not session.untrusted:
            message = f"This file replaces the base prompt only for those who set {_VARIABLE}=1."
            fix = f"Write `{_VARIABLE}=1` in .gemini/.env, or move the text to GEMINI.md."
            builder.report(Code.NEVER_LOADS, usual, f"missing:{_VARIABLE}", message, fix, hint=True)
    return path


def _own_prompt(builder: ContextBuilder, path: str, text: str, agents: Agents, skills: Skills) -> list[Part]:
    parts: list[Part] = []
    stretches = re.split(f"({re.escape(_AGENTS)}|{re.escape(_SKILLS)})", f"{trim(text)}\n\n", maxsplit=MOST_INDEXES)
    if _AGENTS in stretches[-1] or _SKILLS in stretches[-1]:
        builder.give_up(path, f"it holds more than the {MOST_INDEXES} indexes that whatloads fills in")
    for stretch in filter(None, stretches):
        if stretch == _AGENTS:
            parts += agents.index(builder, _OWN_LAYER)
        elif stretch == _SKILLS:
            parts += skills.index(_OWN_LAYER)
        else:
            parts.append(builder.part(_OWN_LAYER, path, stretch, note="continued" if parts else ""))
    builder.set_status(path, Status.LOADED, "GEMINI_SYSTEM_MD puts it in place of the base prompt.")
    if _AGENTS not in text:
        agents.leave_unindexed(builder, f"the system prompt {builder.show(path)} holds no {_AGENTS}", path)
    if _SKILLS not in text:
        skills.leave_unindexed(f"the system prompt {builder.show(path)} holds no {_SKILLS}", path)
    return parts


def _user_memory(session: Session, memory: AtStart) -> list[Part]:
    if memory.private:
        opening = tag("--- Private Project Memory Index (private, not committed to repo) ---\n")
        private = [opening, *memory.private, tag("--- End Private Project Memory Index ---\n")]
        both = tagged("global_context", memory.user) + tagged("user_project_memory", private)
        return [tag("---\n\n"), *tagged("loaded_context", both)]
    if not memory.user:
        return []
    heading = tag(f"# Contextual Instructions ({', '.join(session.names)})\n")
    return [heading, placeholder("Text on precedence", 161), *tagged("loaded_context", memory.user)]
