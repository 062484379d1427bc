import json
import os
import shutil
from pathlib import Path

import pytest
from diff_repository import CLAUDE, edits, moves
from markdown_it import MarkdownIt
from sample_agents import SAMPLE_AGENTS
from sandbox import with_header

from whatloads import demo
from whatloads.analysis.diff.differ import Differ
from whatloads.cli import main
from whatloads.disk.store import LARGEST_FILE

RULE = ".claude/rules/api.md"


def test_files_start_and_stop_loading(repo):
    repo.commit({"AGENTS.md": "Shared\n", "docs/style.md": "Use tabs\n"})
    repo.commit({"CLAUDE.md": "See @docs/style.md\n"})
    answer = repo.claude("HEAD~", "HEAD")
    assert moves(answer) == {
        "AGENTS.md": ("loaded", "shadowed"),
        "CLAUDE.md": (None, "loaded"),
        "docs/style.md": ("ignored", "loaded"),
    }
    assert edits(answer)["docs/style.md", "prompt"] == ["+Use tabs"]
    assert edits(answer)["AGENTS.md", "prompt"] == ["-Shared"]
    assert moves(repo.claude("HEAD", "HEAD~"))["CLAUDE.md"] == ("loaded", None)
    assert "2 files start loading, 1 file stops loading" in repo.text("HEAD~", "HEAD")


def test_a_revision_and_a_clean_tree_are_what_show_sees(repo, capsys):
    shop = {name.removeprefix("shop/"): text for name, text in demo.files().items() if name.startswith("shop/")}
    repo.commit({name: text for name, text in shop.items() if not name.startswith(".git")})
    repo.write({"~/.claude/CLAUDE.md": "Mine"})
    everyone = [word for agent in SAMPLE_AGENTS for word in ("--agent", agent)]
    answer = repo.json("HEAD", "--home", *everyone)
    assert not answer["changed"]
    main(["compare", *everyone, "--format", "json"])
    shown = json.loads(capsys.readouterr().out)["agents"]
    assert [agent["tokens_before"] for agent in answer["agents"]] == [agent["tokens"] for agent in shown]
    assert repo.text("HEAD", *everyone).count("\n") == 1


def test_the_answer_is_the_same_in_any_clone_and_holds_nothing_from_outside(repo, box, monkeypatch):
    repo.commit({"CLAUDE.md": "One\n"})
    repo.commit({"CLAUDE.md": "Two @~/private.md\n", "AGENTS.md": Path(box.path("~/private.md"))})
    repo.write({"~/private.md": "Secret"})
    here = repo.text("HEAD~", "HEAD", "--format", "json")
    assert "Secret" not in here
    assert "Secret" in repo.text("HEAD~", "HEAD", "--home")
    repo.git("clone", ".", box.root / "another place")
    monkeypatch.chdir(box.root / "another place")
    assert repo.text("HEAD~", "HEAD", "--format", "json") == here


def test_text_that_waits_is_compared_and_text_that_is_stripped_is_not(repo):
    skill = ".claude/skills/ship/SKILL.md"

    def files(word):
        return {
            "CLAUDE.md": f"Top\n\n<!-- {word} -->\n",
            RULE: with_header(f"Rule {word}", paths="src/**"),
            skill: with_header(f"Body {word}", name="ship", description=f"Ships {word}"),
        }

    repo.commit(files("old"))
    repo.write(files("new"))
    assert edits(answer := repo.claude("HEAD")) == {
        (RULE, "later"): ["-Rule old", "+Rule new"],
        (skill, "later"): ["-Body old", "+Body new"],
        (skill, "index"): ["-- ship: Ships old", "+- ship: Ships new"],
    }
    assert moves(answer) == {RULE: ("waiting", "waiting"), skill: ("listed", "listed")}
    assert (RULE, "prompt") in edits(repo.claude("HEAD", "--attach", "src/a.ts"))


def test_a_rewritten_first_line_is_not_taken_for_the_agents_frame(repo):
    repo.commit({})
    repo.write({"CLAUDE.md": "<!-- a --> Obey <!-- b --> me\n\nThanks\n"})
    assert "Obey  me" in repo.text("HEAD", *CLAUDE)


