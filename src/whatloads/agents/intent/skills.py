"""Skills. Every one is listed in the manifest, and its body is sent after `use_skill` or `/name`."""

from itertools import chain

from whatloads import paths
from whatloads.agents.intent import lookup_groups
from whatloads.engine import plain_skills, steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_losers
from whatloads.engine.plain_skills import SkillParts, SkillStyle
from whatloads.engine.problems import headers, parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, ScannedFile, scan
from whatloads.engine.sources import FileKind
from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header
from whatloads.model import Code, Evidence, Status
from whatloads.wording import series

_SKILL_FILE = FileFormat(FileKind.SKILL, front_matter.read)
_STYLE = SkillStyle(body="{body}")
_STAND_INS = {"name": "its folder's name", "description": "no description"}

_File = ScannedFile[tuple[Header, str]]
_Skill = Definition[None]


def collect(builder: ContextBuilder, root: str, message: str) -> SkillParts:
    catalog = builder.shared(_catalog, *_scan_all(builder, root))
    requested = []
    for request in plain_skills.requests(builder, _STYLE, message):
        name = request.name
        if name in builder.choices["persona"] and not catalog.get(name):
            builder.notice(f'"{name}" is an agent, and /{name} switches to it only at the very start of the message.')
        else:
            requested.append(request)
    return plain_skills.offer(builder, catalog, _STYLE, requested)


def _scan_all(builder: ContextBuilder, root: str) -> tuple[tuple[_File, ...], tuple[_File, ...]]:
    """Return the root's own skills, and those of the repository's root, which only the release notes mention."""
    sources = builder.agent.profile.sources_of(FileKind.SKILL)

    def scan_in(top: str) -> tuple[_File, ...]:
        folders = [scan(builder, lookup_groups.SKILLS, source, top, _SKILL_FILE) for source in sources]
        return tuple(chain.from_iterable(folders))

    git_root = builder.disk.git_root(root)
    return scan_in(root), scan_in(git_root) if git_root and git_root != root else ()


def _catalog(recorder: Recorder, own: tuple[_File, ...], inherited: tuple[_File, ...]) -> Catalog[None]:
    """It does not depend on the root, so all applications without skills of their own share one catalog."""
    own_paths = {file.path for file in own}

    def application_overrides_repository(loser: _Skill, winner: _Skill) -> bool:
        return loser.path not in own_paths and loser.folder != winner.folder

    skills = [_define(recorder, file, is_inherited=False) for file in own]
    real_paths = set(map(recorder.disk.real, own_paths))
    for file in inherited:
        if (real_path := recorder.disk.real(file.path)) not in real_paths:
            real_paths.add(real_path)
            skills.append(_define(recorder, file, is_inherited=True))
    catalog = Catalog(filter(None, skills), key=str.lower)
    mark_losers(recorder, catalog, "skill", is_intended=application_overrides_repository)
    return catalog


def _define(recorder: Recorder, file: _File, *, is_inherited: bool) -> _Skill | None:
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
    return Definition(
        name,
        path,
        file.folder,
        fields["description"],
        details=None,
        body=f'<skill name="{name}" folder="{folder}">\n{body}\n</skill>\n',
        evidence=Evidence.ASSUMED if missing or is_inherited else None,
    )
