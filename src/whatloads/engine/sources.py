"""How an agent declares who it is and where it reads. These are plain data, so declaring imports no agent code."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, Flag, StrEnum, auto

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.engine.keys import NO_KEYS, Keys

_GLOB_SYNTAX = {"**/": "(?:.+/)?", "*": "[^/]+", "{": "(?:", ",": "|", "}": ")"}
_BRACES = re.compile(r"\{(.*?)\}")
_GLOB_TOKEN = re.compile(r"\*\*/|[*{,}]|[^*{,}]+")


class FileKind(StrEnum):
    INSTRUCTIONS = "instruction file"
    RULE = "rule"
    SKILL = "skill"
    COMMAND = "command"
    AGENT_DEFINITION = "agent definition"
    OUTPUT_STYLE = "output style"
    SETTINGS = "settings file"
    SOLUTION = "solution file"


class Root(Flag):
    """The folders from which a source's pattern counts."""

    WORKING_DIR = auto()
    """The folder in `builder.base`, which is the working directory unless the agent's `assemble` changes it."""
    PARENTS = auto()
    """The folders above that one."""
    NESTED = auto()
    """The folders between the working directory and an attached file."""
    HOME = auto()
    SYSTEM = auto()
    """The top of the file system."""

    UPWARD = WORKING_DIR | PARENTS
    PROJECT = WORKING_DIR | PARENTS | NESTED
    """Every folder of the repository can be one of these."""


class Ownership(Enum):
    """What a file at a source says about which agents a team uses."""

    OWNED = auto()
    """The file is written for this agent, so the team uses it."""
    SHARED = auto()
    """The file is written for any agent, so the team may well use this one."""
    BORROWED = auto()
    """The file is probably written for another agent."""


@dataclass(frozen=True, slots=True)
class Source:
    """One place that an agent reads by default."""

    kind: FileKind
    pattern: str
    """A path such as `.claude/skills/*/SKILL.md`. It may hold `*`, `**/` and `{a,b}`."""
    roots: Root = Root.WORKING_DIR
    ownership: Ownership = Ownership.BORROWED
    any_case: bool = False
    """Whether the file's name counts in any letter case."""
    claims_subfolders: bool = False
    """Whether a file that lies too deep is still meant for this agent. A skill always is."""

    @property
    def folder(self) -> str:
        """The folders before the first wildcard, or the whole pattern if it names a single file."""
        if "*" not in self.pattern:
            return self.pattern
        return self.pattern.partition("*")[0].rpartition("/")[0]

    @property
    def names(self) -> str:
        """The rest of the pattern, which is empty for a single file."""
        return paths.relative(self.pattern, self.folder)

    @property
    def folders(self) -> list[str]:
        """The same as `folder`, with its braces expanded."""
        return _alternatives(self.folder)

    @property
    def patterns(self) -> list[str]:
        """The same as `pattern`, with its first pair of braces expanded."""
        return _alternatives(self.pattern)

    @property
    def endings(self) -> tuple[str, ...]:
        """The endings that count in the folder, such as `.md` and `.mdc` for `*.{md,mdc}`."""
        return tuple(_alternatives(self.pattern.rpartition("*")[2]))

    def folder_in(self, root: str) -> str:
        """Return the folder to search, or the file if the pattern has no `*`. Braces are not expanded."""
        return paths.join(root, self.folder)


@dataclass(frozen=True, slots=True)
class Profile:
    """What whatloads knows about an agent without importing its code."""

    id: str
    name: str
    heading: tuple[str, str]
    """The name on two lines of about seven characters, for a column of the comparison."""
    sources: tuple[Source, ...]
    dot_folder: str = ""
    """The folder whose files are written for this agent, wherever in it they lie."""
    detect: Callable[[Disk, str, Sequence[str]], str | None] | None = None
    """Given the working directory and the candidate files, it may say why this agent is certainly the one to show."""
    is_default: bool = True
    """Whether it is covered where nothing shows which agents a team uses.

    Any other agent stays in the background: only the files that it owns become candidates or name it in a reason.
    """
    keys: Keys = NO_KEYS

    def sources_of(self, kind: FileKind) -> list[Source]:
        return [source for source in self.sources if source.kind is kind]

    @property
    def nested_names(self) -> tuple[str, ...]:
        """The files and folders that the agent looks for on the way to an attachment."""
        return tuple(source.folder for source in self.sources if Root.NESTED in source.roots)


def glob_as_regex(pattern: str) -> str:
    """Translate a source's pattern, or a part of one."""
    return _GLOB_TOKEN.sub(lambda token: _GLOB_SYNTAX.get(token[0]) or re.escape(token[0]), pattern)


def _alternatives(pattern: str) -> list[str]:
    """Expand the one pair of braces that a source's folder or name may have."""
    braces = _BRACES.search(pattern)
    if braces is None:
        return [pattern]
    return [pattern.replace(braces[0], choice) for choice in braces[1].split(",")]
