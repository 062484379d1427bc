"""The agents that a team describes in `.whatloads/agents/`. The description is the example of the reference page."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from diff_repository import moves
from sandbox import with_header
from scenes import context, on, press, running, screen_text, settle

import whatloads
from whatloads.agents import registry
from whatloads.agents.described import parser, team
from whatloads.model import Status

PAGE = (Path(__file__).parents[2] / "docs/reference/agent-descriptions.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1]
ACME = ".whatloads/agents/acme.toml"
RULE = ".acme/rules/api.md"
FILES = {
    "ACME.md": "Use tabs.",
    "AGENTS.md": "Use tabs.",
    RULE: with_header("Validate every request.", paths='"src/**"'),
    ".acme/skills/ship/SKILL.md": with_header("Tag it.", name="ship", description="Ships a release."),
    "src/api.py": "",
}


def reading(*names, place="{root}", more=""):
    return f'[[step]]\nload = "files"\nin = ["{place}"]\nnames = {list(names)}\n{more}'


def statuses(folder, **options):
    return {file.path: file.status for file in whatloads.inspect(folder, agent="acme", **options).files}


def test_the_example_of_the_reference_page(clone):
    clone.commit({ACME: EXAMPLE, **FILES})
    assert statuses(".") == {
        "ACME.md": Status.LOADED,
        "AGENTS.md": Status.SHADOWED,
        RULE: Status.WAITING,
        ".acme/skills/ship/SKILL.md": Status.LISTED,
    }
    assert statuses(".", attach=["src/api.py"])[RULE] is Status.LOADED
    for command in re.search(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1].splitlines():
        code, out, _ = clone.run(*command.split()[1:])
        assert code == 0 and "acme" in out, command


def test_the_reference_page_lists_every_key():
    keys = {*parser._TOP_KEYS, *(key for keys in parser._STEP_KEYS.values() for key in keys)}
    assert {key for key in keys if f"`{key}`" not in PAGE} == set()


def test_it_is_an_agent_in_every_command(clone):
    clone.commit({ACME: EXAMPLE, **FILES})
    assert "acme" in [column["agent"] for column in clone.json("compare")["agents"]]
    for words in (["why", RULE], ["globs"], ["ladder"], ["find", "Validate"], ["cost", "--all"]):
        code, out, err = clone.run(*words, "--agent", "acme")
        assert code == 0 and ".acme/rules" in out, (words, err)
    assert clone.run("report", "-o", "../page.html").code == 0
    assert "Acme Bot" in (clone.box.root / "page.html").read_text(encoding="utf-8")
    clone.write({".whatloads.toml": f'agents = ["acme"]\n[[expect]]\nattach = ["src/api.py"]\nloads = ["{RULE}"]\n'})
    assert clone.run("check").code == 0
    assert clone.run("check", "--budget", "1").code == 1
    assert clone.json("show")["agent"] == "acme"


@pytest.mark.parametrize(
    ("place", "name", "path"),
    [
        ("{walk}", "BOT.txt", "web/BOT.txt"),
        ("{root}/docs/ai", "*.md", "docs/ai/a.md"),
        ("{root}", "*.bot", "a.bot"),
        ("{root}/.bot", "**/*", ".bot/deep/a"),
    ],
)
def test_its_files_are_candidates(box, place, name, path):
    box.write({ACME: reading(name, place=place), path: "text", "docs/page.md": "", "docs/App.isln": ""})
    project, _ = box.ask()
    assert {path, "docs/App.isln"} == set(project.tree().candidate_files)
    assert not project.roster.sources.is_agents_folder("docs")


@pytest.mark.parametrize("name", ["AGENTS.md", "*.md", "**/*"])
def test_it_cannot_take_a_shared_file_from_the_other_agents(box, name):
    project, _ = box.write({ACME: 'owns = ["AGENTS.md"]\n' + reading(name)}).ask()
    assert project.roster.sources.meant_for(project.root, "AGENTS.md") == ()


def test_globs_without_modes_scope_a_rule(box):
    box.write({ACME: re.sub(r"(?ms)^modes = .*?\]$", "", EXAMPLE), **FILES, ".acme/rules/all.md": "Be brief."})
    assert [statuses(box.repo)[path] for path in (RULE, ".acme/rules/all.md")] == [Status.WAITING, Status.LOADED]
    assert statuses(box.repo, attach=[box.path("src/api.py")])[RULE] is Status.LOADED


def test_a_waiting_rule_has_the_tokens_that_it_adds_once_loaded(clone):
    clone.commit({ACME: EXAMPLE.replace("globs =", 'label = "<rule {name}>{text}</rule>"\nglobs ='), **FILES})
    [waiting] = clone.json("globs", "--agent", "acme")["rules"]
    [loaded] = clone.json("why", "src/api.py", "--agent", "acme")["loads"]
    assert waiting["tokens"] == loaded["tokens"]


def test_a_rule_that_is_switched_off_is_not_dead(clone):
    clone.commit({ACME: EXAMPLE, **FILES, ".acme/rules/off.md": with_header(paths='"src/**"', enabled="false")})
    assert statuses(".")[".acme/rules/off.md"] is Status.EXCLUDED
    assert [rule["path"] for rule in clone.json("globs", "--agent", "acme")["rules"]] == [RULE]


@pytest.mark.parametrize(
    ("value", "words"),
    [("", "paths (line 2) is empty"), ("{a: b}", "wrong type"), ("src/**", 'matches "src/**" (paths, line 2)')],
)
def test_a_reason_says_what_the_key_holds(box, value, words):
    box.write({ACME: EXAMPLE, RULE: f"---\npaths: {value}\n---\nText."})
    assert words in whatloads.inspect(box.repo, agent="acme").file_statuses[RULE].reason


def test_the_ladder_does_not_say_that_all_rules_are_sent(clone):
    clone.commit({ACME: EXAMPLE.replace('release = "2.1"', ""), **FILES})
    out = clone.run("ladder", "--agent", "acme").out
    assert "Front matter decides which are sent." in out and "All are listed;" in out
    assert "(acme version unknown, documented)" in out


def findings(clone, files, description=EXAMPLE):
    clone.commit({ACME: description, **FILES, **files})
    return [finding for finding in clone.json("check", "--agent", "acme")["findings"] if finding["path"] in files]


@pytest.mark.parametrize(
    ("header", "code", "fix"),
    [
        ("matches: src/**", "unscoped-rule", "Rename `matches` to `match`."),
        ("mach: src/**", "unscoped-rule", "Rename `mach` to `match`."),
        ("Match: src/**", "unscoped-rule", "`match`."),
        ("match = src/**", "never-loads", "Put a colon"),
        ("applyTo: src/**", "unscoped-rule", "Rename `applyTo` to `match`."),
        ("enable: false", "ignored-setting", "Rename `enable` to `enabled`."),
        ("Enabled: false", "ignored-setting", "Write `enabled`."),
    ],
)
def test_a_typo_in_a_key_of_its_own_is_found_and_fixed(clone, header, code, fix):
    [finding] = findings(clone, {RULE: f"---\n{header}\n---\nText."}, EXAMPLE.replace('"paths"', '"match"'))
    assert (finding["code"], finding["line"]) == (code, 2) and fix in finding["fix"]
    clone.run("check", "--agent", "acme", "--fix")
    assert statuses(".")[RULE] in (Status.WAITING, Status.EXCLUDED)


@pytest.mark.parametrize("header", ["enable: true", "title: Match"])
def test_a_key_whose_correction_changes_nothing_is_no_typo(clone, header):
    assert findings(clone, {RULE: f"---\n{header}\n---\nText."}, EXAMPLE.replace('"paths"', '"match"')) == []


def test_one_agents_key_hides_no_typo_from_another(clone):
    rule = ".claude/rules/a.md"
    clone.commit({ACME: EXAMPLE.replace("enabled", "pahts"), **FILES, rule: with_header(pahts="src/**")})
    [finding] = (each for each in clone.json("check")["findings"] if each["path"] == rule)
    assert finding["fix"] == "Rename `pahts` to `paths`."


@pytest.mark.parametrize(
    ("path", "fix"),
    [
        (".acme/rule/a.md", "Move it to .acme/rules/a.md."),
        (".Acme/rules/a.md", "Move it to .acme/rules/a.md."),
        (".acme/skills/flat.md", "Move it to .acme/skills/flat/SKILL.md."),
        (".acme/ACME.md", "Move its text to ACME.md."),
        ("src/ACME.md.txt", "Rename it to ACME.md."),
    ],
)
def test_a_near_miss_is_reported(clone, path, fix):
    if path.startswith(".Acme") and sys.platform != "linux":
        pytest.skip("the file system may ignore letter case")
    [finding] = findings(clone, {path: with_header(name="flat", description="Does it.") if "skill" in path else "Hi."})
    assert (finding["code"], finding["fix"]) == ("never-loads", fix)
    assert statuses(".")[path] is Status.IGNORED


@pytest.mark.parametrize("path", [".acme/notes.md", ".acme/rule/README.md", "docs/acme.md"])
def test_a_file_that_was_not_meant_to_load_is_left_alone(clone, path):
    assert findings(clone, {path: "Hi."}) == []


@pytest.mark.parametrize("name", ["*rc", "*-rule.md", "rule-*", "*"])
def test_any_wildcard_can_be_compared_with_a_stray_file(clone, name):
    clone.commit({ACME: reading(name, place="{root}/.acme/rules"), ".acme/rule/a.txt": "A", ".acme/rules/b.txt": "B"})
    assert clone.run("check", "--agent", "acme").code == 0


def test_two_repositories_never_see_each_others_agents(box):
    for folder in "ab":
        box.write(
            {f"../{folder}/{ACME}": reading(f"{folder}.txt"), f"../{folder}/a.txt": "A", f"../{folder}/b.txt": "B"}
        )
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(statuses, [box.root / folder for folder in "abab"]))
    assert answers == [{"a.txt": Status.LOADED}, {"b.txt": Status.LOADED}] * 2
    assert statuses(box.root / "a") == answers[0]
    assert "acme" not in registry.AGENTS
    with pytest.raises(whatloads.UsageError, match="no agent"):
        statuses(box.repo)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_description_as_people_save_it(box, encoding):
    clean = statuses(box.write({ACME: EXAMPLE, **FILES}).repo)
    assert statuses(box.write({ACME: EXAMPLE.replace("\n", "\r\n").encode(encoding)}).repo) == clean


@pytest.mark.parametrize(
    ("name", "content", "line", "cause"),
    [
        ("bad.toml", reading("A.md", more='pik = "first"'), 5, '"pik"'),
        ("bad.toml", "version = 2", 1, "upgrade"),
        ("bad.toml", reading("../A.md"), 4, "relative path"),
        ("bad.toml", reading("/etc/A.md"), 4, "relative path"),
        ("bad.toml", reading("~/A.md"), 4, "relative path"),
        ("bad.toml", reading("A.md", place="/etc"), 3, "must begin with"),
        ("bad.toml", 'name = "[b](x) <i>"\n' + reading("A.md"), 1, "letters"),
        ("bad.toml", 'name = "claude  CODE"\n' + reading("A.md"), 1, "comes with whatloads"),
        ("bad.toml", 'moved_by = { "~/.a" = "API_KEY" }\n' + reading("A.md"), 1, "_HOME"),
        ("bad.toml", reading("A", more='names_from = { files = "{root}/a.yml", key = "k" }'), 5, "names_from"),
        ("bad.toml", Path("../../AGENTS.md"), 1, "link"),
        ("bad.TOML", reading("A.md"), 1, "lower-case letters"),
        ("bad.toml.txt", reading("A.md"), 1, ": bad.toml."),
        ("bad.toml.toml", reading("A.md"), 1, ": bad.toml."),
        ("bad.yaml", "name: Bad", 1, "TOML. Convert it, and name it bad.toml."),
        ("bad.yml", "name: Bad", 1, "name it bad.toml."),
        ("Bad_One.json", "{}", 1, "name it bad-one.toml."),
        ("my_bad.toml", reading("A.md"), 1, "to my-bad.toml."),
        ("2bad.toml", reading("A.md"), 1, "to bad.toml."),
        ("123.toml", reading("A.md"), 1, "to my-agent.toml."),
        ("codex.toml", reading("A.md"), 1, "comes with whatloads"),
        ("Zed.toml", reading("A.md"), 1, "comes with whatloads"),
        ("intent.toml", reading("A.md"), 1, "comes with whatloads"),
    ],
    ids=lambda value: str(value)[-16:],
)
def test_a_bad_description_fails_a_check_and_stops_no_other_agent(clone, name, content, line, cause):
    path = f"{team.FOLDER}/{name}"
    clone.write({ACME: EXAMPLE, **FILES, path: content})
    code, _, err = clone.run("check")
    assert code == 2 and f"{path}:{line}:" in err and cause in err
    for agent in ("acme", "codex"):
        notices = whatloads.inspect(agent=agent).notices
        assert (path, line) in [(notice.path, notice.line) for notice in notices]


def test_a_bad_description_fails_only_what_covers_it(clone):
    clone.commit({ACME: EXAMPLE, **FILES})
    clone.write({ACME: "nmae = 1"})
    for words in (["diff", "HEAD"], ["show", "--agent", "acme"], ["report", "-o", "../page.html"]):
        code, _, err = clone.run(*words)
        assert code == 2 and f"{ACME}:1:" in err
    for words in (["compare"], ["agents"], ["check", "--agent", "codex"], ["diff", "HEAD", "--agent", "codex"]):
        assert clone.run(*words).code == 0
    clone.write({".whatloads.toml": 'agents = ["codex", "acme"]'})
    assert [clone.run(command).code for command in ("show", "check")] == [0, 2]


@pytest.mark.parametrize("name", ["README.md", "acme.json", "acme.toml.bak", ".acme.toml"])
def test_another_file_beside_a_description_is_no_mistake(box, name):
    roster = box.write({ACME: EXAMPLE, f"{team.FOLDER}/{name}": "text"}).ask()[0].roster
    assert (list(roster.descriptions), roster.errors) == (["acme"], {})


def test_a_misnamed_folder_of_descriptions_is_reported(box):
    [error] = box.write({".whatloads/agent/acme.toml": EXAMPLE}).ask()[0].roster.errors.values()
    assert team.FOLDER in error.cause


@pytest.mark.parametrize(
    "command", ["show", "why ACME.md", "why src/api.py", "find tabs", "ladder", "skills", "globs", "cost", "compare"]
)
def test_every_answer_names_a_bad_description(clone, command):
    other_notices = [word for number in range(30) for word in ("--without", f"gone{number}.md")]
    clone.commit({ACME: "nmae = 1", **FILES, "CLAUDE.md": "".join(f"@no{number}.md\n" for number in range(30))})
    for form in ("text", "json"):
        code, out, err = clone.run(*command.split(), *other_notices, "--format", form)
        assert code == 0 and "nmae" in out + err


def test_init_writes_nothing_while_a_description_is_bad(clone):
    clone.commit({ACME: "nmae = 1", **FILES})
    code, _, err = clone.run("init")
    assert code == 2 and f"{ACME}:1:" in err
    assert not (clone.box.repo / ".whatloads.toml").exists()


def test_the_number_of_descriptions_is_limited(box):
    box.write({f"{team.FOLDER}/a{number:02}.toml": reading("A.md") for number in range(team.MOST_AGENTS + 5)})
    roster = box.ask()[0].roster
    assert (len(roster.descriptions), list(roster.errors)) == (team.MOST_AGENTS, ["a20"])


def test_each_side_of_a_diff_has_its_own_description(repo):
    def diff(*words):
        return next(each for each in repo.json(*words)["agents"] if each["agent"] == "acme")

    repo.commit({**FILES, "OTHER.txt": "Other words."})
    repo.commit({ACME: EXAMPLE, ".whatloads.toml": 'agents = ["acme"]'})
    added, removed = diff("HEAD^", "HEAD"), diff("HEAD", "HEAD^")
    assert added["tokens_before"] == removed["tokens_after"] == 0
    assert added["tokens_after"] == removed["tokens_before"] > 0
    repo.write({ACME: reading("OTHER.txt")})
    changes = moves(diff("HEAD"))
    assert (changes["ACME.md"], changes["OTHER.txt"]) == (("loaded", "ignored"), ("ignored", "loaded"))


def test_a_change_of_the_description_alone_can_fail_the_gate(repo):
    repo.commit({ACME: EXAMPLE.replace('then = "glob"', 'then = "off"'), **FILES})
    repo.write({ACME: EXAMPLE})
    assert repo.run("HEAD", "--agent", "acme", "--max-growth", "1").code == 1


def test_a_description_pulls_nothing_private_into_shared_output(clone):
    private = [".env", "ignored.md", "../outside.md", "~/home.md", ".git/private.md"]
    imports = "".join(f"@{path}\n" for path in [*private, clone.box.path("../outside.md")])
    steps = reading("ACME.md", "link.md", ".env", "ignored.md", ".git/private.md", more="imports = { depth = 2 }\n")
    steps += reading("*.md", place="~") + reading("outside.md", place="{walk}", more='up_to = "top"\n')
    clone.commit({".gitignore": ".env\nignored.md\n"})
    clone.write({path: f"# zq7hidden heading {number}\nzq7hidden text\n" for number, path in enumerate(private)})
    clone.commit({ACME: steps, "ACME.md": f"Public words.\n{imports}", "link.md": Path("../outside.md")})
    assert "zq7hidden" in clone.run("show", "--agent", "acme", "--format", "prompt").out
    outputs = []
    for words in (["check"], ["cost", "--all"], ["diff", "HEAD^"]):
        for form in ("text", "json"):
            code, out, err = clone.run(*words, "--agent", "acme", "--format", form)
            assert code != 2, err
            outputs.append(out + err)
    assert clone.run("report", "--agent", "acme", "-o", "../page.html").code == 0
    outputs.append((clone.box.root / "page.html").read_text(encoding="utf-8"))
    assert "Public words" in outputs[-1]
    assert [index for index, output in enumerate(outputs) if "zq7hidden" in output] == []


def test_its_texts_stay_text(clone):
    markup = r"<script>x</script> \u001b[31m [bold]"
    top = f'notes = ["{markup}"]\nassumptions = ["{markup}"]\noptions.a = {{ default = "a", help = "{markup}" }}\n'
    clone.commit({})
    clone.commit({ACME: top + reading("ACME.md", more=f'label = "{markup}{{text}}"\nheading = "{markup}"'), **FILES})
    for words in (["agents"], ["show", "--agent", "acme"], ["compare"], ["diff", "HEAD^"]):
        code, out, err = clone.run(*words)
        assert code == 0 and "\x1b" not in out + err
    clone.run("report", "-o", "../page.html")
    assert "<script>x" not in (clone.box.root / "page.html").read_text(encoding="utf-8")


async def test_the_app_follows_a_description(box):
    async def save(text):
        if text is None:
            Path(box.path(ACME)).unlink()
        else:
            box.write({ACME: text})
        app.main.worker.report_changes({box.path(name) for name in (".whatloads", team.FOLDER, ACME)})
        await settle(pilot)

    with registry.scope():
        async with running(on(box, FILES)) as (app, pilot):
            await save(EXAMPLE)
            await press(pilot, "a", *"Acme", "enter")
            assert context(app).file_statuses["ACME.md"].status is Status.LOADED
            assert RULE in app.main.snapshot.tree.candidate_files
            await save('name = "Renamed"\n' + reading("AGENTS.md"))
            assert context(app).file_statuses["AGENTS.md"].status is Status.LOADED
            assert "Renamed" in screen_text(app)
            await save("nmae = 1")
            assert f"{ACME}:1:" in app.main.snapshot.error
            await save(None)
            await press(pilot, *["]"] * 4)
            assert 'no agent "acme"' in app.main.snapshot.error
            await save(EXAMPLE)
            assert not app.main.snapshot.error
