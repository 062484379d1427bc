"""Which skills Codex finds, what it calls them, and which of them are switched off."""

from collections import deque
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.codex import ladder, skill_file
from whatloads.agents.codex.config import Config
from whatloads.agents.codex.skill_file import Policy, SkillFile
from whatloads.agents.flaws import defects
from whatloads.agents.flaws.files import flag_skill_links
from whatloads.disk.disk import MOST_FOLDERS
from whatloads.disk.store import Kind
from whatloads.formats.front_matter import Fault
from whatloads.formats.settings import dig, strict_json
from whatloads.model import Code, Status

DEPTH = 6
_MANIFESTS = (".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json")


class Scope(IntEnum):
    """In the order of the index."""

    BUNDLED = 0
    SYSTEM = 1
    PROJECT = 2
    USER = 3


class Root(NamedTuple):
    rank: int
    path: str
    scope: Scope


class Bundled(NamedTuple):
    """The sizes of a skill that comes with Codex."""

    description_bytes: int
    description_tokens: int
    body_tokens: int


BUNDLED = {
    "imagegen": Bundled(570, 110, 4255),
    "openai-docs": Bundled(624, 126, 695),
    "skill-creator": Bundled(106, 17, 2898),
    "skill-installer": Bundled(225, 50, 805),
}


class Found(NamedTuple):
    name: str
    path: str
    real: str
    root: Root
    file: SkillFile
    """For a bundled skill, only a filler as long as its description."""
    is_enabled: bool = True
    is_implicit: bool = True

    @property
    def is_bundled(self) -> bool:
        return self.root.scope is Scope.BUNDLED


def discover(a: Assembly, config: Config) -> list[Found]:
    """In the order of the index, disabled skills included."""
    plugins = _Plugins(a)
    first_paths: dict[str, str] = {}
    skills: list[Found] = []
    for root in _roots(a, config):
        if root.scope is Scope.BUNDLED:
            skills += _bundled(root)
            continue
        for path in _scan(a, root.path):
            real = a.disk.real(path)
            if (first := first_paths.setdefault(real, path)) != path:
                a.judge(path, Status.SHADOWED, f"it is the same file as {a.show(first)}, found first.", cause=first)
            elif not (file := _read(a, path)):
                continue
            elif (policy := _policy(a, real)).is_for_codex:
                name = plugins.prefix(paths.parent(real)) + (file.name or " ".join(steps.folder_name(real).split()))
                skills.append(Found(name, path, real, root, file, is_implicit=policy.is_implicit))
            else:
                a.judge(path, Status.EXCLUDED, "policy.products in its agents/openai.yaml leaves Codex out.")
    return sorted(_switched(a, config, skills), key=lambda skill: (skill.root.scope, skill.name, skill.real))


def _roots(a: Assembly, config: Config) -> list[Root]:
    places = [(paths.child(folder, "skills"), Scope.PROJECT) for folder in reversed(config.dot_folders)]
    if config.home:
        places.append((paths.child(config.home, "skills"), Scope.USER))
    if a.machine.home:
        places.append((paths.child(a.machine.home, ".agents/skills"), Scope.USER))
    if config.get("skills.bundled.enabled", True):
        places.append((paths.child(config.home or "~/.codex", "skills/.system"), Scope.BUNDLED))
    places.append((a.machine.system_folder("etc/codex/skills", win32="ProgramData/OpenAI/Codex/skills"), Scope.SYSTEM))
    places += [(paths.child(folder, ".agents/skills"), Scope.PROJECT) for folder in config.folders]
    roots: dict[str, Root] = {}
    for rank, (path, scope) in enumerate(places):
        roots.setdefault(path, Root(rank, path, scope))
    return list(roots.values())


def _bundled(root: Root) -> Iterator[Found]:
    """Codex writes them when it starts, so they count whether or not they are on the disk yet."""
    for name, sizes in BUNDLED.items():
        path = f"{root.path}/{name}/SKILL.md"
        yield Found(name, path, path, root, SkillFile(name, "x" * sizes.description_bytes, 1, ""))


def _scan(a: Assembly, root: str) -> Iterator[str]:
    """Level by level, so that of two ways to one folder the shorter gives the path."""
    if not a.look(ladder.SKILLS.title, root, "**/SKILL.md"):
        return
    flag_skill_links(a, root)
    entered = {a.disk.real(root): root}
    queue = deque([(root, 0)])
    while queue and len(entered) < MOST_FOLDERS:
        folder, depth = queue.popleft()
        for path, kind in a.disk.children(folder):
            if kind is Kind.FOLDER:
                is_open = depth < DEPTH and not paths.name(path).startswith(".")
                if is_open and entered.setdefault(a.disk.real(path), path) == path:
                    queue.append((path, depth + 1))
            elif path.endswith("/SKILL.md") and a.disk.is_link(path):
                a.judge(path, Status.EXCLUDED, "Codex skips a SKILL.md that is itself a link; link its folder instead.")
                message = "This skill is skipped, because its SKILL.md is itself a link."
                if kind is Kind.FILE and not _is_found_anyway(a, path):
                    a.flag(Code.SKILL_DROPPED, path, "linked-file", message, "Link the skill's folder instead.")
            elif path.endswith("/SKILL.md"):
                yield path


