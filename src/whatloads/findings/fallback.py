"""A file that an agent cannot read, or cuts short, is a finding even where the agent's own code names no flaw."""

from collections.abc import Container, Iterable, Iterator

from whatloads import paths
from whatloads.agents import places
from whatloads.formats import kinds
from whatloads.formats.credentials import looks_secret
from whatloads.model import Code, Context, Evidence, Flaw, Status, Verdict


def explained_by(flagged: Iterable[Flaw]) -> set[str]:
    """The files with a flaw, and the names of those whose import has one."""
    found = set()
    for flaw in flagged:
        found.add(flaw.path)
        if flaw.code is Code.BROKEN_IMPORT:
            found.add(_imported(flaw.cause.removeprefix("import:")))
    return found


def _imported(path: str) -> str:
    return f"@{paths.name(path)}"


def flaws(context: Context, explained: Container[str]) -> Iterator[Flaw]:
    attached = {attachment.path for attachment in context.attachments}
    for verdict in context.files:
        if verdict.status not in (Status.BROKEN, Status.TRUNCATED) or verdict.link or verdict.path in explained:
            continue
        candidate = places.classify(context.naming.root, verdict.path)
        if _imported(verdict.path) in explained or (verdict.path in attached and not candidate):
            continue
        code, cause, effect, fix = _outcome(verdict, candidate.place.kind if candidate else None)
        reason = "its contents cannot be used" if looks_secret(verdict.path) else verdict.reason.rstrip(".")
        message = f"{effect}, because {reason.removeprefix(f'line {verdict.line}: ')}."
        yield Flaw(code, verdict.path, cause, message, fix, verdict.line, verdict.evidence is Evidence.ASSUMED)


def _outcome(verdict: Verdict, kind: str | None) -> tuple[Code, str, str, str]:
    if verdict.status is Status.TRUNCATED:
        return Code.TRUNCATED, "size", "Part of this file is lost", "Shorten it, or split it."
    if kind is None and not verdict.cause and paths.extension(verdict.path) in kinds.SETTINGS:
        return Code.IGNORED_SETTING, "syntax", "These settings have no effect", "Mend the file."
    code = Code.SKILL_DROPPED if kind == "skill" else Code.NEVER_LOADS
    return code, "unreadable", "This file does not reach the model as written", "Mend the file, or delete it."
