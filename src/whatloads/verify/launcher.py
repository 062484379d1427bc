"""Finds an installed agent, launches it in the sandbox, and captures the prompt that it sends."""

import os
import re
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from glob import glob
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import NAMES
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.verify.drivers.api import Json
from whatloads.verify.drivers.driver import Driver
from whatloads.verify.launch_setup import LaunchSetup, MovedStore
from whatloads.verify.recorder import Recorder
from whatloads.verify.sandbox import Command, ProcessSandbox, RunningProgram

DEFAULT_TIMEOUT = 120.0
_POLL_SECONDS = 0.02
_WINDOWS_VARIABLES = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES", "PROGRAMDATA")
_WINDOWS_PRIVILEGE_NOT_HELD = 1314
_SAFE_GIT_SETTINGS = {"safe.bareRepository": "explicit", "core.fsmonitor": "false", "core.hooksPath": os.devnull}
_TERMINAL_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_MAX_QUOTED_OUTPUT = 600


class Stopped(UsageError):
    def __init__(self) -> None:
        super().__init__("The verification was stopped.")


class Recording(NamedTuple):
    prompt: str
    requests: list[Json]


class AgentLauncher:
    """Launches one agent, any number of times. `open_launcher` creates it.

    A launch has two steps: `prepare` writes the files, and `record` runs the agent on them. A failure raises
    `UsageError`.
    """

    def __init__(
        self,
        driver: Driver,
        sandbox: ProcessSandbox,
        *,
        program: str,
        search_path: str,
        stop: threading.Event,
        timeout: float,
    ) -> None:
        self.driver = driver
        self.sandbox = sandbox
        self.root = sandbox.root
        self.store = MovedStore(sandbox.folder, self.root)
        """This store shows the prepared files at the paths where the agent sees them."""
        self._agent_name = NAMES[driver.agent]
        self._program = program
        self._search_path = search_path
        self._stop = stop
        self._timeout = timeout

    def empty_setup(self) -> LaunchSetup:
        return LaunchSetup(self.driver.agent, self.root, working_dir=f"{self.root}/repo", home=f"{self.root}/home")

    def check_stopped(self) -> None:
        """Raises `Stopped` if the caller has asked to stop."""
        if self._stop.is_set():
            raise Stopped

    def installed_version(self) -> str:
        """Runs the agent with `--version`. This removes any prepared files."""
        setup = self.empty_setup()
        self.prepare(setup)
        with self._run(setup, ["--version"]) as program:
            self._wait_until(lambda: program.process.poll() is not None, goal="print its version")
        version = re.search(r"\b\d+\.\d+\.\d+(?:-[\w.]*\w)?", self.sandbox.output_tail())
        if program.process.returncode or not version:
            raise UsageError(
                f"{self._program} --version did not print a version of {self._agent_name}.{self._quoted_output()}"
            )
        return version[0]

    def prepare(self, setup: LaunchSetup) -> None:
        """Replaces the contents of the scratch folder with the files of `setup`."""
        self.check_stopped()
        self.sandbox.clear()
        try:
            setup.write_files(self.sandbox.folder)
            (self.sandbox.folder / ".tmp").mkdir()
        except OSError as error:
            message = f"The scratch copy cannot be written: {error}."
            if getattr(error, "winerror", 0) == _WINDOWS_PRIVILEGE_NOT_HELD:
                message += " Links need Developer Mode on Windows."
            raise UsageError(message) from None

    def record(self, setup: LaunchSetup) -> Recording:
        """Runs the agent and returns what it sent. `setup` must be the one that was prepared last."""
        for required in self.driver.required_programs(setup):
            if not shutil.which(required, path=self._search_path):
                raise UsageError(f'{self._agent_name} needs the program "{required}" for this, and it is not on PATH.')
        recorder = Recorder(self.driver, setup)

        def is_finished() -> bool:
            return recorder.prompt is not None or bool(recorder.request_error) or program.process.poll() is not None

        with self._run(setup) as program, recorder.serving(program.listener):
            self._wait_until(is_finished, goal="send its prompt", recorder=recorder)
        if recorder.prompt is not None:
            return Recording(recorder.prompt, recorder.requests)

        self._raise_if_unknown_api(recorder)
        when = "before it sent a prompt"
        if recorder.requests:
            when = f"at the {recorder.actions[len(recorder.requests) - 1].description}"
        exit_code = program.process.returncode
        raise UsageError(f"{self._agent_name} ended with code {exit_code} {when}.{self._quoted_output()}")

    @contextmanager
    def _run(self, setup: LaunchSetup, arguments: Sequence[str] = ()) -> Iterator[RunningProgram]:
        """Runs the agent with the driver's arguments, or with `arguments` if any are given."""

        def make_command(url: str) -> Command:
            disk = Disk(self.store)
            invocation = self.driver.invocation(setup, disk, url)
            self._write_extra_files(invocation.extra_files, disk)
            argv = [self._program, *(arguments or invocation.arguments)]
            return Command(argv, env=self._environment(setup, invocation.variables), cwd=setup.working_dir)

        try:
            with self.sandbox.run(make_command) as program:
                yield program
        except OSError as error:
            raise UsageError(f"{self._program} cannot be started: {error.strerror or error}.") from None

    def _write_extra_files(self, files: Mapping[str, bytes], disk: Disk) -> None:
        for path, data in files.items():
            real_path = disk.real(path)
            if not paths.is_within(real_path, self.root):
                raise UsageError(f"{path} points outside the scratch copy.")
            destination = self.sandbox.folder / paths.relative(real_path, self.root)
            destination.parent.mkdir(parents=True, exist_ok=True)
            destination.write_bytes(data)

    def _wait_until(self, is_finished: Callable[[], bool], *, goal: str, recorder: Recorder | None = None) -> None:
        """`goal` completes the timeout message, which begins "The agent did not"."""
        deadline = time.monotonic() + self._timeout
        while not is_finished():
            if self._stop.wait(_POLL_SECONDS):
                raise Stopped
            if time.monotonic() > deadline:
                if recorder:
                    self._raise_if_unknown_api(recorder)
                message = f"{self._agent_name} did not {goal} within {self._timeout:g} s. Use --timeout to wait longer."
                raise UsageError(message + self._quoted_output())

    def _raise_if_unknown_api(self, recorder: Recorder) -> None:
        message = f"{self._agent_name} uses an API that this version of whatloads does not know"
        if recorder.request_error:
            raise UsageError(f"{message}: its request has an unexpected format ({recorder.request_error}).")
        if recorder.first_unknown_path is not None and not recorder.requests:
            raise UsageError(f"{message}: it posted to {recorder.first_unknown_path}, not {self.driver.api.path}.")

    def _quoted_output(self) -> str:
        """Returns the agent's last output as a sentence to append to an error message, or "" if there was none."""
        output = " ".join(_TERMINAL_ESCAPE.sub("", self.sandbox.output_tail()).split())
        if len(output) > _MAX_QUOTED_OUTPUT:
            output = "…" + output[-_MAX_QUOTED_OUTPUT:]
        return f" It said: {output}" if output else ""

    def _environment(self, setup: LaunchSetup, driver_variables: Mapping[str, str]) -> dict[str, str]:
        """Builds the agent's environment from nothing, so that it inherits none of the user's credentials."""
        env = {"PATH": self._search_path, "HOME": setup.home, "LANG": "C.UTF-8", "NO_COLOR": "1", "DO_NOT_TRACK": "1"}
        env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), f"{self.root}/.tmp")
        env |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": self.root}
        env["GIT_ALLOW_PROTOCOL"] = "none"  # An agent would clone a marketplace of plugins that is missing.
        env["GIT_CONFIG_COUNT"] = str(len(_SAFE_GIT_SETTINGS))
        for number, (key, value) in enumerate(_SAFE_GIT_SETTINGS.items()):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        if sys.platform == "win32":
            env |= {name: os.environ[name] for name in _WINDOWS_VARIABLES if name in os.environ}
            app_data = f"{setup.home}/AppData"
            env |= {"USERPROFILE": setup.home, "APPDATA": f"{app_data}/Roaming", "LOCALAPPDATA": f"{app_data}/Local"}
        return {**env, **setup.variables, **driver_variables}


