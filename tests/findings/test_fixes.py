"""`check --fix` and `--diff`: what is corrected, what is left alone, and what stays byte for byte."""

import os
import random
import subprocess
from pathlib import Path

import pytest
from auditing import audit_of, skill

from whatloads.checks.fixes import plan
from whatloads.edits import file_changes
from whatloads.edits.file_changes import FileChange
from whatloads.errors import SaveError

SOURCES = {"src/a.ts": "code", "src/b.js": "code"}
RULE = ".claude/rules/a.md"
SKILL = ".claude/skills/deploy/SKILL.md"
INSTRUCTIONS = ".github/instructions/a.instructions.md"
MDC = ".cursor/rules/a.mdc"
CODEX = ".codex/config.toml"
GOOD_RULE = '---\npaths: "src/*.ts"\n---\nUse types.\n'
WRONG_KEY = GOOD_RULE.replace("paths", "globs")
GOOD_INSTRUCTIONS = GOOD_RULE.replace("paths", "applyTo")
CURSOR_RULE = "---\nglobs: src/*.ts\n---\nUse types.\n"
BOM = "\ufeff"


def files_in(box):
    files = (path for path in box.repo.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(box.repo).as_posix(): path.read_bytes() for path in files}


def encoded(files):
    return {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}


def described(description):
    return skill("deploy", description=description)


FIXED = {
    "wrong key": (RULE, WRONG_KEY, RULE, GOOD_RULE),
    "Copilot's wrong key": (INSTRUCTIONS, WRONG_KEY, INSTRUCTIONS, GOOD_INSTRUCTIONS),
    "Cursor's wrong key": (
        ".cursor/rules/a.mdc",
        CURSOR_RULE.replace("globs", "paths"),
        ".cursor/rules/a.mdc",
        CURSOR_RULE,
    ),
    "letter case of a key": (RULE, GOOD_RULE.replace("paths", "Paths"), RULE, GOOD_RULE),
    "misspelt key": (SKILL, skill("deploy").replace("description", "descripton"), SKILL, skill("deploy")),
    "no space after the colon": (RULE, GOOD_RULE.replace(": ", ":"), RULE, GOOD_RULE),
    "blank line": (RULE, "\n" + GOOD_RULE, RULE, GOOD_RULE),
    "title": (RULE, "# Types\n\n" + GOOD_RULE, RULE, GOOD_RULE.replace("Use", "# Types\n\nUse")),
    "comment": (SKILL, "<!-- c -->\n" + skill("deploy"), SKILL, skill("deploy", "<!-- c -->\nDo it.")),
    "second-level title": (RULE, "## Types\n" + GOOD_RULE, RULE, GOOD_RULE.replace("Use", "## Types\nUse")),
    "prose": (RULE, "Draft.\n" + GOOD_RULE, RULE, GOOD_RULE.replace("Use", "Draft.\nUse")),
    "prose for Copilot": (
        INSTRUCTIONS,
        "Draft.\n" + GOOD_INSTRUCTIONS,
        INSTRUCTIONS,
        GOOD_INSTRUCTIONS.replace("Use", "Draft.\nUse"),
    ),
    "prose for Cursor": (MDC, "Draft.\n" + CURSOR_RULE, MDC, CURSOR_RULE.replace("Use", "Draft.\nUse")),
    "prose in a skill": (SKILL, "Draft.\n" + skill("deploy"), SKILL, skill("deploy", "Draft.\nDo it.")),
    "a list under Copilot's wrong key": (
        INSTRUCTIONS,
        '---\r\npaths:\r\n  - "src/*.ts"\r\n  - **/*.js\r\nname: a\r\n---\r\nx',
        INSTRUCTIONS,
        '---\r\napplyTo: "src/*.ts,**/*.js"\r\nname: a\r\n---\r\nx',
    ),
    "brackets under Copilot's wrong key": (
        INSTRUCTIONS,
        GOOD_RULE.replace('"src/*.ts"', '["src/*.ts"]'),
        INSTRUCTIONS,
        GOOD_INSTRUCTIONS,
    ),
    "a key that the agent reports itself": (
        CODEX,
        'developer_instruction = "x"',
        CODEX,
        'developer_instructions = "x"',
    ),
    "BOM": (SKILL, BOM + skill("deploy"), SKILL, skill("deploy")),
    "colon in prose": (SKILL, described("Use: always"), SKILL, described('"Use: always"')),
    "quotes in prose": (SKILL, described('Use: "it\'s"'), SKILL, described("'Use: \"it''s\"'")),
    "star": (SKILL, described("**Use** it"), SKILL, described('"**Use** it"')),
    "stars in brackets": (
        SKILL,
        skill("deploy", paths="[**/*.ts, **/*.{js,ts}] # c"),
        SKILL,
        skill("deploy", paths='["**/*.ts", "**/*.{js,ts}"] # c'),
    ),
    "stars in a list": (
        RULE,
        "---\npaths:\n  - **/*.ts\n  - src/*.js\n---\nx\n",
        RULE,
        '---\npaths:\n  - "**/*.ts"\n  - src/*.js\n---\nx\n',
    ),
    "ending": (".claude/rules/a.mdc", GOOD_RULE, RULE, GOOD_RULE),
    "extra ending": (".claude/rules/a.md.txt", GOOD_RULE, RULE, GOOD_RULE),
    "Copilot's ending": (".github/instructions/a.md", GOOD_INSTRUCTIONS, INSTRUCTIONS, GOOD_INSTRUCTIONS),
    "Cursor's ending": (".cursor/rules/a.md", CURSOR_RULE, ".cursor/rules/a.mdc", CURSOR_RULE),
    "letter case of a name": (SKILL.replace("SKILL", "skill"), skill("deploy"), SKILL, skill("deploy")),
    "main file": ("CLAUDE.md.txt", "Be brief.\n", "CLAUDE.md", "Be brief.\n"),
    "all at once": (".claude/rules/a.mdc", "\n" + WRONG_KEY, RULE, GOOD_RULE),
    "three in a skill": (SKILL, f"{BOM}\n" + described("Use: always"), SKILL, described('"Use: always"')),
    "a key of the settings": (
        ".gemini/settings.json",
        '{"context": {"filename": "src/a.ts"}}',
        ".gemini/settings.json",
        '{"context": {"fileName": "src/a.ts"}}',
    ),
}


