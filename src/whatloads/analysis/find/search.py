"""Searches every file of an agent for a phrase. The answer rests on the text as sent, so it needs no agent's rules."""

from collections.abc import Iterator
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis import support
from whatloads.analysis.find.fate import Cause, Fate, Hit, HitFinder
from whatloads.analysis.find.phrase import Phrase, fold
from whatloads.analysis.own_text import as_text, real_path
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.model import Context, LimitHit, Owner, Skill, Status
from whatloads.project import Project
from whatloads.scenario import Scenario

_FATE_RANK = {fate: rank for rank, fate in enumerate(Fate)}


@dataclass(frozen=True, slots=True)
class Answer:
    context: Context
    hits: list[Hit]
    """The hits that reach the model come first."""
    elsewhere: list[tuple[str, int]]
    """The paths and lines of the phrase in ordinary files, which are searched only if there is no hit."""
    searched: int
    """How many of the agent's files were searched."""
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
    support_files = _support_files(disk, context)
    in_prompt = (part.path for part in context.parts if part.path)
    names_by_file: dict[str, list[str]] = {}
    for path in dict.fromkeys((*context.file_statuses, *in_prompt, *support_files, *_personal_files(disk, context))):
        names_by_file.setdefault(real_path(disk, context, path), []).append(path)

    finder = HitFinder(project, context, phrase, support_files)
    hits = [hit for real, names in names_by_file.items() for hit in _hits_under_any_name(finder, real, names)]
    if not any(hit.fate is Fate.NOW for hit in hits):
        hits += _hits_without_a_line(context, phrase)
    hits = sorted(dict.fromkeys(hits), key=lambda hit: (_FATE_RANK[hit.fate], hit.path or "", hit.line or 0))

    limits_hit = dict.fromkeys(context.limits_hit)
    for skill in context.skills:
        limits_hit |= dict.fromkeys(support.limits_hit(disk, context, skill))
    elsewhere = [] if hits else list(_in_ordinary_files(project, disk, phrase))
    return Answer(context, hits, elsewhere, len(names_by_file), list(limits_hit))


def _hits_under_any_name(finder: HitFinder, real: str, names: list[str]) -> Iterator[Hit]:
    """Take the best hit for each occurrence, because a line is not lost if a link to its file loads it."""
    links = tuple(name for name in names if name != real)
    if not links:
        yield from finder.hits_in(real)
        return
    links_first = (*links, real) if real in names else links
    for alternatives in zip(*map(finder.hits_in, links_first), strict=True):
        best = min(alternatives, key=lambda hit: (_FATE_RANK[hit.fate], hit.cause is Status.IGNORED))
        yield best._replace(path=real, links=links)


def _support_files(disk: Disk, context: Context) -> dict[str, Skill]:
    """Map each file in a skill's folder to its skill. If it lies in several, the innermost usable one is taken."""
    skill_of_file = {}
    for skill in sorted(context.skills, key=lambda skill: (not skill.shadowed_by, skill.by_model, len(skill.path))):
        for path in support.support_paths(disk, context, skill):
            skill_of_file[context.naming.show(path)] = skill
    return skill_of_file


def _personal_files(disk: Disk, context: Context) -> Iterator[str]:
    """Yield every agent's instruction files in the home folder. A context has a status only for its own agent's."""
    if home := context.naming.home:
        for folder in sorted(SOURCES.interest.folders):
            for name in SOURCES.interest.pick(folder, tuple(disk.names(paths.child(home, folder)))):
                yield context.naming.show(paths.child(home, f"{folder}/{name}"))


def _hits_without_a_line(context: Context, phrase: Phrase) -> Iterator[Hit]:
    """Find the phrase in text that comes from a setting, or that the agent puts together."""
    for part in context.owned_by(Owner.USER):
        if phrase.is_in(part.text):
            reason = f"it is in the prompt, under {part.layer}, as the agent words it or takes it from a setting."
            yield Hit(part.path, line=None, last_line=None, text="", fate=Fate.NOW, cause=Cause.SENT, reason=reason)


def _in_ordinary_files(project: Project, disk: Disk, phrase: Phrase) -> Iterator[tuple[str, int]]:
    for path in sorted(project.tree().files):
        absolute = paths.child(project.root, path)
        if not disk.is_file(absolute):
            continue
        try:
            data = project.source.content(disk.real(absolute)).data  # The cache would keep every file in memory.
        except OSError:
            continue
        lines = (occurrence.line for occurrence in phrase.occurrences(fold(as_text(data))))
        for line in dict.fromkeys(lines):
            yield path, line
