"""Intent Architect as a whole: picking an application, the overview, the name `intent`, and descriptions."""

import json

import pytest
from sandbox import notices, with_header

import whatloads
from whatloads.analysis import applications
from whatloads.cli import main
from whatloads.errors import UsageError
from whatloads.model import Target

RULE = ".agents/instructions/cs.md"


def solution(folder, *applications):
    """Each application is its name and its output folder, which counts from the repository's root."""
    up = "../" * (folder.count("/") + 1)
    files, entries = {f"{folder}/.agents/AGENTS.md": f"The model in {folder}."}, ""
    for number, (name, output) in enumerate(applications):
        entries += f'<application name="{name}" relativePath="{number}.application.config"/>'
        files[f"{folder}/{number}.application.config"] = f'<application location="{up}{output}"/>'
        files[f"{output}/{RULE}"] = with_header(f"Rule of {output}.", applyTo='"**/*.cs"', description="C# style")
        files[f"{output}/AGENTS.md"] = f"About {output}."
        files[f"{output}/src/Order.cs"] = ""
    return files | {f"{folder}/S.isln": f"<solution><applications>{entries}</applications></solution>"}


TWO_SOLUTIONS = {
    **solution("bank/intent", ("Api", "bank/Api")),
    **solution("shop/intent", ("Api", "shop/Api"), ("Billing", "shop/Billing"), ("Jobs", "shop/Billing/Jobs")),
    "README.md": "",
}


@pytest.fixture
def run(box, capsys, monkeypatch):
    monkeypatch.chdir(box.write(TWO_SOLUTIONS).repo)

    def run(*arguments, as_json=True):
        main([*arguments, *(["--format", "json"] if as_json else [])])
        output = capsys.readouterr().out
        return json.loads(output) if as_json else output

    return run


@pytest.mark.parametrize(
    ("scenario", "root", "is_arbitrary"),
    [
        ({}, "bank/Api", True),
        ({"attach": ["README.md"]}, "bank/Api", True),
        ({"attach": ["shop/Billing/src/Order.cs", "shop/Api/src/Order.cs"]}, "shop/Billing", False),
        ({"attach": ["shop/Billing/Jobs/New.cs"], "start": "shop"}, "shop/Billing/Jobs", False),
        ({"attach": ["shop/Billing/src/Order.cs"], "start": "shop/Api"}, "shop/Api", False),
        ({"attach": ["shop/Api/src/Order.cs"], "options": {"application": "Billing"}}, "shop/Billing", False),
        ({"attach": ["shop/Api/src/Order.cs"], "options": {"application": "Api"}}, "shop/Api", False),
        ({"options": {"application": "Api"}}, "bank/Api", True),
        ({"options": {"application": "shop/intent/0.application.config"}}, "shop/Api", False),
    ],
)
def test_which_application_is_picked(box, scenario, root, is_arbitrary):
    box.write(TWO_SOLUTIONS)
    coding = box.context("intent-coding", **scenario)
    assert (coding.base, coding.target.is_arbitrary) == (root, is_arbitrary)
    assert box.context("intent-modeling", **scenario).base == coding.target.solution


def test_an_application_that_two_solutions_list_belongs_to_the_one_that_holds_it(box):
    entry = '<application name="Billing" relativePath="../shop/intent/1.application.config"/>'
    box.write(TWO_SOLUTIONS | {"all/All.isln": f"<solution><applications>{entry}</applications></solution>"})
    assert box.context("intent-coding", options={"application": "Billing"}).target == Target("shop/intent", "Billing")


def test_an_attachment_of_another_application_is_pointed_out(box):
    context = box.write(TWO_SOLUTIONS).context("intent-coding", start="shop/Api", attach=["shop/Billing/src/Order.cs"])
    assert "belongs to the application Billing" in notices(context)


def test_a_miss_that_rests_on_an_assumption_is_marked(box):
    context = box.write(TWO_SOLUTIONS).context("intent-coding", attach=["shop/Api/Program.cs", "shop/Api/src/a.ts"])
    assert [attachment.is_assumed for attachment in context.attachments] == [True, False]


def test_every_row_of_the_overview_leads_to_its_own_context(box):
    awkward = solution("odd", ("Twin", "odd/a"), ("Twin", "odd/a"), ("Far", "shop/Far"), ("Here", "odd"))
    project, scenario = box.write(TWO_SOLUTIONS | awkward).ask("intent-coding", options={"application": "Billing"})
    rows = applications.overview(project, scenario)
    assert len(rows) == 3 + 8
    for row in rows:
        context = project.context(applications.switched_to(row.destination, scenario))
        assert (context.target, context.base, context.tokens) == (Target(row.solution, row.name), row.root, row.tokens)


def test_show_leads_with_the_overview_only_for_intent(run):
    rows = run("show", "--agent", "intent")["applications"]
    assert [(row["solution"], row["name"], row["root"]) for row in rows[:3]] == [
        ("bank/intent", None, "bank/intent"),
        ("bank/intent", "Api", "bank/Api"),
        ("shop/intent", None, "shop/intent"),
    ]
    assert rows[1]["tokens"] == run("show", "bank/Api")["tokens"] > 0
    assert "applications" not in run("show", "--agent", "codex")


