"""Files and keys that just miss. Each has a finding, and its status gives the same cause."""

import json
from pathlib import Path

import pytest
from auditing import findings_of, places, skill
from sandbox import with_header

from whatloads.agents.registry import NAMES, PROFILES
from whatloads.analysis.why import explain
from whatloads.checks.one_file import findings_about
from whatloads.engine.sources import FileKind, Root

SKILL = skill("pdf")
RULE = with_header(alwaysApply="true")
DEFINITION = with_header(name="a", description="Helps.")
GENERAL_REASON = "does not read this location"
MISSES = [
    ("copilot-vscode", ".github/copilot\u2011instructions.md", "Rules.", "U+2011"),
    ("copilot-cli", ".github/copilot-instructions.md.txt", "Rules.", "extra .txt"),
    ("claude-code", "CL\u0410UDE.md", "Rules.", "U+0410"),
    ("claude-code", "CLAUDE.md ", "Rules.", "stray space"),
    ("claude-code", "CLAUDE .md", "Rules.", "stray space"),
    ("claude-code", "CLAUDE.md.md", "Rules.", "extra .md"),
    ("claude-code", "web/CLAUDE.txt", "Rules.", "CLAUDE.md"),
    ("codex", "AGENTS\u200b.md", "Rules.", "U+200B"),
    ("codex", "\uff21GENTS.md", "Rules.", "U+FF21"),
    ("gemini-cli", "gemini.md", "Rules.", "letter case"),
    ("opencode", "AGENTS.md\xa0", "Rules.", "U+00A0"),
    ("cursor", ".cursorrules.txt", "Rules.", "extra .txt"),
    ("cursor", ".cursor/rules/a.mdc.txt", RULE, "extra .txt"),
    ("cursor", ".Cursor/rules/a.mdc", RULE, "letter case"),
    ("claude-code", ".claude/Rules/a.md", "Rules.", "letter case"),
    ("claude-code", ".claude/rule/a.md", "Rules.", "must be named rules"),
    ("claude-code", ".claude /rules/a.md", "Rules.", "stray space"),
    ("claude-code", ".cl\u0430ude/skills/pdf/SKILL.md", SKILL, "U+0430"),
    ("claude-code", ".claude/skills/pdf/SKILL.md.txt", SKILL, "extra .txt"),
    ("claude-code", ".claude/skills/pdf/SKILLS.md", SKILL, "SKILL.md"),
    ("claude-code", ".claude/commands/ship.md.txt", "Ship it.", "extra .txt"),
    ("claude-code", ".claude/Agents/a.md", DEFINITION, "letter case"),
    ("claude-code", ".claude/settings.json.txt", "{}", "extra .txt"),
    ("claude-code", ".claude/Settings.json", "{}", "letter case"),
    ("codex", ".codex/config.toml.toml", "", "extra .toml"),
    ("codex", ".codex/skills/pdf.md", SKILL, "must be a folder"),
    ("opencode", "opencode.json.txt", "{}", "extra .txt"),
    ("opencode", ".opencode/skill/pdf.md", SKILL, "must be a folder"),
    ("gemini-cli", ".gemini/skills/pdf.md", SKILL, "must be a folder"),
    ("gemini-cli", ".gemini/commands/ship.toml.txt", 'prompt = "Ship."', "extra .txt"),
    ("cursor", ".cursor/skills/pdf/Skill.md", SKILL, "letter case"),
    ("copilot-vscode", ".github/prompts/ship.prompt.md.txt", "Ship it.", "extra .txt"),
    ("copilot-vscode", ".github/instructions/a.instructi\u043ens.md", "Rules.", "U+043E"),
    ("intent-coding", ".agents/Instructions/a.md", "Rules.", "letter case"),
    ("automaker", ".automaker/Context/a.md", "Rules.", "letter case"),
    ("praisonai", "PRAISON.md.txt", "Rules.", "extra .txt"),
]


def status_of(box, agent, path, **scenario):
    return box.context(agent, **scenario).file_statuses[path]


def why(box, agent, path, **scenario):
    project, asked = box.ask(agent, **scenario)
    explanation = explain(project, asked, project.locate(box.path(path)), audit=True)
    return explanation.file_status, findings_about(project, explanation.context, explanation.path)


