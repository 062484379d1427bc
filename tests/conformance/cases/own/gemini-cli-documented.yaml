- id: gemini-cli-documented-ignore-order
  agent: gemini-cli
  about: Two further ignore files, of which the first wins, against .geminiignore and .gitignore.
  files:
    repo/.gemini/settings.json: |
      {"context": {"fileFiltering": {"customIgnoreFilePaths": ["conf/first", ".second"]}}}
    repo/conf/first: |
      !a/
      b/
    repo/.second: |
      a/
      !b/
      !c/
      !d/
    repo/.geminiignore: |
      c/
    repo/.gitignore: |
      d/
    repo/a/GEMINI.md: |
      MARK_a
    repo/a/x.ts: |
      x
    repo/b/GEMINI.md: |
      MARK_b
    repo/b/x.ts: |
      x
    repo/c/GEMINI.md: |
      MARK_c
    repo/c/x.ts: |
      x
    repo/d/GEMINI.md: |
      MARK_d
    repo/d/x.ts: |
      x
  attach: [repo/a/x.ts, repo/b/x.ts, repo/c/x.ts, repo/d/x.ts]
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_a, MARK_c, MARK_d]
    listed: []
    activated: []
- id: gemini-cli-documented-ignore-alone
  agent: gemini-cli
  about: With .geminiignore switched off, a further ignore file still counts, and tries to take back what git ignores.
  files:
    repo/.gemini/settings.json: |
      {"context": {"fileFiltering": {"respectGeminiIgnore": false, "customIgnoreFilePaths": [".extra"]}}}
    repo/.extra: |
      a/
      !b/
    repo/.geminiignore: |
      c/
    repo/.gitignore: |
      b/
    repo/a/GEMINI.md: |
      MARK_a
    repo/a/x.ts: |
      x
    repo/b/GEMINI.md: |
      MARK_b
    repo/b/x.ts: |
      x
    repo/c/GEMINI.md: |
      MARK_c
    repo/c/x.ts: |
      x
  attach: [repo/a/x.ts, repo/b/x.ts, repo/c/x.ts]
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_c]
    listed: []
    activated: []
- id: gemini-cli-documented-ignore-local-env
  agent: gemini-cli
  about: advanced.ignoreLocalEnv skips the project's .env, so the one in the home folder names the system prompt.
  files:
    repo/.gemini/settings.json: |
      {"advanced": {"ignoreLocalEnv": true}}
    repo/.env: |
      GEMINI_SYSTEM_MD=local.md
    home/.gemini/.env: |
      GEMINI_SYSTEM_MD=mine.md
    repo/local.md: |
      MARK_local
    repo/mine.md: |
      MARK_mine
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_mine]
    listed: []
    activated: []
- id: gemini-cli-documented-excluded-env
  agent: gemini-cli
  about: advanced.excludedEnvVars keeps a variable of the project's .env out.
  files:
    repo/.gemini/settings.json: |
      {"advanced": {"excludedEnvVars": ["GEMINI_SYSTEM_MD"]}}
    repo/.env: |
      GEMINI_SYSTEM_MD=local.md
    repo/local.md: |
      MARK_local
    repo/GEMINI.md: |
      MARK_root
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: gemini-cli-documented-trust-file-moved
  agent: gemini-cli
  about: GEMINI_CLI_TRUSTED_FOLDERS_PATH names another trust file.
  files:
    home/trust.json: |
      {"{root}/repo": "TRUST_FOLDER"}
    home/.gemini/trustedFolders.json: |
      {"{root}/repo": "DO_NOT_TRUST"}
    repo/GEMINI.md: |
      MARK_root
  env:
    GEMINI_CLI_TRUSTED_FOLDERS_PATH: '{root}/home/trust.json'
  set:
    trusted: stored
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: gemini-cli-documented-admin-keys
  agent: gemini-cli
  about: The admin switches for skills and extensions, written in a settings file.
  files:
    home/.gemini/settings.json: |
      {"admin": {"skills": {"enabled": false}, "extensions": {"enabled": false}}}
    repo/.gemini/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a does a job
      ---
      BODY_a
    home/.gemini/extensions/e/gemini-extension.json: |
      {"name": "e", "version": "1"}
    home/.gemini/extensions/e/GEMINI.md: |
      MARK_e
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_e]
    listed: [DESC_a]
    activated: []
- id: gemini-cli-documented-no-folder-tree
  agent: gemini-cli
  about: context.includeDirectoryTree is off, and loadMemoryFromIncludeDirectories is off beside an included folder.
  files:
    repo/.gemini/settings.json: |
      {"context": {"includeDirectoryTree": false, "loadMemoryFromIncludeDirectories": false, "includeDirectories": ["../other"], "discoveryMaxDirs": 1}}
    repo/GEMINI.md: |
      MARK_root
    other/GEMINI.md: |
      MARK_other
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_other, MARK_root]
    listed: []
    activated: []
- id: gemini-cli-documented-tools-excluded
  agent: gemini-cli
  about: tools.exclude removes the tools that read files, activate skills and call subagents.
  files:
    repo/.gemini/settings.json: |
      {"tools": {"exclude": ["read_file", "activate_skill", "invoke_agent"]}}
    repo/.gemini/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a does a job
      ---
      BODY_a
    repo/.gemini/agents/b.md: |
      ---
      name: b
      description: DESC_b does a job
      ---
      MARK_b
    repo/c/GEMINI.md: |
      MARK_c
    repo/c/x.ts: |
      x
  attach: [repo/c/x.ts]
  use_skills: [a]
  evidence: recorded 0.72.0
  expect:
    instructions: []
    listed: [DESC_a]
    activated: []
- id: gemini-cli-documented-tools-core
  agent: gemini-cli
  about: tools.core names the tools for subagents and reads, but not the one for skills.
  files:
    repo/.gemini/settings.json: |
      {"tools": {"core": ["invoke_agent", "ReadFileTool"]}}
    repo/.gemini/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a does a job
      ---
      BODY_a
    repo/.gemini/agents/b.md: |
      ---
      name: b
      description: DESC_b does a job
      ---
      MARK_b
    repo/c/GEMINI.md: |
      MARK_c
    repo/c/x.ts: |
      x
  attach: [repo/c/x.ts]
  use_skills: [a]
  evidence: recorded 0.72.0
  expect:
    instructions: []
    listed: [DESC_a, DESC_b]
    activated: [BODY_a]
