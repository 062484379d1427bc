"""Automaker's own system text. It hands that to another agent, whose loading is not shown here."""

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.automaker import context_files, ladder, memory
from whatloads.agents.flaws import defects
from whatloads.agents.places import who_reads
from whatloads.agents.spec import Agent, Option
from whatloads.agents.vendor_parts import placeholder, tag
from whatloads.formats.settings import node_json
from whatloads.model import Evidence, Part, Status

_AUTO_LOAD = "autoLoadClaudeMd"


def assemble(a: Assembly) -> None:
    is_chat = a.options.get("mode", "chat") == "chat"
    auto_load = _auto_load(a)
    files = context_files.load(a)
    # With the setting on, the text is rebuilt from the context files alone, and without CLAUDE.md.
    rebuilt = auto_load if files else None
    context = context_files.entries(a, files, rebuilt)
    remembered = memory.entries(a, is_chat=is_chat, dropped_by=rebuilt)

    if auto_load:
        a.parts.append(placeholder("Claude Code's base prompt"))
    if context:
        a.parts += _section("Project Context Files", 125, context)
        a.parts.append(placeholder("Reminder to obey them", 19))
    if remembered:
        a.parts += _section("Project Memory", 29, remembered)
    if is_chat:
        a.parts.append(placeholder("Base prompt", 340))
    if a.situation.message:
        a.parts.append(a.chat(f"{a.situation.message}\n"))

    for path in a.situation.attachments:
        a.idle(path, "Automaker has no scoped rules or nested files")
    for name in a.situation.skills:
        a.unknown_skill(name, ())
    if is_chat or auto_load:
        a.notice(
            "The agent behind Automaker probably adds CLAUDE.md, skills and subagents; see claude-code.", guess=True
        )
    a.guess("The text is shown for Automaker's default provider; its Cursor and OpenCode providers never pass it on.")
    a.credit_link_targets()
    for path, place, base in a.unjudged():
        if a.agent.id in place.readers and base != a.start:
            a.judge(
                path,
                Status.IGNORED,
                f"only the start folder's .automaker is read{who_reads(a.agent.id, place.readers)}",
            )
    if a.audit:
        from whatloads.agents.automaker import audit

        audit.flag_all(a, files, auto_load=bool(auto_load), is_chat=is_chat)


def _auto_load(a: Assembly) -> str | None:
    """What turns the setting on, if anything does. The project's file beats the option."""
    path = paths.child(a.start, ".automaker/settings.json")
    settings = steps.settings_file(a, path, node_json)
    if settings is None and a.audit and a.disk.kind(path):
        defects.flag_void_settings(a, path, defects.unparsed(a, path))
    if settings and _AUTO_LOAD in settings:
        return f"{_AUTO_LOAD} in {a.show(path)}" if settings[_AUTO_LOAD] else None
    return f"the option {_AUTO_LOAD}" if a.options.get(_AUTO_LOAD) == "true" else None


def _section(title: str, preamble_tokens: int, entries: list[Part]) -> list[Part]:
    return [tag(f"# {title}\n\n"), placeholder("Preamble", preamble_tokens), tag("\n---\n\n"), *entries]


AGENT = Agent(
    id="automaker",
    version="0.9.0",
    evidence=Evidence.SOURCE,
    options=(
        Option("mode", "chat (default) or feature", members=("chat", "feature")),
        Option(_AUTO_LOAD, "the global setting; the project's settings.json beats it", switch=True),
    ),
    persona_key=None,
    message_hint="the task, whose words choose the memory",
    first_file=".automaker/context/rules.md",
    assemble=assemble,
    steps=ladder.STEPS,
)
