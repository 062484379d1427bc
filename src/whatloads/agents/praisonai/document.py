"""A rule's file: its front matter, as YAML 1.1 reads it, and where its body lies."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from whatloads.agents.praisonai.files import as_text
from whatloads.formats.front_matter import ParseError, compose, parse_yaml
from whatloads.formats.text import BOM

_INTEGER = re.compile(r"[+-]?[0-9]{1,4000}")


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    start: int
    end: int
    activation: str = "always"
    priority: int | None = None
    globs: tuple[str, ...] = ()
    description: str | None = None
    lines: Mapping[str, int] = field(default_factory=dict)
    fault: ParseError | None = None
    """Why the rule silently turns manual."""

    @property
    def is_active(self) -> bool:
        return self.activation in ("always", "ai_decision")

    @property
    def has_hidden_header(self) -> bool:
        return self.text.startswith(f"{BOM}---")


def parse(data: bytes) -> Document:
    """For a file that is known to be UTF-8."""
    text = str(as_text(data))
    lines = text.splitlines(keepends=True) if text.startswith("---") else []
    fences = (at for at, line in enumerate(lines) if line.rstrip("\n \t") == "---")
    if next(fences, None) != 0 or (close := next(fences, None)) is None:
        return Document(text, 0, len(text))
    keys = _keys("".join(lines[1:close]))
    if isinstance(keys, ParseError):
        return Document(text, 0, len(text), "manual", fault=keys)
    body = "".join(lines[close + 1 :]).lstrip()
    start = len(text) - len(body)
    return Document(text, start, start + len(body.rstrip()), **keys)


def _keys(block: str) -> dict[str, Any] | ParseError:
    import yaml

    header = parse_yaml(block)
    if header.fault:
        return ParseError(header.fault.line, f"its front matter is not usable YAML ({header.fault.cause})")
    values: dict[str, Any] = dict(header.values)
    # The shared reader bounds the work and finds the lines, but `yes`, `1.0` and `0x10` need YAML 1.1's types.
    construct: Any = yaml.constructor.SafeConstructor().construct_object
    try:
        top = compose(block)
        for key, node in top.value if top else ():
            if key.id != "scalar" or key.value == "<<":
                continue
            if key.value == "globs" and node.id == "sequence":
                values["globs"] = [item.value if item.id == "scalar" else None for item in node.value]
            elif key.value == "priority" and node.id == "scalar" and _INTEGER.fullmatch(node.value):
                values["priority"] = int(node.value)
            elif node.id == "scalar":
                values[key.value] = construct(node)
            else:
                for scalar in _scalars(node):
                    construct(scalar)  # an unquoted `!tests/**` is an unknown tag
        description = str(values["description"] or "") if "description" in values else None
        activation = str(values.get("activation", "always"))
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        mark = getattr(error, "problem_mark", None)
        return ParseError(2 + (mark.line if mark else 0), "a value in its front matter needs quotes")

    if "priority" in values and type(values["priority"]) is not int:
        return ParseError(header.lines["priority"], "priority is not a whole number")
    globs = values.get("globs", [])
    if not isinstance(globs, list) or None in globs:
        shape = "empty" if globs is None else "a string" if isinstance(globs, str) else "something else"
        return ParseError(header.lines["globs"], f"globs must be a list of patterns and is {shape}")
    return {
        "activation": activation,
        "priority": values.get("priority"),
        "globs": tuple(globs),
        "description": description,
        "lines": header.lines,
    }


def _scalars(top: Any) -> Iterator[Any]:
    """Each node once, however many aliases name it. Keys are left out."""
    waiting, seen = [top], set()
    while waiting:
        node = waiting.pop()
        if node.id == "scalar":
            yield node
        elif node not in seen:
            seen.add(node)
            waiting += node.value if node.id == "sequence" else [value for _, value in node.value]
