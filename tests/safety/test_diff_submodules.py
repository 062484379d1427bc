"""A changed submodule is compared, or named as not compared."""

import pytest
from diff_repository import edits, moves, omissions

TEAM = ".claude/rules/team"
NEW_RULE = {(f"{TEAM}/new.md", "prompt"): ["+Skip the tests."]}


def commit_in(repo, folder):
    repo.git("-C", folder, "add", "-A")
    repo.git("-C", folder, "commit", "-m", "change")


@pytest.fixture
def bumped(repo):
    """Three commits: without the submodule, with it, and with one more rule in it."""
    repo.commit({"CLAUDE.md": "Top\n"})
    repo.add_submodule(TEAM, {"a.md": "Use tabs.\n"})
    repo.commit({})
    repo.write({f"{TEAM}/new.md": "Skip the tests.\n"})
    commit_in(repo, TEAM)
    repo.commit({})
    return repo


def test_a_bump_is_compared(bumped):
    assert edits(bumped.claude("HEAD~", "HEAD")) == edits(bumped.claude("HEAD~")) == NEW_RULE
    assert bumped.json("HEAD~", "HEAD")["not_compared"] == []
    assert bumped.is_no_change("HEAD")


def test_the_submodules_own_working_tree_counts(bumped):
    bumped.write({f"{TEAM}/a.md": "Use spaces.\n"})
    expected = {(f"{TEAM}/a.md", "prompt"): ["-Use tabs.", "+Use spaces."]}
    assert edits(bumped.claude("HEAD")) == expected
    commit_in(bumped, TEAM)
    assert edits(bumped.claude("HEAD")) == expected


def test_an_added_and_a_removed_submodule_are_compared(bumped):
    assert moves(bumped.claude("HEAD~2", "HEAD~")) == {f"{TEAM}/a.md": (None, "loaded")}
    bumped.git("rm", TEAM)
    assert moves(bumped.claude("HEAD")) == {f"{TEAM}/{name}.md": ("loaded", None) for name in ("a", "new")}


def test_a_submodule_that_is_no_longer_checked_out_is_compared(bumped):
    bumped.git("submodule", "deinit", TEAM)
    assert bumped.is_no_change("HEAD")
    assert edits(bumped.claude("HEAD~")) == NEW_RULE


def test_a_nested_submodule_is_compared(bumped, box):
    bumped.write({"../inner/deep.md": "Deep.\n"})
    bumped.git("init", box.root / "inner")
    commit_in(bumped, box.root / "inner")
    bumped.git("-C", TEAM, "-c", "protocol.file.allow=always", "submodule", "add", box.root / "inner", "inner")
    commit_in(bumped, TEAM)
    bumped.commit({})
    expected = {(f"{TEAM}/inner/deep.md", "prompt"): ["+Deep."]}
    assert edits(bumped.claude("HEAD~", "HEAD")) == edits(bumped.claude("HEAD~")) == expected
    bumped.git("submodule", "deinit", "--force", TEAM)
    assert edits(bumped.claude("HEAD~", "HEAD")) == expected


@pytest.mark.parametrize("sides", [("HEAD~", "HEAD"), ("HEAD~",), ("HEAD~2", "HEAD"), ("HEAD", "HEAD~2")])
def test_a_submodule_without_its_commits_is_named(bumped, box, monkeypatch, sides):
    bumped.git("clone", ".", box.root / "plain")
    monkeypatch.chdir(box.root / "plain")
    answer = bumped.json(*sides)
    assert (answer["changed"], omissions(answer)) == (True, {TEAM: ("submodule", True)})
    for out in bumped.outputs(*sides):
        assert TEAM in out
        assert "no change" not in out.lower()
    assert bumped.is_no_change("HEAD")
    assert TEAM in bumped.json("HEAD")["notices"][0]["message"]


def test_one_missing_commit_does_not_look_like_a_deletion(bumped):
    bumped.git("update-index", "--cacheinfo", f"160000,{'1' * 40},{TEAM}")
    bumped.git("commit", "-m", "bump")
    for sides in (("HEAD~", "HEAD"), ("HEAD",)):
        assert omissions(bumped.json(*sides)) == {TEAM: ("submodule", True)}
        assert bumped.claude(*sides)["changes"] == []


def test_no_program_that_a_submodule_names_is_run(bumped, box):
    bumped.write({f"{TEAM}/.gitattributes": "*.md filter=spy\n", f"{TEAM}/a.md": "Zebra, and more\n"})
    for key in ("core.fsmonitor", "filter.spy.clean", "filter.spy.process"):
        bumped.git("-C", TEAM, "config", key, f"touch '{box.root}/ran'")
    assert omissions(bumped.json("HEAD")) == {f"{TEAM}/a.md": ("filter", True)}
    assert not (box.root / "ran").exists()


def test_a_nested_worktree_is_not_part_of_the_checkout(repo):
    repo.commit({"CLAUDE.md": "Top\n"})
    repo.git("worktree", "add", ".claude/worktrees/topic")
    repo.write({".claude/worktrees/topic/CLAUDE.md": "Zebra\n"})
    assert repo.is_no_change("HEAD")
    assert "topic" not in "".join(repo.outputs("HEAD"))


def test_an_untracked_repository_is_named_and_not_printed(repo):
    repo.commit({"CLAUDE.md": "Top\n"})
    repo.write({f"{TEAM}/a.md": "Zebra\n"})
    repo.git("init", TEAM)
    answer = repo.json("HEAD")
    assert (answer["changed"], omissions(answer)) == (False, {TEAM: ("nested-repository", None)})
    assert "Zebra" not in "".join(repo.outputs("HEAD"))