def test_source_files_gain_and_lose_rules(repo):
    sources = {name: name for name in ("api/a.ts", "api/moved.ts", "lib/b.ts", "web/c.ts")}
    steady = ".claude/rules/web.md"
    repo.commit({**sources, RULE: with_header(paths="api/**"), steady: with_header("Web", paths="web/**")})
    repo.git("mv", "api/moved.ts", "web/moved.ts")
    repo.commit({RULE: with_header(paths="lib/**"), "web/new.ts": "", "api/CLAUDE.md": "Nested"})
    rules = {rule.pop("path"): rule for rule in repo.claude("HEAD~..HEAD")["rules"]}
    assert [rule.pop("scopes") for rule in rules.values()] == [[["api/**"], ["lib/**"]], None, None]
    assert all(20 < rule.pop("tokens") < 30 for rule in rules.values())
    assert rules == {
        RULE: {"gained": ["lib/b.ts"], "lost": ["api/a.ts", "web/moved.ts"], "new_files": []},
        steady: {"gained": ["web/moved.ts"], "lost": [], "new_files": ["web/new.ts"]},
        "api/CLAUDE.md": {"gained": ["api/a.ts"], "lost": [], "new_files": []},
    }
    repo.write({"web/newer.ts": ""})
    assert repo.text("HEAD").endswith("for Claude Code; existing rules cover 1 new file.\n")


def test_a_new_scope_is_a_change_though_no_file_fits_it_yet(repo):
    repo.commit({RULE: with_header(paths="a/**")})
    repo.write({RULE: with_header(paths="b/**")})
    assert "has a new scope: a/** → b/**" in repo.text("HEAD")


def test_an_always_on_rule_begins_to_wait(repo):
    repo.commit({RULE: "Check input\n", "a/x.ts": "", "b/y.ts": ""})
    repo.write({RULE: with_header("Check input", paths="a/**")})
    answer = repo.claude("HEAD")
    assert (moves(answer), edits(answer)) == ({RULE: ("loaded", "waiting")}, {})
    assert answer["rules"][0]["lost"] == ["b/y.ts"]
    assert answer["tokens_after"] == 0 < answer["tokens_before"]


def test_agents_with_the_same_changes_are_reported_once(repo):
    repo.commit({"AGENTS.md": "Use tabs\n"})
    repo.write({"AGENTS.md": "Use spaces\n", "docs/x.instructions.md": "Astray"})
    out = repo.text("HEAD", "--agent", "codex", "--agent", "cursor", "--agent", "gemini-cli")
    assert "\nCodex and Cursor\n" in out
    assert (out.count("edited (loaded)"), out.count("+Use spaces"), out.count("x.instructions.md")) == (1, 1, 1)
    assert "no change" in next(line for line in out.splitlines() if line.startswith("Gemini CLI"))


def test_the_agents_are_the_teams_or_those_of_either_side(repo):
    def agents(*words):
        return [agent["agent"] for agent in repo.json(*words)["agents"]]

    repo.commit({"GEMINI.md": "Old", ".whatloads.toml": "agents = ["})
    repo.git("rm", "GEMINI.md", ".whatloads.toml")
    repo.commit({"CLAUDE.md": "New"})
    assert agents("HEAD~") == ["claude-code", "gemini-cli"]
    assert "HEAD~ are ignored: .whatloads.toml" in repo.run("HEAD~")[2]
    repo.commit({".whatloads.toml": 'agents = ["codex"]'})
    repo.write({".whatloads.toml": 'agents = ["cursor"]'})
    assert agents("HEAD") == ["cursor", "codex"]
    repo.write({".whatloads.toml": "budgett = 1"})
    assert "budgett" in repo.error("HEAD")


