import json
import random
from pathlib import Path

import pytest
from sample_agents import SAMPLE_AGENTS
from sandbox import with_header

from whatloads.analysis.find import ignored_folders
from whatloads.analysis.find.phrase import Phrase
from whatloads.analysis.find.reading import fold, without_markup
from whatloads.cli import main

SKILL = ".claude/skills/ship/SKILL.md"
MAIN_FILES = {
    **dict.fromkeys(SAMPLE_AGENTS, "AGENTS.md"),
    "intent-modeling": ".agents/AGENTS.md",
    "gemini-cli": "GEMINI.md",
    "automaker": ".automaker/context/rules.md",
}


@pytest.fixture
def run(box, capsys, monkeypatch):
    monkeypatch.chdir(box.repo)

    def run(text, *words, agent="claude-code"):
        assert main(["find", text, "--agent", agent, *words]) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def find(run):
    def find(*words, **agent):
        matches = json.loads(run(*words, "--format", "json", **agent))["matches"]
        return [(match["path"], match["line"], match["fate"], match["cause"]) for match in matches]

    return find


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_every_agent_sends_its_own_file_and_not_a_stray_one(box, find, agent):
    text = 'Intro\n\nNever  use <b> & "é"\r\n  in a Name.\n'
    box.write({MAIN_FILES[agent]: text, "docs/x.instructions.md": text})
    assert find('never use <b> & "É" in a name', agent=agent) == [
        (MAIN_FILES[agent], 3, "now", "sent"),
        ("docs/x.instructions.md", 3, "lost", "ignored"),
    ]


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_every_line_of_a_skill_is_sent_when_the_prompt_shows_it(box, find, agent):
    path = SKILL if agent == "claude-code" else ".agents/skills/ship/SKILL.md"
    box.write({path: with_header("Ship it & go", name="ship", description="'Ship it & go'")})
    outcomes = {line: fate for _, line, fate, _ in find("ship it & go", agent=agent)}
    if agent in ("praisonai", "automaker"):
        assert outcomes == {3: "lost", 5: "lost"}
    else:
        # Codex lists a skill without its description, and sends the whole file on use.
        assert outcomes == {3: "later" if agent == "codex" else "now", 5: "later"}
        assert (path, 5, "now", "sent") in find("ship it & go", "--use-skill", "ship", agent=agent)


def test_the_same_line_in_a_comment_and_outside_it(box, find):
    box.write({"CLAUDE.md": "<!--\nUse tabs\n-->\n\nUse tabs\n\n<!-- Use tabs -->\n"})
    assert [hit[1:] for hit in find("use tabs")] == [(5, "now", "sent"), (2, "lost", "comment"), (7, "lost", "comment")]
    assert {hit[2] for hit in find("use tabs", agent="opencode")} == {"now"}


def test_a_phrase_in_the_agents_own_words_does_not_count_for_a_file(box, find):
    box.write({"CLAUDE.md": "Top\n\n<!-- The contents of the box -->\n"})
    assert ("CLAUDE.md", 3, "lost", "comment") in find("contents of")


def test_identical_lines_on_both_sides_of_a_cut(box, find):
    box.write({"AGENTS.md": "Keep it short, ok?!\n" * 2000})
    hits = find("keep it short", agent="codex")
    kept = box.context("codex").prompt.count("Keep it short")
    assert 0 < kept < 2000
    assert [hit[1:] for hit in hits] == [
        (line, "now", "sent") if line <= kept else (line, "lost", "cut") for line in range(1, 2001)
    ]


def test_front_matter_index_body_and_support_files(box, find):
    box.write({SKILL: with_header("# Sign it", name="ship", description="Sign it first", license="Sign it first")})
    box.write({".claude/skills/ship/notes/more.txt": "Then sign it."})
    assert find("sign it") == [
        (SKILL, 3, "now", "index"),
        (SKILL, 6, "later", "on-request"),
        (".claude/skills/ship/notes/more.txt", 1, "later", "support-file"),
        (SKILL, 4, "lost", "front-matter"),
    ]


def test_a_description_past_the_cut_of_the_index(box, find):
    box.write({SKILL: with_header(name="ship", description="Opening words " + "and more " * 300 + "closing words")})
    assert find("opening words") == [(SKILL, 3, "now", "index")]
    assert find("closing words") == [(SKILL, 3, "lost", "cut")]


