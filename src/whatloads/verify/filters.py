"""Settings cut down to an allow-list. A rule takes a value, and gives what the copy keeps of it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import tomli_w

from whatloads import paths
from whatloads.formats.front_matter import Fault
from whatloads.formats.settings import Settings
from whatloads.verify.path_map import Mirror
from whatloads.wording import series

DROP = object()
UNREADABLE = b"{ [ unreadable\n"
"""Neither JSON, TOML nor YAML."""

Rule: TypeAlias = Callable[[Any, "Reduction"], Any]
Treatment: TypeAlias = Callable[[bytes, "Reduction"], bytes]


@dataclass
class Reduction:
    """The work on one file or variable."""

    mirror: Mirror
    path: str
    exists: Callable[[str], bool]
    """Whether a real path has a place in the copy."""
    is_broken: bool = False
    """By the prediction for the real file."""
    dropped: dict[str, Any] = field(default_factory=dict)
    """By dotted key."""
    remarks: dict[str, None] = field(default_factory=dict)
    withheld: set[str] = field(default_factory=set)
    """Other files, which only what was dropped had a use for."""
    keys: list[str] = field(default_factory=list)
    """Those that lead to the value at hand."""

    @property
    def summary(self) -> str:
        return "; ".join([*([f"left out {series(self.dropped)}"] if self.dropped else []), *self.remarks])

    def remark(self, text: str) -> None:
        self.remarks[text] = None

    def apply(self, rule: Rule | None, key: str, value: Any) -> Any:
        self.keys.append(key)
        kept = rule(value, self) if rule else DROP
        if kept is DROP:
            self.dropped[".".join(filter(None, self.keys))] = value
        self.keys.pop()
        return kept


def each(change: Callable[[str, Reduction], Any]) -> Rule:
    """For a text or a list of texts. Numbers and switches pass, and tables do not."""

    def rule(value: Any, reduction: Reduction) -> Any:
        if isinstance(value, list):
            return listed(rule)(value, reduction)
        return change(value, reduction) if isinstance(value, str) else DROP if isinstance(value, dict) else value

    return rule


def listed(item: Rule) -> Rule:
    def rule(value: Any, reduction: Reduction) -> Any:
        if not isinstance(value, list):
            return DROP
        return [kept for entry in value if (kept := reduction.apply(item, "", entry)) is not DROP]

    return rule


def table(rules: Mapping[str, Rule], others: Rule | None = None) -> Rule:
    def rule(value: Any, reduction: Reduction) -> Any:
        if not isinstance(value, dict):
            return PLAIN(value, reduction)
        kept = {key: reduction.apply(rules.get(key, others), key, item) for key, item in value.items()}
        return {key: item for key, item in kept.items() if item is not DROP}

    return rule


def by_folder(item: Rule) -> Rule:
    """A table whose keys are absolute paths. Those of other projects go without a word."""

    def rule(value: Any, reduction: Reduction) -> Any:
        if not isinstance(value, dict):
            return DROP
        mirror, kept = reduction.mirror, {}
        for folder, entry in value.items():
            path = paths.join(mirror.start, folder.replace("\\", "/"))
            wanted = reduction.exists(paths.parent(path) if entry == "TRUST_PARENT" else path)
            if wanted and (reduced := reduction.apply(item, "*", entry)) is not DROP:
                kept[mirror.written(folder)] = reduced
        return kept

    return rule


def plain(names: str) -> dict[str, Rule]:
    return dict.fromkeys(names.split(), PLAIN)


PLAIN = each(lambda text, _: text)
PATH = each(lambda text, reduction: reduction.mirror.written(text))
PATHS = each(lambda text, reduction: ",".join(map(reduction.mirror.written, text.split(","))))
PATTERN = each(lambda text, reduction: reduction.mirror.pattern(text))


def as_json(values: Settings) -> bytes:
    return json.dumps(values, indent=1).encode()


def as_toml(values: Settings) -> bytes:
    return tomli_w.dumps(values).encode()


def settings(
    parse: Callable[[bytes], Settings | Fault], rule: Rule, write: Callable[[Settings], bytes] = as_json
) -> Treatment:
    """The file is always written anew, so that the agent's parser can find nothing in it that ours did not."""

    def treat(data: bytes, reduction: Reduction) -> bytes:
        values = parse(data)
        kept = values if isinstance(values, Fault) else rule(values, reduction)
        # Leaving out the key that breaks a file must not mend it.
        if isinstance(kept, Fault) or (reduction.is_broken and reduction.dropped):
            reduction.remark("it is broken, so a broken stand-in takes its place")
            return UNREADABLE
        return write(kept if isinstance(kept, dict) else {})

    return treat
