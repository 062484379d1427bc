"""This module fits a command's lists on a screen or two. Each list keeps its most important items and counts the rest.

Lines are counted as in a terminal of 80 columns, so every terminal and every pipe gets the same items.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from whatloads.cli.output import Row, height, message_row, print_rows, warn_rows
from whatloads.model import Context, Evidence, FileStatus, Notice, Status
from whatloads.wording import plural

T = TypeVar("T")

MAX_LINES = 50
COLUMNS = 80


@dataclass(frozen=True)
class Folded(Generic[T]):
    """The items that a list leaves out."""

    items: Sequence[T]
    is_whole_list: bool

    def label(self, noun: str, *details: str) -> str:
        """Return words such as "12 more files, 3 waiting (--all lists them)"."""
        count = plural(len(self.items), noun if self.is_whole_list else f"more {noun}")
        pronoun = "it" if len(self.items) == 1 else "them"
        return f"{', '.join([count, *filter(None, details)])} (--all lists {pronoun})"


@dataclass(frozen=True, eq=False, kw_only=True)
class Listing(Generic[T]):
    """A list that can be folded."""

    title: Sequence[Row] = ()
    """These rows are printed above the items, unless there are none."""
    items: Sequence[T]
    rows_of: Callable[[T], Sequence[Row]]
    summarise: Callable[[Folded[T]], Row]
    importance: Callable[[T], Any] = lambda _item: 0
    """A sort key. A folded list keeps the items with the highest values, and begins with them."""
    keeps_order: bool = False
    """Whether even the folded list is in the order of `items`."""
    least: int = 0
    """This many items are shown even if the output gets too long."""
    goes_first: bool = False
    """Whether the most important item gets room, if it fits, before the lists begin to take turns."""
    most: int | None = None
    """No more than this many are shown even if there is room, except that a single item is not folded."""
    share: int = 1
    """The lists take turns to use up the room. This one adds so many items in each turn."""
    is_for_stderr: bool = False

    @cached_property
    def _positions_by_importance(self) -> list[int]:
        return sorted(range(len(self.items)), key=lambda position: self.importance(self.items[position]), reverse=True)

    def allows(self, count: int) -> bool:
        """Return whether the folded output may show this many items."""
        if self.most is None or len(self.items) <= self.most + 1:
            return count <= len(self.items)
        return count <= self.most

    def rows(self, count: int) -> list[Row]:
        """Return the title, the `count` most important items and a summary of the others."""
        rows = list(self.title) if self.items else []
        shown = self._positions_by_importance[:count]
        if self.keeps_order or count == len(self.items):
            shown.sort()
        for position in shown:
            rows += self.rows_of(self.items[position])
        if hidden := [self.items[position] for position in sorted(self._positions_by_importance[count:])]:
            rows.append(self.summarise(Folded(hidden, is_whole_list=count == 0)))
        return rows


Page = Sequence[Row | Listing[Any]]
"""All that a command prints. Its plain rows are never folded."""


def print_page(page: Page, *, unfold: bool) -> None:
    counts = {} if unfold else _counts_that_fit(page)
    for block in page:
        if isinstance(block, Row):
            print_rows(block)
        else:
            write = warn_rows if block.is_for_stderr else print_rows
            write(*block.rows(counts.get(block, len(block.items))))


def shows_every_item(page: Page, listing: Listing[Any]) -> bool:
    """Return whether one list is complete when the page is folded."""
    return _counts_that_fit(page)[listing] == len(listing.items)


def notice_listing(context: Context, essential: Collection[Notice] = (), most: int = 5) -> Listing[Notice]:
    """List the notices on stderr. The `essential` ones, and those of a limit that was hit, are never folded."""
    limits = {(hit.path, hit.explanation) for hit in context.limits_hit}
    never_folded = {notice for notice in context.notices if (notice.path, notice.text) in limits} | set(essential)
    never_folded |= {notice for notice in context.notices if notice.is_essential}
    definition_paths = {definition.path for definition in context.agent_definitions}
    indexed_paths = definition_paths | {skill.path for skill in context.skills}

    def importance(notice: Notice) -> tuple[bool, ...]:
        # There can be a notice for each of a hundred skills, and they must not hide one about the whole chat.
        is_about_whole_chat = notice.path is None
        return notice in never_folded, is_about_whole_chat, notice.path not in indexed_paths, notice.is_assumption

    def summarise(folded: Folded[Notice]) -> Row:
        assumed = count_of(sum(notice.is_assumption for notice in folded.items), "assumed")
        return message_row(f"notice: {folded.label('notice', assumed)}")

    return Listing(
        items=context.notices,
        rows_of=lambda notice: [message_row(f"notice: {notice.message}")],
        summarise=summarise,
        importance=importance,
        least=max(len(never_folded), 1),
        most=most,
        is_for_stderr=True,
    )


def count_of(count: int, adjective: str) -> str:
    """Return words such as "3 assumed", or an empty string for none."""
    return f"{count:,} {adjective}" if count else ""


def status_counts(statuses: Iterable[Status]) -> str:
    """Return words such as "2 shadowed, 60 waiting"."""
    counts = Counter(statuses)
    return ", ".join(count_of(counts[status], status) for status in Status if status in counts)


def assumed_count(file_statuses: Iterable[FileStatus]) -> str:
    """Say how many of these statuses rest on an assumption, so that folding does not make them look certain."""
    return count_of(sum(file_status.evidence is Evidence.ASSUMED for file_status in file_statuses), "assumed")


def broken_paths(file_statuses: Iterable[FileStatus]) -> str:
    """Name the broken files among the folded ones, in words that follow `Folded.label`. Usually this is empty."""
    paths = [file_status.path for file_status in file_statuses if file_status.status is Status.BROKEN]
    return f". Broken: {', '.join(paths)}" if paths else ""


def _counts_that_fit(page: Page) -> dict[Listing[Any], int]:
    """Decide how many items each list shows."""
    listings = [block for block in page if isinstance(block, Listing)]
    counts = {listing: min(listing.least, len(listing.items)) for listing in listings}
    heights = {listing: _height(listing.rows(counts[listing])) for listing in listings}
    room = MAX_LINES - _height(block for block in page if isinstance(block, Row))

    def add_item(listing: Listing[Any]) -> bool:
        """Show one more item of a list, and return whether that was possible."""
        if not listing.allows(counts[listing] + 1):
            return False
        new_height = _height(listing.rows(counts[listing] + 1))
        growth = new_height - heights[listing]
        if growth > 0 and sum(heights.values()) + growth > room:
            return False
        counts[listing] += 1
        heights[listing] = new_height
        return True

    for listing in listings:
        if listing.goes_first:
            add_item(listing)
    turns = [listing for listing in listings for _ in range(listing.share)]
    turns.sort(key=lambda listing: listing.share, reverse=True)
    has_grown = True
    while has_grown:
        has_grown = False
        for listing in turns:
            has_grown |= add_item(listing)
    return counts


def _height(rows: Iterable[Row]) -> int:
    return sum(height(row, COLUMNS) for row in rows)