def test_show_leads_with_the_overview_while_no_application_is_determined(run, box):
    def overview(*words):
        sections = run("show", *words, as_json=False).split("\n\n")
        return "".join(section for section in sections if " applications in " in section.partition("\n")[0])

    _heading, first_section, *_ = run("show", as_json=False).split("\n\n")
    assert first_section.startswith("4 applications in 2 solutions")
    assert overview("shop/Api") == ""
    box.write(solution("many", *((f"App{number}", f"many/{number}") for number in range(20))))
    assert overview().count("App") == 1
    assert overview("--all").count("App") == 20


@pytest.mark.parametrize(
    ("arguments", "agent"),
    [
        (["show"], "intent-coding"),
        (["show", "shop/intent"], "intent-modeling"),
        (["show", "--attach", "shop/intent/S.isln"], "intent-modeling"),
        (["show", "--persona", "plan"], "intent-modeling"),
        (["show", "shop/intent", "--set", "intent:application=Billing"], "intent-coding"),
        (["why", "shop/intent/.agents/AGENTS.md"], "intent-modeling"),
        (["globs", "shop/Api"], "intent-coding"),
    ],
)
def test_the_name_intent_chooses_one_context_with_a_reason(run, arguments, agent):
    answer = run(*arguments, "--agent", "intent")
    assert answer["agent"] == agent
    assert answer["chosen_because"]


def test_the_name_intent_stands_for_both_contexts_where_several_agents_fit(run):
    answer = run("compare", "--agent", "intent", "--set", "intent:application=Billing")
    assert [column["agent"] for column in answer["agents"]] == ["intent-coding", "intent-modeling"]
    loaded = [row["path"] for row in answer["files"] if "loaded" in [c["status"] for c in row["verdicts"].values()]]
    assert loaded == ["shop/Billing/AGENTS.md", "shop/intent/.agents/AGENTS.md"]


def test_the_name_intent_in_the_configuration_and_in_python(run, box):
    test = f'agents = ["intent-coding"]\nattach = ["shop/Billing/src/Order.cs"]\nloads = ["shop/Billing/{RULE}"]'
    box.write({".whatloads.toml": f'agents = ["intent"]\n[[expect]]\n{test}\n'})
    assert main(["check"]) == 0
    assert whatloads.inspect("shop/intent").agent == "intent-modeling"
    assert whatloads.inspect(agent="intent", attach=["shop/Billing/src/Order.cs"]).base == "shop/Billing"


def definition(context):
    return with_header(name="A", description="An agent", context=context, tools="[grep]")


@pytest.mark.parametrize(
    ("arguments", "agent", "status"),
    [
        ([f"shop/Billing/{RULE}"], "intent-coding", "waiting"),
        ([f"shop/Billing/{RULE}", "--agent", "intent-coding"], "intent-coding", "waiting"),
        ([f"shop/Billing/{RULE}", "shop/docs"], "intent-coding", "waiting"),
        (["shop/intent/.agents/AGENTS.md"], "intent-modeling", "loaded"),
        (["both/.agents/AGENTS.md"], "intent-modeling", "loaded"),
        (["shop/intent/.agents/agents/coder.agent.md"], "intent-coding", "waiting"),
        (["shop/intent/.agents/agents/modeler.agent.md"], "intent-modeling", "waiting"),
        # The user's own choice wins.
        ([f"shop/Billing/{RULE}", "--set", "application=Jobs"], "intent-coding", "ignored"),
        ([f"shop/Billing/{RULE}", "--attach", "shop/Api/src/Order.cs"], "intent-coding", "ignored"),
        ([f"shop/Billing/{RULE}", "shop/Api"], "intent-coding", "ignored"),
    ],
)
def test_the_file_that_why_is_asked_about_picks_its_chat(run, box, arguments, agent, status):
    box.write(solution("both", ("Both", "both")) | {"shop/docs/a.md": ""})
    box.write({"shop/intent/.agents/agents/coder.agent.md": definition("coding")})
    box.write({"shop/intent/.agents/agents/modeler.agent.md": definition("modeling")})
    answer = run("why", *arguments)
    assert (answer["agent"], answer["status"]) == (agent, status)


@pytest.mark.parametrize(
    ("arguments", "agent", "outcome"),
    [
        (["About shop/Billing."], "intent-coding", "loaded"),
        (["Rule of shop/Api."], "intent-coding", "waiting"),
        (["The model in shop"], "intent-modeling", "loaded"),
        (["The model in shop", "--agent", "intent-coding"], "intent-coding", "ignored"),
        (["About shop/Billing.", "shop/Api"], "intent-coding", "ignored"),
        (["About shop/Billing.", "--set", "application=Jobs"], "intent-coding", "ignored"),
    ],
)
def test_a_match_of_find_picks_its_chat(run, arguments, agent, outcome):
    answer = run("find", *arguments)
    assert (answer["agent"], answer["matches"][0]["file_status"]) == (agent, outcome)


