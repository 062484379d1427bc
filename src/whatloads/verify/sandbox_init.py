"""Runs one program in namespaces of its own, on Linux. It is started as a script, and imports nothing of ours.

The program has no network but loopback, and sees the system read-only, an empty /tmp, and the copy at a fixed place.
The launcher stays outside: it is handed the listening socket, and all that runs here ends when it hangs up.
"""

import ctypes
import json
import os
import socket
import struct
import sys
import threading
from collections.abc import Collection
from typing import Any

_NEW_USER, _NEW_MOUNTS, _NEW_PROCESSES, _NEW_NETWORK = 0x10000000, 0x20000, 0x20000000, 0x40000000
_BIND, _RECURSIVE, _PRIVATE, _DETACH = 0x1000, 0x4000, 0x40000, 2
_NO_SUID_DEVICES_OR_PROGRAMS = 2 | 4 | 8
_SET_INTERFACE_FLAGS, _UP_LOOPBACK_RUNNING = 0x8914, 0x49
_MOUNT_SETATTR, _FROM_HERE, _AT_RECURSIVE, _READ_ONLY = 442, -100, 0x8000, 1


def main() -> None:
    line = socket.socket(fileno=int(sys.argv[1]))
    line.set_inheritable(False)
    order = json.load(sys.stdin)
    try:
        _enter_namespaces()
        if first_process := os.fork():
            line.close()
            os._exit(_exit_code(os.waitpid(first_process, 0)[1]))
        # In this order, since Python itself may lie in a folder that the new root hides.
        with _listen(order["port"]) as listener:
            _change_root(order)
            socket.send_fds(line, [b"ready"], [listener.fileno()])
    except OSError as error:
        line.sendall(str(error.strerror or error).encode())
        os._exit(1)
    # When the first process of a namespace ends, the kernel ends all others.
    threading.Thread(target=_end_on_hang_up, args=(line,), daemon=True).start()
    os._exit(_run(order) if order["argv"] else 0)


def _end_on_hang_up(line: socket.socket) -> None:
    try:
        line.recv(1)
    finally:
        os._exit(1)


def _run(order: dict[str, Any]) -> int:
    try:
        os.chdir(order["cwd"])
        no_input = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)]
        program = os.posix_spawn(order["argv"][0], order["argv"], order["env"], file_actions=no_input)
    except (OSError, ValueError) as error:
        print(error, flush=True)
        return 127
    while (ended := os.wait())[0] != program:
        pass
    return _exit_code(ended[1])


def _exit_code(status: int) -> int:
    code = os.waitstatus_to_exitcode(status)
    return code if code >= 0 else 128 - code


def _enter_namespaces() -> None:
    """As root of the namespace, since Gemini CLI passes over system settings that another user owns."""
    maps = {"setgroups": "deny", "uid_map": f"0 {os.getuid()} 1", "gid_map": f"0 {os.getgid()} 1"}
    _call("unshare", _NEW_USER | _NEW_MOUNTS | _NEW_PROCESSES | _NEW_NETWORK)
    for name, text in maps.items():
        with open(f"/proc/self/{name}", "w") as file:
            file.write(text)


def _listen(port: int) -> socket.socket:
    import fcntl

    listener = socket.socket()
    fcntl.ioctl(listener, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP_LOOPBACK_RUNNING))
    listener.bind(("127.0.0.1", port))
    listener.listen()
    return listener


def _change_root(order: dict[str, Any]) -> None:
    top, copy, seen_as = order["mount_point"], order["copy"], order["seen_as"]
    _mount("none", "/", flags=_RECURSIVE | _PRIVATE)
    _mount("tmpfs", top, "tmpfs")
    for name in os.listdir("/"):
        # Files and dot folders at the very top would be an ancestor's instructions.
        if os.path.isdir(path := f"/{name}") and name[0] != "." and path not in (seen_as, "/proc", "/tmp", "/etc"):
            _show(path, top + path, writable=path == "/dev")
    os.chmod(top, 0o755)
    os.mkdir(f"{top}/tmp")
    for path in order["needed_in_tmp"]:
        _show(path, top + path)
    _system_settings(top, copy, order["system_folders"])
    for path in order["hidden"]:
        if os.path.isdir(top + path):
            _mount("tmpfs", top + path, "tmpfs")
    _show(copy, top + seen_as, writable=True)
    os.mkdir(f"{top}/proc")
    try:
        _mount("proc", f"{top}/proc", "proc", _NO_SUID_DEVICES_OR_PROGRAMS)
    except OSError:  # a container that masks parts of /proc allows no fresh one
        _mount("/proc", f"{top}/proc", flags=_BIND | _RECURSIVE)
    os.chdir(top)
    _call("pivot_root", b".", b".")
    _call("umount2", b".", _DETACH)
    os.chdir("/")


def _system_settings(top: str, copy: str, replaced: Collection[str]) -> None:
    """/etc, with the copy's version of the agent's own folders there."""
    os.mkdir(f"{top}/etc")
    for path in (f"/etc/{name}" for name in os.listdir("/etc")):
        if path not in replaced:
            _show(path, top + path)
    for path in replaced:
        if os.path.isdir(copy + path):
            _show(os.path.realpath(copy + path), top + path)


def _show(source: str, place: str, *, writable: bool = False) -> None:
    if os.path.islink(source):
        os.symlink(os.readlink(source), place)
        return
    if os.path.isdir(source):
        os.mkdir(place)
    else:
        os.close(os.open(place, os.O_CREAT))
    _mount(source, place, flags=_BIND | _RECURSIVE)
    if not writable:
        # Linux before 5.12 lacks this call. Nothing points the agent at these folders, so it may fail.
        attributes = struct.pack("4Q", _READ_ONLY, 0, 0, 0)
        arguments = (_FROM_HERE, os.fsencode(place), _AT_RECURSIVE, attributes, ctypes.c_size_t(len(attributes)))
        ctypes.CDLL(None).syscall(ctypes.c_long(_MOUNT_SETATTR), *arguments)


def _mount(source: str, place: str, kind: str = "", flags: int = 0) -> None:
    _call("mount", os.fsencode(source), os.fsencode(place), kind.encode(), ctypes.c_ulong(flags), None)


def _call(function: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments):
        number = ctypes.get_errno()
        raise OSError(number, f"{function}: {os.strerror(number).lower()}")


if __name__ == "__main__":
    main()
