"""How an interactive chat of Claude Code differs from print mode, and which settings get a notice."""

import json

import pytest
from sandbox import notices, statuses, with_header

PRINT_MODE = {"interactive": "false"}
SKILL = with_header(name="s", description="Does it.")
SUBFOLDER = {"CLAUDE.md": "@docs/a.md", "docs/a.md": "A", "web/x.ts": ""}


def state(folder, **answers):
    return {"~/.claude.json": json.dumps({"projects": {folder.as_posix(): answers}})}


def dialogs(context):
    return [notice.message for notice in context.notices if "will ask" in notice.message]


@pytest.mark.parametrize(("model", "growth"), [("opus", 1337), ("claude-sonnet-4-5", 940)])
def test_a_chat_has_a_larger_builtin_prompt(box, model, growth):
    in_chat, in_print_mode = (box.context(options={"model": model, **mode}) for mode in ({}, PRINT_MODE))
    assert in_chat.vendor_tokens - in_print_mode.vendor_tokens == pytest.approx(growth, abs=5)
    only_in_chat = {each.id for each in in_chat.agent_definitions} - {
        each.id for each in in_print_mode.agent_definitions
    }
    assert only_in_chat == {"claude-code-guide"}


@pytest.mark.parametrize(
    ("files", "mentioned", "times_in_chat"),
    [
        ({"CLAUDE.md": "MARK"}, "CLAUDE.md", 1),
        ({"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "MARK"}, "AGENTS.md", 1),
        ({".claude/rules/a.md": "MARK"}, ".claude/rules/a.md", 1),
        ({"AGENTS.md": "MARK"}, "AGENTS.md", 2),
    ],
)
def test_a_chat_repeats_a_mentioned_start_file_only_if_it_is_a_native_agents_md(box, files, mentioned, times_in_chat):
    box.write(files)
    assert box.context(message=f"see @{mentioned}").prompt.count("MARK") == times_in_chat
    assert box.context(message=f"see @{mentioned}", options=PRINT_MODE).prompt.count("MARK") == 2
    assert box.context(attach=[mentioned]).prompt.count("MARK") == 2


def test_the_dialog_about_external_imports_is_named_until_it_is_answered(box):
    box.write(SUBFOLDER)
    [dialog] = dialogs(box.context(start="web"))
    assert "docs/a.md" in dialog
    assert not dialogs(box.context())
    assert not dialogs(box.context(start="web", options=PRINT_MODE))

    declined = box.write(state(box.repo, hasClaudeMdExternalIncludesWarningShown=True)).context(start="web")
    assert not dialogs(declined)
    assert "declined" in declined.file_statuses["docs/a.md"].reason

    approved = box.write(state(box.repo, hasClaudeMdExternalIncludesApproved=True)).context(start="web")
    assert not dialogs(approved)
    assert statuses(approved)["docs/a.md"] == "loaded"


def test_an_external_import_of_an_agents_md_raises_no_dialog(box):
    context = box.write({"AGENTS.md": "@docs/a.md", "docs/a.md": "A"}).context(start="web")
    assert statuses(context)["docs/a.md"] == "excluded"
    assert not dialogs(context)


def test_an_added_folder_needs_trust_in_a_chat(box):
    box.write({"../lib/.claude/skills/s/SKILL.md": SKILL, "../lib/CLAUDE.md": "Lib"})
    skill, claude_md = ((box.root / "lib" / name).as_posix() for name in (".claude/skills/s/SKILL.md", "CLAUDE.md"))

    def outcome(**options):
        env = {"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1"}
        context = box.context(options={"add-dir": "../lib", **options}, env=env)
        return statuses(context)[skill], statuses(context)[claude_md], len(dialogs(context))

    assert outcome() == ("excluded", "excluded", 1)
    assert outcome(**PRINT_MODE) == ("listed", "loaded", 0)
    box.write(state(box.root / "lib", hasTrustDialogAccepted=True))
    assert outcome() == ("listed", "loaded", 0)


def test_only_a_nested_agents_md_says_that_a_write_does_not_load_it(box):
    box.write({"a/AGENTS.md": "A", "b/CLAUDE.md": "B", "a/x.ts": "x", "b/x.ts": "x"})
    for context in (box.context(), box.context(attach=["a/x.ts", "b/x.ts"])):
        assert "writing" in context.file_statuses["a/AGENTS.md"].reason
        assert "writing" not in context.file_statuses["b/CLAUDE.md"].reason


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"availableModels": ["haiku"]}, "availableModels"),
        ({"env": {"CLAUDE_CODE_MAX_CONTEXT_TOKENS": "9000"}}, "CLAUDE_CODE_MAX_CONTEXT_TOKENS"),
        ({"enabledPlugins": {"a@b": False}, "theme": "dark", "hooks": {"Stop": [{}]}, "policyHelper": {"a": 1}}, None),
    ],
)
def test_only_unmodelled_settings_that_affect_loading_are_named(box, values, named):
    from_option = box.context(options={"settings": json.dumps(values)})
    from_file = box.write({".claude/settings.json": json.dumps(values)}).context()
    for context in (from_option, from_file):
        assert len(context.notices) == (1 if named else 0)
        assert (named or "") in notices(context)
