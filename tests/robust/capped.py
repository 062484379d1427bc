"""Runs many command lines in one child process whose memory and time are capped.

The time-out is no measure of speed: what it guards against takes hours, or for ever.
"""

import asyncio
import errno
import faulthandler
import io
import json
import os
import random
import subprocess
import sys
import traceback
from pathlib import Path
from typing import NamedTuple

MEMORY = 3 << 30  # Threads reserve much address space, but this is still less than the sparse file.
SECONDS = 240


class Outcome(NamedTuple):
    words: list
    code: int | str
    """A traceback in place of an exit code."""
    out: str
    err: str


def run(box, commands, trouble=None):
    """Run the commands. `trouble` names a failure from `TROUBLES` that each of them meets."""
    tests = Path(__file__).parents[1]
    search = os.pathsep.join(filter(None, (str(tests), os.environ.get("PYTHONPATH"))))
    done = subprocess.run(
        [sys.executable, __file__],
        input=json.dumps([commands, trouble]),
        cwd=box.repo,
        env={**os.environ, "PYTHONPATH": search, "MALLOC_ARENA_MAX": "2"},
        capture_output=True,
        text=True,
        timeout=SECONDS + 30,
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return [Outcome(*outcome) for outcome in json.loads(done.stdout)]


def refuse_folders():
    """As for a user without rights, which a test that runs as root cannot get from the system."""
    from whatloads.disk.store import RealStore

    node, listing = RealStore.node, RealStore.listing

    def guarded_listing(store, folder):
        if "/locked/" in f"{folder}/":
            raise PermissionError(errno.EACCES, "Permission denied")
        return listing(store, folder)

    RealStore.node = lambda store, path: None if "/locked/" in path else node(store, path)
    RealStore.listing = guarded_listing


def lose_files():
    """Any file or folder below the root may be gone at any one look."""
    from whatloads.disk.store import RealStore

    chance, below = random.Random(os.environ.get("WHATLOADS_SEEDS") or 1), f"{os.getcwd()}/"

    def unreliable(method):
        def look(store, path):
            if not path.startswith(below) or path.endswith("/.git") or chance.random() > 0.15:
                return method(store, path)
            return method(store, f"{below}vanished")

        return look

    for name in ("node", "listing", "content"):
        setattr(RealStore, name, unreliable(getattr(RealStore, name)))


def delete_the_working_directory():
    os.mkdir("doomed")
    os.chdir("doomed")
    os.rmdir("../doomed")


TROUBLES = {"refusals": refuse_folders, "vanishing": lose_files, "deleted start": delete_the_working_directory}


async def walk_through_the_app(agent):
    """Every tab, then windows that are too small. Prints each screen."""
    import scenes

    from whatloads.question import ask
    from whatloads.tui.app import Inspector

    app = Inspector(*ask(".", agent, attach=["src/a.ts"]), watch=False)
    screens = []
    async with scenes.running(app) as (_, pilot):
        for keys in (["1", "down", "3", "down"], *[["]", "down", "down"]] * 5):
            await scenes.press(pilot, *keys)
            screens.append(scenes.screen_text(app))
            assert not app.main.snapshot.error, app.main.snapshot.error
        for size in ((1, 1), (12, 3), (200, 2), (2, 60), (80, 24)):
            await pilot.resize_terminal(*size)
            await scenes.press(pilot, "]")
    print("\n".join(screens))
    return app.return_code or 0


def outcome_of(words, trouble):
    from whatloads.cli import main

    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    sys.stdout, sys.stderr = out, err
    if trouble == "closed pipe":  # as with `2>&1 | head`
        reading, writing = os.pipe()
        os.close(reading)
        sys.stdout, sys.stderr = os.fdopen(os.dup(writing), "w"), os.fdopen(writing, "w")
    try:
        code = asyncio.run(walk_through_the_app(words[1])) if words[:1] == ["app"] else main(words)
    except Exception:
        code = traceback.format_exc()
    return Outcome(words, code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


if __name__ == "__main__":
    import resource

    if sys.platform == "linux":  # macOS refuses this cap
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    faulthandler.dump_traceback_later(SECONDS, exit=True)
    lines, named = json.load(sys.stdin)
    if named in TROUBLES:
        TROUBLES[named]()
    json.dump([outcome_of(line, named) for line in lines], sys.__stdout__)
