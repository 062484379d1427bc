"""What the conformance cases leave open: statuses, notices, and each assumption."""

from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

RULE = ".cursor/rules/r.mdc"


def skill(name, **keys):
    return with_header(f"body of {name}", **{"name": name, "description": "d", **keys})


def sent(context):
    return [part.path for part in context.parts if part.path and not part.is_entry and part.owner == "yours"]


@pytest.mark.parametrize(
    ("header", "attached", "status", "evidence", "warns"),
    [
        ("globs: src/*.ts", "src/a.ts", "loaded", "documented", False),
        ("globs: *.ts", "src/a.ts", "waiting", "documented", False),
        ('globs: "src/*.ts"', "src/a.ts", "loaded", "assumed", True),
        ('globs: ["lib/**", "src/*.ts"]', "src/a.ts", "loaded", "assumed", True),
        ("globs:\n  - lib/**\n  - src/*.ts", "src/a.ts", "loaded", "assumed", True),
        ("globs: src/*.{js,ts}, lib/**", "src/a.ts", "loaded", "assumed", True),
        ("globs: SRC/**", "src/a.ts", "waiting", "documented", False),
        ("globs: src/*", "src/.env", "loaded", "documented", False),
        ("globs: src/[ab].ts", "src/a.ts", "loaded", "documented", False),
        ("globs: ./src/**", "src/a.ts", "waiting", "documented", None),
        ("globs: !lib/**", "src/a.ts", "waiting", "documented", None),
        ("globs: lib/**\ndescription: d", "src/a.ts", "waiting", "documented", False),
        ('alwaysApply: "true"', "src/a.ts", "waiting", "assumed", True),
        ("alwaysApply: true # for everyone", "src/a.ts", "loaded", "source", False),
        ("globs: lib/**, src/*.ts\t# sources, mostly", "src/a.ts", "loaded", "source", False),
        ("globs: # src/*.ts", "src/a.ts", "waiting", "source", False),
        ("globs: c#/*.cs", "c#/a.cs", "loaded", "documented", False),
        ("alwaysApply: True", "src/a.ts", "waiting", "assumed", True),
    ],
)
def test_what_a_rules_front_matter_does(box, header, attached, status, evidence, warns):
    context = box.write({RULE: f"---\n{header}\n---\ntext", attached: ""}).context("cursor", attach=[attached])
    assert (context.file_statuses[RULE].status, context.file_statuses[RULE].evidence) == (status, evidence)
    assert warns in (None, any(notice.path == RULE for notice in context.notices))
    assert not any(part.is_entry for part in context.parts)


