"""Asking git for objects and file lists, in ways that run no program the repository names and open no connection."""

import os
import subprocess
from contextlib import suppress
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.store import LARGEST_FILE, Kind, RealStore
from whatloads.disk.tree import Interest, Scanner
from whatloads.errors import UsageError

# The empty value matters: git up to 2.35.1 takes `false` for the name of a program.
_GUARDS = ("--no-pager", "--no-optional-locks", "--work-tree=.", "-c", "core.fsmonitor=")
_VARIABLES = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # stops the lazy fetch of a git that does not know the variable above
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
MOST_SECONDS = 60
_SECONDS_TO_SUSPICION = 2
_DEEPEN = "This clone is shallow: run git fetch --unshallow, or give actions/checkout fetch-depth: 0."
_COMPLETE = (
    "whatloads fetches nothing. In a partial clone, run git fetch --refetch --no-filter, or clone without --filter."
)


class GitError(UsageError):
    """No `OSError`, which would pass for one unreadable file and so for a change."""


class Object(NamedTuple):
    id: str
    size: int
    data: bytes | None
    """None for one that is too large to read."""


class Git:
    def __init__(self, root: str) -> None:
        self.root = root
        self._program = _program()
        self._variables = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
        self._variables |= {**_VARIABLES, "GIT_CEILING_DIRECTORIES": paths.parent(root)}
        self._batch: subprocess.Popen[bytes] | None = None
        self._is_shallow = self._output("rev-parse", "--is-shallow-repository").strip() == b"true"

    def resolve(self, revision: str) -> str:
        """The id of a commit, or else of a tree. The name goes to git's input, where it cannot be an option."""
        if revision.isprintable() and revision.strip() and (found := self.read(revision)):
            if peeled := self.read(f"{found.id}^{{commit}}") or self.read(f"{found.id}^{{tree}}"):
                return peeled.id
            raise GitError(f'"{revision}" is a file, not a revision.')
        if not self.read("HEAD") and not self._output("for-each-ref", "--count=1"):
            raise GitError("This repository has no commits yet, so there is nothing to compare with.")
        unknown = f'There is no revision "{revision}" here.'
        if revision.isprintable() and revision.strip() and self.read(f"origin/{revision}"):
            raise GitError(f"{unknown} Did you mean origin/{revision}?")
        if self._is_shallow:
            raise GitError(f"{unknown} {_DEEPEN}")
        if revision and os.path.isdir(revision):
            raise GitError(f"{unknown} Write --dir {revision} to start in that folder.")
        raise GitError(f"{unknown} Give a branch, a tag or a commit; one that is only on a remote must be fetched.")

    def merge_base(self, one: str, other: str) -> str:
        done = self._run("merge-base", self.resolve(one), self.resolve(other))
        if done.returncode:
            raise GitError(f"{one} and {other} have no commit in common here. {_DEEPEN * self._is_shallow}".strip())
        return done.stdout.decode().strip()

    def tree(self, object_id: str) -> list[str]:
        """A record `mode type id<tab>path` for each file. Sizes are left out, since they would need every blob."""
        done = self._run("ls-tree", "-r", "-z", "--full-tree", object_id)
        if done.returncode:
            raise self.missing(f"the file list of {object_id[:7]}")
        return _records(done.stdout)

    def working_tree(self) -> list[str]:
        """Records `tag mode id stage<tab>path`, and `? path` for what is neither tracked nor ignored.

        No file's contents are compared with the index, so no filter runs.
        """
        return _records(self._output("ls-files", "-z", "-t", "--stage", "--deleted", "--others", "--exclude-standard"))

    def read(self, name: str) -> Object | None:
        """None if git has no such object."""
        if self._batch is None:
            self._batch = self._start("cat-file", "--batch", errors=subprocess.DEVNULL)
        assert self._batch.stdin and self._batch.stdout
        with suppress(OSError):
            self._batch.stdin.write(os.fsencode(name) + b"\n")
            self._batch.stdin.flush()
        header = self._batch.stdout.readline().split()
        if header and not header[-1].isdigit():
            return None
        if header and (size := int(header[-1])) > LARGEST_FILE:
            self.close()  # quicker than reading it to its end
            return Object(header[0].decode(), size, None)
        if header and len(data := self._batch.stdout.read(size + 1)) > size:
            return Object(header[0].decode(), size, data[:-1])
        self.close()  # git ends at some names that it does not know, and at an object that it may not fetch
        return None

    def missing(self, what: str) -> GitError:
        return GitError(f"This clone lacks {what}, and {_COMPLETE}")

    def close(self) -> None:
        if batch := self._batch:
            self._batch = None
            with suppress(OSError), batch:
                batch.kill()

    def _output(self, *words: str) -> bytes:
        done = self._run(*words)
        if not done.returncode:
            return done.stdout
        said = done.stderr.decode(errors="replace").strip()
        if "safe.directory" in said:
            trust = f"git config --global --add safe.directory {self.root}"
            raise GitError(f"git refuses this repository, which belongs to another user. If you trust it, run {trust}")
        if "not a git repository" in said:
            raise GitError(f"{self.root} is no git repository, though it has a .git.")
        self._check_ignore_files()
        raise GitError(f"git {words[0]} failed: {said.splitlines()[-1] if said else f'exit code {done.returncode}'}")

    def _run(self, *words: str) -> subprocess.CompletedProcess[bytes]:
        with self._start(*words, errors=subprocess.PIPE) as process:
            try:
                try:
                    output, errors = process.communicate(timeout=_SECONDS_TO_SUSPICION)
                except subprocess.TimeoutExpired:
                    if words[0] == "ls-files":
                        self._check_ignore_files()
                    output, errors = process.communicate(timeout=MOST_SECONDS - _SECONDS_TO_SUSPICION)
            except subprocess.TimeoutExpired:
                raise GitError(f"git {words[0]} gave no answer within {MOST_SECONDS} seconds.") from None
            finally:
                process.kill()
        return subprocess.CompletedProcess(words, process.returncode, output, errors)

    def _check_ignore_files(self) -> None:
        """git waits for ever at a pipe that is named .gitignore, and reads a huge one whole."""
        store = RealStore()
        interest = Interest(lambda _, names: (".gitignore",) * (".gitignore" in names), frozenset())
        folders = Scanner(store, self.root, interest).scan().folders
        found = (paths.child(path, ".gitignore") for path, folder in folders.items() if not folder.ignored)
        for path in (".git/info/exclude", *found):
            node = store.node(paths.child(self.root, path))
            if node and (node.kind is Kind.OTHER or node.size > LARGEST_FILE):
                cause = f"a {node.kind.value}" if node.kind is Kind.OTHER else f"larger than {LARGEST_FILE >> 20} MiB"
                raise GitError(f"git cannot list the working tree, because {path} is {cause}.")

    def _start(self, *words: str, errors: int) -> subprocess.Popen[bytes]:
        command, pipe = (self._program, *_GUARDS, *words), subprocess.PIPE
        try:
            return subprocess.Popen(command, cwd=self.root, env=self._variables, stdin=pipe, stdout=pipe, stderr=errors)
        except OSError as error:
            raise GitError(f"{self._program} cannot be started: {error.strerror}.") from None


def _program() -> str:
    """Never from the current folder, where Windows looks first and the repository could have put one."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise GitError("Comparing revisions needs git, and there is none on the PATH. Install it, and try again.")


def _records(output: bytes) -> list[str]:
    return output.decode("utf-8", "surrogateescape").split("\0")[:-1]
