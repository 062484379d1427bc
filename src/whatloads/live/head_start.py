"""The first answer, worked out by a child process on another core while the app is still being imported."""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress

from whatloads.formats import tokens
from whatloads.model import Context
from whatloads.project import Project
from whatloads.situation import Situation

FirstAnswer = Callable[[], Context | None]
"""It waits for the child. None if that had no answer: whoever asks again will meet the same fault, and tell of it."""


def begin(project: Project, situation: Situation) -> FirstAnswer | None:
    """Call it before any thread starts. Only Linux can fork safely; elsewhere a new interpreter would cost the gain."""
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return None
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = None
    if child == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pickle.dump((project.context(situation, survey=False).counted(), tokens.known_counts), pipe)
        finally:
            os._exit(0)
    os.close(writing)

    def result() -> Context | None:
        with open(reading, "rb") as pipe:
            data = pipe.read()
        with suppress(OSError):
            if child:
                os.waitpid(child, 0)
        with suppress(EOFError, pickle.UnpicklingError):
            answer: tuple[Context, dict[tuple[int, int], int]] = pickle.loads(data)
            context, counts = answer
            tokens.known_counts.update(counts)
            return context
        return None

    return result