@pytest.mark.parametrize(("path", "text", "new_path", "new_text"), FIXED.values(), ids=FIXED)
def test_an_evident_mistake_is_fixed(clone, path, text, new_path, new_text):
    clone.write({**SOURCES, path: text})
    assert any(finding["fixable"] for finding in clone.json("check")["findings"])

    remaining = clone.json("check", "--fix")["findings"]

    assert files_in(clone.box) == encoded({**SOURCES, new_path: new_text})
    assert not any(finding["fixable"] for finding in remaining)


LEFT_ALONE = {
    "Cursor reads it through a link": {RULE: WRONG_KEY, ".cursor/rules/a.mdc": Path("../../.claude/rules/a.md")},
    "Cursor reads it from a subfolder": {
        RULE: WRONG_KEY,
        "src/.cursor/rules/a.mdc": Path("../../../.claude/rules/a.md"),
    },
    "PraisonAI would send it always": {RULE: WRONG_KEY, ".praisonai/rules/b.md": "Be brief."},
    "the team lists PraisonAI": {RULE: WRONG_KEY, ".whatloads.toml": 'agents = ["claude-code", "praisonai"]'},
    "PraisonAI has a limit": {RULE: WRONG_KEY, ".whatloads.toml": "[agent.praisonai]\nbudget = 900"},
    "another agent's test needs it at the start": {
        RULE: WRONG_KEY,
        ".whatloads.toml": f'[[expect]]\nagents = ["copilot-vscode"]\nloads = ["{RULE}"]\n',
    },
    "two keys give different patterns": {RULE: WRONG_KEY.replace("globs", 'applyTo: "src/*.js"\nglobs')},
    "the name is taken in another letter case": {".claude/rules/a.mdc": GOOD_RULE, ".claude/rules/A.md": "Other."},
    "joining the list would lose a comment": {INSTRUCTIONS: "---\npaths:\n  - src/*.ts  # why\n---\nx\n"},
    "prose introduces an example": {INSTRUCTIONS: f"Begin a rule like this:\n{GOOD_INSTRUCTIONS}"},
    "the front matter is an example": {INSTRUCTIONS: f"```\n{GOOD_INSTRUCTIONS}```\n"},
    "the pattern matches nothing": {RULE: WRONG_KEY.replace("src", "gone")},
    "both keys are there": {RULE: WRONG_KEY.replace("globs", "paths:\nglobs")},
    "the name is taken": {".github/instructions/a.md": "Other.", INSTRUCTIONS: GOOD_INSTRUCTIONS},
    "another agent imports it": {".claude/rules/a.mdc": GOOD_RULE, "GEMINI.md": "@.claude/rules/a.mdc\n"},
    "a page links to it": {".claude/rules/a.mdc": GOOD_RULE, "docs/x.md": "[a](../.claude/rules/a.mdc)"},
    "a symlink leads to it": {".claude/rules/a.mdc": GOOD_RULE, "notes": Path(".claude/rules/a.mdc")},
    "git ignores only the old name": {".claude/rules/a.mdc": GOOD_RULE, ".gitignore": "*.mdc\n"},
    "it may be notes": {".claude/rules/a.txt": "Notes."},
    "it is outside": {"../outside.md": WRONG_KEY, RULE: Path("../../../outside.md")},
    "the bracket is never closed": {SKILL: described("[Use it")},
    "the hash may be text": {SKILL: described("Use: for issue #1")},
    "a test needs it at the start": {RULE: WRONG_KEY, ".whatloads.toml": f'[[expect]]\nloads = ["{RULE}"]\n'},
    "the finding is ignored": {RULE: WRONG_KEY, ".whatloads.toml": 'ignore = ["unscoped-rule"]\n'},
}


