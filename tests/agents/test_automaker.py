"""What the conformance cases leave open: verdicts, notices, and the rules known from source alone."""

from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

CONTEXT, MEMORY = ".automaker/context", ".automaker/memory"
METADATA = f"{CONTEXT}/context-metadata.json"
AUTO_LOAD = {"autoLoadClaudeMd": "true"}


def remembered(context):
    return [Path(part.path).stem for part in context.parts if (part.path or "").startswith(MEMORY)]


def test_an_entry_has_its_frame_even_for_an_empty_file(box):
    box.write({f"{CONTEXT}/a.md": "", METADATA: '{"files": {"a.md": {"description": "Why"}}}'})
    assert f"## a.md\n**Path:** `{box.path(CONTEXT)}/a.md`\n**Purpose:** Why\n\n" in box.context("automaker").prompt


@pytest.mark.parametrize(
    ("metadata", "status", "cause"),
    [
        ('{\n"files": {},}', "loaded", "line 2: it is not JSON"),
        ("\ufeff{}", "loaded", "BOM"),
        ("[]", "excluded", "files"),
    ],
)
def test_bad_metadata_is_named(box, metadata, status, cause):
    context = box.write({f"{CONTEXT}/a.md": "text", METADATA: metadata}).context("automaker")
    assert statuses(context) == {f"{CONTEXT}/a.md": status, METADATA: "broken"}
    assert cause in context.file_statuses[METADATA].reason


def test_utf16_arrives_garbled(box):
    context = box.write({f"{CONTEXT}/a.md": "text".encode("utf-16")}).context("automaker")
    assert "t\0e\0x\0t" in context.prompt
    assert "UTF-16" in context.file_statuses[f"{CONTEXT}/a.md"].reason


def test_the_stub_is_predicted_and_nothing_is_written(box):
    assert "stub gotchas.md" in notices(box.context("automaker"))
    assert [path.name for path in box.repo.iterdir()] == [".git"]


def test_only_chat_has_a_base_prompt(box):
    chat, feature = (box.context("automaker", options={"mode": mode}) for mode in ("chat", "feature"))
    assert chat.vendor_tokens - feature.vendor_tokens == 340
    assert "claude-code" in notices(chat)
    assert "claude-code" not in notices(feature)


def test_in_chat_a_word_cut_at_200_characters_counts(box):
    box.write({f"{MEMORY}/auth.md": "text"})
    message = f"{'x' * 195} authentication"
    assert remembered(box.context("automaker", message=message)) == ["auth"]
    assert remembered(box.context("automaker", message=message, options={"mode": "feature"})) == []


@pytest.mark.parametrize(
    ("text", "is_chosen"),
    [
        (with_header(tags="[Login]"), True),
        (with_header(tags="[login]").replace("\n", "\r\n"), True),
        ("\ufeff" + with_header(tags="[login]"), False),
        (with_header(tags="[login-page]"), False),
        (with_header(tags="[login]", importance="0"), False),
        (with_header(importance='"0.9"'), False),
        (with_header(importance="7"), True),
    ],
)
def test_front_matter_is_searched_not_parsed(box, text, is_chosen):
    context = box.write({f"{MEMORY}/notes.md": text}).context("automaker", message="the login-page")
    assert statuses(context) == {f"{MEMORY}/notes.md": "loaded" if is_chosen else "waiting"}


def test_usage_weighs_the_score(box):
    usage = {"a": (4, 0, 0), "b": (4, 2, 1), "c": (0, 0, 0)}
    for name, (loaded, referenced, successful) in usage.items():
        text = with_header(tags="[login]", loaded=loaded, referenced=referenced, successfulFeatures=successful)
        box.write({f"{MEMORY}/{name}.md": text})
    context = box.context("automaker", message="login")
    assert remembered(context) == ["c", "b", "a"]
    assert context.file_statuses[f"{MEMORY}/a.md"].reason.endswith("0.75.")


def test_the_sixth_memory_is_excluded(box):
    context = box.write({f"{MEMORY}/{n}.md": with_header(importance=1) for n in range(6)}).context("automaker")
    assert list(statuses(context).values()) == ["loaded"] * 5 + ["excluded"]


@pytest.mark.parametrize(("context_files", "memory"), [([], "loaded"), (["claude.MD"], "excluded")])
def test_auto_load_drops_memory_only_once_a_context_file_loads(box, context_files, memory):
    files = [f"{CONTEXT}/{name}" for name in context_files]
    box.write(dict.fromkeys([*files, f"{MEMORY}/gotchas.md"], "text"))
    expected = {**dict.fromkeys(files, "excluded"), f"{MEMORY}/gotchas.md": memory}
    assert statuses(box.context("automaker", options=AUTO_LOAD)) == expected


@pytest.mark.parametrize(("settings", "status"), [('{"autoLoadClaudeMd": false}', "loaded"), ("{oops", "excluded")])
def test_the_projects_setting_beats_the_option_unless_it_is_broken(box, settings, status):
    box.write({f"{CONTEXT}/CLAUDE.md": "text", ".automaker/settings.json": settings})
    assert box.context("automaker", options=AUTO_LOAD).file_statuses[f"{CONTEXT}/CLAUDE.md"].status == status


@pytest.mark.parametrize(
    ("path", "text", "status", "cause"),
    [
        (f"{MEMORY}/a.txt", "text", "ignored", "end in .md"),
        (f"{MEMORY}/old/a.md", "text", "ignored", "subfolders"),
        (f"{MEMORY}/a.md", "---\ntags:\n  - login\n---\ntext", "waiting", "list on one line"),
        (f"{MEMORY}/a.md", with_header(importance='"0.95"'), "waiting", "in quotes"),
        ("AGENTS.md", "text", "ignored", CONTEXT),
        ("CLAUDE.md", "text", "ignored", "autoLoadClaudeMd"),
    ],
)
def test_a_file_that_is_out_has_the_cause_that_check_knows(box, path, text, status, cause):
    context = box.write({path: text}).context("automaker", options={"mode": "feature"}, message="login")
    assert context.file_statuses[path].status == status
    assert cause in context.file_statuses[path].reason


def test_in_a_chat_it_is_an_assumption_whether_claude_md_is_sent(box):
    assert box.write({"CLAUDE.md": "text"}).context("automaker").file_statuses["CLAUDE.md"].evidence == "assumed"


@pytest.mark.parametrize(
    ("settings", "count"), [('{"customSubagents": {"a": {}}}', 1), ('{"theme": "dark", "customSubagents": {}}', 0)]
)
def test_a_setting_that_is_not_modelled_is_named(box, settings, count):
    context = box.write({".automaker/settings.json": settings}).context("automaker")
    assert sum(notice.path == ".automaker/settings.json" for notice in context.notices) == count
