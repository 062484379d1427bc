"""One installed agent, and the scenes that it is made to play."""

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
from whatloads.agents.places import NAMES
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.verify.drivers.api import Json
from whatloads.verify.drivers.driver import Driver
from whatloads.verify.launch_setup import MovedStore, Scene
from whatloads.verify.recorder import Recorder
from whatloads.verify.sandbox import Command, Enclosure, Running

DEFAULT_TIMEOUT = 120.0
_OF_THE_SYSTEM = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES", "PROGRAMDATA")
_GIT_SETTINGS = {"safe.bareRepository": "explicit", "core.fsmonitor": "false", "core.hooksPath": os.devnull}
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_LAST_WORDS = 600


class Stopped(UsageError):
    def __init__(self) -> None:
        super().__init__("The verification was stopped.")


class Recording(NamedTuple):
    prompt: str
    requests: list[Json]


class Stage:
    def __init__(
        self, driver: Driver, program: str, path: str, enclosure: Enclosure, stop: threading.Event, timeout: float
    ) -> None:
        self.driver = driver
        self.enclosure = enclosure
        self.root = enclosure.root
        self.store = MovedStore(enclosure.folder, self.root)
        """The scene that is set, as the agent sees it."""
        self._name = NAMES[driver.agent]
        self._program = program
        self._path = path
        self._stop = stop
        self._timeout = timeout

    def empty_scene(self) -> Scene:
        return Scene(self.driver.agent, self.root, f"{self.root}/repo", f"{self.root}/home")

    def go_on(self) -> None:
        if self._stop.is_set():
            raise Stopped

    def version(self) -> str:
        self.set(scene := self.empty_scene())

        with self._running(lambda url: self._command(scene, url, ["--version"])) as running:
            self._wait(lambda: running.process.poll() is not None, "print its version")
        found = re.search(r"\b\d+\.\d+\.\d+(?:-[\w.]*\w)?", self.enclosure.output())
        if running.process.returncode or not found:
            raise UsageError(f"{self._program} --version gave no version of {self._name}.{self._last_words()}")
        return found[0]

    def set(self, scene: Scene) -> None:
        """Lay the scene out, in place of the last."""
        self.go_on()
        self.enclosure.clear()
        try:
            scene.lay_out(self.enclosure.folder)
            (self.enclosure.folder / ".tmp").mkdir()
        except OSError as error:
            hint = " Links need Developer Mode on Windows." * (getattr(error, "winerror", 0) == 1314)
            raise UsageError(f"The scratch copy cannot be written: {error}.{hint}") from None

    def play(self, scene: Scene) -> Recording:
        """What the agent sends in the scene that is set."""
        for helper in self.driver.helpers(scene):
            if not shutil.which(helper, path=self._path):
                raise UsageError(f'{self._name} needs the program "{helper}" for this, and it is not on PATH.')
        recorder = Recorder(self.driver, scene)

        def is_over() -> bool:
            return recorder.prompt is not None or bool(recorder.fault) or running.process.poll() is not None

        with self._running(lambda url: self._command(scene, url)) as running, recorder.serving(running.listener):
            self._wait(is_over, "send its prompt", recorder)
        if recorder.prompt is not None:
            return Recording(recorder.prompt, recorder.requests)
        self._refuse_unknown_api(recorder)
        done = len(recorder.requests)
        when = f"at the {recorder.steps[done - 1]}" if done else "before it sent a prompt"
        raise UsageError(f"{self._name} ended with code {running.process.returncode} {when}.{self._last_words()}")

    def _command(self, scene: Scene, url: str, arguments: Sequence[str] = ()) -> Command:
        """Also writes the files that the launch needs."""
        folder = self.enclosure.folder
        disk = Disk(self.store)
        launch = self.driver.launch(scene, disk, url)
        for path, data in launch.files.items():
            if not paths.is_within(real := disk.real(path), self.root):
                raise UsageError(f"{path} leads out of the scratch copy.")
            place = folder / paths.relative(real, self.root)
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(data)
        env = self._environment(scene, launch.variables)
        return Command([self._program, *(arguments or launch.arguments)], env, scene.start)

    @contextmanager
    def _running(self, command: Callable[[str], Command]) -> Iterator[Running]:
        try:
            with self.enclosure.running(command) as running:
                yield running
        except OSError as error:
            raise UsageError(f"{self._program} cannot be started: {error.strerror or error}.") from None

    def _wait(self, is_over: Callable[[], bool], goal: str, recorder: Recorder | None = None) -> None:
        deadline = time.monotonic() + self._timeout
        while not is_over():
            if self._stop.wait(0.02):
                raise Stopped
            if time.monotonic() > deadline:
                if recorder:
                    self._refuse_unknown_api(recorder)
                late = f"{self._name} did not {goal} within {self._timeout:g} s; --timeout allows more."
                raise UsageError(late + self._last_words())

    def _refuse_unknown_api(self, recorder: Recorder) -> None:
        unknown = f"{self._name} speaks an API that this version of whatloads does not know"
        if recorder.fault:
            raise UsageError(f"{unknown}: its request has another shape ({recorder.fault}).")
        if recorder.strays and not recorder.requests:
            raise UsageError(f"{unknown}: it posted to {next(iter(recorder.strays))}, not {self.driver.api.path}.")

    def _last_words(self) -> str:
        words = " ".join(_ESCAPE.sub("", self.enclosure.output()).split())
        return f" It said: {'…' * (len(words) > _LAST_WORDS)}{words[-_LAST_WORDS:]}" if words else ""

    def _environment(self, scene: Scene, drivers: Mapping[str, str]) -> dict[str, str]:
        env = {"PATH": self._path, "HOME": scene.home, "LANG": "C.UTF-8", "NO_COLOR": "1", "DO_NOT_TRACK": "1"}
        env |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), f"{self.root}/.tmp")
        env |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": self.root}
        env["GIT_CONFIG_COUNT"] = str(len(_GIT_SETTINGS))
        for number, (key, value) in enumerate(_GIT_SETTINGS.items()):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        if sys.platform == "win32":
            env |= {name: os.environ[name] for name in _OF_THE_SYSTEM if name in os.environ}
            data = f"{scene.home}/AppData"
            env |= {"USERPROFILE": scene.home, "APPDATA": f"{data}/Roaming", "LOCALAPPDATA": f"{data}/Local"}
        return {**env, **scene.variables, **drivers}


