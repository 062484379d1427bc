"""Names the MCP servers and hooks that JSON files declare. No value is kept, because values can hold secrets."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, json_with_comments
from whatloads.formats.text import decode
from whatloads.model import Code, Status, UnmeasuredKind

_SERVER_EFFECT = "add its instructions and its tools' definitions to every request, while it is switched on"


class ServerTable(NamedTuple):
    path: str
    servers: object
    """The value that should map each server's name to its declaration."""


def read(
    recorder: Recorder, path: str, parser: Callable[[bytes], Settings | ParseError] = json_with_comments
) -> Settings:
    """A file that is absent or broken declares nothing. Few projects have these files, so no lookup is recorded."""
    content = recorder.read(path)
    if content is None:
        return {}
    values = recorder.parse(path, content, parser)
    if isinstance(values, ParseError):
        reason = f"{values}, so nothing that it declares is used."
        recorder.set_status(path, Status.BROKEN, reason, line=values.line)
        error = parse_errors.bad_syntax(values)
        parse_errors.report(recorder, Code.IGNORED_SETTING, path, error, "Nothing that this file declares is used")
        return {}
    return values


def read_hook_file(recorder: Recorder, path: str) -> Settings:
    """Like `read`, but a file that does not mention hooks is passed over, since it may be there for something else."""
    return read(recorder, path) if "hooks" in decode(recorder.peek(path)) else {}


def record_servers(recorder: Recorder, tables: Iterable[ServerTable]) -> None:
    """Of several servers with one name, the first wins."""
    winners: dict[str, str] = {}
    for path, servers in tables:
        if isinstance(servers, dict):
            for name, declaration in servers.items():
                if isinstance(declaration, dict):
                    winners.setdefault(name, path)
    for name, path in winners.items():
        recorder.record_unmeasured(UnmeasuredKind.MCP, name, path, _SERVER_EFFECT)


def record_hooks(recorder: Recorder, path: str, values: Mapping[str, object], effects: Mapping[str, str]) -> None:
    """`effects` maps the events that can add text to words that read on from "It can"."""
    hooks = values.get("hooks")
    if not isinstance(hooks, dict) or values.get("disableAllHooks") is True:
        return
    for event, commands in hooks.items():
        if event in effects and isinstance(commands, list) and commands:
            recorder.record_unmeasured(UnmeasuredKind.HOOK, event, path, effects[event])
