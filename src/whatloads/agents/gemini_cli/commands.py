"""Custom commands, whose prompt takes the place of a message that starts with `/name`."""

import re
from collections.abc import Container
from typing import NamedTuple

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.gemini_cli.extensions import Extension
from whatloads.agents.gemini_cli.session import Session
from whatloads.formats.front_matter import Fault
from whatloads.formats.settings import toml
from whatloads.model import Evidence, Part, Skill, Status

_ARGUMENTS = "{{args}}"


class _Command(NamedTuple):
    name: str
    path: str
    folder: str
    prompt: str
    description: str


class Commands:
    def __init__(self, a: Assembly, session: Session, extensions: list[Extension]) -> None:
        self._a = a
        self._all: list[_Command] = []
        self._used: _Command | None = None
        owners = (session.project_folder, session.user_folder, *(extension.folder for extension in extensions))
        for owner in dict.fromkeys(filter(None, owners)):
            self._scan(paths.child(owner, "commands"), session.untrusted if session.folder_trust else None)
        self._winners = {command.name: command for command in reversed(self._all)}

    def expand(self, skills: Container[str]) -> list[Part]:
        """Nothing if the message is sent as it is."""
        a = self._a
        message = a.situation.message.strip()
        if not (typed := re.fullmatch(r"/(\S+)\s*(.*)", message, re.DOTALL)):
            return []
        name, arguments = typed[1], " ".join(typed[2].split())
        if not (command := self._winners.get(name)):
            if name in skills:
                a.notice(f"Headless, /{name} activates no skill and is sent as text; in the interactive app it does.")
            elif "/" not in name:
                a.unknown_skill(name, self._winners)
            return []
        self._used = command
        a.judge(command.path, Status.LOADED, f"the message begins with /{name}, so its prompt is sent instead.")
        if "!{" in command.prompt:
            a.notice("Gemini CLI would run the shell command in !{...} and send its output instead.", command.path)
        if "@{" in command.prompt:
            a.notice("Gemini CLI would send the file named in @{...}, which is not counted here.", command.path)
        part = a.part("Command", command.path, command.prompt.replace(_ARGUMENTS, arguments) + "\n", label=name)
        return [part, a.chat(f"\n{message}\n")] if arguments and _ARGUMENTS not in command.prompt else [part]

    def record(self) -> None:
        a = self._a
        for command in self._all:
            winner = self._winners[command.name]
            if winner is not command:
                steps.shadow(a, command.path, winner.path, command.name)
            reason = f"a command is sent only when the message begins with /{command.name}."
            a.judge(command.path, Status.WAITING, reason, text=command.prompt)
            a.skills.append(
                Skill(
                    command.name,
                    a.show(command.path),
                    a.show(command.folder),
                    command.description,
                    entry="",
                    body=f"{command.prompt}\n",
                    has_folder=False,
                    by_typing=winner is command,
                    active=command is self._used,
                    shadowed_by=None if winner is command else a.show(winner.path),
                )
            )

    def _scan(self, folder: str, why_not: str | None) -> None:
        a = self._a
        for path in a.disk.walk(folder) if a.look("Commands", folder, "**/*.toml") else ():
            if not path.endswith(".toml"):
                continue
            if why_not:
                a.judge(path, Status.EXCLUDED, f"{why_not}.", evidence=Evidence.SOURCE)
            elif content := a.read(path):
                found = content.parsed(toml)
                if isinstance(found, Fault):
                    a.judge(path, Status.BROKEN, f"{found}, so the command is skipped.", line=found.line)
                elif not isinstance(prompt := found.get("prompt"), str):
                    a.judge(path, Status.BROKEN, "it has no text under the key prompt, so the command is skipped.")
                else:
                    name = re.sub(r"[^A-Za-z0-9_./-]", "_", paths.relative(path, folder).removesuffix(".toml"))
                    description = str(found.get("description", ""))
                    self._all.append(_Command(name.replace("/", ":"), path, folder, prompt, description))
