"""Which skills Codex finds, what it calls them, and which of them are switched off."""

from collections import deque
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.codex import ladder, skill_file
from whatloads.agents.codex.config import Config
from whatloads.agents.codex.skill_file import Policy, SkillFile
from whatloads.disk.disk import MOST_FOLDERS
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.files import report_skill_links
from whatloads.formats.front_matter import ParseError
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


def discover(builder: ContextBuilder, config: Config) -> list[Found]:
    """In the order of the index, disabled skills included."""
    plugins = _Plugins(builder)
    first_paths: dict[str, str] = {}
    skills: list[Found] = []
    for root in _roots(builder, config):
        if root.scope is Scope.BUNDLED:
            skills += _bundled(root)
            continue
        for path in _scan(builder, root.path):
            real = builder.disk.real(path)
            if (first := first_paths.setdefault(real, path)) != path:
                builder.set_status(
                    path, Status.SHADOWED, f"it is the same file as {builder.show(first)}, found first.", cause=first
                )
            elif not (file := _read(builder, path)):
                continue
            elif (policy := _policy(builder, real)).is_for_codex:
                name = plugins.prefix(paths.parent(real)) + (file.name or " ".join(steps.folder_name(real).split()))
                skills.append(Found(name, path, real, root, file, is_implicit=policy.is_implicit))
            else:
                builder.set_status(path, Status.EXCLUDED, "policy.products in its agents/openai.yaml leaves Codex out.")
    return sorted(_switched(builder, config, skills), key=lambda skill: (skill.root.scope, skill.name, skill.real))


def _roots(builder: ContextBuilder, config: Config) -> list[Root]:
    places = [(paths.child(folder, "skills"), Scope.PROJECT) for folder in reversed(config.dot_folders)]
    if config.home:
        places.append((paths.child(config.home, "skills"), Scope.USER))
    if builder.machine.home:
        places.append((paths.child(builder.machine.home, ".agents/skills"), Scope.USER))
    if config.get("skills.bundled.enabled", True):
        places.append((paths.child(config.home or "~/.codex", "skills/.system"), Scope.BUNDLED))
    places.append(
        (builder.machine.system_folder("etc/codex/skills", win32="ProgramData/OpenAI/Codex/skills"), Scope.SYSTEM)
    )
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


def _scan(builder: ContextBuilder, root: str) -> Iterator[str]:
    """Level by level, so that of two ways to one folder the shorter gives the path."""
    if not builder.record_lookup(ladder.SKILLS.title, root, "**/SKILL.md"):
        return
    report_skill_links(builder, root)
    entered = {builder.disk.real(root): root}
    queue = deque([(root, 0)])
    while queue and len(entered) < MOST_FOLDERS:
        folder, depth = queue.popleft()
        for path, kind in builder.disk.children(folder):
            if kind is Kind.FOLDER:
                is_open = depth < DEPTH and not paths.name(path).startswith(".")
                if is_open and entered.setdefault(builder.disk.real(path), path) == path:
                    queue.append((path, depth + 1))
            elif path.endswith("/SKILL.md") and builder.disk.is_link(path):
                builder.set_status(
                    path, Status.EXCLUDED, "Codex skips a SKILL.md that is itself a link; link its folder instead."
                )
                message = "This skill is skipped, because its SKILL.md is itself a link."
                if kind is Kind.FILE and not _is_found_anyway(builder, path):
                    builder.report(Code.SKILL_DROPPED, path, "linked-file", message, "Link the skill's folder instead.")
            elif path.endswith("/SKILL.md"):
                yield path


def _is_found_anyway(builder: ContextBuilder, link: str) -> bool:
    return any(f"/{folder}/skills/" in builder.disk.real(link) for folder in (".agents", ".codex"))


