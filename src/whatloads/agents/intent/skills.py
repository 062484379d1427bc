"""Skills: every one is listed, and a body comes by `use_skill` or by `/name`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws.files import flag_link
from whatloads.agents.flaws.rivals import flag_namesake
from whatloads.agents.intent import audit
from whatloads.agents.intent.layout import Layout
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


def collect(a: Assembly, context: Layout, root: str, message: str) -> tuple[list[Part], list[Part]]:
    """The manifest's entries, and the bodies of the active skills."""
    found = tuple(_discover(a, context, root))
    winners = _winners(found)

    active: dict[str, str] = {}
    requests = [(name, f"the message holds /{name}") for name in _COMMAND.findall(message)]
    for name, why in requests + [(name, "the model asks for it with use_skill") for name in a.situation.skills]:
        if name.lower() in winners:
            active.setdefault(name.lower(), why)
        elif name in a.choices["persona"]:
            a.notice(f'"{name}" is an agent, and /{name} switches to it only at the very start of the message.')
        else:
            a.unknown_skill(name, (skill.name for skill in winners.values()))

    manifest = list(a.once(_manifest, found, tuple(active.items())))
    used = [winners[name] for name in active]
    return manifest, [a.part("Skills in use", skill.path, skill.body, label=skill.name) for skill in used]


def _discover(a: Assembly, context: Layout, root: str) -> Iterator[Found]:
    git_root = a.disk.git_root(root)
    seen: set[str] = set()
    # Only the release notes say that the repository's root is searched too.
    for base in dict.fromkeys((root, git_root or root)):
        for name in context.skill_folders:
            if a.look("Skills", folder := paths.child(base, name), "*/SKILL.md"):
                found, met = a.once(_skills_in, folder, base != root, frozenset(seen))
                seen |= met
                yield from found


def _skills_in(a: Assembly, folder: str, guessed: bool, seen: frozenset[str]) -> tuple[list[Found], set[str]]:
    """With the real files that have been met so far."""
    found, met = [], set(seen)
    for path in steps.skill_files(a, folder):
        if (real := a.disk.real(path)) in met and guessed:
            continue
        met.add(real)
        if skill := _read(a, path, folder, guessed=guessed):
            found.append(skill)
    return found, met


def _read(a: Assembly, path: str, folder: str, *, guessed: bool) -> Found | None:
    flag_link(a, path, Code.SKILL_DROPPED)
    if not (content := a.read(path)):
        return None
    header, body = content.parsed(front_matter.read)
    if not header.present:
        reason = "line 1: it has no front matter, so it is taken to be skipped."
        a.judge(path, Status.BROKEN, reason, evidence=Evidence.ASSUMED, line=1)
        if a.audit:
            audit.headless_skill(a, path)
        return None
    fields = {key: (header.scalar(key) or "").strip() for key in ("name", "description")}
    missing = [key for key, value in fields.items() if not value]
    if missing:
        cause = f"is not YAML ({header.fault.cause})" if header.fault else f"has no {series(missing, 'or')}"
        stand_ins = series({"name": "its folder's name", "description": "no description"}[key] for key in missing)
        text = f"Its front matter {cause}, so it is listed with {stand_ins}."
        a.notice(text, path, header.fault.line if header.fault else 1, guess=True)
    name = fields["name"] or steps.folder_name(path)
    home = paths.parent(path)
    return Found(
        name,
        path,
        a.show(folder),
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


def _manifest(a: Assembly, found: tuple[Found, ...], active: Iterable[tuple[str, str]]) -> list[Part]:
    winners, why_active = _winners(found), dict(active)
    for skill in found:
        _record(a, skill, winners[skill.name.lower()], why_active.get(skill.name.lower()))
    return [a.entry("Skill index", skill.path, skill.entry, skill.name) for skill in winners.values()]


def _record(a: Assembly, skill: Found, winner: Found, why_active: str | None) -> None:
    wins = skill is winner
    if not wins:
        steps.shadow(a, skill.path, winner.path, skill.name)
        # An application's skill overrides the repository's on purpose.
        if paths.is_within(skill.path, a.base) or skill.source == winner.source:
            flag_namesake(a, skill.path, winner.path, "skill")
    elif why_active:
        a.judge(skill.path, Status.LOADED, f"{why_active}, so its body is sent.", evidence=skill.evidence)
    else:
        reason = f"its name and description are in the manifest; use_skill or /{skill.name} brings its body."
        a.judge(skill.path, Status.LISTED, reason, evidence=skill.evidence, text=skill.body)
    a.skills.append(
        Skill(
            skill.name,
            a.show(skill.path),
            skill.source,
            skill.description,
            entry=skill.entry if wins else "",
            body=skill.body,
            by_model=wins,
            by_typing=wins,
            active=wins and why_active is not None,
            shadowed_by=None if wins else a.show(winner.path),
        )
    )