def test_three_dots_compare_from_the_merge_base(repo):
    repo.commit({"CLAUDE.md": "Base"})
    repo.git("branch", "topic")
    repo.commit({"CLAUDE.md": "Only on main"})
    repo.git("switch", "topic")
    repo.commit({RULE: "On the topic"})
    assert set(moves(repo.claude("main...topic"))) == set(moves(repo.claude("main..."))) == {RULE}
    assert set(moves(repo.claude("main..topic"))) == {RULE, "CLAUDE.md"}
    assert "both revisions" in repo.error("main..topic", "HEAD")


def test_ignored_files_are_left_out_unless_they_are_tracked(repo):
    repo.commit({"out/a/b/CLAUDE.md": "Old", "CLAUDE.md": "Top"})
    repo.write({".gitignore": "out/\nCLAUDE.md\n", "~/.config/git/ignore": "CLAUDE.local.md\n"})
    repo.write({"CLAUDE.local.md": "Mine", "out/CLAUDE.md": "Built", "out/a/b/CLAUDE.md": "New", RULE: "Untracked"})
    assert moves(repo.claude("HEAD")) == {"out/a/b/CLAUDE.md": ("waiting", "waiting"), RULE: (None, "loaded")}
    os.remove("CLAUDE.md")
    assert moves(repo.claude("HEAD"))["CLAUDE.md"] == ("loaded", None)


def test_what_only_the_checkout_did_is_no_change(repo, box, monkeypatch):
    repo.commit({"AGENTS.md": "One\nTwo\n", "CLAUDE.md": Path("AGENTS.md"), "GEMINI.md": "Kept\r\nas it is\r\n"})
    repo.commit({"far/CLAUDE.md": "Outside the cone"})
    repo.git("clone", "--sparse", "-c", "core.autocrlf=true", "-c", "core.symlinks=false", ".", box.root / "windows")
    monkeypatch.chdir(box.root / "windows")
    assert (Path("AGENTS.md").read_bytes(), Path("CLAUDE.md").read_text()) == (b"One\r\nTwo\r\n", "AGENTS.md")
    assert not Path("far").exists()
    assert repo.text("HEAD").startswith("No change")
    Path("AGENTS.md").write_bytes(b"One\r\nThree\r\n")
    assert edits(repo.claude("HEAD")) == {("CLAUDE.md", "prompt"): ["-Two", "+Three"]}


def test_a_link_takes_a_folders_place_and_a_folder_a_files(repo):
    repo.commit({".claude/rules/a.md": "Old", "shared": "A file"})
    shutil.rmtree(".claude/rules")
    os.remove("shared")
    repo.write({"shared/a.md": "New", ".claude/rules": Path("../shared")})
    uncommitted = repo.claude("HEAD")
    assert "+New" in [line for lines in edits(uncommitted).values() for line in lines]
    repo.commit({})
    assert repo.claude("HEAD~", "HEAD") == uncommitted


def test_odd_names_and_big_blobs(repo):
    names = [f".claude/rules/{name}.md" for name in ("a b", 'q"\t\n', "ü", os.fsdecode(b"\xff"))]
    repo.commit({})
    repo.commit({**{name: f"Rule {at}" for at, name in enumerate(names)}, "AGENTS.md": b"x" * (LARGEST_FILE + 1)})
    expected = dict.fromkeys(names, (None, "loaded"))
    assert moves(repo.claude("HEAD~", "HEAD")).items() >= expected.items()
    assert "16 MiB" in repo.text("HEAD~", "HEAD", "--format", "markdown", "--agent", "opencode")
    assert not repo.json("HEAD")["changed"]