def test_front_matter_that_is_never_closed_does_not_load(box):
    file_status = box.write({RULE: "---\nalwaysApply: true\ntext"}).context("cursor").file_statuses[RULE]
    assert (file_status.status, file_status.evidence, file_status.line) == ("broken", "assumed", 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rule_reads_the_same_however_it_is_saved(box, encoding):
    box.write({RULE: with_header(alwaysApply="true").replace("\n", "\r\n").encode(encoding)})
    assert statuses(box.context("cursor")) == {RULE: "loaded"}


def test_the_order_of_files(box):
    always = with_header(alwaysApply="true")
    order = [
        "AGENTS.md",
        "CLAUDE.md",
        "CLAUDE.local.md",
        ".cursorrules",
        ".cursor/rules/a/z.mdc",
        ".cursor/rules/b.mdc",
    ]
    order += ["web/AGENTS.md", "web/CLAUDE.md", "web/ui/AGENTS.md", "~/.cursor/rules/mine.mdc"]
    context = box.write({path: always + path for path in order}).context("cursor", attach=["web/ui/a.ts"])
    assert sent(context) == order
    guessed = {path for path, file_status in context.file_statuses.items() if file_status.evidence == "assumed"}
    assert guessed == {".cursorrules", "web/CLAUDE.md", "~/.cursor/rules/mine.mdc"}


def test_plain_files_are_sent_as_written(box):
    text = with_header("see @docs/more.md", alwaysApply="false")
    context = box.write({"AGENTS.md": text, "docs/more.md": "MORE"}).context("cursor")
    assert text in context.prompt
    assert "MORE" not in context.prompt


def test_nested_globs_count_from_their_own_folder(box):
    rule, scoped = f"web/{RULE}", "web/.cursor/skills/s/SKILL.md"
    box.write({rule: with_header(globs="src/**"), scoped: skill("s", paths="src/**")})
    assert statuses(box.context("cursor", attach=["web/src/a.ts"])) == {rule: "loaded", scoped: "listed"}
    assert statuses(box.context("cursor", attach=["src/a.ts", "web/a.ts"])) == {rule: "waiting", scoped: "waiting"}


@pytest.mark.parametrize(("message", "count"), [("(see @r, @r)", 2), ("me@r", 0), ("@r-2", 0), ("r", 0)])
def test_a_mention_brings_each_rule_of_that_name_once(box, message, count):
    box.write(dict.fromkeys([RULE, ".cursor/rules/sub/r.mdc"], with_header(alwaysApply="false")))
    assert len(sent(box.context("cursor", message=message))) == count


def test_the_model_cannot_ask_for_a_skill_that_is_not_listed(box):
    context = box.write({".cursor/skills/s/SKILL.md": skill("s", paths="src/**")}).context("cursor", skills=["s"])
    assert "body of s" not in context.prompt
    assert [(notice.path, notice.is_assumption) for notice in context.notices if notice.path] == [
        (".cursor/skills/s/SKILL.md", True)
    ]


def test_of_two_skills_the_first_folder_wins_as_a_guess(box):
    files = [".agents/skills/s/SKILL.md", ".cursor/skills/s/SKILL.md", "~/.agents/skills/s/SKILL.md"]
    context = box.write(dict.fromkeys(files, skill("s"))).context("cursor")
    assert [context.file_statuses[path].status for path in files] == ["listed", "shadowed", "shadowed"]
    assert (context.file_statuses[files[2]].cause, context.file_statuses[files[2]].evidence) == (files[0], "assumed")


def test_a_skill_without_front_matter_is_listed_with_a_notice(box):
    context = box.write({".cursor/skills/s/SKILL.md": "body"}).context("cursor")
    assert [(listed.name, listed.description) for listed in context.skills] == [("s", "")]
    assert "It has no description" in notices(context)


def test_one_loose_key_does_not_cost_the_description(box):
    header = with_header(description="Use when: asked", tools="*", paths="[src/**]")
    box.write({".claude/agents/a.md": header, ".claude/skills/s/SKILL.md": header})
    context = box.context("cursor", attach=["src/a.ts"])
    assert context.prompt.count("Use when: asked") == 2
    assert "a.md:2: Its front matter is not YAML" in notices(context)
    assert box.context("cursor").file_statuses[".claude/skills/s/SKILL.md"].status == "waiting"


def test_a_root_only_glob_suggests_the_one_that_was_meant(box):
    assert '"**/*.ts" would match' in notices(
        box.write({RULE: with_header(globs="*.ts")}).context("cursor", attach=["src/a.ts"])
    )


def test_undocumented_places_are_named_as_possibly_loaded(box):
    files = ["AGENTS.md", "app/.claude/CLAUDE.md", "app/.claude/rules/r.md"]
    context = box.write(dict.fromkeys(files, "text")).context("cursor", start="app")
    assert statuses(context) == dict.fromkeys(files, "ignored")
    assert all("may load" in file_status.reason for file_status in context.files)


def test_gitignore_and_links_change_nothing(box):
    box.write({".gitignore": ".cursor\n", "target.txt": with_header(alwaysApply="true")})
    assert box.write({RULE: Path("../../target.txt")}).context("cursor").file_statuses[RULE].status == "loaded"


def test_the_silent_traps_are_explained(box):
    void = ".cursor/rules/void.mdc"
    box.write({".cursor/rules/r.md": "text", RULE: "text", void: with_header(alwaysApply="true", globs="a/**")})
    file_statuses = box.context("cursor").file_statuses
    assert "only .mdc files" in file_statuses[".cursor/rules/r.md"].reason
    assert "no front matter" in file_statuses[RULE].reason
    assert "overrides its globs" in file_statuses[void].reason


@pytest.mark.parametrize("skills", [[], ["s"]], ids=["listed", "loaded"])
@pytest.mark.parametrize(("name", "evidence"), [("s", "documented"), ("other", "assumed")])
def test_the_status_of_a_malformed_skill_is_an_assumption_even_in_use(box, skills, name, evidence):
    path = ".cursor/skills/s/SKILL.md"
    context = box.write({path: skill(name)}).context("cursor", skills=skills)
    assert context.file_statuses[path].evidence == evidence


@pytest.mark.parametrize("above", ["\n", "\ufeff \r\n\t\r\n", "  "])
def test_white_space_above_the_front_matter_is_skipped(box, above):
    project, scenario = box.write({RULE: above + with_header(alwaysApply="true")}).ask("cursor")
    context = project.context(scenario, audit=True)
    file_status = context.file_statuses[RULE]
    assert (file_status.status, file_status.evidence, file_status.line) == ("loaded", "source", above.count("\n") + 2)
    assert context.problems == ()


@pytest.mark.parametrize("text", ["text", "# Title\n" + with_header(alwaysApply="true")])
def test_a_rule_that_does_not_open_with_front_matter_is_dropped_even_if_named(box, text):
    context = box.write({RULE: text}).context("cursor", message="@r")
    assert (statuses(context), sent(context)) == ({RULE: "broken"}, [])


@pytest.mark.parametrize("description", [">-\n  When you\n  ship", "|\n  When you ship", "When you\n  ship"])
def test_a_description_on_several_lines_is_joined_as_an_assumption(box, description):
    context = box.write({RULE: with_header(description=description)}).context("cursor")
    assert context.parts_of(RULE)[0].text.endswith(": When you ship\n")
    assert context.file_statuses[RULE].evidence == "assumed"


@pytest.mark.parametrize("keys", [{"paths": "src/**"}, {"applyTo": "src/**", "description": "d"}])
def test_the_reason_names_a_key_that_scopes_nothing(box, keys):
    context = box.write({RULE: with_header(**keys)}).context("cursor")
    assert context.file_statuses[RULE].reason.startswith(next(iter(keys)))


@pytest.mark.parametrize("attach", [[], ["web/a.ts"]])
@pytest.mark.parametrize(
    ("ignore_file", "lines", "excluded"),
    [
        (".cursorignore", "*.md\n*.mdc\n", ["AGENTS.md", RULE, "web/AGENTS.md", f"web/{RULE}"]),
        (".cursorignore", "\ufeff/AGENTS.md\r\n# *.mdc\r\n", ["AGENTS.md"]),
        (".cursorignore", "*.md\n!web/AGENTS.md\n", ["AGENTS.md"]),
        (".cursorignore", ".cursor/\n!*.mdc\n", [RULE, f"web/{RULE}"]),
        (".cursorignore", "web\n", ["web/AGENTS.md", f"web/{RULE}"]),
        ("web/.cursorignore", "/AGENTS.md\n", ["web/AGENTS.md"]),
    ],
)
def test_cursorignore_keeps_rules_and_instruction_files_out(box, attach, ignore_file, lines, excluded):
    files = ["AGENTS.md", RULE, "web/AGENTS.md", f"web/{RULE}", f"~/{RULE}"]
    box.write({ignore_file: lines, **dict.fromkeys(files, with_header(alwaysApply="true"))})
    context = box.context("cursor", attach=attach)
    causes = {file.path: file.cause for file in context.files if file.status == "excluded"}
    assert causes == dict.fromkeys(excluded, ignore_file)
    assert set(sent(context)).isdisjoint(excluded)


@pytest.mark.parametrize("folder", ["", "web/"])
@pytest.mark.parametrize("claude_md", [Path("AGENTS.md"), "Use tabs.", "\ufeffUse tabs."])
def test_a_link_to_agents_md_or_a_copy_is_sent_once(box, folder, claude_md):
    box.write({f"{folder}AGENTS.md": "Use tabs.", f"{folder}CLAUDE.md": claude_md})
    context = box.context("cursor", attach=["web/a.ts"])
    assert sent(context) == [f"{folder}AGENTS.md"]
    assert context.file_statuses[f"{folder}CLAUDE.md"].status == "shadowed"


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", ".cursorrules"])
@pytest.mark.parametrize("further_text", ["", "LOST"])
def test_plain_files_are_cut_at_102400_bytes(box, name, further_text):
    context = box.write({name: "\u00e9" * 51_198 + "KEPT" + further_text}).context("cursor")
    is_cut = bool(further_text) and name != ".cursorrules"
    assert statuses(context) == {name: "truncated" if is_cut else "loaded"}
    assert ("KEPT\n" if is_cut else f"KEPT{further_text}\n") in context.prompt


@pytest.mark.parametrize(
    ("path", "unattached", "attached"),
    [
        ("web/.claude/skills/s/SKILL.md", "waiting", "listed"),
        ("web/.codex/skills/s/SKILL.md", "ignored", "ignored"),
        (".grok/skills/s/SKILL.md", "listed", "listed"),
        (".grok/agents/s.md", "listed", "listed"),
        ("~/.codex/skills/.system/s/SKILL.md", "ignored", "ignored"),
        ("web/.cursor/skills/.old/s/SKILL.md", "ignored", "ignored"),
        ("web/CLAUDE.local.md", "waiting", "loaded"),
    ],
)
def test_where_cursor_searches(box, path, unattached, attached):
    box.write({path: skill("s")})
    assert statuses(box.context("cursor")) == {path: unattached}
    assert statuses(box.context("cursor", attach=["web/a.ts"])) == {path: attached}


@pytest.mark.parametrize("message", ["use /s", "use @s", "@s /s"])
@pytest.mark.parametrize("is_invocable", [True, False])
def test_a_message_names_a_skill_unless_it_is_not_user_invocable(box, message, is_invocable):
    path = ".cursor/skills/s/SKILL.md"
    box.write({path: skill("s", user_invocable=str(is_invocable).lower())})
    context = box.context("cursor", message=message)
    assert sent(context) == ([path] if is_invocable else [])
    assert context.skills[0].by_typing is is_invocable
    assert sent(box.context("cursor", skills=["s"])) == [path]


def test_a_command_is_sent_when_it_is_typed(box):
    command, personal = ".cursor/commands/review.md", "~/.cursor/commands/review.md"
    box.write({command: "Review it.", personal: "Mine."})
    assert statuses(box.context("cursor")) == {command: "waiting", personal: "shadowed"}
    context = box.context("cursor", message="now /review and /review")
    assert sent(context) == [command]
    assert "No skill" not in notices(context)


@pytest.mark.parametrize(
    ("path", "text", "is_named"),
    [
        (".cursor/cli.json", '{"permissions": {"deny": ["Read(src/**)"]}}', True),
        ("~/.cursor/cli-config.json", '{"permissions": {"deny": ["Shell(rm)"]}, "model": "a"}', False),
        ("~/.config/Cursor/User/settings.json", '// mine\n{"cursor.general.globalCursorIgnoreList": ["*.md"],}', True),
        (".vscode/settings.json", '{"cursor.general.globalCursorIgnoreList": []}', False),
        (".cursor/cli.json", "[", False),
    ],
)
def test_a_setting_that_is_not_modelled_is_named_unless_it_is_harmless(box, path, text, is_named):
    context = box.write({path: text}).context("cursor")
    assert any(notice.path == path for notice in context.notices) is is_named


@pytest.mark.parametrize("path", ["pkg/AGENTS.md", "pkg/.cursor/rules/a.mdc"])
def test_an_attachment_names_the_ignore_file_that_keeps_it_from_loading_anything(box, path):
    box.write({".cursorignore": "*.md\n*.mdc\n", path: with_header(alwaysApply="true"), "pkg/a.ts": "x"})
    assert f".cursorignore covers {path}" in notices(box.context("cursor", attach=["pkg/a.ts"]))
