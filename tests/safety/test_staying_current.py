"""Every change on disk reaches the open app, whether the system reports it or not."""

import os
import time
from pathlib import Path

import pytest
import watchfiles
from following import Follower

from whatloads.disk import watch
from whatloads.disk.checkout import Checkout
from whatloads.live import change_monitor


@pytest.fixture
def follow(box, monkeypatch):
    """Start following with the watch, the periodic check or both."""
    followers = []

    def report_nothing(_folders, stop, **_options):
        yield []
        stop.wait()

    def follow(by="both"):
        monkeypatch.setattr(change_monitor, "POLL_SECONDS", 1000 if by == "watch" else 0.05)
        monkeypatch.setattr(change_monitor, "_COARSEST_CLOCK", 0.02)
        if by == "check":
            monkeypatch.setattr(watch, "_batches", report_nothing)
        followers.append(Follower(box))
        return followers[-1]

    yield follow
    for follower in followers:
        follower.worker.stop()


def append(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a") as file:
        file.write(text)


@pytest.mark.parametrize("other_name", ["../far/away/rules.md", "docs/rules.md"])
def test_an_edit_through_a_hard_link_made_later(box, follow, other_name):
    box.write({"CLAUDE.md": "first", "docs/keep": "", "../far/away/keep": ""})
    follower = follow()
    os.link(box.path("CLAUDE.md"), box.path(other_name))
    for text in (" second", " third"):
        append(box.path(other_name), text)
        follower.sees(text)


def test_a_file_system_that_reports_nothing(box, follow):
    box.write({"CLAUDE.md": "first", "src/a.ts": "", "src/.gitignore": ""})
    follower = follow("check")
    box.write({"CLAUDE.md": "other", "src/new/b.ts": ""})
    follower.sees("other")
    follower.until(lambda snapshot: "src/new/b.ts" in snapshot.tree.files)
    append(box.path("src/.gitignore"), "a.ts\n")
    follower.until(lambda snapshot: "src/a.ts" not in snapshot.tree.files)


@pytest.mark.parametrize("by", ["watch", "check"])
@pytest.mark.parametrize("ignore_file", [".git/info/exclude", "~/.config/git/ignore"])
def test_an_ignore_file_of_gits_own(clone, box, follow, by, ignore_file):
    box.write({"scratch.txt": ""})
    follower = follow(by)
    assert "scratch.txt" in follower.snapshot.tree.files
    append(box.path(ignore_file), "scratch.txt\n")
    follower.until(lambda snapshot: "scratch.txt" not in snapshot.tree.files)
    clone.git("add", "-f", "scratch.txt")
    follower.until(lambda snapshot: "scratch.txt" in snapshot.tree.files)


def test_other_files_in_the_git_folder_cause_no_refresh(clone, box, follow, monkeypatch):
    clone.commit({"CLAUDE.md": "first"})
    follower = follow()
    time.sleep(0.5)  # the checks after the start may still read the new files again
    before, refreshes = follower.snapshot, []
    monkeypatch.setattr(Checkout, "refresh", lambda self: refreshes.append(self))
    for name in ("FETCH_HEAD", "index.lock", "info/refs", "objects/aa/bb"):
        box.write({f".git/{name}": "x"})
    time.sleep(0.5)
    assert follower.snapshot is before
    assert refreshes == []


@pytest.mark.parametrize("most_in_process", [0, 10_000], ids=["in a child", "in this process"])
def test_the_watch_outlasts_branch_switches(clone, box, follow, monkeypatch, most_in_process):
    monkeypatch.setattr(watch, "MOST_IN_PROCESS", most_in_process)
    clone.commit({"CLAUDE.md": "first"})
    clone.git("checkout", "-b", "big")
    clone.commit({f"m/d{number}/a.ts": "" for number in range(400)})
    follower = follow("watch")
    for branch in ("main", "big") * 8:
        clone.git("checkout", branch)
        assert follower.snapshot.watch_error == ""
    follower.until(lambda snapshot: snapshot.tree.file_count == 401)
    time.sleep(1)  # so that what follows is seen by the watch, not by the check after its start
    box.write({"m/d399/b.ts": ""})
    follower.until(lambda snapshot: "m/d399/b.ts" in snapshot.tree.files)


def test_folders_that_vanish_at_every_start_are_no_failure(box, follow, monkeypatch):
    errors, real_watch = [FileNotFoundError()] * 5, watchfiles.watch

    def watch_or_raise(*folders, **options):
        if errors:
            raise errors.pop()
        return real_watch(*folders, **options)

    monkeypatch.setattr(watchfiles, "watch", watch_or_raise)
    follower = follow("watch")
    box.write({"CLAUDE.md": "after"})
    assert follower.sees("after").watch_error == ""


def test_watchfiles_polls_when_the_user_asks(box, follow, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "true")
    box.write({"CLAUDE.md": "first", "../far/keep": ""})
    os.link(box.path("CLAUDE.md"), box.path("../far/link"))
    os.utime(box.path("CLAUDE.md"), (0, 0))  # polling compares whole seconds
    follower = follow("watch")
    time.sleep(1)
    append(box.path("../far/link"), " second")
    follower.sees("second")


def test_polling_copes_with_broken_links(box, follow, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "true")
    box.write({"CLAUDE.md": "first", "loop": Path("."), "self": Path("self"), "dangling": Path("gone")})
    follower = follow()
    for text in ("second", "third"):
        box.write({"CLAUDE.md": text})
        follower.sees(text)
