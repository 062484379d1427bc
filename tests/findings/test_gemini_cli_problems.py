from pathlib import Path

import pytest
from auditing import findings_of
from problem_cases import assert_case, lines, near_miss, pitfall, problems_of, skill
from sandbox import statuses

G = "GEMINI.md"
CONFIG = ".gemini/settings.json"
SKILL = ".gemini/skills/a/SKILL.md"
AGENT = ".gemini/agents/a.md"
NAMED = '{\n"context": {"fileName": "AGENTS.md"}}'
OWN_PROMPT = {".gemini/.env": "\nGEMINI_SYSTEM_MD=1"}
CHAIN = {f"f{number}.md": f"@f{number + 1}.md" for number in range(1, 6)} | {"f6.md": "end"}


def agent(extra="", name="a"):
    return f"---\nname: {name}\ndescription: d\n{extra}---\nbody\n"


def including(folder):
    return {CONFIG: f'{{"context":\n{{"includeDirectories": ["{folder}"]}}}}'}


CONTEXT = [
    pitfall("only AGENTS.md", "never-loads AGENTS.md missing:context.fileName hint", {"AGENTS.md": "x"}),
    near_miss("named", {"AGENTS.md": "x", CONFIG: NAMED}),
    near_miss("a file for each", {"AGENTS.md": "x", G: "y"}),
    pitfall(
        "old key",
        f"ignored-setting {CONFIG}:2 key:contextFileName",
        {"AGENTS.md": "x", CONFIG: '{\n"contextFileName": "AGENTS.md"}'},
    ),
    near_miss("both keys", {CONFIG: '{"contextFileName": "A.md", "context": {"fileName": "A.md"}}'}),
    pitfall(
        "settings above", f"ignored-setting {CONFIG}:2 start-folder hint", {"AGENTS.md": "x", CONFIG: NAMED}, start="a"
    ),
    near_miss("settings above, imported", {"AGENTS.md": "x", G: "@AGENTS.md", CONFIG: NAMED}, start="a"),
    pitfall("order", f"garbled-text Docs/{G} order hint", {G: "x", f"Docs/{G}": "y"}, start="Docs"),
    near_miss("order", {G: "x", f"docs/{G}": "y"}, start="docs"),
    pitfall("in .gemini", f"never-loads .gemini/{G} folder", {f".gemini/{G}": "x"}),
    near_miss("imported from .gemini", {f".gemini/{G}": "x", G: f"@.gemini/{G}"}),
    pitfall("lower case", "never-loads gemini.md name", {"gemini.md": "x"}),
    pitfall("utf-16", f"garbled-text {G}:1 utf-16", {G: "x".encode("utf-16")}),
    pitfall("link out", f"outside-import {G} link", {G: Path("../home/a.md")}),
    pitfall(
        "long read", f"truncated a/{G}:1 long-read hint", {f"a/{G}": "x", "a/big.txt": lines(700)}, attach=["a/big.txt"]
    ),
    near_miss("short read", {f"a/{G}": "x", "a/big.txt": lines(600)}, attach=["a/big.txt"]),
    pitfall("long nested file", f"truncated a/{G}:66 size", {f"a/{G}": lines(70, 1000)}),
    near_miss("long root file", {G: lines(700)}),
    pitfall(
        "extension",
        "never-loads .gemini/extensions/e/gemini-extension.json folder",
        {".gemini/extensions/e/gemini-extension.json": "{}"},
    ),
]
IMPORTS = [
    near_miss("import", {G: "@docs/a.md", "docs/a.md": "x"}),
    pitfall("missing", f"broken-import {G}:2 import:docs/a.md", {G: "\n@docs/a.md"}),
    pitfall("missing, in a waiting file", f"broken-import a/{G}:2 import:./b.md", {f"a/{G}": "\n@./b.md"}),
    pitfall("full stop", f"broken-import {G}:1 import:docs/a.md.", {G: "See @docs/a.md.", "docs/a.md": "x"}),
    pitfall("underscore", f"broken-import {G}:1 import:_a.md", {G: "@_a.md", "_a.md": "x"}),
    pitfall("tilde", f"broken-import {G}:1 import:~/a.md", {G: "@~/a.md"}),
    pitfall("url", f"broken-import {G}:1 import:https://example.org/a", {G: "@https://example.org/a"}),
    pitfall("from the top", f"broken-import {G}:1 import:/docs/a.md", {G: "@/docs/a.md", "docs/a.md": "x"}),
    pitfall("outside", f"outside-import {G}:1 import:../home/a.md", {G: "@../home/a.md", "~/a.md": "x"}),
    pitfall("of a link that leads nowhere", f"broken-import {G}:1 import:a.md", {G: "@a.md", "a.md": Path("gone.md")}),
    pitfall("too deep", "broken-import f5.md:1 import:f6.md", {G: "@f1.md", **CHAIN}),
    near_miss("deep enough", {G: "@f2.md", **CHAIN}),
    pitfall(
        "dotfiles",
        f"broken-import ~/.gemini/{G}:1 import:../dot/a.md",
        {f"~/.gemini/{G}": "@../dot/a.md", "~/dot/a.md": "x"},
        home=True,
    ),
    near_miss("global import", {f"~/.gemini/{G}": "@a.md", "~/.gemini/a.md": "x"}, home=True),
    pitfall(
        "words", f"garbled-text {G}:2 at-word hint", {G: "\nUse @types/node, @/lib/db.ts and @pytest.mark.x; ask @ann."}
    ),
    near_miss("protected words", {G: "Mail a@b.org on `@types/node` @ 5, @2x"}),
    near_miss("words, flat", {G: "Ask @ann", CONFIG: '{"context": {"importFormat": "flat"}}'}),
]
START = [
    pitfall("trailing comma", f"agent-refuses {CONFIG}:2 syntax", {CONFIG: '{"a": 1,\n}'}),
    near_miss("comment", {CONFIG: "{} // c"}),
    pitfall("included folder", f"agent-refuses {CONFIG}:2 import:gone", including("gone")),
    pitfall("included from outside", f"outside-import {CONFIG}:2 import:../other", including("../other")),
    pitfall("included from home", f"outside-import {CONFIG}:2 import:~/other", including("~/other")),
    near_miss("included", {**including("lib"), "lib/a": ""}),
    pitfall("no system.md", "agent-refuses .gemini/.env:2 variable:GEMINI_SYSTEM_MD", OWN_PROMPT),
    pitfall("system.md at home", "outside-import .env:1 import:~/s.md", {".env": "GEMINI_SYSTEM_MD=~/s.md"}),
    pitfall(
        "unused system.md", "never-loads .gemini/system.md missing:GEMINI_SYSTEM_MD hint", {".gemini/system.md": "x"}
    ),
    pitfall(
        "no indexes",
        ["skill-dropped .gemini/system.md missing:AgentSkills", "never-loads .gemini/system.md missing:SubAgents"],
        {**OWN_PROMPT, ".gemini/system.md": "x", SKILL: skill(), AGENT: agent()},
    ),
    pitfall(
        "system.md links out",
        "outside-import .gemini/system.md link",
        {**OWN_PROMPT, ".gemini/system.md": Path("../../home/s.md"), "~/s.md": "x"},
        home=True,
    ),
    near_miss("own prompt", {**OWN_PROMPT, ".gemini/system.md": "${AgentSkills}", SKILL: skill()}),
    pitfall("untrusted", "agent-refuses . trust", {}, home=True, options={"trusted": "stored", "interactive": "false"}),
    near_miss("an untrusted chat goes on", {}, home=True, options={"trusted": "stored"}),
    near_miss("trust is out of sight", {G: "x"}, options={"trusted": "stored"}),
    pitfall(
        "trust file",
        "agent-refuses ~/.gemini/trustedFolders.json type:/x",
        {"~/.gemini/trustedFolders.json": '{"/": "TRUST_FOLDER", "/x": "yes"}'},
        home=True,
        options={"trusted": "stored"},
    ),
]
DEFINITIONS = [
    near_miss("loose skill", {SKILL: "\ufeff" + skill(description="Use when: it is time")}),
    near_miss("utf-16 skill", {SKILL: skill().encode("utf-16")}),
    pitfall(
        "latin-1 skill", f"garbled-text {SKILL}:3 encoding", {SKILL: skill(description="Caf\xe9").encode("latin-1")}
    ),
    pitfall("no name", f"skill-dropped {SKILL}:1 missing:name", {SKILL: "---\ndescription: d\n---\n"}),
    pitfall("comment", f"truncated {SKILL}:3 comment", {SKILL: skill(description="Fixes issue #1")}),
    near_miss("quoted", {SKILL: skill(description='"Fixes issue #1"')}),
    pitfall(
        "grouped", "skill-dropped .gemini/skills/ops/a/SKILL.md folder", {".gemini/skills/ops/a/SKILL.md": skill()}
    ),
    near_miss("within a skill", {SKILL: skill(), ".gemini/skills/a/example/SKILL.md": skill("e")}),
    pitfall(
        "namesake",
        f"shadowed {SKILL} by:.agents/skills/a/SKILL.md",
        {SKILL: skill(), ".agents/skills/a/SKILL.md": skill(body="Other.")},
    ),
    near_miss("copy", {SKILL: skill(), ".agents/skills/a/SKILL.md": skill()}),
    near_miss("beats the user's", {SKILL: skill(), f"~/{SKILL}": skill(body="Other.")}, home=True),
    pitfall("long skill", f"truncated {SKILL}:70 size", {SKILL: skill(body=lines(70, 1000))}),
    near_miss("agent", {AGENT: agent("tools: [read_file]\n"), ".gemini/agents/_off.md": "x"}),
    pitfall("foreign key", f"never-loads {AGENT}:4 key:color", {AGENT: agent("color: red\n")}),
    pitfall("foreign tool", f"never-loads {AGENT}:4 type:tools", {AGENT: agent("tools: [Read]\n")}),
    pitfall("built-in name", f"shadowed {AGENT} by:built-in", {AGENT: agent(name="generalist")}),
    pitfall("linked agent", f"never-loads {AGENT} linked-file", {"a.md": agent(), AGENT: Path("../../a.md")}),
    pitfall("agent in a group", "never-loads .gemini/agents/ops/a.md folder", {".gemini/agents/ops/a.md": agent()}),
    pitfall("readme", "never-loads .gemini/agents/README.md:1 no-front-matter hint", {".gemini/agents/README.md": "x"}),
    pitfall(
        "no prompt", "never-loads .gemini/commands/a.toml missing:prompt", {".gemini/commands/a.toml": 'text = "x"'}
    ),
    pitfall("markdown command", "never-loads .gemini/commands/a.md name", {".gemini/commands/a.md": skill()}),
    pitfall(
        "command links nowhere", "never-loads .gemini/commands/a.toml link", {".gemini/commands/a.toml": Path("gone")}
    ),
    pitfall(
        "agents link out",
        "outside-import .gemini/agents link",
        {".gemini/agents": Path("../../home/agents"), "~/agents/a.md": agent()},
        home=True,
    ),
    near_miss("command", {".gemini/commands/a.toml": 'prompt = "x"', ".gemini/commands/notes.md": "x"}),
]


