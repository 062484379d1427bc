"""The app, driven by its keys."""

import contextlib
import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from bursts import send_keys
from sandbox import with_header
from scenes import NARROW, context, demo_question, press, reason, running, screen_text, settle
from textual.binding import Binding

from whatloads.scenario import Setting
from whatloads.tui.app import Inspector
from whatloads.tui.panes.suggestions import suggest


def top_of_preview(app):
    return app.main.panes.preview.document.line_in_view()[0].heading


async def find_file(pilot, typed):
    await press(pilot, "1", "slash", *typed, "enter")


async def test_attaching_by_a_few_letters_loads_a_rule_and_marks_the_change():
    async with running() as (app, pilot):
        before = context(app).tokens
        await press(pilot, "2", *"aords", "enter")
        added = context(app).tokens - before
        assert [attachment.path for attachment in context(app).attachments] == ["src/api/orders.ts"]
        assert re.search(rf"tokens \+{added} ", screen_text(app))
        assert re.search(rf"Loaded by attachments +\+{added} ", screen_text(app))
        assert top_of_preview(app) == ".claude/rules/api.md"

        await press(pilot, "up", "space")
        assert context(app).tokens == before
        assert f"−{added}" in screen_text(app)
        await press(pilot, "escape")
        assert "−" not in screen_text(app)


async def test_a_path_that_does_not_exist_and_one_that_loads_nothing():
    async with running() as (app, pilot):
        await press(pilot, "2", *"src/api/v2.ts", "enter", *"READ", "tab")
        assert app.main.panes.attached.entry.value == "README.md"
        await press(pilot, "enter")
        assert [(a.path, a.exists) for a in context(app).attachments] == [("src/api/v2.ts", False), ("README.md", True)]
        assert "It loads nothing: no scoped" in screen_text(app)
        await press(pilot, "escape", "C")
        assert context(app).attachments == ()


async def test_the_message_line_takes_a_command():
    async with running() as (app, pilot):
        await press(pilot, "2", *"/release 1.2", "enter")
        assert "ARGUMENTS: 1.2" in context(app).prompt
        assert top_of_preview(app) == ".claude/skills/release/SKILL.md"
        assert re.search(rf"› /release 1.2 +\+{app.main.snapshot.changes.total} ", screen_text(app))


@pytest.mark.parametrize(
    ("typed", "first", "is_path"),
    [
        ("orders.ts", "src/api/orders.ts", True),
        ("src/api/order.ts", "src/api/order.ts", True),
        ("Handler.cs", "workers/shipping/Parcels/ShipParcelHandler.cs", True),
        ("./Handler.cs", "Handler.cs", True),
        ("./README.md", "README.md", True),
        ("/rel", "/release", False),
        ("/tmp/x/a.ts", "/tmp/x/a.ts", True),
        ("look at @users", "look at @src/api/users.ts", False),
        ("fix the basket", "fix the basket", False),
    ],
)
def test_what_enter_does(typed, first, is_path):
    project, scenario = demo_question()
    found = project.context(scenario)
    assert suggest(typed, found, project.tree().files, project.disk())[0][:2] == (first, is_path)


async def test_the_tree_filters_attaches_and_explains():
    async with running() as (app, pilot):
        await press(pilot, "down")
        assert reason(app).startswith("✕ Shadowed: CLAUDE.md turns AGENTS.md off")
        assert reason(app).endswith("recorded")
        await find_file(pilot, "glossary")
        assert "1 found" in screen_text(app)
        assert top_of_preview(app) == "docs/glossary.md"
        await press(pilot, "escape")
        await find_file(pilot, "Basket")
        await press(pilot, "space")
        assert context(app).file_statuses["src/web/CLAUDE.md"].status == "loaded"

        await press(pilot, "escape", "f")
        titles = [row.title for row in app.main.panes.files.outline.rows]
        assert "AGENTS.md" in titles
        assert "package.json" not in titles


async def test_a_key_makes_a_folder_the_working_directory():
    async with running() as (app, pilot):
        await find_file(pilot, "Basket")
        await press(pilot, "d")
        assert "~/shop/src/web" in screen_text(app)
        assert context(app).file_statuses["src/web/CLAUDE.md"].status == "loaded"
        assert context(app).file_statuses["docs/style.md"].status == "excluded"


async def test_what_a_filter_found_stays_selected_when_it_ends():
    async with running() as (app, pilot):
        await press(pilot, "3", "slash", *"tests.md", "enter", "escape")
        assert app.main.panes.layers.outline.current.title == ".claude/rules/tests.md"
        assert reason(app).startswith("○ Waiting")
        await find_file(pilot, "api/")
        await press(pilot, "escape")
        assert app.main.panes.files.outline.current.key == "src/api"


