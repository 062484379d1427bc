"""Runs conformance cases against the real agents, and reports each case whose result has changed.

The agents are found on PATH. A case's files are not filtered, so this script requires a network namespace.
"""

import argparse
import json
import sys
from collections import Counter
from enum import StrEnum
from pathlib import Path

import yaml

from whatloads.errors import UsageError
from whatloads.verify import cases
from whatloads.verify.cases import Case
from whatloads.verify.drivers import LAUNCHABLE, driver_for
from whatloads.verify.launcher import AgentLauncher, open_launcher
from whatloads.wording import series

CASES = Path(__file__).parent.parent / "tests" / "conformance" / "cases"
REQUIRED_KEYS = ("id", "agent", "about", "files")


class CaseStatus(StrEnum):
    SAME = "same"
    NEW = "new"
    MOVED = "MOVED"
    ERROR = "ERROR"
    SKIPPED = "skipped"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, default=[CASES], help="case files, or folders of them (default: all)")
    add("--agent", action="append", choices=LAUNCHABLE, help="only this agent's cases; can be repeated")
    add("-k", metavar="TEXT", default="", help="only the cases whose id contains this text")
    add("--every", metavar="N", type=int, default=1, help="only every Nth case of each agent")
    add("--write", action="store_true", help="store the result and the agent's version in the case's file")
    add("--dump", metavar="DIR", type=Path, help="a folder for each case's requests and last prompt")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    cases_by_file = read_cases(options.paths)
    counts: Counter[CaseStatus] = Counter()
    for agent in options.agent or LAUNCHABLE:
        selected = [
            (file, case)
            for file, file_cases in cases_by_file.items()
            for case in file_cases
            if case["agent"] == agent and options.k in case["id"]
        ]
        if not selected:
            continue
        with open_launcher(driver_for(agent)) as launcher:
            if reason := launcher.sandbox.why_not_isolated:
                raise UsageError(f"Recording needs a network namespace, and {reason}.")
            version = launcher.installed_version()
            print(f"{agent} {version}", flush=True)
            for file, case in selected[:: max(options.every, 1)]:
                original = dict(case)
                counts[record(launcher, case, version, options.dump)] += 1
                if options.write and case != original:
                    file.write_text(cases.write(cases_by_file[file]), encoding="utf-8")

    if not counts:
        print("No case matches the arguments.")
        return 1
    print(", ".join(f"{count} {status}" for status, count in sorted(counts.items())))
    has_unsaved_changes = CaseStatus.MOVED in counts and not options.write
    return 1 if CaseStatus.ERROR in counts or has_unsaved_changes else 0


def read_cases(paths: list[Path]) -> dict[Path, list[Case]]:
    files: list[Path] = []
    for path in paths:
        files += sorted(path.rglob("*.yaml")) if path.is_dir() else [path]
    return {file: read_file(file) for file in files}


def read_file(file: Path) -> list[Case]:
    try:
        file_cases = cases.read(file.read_text(encoding="utf-8"))
    except (UnicodeError, yaml.YAMLError) as error:
        raise UsageError(f"{file} cannot be read: {error}") from None
    if not isinstance(file_cases, list):
        raise UsageError(f"{file} must hold a list of cases.")
    for number, case in enumerate(file_cases, start=1):
        missing_keys = [key for key in REQUIRED_KEYS if not isinstance(case, dict) or key not in case]
        if missing_keys:
            raise UsageError(f"{file}: case {number} lacks {series(missing_keys)}.")
    return file_cases


def record(launcher: AgentLauncher, case: Case, version: str, dump_folder: Path | None) -> CaseStatus:
    """Runs one case, prints how the result compares with the expected one, and stores the result in `case`."""
    setup = cases.setup_of(case, launcher.root)
    if setup.subagent is not None or setup.compacted:
        print(f"{CaseStatus.SKIPPED} {case['id']}: this script cannot play a subagent or a compaction", flush=True)
        return CaseStatus.SKIPPED
    try:
        launcher.prepare(setup)
        recording = launcher.record(setup)
    except UsageError as error:
        print(f"{CaseStatus.ERROR} {case['id']}: {error}", flush=True)
        return CaseStatus.ERROR
    if dump_folder:
        dump_folder.mkdir(parents=True, exist_ok=True)
        (dump_folder / f"{case['id']}.json").write_text(json.dumps(recording.requests, indent=1), encoding="utf-8")
        (dump_folder / f"{case['id']}.txt").write_text(recording.prompt, encoding="utf-8", errors="replace")

    if "expect" in case:
        new_marks = cases.differing_marks(case, recording.prompt)
        status = CaseStatus.MOVED if new_marks else CaseStatus.SAME
    else:
        new_marks = cases.find_marks(recording.prompt, ordered=case.get("ordered", True))
        status = CaseStatus.NEW
    print(f"{status:5} {case['id']}", flush=True)
    if status is CaseStatus.MOVED:
        print(f"        {case['about']}")
    for key, marks in new_marks.items():
        if status is CaseStatus.MOVED:
            print(f"        {key} was: {' '.join(case['expect'][key])}")
        print(f"        {key} now: {' '.join(marks)}", flush=True)
    case.update(evidence=f"recorded {version}", expect={**case.get("expect", {}), **new_marks})
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (UsageError, OSError) as error:
        print(f"record.py: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
