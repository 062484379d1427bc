import os
import random
import shutil
from pathlib import Path

import pytest
from sandbox import statuses, with_header

from whatloads import paths
from whatloads.disk import tree
from whatloads.disk.disk import Disk
from whatloads.disk.store import Kind, RealStore


def test_links_resolve_as_the_system_resolves_them(box):
    box.write({"a/b/f": "", "a/g": "", "deep": Path("a/b"), "up": Path("deep/../g"), "chain": Path("up")})
    box.write({"loop": Path("loop"), "dead": Path("nowhere"), "whole": box.repo / "a"})
    disk = Disk(RealStore())
    for name in ("deep/f", "up", "chain", "whole/b/f", "deep/missing"):
        assert disk.real(box.path(name)) == os.path.realpath(box.path(name))
    assert [disk.kind(box.path(name)) for name in ("loop", "dead", "nowhere")] == [Kind.LINK, Kind.LINK, None]


def test_the_file_list_knows_which_files_are_links(box):
    box.write({".gitignore": "ignored\n", "a/f": "", "a/link": Path("f"), "up": Path("a"), "ignored": Path("a/f")})
    project, _ = box.ask()
    assert sorted(project.tree().possible_links) == ["a/link", "up"]
    (box.repo / "a/f").unlink()
    box.write({"a/f": Path("nowhere")})
    assert project.changed([box.path("a/f")])
    assert sorted(project.tree().possible_links) == ["a/f", "a/link", "up"]


def test_the_file_list_knows_where_it_leaves_names_out(box):
    box.write({".gitignore": "*.log\n", "whole/f": "", "logs/a.log": "", "inner/.git": "", "inner/f": ""})
    folders = box.ask()[0].tree().folders
    assert [folders[name].differs_from_disk for name in ("whole", "logs", "inner")] == [False, True, True]


def test_paths_are_shown_from_the_root_or_from_home():
    naming = paths.Naming("/home/u/repo", "/home/u")
    shown = {"/home/u/repo/a": "a", "/home/u/repo": ".", "/home/u/repo2/a": "~/repo2/a", "/etc/a": "/etc/a"}
    shown["/home/u/repo/~/a"] = "./~/a"
    for path, name in shown.items():
        assert (naming.show(path), naming.locate(name)) == (name, path)


def test_files_that_steer_agents_are_listed_whatever_git_ignores(box):
    box.write({".gitignore": "*.local.md\nprivate/\nnode_modules/\n.claude/\n"})
    found = ["CLAUDE.local.md", "private/CLAUDE.md", ".claude/rules/deep/a.md"]
    box.write(dict.fromkeys([*found, "private/notes.md", "node_modules/p/CLAUDE.md", "x.local.md"], "text"))
    assert sorted(box.ask()[0].tree().files) == sorted([".gitignore", *found])


def test_a_tree_past_the_limit_is_cut_short_with_a_notice(box, monkeypatch):
    monkeypatch.setattr(tree, "MOST_FILES", 3)
    context = box.write({"CLAUDE.md": "text", **{f"a/b/{n}/f": "" for n in range(9)}}).context()
    assert statuses(context) == {"CLAUDE.md": "loaded"}
    assert [hit.path for hit in context.limits_hit] == [notice.path for notice in context.notices] == ["."]


@pytest.mark.parametrize("agent", ["claude-code", "copilot-vscode", "intent-coding"])
def test_after_any_edit_the_cached_answer_is_a_fresh_scans(box, agent):
    chance = random.Random(7)
    names = ["CLAUDE.md", "AGENTS.md", "a/AGENTS.md", "a/CLAUDE.md", "docs/i.md", ".claude/rules/x/r.md", ".gitignore"]
    names += [".claude/skills/s/SKILL.md", "a/.claude/rules/r.md", "~/.claude/CLAUDE.md", "a/f.ts"]
    texts = ["plain", "", "@docs/i.md", "a/\n", with_header(paths="a/**"), with_header(name="s", description="d")]
    project, scenario = box.ask(agent, attach=["a/f.ts"])
    for _ in range(120):
        project.context(scenario)
        path = Path(box.path(name := chance.choice(names)))
        created = [folder for folder in path.parents if not folder.exists()]
        changed = created[-1] if created else path  # a watcher reports only the topmost new folder
        if chance.random() < 0.15 and path.parent.exists() and path.parent != box.repo:
            shutil.rmtree(changed := path.parent)
        else:
            path.unlink(missing_ok=True)
            box.write({name: chance.choice([*texts, box.repo / "docs/i.md"])})
        project.changed({changed.as_posix()})

        fresh = box.ask(agent, attach=["a/f.ts"])[0]
        assert project.context(scenario) == fresh.context(scenario)
        assert sorted(project.tree().files) == sorted(fresh.tree().files)
