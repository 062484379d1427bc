"""The rules engine's discovery, in its six steps."""

import posixpath
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.praisonai import audit, document, ladder
from whatloads.agents.praisonai.document import Document
from whatloads.agents.praisonai.files import decoded, from_start
from whatloads.engine import steps
from whatloads.engine.agent import LookupGroup
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_link
from whatloads.engine.problems.rivals import report_namesake
from whatloads.model import Status

ROOT_NAMES = (
    "CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    "GEMINI.md",
    ".cursorrules",
    ".windsurfrules",
    "PRAISON.md",
    "PRAISON.local.md",
)
OWN_FOLDER = ".praisonai/rules"
FOREIGN_FOLDERS = (".claude/rules", ".windsurf/rules", ".cursor/rules")
ENDINGS = (".md", ".mdc", ".txt")
_DESCRIPTIONS = {
    "claude": "Claude Code memory instructions",
    "claude_local": "Claude Code local overrides",
    "agents": "OpenAI Codex CLI instructions",
    "gemini": "Gemini CLI memory instructions",
    "praison": "PraisonAI native instructions",
    "praison_local": "PraisonAI local overrides",
}


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    path: str
    name: str
    description: str
    priority: int
    document: Document
    found_as: str
    """A clause such as "it is a rule of the start folder"."""
    is_root_file: bool = False

    @property
    def heading(self) -> str:
        return f"## {self.name}: {self.description}\n" if self.description else f"## {self.name}\n"

    @property
    def is_active(self) -> bool:
        return self.document.is_active


def discover(builder: ContextBuilder) -> list[Rule]:
    """In the order of discovery, which settles ties."""
    shelf = _Shelf(builder)
    git_root = builder.disk.git_root(builder.working_dir)
    above = git_root if git_root != builder.working_dir else None
    if data_folder := _data_folder(builder):
        shelf.add_folder("Global rules", data_folder, "rules", -1000, "it is a global rule")
    if above:
        shelf.add_root_files("Root files of the git root", above, -100, "it is a root file of the git root")
    shelf.add_root_files("Root files", builder.working_dir, 0, "it is a root file of the start folder")
    shelf.add_folder("Rules", builder.working_dir, OWN_FOLDER, 0, "it is a rule of the start folder")
    for name in FOREIGN_FOLDERS:
        shelf.add_folder("Rules", builder.working_dir, name, 50, "it is a rule of the start folder")
        if above:
            shelf.add_folder("Rules of the git root", above, name, 0, "it is a rule of the git root")
    for folder in paths.upward(builder.working_dir, above)[:-1] if above else ():
        for name in (OWN_FOLDER, *FOREIGN_FOLDERS):
            bonus = 100 if name == OWN_FOLDER else 150
            shelf.add_folder("Rules below the git root", folder, name, bonus, "it is a rule on the way to the git root")
    for _, step, path, names in sorted(shelf.lookups, key=lambda lookup: -lookup[0]):
        builder.record_lookup(step.title, path, names)
    return list(shelf.rules.values())


def _root_priority(name: str) -> int:
    return 600 if "_local" in name.replace(".", "_") else 500


def _data_folder(builder: ContextBuilder) -> str | None:
    if moved := builder.machine.variables.get("PRAISONAI_HOME"):
        return from_start(builder, moved)
    usual = from_start(builder, "~/.praisonai")
    for folder in (usual, from_start(builder, "~/.praison")):
        if folder and builder.disk.kind(folder):
            return folder
    shared = builder.machine.variables.get("XDG_DATA_HOME", "")
    return paths.child(paths.join(builder.working_dir, shared), "praisonai") if paths.is_absolute(shared) else usual


class _Shelf:
    """Within one stage and kind of folder, a later rule takes the place of an earlier one of its name."""

    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self.rules: dict[tuple[str, str, str], Rule] = {}
        self.lookups: list[tuple[int, LookupGroup, str, str]] = []
        """Each after the priority that a rule has there by default, which is the order of the ladder."""

    def add_root_files(self, stage: str, folder: str, bonus: int, found_as: str) -> None:
        for file in ROOT_NAMES:
            path = paths.child(folder, file)
            self.lookups.append((_root_priority(file) + bonus, ladder.PROJECT, path, ""))
            if self._builder.disk.kind(path) and (found := _read(self._builder, path)):
                target = paths.name(self._builder.disk.real(path))
                name = posixpath.splitext(target)[0].lower().replace(".", "_")
                usual = _DESCRIPTIONS.get(name, f"Instructions from {target}")
                description = usual if found.description is None else found.description
                priority = _root_priority(name) if found.priority is None else found.priority
                self._put((stage, "", name), Rule(path, name, description, priority + bonus, found, found_as, True))

    def add_folder(self, stage: str, base: str, kind: str, bonus: int, found_as: str) -> None:
        builder = self._builder
        folder = paths.child(base, kind)
        self.lookups.append((bonus, ladder.GLOBAL if bonus < 0 else ladder.RULES, folder, "*.{md,mdc,txt}"))
        if not builder.disk.kind(folder):
            return
        if builder.audit and kind not in FOREIGN_FOLDERS:
            audit.rule_folder(builder, folder, ENDINGS)
        for rule in builder.once(_rules_in, folder, bonus, found_as):
            self._put((stage, kind, rule.name), rule)

    def _put(self, key: tuple[str, str, str], rule: Rule) -> None:
        builder = self._builder
        if earlier := self.rules.get(key):
            if rule.is_root_file and builder.disk.real(rule.path) == builder.disk.real(earlier.path):
                # Either gives the same text, so the one that is no link gets the credit.
                rule, link = (earlier, rule) if builder.disk.is_link(rule.path) else (rule, earlier)
                reason = (
                    f"it links to the same file as {builder.show(rule.path)}, and so has the same name and loads once."
                )
                builder.set_status(link.path, Status.SHADOWED, reason, cause=rule.path)
            else:
                steps.shadow(builder, earlier.path, rule.path, rule.name, "replaces it, being found later")
                report_namesake(builder, earlier.path, rule.path, "rule")
        self.rules[key] = rule


def _rules_in(builder: ContextBuilder, folder: str, bonus: int, found_as: str) -> list[Rule]:
    rules = []
    names = builder.disk.names(folder)
    for ending in ENDINGS:
        priorities = set()
        for file in names:
            if file.endswith(ending) and (found := _read(builder, path := paths.child(folder, file))):
                name, priority = file.removesuffix(ending) or file, (found.priority or 0) + bonus
                rules.append(Rule(path, name, found.description or "", priority, found, found_as))
                if priority in priorities:
                    builder.assume(steps.SORTED_ORDER)
                priorities.add(priority)
    return rules


def _read(builder: ContextBuilder, path: str) -> Document | None:
    report_link(builder, path)
    content = builder.read(path)
    if not content or decoded(builder, path, content, "the rules engine skips it") is None:
        return None
    return content.parsed(document.parse)
