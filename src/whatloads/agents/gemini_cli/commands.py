"""Custom commands, whose prompt takes the place of a message that starts with `/name`."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import imports, ladder
from whatloads.agents.gemini_cli.chat import Chat
from whatloads.agents.gemini_cli.extensions import Extension
from whatloads.agents.gemini_cli.session import Session
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import toml
from whatloads.model import Code, Evidence, Part, Skill, Status

_ARGUMENTS = "{{args}}"
_INJECTION = re.compile(r"@\{([^{}]*)\}")
_LAYER = "Command"


class _Command(NamedTuple):
    name: str
    path: str
    folder: str
    prefix: str
    prompt: str
    description: str


class Commands:
    def __init__(self, builder: ContextBuilder, session: Session, extensions: list[Extension]) -> None:
        self._builder = builder
        self._all: list[_Command] = []
        self._used: _Command | None = None
        prefixes = {session.project_folder: "workspace.", session.user_folder: "user."}
        prefixes |= {extension.folder: f"{extension.name}:" for extension in extensions}
        for owner, prefix in prefixes.items():
            if owner:
                self._scan(paths.child(owner, "commands"), prefix, session.untrusted if session.folder_trust else None)
        # No command wins a name that two claim: each gets a prefix.
        claims = Counter(command.name for command in self._all)
        self._all = [
            command._replace(name=command.prefix + command.name) if claims[command.name] > 1 else command
            for command in self._all
        ]
        self._winners = {command.name: command for command in reversed(self._all)}

    def expand(self, chat: Chat, skills: Container[str]) -> list[Part]:
        """Nothing if the message is sent as it is."""
        builder = self._builder
        message = builder.scenario.message.strip()
        if not (typed := re.fullmatch(r"/(\S+)\s*(.*)", message, re.DOTALL)):
            return []
        name, arguments = typed[1], " ".join(typed[2].split())
        if not (command := self._winners.get(name)):
            if name in skills:
                builder.notice(
                    f"Headless, /{name} activates no skill and is sent as text; in the interactive app it does."
                )
            elif "/" not in name:
                builder.unknown_skill(name, self._winners)
            return []
        self._used = command
        builder.set_status(
            command.path, Status.LOADED, f"the message begins with /{name}, so its prompt is sent instead."
        )
        if "!{" in command.prompt:
            builder.notice(
                "Gemini CLI would run the shell command in !{...} and send its output instead.", command.path
            )
        parts = list(self._prompt(chat, command, arguments))
        return [*parts, builder.chat(f"\n{message}\n")] if arguments and _ARGUMENTS not in command.prompt else parts

    def _prompt(self, chat: Chat, command: _Command, arguments: str) -> Iterator[Part]:
        builder = self._builder
        prompt, at = f"{command.prompt}\n", 0

        def own(text: str) -> Part:
            return builder.part(_LAYER, command.path, text.replace(_ARGUMENTS, arguments), label=command.name)

        characters = 0
        for count, match in enumerate(_INJECTION.finditer(prompt)):
            if count >= imports.MOST_IMPORTS or characters > imports.MOST_CHARACTERS:
                builder.give_up(command.path, imports.LIMIT)
                break
            if not (found := chat.injected(match[1].strip())):
                builder.notice(
                    f"{match[0]} names no single file that may be read, so nothing is counted.", command.path
                )
                continue
            path, text = found
            characters += len(text)
            builder.set_status(path, Status.LOADED, f"the command /{command.name} injects it.", cause=command.path)
            if match.start() > at:
                yield own(prompt[at : match.start()])
            yield builder.part(_LAYER, path, text, note="injected", depth=1)
            at = match.end()
        yield own(prompt[at:])

    def record(self) -> None:
        builder = self._builder
        for command in self._all:
            winner = self._winners[command.name]
            if winner is not command:
                steps.shadow(builder, command.path, winner.path, command.name)
                report_namesake(builder, command.path, winner.path, "command")
            reason = f"a command is sent only when the message begins with /{command.name}."
            builder.set_status(command.path, Status.WAITING, reason, text=command.prompt)
            builder.skills.append(
                Skill(
                    command.name,
                    builder.show(command.path),
                    builder.show(command.folder),
                    command.description,
                    entry="",
                    body=f"{command.prompt}\n",
                    has_folder=False,
                    by_typing=winner is command,
                    active=command is self._used,
                    shadowed_by=None if winner is command else builder.show(winner.path),
                )
            )

    def _scan(self, folder: str, prefix: str, why_not: str | None) -> None:
        builder = self._builder
        for path in builder.walk(folder) if builder.record_lookup(ladder.COMMANDS.title, folder, "**/*.toml") else ():
            if not path.endswith(".toml"):
                continue
            if why_not:
                builder.set_status(path, Status.EXCLUDED, f"{why_not}.", evidence=Evidence.SOURCE)
            elif content := builder.read(path):
                found = builder.parse(path, content, toml)
                if isinstance(found, ParseError):
                    builder.set_status(path, Status.BROKEN, f"{found}, so the command is skipped.", line=found.line)
                    defects.report(
                        builder, Code.NEVER_LOADS, path, defects.bad_syntax(found), "This command is skipped"
                    )
                elif not isinstance(prompt := found.get("prompt"), str):
                    builder.set_status(
                        path, Status.BROKEN, "it has no text under the key prompt, so the command is skipped."
                    )
                    defect = defects.missing(None, "it has no text under `prompt`", "prompt")
                    defects.report(builder, Code.NEVER_LOADS, path, defect, "This command is skipped")
                else:
                    name = re.sub(r"[^A-Za-z0-9_./-]", "_", paths.relative(path, folder).removesuffix(".toml"))
                    description = str(found.get("description", ""))
                    self._all.append(_Command(name.replace("/", ":"), path, folder, prefix, prompt, description))