@contextmanager
def staged(
    driver: Driver,
    *,
    private: Sequence[str] = (),
    stop: threading.Event | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Iterator[Stage]:
    """Finds the agent on PATH. `private` are real folders that it has no business in."""
    # A relative entry would find a program of the repository's.
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    found = (shutil.which(os.path.join(folder, driver.program) + end) for folder in folders for end in _endings())
    if not (program := next(filter(None, found), None)):
        raise UsageError(f'{NAMES[driver.agent]} is not installed: there is no program "{driver.program}" on PATH.')
    needed = [program, *folders, *filter(None, [shutil.which("node")])]
    try:
        enclosure = Enclosure(needed, driver.system_folders, private)
    except OSError as error:
        raise UsageError(f"No scratch folder can be made: {error}.") from None
    with _tidying(driver.litter), enclosure:
        yield Stage(driver, program, os.pathsep.join(folders), enclosure, stop or threading.Event(), timeout)


@contextmanager
def _tidying(patterns: Sequence[str]) -> Iterator[None]:
    before = {path for pattern in patterns for path in glob(pattern)}
    try:
        yield
    finally:
        for path in {path for pattern in patterns for path in glob(pattern)} - before:
            with suppress(OSError):
                os.rmdir(path)


def _endings() -> tuple[str, ...]:
    return (".exe", ".cmd", ".bat") if sys.platform == "win32" else ("",)
