"""Which agents read which file, derived from the sources that the agents declare."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from whatloads import paths
from whatloads.disk.tree import Interest
from whatloads.engine import near_misses
from whatloads.engine.keys import Keys
from whatloads.engine.misspellings import Speller
from whatloads.engine.near_misses import Mistake
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source, glob_as_regex
from whatloads.formats import kinds
from whatloads.wording import series


@dataclass(frozen=True, slots=True)
class Candidate:
    """A file of the repository that some agent reads, or that looks as if one does."""

    path: str
    base: str
    """The folder from which its source counts: for `web/.claude/rules/a.md`, that is `web`."""
    kind: FileKind
    readers: tuple[str, ...] = ()
    """The agents that read such a file, its owners first. There are none for a near miss."""
    owners: tuple[str, ...] = ()
    """The agents for which such a file is written."""
    likely_users: tuple[str, ...] = ()
    """The agents that a team with such a file may well use, though it is written for any agent."""


class _Row:
    """One source of one agent. Its expressions are made on first use, because most sources never meet a file."""

    def __init__(self, agent: str, source: Source) -> None:
        self.agent = agent
        self.source = source
        self.beginning = source.pattern.partition("*")[0].partition("{")[0].lower()
        """The plain text with which the pattern begins, in lower case."""

    @property
    def claimed(self) -> str:
        """A regular expression for the paths that this source makes a candidate."""
        claims_subfolders = self.source.claims_subfolders or self.source.kind is FileKind.SKILL
        return self.any_depth if claims_subfolders else as_regex(self.source)

    @cached_property
    def any_depth(self) -> str:
        """A regular expression for a file at any depth in the source's folder."""
        if not (self.source.folder and self.source.names):
            return as_regex(self.source)
        return glob_as_regex(f"{self.source.folder}/**/") + _name_regex(self.source)


class _Rows:
    """Finds the sources that read a path, without trying those that begin in another way."""

    def __init__(self, sources: Iterable[tuple[str, Source]]) -> None:
        self.all = [_Row(agent, source) for agent, source in sources]
        self._by_first_name: dict[str, list[_Row]] = {}

    def at_any_depth(self, place: str) -> list[_Row]:
        lower_case = place.lower()
        first_name = lower_case.partition("/")[0]
        if first_name not in self._by_first_name:
            likely = [row for row in self.all if first_name.startswith(row.beginning.partition("/")[0])]
            self._by_first_name[first_name] = likely
        return [
            row
            for row in self._by_first_name[first_name]
            if lower_case.startswith(row.beginning) and re.fullmatch(row.any_depth, place, re.DOTALL)
        ]


