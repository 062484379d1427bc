"""Asking git for objects and file lists, in ways that run no program the repository names and open no connection."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import IO, NamedTuple

from whatloads import paths
from whatloads.disk.ignore import IgnoreFiles
from whatloads.disk.store import LARGEST_FILE, Kind, RealStore
from whatloads.disk.tree import Interest, Scanner
from whatloads.errors import UsageError

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"

# The empty value matters: git up to 2.35.1 takes `false` for the name of a program.
_GUARDS = (
    *("--no-pager", "--no-optional-locks", "--work-tree=."),
    *("-c", "core.fsmonitor="),
    *("-c", "safe.bareRepository=explicit"),
)
_VARIABLES = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # stops the lazy fetch of a git that does not know the variable above
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_UNSET_VARIABLES = (
    # A hook that runs whatloads has these set, perhaps for another repository.
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"),
    # check-ignore refuses to run with any of these.
    *("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"),
)
_READ_BY_GIT = (".gitignore", ".gitattributes")
MOST_SECONDS = 60
_SECONDS_TO_SUSPICION = 2
"""If git takes longer than this, whatloads looks for a file on which it may be stuck."""
_DEEPEN = "This clone is shallow: run git fetch --unshallow, or give actions/checkout fetch-depth: 0."
_COMPLETE = (
    "whatloads fetches nothing. In a partial clone, run git fetch --refetch --no-filter, or clone without --filter."
)


class GitError(UsageError):
    """git failed. This is not an `OSError`, which would be taken for one unreadable file, and so for a change."""


class NoRepositoryError(GitError):
    """git is not installed, or the folder's `.git` is not a repository."""


class Object(NamedTuple):
    id: str
    size: int
    data: bytes | None
    """It is None if the object is too large to read."""


