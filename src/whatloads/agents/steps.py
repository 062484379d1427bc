"""Steps that several agents take in the same way."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.disk.store import Kind
from whatloads.errors import UsageError
from whatloads.formats.front_matter import Fault
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.settings import Settings
from whatloads.formats.text import as_utf8, decode, is_binary, is_utf16, line_count
from whatloads.model import Part, Status
from whatloads.wording import offer, plural, series

LONGEST_ATTACHMENT = 1024 * 1024
SORTED_ORDER = "Within one folder the agent takes files in the file system's order; here they are sorted by name."


def skill_files(a: Assembly, folder: str, step: str = "Skills") -> Iterator[str]:
    """`<folder>/*/SKILL.md`, by name."""
    if a.look(step, folder, "*/SKILL.md"):
        yield from a.once(_skill_files_in, folder)


def _skill_files_in(a: Assembly, folder: str) -> list[str]:
    files = (paths.child(path, "SKILL.md") for path, kind in a.disk.children(folder) if kind is Kind.FOLDER)
    return [file for file in files if a.disk.kind(file)]


def folder_name(skill_file: str) -> str:
    return paths.name(paths.parent(skill_file))


def shadow(a: Assembly, path: str, winner: str, name: str, why: str = "is found first") -> None:
    a.judge(path, Status.SHADOWED, f'{a.show(winner)} has the same name, "{name}", and {why}.', cause=winner)


def judge_if_garbled(a: Assembly, path: str, data: bytes) -> None:
    """For agents that read every file as UTF-8."""
    if is_utf16(data):
        reason = "line 1: it is saved as UTF-16 and read as UTF-8, so the model gets noise; save it as UTF-8."
        a.judge(path, Status.BROKEN, reason, line=1)


def utf8_text(a: Assembly, path: str) -> str | None:
    """A file as an agent reads it that takes all for UTF-8. A BOM stays."""
    if not (content := a.read(path)):
        return None
    judge_if_garbled(a, path, content.data)
    return content.parsed(as_utf8)


def settings_file(
    a: Assembly, path: str, parser: Callable[[bytes], Settings | Fault], consequence: str = "the whole file is ignored"
) -> Settings | None:
    """None if it is absent, or faulty and so `broken`."""
    if not a.look("Settings", path) or not (content := a.read(path)):
        return None
    found = a.parse(path, content, parser)
    if isinstance(found, Fault):
        a.judge(path, Status.BROKEN, f"{found}, so {consequence}.", line=found.line)
        return None
    return found


def judge_cut(a: Assembly, path: str, whole: str, kept: str, limit: str) -> str:
    """The verdict on a file of whose text only the start is sent. Returns what its part says of the cut."""
    lines = line_count(kept)
    lost = line_count(whole) - lines
    cut = f"{plural(lost, 'line')} lost after line {lines:,}" if lost > 0 else f"the end of line {lines:,} is lost"
    if lost > 0 and _ends_in_mid_line(whole, kept):
        cut = f"the end of line {lines:,} and {plural(lost, 'more line')} are lost"
    a.judge(path, Status.TRUNCATED, f"{limit}: {cut}.", line=lines)
    return cut


def _ends_in_mid_line(whole: str, kept: str) -> bool:
    kept = kept.rstrip("\ufffd")  # what is left of a character that the cut splits
    return not kept.endswith("\n") and whole.startswith(kept) and bool(whole[len(kept) :].partition("\n")[0].strip())


def first_match(a: Assembly, rule: str, line: int | None, match: Callable[[str], str | None]) -> tuple[str, str] | None:
    """The first attachment that a rule fits, and the pattern that `match` gave for it."""
    found = None
    try:
        for attachment in a.situation.attachments:
            if pattern := match(attachment):
                if found:
                    a.idle(attachment, f"it fits {a.show(rule)}, which {a.show(found[0])} already brought")
                found = found or (attachment, pattern)
    except GlobError as error:
        give_up(a, rule, line, error)
    return found


def give_up(a: Assembly, path: str, line: int | None, error: GlobError) -> None:
    """Give up on a rule or a skill, because its patterns pass a limit of whatloads."""
    a.give_up(path, error.limit, line)


def skip_pattern(a: Assembly, settings: str | None, line: int | None, error: GlobError) -> None:
    """Give up on one pattern of a settings file. One that an option or a variable gave is reported at the root."""
    a.hit_limit(settings or a.naming.root, error.limit, line)


def quoted(patterns: Iterable[str]) -> str:
    return _quoted(tuple(patterns))


@lru_cache(maxsize=4096)
def _quoted(patterns: tuple[str, ...]) -> str:
    return series((f'"{pattern}"' for pattern in dict.fromkeys(patterns)), "or", most=4)


def attached_text(a: Assembly, path: str) -> str | None:
    """An attachment's own contents; None if it is no text file of a size that a chat would take."""
    if not a.disk.is_file(path):
        return None
    try:
        if a.disk.size(path) <= LONGEST_ATTACHMENT and not is_binary((content := a.disk.content(path)).data):
            return content.parsed(decode)
    except OSError:
        pass
    a.notice("Its own contents are not counted: it is unreadable, binary or over 1 MiB.", path)
    return None


def attachments_in_tags(a: Assembly, opening: str) -> list[Part]:
    """The attachments' own contents, for an agent that sends them whole. `opening` has `{}` for the path."""
    texts = ((path, attached_text(a, path)) for path in a.situation.attachments)
    return [
        a.chat(f"{opening.format(path)}\n{text}\n</attachment>\n", path) for path, text in texts if text is not None
    ]


def unknown_persona(a: Assembly, name: str, known: Iterable[str]) -> UsageError:
    names = list(dict.fromkeys(known))
    listing = f" It has {series(names, most=20)}." if names else ""
    nearest = offer(name, names)
    hint = f" {nearest}" if nearest.startswith("Did") else ""
    return UsageError(f'{a.agent.name} has no agent definition "{name}" here.{hint}{listing}')