class SourceTable:
    def __init__(self, profiles: Iterable[Profile], in_use: Collection[str] = ()) -> None:
        """The agents `in_use` count as having files, whatever the repository holds."""
        self._in_use = frozenset(in_use)
        self._profiles = {profile.id: profile for profile in profiles}
        in_project = [
            (profile.id, source)
            for profile in self._profiles.values()
            for source in profile.sources
            if source.kind is not FileKind.SETTINGS and source.roots & Root.PROJECT
        ]
        self._defaults = {profile.id: profile for profile in self._profiles.values() if profile.is_default}
        self._background = [(agent, source) for agent, source in in_project if agent not in self._defaults]
        in_project = [(agent, source) for agent, source in in_project if agent in self._defaults]
        self._sources = [(agent, source) for agent, source in in_project if source.kind is not FileKind.SOLUTION]
        owned_in_background = [source.pattern for _, source in self._background if source.ownership is Ownership.OWNED]
        self._background_folders = frozenset(path.partition("/")[0] for path in owned_in_background if "/" in path)
        self._background_beginnings = tuple({re.split(r"[*/]", path)[0] for path in owned_in_background})
        """How the files and folders that agents in the background own begin."""
        self._marker_owners = {
            source.pattern: profile.id
            for profile in self._profiles.values()
            for source in profile.sources
            if not profile.is_default and source.kind is FileKind.SETTINGS and source.ownership is Ownership.OWNED
        }
        """The settings files that show that a team uses an agent in the background, which may have no other file."""
        solutions = [(agent, source) for agent, source in in_project if source.kind is FileKind.SOLUTION]
        self._solution_endings = tuple(ending for _, source in solutions for ending in source.endings)
        self._owned_solutions = [(agent, source) for agent, source in solutions if source.ownership is Ownership.OWNED]
        # A team's agent may read in a folder such as `docs`, which remains an ordinary folder for all the others.
        dot_folders = frozenset(name for name in self._background_folders if name.startswith("."))
        self.agent_folders = dot_folders | frozenset(
            source.pattern.partition("/")[0] for _, source in self._sources if "/" in source.pattern
        )
        """The names of the folders that hold agents' files, such as `.claude`."""
        # Every context asks about the same paths, and a monorepo has thousands of them.
        self.classify = lru_cache(maxsize=65536)(self._classify)
        self.mistake_in = lru_cache(maxsize=65536)(self._mistake_in)
        self.speller = lru_cache(maxsize=None)(self._speller)
        self.familiar_keys = lru_cache(maxsize=None)(self._familiar_keys)

    @property
    def interest(self) -> Interest:
        """What the file list must hold even where git ignores it."""
        return Interest(self._candidate_names, self.agent_folders)

    def is_agents_folder(self, name: str) -> bool:
        return name in self.agent_folders

    def solution_owners(self, path: str) -> tuple[str, ...]:
        """Return the agents for which this file marks the top of a solution."""
        return tuple(agent for agent, source in self._owned_solutions if path.endswith(source.endings))

    def agents_with_files(self, root: str, files: Sequence[str], *, shared: bool = True) -> tuple[str, ...]:
        """Return the agents that own any of these files. With `shared`, a file such as AGENTS.md counts too."""
        agents = set(self._in_use)
        for path in files:
            if candidate := self.classify(root, self.with_right_name(root, path) or path):
                agents.update(candidate.owners)
                if shared:
                    agents.update(candidate.likely_users)
            else:
                agents.update(self.solution_owners(path))
                if path in self._marker_owners:
                    agents.add(self._marker_owners[path])
        return tuple(agent for agent in self._profiles if agent in agents)

    def with_right_name(self, root: str, path: str) -> str | None:
        """Return the path that was meant, if this one can hardly be anything but a misspelling of it."""
        candidate = self.classify(root, path)
        if candidate is None or (candidate.readers and path.endswith((".md", ".mdc", ".toml"))):
            return None
        mistake = self.mistake_in(None, path)
        return mistake.meant if mistake and not (mistake.may_be_a_page or mistake.may_be_notes) else None

    def misspelt_folder(self, agent: str, path: str) -> Mistake | None:
        """Return the mistake in a path such as `.Claude/CLAUDE.md`, which the agent takes for a nested file's."""
        mistake = self.mistake_in(agent, path) if "/" in path and not paths.is_outside(path) else None
        is_main_file = mistake is not None and mistake.kind is FileKind.INSTRUCTIONS and mistake.is_misspelt
        return mistake if mistake and is_main_file and paths.name(mistake.meant) == paths.name(path) else None

    def meant_for(self, root: str, path: str) -> tuple[str, ...]:
        """Return the agents for which a file was written, by its place or its folder; none if it is shared."""
        candidate = self.classify(root, path)
        if candidate and candidate.owners:
            return candidate.owners
        folder = next((name for name in path.split("/") if name in self.agent_folders), None)
        return tuple(profile.id for profile in self._profiles.values() if profile.dot_folder == folder)

    def who_reads(self, agent: str, readers: Sequence[str]) -> str:
        """Return the end of the reason for an `ignored` status, which names the other agents that read the file."""
        if not readers:
            return "; by default no agent reads such a file."
        named = [reader for reader in readers if reader in self._defaults] or readers
        others = [self._profiles[reader].name for reader in named if reader != agent]
        if not others:
            return "."
        return f"; {series(others)} {'reads' if len(others) == 1 else 'read'} such files."

    def not_read_here(self, agent: str, readers: Sequence[str]) -> str:
        return f"{self._profiles[agent].name} does not read this location{self.who_reads(agent, readers)}"

    def _classify(self, root: str, path: str) -> Candidate | None:
        """`path` counts from `root`. If it fits several sources, those that begin furthest left count."""
        candidate = self._classify_for_defaults(root, path)
        base = candidate.base if candidate and candidate.readers else None
        owned_base = self._base_in_background(root, path)
        if owned_base and (base is None or len(owned_base) < len(base)):
            candidate, base = None, owned_base
        if base is None:
            return candidate
        absolute = paths.child(root, path)
        rows = self._background_rows.at_any_depth(paths.relative(absolute, base))
        if candidate is None:  # Of two sources whose folders hold the file, the inner one says what it is.
            candidate = Candidate(absolute, base, max(rows, key=lambda row: len(row.beginning)).source.kind)
        owners = candidate.owners or _owners(rows)
        readers = tuple(dict.fromkeys([*candidate.readers, *owners, *(row.agent for row in rows)]))
        return Candidate(absolute, base, candidate.kind, readers, owners, candidate.likely_users)

    def _base_in_background(self, root: str, path: str) -> str | None:
        """Return the folder from which a file counts, if an agent in the background owns it."""
        names = path.split("/")
        for index, name in enumerate(names):
            if not name.startswith(self._background_beginnings):
                continue
            if _owners(self._background_rows.at_any_depth("/".join(names[index:]))):
                return paths.join(root, "/".join(names[:index]))
        return None

    def _classify_for_defaults(self, root: str, path: str) -> Candidate | None:
        absolute, match = paths.child(root, path), self._any_candidate.fullmatch(path)
        if (match is None or match["source"] is None) and (mistake := self.speller(None).mistake_in(path)):
            return Candidate(absolute, paths.join(root, mistake.base), mistake.kind)
        if match is None:
            return None
        base, place = paths.join(root, path[: match.start("place")]), match["place"]
        if match["source"] is None:
            kind = next(miss.kind for miss in near_misses.NEAR_MISSES if re.fullmatch(miss.pattern, place, re.DOTALL))
            return Candidate(absolute, base, kind)
        # An agent that searches the folder counts as a reader at any depth, so that it can say why a file is too deep.
        rows = self._rows.at_any_depth(place)
        owners = _owners(rows)
        likely_users = tuple(dict.fromkeys(row.agent for row in rows if row.source.ownership is Ownership.SHARED))
        readers = tuple(dict.fromkeys([*owners, *likely_users, *(row.agent for row in rows)]))
        return Candidate(absolute, base, rows[0].source.kind, readers, owners, likely_users)

    def _familiar_keys(self, agent: str) -> Keys:
        """Return the keys that an author may write in an agent's files: its own, and those of the default agents."""
        return Keys.union([each.keys for each in self._profiles.values() if each.is_default or each.id == agent])

    def _speller(self, agent: str | None, roots: Root = Root.PROJECT) -> Speller:
        """Return the speller for an agent's sources. Without an agent, it knows every source as its owner has it."""
        profiles = [self._profiles[agent]] if agent else self._defaults.values()
        sources = [source for profile in profiles for source in profile.sources if source.roots & roots]
        if agent is None:
            owned = {source.folder.lower() for source in sources if source.ownership is not Ownership.BORROWED}
            sources = [
                replace(source, any_case=False)
                for source in sources
                if source.ownership is not Ownership.BORROWED or source.folder.lower() not in owned
            ]
            # A name such as `warp.md` says too little about an agent that the team may not use.
            sources += [
                source
                for owner, source in self._background
                if source.ownership is Ownership.OWNED and ("/" in source.pattern or owner in self._in_use)
            ]
        return Speller(dict.fromkeys(sources))

    def _mistake_in(self, agent: str | None, path: str) -> Mistake | None:
        """Say what keeps an agent, or every agent, from a file that was meant for it. `path` counts from the root."""
        mistake = self.speller(agent).mistake_in(path)
        candidate = self.classify("/", path)
        if mistake and candidate and candidate.readers and (mistake.is_too_deep or mistake.kind is not candidate.kind):
            return None  # It lies where another agent wants it, or where its owner's own code explains it.
        if candidate is None or candidate.readers or (meant_path := near_misses.right_place(path)) is None:
            return mistake
        meant = self.classify("/", meant_path)
        if meant is None or (agent and agent not in meant.readers) or (mistake and mistake.meant == meant_path):
            return mistake
        if paths.parent(meant.path) == paths.parent(candidate.path):
            cause = f"no agent looks for this name, only for {paths.name(meant_path)}"
        else:
            cause = f"it is in the wrong folder, and would be read only at {meant_path}"
        base = meant.base.removeprefix("/")
        return Mistake(kind=meant.kind, base=base, meant=meant_path, cause=cause, is_misspelt=False)

    def _candidate_names(self, folder: str, names: tuple[str, ...]) -> tuple[str, ...]:
        """This runs for every folder of the repository, so it rules most names out by their ending alone."""
        solutions = self._solution_endings
        if not self._background_folders.isdisjoint(folder.split("/")):
            files = {f"{folder}/{name}": name for name in names}
            return tuple(
                name
                for path, name in files.items()
                if self.classify("/", path) or path in self._marker_owners or name.endswith(solutions)
            )
        endings, beginnings = self._endings, self._hidden_beginnings
        suspects = [
            name
            for name in names
            if name.lower().endswith(endings) or name.startswith(beginnings) or not name.isascii()
        ]
        if not suspects:
            return ()
        # Outside the agents' folders only a file's own name can make it a candidate.
        prefix = f"{folder}/" if self.speller(None).is_near_a_folder(folder) else ""
        markers = () if folder else self._marker_owners
        return tuple(
            name
            for name in suspects
            if self.classify("/", prefix + name) or name.endswith(solutions) or name in markers
        )

    @cached_property
    def _hidden_beginnings(self) -> tuple[str, ...]:
        """How the names begin that their ending does not give away, such as `.roorules-code`."""
        return tuple(name for name in (*self._background_beginnings, *self._marker_owners) if not name.endswith(".md"))

    @cached_property
    def _background_rows(self) -> _Rows:
        return _Rows(self._background)

    @cached_property
    def _rows(self) -> _Rows:
        return _Rows(self._sources)

    @cached_property
    def _endings(self) -> tuple[str, ...]:
        extensions = {*near_misses.EXTENSIONS, *kinds.SETTINGS}
        for _, source in self._sources:
            extensions.update(source.pattern.rpartition(".")[2].strip("{}").lower().split(","))
        stray_characters = (" ", ".", "\t", "\r", "\n")
        return (*extensions, *self._solution_endings, *stray_characters)

    @cached_property
    def _any_candidate(self) -> re.Pattern[str]:
        sources = "|".join(dict.fromkeys(row.claimed for row in self._rows.all))
        misses = "|".join(miss.pattern for miss in near_misses.NEAR_MISSES)
        return re.compile(rf"(?:[^/]*+/)*?(?P<place>(?P<source>{sources})|{misses})", re.DOTALL)


def as_regex(source: Source) -> str:
    """Return a regular expression for exactly the paths that a source reads, from its root."""
    folders, slash, _ = source.pattern.rpartition("/")
    return glob_as_regex(folders + slash) + _name_regex(source)


def _owners(rows: Iterable[_Row]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(row.agent for row in rows if row.source.ownership is Ownership.OWNED))


def _name_regex(source: Source) -> str:
    name = glob_as_regex(paths.name(source.pattern))
    return f"(?i:{name})" if source.any_case else name
