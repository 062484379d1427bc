"""The answer to a scenario, as frozen values. Its paths are written as they are shown; see `paths.Naming`."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from whatloads.formats.corrections import Correction
from whatloads.formats.model_tokens import ModelTokens, estimate
from whatloads.formats.tokens import count_tokens
from whatloads.paths import Naming, child
from whatloads.scenario import Scenario


class Status(StrEnum):
    """If several statuses apply to a file, the one nearest the top is shown."""

    BROKEN = "broken"
    TRUNCATED = "truncated"
    LOADED = "loaded"
    SHADOWED = "shadowed"
    EXCLUDED = "excluded"
    WAITING = "waiting"
    LISTED = "listed"
    IGNORED = "ignored"

    @property
    def reaches_the_model(self) -> bool:
        """Whether the model sees a file with this status, now or after a trigger."""
        return self in REACHES_THE_MODEL


REACHES_THE_MODEL = frozenset((Status.LOADED, Status.TRUNCATED, Status.LISTED, Status.WAITING))
"""The statuses of files that the model sees now or after a trigger."""


class Evidence(StrEnum):
    """How whatloads knows what an agent does, from the most certain down."""

    RECORDED = "recorded"
    SOURCE = "source"
    DOCUMENTED = "documented"
    ASSUMED = "assumed"


class Owner(StrEnum):
    """Whose text a part is. Each owner has a total of its own."""

    USER = "yours"
    BUILTIN = "vendor"
    CHAT = "chat"


class Code(StrEnum):
    """What kind of thing is wrong. Users ignore findings by these words, so they never change."""

    NEVER_LOADS = "never-loads"
    UNSCOPED_RULE = "unscoped-rule"
    DEAD_GLOB = "dead-glob"
    BROKEN_IMPORT = "broken-import"
    SHADOWED = "shadowed"
    TRUNCATED = "truncated"
    DUPLICATE_TEXT = "duplicate-text"
    SKILL_DROPPED = "skill-dropped"
    SKILL_FORMAT = "skill-format"
    HIDDEN_TEXT = "hidden-text"
    OUTSIDE_IMPORT = "outside-import"
    AGENT_REFUSES = "agent-refuses"
    OVER_BUDGET = "over-budget"
    EXPECTATION = "expectation"
    WIDE_GLOB = "wide-glob"
    NARROW_GLOB = "narrow-glob"
    GARBLED_TEXT = "garbled-text"
    IGNORED_SETTING = "ignored-setting"
    NO_INSTRUCTIONS = "no-instructions"
    LIMIT_REACHED = "limit-reached"
    CREDENTIAL = "credential"


@dataclass(frozen=True)
class Part:
    """A stretch of the prompt, with the agent's frame around it and the separator after it.

    A part that a shared step made stands in many prompts, so it keeps its token count.
    """

    text: str
    owner: Owner
    layer: str
    path: str | None = None
    label: str = ""
    """The name to show in place of the path, or for a part that comes from no file."""
    note: str = ""
    depth: int = 0
    """How many imports or links lie between this part and the file that the agent looked for."""
    trigger: str | None = None
    """The attachment that loaded it."""
    cut: str = ""
    """A clause that says what is cut from its end, or an empty string."""
    is_entry: bool = False
    """Whether it is a line of an index rather than the file's own text."""
    stands_for: int | None = None
    """The tokens of the text for which this part is a placeholder. It is 0 for a built-in prompt of unknown size."""
    matched_by: str | None = None
    """The pattern in the agent's settings that selected this file, where the file system decides the order."""
    plugin: str | None = None
    """The id of the plugin that it comes from."""

    @cached_property
    def tokens(self) -> int:
        return count_tokens(self.text) if self.stands_for is None else self.stands_for

    @cached_property
    def user_tokens(self) -> int:
        """What it adds to the tokens from the user's files."""
        return self.tokens if self.owner is Owner.USER else 0

    @property
    def title(self) -> str:
        return self.label or self.path or ""


def _user_tokens(parts: Iterable[Part]) -> int:
    return sum(map(attrgetter("user_tokens"), parts))


