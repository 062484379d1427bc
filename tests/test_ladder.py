import json

import pytest
from conformance.test_cases import CASES, open_case
from markdown_it import MarkdownIt
from scenes import demo_question

from whatloads import demo
from whatloads.agents.registry import AGENTS
from whatloads.analysis import what_if
from whatloads.analysis.ladder import State, ladder_of
from whatloads.cli import main
from whatloads.engine.agent import Holds
from whatloads.model import Status


def ladder(box, capsys, *flags):
    assert main(["ladder", str(box.repo), *flags]) == 0
    return capsys.readouterr().out


def test_each_location_is_present_absent_or_shadowed(box, capsys):
    box.write({"AGENTS.md": "Team", "AGENTS.override.md": "Mine"})
    steps = json.loads(ladder(box, capsys, "--agent", "codex", "--format", "json"))["steps"]
    lookups = {lookup["place"]: (lookup["state"], lookup["beaten_by"]) for step in steps for lookup in step["rungs"]}
    assert lookups["AGENTS.override.md"] == ("found", [])
    assert lookups["AGENTS.md"] == ("beaten", ["AGENTS.override.md"])
    assert lookups[".agents/skills/**/SKILL.md"] == ("absent", [])
    assert "shadowed by AGENTS.override.md" in ladder(box, capsys, "--agent", "codex")


def test_without_shows_who_takes_over(box, capsys):
    box.write({"AGENTS.md": "Team", "AGENTS.override.md": "Mine"})
    text = ladder(box, capsys, "--agent", "codex", "--without", box.path("AGENTS.override.md"))
    lines = [" ".join(line.split()[:3]) for line in text.splitlines()]
    assert lines[lines.index("□ AGENTS.override.md hidden") + 1] == "● AGENTS.md loaded"


def test_markdown_is_one_table_in_which_a_name_is_only_text(box, capsys):
    odd = "a|`<img src=x>"
    box.write({f"{odd}/CLAUDE.md": "Nested"})
    text = ladder(box, capsys, "--agent", "claude-code", "--format", "markdown", "--attach", box.path(f"{odd}/x.ts"))
    html = MarkdownIt("commonmark").enable("table").render(text)
    assert html.count("<table>") == 1
    assert "<strong><code>a|`&lt;img src=x&gt;/CLAUDE.md</code></strong> (loaded)" in html


def test_an_import_counts_at_the_location_of_its_importer(box):
    context = box.write({"CLAUDE.md": "@docs/a.md", "docs/a.md": "Imported", "CLAUDE.local.md": "Mine"}).context()
    locations = {location.lookup.place: location for location in ladder_of(context).locations}
    assert [context.parts[index].path for index in locations["CLAUDE.md"].parts] == ["CLAUDE.md", "docs/a.md"]
    assert locations["CLAUDE.md"].total < locations["CLAUDE.local.md"].total == context.tokens


def test_both_locations_of_an_import_say_so(box, capsys):
    text = ladder(box.write({"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Team"}), capsys)
    assert "loaded, with 1 import" in text
    assert "loaded, as an import of CLAUDE.md" in text


@pytest.mark.parametrize("agent", AGENTS)
def test_the_ladder_of_the_demo_fits_a_slide(agent, capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert main(["ladder", demo.write(str(tmp_path)), "--agent", agent]) == 0
    assert len(capsys.readouterr().out.splitlines()) <= 45


@pytest.mark.parametrize("agent", AGENTS)
def test_an_imaginary_file_lands_at_its_location_and_is_valid(agent):
    project, scenario = demo_question(agent=agent, attachments=("/home/you/shop/src/api/orders.ts",))
    context = project.context(scenario)
    precedence = ladder_of(context)
    for location in precedence.locations:
        if not location.is_empty or location.group.holds is Holds.SETTINGS:
            continue
        path, data = what_if.file_for(context, precedence, location)
        imagined = project.context(what_if.imagine(scenario, path, data))
        now = ladder_of(imagined).location_at(location.lookup.group, location.lookup.place)
        assert now.state is not State.ABSENT, path
        assert now.status not in (Status.BROKEN, Status.IGNORED), now.files
    assert project.context(scenario) == context


@pytest.mark.parametrize("agent", AGENTS)
def test_whatever_is_sent_at_the_start_has_a_location(agent, tmp_path):
    titles = {group.title for group in AGENTS[agent].lookup_groups}
    plain = (
        case
        for case in CASES
        if case["agent"] == agent and not {"set", "message", "attach", "use_skills"} & case.keys()
    )
    for case in plain:
        project, scenario = open_case(case, tmp_path / case["id"])
        context = project.context(scenario)
        assert {lookup.group for lookup in context.lookups} <= titles, case["id"]
        without_location = [context.parts[index] for index in ladder_of(context).given]
        assert [part.path for part in without_location if part.path] == [], case["id"]


def test_a_long_group_folds_but_keeps_a_location_with_a_shadowed_file(box, capsys):
    folders = [f"skills/group{number:02}" for number in range(14)]
    skills = {f"{folder}/s{number}/SKILL.md": f"s{number}" for number, folder in enumerate(folders)}
    skills[f"{folders[-1]}/s0/SKILL.md"] = "s0"
    box.write({path: f"---\nname: {name}\ndescription: Does a thing.\n---\nBody." for path, name in skills.items()})
    box.write({".vscode/settings.json": json.dumps({"chat.agentSkillsLocations": dict.fromkeys(folders, True)})})

    def listed_folders(*flags):
        assert main(["ladder", str(box.repo), "--agent", "copilot-vscode", *flags]) == 0
        out = capsys.readouterr().out
        return [folder for folder in folders if f"{folder}/*/SKILL.md" in out]

    assert listed_folders("--all") == folders
    assert listed_folders() == [*folders[:4], folders[-1]]
