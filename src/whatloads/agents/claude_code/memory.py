"""Auto memory: the top of one MEMORY.md."""

import re

from whatloads import paths
from whatloads.agents.claude_code import framing, ladder
from whatloads.agents.claude_code.document import document
from whatloads.agents.claude_code.launch import Launch
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.problems.files import report_encoding
from whatloads.formats.text import js_head, js_length, trim, whole_lines
from whatloads.model import Part, Status

_MOST_LINES = 200
_MOST_CHARACTERS = 25_000
_LONGEST_QUOTE = 80
_VARIABLE = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"


def why_off(launch: Launch) -> str | None:
    variable = launch.is_on(_VARIABLE)
    if variable is None and launch.settings.strongest("autoMemoryEnabled") is False:
        return f"autoMemoryEnabled in {launch.settings.who_sets('autoMemoryEnabled')}"
    return launch.safe or (_VARIABLE if variable else None)


def load(builder: ContextBuilder, launch: Launch) -> list[Part]:
    folder = _folder(builder, launch)
    if not folder or not builder.record_lookup(ladder.MEMORY.title, path := paths.child(folder, "MEMORY.md")):
        return []
    if switch := launch.files_off or why_off(launch):
        builder.set_status(path, Status.EXCLUDED, f"{switch} turns auto memory off.")
        return []
    if not (content := builder.read(path)):
        return []
    steps.mark_if_garbled(builder, path, content.data)
    report_encoding(builder, path)
    text = trim(content.parsed(document).text)
    if not text:
        builder.set_status(path, Status.EXCLUDED, "it has no text besides front matter and comments.")
        return []
    kept = whole_lines("\n".join(text.split("\n", _MOST_LINES)[:_MOST_LINES]), _MOST_CHARACTERS)
    framed = framing.as_start_file(path, "memory", "> " + kept.replace("\n", "\n> "))
    builder.set_status(path, Status.LOADED, "it is this project's auto memory.")
    if kept == text:
        return [builder.part("Memory", path, framed)]

    cut = framing.mark_truncated(
        builder, path, text, kept, f"memory keeps {_MOST_LINES} lines and {_MOST_CHARACTERS:,} characters"
    )
    first_lost = text[len(kept) :].lstrip("\n").partition("\n")[0]
    if js_length(first_lost) > _LONGEST_QUOTE:
        head = js_head(first_lost, _LONGEST_QUOTE - 1)
        first_lost = (head.rpartition(" ")[0] or head) + "…"
    return [
        builder.part("Memory", path, framed, cut=cut),
        placeholder("Warning of the cut, which quotes the first lost line", 55),
        builder.part("Memory", path, f'> "{first_lost}"\n', note="quoted in the warning"),
    ]


def _folder(builder: ContextBuilder, launch: Launch) -> str | None:
    chosen = launch.settings.strongest("autoMemoryDirectory") or ""
    if paths.is_absolute(chosen) or chosen.startswith("~/"):
        return builder.naming.locate(chosen)
    if builder.probe and launch.config and not launch.git_root:
        builder.probe.varies_by_folder = True  # Outside git, each working directory has a memory of its own.
    slug = re.sub(r"[^A-Za-z0-9]", "-", launch.project_key)
    return launch.config and f"{launch.config}/projects/{slug}/memory"
