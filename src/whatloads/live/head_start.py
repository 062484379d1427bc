"""The first answer, worked out by a child process on another core while the app is still being imported."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress

from whatloads.formats import tokens
from whatloads.model import Context
from whatloads.project import Project
from whatloads.scenario import Scenario


class FirstAnswer:
    """The child process, and the pipe on which its answer arrives."""

    def __init__(self, child: int, pipe: int) -> None:
        self._child = child
        self._pipe = pipe
        self._reaping = threading.Lock()
        self._is_reaped = False

    def __call__(self) -> Context | None:
        """Wait for the answer. If the child had none, whoever asks again will meet the same error and report it."""
        with open(self._pipe, "rb") as pipe:
            data = pipe.read()
        self.cancel()
        with suppress(EOFError, pickle.UnpicklingError):
            answer: tuple[Context, dict[tuple[int, int], int]] = pickle.loads(data)
            context, counts = answer
            tokens.known_counts.update(counts)
            return context
        return None

    def cancel(self) -> None:
        """End the child, if it is still there."""
        with self._reaping, suppress(OSError):
            if not self._is_reaped:
                self._is_reaped = True
                os.kill(self._child, signal.SIGKILL)
                os.waitpid(self._child, 0)


def begin(project: Project, scenario: Scenario) -> FirstAnswer | None:
    """Call it before any thread starts. Only Linux can fork safely; elsewhere a new interpreter would cost the gain."""
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return None
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        os.close(reading)
        os.close(writing)
        return None
    if child == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pickle.dump((project.context(scenario, survey=False).counted(), tokens.known_counts), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    return FirstAnswer(child, reading)
