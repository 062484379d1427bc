"""Compares the prediction with the captured prompt, file by file.

Each predicted part first claims its text in the prompt (`predicted_parts`). The rest of the prompt is then searched for
the text of every copied file (`unpredicted_text`). No markers are put into the files, because they would change the
files' sizes and make identical files differ.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from whatloads.analysis.subsequence import longest_in_order
from whatloads.formats.tokens import count_tokens
from whatloads.model import Context, Owner
from whatloads.verify.copied_files import CopiedFile, CopiedFiles
from whatloads.verify.drivers.driver import Driver
from whatloads.verify.predicted_parts import MatchKind, PartMatch, adjacent_extra_text, match_parts
from whatloads.verify.result import ABSENT, FileResult
from whatloads.verify.transcript import Transcript, normalize
from whatloads.verify.unpredicted_text import UnpredictedText, find_unpredicted
from whatloads.wording import series

_MAX_QUOTE_LENGTH = 60
_MAX_DETAILS = 3


@dataclass(frozen=True)
class PromptComparison:
    rows: tuple[FileResult, ...]
    builtin_tokens: int
    sent_paths: frozenset[str]
    """The paths in the copy of the files that appear in the prompt."""


@dataclass
class _FileEvidence:
    """Collects what was predicted and observed for one file, or for a `--set` option that holds text."""

    display_name: str
    file: CopiedFile | None
    matches: list[PartMatch] = field(default_factory=list)
    extras: list[UnpredictedText] = field(default_factory=list)
    adjacent_texts: list[str] = field(default_factory=list)
    order_details: list[str] = field(default_factory=list)


def compare(
    context: Context, prompt: str, files: CopiedFiles, driver: Driver, record_builtin_prompt: Callable[[], str]
) -> PromptComparison:
    """Returns a row for each file that was predicted, was sent or could have been loaded.

    `record_builtin_prompt` returns what the agent sends in an empty project. That takes another launch, so it is called
    only if the prompt contains unpredicted text.
    """
    transcript = Transcript(driver.restore_placeholders(prompt))
    parts = [part for part in context.parts if part.owner is not Owner.BUILTIN]
    matches = match_parts(parts, files, transcript, driver.cut_tolerance)
    # This comes before the search for unpredicted text, which can claim the same characters.
    adjacent_texts = {match: adjacent_extra_text(match, transcript) for match in matches}
    predicted_files = {match.file for match in matches if match.file}
    extras = find_unpredicted(files.all, transcript, driver.index_entry_patterns, predicted_files)
    if extras:
        extras = _without_builtin_text(extras, context, record_builtin_prompt())
    out_of_order = _out_of_order(matches, context, driver)

    def display_name(match: PartMatch) -> str:
        return files.display_path(context.naming.locate(match.part.path)) if match.part.path else match.part.label

    evidence_by_origin: dict[CopiedFile | str, _FileEvidence] = {}
    for match in matches:
        if not match.file and match.part.label not in context.scenario.options:
            continue
        name = display_name(match)
        evidence = evidence_by_origin.setdefault(match.file or name, _FileEvidence(name, match.file))
        evidence.matches.append(match)
        if adjacent_texts[match]:
            evidence.adjacent_texts.append(adjacent_texts[match])
        if match in out_of_order:
            evidence.order_details.append(_describe_order(match, matches, display_name))
    for extra in extras:
        name = files.display_path(extra.file.path)
        evidence_by_origin.setdefault(extra.file, _FileEvidence(name, extra.file)).extras.append(extra)

    rows = [_file_result(evidence, files) for evidence in evidence_by_origin.values()]
    absent_files = [file for file in files.all if file not in evidence_by_origin and files.is_candidate(file)]
    for name in sorted(files.display_path(file.path) for file in absent_files):
        rows.append(FileResult(name, predicted=ABSENT, observed=ABSENT, agrees=True))
    sent_paths = {match.file.path for match in matches if match.file and match.spans}
    sent_paths |= {extra.file.path for extra in extras}
    return PromptComparison(
        rows=tuple(sorted(rows, key=lambda row: row.agrees)),
        builtin_tokens=_builtin_tokens(prompt, matches, extras),
        sent_paths=frozenset(sent_paths),
    )


def _without_builtin_text(
    extras: list[UnpredictedText], context: Context, builtin_prompt: str
) -> list[UnpredictedText]:
    """Removes texts that the agent sends anyway, once for each time that the built-in prompt contains them.

    A repository can contain a copy of a bundled skill, or quote the built-in prompt.
    """
    predicted_builtin_texts = [part.text for part in context.owned_by(Owner.BUILTIN)]
    builtin = Transcript("\n".join([builtin_prompt, *predicted_builtin_texts]))
    kept = []
    for extra in extras:
        if span := builtin.find(normalize(extra.text)):
            builtin.claim(span)
        else:
            kept.append(extra)
    return kept


def _builtin_tokens(prompt: str, matches: Sequence[PartMatch], extras: Sequence[UnpredictedText]) -> int:
    """Counts the tokens that remain when everything from the files and the chat is taken away."""
    tokens = count_tokens(prompt) - sum(count_tokens(extra.text) for extra in extras)
    for match in matches:
        if match.kind in (MatchKind.EXACT, MatchKind.OTHER_FRAME):
            tokens -= match.part.tokens
        else:
            tokens -= count_tokens("\n".join(match.sent_lines))
    return max(tokens, 0)


def _out_of_order(matches: Sequence[PartMatch], context: Context, driver: Driver) -> set[PartMatch]:
    """Returns the fewest parts whose removal leaves the others in the predicted order."""
    # A part's rank is its predicted position. Neighbours that may come in any order share a rank.
    ranks: dict[PartMatch, int] = {}
    rank, previous_group = 0, None
    for match in matches:
        group = driver.unordered_group(context, match.part)
        if group is None or group != previous_group:
            rank += 1
        previous_group = group
        if match.spans:
            ranks[match] = rank

    in_prompt_order = sorted(ranks, key=lambda match: match.spans[0])
    return set(ranks) - set(longest_in_order(in_prompt_order, key=lambda match: ranks[match]))


def _describe_order(match: PartMatch, matches: Sequence[PartMatch], display_name: Callable[[PartMatch], str]) -> str:
    index = matches.index(match)
    for earlier in matches[:index]:
        if earlier.spans and earlier.spans[0] > match.spans[0]:
            return f"it was sent before {display_name(earlier)}, not after"
    later = next(other for other in reversed(matches[index:]) if other.spans and other.spans[0] < match.spans[0])
    return f"it was sent after {display_name(later)}, not before"


def _file_result(evidence: _FileEvidence, files: CopiedFiles) -> FileResult:
    details = [*_text_details(evidence, files), *evidence.order_details]
    predicted, observed = _predicted_state(evidence), _observed_state(evidence)
    if evidence.order_details:
        observed += ", out of order"
    elif details and observed == predicted:
        observed += ", different text"
    detail = "; ".join(details[:_MAX_DETAILS])
    return FileResult(evidence.display_name, predicted, observed, agrees=not details, detail=detail)


def _text_details(evidence: _FileEvidence, files: CopiedFiles) -> list[str]:
    """Returns a clause for each predicted text that is missing, and for each sent text that was not predicted."""
    details = []
    for match in evidence.matches:
        if match.kind is MatchKind.MISSING:
            subject = "its index entry" if match.part.is_entry else "its text"
            details.append(f"{subject} was not sent as predicted")
        elif match.kind is MatchKind.PARTIAL and match.first_missing_line:
            details.append(f"the prompt lacks {_quote(match.first_missing_line)}")
        elif match.kind is MatchKind.PARTIAL:
            details.append("other text is mixed into it")
    for extra in evidence.extras:
        subject = "an index" if extra.is_entry else "the prompt"
        verb = "also contains" if evidence.matches else "contains"
        detail = f"{subject} {verb} {_quote(extra.text)}"
        if extra.duplicates:
            detail += f", which {series(files.display_path(file.path) for file in extra.duplicates)} has too"
        details.append(detail)
    details += [f"more of it was sent: {_quote(text)}" for text in evidence.adjacent_texts]
    return details


def _predicted_state(evidence: _FileEvidence) -> str:
    bodies = [match.file_lines for match in evidence.matches if not match.part.is_entry]
    return _format_state(
        index_entries=len(evidence.matches) - len(bodies),
        copies=_count_copies(bodies, evidence.file),
        is_cut=any(match.part.cut for match in evidence.matches),
    )


def _observed_state(evidence: _FileEvidence) -> str:
    sent_matches = [match for match in evidence.matches if match.spans]
    bodies = [match.sent_lines for match in sent_matches if not match.part.is_entry]
    bodies += [extra.text.split("\n") for extra in evidence.extras if not extra.is_entry]
    if evidence.adjacent_texts and not evidence.extras:
        # The text runs on beyond its prediction, by too little to be matched line by line.
        is_cut = False
    elif evidence.extras or any(match.kind is MatchKind.PARTIAL for match in evidence.matches):
        last_line = evidence.file.lines[-1] if evidence.file and evidence.file.lines else ""
        is_cut = bool(bodies) and not any(last_line in lines for lines in bodies)
    else:
        is_cut = any(match.part.cut for match in sent_matches)
    return _format_state(
        index_entries=len(sent_matches) + len(evidence.extras) - len(bodies),
        copies=_count_copies(bodies, evidence.file),
        is_cut=is_cut,
    )


def _count_copies(bodies: Sequence[Sequence[str]], file: CopiedFile | None) -> int:
    """Counts how often a file's text occurs in `bodies`, each of which is a list of lines.

    An import splits a file into two bodies, so the count is based on the longest line instead.
    """
    if not bodies:
        return 0
    if not file:
        return 1
    lines = [line for body in bodies for line in body]
    longest_line = max(lines, key=len, default="")
    times_in_file = max(file.lines.count(longest_line), 1)
    return max(lines.count(longest_line) // times_in_file, 1)


def _format_state(*, index_entries: int, copies: int, is_cut: bool) -> str:
    words = []
    if index_entries > 1:
        words.append(f"listed ×{index_entries}")
    elif index_entries == 1:
        words.append("listed")
    if copies > 1:
        words.append(f"repeated ×{copies}")
    elif copies == 1 and not is_cut:
        words.append("present")
    if is_cut:
        words.append("cut")
    return ", ".join(words) or ABSENT


def _quote(text: str) -> str:
    line = " ".join(text.split())
    if len(line) > _MAX_QUOTE_LENGTH:
        line = line[:_MAX_QUOTE_LENGTH] + "…"
    return f'"{line}"'
