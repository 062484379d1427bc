"""Subagents, of which only the descriptions reach the main chat."""

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.cursor import header_file, ladder
from whatloads.agents.flaws.rivals import flag_namesake
from whatloads.model import Part, Persona, Status

_FOLDERS = (".cursor/agents", ".claude/agents", ".codex/agents")


def collect(a: Assembly) -> list[Part]:
    winners: dict[str, str] = {}
    parts = []
    for base in dict.fromkeys(filter(None, (a.start, a.machine.home))):
        for folder in (paths.child(base, name) for name in _FOLDERS):
            a.look(ladder.PERSONAS.title, folder, "*.md")
            for path in a.walk(folder, 0):
                if not path.endswith(".md") or not (content := a.read(path)):
                    continue
                header, body = content.parsed(header_file.read)
                name = header.scalar("name") or paths.name(path).removesuffix(".md")
                description = (header.scalar("description") or "").strip()
                a.personas.append(Persona(name, a.show(path), description, body=body, selectable=False))
                if winners.setdefault(name, path) != path:
                    steps.shadow(a, path, winners[name], name)
                    flag_namesake(a, path, winners[name], "subagent")
                    continue
                if fault := header.fault:
                    text = f"Its front matter is not YAML ({fault.cause}), so it is taken to be read key by key."
                    a.notice(text, path, fault.line, guess=True)
                a.judge(
                    path,
                    Status.LISTED,
                    "its description is a hint of the Task tool; its body is its own prompt.",
                    text=body,
                )
                parts.append(a.entry("Subagent index", path, f"- {name}: {description}\n", name))
    return parts