@dataclass(frozen=True, slots=True)
class Layer:
    """A run of the user's parts that the agent sends for the same reason, such as the skill index."""

    title: str
    parts: tuple[Part, ...]

    @property
    def tokens(self) -> int:
        return sum(part.tokens for part in self.parts)


@dataclass(frozen=True, slots=True)
class FileStatus:
    """What becomes of one file, and why."""

    path: str
    status: Status
    reason: str
    """One sentence that reads on from the status: "Loaded: <reason>"."""
    evidence: Evidence
    line: int | None = None
    cause: str | None = None
    """The other file that decides this status: the winner, the importer, the settings file or the attachment."""
    text: str | None = None
    """What the file would add if it loaded, where the agent has read it."""
    link: str | None = None
    """The link through which the agent reaches this file, and under whose name its parts stand."""

    @property
    def marked_reason(self) -> str:
        """The reason, with the mark of an assumption if it is one."""
        return marked_as_assumed(self.reason) if self.evidence is Evidence.ASSUMED else self.reason


@dataclass(frozen=True, slots=True)
class Lookup:
    """A place where the agent looks. `names` is what it looks for, if the place is a folder."""

    group: str
    path: str
    names: str
    present: bool

    @property
    def place(self) -> str:
        return f"{self.path}/{self.names}".removeprefix("./") if self.names else self.path


def marked_as_assumed(text: str) -> str:
    return f"{text} (assumed)"


@dataclass(frozen=True, slots=True)
class Notice:
    """A remark for the user that no file's status conveys."""

    text: str
    path: str | None = None
    line: int | None = None
    is_assumption: bool = False
    is_routine: bool = False
    """Whether it only repeats what an `Attachment` says."""
    is_essential: bool = False
    """Whether the whole answer may mislead without it, so that no command filters it out or folds it."""

    @property
    def message(self) -> str:
        text = marked_as_assumed(self.text) if self.is_assumption else self.text
        if self.line:
            return f"{self.path}:{self.line}: {text}"
        return f"{self.path}: {text}" if self.path else text


@dataclass(frozen=True, slots=True)
class LimitHit:
    """A place where whatloads, rather than the agent, gave up. The real prompt may differ from the one shown."""

    path: str
    limit: str
    """A clause that names the limit and reads on from "because"."""

    @property
    def effect(self) -> str:
        return f"whatloads gave up on it because {self.limit}, so the result is unknown"

    @property
    def explanation(self) -> str:
        """A sentence about the path, for its status and its notice."""
        return f"{self.effect}."

    def as_problem(self, line: int | None = None) -> "Problem":
        fix = "Make it smaller or simpler, so that whatloads can check it."
        return Problem(Code.LIMIT_REACHED, self.path, "limit", self.effect, fix, line)


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that keeps one agent from giving the model what the author meant."""

    code: Code
    path: str
    key: str
    """A few stable words. Problems with the same code, path and key are one finding, whichever agent has them."""
    effect: str
    """What goes wrong, as a sentence without its full stop. It names no agent, since it may stand for several."""
    fix: str
    line: int | None = None
    is_hint: bool = False
    """Whether it is minor, or rests on an assumption about the agent or about what the author meant."""
    cause: str = ""
    """Why it goes wrong, as a clause that reads on from "because"."""
    related: str | None = None
    """A second file without which there would be no problem, such as the winner or the imported file."""
    is_vague: bool = False
    """Whether it only says that the file is lost, so that another agent's more exact problem speaks for it."""
    working_dir: str | None = None
    """The other working directory from which it arises, if it does not arise from the one that was asked for."""
    attachment: str | None = None
    """A file that must be attached for it to arise."""
    correction: Correction | None = None
    """The edit that `fix` calls for, if only one can be meant. It is tried on a draft before it is offered."""
    is_quirk: bool = False
    """Whether the front matter is valid YAML, so that the cause lies in this agent's parser."""

    @property
    def message(self) -> str:
        return f"{self.effect}, because {self.cause}." if self.cause else f"{self.effect}."


