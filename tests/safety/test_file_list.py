"""git decides which files belong to the project."""

import os
import random
import shlex
import shutil
from pathlib import Path

import pytest
from sandbox import with_header

from whatloads.globs.rules import index_of

CLAUDE = ("--agent", "claude-code")
FOLDERS = ["a", "b", "Obj", ":x", "é", ".claude"]
NAMES = ["x.log", "y.c", "keep.log", "a1.cs", "CLAUDE.md", "s p", ":(top)z", "[a].c", "*"]
LINES = [
    *("a", "b/", "/a", "a/b", "**/b", "*.log", "!keep.log", "[Oo]bj/", "OBJ/", "a/**", "a/**/y.c", "!a", "*.?", "x*"),
    *("*/b", "!*.c", "b/*", "[!a]", "[z-a]", "!", "#a", "a[[:digit:]].cs", "*", "!*/", "é", ".claude/", "*.md", "\\*"),
]


def listed(project):
    tree = project.tree()
    return sorted(set(tree.files) - tree.ignored_files)


def fresh_list(clone):
    return listed(clone.box.ask()[0])


def gits_list(clone):
    def names(*flags):
        return set(clone.git("ls-files", "-z", *flags).split("\0")[:-1])

    everything = names("--cached", "--others", "--exclude-standard") - names("--deleted")
    return sorted(path for path in everything if not path.endswith("/"))


def random_file(chance):
    return "/".join([*chance.choices(FOLDERS, k=chance.randint(0, 3)), chance.choice(NAMES)])


def random_ignore_file(chance):
    text = chance.choice(["\n", "\r\n"]).join(chance.sample(LINES, 3))
    return text.encode(chance.choice(["utf-8", "utf-8", "utf-8", "utf-8-sig", "utf-16"]))


def random_ignore_place(chance):
    return chance.choice([".gitignore", "a/.gitignore", "b/a/.gitignore", ".git/info/exclude", "~/.config/git/ignore"])


@pytest.mark.parametrize("seed", range(int(os.environ.get("WHATLOADS_SEEDS", 25))))
def test_the_file_list_equals_gits_at_first_and_after_each_change(clone, seed):
    chance = random.Random(seed)
    files = sorted({random_file(chance) for _ in range(40)})
    clone.write(dict.fromkeys(files, "text"))
    clone.write({random_ignore_place(chance): random_ignore_file(chance) for _ in range(3)})
    clone.write({"link": Path("a"), "Obj/.gitignore": Path("../.gitignore")})
    clone.git("config", "core.ignoreCase", chance.choice(["true", "false"]))
    clone.git("--literal-pathspecs", "add", "--force", *chance.sample(files, 10))
    clone.git("commit", "-m", "some")
    if chance.random() < 0.3:
        clone.git("worktree", "add", "--detach", "b/tree")
    if chance.random() < 0.3:
        clone.git("init", "a/nested")
        clone.write({"a/nested/f.c": ""})
    project = clone.box.ask()[0]
    assert listed(project) == gits_list(clone)

    for _ in range(6):
        action = chance.choice(["create", "delete", "ignore", "add"])
        name = random_ignore_place(chance) if action == "ignore" else random_file(chance)
        path = Path(clone.box.path(name))
        new_folders = [folder for folder in path.parents if not folder.exists() and clone.box.repo in folder.parents]
        changed = {(new_folders[-1] if new_folders else path).as_posix()}
        if action == "delete":
            path.unlink(missing_ok=True)
        else:
            clone.write({name: random_ignore_file(chance)})
        if action == "add":
            clone.git("--literal-pathspecs", "add", "--force", name)
            changed.add(clone.box.path(".git/index"))
        project.changed(changed)
        assert listed(project) == gits_list(clone), (action, name)


def test_a_tracked_file_counts_though_an_ignore_file_names_it(clone):
    rule = with_header("Keep it tidy. " * 300, paths='"**/*.gen.ts"')
    clone.write({".gitignore": "*.gen.ts\n", "src/a.gen.ts": "x", "src/b.gen.ts": "x", ".claude/rules/gen.md": rule})
    clone.git("add", "--force", "src/a.gen.ts")
    result = clone.json("check", *CLAUDE, "--budget", 200)
    assert [finding["code"] for finding in result["findings"]] == ["over-budget"]
    assert result["costs"][0]["attachment"] == "src/a.gen.ts"


def test_ignored_instruction_files_are_still_found(clone):
    private = ["CLAUDE.local.md", "scratch/CLAUDE.md", ".claude/rules/deep/a.md"]
    clone.write({"~/.config/git/ignore": "*.local.md\nscratch/\n.claude/\n", "scratch/a.py": ""})
    tree = clone.write(dict.fromkeys(private, "text")).ask()[0].tree()
    assert sorted(tree.files) == sorted(tree.ignored_files) == sorted(private)
    assert index_of(tree).files == []


