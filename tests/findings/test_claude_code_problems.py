"""Tests each pitfall of Claude Code, and a near miss for it."""

import json
from pathlib import Path

import pytest
from problem_cases import assert_case, pitfall, problems_of, with_near_misses
from sandbox import with_header

from whatloads.checks.audit import audit

RULE = ".claude/rules/r.md"
SKILL = ".claude/skills/s/SKILL.md"
COMMAND = ".claude/commands/s.md"
SUBAGENT = ".claude/agents/a.md"
SETTINGS = ".claude/settings.json"
GLOBAL = "~/.claude/CLAUDE.md"
SHARED = {"AGENTS.md": "Use tabs.\n"}
IMPORTED = {**SHARED, "CLAUDE.md": "@AGENTS.md\n"}
ADDED = {"options": {"add-dir": "../lib"}, "env": {"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1"}}
PRINT_MODE = {"interactive": "false"}
HOPS = {"CLAUDE.md": "@1.md", **{f"{n}.md": f"@{n + 1}.md" for n in range(1, 5)}, "5.md": "end"}
MODE = {"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}


def settings(**keys):
    return json.dumps(keys, indent=1)


def skill(body="text", **keys):
    return with_header(body, **{"name": "s", "description": "Does it.", **keys})


def rule(*patterns, body="text"):
    return with_header(body, paths=json.dumps(patterns))


def problems(box, files, *, home=True, **scenario):
    return problems_of(box, "claude-code", files, home=home, **scenario)


def of_import(name, problem, text, corrected, mentions="", files=(), **scenario):
    """Describe a pitfall on line 3 of CLAUDE.md."""
    all_files = {"docs/a.md": "A", **dict(files), "CLAUDE.md": f"Title\n\n{text}\n"}
    return pitfall(name, problem, all_files, {"CLAUDE.md": corrected}, mentions, **scenario)


def of_exclusion(glob, code, corrected, mentions=""):
    files, near_miss = ({SETTINGS: settings(claudeMdExcludes=[pattern])} for pattern in (glob, corrected))
    return pitfall(f"exclusion {glob}", f"{code} {SETTINGS}:3 pattern:{glob}", files, near_miss, mentions)


BROKEN = "broken-import CLAUDE.md:3"
PITFALLS = [
    # The global file
    pitfall(
        "global, moved config",
        f"never-loads {GLOBAL} folder hint",
        {GLOBAL: "Mine"},
        {"~/other/CLAUDE.md": "Mine"},
        "CLAUDE_CONFIG_DIR",
        env={"CLAUDE_CONFIG_DIR": "~/other"},
    ),
    pitfall(
        "global, excluded",
        f"never-loads {GLOBAL} global hint",
        {GLOBAL: "Mine", SETTINGS: settings(claudeMdExcludes=["**/CLAUDE.md"])},
        {SETTINGS: settings(claudeMdExcludes=["**/old/CLAUDE.md"]), "old/CLAUDE.md": "Old"},
    ),
    pitfall(
        "global, source",
        f"never-loads {GLOBAL} global hint",
        {GLOBAL: "Mine"},
        {GLOBAL: None},
        options={"setting-sources": "project"},
    ),
    pitfall(
        "global, switch",
        f"never-loads {GLOBAL} switch hint",
        {GLOBAL: "Mine", "CLAUDE.md": "Ours", SETTINGS: settings(env={"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"})},
        {SETTINGS: settings(env={"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "0"})},
    ),
    pitfall("global, all comment", f"never-loads {GLOBAL}:1 blank hint", {GLOBAL: "<!-- Mine -->"}, {GLOBAL: "\n"}),
    pitfall(
        "global, local",
        "never-loads ~/.claude/CLAUDE.local.md name",
        {"~/.claude/CLAUDE.local.md": "Mine"},
        {GLOBAL: "@CLAUDE.local.md"},
    ),
    pitfall("UTF-16", f"garbled-text {GLOBAL}:1 utf-16", {GLOBAL: "Mine".encode("utf-16")}, {GLOBAL: "\ufeffMine\r\n"}),
    pitfall(
        "Latin-1", "garbled-text CLAUDE.md:2 encoding", {"CLAUDE.md": "a\nné".encode("latin-1")}, {"CLAUDE.md": "né"}
    ),
    # AGENTS.md
    pitfall("displaced", "shadowed AGENTS.md by:CLAUDE.md", {**SHARED, "CLAUDE.md": "Other"}, IMPORTED, "`@AGENTS.md`"),
    pitfall(
        "displaced, or linked",
        "shadowed AGENTS.md by:.claude/CLAUDE.md",
        {**SHARED, ".claude/CLAUDE.md": "Other"},
        {".claude/CLAUDE.md": Path("../AGENTS.md")},
        "`@../AGENTS.md`",
    ),
    pitfall(
        "displaced, or copied",
        "shadowed AGENTS.md by:CLAUDE.md",
        {"AGENTS.md": "# AGENTS.md\nUse tabs.", "CLAUDE.md": "# CLAUDE.md\nOther"},
        {"CLAUDE.md": "# CLAUDE.md\nUse tabs.\nOther"},
    ),
    pitfall(
        "displaced, or a pointer",
        "shadowed AGENTS.md by:CLAUDE.md",
        {**SHARED, "CLAUDE.md": "Other"},
        {"AGENTS.md": "See CLAUDE.md."},
    ),
    pitfall(
        "displaced by a personal file",
        "shadowed AGENTS.md by:CLAUDE.local.md",
        {**SHARED, "CLAUDE.local.md": "Mine"},
        {"CLAUDE.local.md": ""},
        "personal CLAUDE.local.md",
    ),
    pitfall(
        "displaced from above",
        "shadowed AGENTS.md by:OUT/CLAUDE.md",
        {**SHARED, "../CLAUDE.md": "Mine"},
        {"~/.claude/settings.json": json.dumps(MODE)},
        "above the repository",
    ),
    pitfall(
        "displaced with its nested files",
        "shadowed AGENTS.md by:CLAUDE.md",
        {**SHARED, "a/AGENTS.md": "A", "b/AGENTS.md": "B", "CLAUDE.md": "Other"},
        {"CLAUDE.md": None, GLOBAL: "Other"},
        "2 nested",
    ),
    pitfall(
        "displaced from a subfolder",
        "shadowed AGENTS.md subfolder",
        {**SHARED, "web/CLAUDE.md": "Web"},
        {"CLAUDE.md": Path("AGENTS.md")},
        start="web",
    ),
    pitfall(
        "AGENTS.md import in prose",
        "shadowed AGENTS.md by:CLAUDE.md",
        {**SHARED, "CLAUDE.md": "\nSee AGENTS.md."},
        IMPORTED,
        "line 2",
    ),
    pitfall(
        "AGENTS.md import as a link",
        "shadowed AGENTS.md by:CLAUDE.md",
        {**SHARED, "CLAUDE.md": "[it](./AGENTS.md)"},
        IMPORTED,
        "only mentions its name",
    ),
    of_import(
        "AGENTS.md import in code",
        f"{BROKEN} import:AGENTS.md",
        "`@AGENTS.md`",
        "`@AGENTS.md`\n\n@AGENTS.md",
        files=SHARED,
    ),
    of_import(
        "AGENTS.md import in a comment",
        f"{BROKEN} import:AGENTS.md",
        "<!-- @AGENTS.md -->",
        "<!-- x --> @AGENTS.md",
        files=SHARED,
    ),
    of_import(
        "AGENTS.md import in HTML",
        f"{BROKEN} import:AGENTS.md",
        "<p> @AGENTS.md </p>",
        "<p>\n\n@AGENTS.md",
        files=SHARED,
    ),
    pitfall(
        "AGENTS.md import with the wrong base",
        "broken-import .claude/CLAUDE.md:1 import:AGENTS.md",
        {**SHARED, ".claude/CLAUDE.md": "@AGENTS.md"},
        {".claude/CLAUDE.md": "@../AGENTS.md"},
        "there is no .claude/AGENTS.md. Write `@../AGENTS.md`",
    ),
    pitfall(
        "AGENTS.md import in the global file",
        f"broken-import {GLOBAL}:1 import:AGENTS.md",
        {**SHARED, GLOBAL: "@AGENTS.md"},
        {"~/.claude/AGENTS.md": "Mine"},
        "~/.claude/AGENTS.md",
    ),
    pitfall(
        "AGENTS.md import from a subfolder",
        "broken-import CLAUDE.md:1 subfolder",
        {**IMPORTED, "CLAUDE.md": "@docs/a.md\n@docs/b.md", "docs/a.md": "@../AGENTS.md", "docs/b.md": "B"},
        {"CLAUDE.md": Path("AGENTS.md")},
        "needs approval, and this project has none",
        start="web",
    ),
    pitfall(
        "nested under an import",
        "shadowed web/AGENTS.md by:CLAUDE.md",
        {**IMPORTED, "web/AGENTS.md": "Web"},
        {"web/CLAUDE.md": "@AGENTS.md"},
        "web/CLAUDE.md",
    ),
    pitfall(
        "nested, or excluded",
        "shadowed old/AGENTS.md by:CLAUDE.md",
        {**IMPORTED, "old/AGENTS.md": "Old"},
        {SETTINGS: settings(claudeMdExcludes=["**/old/**"])},
    ),
    pitfall(
        "nested, or a skill's",
        "shadowed kit/AGENTS.md by:CLAUDE.md",
        {**IMPORTED, "kit/AGENTS.md": "Kit", ".agents/AGENTS.md": "Intent"},
        {"kit/SKILL.md": skill()},
    ),
    pitfall(
        "nested, no import at all",
        "shadowed web/AGENTS.md by:CLAUDE.md hint",
        {"CLAUDE.md": "Ours", "web/AGENTS.md": "Web"},
        {"CLAUDE.md": "@web/AGENTS.md"},
    ),
    # Added folders
    pitfall(
        "added, variable off",
        "never-loads OUT/lib/CLAUDE.md added",
        {"../lib/CLAUDE.md": "Lib"},
        {SETTINGS: settings(env=ADDED["env"])},
        options=ADDED["options"],
    ),
    pitfall(
        "added, import not approved",
        "broken-import OUT/lib/CLAUDE.md:1 import:AGENTS.md",
        {"../lib/CLAUDE.md": "@AGENTS.md", "../lib/AGENTS.md": "Lib"},
        {"../lib/CLAUDE.md": Path("AGENTS.md")},
        "approval",
        **ADDED,
    ),
    pitfall(
        "added, no import",
        "never-loads OUT/lib/AGENTS.md added hint",
        {"../lib/AGENTS.md": "Lib"},
        {"../lib/CLAUDE.md": Path("AGENTS.md")},
        **ADDED,
    ),
    pitfall(
        "added, scoped rule",
        f"never-loads OUT/lib/{RULE}:2 added",
        {f"../lib/{RULE}": rule("*.ts")},
        {f"../lib/{RULE}": "text"},
        **ADDED,
    ),
    pitfall(
        "additional directory",
        f"ignored-setting {SETTINGS}:3 key:additionalDirectories hint",
        {SETTINGS: settings(permissions={"additionalDirectories": ["../lib"]}), "../lib/CLAUDE.md": "Lib"},
        {"../lib/CLAUDE.md": None},
    ),
    # Other imports
    of_import("missing", f"{BROKEN} import:docs/b.md", "See @docs/b.md.", "See @docs/a.md.", "there is no docs/b.md"),
    of_import(
        "missing, or optional",
        f"{BROKEN} import:mine.md",
        "@mine.md",
        "@me.local.md @notes/me.md",
        files={".gitignore": "notes/\n"},
    ),
    of_import(
        "missing, or a package's",
        f"{BROKEN} import:acme/ui/README.md hint",
        "See @acme/ui/README.md",
        "See @acme/ui and @acme/next.js",
    ),
    of_import(
        "missing with its folder", f"{BROKEN} import:guides/a.md", "See @guides/a.md", "Install @acme/design.md first."
    ),
    of_import(
        "missing source file",
        f"{BROKEN} import:docs/x/y.ts hint",
        "As in @docs/x/y.ts",
        "As in @/components/Button.tsx",
    ),
    of_import(
        "glued punctuation",
        f"{BROKEN} import:package.json,",
        "See @package.json, too.",
        "See @package.json too.",
        "`@package.json`",
        {"package.json": "{}"},
    ),
    of_import("no extension", f"{BROKEN} import:docs/a", "@docs/a", "@docs/ui @docs", "`@docs/a.md`"),
    of_import("letter case", f"{BROKEN} import:docs/A.md", "@docs/A.md", "@docs/a.md", "`@docs/a.md`"),
    of_import("leading slash", f"{BROKEN} import:/docs/a.md", "@/docs/a.md", "@./docs/a.md", "`@docs/a.md`"),
    of_import("folder", f"{BROKEN} import:docs/ hint", "@docs/", "`@docs/`"),
    of_import("wildcard", f"{BROKEN} import:docs/*.md", "@docs/*.md", "Install @types/*", "wildcards"),
    of_import("refused extension", f"{BROKEN} import:a.mdc", "@a.mdc", "@a.txt", ".mdc", {"a.mdc": "A", "a.txt": "A"}),
    pitfall("fifth hop", "broken-import 4.md:1 import:5.md", HOPS, {"CLAUDE.md": "@1.md @5.md"}, "5 imports deep"),
    of_import(
        "excluded import",
        f"{BROKEN} import:docs/a.md hint",
        "@docs/a.md",
        "text",
        files={SETTINGS: settings(claudeMdExcludes=["**/docs/**"])},
    ),
    of_import(
        "denied import",
        f"{BROKEN} import:docs/a.md hint",
        "@docs/a.md",
        "text",
        files={SETTINGS: settings(permissions={"deny": ["Read(docs/**)"]})},
    ),
    of_import("import from home", "outside-import CLAUDE.md:3 import:~/notes.md", "@~/notes.md", "`@~/notes.md`"),
    pitfall(
        "import from home, unseen",
        "outside-import CLAUDE.md:1 import:~/notes.md",
        {"CLAUDE.md": "@~/notes.md"},
        {"CLAUDE.md": None, "CLAUDE.local.md": "@~/notes.md"},
        home=False,
    ),
    of_import(
        "import from above, unseen", "outside-import CLAUDE.md:3 import:../a.md", "@../a.md", "@/lib/a", home=False
    ),
    of_import(
        "import from the system, unseen",
        "outside-import CLAUDE.md:3 import:/etc/hosts",
        "@/etc/hosts",
        "@/hooks/a",
        home=False,
    ),
    pitfall(
        "personal import, not approved",
        "broken-import CLAUDE.local.md:1 import:~/a.md",
        {"CLAUDE.local.md": "@~/a.md", "~/a.md": "A"},
        {"CLAUDE.local.md": None, GLOBAL: "@~/a.md"},
    ),
    # Names, links and sizes
    pitfall(
        "lower-case name",
        "never-loads claude.md name",
        {"claude.md": "Ours"},
        {"claude.md": None, "docs/claude.md": "A"},
    ),
    pitfall(
        "local file in .claude",
        "never-loads .claude/CLAUDE.local.md folder",
        {".claude/CLAUDE.local.md": "Mine"},
        {"CLAUDE.md": "@.claude/CLAUDE.local.md"},
    ),
    pitfall("dead link", "never-loads CLAUDE.md link", {"CLAUDE.md": Path("AGENTS.md")}, SHARED),
    pitfall(
        "link out", "outside-import CLAUDE.md link", {"CLAUDE.md": Path("../a.md")}, {"CLAUDE.md": "A"}, home=False
    ),
    pitfall(
        "over 4 MiB", "never-loads CLAUDE.md size", {"CLAUDE.md": "x" * (4 * 2**20 + 1)}, {"CLAUDE.md": "x" * 200_000}
    ),
    pitfall(
        "cut on a read",
        "truncated web/CLAUDE.md:150 size",
        {"web/CLAUDE.md": ("x" * 999 + "\n") * 160},
        {"web/CLAUDE.md": "x" * 150_000},
        "10 lines lost",
        attach=["web/a.ts"],
    ),
    pitfall(
        "nested AGENTS.md shrinks",
        "truncated web/AGENTS.md:1 size",
        {"web/AGENTS.md": "x" * 100_001, "web/a.ts": "a"},
        {"web/AGENTS.md": "x" * 90_000},
        attach=["web/a.ts"],
    ),
    pitfall(
        "memory cut",
        "truncated ~/m/MEMORY.md:200 size",
        {"~/.claude/settings.json": settings(autoMemoryDirectory="~/m"), "~/m/MEMORY.md": "x\n" * 201},
        {"~/m/MEMORY.md": "x\n" * 200},
    ),
    pitfall(
        "mentioned again",
        "duplicate-text a.md mention",
        {"CLAUDE.md": "@a.md", "a.md": "A"},
        {"CLAUDE.md": "B"},
        message="@a.md",
        options=PRINT_MODE,
    ),
    pitfall(
        "passed as a system prompt too",
        "duplicate-text AGENTS.md key:append-system-prompt-file",
        SHARED,
        {"CLAUDE.md": "Use tabs.\n"},
        options={"append-system-prompt-file": "AGENTS.md"},
    ),
    # Rules
    pitfall(
        "globs",
        f"unscoped-rule {RULE}:2 key:globs",
        {RULE: with_header(globs="*.ts")},
        {RULE: with_header(globs="*.ts", paths="*.ts")},
        "Rename `globs` to `paths`.",
    ),
    pitfall(
        "globs, or meant always",
        f"unscoped-rule {RULE}:2 key:globs",
        {RULE: with_header(globs="*.ts", alwaysApply="false")},
        {RULE: with_header(globs="*.ts", alwaysApply="true")},
    ),
    pitfall(
        "applyTo",
        f"unscoped-rule {RULE}:2 key:applyTo",
        {RULE: with_header(applyTo="a/**")},
        {RULE: with_header(applyTo="'**'")},
    ),
    pitfall(
        "on request",
        f"unscoped-rule {RULE}:2 key:alwaysApply hint",
        {RULE: with_header(alwaysApply="false")},
        {RULE: "text"},
    ),
    pitfall(
        "unquoted item",
        f"unscoped-rule {RULE}:3 yaml",
        {RULE: "---\npaths:\n  - **/*.ts\n---\ntext"},
        {RULE: with_header(paths="**/*.ts")},
    ),
    pitfall(
        "bad YAML, or nothing to lose",
        f"unscoped-rule {RULE}:3 yaml",
        {RULE: "---\npaths: a\nb\n---\ntext"},
        {RULE: "---\ntitle: a\nb\n---\ntext"},
    ),
    pitfall(
        "text above",
        f"unscoped-rule {RULE}:1 front-matter-position",
        {RULE: "\n" + rule("*.ts")},
        {RULE: f"Write:\n```\n{rule('*.ts')}```\n"},
    ),
    pitfall("unclosed", f"unscoped-rule {RULE}:1 yaml", {RULE: "---\npaths: a\ntext"}, {RULE: "---\ntext"}),
    pitfall(
        "dashes in a value",
        f"unscoped-rule {RULE}:2 yaml",
        {RULE: with_header(description="a --- b", paths="a")},
        {RULE: with_header(description="a -- b", paths="a")},
    ),
    pitfall(
        "paths of another type",
        f"unscoped-rule {RULE}:2 type:paths",
        {RULE: "---\npaths:\n  include: a\n---\ntext"},
        {RULE: with_header(paths="")},
    ),
    pitfall(
        "paths on a CLAUDE file",
        "unscoped-rule CLAUDE.md:2 folder",
        {"CLAUDE.md": rule("*.ts")},
        {"CLAUDE.md": skill()},
    ),
    pitfall(
        "scoped rule's import",
        f"unscoped-rule {RULE}:4 import:../../a.md",
        {RULE: rule("*.ts", body="@../../a.md"), "a.md": "A"},
        {"CLAUDE.md": "@a.md"},
    ),
    pitfall(
        "imported scoped rule",
        "unscoped-rule CLAUDE.md:1 import:.claude/rules/r.md hint",
        {RULE: rule("*.ts"), "CLAUDE.md": f"@{RULE}"},
        {RULE: "text"},
    ),
    pitfall("mdc", f"never-loads {RULE}c name", {f"{RULE}c": "text"}, {f"{RULE}c": None, ".claude/rules/.gitkeep": ""}),
    pitfall(
        "linked mdc",
        f"never-loads {RULE} link",
        {RULE: Path("../../a.mdc"), "a.mdc": "A", "a.md": "A"},
        {RULE: Path("../../a.md")},
    ),
    pitfall(
        "linked rules from a subfolder",
        "never-loads .claude/rules subfolder",
        {".claude/rules": Path("../web/r"), "web/r/a.md": "A", "web/r/b.md": "B"},
        {".claude/rules": Path("../api/r"), "api/r/a.md": "A"},
        start="api",
    ),
    pitfall(
        "folder at any depth",
        f"wide-glob {RULE}:2 pattern:src/** hint",
        {RULE: rule("src/**"), "src/a.ts": "", "tools/src/b.ts": ""},
        {".gitignore": "tools/\n", "src/a/src/c.ts": ""},
        "tools/src/",
    ),
    pitfall(
        "negation under a folder",
        f"wide-glob {RULE}:2 pattern:!**/*.test.ts",
        {RULE: rule("src/**", "!**/*.test.ts")},
        {RULE: rule("src/**/*.ts", "!**/*.test.ts")},
    ),
    pitfall(
        "negated folder",
        f"wide-glob {RULE}:2 pattern:!src/old/**",
        {RULE: rule("src/**/*.ts", "!src/old/**")},
        {RULE: rule("src/**/*.ts", "!src/old/**/*.ts")},
    ),
    # Skills and commands
    pitfall(
        "personal skill wins",
        f"shadowed {SKILL} by:~/.claude/skills/s/SKILL.md",
        {SKILL: skill(), f"~/{SKILL}": skill("mine")},
        {f"~/{SKILL}": skill()},
    ),
    pitfall(
        "skill beats command",
        f"shadowed {COMMAND} by:.claude/skills/s/SKILL.md hint",
        {SKILL: skill(), COMMAND: "other"},
        {COMMAND: None, f"web/{SKILL}": skill("web")},
        start="web",
    ),
    pitfall(
        "grouped skill",
        "never-loads .claude/skills/g/s/SKILL.md folder",
        {".claude/skills/g/s/SKILL.md": skill()},
        {".claude/skills/s": Path("g/s")},
    ),
    pitfall(
        "grouped, or an example",
        "never-loads .claude/skills/s/t/SKILL.md folder",
        {".claude/skills/s/t/SKILL.md": skill()},
        {SKILL: skill()},
    ),
    pitfall(
        "dead skill link",
        "skill-dropped .claude/skills/s link",
        {".claude/skills/s": Path("../../s")},
        {"s/SKILL.md": "A"},
    ),
    pitfall("skill too large", f"skill-dropped {SKILL} size", {SKILL: skill("x" * 10**6)}, {SKILL: skill("x" * 10**5)}),
    pitfall(
        "listing over budget",
        f"skill-dropped {SKILL}:3 budget",
        {SKILL: skill(description="x" * 200)},
        {SKILL: skill()},
        env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "6400"},
    ),
    pitfall(
        "description cut",
        f"truncated {SKILL}:3 size",
        {SKILL: skill(description="x" * 1537)},
        {SKILL: skill(description="x" * 1536)},
    ),
    pitfall(
        "skill's YAML", f"skill-format {SKILL}:5 yaml", {SKILL: skill(a="b\nc")}, {SKILL: skill(description="Use: it")}
    ),
    pitfall("command's YAML", f"never-loads {COMMAND}:5 yaml", {COMMAND: skill(a="b\nc")}, {COMMAND: "text"}),
    pitfall(
        "hidden from all",
        f"skill-dropped {SKILL}:4 key:user-invocable hint",
        {SKILL: skill(user_invocable="false", disable_model_invocation="true")},
        {SKILL: skill(disable_model_invocation="true")},
    ),
    pitfall(
        "awk's field",
        f"garbled-text {COMMAND}:2 placeholder hint",
        {COMMAND: "$ARGUMENTS\nawk '{print $1}'"},
        {COMMAND: "$ARGUMENTS: fix $1.\nawk '{print \\$1}'"},
    ),
    pitfall(
        "mention from the skill's folder",
        f"broken-import {SKILL}:5 import:a.md",
        {SKILL: skill("See @a.md"), ".claude/skills/s/a.md": "A"},
        {SKILL: skill("See @${CLAUDE_SKILL_DIR}/a.md and @acme/ui")},
    ),
    pitfall(
        "mention from home",
        f"outside-import {SKILL}:5 import:~/.ssh/config",
        {SKILL: skill("@~/.ssh/config")},
        {SKILL: skill("@/lib/a.ts")},
        home=False,
    ),
    pitfall(
        "mention of a start file",
        f"duplicate-text {SKILL}:5 import:AGENTS.md hint",
        {**IMPORTED, SKILL: skill("Follow @AGENTS.md.")},
        {SKILL: skill("AGENTS.md")},
        options=PRINT_MODE,
    ),
    pitfall(
        "mention of an AGENTS.md that loads by itself",
        f"duplicate-text {SKILL}:5 import:AGENTS.md hint",
        {**SHARED, SKILL: skill("Follow @AGENTS.md.")},
        IMPORTED,
    ),
    # Subagents
    pitfall(
        "no description",
        f"never-loads {SUBAGENT}:1 missing:description",
        {SUBAGENT: with_header(name="a")},
        {SUBAGENT: skill()},
    ),
    pitfall(
        "subagent's YAML", f"never-loads {SUBAGENT}:5 yaml", {SUBAGENT: skill(a="b\nc")}, {SUBAGENT: skill(tools="*")}
    ),
    pitfall(
        "colon in a name",
        f"never-loads {SUBAGENT}:2 name",
        {SUBAGENT: skill(name="a:b")},
        {SUBAGENT: skill(name="a-b")},
    ),
    pitfall(
        "no front matter",
        f"never-loads {SUBAGENT}:1 no-front-matter hint",
        {SUBAGENT: "text"},
        {SUBAGENT: None, f"{SUBAGENT}x": ""},
    ),
    pitfall(
        "subagent in UTF-16",
        f"never-loads {SUBAGENT}:1 utf-16",
        {SUBAGENT: skill().encode("utf-16")},
        {SUBAGENT: skill()},
    ),
    pitfall(
        "one name twice",
        "shadowed .claude/agents/b.md:2 by:.claude/agents/a.md",
        {SUBAGENT: skill(), ".claude/agents/b.md": skill("other")},
        {".claude/agents/b.md": None, f"~/{SUBAGENT}": skill("mine")},
    ),
    pitfall(
        "omitClaudeMd",
        f"no-instructions {SUBAGENT}:4 key:omitClaudeMd hint",
        {SUBAGENT: skill(omitClaudeMd="true")},
        {SUBAGENT: skill(omitClaudeMd="false")},
    ),
    pitfall(
        "fork to Explore",
        f"no-instructions {SKILL}:5 key:agent hint",
        {SKILL: skill(context="fork", agent="Explore")},
        {SKILL: skill(context="fork")},
    ),
    # Settings
    pitfall(
        "comment", f"ignored-setting {SETTINGS}:2 syntax", {SETTINGS: "{\n// a\n}"}, {SETTINGS: settings(unknown=1)}
    ),
    pitfall(
        "wrong type",
        f"ignored-setting {SETTINGS}:2 type:claudeMdExcludes",
        {SETTINGS: settings(claudeMdExcludes="**/a.md")},
        {SETTINGS: settings(claudeMdExcludes=["**/a.md"])},
        "a list of strings",
    ),
    of_exclusion("./old/CLAUDE.md", "ignored-setting", "**/old/CLAUDE.md", "`**/old/CLAUDE.md`"),
    of_exclusion("**/old", "ignored-setting", "**/old/**", "`**/old/**`"),
    of_exclusion("!**/a.md", "wide-glob", "**/a.md"),
    pitfall(
        "deny rule",
        f"never-loads {SETTINGS}:4 pattern:Read(*.md)",
        {"web/CLAUDE.md": "Web", SETTINGS: settings(permissions={"deny": ["Read(*.md)"]})},
        {SETTINGS: settings(permissions={"deny": ["Read(web/**)"]})},
        "web/CLAUDE.md",
    ),
    pitfall(
        "mode in the project",
        f"ignored-setting {SETTINGS}:1 key:instructionFiles",
        {SETTINGS: json.dumps(MODE)},
        {SETTINGS: None, "~/.claude/settings.json": json.dumps(MODE)},
    ),
    pitfall(
        "root's settings from a subfolder",
        f"ignored-setting {SETTINGS}:2 subfolder",
        {SETTINGS: settings(claudeMdExcludes=["**/a.md"])},
        {SETTINGS: settings(permissions={"allow": ["Bash"]})},
        start="web",
    ),
    pitfall(
        "style in another case",
        f"ignored-setting {SETTINGS}:2 key:outputStyle",
        {SETTINGS: settings(outputStyle="terse"), ".claude/output-styles/Terse.md": "Short."},
        {SETTINGS: settings(outputStyle="Terse")},
    ),
    pitfall(
        "unknown agent",
        f"ignored-setting {SETTINGS}:2 key:agent hint",
        {SETTINGS: settings(agent="s")},
        {SUBAGENT: skill()},
    ),
    pitfall(
        "claudeMd",
        f"ignored-setting {SETTINGS}:2 key:claudeMd hint",
        {SETTINGS: settings(claudeMd="A")},
        {SETTINGS: "{}"},
    ),
    pitfall(
        "relative memory",
        f"ignored-setting {SETTINGS}:2 key:autoMemoryDirectory",
        {SETTINGS: settings(autoMemoryDirectory="m")},
        {SETTINGS: "{}"},
    ),
    pitfall(
        "memory from home",
        f"outside-import {SETTINGS}:2 key:autoMemoryDirectory",
        {SETTINGS: settings(autoMemoryDirectory="~/m")},
        {SETTINGS: None, ".claude/settings.local.json": settings(autoMemoryDirectory="~/m")},
        home=False,
    ),
    pitfall(
        "claudeignore",
        "ignored-setting .claudeignore name hint",
        {"old/CLAUDE.md": "Old", ".claudeignore": "old/"},
        {".claudeignore": "dist/"},
    ),
    pitfall(
        "missing settings file", "agent-refuses a.json unreadable", {}, {"a.json": "{}"}, options={"settings": "a.json"}
    ),
    pitfall(
        "agent in safe mode",
        "agent-refuses . key:agent",
        {SUBAGENT: skill(), SETTINGS: settings(env={"CLAUDE_CODE_SAFE_MODE": "1"})},
        {SETTINGS: None},
        options={"agent": "s"},
    ),
]


@pytest.mark.parametrize("case", with_near_misses(PITFALLS))
def test_pitfalls_and_near_misses(box, case):
    assert_case(box, "claude-code", case, home=True)


@pytest.mark.parametrize("home", [True, False])
def test_prose_is_no_import(box, home):
    text = """Ask @alice, @bob.smith or me@example.org (cc @team/web). Use @scope/package, @types/node@18.2 and
@acme/ui/button. Put @Injectable() on it, never @ts-ignore; tag it @smoke. Import from @/lib/db or @/app/page.tsx.
Pin checkout @v4.1.0, see @example.com, use @media and @2x.png. Write @path/to/file.md or @{name}.md, @... or @.

- Run `tool @missing.md now` and `@docs/b.md`
- **See @docs/a.md** and _@docs/a.md_
"""
    assert problems(box, {"CLAUDE.md": text, "docs/a.md": "A", "types/a.ts": "", "acme/x": ""}, home=home) == ()


def test_an_empty_project_has_no_problem(box):
    assert problems(box, {}) == ()


def test_an_approval_fixes_the_import_from_a_subfolder(box):
    state = {"projects": {box.repo.as_posix(): {"hasClaudeMdExternalIncludesApproved": True}}}
    assert problems(box, {**IMPORTED, "~/.claude.json": json.dumps(state)}, start="web") == ()


def test_a_monorepo_of_imports_gets_one_hint_however_many_packages_it_has(box):
    packages = {f"p{n}/{name}": text for n in range(6) for name, text in (IMPORTED | {"AGENTS.md": f"P{n}"}).items()}
    project, scenario = box.write(IMPORTED | packages).ask(home=False)
    findings = audit(project, scenario, ["claude-code"]).findings
    assert [(each.severity, each.code, each.path) for each in findings] == [("hint", "broken-import", "CLAUDE.md")]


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
