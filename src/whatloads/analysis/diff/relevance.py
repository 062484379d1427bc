"""Sorts the changed files by whether they can matter to an agent, so that `diff` skips needless work."""

from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis.diff.sides import Side, changed_files

_WORKFLOWS = ".github/workflows"
"""This lies in an agent's folder, but changes often and holds nothing for agents."""


@dataclass(frozen=True, slots=True)
class Relevance:
    """Paths count from the root."""

    changed: frozenset[str]
    added: frozenset[str]
    removed: frozenset[str]
    read_files: frozenset[str]
    """The changed files that an agent has read or looked for, or that are named like an instruction file."""
    agent_files: frozenset[str]
    """The `read_files`, and the other changed files in an agent's or a skill's folder."""

    @classmethod
    def of(cls, before: Side, after: Side) -> "Relevance":
        """Call this after the agents have been compared, and before any further file is attached."""
        changed = frozenset(changed_files(before, after))
        consulted = before.store.consulted | after.store.consulted
        links = {*before.store.links(), *after.store.links()}  # An agent follows a link without reading it.
        named_like_instructions = {path for path in changed if SOURCES.classify(after.project.root, path)}
        read_files = changed & (consulted | links | named_like_instructions)
        in_agents_folders = {path for path in changed for side in (before, after) if _is_in_agents_folder(side, path)}
        return cls(
            changed=changed,
            added=changed.difference(before.store.files),
            removed=changed.difference(after.store.files),
            read_files=read_files,
            agent_files=read_files | in_agents_folders,
        )

    @property
    def may_change_tokens(self) -> bool:
        """A Markdown file counts too, because an agent may follow a link to it only once a rule has matched."""
        return bool(self.agent_files) or any(paths.extension(path) == "md" for path in self.changed)


def may_concern_an_agent(side: Side, path: str) -> bool:
    """Whether a file is named like an instruction file, or lies in an agent's or a skill's folder."""
    return SOURCES.classify(side.project.root, path) is not None or _is_in_agents_folder(side, path)


def _is_in_agents_folder(side: Side, path: str) -> bool:
    if paths.is_within(path, _WORKFLOWS):
        return False
    return any(
        SOURCES.is_agents_folder(paths.name(folder)) or paths.child(folder, "SKILL.md") in side.store.files
        for folder in paths.upward(paths.parent(path))
    )
