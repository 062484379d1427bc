"""Play conformance cases to the real agents, and report each whose outcome has moved.

The agents are found on PATH. Cases are run as they are written, so this insists on a network namespace.
"""

import argparse
import json
import sys
from pathlib import Path

from whatloads.errors import UsageError
from whatloads.verify import cases
from whatloads.verify.cases import Case
from whatloads.verify.drivers import LAUNCHABLE, driver_for
from whatloads.verify.launcher import Stage, staged

CASES = Path(__file__).parent.parent / "tests" / "conformance" / "cases"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("places", nargs="*", type=Path, default=[CASES], help="case files, or folders of them (default: all)")
    add("--agent", action="append", choices=LAUNCHABLE, help="only this agent's cases; repeats")
    add("-k", metavar="TEXT", default="", help="only the cases whose id holds this text")
    add("--every", metavar="N", type=int, default=1, help="only every Nth case of each agent")
    add("--write", action="store_true", help="store the outcome, and the version, in the case's file")
    add("--dump", metavar="DIR", type=Path, help="a folder for each case's requests and last prompt")
    options = parser.parse_args()

    found = (sorted(place.rglob("*.yaml")) if place.is_dir() else [place] for place in options.places)
    files = {path: cases.read(path.read_text(encoding="utf-8")) for group in found for path in group}
    states: list[str] = []
    for agent in options.agent or LAUNCHABLE:
        chosen = [(path, case) for path in files for case in files[path] if case["agent"] == agent]
        chosen = [(path, case) for path, case in chosen if options.k in case["id"]][:: max(options.every, 1)]
        if not chosen:
            continue
        with staged(driver_for(agent)) as stage:
            if why := stage.enclosure.why_not_isolated:
                raise UsageError(f"Recording needs a network namespace, and {why}.")
            version = stage.version()
            print(f"{agent} {version}", flush=True)
            for path, case in chosen:
                before = dict(case)
                states.append(record(stage, case, version, options.dump))
                if options.write and case != before:
                    path.write_text(cases.write(files[path]), encoding="utf-8")
    print(", ".join(f"{states.count(state)} {state}" for state in sorted(set(states))) or "No case fits.")
    return int(not states or "ERROR" in states or ("MOVED" in states and not options.write))


def record(stage: Stage, case: Case, version: str, dump: Path | None) -> str:
    """Puts the outcome into `case`, and says how it compares."""
    scene = cases.scene_of(case, stage.root)
    try:
        stage.set(scene)
        prompt, requests = stage.play(scene)
    except UsageError as error:
        print(f"ERROR {case['id']}: {error}", flush=True)
        return "ERROR"
    if dump:
        dump.mkdir(parents=True, exist_ok=True)
        (dump / f"{case['id']}.json").write_text(json.dumps(requests, indent=1), encoding="utf-8")
        (dump / f"{case['id']}.txt").write_text(prompt, encoding="utf-8", errors="replace")

    outcome = cases.marks(prompt, ordered=case.get("ordered", True))
    moved = cases.moved(case, prompt) if "expect" in case else outcome
    state = "new" if "expect" not in case else "MOVED" if moved else "same"
    print(f"{state:5} {case['id']}", flush=True)
    if state == "MOVED":
        print(f"        {case['about']}")
    for key, marks in moved.items():
        if state == "MOVED":
            print(f"        {key} was: {' '.join(case['expect'][key])}")
        print(f"        {key} now: {' '.join(marks)}", flush=True)
    case.update(evidence=f"recorded {version}", expect={**case.get("expect", {}), **moved})
    return state


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (UsageError, OSError) as error:
        print(f"record.py: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
