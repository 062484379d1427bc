"""Subagents, of which only the descriptions reach the main chat."""

from whatloads import paths
from whatloads.agents.cursor import header_file, ladder
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.rivals import report_namesake
from whatloads.model import AgentDefinition, Part, Status

_FOLDERS = (".cursor/agents", ".claude/agents", ".codex/agents")


def collect(builder: ContextBuilder) -> list[Part]:
    winners: dict[str, str] = {}
    parts = []
    for base in dict.fromkeys(filter(None, (builder.working_dir, builder.machine.home))):
        for folder in (paths.child(base, name) for name in _FOLDERS):
            builder.record_lookup(ladder.AGENT_DEFINITIONS.title, folder, "*.md")
            for path in builder.walk(folder, 0):
                if not path.endswith(".md") or not (content := builder.read(path)):
                    continue
                header, body = content.parsed(header_file.read)
                name = header.scalar("name") or paths.name(path).removesuffix(".md")
                description = (header.scalar("description") or "").strip()
                builder.agent_definitions.append(
                    AgentDefinition(name, builder.show(path), description, body=body, selectable=False)
                )
                if winners.setdefault(name, path) != path:
                    steps.shadow(builder, path, winners[name], name)
                    report_namesake(builder, path, winners[name], "subagent")
                    continue
                if fault := header.fault:
                    text = f"Its front matter is not YAML ({fault.cause}), so it is taken to be read key by key."
                    builder.notice(text, path, fault.line, guess=True)
                builder.set_status(
                    path,
                    Status.LISTED,
                    "its description is a hint of the Task tool; its body is its own prompt.",
                    text=body,
                )
                parts.append(builder.entry("Subagent index", path, f"- {name}: {description}\n", name))
    return parts
