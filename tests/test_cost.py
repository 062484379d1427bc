"""Tests `whatloads cost`: the starting tokens, the shares of rules, the suggestions and what stays private."""

import json
import os
import shutil

import pytest
from sample_agents import SAMPLE_AGENTS
from sandbox import with_header

from whatloads.agents.registry import AGENTS

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def prose(words, topic="word"):
    return " ".join([topic] * words)


def rule(patterns, words=100):
    return with_header(prose(words), paths=json.dumps(patterns))


def rules_of(answer):
    return {entry["path"].removeprefix(".claude/rules/"): entry for entry in answer["rules"]}


def shares(answer):
    return {name: entry["share"] for name, entry in rules_of(answer).items()}


def suggested(answer):
    return [(entry["kind"], entry["path"].removeprefix(".claude/rules/")) for entry in answer["suggestions"]]


def tokens_shown(clone, *flags):
    """Return what `show` counts. Its paths are longer than those of `cost`, which has the repository at /repo."""
    return clone.json("show", *flags)["tokens"]


@pytest.fixture
def history(clone):
    """Of four commits, all but the second touch the API, and the first two touch the web."""
    rules = {".claude/rules/api.md": rule(["api/**"]), ".claude/rules/web.md": rule(["web/**"], 300)}
    clone.commit({**rules, "api/a.py": "1", "web/a.ts": "one", "web/b.ts": "two"})
    clone.commit({"web/a.ts": "three"})
    clone.commit({"api/a.py": "2"})
    clone.commit({"api/a.py": "3", "api/b.py": "4"})
    return clone


# A new chat


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_the_sections_divide_a_file(clone, newline, bom):
    text = f"# One\n{prose(50)}\n```\n# code\n```\n\nTwo\n---\n\n<!-- {prose(500)} -->\n\n## One\n{prose(200)}\n"
    clone.commit({"CLAUDE.md": bom + text.replace("\n", newline)})
    (file,) = [file for file in clone.json("cost")["files"] if file["path"] == "CLAUDE.md"]
    headed = [section for section in file["sections"] if section["heading"]]
    assert [(section["heading"], section["line"]) for section in headed] == [("One", 1), ("Two", 7), ("One", 12)]
    assert [round(section["tokens"] / 50) for section in headed] == [1, 0, 4]  # The comment is not sent.
    assert sum(section["tokens"] for section in file["sections"]) == file["tokens"]


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_every_agent_starts_with_what_show_counts(clone, agent):
    skill = with_header(name="a", description="Does a.")
    clone.commit({"AGENTS.md": "# A\nRules.\n", "CLAUDE.md": "# B\nMore.\n", ".agents/skills/a/SKILL.md": skill})
    answer = clone.json("cost", "--agent", agent, "--home")
    assert answer["start_tokens"] == sum(file["tokens"] for file in answer["files"])
    assert answer["start_tokens"] == tokens_shown(clone, "--agent", agent)
    assert clone.run("cost", "--agent", agent).code == 0


def test_an_attachment_has_a_total_of_its_own(history):
    plain, attached = history.json("cost", "--home"), history.json("cost", "--home", "--attach", "web/a.ts")
    assert plain["scenario_tokens"] is None
    assert attached["scenario_tokens"] == tokens_shown(history, "--attach", "web/a.ts")
    assert (attached["start_tokens"], attached["rules"]) == (plain["start_tokens"], plain["rules"])


# Rules


def test_a_rule_costs_its_tokens_times_its_share_of_commits(history):
    answer = history.json("cost", "--home")
    assert (answer["commits"], shares(answer)) == (4, {"web.md": 0.5, "api.md": 0.75})
    web = answer["rules"][0]
    assert web["tokens"] == tokens_shown(history, "--attach", "web/a.ts") - answer["start_tokens"]
    assert (web["expected_tokens"], web["file_count"]) == (round(web["tokens"] / 2), 2)
    assert shares(history.json("cost", "--commits", 2)) == {"api.md": 1, "web.md": 0}


