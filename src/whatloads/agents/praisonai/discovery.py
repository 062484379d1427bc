"""Finds the rules as the rules engine does: the global ones, the root files, and then the rule folders."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.praisonai import (
    BORROWED_RULES,
    OWN_RULES,
    ROOT_FILES,
    RULE_SUFFIXES,
    checks,
    lookup_groups,
    near_misses,
    rule_file,
)
from whatloads.agents.praisonai.files import mark_not_utf8, resolve_from_working_dir
from whatloads.agents.praisonai.rule_file import Rule, RuleFile
from whatloads.engine import steps
from whatloads.engine.agent import LookupGroup
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_link
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import ParseError
from whatloads.model import Status

_OWN_FOLDER = OWN_RULES.folder
_BORROWED_FOLDERS = tuple(source.folder for source in BORROWED_RULES)
_RULE_NAMES = OWN_RULES.names
_ROOT_FILE_DESCRIPTIONS = {
    "claude": "Claude Code memory instructions",
    "claude_local": "Claude Code local overrides",
    "agents": "OpenAI Codex CLI instructions",
    "gemini": "Gemini CLI memory instructions",
    "praison": "PraisonAI native instructions",
    "praison_local": "PraisonAI local overrides",
}


class _Stage(NamedTuple):
    """One step of the search. Within a stage and a kind of folder, a later rule replaces an earlier one of its name."""

    group: LookupGroup
    bonus: int
    """What is added to the priority of each rule."""
    why_read: str


_GLOBAL = _Stage(lookup_groups.GLOBAL, -1000, "it is a global rule")
_GIT_ROOT_FILES = _Stage(lookup_groups.PROJECT, -100, "it is a root file of the git root")
_ROOT_FILES = _Stage(lookup_groups.PROJECT, 0, "it is a root file of the working directory")
_OWN = _Stage(lookup_groups.RULES, 0, "it is a rule of the working directory")
_BORROWED = _OWN._replace(bonus=50)
_BORROWED_AT_GIT_ROOT = _Stage(lookup_groups.RULES, 0, "it is a rule of the git root")
_OWN_ON_THE_WAY = _Stage(lookup_groups.RULES, 100, "it is a rule on the way to the git root")
_BORROWED_ON_THE_WAY = _OWN_ON_THE_WAY._replace(bonus=150)


class _Location(NamedTuple):
    stage: _Stage
    base: str
    name: str
    """The name of a root file, or of a rule folder such as `.claude/rules`."""

    @property
    def path(self) -> str:
        return paths.child(self.base, self.name)

    @property
    def is_root_file(self) -> bool:
        return self.stage.group is lookup_groups.PROJECT

    @property
    def default_priority(self) -> int:
        return self.stage.bonus + (_root_file_priority(self.name) if self.is_root_file else 0)


def discover(builder: ContextBuilder) -> list[Rule]:
    """Return the rules in the order of discovery, which settles ties of priority."""
    locations = list(_locations(builder))
    present = set()
    # The Precedence tab lists the locations by priority.
    for location in sorted(locations, key=lambda location: -location.default_priority):
        names = "" if location.is_root_file else _RULE_NAMES
        if builder.record_lookup(location.stage.group.title, location.path, names):
            present.add(location)

    rules: dict[tuple[_Stage, str, str], Rule] = {}
    for location in locations:
        if location not in present:
            continue
        if location.stage in (_GLOBAL, _OWN, _OWN_ON_THE_WAY):
            if builder.explain_unread:
                builder.shared(near_misses.explain_strays, location.path)
            builder.check_later(checks.check_own_rule_folder, builder, location.path)
        folder_kind = "" if location.is_root_file else location.name
        for rule in builder.shared(_read_root_file if location.is_root_file else _read_folder, location):
            key = (location.stage, folder_kind, rule.name)
            rules[key] = _choose(builder, rules[key], rule) if key in rules else rule
    return list(rules.values())


def _locations(builder: ContextBuilder) -> Iterator[_Location]:
    working_dir = builder.working_dir
    git_root = builder.disk.git_root(working_dir)
    git_root_above = git_root if git_root != working_dir else None
    if data_folder := _data_folder(builder):
        yield _Location(_GLOBAL, data_folder, paths.name(_OWN_FOLDER))
    if git_root_above:
        yield from (_Location(_GIT_ROOT_FILES, git_root_above, name) for name in ROOT_FILES)
    yield from (_Location(_ROOT_FILES, working_dir, name) for name in ROOT_FILES)
    yield _Location(_OWN, working_dir, _OWN_FOLDER)
    for name in _BORROWED_FOLDERS:
        yield _Location(_BORROWED, working_dir, name)
        if git_root_above:
            yield _Location(_BORROWED_AT_GIT_ROOT, git_root_above, name)
    if git_root_above:
        for folder in paths.upward(working_dir, git_root_above)[:-1]:
            yield _Location(_OWN_ON_THE_WAY, folder, _OWN_FOLDER)
            yield from (_Location(_BORROWED_ON_THE_WAY, folder, name) for name in _BORROWED_FOLDERS)


def _data_folder(builder: ContextBuilder) -> str | None:
    """Return the folder that holds the global rules."""
    if moved := builder.machine.variables.get("PRAISONAI_HOME"):
        return resolve_from_working_dir(builder, moved)
    default = resolve_from_working_dir(builder, "~/.praisonai")
    for folder in (default, resolve_from_working_dir(builder, "~/.praison")):
        if folder and builder.disk.kind(folder):
            return folder
    xdg_data = builder.machine.variables.get("XDG_DATA_HOME", "")
    if paths.is_absolute(xdg_data):
        return paths.child(paths.join(builder.working_dir, xdg_data), "praisonai")
    return default


def _choose(recorder: Recorder, earlier: Rule, later: Rule) -> Rule:
    """Return the winner of two rules with one name, and give the loser its status."""
    if later.is_root_file and recorder.disk.real(later.path) == recorder.disk.real(earlier.path):
        # Either gives the same text, so the one that is not a link counts as loaded.
        winner, link = (earlier, later) if recorder.disk.is_link(later.path) else (later, earlier)
        reason = f"it links to the same file as {recorder.show(winner.path)}, and so has the same name and loads once."
        recorder.set_status(link.path, Status.SHADOWED, reason, cause=winner.path)
        return winner
    reason = (
        f'{recorder.show(later.path)} has the same name, "{later.name}", and replaces it, because it is found later.'
    )
    recorder.set_status(earlier.path, Status.SHADOWED, reason, cause=later.path)
    report_namesake(recorder, earlier.path, later.path, "rule")
    return later


def _root_file_priority(name: str) -> int:
    return 600 if "_local" in name.replace(".", "_") else 500


def _read_root_file(recorder: Recorder, location: _Location) -> list[Rule]:
    if not (file := _read(recorder, location.path)):
        return []
    real_name = paths.name(recorder.disk.real(location.path))
    name = posixpath.splitext(real_name)[0].lower().replace(".", "_")
    default_description = _ROOT_FILE_DESCRIPTIONS.get(name, f"Instructions from {real_name}")
    priority = _root_file_priority(name) if file.priority is None else file.priority
    rule = Rule(
        location.path,
        file,
        name,
        description=default_description if file.description is None else file.description,
        priority=priority + location.stage.bonus,
        why_read=location.stage.why_read,
        is_root_file=True,
    )
    return [rule]


def _read_folder(recorder: Recorder, location: _Location) -> list[Rule]:
    rules = []
    for suffix in RULE_SUFFIXES:
        priorities = set()
        for file_name in recorder.disk.names(location.path):
            path = paths.child(location.path, file_name)
            if not file_name.endswith(suffix) or not (file := _read(recorder, path)):
                continue
            name = file_name.removesuffix(suffix) or file_name
            priority = (file.priority or 0) + location.stage.bonus
            rules.append(Rule(path, file, name, file.description or "", priority, location.stage.why_read))
            if priority in priorities:
                recorder.assume(steps.SORTED_ORDER)
            priorities.add(priority)
    return rules


def _read(recorder: Recorder, path: str) -> RuleFile | None:
    report_link(recorder, path)
    if not (content := recorder.read(path)):
        return None
    file = content.parsed(rule_file.parse)
    if isinstance(file, ParseError):
        mark_not_utf8(recorder, path, file, "the rules engine skips it")
        return None
    return file