def test_a_rule_names_its_trigger_and_comes_with_it(box, find, run):
    rule = ".claude/rules/api.md"
    box.write({rule: with_header("Check input\n\n<!-- check input -->", paths="src/**", description="Check input")})
    lost = [(rule, 3, "lost", "front-matter"), (rule, 7, "lost", "comment")]
    assert find("check input") == [(rule, 5, "later", "waiting"), *lost]
    assert find("check input", "--attach", "src/a.ts") == [(rule, 5, "now", "sent"), *lost]
    assert 'paths "src/**"' in run("check input")


@pytest.mark.parametrize(
    ("agent", "flags"),
    [("copilot-cli", ()), ("opencode", ()), ("cursor", ()), ("praisonai", ("--set", "surface=session"))],
)
def test_a_nested_file_is_found_through_escapes(box, find, agent, flags):
    box.write({"web/AGENTS.md": 'Say "ü" & <go>\nnow\n', "web/a.ts": "code"})
    assert find('"ü" & <go> now', *flags, agent=agent) == [("web/AGENTS.md", 1, "later", "waiting")]
    assert find('"ü" & <go> now', *flags, "--attach", "web/a.ts", agent=agent) == [("web/AGENTS.md", 1, "now", "sent")]


@pytest.mark.parametrize(("agent", "name"), [("claude-code", "CLAUDE.md"), ("gemini-cli", "GEMINI.md")])
def test_imports_are_spliced(box, find, agent, name):
    box.write({name: "Be kind\n@docs/a.md\nBe kind", "docs/a.md": "> Be\n> kind"})
    assert [hit[:3] for hit in find("be kind", agent=agent)] == [
        (name, 1, "now"),
        (name, 3, "now"),
        ("docs/a.md", 1, "now"),
    ]


def test_shadowed_linked_and_home_files(box, find):
    box.write({"AGENTS.md": "Be brief", "CLAUDE.md": "Other", "~/.claude/CLAUDE.md": "Be brief"})
    assert find("be brief") == [("~/.claude/CLAUDE.md", 1, "now", "sent"), ("AGENTS.md", 1, "lost", "shadowed")]
    assert find("be brief", agent="codex")[1] == ("~/.claude/CLAUDE.md", 1, "lost", "ignored")
    Path("CLAUDE.md").unlink()
    box.write({"CLAUDE.md": Path("AGENTS.md")})
    assert find("be brief", "--no-home") == [("AGENTS.md", 1, "now", "sent")]


def test_a_utf16_file_is_searched_and_is_noise_to_the_model(box, find):
    box.write({"AGENTS.md": "Be brief".encode("utf-16")})
    assert find("be brief", agent="codex") == [("AGENTS.md", 1, "lost", "broken")]


def test_text_from_a_setting(box, find):
    box.write({"~/.codex/config.toml": 'developer_instructions = "Be brief"\n'})
    assert [hit[2] for hit in find("be brief", agent="codex")] == ["now"]


def test_the_first_line_answers(box, run):
    box.write({"CLAUDE.md": "Set up npm \x1b[31m\n\n<!-- gone -->", "README.md": "\nOnly here", "a/CLAUDE.md": "Later"})
    answers = {text: run(text) for text in ("set up", "later", "gone", "only here", "pnpm")}
    assert [out.split(":")[0] for out in answers.values()] == ["Yes", "No, not yet", "No", "No", "No"]
    assert "CLAUDE.md:1" in answers["set up"]
    assert "\x1b" not in answers["set up"]
    assert "ordinary files" in answers["only here"]
    assert "README.md:2" in answers["only here"]
    assert "in no instruction file" in answers["pnpm"]
    assert main(["find", " "]) == 2


def test_only_a_line_of_a_file_that_is_sent_is_lost(box, run):
    box.write({"AGENTS.md": "Top", "web/AGENTS.md": "Use tabs\n" + "filler\n" * 5000 + "Far down\n"})
    output = run("use tabs", agent="codex")
    assert "Not sent: " in output
    assert "It would load with web/ as the working directory." in output
    assert "would load it" not in run("far down", agent="codex")
    assert "Lost: the text is cut before it" in run("far down", "web", agent="codex")


