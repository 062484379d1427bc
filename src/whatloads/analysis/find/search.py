"""Whether a phrase reaches the model, line by line. The answer comes from the text as sent, whichever the agent."""

from collections.abc import Iterator
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis import support
from whatloads.analysis.find.fate import Fate, Fates, Hit
from whatloads.analysis.find.phrase import Phrase, fold
from whatloads.analysis.reach import as_text, real_path
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.model import Context, LimitHit, Owner, Skill, Status
from whatloads.project import Project
from whatloads.scenario import Scenario

_RANKS = {fate: rank for rank, fate in enumerate(Fate)}


@dataclass(frozen=True, slots=True)
class Answer:
    context: Context
    hits: list[Hit]
    """The best fate first."""
    elsewhere: list[tuple[str, int]]
    """Paths and lines in ordinary files, which are searched only where there is no hit."""
    searched: int
    limits_hit: list[LimitHit]
    """Where whatloads gave up, so that the phrase may reach the model in a way that is not among the hits."""

    @property
    def fate(self) -> Fate | None:
        return self.hits[0].fate if self.hits else None


def search(project: Project, scenario: Scenario, written: str) -> Answer:
    phrase = Phrase(written)
    if not phrase.pieces:
        raise UsageError("There is no text to find. Give a few words, in quotes.")
    context = project.context(scenario)
    disk = project.disk(context.scenario)
    supported = dict(_support_files(disk, context))
    files = dict.fromkeys(
        (
            *context.file_statuses,
            *(part.path for part in context.parts if part.path),
            *supported,
            *_at_home(disk, context),
        )
    )
    fates = Fates(project, context, phrase, supported)
    names: dict[str, list[str]] = {}
    for path in files:
        names.setdefault(real_path(disk, context, path), []).append(path)
    hits = [hit for real, found in names.items() for hit in _under_any_name(fates, real, found)]
    if not any(hit.fate is Fate.NOW for hit in hits):
        hits += _without_a_line(context, phrase)
    hits = sorted(dict.fromkeys(hits), key=lambda hit: (_rank(hit), hit.path or "", hit.line or 0))
    elsewhere = [] if hits else list(_in_ordinary_files(project, disk, phrase))
    limits_hit = dict.fromkeys(context.limits_hit)
    for skill in context.skills:
        limits_hit |= dict.fromkeys(support.limits_hit(disk, context, skill))
    return Answer(context, hits, elsewhere, len(names), list(limits_hit))


def _under_any_name(fates: Fates, real: str, names: list[str]) -> Iterator[Hit]:
    """A line is not lost under one name if a link to its file brings it."""
    if not (links := tuple(name for name in names if name != real)):
        yield from fates.of(real)
        return
    for same in zip(*(fates.of(name) for name in sorted(names, key=real.__eq__)), strict=True):
        yield min(same, key=lambda hit: (_rank(hit), hit.cause == Status.IGNORED))._replace(path=real, links=links)


def _rank(hit: Hit) -> int:
    return _RANKS[hit.fate]


def _support_files(disk: Disk, context: Context) -> Iterator[tuple[str, Skill]]:
    """Of several skills that share a file, the last has the say, so those that can be used come last."""
    for skill in sorted(context.skills, key=lambda skill: (not skill.shadowed_by, skill.by_model, len(skill.path))):
        yield from ((context.naming.show(path), skill) for path in support.beside(disk, context, skill))


def _at_home(disk: Disk, context: Context) -> Iterator[str]:
    """Other agents' personal instructions, such as `~/.claude/CLAUDE.md`, which no survey reaches."""
    if home := context.naming.home:
        for folder in sorted(SOURCES.interest.folders):
            for name in SOURCES.interest.pick(folder, tuple(disk.names(paths.child(home, folder)))):
                yield context.naming.show(paths.child(home, f"{folder}/{name}"))


def _without_a_line(context: Context, phrase: Phrase) -> Iterator[Hit]:
    """Text that comes from a setting, or that the agent puts together."""
    for part in context.owned_by(Owner.USER):
        if phrase.is_in(part.text):
            reason = f"it is in the prompt, under {part.layer}, as the agent words it or takes it from a setting."
            yield Hit(part.path, None, None, "", Fate.NOW, "sent", reason)


def _in_ordinary_files(project: Project, disk: Disk, phrase: Phrase) -> Iterator[tuple[str, int]]:
    for path in sorted(project.tree().files):
        absolute = paths.child(project.root, path)
        if not disk.is_file(absolute):
            continue
        try:
            data = project.source.content(disk.real(absolute)).data  # past the cache, which would keep every file
        except OSError:
            continue
        spots = phrase.spots(fold(as_text(data)))
        yield from ((path, line) for line in dict.fromkeys(spot.line for spot in spots))
