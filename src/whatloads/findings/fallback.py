"""A file that an agent cannot read, or cuts short, is a finding even where the agent's own code names no flaw."""

from collections.abc import Iterator

from whatloads.agents import places
from whatloads.findings.secrets import looks_secret
from whatloads.model import Code, Context, Evidence, Flaw, Status


def flaws(context: Context) -> Iterator[Flaw]:
    attached = {attachment.path for attachment in context.attachments}
    for verdict in context.files:
        if verdict.status not in (Status.BROKEN, Status.TRUNCATED) or verdict.link:
            continue
        candidate = places.classify(context.naming.root, verdict.path)
        if verdict.path in attached and not candidate:
            continue
        reason = "its contents cannot be used" if looks_secret(verdict.path) else verdict.reason.rstrip(".")
        reason = " ".join(reason.removeprefix(f"line {verdict.line}: ").split())
        if verdict.status is Status.TRUNCATED:
            code, cause, effect, fix = Code.TRUNCATED, "size", "Part of it is lost", "Shorten it, or split it."
        else:
            code = Code.SKILL_DROPPED if candidate and candidate.place.kind == "skill" else Code.NEVER_LOADS
            cause, effect, fix = "unreadable", "It does not reach the model as written", "Mend the file, or delete it."
        is_guess = verdict.evidence is Evidence.ASSUMED
        yield Flaw(code, verdict.path, cause, f"{effect}: {reason}.", fix, verdict.line, is_guess)
