"""After any edits, the live model's answers are a fresh scan's. WHATLOADS_SEEDS=100 makes a longer run."""

import os
import random
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import valid_repository
from sample_agents import SAMPLE_AGENTS
from sandbox import with_header

from whatloads import paths
from whatloads.globs.trial import Draft
from whatloads.live.extras import Extras
from whatloads.live.snapshot import Snapshot
from whatloads.live.worker import Worker

SEEDS = range(int(os.environ.get("WHATLOADS_SEEDS", "1")))
ROUNDS = 8
VALID = valid_repository.files()
NAMES = [*VALID, ".whatloads.toml", "src/CLAUDE.md", "src/.claude/rules/deep/r.md", "build/CLAUDE.md", "lib/b.ts"]
NAMES += ["~/.claude/CLAUDE.md", "~/.agents/skills/two/SKILL.md", *valid_repository.IGNORE_FILES * 3]
FOLDERS = sorted({folder for name in NAMES for folder in paths.upward(paths.parent(name))} - {"", "~"})
TEXTS = ["", "plain", "@docs/imported.md @src/AGENTS.md", "{", with_header(paths="lib/**", applyTo="lib/**")]
IGNORED = ["", "src/", "lib/", ".claude/", "*.md", "*\n!*.ts\n!*/", "docs"]


class Follower:
    def __init__(self, box, agent, watch=False):
        self.project, scenario = box.ask(agent, attach=[valid_repository.ATTACHED], skills=["two"])
        self.snapshot, self.glob_results = Snapshot(), None
        self.worker = Worker(
            self.project,
            lambda new: setattr(self, "snapshot", new),
            lambda new: setattr(self, "glob_results", new),
            watch=watch,
        )
        self.worker.set_extras(Extras(support=True, coverage=True, audit=True))
        self.worker.set_scenario(scenario)
        self.worker.start()

    def settled(self):
        deadline = time.monotonic() + 120
        while not self.worker.is_idle:
            assert time.monotonic() < deadline
            time.sleep(0.002)
        assert "Internal error" not in self.snapshot.error
        return self

    def watched(self):
        tree = self.project.tree()
        return self.project.store.folders_asked() | {paths.join(tree.root, folder) for folder in tree.folders}

    def answers(self):
        snapshot = self.settled().snapshot
        answers = {"error": snapshot.error, "files": sorted(snapshot.tree.files)}
        if not snapshot.error:
            answers |= {"context": snapshot.context, "audit": snapshot.audit, "support": snapshot.support}
            answers |= {"indexed": self.glob_results.index.files, "coverage": self.glob_results.coverage.rules}
        return answers


@contextmanager
def following(box, agent):
    follower = Follower(box, agent)
    try:
        yield follower.settled()
    finally:
        follower.worker.stop()


def remove(path):
    shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)


def cleared(path):
    """Makes room for a new entry. Returns what a watch on folders reports of that: the topmost new name."""
    path = Path(os.path.realpath(path.parent), path.name)
    top = next((folder for folder in reversed(path.parents) if not folder.is_dir()), path)
    remove(top)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path, top


def edit(box, chance):
    """One edit; the real paths that a watch reports."""
    how = chance.choice(["write", "write", "write", "delete", "rename", "link"])
    names = FOLDERS if how != "write" and chance.random() < 0.4 else NAMES
    name, other = chance.choice(names), Path(box.path(chance.choice(names)))
    path, top = cleared(Path(box.path(name)))
    source = Path(os.path.realpath(other.parent), other.name)
    if how == "write":
        odd = (
            IGNORED
            if name.endswith("ignore")
            else ['agents = ["codex"]\nbudget = 9', "x"]
            if name == ".whatloads.toml"
            else TEXTS
        )
        path.write_text(chance.choice([*odd, *[VALID.get(name, odd[0])] * 3]))
    elif how == "link":
        path.symlink_to(os.path.relpath(other, path.parent))
    elif how == "rename" and os.path.lexists(source) and source not in path.parents:
        source.rename(path)
        return [top, source]
    return [top]


@pytest.mark.skipif(os.name == "nt", reason="needs links")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_after_random_edits_every_answer_is_that_of_a_fresh_scan(box, agent, seed):
    chance = random.Random(f"{agent} {seed}")
    box.write({**VALID, ".whatloads.toml": f'agents = ["{agent}"]'})  # or each audit would be of all agents
    with following(box, agent) as follower:
        for _ in range(ROUNDS):
            watched = follower.watched()
            changed = [path for _ in range(chance.randint(1, 5)) for path in edit(box, chance)]
            follower.worker.report_changes({str(path) for path in changed if str(path.parent) in watched})
            with following(box, agent) as fresh:
                expected = fresh.answers()
            for what, answer in follower.answers().items():
                assert answer == expected[what], (what, changed)


def test_an_ignore_line_that_hides_no_file_reaches_the_coverage(box):
    box.write({".claude/rules/r.md": with_header(paths="dist/**"), ".gitignore": "*.log"})
    with following(box, "claude-code") as follower:
        assert follower.glob_results.coverage.rules[0].flag == "dead"
        follower.worker.report_changes({box.write({".gitignore": "dist/"}).path(".gitignore")})
        assert follower.settled().glob_results.coverage.rules[0].flag == "git-ignored"


def test_an_open_edit_learns_of_new_settings(box):
    rule, settings = ".claude/rules/r.md", ".vscode/settings.json"
    box.write({rule: (text := with_header(paths='["src/**"]')), settings: "{}"})

    def readers():
        return {reading.rule.agent for reading in follower.settled().glob_results.trial.by_agent}

    with following(box, "claude-code") as follower:
        follower.worker.set_draft(Draft(rule, text.encode(), "lib/**"))
        assert "copilot-vscode" in readers()
        box.write({settings: '{"chat.instructionsFilesLocations": {".claude/rules": false}}'})
        follower.worker.report_changes({box.path(settings)})
        assert "copilot-vscode" not in readers()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_branch_switch_and_a_deleted_working_directory_under_the_real_watcher(box):
    def git(words):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *words.split()]
        subprocess.run(command, cwd=box.repo, check=True, capture_output=True)

    def becomes(is_right):
        deadline = time.monotonic() + 60
        while not is_right(follower.snapshot):
            assert time.monotonic() < deadline, follower.snapshot.error
            time.sleep(0.01)

    def becomes_a_fresh_scan():
        project, scenario = box.ask(attach=[valid_repository.ATTACHED], skills=["two"])
        fresh = "", project.context(scenario), sorted(project.tree().files)
        becomes(lambda now: now.tree and (now.error, now.context, sorted(now.tree.files)) == fresh)

    box.write(VALID)
    for words in ("init", "checkout -b one", "add -A", "commit -m one", "checkout -b two", "rm -r .claude docs src"):
        git(words)
    box.write({"docs": "a file now", ".claude/rules/new/r.md": "new", "src/deep/CLAUDE.md": "nested"})
    git("add -A")
    git("commit -m two")
    follower = Follower(box, "claude-code", watch=True)
    try:
        for branch in ("one", "two", "one"):
            becomes_a_fresh_scan()
            git(f"checkout {branch}")
        becomes_a_fresh_scan()
        if os.name != "nt":  # Windows does not let go of a watched folder
            shutil.rmtree(box.repo)
            becomes(lambda now: "is gone" in now.error)
    finally:
        follower.worker.stop()
