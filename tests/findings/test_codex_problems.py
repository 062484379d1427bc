from dataclasses import replace
from pathlib import Path

import pytest
from problem_cases import assert_case, lines, near_miss, pitfall, problems_of, skill

CONFIG = ".codex/config.toml"
USER = "~/.codex/config.toml"
SKILL = ".agents/skills/a/SKILL.md"
ROLE = ".codex/agents/a.toml"
GOOD_ROLE = 'name = "a"\ndescription = "d"\ndeveloper_instructions = "i"\n'
DESCRIBED = "[features]\nomit_skill_descriptions = false\n"
PRINT_MODE = {"interactive": "false"}
ONLY_OURS = "[skills]\nbundled.enabled = false\n"

INSTRUCTIONS = [
    pitfall("cut", "truncated AGENTS.md:328 size", {"AGENTS.md": lines(400)}),
    pitfall("multi-byte", "truncated AGENTS.md:1 size", {"AGENTS.md": "é" * 20_000}),
    pitfall("starved", "truncated a/AGENTS.md:1 size", {"AGENTS.md": lines(256, 128), "a/AGENTS.md": "x"}, start="a"),
    near_miss("fits", {"AGENTS.md": lines(256, 128)}),
    near_miss("turned off", {"AGENTS.md": "x", CONFIG: "project_doc_max_bytes = 0"}),
    pitfall(
        "budget of a trusting user",
        "truncated AGENTS.md:2 size",
        {"AGENTS.md": lines(3), CONFIG: "project_doc_max_bytes = 150"},
    ),
    pitfall(
        "cut until trusted",
        "truncated AGENTS.md:328 size hint",
        {"AGENTS.md": lines(400), CONFIG: "project_doc_max_bytes = 65536"},
        options=PRINT_MODE,
    ),
    pitfall("cut even if trusted", "truncated AGENTS.md:328 size", {"AGENTS.md": lines(400), CONFIG: 'model = "m"'}),
    pitfall(
        "empty override", "shadowed AGENTS.md by:AGENTS.override.md", {"AGENTS.md": "x", "AGENTS.override.md": "\n"}
    ),
    pitfall("override", "shadowed AGENTS.md by:AGENTS.override.md hint", {"AGENTS.md": "x", "AGENTS.override.md": "y"}),
    near_miss("override that repeats", {"AGENTS.md": "x\n", "AGENTS.override.md": "x\ny"}),
    near_miss(
        "beaten fallback",
        {"AGENTS.md": "x", "CLAUDE.md": "y", CONFIG: 'project_doc_fallback_filenames = ["CLAUDE.md"]'},
    ),
    pitfall("only nested", "never-loads a/AGENTS.md start-folder hint", {"a/AGENTS.md": "x", "b/AGENTS.md": "y"}),
    near_miss("nested", {"AGENTS.md": "x", "a/AGENTS.md": "y"}),
    pitfall("in .codex", "never-loads .codex/AGENTS.md folder", {".codex/AGENTS.md": "x"}),
    pitfall("in .codex too", "never-loads .codex/AGENTS.md folder hint", {"AGENTS.md": "y", ".codex/AGENTS.md": "x"}),
    near_miss("linked from .codex", {".codex/AGENTS.md": "x", "AGENTS.md": Path(".codex/AGENTS.md")}),
    pitfall("lower case", "never-loads agents.md name", {"agents.md": "x"}),
    near_miss("a page on agents", {"docs/agents.md": "x"}),
    pitfall("utf-16", "garbled-text AGENTS.md:1 utf-16", {"AGENTS.md": "x".encode("utf-16")}),
    near_miss("bom", {"AGENTS.md": "\ufeffx"}),
    pitfall(
        "import", "broken-import AGENTS.md:3 import:docs/a.md", {"AGENTS.md": "# A\n\n@docs/a.md\n", "docs/a.md": "x"}
    ),
    pitfall(
        "import in prose",
        "broken-import AGENTS.md:1 import:docs/a.md hint",
        {"AGENTS.md": "See @docs/a.md now", "docs/a.md": "x"},
    ),
    near_miss("no import", {"AGENTS.md": "Ask @ann or a@b.md about @types/node and `@a.md`", "a.md": "x"}),
    near_miss("import of what loads", {"AGENTS.md": "x", "a/AGENTS.md": "@../AGENTS.md"}, start="a"),
    pitfall("dangling", "never-loads AGENTS.md link", {"AGENTS.md": Path("gone.md")}),
    pitfall("link out", "outside-import AGENTS.md link", {"AGENTS.md": Path("../home/a.md"), "~/a.md": "x"}),
    pitfall(
        "link out, with home",
        "outside-import AGENTS.md link",
        {"AGENTS.md": Path("../home/a.md"), "~/a.md": "x"},
        home=True,
    ),
]
SETTINGS = [
    pitfall("broken", f"agent-refuses {CONFIG} syntax", {CONFIG: "\nmodel = "}),
    pitfall("broken on a line", f"agent-refuses {CONFIG}:2 syntax", {CONFIG: "\nmodel = x\n"}),
    pitfall(
        "wrong type", f"agent-refuses {CONFIG}:2 type:project_doc_max_bytes", {CONFIG: '\nproject_doc_max_bytes = "1"'}
    ),
    pitfall("folder", f"agent-refuses {CONFIG} unreadable", {f"{CONFIG}/x": ""}),
    near_miss("not trusted yet", {CONFIG: 'model = "m"', ROLE: GOOD_ROLE}),
    pitfall(
        "not trusted by this user",
        f"ignored-setting {CONFIG} trust hint",
        {CONFIG: 'model = "m"'},
        home=True,
        options=PRINT_MODE,
    ),
    near_miss("a chat asks for trust", {CONFIG: 'model = "m"'}, home=True),
    pitfall(
        "retired key",
        f"ignored-setting {CONFIG}:1 key:experimental_instructions_file",
        {CONFIG: 'experimental_instructions_file = "a.md"'},
    ),
    pitfall(
        "a fallback cannot stand beside AGENTS.md",
        f"ignored-setting {CONFIG}:1 type:project_doc_fallback_filenames",
        {"AGENTS.md": "x", CONFIG: 'project_doc_fallback_filenames = [".codex/CODEX.md"]'},
        mentions="Copy the text into AGENTS.md",
    ),
    near_miss("trusted", {CONFIG: 'model = "m"'}, home=True, options={"trust": "true"}),
    pitfall(
        "no base file",
        f"agent-refuses {CONFIG}:1 import:b.md",
        {CONFIG: 'model_instructions_file = "b.md"', "b.md": "x"},
    ),
    pitfall(
        "empty base file",
        "agent-refuses .codex/b.md empty",
        {CONFIG: 'model_instructions_file = "b.md"', ".codex/b.md": ""},
    ),
    pitfall(
        "base file at home", f"outside-import {CONFIG}:1 import:~/b.md", {CONFIG: 'model_instructions_file = "~/b.md"'}
    ),
    near_miss("base file", {CONFIG: 'model_instructions_file = "../b.md"', "b.md": "x"}),
    pitfall(
        "two bases",
        f"ignored-setting {CONFIG}:2 key:instructions",
        {CONFIG: 'model_instructions_file = "b.md"\ninstructions = "x"', ".codex/b.md": "x"},
    ),
    pitfall(
        "user's key", f"ignored-setting {CONFIG}:1 key:project_root_markers", {CONFIG: 'project_root_markers = ["x"]'}
    ),
    pitfall(
        "below [projects]",
        f"ignored-setting {USER}:2 key:project_doc_max_bytes",
        {USER: '[projects."/x"]\nproject_doc_max_bytes = 1'},
        home=True,
    ),
    pitfall(
        "below a header",
        f"ignored-setting {CONFIG}:2 key:project_doc_max_bytes",
        {CONFIG: "[tui]\nproject_doc_max_bytes = 1"},
    ),
    near_miss("above the header", {CONFIG: "project_doc_max_bytes = 99\n[tui]\nx = 1"}),
    pitfall(
        "misspelt", f"ignored-setting {CONFIG}:1 key:project_docs_max_bytes", {CONFIG: "project_docs_max_bytes = 1"}
    ),
    near_miss("unknown key", {CONFIG: "something_new = 1"}),
    pitfall(
        "slash",
        f"ignored-setting {CONFIG}:1 type:project_doc_fallback_filenames",
        {CONFIG: 'project_doc_fallback_filenames = ["a/b.md"]'},
    ),
    pitfall("profile", f"agent-refuses {USER}:1 key:profile", {USER: 'profile = "p"'}, home=True),
    pitfall(
        "profile table",
        f"agent-refuses {USER}:1 key:profiles.p",
        {USER: "[profiles.p]"},
        home=True,
        options={"profile": "p"},
    ),
    pitfall(
        "trust level",
        f"agent-refuses {USER} type:trust_level",
        {USER: '[projects."/x"]\ntrust_level = "yes"'},
        home=True,
    ),
    pitfall("no home", "agent-refuses . variable:CODEX_HOME", {}, home=True, env={"CODEX_HOME": "gone"}),
    near_miss("home is off", {USER: "broken"}, env={"CODEX_HOME": "gone"}),
]
SKILLS = [
    near_miss("skill", {SKILL: skill(description="Use when: it is time")}),
    pitfall("bom", f"skill-dropped {SKILL}:1 bom", {SKILL: "\ufeff" + skill()}),
    pitfall("blank line", f"skill-dropped {SKILL}:1 front-matter-position", {SKILL: "\n" + skill()}),
    pitfall("list", f"skill-dropped {SKILL}:3 type:description", {SKILL: skill(description="[a]")}),
    pitfall("no description", f"skill-dropped {SKILL}:1 missing:description", {SKILL: "---\nname: a\n---\n"}),
    pitfall(
        "linked file", f"skill-dropped {SKILL} linked-file", {"s/SKILL.md": skill(), SKILL: Path("../../../s/SKILL.md")}
    ),
    near_miss("linked folder", {"s/SKILL.md": skill(), ".agents/skills/a": Path("../../s")}),
    pitfall("linked out", "outside-import .agents/skills/a link", {".agents/skills/a": Path("../../../home")}),
    pitfall(
        "linked out from a group",
        "outside-import .agents/skills/group/a link",
        {".agents/skills/group/a": Path("../../../../home/a"), "~/a/SKILL.md": skill()},
        home=True,
    ),
    pitfall(
        "namesakes",
        "shadowed .codex/skills/a/SKILL.md by:.agents/skills/a/SKILL.md",
        {SKILL: skill(), ".codex/skills/a/SKILL.md": skill()},
    ),
    near_miss("one file twice", {SKILL: skill(), ".codex/skills": Path("../.agents/skills")}),
    pitfall("bundled name", f"shadowed {SKILL} by:a bundled skill hint", {SKILL: skill("skill-creator")}),
    pitfall("vague name", f"truncated {SKILL}:3 name hint", {SKILL: skill("helper")}),
    pitfall("long", f"truncated {SKILL}:204 size", {SKILL: skill(body=lines(500))}),
    near_miss("long enough", {SKILL: skill(body=lines(390))}),
    pitfall(
        "deep",
        "skill-dropped .agents/skills/1/2/3/4/5/6/7/SKILL.md folder",
        {".agents/skills/1/2/3/4/5/6/7/SKILL.md": skill()},
    ),
    near_miss("deep enough", {".agents/skills/1/2/3/4/5/6/SKILL.md": skill()}),
    pitfall(
        "pushed out", f"skill-dropped {SKILL} budget", {SKILL: skill(), CONFIG: f"{ONLY_OURS}max_context_tokens = 2"}
    ),
    pitfall(
        "description cut", f"truncated {SKILL}:3 description", {SKILL: skill(description="x" * 1100), CONFIG: DESCRIBED}
    ),
    near_miss("description unsent", {SKILL: skill(description="x" * 1100)}),
    pitfall(
        "policy",
        "ignored-setting .agents/skills/a/agents/openai.yaml:1 type:policy",
        {SKILL: skill(), ".agents/skills/a/agents/openai.yaml": "policy: x"},
    ),
]
ROLES = [
    pitfall("unknown key", f"never-loads {ROLE}:4 key:color", {ROLE: f'{GOOD_ROLE}color = "red"'}),
    pitfall("missing key", f"never-loads {ROLE} missing:description", {ROLE: 'name = "a"'}),
    pitfall("markdown", "never-loads .codex/agents/a.md name", {".codex/agents/a.md": skill()}),
    pitfall(
        "same name",
        "shadowed .codex/agents/b.toml by:.codex/agents/a.toml",
        {ROLE: GOOD_ROLE, ".codex/agents/b.toml": f'{GOOD_ROLE}model = "m"'},
    ),
    pitfall("no file", f"broken-import {CONFIG}:1 import:a.toml", {CONFIG: '[agents.a]\nconfig_file = "a.toml"'}),
    pitfall("dangling role", f"never-loads {ROLE} link", {ROLE: Path("gone.toml")}),
    pitfall("undescribed", f"never-loads {CONFIG}:1 missing:description", {CONFIG: "[agents.a]"}),
    near_miss("limits", {CONFIG: "[agents]\nmax_threads = 4"}),
]