@pytest.mark.parametrize(("agent", "path", "text", "cause"), MISSES, ids=[ascii(miss[:2]) for miss in MISSES])
def test_a_misspelt_path_has_one_cause_everywhere(box, agent, path, text, cause):
    [finding] = findings_of(box, {path: text}, agent)
    assert (finding.path, finding.severity) == (path, "warning")
    file_status, findings = why(box, agent, path)
    assert file_status.status == "ignored"
    assert cause in file_status.reason
    assert cause in finding.message
    assert [each.problem for each in findings] == [finding.problem]


def test_a_main_file_in_a_misspelt_folder_only_waits(box):
    [finding] = findings_of(box, {".Claude/CLAUDE.md": "Rules."}, "claude-code")
    file_status = status_of(box, "claude-code", finding.path)
    assert file_status.status == "waiting"
    assert finding.problem.cause in file_status.reason


@pytest.mark.parametrize(
    ("agent", "path"),
    [
        ("cursor", ".cursor/agents/team/a.md"),
        ("praisonai", ".praisonai/rules/team/a.md"),
        ("automaker", ".automaker/memory/team/a.md"),
    ],
)
def test_a_file_that_lies_too_deep(box, agent, path):
    [finding] = findings_of(box, {path: DEFINITION}, agent)
    assert "subfolders" in finding.message
    assert "subfolders" in status_of(box, agent, path).reason


def test_a_misspelt_folder_shows_which_agent_to_check(box):
    [finding] = findings_of(box, {".gemini/Skills/pdf/SKILL.md": SKILL})
    assert finding.agents == ("gemini-cli",)


@pytest.mark.parametrize(
    "path",
    [
        "docs/claude.md",
        "public/agents.txt",
        "docs/agent.md",
        "docs/context.md",
        "docs/_sources/agents.md.txt",
        ".cursor/rules/claude.mdc",
        ".cursor/rules/AGENTS.mdc",
        ".claude/skills/AGENTS.md",
        "claude/rules/a.md",
        ".claude/commands/notes.txt",
        ".claude/skills/README.md",
        ".claude/skills/pdf/references/skills.md",
        ".claude/skills/pdf/skill.txt",
        ".github/prompts/notes.md",
        ".github/workflows/skill.yml",
        ".claude/settings.example.json",
    ],
)
def test_an_ordinary_file_is_no_near_miss(box, path):
    files = {path: "Some words.", ".claude/skills/pdf/SKILL.md": SKILL, "AGENTS.md": "Rules."}
    assert findings_of(box, files, "claude-code", "codex", "copilot-vscode", "opencode") == []


@pytest.mark.parametrize(
    ("link", "target", "real", "seen"),
    [
        (".claude/skills", "../shared", "shared/pdf.md", ".claude/skills/pdf.md"),
        (".claude/skills/pdf", "../../shared/pdf", "shared/pdf/skill.md", ".claude/skills/pdf/skill.md"),
        (".claude/commands", "../shared", "shared/a.md.txt", ".claude/commands/a.md.txt"),
        (".claude", "shared", "shared/Rules/a.md", ".claude/Rules/a.md"),
    ],
)
def test_a_near_miss_behind_a_linked_folder(box, link, target, real, seen):
    [finding] = findings_of(box, {real: SKILL, link: Path(target)}, "claude-code")
    assert finding.path == real
    assert status_of(box, "claude-code", seen).reason in status_of(box, "claude-code", real).reason
    assert len(why(box, "claude-code", real)[1]) == 1


def test_a_flat_skill_in_the_home_folder(box):
    path = "~/.claude/skills/pdf.md"
    assert [finding.path for finding in findings_of(box, {path: SKILL}, "claude-code", home=True)] == [path]
    assert "must be a folder" in status_of(box, "claude-code", path).reason


def test_a_broken_skill_behind_a_link_has_its_cause_at_the_real_path(box):
    real = ".claude/skills/pdf/SKILL.md"
    box.write({real: "---\nname: pdf\n---\n", ".agents/skills": Path("../.claude/skills")})
    assert status_of(box, "codex", ".agents/skills/pdf/SKILL.md").reason in status_of(box, "codex", real).reason


