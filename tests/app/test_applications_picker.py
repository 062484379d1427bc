"""The picker of Intent Architect's applications, its two contexts side by side, and descriptions."""

from scenes import context, on, press, reason, running, screen_text

from whatloads.model import Target


async def test_typing_narrows_the_list_and_enter_switches_to_that_context():
    async with running() as (app, pilot):
        await press(pilot, "I")
        assert [row.name for row in app.main.snapshot.applications] == [None, "Billing", "Shipping", "Shop"]
        assert all(row.tokens for row in app.main.snapshot.applications)
        await press(pilot, *"bill", "enter")
        assert (context(app).agent, context(app).target) == ("intent-coding", Target("intent", "Billing"))
        await press(pilot, "I", *"model", "enter")
        assert (context(app).agent, context(app).base) == ("intent-modeling", "intent")


async def test_the_workbench_counts_the_files_of_the_chosen_application():
    async with running() as (app, pilot):
        await press(pilot, "]", "]", "I", *"bill", "enter")
        results = app.main.glob_results
        assert len(results.index.files) == 3
        assert results.index.paths(results.coverage.reached) == ["workers/billing/Invoices/SendInvoiceHandler.cs"]


async def test_one_key_shows_both_contexts_and_another_goes_back():
    async with running() as (app, pilot):
        await press(pilot, "B")
        assert app.main.snapshot.comparison.agents == ("intent-coding", "intent-modeling")
        await press(pilot, "A")
        assert "claude-code" in app.main.snapshot.comparison.agents


async def test_without_a_solution_the_keys_are_not_offered_and_a_description_stays_text(box):
    files = {".claude/rules/a.md": '---\ndescription: "[bold]Mine[/]"\n---\ntext'}
    async with running(on(box, files)) as (app, pilot):
        await press(pilot, "I", "3", "down", "down")
        assert app.screen is app.main
        assert "I applications" not in screen_text(app)
        assert "[bold]Mine[/]" in reason(app)
