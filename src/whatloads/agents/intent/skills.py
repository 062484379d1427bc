"""Skills. Every one is listed in the manifest, and its body is sent after `use_skill` or `/name`."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.intent import lookup_groups
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_shadowed, record_skill
from whatloads.engine.problems import headers, parse_errors
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, ScannedFile, scan
from whatloads.engine.sources import FileKind
from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header
from whatloads.model import Code, Evidence, Part, Status
from whatloads.wording import series

_SKILL_FILE = FileFormat(FileKind.SKILL, front_matter.read)
_SLASH_COMMAND = re.compile(r"(?<!\S)/([\w-]+)")
_STAND_INS = {"name": "its folder's name", "description": "no description"}


class _Details(NamedTuple):
    body: str
    evidence: Evidence | None


class _Use(NamedTuple):
    skill: Definition[_Details]
    why: str


class SkillParts(NamedTuple):
    manifest: list[Part]
    bodies: list[Part]


def collect(builder: ContextBuilder, root: str, message: str) -> SkillParts:
    catalog = builder.shared(_catalog, _scan_all(builder, root), root)
    uses = _uses(builder, catalog, message)
    manifest = builder.shared(_manifest, catalog, uses, root)
    bodies = [builder.part("Skills in use", skill.path, skill.details.body, label=skill.name) for skill, _ in uses]
    return SkillParts(list(manifest), bodies)


def _scan_all(builder: ContextBuilder, root: str) -> tuple[ScannedFile[tuple[Header, str]], ...]:
    sources = builder.agent.profile.sources_of(FileKind.SKILL)
    files = [file for source in sources for file in scan(builder, lookup_groups.SKILLS, source, root, _SKILL_FILE)]
    # Only the release notes say that the repository's root is searched too.
    git_root = builder.disk.git_root(root)
    if git_root and git_root != root:
        real_paths = {builder.disk.real(file.path) for file in files}
        for source in sources:
            for file in scan(builder, lookup_groups.SKILLS, source, git_root, _SKILL_FILE):
                if builder.disk.real(file.path) not in real_paths:
                    real_paths.add(builder.disk.real(file.path))
                    files.append(file)
    return tuple(files)


def _catalog(recorder: Recorder, files: tuple[ScannedFile[tuple[Header, str]], ...], root: str) -> Catalog[_Details]:
    definitions = [_define(recorder, file, root) for file in files]
    return Catalog(filter(None, definitions), key=str.lower)


def _define(recorder: Recorder, file: ScannedFile[tuple[Header, str]], root: str) -> Definition[_Details] | None:
    path, (header, body) = file.path, file.value
    if not header.present:
        reason = "line 1: it has no front matter, so it is probably skipped."
        recorder.set_status(path, Status.BROKEN, reason, evidence=Evidence.ASSUMED, line=1)
        error = headers.of(recorder, path).misplaced or parse_errors.HEADLESS
        effect = "This skill is probably left out of the index"
        parse_errors.report(recorder, Code.SKILL_DROPPED, path, error, effect, hint=True)
        return None
    fields = {key: (header.scalar(key) or "").strip() for key in _STAND_INS}
    missing = [key for key, value in fields.items() if not value]
    if missing:
        cause = f"is not YAML ({header.error.cause})" if header.error else f"has no {series(missing, 'or')}"
        text = f"Its front matter {cause}, so it is listed with {series(_STAND_INS[key] for key in missing)}."
        recorder.notice(text, path, header.error.line if header.error else 1, assumed=True)
    name, folder = fields["name"] or steps.folder_name(path), paths.parent(path)
    body = body.replace("${CLAUDE_SKILL_DIR}", folder)
    is_assumed = bool(missing) or not paths.is_within(path, root)
    details = _Details(
        f'<skill name="{name}" folder="{folder}">\n{body}\n</skill>\n', Evidence.ASSUMED if is_assumed else None
    )
    return Definition(name, path, file.folder, fields["description"], details)


def _uses(builder: ContextBuilder, catalog: Catalog[_Details], message: str) -> tuple[_Use, ...]:
    requests = [(name, f"the message holds /{name}") for name in _SLASH_COMMAND.findall(message)]
    requests += [(name, "the model asks for it with use_skill") for name in builder.scenario.skills]
    uses: dict[Definition[_Details], _Use] = {}
    for name, why in requests:
        if skill := catalog.get(name):
            uses.setdefault(skill, _Use(skill, why))
        elif name in builder.choices["persona"]:
            builder.notice(f'"{name}" is an agent, and /{name} switches to it only at the very start of the message.')
        else:
            builder.unknown_skill(name, catalog.names)
    return tuple(uses.values())


def _manifest(recorder: Recorder, catalog: Catalog[_Details], uses: tuple[_Use, ...], root: str) -> list[Part]:
    why_used = dict(uses)
    entries = []
    for skill in catalog.definitions:
        body, evidence = skill.details
        if winner := catalog.winner_over(skill):
            mark_shadowed(recorder, skill, winner)
            # An application's skill overrides the repository's on purpose.
            if paths.is_within(skill.path, root) or skill.folder == winner.folder:
                report_namesake(recorder, skill.path, winner.path, "skill")
            record_skill(recorder, skill, body=body, beaten_by=winner)
            continue
        if skill in why_used:
            recorder.set_status(
                skill.path, Status.LOADED, f"{why_used[skill]}, so its body is sent.", evidence=evidence
            )
        else:
            reason = f"its name and description are in the manifest; use_skill or /{skill.name} loads its body."
            recorder.set_status(skill.path, Status.LISTED, reason, evidence=evidence, text=body)
        entry = f"- {skill.name}: {skill.description}\n"
        entries.append(recorder.entry("Skill index", skill.path, entry, skill.name))
        record_skill(recorder, skill, body=body, entry=entry, by_model=True, by_typing=True, active=skill in why_used)
    return entries
