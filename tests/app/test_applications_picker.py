"""The picker of Intent Architect's applications, its two contexts side by side, and descriptions."""

import pytest
from scenes import context, on, press, reason, running, screen_text, summarised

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


async def test_a_switch_of_application_marks_nothing_as_changed():
    async with running() as (app, pilot):
        await press(pilot, "I", *"bill", "enter", "I", *"ship", "enter")
        assert context(app).target.application == "Shipping"
        assert not app.main.snapshot.changes


async def test_an_application_of_two_solutions_is_listed_once_with_its_own_files(box):
    def solution(path):
        return f'<solution><applications><application name="Shop" relativePath="{path}" /></applications></solution>'

    files = {
        "one/One.isln": solution("Shop/Shop.application.config"),
        "two/Two.isln": solution("../one/Shop/Shop.application.config"),
        "one/Shop/Shop.application.config": '<application name="Shop" location="." />',
        "one/Shop/.agents/instructions/cs.md": '---\nappliesTo: "**/*.cs"\n---\nUse records.',
        "one/Shop/.agents/skills/own/SKILL.md": "---\nname: own\ndescription: Own\n---\ntext",
        "one/Shop/a.cs": "",
        ".agents/skills/shared/SKILL.md": "---\nname: shared\ndescription: Shared\n---\ntext",
    }
    async with running(on(box, files)) as (app, pilot):
        assert "I apps" in screen_text(app)
        await press(pilot, "I")
        shops = [row for row in app.main.snapshot.applications if row.name == "Shop"]
        assert [row.own_files for row in shops] == [{"rule": 1, "skill": 1}] * 2
        assert screen_text(app).count("1 rule, 1 skill") == 1
        await press(pilot, *"two shop", "enter", "2", *"a.cs", "enter")
        assert context(app).target == Target("one", "Shop")
        assert "**/*.cs" in reason(app)


@pytest.mark.parametrize(
    "scenario", [{"start": "small"}, {"attach": ["small/src/a.cs"]}, {"options": {"application": "small"}}]
)
async def test_the_worst_case_and_the_findings_cover_only_the_chosen_application(box, scenario):
    files, entries = {}, ""
    for folder, words in (("big", 900), ("small", 20), ("small/inner", 500)):
        name = folder.rpartition("/")[2]
        entries += f'<application name="{name}" relativePath="{name}.application.config" />'
        files[f"intent/{name}.application.config"] = f'<application location="../{folder}" />'
        files[f"{folder}/.agents/instructions/cs.md"] = '---\nappliesTo: "**/*.cs"\n---\n' + "word " * words
        files[f"{folder}/src/a.cs"] = ""
    files["intent/S.isln"] = f"<solution><applications>{entries}</applications></solution>"
    for folder in ("big", "small"):
        files[f"{folder}/.agents/instructions/dead.md"] = f'---\nappliesTo: "gone/**"\n---\nOnly in {folder}.'
    async with running(on(box, files, agent="intent-coding", **scenario)) as (app, pilot):
        await summarised(pilot)
        expected = box.context("intent-coding", attach=["small/src/a.cs"]).tokens
        assert [cost.worst for cost in app.main.snapshot.worst_case.costs] == [expected]
        for keys in ((), ("F",)):
            await press(pilot, *keys)
            findings = app.main.snapshot.audit.findings
            assert [finding.path for finding in findings] == ["small/.agents/instructions/dead.md"]
        assert "checking…" not in screen_text(app)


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
        comparison, outline = app.main.snapshot.comparison, app.main.tab_pane.outline
        differing = {row.path for row in comparison.rows if row.disagrees}
        assert outline.current.key in differing
        await press(pilot, "slash", "full_stop", "enter")  # A filter opens the folded rows.
        assert {row.key for row in outline.rows if row.cells and row.is_open is None} == differing
        assert all(text in screen_text(app) for text in ("Solution in intent", "coding modeling", "· ignored"))
        await press(pilot, "A")
        assert "claude-code" in app.main.snapshot.comparison.agents


async def test_without_a_solution_the_keys_are_not_offered_and_a_description_stays_text(box):
    files = {".claude/rules/a.md": '---\ndescription: "[bold]Mine[/]"\n---\ntext'}
    async with running(on(box, files)) as (app, pilot):
        await press(pilot, "I", "3", "down", "down")
        assert app.screen is app.main
        assert "I apps" not in screen_text(app)
        assert "B both contexts" not in screen_text(app)
        assert "[bold]Mine[/]" in reason(app)