async def test_long_paths_of_one_name_can_be_told_apart_and_a_deleted_file_is_gone(box):
    box.write({f"Tests/{name}/Application/Orders/CreateOrderHandler.cs": "" for name in ("Alpha", "Beta")})
    box.write({"CLAUDE.md": "text"})
    async with running(Inspector(*box.ask(), watch=False)) as (app, pilot):
        await press(pilot, "2", *"Handler")
        assert re.search(r"Tests/Beta/Application.*Tests/Alpha/Application", screen_text(app), re.DOTALL)
        await press(pilot, "escape", "1", "down", "4")
        Path(box.path("CLAUDE.md")).unlink()
        app.main.worker.report_changes({box.path("CLAUDE.md")})
        await settle(pilot)
        assert reason(app) == "CLAUDE.md is gone."


async def test_layers_sort_and_the_preview_searches():
    async with running() as (app, pilot):
        await press(pilot, "3", "s")
        sizes = [row.share[0] for row in app.main.panes.layers.outline.rows if row.depth == 1]
        assert len(sizes) == 5
        assert sizes == sorted(sizes, reverse=True)
        await press(pilot, "4", "slash", *"never", "enter")
        assert "match 1 of 4" in screen_text(app)
        await press(pilot, "N")
        assert "match 4 of 4" in screen_text(app)
        await press(pilot, "escape", "slash", *"tax and", "enter")
        assert "✂ cut here" in screen_text(app)


async def test_skills_are_used_and_agent_definitions_picked():
    async with running() as (app, pilot):
        await press(pilot, "]", "down", "down", "right", "down", "down", "down")
        assert "Migrations have run on staging" in screen_text(app)
        await press(pilot, "space")
        assert context(app).scenario.skills == ("release",)
        await press(pilot, "down", "space")
        assert "It cannot be used" in screen_text(app)
        await press(pilot, "down", "space")
        assert context(app).prompt.startswith("You review changes")
        await press(pilot, "space")
        assert context(app).prompt.startswith("[Base prompt")


async def test_the_picker_switches_agent_and_options_and_each_agent_keeps_its_own():
    async with running() as (app, pilot):
        await press(pilot, "a", *"safe-mode", "enter")
        assert context(app).tokens == 0
        await press(pilot, "a", *"intent mod", "enter")
        assert context(app).agent == "intent-modeling"
        await press(pilot, "a", *"persona", "enter", "end", "enter")
        assert context(app).prompt.startswith("Before you propose")
        await press(pilot, "ctrl+p", *"agent claude")
        await pilot.pause(0.5)
        await press(pilot, "enter")
        assert (context(app).agent, context(app).scenario.options) == ("claude-code", {"safe-mode": "true"})


async def test_the_picker_begins_with_the_agents_in_use(box):
    project, scenario = box.write({".rules": "text", "QWEN.md": "text"}).ask("qwen-code")
    async with running(Inspector(project, scenario, watch=False)) as (app, pilot):
        await press(pilot, "a", "down", "enter")
        assert context(app).agent == "zed"
        await press(pilot, "a", *"jul", "enter")
        assert context(app).agent == "jules"


async def test_a_wrong_option_is_refused_and_taken_back():
    async with running() as (app, pilot):
        await press(pilot, "a", *"sources", "enter", *"usr", "enter")
        assert 'cannot hold "usr"' in screen_text(app)
        assert app.main.scenario.settings == ()


async def test_a_stale_option_does_not_bar_the_way_to_its_agent(box):
    project, scenario = box.ask()
    scenario = replace(scenario, settings=(Setting("copilot-vscode", "agent", "deleted"),))
    async with running(Inspector(project, scenario, watch=False)) as (app, pilot):
        await press(pilot, "a", *"vscode", "enter")
        assert (context(app).agent, context(app).scenario.options) == ("copilot-vscode", {})


async def test_the_mouse_selects_attaches_and_switches_tabs():
    async with running() as (app, pilot):
        await pilot.click(app.main.panes.files.outline, offset=(8, 4))
        await settle(pilot)
        assert reason(app).startswith("✕ Shadowed")
        await pilot.double_click(app.main.panes.files.outline, offset=(8, 6))
        await pilot.click("#tab-skills")
        await settle(pilot)
        assert [attachment.path for attachment in context(app).attachments] == ["GEMINI.md"]
        assert "3 Skills" in screen_text(app)


async def test_copy_and_save(tmp_path):
    async with running() as (app, pilot):
        await find_file(pilot, "glossary")
        await press(pilot, "y")
        assert app.clipboard == context(app).parts_of("docs/glossary.md")[0].text
        await press(pilot, "Y")
        assert app.clipboard == context(app).prompt

        saved = tmp_path / "home" / "whatloads-prompt.md"
        await press(pilot, "W", "enter")
        assert saved.read_text(encoding="utf-8") == context(app).prompt
        await press(pilot, "w", "enter")
        assert "Try another name" in screen_text(app)
        assert saved.read_text(encoding="utf-8") == context(app).prompt


