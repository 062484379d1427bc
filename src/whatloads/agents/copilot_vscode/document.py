"""A prompt file as VS Code reads it, and what kind of file its name makes it."""

from functools import lru_cache
from typing import NamedTuple

from whatloads import paths
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_document
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.formats import markdown, vscode_front_matter
from whatloads.formats.front_matter import Header
from whatloads.formats.markdown import Reference
from whatloads.formats.text import BOM, as_utf8, trim
from whatloads.model import Code

_AGENT_FOLDERS = ("/.github/agents", "/.claude/agents", "/.copilot/agents")


class Document(NamedTuple):
    header: Header
    body: str
    whole: str
    """Trimmed, front matter included."""
    hidden_by: str
    """What stands before front matter that VS Code therefore does not see."""


def read(builder: ContextBuilder, path: str) -> Document | None:
    report_link(builder, path, Code.SKILL_DROPPED if kind(path) == "skill" else Code.NEVER_LOADS)
    if not (content := builder.read(path)):
        return None
    if is_document(path):
        report_encoding(builder, path)
    steps.mark_if_garbled(builder, path, content.data)
    found = content.parsed(parse)
    builder.give_up_if_over_limit(path, found.header.fault)
    return found


def links(data: bytes) -> tuple[Reference, ...]:
    text = as_utf8(data)
    body = vscode_front_matter.split(text)[1]
    return tuple(markdown.vscode_links(body, 1 + text.count("\n", 0, len(text) - len(body))))


@lru_cache(maxsize=4096)
def kind(path: str) -> str | None:
    name = paths.name(path)
    if name.endswith(".prompt.md"):
        return "prompt"
    if name.endswith(".instructions.md") or name == "copilot-instructions.md":
        return "rule"
    if name.endswith((".agent.md", ".chatmode.md")):
        return "agent"
    if name.lower() == "skill.md":
        return "skill"
    if name.endswith(".md") and name != "README.md":
        return "agent" if paths.parent(path).endswith(_AGENT_FOLDERS) else "rule" if is_claude_rule(path) else None
    return "json" if name.lower().endswith(".json") else None


def is_claude_rule(path: str) -> bool:
    return "/.claude/rules/" in path


def stem(path: str) -> str:
    name = paths.name(path).removesuffix(".md")
    return name.rpartition(".")[0] if name.endswith((".agent", ".chatmode", ".prompt")) else name


def parse(data: bytes) -> Document:
    text = as_utf8(data)
    header, body = vscode_front_matter.split(text)
    whole = trim(text)
    hidden = whole.startswith("---") and not text.startswith("---")
    above = "a BOM" if text.startswith(BOM) else "a blank line" if "\n" in text.partition("---")[0] else "a space"
    return Document(header, body, whole, above * hidden)