def test_a_linked_worktree_follows_info_exclude_and_lists_no_dot_git(clone):
    clone.commit({"a.ts": "", ".git/info/exclude": "scratch/\n"})
    clone.git("worktree", "add", "../other")
    clone.write({"../other/scratch/b.ts": ""})
    project = clone.box.ask(start="../other")[0]
    assert project.tree().files == ["a.ts"]
    assert clone.box.path(".git/info/exclude") in project.tree().git_files


@pytest.mark.parametrize("ignored", ["", ".claude/worktrees/"])
def test_a_nested_worktree_changes_no_result(clone, ignored):
    clone.commit({"CLAUDE.md": "Top\n@style.md\n", "style.md": "Tabs\n" * 50, "web/CLAUDE.md": "Web", "web/a.ts": ""})
    clone.write({".git/info/exclude": ignored})
    before = clone.run("check", "--budget", 9999), clone.run("show", *CLAUDE)
    clone.git("worktree", "add", ".claude/worktrees/x")
    assert (clone.run("check", "--budget", 9999), clone.run("show", *CLAUDE)) == before


def test_a_submodule_follows_its_own_index_and_ignore_files(clone):
    clone.write({".gitignore": "*.ts\n"})
    clone.add_submodule("lib", {"a.ts": "", ".gitignore": "*.log\n"})
    clone.write({"lib/b.ts": "", "lib/c.log": "", "d.log": ""})
    assert fresh_list(clone) == [".gitignore", ".gitmodules", "d.log", "lib/.gitignore", "lib/a.ts", "lib/b.ts"]


def test_a_sparse_checkout_lists_all_files_and_names_the_instruction_files_that_it_lacks(clone):
    clone.commit({".claude/rules/api.md": with_header(paths="api/**"), "api/v1/a.ts": "", "web/b.ts": ""})
    clone.commit({"api/CLAUDE.md": "text"})
    everything = fresh_list(clone)
    clone.git("sparse-checkout", "set", "web", ".claude")
    assert fresh_list(clone) == everything
    result = clone.json("check", *CLAUDE)
    assert result["findings"] == []
    assert ["api/CLAUDE.md" in notice["message"] for notice in result["notices"]] == [True]


@pytest.mark.parametrize("pattern", ["dist/**", "dist/new/*.js", "link/dist/*.js", "a/../../x/*", ":(x)/a\0"])
def test_asking_about_a_path_that_is_not_there_leaves_git_in_charge(clone, pattern):
    clone.commit({"a/f": "", "link": Path("a"), "~/.config/git/ignore": "dist/\n"})
    project = clone.box.ask()[0]
    expected = "dist/" if pattern.startswith("dist") else None
    assert project.tree().ignored_part(pattern.rpartition("/")[0], is_folder=True) == expected
    assert project.checkout.is_known_to_git


def test_nothing_that_the_repository_configures_is_run(clone):
    clone.commit({"CLAUDE.md": "text", ".gitattributes": "* filter=x diff=x\n"})
    for key in ("core.fsmonitor", "core.pager", "filter.x.clean", "filter.x.process", "diff.x.textconv"):
        clone.git("config", key, f"touch {clone.box.path('~/ran')} #")
    clone.write({"CLAUDE.md": "edited", "new.ts": ""})
    for command in (["show"], ["check"], ["report", "-o", "../r.html"], ["diff", "HEAD"]):
        assert clone.run(*command, *CLAUDE).code == 0
    assert not Path(clone.box.path("~/ran")).exists()


def test_without_git_the_ignore_files_decide(clone, monkeypatch):
    clone.commit({".gitignore": "dist/\n", "dist/a.js": "", "b.js": ""})
    monkeypatch.setenv("PATH", "")
    project = clone.box.ask()[0]
    assert (listed(project), project.file_list_notices()) == ([".gitignore", "b.js"], [])


def test_a_gitignore_that_blocks_git_is_named(clone):
    clone.write({"a/f.ts": ""})
    os.mkfifo(clone.box.path("a/.gitignore"))
    project = clone.box.ask()[0]
    assert "a/f.ts" in listed(project)
    assert "a/.gitignore" in project.file_list_notices()[0].text


def test_the_advice_for_another_users_repository_can_be_pasted_into_a_shell(clone, monkeypatch):
    clone.commit({"CLAUDE.md": "text"})
    odd = clone.box.root / "it's $(here)"
    shutil.copytree(clone.box.repo, odd)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    result = clone.run("check", odd)
    assert result.code == 0
    assert shlex.split(result.err.partition("safe.directory")[2]) == [str(odd)]
