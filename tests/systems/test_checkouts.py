"""What git does to a clone on Windows: links as text files, and CRLF."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

from whatloads.cli import main

SKILL = with_header(name="s", description="MARK")


def check(folder, capsys, *words):
    status = main(["check", str(folder), "--format", "json", *words])
    printed = capsys.readouterr()
    return status, json.loads(printed.out), printed.err


@pytest.mark.parametrize(
    ("agent", "link", "target"),
    [
        ("claude-code", "CLAUDE.md", "AGENTS.md"),
        ("claude-code", ".claude/CLAUDE.md", "../AGENTS.md"),
        ("claude-code", "web/CLAUDE.md", "../AGENTS.md"),
        ("claude-code", ".claude", ".agents"),
        ("claude-code", ".claude/skills", "../.agents/skills"),
        ("claude-code", ".claude/skills/s", "../../.agents/skills/s"),
        ("claude-code", ".claude/skills/s/SKILL.md", "../../../.agents/skills/s/SKILL.md"),
        ("codex", ".codex/skills", "../.agents/skills"),
        ("copilot-vscode", ".github/copilot-instructions.md", "../AGENTS.md"),
        ("cursor", ".cursorrules", "AGENTS.md"),
        ("gemini-cli", "GEMINI.md", "AGENTS.md"),
        ("intent-coding", "CLAUDE.md", "AGENTS.md"),
    ],
)
def test_a_link_as_text_is_named_with_its_remedy(box, capsys, agent, link, target):
    box.write({"AGENTS.md": "Be brief.", ".agents/skills/s/SKILL.md": SKILL, link: target})
    said = notices(box.context(agent))
    assert f"{link}: This file contains only the path {target}, like a link that git has checked out as text" in said
    assert f"`git checkout -- {link}`" in said
    findings = check(box.repo, capsys, "--agent", agent)[1]["findings"]
    assert any(finding["path"] == link and "core.symlinks" in finding["fix"] for finding in findings)


def test_the_agent_gets_the_word(box):
    context = box.write({"AGENTS.md": "Be brief.", "CLAUDE.md": "AGENTS.md"}).context()
    assert statuses(context)["CLAUDE.md"] == "loaded"
    assert ":\n\nAGENTS.md\n" in context.prompt
    assert "Be brief." not in context.prompt


def test_git_is_not_blamed_for_a_path_that_someone_typed(box):
    said = notices(box.write({"AGENTS.md": "Be brief.", "CLAUDE.md": "AGENTS.md\n"}).context())
    assert "contains only the path AGENTS.md, so" in said
    assert "git" not in said


@pytest.mark.parametrize("text", ["@AGENTS.md", "See AGENTS.md", "src", "src/a.ts", "gone.md", "CLAUDE.md", "..", "\0"])
def test_other_short_texts_are_no_links(box, text):
    assert "contains only" not in notices(box.write({"AGENTS.md": "A", "src/a.ts": "", "CLAUDE.md": text}).context())


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_remedy_works_on_a_real_clone(box):
    def git(*words):
        subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@b.c", *words], cwd=box.repo, check=True)

    box.write({"AGENTS.md": "Be brief.", "CLAUDE.md": Path("AGENTS.md")})
    for words in ("init -q", "add .", "commit -qm one", "config core.symlinks false"):
        git(*words.split())
    (box.repo / "CLAUDE.md").unlink()
    git("checkout", "-q", ".")
    for command in notices(box.context()).split("`")[1::2]:
        assert "Be brief." not in box.context().prompt
        git(*command.split()[1:])
    assert "Be brief." in box.context().prompt


def test_check_says_why_a_crlf_clone_fails_where_another_passes(box, capsys):
    text = "# Rules\n\n\n- Be brief.  \n" * 50
    box.write({"AGENTS.md": text})
    budget = str(check(box.repo, capsys, "--agent", "codex", "--all")[1]["costs"][0]["worst"])
    status, _, said = check(box.repo, capsys, "--agent", "codex", "--budget", budget)
    assert (status, said) == (0, "")

    box.write({"AGENTS.md": text.replace("\n", "\r\n")})
    status, _, said = check(box.repo, capsys, "--agent", "codex", "--budget", budget)
    assert status == 1
    assert "AGENTS.md has CRLF line endings here" in said


def test_crlf_is_not_mentioned_where_nothing_could_fail(box, capsys):
    assert check(box.write({"AGENTS.md": "Be brief.\r\n"}).repo, capsys, "--agent", "codex")[2] == ""


def test_backslashes_in_flags_and_in_the_configuration(box, capsys, monkeypatch):
    test = "[[expect]]\nattach = ['src\\api\\a.ts']\nloads = ['.claude\\rules\\api.md']\n"
    box.write({"src/api/a.ts": "", ".claude/rules/api.md": with_header(paths="src/api/**"), ".whatloads.toml": test})
    assert check(box.repo, capsys)[0] == 0
    monkeypatch.chdir(box.repo)
    for words, status in ((["--attach", r".\src\api\new.ts"], "loaded"), ([], "waiting")):
        main(["why", r".claude\rules\api.md", "--format", "json", *words])
        assert json.loads(capsys.readouterr().out)["status"] == status
    main(["show", "--without", r".claude\rules\api.md", "--format", "json"])
    assert json.loads(capsys.readouterr().out)["files"] == []


@pytest.mark.parametrize("pattern", [r"'dead-glob:.claude\rules\**'", r'"dead-glob:.claude\rules"'])
def test_backslashes_in_a_pattern_to_ignore(box, capsys, pattern):
    box.write({".claude/rules/api.md": with_header(paths="gone/**"), "a.ts": ""})
    assert [finding["code"] for finding in check(box.repo, capsys)[1]["findings"]] == ["dead-glob"]
    assert check(box.write({".whatloads.toml": f"ignore = [{pattern}]"}).repo, capsys)[1]["findings"] == []


def test_backslashes_between_double_quotes(box, capsys):
    box.write({".claude/rules/test.md": with_header(paths="src/*.ts"), "src/b.ts": ""})
    box.write({".whatloads.toml": '[[expect]]\nattach = ["src\\b.ts"]\nloads = [".claude\\rules\\test.md"]\n'})
    assert check(box.repo, capsys)[0] == 0
    assert main(["check", str(box.write({".whatloads.toml": '[[expect]]\nattach = ["src\\a.ts"]\n'}).repo)]) == 2
    assert "Write paths with /, or in single quotes." in capsys.readouterr().err


def test_no_finding_advises_editing_a_link(box, capsys):
    findings = check(box.write({"AGENTS.md": "Be brief.", "CLAUDE.md": "AGENTS.md"}).repo, capsys)[1]["findings"]
    assert {finding["code"] for finding in findings} == {"never-loads", "shadowed"}
    assert all("do not edit it" in finding["fix"] for finding in findings)