@dataclass(frozen=True, slots=True)
class Skill:
    """A skill or command that the agent has found, as it stands at the end of the chat."""

    name: str
    path: str
    source: str
    description: str
    entry: str
    """Its line in the index, as sent; empty if it is not listed."""
    body: str
    """What using it adds."""
    has_folder: bool = True
    """This is false for a command, which is a single file without support files."""
    by_model: bool = False
    """Whether the model can choose to use it."""
    by_typing: bool = False
    """Whether the user can invoke it in a message."""
    active: bool = False
    """Whether this scenario uses it."""
    shadowed_by: str | None = None

    @property
    def is_usable(self) -> bool:
        return not self.shadowed_by and (self.by_model or self.by_typing or self.active)


@dataclass(frozen=True, slots=True)
class AgentDefinition:
    """An agent definition. A built-in one has no path."""

    id: str
    path: str | None
    description: str = ""
    contexts: tuple[str, ...] = ()
    tools: tuple[str, ...] | None = None
    """The tools that it may use, or None if the definition does not limit them."""
    body: str = ""
    overrides: str | None = None
    selectable: bool = True
    by_typing: bool = False
    """Whether `/id` in the message switches to it."""
    selected: bool = False
    is_subagent: bool = False
    """Whether the main chat can delegate to it, so that its id is a value for `Scenario.subagent`."""


@dataclass(frozen=True, slots=True)
class Plugin:
    """A plugin that is installed or enabled. One that is off has a status that does not reach the model."""

    id: str
    status: Status
    reason: str
    path: str | None
    """The folder of the copy that is read, if there is one."""
    files: tuple[str, ...] = ()
    """Its skills, commands, agent definitions and other files that can add text."""


class UnmeasuredKind(StrEnum):
    MCP = "mcp"
    HOOK = "hook"
    SETTING = "setting"
    REMOTE = "remote"


@dataclass(frozen=True, slots=True)
class Unmeasured:
    """A source of text that files cannot tell. It holds no part of the declaration, where secrets may stand."""

    kind: UnmeasuredKind
    name: str
    """A server's name, a hook's event, or a setting's key."""
    path: str | None
    """The file that declares it."""
    effect: str
    """What it can do, and when, in words that read on from "It can"."""
    max_tokens: int | None = None
    """The most that it can add, if the agent has a limit."""


@dataclass(frozen=True, slots=True)
class Attachment:
    path: str
    exists: bool
    why_no_effect: str
    """Why it loads nothing, with the mark of an assumption if it is one. This is empty if it loads something."""
    is_assumed: bool = False
    """Whether `why_no_effect` rests on an assumption."""


@dataclass(frozen=True, slots=True)
class Target:
    """What a chat is about, for an agent whose chats each belong to one solution or application.

    Only the files under the context's `base` count as its source files.
    """

    solution: str | None = None
    """The solution's folder, or None if the repository has no solution."""
    application: str | None = None
    is_arbitrary: bool = False
    """Whether it is only the first of several, because nothing in the scenario determines one."""
    is_one_of_several: bool = field(default=False, compare=False)
    """Whether the working directory offers others too, however this one was chosen."""


@dataclass(frozen=True)
class Measurement:
    """A prompt without the explanations that a `Context` has. This is all that the budget needs."""

    agent: str
    scenario: Scenario
    naming: Naming
    parts: tuple[Part, ...]
    lookups: tuple[Lookup, ...]
    attachments: tuple[str, ...]
    limits_hit: tuple[LimitHit, ...]
    """Where whatloads gave up. Unless this is empty, the token count may be wrong."""

    @cached_property
    def tokens(self) -> int:
        """The tokens from the user's files."""
        return _user_tokens(self.parts)


