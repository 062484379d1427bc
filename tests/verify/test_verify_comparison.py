"""The comparison fails in every way that it should. The agent's prompt is the prediction, tampered with."""

import pytest
from sandbox import with_header
from verify.launching import ROOT, copy_of

from whatloads.verify.comparison import compare
from whatloads.verify.copied_files import CopiedFiles
from whatloads.verify.drivers import LAUNCHABLE, driver_for
from whatloads.verify.launch_setup import MovedStore

ONE = "Prices are whole cents, and never floats.\nRound once, at the very end of a sum.\nAsk first."
TWO = "Every handler validates its body before use.\nErrors are values, and carry their cause."
SPARE = "Storefront pages must work at 320 pixels.\nNo component calls fetch by itself."
WHEN = "Cut a release when asked to ship, tag or publish a version."
SKILL = with_header("Bump the version, then tag it and push the tag.", name="release", description=WHEN)
RULES = {"CLAUDE.md": ONE, "CLAUDE.local.md": TWO, "web/CLAUDE.md": SPARE, ".claude/skills/release/SKILL.md": SKILL}


@pytest.fixture
def differences(box):
    def run(files, tamper, agent="claude-code", bare="", **scenario):
        box.write(files)
        copy = copy_of(box, agent, **scenario)
        copy.setup.write_files(box.root / "copy")
        project, question = copy.setup.open_project(MovedStore(box.root / "copy", ROOT))
        context = project.context(question, explain_unread=False)
        known = CopiedFiles(copy, project.disk(), context, box.ask()[0].naming)
        rows = compare(context, tamper(context.prompt), known, driver_for(agent), lambda: bare).rows
        assert any(row.predicted != "absent" for row in rows)
        return {row.path: (row.predicted, row.observed) for row in rows if not row.agrees}

    return run


def swap(old, new):
    def tamper(prompt):
        assert old in prompt
        return prompt.replace(old, new)

    return tamper


@pytest.mark.parametrize("agent", LAUNCHABLE)
def test_the_prediction_agrees_with_itself(differences, agent):
    files = {**RULES, "AGENTS.md": TWO, "GEMINI.md": ONE, ".agents/skills/release/SKILL.md": SKILL, "web/a.ts": "x"}
    assert differences(files, str, agent, attach=["web/a.ts"], skills=["release"]) == {}


@pytest.mark.parametrize(
    ("tamper", "expected"),
    [
        (swap(ONE, ""), {"CLAUDE.md": ("present", "absent")}),
        (lambda prompt: f"{prompt}\n{SPARE}\n", {"web/CLAUDE.md": ("absent", "present")}),
        (lambda prompt: f"{prompt}\n{SPARE.splitlines()[0]}\n", {"web/CLAUDE.md": ("absent", "cut")}),
        (swap("\nAsk first.", ""), {"CLAUDE.md": ("present", "cut")}),
        (swap("Round once, at the very end of a sum.\n", ""), {"CLAUDE.md": ("present", "present, different text")}),
        (lambda prompt: f"{prompt}\n{TWO}\n", {"CLAUDE.local.md": ("present", "repeated ×2")}),
        (swap(f"- release: {WHEN}\n", ""), {".claude/skills/release/SKILL.md": ("listed", "absent")}),
        (swap(f": {WHEN}", ""), {".claude/skills/release/SKILL.md": ("listed", "listed, different text")}),
        (swap(" a version.", "…"), {".claude/skills/release/SKILL.md": ("listed", "listed, different text")}),
        (lambda prompt: f"{prompt}- release: {WHEN}\n", {".claude/skills/release/SKILL.md": ("listed", "listed ×2")}),
        (
            lambda prompt: f"{prompt}Bump the version, then tag it and push the tag.\n",
            {".claude/skills/release/SKILL.md": ("listed", "listed, present")},
        ),
    ],
)
def test_each_kind_of_difference_is_found(differences, tamper, expected):
    assert differences(RULES, tamper) == expected


def test_another_order_is_a_difference(differences):
    def tamper(prompt):
        first, second, end = (prompt.index(text) for text in ("Contents of", "Contents of /case/repo/CLAUDE.l", TWO))
        end += len(TWO) + 2
        return prompt[:first] + prompt[second:end] + prompt[first:second] + prompt[end:]

    assert list(differences(RULES, tamper).values()) == [("present", "present, out of order")]


