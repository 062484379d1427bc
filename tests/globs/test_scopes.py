import json
import random
from dataclasses import replace

import pytest
from sandbox import with_header

from whatloads.agents.registry import AGENTS
from whatloads.checks.dead_globs import DeadGlobs
from whatloads.engine.scoping import Reach
from whatloads.globs.rules import index_of, readers, rules_of
from whatloads.globs.trial import Draft
from whatloads.globs.workbench import Workbench
from whatloads.model import Status
from whatloads.scenario import Setting

FOLDERS = ("", "src/", "src/api/", "Src2/", "pkg/", "pkg/src/", "pkg/[id]/", ".hidden/")
NAMES = ("a.ts", "b.tsx", "A.MD", "c.test.ts", ".env.ts")
SEGMENTS = (
    "**",
    "**",
    "*",
    "src",
    "SRC",
    "pkg",
    "api",
    "{src,pkg}",
    "[id]",
    "*.ts",
    "*.{ts,tsx}",
    "?.md",
    "a.ts",
    "**.ts",
)
ALWAYS, NEVER, MATCHING = Reach.ALWAYS, Reach.NEVER, Reach.MATCHING


def as_list(key):
    return lambda patterns: f"{key}: {json.dumps(patterns)}"


def as_string(key):
    return lambda patterns: f"{key}: {json.dumps(', '.join(patterns))}"


def as_bare_text(patterns):
    return f"globs: {','.join(patterns)}"


def nested(place):
    return [place, f"pkg/{place}"]


CASES = [
    ("claude-code", [*nested(".claude/rules/{}.md"), "~/.claude/rules/{}.md"], as_list("paths")),
    ("claude-code", [".claude/skills/{}/SKILL.md", "~/.claude/skills/{}/SKILL.md"], as_string("paths")),
    (
        "copilot-cli",
        [*nested(".github/instructions/{}.instructions.md"), "~/.copilot/instructions/{}.instructions.md"],
        as_string("applyTo"),
    ),
    ("copilot-cli", nested(".claude/rules/{}.md"), as_list("paths")),
    ("copilot-vscode", nested(".github/instructions/{}.instructions.md"), as_string("applyTo")),
    ("copilot-vscode", [*nested(".claude/rules/{}.md"), "~/.claude/rules/{}.md"], as_list("paths")),
    ("cursor", [*nested(".cursor/rules/{}.mdc"), "~/.cursor/rules/{}.mdc"], as_bare_text),
    ("cursor", [*nested(".cursor/skills/{}/SKILL.md"), "~/.agents/skills/{}/SKILL.md"], as_list("paths")),
    ("intent-coding", nested(".github/instructions/{}.instructions.md"), as_list("appliesTo")),
    ("intent-modeling", nested(".agents/instructions/{}.md"), as_string("globs")),
    ("windsurf", nested(".windsurf/rules/{}.md"), lambda patterns: f"trigger: glob\n{as_list('globs')(patterns)}"),
    ("qwen-code", [".qwen/rules/{}.md", "~/.qwen/rules/{}.md"], as_list("paths")),
]


def random_patterns(rng):
    def one():
        lead = rng.choice([""] * 8 + ["./", "/", "!"])
        return lead + "/".join(rng.choices(SEGMENTS, k=rng.randint(1, 3))) + rng.choice([""] * 9 + ["/"])

    return [one() for _ in range(rng.randint(1, 3))]


def found(box, agent, **scenario):
    project, scenario = box.ask(agent, **scenario)
    return {rule.path: rule for rule in rules_of(project, project.context(scenario))}


def selected(box, rule):
    index = index_of(box.ask()[0].tree())
    return set(index.paths(rule.select(index)))


@pytest.mark.parametrize("start", [".", "pkg"])
@pytest.mark.parametrize("case", range(len(CASES)))
def test_a_rule_selects_exactly_the_files_that_load_it(box, case, start):
    agent, places, header = CASES[case]
    rng = random.Random(case)
    files = [folder + name for folder in FOLDERS for name in rng.sample(NAMES, 2)]
    box.write(dict.fromkeys(files, "code"))
    written = [places[n % len(places)].format(f"r{n}") for n in range(24)]
    box.write({path: f"---\n{header(random_patterns(rng))}\ndescription: d\n---\nText of {path}\n" for path in written})
    rules = found(box, agent, start=start)
    selections = {path: selected(box, rule) for path, rule in rules.items()}
    assert set(rules) <= set(written)
    assert any(0 < len(selection & set(files)) < len(files) for selection in selections.values())
    for file in files:
        context = box.context(agent, start=start, attach=[file])
        file_statuses = context.file_statuses
        is_counted = not context.target or start == "." or file.startswith(f"{start}/")
        for path in written:
            applied = Status.LISTED if path.endswith("SKILL.md") else Status.LOADED
            is_applied = is_counted and path in file_statuses and file_statuses[path].status is applied
            assert (file in selections.get(path, ())) == is_applied, (file, rules.get(path), file_statuses.get(path))


