"""Saving and undoing, on real files, with failures put into the system's calls."""

import errno
import os
import stat
import sys

import pytest

from whatloads.edits.safe_write import save, undo
from whatloads.errors import SaveError

OLD, NEW = b"old text\r\n", b"new and longer text\xff"
posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, owners and links")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rules").mkdir()
    return tmp_path / "rules"


@pytest.fixture
def file(folder):
    (folder / "a.md").write_bytes(OLD)
    return folder / "a.md"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def fail(monkeypatch, name, code=errno.ENOSPC, calls=None):
    """Makes the numbered calls of `os.<name>` fail, or all of them."""
    real, count = getattr(os, name), 0

    def failing(*args, **options):
        nonlocal count
        count += 1
        if calls is None or count in calls:
            raise OSError(code, os.strerror(code))
        return real(*args, **options)

    monkeypatch.setattr(os, name, failing)


def after_syncing(monkeypatch, action):
    real = os.fsync
    monkeypatch.setattr(os, "fsync", lambda descriptor: (real(descriptor), action()))


def test_save_and_undo(file, folder):
    saved = save(str(file), OLD, NEW)
    assert (saved.path, saved.before, saved.after) == (str(file), OLD, NEW)
    assert contents(folder) == {"a.md": NEW}
    undo(saved)
    assert contents(folder) == {"a.md": OLD}


@posix
def test_a_reader_sees_the_old_file_whole(file):
    with file.open("rb") as reader:
        save(str(file), OLD, NEW)
        assert reader.read() == OLD


def test_the_same_bytes_are_not_written(file):
    os.utime(file, (1e9, 1e9))
    save(str(file), OLD, OLD)
    assert file.stat().st_mtime == 1e9


def test_short_writes_go_on(file, monkeypatch):
    real = os.write
    monkeypatch.setattr(os, "write", lambda descriptor, data: real(descriptor, data[:3]))
    save(str(file), OLD, NEW)
    assert file.read_bytes() == NEW


@posix
def test_mode_and_owner_stay(file):
    if os.geteuid() == 0:
        os.chown(file, 1234, 5678)
    file.chmod(0o2750)
    before = file.stat()
    save(str(file), OLD, NEW)
    after = file.stat()
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)


@posix
def test_an_owner_that_cannot_be_kept_is_no_failure(file, monkeypatch):
    fail(monkeypatch, "chown", errno.EPERM)
    save(str(file), OLD, NEW)
    assert file.read_bytes() == NEW


@pytest.mark.skipif(sys.platform != "linux", reason="Python reads extended attributes only on Linux")
def test_extended_attributes_stay(file):
    try:
        os.setxattr(file, "user.tag", b"red")
    except OSError:
        pytest.skip("this file system has none")
    save(str(file), OLD, NEW)
    assert os.getxattr(file, "user.tag") == b"red"


@posix
def test_a_symbolic_link_stays(file, tmp_path):
    link = tmp_path / "link.md"
    link.symlink_to("rules/a.md")
    saved = save(str(link), OLD, NEW)
    assert link.is_symlink() and file.read_bytes() == NEW
    undo(saved)
    assert link.is_symlink() and file.read_bytes() == OLD


def test_hard_links_stay(file, folder):
    os.link(file, folder / "b.md")
    saved = save(str(file), OLD, NEW)
    assert contents(folder) == {"a.md": NEW, "b.md": NEW}
    undo(saved)
    assert contents(folder) == {"a.md": OLD, "b.md": OLD}


@pytest.mark.parametrize(("name", "call"), [("write", 1), ("write", 2), ("fsync", 1), ("fsync", 2)])
def test_a_failure_in_place_restores_the_file(file, folder, monkeypatch, name, call):
    os.link(file, folder / "b.md")
    fail(monkeypatch, name, calls={call})
    with pytest.raises(SaveError, match="no space left"):
        save(str(file), OLD, NEW)
    assert contents(folder) == {"a.md": OLD, "b.md": OLD}


def test_the_backup_stays_if_it_cannot_be_restored(file, folder, monkeypatch):
    os.link(file, folder / "b.md")
    fail(monkeypatch, "fsync", errno.EIO, calls={2, 3})
    with pytest.raises(SaveError, match="may be damaged") as caught:
        save(str(file), OLD, NEW)
    (backup,) = folder.glob(".*")
    assert backup.name in str(caught.value) and backup.read_bytes() == OLD


