"""Skills: every one is listed, and a body comes by `use_skill` or by `/name`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.intent import audit
from whatloads.agents.intent.layout import Layout
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_link
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats import front_matter
from whatloads.model import Code, Evidence, Part, Skill, Status
from whatloads.wording import series

_COMMAND = re.compile(r"(?<!\S)/([\w-]+)")


@dataclass(frozen=True, slots=True, eq=False)
class Found:
    name: str
    path: str
    source: str
    description: str
    entry: str
    body: str
    evidence: Evidence | None


def collect(builder: ContextBuilder, context: Layout, root: str, message: str) -> tuple[list[Part], list[Part]]:
    """The manifest's entries, and the bodies of the active skills."""
    found = tuple(_discover(builder, context, root))
    winners = _winners(found)

    active: dict[str, str] = {}
    requests = [(name, f"the message holds /{name}") for name in _COMMAND.findall(message)]
    for name, why in requests + [(name, "the model asks for it with use_skill") for name in builder.scenario.skills]:
        if name.lower() in winners:
            active.setdefault(name.lower(), why)
        elif name in builder.choices["persona"]:
            builder.notice(f'"{name}" is an agent, and /{name} switches to it only at the very start of the message.')
        else:
            builder.unknown_skill(name, (skill.name for skill in winners.values()))

    manifest = list(builder.once(_manifest, found, tuple(active.items())))
    used = [winners[name] for name in active]
    return manifest, [builder.part("Skills in use", skill.path, skill.body, label=skill.name) for skill in used]


def _discover(builder: ContextBuilder, context: Layout, root: str) -> Iterator[Found]:
    git_root = builder.disk.git_root(root)
    seen: set[str] = set()
    # Only the release notes say that the repository's root is searched too.
    for base in dict.fromkeys((root, git_root or root)):
        for name in context.skill_folders:
            if builder.record_lookup("Skills", folder := paths.child(base, name), "*/SKILL.md"):
                found, met = builder.once(_skills_in, folder, base != root, frozenset(seen))
                seen |= met
                yield from found


def _skills_in(
    builder: ContextBuilder, folder: str, guessed: bool, seen: frozenset[str]
) -> tuple[list[Found], set[str]]:
    """With the real files that have been met so far."""
    found, met = [], set(seen)
    for path in steps.skill_files(builder, folder):
        if (real := builder.disk.real(path)) in met and guessed:
            continue
        met.add(real)
        if skill := _read(builder, path, folder, guessed=guessed):
            found.append(skill)
    return found, met


def _read(builder: ContextBuilder, path: str, folder: str, *, guessed: bool) -> Found | None:
    report_link(builder, path, Code.SKILL_DROPPED)
    if not (content := builder.read(path)):
        return None
    header, body = content.parsed(front_matter.read)
    if not header.present:
        reason = "line 1: it has no front matter, so it is taken to be skipped."
        builder.set_status(path, Status.BROKEN, reason, evidence=Evidence.ASSUMED, line=1)
        if builder.audit:
            audit.headless_skill(builder, path)
        return None
    fields = {key: (header.scalar(key) or "").strip() for key in ("name", "description")}
    missing = [key for key, value in fields.items() if not value]
    if missing:
        cause = f"is not YAML ({header.fault.cause})" if header.fault else f"has no {series(missing, 'or')}"
        stand_ins = series({"name": "its folder's name", "description": "no description"}[key] for key in missing)
        text = f"Its front matter {cause}, so it is listed with {stand_ins}."
        builder.notice(text, path, header.fault.line if header.fault else 1, guess=True)
    name = fields["name"] or steps.folder_name(path)
    home = paths.parent(path)
    return Found(
        name,
        path,
        builder.show(folder),
        fields["description"],
        entry=f"- {name}: {fields['description']}\n",
        body=f'<skill name="{name}" folder="{home}">\n{body.replace("${CLAUDE_SKILL_DIR}", home)}\n</skill>\n',
        evidence=Evidence.ASSUMED if guessed or missing else None,
    )


def _winners(found: Iterable[Found]) -> dict[str, Found]:
    winners: dict[str, Found] = {}
    for skill in found:
        winners.setdefault(skill.name.lower(), skill)
    return winners


def _manifest(builder: ContextBuilder, found: tuple[Found, ...], active: Iterable[tuple[str, str]]) -> list[Part]:
    winners, why_active = _winners(found), dict(active)
    for skill in found:
        _record(builder, skill, winners[skill.name.lower()], why_active.get(skill.name.lower()))
    return [builder.entry("Skill index", skill.path, skill.entry, skill.name) for skill in winners.values()]


def _record(builder: ContextBuilder, skill: Found, winner: Found, why_active: str | None) -> None:
    wins = skill is winner
    if not wins:
        steps.shadow(builder, skill.path, winner.path, skill.name)
        # An application's skill overrides the repository's on purpose.
        if paths.is_within(skill.path, builder.base) or skill.source == winner.source:
            report_namesake(builder, skill.path, winner.path, "skill")
    elif why_active:
        builder.set_status(skill.path, Status.LOADED, f"{why_active}, so its body is sent.", evidence=skill.evidence)
    else:
        reason = f"its name and description are in the manifest; use_skill or /{skill.name} brings its body."
        builder.set_status(skill.path, Status.LISTED, reason, evidence=skill.evidence, text=skill.body)
    builder.skills.append(
        Skill(
            skill.name,
            builder.show(skill.path),
            skill.source,
            skill.description,
            entry=skill.entry if wins else "",
            body=skill.body,
            by_model=wins,
            by_typing=wins,
            active=wins and why_active is not None,
            shadowed_by=None if wins else builder.show(winner.path),
        )
    )
