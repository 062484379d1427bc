"""Names the slip of the hand over which an agent misreads a file.

Agents forgive different slips, so the agent is asked again with the file mended. Only a difference is told.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from whatloads import paths
from whatloads.agents import places
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.formats import mistypes
from whatloads.formats.mistypes import Mistype
from whatloads.formats.text import BOM
from whatloads.model import Code, Context, Flaw, Notice, Status
from whatloads.situation import Situation

_MOST_FILES = 50
_SETTINGS = (".json", ".jsonc", ".toml", ".yaml", ".yml")
_WORDS_OF = {
    "front-matter-position": re.compile(r"blank line|space stands|stands? (?:above|before)|open on line 1"),
    "key-case": re.compile("letter case"),
    "line-ends": re.compile("lone CR"),
    "key-space": re.compile("its colon"),
}
"""How an agent's own verdict or flaw shows that it names the slip already."""


def explained(context: Context, disk: Disk, ask: Callable[[Situation], Context], *, audit: bool) -> Context:
    """`ask` gives a context as `context` was made."""
    slips = dict(islice(_slips(context, disk), _MOST_FILES))
    # A settings file bears on all others, so each is tried alone.
    trials = [[path for path in slips if not path.endswith(_SETTINGS)]]
    trials += ([path] for path in slips if path.endswith(_SETTINGS))
    told = context
    for files in filter(None, trials):
        drafts = tuple((context.naming.locate(path), slips[path].mended) for path in files)
        try:
            mended = ask(replace(context.situation, drafts=context.situation.drafts + drafts))
        except UsageError:
            continue
        for path in files:
            if _effect(context, path) != _effect(mended, path):
                told = _in_the_verdict(told, path, slips[path])
                told = _in_a_flaw(told, mended, path, slips[path]) if audit else told
    return told


def _slips(context: Context, disk: Disk) -> Iterator[tuple[str, Mistype]]:
    judged = (verdict.path for verdict in context.files if verdict.status is not Status.IGNORED and not verdict.link)
    settings = (rung.path for rung in context.rungs if rung.present and rung.path.endswith(_SETTINGS))
    for path in dict.fromkeys((*settings, *judged)):
        parser = mistypes.in_settings if path.endswith(_SETTINGS) else mistypes.in_header
        try:
            if slip := disk.content(context.naming.locate(path)).parsed(parser):
                yield path, slip
        except OSError:
            continue


def _effect(context: Context, path: str) -> object:
    """Less the slip itself, which shows wherever front matter is sent as it is."""
    if path.endswith(_SETTINGS):
        return context.prompt.lower(), [verdict.status for verdict in context.files]
    verdict = context.verdicts.get(path)
    texts = [part.text for part in context.parts_of(path)] or [(verdict and verdict.text) or ""]
    return verdict and verdict.status, "".join("".join(texts).replace(BOM, "").lower().split())


def _in_the_verdict(context: Context, path: str, slip: Mistype) -> Context:
    cause = slip.cause.replace("`", "")
    if not (verdict := context.verdicts.get(path)):
        notice = Notice(f"A setting has no effect: {cause}.", path, slip.line)
        return replace(context, notices=(*context.notices, notice))
    if _WORDS_OF[slip.kind].search(verdict.reason):
        return context
    told = replace(verdict, reason=f"{verdict.reason} It is misread because {cause} (line {slip.line}).")
    return replace(context, files=tuple(told if each is verdict else each for each in context.files))


def _in_a_flaw(context: Context, mended: Context, path: str, slip: Mistype) -> Context:
    """A flaw that the slip causes gets the true fix; without one, the slip is a flaw of its own."""
    staying = {(flaw.code, flaw.cause) for flaw in mended.flaws if flaw.path == path}
    caused = [flaw for flaw in context.flaws if flaw.path == path and (flaw.code, flaw.cause) not in staying]
    if any(_WORDS_OF[slip.kind].search(flaw.message + flaw.fix) for flaw in caused):
        return context
    if caused:
        fix = f"{slip.cause[0].upper()}{slip.cause[1:]}. {slip.fix}"
        flaws = (replace(flaw, fix=fix, line=slip.line) if flaw in caused else flaw for flaw in context.flaws)
        return replace(context, flaws=tuple(flaws))
    owners = () if paths.is_outside(path) else places.meant_for(context.naming.root, path)
    lost = "A setting" if path.endswith(_SETTINGS) else "Its front matter, or a part of it,"
    message = f"{lost} has no effect, because {slip.cause}."
    is_hint = bool(owners) and context.agent not in owners
    flaw = Flaw(Code.IGNORED_SETTING, path, slip.kind, message, slip.fix, slip.line, is_hint)
    return replace(context, flaws=(*context.flaws, flaw))