def _is_found_anyway(a: Assembly, link: str) -> bool:
    return any(f"/{folder}/skills/" in a.disk.real(link) for folder in (".agents", ".codex"))


def _read(a: Assembly, path: str) -> SkillFile | None:
    if not (content := a.read(path)):
        return None
    file = a.parse(path, content, skill_file.parse)
    if (
        isinstance(file, SkillFile)
        and not file.name
        and len(steps.folder_name(a.disk.real(path))) > skill_file.LONGEST_NAME
    ):
        cause = f"it has no name, and its folder's is over {skill_file.LONGEST_NAME} characters long"
        file = defects.missing(1, cause, "name")
    if isinstance(file, Fault):
        a.judge(path, Status.BROKEN, f"{file}, so Codex drops the skill.", line=file.line)
        defects.flag(a, Code.SKILL_DROPPED, path, defects.bad_yaml(file), "This skill is dropped")
        return None
    return file


def _policy(a: Assembly, skill: str) -> Policy:
    folder = paths.child(paths.parent(skill), "agents")
    path = paths.child(folder, "openai.yaml")
    if not a.disk.is_folder(folder) or not (content := a.read(path)):
        return Policy()
    policy = a.parse(path, content, skill_file.policy)
    if isinstance(policy, Fault):
        a.judge(path, Status.BROKEN, f"{policy}, so the whole file is ignored.", line=policy.line)
        defects.flag_void_settings(a, path, defects.bad_syntax(policy))
        return Policy()
    return policy


def _switched(a: Assembly, config: Config, skills: list[Found]) -> Iterator[Found]:
    """Applies `[[skills.config]]`, of which the last entry that fits a skill decides."""
    switches: dict[tuple[str, str], tuple[int, bool, str]] = {}
    entries = [(layer, entry) for layer in config.user_layers for entry in dig(layer.values, "skills", "config") or ()]
    for rank, (layer, entry) in enumerate(entries):
        name, path = entry.get("name"), entry.get("path")
        switch = rank, entry.get("enabled") is not False, layer.path
        if isinstance(name, str) and path is None:
            switches["name", name.strip()] = switch
        elif isinstance(path, str) and name is None:
            real = a.disk.real(a.naming.locate(path, layer.folder))
            switches["path", real] = switch
            if a.disk.is_folder(real):
                a.notice(f"skills.config needs the path of a SKILL.md, so the folder {path} does nothing.", layer.path)
                layer.flag_idle(a, "skills.config", f"{path} is a folder", "Add /SKILL.md to the path.")
    for skill in skills:
        fitting = [switches[key] for key in (("name", skill.name), ("path", skill.real)) if key in switches]
        _, is_enabled, source = max(fitting, default=(0, True, ""))
        if not is_enabled and not skill.is_bundled:
            reason = f"skills.config in {a.show(source)} disables it."
            a.judge(skill.path, Status.EXCLUDED, reason, cause=source, text=skill.file.whole)
        yield skill if is_enabled else skill._replace(is_enabled=False)


class _Plugins:
    """The nearest plugin manifest above a skill puts the plugin's name before the skill's."""

    def __init__(self, a: Assembly) -> None:
        self._a = a
        self._prefixes: dict[str, str] = {}

    def prefix(self, folder: str) -> str:
        if folder not in self._prefixes:
            above = paths.parent(folder)
            self._prefixes[folder] = self._own_prefix(folder) or (self.prefix(above) if above != folder else "")
        return self._prefixes[folder]

    def _own_prefix(self, folder: str) -> str | None:
        a = self._a
        if a.is_fenced_off(folder):
            return None
        for manifest in _MANIFESTS:
            path = paths.child(folder, manifest)
            if a.disk.kind(paths.child(folder, manifest.partition("/")[0])) and a.disk.is_file(path):
                found = steps.settings_file(a, path, strict_json, "it gives skills no prefix")
                if found is None:
                    outcome = "The plugin's skills get no prefix"
                    defects.flag(a, Code.IGNORED_SETTING, path, defects.unparsed(a, path), outcome)
                name = None if found is None else found.get("name", "")
                return f"{name if name.strip() else paths.name(folder)}:" if isinstance(name, str) else None
        return None
