"""The folders in which Cursor looks for its sources."""

from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.cursor import CLAUDE_LOCAL_MD, PROFILE
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.sources import FileKind, Root, Source


@dataclass(frozen=True, slots=True)
class Location:
    root: Root
    folder: str
    base: str
    """The folder from which the patterns of its rules and skills count."""
    trigger: str | None = None
    """For a nested folder, the first attachment that lies in it."""

    def sources_of(self, kind: FileKind) -> list[Source]:
        return [source for source in PROFILE.sources_of(kind) if self.root in source.roots]


def is_known_only_from_the_sdk(source: Source, root: Root) -> bool:
    """Whether Cursor's SDK reads a source under this root, though its documents do not say so."""
    is_nested_claude_skill = source.folder == ".claude/skills" and root is Root.NESTED
    return is_nested_claude_skill or source is CLAUDE_LOCAL_MD or source.folder.startswith(".grok/")


def find_locations(builder: ContextBuilder) -> list[Location]:
    """Return the working directory, the folders on the way to each attachment, and the home folder, in that order."""
    working_dir, home = builder.working_dir, builder.machine.home
    locations = [Location(Root.WORKING_DIR, working_dir, base=working_dir), *_nested_locations(builder)]
    if home and home != working_dir:
        locations.append(Location(Root.HOME, home, base=working_dir))
    return locations


def _nested_locations(builder: ContextBuilder) -> list[Location]:
    nested: dict[str, Location] = {}
    for attachment in builder.scenario.attachments:
        if not paths.is_within(attachment, builder.working_dir):
            builder.explain_no_effect(attachment, "it is outside the project")
            continue
        for folder in paths.between(builder.working_dir, attachment):
            nested.setdefault(folder, Location(Root.NESTED, folder, base=folder, trigger=attachment))
    return sorted(nested.values(), key=lambda location: location.folder.split("/"))
