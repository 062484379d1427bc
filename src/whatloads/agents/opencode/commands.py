"""Builds the user's message, which is plain text, or a command or skill that is typed as `/name`."""

import re
from functools import reduce

from whatloads import paths
from whatloads.agents.opencode import lookup_groups
from whatloads.agents.opencode.agent_definitions import AgentDefinitions, MergedAgent
from whatloads.agents.opencode.declarations import SETTINGS_ONLY, Declaration
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.read_tool import ReadTool
from whatloads.agents.opencode.settings import Config
from whatloads.agents.opencode.skill_files import SkillDefinition
from whatloads.agents.opencode.skills import BUILT_IN_SKILL, Skills
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.catalog import Definition, record_skill
from whatloads.engine.interactive import is_interactive
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.skill_steps import mark_waiting_command
from whatloads.formats.settings import Settings, merged
from whatloads.formats.text import trim
from whatloads.model import Code, Evidence, Part, Status

_SLASH_COMMAND = re.compile(r"\s*/(\S+)\s*(.*)", re.DOTALL)
_ARGUMENT = re.compile(r""""([^"]*+)"|'([^']*+)'|([^\s"']+)""")
_POSITION = re.compile(r"\$([0-9]{1,9})")
_MENTION = re.compile(r"(?<![A-Za-z0-9_`])@(\.?[^\s`,.]*+(?:\.[^\s`,.]++)*+)")
_SHELL_COMMAND = re.compile(r"!`([^`]++)`")
TYPED_LAYER = "Typed command"


