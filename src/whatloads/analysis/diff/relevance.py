"""Sorts the changed files by whether they can matter to an agent, so that `diff` skips needless work."""

from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis.diff.sides import Side, changed_files


@dataclass(frozen=True, slots=True)
class Relevance:
    """Paths count from the root."""

    changed: frozenset[str]
    added: frozenset[str]
    removed: frozenset[str]
    agent_files: frozenset[str]
    """The changed files that an agent has read or looked for, or that lie where it may do so."""

    @classmethod
    def of(cls, before: Side, after: Side) -> "Relevance":
        """Call this after the agents have been compared, and before any further file is attached."""
        changed = frozenset(changed_files(before, after))
        consulted = before.store.consulted | after.store.consulted
        links = {*before.store.links(), *after.store.links()}  # An agent follows a link without reading it.
        return cls(
            changed=changed,
            added=changed.difference(before.store.files),
            removed=changed.difference(after.store.files),
            agent_files=frozenset(
                path
                for path in changed
                if path in consulted
                or path in links
                or any(may_concern_an_agent(side, path) for side in (before, after))
            ),
        )

    @property
    def may_change_tokens(self) -> bool:
        """A Markdown file counts too, because an agent may follow a link to it only once a rule has matched."""
        return bool(self.agent_files) or any(paths.extension(path) == "md" for path in self.changed)


def may_concern_an_agent(side: Side, path: str) -> bool:
    """Whether a file is named like an instruction file, or lies in an agent's or a skill's folder."""
    folders = paths.upward(paths.parent(path))
    return (
        SOURCES.classify(side.project.root, path) is not None
        or any(SOURCES.is_agents_folder(paths.name(folder)) for folder in folders)
        or any(paths.child(folder, "SKILL.md") in side.store.files for folder in folders)
    )