@pytest.mark.parametrize(
    ("agent", "path", "files"),
    [
        ("claude-code", "web/CLAUDE.md", {"web/CLAUDE.md": "@more.md\n", "web/more.md": prose(300)}),
        ("gemini-cli", "web/GEMINI.md", {"web/GEMINI.md": "@./more.md\n", "web/more.md": prose(300)}),
        ("opencode", "web/AGENTS.md", {"web/AGENTS.md": prose(300)}),
        ("cursor", ".cursor/rules/a.mdc", {".cursor/rules/a.mdc": with_header(prose(300), globs="web/**")}),
        (
            "claude-code",
            ".claude/rules/a.md",
            {".claude/rules/a.md": with_header("@../../more.md", paths="web/**"), "more.md": rule(["web/**"], 300)},
        ),
        (
            "copilot-vscode",
            ".github/instructions/a.instructions.md",
            {".github/instructions/a.instructions.md": with_header(prose(300), applyTo="web/**")},
        ),
    ],
)
def test_a_scoped_file_counts_with_its_imports(clone, agent, path, files):
    clone.commit({**files, "web/a.ts": "1"})
    clone.commit({"api/a.py": "1"})
    (entry,) = clone.json("cost", "--agent", agent)["rules"]
    assert (entry["path"], entry["share"]) == (path, 0.5)
    assert 300 < entry["tokens"] < 400


def test_an_import_with_patterns_has_a_cost_of_its_own(clone):
    clone.commit({"AGENTS.md": "@web/docs/ts.md", "web/docs/ts.md": with_header(globs='["../*.ts"]'), "web/a.ts": ""})
    [entry] = clone.json("cost", "--agent", "amp")["rules"]
    assert (entry["path"], entry["share"]) == ("web/docs/ts.md", pytest.approx(1))


def test_a_file_that_loads_only_for_its_own_folder(clone):
    clone.commit({".claude/CLAUDE.md": prose(50), ".claude/rules/a.md": rule([".claude/**"]), ".claude/notes.txt": "a"})
    clone.commit({"api/a.py": "1"})
    assert shares(clone.json("cost", "--agent", "copilot-cli")) == {"a.md": 0.5, ".claude/CLAUDE.md": 0.5}


def test_a_rule_that_loads_by_name_is_weighed_with_a_notice(clone):
    clone.commit({".praisonai/rules/a.md": with_header(prose(100), activation="glob", globs='["web/*"]'), "web/a": ""})
    clone.commit({"api/a.py": "1"})
    answer = clone.json("cost", "--agent", "praisonai")
    assert shares(answer) == {".praisonai/rules/a.md": 0.5}
    assert AGENTS["praisonai"].scoping.caveat in [notice["message"] for notice in answer["notices"]]


# History


def test_a_merge_does_not_count(history):
    history.git("checkout", "-b", "side", "HEAD~")
    history.commit({"web/b.ts": "four"})
    history.git("checkout", "main")
    history.git("merge", "--no-ff", "-m", "merge", "side")
    answer = history.json("cost")
    assert (answer["commits"], shares(answer)["web.md"]) == (5, 0.6)


@pytest.mark.parametrize(("name", "text"), [("renamed.ts", "one"), ("a.ts", "edited")])
def test_earlier_commits_follow_a_moved_file(clone, name, text):
    clone.commit({".claude/rules/web.md": rule(["web/**"]), "old/a.ts": "zero"})
    clone.commit({"old/a.ts": "one"})
    clone.commit({"other.txt": "other"})
    shutil.rmtree("old")
    clone.commit({f"web/{name}": text})
    assert shares(clone.json("cost")) == {"web.md": 0.75}


def test_odd_names_are_paths(clone):
    clone.commit({".claude/rules/web.md": rule(["*.ts"]), "HEAD": "a", "[a]/x.py": "b", "a/y.ts": "c"})
    clone.commit({"[a]/ü b.ts": "d"})
    clone.commit({"a/y.ts": "e"})
    answer = clone.json("cost", "[a]")
    assert (answer["commits"], shares(answer)) == (2, {"web.md": 0.5})


def test_below_the_root_only_that_folders_commits_count(history):
    answer = history.json("cost", "web")
    assert (answer["commits"], shares(answer)) == (2, {"web.md": 1, "api.md": 0})


@pytest.mark.parametrize(("depth", "commits", "web_share"), [(1, 0, 2 / 6), (3, 2, 0)])
def test_the_oldest_commit_of_a_shallow_clone_does_not_count(history, depth, commits, web_share):
    shallow = history.box.root / "shallow"
    history.git("clone", f"--depth={depth}", history.box.repo.as_uri(), shallow)
    answer = history.json("cost", shallow)
    assert (answer["commits"], shares(answer)["web.md"]) == (commits, web_share)
    assert "shallow" in answer["basis"]