@pytest.mark.parametrize("case", INSTRUCTIONS + SETTINGS + SKILLS + ROLES)
def test_pitfalls_and_near_misses(box, case):
    assert_case(box, "codex", case)


def test_a_cut_says_what_is_lost(box):
    (problem,) = problems_of(box, "codex", {"AGENTS.md": lines(400)})
    assert problem.key == "size" and "line 328 and 72 more lines" in problem.message


def test_an_untrusted_project_is_not_treated_as_trusted_and_refuses_the_flag(box):
    files = {CONFIG: "broken", USER: f'[projects."{box.repo.as_posix()}"]\ntrust_level = "untrusted"'}
    assert problems_of(box, "codex", files, home=True) == ()
    assert [problem.code for problem in problems_of(box, "codex", {}, home=True, options={"trust": "true"})] == [
        "agent-refuses"
    ]


def test_a_submodule_cuts_off_the_outer_file(box):
    project, asked = box.write({"AGENTS.md": "x", "lib/.git": "gitdir: ../.git/modules/lib"}).ask("codex", home=False)
    (problem,) = project.context(replace(asked, working_dir=box.path("lib")), audit=True).problems
    assert (problem.code, problem.path, problem.is_hint) == ("never-loads", "AGENTS.md", True)
    assert project.context(asked, audit=True).problems == ()
