"""Agents: their definitions merged by name, the one that is chosen, and the list in the task tool."""

from dataclasses import dataclass, field
from functools import cached_property

from whatloads.agents.opencode import permissions
from whatloads.agents.opencode.definitions import SETTINGS_ONLY, Definition, last_with
from whatloads.agents.opencode.permissions import Rule, Rules
from whatloads.agents.opencode.settings import Config
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.problems import defects
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.settings import Settings, line_of_key, merged
from whatloads.formats.text import dictionary_order
from whatloads.model import AgentDefinition, Part, Status
from whatloads.wording import did_you_mean, series

_DEFAULTS: Settings = {"read": {"*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"}}
_EXPLORING: Settings = {"*": "deny"} | dict.fromkeys(("grep", "glob", "bash", "webfetch", "read"), "allow")
_INTERNAL = ("compaction", "title", "summary")
# Each one's keys, and the permissions that come before those of the settings.
_BUILT_IN: dict[str, tuple[Settings, Settings]] = {
    "build": ({"mode": "primary"}, {}),
    "plan": ({"mode": "primary"}, {"task": {"general": "deny"}}),
    "general": ({"mode": "subagent"}, {"todowrite": "deny"}),
    "explore": ({"mode": "subagent"}, _EXPLORING),
    **{name: ({"mode": "primary", "hidden": True}, {"*": "deny"}) for name in _INTERNAL},
}
_UNDESCRIBED = "[A line that says that only the user calls it]"


@dataclass
class Member:
    key: str
    values: Settings
    inherited: list[Rule]
    definitions: list[Definition] = field(default_factory=list)

    @property
    def name(self) -> str:
        return str(self.values.get("name", self.key))

    @property
    def mode(self) -> str:
        return str(self.values.get("mode", "all"))

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.inherited + permissions.listed(self.values.get("permission", {}), f"agent {self.name}"))


