"""What goes with every request: copilot-instructions.md, AGENTS.md, the CLAUDE files, and text from the settings."""

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.copilot_vscode import audit_settings, document, ladder
from whatloads.agents.copilot_vscode.block import Inclusion
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.formats.text import dictionary_order
from whatloads.model import Part, Status

_COPILOT = "github.copilot.chat.codeGeneration.useInstructionFiles"
_CLAUDE = "chat.useClaudeMdFile"
_IN_EACH_ROOT = {
    ".github/copilot-instructions.md": _COPILOT,
    "AGENTS.md": "chat.useAgentsMdFile",
    "CLAUDE.md": _CLAUDE,
    "CLAUDE.local.md": _CLAUDE,
    ".claude/CLAUDE.md": _CLAUDE,
}
_IN_HOME = {".copilot/copilot-instructions.md": _COPILOT, ".claude/CLAUDE.md": _CLAUDE}
_FROM_SETTINGS = "github.copilot.chat.codeGeneration.instructions"


def discover(a: Assembly, workspace: Workspace) -> tuple[list[Inclusion], list[Inclusion]]:
    """The copilot-instructions.md files, and the others."""
    places = [(root, _IN_EACH_ROOT, "a root of the workspace") for root in workspace.roots]
    places += [(a.machine.home, _IN_HOME, "the user")] if a.machine.home else []
    found: dict[str, tuple[str, str]] = {}
    rungs = []
    for base, names, whose in places:
        step = ladder.GLOBAL if names is _IN_HOME else ladder.PROJECT
        for name, switch in names.items():
            present = _in_any_case(a, usual := paths.child(base, name))
            rungs += [(switch != _COPILOT, path, step.title) for path in present or [usual]]
            for path in present:
                if workspace.is_on(switch):
                    found[path] = switch, whose
                else:
                    workspace.exclude(path, switch)

    for _, path, title in sorted(rungs, key=lambda rung: (rung[0], dictionary_order(rung[1]))):
        a.look(title, path)

    firsts: dict[str, str] = {}
    for path in sorted(found, key=a.disk.is_link):
        first = firsts.setdefault(a.disk.real(path), path)
        if first != path and a.disk.is_link(path):
            a.judge(path, Status.SHADOWED, f"it is a link to the same file as {a.show(first)}.", cause=first)
            del found[path]

    groups: tuple[list[Inclusion], list[Inclusion]] = ([], [])
    for path in sorted(found, key=dictionary_order):
        switch, whose = found[path]
        groups[switch != _COPILOT].append(Inclusion(path, f"it is a main file of {whose}, and all of those are sent."))
    return groups


def from_settings(a: Assembly, workspace: Workspace) -> list[Part]:
    value = workspace.value(_FROM_SETTINGS)
    entries = [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []
    parts = []
    for entry in entries:
        if isinstance(name := entry.get("file"), str):
            path, settings_file = paths.join(a.start, name), workspace.set_by(_FROM_SETTINGS)
            if a.audit:
                audit_settings.named_file(a, settings_file, name, path)
            if not a.look(ladder.PROJECT.title, path):
                a.notice(f"{_FROM_SETTINGS} names {a.show(path)}, which does not exist.", settings_file)
            elif entry.get("language"):
                a.judge(path, Status.EXCLUDED, f"its entry in {a.show(settings_file)} is for one language only.")
            elif (found := document.read(a, path)) and found.whole:
                a.judge(
                    path, Status.LOADED, f"{_FROM_SETTINGS} in {a.show(settings_file)} names it.", cause=settings_file
                )
                parts.append(a.part("From settings", path, f"{found.whole}\n"))
    for entry in entries:
        if isinstance(text := entry.get("text"), str) and text.strip() and not entry.get("language"):
            settings_file = workspace.set_by(_FROM_SETTINGS)
            a.judge(settings_file, Status.LOADED, f"{_FROM_SETTINGS} holds text of its own.")
            parts.append(a.part("From settings", settings_file, f"{text.strip()}\n"))
    return parts


def _in_any_case(a: Assembly, path: str) -> list[str]:
    folder, wanted = paths.parent(path), paths.name(path).lower()
    return [paths.child(folder, name) for name in a.disk.names(folder) if name.lower() == wanted]
