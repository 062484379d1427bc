"""A rule's file: its front matter, as YAML 1.1 reads it, and where its body lies."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from whatloads.agents.praisonai.files import as_text
from whatloads.formats.front_matter import Fault, parse_yaml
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
    fault: Fault | None = None
    """Why the rule silently turns manual."""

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
    if isinstance(keys, Fault):
        return Document(text, 0, len(text), "manual", fault=keys)
    body = "".join(lines[close + 1 :]).lstrip()
    start = len(text) - len(body)
    return Document(text, start, start + len(body.rstrip()), **keys)


def _keys(block: str) -> dict[str, Any] | Fault:
    import yaml

    header = parse_yaml(block)
    if header.fault:
        return Fault(header.fault.line, f"its front matter is not usable YAML ({header.fault.cause})")
    values: dict[str, Any] = dict(header.values)
    # The shared reader bounds the work and finds the lines, but `yes`, `1.0` and `0x10` need YAML 1.1's types.
    try:
        top = yaml.compose(block, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        for key, node in top.value if top else ():
            if key.id != "scalar":
                continue
            if node.id == "scalar":
                is_decimal = key.value == "priority" and _INTEGER.fullmatch(node.value)
                construct: Any = yaml.constructor.SafeConstructor().construct_object
                values[key.value] = int(node.value) if is_decimal else construct(node)
            elif key.value == "globs" and node.id == "sequence":
                values["globs"] = [item.value if item.id == "scalar" else None for item in node.value]
        description = str(values["description"] or "") if "description" in values else None
        activation = str(values.get("activation", "always"))
    except (yaml.YAMLError, ValueError, LookupError, AttributeError):
        return Fault(2, "its front matter holds a value that YAML cannot read")

    if "priority" in values and type(values["priority"]) is not int:
        return Fault(header.lines["priority"], "priority is not a whole number")
    globs = values.get("globs", [])
    if not isinstance(globs, list) or None in globs:
        shape = "empty" if globs is None else "a string" if isinstance(globs, str) else "something else"
        return Fault(header.lines["globs"], f"globs must be a list of patterns and is {shape}")
    return {
        "activation": activation,
        "priority": values.get("priority"),
        "globs": tuple(globs),
        "description": description,
        "lines": header.lines,
    }
