"""Finds the most expensive single attachment for one agent in one working directory. The result is exact.

The agent says in a `CostProbe` what tells attachments apart. Files with the same nested folders on their way that
match the same patterns form a group. Any file of a group that the agent reads in full costs the same, and the others
cost no more. So one such file is tried from each group, unless an upper bound shows that it cannot beat the best case.
Every figure that is reported comes from a prompt that was really built.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from whatloads import paths
from whatloads.checks.budget.layout import Layout, Region
from whatloads.checks.budget.weights import UNKNOWN, Weights
from whatloads.checks.finding import Cost
from whatloads.engine.cost_probe import CostProbe, ScopedFile
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.file_set import FileSet
from whatloads.model import LimitHit, Measurement, Owner
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import series

_FILES_NAMED = 3


class NewChat(NamedTuple):
    """The prompt in one working directory with nothing attached, and what the agent says its size depends on."""

    prompt: Measurement
    probe: CostProbe


class _NestedCost(NamedTuple):
    """What the nested folders on the way to a region add."""

    tokens: int
    scoped_files: tuple[ScopedFile, ...] = ()
    """The scoped files that lie in those folders, whose text is not among `tokens`."""


@dataclass(slots=True)
class _Best:
    """The state of the search in one working directory."""

    chat: NewChat
    prompt: Measurement
    tokens: int
    """What a case must exceed to be of interest."""

    def consider(self, prompt: Measurement) -> None:
        if prompt.tokens > self.tokens:
            self.prompt, self.tokens = prompt, prompt.tokens

    @property
    def room(self) -> int:
        """How many tokens an attachment can add without being of interest."""
        return self.tokens - self.chat.prompt.tokens


class Search:
    def __init__(self, project: Project, scenario: Scenario, layout: Layout, tick: Callable[[], None]) -> None:
        """`tick` is called before each prompt is built."""
        self.limits_hit: dict[LimitHit, None] = {}
        self._project = project
        self._scenario = scenario
        self._layout = layout
        self._tick = tick
        self._nested_costs: dict[Hashable, _NestedCost] = {}
        self._last_weights: tuple[Sequence[ScopedFile], Weights] = ((), Weights(()))

    def new_chat(self, working_dir: str) -> NewChat:
        """`working_dir` is absolute. Raises `UsageError` if the scenario names something that is not found there."""
        probe = CostProbe()
        return NewChat(self._build(working_dir, (), probe), probe)

    def costliest(self, chat: NewChat, above: int = 0) -> Measurement:
        """Return the most expensive prompt. If none has more tokens than `above`, return any."""
        best = _Best(chat, chat.prompt, max(chat.prompt.tokens, above))
        weights = self._weights(chat.probe.scoped_files)
        plain_files, regions = self._split(chat.probe, chat.prompt.scenario.working_dir)
        self._try_groups(best, plain_files, 0, weights)

        measured = [(region, self._nested_cost(best, region, weights)) for region in regions]
        heaviest_match = weights.heaviest(self._layout.attachable)
        for region, nested in sorted(measured, key=lambda pair: -pair[1].tokens):
            if nested.scoped_files:
                self._try_groups(best, region.files, nested.tokens, self._weigh(nested.scoped_files, onto=weights))
            elif nested.tokens + heaviest_match > best.room:
                self._try_groups(best, region.files, nested.tokens, weights)

        for link in self._readable(chat, self._links(chat.probe)):
            best.consider(self._build(chat.prompt.scenario.working_dir, (link,), None))
        return best.prompt

    def may_add_more_than(self, tokens: int, probe: CostProbe, working_dir: str) -> bool:
        """Tell, without building a prompt, whether an attachment could add more than this many tokens."""
        plain_files, regions = self._split(probe, working_dir)
        if regions or self._links(probe):
            return True
        return self._weights(probe.scoped_files).heaviest(plain_files) > tokens

    def _split(self, probe: CostProbe, working_dir: str) -> tuple[FileSet, list[Region]]:
        """Return the files within the agent's reach that load no nested folder, and the regions of the others."""
        layout = self._layout
        all_regions = layout.regions(probe.nested_names)
        on_the_way = all_regions.on_the_way(paths.relative(working_dir, layout.index.root))
        taken = layout.index.of(layout.links) if probe.follows_links else FileSet()
        plain_files = FileSet()
        regions: list[Region] = []
        for prefix in layout.from_root(probe.reach):
            reachable = layout.starting_with(prefix) - taken
            taken |= reachable
            if probe.rereads_parent_folders:
                nested = all_regions.starting_with("")
            else:
                plain_files |= reachable & FileSet.union(region.files for region in on_the_way)
                nested = [region for region in all_regions.starting_with(prefix) if region not in on_the_way]
            regions += (Region(region.chain, files) for region in nested if (files := region.files & reachable))
        return plain_files, regions

    def _links(self, probe: CostProbe) -> list[str]:
        """Return the symlinks that have to be tried one by one, because their targets decide what they load."""
        if not probe.follows_links:
            return []
        disk, root = self._project.disk(self._scenario), self._layout.index.root
        return [link for link in self._layout.links if disk.real(paths.child(root, link)).startswith(probe.reach)]

    def _nested_cost(self, best: _Best, region: Region, weights: Weights) -> _NestedCost:
        probe, working_dir = best.chat.probe, best.chat.prompt.scenario.working_dir
        if probe.nested_cost_key is None:
            return self._measure(best, region, weights)
        start = paths.child(paths.relative(working_dir, self._layout.index.root), "")
        key = (probe.nested_cost_key, *(folder for folder in region.chain if not start.startswith(folder)))
        if key not in self._nested_costs:
            self._nested_costs[key] = self._measure(best, region, weights)
        return self._nested_costs[key]

    def _measure(self, best: _Best, region: Region, weights: Weights) -> _NestedCost:
        """Attach one file of the region, with no pattern matching."""
        chat = best.chat
        path = next(self._readable(chat, self._layout.plainest_first(region.files)), None)
        if path is None:
            return _NestedCost(0)
        probe = CostProbe(skips_scoped_files=True)
        prompt = self._build(chat.prompt.scenario.working_dir, (path,), probe)
        known = set(chat.probe.scoped_files) if probe.scoped_files else set()
        scoped_files = tuple(scoped for scoped in probe.scoped_files if scoped not in known)
        if not scoped_files and not weights.heaviest(self._layout.index.of([path])):
            best.consider(prompt)  # No pattern matches this file anyway, so this is its real prompt.
        return _NestedCost(UNKNOWN if probe.is_partial else prompt.tokens - chat.prompt.tokens, scoped_files)

    def _try_groups(self, best: _Best, files: FileSet, nested_tokens: int, weights: Weights) -> None:
        for group, scoped_tokens in weights.groups(files, above=best.room - nested_tokens):
            if nested_tokens + scoped_tokens <= best.room:
                return
            for path in self._readable(best.chat, self._layout.plainest_first(group)):
                probe = CostProbe()
                best.consider(self._build(best.chat.prompt.scenario.working_dir, (path,), probe))
                if not probe.is_partial:
                    break

    def _readable(self, chat: NewChat, files: Iterable[str]) -> Iterator[str]:
        refuses = chat.probe.refuses
        return (path for path in files if not (refuses and refuses(paths.child(self._layout.index.root, path))))

    def _weights(self, scoped_files: Sequence[ScopedFile]) -> Weights:
        """Most working directories have the same scoped files as the one before, so the last sums are kept."""
        if scoped_files != self._last_weights[0]:
            self._last_weights = scoped_files, self._weigh(scoped_files)
        return self._last_weights[1]

    def _weigh(self, scoped_files: Sequence[ScopedFile], onto: Weights | None = None) -> Weights:
        weights = []
        for scoped in scoped_files:
            try:
                weights.append(self._layout.weight(scoped))
            except GlobError as error:
                self.limits_hit[LimitHit(self._project.naming.show(scoped.path), error.limit)] = None
        return Weights(weights, onto)

    def _build(self, working_dir: str, attachments: Sequence[str], probe: CostProbe | None) -> Measurement:
        self._tick()
        attached = tuple(paths.child(self._layout.index.root, path) for path in attachments)
        scenario = replace(self._scenario, working_dir=working_dir, attachments=attached)
        return self.measure(scenario, probe)

    def measure(self, scenario: Scenario, probe: CostProbe | None = None) -> Measurement:
        """Build a prompt, and keep the limits that it hits."""
        prompt = self._project.measure(scenario, probe)
        self.limits_hit.update(dict.fromkeys(prompt.limits_hit))
        return prompt


def cost_of(chat: NewChat, costliest: Measurement) -> Cost:
    """Keep only the figures, so that the prompts can be freed."""
    tokens_by_file: dict[str, int] = {}
    for part in costliest.parts:
        if part.path and part.owner is Owner.USER:
            tokens_by_file[part.path] = tokens_by_file.get(part.path, 0) + part.tokens
    return Cost(
        agent=costliest.agent,
        start=costliest.naming.show(chat.prompt.scenario.working_dir),
        at_start=chat.prompt.tokens,
        worst=costliest.tokens,
        attachment=series(costliest.attachments) or None,
        costliest=tuple(Counter(tokens_by_file).most_common(_FILES_NAMED)),
    )
