"""Runs a command to its end, and measures its time and its memory."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Command:
    """A job for `results.medians`. Each call runs the command in a new process and returns the seconds it took."""

    words: Sequence[str | Path]
    env: Mapping[str, str]
    working_dir: Path | None = None
    peak_megabytes: float = field(default=0, init=False)
    """The largest resident size that any of the runs has reached."""

    def __call__(self) -> float:
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            started = time.perf_counter()
            process = subprocess.Popen(
                self.words, env=self.env, cwd=self.working_dir, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
            )
            _, status, usage = os.wait4(process.pid, 0)  # unlike `Popen.wait`, it tells the peak memory
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            # A checker exits with 1 when it has findings. So does a crash, but that prints no findings.
            has_findings = process.returncode == 1 and output.tell() > 0
            if process.returncode != 0 and not has_findings:
                errors.seek(0)
                command = shlex.join(map(str, self.words))
                raise RuntimeError(f"{command} exited with {process.returncode}: {errors.read().decode()}")
        self.peak_megabytes = max(self.peak_megabytes, usage.ru_maxrss * 1024 / 1e6)
        return seconds