@contextmanager
def open_launcher(
    driver: Driver,
    *,
    private_folders: Sequence[str] = (),
    stop: threading.Event | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Iterator[AgentLauncher]:
    """Finds the agent on PATH and creates its sandbox, which hides the real `private_folders` where it can."""
    # A relative entry of PATH could find a program that the repository supplies.
    path_folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    program = _find_program(driver.program, path_folders)
    if not program:
        raise UsageError(f'{NAMES[driver.agent]} is not installed: there is no program "{driver.program}" on PATH.')
    needed_paths = [program, *path_folders]
    if node := shutil.which("node"):
        needed_paths.append(node)
    try:
        sandbox = ProcessSandbox(needed_paths, driver.system_folders, private_folders)
    except OSError as error:
        raise UsageError(f"A scratch folder cannot be created: {error}.") from None
    with _removing_new_empty_folders(driver.leftover_folders), sandbox:
        yield AgentLauncher(
            driver,
            sandbox,
            program=program,
            search_path=os.pathsep.join(path_folders),
            stop=stop or threading.Event(),
            timeout=timeout,
        )


def _find_program(name: str, folders: Sequence[str]) -> str | None:
    suffixes = (".exe", ".cmd", ".bat") if sys.platform == "win32" else ("",)
    for folder in folders:
        for suffix in suffixes:
            if program := shutil.which(os.path.join(folder, name) + suffix):
                return program
    return None


@contextmanager
def _removing_new_empty_folders(patterns: Sequence[str]) -> Iterator[None]:
    def matching_paths() -> set[str]:
        return {path for pattern in patterns for path in glob(pattern)}

    existing = matching_paths()
    try:
        yield
    finally:
        for path in matching_paths() - existing:
            with suppress(OSError):
                os.rmdir(path)
