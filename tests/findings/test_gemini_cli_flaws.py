from pathlib import Path

import pytest
from sandbox import statuses
from traps_and_misses import hold, lines, problems_of, skill, sound, trap

G = "GEMINI.md"
CONFIG = ".gemini/settings.json"
SKILL = ".gemini/skills/deploy/SKILL.md"
AGENT = ".gemini/agents/a.md"
NAMED = '{\n"context": {"fileName": "AGENTS.md"}}'
OWN_PROMPT = {".gemini/.env": "\nGEMINI_SYSTEM_MD=1"}
CHAIN = {f"f{number}.md": f"@f{number + 1}.md" for number in range(1, 6)} | {"f6.md": "end"}


def agent(extra="", name="a"):
    return f"---\nname: {name}\ndescription: d\n{extra}---\nbody\n"


def including(folder):
    return {CONFIG: f'{{"context":\n{{"includeDirectories": ["{folder}"]}}}}'}


CONTEXT = [
    trap("only AGENTS.md", {"AGENTS.md": "x"}, "never-loads AGENTS.md hint"),
    sound("named", {"AGENTS.md": "x", CONFIG: NAMED}),
    sound("a file for each", {"AGENTS.md": "x", G: "y"}),
    trap("old key", {"AGENTS.md": "x", CONFIG: '{\n"contextFileName": "AGENTS.md"}'}, f"ignored-setting {CONFIG}:2"),
    sound("both keys", {CONFIG: '{"contextFileName": "A.md", "context": {"fileName": "A.md"}}'}),
    trap("settings above", {"AGENTS.md": "x", CONFIG: NAMED}, f"ignored-setting {CONFIG}:2 hint", start="a"),
    sound("settings above, imported", {"AGENTS.md": "x", G: "@AGENTS.md", CONFIG: NAMED}, start="a"),
    trap("order", {G: "x", f"Docs/{G}": "y"}, f"garbled-text Docs/{G} hint", start="Docs"),
    sound("order", {G: "x", f"docs/{G}": "y"}, start="docs"),
    trap("in .gemini", {f".gemini/{G}": "x"}, f"never-loads .gemini/{G}"),
    sound("imported from .gemini", {f".gemini/{G}": "x", G: f"@.gemini/{G}"}),
    trap("lower case", {"gemini.md": "x"}, "never-loads gemini.md"),
    trap("utf-16", {G: "x".encode("utf-16")}, f"garbled-text {G}:1"),
    trap("link out", {G: Path("../home/a.md")}, f"outside-import {G}"),
    trap("long read", {f"a/{G}": "x", "a/big.txt": lines(700)}, f"truncated a/{G}:1 hint", attach=["a/big.txt"]),
    sound("short read", {f"a/{G}": "x", "a/big.txt": lines(600)}, attach=["a/big.txt"]),
    trap("long nested file", {f"a/{G}": lines(70, 1000)}, f"truncated a/{G}:66"),
    sound("long root file", {G: lines(700)}),
    trap(
        "extension",
        {".gemini/extensions/e/gemini-extension.json": "{}"},
        "never-loads .gemini/extensions/e/gemini-extension.json",
    ),
]
IMPORTS = [
    sound("import", {G: "@docs/a.md", "docs/a.md": "x"}),
    trap("missing", {G: "\n@docs/a.md"}, f"broken-import {G}:2"),
    trap("missing, in a waiting file", {f"a/{G}": "\n@./b.md"}, f"broken-import a/{G}:2"),
    trap("full stop", {G: "See @docs/a.md.", "docs/a.md": "x"}, f"broken-import {G}:1"),
    trap("underscore", {G: "@_a.md", "_a.md": "x"}, f"broken-import {G}:1"),
    trap("tilde", {G: "@~/a.md"}, f"broken-import {G}:1"),
    trap("url", {G: "@https://example.org/a"}, f"broken-import {G}:1"),
    trap("from the top", {G: "@/docs/a.md", "docs/a.md": "x"}, f"broken-import {G}:1"),
    trap("outside", {G: "@../home/a.md", "~/a.md": "x"}, f"outside-import {G}:1"),
    trap("of a link that leads nowhere", {G: "@a.md", "a.md": Path("gone.md")}, f"broken-import {G}:1"),
    trap("too deep", {G: "@f1.md", **CHAIN}, "broken-import f5.md:1"),
    sound("deep enough", {G: "@f2.md", **CHAIN}),
    trap(
        "dotfiles", {f"~/.gemini/{G}": "@../dot/a.md", "~/dot/a.md": "x"}, f"broken-import ~/.gemini/{G}:1", home=True
    ),
    sound("global import", {f"~/.gemini/{G}": "@a.md", "~/.gemini/a.md": "x"}, home=True),
    trap("words", {G: "\nUse @types/node, @/lib/db.ts and @pytest.mark.x; ask @ann."}, f"garbled-text {G}:2 hint"),
    sound("protected words", {G: "Mail a@b.org on `@types/node` @ 5, @2x"}),
    sound("words, flat", {G: "Ask @ann", CONFIG: '{"context": {"importFormat": "flat"}}'}),
]
START = [
    trap("trailing comma", {CONFIG: '{"a": 1,\n}'}, f"agent-refuses {CONFIG}:2"),
    sound("comment", {CONFIG: "{} // c"}),
    trap("included folder", including("gone"), f"agent-refuses {CONFIG}:2"),
    trap("included from outside", including("../other"), f"outside-import {CONFIG}:2"),
    trap("included from home", including("~/other"), f"outside-import {CONFIG}:2"),
    sound("included", {**including("lib"), "lib/a": ""}),
    trap("no system.md", OWN_PROMPT, "agent-refuses .gemini/.env:2"),
    trap("system.md at home", {".env": "GEMINI_SYSTEM_MD=~/s.md"}, "outside-import .env:1"),
    trap("unused system.md", {".gemini/system.md": "x"}, "never-loads .gemini/system.md hint"),
    trap(
        "no indexes",
        {**OWN_PROMPT, ".gemini/system.md": "x", SKILL: skill(), AGENT: agent()},
        "skill-dropped .gemini/system.md",
        "never-loads .gemini/system.md",
    ),
    trap(
        "system.md links out",
        {**OWN_PROMPT, ".gemini/system.md": Path("../../home/s.md"), "~/s.md": "x"},
        "outside-import .gemini/system.md",
        home=True,
    ),
    sound("own prompt", {**OWN_PROMPT, ".gemini/system.md": "${AgentSkills}", SKILL: skill()}),
    trap("untrusted", {}, "agent-refuses .", home=True, options={"trusted": "stored"}),
    sound("trust is out of sight", {G: "x"}, options={"trusted": "stored"}),
    trap(
        "trust file",
        {"~/.gemini/trustedFolders.json": '{"/": "TRUST_FOLDER", "/x": "yes"}'},
        "agent-refuses ~/.gemini/trustedFolders.json",
        home=True,
        options={"trusted": "stored"},
    ),
]
DEFINITIONS = [
    sound("loose skill", {SKILL: "\ufeff" + skill(description="Use when: it is time")}),
    sound("utf-16 skill", {SKILL: skill().encode("utf-16")}),
    trap("latin-1 skill", {SKILL: skill(description="Caf\xe9").encode("latin-1")}, f"garbled-text {SKILL}:3"),
    trap("no name", {SKILL: "---\ndescription: d\n---\n"}, f"skill-dropped {SKILL}:1"),
    trap("comment", {SKILL: skill(description="Fixes issue #1")}, f"truncated {SKILL}:3"),
    sound("quoted", {SKILL: skill(description='"Fixes issue #1"')}),
    trap(
        "grouped", {".gemini/skills/ops/deploy/SKILL.md": skill()}, "skill-dropped .gemini/skills/ops/deploy/SKILL.md"
    ),
    sound("within a skill", {SKILL: skill(), ".gemini/skills/deploy/example/SKILL.md": skill("e")}),
    trap("namesake", {SKILL: skill(), ".agents/skills/deploy/SKILL.md": skill(body="Other.")}, f"shadowed {SKILL}"),
    sound("copy", {SKILL: skill(), ".agents/skills/deploy/SKILL.md": skill()}),
    sound("beats the user's", {SKILL: skill(), f"~/{SKILL}": skill(body="Other.")}, home=True),
    trap("long skill", {SKILL: skill(body=lines(70, 1000))}, f"truncated {SKILL}:70"),
    sound("agent", {AGENT: agent("tools: [read_file]\n"), ".gemini/agents/_off.md": "x"}),
    trap("foreign key", {AGENT: agent("color: red\n")}, f"never-loads {AGENT}:4"),
    trap("foreign tool", {AGENT: agent("tools: [Read]\n")}, f"never-loads {AGENT}:4"),
    trap("built-in name", {AGENT: agent(name="generalist")}, f"shadowed {AGENT}"),
    trap("linked agent", {"a.md": agent(), AGENT: Path("../../a.md")}, f"never-loads {AGENT}"),
    trap("agent in a group", {".gemini/agents/ops/a.md": agent()}, "never-loads .gemini/agents/ops/a.md"),
    trap("readme", {".gemini/agents/README.md": "x"}, "never-loads .gemini/agents/README.md:1 hint"),
    trap("no prompt", {".gemini/commands/a.toml": 'text = "x"'}, "never-loads .gemini/commands/a.toml"),
    trap("markdown command", {".gemini/commands/a.md": skill()}, "never-loads .gemini/commands/a.md"),
    trap("command links nowhere", {".gemini/commands/a.toml": Path("gone")}, "never-loads .gemini/commands/a.toml"),
    trap(
        "agents link out",
        {".gemini/agents": Path("../../home/agents"), "~/agents/a.md": agent()},
        "outside-import .gemini/agents",
        home=True,
    ),
    sound("command", {".gemini/commands/a.toml": 'prompt = "x"', ".gemini/commands/notes.md": "x"}),
]