class Team:
    def __init__(self, builder: ContextBuilder, config: Config) -> None:
        self._builder = builder
        self._config = config
        defaults = permissions.listed(_DEFAULTS, "built in")
        shared = permissions.listed(config.values["permission"], "settings")
        self._all = {
            name: Member(name, values, defaults + permissions.listed(own, f"built into {name}") + shared)
            for name, (values, own) in _BUILT_IN.items()
        }
        for definition in config.agents:
            member = self._all.setdefault(definition.name, Member(definition.name, {}, defaults + shared))
            member.values = merged(member.values, definition.values)
            member.definitions.append(definition)
        self.members = {name: member for name, member in self._all.items() if not member.values.get("disable")}
        self._primaries = [name for name, member in self.members.items() if member.mode != "subagent"]
        self._offered = [name for name in self._primaries if not self.members[name].values.get("hidden")]
        builder.choices["agent"] = tuple(self._offered)
        self._in_prompt: set[str | None] = set()

    def choose(self) -> Member:
        wanted = self._builder.options.get("agent")
        if wanted in self._primaries:
            return self.members[wanted]
        default = self._default()
        if wanted:
            fallback = f"so OpenCode falls back to {default.name}."
            if wanted in self._all:
                state = "a subagent" if wanted in self.members else "disabled"
                self._builder.notice(f'The agent "{wanted}" is {state}, {fallback}')
            else:
                self._builder.notice(f'There is no agent "{wanted}", {fallback} {did_you_mean(wanted, self._offered)}')
        return default

    def prompt(self, chosen: Member) -> list[Part]:
        """Empty where the base prompt is sent."""
        builder = self._builder
        definition = last_with(chosen.definitions, "prompt")
        if definition is None:
            return [placeholder(f"Prompt of the agent {chosen.key}")] * (chosen.key in (*_INTERNAL, "explore"))
        if not (text := definition.values["prompt"]):
            return []
        if path := self._config.home_of(definition, "prompt"):
            reason = f"it holds the prompt of the chosen agent, {chosen.name}, which replaces the base prompt."
            builder.set_status(path, Status.LOADED, reason)
        return [builder.part("Agent definition", path, f"{text}\n", label="" if path else chosen.name)]

    def index(self, chosen: Member) -> list[Part]:
        builder, parts = self._builder, []
        for member in sorted(self.members.values(), key=lambda member: dictionary_order(member.name)):
            if member.mode == "primary" or chosen.rules.refusal("task", member.name):
                continue
            described = last_with(member.definitions, "description")
            if described is None and member.key in _BUILT_IN:
                continue  # its line is counted with the tools
            definition = described or member.definitions[-1]
            text = f"- {member.name}: {member.values.get('description', _UNDESCRIBED)}\n"
            if definition.path:
                self._in_prompt.add(definition.path)
                reason = f"the task tool lists {member.name} with its description; its prompt is not sent."
                builder.set_status(definition.path, Status.LISTED, reason, text=definition.values.get("prompt"))
                parts.append(builder.entry("Subagent index", definition.path, text, member.name))
            else:
                parts.append(builder.part("Subagent index", None, text, label=member.name))
        return parts

    def record(self, chosen: Member) -> None:
        builder = self._builder
        for member in self._all.values():
            if not member.definitions and member.key in _INTERNAL:
                continue
            for definition in member.definitions:
                self._judge(member, definition, chosen)
            files = [definition.path for definition in member.definitions if definition.path]
            earlier = (
                builder.show(files[-2]) if files[1:] else "built-in" if files and member.key in _BUILT_IN else None
            )
            builder.agent_definitions.append(
                AgentDefinition(
                    member.key,
                    builder.show(files[-1]) if files else None,
                    member.values.get("description", ""),
                    body=member.values.get("prompt", ""),
                    overrides=earlier,
                    selectable=member.key in self._primaries,
                    selected=member is chosen,
                )
            )

    def _default(self) -> Member:
        named = self._config.values.get("default_agent")
        if named in self._offered:
            return self.members[named]
        if named:
            why = f'default_agent names "{named}", which is unknown, disabled, hidden or a subagent'
            self._builder.notice(f"OpenCode would refuse to start: {why}.")
            self._report_default(named, why)
        elif not self._offered:
            self._builder.notice("OpenCode would refuse to start: every primary agent is disabled or hidden.")
            why, fix = "every primary agent is disabled or hidden", "Enable `build`, or define a primary agent."
            last = self._all["build"].definitions[-1].path
            defects.report_refusal(self._builder, last, Defect(None, why, "no-primary", fix), hint=self._has_plugins())
        return self._all[next(iter(self._offered), "build")]

    def _report_default(self, named: str, why: str) -> None:
        source = next(source for source in reversed(self._config.sources) if "default_agent" in source.values)
        fix = f"Set `default_agent` to {series(self._offered, 'or') or 'a primary agent'}."
        defect = Defect(line_of_key(source.data, "default_agent"), why, "type:default_agent", fix)
        defects.report_refusal(self._builder, source.path, defect, hint=named not in self._all and self._has_plugins())

    def _has_plugins(self) -> bool:
        """A plugin can define agents."""
        return any(source.values.get("plugin") for source in self._config.sources)

    def _judge(self, member: Member, definition: Definition, chosen: Member) -> None:
        """The verdict on a definition, should none of it be in the prompt."""
        builder, path = self._builder, self._config.home_of(definition, "prompt")
        if path is None:
            return
        prompt, winner = definition.values.get("prompt"), last_with(member.definitions, "prompt")
        if definition.in_settings and definition.path:
            builder.set_status(definition.path, Status.IGNORED, SETTINGS_ONLY)
        if path in self._in_prompt or (definition.in_settings and path == definition.path):
            return
        if member.key not in self.members:
            builder.set_status(path, Status.EXCLUDED, f"disable is true for the agent {member.name}.", text=prompt)
        elif winner and winner is not definition:
            where = builder.show(winner.path) if winner.path else "the environment"
            verb = "replaces" if winner.values["prompt"] else "with its empty body clears"
            reason = f"{where} defines {member.name} later and {verb} this prompt; keys that it lacks still count."
            builder.set_status(path, Status.SHADOWED, reason, cause=winner.path, text=prompt)
            if prompt and winner.path and not winner.in_settings:
                report_namesake(builder, path, winner.path, "agent")
        elif not prompt:
            builder.set_status(
                path, Status.EXCLUDED, f"its body is empty, so it only sets keys of the agent {member.name}."
            )
        elif member.mode != "primary" and (refusal := chosen.rules.refusal("task", member.name)):
            builder.set_status(path, Status.EXCLUDED, f"it is not listed, as {refusal}.", text=prompt)
        else:
            when = "runs as a subagent" if member.mode == "subagent" else "is the chosen agent"
            builder.set_status(path, Status.WAITING, f"it is sent when {member.name} {when}.", text=prompt)
