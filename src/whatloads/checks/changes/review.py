"""Compares two sides for several agents, and adds the price of the change, its findings and the gate on growth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from whatloads.agents.registry import NAMES
from whatloads.analysis import several
from whatloads.analysis.diff import omissions
from whatloads.analysis.diff.differ import AgentDiff, Differ
from whatloads.analysis.diff.omissions import NotCompared
from whatloads.analysis.diff.relevance import Relevance
from whatloads.analysis.diff.shareable import SharedDiffs
from whatloads.analysis.diff.sides import Side
from whatloads.checks.changes.findings import FindingChanges, compare_findings, may_change_findings
from whatloads.checks.changes.price import Price
from whatloads.checks.changes.pricing import Pricing
from whatloads.checks.finding import Progress
from whatloads.checks.shareable import shareable_finding
from whatloads.disk.checkout import Checkout
from whatloads.disk.git import GitError


class Unchecked(NamedTuple):
    """Something that kept the gate from checking every chat."""

    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Gate:
    """The result of `--max-growth`."""

    max_growth: int
    largest: dict[str, Price]
    """For each agent, the price in the working directory where a chat grows most."""
    unchecked: tuple[Unchecked, ...]

    @property
    def exceeded(self) -> dict[str, Price]:
        return {agent: price for agent, price in self.largest.items() if price.growth.tokens > self.max_growth}

    @property
    def has_passed(self) -> bool:
        return not self.exceeded and not self.unchecked


@dataclass(frozen=True, slots=True)
class Review:
    """The result of `whatloads diff`, with private text removed."""

    diffs: Sequence[AgentDiff]
    prices: dict[str, list[Price]]
    """For each agent, the price for `AgentDiff.here`, followed by those for `AgentDiff.elsewhere`."""
    findings: FindingChanges
    not_compared: Sequence[NotCompared]
    notices: Sequence[str]
    gate: Gate | None


def review(
    sides: tuple[Side, Side],
    agents: Sequence[str],
    checkout: Checkout | None,
    progress: Progress,
    *,
    are_named: bool,
    max_growth: int | None,
) -> Review:
    """Compare two sides for each agent. `are_named` says whether the user chose the agents with `--agent`."""
    before, after = sides
    settings = several.spread_options(after.scenario, agents).settings
    differ = Differ(before, after, settings)
    diffs = []
    for agent in agents:
        progress(f"Comparing for {NAMES[agent]}")
        diffs.append(differ.of(agent))
    # These come first, because they depend on which files have been read, and the prices and findings read more.
    not_compared = differ.not_compared()
    notices = list(omissions.notices(before, after))
    relevance = Relevance.of(before, after)

    prices = {diff.agent: _prices_of_new_chats(diff) for diff in diffs}
    largest = {agent: own[0] for agent, own in prices.items()}
    unchecked = [Unchecked(item.path, item.reason) for item in not_compared]
    findings = FindingChanges()
    try:
        for diff in diffs:
            pricing = Pricing(sides, differ.asked[diff.agent], relevance, progress)
            if max_growth is not None and relevance.changed:
                everywhere = list(pricing.everywhere())
                largest[diff.agent] = max(everywhere, key=lambda price: price.growth.tokens)
                prices[diff.agent] = _preferring_exact(everywhere, prices[diff.agent])
                unchecked += [Unchecked(hit.path, hit.explanation) for price in everywhere for hit in price.limits_hit]
            elif relevance.may_change_tokens:
                prices[diff.agent] = [pricing.quickly(_as_folder(price.working_dir)) for price in prices[diff.agent]]
        if may_change_findings(sides, differ.asked.values(), relevance, progress):
            findings = compare_findings(sides, agents, settings, progress, are_named=are_named or bool(after.team))
    except GitError as error:
        if max_growth is not None:
            raise
        prices = {agent: [replace(price, is_exact=False) for price in own] for agent, own in prices.items()}
        notices.append(f"The token changes for attachments, and the findings, may be incomplete: {error}")
    if estimated := [NAMES[agent] for agent, own in prices.items() if not all(price.is_exact for price in own)]:
        notices.append(
            f"The token change is an estimate for {', '.join(estimated)}. Use --max-growth to get the exact figure."
        )

    # `SharedDiffs` considers the files that have been read so far, so it must be made last.
    sharing = SharedDiffs(before, after, checkout)
    # The order is reversed so that each path keeps its first reason.
    shared_unchecked = {item.path: item._replace(reason=sharing.message(item.reason)) for item in reversed(unchecked)}
    return Review(
        diffs=[sharing.agent(diff) for diff in diffs],
        prices=prices,
        findings=FindingChanges(
            new=tuple(shareable_finding(finding, sharing.after) for finding in findings.new),
            fixed=tuple(shareable_finding(finding, sharing.before) for finding in findings.fixed),
        ),
        not_compared=[item._replace(reason=sharing.message(item.reason)) for item in not_compared],
        notices=notices,
        gate=None if max_growth is None else Gate(max_growth, largest, tuple(sorted(shared_unchecked.values()))),
    )


def _prices_of_new_chats(diff: AgentDiff) -> list[Price]:
    return [Price(each.start, each.tokens_after - each.tokens_before) for each in (diff.here, *diff.elsewhere)]


def _preferring_exact(exact: Sequence[Price], prices: Sequence[Price]) -> list[Price]:
    by_working_dir = {price.working_dir: price for price in exact}
    return [by_working_dir.get(price.working_dir, price) for price in prices]


def _as_folder(shown: str) -> str:
    return "" if shown == "." else shown
