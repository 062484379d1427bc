"""The Cost tab, driven by its keys."""

from sandbox import with_header
from scenes import NARROW, on, press, reason, running, screen_text, settle

from whatloads.cost import breakdown
from whatloads.tui.tabs import Tab

FILES = {
    "CLAUDE.md": f"# Small\nText.\n# [red]Large[/]\n{'word ' * 400}\n",
    ".claude/rules/web.md": with_header("word " * 100, paths="web/**"),
    "web/a.ts": "",
    "b.py": "",
}


def titles(app):
    return [row.title for row in app.main.tab_pane.outline.rows]


async def test_it_is_worked_out_only_while_visible_and_follows_a_save(box):
    async with running(on(box, FILES)) as (app, pilot):
        assert app.main.snapshot.breakdown is None
        await press(pilot, "dollar_sign", "down", "down", "enter")
        assert "[red]Large[/]" in reason(app)
        assert "CLAUDE.md:3" in screen_text(app)
        assert app.main.panes.active is app.main.panes.preview
        assert [rule.share for rule in app.main.snapshot.breakdown.rules] == [0.25]

        box.write({"CLAUDE.md": "Short."})
        app.main.worker.report_changes({box.path("CLAUDE.md")})
        await settle(pilot)
        while_visible = app.main.snapshot.breakdown
        assert while_visible.suggestions == ()

        await press(pilot, "L")
        box.write({"CLAUDE.md": "A little longer."})
        app.main.worker.report_changes({box.path("CLAUDE.md")})
        await settle(pilot)
        assert app.main.snapshot.breakdown is while_visible


async def test_a_new_scenario_interrupts_it(box, monkeypatch):
    started, finished = [], []

    def break_down(project, context, **options):
        started.append(context.agent)
        if len(started) == 1:
            app.main.worker.set_scenario(box.ask("codex")[1])
        result = real(project, context, **options)
        finished.append(context.agent)
        return result

    real = breakdown.break_down
    monkeypatch.setattr(breakdown, "break_down", break_down)
    async with running(on(box, FILES)) as (app, pilot):
        await press(pilot, "dollar_sign")
        assert (started, finished) == (["claude-code", "codex"], ["codex"])


async def test_the_filter_finds_a_heading_and_every_tab_fits_a_narrow_screen(box):
    async with running(on(box, FILES), size=NARROW) as (app, pilot):
        await press(pilot, "dollar_sign", "slash", *"large")
        assert titles(app) == ["In every chat", "CLAUDE.md", "[red]Large[/]"]
        assert all(tab.title in screen_text(app).splitlines()[2] for tab in Tab)