@pytest.mark.parametrize("start", [".", "pkg"])
def test_a_file_that_amp_imports_selects_exactly_the_files_that_load_it(box, start):
    rng = random.Random(2)
    files = [folder + name for folder in FOLDERS for name in rng.sample(NAMES, 2)]
    written = [f"{rng.choice(['', 'src/', 'pkg/', 'pkg/src/'])}r{n}.md" for n in range(32)]
    box.write({**dict.fromkeys(files, "code"), "AGENTS.md": "\n".join(f"@{path}" for path in written)})
    for path in written:
        leads = ["", "./", "./", "../", "../", "../../", "./../", "../../../"]
        box.write({path: with_header(globs=json.dumps([rng.choice(leads) + each for each in random_patterns(rng)]))})
    rules = found(box, "amp", start=start)
    selections = {path: selected(box, rule) for path, rule in rules.items()}
    assert set(rules) == set(written)
    assert sum(0 < len(selection & set(files)) < len(files) for selection in selections.values()) > 4
    for file in files:
        file_statuses = box.context("amp", start=start, attach=[file]).file_statuses
        for path in written:
            assert (file in selections[path]) == (file_statuses[path].status is Status.LOADED), (file, rules[path])


def test_a_file_that_a_nested_file_imports_selects_only_below_that_folder(box):
    box.write({"web/AGENTS.md": "@../docs/ts.md", "docs/ts.md": with_header(globs='["*.ts"]')})
    box.write({"web/a.ts": "", "api/b.ts": ""})
    assert selected(box, found(box, "amp", attach=["web/a.ts"])["docs/ts.md"]) == {"web/a.ts"}


def test_the_workbench_counts_a_typed_pattern_from_the_folder_of_amps_rule(box):
    saved = with_header("Use tabs.", globs='["../src/*.ts"]')
    box.write({"AGENTS.md": "@web/docs/ts.md", "web/docs/ts.md": saved})
    box.write(dict.fromkeys(["web/src/a.ts", "web/docs/b.ts", "src/c.ts", "api/d.py"], ""))
    project, scenario = box.ask("amp", attach=["web/src/a.ts"])
    published = []
    workbench = Workbench(project, published.append, lambda: False)
    workbench.try_out(project.context(scenario), Draft("web/docs/ts.md", saved.encode(), "./*.ts, ../../api/**"))
    index, trial = published[-1].index, published[-1].trial
    assert (index.paths(trial.gained), index.paths(trial.lost)) == (["api/d.py", "web/docs/b.ts"], ["web/src/a.ts"])
    assert (trial.price.gained, trial.price.lost, trial.warnings) == (2, 1, ())
    drafted = replace(scenario, drafts=workbench.drafts, attachments=(box.path("web/docs/b.ts"),))
    assert project.context(drafted).file_statuses["web/docs/ts.md"].status is Status.LOADED
    assert [part.tokens for part in project.context(scenario).parts_of("web/docs/ts.md")] == [trial.price.tokens]


def test_a_pattern_of_amp_is_dead_only_if_it_matches_nothing_from_the_rules_folder(box):
    box.write({"AGENTS.md": "@web/docs/*.md", "web/src/a.ts": "", "api/b.py": ""})
    box.write({"web/docs/live.md": with_header(globs='["../src/*.ts"]')})
    box.write({"web/docs/dead.md": with_header(globs='["./api/*.py"]')})
    box.write({".gitignore": "dist/", "web/dist/a.js": "", "web/docs/built.md": with_header(globs='["../dist/**"]')})
    project, scenario = box.ask("amp")
    context = project.context(scenario)
    [problem] = DeadGlobs(project, scenario, lambda _: None).problems(context, rules_of(project, context))
    assert (problem.code, problem.path) == ("dead-glob", "web/docs/dead.md")
    assert 'Write "api/*.py": a pattern that begins with "./" or "../" is relative to' in problem.fix


def test_praisonai_selects_the_files_whose_names_in_the_message_fire_a_rule(box):
    rng = random.Random(1)
    files = [folder + name for folder in FOLDERS if "[" not in folder for name in rng.sample(NAMES, 2)]
    box.write(dict.fromkeys(files, "code"))
    for n in range(24):
        box.write({f".praisonai/rules/r{n}.md": with_header(activation="glob", globs=json.dumps(random_patterns(rng)))})
    rules = found(box, "praisonai")
    selections = {path: selected(box, rule) for path, rule in rules.items()}
    assert len(rules) == 24
    assert any(selections.values())
    assert all("conversation names" in rule.scope.why for rule in rules.values())
    options = {"model": "anthropic/claude"}
    for file in files:
        named = box.context("praisonai", message=f"Look at {file}", options=options).file_statuses
        attached = box.context("praisonai", attach=[file], options=options).file_statuses
        for path in rules:
            assert (file in selections[path]) == (named[path].status is Status.LOADED), (file, rules[path])
            assert attached[path].status is Status.WAITING