class Git:
    def __init__(self, root: str, variables: Mapping[str, str] = os.environ, *, is_git_folder: bool = False) -> None:
        """With `is_git_folder`, `root` holds git's own data, as `.git/modules/NAME` does for a submodule."""
        self.root = root
        self._program = _program()
        self._variables = {name: value for name, value in variables.items() if name not in _UNSET_VARIABLES}
        self._variables |= {**_VARIABLES, "GIT_CEILING_DIRECTORIES": paths.parent(root)}
        if is_git_folder:
            self._variables["GIT_DIR"] = root
        self._batch: subprocess.Popen[bytes] | None = None
        self.is_shallow = self.output("rev-parse", "--is-shallow-repository").strip() == b"true"

    def resolve(self, revision: str) -> str:
        """Return the id of a commit, or else of a tree. The name goes to git's input, where it cannot be an option."""
        can_be_a_name = revision.isprintable() and bool(revision.strip())
        if can_be_a_name and (named := self.read(revision)):
            if peeled := self.read(f"{named.id}^{{commit}}") or self.read(f"{named.id}^{{tree}}"):
                return peeled.id
            raise GitError(f'"{revision}" is a file, not a revision.')
        if not self.read("HEAD") and not self.output("for-each-ref", "--count=1"):
            raise GitError("This repository has no commits yet, so there is nothing to compare with.")
        unknown = f'There is no revision "{revision}" here.'
        if can_be_a_name and self.read(f"origin/{revision}"):
            raise GitError(f"{unknown} Did you mean origin/{revision}?")
        if self.is_shallow:
            raise GitError(f"{unknown} {_DEEPEN}")
        if revision and os.path.isdir(revision):
            raise GitError(f"{unknown} Write --dir {revision} to start in that folder.")
        raise GitError(f"{unknown} Give a branch, a tag or a commit; one that is only on a remote must be fetched.")

    def merge_base(self, one: str, other: str) -> str:
        done = self._run("merge-base", self.resolve(one), self.resolve(other))
        if done.returncode:
            message = f"{one} and {other} have no commit in common here."
            raise GitError(f"{message} {_DEEPEN}" if self.is_shallow else message)
        return done.stdout.decode().strip()

    def tree(self, object_id: str) -> list[str]:
        """Return a record `mode type id<tab>path` for each file. Sizes would need every blob, and are left out."""
        done = self._run("ls-tree", "-r", "-z", "--full-tree", object_id)
        if done.returncode:
            raise self.missing(f"the file list of {object_id[:7]}")
        return _records(done.stdout)

    def ignored(self, relative_paths: Iterable[str]) -> set[str]:
        """Return the paths that an ignore pattern covers, tracked or not. No path may lead through a link."""
        # The leading "./" keeps a name such as ":memo" from being read as pathspec magic.
        asked = _joined(f"./{path}" for path in relative_paths)
        if not asked:
            return set()
        done = self._run("check-ignore", "--no-index", "-z", "--stdin", stdin=asked)
        if done.returncode not in (0, 1):  # 1 means that none is ignored
            raise self._failure(done)
        return {path.removeprefix("./") for path in _records(done.stdout)}

    def attributes(self, relative_paths: Iterable[str], *names: str) -> dict[str, dict[str, str]]:
        """Return, for each path that has any, the named attributes that are specified. No filter runs."""
        asked = _joined(relative_paths)
        fields = self.records("check-attr", "-z", "--stdin", *names, stdin=asked) if asked else []
        attributes: dict[str, dict[str, str]] = {}
        for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
            if value != "unspecified":
                attributes.setdefault(path, {})[name] = value
        return attributes

    def read(self, name: str) -> Object | None:
        """Return the object of this name, or None if git has none."""
        if self._batch is None:
            self._batch = self._start("cat-file", "--batch", stdin=subprocess.PIPE, errors=subprocess.DEVNULL)
        assert self._batch.stdin and self._batch.stdout
        with suppress(OSError):
            self._batch.stdin.write(os.fsencode(name) + b"\n")
            self._batch.stdin.flush()
        header = self._batch.stdout.readline().split()
        if not header:  # git ends at some names that it does not know, and at an object that it may not fetch
            self.close()
            return None
        if not header[-1].isdigit():  # it says "missing" or "ambiguous" in place of a size
            return None
        object_id, size = header[0].decode(), int(header[-1])
        if size > LARGEST_FILE:
            self.close()  # starting git again is quicker than reading the object to its end
            return Object(object_id, size, None)
        data = self._batch.stdout.read(size + len("\n"))
        if len(data) <= size:
            self.close()
            return None
        return Object(object_id, size, data[:size])

    def missing(self, what: str) -> GitError:
        return GitError(f"This clone lacks {what}, and {_COMPLETE}")

    def close(self) -> None:
        if batch := self._batch:
            self._batch = None
            with suppress(OSError), batch:
                batch.kill()

    def output(self, *words: str, stdin: bytes = b"") -> bytes:
        """Run a git command that cannot start a filter, hook or diff driver, and return what it prints."""
        done = self._run(*words, stdin=stdin)
        if done.returncode:
            raise self._failure(done)
        return done.stdout

    def records(self, *words: str, stdin: bytes = b"") -> list[str]:
        """Like `output`, for a command with `-z`. File names are decoded as the file system's are."""
        return _records(self.output(*words, stdin=stdin))

    def _failure(self, done: subprocess.CompletedProcess[bytes]) -> GitError:
        message = done.stderr.decode(errors="replace").strip()
        if "safe.directory" in message:
            trust = f"git config --global --add safe.directory {_quoted(self.root)}"
            return GitError(f"git refuses this repository, which belongs to another user. If you trust it, run {trust}")
        if "not a git repository" in message or "invalid gitfile" in message:
            return NoRepositoryError(f"{self.root} is no git repository, though it has a .git.")
        self._check_ignore_files()
        cause = message.splitlines()[-1] if message else f"exit code {done.returncode}"
        return GitError(f"git {done.args[0]} failed: {cause}")

    def _run(self, *words: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        with self._start_with_input(words, stdin) as process:
            try:
                try:
                    output, errors = process.communicate(timeout=_SECONDS_TO_SUSPICION)
                except subprocess.TimeoutExpired:
                    if words[0] in ("ls-files", "check-ignore", "check-attr"):
                        self._check_ignore_files()
                    output, errors = process.communicate(timeout=MOST_SECONDS - _SECONDS_TO_SUSPICION)
            except subprocess.TimeoutExpired:
                raise GitError(f"git {words[0]} gave no answer within {MOST_SECONDS} seconds.") from None
            finally:
                process.kill()
        return subprocess.CompletedProcess(words, process.returncode, output, errors)

    def _start_with_input(self, words: tuple[str, ...], stdin: bytes) -> "subprocess.Popen[bytes]":
        if not stdin:
            return self._start(*words, stdin=subprocess.DEVNULL, errors=subprocess.PIPE)
        import tempfile

        # A file, because a pipe's input cannot be sent on once `communicate` has timed out.
        with tempfile.TemporaryFile() as input_file:
            input_file.write(stdin)
            input_file.seek(0)
            return self._start(*words, stdin=input_file, errors=subprocess.PIPE)

    def _check_ignore_files(self) -> None:
        """Raise if git is stuck on one of its own files: it waits for ever at a pipe, and reads a huge file whole."""
        store = RealStore()
        interest = Interest(lambda _, names: tuple(name for name in names if name in _READ_BY_GIT), frozenset())
        folders = Scanner(store, self.root, interest, IgnoreFiles(store, self.root)).scan().folders
        suspects = [".git/info/exclude"]
        for path, folder in folders.items():
            if not folder.ignored:
                suspects += [paths.child(path, name) for name in folder.candidate_files]
        for path in suspects:
            node = store.node(paths.child(self.root, path))
            if node and (node.kind is Kind.OTHER or node.size > LARGEST_FILE):
                cause = f"a {node.kind.value}" if node.kind is Kind.OTHER else f"larger than {LARGEST_FILE >> 20} MiB"
                raise GitError(f"git cannot list the working tree, because {path} is {cause}.")

    def _start(self, *words: str, stdin: int | IO[bytes], errors: int) -> subprocess.Popen[bytes]:
        command = (self._program, *_GUARDS, *words)
        try:
            return subprocess.Popen(
                command, cwd=self.root, env=self._variables, stdin=stdin, stdout=subprocess.PIPE, stderr=errors
            )
        except OSError as error:
            raise GitError(f"{self._program} cannot be started: {error.strerror}.") from None


def _program() -> str:
    """Find git, but never in the current folder, where Windows looks first and the repository could have put one."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise NoRepositoryError("Comparing revisions needs git, and there is none on the PATH. Install it, and try again.")


def _records(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _joined(records: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{record}\0" for record in records))


def _quoted(path: str) -> str:
    """Quote a path for the user's shell. Windows' cmd knows no single quotes, and its paths hold no double ones."""
    return f'"{path}"' if os.name == "nt" else shlex.quote(path)