async def test_the_editor_opens_at_the_line_and_its_edit_shows(box, monkeypatch):
    script = "import sys; open(sys.argv[2], 'a').write('opened at ' + sys.argv[1])"
    box.write({".claude/rules/r.md": with_header(description="d", paths="src/**"), "../editor.py": script})
    monkeypatch.setattr(Inspector, "suspend", lambda _: contextlib.nullcontext())
    async with running(Inspector(*box.ask(), watch=False)) as (app, pilot):
        await find_file(pilot, "r.md")
        await press(pilot, "e")
        assert "No editor is set" in screen_text(app)
        monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{box.root / "editor.py"}"')
        await press(pilot, "e")
        assert "opened at +3" in context(app).files[0].text


async def test_cursor_scroll_and_attachments_survive_a_refresh(box):
    box.write({"CLAUDE.md": "top", "CLAUDE.local.md": "".join(f"line {n}\n" for n in range(200))})
    async with running(Inspector(*box.ask(attach=["a.ts"]), watch=False)) as (app, pilot):
        await press(pilot, "down", "4", "pagedown", "pagedown")
        in_view = app.main.panes.preview.document.line_in_view()[1]
        assert in_view.startswith("line ")
        box.write({"CLAUDE.md": "longer\n" * 30, "AGENTS.md": "new"})
        app.main.worker.report_changes({box.path("CLAUDE.md"), box.path("AGENTS.md")})
        await settle(pilot)
        assert "AGENTS.md" in screen_text(app)
        assert app.main.panes.files.outline.current.title == "CLAUDE.local.md"
        assert app.main.panes.preview.document.line_in_view()[1] == in_view
        assert [attachment.path for attachment in context(app).attachments] == ["a.ts"]


async def test_names_and_contents_stay_text(box):
    name = "[red]a[@click=app.quit]\x1b[2J.md"
    box.write({f".claude/rules/{name}": "[/x] [b]bold \x1b]0;title\x07 \u202e 漢字" * 9})
    async with running(Inspector(*box.ask(skills=["[/x]"]), watch=False)) as (app, pilot):
        await find_file(pilot, "red")
        await press(pilot, "space", "p")
        text = screen_text(app)
        assert "[red]a[@click=app.quit]␛[2J.md" in text
        assert "[/x] [b]bold ␛]0;title␇ <U+202E> 漢字" in text
        assert "\x1b" not in text


async def test_every_pane_is_reachable_at_80_by_24_and_a_tiny_window_says_so():
    async with running(size=NARROW) as (app, pilot):
        for key, title in (("1", "─ 1 Files"), ("2", "2 Attached"), ("3", "3 Layers"), ("]", "3 Skills")):
            await press(pilot, key)
            assert title in screen_text(app)
            assert "4 Preview" in screen_text(app)
        assert "q quit" in screen_text(app)
        await press(pilot, "z")
        assert "4 Preview" not in screen_text(app)
        await pilot.resize_terminal(40, 10)
        await settle(pilot)
        assert "needs at least" in screen_text(app)


async def test_help_explains_the_focused_pane_first_and_q_quits():
    async with running() as (app, pilot):
        await press(pilot, "4", "question_mark")
        assert re.search(r"4 Preview.*✕ shadowed", screen_text(app), re.DOTALL)
        await press(pilot, "escape")
        await pilot.press("q")
    assert app.return_code == 0


async def test_keys_and_theme_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("WHATLOADS_KEYS", "agent=A")
    monkeypatch.setenv("WHATLOADS_THEME", "ligth")
    async with running() as (app, pilot):
        assert "Did you mean light?" in screen_text(app)
        await press(pilot, "A")
        assert "Options of Claude Code" in screen_text(app)


async def test_the_manual_names_every_key_that_can_be_changed():
    manual = (Path(__file__).parents[2] / "docs/reference/keys.md").read_text(encoding="utf-8")
    async with running() as (app, _):
        owners = {kind for node in app.main.walk_children(with_self=True) for kind in type(node).__mro__}
    bindings = [b for kind in owners if kind.__module__.startswith("whatloads") for b in vars(kind).get("BINDINGS", ())]
    names = {binding.id for binding in bindings if isinstance(binding, Binding) and binding.id}
    assert len(names) > 30
    assert [name for name in names if f"`{name}`" not in manual] == []


async def test_a_file_that_changes_while_a_path_is_typed_is_read_again(box):
    files = {"src/a.ts": "", ".claude/rules/a.md": "---\npaths: src/**\n---\nOld words"}
    async with running(Inspector(*box.write(files).ask(), watch=False)) as (app, pilot):
        await press(pilot, "2", *"a.ts")
        box.write({".claude/rules/a.md": "---\npaths: src/**\n---\nNew words"})
        app.main.worker.report_changes({box.path(".claude/rules/a.md")})
        await press(pilot, "enter")
        assert "New words" in context(app).prompt


async def test_a_move_does_not_overtake_the_key_before_it():
    async with running() as (app, pilot):
        await press(pilot, "end")
        last_file = app.main.selection.path
        send_keys(app, "space", "up", "up")
        await settle(pilot)
        assert [attachment.path for attachment in context(app).attachments] == [last_file]