@pytest.mark.parametrize("state", ["unborn", "no repository", "damaged"])
def test_without_history_rules_are_weighed_by_files(clone, state):
    clone.write({".claude/rules/web.md": rule(["web/**"]), "web/a.ts": "", "b.py": "", "c.py": ""})
    if state == "no repository":
        shutil.rmtree(".git")
    elif state == "damaged":
        clone.commit({})
        tree = clone.git("rev-parse", "HEAD:web").strip()
        lost = clone.box.repo / ".git/objects" / tree[:2] / tree[2:]
        lost.chmod(0o600)
        lost.unlink()
    answer = clone.json("cost")
    assert (answer["commits"], answer["weighed_by"], shares(answer)) == (0, "files", {"web.md": 0.25})
    assert "of the 4 files" in clone.run("cost").out


@pytest.mark.parametrize("value", ["0", "-1", "x", "1.5", "", "10001", "9" * 5000], ids=lambda value: value[:8])
def test_a_bad_number_of_commits_is_refused(clone, capsys, value):
    with pytest.raises(SystemExit) as stop:
        clone.run("cost", f"--commits={value}")
    assert stop.value.code == 2
    assert "--commits: give a whole number from 1 to" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="the program is a shell script")
def test_nothing_runs_that_gits_configuration_names(history):
    marker, program = history.box.root / "ran", history.box.root / "program"
    program.write_text(f"#!/bin/sh\ntouch '{marker}'\n")
    program.chmod(0o755)
    history.commit({".gitattributes": "* diff=x\n*.py filter=x\n"})
    header, _, message = history.git("cat-file", "commit", "HEAD").partition("\n\n")
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----"
    history.write({"../signed": f"{header}\n{signature}\n\n{message}"})
    history.git("update-ref", "HEAD", history.git("hash-object", "-w", "-t", "commit", "../signed").strip())
    history.git("config", "log.showSignature", "true")
    keys = ("core.fsmonitor", "core.pager", "gpg.program", "diff.external", "diff.x.command", "diff.x.textconv")
    for key in (*keys, "filter.x.clean", "filter.x.smudge"):
        history.git("config", key, program)

    assert history.json("cost")["commits"] == 5
    assert not marker.exists()
    history.git("-c", "core.fsmonitor=", "log", "-1")
    assert marker.exists()  # The same history does start the program under `git log`.


# Suggestions


def many_scoped_rules(count):
    files = {f".claude/rules/r{number}.md": rule([f"d{number}/**"], 5) for number in range(count)}
    return files | {f"d{number}/a.ts": "" for number in range(count)}


def test_a_few_unscoped_rules_among_many_are_a_suggestion_and_a_hint(clone):
    clone.commit({**many_scoped_rules(10), ".claude/rules/a.md": prose(300), ".claude/rules/b.md": prose(400, "b")})
    answer = clone.json("cost")
    assert suggested(answer) == [("scope-rule", "b.md"), ("scope-rule", "a.md")]
    assert [entry["saves"] for entry in answer["suggestions"]] == [file["tokens"] for file in answer["files"][:2]]
    findings = clone.json("check", "--agent", "claude-code")["findings"]
    assert [(finding["code"], finding["severity"], finding["path"]) for finding in findings] == [
        ("unscoped-rule", "hint", f".claude/rules/{name}.md") for name in "ab"
    ]


@pytest.mark.parametrize(
    ("scoped", "others"),
    [
        (7, {"a.md": prose(300)}),
        (9, {"a.md": prose(300), "b.md": prose(300, "b")}),
        (20, {f"{name}.md": prose(300, name) for name in "abcd"}),
        (10, {"a.md": prose(100)}),
        (10, {"00-general.md": prose(300)}),
        (10, {"a.md": with_header(prose(300), alwaysApply="true")}),
        (10, {"a.md": rule(["**"], 300)}),
    ],
)
def test_rules_that_may_be_meant_for_every_chat_are_left_alone(clone, scoped, others):
    clone.commit(many_scoped_rules(scoped) | {f".claude/rules/{name}": text for name, text in others.items()})
    assert clone.json("cost")["suggestions"] == []
    assert clone.json("check", "--agent", "claude-code")["findings"] == []


def test_a_misspelt_key_stays_one_finding(clone):
    clone.commit({**many_scoped_rules(10), ".claude/rules/a.md": with_header(prose(300), pahts="d1/**")})
    assert [finding["severity"] for finding in clone.json("check", "--agent", "claude-code")["findings"]] == ["warning"]


