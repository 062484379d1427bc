"""Merges the declarations of each agent, selects the main agent, and lists the subagents for the task tool."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from whatloads.agents.opencode.declarations import SETTINGS_ONLY, Declaration, last_with
from whatloads.agents.opencode.permissions import Permission, Permissions, rules_of
from whatloads.agents.opencode.settings import Config
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.chat_kinds import UnknownSubagentError
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, line_of_key, merged
from whatloads.formats.text import dictionary_order
from whatloads.model import AgentDefinition, Part, Status
from whatloads.wording import did_you_mean, series


class _BuiltIn(NamedTuple):
    values: Settings
    permission: Settings
    """Its own permissions, which those of the settings override."""


_DEFAULT_PERMISSION: Settings = {"read": {"*.env": "ask", "*.env.*": "ask", "*.env.example": "allow"}}
_EXPLORE_PERMISSION: Settings = {"*": "deny"} | dict.fromkeys(("grep", "glob", "bash", "webfetch", "read"), "allow")
_INTERNAL = ("compaction", "title", "summary")
_BUILT_IN = {
    "build": _BuiltIn({"mode": "primary"}, {}),
    "plan": _BuiltIn({"mode": "primary"}, {"task": {"general": "deny"}}),
    "general": _BuiltIn({"mode": "subagent"}, {"todowrite": "deny"}),
    "explore": _BuiltIn({"mode": "subagent"}, _EXPLORE_PERMISSION),
    **dict.fromkeys(_INTERNAL, _BuiltIn({"mode": "primary", "hidden": True}, {"*": "deny"})),
}
_OWN_PROMPT_TOKENS = {**dict.fromkeys(_INTERNAL, 0), "explore": 170}
"""The built-in agents that replace the base prompt. A size of 0 has not been measured."""
_MAIN_CHAT_TOOLS = ("task", "todowrite")
"""A subagent has one of these only if a permission names it."""
_NO_DESCRIPTION = "[A line that says that only the user calls it]"


@dataclass
class MergedAgent:
    id: str
    """The name by which its declarations merge. A `name` key in the settings can differ from it."""
    values: Settings
    inherited_rules: list[Permission]
    declarations: list[Declaration] = field(default_factory=list)
    parent: "MergedAgent | None" = None
    """The agent of the main chat, if this one runs as its subagent."""

    @property
    def name(self) -> str:
        return str(self.values.get("name", self.id))

    @property
    def mode(self) -> str:
        return str(self.values.get("mode", "all"))

    @cached_property
    def permissions(self) -> Permissions:
        own = Permissions(self.inherited_rules + rules_of(self.values.get("permission", {}), f"agent {self.name}"))
        if self.parent is None:
            return own
        withheld = {tool: "deny" for tool in _MAIN_CHAT_TOOLS if not own.names(tool)} | {"question": "deny"}
        return Permissions([*own.written, *rules_of(withheld, "built into every subagent")])

    def can_delegate_to(self, other: "MergedAgent") -> bool:
        is_subagent = other.mode != "primary" and not other.values.get("disable")
        return is_subagent and not self.permissions.why_denied("task", other.name)


class AgentDefinitions:
    def __init__(self, builder: ContextBuilder, config: Config) -> None:
        self._builder = builder
        self._config = config
        self._all = _merge(config)
        self.enabled = {name: agent for name, agent in self._all.items() if not agent.values.get("disable")}
        self._selectable = [name for name, agent in self.enabled.items() if agent.mode != "subagent"]
        self._visible = [name for name in self._selectable if not self.enabled[name].values.get("hidden")]
        builder.choices["agent"] = tuple(self._visible)
        self._listed_files: set[str] = set()

    def select(self) -> MergedAgent:
        """Return the agent that the `agent` option names, or else the default one."""
        wanted = self._builder.options.get("agent")
        if wanted in self._selectable:
            return self.enabled[wanted]
        default = self._default()
        if wanted:
            fallback = f"so OpenCode falls back to {default.name}."
            if wanted in self._all:
                state = "a subagent" if wanted in self.enabled else "disabled"
                self._builder.notice(f'The agent "{wanted}" is {state}, {fallback}')
            else:
                self._builder.notice(f'There is no agent "{wanted}", {fallback} {did_you_mean(wanted, self._visible)}')
        return default

    def dispatch(self, name: str, main: MergedAgent) -> MergedAgent:
        """Return the subagent to which the main chat delegates."""
        subagents = {agent.id: agent for agent in self.enabled.values() if main.can_delegate_to(agent)}
        if name not in subagents:
            raise UnknownSubagentError(self._builder.agent, name, sorted(subagents, key=dictionary_order))
        return replace(subagents[name], parent=main)

    def prompt(self, selected: MergedAgent) -> list[Part]:
        """Return what replaces the base prompt, which is nothing if the base prompt is sent."""
        builder = self._builder
        declaration = last_with(selected.declarations, "prompt")
        if declaration is None:
            tokens = _OWN_PROMPT_TOKENS.get(selected.id)
            return [] if tokens is None else [placeholder(f"Prompt of the agent {selected.id}", tokens)]
        text = declaration.values["prompt"]
        if not text:
            return []
        path = self._config.file_of(declaration, "prompt")
        if path:
            role = "subagent" if selected.parent else "chosen agent"
            reason = f"it contains the prompt of the {role}, {selected.name}, which replaces the base prompt."
            builder.set_status(path, Status.LOADED, reason)
        return [builder.part("Agent definition", path, f"{text}\n", label="" if path else selected.name)]

    def index(self, selected: MergedAgent) -> list[Part]:
        builder = self._builder
        parts = []
        for agent in sorted(self.enabled.values(), key=lambda agent: dictionary_order(agent.name)):
            if not selected.can_delegate_to(agent):
                continue
            described = last_with(agent.declarations, "description")
            if described is None and agent.id in _BUILT_IN:
                continue  # Its line is counted with the tools.
            declaration = described or agent.declarations[-1]
            text = f"- {agent.name}: {agent.values.get('description', _NO_DESCRIPTION)}\n"
            if declaration.path:
                self._listed_files.add(declaration.path)
                reason = f"the task tool lists {agent.name} with its description; its prompt is not sent."
                builder.set_status(declaration.path, Status.LISTED, reason, text=declaration.values.get("prompt"))
                parts.append(builder.entry("Subagent index", declaration.path, text, agent.name))
            else:
                parts.append(builder.part("Subagent index", None, text, label=agent.name))
        return parts

    def record(self, selected: MergedAgent) -> None:
        """Add every agent to the context, and give a status to the files that are not in the prompt."""
        builder, main = self._builder, selected.parent or selected
        for agent in self._all.values():
            if not agent.declarations and agent.id in _INTERNAL:
                continue
            for declaration in agent.declarations:
                self._explain_unsent(agent, declaration, selected)
            files = [declaration.path for declaration in agent.declarations if declaration.path]
            overrides = None
            if len(files) > 1:
                overrides = builder.show(files[-2])
            elif files and agent.id in _BUILT_IN:
                overrides = "built-in"
            builder.agent_definitions.append(
                AgentDefinition(
                    agent.id,
                    builder.show(files[-1]) if files else None,
                    agent.values.get("description", ""),
                    body=agent.values.get("prompt", ""),
                    overrides=overrides,
                    selectable=agent.id in self._selectable,
                    selected=agent is main,
                    is_subagent=main.can_delegate_to(agent),
                )
            )

    def _default(self) -> MergedAgent:
        named = self._config.values.get("default_agent")
        if named in self._visible:
            return self.enabled[named]
        # A plugin can define agents, so with plugins a missing agent gets only a hint.
        has_plugins = any(layer.values.get("plugin") for layer in self._config.layers)
        if named:
            layer = next(layer for layer in reversed(self._config.layers) if "default_agent" in layer.values)
            cause = f'default_agent names "{named}", which is unknown, disabled, hidden or a subagent'
            fix = f"Set `default_agent` to {series(self._visible, 'or') or 'a primary agent'}."
            error = ParseError(line_of_key(layer.data, "default_agent"), cause, "type:default_agent", fix)
            self._report_refusal(layer.path, error, hint=has_plugins and named not in self._all)
        elif not self._visible:
            cause, fix = "every primary agent is disabled or hidden", "Enable `build`, or define a primary agent."
            path = self._all["build"].declarations[-1].path
            self._report_refusal(path, ParseError(None, cause, "no-primary", fix), hint=has_plugins)
        return self._all[self._visible[0] if self._visible else "build"]

    def _report_refusal(self, path: str | None, error: ParseError, *, hint: bool) -> None:
        self._builder.notice(f"OpenCode would refuse to start: {error.cause}.")
        parse_errors.report_refusal(self._builder, path, error, hint=hint)

    def _why_only_in_main_chat(self, agent: MergedAgent, declaration: Declaration, selected: MergedAgent) -> str | None:
        """Return the reason for a declaration that the main chat gets, if this is a subagent that does not."""
        main = selected.parent
        if main is None or declaration.path in self._listed_files:
            return None
        if agent is main and declaration is last_with(agent.declarations, "prompt"):
            return f"it contains the prompt of the main chat's agent, which the subagent {selected.name} does not get."
        if main.can_delegate_to(agent) and selected.permissions.removing_rule("task"):
            return (
                f"only the main chat lists it: the subagent {selected.name} has no task tool, "
                "unless its permission.task allows it."
            )
        return None

    def _explain_unsent(self, agent: MergedAgent, declaration: Declaration, selected: MergedAgent) -> None:
        builder = self._builder
        path = self._config.file_of(declaration, "prompt")
        if path is None:
            return
        if why := self._why_only_in_main_chat(agent, declaration, selected):
            builder.set_status(path, Status.EXCLUDED, why, text=declaration.values.get("prompt"))
        if declaration.in_settings and declaration.path:
            builder.set_status(declaration.path, Status.IGNORED, SETTINGS_ONLY)
        if path in self._listed_files or (declaration.in_settings and path == declaration.path):
            return
        prompt = declaration.values.get("prompt")
        winner = last_with(agent.declarations, "prompt")
        if agent.id not in self.enabled:
            builder.set_status(path, Status.EXCLUDED, f"disable is true for the agent {agent.name}.", text=prompt)
        elif winner and winner is not declaration:
            where = builder.show(winner.path) if winner.path else "the environment"
            verb = "replaces" if winner.values["prompt"] else "with its empty body clears"
            reason = (
                f"{where} defines {agent.name} later and {verb} this prompt; keys that it does not set still apply."
            )
            builder.set_status(path, Status.SHADOWED, reason, cause=winner.path, text=prompt)
            if prompt and winner.path and not winner.in_settings:
                report_namesake(builder, path, winner.path, "agent")
        elif not prompt:
            reason = f"its body is empty, so it only sets keys of the agent {agent.name}."
            builder.set_status(path, Status.EXCLUDED, reason)
        elif agent.mode != "primary" and (why := selected.permissions.why_denied("task", agent.name)):
            builder.set_status(path, Status.EXCLUDED, f"it is not listed, because {why}.", text=prompt)
        else:
            when = "runs as a subagent" if agent.mode == "subagent" else "is the chosen agent"
            builder.set_status(path, Status.WAITING, f"it is sent when {agent.name} {when}.", text=prompt)


def _merge(config: Config) -> dict[str, MergedAgent]:
    default_rules = rules_of(_DEFAULT_PERMISSION, "built in")
    settings_rules = rules_of(config.values["permission"], "settings")
    agents = {}
    for name, built_in in _BUILT_IN.items():
        own_rules = rules_of(built_in.permission, f"built into {name}")
        agents[name] = MergedAgent(name, built_in.values, default_rules + own_rules + settings_rules)
    for declaration in config.agents:
        agent = agents.setdefault(declaration.name, MergedAgent(declaration.name, {}, default_rules + settings_rules))
        agent.values = merged(agent.values, declaration.values)
        agent.declarations.append(declaration)
    return agents
