"""`whatloads verify` launches the installed agent, and compares what it sends with the prediction."""

import argparse
import math
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from whatloads.agents.registry import NAMES
from whatloads.cli import signals
from whatloads.cli.arguments import Flags, question
from whatloads.cli.common import notice_json
from whatloads.cli.output import JsonObject, Row, Styled, as_json, bold, dim, line, paragraph, print_rows, warn
from whatloads.cli.progress import progress_line
from whatloads.edits.export import Export
from whatloads.formats.tokens import TOKENIZER
from whatloads.verify.launcher import DEFAULT_TIMEOUT
from whatloads.verify.result import ABSENT, CopyChange, FileResult, VerificationResult
from whatloads.verify.run import verify
from whatloads.wording import capitalised, plural, series

_MAX_PATH_WIDTH = 64
_MAX_SIMILAR_ROWS = 12
"""If more files than this are listed or absent as predicted, one line counts them."""
_AGREES = Styled("✓ ", "green")
_DIFFERS = Styled("✕ ", "red")


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    add = flags.add_argument
    add("--all", action="store_true", help="list every file instead of counting similar ones")
    add("--save-prompt", metavar="FILE", type=Path, help="write the captured prompt to FILE")
    add(
        "--save-case",
        metavar="FILE",
        type=Path,
        help="write a conformance case to FILE, with all prose replaced by markers",
    )
    timeout_help = f"how long to wait for each launch of the agent (default: {DEFAULT_TIMEOUT:g})"
    add("--timeout", metavar="SECONDS", type=_parse_seconds, default=DEFAULT_TIMEOUT, help=timeout_help)
    flags.scenario()


def run(options: argparse.Namespace) -> int:
    project, scenario = question(options)
    # Making an export checks its path, so a bad one is refused before the agent is launched.
    prompt_export = Export(project, options.save_prompt, replace_ending="") if options.save_prompt else None
    case_export = Export(project, options.save_case, replace_ending="") if options.save_case else None
    scenario, chosen_because = project.choose(scenario)
    if chosen_because:
        warn(f"notice: Verifying {scenario.agent}, because {chosen_because}; --agent picks another.")
    stop = threading.Event()
    with signals.deferred(stop.set), progress_line() as set_activity:
        result = verify(
            project, scenario, progress=set_activity, stop=stop, timeout=options.timeout, with_case=bool(case_export)
        )

    if options.format == "json":
        as_json(_json(result))
    else:
        _print_text(result, project.naming.from_home(scenario.working_dir), show_all=options.all)
    for notice in result.notices:
        warn(f"notice: {notice.message}")
    if prompt_export:
        prompt_export.write(result.prompt)
    if case_export:
        case_export.write(result.case)
    if case_export and not result.agrees and not result.case_differs:
        warn(
            f"notice: The difference does not show in {options.save_case}: it depends on text that the markers replace."
        )
    return 0 if result.agrees else 1


def _parse_seconds(text: str) -> float:
    with suppress(ValueError):
        seconds = float(text)
        if 0 < seconds < math.inf:
            return seconds
    raise argparse.ArgumentTypeError(f'give a number of seconds above 0, not "{text}"')


def _json(result: VerificationResult) -> JsonObject:
    return {
        "agent": result.agent,
        "agrees": result.agrees,
        "installed_version": result.installed_version,
        "recorded_version": result.recorded_version,
        "tokenizer": TOKENIZER,
        "vendor_tokens": result.vendor_tokens,
        "predicted_vendor_tokens": result.predicted_vendor_tokens,
        "isolated": result.isolated,
        "files": [_file_json(row) for row in result.rows],
        "left_out": [change.sentence for change in result.left_out],
        "notices": [notice_json(notice) for notice in result.notices],
    }


def _file_json(row: FileResult) -> JsonObject:
    return {
        "path": row.path,
        "predicted": row.predicted,
        "observed": row.observed,
        "agrees": row.agrees,
        "detail": row.detail,
    }


def _print_text(result: VerificationResult, working_dir: str, *, show_all: bool) -> None:
    name, version = NAMES[result.agent], result.installed_version
    versions = f"installed {version}, recorded {result.recorded_version}"
    print_rows(paragraph(bold(name), f" ({versions}) in a copy of {working_dir}"))
    if result.isolated:
        line(dim("It ran without network access, in a network namespace that has only loopback."))
    else:
        print_rows(paragraph(Styled(f"It ran without a network namespace: {result.why_not_isolated}.", "yellow")))
    line()
    _print_files(result.rows, show_all=show_all)
    line()
    if result.left_out:
        line(bold("Changes made to the copy"))
        changes = result.left_out if show_all else _merge_similar_changes(result.left_out)
        for change in changes:
            print_rows(Row(["  "], [change.sentence], indent=4))
        line()
    prediction = f", ≈{result.predicted_vendor_tokens:,} predicted" if result.predicted_vendor_tokens else ""
    line(f"Built-in prompt: ≈{result.vendor_tokens:,} tokens measured{prediction}.")
    if result.agrees:
        line(Styled(f"Agrees: {name} {version} sent what was predicted.", "green"))
    else:
        summary = f"Differs in {plural(len(result.differences), 'file')}."
        line(Styled(summary, "red"), " --save-case FILE writes a bug report.")


def _merge_similar_changes(changes: Sequence[CopyChange]) -> list[CopyChange]:
    names_by_description: dict[str, list[str]] = {}
    for change in changes:
        names_by_description.setdefault(change.description, []).append(change.name)
    return [CopyChange(series(names, most=2), description) for description, names in names_by_description.items()]


def _print_files(rows: Sequence[FileResult], *, show_all: bool) -> None:
    if not rows:
        line(bold("  No file here could load."))
        return
    collapsed_counts = {}
    if not show_all:
        for state in ("listed", ABSENT):
            count = sum(row.agrees and row.observed == state for row in rows)
            if count > _MAX_SIMILAR_ROWS:
                collapsed_counts[state] = count
    _print_table([row for row in rows if not (row.agrees and row.observed in collapsed_counts)])
    for state, count in collapsed_counts.items():
        line(_AGREES, f"{plural(count, 'file')} {state}, as predicted", dim("; --all lists them"))


def _print_table(rows: Sequence[FileResult]) -> None:
    path_width = min(max([len("file"), *(len(row.path) for row in rows)]), _MAX_PATH_WIDTH)
    state_width = max([len("predicted"), *(len(row.predicted) for row in rows)])
    line(bold(f"  {'file':{path_width}}  {'predicted':{state_width}}  observed"))
    for row in rows:
        glyph = _AGREES if row.agrees else _DIFFERS
        states = f"  {row.predicted:{state_width}}  {row.observed}"
        if len(row.path) > path_width:  # A long path gets a line of its own, above its states.
            line(glyph, row.path)
            line(f"  {'':{path_width}}", states)
        else:
            line(glyph, f"{row.path:{path_width}}", states)
        if row.detail:
            print_rows(paragraph(Styled(f"{capitalised(row.detail)}.", "dim" if row.agrees else "red"), indent=4))