@pytest.mark.parametrize("files", LEFT_ALONE.values(), ids=LEFT_ALONE)
def test_a_doubtful_or_harmful_fix_is_not_made(clone, files):
    before = files_in(clone.write({**SOURCES, **files}))
    agent = "copilot-vscode" if INSTRUCTIONS in files else "claude-code"

    result = clone.json("check", "--fix", "--home", "--agent", agent)

    assert files_in(clone.box) == before
    assert result["findings"] or result["ignored"]
    assert not any(finding["fixable"] for finding in result["findings"])


def test_a_rule_on_request_is_not_renamed_into_one_that_always_loads(clone):
    before = files_in(clone.write({".claude/rules/a.mdc": "---\nalwaysApply: false\n---\nRarely.\n"}))
    assert clone.json("check", "--fix")["findings"]
    assert files_in(clone.box) == before


def test_the_test_that_init_writes_holds_no_fix_back(clone):
    clone.write({**SOURCES, RULE: WRONG_KEY})
    clone.run("init")
    assert clone.json("check", "--fix")["passed"]
    assert files_in(clone.box)[RULE] == GOOD_RULE.encode()


def test_a_hard_link_is_kept(clone):
    clone.write({**SOURCES, RULE: WRONG_KEY})
    os.link(RULE, "other")
    clone.run("check", "--fix")
    assert files_in(clone.box)["other"] == GOOD_RULE.encode()


def test_a_file_that_another_agent_reads_through_a_hard_link_is_left_alone(clone):
    clone.write({**SOURCES, MDC: CURSOR_RULE, ".claude/rules/b.md": "Other."})
    os.link(MDC, RULE)
    assert clone.json("check", "--fix")["findings"]
    assert files_in(clone.box)[MDC] == CURSOR_RULE.encode()


def test_a_finding_that_the_baseline_accepts_is_fixed_too(clone):
    clone.write({**SOURCES, RULE: WRONG_KEY})
    clone.run("check", "--write-baseline")
    result = clone.json("check", "--fix")
    assert (result["baselined"], result["stale_baseline_entries"]) == (0, 1)


def test_a_refused_fix_holds_no_other_back(box):
    link = {".cursor/rules/a.mdc": Path("../../.claude/rules/a.md")}
    files = {**SOURCES, **link, RULE: WRONG_KEY, ".claude/rules/b.md": WRONG_KEY + "More."}
    assert [change.path for change in audit_of(box, files, "claude-code").changes] == [".claude/rules/b.md"]


def test_a_skill_is_not_repaired_if_it_pushes_another_out_of_a_full_index(box):
    skills = {f".github/skills/s{n}/SKILL.md": skill(f"s{n}", description="Word " * 200) for n in range(20)}
    misspelt = {".github/skills/a/SKILL.md.txt": skill("a", description="Word " * 200)}
    audit = audit_of(box, {**SOURCES, **skills, **misspelt, INSTRUCTIONS: WRONG_KEY}, "copilot-cli")
    assert [change.path for change in audit.changes] == [INSTRUCTIONS]


def test_of_two_files_only_one_gets_the_name(clone):
    clone.write({**SOURCES, ".claude/rules/a.mdc": GOOD_RULE, ".claude/rules/a.md.txt": GOOD_RULE + "More."})
    clone.run("check", "--fix")
    assert {GOOD_RULE.encode(), GOOD_RULE.encode() + b"More."} < set(files_in(clone.box).values())
    assert RULE in files_in(clone.box)


def test_a_check_without_corrections_builds_no_draft(box, monkeypatch):
    monkeypatch.setattr(plan, "Plan", None)
    assert audit_of(box, {"CLAUDE.md": "@gone.md\n"}).findings


