"""The rules engine's discovery, in its six steps."""

import posixpath
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws.files import flag_link
from whatloads.agents.flaws.rivals import flag_namesake
from whatloads.agents.praisonai import audit, document, ladder
from whatloads.agents.praisonai.document import Document
from whatloads.agents.praisonai.files import decoded, from_start
from whatloads.agents.spec import Step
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


def discover(a: Assembly) -> list[Rule]:
    """In the order of discovery, which settles ties."""
    shelf = _Shelf(a)
    git_root = a.disk.git_root(a.start)
    above = git_root if git_root != a.start else None
    if data_folder := _data_folder(a):
        shelf.add_folder("Global rules", data_folder, "rules", -1000, "it is a global rule")
    if above:
        shelf.add_root_files("Root files of the git root", above, -100, "it is a root file of the git root")
    shelf.add_root_files("Root files", a.start, 0, "it is a root file of the start folder")
    shelf.add_folder("Rules", a.start, OWN_FOLDER, 0, "it is a rule of the start folder")
    for name in FOREIGN_FOLDERS:
        shelf.add_folder("Rules", a.start, name, 50, "it is a rule of the start folder")
        if above:
            shelf.add_folder("Rules of the git root", above, name, 0, "it is a rule of the git root")
    for folder in paths.upward(a.start, above)[:-1] if above else ():
        for name in (OWN_FOLDER, *FOREIGN_FOLDERS):
            bonus = 100 if name == OWN_FOLDER else 150
            shelf.add_folder("Rules below the git root", folder, name, bonus, "it is a rule on the way to the git root")
    for _, step, path, names in sorted(shelf.rungs, key=lambda rung: -rung[0]):
        a.look(step.title, path, names)
    return list(shelf.rules.values())


def _root_priority(name: str) -> int:
    return 600 if "_local" in name.replace(".", "_") else 500


def _data_folder(a: Assembly) -> str | None:
    if moved := a.machine.variables.get("PRAISONAI_HOME"):
        return from_start(a, moved)
    usual = from_start(a, "~/.praisonai")
    for folder in (usual, from_start(a, "~/.praison")):
        if folder and a.disk.kind(folder):
            return folder
    shared = a.machine.variables.get("XDG_DATA_HOME", "")
    return paths.child(paths.join(a.start, shared), "praisonai") if paths.is_absolute(shared) else usual


class _Shelf:
    """Within one stage and kind of folder, a later rule takes the place of an earlier one of its name."""

    def __init__(self, a: Assembly) -> None:
        self._a = a
        self.rules: dict[tuple[str, str, str], Rule] = {}
        self.rungs: list[tuple[int, Step, str, str]] = []
        """Each after the priority that a rule has there by default, which is the order of the ladder."""

    def add_root_files(self, stage: str, folder: str, bonus: int, found_as: str) -> None:
        for file in ROOT_NAMES:
            path = paths.child(folder, file)
            self.rungs.append((_root_priority(file) + bonus, ladder.PROJECT, path, ""))
            if self._a.disk.kind(path) and (found := _read(self._a, path)):
                target = paths.name(self._a.disk.real(path))
                name = posixpath.splitext(target)[0].lower().replace(".", "_")
                usual = _DESCRIPTIONS.get(name, f"Instructions from {target}")
                description = usual if found.description is None else found.description
                priority = _root_priority(name) if found.priority is None else found.priority
                self._put((stage, "", name), Rule(path, name, description, priority + bonus, found, found_as, True))

    def add_folder(self, stage: str, base: str, kind: str, bonus: int, found_as: str) -> None:
        a = self._a
        folder = paths.child(base, kind)
        self.rungs.append((bonus, ladder.GLOBAL if bonus < 0 else ladder.RULES, folder, "*.{md,mdc,txt}"))
        if not a.disk.kind(folder):
            return
        if a.audit and kind not in FOREIGN_FOLDERS:
            audit.rule_folder(a, folder, ENDINGS)
        for rule in a.once(_rules_in, folder, bonus, found_as):
            self._put((stage, kind, rule.name), rule)

    def _put(self, key: tuple[str, str, str], rule: Rule) -> None:
        a = self._a
        if earlier := self.rules.get(key):
            if rule.is_root_file and a.disk.real(rule.path) == a.disk.real(earlier.path):
                # Either gives the same text, so the one that is no link gets the credit.
                rule, link = (earlier, rule) if a.disk.is_link(rule.path) else (rule, earlier)
                reason = f"it links to the same file as {a.show(rule.path)}, and so has the same name and loads once."
                a.judge(link.path, Status.SHADOWED, reason, cause=rule.path)
            else:
                steps.shadow(a, earlier.path, rule.path, rule.name, "replaces it, being found later")
                flag_namesake(a, earlier.path, rule.path, "rule")
        self.rules[key] = rule


def _rules_in(a: Assembly, folder: str, bonus: int, found_as: str) -> list[Rule]:
    rules = []
    names = a.disk.names(folder)
    for ending in ENDINGS:
        priorities = set()
        for file in names:
            if file.endswith(ending) and (found := _read(a, path := paths.child(folder, file))):
                name, priority = file.removesuffix(ending) or file, (found.priority or 0) + bonus
                rules.append(Rule(path, name, found.description or "", priority, found, found_as))
                if priority in priorities:
                    a.guess(steps.SORTED_ORDER)
                priorities.add(priority)
    return rules


def _read(a: Assembly, path: str) -> Document | None:
    flag_link(a, path)
    content = a.read(path)
    if not content or decoded(a, path, content, "the rules engine skips it") is None:
        return None
    return content.parsed(document.parse)