def _read(builder: ContextBuilder, path: str) -> SkillFile | None:
    if not (content := builder.read(path)):
        return None
    file = builder.parse(path, content, skill_file.parse)
    if (
        isinstance(file, SkillFile)
        and not file.name
        and len(steps.folder_name(builder.disk.real(path))) > skill_file.LONGEST_NAME
    ):
        cause = f"it has no name, and its folder's is over {skill_file.LONGEST_NAME} characters long"
        file = defects.missing(1, cause, "name")
    if isinstance(file, ParseError):
        builder.set_status(path, Status.BROKEN, f"{file}, so Codex drops the skill.", line=file.line)
        defects.report(builder, Code.SKILL_DROPPED, path, defects.bad_yaml(file), "This skill is dropped")
        return None
    return file


def _policy(builder: ContextBuilder, skill: str) -> Policy:
    folder = paths.child(paths.parent(skill), "agents")
    path = paths.child(folder, "openai.yaml")
    if not builder.disk.is_folder(folder) or not (content := builder.read(path)):
        return Policy()
    policy = builder.parse(path, content, skill_file.policy)
    if isinstance(policy, ParseError):
        builder.set_status(path, Status.BROKEN, f"{policy}, so the whole file is ignored.", line=policy.line)
        defects.report_void_settings(builder, path, defects.bad_syntax(policy))
        return Policy()
    return policy


def _switched(builder: ContextBuilder, config: Config, skills: list[Found]) -> Iterator[Found]:
    """Applies `[[skills.config]]`, of which the last entry that fits a skill decides."""
    switches: dict[tuple[str, str], tuple[int, bool, str]] = {}
    entries = [(layer, entry) for layer in config.user_layers for entry in dig(layer.values, "skills", "config") or ()]
    for rank, (layer, entry) in enumerate(entries):
        name, path = entry.get("name"), entry.get("path")
        switch = rank, entry.get("enabled") is not False, layer.path
        if isinstance(name, str) and path is None:
            switches["name", name.strip()] = switch
        elif isinstance(path, str) and name is None:
            real = builder.disk.real(builder.naming.locate(path, layer.folder))
            switches["path", real] = switch
            if builder.disk.is_folder(real):
                builder.notice(
                    f"skills.config needs the path of a SKILL.md, so the folder {path} does nothing.", layer.path
                )
                layer.report_idle(builder, "skills.config", f"{path} is a folder", "Add /SKILL.md to the path.")
    for skill in skills:
        fitting = [switches[key] for key in (("name", skill.name), ("path", skill.real)) if key in switches]
        _, is_enabled, source = max(fitting, default=(0, True, ""))
        if not is_enabled and not skill.is_bundled:
            reason = f"skills.config in {builder.show(source)} disables it."
            builder.set_status(skill.path, Status.EXCLUDED, reason, cause=source, text=skill.file.whole)
        yield skill if is_enabled else skill._replace(is_enabled=False)


class _Plugins:
    """The nearest plugin manifest above a skill puts the plugin's name before the skill's."""

    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self._prefixes: dict[str, str] = {}

    def prefix(self, folder: str) -> str:
        if folder not in self._prefixes:
            above = paths.parent(folder)
            self._prefixes[folder] = self._own_prefix(folder) or (self.prefix(above) if above != folder else "")
        return self._prefixes[folder]

    def _own_prefix(self, folder: str) -> str | None:
        builder = self._builder
        if builder.is_fenced_off(folder):
            return None
        for manifest in _MANIFESTS:
            path = paths.child(folder, manifest)
            if builder.disk.kind(paths.child(folder, manifest.partition("/")[0])) and builder.disk.is_file(path):
                found = steps.settings_file(builder, path, strict_json, "it gives skills no prefix")
                if found is None:
                    outcome = "The plugin's skills get no prefix"
                    defects.report(builder, Code.IGNORED_SETTING, path, defects.unparsed(builder, path), outcome)
                name = None if found is None else found.get("name", "")
                return f"{name if name.strip() else paths.name(folder)}:" if isinstance(name, str) else None
        return None
