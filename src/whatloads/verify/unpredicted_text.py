"""Finds files that were sent but not predicted, by searching the text that no predicted part has claimed."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import regex

from whatloads.verify.copied_files import CopiedFile
from whatloads.verify.transcript import Span, Transcript, UnclaimedLine

# These lengths are in characters.
_MIN_EXCERPT_LENGTH = 40
"""A shorter match could be a coincidence, so it counts only if it is a whole file."""
_MIN_SUMMARY_LENGTH = 20
_SUMMARY_PREFIX_LENGTH = 80
_MAX_FRAME_LENGTH = 300
"""The frame is the agent's own wording around a file's text, which often holds the file's path."""
_LINES_OF_AN_ENTRY = 3
_LINES_ABOVE_A_TEXT = 4


@dataclass(frozen=True)
class UnpredictedText:
    file: CopiedFile
    span: Span
    text: str
    is_entry: bool
    """Whether the text is an entry in an index, rather than the file's content."""
    duplicates: tuple[CopiedFile, ...] = ()
    """These files contain the same text, and the prompt does not show which file it came from."""


def find_unpredicted(
    files: Sequence[CopiedFile],
    prompt: Transcript,
    entry_patterns: Sequence[str],
    predicted_files: Collection[CopiedFile],
) -> list[UnpredictedText]:
    """Claims and returns all unclaimed text that comes from one of `files`, in prompt order."""
    # If several files contain a text, one that was not predicted is the more likely origin, so those come first.
    files = sorted(files, key=lambda file: file in predicted_files)
    # Each search claims what it finds, so the more exact ones run first.
    extras = list(_find_excerpts(files, prompt))
    extras += _find_summaries(files, prompt)
    listed_files = {extra.file for extra in extras if extra.is_entry}
    extras += _find_names(files, prompt, entry_patterns, listed_files)
    return sorted(extras, key=lambda extra: extra.span)


def _find_excerpts(files: Sequence[CopiedFile], prompt: Transcript) -> Iterator[UnpredictedText]:
    """Finds runs of whole lines that a file also contains."""
    lines = prompt.unclaimed_lines()
    # For the text of each unclaimed line, this holds the index of its first occurrence in each file.
    occurrences: dict[str, dict[CopiedFile, int]] = {line.text: {} for line in lines}
    for file in files:
        for file_index, file_line in enumerate(file.lines):
            if file_line in occurrences:
                occurrences[file_line].setdefault(file, file_index)

    index = 0
    while index < len(lines):
        run_lengths = {
            file: _count_equal_lines(file.lines, file_index, lines, index)
            for file, file_index in occurrences[lines[index].text].items()
        }
        longest = max(run_lengths.values(), default=0)
        run = lines[index : index + longest]
        text = "\n".join(line.text for line in run)
        best_files = [file for file, length in run_lengths.items() if length == longest]
        origins = [file for file in best_files if _is_all_of(file, text)]
        if not origins and len(text) >= _MIN_EXCERPT_LENGTH:
            origins = best_files
        if origins and re.search(r"\w", text):
            yield _claim(prompt, Span(run[0].span.start, run[-1].span.end), text, origins, is_entry=False)
            index += longest
        else:
            index += 1


def _is_all_of(file: CopiedFile, text: str) -> bool:
    """Whether the text is the whole file, with or without its front matter."""
    return text in {file.body, file.text}


def _count_equal_lines(
    file_lines: Sequence[str], file_start: int, prompt_lines: Sequence[UnclaimedLine], prompt_start: int
) -> int:
    limit = min(len(file_lines) - file_start, len(prompt_lines) - prompt_start)
    count = 0
    while count < limit and file_lines[file_start + count] == prompt_lines[prompt_start + count].text:
        count += 1
    return count


def _find_summaries(files: Sequence[CopiedFile], prompt: Transcript) -> Iterator[UnpredictedText]:
    """Finds a file's description or first line, which an agent can put on one line with its own wording."""
    origins_by_summary: dict[tuple[str, bool], list[CopiedFile]] = {}

    def add_summary(file: CopiedFile, text: str, *, is_entry: bool) -> None:
        if len(text) >= _MIN_SUMMARY_LENGTH:
            # The agent may cut a long summary, so only its start is searched for, up to the end of a word.
            prefix = text[:_SUMMARY_PREFIX_LENGTH] + text[_SUMMARY_PREFIX_LENGTH:].partition(" ")[0]
            origins_by_summary.setdefault((prefix, is_entry), []).append(file)

    for file in files:
        if file.description not in file.names:  # A name also stands outside the index, in the schema of a tool.
            add_summary(file, file.description.partition("\n")[0], is_entry=True)
        # An index shows the first line of a definition only if it has no description.
        is_definition = bool(file.names)
        if not (is_definition and file.description):
            add_summary(file, file.body.partition("\n")[0].lstrip("# "), is_entry=is_definition)

    unclaimed_text = "\n".join(line.text for line in prompt.unclaimed_lines())
    for (summary, is_entry), origins in origins_by_summary.items():
        if summary in unclaimed_text:
            for span in prompt.occurrences(summary):
                yield _claim(prompt, span, summary, origins, is_entry=is_entry)


def _find_names(
    files: Sequence[CopiedFile], prompt: Transcript, entry_patterns: Sequence[str], listed_files: Collection[CopiedFile]
) -> Iterator[UnpredictedText]:
    """Finds index entries that give only a name or a path. The entries of `listed_files` are already known."""
    for pattern in entry_patterns:
        for entry in regex.finditer(pattern, prompt.text, regex.MULTILINE):
            span = Span(entry.start(1), entry.end(1))
            if not prompt.is_unclaimed(span):
                continue
            origins = [file for file in files if _refers_to(entry[1], file)]
            if origins and not any(file in listed_files for file in origins):
                yield _claim(prompt, span, entry[0], origins, is_entry=True)


def _refers_to(name_or_path: str, file: CopiedFile) -> bool:
    without_namespace = name_or_path.partition(":")[2]
    if name_or_path in file.names or without_namespace in file.names:
        return True
    return "/" in name_or_path and any(f"/{path}".endswith(f"/{name_or_path}") for path in file.all_paths)


def _claim(
    prompt: Transcript, span: Span, text: str, origins: Sequence[CopiedFile], *, is_entry: bool
) -> UnpredictedText:
    """Claims a span for one of the files that contain its text, preferring a file whose path stands near it."""
    # Agents put the path below the description in an index entry, and above a file's content.
    if is_entry:
        nearby_lines = prompt.text[span.start : span.end + _MAX_FRAME_LENGTH].split("\n")[:_LINES_OF_AN_ENTRY]
    else:
        text_above = prompt.text[max(span.start - _MAX_FRAME_LENGTH, 0) : span.start]
        nearby_lines = text_above.split("\n")[-_LINES_ABOVE_A_TEXT:]
    nearby_text = "\n".join(nearby_lines)
    named_files = [file for file in origins if file.has_path_in(nearby_text)]
    origin, *duplicates = named_files or origins
    prompt.claim(span)
    return UnpredictedText(origin, span, text, is_entry, tuple(duplicates))
