"""A diff as a comment for a pull request. The repository's text stands only in code, and never in a table or a tag."""

from collections.abc import Iterator, Sequence

from whatloads.agents.registry import NAMES
from whatloads.cli.diff_story import Group, Passage, Story, change_in_tokens
from whatloads.formats.inert import code_span, for_markdown_code, longest_ticks
from whatloads.wording import plural

MARKER = "<!-- whatloads diff -->"
"""The first line, by which a workflow finds its own comment."""

_ROOM = 62_000
"""In bytes, which are never fewer than the characters of which GitHub allows 65,536."""
_FOR_LISTS = 30_000
_FOR_EACH_REMARK = 4_000
_MOST_FILES = 5
_MOST_LINES = 200
_LONGEST_PASSAGE = 12_000


def render(story: Story, notices: Sequence[str]) -> str:
    sides = f"from {code_span(story.before)} to {code_span(story.after)}"
    if story.start != ".":
        sides += f" (starting in {code_span(story.start)})"
    if story.is_no_change:
        return "\n\n".join([MARKER, f"No change {sides} {story.nothing_changed}", *_remarks(story, notices)])
    blocks = [MARKER, "### What the agents are given", "\n".join(_table(story))]
    blocks += [f"≈ Tokens of the team's own text, {sides}.", *_remarks(story, notices)]
    lists = [(f"Files for {group.agents}", list(_items(group))) for group in story.groups]
    if story.unread:
        lists.append(("New, and read by none of these agents", [f"- {code_span(path)}" for path in story.unread]))
    for title, items in lists:
        blocks.append(_folded(title, "\n".join(_within(items, _FOR_LISTS // len(lists), "change"))))
    if story.passages:
        passages = _within(list(map(_passage, story.passages)), _ROOM - sum(map(_size, blocks)), "passage")
        title = f"Changed text in {plural(len({passage.path for passage in story.passages}), 'file')}"
        blocks.append(_folded(title, "\n\n".join(passages)))
    return "\n\n".join(blocks)


def _remarks(story: Story, notices: Sequence[str]) -> Iterator[str]:
    """Yield what the comparison leaves out. What could not be compared is never folded away."""
    if story.not_compared:
        items = [f"- {code_span(item.path)}: {code_span(item.reason)}" for item in story.not_compared]
        yield "**Not compared**"
        yield "\n".join(_within(items, _FOR_EACH_REMARK, "item"))
    yield from _within([f"Note: {code_span(notice)}" for notice in notices], _FOR_EACH_REMARK, "note")
    if story.skipped:
        items = [f"- {code_span(item.path)}: {item.reason}" for item in story.skipped]
        title = f"Skipped {plural(len(items), 'changed file')}"
        yield _folded(title, "\n".join(_within(items, _FOR_EACH_REMARK, "file")))


def _table(story: Story) -> Iterator[str]:
    yield "| Agent | Before | After | Change | What changed |"
    yield "| --- | ---: | ---: | ---: | --- |"
    for diff in story.diffs:
        tokens = f"{diff.here.tokens_before:,} | {diff.here.tokens_after:,} | {change_in_tokens(diff)}"
        yield f"| {NAMES[diff.agent]} | {tokens} | {story.summary(diff)} |"


def _items(group: Group) -> Iterator[str]:
    for row in group.files:
        item = f"- {_subject(row.path, row.start)}: {row.what}"
        if row.moved_from:
            item += f", moved from {code_span(row.moved_from)}"
        yield f"{item}. {code_span(row.reason)}" if row.reason else item
    if group.is_reordered:
        yield "- The files come in another order."
    for notice in group.notices:
        yield f"- New notice: {code_span(notice)}"
    for rule in group.rules:
        if rule.scopes:
            listed = " → ".join(map(code_span, rule.scopes))
        else:
            listed = ", ".join(map(code_span, rule.files[:_MOST_FILES]))
        if len(rule.files) > _MOST_FILES:
            listed += f" and {len(rule.files) - _MOST_FILES:,} more"
        yield f"- {_subject(rule.path, rule.start)}{',' if rule.start else ''} {rule.what}: {listed}"


def _subject(path: str, start: str) -> str:
    return f"{code_span(path)}, when started in {code_span(start)}" if start else code_span(path)


def _passage(passage: Passage) -> str:
    lines = _fitting([for_markdown_code(line) for line in passage.lines[:_MOST_LINES]], _LONGEST_PASSAGE)
    if more := len(passage.lines) - len(lines):
        lines.append(f"@@ and {plural(more, 'more line')}")
    text = "\n".join(lines)
    fence = "`" * max(3, longest_ticks(text) + 1)
    return f"Text of {code_span(passage.path)}, {passage.where}:\n\n{fence}diff\n{text}\n{fence}"


def _folded(title: str, body: str) -> str:
    return f"<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>"


def _within(blocks: list[str], room: int, noun: str) -> list[str]:
    kept = _fitting(blocks, room)
    if more := len(blocks) - len(kept):
        return [*kept, f"- … and {plural(more, f'more {noun}')}, which `--format json` lists."]
    return kept


def _fitting(blocks: list[str], room: int) -> list[str]:
    for count, block in enumerate(blocks):
        if (room := room - _size(block)) < 0:
            return blocks[:count]
    return blocks


def _size(block: str) -> int:
    return len(block.encode()) + 2
