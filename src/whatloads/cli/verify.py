"""`whatloads verify`: the prediction against what the installed agent sends."""

import argparse
import math
import threading
from collections.abc import Iterator
from pathlib import Path

from whatloads.agents.registry import NAMES
from whatloads.cli import signals
from whatloads.cli.arguments import Flags, question
from whatloads.cli.common import notice_json
from whatloads.cli.output import as_json, line, warn
from whatloads.cli.progress import progress_line
from whatloads.edits.export import Export
from whatloads.formats.tokens import TOKENIZER
from whatloads.verify.launcher import DEFAULT_TIMEOUT
from whatloads.verify.result import ABSENT, CopyChange, FileResult, VerificationResult
from whatloads.verify.run import verify
from whatloads.wording import capitalised, plural, series

_WIDEST_PATH = 64
_MOST_ALIKE = 12


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    add = flags.add_argument
    add("--all", action="store_true", help="a line for every file, where many alike would be folded")
    add("--save-prompt", metavar="FILE", type=Path, help="write the captured prompt there")
    add("--save-case", metavar="FILE", type=Path, help="write a conformance case there, with marks for all prose")
    waiting = f"how long to wait for each launch of the agent (default: {DEFAULT_TIMEOUT:g})"
    add("--timeout", metavar="SECONDS", type=_seconds, default=DEFAULT_TIMEOUT, help=waiting)
    flags.scenario()


def run(options: argparse.Namespace) -> int:
    project, scenario = question(options)
    prompt_export = Export(project, options.save_prompt, replace_ending="") if options.save_prompt else None
    case_export = Export(project, options.save_case, replace_ending="") if options.save_case else None
    scenario, because = project.choose(scenario)
    if because:
        warn(f"notice: Verifying {scenario.agent}, because {because}; --agent picks another.")
    stop, with_case = threading.Event(), bool(options.save_case)
    with signals.deferred(stop.set), progress_line() as tell:
        outcome = verify(project, scenario, progress=tell, stop=stop, timeout=options.timeout, with_case=with_case)

    if options.format == "json":
        as_json(_json(outcome))
    else:
        _text(outcome, project.naming.from_home(scenario.working_dir), everything=options.all)
    for notice in outcome.notices:
        warn(f"notice: {notice.message}")
    if prompt_export:
        prompt_export.write(outcome.prompt)
    if case_export:
        case_export.write(outcome.case)
    if with_case and not outcome.agrees and not outcome.case_differs:
        warn(f"notice: The difference does not show in {options.save_case}: it depends on the text that marks replace.")
    return int(not outcome.agrees)


def _seconds(written: str) -> float:
    try:
        if 0 < (seconds := float(written)) < math.inf:
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f'give a number of seconds above 0, not "{written}"')


def _json(outcome: VerificationResult) -> dict[str, object]:
    return {
        "agent": outcome.agent,
        "agrees": outcome.agrees,
        "installed_version": outcome.installed_version,
        "recorded_version": outcome.recorded_version,
        "tokenizer": TOKENIZER,
        "vendor_tokens": outcome.vendor_tokens,
        "predicted_vendor_tokens": outcome.predicted_vendor_tokens,
        "isolated": outcome.isolated,
        "files": [
            {
                "path": row.path,
                "predicted": row.predicted,
                "observed": row.observed,
                "agrees": row.agrees,
                "detail": row.detail,
            }
            for row in outcome.rows
        ],
        "left_out": [change.sentence for change in outcome.left_out],
        "notices": [notice_json(notice) for notice in outcome.notices],
    }


def _text(outcome: VerificationResult, start: str, *, everything: bool) -> None:
    name, version = NAMES[outcome.agent], outcome.installed_version
    line((name, "bold"), f" (installed {version}, recorded {outcome.recorded_version}) in a copy of {start}")
    if outcome.isolated:
        line(("It ran in a network namespace with nothing but loopback.", "dim"))
    else:
        line((f"It ran without a network namespace: {outcome.why_not_isolated}.", "yellow"))
    line()
    _table(outcome.rows, everything=everything)
    if outcome.left_out:
        line(("Changed for the copy", "bold"))
        sentences = [change.sentence for change in outcome.left_out]
        for sentence in sentences if everything else _in_brief(outcome.left_out):
            line(f"  {sentence}")
        line()
    guess = outcome.predicted_vendor_tokens
    line(
        f"The vendor's own text: ≈{outcome.vendor_tokens:,} tokens measured",
        f", ≈{guess:,} predicted" if guess else "",
        ".",
    )
    if outcome.agrees:
        line((f"Agrees: {name} {version} sent what was predicted.", "green"))
    else:
        line(
            (f"Differs in {plural(len(outcome.differences), 'file')}.", "red"), " --save-case FILE writes a bug report."
        )


def _in_brief(left_out: tuple[CopyChange, ...]) -> Iterator[str]:
    alike: dict[str, list[str]] = {}
    for change in left_out:
        alike.setdefault(change.description, []).append(change.name)
    return (CopyChange(series(names, most=2), description).sentence for description, names in alike.items())


def _table(rows: tuple[FileResult, ...], *, everything: bool) -> None:
    listed = [row for row in rows if row.agrees and row.observed == "listed"]
    absent = [row for row in rows if row.agrees and row.observed == ABSENT]
    folded = [] if everything else [alike for alike in (listed, absent) if len(alike) > _MOST_ALIKE]
    hidden = {row for alike in folded for row in alike}
    shown = [row for row in rows if row not in hidden]
    width = min(max((len(row.path) for row in shown), default=0), _WIDEST_PATH)
    states = max((len(row.predicted) for row in shown), default=0)
    states, width = max(states, len("predicted")), max(width, len("file"))
    line((f"  {'file':{width}}  {'predicted':{states}}  observed" if rows else "  No file here could load.", "bold"))
    for row in shown:
        sign = ("✓ ", "green") if row.agrees else ("✕ ", "red")
        if len(row.path) > width:
            line(sign, row.path)
        start = f"  {'':{width}}" if len(row.path) > width else f"{row.path:{width}}"
        line(sign if len(row.path) <= width else "", start, f"  {row.predicted:{states}}  {row.observed}")
        if row.detail:
            line((f"    {capitalised(row.detail)}.", "dim" if row.agrees else "red"))
    for alike in folded:
        line(("✓ ", "green"), f"{plural(len(alike), 'file')} {alike[0].observed}, as predicted", (" (--all)", "dim"))
    line()
