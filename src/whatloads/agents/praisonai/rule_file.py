"""Parses a rule's file: its front matter, as YAML 1.1 reads it, and where its body lies."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from whatloads.agents.praisonai.files import decode
from whatloads.formats.front_matter import ParseError, compose, parse_yaml
from whatloads.formats.text import BOM

if TYPE_CHECKING:
    from yaml import Node

_INTEGER = re.compile(r"[+-]?[0-9]{1,4000}")
_FIX_YAML = "Make the front matter valid YAML, with each pattern in quotes."


@dataclass(frozen=True, slots=True)
class RuleFile:
    text: str
    body_start: int
    body_end: int
    activation: str = "always"
    priority: int | None = None
    globs: tuple[str, ...] = ()
    description: str | None = None
    lines: Mapping[str, int] = field(default_factory=dict)
    """The line of each key in the front matter."""
    error: ParseError | None = None
    """What is wrong with the front matter. The agent then silently makes the rule manual."""

    @property
    def body(self) -> str:
        return self.text[self.body_start : self.body_end]

    @property
    def is_always_on(self) -> bool:
        return self.activation in ("always", "ai_decision")

    @property
    def is_scoped(self) -> bool:
        return self.activation == "glob"

    @property
    def has_header_behind_bom(self) -> bool:
        return self.text.startswith(f"{BOM}---")

    @property
    def quoted_activation(self) -> str:
        return f'"{self.activation[:40]}"'


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A rule's file, with what its location adds."""

    path: str
    file: RuleFile
    name: str
    description: str
    priority: int
    why_read: str
    """A clause such as "it is a rule of the working directory"."""
    is_root_file: bool = False

    @property
    def heading(self) -> str:
        return f"## {self.name}: {self.description}\n" if self.description else f"## {self.name}\n"


def parse(data: bytes) -> RuleFile | ParseError:
    """Return a `ParseError` only if the file is not UTF-8."""
    text = decode(data)
    if isinstance(text, ParseError):
        return text
    without_header = RuleFile(text, 0, len(text))
    lines = text.splitlines(keepends=True) if text.startswith("---") else []
    fences = [index for index, line in enumerate(lines) if line.rstrip("\n \t") == "---"]
    if len(fences) < 2 or fences[0] != 0:
        return without_header
    body = "".join(lines[fences[1] + 1 :]).lstrip()
    body_start = len(text) - len(body)
    rule_file = _with_header(RuleFile(text, body_start, body_start + len(body.rstrip())), "".join(lines[1 : fences[1]]))
    if isinstance(rule_file, ParseError):
        return replace(without_header, activation="manual", error=rule_file)
    return rule_file


def _with_header(rule_file: RuleFile, block: str) -> RuleFile | ParseError:
    import yaml

    # The shared parser bounds the work and finds the lines, but `yes`, `1.0` and `0x10` need YAML 1.1's types.
    header = parse_yaml(block)
    if header.error:
        return ParseError(
            header.error.line, f"its front matter is not usable YAML ({header.error.cause})", "yaml", _FIX_YAML
        )
    try:
        values = {**header.values, **_yaml_1_1_values(block)}
        description = str(values["description"] or "") if "description" in values else None
        activation = str(values.get("activation", "always"))
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        mark = getattr(error, "problem_mark", None)
        line = 2 + mark.line if mark else 2
        return ParseError(line, "a value in its front matter needs quotes", "yaml", _FIX_YAML)

    priority, globs = values.get("priority"), values.get("globs", [])
    if "priority" in values and type(priority) is not int:
        cause, fix = "priority is not a whole number", "Make `priority` a whole number."
        return ParseError(header.lines["priority"], cause, "type:priority", fix)
    if not isinstance(globs, list) or None in globs:
        shape = {type(None): "empty", str: "a string"}.get(type(globs), "something else")
        fix = "Make `globs` a list of quoted patterns, or delete the key."
        return ParseError(header.lines["globs"], f"globs must be a list of patterns and is {shape}", "type:globs", fix)
    return replace(
        rule_file,
        activation=activation,
        priority=priority,
        globs=tuple(globs),
        description=description,
        lines=header.lines,
    )


def _yaml_1_1_values(block: str) -> dict[str, Any]:
    """Return `globs` and the scalar values. Raise as PyYAML does if any scalar cannot be built."""
    import yaml

    construct: Any = yaml.constructor.SafeConstructor().construct_object
    values: dict[str, Any] = {}
    mapping = compose(block)
    for key, node in mapping.value if mapping else ():
        if key.id != "scalar" or key.value == "<<":
            continue
        if key.value == "globs" and node.id == "sequence":
            values["globs"] = [item.value if item.id == "scalar" else None for item in node.value]
        elif key.value == "priority" and node.id == "scalar" and _INTEGER.fullmatch(node.value):
            values["priority"] = int(node.value)
        elif node.id == "scalar":
            values[key.value] = construct(node)
        else:
            for scalar in _scalars_in(node):
                construct(scalar)  # An unquoted `!tests/**` is an unknown tag, which raises.
    return values


def _scalars_in(top: "Node") -> Iterator["Node"]:
    """Yield the scalar values below a node. A collection is entered once, however many aliases name it."""
    import yaml

    pending, entered = [top], set()
    while pending:
        node = pending.pop()
        if isinstance(node, yaml.ScalarNode):
            yield node
        elif node not in entered:
            entered.add(node)
            pending += node.value if isinstance(node, yaml.SequenceNode) else [value for _, value in node.value]
