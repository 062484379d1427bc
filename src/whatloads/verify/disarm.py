"""Disables the hooks, servers and inline commands in a skill, command or agent definition.

Every replacement has the same size as the text that it replaces, because agents cut files at size limits.
"""

import re
from collections.abc import Callable

from whatloads.formats import front_matter
from whatloads.formats.text import as_utf8, decode, is_utf16
from whatloads.verify.filters import FilterState
from whatloads.wording import series

_UNSAFE_KEYS = "hooks|mcpServers|mcp_servers|mcp-servers|lspServers|lsp-servers|agent_card_url|agent_card_json"
# Agents differ on where front matter ends. This pattern reaches as far as any of them reads.
_FRONT_MATTER = re.compile(r"\A\ufeff?\s*+---[^\r\n]*+\s?.*?(?:[\r\n]---[ \t]*(?=[\r\n]|\Z)|\Z)", re.DOTALL)
# This matches an unsafe top-level key together with the lines of its value.
_UNSAFE_ENTRY = re.compile(rf"""^["']?({_UNSAFE_KEYS})["']?[ \t]*:.*(?:\n(?:[ \t].*|-[ \t].*|\r?$))*""", re.MULTILINE)
_UNSAFE_WORD = re.compile(rf"(?<![\w-])(?:{_UNSAFE_KEYS})(?![\w-])")
# A YAML escape can spell a key, as in "h\x6foks".
_YAML_ESCAPE = re.compile(r"\\(?=[xuU\r\n])")
# This matches a language other than YAML after the opening `---`.
_LANGUAGE_TAG = re.compile(r"\A(\ufeff?---)(?![ \t]*(?:ya?ml)?[ \t]*(?:[\r\n]|\Z)|-)([^\r\n]*)")
# This matches the `!` of an inline command. A `!` beside a placeholder such as `$1` counts too, because filling in the
# argument can bring the `!` and a backtick together.
_COMMAND_MARKER = re.compile(r"!(?=`[^`]+`|\$[\w{])|(?<=```)!|(\$[\w{}\[\]]{1,100}`{0,2})!")


def definition_file(data: bytes, state: FilterState) -> bytes:
    """Disarms the front matter and the body of a Markdown file."""
    return _in_same_encoding(data, lambda text: inline_commands(_with_safe_front_matter(text, state), state))


def other_markdown(data: bytes, state: FilterState) -> bytes:
    """Disarms only the front matter. A setting can name any folder as one of agent definitions."""
    return _in_same_encoding(data, lambda text: _with_safe_front_matter(text, state))


def _with_safe_front_matter(text: str, state: FilterState) -> str:
    return _FRONT_MATTER.sub(lambda match: _disarm_front_matter(match[0], state), text)


def _in_same_encoding(data: bytes, change: Callable[[str], str]) -> bytes:
    text = decode(data) if is_utf16(data) else data.decode("utf-8", "surrogateescape")
    disarmed = change(text)
    if disarmed == text:
        return data
    if is_utf16(data):
        return disarmed.encode("utf-16", "replace")
    return disarmed.encode("utf-8", "surrogateescape")


def inline_commands(text: str, state: FilterState) -> str:
    """Replaces the `!` of everything that could become an inline command with `?`."""
    disarmed = _COMMAND_MARKER.sub(lambda match: f"{match[1] or ''}?", text)
    if disarmed != text:
        state.add_note("disabled what may be an inline command")
    return disarmed


def _disarm_front_matter(original: str, state: FilterState) -> str:
    # A common front matter parser evaluates a block that opens with `---js`.
    text = _LANGUAGE_TAG.sub(lambda match: match[1] + " " * _size_in_bytes(match[2]), original)
    unsafe_keys = dict.fromkeys(match[1] for match in _UNSAFE_ENTRY.finditer(text))
    text = _UNSAFE_ENTRY.sub(lambda match: _overwrite_with_comments(match[0]), text)
    if (_UNSAFE_WORD.search(text) or _YAML_ESCAPE.search(text)) and _may_hide_unsafe_key(text):
        # The key cannot be located, so every way to spell it is broken: `hooks` becomes `hook_`, and `\x` becomes `/x`.
        text = _UNSAFE_WORD.sub(lambda match: match[0][:-1] + "_", text)
        text = _YAML_ESCAPE.sub("/", text)
    if text != original:
        subject = series(unsafe_keys) or "what may name a hook or a server"
        state.add_note(f"disabled {subject} in its front matter")
    return text


def _overwrite_with_comments(text: str) -> str:
    return re.sub(r"[^\r\n]+", lambda line: "#" * _size_in_bytes(line[0]), text)


def _may_hide_unsafe_key(text: str) -> bool:
    """Tells whether an agent could still find an unsafe key in this front matter.

    YAML has many ways to write a key, and each agent repairs broken YAML differently. So the text is safe only if it
    parses cleanly, and has neither an unsafe key nor a merge key (`<<`).
    """
    header, _ = front_matter.split(as_utf8(text.encode("utf-8", "surrogateescape")).lstrip("\ufeff \t\r\n") + "\n")
    parses_cleanly = header.present and not header.error and text.count("---") == 2
    return not parses_cleanly or any(key == "<<" or _UNSAFE_WORD.fullmatch(key) for key in header.values)


def _size_in_bytes(text: str) -> int:
    return len(text.encode("utf-8", "surrogateescape"))
