"""Automaker's own system text. It hands that to another agent, whose loading is not shown here."""

from whatloads import paths
from whatloads.agents.automaker import PROFILE, context_files, ladder, memory
from whatloads.engine import steps
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems import defects
from whatloads.formats.settings import node_json
from whatloads.model import Evidence, Part, Status

_AUTO_LOAD = "autoLoadClaudeMd"


def assemble(builder: ContextBuilder) -> None:
    is_chat = builder.options.get("mode", "chat") == "chat"
    auto_load = _auto_load(builder)
    files = context_files.load(builder)
    # With the setting on, the text is rebuilt from the context files alone, and without CLAUDE.md.
    rebuilt = auto_load if files else None
    context = context_files.entries(builder, files, rebuilt)
    remembered = memory.entries(builder, is_chat=is_chat, dropped_by=rebuilt)

    if auto_load:
        builder.parts.append(placeholder("Claude Code's base prompt"))
    if context:
        builder.parts += _section("Project Context Files", 125, context)
        builder.parts.append(placeholder("Reminder to obey them", 19))
    if remembered:
        builder.parts += _section("Project Memory", 29, remembered)
    if is_chat:
        builder.parts.append(placeholder("Base prompt", 340))
    if builder.scenario.message:
        builder.parts.append(builder.chat(f"{builder.scenario.message}\n"))

    for path in builder.scenario.attachments:
        builder.explain_no_effect(path, "Automaker has no scoped rules or nested files")
    for name in builder.scenario.skills:
        builder.unknown_skill(name, ())
    if is_chat or auto_load:
        builder.notice(
            "The agent behind Automaker probably adds CLAUDE.md, skills and subagents; see claude-code.", guess=True
        )
    builder.assume(
        "The text is shown for Automaker's default provider; its Cursor and OpenCode providers never pass it on."
    )
    builder.credit_link_targets()
    for candidate in builder.unread_candidates():
        path, base = candidate.path, candidate.base
        if builder.agent.id in candidate.readers and base != builder.working_dir:
            builder.set_status(
                path,
                Status.IGNORED,
                "only the start folder's .automaker is "
                f"read{builder.sources.who_reads(builder.agent.id, candidate.readers)}",
            )
    if builder.audit:
        from whatloads.agents.automaker import audit

        audit.report_all(builder, files, auto_load=bool(auto_load), is_chat=is_chat)


def _auto_load(builder: ContextBuilder) -> str | None:
    """What turns the setting on, if anything does. The project's file beats the option."""
    path = paths.child(builder.working_dir, ".automaker/settings.json")
    settings = steps.settings_file(builder, path, node_json)
    if settings is None and builder.audit and builder.disk.kind(path):
        defects.report_void_settings(builder, path, defects.unparsed(builder, path))
    if settings and _AUTO_LOAD in settings:
        return f"{_AUTO_LOAD} in {builder.show(path)}" if settings[_AUTO_LOAD] else None
    return f"the option {_AUTO_LOAD}" if builder.options.get(_AUTO_LOAD) == "true" else None


def _section(title: str, preamble_tokens: int, entries: list[Part]) -> list[Part]:
    return [tag(f"# {title}\n\n"), placeholder("Preamble", preamble_tokens), tag("\n---\n\n"), *entries]


AGENT = Agent(
    profile=PROFILE,
    version="0.9.0",
    evidence=Evidence.SOURCE,
    options=(
        Option("mode", "chat (default) or feature", members=("chat", "feature")),
        Option(_AUTO_LOAD, "the global setting; the project's settings.json beats it", switch=True),
    ),
    definition_option=None,
    message_hint="the task, whose words choose the memory",
    first_file=".automaker/context/rules.md",
    assemble=assemble,
    steps=ladder.STEPS,
)
AGENTS = (AGENT,)
