"""The user's message: plain text, or a command or skill that is typed as `/name`."""

import re
from functools import reduce

from whatloads import paths
from whatloads.agents.opencode.definitions import SETTINGS_ONLY, Definition
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.personas import Member, Team
from whatloads.agents.opencode.reads import Reader
from whatloads.agents.opencode.settings import Config
from whatloads.agents.opencode.skills import BUILT_IN_SKILL, Skills
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.settings import Settings, merged
from whatloads.formats.text import trim
from whatloads.model import Evidence, Part, Skill, Status

_BUILT_IN = ("init", "review")
_TYPED = re.compile(r"\s*/(\S+)\s*(.*)", re.DOTALL)
_ARGUMENT = re.compile(r""""([^"]*+)"|'([^']*+)'|([^\s"']+)""")
_POSITION = re.compile(r"\$([0-9]{1,9})")
_MENTION = re.compile(r"(?<![A-Za-z0-9_`])@(\.?[^\s`,.]*+(?:\.[^\s`,.]++)*+)")
_SHELL = re.compile(r"!`([^`]++)`")
_LAYER = "Typed command"


class Commands:
    def __init__(self, builder: ContextBuilder, layout: Layout, config: Config, skills: Skills) -> None:
        self._builder = builder
        self._layout = layout
        self._config = config
        self._skills = skills
        self._defined: dict[str, list[Definition]] = {}
        for definition in config.commands:
            self._defined.setdefault(definition.name, []).append(definition)
        self.names = {*_BUILT_IN, *self._defined}
        """Those that a skill cannot have."""
        self.typed: str | None = None
        self._arguments = ""
        if typed := _TYPED.match(builder.scenario.message):
            if typed[1] in (known := {*self.names, *skills.by_name, BUILT_IN_SKILL}):
                self.typed, self._arguments = typed[1], typed[2].strip()
            else:
                builder.unknown_skill(typed[1], sorted(known))
        self._values = self._merged(self.typed or "")
        self._handed_to: str | None = None

    def choose_agent(self, team: Team) -> Member:
        """A command's agent beats the option, unless the command runs in a session of its own."""
        chosen = team.choose()
        wanted = self._values.get("agent")
        if wanted is not None and wanted not in team.members:
            self._builder.notice(f'/{self.typed} would fail: it names the agent "{wanted}", which does not exist.')
        member = team.members.get(wanted or "", chosen)
        if self._values.get("subtask", member.mode == "subagent"):
            self._handed_to = member.name
            return chosen
        return member

    def plain_message(self) -> list[Part]:
        builder, message = self._builder, self._builder.scenario.message
        for name in _MENTION.findall(message):
            if name and (path := self._layout.locate(name, self._layout.root)) and builder.disk.is_file(path):
                builder.notice(f"@{name} is plain text to opencode run; attach the file, with --set attach=file.")
        return [builder.chat(f"{message}\n")] if message else []

    def message(self, reader: Reader, team: Team) -> list[Part]:
        builder, name = self._builder, self.typed or ""
        if name in self._defined:
            path, template = self._config.home_of(self._defined[name][-1], "template"), self._values["template"]
        elif name not in _BUILT_IN and (skill := self._skills.by_name.get(name)):
            path = skill.path
            self._skills.used.add(path)
            template = (
                f"{skill.body}\n\nBase directory for this skill: {paths.parent(path)}\n[A line on relative paths]"
            )
        else:
            return [
                placeholder(f"The built-in /{name}"),
                *[builder.chat(f"{self._arguments}\n")] * bool(self._arguments),
            ]
        if self._handed_to:
            why = f"/{name} runs as a subtask, so its text goes to a separate session of {self._handed_to}."
            builder.notice(why, path)
            if path:
                builder.set_status(path, Status.EXCLUDED, why, evidence=Evidence.SOURCE, text=template)
            return []
        text = trim(_filled(template, self._arguments))
        if path:
            builder.set_status(
                path, Status.LOADED, f"the message begins with /{name}, so its text becomes the message."
            )
        for command in _SHELL.findall(text):
            builder.notice(f"OpenCode would run `{command}` and send its output; here it is not run.", path)
        parts = [builder.part(_LAYER, path, f"{text}\n", label=f"/{name}")]
        for mention in dict.fromkeys(filter(None, _MENTION.findall(text))):
            parts += self._mentioned(mention, path, reader, team)
        return parts

    def record(self) -> None:
        builder = self._builder
        for name, definitions in self._defined.items():
            winner = self._config.home_of(definitions[-1], "template")
            for definition in definitions:
                if not (path := self._config.home_of(definition, "template")):
                    continue
                template, stands = definition.values["template"], definition is definitions[-1]
                if definition.in_settings and path == definition.path:
                    builder.set_status(path, Status.IGNORED, SETTINGS_ONLY)
                elif stands:
                    reason = f"a command is never listed; it is sent when the message begins with /{name}."
                    builder.set_status(path, Status.WAITING, reason, text=template)
                else:
                    reason = f"{builder.show(winner) if winner else 'the environment'} defines /{name} later."
                    builder.set_status(path, Status.SHADOWED, reason, cause=winner, text=template)
                    report_namesake(builder, path, winner or path, "command")
                builder.skills.append(
                    Skill(
                        name,
                        builder.show(path),
                        builder.show(paths.parent(path)),
                        definition.values.get("description", ""),
                        entry="",
                        body=f"{template}\n",
                        has_folder=False,
                        by_typing=stands,
                        active=stands and name == self.typed and not self._handed_to,
                        shadowed_by=None if stands or not winner else builder.show(winner),
                    )
                )

    def _merged(self, name: str) -> Settings:
        return reduce(merged, (definition.values for definition in self._defined.get(name, ())), {})

    def _mentioned(self, mention: str, by: str | None, reader: Reader, team: Team) -> list[Part]:
        builder = self._builder
        path = self._layout.locate(mention, self._layout.root)
        if path is None or not self._layout.exists(path):
            return [placeholder(f"Request to call the agent {mention}", 20)] if mention in team.members else []
        if not (lines := reader.lines(path)):
            return []
        if f"@{mention}" in self._arguments:
            return [builder.chat(lines.text, path, cut=lines.cut), *reader.nested(path, _LAYER)]
        builder.set_status(
            path, Status.LOADED, f"/{self.typed} names it as @{mention}, counted from the git root.", cause=by
        )
        if lines.cut:
            builder.set_status(
                path, Status.TRUNCATED, f"/{self.typed} names it, and one read is limited: {lines.cut}.", cause=by
            )
        return [builder.part(_LAYER, path, lines.text, depth=1, cut=lines.cut), *reader.nested(path, _LAYER)]


def _filled(template: str, arguments: str) -> str:
    """The highest position takes all the arguments that are left."""
    words = ["".join(groups) for groups in _ARGUMENT.findall(arguments)]
    positions = [int(position) for position in _POSITION.findall(template)]
    if not positions and "$ARGUMENTS" not in template:
        return f"{template}\n\n{arguments}"
    last = max(positions, default=0)

    def value(match: re.Match[str]) -> str:
        position = int(match[1])
        return " ".join(words[position - 1 : None if position == last else position])

    return _POSITION.sub(value, template).replace("$ARGUMENTS", arguments)
