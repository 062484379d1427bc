from dataclasses import replace
from pathlib import Path

import pytest
from traps_and_misses import hold, lines, problems_of, skill, sound, trap

CONFIG = ".codex/config.toml"
USER = "~/.codex/config.toml"
SKILL = ".agents/skills/deploy/SKILL.md"
ROLE = ".codex/agents/a.toml"
GOOD_ROLE = 'name = "a"\ndescription = "d"\ndeveloper_instructions = "i"\n'
DESCRIBED = "[features]\nomit_skill_descriptions = false\n"
ONLY_OURS = "[skills]\nbundled.enabled = false\n"

INSTRUCTIONS = [
    trap("cut", {"AGENTS.md": lines(400)}, "truncated AGENTS.md:328"),
    trap("multi-byte", {"AGENTS.md": "é" * 20_000}, "truncated AGENTS.md:1"),
    trap("starved", {"AGENTS.md": lines(256, 128), "a/AGENTS.md": "x"}, "truncated a/AGENTS.md:1", start="a"),
    sound("fits", {"AGENTS.md": lines(256, 128)}),
    sound("turned off", {"AGENTS.md": "x", CONFIG: "project_doc_max_bytes = 0"}),
    trap(
        "budget of a trusting user",
        {"AGENTS.md": lines(3), CONFIG: "project_doc_max_bytes = 150"},
        "truncated AGENTS.md:2",
    ),
    trap(
        "cut until trusted",
        {"AGENTS.md": lines(400), CONFIG: "project_doc_max_bytes = 65536"},
        "truncated AGENTS.md:328 hint",
    ),
    trap("cut even if trusted", {"AGENTS.md": lines(400), CONFIG: 'model = "m"'}, "truncated AGENTS.md:328"),
    trap("empty override", {"AGENTS.md": "x", "AGENTS.override.md": "\n"}, "shadowed AGENTS.md"),
    trap("override", {"AGENTS.md": "x", "AGENTS.override.md": "y"}, "shadowed AGENTS.md hint"),
    sound("override that repeats", {"AGENTS.md": "x\n", "AGENTS.override.md": "x\ny"}),
    sound(
        "beaten fallback",
        {"AGENTS.md": "x", "CLAUDE.md": "y", CONFIG: 'project_doc_fallback_filenames = ["CLAUDE.md"]'},
    ),
    trap("only nested", {"a/AGENTS.md": "x", "b/AGENTS.md": "y"}, "never-loads a/AGENTS.md hint"),
    sound("nested", {"AGENTS.md": "x", "a/AGENTS.md": "y"}),
    trap("in .codex", {".codex/AGENTS.md": "x"}, "never-loads .codex/AGENTS.md"),
    trap("in .codex too", {"AGENTS.md": "y", ".codex/AGENTS.md": "x"}, "never-loads .codex/AGENTS.md hint"),
    sound("linked from .codex", {".codex/AGENTS.md": "x", "AGENTS.md": Path(".codex/AGENTS.md")}),
    trap("lower case", {"agents.md": "x"}, "never-loads agents.md"),
    sound("a page on agents", {"docs/agents.md": "x"}),
    trap("utf-16", {"AGENTS.md": "x".encode("utf-16")}, "garbled-text AGENTS.md:1"),
    sound("bom", {"AGENTS.md": "\ufeffx"}),
    trap("import", {"AGENTS.md": "# A\n\n@docs/a.md\n", "docs/a.md": "x"}, "broken-import AGENTS.md:3"),
    trap("import in prose", {"AGENTS.md": "See @docs/a.md now", "docs/a.md": "x"}, "broken-import AGENTS.md:1 hint"),
    sound("no import", {"AGENTS.md": "Ask @ann or a@b.md about @types/node and `@a.md`", "a.md": "x"}),
    sound("import of what loads", {"AGENTS.md": "x", "a/AGENTS.md": "@../AGENTS.md"}, start="a"),
    trap("dangling", {"AGENTS.md": Path("gone.md")}, "never-loads AGENTS.md"),
    trap("link out", {"AGENTS.md": Path("../home/a.md"), "~/a.md": "x"}, "outside-import AGENTS.md"),
    trap(
        "link out, with home", {"AGENTS.md": Path("../home/a.md"), "~/a.md": "x"}, "outside-import AGENTS.md", home=True
    ),
]
SETTINGS = [
    trap("broken", {CONFIG: "\nmodel = "}, f"agent-refuses {CONFIG}"),
    trap("broken on a line", {CONFIG: "\nmodel = x\n"}, f"agent-refuses {CONFIG}:2"),
    trap("wrong type", {CONFIG: '\nproject_doc_max_bytes = "1"'}, f"agent-refuses {CONFIG}:2"),
    trap("folder", {f"{CONFIG}/x": ""}, f"agent-refuses {CONFIG}"),
    sound("not trusted yet", {CONFIG: 'model = "m"', ROLE: GOOD_ROLE}),
    trap("not trusted by this user", {CONFIG: 'model = "m"'}, f"ignored-setting {CONFIG} hint", home=True),
    sound("trusted", {CONFIG: 'model = "m"'}, home=True, options={"trust": "true"}),
    trap("no base file", {CONFIG: 'model_instructions_file = "b.md"', "b.md": "x"}, f"agent-refuses {CONFIG}:1"),
    trap(
        "empty base file", {CONFIG: 'model_instructions_file = "b.md"', ".codex/b.md": ""}, "agent-refuses .codex/b.md"
    ),
    trap("base file at home", {CONFIG: 'model_instructions_file = "~/b.md"'}, f"outside-import {CONFIG}:1"),
    sound("base file", {CONFIG: 'model_instructions_file = "../b.md"', "b.md": "x"}),
    trap(
        "two bases",
        {CONFIG: 'model_instructions_file = "b.md"\ninstructions = "x"', ".codex/b.md": "x"},
        f"ignored-setting {CONFIG}:2",
    ),
    trap("user's key", {CONFIG: 'project_root_markers = ["x"]'}, f"ignored-setting {CONFIG}:1"),
    trap(
        "below [projects]", {USER: '[projects."/x"]\nproject_doc_max_bytes = 1'}, f"ignored-setting {USER}:2", home=True
    ),
    trap("below a header", {CONFIG: "[tui]\nproject_doc_max_bytes = 1"}, f"ignored-setting {CONFIG}:2"),
    sound("above the header", {CONFIG: "project_doc_max_bytes = 99\n[tui]\nx = 1"}),
    trap("misspelt", {CONFIG: "project_docs_max_bytes = 1"}, f"ignored-setting {CONFIG}:1"),
    sound("unknown key", {CONFIG: "something_new = 1"}),
    trap("slash", {CONFIG: 'project_doc_fallback_filenames = ["a/b.md"]'}, f"ignored-setting {CONFIG}:1"),
    trap("profile", {USER: 'profile = "p"'}, f"agent-refuses {USER}:1", home=True),
    trap("profile table", {USER: "[profiles.p]"}, f"agent-refuses {USER}:1", home=True, options={"profile": "p"}),
    trap("trust level", {USER: '[projects."/x"]\ntrust_level = "yes"'}, f"agent-refuses {USER}", home=True),
    trap("no home", {}, "agent-refuses .", home=True, env={"CODEX_HOME": "gone"}),
    sound("home is off", {USER: "broken"}, env={"CODEX_HOME": "gone"}),
]
SKILLS = [
    sound("skill", {SKILL: skill(description="Use when: it is time")}),
    trap("bom", {SKILL: "\ufeff" + skill()}, f"skill-dropped {SKILL}:1"),
    trap("blank line", {SKILL: "\n" + skill()}, f"skill-dropped {SKILL}:1"),
    trap("list", {SKILL: skill(description="[a]")}, f"skill-dropped {SKILL}:3"),
    trap("no description", {SKILL: "---\nname: a\n---\n"}, f"skill-dropped {SKILL}:1"),
    trap("linked file", {"s/SKILL.md": skill(), SKILL: Path("../../../s/SKILL.md")}, f"skill-dropped {SKILL}"),
    sound("linked folder", {"s/SKILL.md": skill(), ".agents/skills/deploy": Path("../../s")}),
    trap("linked out", {".agents/skills/a": Path("../../../home")}, "outside-import .agents/skills/a"),
    trap(
        "linked out from a group",
        {".agents/skills/group/a": Path("../../../../home/a"), "~/a/SKILL.md": skill()},
        "outside-import .agents/skills/group/a",
        home=True,
    ),
    trap(
        "namesakes",
        {SKILL: skill(), ".codex/skills/deploy/SKILL.md": skill()},
        "shadowed .codex/skills/deploy/SKILL.md",
    ),
    sound("one file twice", {SKILL: skill(), ".codex/skills": Path("../.agents/skills")}),
    trap("bundled name", {SKILL: skill("skill-creator")}, f"shadowed {SKILL} hint"),
    trap("vague name", {SKILL: skill("helper")}, f"truncated {SKILL}:3 hint"),
    trap("long", {SKILL: skill(body=lines(500))}, f"truncated {SKILL}:204"),
    sound("long enough", {SKILL: skill(body=lines(390))}),
    trap(
        "deep",
        {".agents/skills/1/2/3/4/5/6/7/SKILL.md": skill()},
        "skill-dropped .agents/skills/1/2/3/4/5/6/7/SKILL.md",
    ),
    sound("deep enough", {".agents/skills/1/2/3/4/5/6/SKILL.md": skill()}),
    trap("pushed out", {SKILL: skill(), CONFIG: f"{ONLY_OURS}max_context_tokens = 2"}, f"skill-dropped {SKILL}"),
    trap("description cut", {SKILL: skill(description="x" * 1100), CONFIG: DESCRIBED}, f"truncated {SKILL}:3"),
    sound("description unsent", {SKILL: skill(description="x" * 1100)}),
    trap(
        "policy",
        {SKILL: skill(), ".agents/skills/deploy/agents/openai.yaml": "policy: x"},
        "ignored-setting .agents/skills/deploy/agents/openai.yaml:1",
    ),
]
ROLES = [
    trap("unknown key", {ROLE: f'{GOOD_ROLE}color = "red"'}, f"never-loads {ROLE}:4"),
    trap("missing key", {ROLE: 'name = "a"'}, f"never-loads {ROLE}"),
    trap("markdown", {".codex/agents/a.md": skill()}, "never-loads .codex/agents/a.md"),
    trap(
        "same name",
        {ROLE: GOOD_ROLE, ".codex/agents/b.toml": f'{GOOD_ROLE}model = "m"'},
        "shadowed .codex/agents/b.toml",
    ),
    trap("no file", {CONFIG: '[agents.a]\nconfig_file = "a.toml"'}, f"broken-import {CONFIG}:1"),
    trap("dangling role", {ROLE: Path("gone.toml")}, f"never-loads {ROLE}"),
    trap("undescribed", {CONFIG: "[agents.a]"}, f"never-loads {CONFIG}:1"),
    sound("limits", {CONFIG: "[agents]\nmax_threads = 4"}),
]


@pytest.mark.parametrize("case", INSTRUCTIONS + SETTINGS + SKILLS + ROLES)
def test_traps_and_near_misses(box, case):
    hold(box, "codex", case)


def test_a_cut_says_what_is_lost(box):
    (problem,) = problems_of(box, "codex", {"AGENTS.md": lines(400)})
    assert problem.key == "size" and "line 328 and 72 more lines" in problem.message


def test_an_untrusted_project_is_not_judged_as_trusted_and_refuses_the_flag(box):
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