SAME_WHEN_READ = [
    ("Don\u2019t say \u201cdone\u201d", 'don\'t say "done"'),
    ("**Never** log a *card*.", "never log a card."),
    ("Do __not__ _ever_ ~~push~~ it", "do not ever push it"),
    ("Be ***very** sure* and **quite *calm*** now", "be very sure and quite calm now"),
    ("**Note:**read (**all**) of it", "note:read (all) of it"),
    ("Run **`npm test`** on `Order`s", "run npm test on orders"),
    ("Use `**/*.ts` and `a_b` *here*", "use **/*.ts and a_b here"),
    ("Skip **/tests/** and src/**/*.ts in `ci`", "skip **/tests/** and src/**/*.ts in ci"),
    ("Keep **src/** and **.env** clean", "keep src/ and .env clean"),
    ("Edit `__init__.py` *last*", "edit `__init__.py` last"),
    ("Wait \u2014 then go\u2026 on", "wait -- then go... on"),
    ("Read 1\u20133, non\u2011stop", "read 1-3, non-stop"),
    ("No\u00a0de\u00adbug\u200b lo\u2060gs", "no debug logs"),
    (r"Name it my\_file\* or \[x\]", "name it my_file* or [x]"),
    ('See [the **guide**](docs/a_(1).md "Title") and [it][ref] now', "see the guide and it now"),
    ("Open <https://example.org> first", "open https://example.org first"),
    ("Press <kbd>Q</kbd>&nbsp;&amp;<br>leave", "press q & leave"),
    ("Keep **it\n> > short**", "keep it short"),
    ("Always:\n  - test\n  2. ship\\\n  now", "always: test ship now"),
]


@pytest.mark.parametrize(("marked_up", "plain"), SAME_WHEN_READ)
def test_markup_and_typography_hide_nothing_on_either_side(box, run, marked_up, plain):
    for text, phrase in ((marked_up, plain), (plain, marked_up), (marked_up, marked_up)):
        box.write({"CLAUDE.md": f"# Stra\u00dfe\u2026\n\n{text}\n\n<!-- {text} -->\n"})
        sent, stripped = json.loads(run(phrase, "--format", "json"))["matches"]
        assert (sent["line"], sent["last_line"], sent["fate"]) == (3, 3 + text.count("\n"), "now")
        assert sent["text"] == " ".join(line.strip() for line in text.split("\n"))
        assert stripped["cause"] == "comment"


@pytest.mark.parametrize(
    ("phrase", "holds_it", "lacks_it"),
    [
        ("snake_case", "Use _snake_case_.", "snakecase or snake case"),
        ("snakecase", "snakecase", "snake_case_name"),
        ("**/*.ts", "globs: **/*.ts,**/*.js", "src/a.ts, /.ts and src/*.ts"),
        ("**/tests/**", "Skip `**/tests/**`", "src/tests/a.ts"),
        ("*.ts,*.js", "*.ts,*.js", ".ts,.js"),
        ("__init__.py", "Edit __init__.py", "init.py"),
        ("--force", "`--force`", "brute-force"),
        ("2 3", "2 **3**", "2 * 3"),
        ("docs/a.md", "[guide](docs/a.md)", "[docs](a.md)"),
        ("**", "**a**", "a"),
    ],
)
def test_signs_that_are_no_markup_count(phrase, holds_it, lacks_it):
    assert len(Phrase(phrase).occurrences(fold(holds_it))) >= 1
    assert Phrase(phrase).occurrences(fold(lacks_it)) == []


def test_any_stretch_of_a_text_is_found_as_written_and_markup_keeps_the_lines():
    chance = random.Random(1)
    pieces = [*"*_`[]()\\<>-\n\n  ab", "**", "](", "&amp;", "&#10;", "<b>", "</b>", "\u2026", "- "]
    for _ in range(300):
        text = fold("".join(chance.choices(pieces, k=25)))
        assert [len(line) for line in without_markup(text).split("\n")] == [len(line) for line in text.split("\n")]
        phrase = Phrase(text[chance.randrange(10) : chance.randrange(10, 25)])
        assert phrase.is_empty or phrase.occurrences(text)


def test_the_excerpt_of_a_long_line_shows_the_phrase(box, run):
    box.write({"CLAUDE.md": "Never mind\u2026 " * 200 + "**Never** log a card. " + "More. " * 200})
    assert "**Never** log a card." in run("never log a card")


