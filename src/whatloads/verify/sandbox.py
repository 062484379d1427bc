"""A scratch folder, and programs that run in it: in namespaces where the system allows, else as they are."""

import contextlib
import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

from whatloads import paths

SEEN_AS = "/case"
_PORT = 18080  # the namespace is ours alone, so any port is free
_SECONDS_TO_END = 10
_LAST_OUTPUT = 4000


class Command(NamedTuple):
    argv: Sequence[str]
    env: Mapping[str, str]
    cwd: str


class Running(NamedTuple):
    process: "subprocess.Popen[bytes]"
    listener: socket.socket
    """On the program's loopback."""


class Enclosure:
    def __init__(self, needed: Sequence[str], system_folders: Sequence[str], private: Sequence[str]) -> None:
        """`needed` are the places that the program runs from. Those of `private` that hold none are hidden from it."""
        self._scratch = Path(tempfile.mkdtemp(prefix="whatloads-verify-")).resolve()
        self.folder = self._scratch / "copy"
        real = [place for path in needed for place in (path, os.path.realpath(path)) if os.path.exists(place)]
        self._mounts = {
            "mount_point": str(self._scratch / "root"),
            "copy": str(self.folder),
            "seen_as": SEEN_AS,
            "system_folders": [f"/{folder}" for folder in system_folders if folder.startswith("etc/")],
            "needed_in_tmp": sorted({"/".join(path.split("/")[:3]) for path in real if path.startswith("/tmp/")}),
            "hidden": [top for top in private if top != "/tmp" and not any(paths.is_within(p, top) for p in real)],
        }
        self.why_not_isolated = ""

    def __enter__(self) -> "Enclosure":
        try:
            (self._scratch / "root").mkdir()
            self.folder.mkdir()
            self.why_not_isolated = self._try_namespaces()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        _remove(self._scratch)

    @property
    def root(self) -> str:
        """Where a program sees `folder`."""
        return paths.from_system(self.folder) if self.why_not_isolated else SEEN_AS

    def clear(self) -> None:
        _remove(self.folder)
        self.folder.mkdir()

    def output(self) -> str:
        """The end of what the last program printed."""
        with (self._scratch / "output").open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - _LAST_OUTPUT, 0))
            return file.read().decode("utf-8", "replace")

    @contextlib.contextmanager
    def running(self, command: Callable[[str], Command]) -> Iterator[Running]:
        """`command` is given the URL of the listener. No process outlives the block."""
        start = _plain if self.why_not_isolated else self._isolated
        with (self._scratch / "output").open("wb") as output, start(command, output) as running:
            yield running

    def _try_namespaces(self) -> str:
        if sys.platform != "linux":
            return "only Linux offers one"
        try:
            with self.running(lambda url: Command((), {}, "/")):
                return ""
        except OSError as error:
            return f"the system refuses one ({error})"

    @contextlib.contextmanager
    def _isolated(self, command: Callable[[str], Command], output: IO[bytes]) -> Iterator[Running]:
        argv, env, cwd = command(f"http://127.0.0.1:{_PORT}")
        order = json.dumps({**self._mounts, "port": _PORT, "argv": list(argv), "env": dict(env), "cwd": cwd})
        line, far_end = socket.socketpair()
        keeper = [sys.executable, "-I", "-S", str(Path(__file__).with_name("sandbox_init.py")), str(far_end.fileno())]
        with line, far_end:
            process = _spawn(keeper, output, stdin=subprocess.PIPE, pass_fds=[far_end.fileno()])
            try:
                far_end.close()
                assert process.stdin
                with process.stdin:
                    process.stdin.write(order.encode())
                line.settimeout(3 * _SECONDS_TO_END)
                word, handed, _, _ = socket.recv_fds(line, 1000, 1)
                if not handed:
                    raise OSError(word.decode() or "it could not be set up")
                with socket.socket(fileno=handed[0]) as listener:
                    yield Running(process, listener)
            finally:
                line.close()
                try:
                    process.wait(_SECONDS_TO_END)
                except subprocess.TimeoutExpired:
                    _end(process)


@contextlib.contextmanager
def _plain(command: Callable[[str], Command], output: IO[bytes]) -> Iterator[Running]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        argv, env, cwd = command(f"http://127.0.0.1:{listener.getsockname()[1]}")
        process = _spawn(argv, output, stdin=subprocess.DEVNULL, env=env, cwd=cwd)
        try:
            yield Running(process, listener)
        finally:
            _end(process)


def _spawn(argv: Sequence[str], output: IO[bytes], **options: Any) -> "subprocess.Popen[bytes]":
    """In a session of its own: it cannot reach the terminal, and its children can be told from all others."""
    return subprocess.Popen(argv, stdout=output, stderr=output, start_new_session=True, **options)


def _end(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    # What an agent made read-only is still there.
    for above, folders, files in os.walk(folder):
        for path in (Path(above, name) for name in folders + files):
            if not path.is_symlink():
                with contextlib.suppress(OSError):
                    path.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
