"""The Globs tab, driven by its keys."""

import os
import re
from pathlib import Path

import pytest
from bursts import send_keys
from scenes import NARROW, context, press, running, screen_text, summarised

from whatloads.globs.workbench import Workbench
from whatloads.tui.app import Inspector
from whatloads.tui.tabs import Tab

RULE = ".github/instructions/api.instructions.md"
TEXT = b"---\r\n# ours\r\napplyTo: 'src/api/**'  # the API\r\n---\r\nValidate input.\r\n"
CODE = ["src/api/a.ts", "src/api/b.ts", "src/web/c.ts", "src/web/d.css", "lib/src/api/e.ts", "docs/f.md"]
EDIT = ["asterisk", "enter"]


@pytest.fixture
def app(box):
    box.write({RULE: TEXT, **dict.fromkeys(CODE, "")})
    return Inspector(*box.ask("copilot-vscode"), watch=False)


def saved(box):
    return Path(box.path(RULE)).read_bytes()


async def retype(pilot, text):
    await press(pilot, "ctrl+u", *text)


def shows(app, pattern):
    return re.search(pattern, screen_text(app))


async def test_coverage_leads_from_a_rule_to_its_files_and_back(app):
    async with running(app) as (_, pilot):
        await press(pilot, "asterisk", "right")
        assert shows(app, r"api\.instructions\.md +3 ")
        assert shows(app, r"lib/src/api/e\.ts")
        assert shows(app, r"▸ src/ +◆ 2")
        await press(pilot, "1", "slash", *"a.ts", "enter", "c")
        assert shows(app, r"src/api/a\.ts loads 1 rule")
        assert shows(app, rf"src/api/a\.ts +\+{app.main.glob_results.coverage.rules[0].rule.tokens}")


async def test_the_change_shown_is_that_of_the_whole_edit(app):
    async with running(app) as (_, pilot):
        before = context(app).tokens
        await press(pilot, *EDIT, *",docs/**")
        await press(pilot, *",lib/**/*.{ts,tsx}")
        assert app.main.snapshot.changes.total == context(app).tokens - before > 0


async def test_matches_and_the_prompt_follow_the_keys_and_escape_discards(app, box):
    async with running(app) as (_, pilot):
        await press(pilot, "2", *"c.ts", "enter", "escape", *EDIT)
        assert "3 files, the same as saved" in screen_text(app)
        await retype(pilot, "src/web/{")
        assert not app.main.snapshot.error
        await press(pilot, *"*.ts,*.css}")
        assert "2 files: 2 gained and 3 lost" in screen_text(app)
        assert context(app).file_statuses[RULE].status == "loaded"
        assert "as if api.instructions.md were saved" in screen_text(app)
        await press(pilot, "escape")
        assert context(app).file_statuses[RULE].status == "waiting"
        assert saved(box) == TEXT


async def test_agents_stand_side_by_side_with_the_files_on_which_they_differ(app):
    async with running(app) as (_, pilot):
        await press(pilot, *EDIT)
        assert shows(app, r"Copilot in VS Code +3 files")
        assert shows(app, r"Copilot CLI +1 fewer +2 files")
        await press(pilot, "down", "down", "down", "enter")
        assert "Copilot CLI misses lib/src/api/e.ts" in screen_text(app)
        assert shows(app, r"− lib/src/api/e\.ts")


async def test_a_miss_is_explained_and_one_key_takes_the_correction(app):
    async with running(app) as (_, pilot):
        await press(pilot, *EDIT)
        await retype(pilot, "./src/web/**")
        assert shows(app, r"→ src/web/\*\* +2 files")
        await press(pilot, "tab")
        assert app.main.panes.tabs[Tab.GLOBS].editor.line.value == "src/web/**"
        await retype(pilot, "src/*.ts, docs/**")
        await press(pilot, "ctrl+t", *"c.ts", "enter")
        assert "Misses src/web/c.ts" in screen_text(app)
        await press(pilot, "tab")
        assert "Misses" not in screen_text(app)