def test_a_skill_that_lacks_the_link_of_its_siblings(box):
    files = {f".agents/skills/{name}/SKILL.md": skill(name) for name in "abc"}
    assert findings_of(box, files, "claude-code") == []
    links = {f".claude/skills/{name}": Path(f"../../.agents/skills/{name}") for name in "ab"}
    [finding] = findings_of(box, links, "claude-code")
    assert (finding.path, finding.key, finding.severity) == (".agents/skills/c/SKILL.md", "no-link", "warning")
    assert finding.problem.cause in status_of(box, "claude-code", finding.path).reason
    assert findings_of(box, {".claude/skills/c/SKILL.md": skill("c")}, "claude-code") == []


def test_every_link_of_a_chain_has_the_status_of_the_first(box):
    links = {"CLAUDE.md": Path("AGENTS.md"), "AGENTS.md": Path("docs/rules.md"), "GEMINI.md": Path("docs/rules.md")}
    statuses = box.write({"docs/rules.md": "Rules.", **links}).context("claude-code").file_statuses
    assert [statuses[path].status for path in ("AGENTS.md", "docs/rules.md")] == ["loaded", "loaded"]
    assert statuses["GEMINI.md"].status == "ignored"


@pytest.mark.parametrize(
    ("agent", "path", "files", "right"),
    [
        ("claude-code", ".claude/rules/a.md", {"pahts": "src/**"}, "paths"),
        ("cursor", ".cursor/rules/a.mdc", {"always_apply": "true"}, "alwaysApply"),
        ("copilot-vscode", ".github/instructions/a.instructions.md", {"aplyTo": "src/**"}, "applyTo"),
        ("claude-code", ".claude/agents/a.md", {"name": "a", "description": "Helps.", "tool": "Read"}, "tools"),
        ("codex", ".agents/skills/a/SKILL.md", {"name": "a", "descripton": "Helps."}, "description"),
        (
            "claude-code",
            ".claude/skills/a/SKILL.md",
            {"name": "a", "description": "Helps.", "disable_model_invocation": "true"},
            "disable-model-invocation",
        ),
    ],
)
def test_a_key_one_step_from_a_real_one(box, agent, path, files, right):
    header = "".join(f"{key}: {value}\n" for key, value in files.items())
    [finding] = findings_of(box, {path: f"---\n{header}---\nText.\n", "src/a.ts": ""}, agent)
    assert right in finding.fix
    assert right in status_of(box, agent, path).reason


def test_a_misspelt_setting(box):
    files = {".claude/settings.json": json.dumps({"claudeMdExclude": ["**/CLAUDE.md"]}), "CLAUDE.md": "Rules."}
    [finding] = findings_of(box, files, "claude-code")
    assert (finding.code, finding.key) == ("ignored-setting", "key:claudeMdExclude")


def test_a_real_key_is_no_misspelling_of_another_agents(box):
    settings = {"permission": {"skill": {"pdf": "deny"}}, "instructions": ["a.md"]}
    files = {"opencode.json": json.dumps(settings), "a.md": "Rules.", ".opencode/skills/pdf/SKILL.md": SKILL}
    assert findings_of(box, files, "opencode") == []


@pytest.mark.parametrize("agent", NAMES)
@pytest.mark.parametrize("kind", [FileKind.SKILL, FileKind.AGENT_DEFINITION, FileKind.RULE])
def test_copies_that_an_index_lists_twice_are_a_finding(box, agent, kind):
    sources = [source for source in PROFILES[agent].sources_of(kind) if Root.WORKING_DIR in source.roots]
    copies = {
        source.patterns[0].replace("**/SKILL", "*/SKILL").replace("**/", "").replace("*", "pdf") for source in sources
    }
    findings = findings_of(box, dict.fromkeys(copies, SKILL), agent)
    listed = {part.path for part in box.context(agent).parts if part.is_entry and "Does it." in part.text}
    reported = [finding for finding in findings if finding.code in ("duplicate-text", "shadowed")]
    assert reported or len(listed) < 2


def test_a_merged_finding_is_true_of_all_its_agents(box):
    path = ".github/instructions/a.instructions.md"
    files = {path: with_header(applyTo='"**/*.cpp, !old/**"'), "a.cpp": "", "old/b.cpp": ""}
    together = findings_of(box, files, "copilot-cli", "copilot-vscode")
    for agent in ("copilot-cli", "copilot-vscode"):
        alone = [finding.message for finding in findings_of(box, {}, agent)]
        assert alone
        assert [finding.message for finding in together if agent in finding.agents] == alone


