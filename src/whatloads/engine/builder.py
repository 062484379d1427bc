"""Builds one agent's context for one scenario."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple, TypeVar, TypeVarTuple

from whatloads import paths
from whatloads.engine import symlinks, text_links, unread
from whatloads.engine.chat_kinds import chat_kind
from whatloads.engine.cost_probe import CostProbe
from whatloads.engine.memo import Memo
from whatloads.engine.problems.circumstances import with_circumstances, with_fitting_fix
from whatloads.engine.problems.correctable import with_correction
from whatloads.engine.recorder import STATUS_RANK, Recorder, Surroundings
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.formats import kinds
from whatloads.model import (
    AgentDefinition,
    Attachment,
    Code,
    Context,
    Evidence,
    FileStatus,
    Measurement,
    Notice,
    Part,
    Problem,
    Status,
    Target,
    marked_as_assumed,
)
from whatloads.scenario import Scenario
from whatloads.wording import did_you_mean

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")


class _NoEffect(NamedTuple):
    """Why an attachment loads nothing."""

    why: str = "no scoped rule or nested file applies to it"
    is_assumed: bool = False


class ContextBuilder(Recorder):
    """An agent's `assemble` reads the scenario from it, and appends the prompt's parts to `parts` in order.

    Afterwards, `finish` gives the whole context. A caller that needs only the prompt's size calls `measure` instead.
    """

    def __init__(
        self,
        surroundings: Surroundings,
        scenario: Scenario,
        candidate_files: Callable[[], Sequence[str]] = tuple,
        *,
        explain_unread: bool,
        audit: bool,
        memo: Memo | None = None,
        probe: CostProbe | None = None,
    ) -> None:
        super().__init__(surroundings, audit=audit)
        self.scenario = scenario
        self.working_dir = scenario.working_dir
        self.options = scenario.options
        self.chat_kind = chat_kind(self.agent, scenario)
        self.model: str | None = None
        self.context_window: int | None = None
        """See `Context.model` and `Context.context_window`."""
        self.explain_unread = explain_unread
        """Whether the files that the agent never reaches get a status too, which takes a scan of the repository."""
        self.probe = probe
        """Where to record what the prompt's size depends on, if the budget asks for that."""
        self.base = scenario.working_dir
        """The folder from which the agent's own paths count."""
        self.scope = ""
        """A few words on how `base` was found, if it is not simply the working directory."""
        self.target: Target | None = None
        self.parts: list[Part] = []
        self.agent_definitions: list[AgentDefinition] = []
        self.choices: dict[str, tuple[str, ...]] = {}
        """The values that each option can take in this project."""
        self._candidate_files = candidate_files
        self._memo = memo
        self._why_no_effect: dict[str, _NoEffect] = {}
        self._explanations: list[Callable[[], None]] = []
        self._checks: list[Callable[[], None]] = []

    def shared(self, step: Callable[[Recorder, *Inputs], T], *inputs: *Inputs) -> T:
        """Run a step over many files once, rather than for each scenario that needs it.

        The step gets a recorder of its own, whose records are added here each time. `inputs` must be hashable, and
        the caller must not change the result.
        """
        if self._memo is None:
            return step(self, *inputs)

        def run() -> tuple[Recorder, T]:
            recorder = Recorder(self.surroundings, audit=self.audit)
            return recorder, step(recorder, *inputs)

        recorder, result = self._memo.get((self.disk, self.audit, step, inputs), run)
        self.add_records_of(recorder)
        return result

    def explain_later(self, explain: Callable[[*Inputs], None], *inputs: *Inputs) -> None:
        """Leave work to `finish`, so that `measure` is spared it. It must not change the parts or the probe."""
        self._explanations.append(lambda: explain(*inputs))

    def check_later(self, check: Callable[[*Inputs], None], *inputs: *Inputs) -> None:
        """Run a check after all explanations, and only if problems are wanted. It may only report problems."""
        if self.audit:
            self._checks.append(lambda: check(*inputs))

    def for_trial(self, scenario: Scenario) -> "ContextBuilder":
        """Return an empty builder that looks for problems on the same disk, and shares this one's shared steps."""
        return ContextBuilder(self.surroundings, scenario, explain_unread=False, audit=True, memo=self._memo)

    def status_of(self, path: str) -> FileStatus | None:
        return self._file_statuses.get(self.disk.spelt_as_seen(path))

    def find(self, is_wanted: Callable[[str], bool]) -> list[str]:
        """Return the repository's candidate files whose name is wanted."""
        wanted = [
            paths.child(self.naming.root, path) for path in self._candidate_files() if is_wanted(paths.name(path))
        ]
        return [path for path in wanted if self.disk.kind(path)]

    def unread_candidates(self) -> Iterator[Candidate]:
        """Yield the repository's candidate files that have no status yet, unless nobody asked to explain them."""
        if not self.explain_unread:
            return
        for path in self._candidate_files():
            candidate = self.sources.classify(self.naming.root, path)
            if candidate and candidate.path not in self._file_statuses and candidate.path not in self.scenario.without:
                yield candidate

    def explain_no_effect(self, attachment: str, why: str, *, assumed: bool = False) -> None:
        """Say why an attachment loads nothing, in case that is the outcome. The first reason is kept."""
        self._why_no_effect.setdefault(attachment, _NoEffect(why, assumed))

    def unknown_skill(self, name: str, usable: Iterable[str]) -> None:
        self.notice(f'No skill "{name}" can be used here, so nothing loads. {did_you_mean(name, usable)}')

    def credit_link_targets(self) -> None:
        """Give a file that is loaded through a symlink that link's status. Call it before explaining unread files."""
        for path, target in self._link_targets.items():
            link = self._file_statuses[path]
            if not link.status.reaches_the_model or link.link:
                continue
            reason = f"the agent reads it through the symlink {link.path}, so it has the same status."
            other_names = (*symlinks.names_on_the_way(self.disk, self.surroundings.store, path), target)
            for name in filter(self.is_in_repository, other_names):
                earlier = self._file_statuses.get(name)
                if earlier is None or STATUS_RANK[link.status] < STATUS_RANK[earlier.status]:
                    self._file_statuses[name] = replace(link, path=self.show(name), reason=reason, link=link.path)

    def measure(self) -> Measurement:
        self._drop_deferred_work()
        return Measurement(
            agent=self.agent.id,
            scenario=self.scenario,
            naming=self.naming,
            parts=tuple(self.parts),
            lookups=tuple(self._lookups.values()),
            attachments=tuple(map(self.show, self.scenario.attachments)),
            limits_hit=tuple(self._limits_hit),
        )

    def finish(self, chosen_because: str) -> Context:
        for deferred in (*self._explanations, *self._checks):
            deferred()
        self._drop_deferred_work()
        if self.chat_kind.why_not_as_asked:
            self.notice(self.chat_kind.why_not_as_asked)
        self._report_text_links()
        if self.explain_unread:
            self._explain_the_rest()
        triggers = {part.trigger for part in self.parts} if self.scenario.attachments else set()
        attachments = tuple(self._attachment(path, triggers) for path in self.scenario.attachments)
        notices = [notice for notice in self._notices if notice.path not in self._unparsed]
        problems = [problem for problem in self._problems.values() if problem.path not in self._unparsed]
        problems += self._problems_of_unreadable_files(problems)
        for hit, line in self._limits_hit.items():
            notices.append(Notice(hit.explanation, hit.path, line))
            if self.audit:
                problems.append(hit.as_problem(line))
        context = Context(
            agent=self.agent.id,
            chosen_because=chosen_because,
            scenario=self.scenario,
            naming=self.naming,
            base=self.show(self.base),
            scope=self.scope,
            target=self.target,
            parts=self._parts_with_their_plugins(),
            files=tuple(sorted(self._file_statuses.values(), key=attrgetter("path"))),
            lookups=tuple(self._lookups.values()),
            skills=tuple(self.skills),
            agent_definitions=tuple(self.agent_definitions),
            attachments=attachments,
            notices=tuple(notices),
            assumptions=tuple(self._assumptions),
            choices=self.choices,
            plugins=tuple(self._plugins.values()),
            unmeasured=tuple(self._unmeasured),
            model=self.model,
            context_window=self.context_window,
            limits_hit=tuple(self._limits_hit),
        )
        if not problems:
            return context
        return replace(context, problems=tuple(self._completed(problem, context) for problem in problems))

    def _completed(self, problem: Problem, context: Context) -> Problem:
        """Add what the code that reported a problem could not know."""
        problem = with_fitting_fix(self.disk, self.naming.locate(problem.path), problem)
        problem = with_correction(self, problem)
        return with_circumstances(self.disk, context, problem)

    def _explain_the_rest(self) -> None:
        """Give every file that still lacks one a status, and let a link's fate explain the file behind it."""
        if candidates := tuple(self.unread_candidates()):
            self.shared(unread.mark_the_rest, unread.Position(self.working_dir, self.base), candidates)
        for path, file in self._file_statuses.items():
            if file.status is Status.WAITING and (mistake := self.sources.misspelt_folder(self.agent.id, file.path)):
                reason = f"{file.reason} It does not count as {mistake.meant}, because {mistake.cause}."
                self._file_statuses[path] = replace(file, reason=reason)
        link_targets = dict(self._link_targets)
        for folder in self._agent_folders_searched():
            for path, reason in self.shared(unread.mistakes_beyond_the_list, folder).items():
                self.set_status(path, Status.IGNORED, reason)
                link_targets[path] = self.disk.real(path)
        for path, target in link_targets.items():
            link = self._file_statuses[self.disk.spelt_as_seen(path)]
            if target != path and not link.status.reaches_the_model and self.is_in_repository(target):
                reason = f"the agent finds it only as {link.path}, which is {link.status}: {link.reason}"
                self._explain_ignored(target, reason, link.evidence)
        ignored = (path for path, file in self._file_statuses.items() if file.status is Status.IGNORED)
        for skill in list(symlinks.unlinked_skills(self.disk, link_targets, ignored)):
            if not paths.is_within(skill.path, paths.parent(skill.link)):  # Otherwise it lies too deep, which is said.
                self._explain_unlinked(skill)

    def _agent_folders_searched(self) -> list[str]:
        """Return the folders such as `.claude`, in the repository and at home, in which the agent has looked."""
        folders = set()
        for _, path, _ in self._lookups:
            root = self.naming.root if self.is_in_repository(path) else self.machine.home
            if root and path != root and paths.is_within(path, root):
                names = paths.relative(path, root).split("/")
                depth = next((depth for depth, name in enumerate(names, 1) if name.startswith(".")), 0)
                if depth == 1 or (depth and root == self.naming.root):
                    folders.add(paths.child(root, "/".join(names[:depth])))
        return sorted(folders)

    def _explain_ignored(self, path: str, reason: str, evidence: Evidence) -> None:
        """Give a better reason to a file that is ignored, or has no status."""
        earlier = self._file_statuses.get(path)
        if earlier is None or earlier.status is Status.IGNORED:
            self._file_statuses[path] = FileStatus(self.show(path), Status.IGNORED, reason, evidence)

    def _explain_unlinked(self, skill: symlinks.UnlinkedSkill) -> None:
        link, folder = self.show(skill.link), self.show(paths.parent(skill.path))
        cause = f"{paths.parent(link)} links to the other skills in this folder, but not to this one"
        self._explain_ignored(skill.path, f"{cause}.", self.agent.evidence)
        is_in_a_catalogue = not any(map(self.sources.is_agents_folder, folder.split("/")))
        if skill.is_the_exception or not is_in_a_catalogue:
            effect, fix = "This skill is not found", f"Add {link} as a symlink to {folder}."
            is_hint = is_in_a_catalogue or not skill.is_the_exception
            self.report(Code.NEVER_LOADS, skill.path, "no-link", effect, fix, cause=cause, hint=is_hint)

    def _parts_with_their_plugins(self) -> tuple[Part, ...]:
        plugin_of = {path: plugin.id for plugin in self._plugins.values() for path in plugin.files}
        if not plugin_of:
            return tuple(self.parts)
        return tuple(replace(part, plugin=plugin_of.get(part.path or "")) for part in self.parts)

    def _drop_deferred_work(self) -> None:
        """It refers back to this builder, which would keep the prompt in memory until the next garbage collection."""
        self._explanations.clear()
        self._checks.clear()

    def _problems_of_unreadable_files(self, reported: Sequence[Problem]) -> list[Problem]:
        """Describe each file that could not be read, unless the agent has reported it or the import that names it."""
        if not self.audit or not self._unreadable:
            return []
        explained = {problem.path for problem in reported}
        explained |= {problem.related for problem in reported if problem.related and problem.code is Code.BROKEN_IMPORT}
        problems = []
        for path, cause in self._unreadable.items():
            shown = self.show(path)
            candidate = self.sources.classify(self.naming.root, shown)
            if shown in explained or (path in self.scenario.attachments and not candidate):
                continue
            if candidate is None and paths.extension(path) in kinds.SETTINGS:
                code, key, effect = Code.IGNORED_SETTING, "syntax", "These settings have no effect"
            else:
                is_skill = candidate is not None and candidate.kind is FileKind.SKILL
                code = Code.SKILL_DROPPED if is_skill else Code.NEVER_LOADS
                key, effect = "unreadable", "This file does not reach the model"
            fix = "Make it readable, or delete it."
            problems.append(Problem(code, shown, key, effect, fix, cause=cause, is_vague=True))
        return problems

    def _report_text_links(self) -> None:
        for link in dict.fromkeys(self._text_links_met()):
            shown = self.show(link.path)
            fix = link.fix(shown)
            self.notice(f"{link.effect}. {fix}", link.path)
            self.report(Code.NEVER_LOADS, link.path, "text-link", link.effect, fix)
            if link.is_by_git:
                # Git would commit an edit of this file as the link's new target, so no fix may advise one.
                for key, problem in self._problems.items():
                    if self._is_fixed_by_editing(shown, problem):
                        self._problems[key] = replace(problem, fix=fix)

    def _text_links_met(self) -> Iterator[text_links.TextLink]:
        """Yield the text links among the files that the agent read, and at the locations where it looked."""
        for path, link in self._text_links.items():
            status = self._file_statuses[path].status
            if status.reaches_the_model or status is Status.BROKEN:
                yield link
        for (_, path, names), lookup in self._lookups.items():
            if not lookup.present:
                if link_above := text_links.on_the_way_to(self.disk, self.naming.root, path):
                    yield link_above
            elif names:
                yield from self.shared(_text_links_in, path)

    def _is_fixed_by_editing(self, shown: str, problem: Problem) -> bool:
        """Whether a problem lies in this file, or in a file that it shadows."""
        if problem.path == shown:
            return True
        loser = self.status_of(self.naming.locate(problem.path)) if problem.code is Code.SHADOWED else None
        return loser is not None and loser.cause == shown

    def _attachment(self, path: str, triggers: set[str | None]) -> Attachment:
        shown = self.show(path)
        exists = self.disk.kind(path) is not None
        if not exists:
            self._notices[Notice("This attachment does not exist yet.", shown, is_routine=True)] = None
        if shown in triggers:
            return Attachment(shown, exists, why_no_effect="")
        why, is_assumed = self._why_no_effect.get(path, _NoEffect())
        text = f"This attachment loads nothing: {why}."
        self._notices[Notice(text, shown, is_assumption=is_assumed, is_routine=True)] = None
        return Attachment(shown, exists, marked_as_assumed(why) if is_assumed else why, is_assumed)


def _text_links_in(recorder: Recorder, folder: str) -> list[text_links.TextLink]:
    return text_links.in_place_of_folders(recorder.disk, recorder.naming.root, folder)