class Commands:
    def __init__(self, builder: ContextBuilder, layout: Layout, config: Config, skills: Skills) -> None:
        self._builder = builder
        self._layout = layout
        self._config = config
        self._skills = skills
        self._declared: dict[str, list[Declaration]] = {}
        for declaration in config.commands:
            self._declared.setdefault(declaration.name, []).append(declaration)
        self.names = skills.command_names
        self.typed = ""
        """The command or skill with which the message begins, if any."""
        self._arguments = ""
        if match := _SLASH_COMMAND.match(builder.scenario.message):
            known = {*self.names, *skills.catalog.names, BUILT_IN_SKILL}
            if match[1] in known:
                self.typed, self._arguments = match[1], match[2].strip()
            else:
                builder.unknown_skill(match[1], sorted(known))
        typed_declarations = self._declared.get(self.typed, []) if self.typed else []
        self._typed_values: Settings = reduce(merged, (declaration.values for declaration in typed_declarations), {})
        self._subtask_agent: str | None = None
        self._is_sent = False

    @property
    def runs_in_this_subagent(self) -> bool:
        """Whether the typed command is the task of the subagent whose prompt is built. Call `select_agent` first."""
        return self._subtask_agent is not None and self._subtask_agent == self._builder.chat_kind.subagent

    @property
    def typed_skill(self) -> SkillDefinition | None:
        """The skill with which the message begins, unless a command has its name."""
        return self._skills.catalog.get(self.typed) if self.typed and self.typed not in self.names else None

    def select_agent(self, agents: AgentDefinitions) -> MergedAgent:
        """A typed command's agent overrides the `agent` option, unless the command runs in a session of its own."""
        selected = agents.select()
        wanted = self._typed_values.get("agent")
        if wanted is not None and wanted not in agents.enabled:
            self._builder.notice(f'/{self.typed} would fail: it names the agent "{wanted}", which does not exist.')
        agent = agents.enabled.get(wanted or "", selected)
        if self._typed_values.get("subtask", agent.mode == "subagent"):
            self._subtask_agent = agent.id
            return selected
        return agent

    def plain_message(self, read_tool: ReadTool) -> list[Part]:
        builder, message = self._builder, self._builder.scenario.message
        parts = [builder.chat(f"{message}\n")] if message else []
        for mention in _mentions(message):
            path = self._layout.resolve(mention, builder.working_dir)
            if not path or not builder.disk.is_file(path):
                continue
            if not is_interactive(builder):
                builder.notice(f"@{mention} is plain text to opencode run; attach the file, with --set attach=file.")
                continue
            text = f"@{mention} is shown as picked from the completion list. If it is only pasted, it stays plain text."
            builder.notice(text, assumed=True)
            if result := read_tool.read(path):
                parts.append(builder.chat(result.text, path, cut=result.cut))
                parts += read_tool.nested_files(path, lookup_groups.NESTED_LAYER)
        return parts

    def typed_message(self, read_tool: ReadTool, agents: AgentDefinitions) -> list[Part]:
        builder, name = self._builder, self.typed
        if name in self._declared:
            path = self._typed_file()
            template = self._typed_values["template"]
        elif skill := self.typed_skill:
            path = skill.path
            self._skills.active.add(skill)
            template = f"{skill.body}\n\nBase directory for this skill: {paths.parent(path)}\n"
            template += "[A line on relative paths]"
        else:
            arguments = [builder.chat(f"{self._arguments}\n")] if self._arguments else []
            return [placeholder(f"The built-in /{name}"), *arguments]
        if self._subtask_agent and not self.runs_in_this_subagent:
            reason = f"/{name} runs as a subtask, so its text goes to a separate session of {self._subtask_agent}."
            builder.notice(reason, path)
            if path:
                builder.set_status(path, Status.EXCLUDED, reason, evidence=Evidence.SOURCE, text=template)
            return []
        self._is_sent = True
        text = trim(_fill_in(template, self._arguments))
        if path:
            reason = f"the message begins with /{name}, so its text becomes the message."
            builder.set_status(path, Status.LOADED, reason)
        for command in _SHELL_COMMAND.findall(text):
            builder.notice(f"OpenCode would run `{command}` and send its output; here it is not run.", path)
        parts = [builder.part(TYPED_LAYER, path, f"{text}\n", label=f"/{name}")]
        for mention in _mentions(text):
            target = self._layout.resolve(mention, self._layout.root)
            if target and self._layout.exists(target):
                parts += self._mentioned_file(mention, target, path, read_tool)
            elif mention in agents.enabled:
                parts.append(placeholder(f"Request to call the agent {mention}", 20))
        return parts

    def keep_in_main_chat(self) -> None:
        """Explain the typed command in a subagent's chat, which does not get the user's message."""
        if self.typed in self._declared and (path := self._typed_file()):
            reason = "the message goes to the main chat, so the subagent does not get it; "
            reason += "with agent and subtask, a command runs in a subagent."
            self._builder.set_status(path, Status.EXCLUDED, reason, text=self._typed_values["template"])

    def record(self) -> None:
        """Add every command to the context, and give a status to the files that are not in the prompt."""
        for declarations in self._declared.values():
            for declaration in declarations:
                self._record(declaration, winner=declarations[-1])

    def _typed_file(self) -> str | None:
        return self._config.file_of(self._declared[self.typed][-1], "template")

    def _record(self, declaration: Declaration, winner: Declaration) -> None:
        builder = self._builder
        command = self._as_definition(declaration)
        if command is None:
            return
        name, path, template = command.name, command.path, command.body
        is_winner = declaration is winner
        beaten_by = None if is_winner else self._as_definition(winner)
        if declaration.in_settings and path == declaration.path:
            builder.set_status(path, Status.IGNORED, SETTINGS_ONLY)
        elif is_winner:
            mark_waiting_command(builder, command)
        elif beaten_by:
            reason = f"{builder.show(beaten_by.path)} defines /{name} later."
            builder.set_status(path, Status.SHADOWED, reason, cause=beaten_by.path, text=template)
            report_namesake(builder, path, beaten_by.path, "command")
        else:
            builder.set_status(path, Status.SHADOWED, f"the environment defines /{name} later.", text=template)
        record_skill(
            builder,
            command,
            body=f"{template}\n",
            has_folder=False,
            by_typing=is_winner,
            active=is_winner and name == self.typed and self._is_sent,
            beaten_by=beaten_by,
        )

    def _as_definition(self, declaration: Declaration) -> Definition[None] | None:
        """Return None for a command whose text is in no file."""
        path = self._config.file_of(declaration, "template")
        if path is None:
            return None
        description, template = declaration.values.get("description", ""), declaration.values["template"]
        return Definition(declaration.name, path, paths.parent(path), description, details=None, body=template)

    def _mentioned_file(self, mention: str, path: str, command_file: str | None, read_tool: ReadTool) -> list[Part]:
        builder = self._builder
        result = read_tool.read(path)
        if result is None:
            return []
        if f"@{mention}" in self._arguments:
            return [builder.chat(result.text, path, cut=result.cut), *read_tool.nested_files(path, TYPED_LAYER)]
        if result.cut:
            why = f"/{self.typed} names it, and one read is limited: {result.cut}"
            builder.set_status(path, Status.TRUNCATED, f"{why}.", cause=command_file)
            effect, fix = "Part of this file is lost", "Shorten it, or split it."
            builder.report(Code.TRUNCATED, path, "size", effect, fix, cause=why, related=command_file)
        else:
            reason = f"/{self.typed} names it as @{mention}, relative to the git root."
            builder.set_status(path, Status.LOADED, reason, cause=command_file)
        return [
            builder.part(TYPED_LAYER, path, result.text, depth=1, cut=result.cut),
            *read_tool.nested_files(path, TYPED_LAYER),
        ]


def _mentions(text: str) -> list[str]:
    """Return each name that follows an `@`, once."""
    return [name for name in dict.fromkeys(_MENTION.findall(text)) if name]


def _fill_in(template: str, arguments: str) -> str:
    """Replace `$ARGUMENTS`, `$1`, `$2` and so on. The highest position takes all the arguments that are left."""
    words = ["".join(groups) for groups in _ARGUMENT.findall(arguments)]
    positions = [int(position) for position in _POSITION.findall(template)]
    if not positions and "$ARGUMENTS" not in template:
        return f"{template}\n\n{arguments}"
    highest = max(positions, default=0)

    def words_for(match: re.Match[str]) -> str:
        position = int(match[1])
        end = None if position == highest else position
        return " ".join(words[position - 1 : end])

    return _POSITION.sub(words_for, template).replace("$ARGUMENTS", arguments)