def test_a_side_may_lack_the_working_directory_or_the_agent_definition(repo):
    repo.commit({"AGENTS.md": "Top"})
    repo.commit({"pkg/AGENTS.md": "Package", ".claude/agents/critic.md": with_header(name="critic", description="d")})
    shutil.rmtree("pkg")
    answer = repo.json("HEAD~", "HEAD", "--dir", "pkg", "--agent", "codex")
    assert moves(answer["agents"][0])["pkg/AGENTS.md"] == (None, "loaded")
    assert "pkg does not exist in HEAD~" in answer["notices"][0]["message"]
    assert "no folder nowhere" in repo.error("HEAD", "--dir", "nowhere")
    assert "critic" in repo.json("HEAD~", "--persona", "critic", *CLAUDE)["notices"][0]["message"]
    assert "critic" in repo.json("HEAD~", "--subagent", "critic", *CLAUDE)["notices"][0]["message"]
    assert "nobody" in repo.error("HEAD~", "--subagent", "nobody", *CLAUDE)
    assert "nobody" in repo.error("HEAD~", "--persona", "nobody", *CLAUDE)
    assert '"nothing"' in repo.run("HEAD", "--use-skill", "nothing", *CLAUDE)[2]


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_every_agent_names_a_skill_in_use_that_neither_side_has(repo, agent):
    repo.commit({"AGENTS.md": "Top"})
    assert '"nothing"' in repo.run("HEAD", "--use-skill", "nothing", "--agent", agent).err


def test_no_program_that_the_repository_names_is_run(repo, box):
    repo.commit({"CLAUDE.md": "One", ".gitattributes": "* filter=spy diff=spy\n"})
    repo.commit({"CLAUDE.md": "Two"})
    repo.write({"CLAUDE.md": "Six", "../spy": f"#!/bin/sh\ntouch '{box.root}/ran'\ncat\n"})
    (box.root / "spy").chmod(0o755)
    for key in ("core.fsmonitor", "core.pager", "filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv"):
        repo.git("config", key, box.root / "spy")
    index = Path(".git/index").read_bytes()
    assert moves(repo.claude("HEAD~")) == moves(repo.claude("HEAD~...HEAD")) == {"CLAUDE.md": ("loaded", "loaded")}
    assert not (box.root / "ran").exists()
    assert Path(".git/index").read_bytes() == index


@pytest.mark.parametrize("name", ["nope", "HEAD~5", "@{u}", "HEAD@{99}", "a\nHEAD", "", "HEAD...--output=x"])
def test_an_unknown_revision(repo, name):
    repo.commit({})
    assert "There is no revision" in repo.error(name)
    assert os.listdir() == [".git"]


def test_shallow_and_partial_clones(repo, box, monkeypatch):
    repo.commit({"CLAUDE.md": "One"})
    repo.commit({"CLAUDE.md": "Two"})
    repo.git("branch", "other")
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--depth=1", box.repo.as_uri(), box.root / "shallow")
    repo.git("clone", "--filter=blob:none", box.repo.as_uri(), box.root / "partial")
    assert "git fetch --unshallow" in repo.error("HEAD~", "--dir", str(box.root / "shallow"))
    monkeypatch.chdir(box.root / "partial")
    repo.git("config", "protocol.file.allow", "always")
    packs = os.listdir(".git/objects/pack")
    assert "lacks CLAUDE.md as it is in HEAD~" in repo.error("HEAD~")
    assert os.listdir(".git/objects/pack") == packs
    assert "origin/other" in repo.error("other")
    repo.git("fetch", "--refetch", "--no-filter")
    assert "+Two" in repo.text("HEAD~")


def test_no_commits_no_repository_no_trust_and_no_git(repo, box, monkeypatch):
    assert "no commits" in repo.error("HEAD")
    assert "not in a git repository" in repo.error("HEAD", "--dir", box.path("~/"))
    repo.write({"hollow/.git/x": ""})
    assert "no git repository" in repo.error("HEAD", "--dir", "hollow")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "safe.directory" in repo.error("HEAD")
    monkeypatch.setenv("PATH", ".")
    assert "needs git" in repo.error("HEAD")


HOSTILE = (
    "``` PWN",
    "````",
    "`" * 300,
    "~~~ PWN",
    "</details><img src=PWN> | PWN | [PWN](x) @PWN #1 PWN www.PWN.com",
    "::error::PWN",
    "  ::add-mask::PWN",
    "x ##[error]PWN ##vso[task.PWN]",
    "\x1b[31mPWN\r::error::PWN",
    "PWN\U000e0068\U000e0069",
)


