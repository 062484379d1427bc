- id: opencode-documented-system-folder
  agent: opencode
  about: The documents of version 2 give /etc/opencode agents and skills too.
  files:
    etc/opencode/opencode.json: |
      {"instructions": ["team.md"]}
    repo/team.md: |
      MARK_team
    etc/opencode/AGENTS.md: |
      MARK_system
    etc/opencode/agents/r.md: |
      ---
      description: DESC_r
      mode: subagent
      ---
      MARK_r
    etc/opencode/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a
      ---
      BODY_a
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_team]
    listed: []
    activated: []
- id: opencode-documented-reference-forms
  agent: opencode
  about: The singular key, reference.
  files:
    repo/opencode.json: |
      {"reference": {"old": {"path": "../other", "description": "DESC_old"}}}
    home/.config/opencode/opencode.json: |
      {"theme": "system"}
    other/a.md: |
      x
  evidence: recorded 1.19.5
  expect:
    instructions: []
    listed: [DESC_old]
    activated: []
- id: opencode-documented-reference-merge
  agent: opencode
  about: Two files describe one reference, and another is hidden.
  files:
    repo/opencode.json: |
      {"references": {"a": {"path": "../other"}, "h": {"path": "../other", "description": "DESC_hidden", "hidden": true}}}
    home/.config/opencode/opencode.json: |
      {"references": {"a": {"path": "~/x", "description": "DESC_global"}}}
    other/a.md: |
      x
  evidence: recorded 1.19.5
  expect:
    instructions: []
    listed: [DESC_hidden]
    activated: []
- id: opencode-documented-subagent-depth
  agent: opencode
  about: subagent_depth is 0.
  files:
    repo/opencode.json: |
      {"subagent_depth": 0}
    repo/.opencode/agents/r.md: |
      ---
      description: DESC_r
      mode: subagent
      ---
      MARK_r
  evidence: recorded 1.19.5
  expect:
    instructions: []
    listed: [DESC_r]
    activated: []
- id: opencode-documented-read-outside
  agent: opencode
  about: The model reads a file outside the project, in a folder whose name starts alike.
  files:
    repo/opencode.json: |
      {"permission": {"external_directory": "deny"}}
    repo/AGENTS.md: |
      MARK_root
    repo-docs/AGENTS.md: |
      MARK_docs
    repo-docs/a.txt: |
      x
  attach: [repo-docs/a.txt]
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: opencode-documented-entries-that-miss
  agent: opencode
  about: Entries with a backslash, a space, an @, another letter case and a file URL.
  files:
    repo/opencode.json: |
      {"instructions": ["docs\\a.md", " docs/b.md", "@docs/c.md", "Docs/d.md", "file://{root}/repo/docs/e.md", "/docs/f.md", "docs/g.md ", "docs/[h].md", "docs/\u00e9.md"]}
    repo/docs/a.md: |
      MARK_a
    repo/docs/b.md: |
      MARK_b
    repo/docs/c.md: |
      MARK_c
    repo/docs/d.md: |
      MARK_d
    repo/docs/e.md: |
      MARK_e
    repo/docs/f.md: |
      MARK_f
    repo/docs/g.md: |
      MARK_g
    repo/docs/[h].md: |
      MARK_h
    repo/docs/é.md: |
      MARK_accent
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_accent]
    listed: []
    activated: []
- id: opencode-documented-skill-wildcards
  agent: opencode
  about: An agent switches a group of skills off, and a tools pattern switches the task tool off.
  files:
    repo/opencode.json: |
      {"tools": {"ta*": false}, "agent": {"build": {"permission": {"skill": {"in*": "deny"}}}}}
    repo/.opencode/agents/r.md: |
      ---
      description: DESC_r
      mode: subagent
      ---
      MARK_r
    repo/.opencode/skills/inner/SKILL.md: |
      ---
      name: inner
      description: DESC_inner
      ---
      BODY_inner
    repo/.opencode/skills/open/SKILL.md: |
      ---
      name: open
      description: DESC_open
      ---
      BODY_open
  evidence: recorded 1.19.5
  expect:
    instructions: []
    listed: [DESC_open]
    activated: []
