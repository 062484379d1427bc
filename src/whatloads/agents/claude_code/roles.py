"""Describes the agent that runs a chat: the default one, a built-in one, or one that a file defines."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from whatloads.agents.claude_code.launch import DefinitionFolder, Launch
from whatloads.engine.catalog import Definition
from whatloads.formats.front_matter import Header

AGENT_TOOL = ("Agent", "Task")
"""The tool that dispatches a subagent goes by both names."""
FORK = "fork"
"""This subagent is not listed, and continues its parent's whole chat."""
DEFAULT_TOOL_TOKENS = 5080
"""The size of the tools of a subagent that does not limit them."""

Subagent = Definition[DefinitionFolder]


class BuiltIn(NamedTuple):
    """A built-in subagent, with its sizes once it is dispatched. A size of 0 was not measured."""

    header: Header
    system_tokens: int = 0
    tool_tokens: int = 0


_RESEARCHER = Header({"disallowedTools": "Agent", "omitClaudeMd": True})
_BUILT_IN = {
    "claude": BuiltIn(Header(), 805, DEFAULT_TOOL_TOKENS),
    "Explore": BuiltIn(_RESEARCHER, 835, 3450),
    "general-purpose": BuiltIn(Header(), 675, DEFAULT_TOOL_TOKENS),
    "Plan": BuiltIn(_RESEARCHER, 905, 3450),
    "statusline-setup": BuiltIn(Header({"tools": "Read, Edit"}), 3695, 785),
}
_BUILT_IN_FOR_CHATS = {**_BUILT_IN, "claude-code-guide": BuiltIn(Header())}


def built_in(is_interactive: bool) -> dict[str, BuiltIn]:
    return _BUILT_IN_FOR_CHATS if is_interactive else _BUILT_IN


@dataclass(frozen=True, slots=True)
class Role:
    name: str
    """It is empty for the default agent."""
    definition: Subagent | None
    """It is None unless a file defines the agent."""
    is_dispatched: bool = False
    """Whether it runs as a subagent. The same file behaves differently when it is chosen for the main chat."""

    @property
    def built_in(self) -> BuiltIn | None:
        return None if self.definition else _BUILT_IN_FOR_CHATS.get(self.name)

    @property
    def header(self) -> Header:
        source = self.definition or self.built_in
        return source.header if source else Header()

    @property
    def subject(self) -> str:
        """What to call it at the head of a clause."""
        return f"the subagent {self.name}" if self.is_dispatched else f"the chosen agent, {self.name},"

    @property
    def model(self) -> str | None:
        """The model that it asks for."""
        model = self.header.string("model")
        return None if model == "inherit" else model

    @property
    def limits_tools(self) -> bool:
        header = self.header
        return tool_names(header, "tools") not in (None, ("*",)) or bool(tool_names(header, "disallowedTools"))

    @property
    def callable_names(self) -> list[str]:
        """The names in a grant such as `Agent(a, b)`. An empty list means that any subagent may be called."""
        names = []
        for grant in tool_names(self.header, "tools") or ():
            tool, _, arguments = grant.partition("(")
            if tool in AGENT_TOOL and arguments:
                names += [name.strip() for name in arguments[:-1].split(",")]
        return names

    @property
    def why_no_start_files(self) -> str | None:
        """A clause, if it gets neither the start files nor auto memory."""
        if not self.is_dispatched or self.header.values.get("omitClaudeMd") is not True:
            return None
        if self.definition:
            return (
                f"{self.subject} has omitClaudeMd: true, so it gets no instruction files at startup and no auto memory"
            )
        return (
            f"the built-in subagent {self.name} gets no instruction files at startup and no auto memory; a "
            f'definition of your own with "name: {self.name}" would get them'
        )

    def why_lacks(self, *names_of_tool: str) -> str | None:
        """Say why its definition keeps a tool from it. A tool may have several names."""
        if "Read" in names_of_tool and self.header.string("memory"):
            return None
        granted = tool_names(self.header, "tools")
        if granted is not None and not any(word == "*" or word.partition("(")[0] in names_of_tool for word in granted):
            key = "tools"
        elif set(names_of_tool) & set(tool_names(self.header, "disallowedTools") or ()):
            key = "disallowedTools"
        else:
            return None
        why = f"{self.subject} has no {names_of_tool[0]} tool"
        return f"{why} (see its key {key})" if self.is_dispatched and self.definition else why

    def why_no_tool(self, launch: Launch, *names_of_tool: str) -> str | None:
        """Say why it lacks a tool, whether the launch or its definition decides that."""
        if launch.bare_switch:
            return f"{launch.bare_switch} leaves out the {names_of_tool[0]} tool"
        for denial in launch.settings.denials(*names_of_tool):
            if denial.argument is None:
                return f"{denial.file_name} denies the {names_of_tool[0]} tool"
        return self.why_lacks(*names_of_tool)


def tool_names(header: Header, key: str) -> tuple[str, ...] | None:
    """Return None if the key is not set. Spaces separate names as commas do."""
    words = header.words(key)
    if words is None:
        return None
    return tuple(name for word in words for name in re.findall(r"(?:\([^()]*\)|\S)+", word))
