"""Searches every file of an agent for a phrase. The answer rests on the text as sent, so it needs no agent's rules."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from whatloads import paths
from whatloads.agents.registry import SOURCES, family_of
from whatloads.analysis import support
from whatloads.analysis.applications import is_in_solution
from whatloads.analysis.find import ignored_folders, nested_files
from whatloads.analysis.find.hits import Cause, Hit, HitFinder, Outcome
from whatloads.analysis.find.phrase import Phrase
from whatloads.analysis.find.reading import fold
from whatloads.analysis.own_text import as_text, own_text, real_path
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.model import Context, LimitHit, Owner, Skill, Status
from whatloads.project import Project
from whatloads.question import with_one_agent
from whatloads.scenario import Scenario

_RANK = {outcome: rank for rank, outcome in enumerate(Outcome)}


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
    def outcome(self) -> Outcome | None:
        return self.hits[0].outcome if self.hits else None

    @property
    def is_assumption(self) -> bool:
        """Whether an assumption about the agent decides the outcome."""
        deciding = [hit.is_assumption for hit in self.hits if hit.outcome is self.outcome]
        if self.outcome in (Outcome.NOW, Outcome.LATER):
            return all(deciding)
        return any(deciding)


def search(project: Project, scenario: Scenario, written: str) -> Answer:
    phrase = Phrase(written)
    if phrase.is_empty:
        raise UsageError("There is no text to find. Give a few words, in quotes.")
    answer = _search(project, scenario, phrase)
    if other_chat := _chat_that_reads_a_hit(project, scenario, answer):
        return _search(project, other_chat, phrase)
    return answer


def _chat_that_reads_a_hit(project: Project, asked: Scenario, answer: Answer) -> Scenario | None:
    """If the phrase is only in files that this chat ignores, one of them may pick its solution and application."""
    context = answer.context
    if not is_in_solution(context) or any(hit.cause is not Status.IGNORED for hit in answer.hits):
        return None
    agent = family_of(context.agent) if asked.chosen_because else asked.agent
    for path in dict.fromkeys(name for hit in answer.hits for name in (hit.path, *hit.links) if name):
        scenario = with_one_agent(project, replace(asked, agent=agent, subject=context.naming.locate(path)))
        try:
            file_status = project.context(scenario, explain_unread=False).file_statuses.get(path)
        except UsageError:  # The scenario names a skill or an agent definition that this chat lacks.
            continue
        if file_status and file_status.status is not Status.IGNORED:
            return scenario
    return None


def _search(project: Project, scenario: Scenario, phrase: Phrase) -> Answer:
    as_asked = project.context(scenario)
    unlisted = ignored_folders.unlisted_files(project)
    context = ignored_folders.with_statuses_for(project, as_asked, unlisted.files)
    disk = project.disk(context.scenario)
    support_files = _support_files(disk, context)
    indirect = nested_files.loaded_indirectly(project, context)
    in_prompt = (part.path for part in context.parts if part.path)
    known = (*context.file_statuses, *in_prompt, *support_files, *indirect, *_personal_files(disk, context))
    names_by_file: dict[str, list[str]] = {}
    for path in dict.fromkeys(known):
        names_by_file.setdefault(real_path(disk, context, path), []).append(path)

    finder = HitFinder(project, context, phrase, support_files)
    indirect_hits = _hits_after_an_attachment(project, context, phrase, indirect)
    hits = [hit for real, names in names_by_file.items() for hit in _best_hits(finder, real, names, indirect_hits)]
    if not any(hit.outcome is Outcome.NOW for hit in hits):
        hits += _hits_without_a_line(context, phrase)
    hits = sorted(dict.fromkeys(hits), key=lambda hit: (_RANK[hit.outcome], hit.path or "", hit.line or 0))

    limits_hit = dict.fromkeys((*context.limits_hit, *unlisted.limits_hit))
    for skill in context.skills:
        limits_hit |= dict.fromkeys(support.limits_hit(disk, context, skill))
    elsewhere = [] if hits else list(_in_ordinary_files(project, disk, phrase))
    context = replace(context, scenario=as_asked.scenario, chosen_because=as_asked.chosen_because)
    return Answer(context, hits, elsewhere, len(names_by_file), list(limits_hit))


def _hits_after_an_attachment(
    project: Project, context: Context, phrase: Phrase, folders: Mapping[str, str]
) -> dict[str, list[Hit]]:
    """Return the hits in each of these files, as they are once a file in its folder is attached."""
    disk = project.disk(context.scenario)
    files_by_folder: dict[str, list[str]] = {}
    for path, folder in folders.items():
        if phrase.occurrences(fold(own_text(disk, context, path))):
            files_by_folder.setdefault(folder, []).append(path)
    hits = {}
    for folder, files in files_by_folder.items():
        attached = nested_files.with_a_file_in(project, context, [folder])
        finder = HitFinder(project, attached, phrase, _support_files(disk, attached))
        for path in files:
            hits[path] = [_once_attached(hit, attached, folder) for hit in finder.hits_in(path)]
    return hits


def _once_attached(hit: Hit, attached: Context, folder: str) -> Hit:
    condition = f"once a file under {attached.naming.show(folder)}/ is attached or read"
    if hit.outcome is not Outcome.NOW:
        return hit._replace(reason=f"{condition}, {hit.reason}")
    file_status = attached.file_statuses.get(hit.path or "")
    reason = f"it loads {condition}."
    if file_status and file_status.cause in attached.file_statuses:
        reason = f"it loads through {file_status.cause}, {condition}."
    return hit._replace(outcome=Outcome.LATER, cause=Status.WAITING, reason=reason)


def _best_hits(finder: HitFinder, real: str, names: list[str], indirect_hits: Mapping[str, list[Hit]]) -> Iterator[Hit]:
    """Take the best hit for each occurrence, because a line is not lost if a link or a nested file loads it."""
    links = tuple(name for name in names if name != real)
    links_first = (*links, real) if real in names else links
    hit_lists = [*map(finder.hits_in, links_first), *(indirect_hits[name] for name in names if name in indirect_hits)]
    for alternatives in zip(*hit_lists, strict=True):
        best = min(alternatives, key=lambda hit: (_RANK[hit.outcome], hit.cause is Status.IGNORED))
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
            reason = f"it is in the prompt, under {part.layer}, in text that the agent writes or takes from a setting."
            yield Hit(
                part.path, line=None, last_line=None, text="", outcome=Outcome.NOW, cause=Cause.SENT, reason=reason
            )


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
