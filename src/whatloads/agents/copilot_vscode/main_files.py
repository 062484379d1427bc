"""What goes with every request: copilot-instructions.md, AGENTS.md, the CLAUDE files, and text from the settings."""

from whatloads import paths
from whatloads.agents.copilot_vscode import audit_settings, document, ladder
from whatloads.agents.copilot_vscode.block import Inclusion
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine.builder import ContextBuilder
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


def discover(builder: ContextBuilder, workspace: Workspace) -> tuple[list[Inclusion], list[Inclusion]]:
    """The copilot-instructions.md files, and the others."""
    places = [(root, _IN_EACH_ROOT, "a root of the workspace") for root in workspace.roots]
    places += [(builder.machine.home, _IN_HOME, "the user")] if builder.machine.home else []
    found: dict[str, tuple[str, str]] = {}
    lookups = []
    for base, names, whose in places:
        step = ladder.GLOBAL if names is _IN_HOME else ladder.PROJECT
        for name, switch in names.items():
            present = _in_any_case(builder, usual := paths.child(base, name))
            lookups += [(switch != _COPILOT, path, step.title) for path in present or [usual]]
            for path in present:
                if workspace.is_on(switch):
                    found[path] = switch, whose
                else:
                    workspace.exclude(path, switch)

    for _, path, title in sorted(lookups, key=lambda lookup: (lookup[0], dictionary_order(lookup[1]))):
        builder.record_lookup(title, path)

    firsts: dict[str, str] = {}
    for path in sorted(found, key=builder.disk.is_link):
        first = firsts.setdefault(builder.disk.real(path), path)
        if first != path and builder.disk.is_link(path):
            builder.set_status(
                path, Status.SHADOWED, f"it is a link to the same file as {builder.show(first)}.", cause=first
            )
            del found[path]

    groups: tuple[list[Inclusion], list[Inclusion]] = ([], [])
    for path in sorted(found, key=dictionary_order):
        switch, whose = found[path]
        groups[switch != _COPILOT].append(Inclusion(path, f"it is a main file of {whose}, and all of those are sent."))
    return groups


def from_settings(builder: ContextBuilder, workspace: Workspace) -> list[Part]:
    value = workspace.value(_FROM_SETTINGS)
    entries = [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []
    parts = []
    for entry in entries:
        if isinstance(name := entry.get("file"), str):
            path, settings_file = paths.join(builder.working_dir, name), workspace.set_by(_FROM_SETTINGS)
            if builder.audit:
                audit_settings.named_file(builder, settings_file, name, path)
            if not builder.record_lookup(ladder.PROJECT.title, path):
                builder.notice(f"{_FROM_SETTINGS} names {builder.show(path)}, which does not exist.", settings_file)
            elif entry.get("language"):
                builder.set_status(
                    path, Status.EXCLUDED, f"its entry in {builder.show(settings_file)} is for one language only."
                )
            elif (found := document.read(builder, path)) and found.whole:
                builder.set_status(
                    path,
                    Status.LOADED,
                    f"{_FROM_SETTINGS} in {builder.show(settings_file)} names it.",
                    cause=settings_file,
                )
                parts.append(builder.part("From settings", path, f"{found.whole}\n"))
    for entry in entries:
        if isinstance(text := entry.get("text"), str) and text.strip() and not entry.get("language"):
            settings_file = workspace.set_by(_FROM_SETTINGS)
            builder.set_status(settings_file, Status.LOADED, f"{_FROM_SETTINGS} holds text of its own.")
            parts.append(builder.part("From settings", settings_file, f"{text.strip()}\n"))
    return parts


def _in_any_case(builder: ContextBuilder, path: str) -> list[str]:
    folder, wanted = paths.parent(path), paths.name(path).lower()
    return [paths.child(folder, name) for name in builder.disk.names(folder) if name.lower() == wanted]
