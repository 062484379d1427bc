"""A rule's bytes with other patterns, in the form that the agents which read it understand. It touches no file."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from whatloads.agents.scoping import Reach, Scope
from whatloads.formats.globs.dialects import Patterns
from whatloads.formats.text import decode
from whatloads.globs import entries, forms, rule_text
from whatloads.globs.entries import Entry
from whatloads.globs.rule_text import LINE_END, RuleText
from whatloads.wording import series

_CONTEXT = 2
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_NOT_KEYS = re.compile(r"(?:\s++|#[^\r\n]*+)*+(?=[\[{]|[-?]\s)")
_ANCHOR = re.compile(r"(?<![^\s\[,])&([\w-]+)(?=\s)")
_EVERYTHING = frozenset(("*", "**", "**/*", "**/**"))


class Rewrite(NamedTuple):
    data: bytes
    warnings: tuple[str, ...]
    """A sentence for each agent that will not go by the patterns."""


def rewrite(data: bytes, key: str, patterns: Patterns, readers: Mapping[str, Callable[[bytes], Scope]]) -> Rewrite:
    """Changes only the value of `key`, or adds the key. Raises `SaveError` where that cannot be done safely.

    `readers` are the parsers of the agents that read the file, by name, with the agent in use first. Every form is
    read back by them. The first that suits all is taken, else the best for the agent in use and then for most others.
    """
    tried: dict[bytes, list[Scope]] = {}

    def suits(candidate: bytes) -> list[bool]:
        if candidate not in tried:
            tried[candidate] = [read(candidate) for read in readers.values()]
        return [scope.patterns == patterns for scope in tried[candidate]]

    def rank(candidate: bytes, is_proper: bool) -> tuple[bool, int, bool]:
        suited = suits(candidate)
        return all(suited[:1]), sum(suited), is_proper

    perfect = (True, len(readers), True)
    # What the agent in use already reads is changed only for the sake of another agent.
    best, best_rank = data, rank(data, True) if any(suits(data)[:1]) else (False, -1, False)
    if best_rank != perfect:
        for candidate, is_proper in _candidates(rule_text.read(data), key, patterns):
            if (found := rank(candidate, is_proper)) > best_rank:
                best, best_rank = candidate, found
            if found == perfect:
                break
    warnings = (_warning(name, scope, key, patterns) for name, scope in zip(readers, tried[best], strict=True))
    return Rewrite(best, tuple(filter(None, warnings)))


def diff(before: bytes, after: bytes) -> list[str]:
    """Unified, without file headers or line ends."""
    old, new = _LINE.findall(decode(before)), _LINE.findall(decode(after))
    # The body is long and alike, and difflib is slow.
    most = min(len(old), len(new))
    alike = next((count for count in range(most) if old[-1 - count] != new[-1 - count]), most)
    spare = max(0, alike - _CONTEXT)
    lines = difflib.unified_diff(old[: len(old) - spare], new[: len(new) - spare], n=_CONTEXT)
    return [line.rstrip("\r\n") for line in lines][2:]


def _candidates(source: RuleText, key: str, patterns: Patterns) -> Iterator[tuple[bytes, bool]]:
    """The whole file in each form, and whether that form is a proper one."""
    head, block, tail = _parts(source)
    found = entries.find(block, key)
    if not found:
        if not patterns:
            return
        if odd := _NOT_KEYS.match(block):
            raise source.refusal(len(head) + odd.end(), "the front matter is not made of key: value lines")
        block += f"{entries.margin(block)}{key}:{LINE_END.findall(head + block)[-1]}"
        found = entries.find(block, key)
    if not found:
        raise source.refusal(len(head), f"the front matter has no safe place for {key}")
    source.check_holds("".join(patterns), len(head) + found[0].start)
    for entry in found:
        if anchor := _anchor_in_use(block, entry):
            raise source.refusal(len(head) + entry.start, f"another key uses the anchor &{anchor} and would change too")
    for form in forms.candidates(key, found[0]):
        # Of a repeated key some agents read the first and some the last, so each gets the value.
        changed = block
        for entry in reversed(found):
            changed = changed[: entry.start] + forms.write(entry, form, patterns) + changed[entry.end :]
        yield source.encode(head + changed + tail), forms.is_proper(key, found[0], form, patterns)


def _parts(source: RuleText) -> tuple[str, str, str]:
    """The front matter's lines, between all before and all after them. A file without any gets empty front matter."""
    text = source.text
    if span := source.front_matter():
        return text[: span[0]], text[span[0] : span[1]], text[span[1] :]
    first_end = LINE_END.search(text)
    fence = "---" + (first_end[0] if first_end else "\n")
    return fence, "", fence + text


def _anchor_in_use(block: str, entry: Entry) -> str | None:
    others = block[: entry.start] + "\n" + block[entry.end :]
    names = _ANCHOR.findall("".join(f"{row.lead}{row.item}{row.rest}\n" for row in entry.rows))
    return next((name for name in names if re.search(rf"[\s\[,]\*{name}[\s,\]}}]", others)), None)


def _warning(name: str, scope: Scope, key: str, patterns: Patterns) -> str | None:
    is_read = scope.patterns == patterns
    means_always = scope.reach is Reach.ALWAYS and not _EVERYTHING.isdisjoint(patterns)
    if is_read and (scope.reach is Reach.MATCHING or means_always or not patterns):
        return None
    if scope.reach is Reach.MATCHING:
        read = series(f'"{pattern}"' for pattern in scope.patterns) or "no pattern"
        effect = f"will {'read the patterns as' if scope.key == key else 'go by'} {read}"
    else:
        effect = "will apply the rule " + ("whatever the files" if scope.reach is Reach.ALWAYS else "to no file")
        effect += f": {scope.why.rstrip('.')}" if scope.why else ""
    return f"{name} {effect}." if scope.key == key else f"{name} reads {scope.key}, not {key}, and {effect}."