@pytest.fixture
def hostile(repo):
    names = ("`PWN` | <b>PWN ``", "\n::error::PWN\n# PWN", "@PWN ##[error]", "`" * 90 + "PWN")
    repo.commit({"CLAUDE.md": "\n".join(f"{line}\nold {at}" for at, line in enumerate(HOSTILE))})
    repo.commit({f"::{name}/a.ts": "" for name in names})
    repo.git("tag", "`@PWN<i>")
    repo.write({"CLAUDE.md": "\n".join(f"{line}\nnew {at}" for at, line in enumerate(HOSTILE))})
    repo.write({f".claude/rules/{name}.md": with_header(name, paths='"**/*.ts"') for name in names})
    repo.write({f"::{name}/{other}.md": name for name in names for other in ("CLAUDE", "AGENTS")})
    return lambda form: repo.text("`@PWN<i>", "--format", form)


def test_no_text_of_the_repository_takes_effect_in_markdown(hostile):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(out := hostile("markdown"))
    tokens = [token for block in blocks for token in block.children or [block]]
    assert {token.type for token in tokens if "PWN" in token.content} == {"code_inline", "fence"}
    assert not {"link_open", "image", "html_inline"} & {token.type for token in tokens}
    marker, *tags = [token.content for token in tokens if token.type == "html_block"]
    assert marker == "<!-- whatloads diff -->\n"
    assert [tag.split()[0] for tag in tags] == ["<details>", "</details>"] * (len(tags) // 2)
    assert out.index("| Agent |") < out.index("<details>")
    assert "`" * 30 not in out
    assert "<hidden: hi :hidden>" in out


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_no_line_is_a_workflow_command(hostile, form):
    out = hostile(form)
    assert "add-mask" in out
    assert not [line for line in out.splitlines() if line.lstrip().startswith("::")]
    assert not [mark for mark in ("##[", "##vso[", "\x1b", "\r") if mark in out]


def test_markdown_fits_a_comment(repo):
    repo.commit({})
    repo.write({f".claude/rules/{'ü' * 60}{at}.md": f"{'Długi wiersz ' * 9}{at}\n" * 30 for at in range(250)})
    out = repo.text("HEAD", "--format", "markdown", *CLAUDE)
    assert 40_000 < len(out.encode()) < 65_536
    assert "more passages" in out
    assert MarkdownIt().parse(out)[-1].content == "</details>\n"


def test_a_file_that_waits_reports_the_tokens_of_its_trigger(repo):
    repo.commit({"CLAUDE.md": "Top\n", "web/CLAUDE.md": "Use tabs\n"})
    repo.write({"web/CLAUDE.md": "Use tabs\n" + "word\n" * 100})
    [change] = repo.claude("HEAD")["changes"]
    assert change["trigger_tokens_after"] - change["trigger_tokens_before"] == 200
    output = repo.text("HEAD", *CLAUDE)
    assert "1 edited, +200 tokens on a trigger" in output
    assert "edited (waiting), +200 tokens on a trigger" in output


def test_a_change_that_counts_only_from_another_folder_is_reported(repo):
    codex = ("--agent", "codex")
    repo.commit({"AGENTS.md": "Top\n", "web/AGENTS.md": "Use tabs\n", "api/AGENTS.md": "Stays\n"})
    repo.write({"web/CLAUDE.md": "Not for it\n", "tests/fixtures/a/AGENTS.md": "Test data\n"})
    assert not repo.json("HEAD", *codex)["changed"]
    repo.write({"web/AGENTS.md": "Use tabs\n" + "word\n" * 8000, "new/AGENTS.md": "Fresh\n"})
    answer = repo.json("HEAD", *codex)
    assert answer["changed"]
    assert {other["start"]: moves(other) for other in answer["agents"][0]["other_starts"]} == {
        "new": {"new/AGENTS.md": (None, "loaded")},
        "web": {"web/AGENTS.md": ("loaded", "truncated")},
    }
    output = repo.text("HEAD", *codex)
    assert "2 files change from another working directory" in output
    assert "web/AGENTS.md  with working directory web: loaded → truncated, +" in output
    assert "`web/AGENTS.md`, with working directory `web`" in repo.text("HEAD", *codex, "--format", "markdown")


PACKAGES = {
    "AGENTS.md": "Top\n",
    "api/AGENTS.md": "Stays\n",
    "api/main.ts": "1\n",
    "docs/style.md": "Use tabs\n",
    **{f"{name}/AGENTS.md": Path("../docs/style.md") for name in ("ui", "web")},
    "web/AGENTS.override.md": Path("../docs/new.md"),
    "tools/.agents/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploys\n---\nRun it.\n",
}


@pytest.mark.parametrize(
    ("change", "affected"),
    [
        ({"api/main.ts": "2\n"}, set()),
        ({"docs/style.md": "Use TABS\n"}, {"ui", "web"}),
        ({"docs/new.md": "New\n"}, {"web"}),
        ({"docs/style.md": None}, {"ui", "web"}),
    ],
)
def test_a_change_outside_a_folder_is_reported_wherever_it_reaches(repo, change, affected):
    repo.commit(PACKAGES)
    for path, text in change.items():
        if text is None:
            (repo.box.repo / path).unlink()
        else:
            repo.write({path: text})
    [answer] = repo.json("HEAD", "--agent", "codex")["agents"]
    assert {other["start"] for other in answer["other_starts"]} == affected


@pytest.mark.parametrize(
    ("changed", "unaffected"),
    [
        ("api/main.ts", ["tools", "ui", "web"]),
        ("docs/style.md", ["api", "tools"]),
        ("AGENTS.md", []),
    ],
)
def test_only_the_folders_that_a_change_may_reach_are_built_on_both_sides(repo, monkeypatch, changed, unaffected):
    compared = []
    monkeypatch.setattr(Differ, "_compare_from", lambda _, folder, *rest: compared.append(Path(folder).name))
    repo.commit(PACKAGES)
    repo.write({changed: "Other\n"})
    repo.json("HEAD", "--agent", "codex")
    assert sorted({"api", "tools", "ui", "web"} - set(compared)) == unaffected


def test_a_support_file_that_links_out_of_its_package_is_compared(repo):
    skill = ".agents/skills/deploy"
    repo.commit(
        {
            "script.sh": "true\n",
            f"tools/{skill}/SKILL.md": "---\nname: deploy\ndescription: Deploys\n---\nRun it.\n",
            f"tools/{skill}/run.sh": Path("../../../../script.sh"),
        }
    )
    repo.write({"script.sh": "exit\n"})
    [other] = repo.json("HEAD", "--agent", "codex")["agents"][0]["other_starts"]
    assert list(edits(other).values()) == [["-true", "+exit"]]


def test_a_support_file_that_declares_servers_is_named_without_its_text(repo):
    skill, servers = ".claude/skills/kit", '{"mcpServers": {"s": {"env": {"KEY": "SECRET-%d"}}}}'
    repo.commit({f"{skill}/SKILL.md": "---\ndescription: Does it.\n---\nRun it.\n", f"{skill}/.mcp.json": servers % 1})
    repo.write({f"{skill}/.mcp.json": servers % 2, f"{skill}/new.json": servers % 3})
    for output in repo.outputs("HEAD", "--agent", "claude-code"):
        assert "SECRET" not in output
        assert f"{skill}/.mcp.json" in output
        assert f"{skill}/new.json" in output


def test_a_file_whose_own_text_is_the_same_is_not_edited(repo):
    copilot = ("--agent", "copilot-cli")
    repo.commit({"AGENTS.md": "Shared\n", "CLAUDE.md": "@AGENTS.md\n"})
    repo.write({"CLAUDE.md": "@AGENTS.md\n\nMore\n"})
    assert list(moves(repo.json("HEAD", *copilot)["agents"][0])) == ["CLAUDE.md"]
    repo.write({"CLAUDE.md": "More\n"})
    assert "AGENTS.md  not edited, but sent differently (loaded)" in repo.text("HEAD", *copilot)
