"""Sets up Linux namespaces and runs one program in them.

`sandbox.py` starts this file as a script, so it imports nothing from whatloads. The script reads a `SandboxSpec` as
JSON from standard input, and its only argument is the descriptor of a control socket. Over that socket it sends either
a socket that listens on the namespace's loopback, or an error message. When whatloads closes the control socket, every
process in the namespaces ends.

The program has no network but loopback. It sees an empty /tmp, the scratch copy of the project at a fixed path, and
the rest of the system, which is read-only from Linux 5.12 on.
"""

import ctypes
import json
import os
import socket
import struct
import sys
import threading
from collections.abc import Collection
from typing import TypedDict

# These constants have the names and values of the Linux headers.
_CLONE_NEWNS = 0x20000
_CLONE_NEWUSER = 0x10000000
_CLONE_NEWPID = 0x20000000
_CLONE_NEWNET = 0x40000000
_MS_NOSUID = 2
_MS_NODEV = 4
_MS_NOEXEC = 8
_MS_BIND = 0x1000
_MS_REC = 0x4000
_MS_PRIVATE = 0x40000
_MNT_DETACH = 2
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 0x1
_IFF_LOOPBACK = 0x8
_IFF_RUNNING = 0x40
_SYS_MOUNT_SETATTR = 442
_AT_FDCWD = -100
_AT_RECURSIVE = 0x8000
_MOUNT_ATTR_RDONLY = 1


class MountSpec(TypedDict):
    new_root: str
    """The new root file system is built in this empty folder."""
    copy_folder: str
    copy_mount_point: str
    replaced_etc_folders: list[str]
    """The program sees the copy's version of these folders instead of the system's."""
    needed_in_tmp: list[str]
    """These entries of /tmp stay visible, because the program runs from them."""
    hidden_folders: list[str]


class SandboxSpec(TypedDict):
    mounts: MountSpec
    port: int
    argv: list[str]
    """If this is empty, the script only checks that the namespaces can be set up."""
    env: dict[str, str]
    cwd: str


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    control.set_inheritable(False)
    spec: SandboxSpec = json.load(sys.stdin)
    try:
        _enter_namespaces()
        # Only a child enters the new PID namespace, where it is process 1. The parent passes on its exit code.
        child_pid = os.fork()
        if child_pid:
            control.close()
            _, status = os.waitpid(child_pid, 0)
            os._exit(_exit_code(status))
        # Listening imports `fcntl`, so it comes first: the new root may hide the folder where Python is installed.
        with _listen_on_loopback(spec["port"]) as listener:
            _change_root(spec["mounts"])
            socket.send_fds(control, [b"ready"], [listener.fileno()])
    except OSError as error:
        control.sendall(str(error.strerror or error).encode())
        os._exit(1)
    # When process 1 of a namespace ends, the kernel ends all the others.
    threading.Thread(target=_exit_when_closed, args=(control,), daemon=True).start()
    os._exit(_run_program(spec) if spec["argv"] else 0)


def _exit_when_closed(control: socket.socket) -> None:
    try:
        control.recv(1)
    finally:
        os._exit(1)


def _run_program(spec: SandboxSpec) -> int:
    try:
        os.chdir(spec["cwd"])
        empty_stdin = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)]
        program_pid = os.posix_spawn(spec["argv"][0], spec["argv"], spec["env"], file_actions=empty_stdin)
    except (OSError, ValueError) as error:
        print(error, flush=True)
        return 127
    # Process 1 inherits every orphan, so other children can end before the program does.
    while True:
        ended_pid, status = os.wait()
        if ended_pid == program_pid:
            return _exit_code(status)


def _exit_code(status: int) -> int:
    """Converts a wait status as a shell does, so death by signal N gives 128 + N."""
    code = os.waitstatus_to_exitcode(status)
    if code < 0:
        signal_number = -code
        return 128 + signal_number
    return code


def _enter_namespaces() -> None:
    # The user becomes root of the namespace, because Gemini CLI ignores system settings that another user owns.
    id_maps = {"setgroups": "deny", "uid_map": f"0 {os.getuid()} 1", "gid_map": f"0 {os.getgid()} 1"}
    _call_libc("unshare", _CLONE_NEWUSER | _CLONE_NEWNS | _CLONE_NEWPID | _CLONE_NEWNET)
    for name, text in id_maps.items():
        with open(f"/proc/self/{name}", "w") as file:
            file.write(text)


