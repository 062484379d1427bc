"""Every agent and every command runs on a damaged repository. A bad file gets a status, and the rest still shows."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import capped
import pytest
import valid_repository
from sample_agents import SAMPLE_AGENTS
from sandbox import with_header

pytest.importorskip("resource")

VALID = valid_repository.files()
TEXTS = [*valid_repository.MAIN_FILES, *valid_repository.WITH_HEADERS]
ALL = [word for agent in SAMPLE_AGENTS for word in ("--agent", agent)]
CHAT = ["--attach", valid_repository.ATTACHED, "--use-skill", "two", "--message", "/three /four /eleven"]
SHOW = [["show", "--agent", agent, "--format", "json", *CHAT] for agent in SAMPLE_AGENTS]
CHECK = [["check", "--home", *ALL]]
ONE = ["--agent", "claude-code"]
OTHERS = [
    *(
        [*words, *ONE]
        for words in (["show"], ["why", "CLAUDE.md"], ["skills"], ["globs"], ["ladder"], ["find", "words"])
    ),
    *(["check", "--format", form, *ONE] for form in ("json", "sarif", "github")),
    ["compare", "--all"],
    ["report", "--output", "../report.html", *ONE],
]
DIFF = [["diff", "HEAD", *ALL], ["diff", "HEAD", "--format", "markdown", *ONE]]
EVERYTHING = SHOW + CHECK + OTHERS + DIFF
# Sound files beside the spoilt ones, of which each agent reads at least one.
GOOD = dict.fromkeys(
    (".claude/skills/good/SKILL.md", ".agents/skills/good/SKILL.md", ".praisonai/rules/good.md"),
    with_header(name="good", description="Good"),
) | {".automaker/context/good.md": "Good"}


@pytest.fixture
def repo(box):
    if not shutil.which("git"):
        pytest.skip("needs git")
    box.write({**VALID, **GOOD})
    for words in ("init", "add -A", "-c user.name=a -c user.email=a@example.org commit -m start"):
        subprocess.run(["git", *words.split()], cwd=box.repo, check=True, capture_output=True)
    return box


def survive(box, commands, trouble=None):
    """Each agent's answer, once all commands have ended well and with no control character."""
    answers = {}
    for words, code, out, err in capped.run(box, commands, trouble):
        assert code in ((0, 1) if words[0] == "check" else (0,)), f"{words}\n{code}\n{err}"
        assert not re.search("[\x00-\x08\x0b-\x1f\u202e]", out + err), words
        if words in SHOW:
            answers[words[2]] = json.loads(out)
    return answers


def having(answer, *statuses):
    return {file["path"]: file["reason"] for file in answer["files"] if file["status"] in statuses}


def shows_the_rest(answer):
    return not GOOD.keys().isdisjoint(having(answer, "loaded", "listed"))


def sparse(path):
    Path(path).touch()
    os.truncate(path, 4 << 30)


NO_FILES = {
    "pipe": (lambda path: os.mkfifo(path), "pipe, socket or device"),
    "device": (lambda path: os.symlink("/dev/zero", path), "pipe, socket or device|link"),
    "loop": (lambda path: os.symlink(f"{Path(path).name}/../{Path(path).name}", path), "link"),
    "sparse": (sparse, "larger than the 16 MiB|4,294,967,296 bytes"),
}


def swap(box, name, kind):
    Path(box.path(name)).unlink(missing_ok=True)
    NO_FILES[kind][0](box.path(name))


@pytest.mark.parametrize("kind", NO_FILES)
def test_special_files_in_place_of_every_file(repo, kind):
    for name in VALID:
        swap(repo, name, kind)
    for agent, answer in survive(repo, SHOW + CHECK + OTHERS * (kind in ("pipe", "sparse"))).items():
        assert re.search(NO_FILES[kind][1], " ".join(having(answer, "broken", "excluded").values())), agent
        assert VALID.keys().isdisjoint(having(answer, "loaded", "listed", "truncated")), agent
        assert shows_the_rest(answer) or "refuse to start" in str(answer["notices"]), agent


@pytest.mark.parametrize("kind", ["pipe", "sparse"])
def test_diff_names_the_ignore_file_that_stops_git(repo, kind):
    swap(repo, "src/.gitignore", kind)
    ((_, code, _, err),) = capped.run(repo, DIFF[:1])
    # A newer git passes over such a file by itself.
    assert code == 0 or (code == 2 and "because src/.gitignore is" in err)


@pytest.mark.parametrize("kind", ["pipe", "sparse"])
def test_the_teams_settings_that_are_no_file(repo, kind):
    swap(repo, ".whatloads.toml", kind)
    for words, code, _, err in capped.run(repo, SHOW + CHECK + OTHERS):
        assert code == 2 and re.search(rf"\.whatloads\.toml cannot be read.*({NO_FILES[kind][1]})", err), words


