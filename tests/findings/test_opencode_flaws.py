import json
from pathlib import Path

import pytest
from traps_and_misses import hold, lines, problems_of, skill, sound, trap

CONFIG = "opencode.json"
GLOBAL = "~/.config/opencode/opencode.json"
SKILL = ".opencode/skills/deploy/SKILL.md"
AGENT = ".opencode/agents/a.md"


def settings(path=CONFIG, **values):
    """Each key on a line of its own, from line 2."""
    return {path: "{\n" + ",\n".join(f'"{key}": {json.dumps(value)}' for key, value in values.items()) + "}"}


def entry(text):
    return settings(instructions=[text])


def agent(extra="", body="body"):
    return f"---\ndescription: d\n{extra}---\n{body}\n"


INSTRUCTIONS = [
    trap("empty winner", {"AGENTS.md": "", "CLAUDE.md": "x"}, "shadowed CLAUDE.md"),
    trap("empty nested winner", {"a/AGENTS.md": "", "a/CLAUDE.md": "x"}, "shadowed a/CLAUDE.md"),
    trap("silenced from below", {"CLAUDE.md": "x", "a/AGENTS.md": "y"}, "shadowed CLAUDE.md hint", start="a"),
    sound("a file for each", {"AGENTS.md": "x", "CLAUDE.md": "y"}),
    sound("only a bridge", {"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md\n"}),
    sound("a glossary", {"AGENTS.md": "x", "a/CONTEXT.md": "y"}, start="a"),
    trap("import", {"CLAUDE.md": "\n@a.md", "a.md": "x"}, "broken-import CLAUDE.md:2"),
    trap("import in a waiting file", {"a/AGENTS.md": "@b.md", "a/b.md": "x"}, "broken-import a/AGENTS.md:1"),
    sound("import that is listed", {"CLAUDE.md": "@a.md", "a.md": "x", **entry("a.md")}),
    sound("no import", {"AGENTS.md": "Ask @ann about @scope/package"}),
    trap("paths", {"r.md": "---\npaths:\n  - src/**\n---\nx", **entry("r.md")}, "unscoped-rule r.md:2"),
    sound("always", {"r.md": "---\nglobs: src/**\nalwaysApply: true\n---\nx", **entry("r.md")}),
    sound("everything", {"r.md": "---\napplyTo: '**/*'\n---\nx", **entry("r.md")}),
    trap("borrowed global", {"~/.claude/CLAUDE.md": "x"}, "outside-import ~/.claude/CLAUDE.md hint", home=True),
    sound("own global", {"~/.claude/CLAUDE.md": "x", "~/.config/opencode/AGENTS.md": ""}, home=True),
    trap("utf-16", {"a/AGENTS.md": "x".encode("utf-16")}, "garbled-text a/AGENTS.md:1"),
    trap("link out", {"AGENTS.md": Path("../home/a.md")}, "outside-import AGENTS.md"),
    trap("in .opencode", {".opencode/AGENTS.md": "x"}, "never-loads .opencode/AGENTS.md"),
    trap("rules folder", {".opencode/rules/a.md": "x"}, "never-loads .opencode/rules/a.md hint"),
    sound("listed", {".opencode/AGENTS.md": "x", ".opencode/rules/a.md": "x", **entry(".opencode/**/*.md")}),
]
ENTRIES = [
    trap("no match", entry("docs/*.md"), f"dead-glob {CONFIG}:2"),
    trap("folder", {**entry("docs"), "docs/a.md": "x"}, f"dead-glob {CONFIG}:2"),
    trap(
        "beside",
        {**settings(GLOBAL, instructions=["a.md"]), "~/.config/opencode/a.md": "x"},
        f"dead-glob {GLOBAL}:2",
        home=True,
    ),
    sound("for other projects", settings(GLOBAL, instructions=["CONTRIBUTING.md"]), home=True),
    trap(
        "stars at home",
        {**settings(GLOBAL, instructions=["~/r/**/*.md"]), "~/r/a/b.md": "x"},
        f"dead-glob {GLOBAL}:2",
        home=True,
    ),
    sound("last segment", {**settings(GLOBAL, instructions=["~/r/*.md"]), "~/r/b.md": "x"}, home=True),
    sound("personal", entry("AGENTS.local.md")),
    sound("variable", entry("{env:RULES}/a.md")),
    sound("for a start below", {**entry("GEMINI.md"), "a/GEMINI.md": "x"}),
    trap("home", entry("~/a.md"), f"outside-import {CONFIG}:2"),
    trap("above", entry("../a.md"), f"outside-import {CONFIG}:2"),
    trap("url", entry("https://example.org/a.md"), f"outside-import {CONFIG}:2 hint"),
    trap("wrong key", settings(rules=["a.md"]), f"ignored-setting {CONFIG}:2"),
    trap(
        "replaced list",
        {**settings(GLOBAL, instructions=[]), **settings(f"{GLOBAL}c", instructions=[])},
        f"ignored-setting {GLOBAL}:2",
        home=True,
    ),
    trap("skill path", settings(skills={"paths": ["s/*"]}), f"ignored-setting {CONFIG}:2"),
    trap(
        "skill path from below",
        {**settings(skills={"paths": ["s"]}), "s/x": ""},
        f"ignored-setting {CONFIG}:2 hint",
        start="a",
    ),
    sound("skill path", {**settings(skills={"paths": ["s"]}), "s/a/SKILL.md": skill()}),
    trap("deny last", settings(permission={"skill": {"a": "allow", "*": "deny"}}), f"ignored-setting {CONFIG}:2"),
    trap(
        "agent's deny last", {AGENT: agent("permission:\n  read: allow\n  '*': deny\n")}, f"ignored-setting {AGENT}:5"
    ),
    sound("deny first", settings(permission={"skill": {"*": "deny", "a": "allow"}})),
    sound("deny alone", settings(permission={"skill": "deny"})),
]
START = [
    trap("syntax", {CONFIG: "{\nx}"}, f"agent-refuses {CONFIG}:2"),
    sound("loose", {CONFIG: '{"a": 1, // c\n}'}),
    trap("type", settings(instructions="a.md"), f"agent-refuses {CONFIG}:2"),
    trap("tools", {AGENT: agent("tools: Read, Grep\n")}, f"agent-refuses {AGENT}:3"),
    sound("another agent's tools", {".claude/agents/a.md": agent("tools: Read, Grep\n")}),
    trap("no prompt file", settings(agent={"a": {"prompt": "{file:a.md}"}}), f"agent-refuses {CONFIG}:2"),
    trap("prompt at home", settings(agent={"a": {"prompt": "{file:~/a.md}"}}), f"outside-import {CONFIG}:2"),
    trap("no key file", settings(apiKey="{file:.key}"), f"agent-refuses {CONFIG}:2 hint"),
    sound("key at home", settings(apiKey="{file:~/.key}")),
    trap("unseen variable", {CONFIG: '{"a": {env:A}}'}, f"agent-refuses {CONFIG}:1 hint"),
    trap("default agent", settings(default_agent="general"), f"agent-refuses {CONFIG}:2"),
    trap("a plugin's agent", settings(default_agent="x", plugin=["p"]), f"agent-refuses {CONFIG}:2 hint"),
    sound("default agent", settings(default_agent="plan")),
    trap(
        "no primary", settings(agent={"build": {"disable": True}, "plan": {"disable": True}}), f"agent-refuses {CONFIG}"
    ),
    trap("switch", {}, "agent-refuses .", home=True, env={"OPENCODE_DISABLE_CLAUDE_CODE": "TRUE"}),
    trap("inline", {}, "agent-refuses .", home=True, env={"OPENCODE_CONFIG_CONTENT": "{x"}),
]
DEFINITIONS = [
    sound("skill", {SKILL: skill(description="Use when: it is time")}),
    trap("no name", {SKILL: "---\ndescription: d\n---\n"}, f"skill-dropped {SKILL}:1"),
    trap("no description", {SKILL: "---\nname: a\n---\n"}, f"skill-dropped {SKILL}:1"),
    trap("number", {SKILL: skill("404")}, f"skill-dropped {SKILL}:2"),
    trap(
        "race",
        {SKILL: skill(), ".agents/skills/deploy/SKILL.md": skill(body="Other.")},
        "shadowed .agents/skills/deploy/SKILL.md",
    ),
    sound("copy", {SKILL: skill(), ".agents/skills/deploy/SKILL.md": skill()}),
    trap("long", {SKILL: skill(body=lines(2100, 5))}, f"truncated {SKILL}:2001"),
    sound("long enough", {SKILL: skill(body=lines(1900, 5))}),
    trap("keys as prompt", {AGENT: agent("mode: [\n")}, f"garbled-text {AGENT}:3"),
    trap("outer beats nearer", {AGENT: agent(), f"a/{AGENT}": agent(body="other")}, f"shadowed a/{AGENT}", start="a"),
    sound("beats the user's", {AGENT: agent(), "~/.config/opencode/agents/a.md": agent(body="other")}, home=True),
    trap("mode in a group", {".opencode/modes/g/a.md": agent()}, "never-loads .opencode/modes/g/a.md"),
    sound("agent in a group", {".opencode/agents/g/a.md": agent()}),
    trap(
        "grouped skill that links out",
        {".opencode/skills/g/deploy": Path("../../../../shared"), "../shared/SKILL.md": skill()},
        "outside-import .opencode/skills/g/deploy",
        home=True,
    ),
    trap("agent that links nowhere", {AGENT: Path("gone.md")}, f"never-loads {AGENT}"),
    trap(
        "long file in a command",
        {".opencode/commands/go.md": "See @a.md", "a.md": lines(2100, 5)},
        "truncated a.md",
        message="/go",
    ),
]


@pytest.mark.parametrize("case", INSTRUCTIONS + ENTRIES + START + DEFINITIONS)
def test_traps_and_near_misses(box, case):
    hold(box, "opencode", case)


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