@pytest.mark.parametrize("case", CONTEXT + IMPORTS + START + DEFINITIONS)
def test_traps_and_near_misses(box, case):
    hold(box, "gemini-cli", case)


def test_a_wrong_base_names_the_path_that_was_tried_and_the_right_one(box):
    (problem,) = problems_of(box, "gemini-cli", {f"a/{G}": "@docs/b.md", "docs/b.md": "x"})
    assert (problem.key, problem.related) == ("import:docs/b.md", "docs/b.md")
    assert "a/docs/b.md" in problem.cause and "`@../docs/b.md`" in problem.fix


def test_a_skill_is_reported_as_too_long_exactly_when_activating_it_cuts_it(box):
    outcomes = set()
    for size in range(65_200, 65_600, 40):
        problems = problems_of(box, "gemini-cli", {SKILL: skill(body="x" * size)})
        is_cut = statuses(box.context("gemini-cli", skills=["deploy"]))[SKILL] == "truncated"
        assert [problem.key for problem in problems] == (["size"] if is_cut else []), size
        outcomes.add(is_cut)
    assert outcomes == {False, True}


def test_a_nested_file_of_the_projects_own_name_waits_and_is_audited(box):
    files = {CONFIG: '{"context": {"fileName": "TEAM.md"}}', "a/b/TEAM.md": "@gone.md", "node_modules/TEAM.md": "x"}
    assert [(problem.code, problem.path) for problem in problems_of(box, "gemini-cli", files)] == [
        ("broken-import", "a/b/TEAM.md")
    ]
    assert statuses(box.context("gemini-cli")) == {"a/b/TEAM.md": "waiting"}