@pytest.mark.parametrize(
    ("agent", "path", "text", "key", "reach", "why", "is_scoped"),
    [
        ("claude-code", ".claude/rules/a.md", "Text", "paths", ALWAYS, "without paths", False),
        ("claude-code", ".claude/rules/a.md", with_header(paths='"**"'), "paths", ALWAYS, "matches every file", True),
        ("claude-code", ".claude/rules/a.md", with_header(globs="a"), "paths", ALWAYS, "globs (line 2)", True),
        ("claude-code", ".claude/rules/a.md", with_header(paths="[]"), "paths", ALWAYS, "is empty", False),
        (
            "copilot-vscode",
            ".github/instructions/a.instructions.md",
            with_header(applyTo="[a]"),
            "applyTo",
            NEVER,
            "a list",
            True,
        ),
        (
            "copilot-vscode",
            ".github/instructions/a.instructions.md",
            "\ufeff" + with_header(applyTo="a"),
            "applyTo",
            NEVER,
            "BOM",
            True,
        ),
        ("copilot-vscode", ".github/instructions/a.instructions.md", "Text", "applyTo", NEVER, "no applyTo", False),
        ("copilot-vscode", ".claude/rules/a.md", "Text", "paths", ALWAYS, "every request", False),
        ("copilot-cli", ".claude/rules/a.md", "Text", "paths", ALWAYS, "no applyTo or paths", False),
        ("cursor", ".cursor/rules/a.mdc", with_header(globs="a", alwaysApply="true"), "globs", ALWAYS, "line 3", True),
        ("cursor", ".cursor/rules/a.mdc", with_header(globs="", description="d"), "globs", NEVER, "model asks", False),
        ("cursor", ".cursor/rules/a.mdc", "---\nglobs: a\nText", "globs", NEVER, "no second ---", True),
        ("intent-coding", ".cursor/rules/a.mdc", with_header(globs="*.ts"), "globs", ALWAYS, "needs quotes", True),
        ("intent-coding", "AGENTS.md", with_header(appliesTo="a"), "appliesTo", MATCHING, "", True),
        ("praisonai", ".praisonai/rules/a.md", with_header(globs="[a]"), "globs", ALWAYS, "activation: glob", True),
        (
            "praisonai",
            ".praisonai/rules/a.md",
            with_header(activation="glob", globs="a"),
            "globs",
            NEVER,
            "a string",
            True,
        ),
        ("praisonai", ".praisonai/rules/a.md", with_header(activation="glob"), "globs", NEVER, "no globs", False),
    ],
)
def test_why_patterns_do_not_decide(box, agent, path, text, key, reach, why, is_scoped):
    rule = found(box.write({path: text}), agent)[path]
    assert (rule.scope.key, rule.scope.reach, rule.is_scoped) == (key, reach, is_scoped)
    assert why in rule.scope.why


def test_reading_never_raises():
    rng = random.Random(2)
    pieces = [b"---\n", b"paths: ", b"globs: ", b"applyTo:", b"activation: glob\n", b"\n", b"[", b"]", b"{a,b}" * 12]
    pieces += [b"\xff\xfe", b"\xef\xbb\xbf", b"\0", b"*", b'"', b"  - ", b"a", b"\r", b"&x ", b"!"]
    for _ in range(150):
        data = b"---\n" * rng.randint(0, 1) + b"".join(rng.choices(pieces, k=rng.randint(0, 8))) + b"\n---\nText"
        for scoping in filter(None, (agent.scoping for agent in AGENTS.values())):
            for path in ("/r/.claude/rules/a.md", "/r/.claude/skills/a/SKILL.md", "/r/a.mdc"):
                scope = scoping.read(path, data)
                assert scope.patterns if scope.reach is MATCHING else scope.why


@pytest.mark.parametrize(
    ("agent", "path", "text"),
    [
        ("claude-code", "pkg/.claude/rules/a.md", "Text"),
        ("copilot-cli", "pkg/.github/instructions/a.instructions.md", "Text"),
        ("cursor", "pkg/.cursor/rules/a.mdc", with_header(alwaysApply="true")),
    ],
)
def test_a_nested_rule_that_is_always_on_applies_only_below_its_folder(box, agent, path, text):
    box.write({"a.ts": "", "pkg/b.ts": ""})
    draft = found(box, agent, drafts=((box.path(path), text.encode()),))[path]
    assert selected(box, draft) == {"pkg/b.ts"}
    rule = found(box.write({path: text}), agent)[path]
    assert (rule.scope.reach, rule.loads_anyway) == (ALWAYS, False)
    assert selected(box, rule) == {"pkg/b.ts", path}