def test_links_that_loop_or_go_on_and_on(repo):
    for folder in {os.path.dirname(name) for name in VALID if not name.startswith("~")}:
        links = {"self": ".", "up": "..", "ping": "pong", "pong": "ping"}
        repo.write({os.path.join(folder, name): Path(target) for name, target in links.items()})
    repo.write({f"chain/{n}": Path(f"{n + 1}{'/d' * 150}") for n in range(45)})
    repo.write({".claude/rules/chain.md": Path("../../chain/0"), f".agents/skills{'/d' * 300}/AGENTS.md": "deep"})
    answers = survive(repo, SHOW + CHECK + DIFF)
    assert all(map(shows_the_rest, answers.values()))
    assert "leads nowhere" in having(answers["claude-code"], "broken")[".claude/rules/chain.md"]
    assert "searches only 64 levels deep" in str(having(answers["codex"], "broken"))
    assert "100 levels of folders" in str(answers["automaker"]["notices"])


def nested(path, depth):
    if path.endswith((".json", ".jsonc")):
        return '{"a":' * depth + "1" + "}" * depth
    if path.endswith(".toml"):
        return "a." * depth + "a = 1" if depth > 1000 else "a = " + "[" * depth + "]" * depth
    return "a: " + "[" * depth + "]" * depth if path.endswith(".yaml") else "<a>" * depth


@pytest.mark.parametrize("depth", [400, 120_000])
def test_deep_nesting_in_every_format(repo, depth):
    repo.write({path: nested(path, depth) for path in valid_repository.SETTINGS})
    repo.write(dict.fromkeys(valid_repository.WITH_HEADERS, with_header(name="x", description="[" * min(depth, 2000))))
    repo.write({".agents/skills/two/SKILL.md": with_header(name="x", description="\n" + "- " * depth)})
    for agent, answer in survive(repo, SHOW + CHECK).items():
        assert re.search("nested deeper than the 100 levels|top element", json.dumps(answer)), agent


def test_aliases_and_entities_that_multiply(repo):
    keys = ("description", "paths", "globs", "applyTo", "tools", "instructions", "policy")
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))
    laughs += "".join(f"{key}: *a29\n" for key in keys)
    wide = f"a: &a {'x' * 50_000}\n" + "".join(f"{key}: [{'*a,' * 1000}]\n" for key in keys)
    blocks = (laughs, wide, "description: &a [*a]\npaths: &b {x: *b}\n<<: *b\n")
    repo.write({path: f"---\n{blocks[n % 3]}---\ntext" for n, path in enumerate(valid_repository.WITH_HEADERS)})
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 9}">' for n in range(1, 30))
    xml = f'<!DOCTYPE solution [<!ENTITY e0 "x">{entities}]><solution>&e29;</solution>'
    repo.write({".praisonai/config.yaml": wide, ".agents/skills/two/agents/openai.yaml": laughs, "Shop.isln": xml})
    answers = survive(repo, SHOW + CHECK)
    assert all(map(shows_the_rest, answers.values()))
    assert "XML entities" in having(answers["intent-coding"], "broken")["Shop.isln"]
    assert "aliases expand" in having(answers["praisonai"], "broken")[".praisonai/config.yaml"]


def test_exploding_globs(repo):
    lone = [
        "{a,b}" * 30,
        "*a" * 20 + "*?[!a]",
        "**/" * 40 + "b",
        "{" * 900 + "}" * 900,
        "{1..999999999}",
        "*(*(*(a)))b",
    ]
    scopes = [*([glob] for glob in lone), ["{a,s}" * 9 + f"{n}*" for n in range(900)]]
    places = (".claude/rules/{}.md", ".github/instructions/{}.instructions.md", ".cursor/rules/{}.mdc")
    for n, globs in enumerate(scopes):
        text = with_header(paths=json.dumps(globs), applyTo=json.dumps(",".join(globs)), globs=json.dumps(globs))
        repo.write({place.format(n): text for place in places})
    repo.write(dict.fromkeys(valid_repository.IGNORE_FILES, "\n".join(lone)) | {f"src/b/{'a/' * 20}{'a' * 60}": ""})
    repo.write({".claude/settings.json": json.dumps({"claudeMdExcludes": lone})})
    repo.write({"opencode.json": json.dumps({"instructions": lone})})
    answers = survive(repo, SHOW + CHECK + [["globs", "--agent", agent] for agent in SAMPLE_AGENTS])
    assert all(map(shows_the_rest, answers.values()))
    for agent in ("claude-code", "copilot-vscode", "copilot-cli", "cursor"):
        reasons = " ".join(having(answers[agent], "broken").values())
        assert "more than 1,000 patterns" in reasons and "more than 2,000 patterns" in reasons, agent


