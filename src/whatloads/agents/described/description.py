"""The vocabulary of a description, as typed values. Each field has the name of its key unless it says otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from whatloads.formats.globs.plain import Bare
from whatloads.model import Evidence

FORMAT_VERSION = 1
TRUST_OPTION = "trusted"


class Anchor(StrEnum):
    """The folders from which a place counts."""

    HOME = "~"
    SYSTEM = "{system}"
    START = "{start}"
    ROOT = "{root}"
    WALK = "{walk}"
    """Every folder from the step's `up_to` down to the working directory."""
    TOUCHED = "{touched}"
    """Every folder below the working directory that holds an attachment."""
    ELSEWHERE = "{elsewhere}"
    """Every folder of the repository that is not on the walk."""


class Place(NamedTuple):
    anchor: Anchor
    folder: str
    """The path below the anchor. It may be empty, and may name an option as `{mode}`."""

    def __str__(self) -> str:
        return f"{self.anchor}/{self.folder}".rstrip("/")

    @property
    def is_in_project(self) -> bool:
        return self.anchor not in (Anchor.HOME, Anchor.SYSTEM)


class Load(StrEnum):
    FILES = "files"
    RULES = "rules"
    SKILLS = "skills"


class UpTo(StrEnum):
    GIT = "git"
    GIT_OR_TOP = "git-or-top"
    ABOVE_GIT = "above-git"
    HOME = "home"
    TOP = "top"


class Pick(StrEnum):
    ALL = "all"
    FIRST = "first"
    FIRST_WITH_TEXT = "first-with-text"
    ONE = "one"
    """The first among all places, where the other choices count in each folder."""


class FrontMatter(StrEnum):
    NONE = "none"
    YAML = "yaml"
    LINES = "lines"
    """What is not valid YAML is read as `key: value` lines."""


class Activation(StrEnum):
    ALWAYS = "always"
    GLOB = "glob"
    LISTED = "listed"
    MANUAL = "manual"
    OFF = "off"


class Send(StrEnum):
    TEXT = "text"
    PATH = "path"
    MAYBE = "maybe"
    """Nobody knows whether the agent reads the file, so it is named but not counted."""


class Sort(StrEnum):
    PATH = "path"
    FILE_NAME = "file-name"
    NAME = "name"
    NAMES_FIRST = "names-first"


class Same(StrEnum):
    """Which files count as one, and which of them is kept."""

    NEVER = "never"
    FIRST_OF_NAME = "first-of-name"
    LAST_OF_NAME = "last-of-name"
    TEXT = "text"
    PLACE_AND_TEXT = "place-and-text"


class Requirement(StrEnum):
    NAME = "name"
    DESCRIPTION = "description"
    VALID_NAME = "valid-name"
    FOLDER_NAME = "folder-name"
    SHORT_DESCRIPTION = "short-description"


class Loose(StrEnum):
    """Where any `.md` file counts as a skill."""

    NOWHERE = "nowhere"
    TOP = "top"
    BELOW = "below"


class Syntax(StrEnum):
    AT_PATH = "@path"
    AT_LINK = "@[label](path)"
    FILE_TAG = "#[[file:path]]"


class Unit(StrEnum):
    CHARS = "chars"
    BYTES = "bytes"
    TOKENS = "tokens"


class Limit(NamedTuple):
    size: int
    unit: Unit


class Mode(NamedTuple):
    """One row of `modes`. The first row that fits a file's front matter decides."""

    then: Activation
    key: str = ""
    """The key of `if` or `has`. A row without one fits every file."""
    value: str | None = None
    assumed: bool = False


class Globs(NamedTuple):
    keys: tuple[str, ...]
    split: bool
    bare: Bare
    base: Anchor | None
    """The key `from`. Without it, patterns count from the folder that the place's anchor stands for."""


class Imports(NamedTuple):
    syntax: Syntax
    depth: int
    globs: bool
    """Whether an imported path may hold wildcards."""
    as_rules: bool
    """Whether the step's `globs` scope an imported file."""
    strip_front_matter: bool
    from_start: bool


class NamesFrom(NamedTuple):
    """A setting that replaces a step's `names`."""

    files: tuple[Place, ...]
    key: str
    variable: str
    are_paths: bool


class Unmodelled(NamedTuple):
    """A file, a key in one, or a variable that changes what loads in a way that whatloads does not follow."""

    files: tuple[Place, ...]
    key: str
    variable: str
    effect: str


class DescribedOption(NamedTuple):
    default: str
    help: str
    is_switch: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    load: Load
    title: str
    """Its group in the precedence view, and its layer in the prompt."""
    id: str
    unless: tuple[str, ...]
    when: str
    """A switch that must be on."""
    places: tuple[Place, ...]
    """The key `in`."""
    up_to: UpTo
    names: tuple[str, ...]
    names_from: NamesFrom | None
    any_case: bool
    skip: tuple[str, ...]
    """The endings of names that are left out."""
    pick: Pick
    send: Send
    front_matter: FrontMatter
    modes: tuple[Mode, ...]
    globs: Globs | None
    imports: Imports | None
    limit: Limit | None
    strip_comments: bool
    replaces_base_prompt: bool
    match_tag: str
    """The name of a tag around each rule that a matching file has loaded."""
    sort: Sort
    same: Same
    name_key: str
    called: Mapping[str, str]
    """The places that may be a single file, each with that file's name as a rule."""
    heading: str
    label: str
    """The frame around each text, with `{text}` and perhaps `{path}`, `{name}` and `{description}`."""
    entry: str
    """The line of a skill or a listed rule in its index."""
    depth: int
    require: tuple[Requirement, ...]
    loose: Loose
    ignore_files: tuple[str, ...]
    excerpt: int
    """How many characters of a skill's text stand in for a missing description."""
    only_for: Mapping[str, str]
    """The keys that limit a skill to some values of an option, each with that option."""
    assumed: Mapping[str, str]
    """A sentence for each assumption, by the key, the place or the name that it is about, or by `step`."""
    warn: Mapping[str, str]
    """A sentence for each place in which a scoped rule may not work."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Description:
    id: str
    name: str
    heading: tuple[str, str]
    release: str
    """The version of the agent that it describes."""
    evidence: Evidence
    about: tuple[str, ...]
    """Sentences for the agent's page in the docs."""
    links: tuple[str, ...]
    notes: tuple[str, ...]
    """What reaches the model although it is in no file. Every answer shows these."""
    assumptions: tuple[str, ...]
    owns: tuple[str, ...]
    """The files and folders of a project that show that a team uses this agent."""
    first_file: str
    starts_at_root: bool
    options: Mapping[str, DescribedOption]
    trust: tuple[Place, ...]
    moved_by: Mapping[str, str]
    """The folders of the home folder that a variable moves, each with that variable."""
    rule_signs: tuple[str, ...]
    """The key `mention.rule`."""
    no_rule_signs_if: str
    """The key `mention.rule_unless`: a switch with which no rule can be called by name."""
    skill_signs: tuple[str, ...]
    """The key `mention.skill`."""
    instructions_limit: Limit | None
    skills_limit: Limit | None
    unmodelled: tuple[Unmodelled, ...]
    steps: tuple[Step, ...]