def test_the_order_of_an_index_counts(differences):
    files = {**RULES, ".claude/skills/audit/SKILL.md": with_header(description="Look over a change.")}
    audit, release = "- audit: Look over a change.\n", f"- release: {WHEN}\n"
    assert list(differences(files, swap(audit + release, release + audit)).values()) == [
        ("listed", "listed, out of order")
    ]


def test_an_order_that_the_file_system_decides_does_not_count(differences):
    def tamper(prompt):
        return prompt.replace("a.md", "\0").replace("b.md", "a.md").replace("\0", "b.md")

    files = {".claude/rules/a.md": ONE, ".claude/rules/b.md": ONE}
    assert differences(files, tamper) == {}


def test_equal_files_are_reported_apart_by_the_path_in_their_frame(differences):
    rows = differences({"CLAUDE.md": ONE, "web/CLAUDE.md": ONE}, swap("repo/CLAUDE.md", "repo/web/CLAUDE.md"))
    assert rows == {"CLAUDE.md": ("present", "absent"), "web/CLAUDE.md": ("absent", "present")}


def test_equal_files_are_counted_where_no_frame_names_them(differences):
    files = {"AGENTS.md": ONE, "web/AGENTS.md": ONE}
    assert differences(files, swap(ONE, f"{ONE}\n\n{ONE}"), "codex") == {"web/AGENTS.md": ("absent", "present")}


def test_one_of_two_equal_files_can_be_missing(differences):
    rows = differences({"AGENTS.md": ONE, "web/AGENTS.md": ONE}, swap(f"{ONE}\n\n{ONE}", ONE), "codex", start="web")
    assert list(rows.values()) == [("present", "absent")]


def test_a_cut_that_does_not_happen_is_a_difference(differences):
    files = {"AGENTS.md": ONE, "~/.codex/config.toml": f"project_doc_max_bytes = {len(ONE) - 7}"}
    assert differences(files, swap("Ask\n", "Ask first.\n"), "codex") == {"AGENTS.md": ("cut", "present")}


def test_front_matter_that_stays_in_is_a_difference(differences):
    files = {"CLAUDE.md": f"---\nowner: the payments team, who answer within a day\n---\n{ONE}"}
    assert list(differences(files, swap(ONE, files["CLAUDE.md"]))) == ["CLAUDE.md"]


def test_a_long_first_word_is_no_coincidence(differences):
    files = {**RULES, "AGENTS.md": f"- {'x' * 200}"}
    assert differences(files, lambda prompt: f"{prompt}a - b\n") == {}


def test_a_tiny_file_is_seen(differences):
    rows = differences({**RULES, "AGENTS.md": "Be brief."}, lambda prompt: f"{prompt}\nBe brief.\n")
    assert rows == {"AGENTS.md": ("absent", "present")}


def test_an_entry_of_a_name_alone_is_seen(differences):
    files = {"AGENTS.md": ONE, ".claude/skills/release/SKILL.md": SKILL}
    rows = differences(files, lambda prompt: f"{prompt}- release: (file: r1/release/SKILL.md)\n", "codex")
    assert rows == {".claude/skills/release/SKILL.md": ("absent", "listed")}


def test_names_in_an_error_are_no_index(differences):
    assert differences(RULES, lambda prompt: f"{prompt}Available skills: other, release\n", "copilot-cli") == {}


def test_names_after_a_full_index_are_entries(differences):
    rows = differences(RULES, lambda prompt: f"{prompt}More (invoke by name): other, release\n", "copilot-cli")
    assert rows == {".claude/skills/release/SKILL.md": ("listed", "listed ×2")}


def test_text_that_is_also_in_the_built_in_prompt_is_ignored_once(differences):
    assert differences(RULES, lambda prompt: f"{SPARE}\n{prompt}", bare=SPARE) == {}


def test_text_that_comes_more_often_than_in_the_built_in_prompt_is_a_difference(differences):
    rows = differences(RULES, lambda prompt: f"{SPARE}\n{prompt}{SPARE}", bare=SPARE)
    assert rows == {"web/CLAUDE.md": ("absent", "present")}


def test_other_words_in_a_frame_are_no_difference(differences):
    def tamper(prompt):
        return swap(WHEN, f"{WHEN} (a project skill)")(swap("Contents of", "Here is")(prompt))

    assert differences(RULES, tamper) == {}


def test_a_name_outside_the_index_is_no_second_entry_even_if_it_is_the_description_too(differences):
    name = "Reviewer of all the database migrations"
    files = {".github/agents/r.agent.md": with_header(TWO, name=name, description=name)}
    assert differences(files, lambda prompt: f'{prompt}\n{{"enum": ["{name}"]}}\n', "copilot-cli") == {}