@pytest.mark.parametrize("folder", ["web", "repos/api", "node_modules/a/b"])
def test_what_an_attachment_would_load_is_known_even_where_git_ignores_it(box, find, folder):
    files = {
        "CLAUDE.md": "Mask cards\n@docs/a.md",
        "docs/a.md": "Mask cards\n@b.md",
        "docs/b.md": "Mask cards\n\n<!-- Mask cards -->",
        ".claude/rules/r.md": "Mask cards",
    }
    box.write({".gitignore": "repos/\nnode_modules\n", **{f"{folder}/{name}": text for name, text in files.items()}})
    assert find("mask cards") == [
        (f"{folder}/.claude/rules/r.md", 1, "later", "waiting"),
        (f"{folder}/CLAUDE.md", 1, "later", "waiting"),
        (f"{folder}/docs/a.md", 1, "later", "waiting"),
        (f"{folder}/docs/b.md", 1, "later", "waiting"),
        (f"{folder}/docs/b.md", 3, "lost", "comment"),
    ]
    assert (f"{folder}/CLAUDE.md", 1, "lost", "ignored") in find("mask cards", agent="codex")


@pytest.mark.parametrize(
    ("agent", "folder"),
    [("claude-code", "web/.claude"), ("cursor", "web/.cursor"), ("cursor", "repos/a/b/.cursor")],
)
def test_the_support_file_of_a_nested_skill_is_known(box, find, agent, folder):
    notes, skill = f"{folder}/skills/s/notes.txt", with_header(name="s", description="d")
    box.write({".gitignore": "repos/\n", f"{folder}/skills/s/SKILL.md": skill, notes: "Mask cards"})
    assert find("mask cards", agent=agent) == [(notes, 1, "later", "support-file")]


@pytest.mark.parametrize(("agent", "name"), [("claude-code", "CLAUDE.md"), ("gemini-cli", "GEMINI.md")])
def test_an_import_of_a_nested_file_is_known(box, find, agent, name):
    box.write({f"web/{name}": "@./a.md", "web/a.md": "@./b.md", "web/b.md": "Mask cards"})
    assert find("mask cards", agent=agent) == [("web/b.md", 1, "later", "waiting")]


def test_the_limit_on_ignored_folders_is_named(box, run, monkeypatch):
    box.write({".gitignore": "repos/\n", "repos/a/b/c/CLAUDE.md": "Mask cards"})
    monkeypatch.setattr(ignored_folders, "MOST_FOLDERS", 2)
    assert run("mask cards").startswith("Unknown")
    assert "folders that git ignores" in run("mask cards", "--format", "json")


@pytest.mark.parametrize("path", ["~/.claude/CLAUDE.md", "web/.cursorrules", ".claude/CLAUDE.md", ".cursor/rules/a.md"])
def test_a_file_that_is_out_has_the_cause_and_the_assumption_of_why(box, run, capsys, path):
    box.write({path: "Mask cards"})
    (match,) = json.loads(run("mask cards", "--format", "json", agent="cursor"))["matches"]
    assert main(["why", path, "--agent", "cursor", "--format", "json"]) == 0
    why = json.loads(capsys.readouterr().out)
    assert why["reason"] in match["reason"]
    assert (match["cause"], match["assumed"]) == (why["status"], why["evidence"] == "assumed")
    assert run("mask cards", agent="cursor").partition("\n")[0].endswith(")") is match["assumed"]


def test_a_no_names_the_sources_that_cannot_be_searched(box, run):
    box.write({"AGENTS.md": "Use tabs.", ".cursor/mcp.json": '{"mcpServers": {"tracker": {"command": "x"}}}'})
    assert "the MCP server tracker" in run("mask cards", agent="cursor")
    assert "cannot be searched" not in run("use tabs", agent="cursor")


@pytest.mark.parametrize("agent", ["claude-code", "opencode"])
def test_a_nested_file_comes_only_later_after_a_compaction(box, find, agent):
    box.write({"AGENTS.md": "Use tabs.", "src/AGENTS.md": "Mask cards.", "src/a.ts": "x"})
    chat = ("--attach", "src/a.ts")
    assert find("mask cards", *chat, agent=agent) == [("src/AGENTS.md", 1, "now", "sent")]
    assert find("mask cards", *chat, "--compacted", agent=agent) == [("src/AGENTS.md", 1, "later", "waiting")]
    assert find("use tabs", *chat, "--compacted", agent=agent) == [("AGENTS.md", 1, "now", "sent")]


def test_a_compaction_loses_the_end_of_a_long_skill(box, find):
    box.write({SKILL: with_header("Use tabs.\n" + "word\n" * 5000 + "Mask cards.", description="Ships.")})
    chat = ("--use-skill", "ship", "--compacted")
    assert find("use tabs", *chat) == [(SKILL, 4, "now", "sent")]
    assert find("mask cards", *chat) == [(SKILL, 5005, "lost", "cut")]