@dataclass(frozen=True)
class Context:
    """What one agent is given in one scenario, and why."""

    agent: str
    chosen_because: str
    scenario: Scenario
    naming: Naming
    base: str
    """The folder from which the agent's own paths count."""
    scope: str
    """A few words on how `base` was found, if it is not simply the working directory."""
    parts: tuple[Part, ...]
    files: tuple[FileStatus, ...]
    lookups: tuple[Lookup, ...]
    skills: tuple[Skill, ...]
    agent_definitions: tuple[AgentDefinition, ...]
    attachments: tuple[Attachment, ...]
    notices: tuple[Notice, ...]
    assumptions: tuple[str, ...]
    """The assumptions that bear on the whole prompt rather than on one file."""
    choices: Mapping[str, tuple[str, ...]]
    """The values that an option can take in this project."""
    problems: tuple[Problem, ...] = ()
    """There are none unless an audit was asked for."""
    limits_hit: tuple[LimitHit, ...] = ()
    """Where whatloads gave up. Unless this is empty, the prompt and its token count may be wrong."""
    target: Target | None = None
    plugins: tuple[Plugin, ...] = ()
    unmeasured: tuple[Unmeasured, ...] = ()
    model: str | None = None
    """The name of the language model that gets the prompt, if it is known."""
    context_window: int | None = None
    """That model's window in its own tokens, if the agent sets one."""

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        """The user's own text, in the agent's order."""
        runs = groupby(self.owned_by(Owner.USER), lambda part: part.layer)
        return tuple(Layer(title, tuple(parts)) for title, parts in runs)

    @property
    def prompt(self) -> str:
        return "".join(part.text for part in self.parts)

    @cached_property
    def tokens(self) -> int:
        """The tokens from the user's files."""
        return _user_tokens(self.parts)

    @cached_property
    def vendor_tokens(self) -> int | None:
        """The tokens of the built-in prompt, or None if its size is unknown."""
        parts = self.owned_by(Owner.BUILTIN)
        return None if any(part.stands_for == 0 for part in parts) else sum(part.tokens for part in parts)

    @cached_property
    def chat_tokens(self) -> int:
        return sum(part.tokens for part in self.owned_by(Owner.CHAT))

    @cached_property
    def model_tokens(self) -> ModelTokens | None:
        """What the agent's model counts for `tokens`, or None if the model or its tokenizer is unknown."""
        return estimate(self.tokens, self.model, self.context_window) if self.model else None

    @cached_property
    def plugin_tokens(self) -> Counter[str]:
        """What each plugin adds to `tokens`, by its id."""
        tokens: Counter[str] = Counter()
        for part in self.parts:
            if part.plugin:
                tokens[part.plugin] += part.user_tokens
        return tokens

    @cached_property
    def warnings(self) -> list[Notice]:
        return [notice for notice in self.notices if not notice.is_routine]

    @cached_property
    def file_statuses(self) -> Mapping[str, FileStatus]:
        return {file_status.path: file_status for file_status in self.files}

    @cached_property
    def searched(self) -> Mapping[str, tuple[str, ...]]:
        """For each group of lookups, the absolute folders that the agent searches, each with a closing slash."""
        folders_by_group: dict[str, list[str]] = {}
        for lookup in self.lookups:
            if lookup.names:
                folders_by_group.setdefault(lookup.group, []).append(child(self.naming.locate(lookup.path), ""))
        return {group: tuple(folders) for group, folders in folders_by_group.items()}

    @cached_property
    def _parts_by_path(self) -> Mapping[str | None, list[Part]]:
        grouped: dict[str | None, list[Part]] = {}
        for part in self.parts:
            grouped.setdefault(part.path, []).append(part)
        return grouped

    def counted(self) -> "Context":
        """Count now everything that a screen will ask for, so that drawing never waits."""
        _ = self.layers, self.tokens, self.vendor_tokens, self.chat_tokens, self.file_statuses
        return self

    def owned_by(self, owner: Owner) -> list[Part]:
        return [part for part in self.parts if part.owner is owner]

    def parts_of(self, path: str) -> list[Part]:
        """Return a file's parts, including those that stand under the name of a symlink to it."""
        file_status = self.file_statuses.get(path)
        return self._parts_by_path.get(file_status.link if file_status and file_status.link else path, [])

    def tokens_of(self, path: str) -> int:
        """Return the tokens that a file adds to the user's own total."""
        return _user_tokens(self.parts_of(path))

    def triggered_by(self, attachment: str) -> list[Part]:
        return [part for part in self.parts if part.trigger == attachment and part.owner is Owner.USER]