@pytest.mark.parametrize("agent", ["intent-coding", "intent-modeling"])
@pytest.mark.parametrize(
    ("path", "cause"),
    [
        (RULE, "it is in neither a solution folder nor an application's output folder."),
        (".agents/agents/a.agent.md", "in a folder that holds an .isln."),
    ],
)
def test_a_file_outside_every_root_is_explained_without_an_arbitrary_one(run, box, agent, path, cause):
    box.write({path: definition("coding")})
    answer = run("why", path, "--agent", agent)
    assert answer["reason"].endswith(cause)
    assert answer["notices"] == []
    assert "folder bank" not in run("why", path, "--agent", agent, as_json=False)


def test_a_reason_names_the_other_context_only_if_that_reads_the_file(box):
    def reason(agent, path, start):
        return box.context(agent, start=start).file_statuses[path].reason

    box.write(TWO_SOLUTIONS | solution("both", ("Both", "both")) | {"shop/intent/CLAUDE.md": "x"})
    assert "Intent Architect (modeling)" in reason("intent-coding", "both/.agents/AGENTS.md", "both")
    in_solution_folder = reason("intent-modeling", "shop/intent/CLAUDE.md", "shop/intent")
    assert in_solution_folder.startswith("modeling never reads such files, and coding only at the top of its output")
    assert "(coding)" not in in_solution_folder


def test_a_misplaced_file_is_reported_for_the_context_that_would_read_it(run, box):
    skill = with_header(name="a", description="A skill")
    box.write({"shop/Api/.agents/a/SKILL.md": skill, "shop/intent/.agents/a/SKILL.md": skill + "Model."})
    findings = run("check", "--agent", "intent")["findings"]
    assert {finding["path"]: finding["agents"] for finding in findings if finding["code"] == "never-loads"} == {
        "shop/Api/.agents/a/SKILL.md": ["intent-coding"],
        "shop/intent/.agents/a/SKILL.md": ["intent-modeling"],
    }


def test_an_applications_name_may_be_in_any_case_if_only_one_fits(box):
    box.write(solution("intent", ("Billing", "a"), ("Api", "b"), ("API", "c")))
    assert box.context("intent-coding", options={"application": "billing"}).base == "a"
    assert box.context("intent-coding", options={"application": "API"}).base == "c"
    with pytest.raises(UsageError, match="Did you mean Api or API"):
        box.context("intent-coding", options={"application": "api"})


def test_the_overview_counts_every_solution_and_lists_a_shared_application_once(run, box):
    entry = '<application name="Billing" relativePath="../../shop/intent/1.application.config"/>'
    box.write({"bank/intent/Other.isln": f"<solution><applications>{entry}</applications></solution>"})
    text = run("show", as_json=False)
    assert "4 applications in 3 solutions" in text
    assert "2 solutions in bank/intent" in text
    assert "listed once" in text
    assert text.count("  Billing (") == 1
    assert text.index("Solution in shop/intent") < text.index("  Billing (")


@pytest.mark.parametrize("name", ["backend", "backend.instructions", "bakend"])
def test_why_suggests_a_file_for_its_name_without_extensions(run, box, name):
    box.write({".github/instructions/backend.instructions.md": "x"})
    text = run("why", name, "--agent", "copilot-cli", as_json=False)
    assert "Did you mean .github/instructions/backend.instructions.md?" in text


def test_globs_count_only_the_files_under_the_root(run):
    answer = run("globs", "shop/Api", "--agent", "intent-coding")
    assert (answer["files"], answer["rules"][0]["matches"]) == (3, ["shop/Api/src/Order.cs"])
    assert run("globs", "shop/Api", "--pattern", "**/*.cs")["rules"][0]["count"] == 1


@pytest.mark.parametrize(
    ("agent", "path", "text", "description"),
    [
        ("intent-coding", f"bank/Api/{RULE}", with_header(description=">\n  Two\n  lines"), "Two lines"),
        ("cursor", ".cursor/rules/a.mdc", with_header(description='"Loose"', globs="*.ts"), "Loose"),
        ("claude-code", ".claude/rules/a.md", b"\xef\xbb\xbf---\r\ndescription: Saved\r\n---\r\nx", "Saved"),
        ("codex", ".codex/agents/a.toml", 'name = "a"\ndescription = "A role"\n', "A role"),
        ("claude-code", "CLAUDE.md", "description: only prose", None),
    ],
)
def test_a_file_has_its_description(run, box, agent, path, text, description):
    box.write({path: text})
    files = run("show", "--agent", agent)["files"]
    assert [file["description"] for file in files if file["path"] == path] == [description]


def test_a_description_stays_text_and_is_not_shared(run, box):
    box.write({"~/.claude/rules/a.md": with_header(description='"Private \\e[31m words"')})
    assert "Private" in (text := run("show", "--all", "--agent", "claude-code", as_json=False))
    assert "\x1b" not in text
    run("report", "--agent", "claude-code", "--output", "page.html", as_json=False)
    assert "Private" not in (box.repo / "page.html").read_text(encoding="utf-8")
