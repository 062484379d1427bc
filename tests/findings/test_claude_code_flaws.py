"""Each trap of Claude Code, and beside it a sound project that comes close."""

import json
from pathlib import Path

import pytest
from sandbox import with_header

from whatloads.checks.audit import audit

RULE = ".claude/rules/r.md"
SKILL = ".claude/skills/s/SKILL.md"
COMMAND = ".claude/commands/s.md"
SUBAGENT = ".claude/agents/a.md"
SETTINGS = ".claude/settings.json"
GLOBAL = "~/.claude/CLAUDE.md"
SHARED = {"AGENTS.md": "Use tabs.\n"}
BRIDGED = {**SHARED, "CLAUDE.md": "@AGENTS.md\n"}
ADDED = {"options": {"add-dir": "../lib"}, "env": {"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1"}}
HOPS = {"CLAUDE.md": "@1.md", **{f"{n}.md": f"@{n + 1}.md" for n in range(1, 5)}, "5.md": "end"}
MODE = {"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}


def settings(**keys):
    return json.dumps(keys, indent=1)


def skill(body="text", **keys):
    return with_header(body, **{"name": "s", "description": "Does it.", **keys})


def rule(*patterns, body="text"):
    return with_header(body, paths=json.dumps(patterns))


def problems(box, files, **scenario):
    project, asked = box.write(files).ask(**scenario)
    return project.context(asked, audit=True).problems


def brief(problem):
    return f"{problem.code} {problem.path}" + f":{problem.line}" * bool(problem.line) + " hint" * problem.is_hint


def trap(files, expected, mended, says="", **scenario):
    """`mended` holds the files that differ in the near miss; None takes one away."""
    return files, expected, mended, says, scenario


def importing(text, expected, sound, says="", files=(), **scenario):
    others = {"docs/a.md": "A", **dict(files)}
    return trap({**others, "CLAUDE.md": f"Title\n\n{text}\n"}, expected, {"CLAUDE.md": sound}, says, **scenario)


BROKEN = "broken-import CLAUDE.md:3"
TRAPS = {
    # The global file
    "global, moved config": trap(
        {GLOBAL: "Mine"},
        f"never-loads {GLOBAL} hint",
        {"~/other/CLAUDE.md": "Mine"},
        "CLAUDE_CONFIG_DIR",
        env={"CLAUDE_CONFIG_DIR": "~/other"},
    ),
    "global, excluded": trap(
        {GLOBAL: "Mine", SETTINGS: settings(claudeMdExcludes=["**/CLAUDE.md"])},
        f"never-loads {GLOBAL} hint",
        {SETTINGS: settings(claudeMdExcludes=["**/old/CLAUDE.md"]), "old/CLAUDE.md": "Old"},
    ),
    "global, source": trap(
        {GLOBAL: "Mine"}, f"never-loads {GLOBAL} hint", {GLOBAL: None}, options={"setting-sources": "project"}
    ),
    "global, switch": trap(
        {GLOBAL: "Mine", "CLAUDE.md": "Ours", SETTINGS: settings(env={"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"})},
        f"never-loads {GLOBAL} hint",
        {SETTINGS: settings(env={"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "0"})},
    ),
    "global, all comment": trap({GLOBAL: "<!-- Mine -->"}, f"never-loads {GLOBAL}:1 hint", {GLOBAL: "\n"}),
    "global, local": trap(
        {"~/.claude/CLAUDE.local.md": "Mine"}, "never-loads ~/.claude/CLAUDE.local.md", {GLOBAL: "@CLAUDE.local.md"}
    ),
    "UTF-16": trap({GLOBAL: "Mine".encode("utf-16")}, f"garbled-text {GLOBAL}:1", {GLOBAL: "\ufeffMine\r\n"}),
    "Latin-1": trap({"CLAUDE.md": "a\nné".encode("latin-1")}, "garbled-text CLAUDE.md:2", {"CLAUDE.md": "né"}),
    # AGENTS.md
    "displaced": trap({**SHARED, "CLAUDE.md": "Other"}, "shadowed AGENTS.md", BRIDGED, "`@AGENTS.md`"),
    "displaced, or linked": trap(
        {**SHARED, ".claude/CLAUDE.md": "Other"},
        "shadowed AGENTS.md",
        {".claude/CLAUDE.md": Path("../AGENTS.md")},
        "`@../AGENTS.md`",
    ),
    "displaced, or copied": trap(
        {"AGENTS.md": "# AGENTS.md\nUse tabs.", "CLAUDE.md": "# CLAUDE.md\nOther"},
        "shadowed AGENTS.md",
        {"CLAUDE.md": "# CLAUDE.md\nUse tabs.\nOther"},
    ),
    "displaced, or a pointer": trap(
        {**SHARED, "CLAUDE.md": "Other"}, "shadowed AGENTS.md", {"AGENTS.md": "See CLAUDE.md."}
    ),
    "displaced by a personal file": trap(
        {**SHARED, "CLAUDE.local.md": "Mine"}, "shadowed AGENTS.md", {"CLAUDE.local.md": ""}, "personal CLAUDE.local.md"
    ),
    "displaced from above": trap(
        {**SHARED, "../CLAUDE.md": "Mine"},
        "shadowed AGENTS.md",
        {"~/.claude/settings.json": json.dumps(MODE)},
        "above the repository",
    ),
    "displaced with its nested files": trap(
        {**SHARED, "a/AGENTS.md": "A", "b/AGENTS.md": "B", "CLAUDE.md": "Other"},
        "shadowed AGENTS.md",
        {"CLAUDE.md": None, GLOBAL: "Other"},
        "2 nested",
    ),
    "displaced from a subfolder": trap(
        {**SHARED, "web/CLAUDE.md": "Web"}, "shadowed AGENTS.md", {"CLAUDE.md": Path("AGENTS.md")}, start="web"
    ),
    "bridge in prose": trap({**SHARED, "CLAUDE.md": "\nSee AGENTS.md."}, "shadowed AGENTS.md", BRIDGED, "line 2"),
    "bridge as a link": trap({**SHARED, "CLAUDE.md": "[it](./AGENTS.md)"}, "shadowed AGENTS.md", BRIDGED, "only names"),
    "bridge in code": importing("`@AGENTS.md`", BROKEN, "`@AGENTS.md`\n\n@AGENTS.md", files=SHARED),
    "bridge in a comment": importing("<!-- @AGENTS.md -->", BROKEN, "<!-- x --> @AGENTS.md", files=SHARED),
    "bridge in HTML": importing("<p> @AGENTS.md </p>", BROKEN, "<p>\n\n@AGENTS.md", files=SHARED),
    "bridge with the wrong base": trap(
        {**SHARED, ".claude/CLAUDE.md": "@AGENTS.md"},
        "broken-import .claude/CLAUDE.md:1",
        {".claude/CLAUDE.md": "@../AGENTS.md"},
        "there is no .claude/AGENTS.md. Write `@../AGENTS.md`",
    ),
    "bridge in the global file": trap(
        {**SHARED, GLOBAL: "@AGENTS.md"},
        f"broken-import {GLOBAL}:1",
        {"~/.claude/AGENTS.md": "Mine"},
        "~/.claude/AGENTS.md",
    ),
    "bridge from a subfolder": trap(
        {**BRIDGED, "CLAUDE.md": "@docs/a.md\n@docs/b.md", "docs/a.md": "@../AGENTS.md", "docs/b.md": "B"},
        "broken-import CLAUDE.md:1",
        {"CLAUDE.md": Path("AGENTS.md")},
        "needs approval, and this project has none",
        start="web",
    ),
    "nested under a bridge": trap(
        {**BRIDGED, "web/AGENTS.md": "Web"}, "shadowed web/AGENTS.md", {"web/CLAUDE.md": "@AGENTS.md"}, "web/CLAUDE.md"
    ),
    "nested, or excluded": trap(
        {**BRIDGED, "old/AGENTS.md": "Old"},
        "shadowed old/AGENTS.md",
        {SETTINGS: settings(claudeMdExcludes=["**/old/**"])},
    ),
    "nested, or a skill's": trap(
        {**BRIDGED, "kit/AGENTS.md": "Kit", ".agents/AGENTS.md": "Intent"},
        "shadowed kit/AGENTS.md",
        {"kit/SKILL.md": skill()},
    ),
    "nested, no bridge at all": trap(
        {"CLAUDE.md": "Ours", "web/AGENTS.md": "Web"}, "shadowed web/AGENTS.md hint", {"CLAUDE.md": "@web/AGENTS.md"}
    ),
    # Added folders
    "added, variable off": trap(
        {"../lib/CLAUDE.md": "Lib"},
        "never-loads OUT/lib/CLAUDE.md",
        {SETTINGS: settings(env=ADDED["env"])},
        options=ADDED["options"],
    ),
    "added, bridge not approved": trap(
        {"../lib/CLAUDE.md": "@AGENTS.md", "../lib/AGENTS.md": "Lib"},
        "broken-import OUT/lib/CLAUDE.md:1",
        {"../lib/CLAUDE.md": Path("AGENTS.md")},
        "approval",
        **ADDED,
    ),
    "added, no bridge": trap(
        {"../lib/AGENTS.md": "Lib"},
        "never-loads OUT/lib/AGENTS.md hint",
        {"../lib/CLAUDE.md": Path("AGENTS.md")},
        **ADDED,
    ),
    "added, scoped rule": trap(
        {f"../lib/{RULE}": rule("*.ts")}, f"never-loads OUT/lib/{RULE}:2", {f"../lib/{RULE}": "text"}, **ADDED
    ),
    "additional directory": trap(
        {SETTINGS: settings(permissions={"additionalDirectories": ["../lib"]}), "../lib/CLAUDE.md": "Lib"},
        f"ignored-setting {SETTINGS}:3 hint",
        {"../lib/CLAUDE.md": None},
    ),
    # Other imports
    "missing": importing("See @docs/b.md.", BROKEN, "See @docs/a.md.", "there is no docs/b.md"),
    "missing, or optional": importing(
        "@mine.md", BROKEN, "@me.local.md @notes/me.md", files={".gitignore": "notes/\n"}
    ),
    "missing, or a package's": importing("See @acme/ui/README.md", f"{BROKEN} hint", "See @acme/ui and @acme/next.js"),
    "missing with its folder": importing("See @guides/a.md", BROKEN, "Install @acme/design.md first."),
    "missing source file": importing("As in @docs/x/y.ts", f"{BROKEN} hint", "As in @/components/Button.tsx"),
    "glued punctuation": importing(
        "See @package.json, too.", BROKEN, "See @package.json too.", "`@package.json`", {"package.json": "{}"}
    ),
    "no extension": importing("@docs/a", BROKEN, "@docs/ui @docs", "`@docs/a.md`"),
    "letter case": importing("@docs/A.md", BROKEN, "@docs/a.md", "`@docs/a.md`"),
    "leading slash": importing("@/docs/a.md", BROKEN, "@./docs/a.md", "`@docs/a.md`"),
    "folder": importing("@docs/", f"{BROKEN} hint", "`@docs/`"),
    "wildcard": importing("@docs/*.md", BROKEN, "Install @types/*", "wildcards"),
    "refused extension": importing("@a.mdc", BROKEN, "@a.txt", ".mdc", {"a.mdc": "A", "a.txt": "A"}),
    "fifth hop": trap(HOPS, "broken-import 4.md:1", {"CLAUDE.md": "@1.md @5.md"}, "hop 5"),
    "excluded import": importing(
        "@docs/a.md", f"{BROKEN} hint", "text", files={SETTINGS: settings(claudeMdExcludes=["**/docs/**"])}
    ),
    "denied import": importing(
        "@docs/a.md", f"{BROKEN} hint", "text", files={SETTINGS: settings(permissions={"deny": ["Read(docs/**)"]})}
    ),
    "import from home": importing("@~/notes.md", "outside-import CLAUDE.md:3", "`@~/notes.md`"),
    "import from home, unseen": trap(
        {"CLAUDE.md": "@~/notes.md"},
        "outside-import CLAUDE.md:1",
        {"CLAUDE.md": None, "CLAUDE.local.md": "@~/notes.md"},
        home=False,
    ),
    "import from above, unseen": importing("@../a.md", "outside-import CLAUDE.md:3", "@/lib/a", home=False),
    "import from the system, unseen": importing("@/etc/hosts", "outside-import CLAUDE.md:3", "@/hooks/a", home=False),
    "personal import, not approved": trap(
        {"CLAUDE.local.md": "@~/a.md", "~/a.md": "A"},
        "broken-import CLAUDE.local.md:1",
        {"CLAUDE.local.md": None, GLOBAL: "@~/a.md"},
    ),
    # Names, links and sizes
    "lower-case name": trap({"claude.md": "Ours"}, "never-loads claude.md", {"claude.md": None, "docs/claude.md": "A"}),
    "local file in .claude": trap(
        {".claude/CLAUDE.local.md": "Mine"},
        "never-loads .claude/CLAUDE.local.md",
        {"CLAUDE.md": "@.claude/CLAUDE.local.md"},
    ),
    "dead link": trap({"CLAUDE.md": Path("AGENTS.md")}, "never-loads CLAUDE.md", SHARED),
    "link out": trap({"CLAUDE.md": Path("../a.md")}, "outside-import CLAUDE.md", {"CLAUDE.md": "A"}, home=False),
    "over 4 MiB": trap({"CLAUDE.md": "x" * (4 * 2**20 + 1)}, "never-loads CLAUDE.md", {"CLAUDE.md": "x" * 200_000}),
    "cut on a read": trap(
        {"web/CLAUDE.md": ("x" * 999 + "\n") * 160},
        "truncated web/CLAUDE.md:150",
        {"web/CLAUDE.md": "x" * 150_000},
        "10 lines lost",
        attach=["web/a.ts"],
    ),
    "nested AGENTS.md shrinks": trap(
        {"web/AGENTS.md": "x" * 100_001, "web/a.ts": "a"},
        "truncated web/AGENTS.md:1",
        {"web/AGENTS.md": "x" * 90_000},
        attach=["web/a.ts"],
    ),
    "memory cut": trap(
        {"~/.claude/settings.json": settings(autoMemoryDirectory="~/m"), "~/m/MEMORY.md": "x\n" * 201},
        "truncated ~/m/MEMORY.md:200",
        {"~/m/MEMORY.md": "x\n" * 200},
    ),
    "mentioned again": trap(
        {"CLAUDE.md": "@a.md", "a.md": "A"}, "duplicate-text a.md", {"CLAUDE.md": "B"}, message="@a.md"
    ),
    # Rules
    "globs": trap(
        {RULE: with_header(globs="*.ts")},
        f"unscoped-rule {RULE}:2",
        {RULE: with_header(globs="*.ts", paths="*.ts")},
        "Rename `globs` to `paths`.",
    ),
    "globs, or meant always": trap(
        {RULE: with_header(globs="*.ts", alwaysApply="false")},
        f"unscoped-rule {RULE}:2",
        {RULE: with_header(globs="*.ts", alwaysApply="true")},
    ),
    "applyTo": trap(
        {RULE: with_header(applyTo="a/**")}, f"unscoped-rule {RULE}:2", {RULE: with_header(applyTo="'**'")}
    ),
    "on request": trap({RULE: with_header(alwaysApply="false")}, f"unscoped-rule {RULE}:2 hint", {RULE: "text"}),
    "unquoted item": trap(
        {RULE: "---\npaths:\n  - **/*.ts\n---\ntext"}, f"unscoped-rule {RULE}:3", {RULE: with_header(paths="**/*.ts")}
    ),
    "bad YAML, or nothing to lose": trap(
        {RULE: "---\npaths: a\nb\n---\ntext"}, f"unscoped-rule {RULE}:3", {RULE: "---\ntitle: a\nb\n---\ntext"}
    ),
    "text above": trap(
        {RULE: "\n" + rule("*.ts")}, f"unscoped-rule {RULE}:1", {RULE: f"Write:\n```\n{rule('*.ts')}```\n"}
    ),
    "unclosed": trap({RULE: "---\npaths: a\ntext"}, f"unscoped-rule {RULE}:1", {RULE: "---\ntext"}),
    "dashes in a value": trap(
        {RULE: with_header(description="a --- b", paths="a")},
        f"unscoped-rule {RULE}:2",
        {RULE: with_header(description="a -- b", paths="a")},
    ),
    "paths of another type": trap(
        {RULE: "---\npaths:\n  include: a\n---\ntext"}, f"unscoped-rule {RULE}:2", {RULE: with_header(paths="")}
    ),
    "paths on a CLAUDE file": trap({"CLAUDE.md": rule("*.ts")}, "unscoped-rule CLAUDE.md:2", {"CLAUDE.md": skill()}),
    "scoped rule's import": trap(
        {RULE: rule("*.ts", body="@../../a.md"), "a.md": "A"}, f"unscoped-rule {RULE}:4", {"CLAUDE.md": "@a.md"}
    ),
    "imported scoped rule": trap(
        {RULE: rule("*.ts"), "CLAUDE.md": f"@{RULE}"}, "unscoped-rule CLAUDE.md:1 hint", {RULE: "text"}
    ),
    "mdc": trap({f"{RULE}c": "text"}, f"never-loads {RULE}c", {f"{RULE}c": None, ".claude/rules/.gitkeep": ""}),
    "linked mdc": trap(
        {RULE: Path("../../a.mdc"), "a.mdc": "A", "a.md": "A"}, f"never-loads {RULE}", {RULE: Path("../../a.md")}
    ),
    "linked rules from a subfolder": trap(
        {".claude/rules": Path("../web/r"), "web/r/a.md": "A", "web/r/b.md": "B"},
        "never-loads .claude/rules",
        {".claude/rules": Path("../api/r"), "api/r/a.md": "A"},
        start="api",
    ),
    "folder at any depth": trap(
        {RULE: rule("src/**"), "src/a.ts": "", "tools/src/b.ts": ""},
        f"wide-glob {RULE}:2 hint",
        {".gitignore": "tools/\n", "src/a/src/c.ts": ""},
        "tools/src/",
    ),
    "negation under a folder": trap(
        {RULE: rule("src/**", "!**/*.test.ts")}, f"wide-glob {RULE}:2", {RULE: rule("src/**/*.ts", "!**/*.test.ts")}
    ),
    "negated folder": trap(
        {RULE: rule("src/**/*.ts", "!src/old/**")},
        f"wide-glob {RULE}:2",
        {RULE: rule("src/**/*.ts", "!src/old/**/*.ts")},
    ),
    # Skills and commands
    "personal skill wins": trap(
        {SKILL: skill(), f"~/{SKILL}": skill("mine")}, f"shadowed {SKILL}", {f"~/{SKILL}": skill()}
    ),
    "skill beats command": trap(
        {SKILL: skill(), COMMAND: "other"},
        f"shadowed {COMMAND} hint",
        {COMMAND: None, f"web/{SKILL}": skill("web")},
        start="web",
    ),
    "grouped skill": trap(
        {".claude/skills/g/s/SKILL.md": skill()},
        "never-loads .claude/skills/g/s/SKILL.md",
        {".claude/skills/s": Path("g/s")},
    ),
    "grouped, or an example": trap(
        {".claude/skills/s/t/SKILL.md": skill()}, "never-loads .claude/skills/s/t/SKILL.md", {SKILL: skill()}
    ),
    "dead skill link": trap(
        {".claude/skills/s": Path("../../s")}, "skill-dropped .claude/skills/s", {"s/SKILL.md": "A"}
    ),
    "skill too large": trap({SKILL: skill("x" * 10**6)}, f"skill-dropped {SKILL}", {SKILL: skill("x" * 10**5)}),
    "listing over budget": trap(
        {SKILL: skill(description="x" * 200)},
        f"skill-dropped {SKILL}:3",
        {SKILL: skill()},
        env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "6400"},
    ),
    "description cut": trap(
        {SKILL: skill(description="x" * 1537)}, f"truncated {SKILL}:3", {SKILL: skill(description="x" * 1536)}
    ),
    "skill's YAML": trap({SKILL: skill(a="b\nc")}, f"skill-format {SKILL}:5", {SKILL: skill(description="Use: it")}),
    "command's YAML": trap({COMMAND: skill(a="b\nc")}, f"never-loads {COMMAND}:5", {COMMAND: "text"}),
    "hidden from all": trap(
        {SKILL: skill(user_invocable="false", disable_model_invocation="true")},
        f"skill-dropped {SKILL}:4 hint",
        {SKILL: skill(disable_model_invocation="true")},
    ),
    "awk's field": trap(
        {COMMAND: "$ARGUMENTS\nawk '{print $1}'"},
        f"garbled-text {COMMAND}:2 hint",
        {COMMAND: "$ARGUMENTS: fix $1.\nawk '{print \\$1}'"},
    ),
    "mention from the skill's folder": trap(
        {SKILL: skill("See @a.md"), ".claude/skills/s/a.md": "A"},
        f"broken-import {SKILL}:5",
        {SKILL: skill("See @${CLAUDE_SKILL_DIR}/a.md and @acme/ui")},
    ),
    "mention from home": trap(
        {SKILL: skill("@~/.ssh/config")}, f"outside-import {SKILL}:5", {SKILL: skill("@/lib/a.ts")}, home=False
    ),
    "mention of a start file": trap(
        {**BRIDGED, SKILL: skill("Follow @AGENTS.md.")}, f"duplicate-text {SKILL}:5 hint", {SKILL: skill("AGENTS.md")}
    ),
    # Subagents
    "no description": trap({SUBAGENT: with_header(name="a")}, f"never-loads {SUBAGENT}:1", {SUBAGENT: skill()}),
    "subagent's YAML": trap({SUBAGENT: skill(a="b\nc")}, f"never-loads {SUBAGENT}:5", {SUBAGENT: skill(tools="*")}),
    "colon in a name": trap({SUBAGENT: skill(name="a:b")}, f"never-loads {SUBAGENT}:2", {SUBAGENT: skill(name="a-b")}),
    "no front matter": trap({SUBAGENT: "text"}, f"never-loads {SUBAGENT}:1 hint", {SUBAGENT: None, f"{SUBAGENT}x": ""}),
    "subagent in UTF-16": trap({SUBAGENT: skill().encode("utf-16")}, f"never-loads {SUBAGENT}:1", {SUBAGENT: skill()}),
    "one name twice": trap(
        {SUBAGENT: skill(), ".claude/agents/b.md": skill("other")},
        "shadowed .claude/agents/b.md:2",
        {".claude/agents/b.md": None, f"~/{SUBAGENT}": skill("mine")},
    ),
    "omitClaudeMd": trap(
        {SUBAGENT: skill(omitClaudeMd="true")},
        f"no-instructions {SUBAGENT}:4 hint",
        {SUBAGENT: skill(omitClaudeMd="false")},
    ),
    "fork to Explore": trap(
        {SKILL: skill(context="fork", agent="Explore")},
        f"no-instructions {SKILL}:5 hint",
        {SKILL: skill(context="fork")},
    ),
    # Settings
    "comment": trap({SETTINGS: "{\n// a\n}"}, f"ignored-setting {SETTINGS}:2", {SETTINGS: settings(unknown=1)}),
    "wrong type": trap(
        {SETTINGS: settings(claudeMdExcludes="**/a.md")},
        f"ignored-setting {SETTINGS}:2",
        {SETTINGS: settings(claudeMdExcludes=["**/a.md"])},
        "a list of strings",
    ),
    **{
        f"exclusion {glob}": trap(
            {SETTINGS: settings(claudeMdExcludes=[glob])},
            f"{code} {SETTINGS}:3",
            {SETTINGS: settings(claudeMdExcludes=[right])},
            f"`{right}`" * (code != "wide-glob"),
        )
        for glob, code, right in (
            ("./old/CLAUDE.md", "ignored-setting", "**/old/CLAUDE.md"),
            ("**/old", "ignored-setting", "**/old/**"),
            ("!**/a.md", "wide-glob", "**/a.md"),
        )
    },
    "deny rule": trap(
        {"web/CLAUDE.md": "Web", SETTINGS: settings(permissions={"deny": ["Read(*.md)"]})},
        f"never-loads {SETTINGS}:4",
        {SETTINGS: settings(permissions={"deny": ["Read(web/**)"]})},
        "web/CLAUDE.md",
    ),
    "mode in the project": trap(
        {SETTINGS: json.dumps(MODE)},
        f"ignored-setting {SETTINGS}:1",
        {SETTINGS: None, "~/.claude/settings.json": json.dumps(MODE)},
    ),
    "root's settings from a subfolder": trap(
        {SETTINGS: settings(claudeMdExcludes=["**/a.md"])},
        f"ignored-setting {SETTINGS}:2",
        {SETTINGS: settings(permissions={"allow": ["Bash"]})},
        start="web",
    ),
    "style in another case": trap(
        {SETTINGS: settings(outputStyle="terse"), ".claude/output-styles/Terse.md": "Short."},
        f"ignored-setting {SETTINGS}:2",
        {SETTINGS: settings(outputStyle="Terse")},
    ),
    "unknown agent": trap({SETTINGS: settings(agent="s")}, f"ignored-setting {SETTINGS}:2 hint", {SUBAGENT: skill()}),
    "claudeMd": trap({SETTINGS: settings(claudeMd="A")}, f"ignored-setting {SETTINGS}:2 hint", {SETTINGS: "{}"}),
    "relative memory": trap(
        {SETTINGS: settings(autoMemoryDirectory="m")}, f"ignored-setting {SETTINGS}:2", {SETTINGS: "{}"}
    ),
    "memory from home": trap(
        {SETTINGS: settings(autoMemoryDirectory="~/m")},
        f"outside-import {SETTINGS}:2",
        {SETTINGS: None, ".claude/settings.local.json": settings(autoMemoryDirectory="~/m")},
        home=False,
    ),
    "claudeignore": trap(
        {"old/CLAUDE.md": "Old", ".claudeignore": "old/"},
        "ignored-setting .claudeignore hint",
        {".claudeignore": "dist/"},
    ),
    "missing settings file": trap({}, "agent-refuses a.json", {"a.json": "{}"}, options={"settings": "a.json"}),
    "agent in safe mode": trap(
        {SUBAGENT: skill(), SETTINGS: settings(env={"CLAUDE_CODE_SAFE_MODE": "1"})},
        "agent-refuses .",
        {SETTINGS: None},
        options={"agent": "s"},
    ),
}


@pytest.mark.parametrize("name", TRAPS)
def test_the_trap_is_one_flaw(box, name):
    files, expected, _, says, scenario = TRAPS[name]
    found = problems(box, files, **scenario)
    assert [brief(problem).replace(box.root.as_posix(), "OUT") for problem in found] == [expected]
    message, fix = found[0].message, found[0].fix
    assert says in f"{message} {fix}"
    assert message.endswith(".")
    assert fix.endswith(".")
    assert "Claude Code" not in message
    if scenario.get("home") is False:
        assert box.root.as_posix() not in message + fix


@pytest.mark.parametrize("name", TRAPS)
def test_its_near_miss_is_none(box, name):
    files, _, mended, _, scenario = TRAPS[name]
    assert problems(box, {path: text for path, text in (files | mended).items() if text is not None}, **scenario) == ()


@pytest.mark.parametrize("home", [True, False])
def test_prose_is_no_import(box, home):
    text = """Ask @alice, @bob.smith or me@example.org (cc @team/web). Use @scope/package, @types/node@18.2 and
@acme/ui/button. Put @Injectable() on it, never @ts-ignore; tag it @smoke. Import from @/lib/db or @/app/page.tsx.
Pin checkout @v4.1.0, see @example.com, use @media and @2x.png. Write @path/to/file.md or @{name}.md, @... or @.

- Run `tool @missing.md now` and `@docs/b.md`
- **See @docs/a.md** and _@docs/a.md_
"""
    assert problems(box, {"CLAUDE.md": text, "docs/a.md": "A", "types/a.ts": "", "acme/x": ""}, home=home) == ()


def test_an_empty_project_is_sound(box):
    assert problems(box, {}) == ()


def test_an_approval_mends_the_bridge_from_a_subfolder(box):
    state = {"projects": {box.repo.as_posix(): {"hasClaudeMdExternalIncludesApproved": True}}}
    assert problems(box, {**BRIDGED, "~/.claude.json": json.dumps(state)}, start="web") == ()


def test_a_bridged_monorepo_gets_one_hint_however_many_packages_it_has(box):
    packages = {f"p{n}/{name}": text for n in range(6) for name, text in (BRIDGED | {"AGENTS.md": f"P{n}"}).items()}
    project, scenario = box.write(BRIDGED | packages).ask(home=False)
    found = audit(project, scenario, ["claude-code"]).findings
    assert [(each.severity, each.code, each.path) for each in found] == [("hint", "broken-import", "CLAUDE.md")]


@pytest.mark.parametrize("name", ["displaced", "missing", "globs", "grouped skill", "comment", "dead link"])
def test_an_audit_changes_no_answer(box, name):
    project, scenario = box.write(TRAPS[name][0]).ask()
    plain, audited = project.context(scenario), project.context(scenario, audit=True)
    assert (plain.parts, plain.files, plain.lookups, plain.problems) == (
        audited.parts,
        audited.files,
        audited.lookups,
        (),
    )


@pytest.mark.parametrize("folder", ["commands", "agents", "output-styles"])
@pytest.mark.parametrize(
    ("contents", "code", "key"),
    [(Path("nowhere.md"), "never-loads", "link"), (Path("../../../outside.md"), "outside-import", "link")],
)
def test_a_definition_that_is_a_bad_link_has_a_problem(box, folder, contents, code, key):
    files = {f".claude/{folder}/x.md": contents, "../outside.md": "---\nname: x\ndescription: d\n---\ntext"}
    assert [(problem.code, problem.key) for problem in problems(box, files)] == [(code, key)]


@pytest.mark.parametrize(
    ("folder", "code"), [("commands", "garbled-text"), ("agents", "never-loads"), ("output-styles", "garbled-text")]
)
def test_a_definition_in_utf16_has_a_problem(box, folder, code):
    files = {f".claude/{folder}/x.md": "---\nname: x\ndescription: d\n---\ntext".encode("utf-16")}
    assert [(problem.code, problem.key) for problem in problems(box, files)] == [(code, "utf-16")]
