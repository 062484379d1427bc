"""This module words the price of a change and the outcome of `--max-growth`, for text and Markdown alike."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from whatloads.agents.registry import NAMES
from whatloads.checks.changes.price import FilesChange, Price
from whatloads.checks.changes.review import Gate
from whatloads.presentation.signs import token_change
from whatloads.wording import plural, series

Quote = Callable[[str], str]
"""Makes a path or a message from the repository safe for the output's format."""

_MAX_OTHER_WORKING_DIRS = 3
_MAX_UNCHECKED = 10
ABOUT_FILE_COUNTS = 'A change "on N files" applies to a chat with any one of those files attached.'


class PriceRow(NamedTuple):
    effect: str
    """A text such as "+1,840 tokens on 594 files". It never quotes the repository."""
    agent: str
    other_working_dir: str
    depends_on_attachment: bool

    def details(self, quote: Quote) -> str:
        place = f", with working directory {quote(self.other_working_dir)}" if self.other_working_dir else ""
        return f"for {NAMES[self.agent]}{place}"


def price_rows(prices: dict[str, list[Price]]) -> list[PriceRow]:
    """Return a row for each agent whose chats change, and for the other working directories where they change most."""
    rows = []
    for agent, (here, *elsewhere) in prices.items():
        if not here.is_free:
            rows.append(_row(here, agent, other_working_dir=""))
        different = [price for price in elsewhere if not price.is_free and _effect(price) != _effect(here)]
        different.sort(key=lambda price: -abs(price.growth.tokens))
        rows += [_row(price, agent, price.working_dir) for price in different[:_MAX_OTHER_WORKING_DIRS]]
    return rows


def _row(price: Price, agent: str, other_working_dir: str) -> PriceRow:
    depends_on_attachment = any(change.tokens != price.new_chat for change in price.files)
    return PriceRow(_effect(price), agent, other_working_dir, depends_on_attachment)


def gate_sentences(gate: Gate, quote: Quote) -> Iterator[str]:
    """Yield why the gate failed, or one sentence if it passed."""
    limit = f"--max-growth {gate.max_growth}"
    if gate.has_passed:
        yield f"No chat grows by more than {plural(gate.max_growth, 'token')}."
    for agent, price in gate.exceeded.items():
        tokens, attachment = price.growth
        chat = f"a chat with {quote(attachment)} attached" if attachment else "a new chat"
        place = "" if price.working_dir == "." else f" with working directory {quote(price.working_dir)}"
        yield f"For {NAMES[agent]}{place}, {chat} grows by {plural(tokens, 'token')}, which exceeds {limit}."
    for path, reason in gate.unchecked[:_MAX_UNCHECKED]:
        yield f"{limit} could not be checked in full for {quote(path)}: {quote(reason)}"
    if hidden := gate.unchecked[_MAX_UNCHECKED:]:
        yield f"The same applies to {plural(len(hidden), 'more file')}, which --format json lists."


def _effect(price: Price) -> str:
    """The largest change comes first."""
    above = [change for change in price.files if change.tokens > price.new_chat]
    below = [change for change in price.files if change.tokens < price.new_chat]
    clauses = [(max(abs(change.tokens) for change in group), _on_files(group)) for group in (above, below) if group]
    if price.new_chat:
        clauses.append((abs(price.new_chat), f"{token_change(price.new_chat)} in a new chat"))
    effect = series(clause for _, clause in sorted(clauses, reverse=True))
    return effect if price.is_exact else f"about {effect}"


def _on_files(changes: Sequence[FilesChange]) -> str:
    tokens = [change.tokens for change in changes]
    amount = token_change(min(tokens), max(tokens)) if any(tokens) else "no change"
    return f"{amount} on {plural(sum(change.file_count for change in changes), 'file')}"
