"""Auto memory: the top of one MEMORY.md."""

import re

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.claude_code import framing, ladder
from whatloads.agents.claude_code.document import document
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.flaws.files import flag_encoding
from whatloads.agents.vendor_parts import placeholder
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


def load(a: Assembly, launch: Launch) -> list[Part]:
    folder = _folder(a, launch)
    if not folder or not a.look(ladder.MEMORY.title, path := paths.child(folder, "MEMORY.md")):
        return []
    if switch := launch.files_off or why_off(launch):
        a.judge(path, Status.EXCLUDED, f"{switch} turns auto memory off.")
        return []
    if not (content := a.read(path)):
        return []
    steps.judge_if_garbled(a, path, content.data)
    flag_encoding(a, path)
    text = trim(content.parsed(document).text)
    if not text:
        a.judge(path, Status.EXCLUDED, "it has no text besides front matter and comments.")
        return []
    kept = whole_lines("\n".join(text.split("\n", _MOST_LINES)[:_MOST_LINES]), _MOST_CHARACTERS)
    framed = framing.as_start_file(path, "memory", "> " + kept.replace("\n", "\n> "))
    a.judge(path, Status.LOADED, "it is this project's auto memory.")
    if kept == text:
        return [a.part("Memory", path, framed)]

    cut = framing.judge_cut(
        a, path, text, kept, f"memory keeps {_MOST_LINES} lines and {_MOST_CHARACTERS:,} characters"
    )
    first_lost = text[len(kept) :].lstrip("\n").partition("\n")[0]
    if js_length(first_lost) > _LONGEST_QUOTE:
        head = js_head(first_lost, _LONGEST_QUOTE - 1)
        first_lost = (head.rpartition(" ")[0] or head) + "…"
    return [
        a.part("Memory", path, framed, cut=cut),
        placeholder("Warning of the cut, which quotes the first lost line", 55),
        a.part("Memory", path, f'> "{first_lost}"\n', note="quoted in the warning"),
    ]


def _folder(a: Assembly, launch: Launch) -> str | None:
    chosen = launch.settings.strongest("autoMemoryDirectory") or ""
    if paths.is_absolute(chosen) or chosen.startswith("~/"):
        return a.naming.locate(chosen)
    if a.probe and launch.config and not launch.git_root:
        a.probe.varies_by_folder = True  # Outside git, each working directory has a memory of its own.
    slug = re.sub(r"[^A-Za-z0-9]", "-", launch.project_key)
    return launch.config and f"{launch.config}/projects/{slug}/memory"