@pytest.mark.parametrize(
    ("name", "code", "cause"),
    [
        ("open", errno.EACCES, "its folder cannot be written to"),
        ("open", errno.EROFS, "read-only file system"),
        ("write", errno.ENOSPC, "no space left on device"),
        ("fsync", errno.ENOSPC, "no space left on device"),
        ("chmod", errno.ENOSPC, "no space left on device"),
        ("replace", errno.EACCES, "permission denied"),
    ],
)
def test_a_failure_leaves_all_as_it_was(file, folder, monkeypatch, name, code, cause):
    with monkeypatch.context() as patch, pytest.raises(SaveError) as caught:
        fail(patch, name, code)
        save(str(file), OLD, NEW)
    assert str(caught.value) == f"a.md was not saved: {cause}."
    assert contents(folder) == {"a.md": OLD}


@pytest.mark.parametrize("other", [b"", OLD + b"more", OLD.upper()])
def test_a_changed_file_is_refused(file, folder, other):
    file.write_bytes(other)
    with pytest.raises(SaveError, match="changed on disk"):
        save(str(file), OLD, NEW)
    assert contents(folder) == {"a.md": other}


@pytest.mark.parametrize(("name", "before"), [("a.md", OLD), ("new.md", None)])
def test_a_write_during_the_save_wins(file, folder, monkeypatch, name, before):
    after_syncing(monkeypatch, lambda: (folder / name).write_bytes(b"theirs"))
    with pytest.raises(SaveError, match=r"changed on disk|now exists"):
        save(str(folder / name), before, NEW)
    assert contents(folder) == {"a.md": OLD, name: b"theirs"}


@pytest.mark.parametrize(
    ("name", "before", "cause"),
    [("gone.md", OLD, "deleted"), ("a.md", None, "now exists"), (".", OLD, "regular"), ("a.md/b.md", None, "b.md")],
)
def test_what_is_not_as_expected_is_refused(file, folder, name, before, cause):
    with pytest.raises(SaveError, match=cause):
        save(str(folder / name), before, NEW)
    assert contents(folder) == {"a.md": OLD}


@posix
def test_a_pipe_is_not_opened(folder):
    os.mkfifo(folder / "a.md")
    with pytest.raises(SaveError, match="not a regular file"):
        save(str(folder / "a.md"), OLD, NEW)


def test_a_read_only_file_is_refused(file, folder):
    file.chmod(0o444)
    with pytest.raises(SaveError, match="read-only"):
        save(str(file), OLD, NEW)
    assert contents(folder) == {"a.md": OLD}


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_a_new_file_comes_and_goes_with_its_folders(file, folder, monkeypatch, has_hard_links):
    if not has_hard_links:
        fail(monkeypatch, "link", errno.EPERM)
    new = folder / "x/y/new.md"
    saved = save(str(new), None, NEW)
    assert contents(folder) == {"a.md": OLD, "x": False, "x/y": False, "x/y/new.md": NEW}
    assert stat.S_IMODE(new.stat().st_mode) == stat.S_IMODE(file.stat().st_mode)
    undo(saved)
    assert contents(folder) == {"a.md": OLD}


def test_undo_leaves_a_folder_that_is_now_in_use(folder):
    saved = save(str(folder / "x/y/new.md"), None, NEW)
    (folder / "x/other.md").write_bytes(OLD)
    undo(saved)
    assert contents(folder) == {"x": False, "x/other.md": OLD}


@pytest.mark.parametrize(("name", "call"), [("mkdir", 2), ("write", 1)])
def test_a_failed_new_file_leaves_no_folders(folder, monkeypatch, name, call):
    fail(monkeypatch, name, calls={call})
    with pytest.raises(SaveError, match=r"new\.md was not saved"):
        save(str(folder / "x/y/new.md"), None, NEW)
    assert contents(folder) == {}


@pytest.mark.parametrize(("name", "before"), [("a.md", OLD), ("new.md", None)])
def test_undo_is_refused_after_another_change(file, folder, name, before):
    saved = save(str(folder / name), before, NEW)
    (folder / name).write_bytes(b"theirs")
    with pytest.raises(SaveError, match="not undone: it was changed on disk"):
        undo(saved)
    assert contents(folder) == {"a.md": OLD, name: b"theirs"}