def test_a_read_only_file_is_not_fixable(clone):
    clone.write({**SOURCES, RULE: WRONG_KEY})
    os.chmod(RULE, 0o444)
    assert [finding["fixable"] for finding in clone.json("check")["findings"]] == [False]


@pytest.mark.parametrize("meanwhile", [{"a.txt": "edited"}, {"a.md": "new"}, {"A.md": "new"}])
def test_a_change_is_refused_if_the_files_changed_meanwhile(box, meanwhile):
    before = files_in(box.write({"a.txt": "old"}).write(meanwhile))
    with pytest.raises(SaveError):
        file_changes.write(box.repo.as_posix(), FileChange("a.txt", "a.md", b"old", b"fixed"))
    assert files_in(box) == before


def test_git_applies_the_patch_with_the_result_of_the_fix(clone):
    files = {
        **SOURCES,
        ".claude/rules/né 1.mdc": WRONG_KEY.replace("\n", "\r\n").rstrip(),
        ".claude/rules/b.mdc": GOOD_RULE + "b",
        SKILL: BOM + skill("deploy"),
    }
    clone.commit(files)
    code, patch, _ = clone.run("check", "--diff")
    assert (code, files_in(clone.box)) == (1, encoded(files))

    subprocess.run(["git", "apply"], input=patch.encode(), check=True, capture_output=True)

    patched = files_in(clone.box)
    assert clone.run("check", "--diff")[:2] == (0, "")
    clone.git("clean", "-f")
    clone.git("checkout", ".")
    clone.run("check", "--fix")
    assert files_in(clone.box) == patched != encoded(files)


@pytest.mark.parametrize("line", ["token ghp_" + "a1B2" * 9, "::error::x", "\x1b[2J"])
def test_the_patch_leaves_out_a_neighbour_that_may_not_be_printed(clone, line):
    clone.write({**SOURCES, RULE: GOOD_RULE.replace("paths", "Paths").replace("Use types.", line)})
    patch = clone.run("check", "--diff").out
    assert "+paths:" in patch
    assert line not in patch


def test_the_patch_withholds_a_file_that_git_ignores(clone):
    clone.write({**SOURCES, RULE: WRONG_KEY, ".gitignore": "a.md\n"})
    code, patch, errors = clone.run("check", "--diff")
    assert (code, patch) == (1, "")
    assert RULE in errors
    assert "+paths:" in clone.run("check", "--diff", "--home").out


def random_rule(rng, number):
    """Return a path and bytes with some mistakes, and the same without them."""
    is_skill = rng.random() < 0.5
    words = rng.choices([b"caf\xc3\xa9", b"globs: x", b"---", b"\t", b"  ", b"\n", b"\n\n", b"'", b"- *a"], k=12)
    body = b"Text %d\n" % number + b"".join(words)
    if is_skill:
        right_path, wrong_path = (f".claude/skills/s{number}/{name}" for name in ("SKILL.md", "SKILL.md.txt"))
        right = b'---\nname: s%d  # kept\ndescription: "Use: often"\n---\n' % number
        wrong = right.replace(b'"', b"") if rng.random() < 0.5 else right
    else:
        right_path, wrong_path = (f".claude/rules/r{number}.{ending}" for ending in ("md", "mdc"))
        right = b"---\n# kept\npaths:   'src/*.ts'\nother:  1\n---\n"
        wrong = right.replace(b"paths", rng.choice([b"paths", b"globs", b"applyTo", b"Paths"]))
    wrong = rng.choice([b"", b"", b"\n", b"\n\n"]) + wrong
    if is_skill and rng.random() < 0.3:
        wrong = BOM.encode() + wrong
    line_end = rng.choice([b"\n", b"\r\n"])
    wrong, right = ((header + body).replace(b"\n", line_end) for header in (wrong, right))
    return rng.choice([right_path, right_path, wrong_path]), wrong, right_path, right


@pytest.mark.parametrize("seed", range(4))
def test_fixes_touch_only_their_own_bytes_and_are_idempotent(clone, seed):
    rng = random.Random(seed)
    rules = [random_rule(rng, number) for number in range(12)]
    clone.write({**SOURCES, **{path: data for path, data, _, _ in rules}})
    modes = {}
    for path, _, right_path, _ in rules:
        os.chmod(path, rng.choice([0o600, 0o644, 0o755]))
        modes[right_path] = os.stat(path).st_mode

    clone.run("check", "--fix")

    expected = encoded({**SOURCES, **{path: data for _, _, path, data in rules}})
    assert files_in(clone.box) == expected
    assert {path: os.stat(path).st_mode for path in modes} == modes
    clone.run("check", "--fix")
    assert files_in(clone.box) == expected
