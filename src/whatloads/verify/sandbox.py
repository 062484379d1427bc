"""Owns the scratch folder, and runs programs in it.

A program runs in Linux namespaces where the system allows them (see `sandbox_init.py`), and as an ordinary process
elsewhere.
"""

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
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from whatloads import paths

if TYPE_CHECKING:
    from whatloads.verify.sandbox_init import MountSpec, SandboxSpec

_COPY_MOUNT_POINT = "/case"
_PORT = 18080  # Nothing else uses the new network namespace, so any port is free.
_SERVICE_SOCKETS = "/run"
"""The system's services listen in this folder, and a network namespace does not cut off such sockets."""
_SETUP_TIMEOUT_SECONDS = 30
_EXIT_TIMEOUT_SECONDS = 10
_OUTPUT_TAIL_BYTES = 4000


class Command(NamedTuple):
    argv: Sequence[str]
    env: Mapping[str, str]
    cwd: str


class RunningProgram(NamedTuple):
    process: "subprocess.Popen[bytes]"
    listener: socket.socket
    """This socket listens on the loopback interface that the program sees."""


class ProcessSandbox:
    """This context manager removes its scratch folder on exit."""

    def __init__(
        self, needed_paths: Sequence[str], system_folders: Sequence[str], private_folders: Sequence[str]
    ) -> None:
        """Creates the scratch folder, and plans what a program in namespaces will see.

        The program runs from `needed_paths`, so they stay visible. Each of `private_folders` is hidden unless it holds
        a needed path. Those of `system_folders` that lie in /etc are replaced by the copy's version.
        """
        self._scratch = Path(tempfile.mkdtemp(prefix="whatloads-verify-")).resolve()
        self.folder = self._scratch / "copy"
        self.why_not_isolated = ""
        """The reason why namespaces are unavailable, or "" if they work. It is known once the context is entered."""

        needed = [name for path in needed_paths for name in (path, os.path.realpath(path)) if os.path.exists(name)]
        entries_of_tmp = {"/".join(path.split("/")[:3]) for path in needed if path.startswith("/tmp/")}
        hidden_folders = [
            folder
            for folder in (*private_folders, _SERVICE_SOCKETS)
            if folder != "/tmp" and not any(paths.is_within(path, folder) for path in needed)
        ]
        self._mounts: MountSpec = {
            "new_root": str(self._scratch / "root"),
            "copy_folder": str(self.folder),
            "copy_mount_point": _COPY_MOUNT_POINT,
            "replaced_etc_folders": [f"/{folder}" for folder in system_folders if folder.startswith("etc/")],
            "needed_in_tmp": sorted(entries_of_tmp),
            "hidden_folders": hidden_folders,
        }

    def __enter__(self) -> "ProcessSandbox":
        try:
            (self._scratch / "root").mkdir()
            self.folder.mkdir()
            self.why_not_isolated = self._try_namespaces()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        _remove_tree(self._scratch)

    @property
    def root(self) -> str:
        """A program sees `folder` at this path."""
        return paths.from_system(self.folder) if self.why_not_isolated else _COPY_MOUNT_POINT

    def clear(self) -> None:
        _remove_tree(self.folder)
        self.folder.mkdir()

    def output_tail(self) -> str:
        """Returns the end of what the last program printed."""
        with (self._scratch / "output").open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - _OUTPUT_TAIL_BYTES, 0))
            return file.read().decode("utf-8", "replace")

    @contextlib.contextmanager
    def run(self, make_command: Callable[[str], Command]) -> Iterator[RunningProgram]:
        """Runs a program until the block ends, and then ends it and its children.

        `make_command` receives the URL at which the program can reach the listener.
        """
        run_program = _run_without_namespaces if self.why_not_isolated else self._run_in_namespaces
        with (self._scratch / "output").open("wb") as output, run_program(make_command, output) as program:
            yield program

    def _try_namespaces(self) -> str:
        """Returns the reason why namespaces cannot be set up, or "" if they can."""
        if sys.platform != "linux":
            return "only Linux has network namespaces"
        try:
            with self.run(lambda url: Command(argv=(), env={}, cwd="/")):
                return ""
        except OSError as error:
            return f"the system refuses one ({error})"

    @contextlib.contextmanager
    def _run_in_namespaces(self, make_command: Callable[[str], Command], output: IO[bytes]) -> Iterator[RunningProgram]:
        command = make_command(f"http://127.0.0.1:{_PORT}")
        spec: SandboxSpec = {
            "mounts": self._mounts,
            "port": _PORT,
            "argv": list(command.argv),
            "env": dict(command.env),
            "cwd": command.cwd,
        }
        control, child_control = socket.socketpair()
        init_script = Path(__file__).with_name("sandbox_init.py")
        init_argv = [sys.executable, "-I", "-S", str(init_script), str(child_control.fileno())]
        with control, child_control:
            process = _spawn(init_argv, output, stdin=subprocess.PIPE, pass_fds=[child_control.fileno()])
            try:
                child_control.close()
                assert process.stdin
                with process.stdin:
                    process.stdin.write(json.dumps(spec).encode())
                control.settimeout(_SETUP_TIMEOUT_SECONDS)
                message, descriptors, _, _ = socket.recv_fds(control, bufsize=1000, maxfds=1)
                if not descriptors:
                    raise OSError(message.decode() or "it could not be set up")
                with socket.socket(fileno=descriptors[0]) as listener:
                    yield RunningProgram(process, listener)
            finally:
                # Closing the control socket tells the script to end every process in the namespaces.
                control.close()
                try:
                    process.wait(_EXIT_TIMEOUT_SECONDS)
                except subprocess.TimeoutExpired:
                    _kill_with_children(process)


@contextlib.contextmanager
def _run_without_namespaces(make_command: Callable[[str], Command], output: IO[bytes]) -> Iterator[RunningProgram]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        command = make_command(f"http://127.0.0.1:{port}")
        process = _spawn(command.argv, output, stdin=subprocess.DEVNULL, env=command.env, cwd=command.cwd)
        try:
            yield RunningProgram(process, listener)
        finally:
            _kill_with_children(process)


def _spawn(argv: Sequence[str], output: IO[bytes], **options: Any) -> "subprocess.Popen[bytes]":
    """Starts a process in a new session, so that it cannot reach the terminal and can be killed as a group."""
    return subprocess.Popen(argv, stdout=output, stderr=output, start_new_session=True, **options)


def _kill_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _remove_tree(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    # Anything that the agent made read-only is still there, so it is made writable for a second attempt.
    for parent, subfolders, files in os.walk(folder):
        for name in subfolders + files:
            path = Path(parent, name)
            if not path.is_symlink():
                with contextlib.suppress(OSError):
                    path.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