def _listen_on_loopback(port: int) -> socket.socket:
    import fcntl

    listener = socket.socket()
    # Loopback is down in a new network namespace. The packed value is a `struct ifreq` that brings it up.
    fcntl.ioctl(listener, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP | _IFF_LOOPBACK | _IFF_RUNNING))
    listener.bind(("127.0.0.1", port))
    listener.listen()
    return listener


def _change_root(mounts: MountSpec) -> None:
    """Builds a new root file system from bind mounts, switches to it, and detaches the old one."""
    new_root = mounts["new_root"]
    _mount("none", "/", flags=_MS_REC | _MS_PRIVATE)
    _mount("tmpfs", new_root, "tmpfs")
    mounted_separately = (mounts["copy_mount_point"], "/proc", "/tmp", "/etc")
    for name in os.listdir("/"):
        path = f"/{name}"
        # Files and dot folders in / are left out, because an agent would load them as a parent folder's instructions.
        if os.path.isdir(path) and not name.startswith(".") and path not in mounted_separately:
            _bind(path, new_root + path, writable=path == "/dev")
    os.chmod(new_root, 0o755)
    os.mkdir(f"{new_root}/tmp")
    for path in mounts["needed_in_tmp"]:
        _bind(path, new_root + path)
    _mount_etc(new_root, mounts["copy_folder"], mounts["replaced_etc_folders"])
    for path in mounts["hidden_folders"]:
        if os.path.isdir(new_root + path):
            _mount("tmpfs", new_root + path, "tmpfs")
    _bind(mounts["copy_folder"], new_root + mounts["copy_mount_point"], writable=True)
    os.mkdir(f"{new_root}/proc")
    try:
        _mount("proc", f"{new_root}/proc", "proc", flags=_MS_NOSUID | _MS_NODEV | _MS_NOEXEC)
    except OSError:
        # A container that masks parts of /proc does not allow a fresh mount of it.
        _mount("/proc", f"{new_root}/proc", flags=_MS_BIND | _MS_REC)
    os.chdir(new_root)
    # This stacks the old root on top of the new one, from where it can be detached; see pivot_root(2).
    _call_libc("pivot_root", b".", b".")
    _call_libc("umount2", b".", _MNT_DETACH)
    os.chdir("/")


def _mount_etc(new_root: str, copy_folder: str, replaced_folders: Collection[str]) -> None:
    """Mounts the system's /etc, but takes each of `replaced_folders` from the copy, or omits it if the copy does."""
    os.mkdir(f"{new_root}/etc")
    for name in os.listdir("/etc"):
        path = f"/etc/{name}"
        if path not in replaced_folders:
            _bind(path, new_root + path)
    for path in replaced_folders:
        if os.path.isdir(copy_folder + path):
            _bind(os.path.realpath(copy_folder + path), new_root + path)


def _bind(source: str, target: str, *, writable: bool = False) -> None:
    """Makes a file or folder appear at `target`. A symlink is recreated instead."""
    if os.path.islink(source):
        os.symlink(os.readlink(source), target)
        return
    if os.path.isdir(source):
        os.mkdir(target)
    else:
        os.close(os.open(target, os.O_CREAT))
    _mount(source, target, flags=_MS_BIND | _MS_REC)
    if not writable:
        # Linux before 5.12 lacks mount_setattr. Nothing points the agent at these folders, so a failure is ignored.
        attributes = struct.pack("4Q", _MOUNT_ATTR_RDONLY, 0, 0, 0)
        arguments = (_AT_FDCWD, os.fsencode(target), _AT_RECURSIVE, attributes, ctypes.c_size_t(len(attributes)))
        ctypes.CDLL(None).syscall(ctypes.c_long(_SYS_MOUNT_SETATTR), *arguments)


def _mount(source: str, target: str, file_system: str = "", *, flags: int = 0) -> None:
    _call_libc("mount", os.fsencode(source), os.fsencode(target), file_system.encode(), ctypes.c_ulong(flags), None)


def _call_libc(function_name: str, *arguments: object) -> None:
    """Calls a C function that returns 0 on success, and raises OSError if it fails."""
    function = getattr(ctypes.CDLL(None, use_errno=True), function_name)
    if function(*arguments) != 0:
        errno = ctypes.get_errno()
        raise OSError(errno, f"{function_name}: {os.strerror(errno).lower()}")


if __name__ == "__main__":
    main()
