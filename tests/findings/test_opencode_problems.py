import json
from pathlib import Path

import pytest
from problem_cases import assert_case, lines, near_miss, pitfall, problems_of, skill

CONFIG = "opencode.json"
GLOBAL = "~/.config/opencode/opencode.json"
SKILL = ".opencode/skills/a/SKILL.md"
AGENT = ".opencode/agents/a.md"


def settings(path=CONFIG, **values):
    """Each key on a line of its own, from line 2."""
    return {path: "{\n" + ",\n".join(f'"{key}": {json.dumps(value)}' for key, value in values.items()) + "}"}


def entry(text):
    return settings(instructions=[text])


def agent(extra="", body="body"):
    return f"---\ndescription: d\n{extra}---\n{body}\n"


INSTRUCTIONS = [
    pitfall("empty winner", "shadowed CLAUDE.md by:AGENTS.md", {"AGENTS.md": "", "CLAUDE.md": "x"}),
    pitfall("empty nested winner", "shadowed a/CLAUDE.md by:a/AGENTS.md", {"a/AGENTS.md": "", "a/CLAUDE.md": "x"}),
    pitfall(
        "silenced from below",
        "shadowed CLAUDE.md silenced-by:AGENTS.md hint",
        {"CLAUDE.md": "x", "a/AGENTS.md": "y"},
        start="a",
    ),
    near_miss("a file for each", {"AGENTS.md": "x", "CLAUDE.md": "y"}),
    near_miss("only an import", {"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md\n"}),
    near_miss("a glossary", {"AGENTS.md": "x", "a/CONTEXT.md": "y"}, start="a"),
    pitfall("import", "broken-import CLAUDE.md:2 import:a.md", {"CLAUDE.md": "\n@a.md", "a.md": "x"}),
    pitfall(
        "import in a waiting file", "broken-import a/AGENTS.md:1 import:b.md", {"a/AGENTS.md": "@b.md", "a/b.md": "x"}
    ),
    near_miss("import that is listed", {"CLAUDE.md": "@a.md", "a.md": "x", **entry("a.md")}),
    near_miss("no import", {"AGENTS.md": "Ask @ann about @scope/package"}),
    pitfall("paths", "unscoped-rule r.md:2 key:paths", {"r.md": "---\npaths:\n  - src/**\n---\nx", **entry("r.md")}),
    near_miss("always", {"r.md": "---\nglobs: src/**\nalwaysApply: true\n---\nx", **entry("r.md")}),
    near_miss("everything", {"r.md": "---\napplyTo: '**/*'\n---\nx", **entry("r.md")}),
    pitfall(
        "borrowed global", "outside-import ~/.claude/CLAUDE.md provider hint", {"~/.claude/CLAUDE.md": "x"}, home=True
    ),
    near_miss("own global", {"~/.claude/CLAUDE.md": "x", "~/.config/opencode/AGENTS.md": ""}, home=True),
    pitfall("utf-16", "garbled-text a/AGENTS.md:1 utf-16", {"a/AGENTS.md": "x".encode("utf-16")}),
    pitfall("link out", "outside-import AGENTS.md link", {"AGENTS.md": Path("../home/a.md")}),
    pitfall("in .opencode", "never-loads .opencode/AGENTS.md folder", {".opencode/AGENTS.md": "x"}),
    pitfall("rules folder", "never-loads .opencode/rules/a.md folder hint", {".opencode/rules/a.md": "x"}),
    near_miss("listed", {".opencode/AGENTS.md": "x", ".opencode/rules/a.md": "x", **entry(".opencode/**/*.md")}),
]
ENTRIES = [
    pitfall("no match", f"dead-glob {CONFIG}:2 pattern:docs/*.md", entry("docs/*.md")),
    pitfall("folder", f"dead-glob {CONFIG}:2 pattern:docs", {**entry("docs"), "docs/a.md": "x"}),
    pitfall(
        "beside",
        f"dead-glob {GLOBAL}:2 pattern:a.md",
        {**settings(GLOBAL, instructions=["a.md"]), "~/.config/opencode/a.md": "x"},
        home=True,
    ),
    near_miss("for other projects", settings(GLOBAL, instructions=["CONTRIBUTING.md"]), home=True),
    pitfall(
        "stars at home",
        f"dead-glob {GLOBAL}:2 pattern:~/r/**/*.md",
        {**settings(GLOBAL, instructions=["~/r/**/*.md"]), "~/r/a/b.md": "x"},
        home=True,
    ),
    near_miss("last segment", {**settings(GLOBAL, instructions=["~/r/*.md"]), "~/r/b.md": "x"}, home=True),
    near_miss("personal", entry("AGENTS.local.md")),
    near_miss("variable", entry("{env:RULES}/a.md")),
    near_miss("for a start below", {**entry("GEMINI.md"), "a/GEMINI.md": "x"}),
    pitfall("home", f"outside-import {CONFIG}:2 import:~/a.md", entry("~/a.md")),
    pitfall("above", f"outside-import {CONFIG}:2 import:../a.md", entry("../a.md")),
    pitfall(
        "url", f"outside-import {CONFIG}:2 import:https://example.org/a.md hint", entry("https://example.org/a.md")
    ),
    pitfall("wrong key", f"ignored-setting {CONFIG}:2 key:rules", settings(rules=["a.md"])),
    pitfall(
        "replaced list",
        f"ignored-setting {GLOBAL}:2 by:~/.config/opencode/opencode.jsonc",
        {**settings(GLOBAL, instructions=[]), **settings(f"{GLOBAL}c", instructions=[])},
        home=True,
    ),
    pitfall("skill path", f"ignored-setting {CONFIG}:2 pattern:s/*", settings(skills={"paths": ["s/*"]})),
    pitfall(
        "skill path from below",
        f"ignored-setting {CONFIG}:2 start-folder:s hint",
        {**settings(skills={"paths": ["s"]}), "s/x": ""},
        start="a",
    ),
    near_miss("skill path", {**settings(skills={"paths": ["s"]}), "s/a/SKILL.md": skill()}),
    pitfall(
        "deny last",
        f"ignored-setting {CONFIG}:2 permission-order",
        settings(permission={"skill": {"a": "allow", "*": "deny"}}),
    ),
    pitfall(
        "agent's deny last",
        f"ignored-setting {AGENT}:5 permission-order",
        {AGENT: agent("permission:\n  read: allow\n  '*': deny\n")},
    ),
    near_miss("deny first", settings(permission={"skill": {"*": "deny", "a": "allow"}})),
    near_miss("deny alone", settings(permission={"skill": "deny"})),
]
START = [
    pitfall("syntax", f"agent-refuses {CONFIG}:2 syntax", {CONFIG: "{\nx}"}),
    near_miss("loose", {CONFIG: '{"a": 1, // c\n}'}),
    pitfall("type", f"agent-refuses {CONFIG}:2 type:instructions", settings(instructions="a.md")),
    pitfall("tools", f"agent-refuses {AGENT}:3 type:tools", {AGENT: agent("tools: Read, Grep\n")}),
    near_miss("another agent's tools", {".claude/agents/a.md": agent("tools: Read, Grep\n")}),
    pitfall(
        "no prompt file", f"agent-refuses {CONFIG}:2 import:a.md", settings(agent={"a": {"prompt": "{file:a.md}"}})
    ),
    pitfall(
        "prompt at home", f"outside-import {CONFIG}:2 import:~/a.md", settings(agent={"a": {"prompt": "{file:~/a.md}"}})
    ),
    pitfall("no key file", f"agent-refuses {CONFIG}:2 import:.key hint", settings(apiKey="{file:.key}")),
    near_miss("key at home", settings(apiKey="{file:~/.key}")),
    pitfall("unseen variable", f"agent-refuses {CONFIG}:1 syntax hint", {CONFIG: '{"a": {env:A}}'}),
    pitfall("default agent", f"agent-refuses {CONFIG}:2 type:default_agent", settings(default_agent="general")),
    pitfall(
        "a plugin's agent",
        f"agent-refuses {CONFIG}:2 type:default_agent hint",
        settings(default_agent="x", plugin=["p"]),
    ),
    near_miss("default agent", settings(default_agent="plan")),
    pitfall(
        "no primary",
        f"agent-refuses {CONFIG} no-primary",
        settings(agent={"build": {"disable": True}, "plan": {"disable": True}}),
    ),
    pitfall(
        "switch",
        "agent-refuses . type:OPENCODE_DISABLE_CLAUDE_CODE",
        {},
        home=True,
        env={"OPENCODE_DISABLE_CLAUDE_CODE": "TRUE"},
    ),
    pitfall(
        "inline",
        "agent-refuses . variable:OPENCODE_CONFIG_CONTENT",
        {},
        home=True,
        env={"OPENCODE_CONFIG_CONTENT": "{x"},
    ),
]
DEFINITIONS = [
    near_miss("skill", {SKILL: skill(description="Use when: it is time")}),
    pitfall("no name", f"skill-dropped {SKILL}:1 missing:name", {SKILL: "---\ndescription: d\n---\n"}),
    pitfall("no description", f"skill-dropped {SKILL}:1 missing:description", {SKILL: "---\nname: a\n---\n"}),
    pitfall("number", f"skill-dropped {SKILL}:2 type:name", {SKILL: skill("404")}),
    pitfall(
        "race",
        "shadowed .agents/skills/a/SKILL.md by:.opencode/skills/a/SKILL.md",
        {SKILL: skill(), ".agents/skills/a/SKILL.md": skill(body="Other.")},
    ),
    near_miss("copy", {SKILL: skill(), ".agents/skills/a/SKILL.md": skill()}),
    pitfall("long", f"truncated {SKILL}:2001 size", {SKILL: skill(body=lines(2100, 5))}),
    near_miss("long enough", {SKILL: skill(body=lines(1900, 5))}),
    pitfall("keys as prompt", f"garbled-text {AGENT}:3 yaml", {AGENT: agent("mode: [\n")}),
    pitfall(
        "outer beats nearer",
        f"shadowed a/{AGENT} by:.opencode/agents/a.md",
        {AGENT: agent(), f"a/{AGENT}": agent(body="other")},
        start="a",
    ),
    near_miss("beats the user's", {AGENT: agent(), "~/.config/opencode/agents/a.md": agent(body="other")}, home=True),
    pitfall("mode in a group", "never-loads .opencode/modes/g/a.md folder", {".opencode/modes/g/a.md": agent()}),
    near_miss("agent in a group", {".opencode/agents/g/a.md": agent()}),
    pitfall(
        "grouped skill that links out",
        "outside-import .opencode/skills/g/a link",
        {".opencode/skills/g/a": Path("../../../../shared"), "../shared/SKILL.md": skill()},
        home=True,
    ),
    pitfall("agent that links nowhere", f"never-loads {AGENT} link", {AGENT: Path("gone.md")}),
    pitfall(
        "long file in a command",
        "truncated a.md size",
        {".opencode/commands/go.md": "See @a.md", "a.md": lines(2100, 5)},
        message="/go",
    ),
]


@pytest.mark.parametrize("case", INSTRUCTIONS + ENTRIES + START + DEFINITIONS)
def test_pitfalls_and_near_misses(box, case):
    assert_case(box, "opencode", case)


def test_a_dead_entry_is_given_the_fix_that_fits(box):
    (problem,) = problems_of(box, "opencode", {**entry("docs"), "docs/a.md": "x"})
    assert (problem.key, problem.fix) == ("pattern:docs", "Add `/*.md` to the entry.")


def test_each_of_three_namesakes_names_the_file_that_really_wins(box):
    files = {f".opencode/agents/{name}.md": agent("name: same\n", body=name) for name in "abc"}
    problems = problems_of(box, "opencode", files)
    assert {(problem.path, problem.key) for problem in problems} == {
        (".opencode/agents/a.md", "by:.opencode/agents/c.md"),
        (".opencode/agents/b.md", "by:.opencode/agents/c.md"),
    }