def test_a_finding_names_the_attachment_that_it_needs(box):
    files = {"CLAUDE.md": "Rules.\n", "web/CLAUDE.md": "Rules.\n", "web/a.ts": ""}
    [finding] = findings_of(box, files, "claude-code")
    assert finding.problem.attachment == "web/a.ts"
    assert "web/a.ts" in finding.message


def test_a_finding_names_the_working_directory_that_it_needs(box):
    files = {"AGENTS.md": "Rules.\n", "web/AGENTS.md": "Rule 1.\n" * 5000}
    [finding] = findings_of(box, files, "codex")
    assert (finding.code, finding.problem.working_dir) == ("truncated", "web")
    assert findings_of(box, {}, "codex", start="web")[0].problem.working_dir is None


@pytest.mark.parametrize("agent", ["codex", "claude-code"])
def test_a_fix_does_not_add_a_key_that_is_there(box, agent):
    text = "---\nname: pdf\ndescription:\n---\nDo it.\n"
    findings = findings_of(box, {".agents/skills/pdf/SKILL.md": text, ".claude/skills/pdf/SKILL.md": text}, agent)
    assert findings
    assert all(finding.fix.startswith("Give `description` a value") for finding in findings)


@pytest.mark.parametrize("value", ['""', "", '"  "'])
def test_an_empty_compatibility_breaks_the_format(box, value):
    path = ".agents/skills/a/SKILL.md"
    assert places(findings_of(box, {path: skill("a", compatibility=value)}, "cursor")) == [("skill-format", path, 4)]


def test_the_fix_for_a_text_link_covers_a_file_that_git_has_as_plain(box):
    files = {"shared/general.md": "Rules.\n", ".github/copilot-instructions.md": "../shared/general.md"}
    [finding] = findings_of(box, files, "copilot-vscode")
    assert "core.symlinks" in finding.fix
    assert "replace it with a link" in finding.fix


@pytest.mark.parametrize(
    ("agent", "path", "cause"),
    [
        ("claude-code", "../.claude/skills/pdf/SKILL.md", "git root"),
        ("codex", "../AGENTS.md", "git root"),
        ("claude-code", "../other/.claude/skills/pdf/SKILL.md", "outside the repository"),
        ("claude-code", "~/.claude/skills/group/pdf/SKILL.md", "one folder below"),
    ],
)
def test_why_a_file_outside_the_repository_is_not_read(box, agent, path, cause):
    file_status, _ = why(box.write({path: SKILL}), agent, path)
    assert cause in file_status.reason
    assert GENERAL_REASON not in file_status.reason


def test_a_stray_skill_file_in_the_skills_folder_hides_no_other_miss(box):
    files = {".agents/skills/SKILL.md": SKILL, ".agents/skills/flat.md": SKILL, ".agents/skills/pdf/skill.md": SKILL}
    lost = {finding.path for finding in findings_of(box, files, "codex") if finding.code == "never-loads"}
    assert lost == {".agents/skills/flat.md", ".agents/skills/pdf/skill.md"}


def test_a_grouped_skill_without_its_link_is_one_finding(box):
    files = {
        ".claude/skills/ops/pdf/SKILL.md": SKILL,
        ".claude/skills/ops/undo/SKILL.md": skill("undo"),
        ".claude/skills/undo": Path("ops/undo"),
    }
    assert [finding.path for finding in findings_of(box, files, "claude-code")] == [".claude/skills/ops/pdf/SKILL.md"]


def test_a_scoped_rule_in_utf_16_is_one_finding(box):
    files = {".claude/rules/a.md": with_header(paths='"*.ts"').encode("utf-16"), "a.ts": ""}
    assert [finding.code for finding in findings_of(box, files, "claude-code")] == ["garbled-text"]


@pytest.mark.parametrize(("name", "severity"), [("seed.bin", "hint"), ("seed.txt", "warning")])
def test_invisible_text_in_a_skills_binary_file_is_only_a_hint(box, name, severity):
    files = {".claude/skills/pdf/SKILL.md": SKILL, f".claude/skills/pdf/{name}": "a\u2068b"}
    assert [finding.severity for finding in findings_of(box, files, "claude-code")] == [severity]