@pytest.mark.parametrize("agent", sorted({case[0] for case in CASES} | {"praisonai"}))
def test_the_place_for_a_new_rule_is_one_that_the_agent_reads(box, agent):
    path = AGENTS[agent].scoping.new_rule.format("new")
    assert list(found(box, agent, drafts=((box.path(path), b"Text"),))) == [path]


def test_intent_counts_from_the_applications_output_folder(box):
    entry = '<application name="A" relativePath="A/A.application.config"/>'
    solution = f"<solution><applications>{entry}</applications></solution>"
    box.write({"intent/S.isln": solution, "intent/A/A.application.config": '<application location="../../out"/>'})
    box.write({"out/.claude/rules/a.md": with_header(paths="src/**"), "out/src/a.cs": "", "src/b.cs": ""})
    assert selected(box, found(box, "intent-coding")["out/.claude/rules/a.md"]) == {"out/src/a.cs"}


def test_imports_main_files_and_plain_skills_are_no_rules(box):
    box.write({"CLAUDE.md": with_header("@docs/a.md", paths="a"), "docs/a.md": with_header(paths="a")})
    box.write({".github/copilot-instructions.md": "Main", ".claude/skills/s/SKILL.md": with_header(description="d")})
    for agent in ("claude-code", "copilot-cli", "copilot-vscode", "cursor"):
        assert not found(box, agent)
    assert list(found(box, "intent-coding")) == ["CLAUDE.md"]


def test_rules_that_a_setting_turns_off_are_left_out(box):
    box.write({".claude/rules/a.md": with_header(paths="a")})
    assert found(box, "claude-code")
    assert not found(box, "claude-code", options={"safe-mode": "true"})
    assert not found(box, "copilot-cli", options={"no-custom-instructions": "true"})
    box.write({".vscode/settings.json": '{"chat.includeApplyingInstructions": false}'})
    assert not found(box, "copilot-vscode")


def test_a_rule_costs_the_same_before_and_after_it_loads(box):
    box.write({".claude/rules/a.md": with_header("Some words", paths="src/**"), "src/a.ts": "code"})
    for agent in ("claude-code", "copilot-cli", "copilot-vscode", "intent-coding"):
        brought = box.context(agent, attach=["src/a.ts"]).triggered_by("src/a.ts")
        for attach in ([], ["src/a.ts"]):
            assert found(box, agent, attach=attach)[".claude/rules/a.md"].tokens == sum(p.tokens for p in brought)


def test_readers_see_one_file_each_in_its_own_way(box):
    path = ".claude/rules/a.md"
    box.write({path: with_header(paths="./src/**"), "src/a.ts": ""})
    project, scenario = box.ask("cursor")
    rules = readers(project, project.context(scenario), path)
    assert [(rule.agent, "src/a.ts" in selected(box, rule)) for rule in rules] == [
        ("intent-coding", False),
        ("claude-code", False),
        ("copilot-cli", True),
        ("copilot-vscode", False),
        ("praisonai", True),
    ]
    mended = [rule.reread(box.path(path), with_header(paths="src/**").encode()) for rule in rules]
    assert all("src/a.ts" in selected(box, rule) for rule in mended)


def test_readers_include_an_agent_that_comes_through_a_link(box):
    path = ".github/instructions/a.instructions.md"
    box.write({path: with_header(applyTo="a", paths="b"), ".claude/rules/a.md": box.repo / path})
    project, scenario = box.ask("copilot-vscode")
    rule = next(rule for rule in readers(project, project.context(scenario), path) if rule.agent == "claude-code")
    assert (rule.path, rule.link, rule.scope.patterns) == (path, box.path(".claude/rules/a.md"), ("b",))


def test_readers_pass_over_an_agent_that_cannot_answer(box):
    project, scenario = box.write({".claude/rules/a.md": "Text"}).ask()
    context = project.context(replace(scenario, settings=(Setting("intent-coding", "application", "Absent"),)))
    agents = [rule.agent for rule in readers(project, context, ".claude/rules/a.md")]
    assert agents == ["claude-code", "copilot-cli", "copilot-vscode", "praisonai"]


def test_the_index_leaves_out_what_git_ignores_even_if_it_steers_an_agent(box):
    box.write({".gitignore": "CLAUDE.local.md\nout/\n", "CLAUDE.local.md": "a", "out/CLAUDE.md": "b", "CLAUDE.md": "c"})
    tree = box.ask()[0].tree()
    assert {"CLAUDE.local.md", "out/CLAUDE.md"} <= set(tree.files)
    assert list(index_of(tree).files) == [".gitignore", "CLAUDE.md"]
