"""Custom commands. A command's prompt takes the place of a message that starts with `/name`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import COMMANDS, imports, lookup_groups
from whatloads.agents.gemini_cli.chat import Chat
from whatloads.agents.gemini_cli.extensions import Extension
from whatloads.agents.gemini_cli.session import Session
from whatloads.agents.gemini_cli.skills import Skills
from whatloads.agents.gemini_cli.slash_names import BUILT_IN_COMMANDS, SlashNames
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_losers
from whatloads.engine.interactive import is_interactive
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, matching_files, read_all
from whatloads.engine.skill_steps import record_commands
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import OverLimit, ParseError
from whatloads.formats.settings import toml
from whatloads.model import Evidence, Part, Status
from whatloads.wording import series

_LAYER = "Command"
_ARGUMENTS = "{{args}}"
_INJECTION = re.compile(r"@\{([^{}]*)\}")
_INVOCATION = re.compile(r"/(?P<name>\S+)\s*(?P<arguments>.*)", re.DOTALL)
_UNSAFE_IN_NAME = re.compile(r"[^A-Za-z0-9_./-]")


class _CommandFile(NamedTuple):
    prompt: str
    description: str


_Command = Definition[str]
"""Its `details` is what goes before its name if another command has the same one."""


def _parse_command(data: bytes) -> _CommandFile | ParseError:
    values = toml(data)
    if isinstance(values, OverLimit):
        return values
    if isinstance(values, ParseError):
        return parse_errors.bad_syntax(values)
    prompt = values.get("prompt")
    if not isinstance(prompt, str):
        return parse_errors.missing(None, "it has no text under `prompt`", "prompt")
    return _CommandFile(prompt, str(values.get("description", "")))


_COMMAND_FILE = FileFormat(FileKind.COMMAND, _parse_command)


def read_commands(builder: ContextBuilder, session: Session, extensions: list[Extension]) -> Catalog[str]:
    """Return the commands under the names of their files, before any clash is settled."""
    prefixes = {COMMANDS.folder_in(builder.working_dir): "workspace."}
    if session.home:
        prefixes[COMMANDS.folder_in(session.home)] = "user."
    for extension in extensions:
        prefixes[paths.child(extension.folder, "commands")] = f"{extension.name}:"
    commands: list[_Command] = []
    for folder, prefix in prefixes.items():
        commands += builder.shared(_read_folder, folder, prefix, session.why_restricted)
    return builder.shared(_as_catalog, tuple(commands))


class Commands:
    def __init__(self, builder: ContextBuilder, as_read: Catalog[str], skills: Skills) -> None:
        self._builder = builder
        self._skills = skills
        self._invoked: set[_Command] = set()
        self._as_read = as_read
        self._catalog = builder.shared(_resolve_names, as_read, skills.slash_names)

    def expand(self, chat: Chat) -> list[Part]:
        """Return what is sent for a message that invokes a command or a skill, or nothing if it invokes neither."""
        builder = self._builder
        message = builder.scenario.message.strip()
        invocation = _INVOCATION.fullmatch(message)
        if invocation is None:
            return []
        name, arguments = invocation["name"], " ".join(invocation["arguments"].split())
        if skill := self._skills.slash_names.skills.get(name):
            request = arguments or f"Use the skill {skill}"
            return [*self._skills.activate(skill, typed_as=name), builder.chat(f"{request}\n")]
        command = self._catalog.get(name)
        if command is None:
            self._explain_unknown(name)
            return []

        self._invoked.add(command)
        reason = f"the message begins with /{name}, so its prompt is sent instead."
        builder.set_status(command.path, Status.LOADED, reason)
        if "!{" in command.body:
            text = "Gemini CLI would run the shell command in !{...} and send its output instead."
            builder.notice(text, command.path)
        parts = list(_prompt_parts(builder, chat, command, arguments))
        if arguments and _ARGUMENTS not in command.body:
            parts.append(builder.chat(f"\n{message}\n"))
        return parts

    def record(self) -> None:
        """Add the commands to the context. Call it once the prompt is whole."""
        self._builder.shared(_record_commands, self._catalog, frozenset(self._invoked))

    def _explain_unknown(self, name: str) -> None:
        builder, typed_skills = self._builder, self._skills.slash_names.skills
        other_names = [typed for typed, skill in typed_skills.items() if skill == name]
        if name in self._as_read:
            files = {command.path for command in self._as_read.definitions if command.name == name}
            other_names += [command.name for command in self._catalog.winners if command.path in files]
        if other_names:
            choices = series((f"/{other}" for other in other_names), "or")
            builder.notice(f"/{name} loads nothing, because Gemini CLI renames it to keep names apart. Type {choices}.")
        elif name in BUILT_IN_COMMANDS:
            builder.notice(f"/{name} is a built-in command, whose effect whatloads does not model.")
        elif name in self._skills.names and not is_interactive(builder):
            builder.notice(f"In print mode, /{name} activates no skill and is sent as text; in a chat it does.")
        elif "/" not in name:
            builder.unknown_skill(name, [*self._catalog.names, *typed_skills])


def _read_folder(recorder: Recorder, folder: str, prefix: str, why_excluded: str | None) -> list[_Command]:
    if not recorder.record_lookup(lookup_groups.COMMANDS.title, folder, COMMANDS.names):
        return []
    files = matching_files(recorder, folder, COMMANDS.names)
    if why_excluded:
        for path in files:
            recorder.set_status(path, Status.EXCLUDED, f"{why_excluded}.", evidence=Evidence.SOURCE)
        return []
    commands = []
    for file in read_all(recorder, files, folder, _COMMAND_FILE):
        stem = paths.relative(file.path, folder).removesuffix(".toml")
        name = _UNSAFE_IN_NAME.sub("_", stem).replace("/", ":")
        commands.append(
            Definition(name, file.path, folder, file.value.description, details=prefix, body=file.value.prompt)
        )
    return commands


def _as_catalog(recorder: Recorder, commands: tuple[_Command, ...]) -> Catalog[str]:
    return Catalog(commands)


def _resolve_names(recorder: Recorder, as_read: Catalog[str], slash_names: SlashNames) -> Catalog[str]:
    """A command gets its prefix if anything else has its name. If the names still clash, the first wins."""
    counts = Counter(command.name for command in as_read.definitions)
    counts.update(BUILT_IN_COMMANDS | slash_names.claimed)
    catalog = Catalog(
        replace(command, name=command.details + command.name) if counts[command.name] > 1 else command
        for command in as_read.definitions
    )
    mark_losers(recorder, catalog, "command")
    return catalog


def _prompt_parts(builder: ContextBuilder, chat: Chat, command: _Command, arguments: str) -> Iterator[Part]:
    """Yield a command's prompt, with its arguments filled in and each `@{path}` replaced by that file."""

    def own_part(text: str) -> Part:
        return builder.part(_LAYER, command.path, text.replace(_ARGUMENTS, arguments), label=command.name)

    prompt = f"{command.body}\n"
    position = injected_characters = 0
    for count, injection in enumerate(_INJECTION.finditer(prompt)):
        if count >= imports.MOST_IMPORTS or injected_characters > imports.MOST_CHARACTERS:
            builder.give_up(command.path, imports.LIMIT)
            break
        path = chat.find_readable(injection[1].strip())
        if path is None:
            text = f"{injection[0]} names no single file that may be read, so nothing is counted."
            builder.notice(text, command.path)
            continue
        contents = chat.excerpt(path).text
        injected_characters += len(contents)
        builder.set_status(path, Status.LOADED, f"the command /{command.name} injects it.", cause=command.path)
        if injection.start() > position:
            yield own_part(prompt[position : injection.start()])
        yield builder.part(_LAYER, path, contents, note="injected", depth=1)
        position = injection.end()
    yield own_part(prompt[position:])


def _record_commands(recorder: Recorder, catalog: Catalog[str], invoked: frozenset[_Command]) -> None:
    record_commands(recorder, catalog, lambda command: f"{command.body}\n", invoked)
