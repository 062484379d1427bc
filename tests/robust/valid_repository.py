"""Builds a repository with one valid file of each kind for every agent. The tests then damage it."""

HEADER = """\
---
name: {name}
description: About {name}
paths: ["src/**"]
applyTo: "src/**"
globs: {globs}
---
"""
MAIN_FILES = (
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    "src/AGENTS.md",
    "src/GEMINI.md",
    ".agents/AGENTS.md",
    ".github/copilot-instructions.md",
    ".automaker/context/notes.md",
    "docs/imported.md",
)
WITH_HEADERS = {
    ".claude/rules/claude.md": "claude",
    ".github/instructions/copilot.instructions.md": "copilot",
    ".cursor/rules/cursor.mdc": "cursor",
    ".agents/instructions/intent.md": "intent",
    ".praisonai/rules/praison.md": "praison",
    ".automaker/memory/lesson.md": "lesson",
    ".claude/skills/one/SKILL.md": "one",
    ".agents/skills/two/SKILL.md": "two",
    ".claude/commands/three.md": "three",
    ".opencode/command/four.md": "four",
    ".claude/agents/five.md": "five",
    ".github/agents/six.agent.md": "six",
    ".agents/agents/seven.agent.md": "seven",
    ".gemini/agents/eight.md": "eight",
    ".opencode/agent/nine.md": "nine",
}
SETTINGS = {
    ".claude/settings.json": '{\n  "claudeMdExcludes": ["**/rules/claude.md"]\n}\n',
    ".vscode/settings.json": '{\n  "chat.useClaudeMdFile": false\n}\n',
    ".gemini/settings.json": '{\n  "context": {"fileName": ["GEMINI.md", "AGENTS.md"]}\n}\n',
    "opencode.json": '{\n  "instructions": ["docs/*.md"]\n}\n',
    ".opencode/opencode.jsonc": '{\n  "instructions": ["GEMINI.md"], // too\n}\n',
    ".automaker/settings.json": '{\n  "autoLoadClaudeMd": true\n}\n',
    ".automaker/context/context-metadata.json": '{\n  "files": {"notes.md": {"description": "Notes"}}\n}\n',
    "~/.copilot/settings.json": '{\n  "disabledSkills": ["one"]\n}\n',
    "~/.codex/config.toml": 'developer_instructions = "Be brief."\n',
    ".codex/config.toml": 'project_doc_fallback_filenames = ["TEAM.md"]\n',
    ".codex/agents/ten.toml": 'name = "ten"\ndescription = "About ten"\ndeveloper_instructions = "Be ten."\n',
    ".gemini/commands/eleven.toml": 'description = "About eleven"\nprompt = "Be eleven."\n',
    ".praisonai/config.toml": "[rules]\nmax_chars = 90\n",
    ".praisonai/config.yaml": "instructions:\n  - docs/imported.md\n",
    ".agents/skills/two/agents/openai.yaml": "policy:\n  allow_implicit_invocation: true\n",
    "Shop.isln": '<solution>\n<applications><application name="App" relativeLocation="App.application.config"/>'
    "</applications>\n</solution>\n",
    "App.application.config": '<application location=".">\n</application>\n',
}
IGNORE_FILES = (".gitignore", ".geminiignore", "src/.gitignore")
ATTACHED = "src/a.ts"


def header(path):
    name = WITH_HEADERS[path]
    if path.startswith((".gemini/", ".opencode/")):
        return f"---\nname: {name}\ndescription: About {name}\n---\n"
    return HEADER.format(name=name, globs="src/**" if path.endswith(".mdc") else '["src/**"]')


def files():
    texts = {path: f"# Notes\nThe words of {path}.\n" for path in MAIN_FILES}
    for path in ("CLAUDE.md", "GEMINI.md"):
        texts[path] += "\n@docs/imported.md\n"
    texts |= {path: f"{header(path)}The words of {name}.\n" for path, name in WITH_HEADERS.items()}
    return {**texts, **SETTINGS, **dict.fromkeys(IGNORE_FILES, "build/\n*.log\n"), ATTACHED: "export {}\n"}
