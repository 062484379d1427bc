"""Marks and filler keep what decides loading, and none of the words."""

import pytest

from whatloads.verify import cases, scrub


def scrubbed(text, is_import=lambda word: word == "docs/a.md"):
    case = {"agent": "codex", "files": {"f": {"parts": scrub.document(text, "f", "MARK", is_import)}}}
    return cases.setup_of(cases.read(cases.write([case]))[0], "/case").files["/case/f"].decode()


def test_keys_that_affect_loading_and_imports_stay():
    text = (
        "---\nname: ship\npaths: ['src/**']\ndescription: Secret: a plan here\nowner: Ann\n---\nAsk @ann @docs/a.md\n"
    )
    assert scrubbed(text) == (
        "---\nname: ship\npaths: ['src/**']\ndescription: DESC_f : x xxxx xxxx\nowner: xxx\n---\n"
        "MARK_f\nxxx @xxx @docs/a.md\n"
    )


def test_a_long_text_keeps_its_size_and_has_a_mark_at_each_end():
    text = "Größe zählt, 大小很重要.\n" * 900
    result = scrubbed(text)
    assert (len(result), len(result.encode())) == (len(text), len(text.encode()))
    assert result.count("\n") == 903
    assert cases.find_marks(result)["instructions"] == ["MARK_f", "MARK_fend"]


def test_a_blank_file_stays_blank():
    assert (scrubbed(""), scrubbed(" \n")) == ("", " \n")


def test_prose_in_settings_and_in_the_message_goes():
    values = {"instructions": ["a.md"], "agent": {"a": {"description": "Plan", "mode": "all"}}}
    assert scrub.settings(values, lambda kind: f"{kind}_s") == {
        "instructions": ["a.md"],
        "agent": {"a": {"description": "DESC_s xxxx", "mode": "all"}},
    }
    assert scrub.message("/ship the @a.md $now") == "/ship xxx @a.md $now"


def test_the_name_of_the_home_folder_becomes_filler():
    case = {
        "cwd": "home/a.lee/shop",
        "files": {"home/a.lee/.claude/projects/-case-home-a-lee-shop/a.md": {"parts": ["@/home/a.leeway/b.md"]}},
    }
    assert scrub.without_user_name(case, "home/a.lee") == {
        "cwd": "home/x.xxx/shop",
        "files": {"home/x.xxx/.claude/projects/-case-home-x-xxx-shop/a.md": {"parts": ["@/home/a.leeway/b.md"]}},
    }


@pytest.mark.parametrize(
    "line",
    ['"description": Secret plan', "'owner': Secret", "  description: Secret plan", "my notes: Secret", "Secret plan"],
)
def test_prose_below_a_key_that_affects_loading_is_replaced(line):
    result = scrubbed(f"---\npaths:\n- a/**\n  - b/**\nname: ship\n{line}\n---\n")
    assert result.startswith("---\npaths:\n- a/**\n  - b/**\nname: ship\n")
    assert "Secret" not in result
