"""Names the mistype over which an agent misreads a file.

Agents forgive different mistypes, so the agent is asked again with the file mended. Only a difference is told.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from whatloads import paths
from whatloads.agents import places
from whatloads.agents.flaws import mistypes
from whatloads.agents.flaws.mistypes import Mistype
from whatloads.agents.registry import AGENTS
from whatloads.agents.scoping import Reach, Role
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.formats import kinds
from whatloads.model import Code, Context, Evidence, Flaw, Notice, Status
from whatloads.situation import Situation

_SETTINGS = tuple(f".{ending}" for ending in kinds.SETTINGS)
_WORDS_OF = {
    "front-matter-position": re.compile(r"blank line|space stands|stands? (?:above|before)|open on line 1"),
    "key-case": re.compile("letter case"),
    "line-ends": re.compile("lone CR"),
    "key-space": re.compile("its colon"),
    "key-colon": re.compile("no colon follows|no space follows"),
    "odd-character": re.compile(r"\(U\+[0-9A-F]{4}\)"),
}
"""How an agent's own verdict or flaw shows that it names the mistype already."""
_A_GUESS = " (a guess, since the agent has not been recorded and its documents do not say)"


def explained(context: Context, disk: Disk, ask: Callable[[Situation], Context], *, audit: bool) -> Context:
    """`ask` gives a context as `context` was made."""
    found = dict(_mistypes(context, disk))
    # A settings file bears on all others, so each is tried alone.
    trials = [[path for path in found if not path.endswith(_SETTINGS)]]
    trials += ([path] for path in found if path.endswith(_SETTINGS))
    told = context
    for files in filter(None, trials):
        drafts = tuple((context.naming.locate(path), found[path].mended) for path in files)
        try:
            mended = ask(replace(context.situation, drafts=context.situation.drafts + drafts))
        except UsageError:
            continue
        for path in files:
            read, meant = _scopes(context, disk, path, found[path])
            is_unscoped = read[0] is Reach.ALWAYS and meant[0] is Reach.MATCHING
            if read != meant or _effect(context, path) != _effect(mended, path):
                told = _in_the_verdict(told, path, found[path])
                told = _in_a_flaw(told, mended, path, found[path], is_unscoped=is_unscoped) if audit else told
    return told


def _mistypes(context: Context, disk: Disk) -> Iterator[tuple[str, Mistype]]:
    judged = (verdict.path for verdict in context.files if verdict.status is not Status.IGNORED and not verdict.link)
    settings = (rung.path for rung in context.rungs if rung.present and rung.path.endswith(_SETTINGS))
    given_up = {hit.path for hit in context.limits_hit}
    for path in dict.fromkeys(path for path in (*settings, *judged) if path not in given_up):
        parser = mistypes.in_settings if path.endswith(_SETTINGS) else mistypes.in_header
        try:
            if mistype := disk.content(context.naming.locate(path)).parsed(parser):
                yield path, mistype
        except OSError:
            continue


def _effect(context: Context, path: str) -> object:
    """Less the mistype itself, which shows wherever front matter is sent as it is."""
    if path.endswith(_SETTINGS):
        return context.prompt.lower(), [verdict.status for verdict in context.files]
    verdict = context.verdicts.get(path)
    texts = [part.text for part in context.parts_of(path)] or [(verdict and verdict.text) or ""]
    return verdict and verdict.status, re.sub(r"[\s:=]+", "", mistypes.without_odd_characters("".join(texts)).lower())


def _scopes(context: Context, disk: Disk, path: str, mistype: Mistype) -> list[tuple[Reach | None, tuple[str, ...]]]:
    """A rule's reach and patterns, as it is written and as it was meant."""
    scoping, absolute = AGENTS[context.agent].scoping, context.naming.locate(path)
    standing = scoping.standing(context, absolute) if scoping and path in context.verdicts else None
    if not scoping or not standing or standing.role is not Role.RULE:
        return [(None, ())] * 2
    scopes = (scoping.read(absolute, data) for data in (disk.content(absolute).data, mistype.mended))
    return [(scope.reach, scope.patterns) for scope in scopes]


def _in_the_verdict(context: Context, path: str, mistype: Mistype) -> Context:
    cause = mistype.cause.replace("`", "")
    if not (verdict := context.verdicts.get(path)):
        notice = Notice(f"A setting has no effect: {cause}.", path, mistype.line)
        return replace(context, notices=(*context.notices, notice))
    if _WORDS_OF[mistype.kind].search(verdict.reason):
        return context
    told = replace(verdict, reason=f"{verdict.reason} It is misread because {cause} (line {mistype.line}).")
    return replace(context, files=tuple(told if each is verdict else each for each in context.files))


def _in_a_flaw(context: Context, mended: Context, path: str, mistype: Mistype, *, is_unscoped: bool) -> Context:
    """A flaw that the mistype causes gets the true cause and fix; without one, the mistype is a flaw of its own."""
    staying = {(flaw.code, flaw.cause) for flaw in mended.flaws if flaw.path == path}
    caused = [flaw for flaw in context.flaws if flaw.path == path and (flaw.code, flaw.cause) not in staying]
    if any(_WORDS_OF[mistype.kind].search(flaw.message + flaw.fix) for flaw in caused):
        return context
    owners = () if paths.is_outside(path) else places.meant_for(context.naming.root, path)
    is_borrowed = bool(owners) and context.agent not in owners
    lost = "A setting" if path.endswith(_SETTINGS) else "Its front matter, or a part of it,"
    own = Flaw(Code.IGNORED_SETTING, path, mistype.kind, f"{lost} has no effect.", "", is_hint=is_borrowed)
    found = caused or [own]
    if is_unscoped:
        found = [replace(own, code=Code.UNSCOPED_RULE, message="This rule is sent on every turn.")]
    is_guess = AGENTS[context.agent].evidence in (Evidence.DOCUMENTED, Evidence.ASSUMED)
    others = (flaw for flaw in context.flaws if flaw not in caused)
    return replace(context, flaws=(*others, *(_traced_to(mistype, flaw, is_guess=is_guess) for flaw in found)))


def _traced_to(mistype: Mistype, flaw: Flaw, *, is_guess: bool) -> Flaw:
    outcome = flaw.message.removesuffix(".").partition(", because ")[0]
    message = f"{outcome}, because {mistype.cause}{_A_GUESS * is_guess}."
    return replace(flaw, message=message, fix=mistype.fix, line=mistype.line, is_hint=flaw.is_hint or is_guess)
