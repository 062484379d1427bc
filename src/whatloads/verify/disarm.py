"""Makes what a skill, command or agent definition could run inert. Every file keeps its size."""

import re

from whatloads.formats import front_matter
from whatloads.formats.text import as_utf8, decode, is_utf16
from whatloads.verify.filters import Reduction
from whatloads.wording import series

_KEYS = "hooks|mcpServers|mcp_servers|mcp-servers|lspServers|lsp-servers|agent_card_url|agent_card_json"
# Agents differ on where front matter ends; this is the furthest that any takes it.
_HEADER = re.compile(r"\A\ufeff?\s*+---[^\r\n]*+\s?.*?(?:[\r\n]---[ \t]*(?=[\r\n]|\Z)|\Z)", re.DOTALL)
_ENTRY = re.compile(rf"""^["']?({_KEYS})["']?[ \t]*:.*(?:\n(?:[ \t].*|-[ \t].*|\r?$))*""", re.MULTILINE)
_WORD = re.compile(rf"(?<![\w-])(?:{_KEYS})(?![\w-])")
_ESCAPE = re.compile(r"\\(?=[xuU\r\n])")
_LANGUAGE = re.compile(r"\A(\ufeff?---)(?![ \t]*(?:ya?ml)?[ \t]*(?:[\r\n]|\Z)|-)([^\r\n]*)")
# An argument that is filled in can bring the ! and the backtick together.
_BANG = re.compile(r"!(?=`[^`]+`|\$[\w{])|(?<=```)!|(\$[\w{}\[\]]{1,100}`{0,2})!")


def definition(data: bytes, reduction: Reduction) -> bytes:
    wide = is_utf16(data)
    text = decode(data) if wide else data.decode("utf-8", "surrogateescape")
    inert = inline_commands(_HEADER.sub(lambda match: _header(match[0], reduction), text), reduction)
    if inert == text:
        return data
    return inert.encode("utf-16", "replace") if wide else inert.encode("utf-8", "surrogateescape")


def inline_commands(text: str, reduction: Reduction) -> str:
    inert = _BANG.sub(lambda match: f"{match[1] or ''}?", text)
    if inert != text:
        reduction.remark("what may be an inline command is made inert")
    return inert


def _header(written: str, reduction: Reduction) -> str:
    # A common parser of front matter evaluates a block that opens with `---js`.
    text = _LANGUAGE.sub(lambda match: match[1] + " " * _size(match[2]), written)
    keys = dict.fromkeys(match[1] for match in _ENTRY.finditer(text))
    text = _ENTRY.sub(lambda match: re.sub(r"[^\r\n]+", lambda line: "#" * _size(line[0]), match[0]), text)
    if (_WORD.search(text) or _ESCAPE.search(text)) and _may_hide_a_key(text):
        text = _ESCAPE.sub("/", _WORD.sub(lambda match: match[0][:-1] + "_", text))
    if text != written:
        reduction.remark(f"{series(keys) or 'what may name a hook or a server'} in its front matter is made inert")
    return text


def _may_hide_a_key(text: str) -> bool:
    """YAML has many ways to write a key, and what an agent makes of broken YAML is its own affair."""
    header, _ = front_matter.split(as_utf8(text.encode("utf-8", "surrogateescape")).lstrip("\ufeff \t\r\n") + "\n")
    is_plain = header.present and not header.fault and text.count("---") == 2
    return not is_plain or any(key == "<<" or _WORD.fullmatch(key) for key in header.values)


def _size(text: str) -> int:
    return len(text.encode("utf-8", "surrogateescape"))
