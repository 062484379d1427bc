"""Reads Gemini CLI's JSON files and env files, and the variables and lists in them."""

import re
from collections.abc import Callable, Mapping

from whatloads.agents.gemini_cli import lookup_groups
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings
from whatloads.formats.text import as_utf8
from whatloads.model import Status

_ASSIGNMENT = re.compile(
    r"""^[ \t\ufeff]*+(?:export[ \t]++)?([\w.-]++)(?:[ \t]*+=|:[ \t])[ \t]*+(?:(["'`])(.*?)\2|([^#\r\n]*))""",
    re.MULTILINE,
)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::-([^}$]*))?\})")
_UNREADABLE = ParseError(None, "this file cannot be read", "unreadable", "Make it a plain file that can be read.")


def read_json(
    recorder: Recorder, path: str, parser: Callable[[bytes], Settings | ParseError], consequence: str
) -> Settings | ParseError:
    """Return a file's values, which are empty if it is absent, or else why it cannot be used.

    A file that does not parse becomes `broken`, and the clause `consequence` ends its reason.
    """
    if not recorder.record_lookup(lookup_groups.SETTINGS.title, path):
        return {}
    content = recorder.read(path)
    if content is None:
        return _UNREADABLE
    result = recorder.parse(path, content, parser)
    if isinstance(result, ParseError):
        recorder.set_status(path, Status.BROKEN, f"{result}, so {consequence}.", line=result.line)
        return parse_errors.bad_syntax(result)
    return result


def env_file(data: bytes) -> dict[str, str]:
    variables = {}
    for match in _ASSIGNMENT.finditer(as_utf8(data)):
        name, quote, quoted_value, bare_value = match.groups()
        variables[name] = quoted_value if quote else bare_value.strip()
    return variables


def with_variables(text: str, variables: Mapping[str, str]) -> str:
    """Fill in a setting's `$NAME`, `${NAME}` and `${NAME:-default}`. An unknown name stays as it is."""

    def value(match: re.Match[str]) -> str:
        bare_name, braced_name, default = match.groups()
        known = variables.get(bare_name or braced_name)
        if default is not None:
            return known or default
        return match[0] if known is None else known

    return _VARIABLE.sub(value, text)


def strings(value: object) -> list[str]:
    """Return the strings in a list, or a single string as a list of one."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]
