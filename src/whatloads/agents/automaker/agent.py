"""Builds Automaker's own system text. Automaker hands that to another agent, whose loading is not shown here."""

from whatloads.agents.automaker import PROFILE, SETTINGS, checks, context_files, lookup_groups, memory, unread
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems import parse_errors
from whatloads.engine.settings import name_unmodelled, read_settings
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import node_json
from whatloads.model import Evidence, Part

_AUTO_LOAD = "autoLoadClaudeMd"
_UNMODELLED = {
    "customSubagents": "add subagents to the agent behind Automaker",
    "phaseModelOverrides": "choose a Cursor or OpenCode model, which gets neither context nor memory",
}


def assemble(builder: ContextBuilder) -> None:
    is_chat = builder.options.get("mode", "chat") == "chat"
    auto_load = _what_turns_on_auto_load(builder)
    if auto_load:
        builder.parts.append(placeholder("Claude Code's base prompt"))

    files = context_files.read(builder)
    # With the setting on, Automaker rebuilds the text from the context files alone, without CLAUDE.md and memory.
    rebuilt_by = auto_load if files else None
    if context_parts := context_files.load(builder, files, claude_md_dropped_by=rebuilt_by):
        builder.parts += _section("Project Context Files", context_parts, preamble_tokens=125)
        builder.parts.append(placeholder("Reminder to obey them", 19))
    if memory_parts := memory.load(builder, is_chat=is_chat, dropped_by=rebuilt_by):
        builder.parts += _section("Project Memory", memory_parts, preamble_tokens=29)

    if is_chat:
        builder.parts.append(placeholder("Base prompt", 340))
    if builder.scenario.message:
        builder.parts.append(builder.chat(f"{builder.scenario.message}\n"))

    for path in builder.scenario.attachments:
        builder.explain_no_effect(path, "Automaker has no scoped rules or nested files")
    for name in builder.scenario.skills:
        builder.unknown_skill(name, ())
    if is_chat or auto_load:
        text = "The agent behind Automaker probably adds CLAUDE.md, skills and subagents; see claude-code."
        builder.notice(text, assumed=True)
    builder.assume(
        "The text is shown for Automaker's default provider; its Cursor and OpenCode providers never pass it on."
    )
    builder.credit_link_targets()
    unread.explain(builder, sdk_reads_claude_md=is_chat or bool(auto_load))
    builder.check_later(checks.check_files, builder, files)
    if not auto_load and not (files and is_chat):
        builder.check_later(checks.check_root_files, builder, files)


def _what_turns_on_auto_load(builder: ContextBuilder) -> str | None:
    """Name the place that turns the setting on, for use in a sentence. The project's file beats the option."""
    path = SETTINGS.folder_in(builder.working_dir)
    settings = read_settings(builder, path, node_json)
    if isinstance(settings, ParseError):
        parse_errors.report_void_settings(builder, path, settings)
    elif settings:
        name_unmodelled(builder, path, {key: value for key, value in settings.items() if value}, _UNMODELLED)
        if _AUTO_LOAD in settings:
            return f"{_AUTO_LOAD} in {builder.show(path)}" if settings[_AUTO_LOAD] else None
    return f"the option {_AUTO_LOAD}" if builder.options.get(_AUTO_LOAD) == "true" else None


def _section(title: str, parts: list[Part], *, preamble_tokens: int) -> list[Part]:
    return [tag(f"# {title}\n\n"), placeholder("Preamble", preamble_tokens), tag("\n---\n\n"), *parts]


AGENT = Agent(
    profile=PROFILE,
    version="0.9.0",
    evidence=Evidence.SOURCE,
    options=(
        Option("mode", "chat (default) or feature", members=("chat", "feature")),
        Option(_AUTO_LOAD, "the global setting; the project's settings.json overrides it", switch=True),
    ),
    definition_option=None,
    message_hint="the task; its words decide which memory files load",
    first_file=".automaker/context/rules.md",
    assemble=assemble,
    lookup_groups=lookup_groups.ALL,
)
AGENTS = (AGENT,)