async def test_saving_shows_the_diff_writes_only_the_value_and_can_be_undone(app, box):
    async with running(app, NARROW) as (_, pilot):
        await press(pilot, "asterisk", "enter")
        await retype(pilot, "docs/**")
        await press(pilot, "enter")
        assert "+applyTo: 'docs/**'  # the API" in screen_text(app)
        assert saved(box) == TEXT
        await press(pilot, "enter")
        assert saved(box) == TEXT.replace(b"src/api", b"docs")
        assert app.main.glob_results.coverage.rules[0].counts == (1,)
        assert app.main.panes.tabs[Tab.GLOBS].outline.current.title == "api.instructions.md"
        await press(pilot, "u")
        assert saved(box) == TEXT
        assert app.main.glob_results.coverage.rules[0].counts == (3,)


async def test_a_refused_or_failed_save_loses_neither_the_file_nor_the_pattern(app, box, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    async with running(app) as (_, pilot):
        await press(pilot, *EDIT)
        await retype(pilot, "docs/**")
        box.write({RULE: TEXT + b"More.\r\n"})
        await press(pilot, "ctrl+s")
        assert "Not saved" in screen_text(app)
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            await press(pilot, "ctrl+s", "enter")
        assert screen_text(app).count("Not saved") == 2
        assert (saved(box), app.main.panes.tabs[Tab.GLOBS].editor.line.value) == (TEXT + b"More.\r\n", "docs/**")
        await press(pilot, "ctrl+s", "enter")
        assert saved(box) == TEXT.replace(b"src/api", b"docs") + b"More.\r\n"


async def test_a_new_rule_from_a_suggestion(box):
    box.write(dict.fromkeys(CODE, ""))
    async with running(Inspector(*box.ask(attach=CODE[:2]), watch=False)) as (app, pilot):
        await press(pilot, "]", "]", "n")
        await press(pilot, "tab")
        assert context(app).file_statuses[".claude/rules/new-rule.md"].status == "loaded"
        assert not (box.repo / ".claude").exists()
        await press(pilot, "enter", *"api", "enter", "enter")
        assert [file_status.status for file_status in box.context(attach=CODE[:1]).files] == ["loaded"]
        assert [file_status.status for file_status in box.context(attach=CODE[2:3]).files] == ["waiting"]
        assert list(context(app).file_statuses) == [".claude/rules/api.md"]


async def test_a_list_where_the_agent_wants_a_string_is_named_and_fixed(app, box):
    box.write({RULE: "---\napplyTo: [docs/**, lib/**]\n---\ntext"})
    async with running(app) as (_, pilot):
        await press(pilot, *EDIT)
        assert "a list, but must be a string" in " ".join(
            row.title for row in app.main.panes.tabs[Tab.GLOBS].outline.rows
        )
        assert "2 gained" in screen_text(app)
        await press(pilot, "enter", "enter")
        assert box.context("copilot-vscode", attach=["docs/f.md"]).file_statuses[RULE].status == "loaded"


async def test_escape_ends_the_filter_and_tab_never_leaves_the_line(app):
    async with running(app) as (_, pilot):
        await press(pilot, "]", "]", "slash", *"zz", "escape")
        assert "Try a new pattern" in screen_text(app)
        await press(pilot, "n", "tab", *"qa")
        assert app.main.panes.tabs[Tab.GLOBS].editor.line.value == "qa"


async def test_a_rule_for_files_that_git_ignores_is_not_dead(app, box):
    box.write({".gitignore": "notes/\n", RULE: "---\napplyTo: '**/notes/plans/**'\n---\ntext"})
    async with running(app) as (_, pilot):
        await press(pilot, "asterisk")
        assert shows(app, r"git-ignored +0 ")
        assert "git ignores notes/" in screen_text(app)


async def test_the_prompt_follows_a_draft_while_other_files_keep_changing(app, box, monkeypatch):
    try_out, noise = Workbench.try_out, list(range(20))

    def disturbed(workbench, asked, draft):
        try_out(workbench, asked, draft)
        if draft and noise and not asked.scenario.drafts:
            app.main.worker.report_changes({box.path(f"../{noise.pop()}.log")})

    monkeypatch.setattr(Workbench, "try_out", disturbed)
    async with running(app) as (_, pilot):
        await press(pilot, *EDIT)
        assert context(app).scenario.drafts
        assert noise, "the prompt waited until the disk was quiet"


async def test_an_exploding_pattern_is_given_up(app):
    async with running(app) as (_, pilot):
        await press(pilot, *EDIT)
        app.main.panes.tabs[Tab.GLOBS].editor.line.value = "{a,b}" * 20
        await press(pilot, "end")
        assert "whatloads gave up" in screen_text(app)
        await retype(pilot, "docs/**")
        assert "1 file: " in screen_text(app)


async def test_an_agent_without_scoped_rules_says_so(box):
    async with running(Inspector(*box.ask("codex"), watch=False)) as (app, pilot):
        await press(pilot, "]", "]", "n", "enter")
        assert "Codex does not scope rules by patterns" in screen_text(app)


async def test_an_edit_leads_with_its_price(app):
    async with running(app) as (_, pilot):
        await press(pilot, *EDIT)
        tokens = app.main.glob_results.coverage.rules[0].rule.tokens
        await retype(pilot, "**/*.ts")
        assert app.main.glob_results.trial.price == (tokens, 1, 0, 0)
        assert shows(app, rf"(?s)\+{tokens} tokens on 1 file .*4 files: 1 gained")
        await retype(pilot, "**/a.ts")
        assert f"−{tokens} tokens on 2 files" in screen_text(app)


async def test_a_rule_without_patterns_is_priced_for_a_new_chat(box):
    box.write({".claude/rules/a.md": "---\npaths: docs/**\n---\nBe brief.\n", **dict.fromkeys(CODE, "")})
    async with running(Inspector(*box.ask("claude-code"), watch=False)) as (app, pilot):
        await press(pilot, *EDIT, "ctrl+u")
        price = app.main.glob_results.trial.price
        assert price.in_a_new_chat == price.tokens > 0
        assert f"+{price.tokens} tokens in a new chat" in screen_text(app)


async def test_a_long_list_of_files_is_grouped(app, box):
    box.write({f"tests/Case{number}Tests.cs": "" for number in range(12)})
    async with running(app) as (_, pilot):
        await press(pilot, *EDIT)
        await retype(pilot, "**/*.cs")
        assert shows(app, r"\*Tests\.cs +12")
        assert "Case0Tests.cs" not in screen_text(app)


async def test_a_rule_that_misses_its_files_is_marked_and_one_key_corrects_it(box):
    rule = ".claude/rules/api-tests.md"
    tests = {f"Tests/Orders/Order{number}Tests.cs": "" for number in range(6)}
    box.write({rule: "---\npaths: '**/Tests/*.cs'\n---\nText.\n", "Tests/Helper.cs": "", **tests})
    async with running(Inspector(*box.ask("claude-code"), watch=False)) as (app, pilot):
        await press(pilot, "asterisk")
        await summarised(pilot)
        assert shows(app, r"api-tests\.md .* misses files")
        await press(pilot, "enter", "tab", "enter", "enter")
        await summarised(pilot)
        assert "**/Tests/**/*.cs" in Path(box.path(rule)).read_text(encoding="utf-8")
        assert "misses files" not in screen_text(app)


async def test_enter_does_not_overtake_the_moves_before_it(box):
    box.write({f".claude/rules/{name}.md": "---\npaths: src/**\n---\nText.\n" for name in "abc"})
    async with running(Inspector(*box.ask("claude-code"), watch=False)) as (app, pilot):
        await press(pilot, "asterisk")
        send_keys(app, "down", "down", "enter")
        await press(pilot)
        assert app.main.tab_pane.editor.draft.path == ".claude/rules/c.md"