@pytest.mark.parametrize(("other_pattern", "is_suggested"), [("**/*.ts", True), ("api/**", False)])
def test_a_pattern_that_joins_rules_about_different_files(clone, other_pattern, is_suggested):
    rules = {
        ".claude/rules/back.md": rule(["**/*.cs", "**/*.json"], 200),
        ".claude/rules/front.md": rule([other_pattern, "**/*.json"], 400),
    }
    clone.commit({**rules, "api/a.cs": "", "web/a.ts": ""})
    clone.commit({"package.json": "{}"})
    before = clone.json("cost")
    assert suggested(before) == ([("narrow-pattern", "front.md")] if is_suggested else [])
    if is_suggested:
        clone.write({".claude/rules/front.md": rule([other_pattern], 400)})
        saved = before["expected_tokens"] - clone.json("cost")["expected_tokens"]
        assert before["suggestions"][0]["saves"] == pytest.approx(saved, abs=1)


def test_long_descriptions_are_named_and_the_saving_is_real(clone):
    def skills(**words):
        return {f".claude/skills/{n}/SKILL.md": with_header(name=n, description=prose(words[n])) for n in words}

    clone.commit(skills(a=100, b=150, c=20))
    before = clone.json("cost")
    assert suggested(before) == [("shorten-descriptions", ".claude/skills/b/SKILL.md")]
    assert [entry["description_tokens"] for entry in before["indexes"][0]["entries"]] == [150, 100, 20]
    clone.write(skills(a=40, b=40))
    assert before["suggestions"][0]["saves"] == before["start_tokens"] - clone.json("cost")["start_tokens"]


def test_suggestions_are_ranked_by_their_saving_in_an_average_chat(history):
    sections = f"# Small\nText.\n# Large\n{prose(700)}"
    web = with_header(sections, paths="web/**")
    history.write({"CLAUDE.md": sections, ".claude/rules/web.md": web, ".claude/rules/api.md": rule(["api/**"], 1400)})
    answer = history.json("cost")
    assert suggested(answer) == [("move-section", "CLAUDE.md"), ("halve-rule", "api.md"), ("move-section", "web.md")]
    assert [(entry["line"], entry["saves"] // 50) for entry in answer["suggestions"]] == [(3, 14), (2, 10), (6, 7)]


def test_the_text_fits_two_screens(clone):
    sections = "".join(f"# Part {number}\n{prose(400)}\n" for number in range(9))
    files = many_scoped_rules(30) | {f".claude/rules/long{number}.md": f"{number}\n{sections}" for number in range(12)}
    clone.commit(files)
    assert len(clone.run("cost").out.splitlines()) <= 60 < 150 < len(clone.run("cost", "--all").out.splitlines())


# Sharing


def outputs(clone, *flags):
    clone.run("report", "-o", "../report.html", "--agent", "claude-code", *flags)
    results = [clone.run("cost", *more, *flags) for more in (["--all"], ["--format", "json"])]
    return [*(result.out + result.err for result in results), (clone.box.root / "report.html").read_text("utf-8")]


@pytest.mark.parametrize("path", ["CLAUDE.local.md", "ignored.md", "~/.claude/CLAUDE.md"])
def test_a_private_heading_shows_only_with_home(clone, path):
    clone.commit({".gitignore": "ignored.md\n", "CLAUDE.md": "@ignored.md\n"})
    clone.write({path: f"# First\nText.\n# Project Nightjar\n{prose(400)}\n"})
    assert not any("Nightjar" in output for output in outputs(clone))
    assert all("Nightjar" in output for output in outputs(clone, "--home"))


def test_secrets_never_show(clone):
    long_heading = f"# {prose(8)} {TOKEN}\n{prose(400)}\n"
    secret_file = f"# First\nText.\n# Nightjar\n{prose(500)}\n"
    clone.commit({"CLAUDE.md": f"# Key {TOKEN}\n@.env\n{long_heading}", ".env": secret_file})
    for output in outputs(clone, "--home"):
        assert "Nightjar" not in output and TOKEN[4:12] not in output and TOKEN[-8:] not in output


def test_headings_stay_text(clone):
    clone.commit({"CLAUDE.md": f"# First\nText.\n# \x1b[31m<script>##[error]\n{prose(400)}\n"})
    text, as_json, page = outputs(clone)
    assert "<script>" in text and "\x1b" not in text + as_json + page
    assert "##[" not in text + as_json and "<script>" not in page
