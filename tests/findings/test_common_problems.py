"""Tests that one mistake is the same problem for every agent that meets it."""

from pathlib import Path

import pytest
from problem_cases import problems_of, rule, skill, summary
from sample_agents import SAMPLE_AGENTS

SOLUTION = {"Shop.isln": "<solution><applications /></solution>"}
# The file that each agent sends at the start.
MAIN_FILES = dict.fromkeys(SAMPLE_AGENTS, "AGENTS.md") | {
    "claude-code": "CLAUDE.md",
    "gemini-cli": "GEMINI.md",
    "intent-modeling": ".agents/AGENTS.md",
    "automaker": ".automaker/context/a.md",
}
# A folder of skills, for each agent that has skills.
SKILL_FOLDERS = {agent: ".agents/skills" for agent in SAMPLE_AGENTS if agent not in ("praisonai", "automaker")} | {
    "claude-code": ".claude/skills"
}
# A folder of rules, and an ending that does not count there.
RULE_FOLDERS = {
    "claude-code": (".claude/rules", "mdc"),
    "cursor": (".cursor/rules", "md"),
    "copilot-cli": (".github/instructions", "md"),
    "copilot-vscode": (".github/instructions", "md"),
    "intent-coding": (".agents/instructions", "mdc"),
    "intent-modeling": (".agents/instructions", "mdc"),
    "praisonai": (".praisonai/rules", "markdown"),
    "automaker": (".automaker/context", "mdc"),
}
# A file that the agent always sends although it has the key `globs`.
UNSCOPED_BY_GLOBS = {
    "claude-code": ".claude/rules/a.md",
    "copilot-cli": ".github/instructions/a.instructions.md",
    "copilot-vscode": ".claude/rules/a.md",
    "opencode": "AGENTS.md",
    "praisonai": ".praisonai/rules/a.md",
    "automaker": ".automaker/context/a.md",
}


def reported(box, agent, files, **scenario):
    return problems_of(box, agent, files | (SOLUTION if agent == "intent-modeling" else {}), **scenario)


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_latin_1_text_is_a_problem_on_its_line(box, agent):
    path = MAIN_FILES[agent]
    assert not reported(box, agent, {path: "Rules\ncafé\n"})
    code = "never-loads" if agent == "praisonai" else "garbled-text"
    is_assumed = agent in ("cursor", "windsurf", "qwen-code") or agent.startswith("intent")
    problems = reported(box, agent, {path: "Rules\ncafé\n".encode("latin-1")})
    assert [(each.code, each.path, each.line, each.key, each.is_hint) for each in problems] == [
        (code, path, 2, "encoding", is_assumed)
    ]


@pytest.mark.parametrize("agent", SKILL_FOLDERS)
def test_a_skill_folder_that_links_out_is_one_problem_at_the_link(box, agent):
    link = f"{SKILL_FOLDERS[agent]}/a"
    files = {"~/elsewhere/a/SKILL.md": skill(), link: Path(box.path("~/elsewhere/a"))}
    problems = [(summary(problem), problem.fix) for problem in reported(box, agent, files, home=True)]
    assert problems == [(f"outside-import {link} link", "Replace the link with a copy of its target.")]


@pytest.mark.parametrize("agent", RULE_FOLDERS)
def test_notes_in_a_rule_folder_are_not_advised_into_the_prompt(box, agent):
    folder, ending = RULE_FOLDERS[agent]
    names = (f"CHANGELOG.{ending}", f"_template.{ending}", f"README.{ending}", "README.rst", f"style.{ending}")
    problems = reported(box, agent, {f"{folder}/{name}": "Some words." for name in names})
    assert list(map(summary, problems)) == [f"never-loads {folder}/style.{ending} name"]
    assert problems[0].cause.startswith("only .")


@pytest.mark.parametrize("agent", UNSCOPED_BY_GLOBS)
def test_a_pattern_for_every_file_scopes_nothing_and_so_loses_nothing(box, agent):
    path = UNSCOPED_BY_GLOBS[agent]
    for everything in ("**/*.*", "*.*", "**/**", "**/*", "**", "*"):
        assert not reported(box, agent, {path: rule(f'globs: ["{everything}"]')}), everything
    [problem] = reported(box, agent, {path: rule('globs: ["src/**/*.ts"]')})
    assert (problem.code, problem.line) == ("unscoped-rule", 2)