def test_a_million_spaces(repo):
    spaces = " " * 1_000_000
    repo.write({path: f"{VALID[path]}a{spaces}b" for path in ("AGENTS.md", "GEMINI.md", ".agents/skills/two/SKILL.md")})
    repo.write({".claude/rules/long.md": with_header(description=f"a{spaces}b")})
    repo.write(
        {path: VALID[path].replace("\n", f"{spaces}\n", 1) for path in (*valid_repository.SETTINGS, ".gitignore")}
    )
    answers = survive(repo, [*SHOW, ["check", *ONE], ["find", "a b", *ONE]])
    assert all(map(shows_the_rest, answers.values()))
    assert "that whatloads reads" in str(answers["claude-code"]["notices"])


NAMES = [
    "e\x1b[2J",
    "[bold]x[",
    "a\nb",
    "<script>",
    "{a,b}",
    "*",
    "a\\b",
    "%0A::error::",
    "\u202e",
    "q'\"`",
    "bad\udcff",
]


def test_odd_names_stay_text_in_every_command_and_the_app(repo):
    places = (".claude/rules/{}.md", ".agents/skills/{}/SKILL.md", ".automaker/context/{}.md", "{}/AGENTS.md")
    for name in NAMES:
        try:
            repo.write({place.format(name): with_header("words [/]", description="d", paths="x") for place in places})
        except OSError:  # macOS takes only UTF-8
            continue
    swap(repo, "CLAUDE.md", "pipe")
    swap(repo, ".claude/skills/one/SKILL.md", "sparse")
    answers = survive(repo, [*EVERYTHING, ["app", "claude-code"]])
    assert {f".automaker/context/{name}.md" for name in NAMES[:-1]} <= having(answers["automaker"], "loaded").keys()
    assert "rules/<script>" not in (repo.root / "report.html").read_text()


def test_folders_that_cannot_be_read(repo):
    folders = (
        ".claude/rules/a",
        ".github/instructions/a",
        ".cursor/rules/a",
        ".agents/skills",
        ".claude/skills",
        "src",
    )
    repo.write({f"{folder}/locked/SKILL.md": "text" for folder in folders})
    for agent, answer in survive(repo, SHOW + CHECK + OTHERS, "refusals").items():
        assert shows_the_rest(answer), agent
        told = [*having(answer, "broken"), *(notice["path"] for notice in answer["notices"])]
        assert sorted(path for path in told if str(path).endswith("locked")) == sorted(f"{f}/locked" for f in folders)


@pytest.mark.parametrize(
    ("agent", "folder"),
    [("claude-code", "~/.claude/rules/a/b"), ("claude-code", "~/.claude/skills/a"), ("codex", "~/.agents/skills/a/b")],
)
def test_an_unreadable_folder_deep_in_the_home_is_broken(box, agent, folder):
    project, scenario = box.write({f"{folder}/SKILL.md": "text"}).ask(agent)
    listing = project.source.listing

    def refuse(path):
        if path == box.path(folder):
            raise PermissionError(13, "Permission denied")
        return listing(path)

    project.source.listing = refuse
    assert project.context(scenario).file_statuses[folder].reason == "this folder cannot be read: permission denied."


def test_files_that_vanish_at_any_look(repo):
    for words, code, out, err in capped.run(repo, EVERYTHING * 2, "vanishing"):
        # An audit also starts in subfolders, and stops if one of those goes.
        has_lost_a_start = words[0] in ("check", "report") and re.fullmatch(r"whatloads: .* folder .* is gone.\n", err)
        assert (code in (0, 1) and out) or has_lost_a_start, f"{words}\n{code}\n{err}"


def test_a_deleted_working_directory(repo):
    for words, code, _, err in capped.run(repo, [*EVERYTHING, []], "deleted start"):
        assert (code, err) == (2, "whatloads: The current folder no longer exists.\n"), words


def test_a_closed_pipe(repo):
    for words, code, _, _ in capped.run(repo, [SHOW[0], *OTHERS, *DIFF, ["agents"]], "closed pipe"):
        assert code in (0, 1), words


def test_a_flood_of_each_character_that_a_parser_treats_specially(repo):
    signs = [*"\n\t\r[]{*`@<>-\"'\\1#,(:/!$&_", "<!--", "[a](", "- ", "@a.md\n", "**/", "{file:"]
    for n, sign in enumerate(signs):
        flood = sign * (30_000 // len(sign))
        text = f"---\nname: s{n}\ndescription: {flood}x\npaths: ['{flood[:4000]}']\n---\n@a.md {flood}x"
        repo.write({f".claude/rules/{n}.md": text, f".agents/skills/s{n}/SKILL.md": text})
    for path, sign in zip(valid_repository.SETTINGS, ['"', "/*", ",", "\\", "1", "{"] * 9, strict=False):
        repo.write({path: VALID[path].replace("\n", sign * 400_000, 1)})
    repo.write({"CLAUDE.md": "@a.md " + "]" * 1_000_000, "GEMINI.md": "@a.md " + "`" * 1_000_000})
    repo.write(
        {".gitignore": f"{'[' * 4000}\n" * 250, ".claude/rules/n.md": with_header(description="1" * 250_000 + "x")}
    )
    assert shows_the_rest(survive(repo, SHOW)["codex"])