@pytest.mark.parametrize("case", CONTEXT + IMPORTS + START + DEFINITIONS)
def test_pitfalls_and_near_misses(box, case):
    assert_case(box, "gemini-cli", case)


def test_a_wrong_base_names_the_path_that_was_tried_and_the_right_one(box):
    (problem,) = problems_of(box, "gemini-cli", {f"a/{G}": "@docs/b.md", "docs/b.md": "x"})
    assert (problem.key, problem.related) == ("import:docs/b.md", "docs/b.md")
    assert "a/docs/b.md" in problem.cause and "`@../docs/b.md`" in problem.fix


def test_a_skill_is_reported_as_too_long_exactly_when_activating_it_cuts_it(box):
    outcomes = set()
    for size in range(65_200, 65_600, 40):
        problems = problems_of(box, "gemini-cli", {SKILL: skill(body="x" * size)})
        is_cut = statuses(box.context("gemini-cli", skills=["a"]))[SKILL] == "truncated"
        assert [problem.key for problem in problems] == (["size"] if is_cut else []), size
        outcomes.add(is_cut)
    assert outcomes == {False, True}


def test_a_nested_file_of_the_projects_own_name_waits_and_is_audited(box):
    files = {CONFIG: '{"context": {"fileName": "TEAM.md"}}', "a/b/TEAM.md": "@gone.md", "node_modules/TEAM.md": "x"}
    assert [(problem.code, problem.path) for problem in problems_of(box, "gemini-cli", files)] == [
        ("broken-import", "a/b/TEAM.md")
    ]
    assert statuses(box.context("gemini-cli")) == {"a/b/TEAM.md": "waiting"}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_skill_in_utf16_is_sent_as_written_and_is_not_called_garbled(box, encoding):
    files = {SKILL: f"\ufeff{skill(body='Tag the release.')}".replace("\n", "\r\n").encode(encoding)}
    assert "garbled-text" not in [finding.code for finding in findings_of(box, files, "gemini-cli")]
    assert "Tag the release." in box.context("gemini-cli", skills=["a"]).prompt
