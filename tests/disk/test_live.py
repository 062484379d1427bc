"""The watcher, on a real folder. Each wait ends as soon as the answer is right; its limit is no measure of speed."""

import os
import shutil
from pathlib import Path

import pytest
from following import Follower
from sandbox import statuses

from whatloads.disk import watch
from whatloads.live import change_monitor


@pytest.fixture(params=["in this process", "in a child", "as a whole tree"])
def follow(request, box, monkeypatch):
    if watch.WATCHES_WHOLE_TREES and request.param != "as a whole tree":
        pytest.skip("only Linux watches folder by folder")
    monkeypatch.setattr(change_monitor, "POLL_SECONDS", 1000)  # the periodic check would hide a fault of the watch
    monkeypatch.setattr(watch, "WATCHES_WHOLE_TREES", request.param == "as a whole tree")
    if request.param == "in a child":
        monkeypatch.setattr(watch, "MOST_IN_PROCESS", 0)
    followers = []
    yield lambda: followers.append(Follower(box)) or followers[-1]
    for follower in followers:
        follower.worker.stop()


def test_repeated_atomic_saves(box, follow):
    box.write({"CLAUDE.md": "first"})
    follower = follow()
    for text in ("second", "third and longer"):
        box.write({"CLAUDE.md.tmp": text})
        os.replace(box.path("CLAUDE.md.tmp"), box.path("CLAUDE.md"))
        snapshot = follower.sees(text)
    assert snapshot.changes.files == {"CLAUDE.md": 2}
    assert snapshot.watch_error == ""


def test_folders_that_come_go_and_come_again(box, follow):
    follower = follow()
    for text in ("one", "two"):
        box.write({".claude/rules/a/b/r.md": f"rule {text}"})
        follower.sees(f"rule {text}")
        box.write({".claude/rules/a/b/r.md": f"edit {text}"})
        follower.sees(f"edit {text}")
        shutil.rmtree(box.path(".claude"))
    follower.until(lambda snapshot: not snapshot.context.files)


def test_the_file_list_follows(box, follow):
    box.write({"src/deep/a.ts": ""})
    follower = follow()
    box.write({"src/deep/b.ts": "", "src/new/CLAUDE.md": "nested"})
    follower.until(lambda snapshot: "src/deep/b.ts" in snapshot.tree.files)
    follower.until(lambda snapshot: statuses(snapshot.context) == {"src/new/CLAUDE.md": "waiting"})
    box.write({".gitignore": "deep/"})
    follower.until(lambda snapshot: "src/deep/a.ts" not in snapshot.tree.files)


def test_imports_link_targets_settings_and_home(box, follow):
    box.write(
        {"../elsewhere/team.md": "linked @~/notes/mine.md", "~/.claude/CLAUDE.md": box.root / "elsewhere/team.md"}
    )
    follower = follow()
    box.write({"~/notes/mine.md": "imported"})
    follower.sees("imported")
    box.write({"../elsewhere/team.md": "target edited"})
    follower.sees("target edited")
    box.write({"~/.claude/settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md"]}'})
    follower.until(lambda snapshot: statuses(snapshot.context) == {"~/.claude/CLAUDE.md": "excluded"})


def test_a_name_that_is_not_utf8_does_not_end_the_watch(box, follow):
    follower = follow()
    try:
        Path(os.fsdecode(os.fsencode(box.repo) + b"/bad\xff")).write_text("")
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only UTF-8 names")
    box.write({"CLAUDE.md": "after"})
    assert follower.sees("after").watch_error == ""


def test_a_failed_watch_falls_back_to_a_timer_and_comes_back(box, monkeypatch):
    def refuse(*_):
        if limit_is_reached:
            raise OSError("watch limit reached")
        return batches(*_)

    limit_is_reached, batches = True, watch._batches
    monkeypatch.setattr(watch, "_batches", refuse)
    monkeypatch.setattr(change_monitor, "POLL_SECONDS", 0.05)
    box.write({"CLAUDE.md": "before", "src/a.ts": ""})
    follower = Follower(box)
    assert follower.until(lambda snapshot: snapshot.watch_error).watch_error == "watch limit reached"
    box.write({"CLAUDE.md": "after", "src/b.ts": ""})
    follower.sees("after")
    follower.until(lambda snapshot: "src/b.ts" in snapshot.tree.files)
    limit_is_reached = False
    follower.until(lambda snapshot: not snapshot.watch_error)
    monkeypatch.setattr(change_monitor, "POLL_SECONDS", 1000)
    box.write({"CLAUDE.md": "watched again"})
    follower.sees("watched again")
    follower.worker.stop()


def test_a_fault_on_disk_keeps_the_last_answer_and_heals(box, follow):
    box.write({"CLAUDE.md": "text"})
    follower = follow()
    box.write({".whatloads.toml": "agnets = []"})
    assert "text" in follower.until(lambda snapshot: "agnets" in snapshot.error).context.prompt
    os.remove(box.path(".whatloads.toml"))
    follower.until(lambda snapshot: not snapshot.error)
