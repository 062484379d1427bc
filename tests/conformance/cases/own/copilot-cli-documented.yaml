- id: copilot-cli-documented-ignored-locations
  agent: copilot-cli
  about: ignoredSkillsLocations names folders by an absolute path, by ~ and by a relative path.
  files:
    home/.copilot/settings.json: |
      {"ignoredSkillsLocations": ["{root}/repo/.github/skills/a", "~/.agents", ".claude/skills", "{root}/repo/.github/skills/b"]}
    repo/.github/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a does a job
      ---
      BODY_a
    repo/.github/skills/bb/SKILL.md: |
      ---
      name: bb
      description: DESC_bb does a job
      ---
      BODY_bb
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a2 does a job
      ---
      BODY_a2
    home/.agents/skills/c/SKILL.md: |
      ---
      name: c
      description: DESC_c does a job
      ---
      BODY_c
    repo/.claude/skills/d/SKILL.md: |
      ---
      name: d
      description: DESC_d does a job
      ---
      BODY_d
    repo/.claude/commands/e.md: |
      ---
      description: DESC_e
      ---
      BODY_e
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_a, DESC_bb, DESC_d, DESC_e]
    activated: []
- id: copilot-cli-documented-trusted-repo-settings
  agent: copilot-cli
  about: In a folder whose trust is stored, the repository's settings switch skills off and add folders.
  files:
    home/.copilot/config.json: |
      {"trustedFolders": ["{root}/repo"]}
    repo/.github/copilot/settings.json: |
      {"disabledSkills": ["a"], "skillDirectories": ["vendor/skills"], "agentDirectories": ["vendor/agents"], "instructionDirectories": ["vendor/rules"]}
    repo/.github/copilot/settings.local.json: |
      {"disabledSkills": ["b"]}
    repo/.github/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a does a job
      ---
      BODY_a
    repo/.github/skills/b/SKILL.md: |
      ---
      name: b
      description: DESC_b does a job
      ---
      BODY_b
    repo/.github/skills/c/SKILL.md: |
      ---
      name: c
      description: DESC_c does a job
      ---
      BODY_c
    repo/vendor/skills/d/SKILL.md: |
      ---
      name: d
      description: DESC_d does a job
      ---
      BODY_d
    repo/vendor/agents/e.agent.md: |
      ---
      name: e
      description: DESC_e does a job
      ---
      MARK_e
    repo/vendor/rules/f.instructions.md: |
      MARK_f
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_f]
    listed: [DESC_a, DESC_b, DESC_c, DESC_d, DESC_e]
    activated: []
- id: copilot-cli-documented-settings-in-config
  agent: copilot-cli
  about: Settings that are left in config.json, where older versions kept them.
  files:
    home/.copilot/config.json: |
      {"disabledSkills": ["a"], "skillDirectories": ["{root}/more"]}
    home/.copilot/settings.json: |
      {"disabledSkills": ["b"]}
    repo/.github/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a does a job
      ---
      BODY_a
    repo/.github/skills/b/SKILL.md: |
      ---
      name: b
      description: DESC_b does a job
      ---
      BODY_b
    more/c/SKILL.md: |
      ---
      name: c
      description: DESC_c does a job
      ---
      BODY_c
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_a]
    activated: []
- id: copilot-cli-documented-disabled-subagent-names
  agent: copilot-cli
  about: disabledSubagents names agents by id, by label and in another letter case; a disabled one is selected.
  files:
    home/.copilot/settings.json: |
      {"subagents": {"disabledSubagents": ["a", "Bee", "C", "d"]}}
    repo/.github/agents/a.agent.md: |
      ---
      name: Ay
      description: DESC_a does a job
      ---
      MARK_a
    repo/.github/agents/b.agent.md: |
      ---
      name: Bee
      description: DESC_b does a job
      ---
      MARK_b
    repo/.github/agents/c.agent.md: |
      ---
      name: c
      description: DESC_c does a job
      ---
      MARK_c
    repo/.github/agents/d.agent.md: |
      ---
      name: d
      description: DESC_d does a job
      ---
      MARK_d
  set:
    agent: d
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_d]
    listed: [DESC_a, DESC_c]
    activated: []
- id: copilot-cli-documented-preload-corners
  agent: copilot-cli
  about: The selected agent preloads a hidden, a disabled, a missing and a repeated skill, a command, and one in
    another letter case.
  files:
    home/.copilot/settings.json: |
      {"disabledSkills": ["b"]}
    repo/.github/agents/p.agent.md: |
      ---
      name: p
      description: DESC_p does a job
      skills: [a, b, nothing, c, c, D, e]
      ---
      MARK_p
    repo/.github/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a does a job
      disable-model-invocation: true
      ---
      BODY_a
    repo/.github/skills/b/SKILL.md: |
      ---
      name: b
      description: DESC_b does a job
      ---
      BODY_b
    repo/.github/skills/c/SKILL.md: |
      ---
      name: c
      description: DESC_c does a job
      ---
      BODY_c
    repo/.github/skills/d/SKILL.md: |
      ---
      name: d
      description: DESC_d does a job
      ---
      BODY_d
    repo/.claude/commands/e.md: |
      ---
      description: DESC_e
      ---
      BODY_e
  set:
    agent: p
  use_skills: [c]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_p]
    listed: [DESC_c, DESC_d, DESC_e, DESC_p]
    activated: [BODY_a, BODY_c, BODY_c, BODY_c, BODY_d, BODY_e]
- id: copilot-cli-documented-agent-key-types
  agent: copilot-cli
  about: Agents whose skills, model, tools and other keys have unexpected types.
  files:
    repo/.github/agents/a.agent.md: |
      ---
      name: a
      description: DESC_a does a job
      skills: s
      ---
      MARK_a
    repo/.github/agents/b.agent.md: |
      ---
      name: b
      description: DESC_b does a job
      skills:
      ---
      MARK_b
    repo/.github/agents/c.agent.md: |
      ---
      name: c
      description: DESC_c does a job
      tools: []
      ---
      MARK_c
    repo/.github/agents/d.agent.md: |
      ---
      name: d
      description: DESC_d does a job
      model: 4
      ---
      MARK_d
    repo/.github/agents/e.agent.md: |
      ---
      name: e
      description: DESC_e does a job
      infer:
      ---
      MARK_e
    repo/.github/agents/f.agent.md: |
      ---
      name: f
      description: DESC_f does a job
      user-invocable:
      ---
      MARK_f
    repo/.github/agents/g.agent.md: |
      ---
      name: g
      description: DESC_g does a job
      disable-model-invocation:
      ---
      MARK_g
    repo/.github/agents/h.agent.md: |
      ---
      name: h
      description: DESC_h does a job
      tools: ''
      ---
      MARK_h
    repo/.github/agents/i.agent.md: |
      ---
      name: i
      description: DESC_i does a job
      skills: [1]
      ---
      MARK_i
    repo/.github/agents/j.agent.md: |
      ---
      name: j
      description: DESC_j does a job
      mcp-servers: x
      ---
      MARK_j
    repo/.github/agents/k.agent.md: |
      ---
      name: k
      description: DESC_k does a job
      tools: [1]
      ---
      MARK_k
    repo/.github/agents/l.agent.md: |
      ---
      name:
      description: DESC_l
      ---
      MARK_l
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_c, DESC_h]
    activated: []
- id: copilot-cli-documented-import-breaks
  agent: copilot-cli
  about: Imports with a space, an escaped space, emphasis, curly quotes and full-width punctuation.
  files:
    repo/AGENTS.md: |
      MARK_root
      @my a.md
      @my\ b.md
      **@c.md**
      “@d.md”
      @e.md。
      _@f.md_
      @"my g.md"
      @ h.md
      @docs\i.md
    repo/my a.md: |
      MARK_a
    repo/my b.md: |
      MARK_b
    repo/c.md: |
      MARK_c
    repo/d.md: |
      MARK_d
    repo/e.md: |
      MARK_e
    repo/f.md: |
      MARK_f
    repo/my g.md: |
      MARK_g
    repo/h.md: |
      MARK_h
    repo/docs/i.md: |
      MARK_i
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: copilot-cli-documented-repo-folders-order
  agent: copilot-cli
  about: Started in a package, the repository's further folders against the usual ones and the user's.
  files:
    repo/.github/copilot/settings.json: |
      {"skillDirectories": ["vendor/skills"], "agentDirectories": ["vendor/agents"], "instructionDirectories": ["vendor/rules"]}
    repo/vendor/skills/d/SKILL.md: |
      ---
      name: d
      description: DESC_d does a job
      ---
      BODY_d
    repo/vendor/agents/e.agent.md: |
      ---
      name: e
      description: DESC_e does a job
      ---
      MARK_e
    repo/vendor/rules/f.instructions.md: |
      MARK_f
    repo/.github/skills/d2/SKILL.md: |
      ---
      name: d
      description: DESC_d2 does a job
      ---
      BODY_d2
    repo/vendor/skills/g/SKILL.md: |
      ---
      name: g
      description: DESC_g does a job
      ---
      BODY_g
    home/.copilot/skills/g/SKILL.md: |
      ---
      name: g
      description: DESC_g2 does a job
      ---
      BODY_g2
    repo/.claude/agents/e.md: |
      ---
      name: e2
      description: DESC_e2 does a job
      ---
      MARK_e2
    repo/vendor/agents/sub/h.md: |
      ---
      name: h
      description: DESC_h does a job
      ---
      MARK_h
    repo/.claude/rules/i.md: |
      MARK_i
    repo/web/.claude/rules/j.md: |
      MARK_j
    home/x/k.instructions.md: |
      MARK_k
    repo/vendor/rules/plain.md: |
      MARK_plain
    repo/vendor/rules/AGENTS.md: |
      MARK_agents
    repo/vendor/rules/sub/s.instructions.md: |
      ---
      applyTo: web/*.ts
      description: DESC_s
      ---
      MARK_s
    repo/web/a.ts: |
      x
  cwd: repo/web
  attach: [repo/web/a.ts]
  env:
    COPILOT_CUSTOM_INSTRUCTIONS_DIRS: '{root}/home/x'
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_i, MARK_j, MARK_k, MARK_f, MARK_s]
    listed: [DESC_d2, DESC_e2, DESC_g, DESC_h, DESC_s]
    activated: []
- id: copilot-cli-documented-repo-folders-untrusted
  agent: copilot-cli
  about: The repository's further folders, where the folder is not trusted.
  files:
    repo/.github/copilot/settings.json: |
      {"skillDirectories": ["vendor/skills"], "agentDirectories": ["vendor/agents"], "instructionDirectories": ["vendor/rules"]}
    repo/vendor/skills/d/SKILL.md: |
      ---
      name: d
      description: DESC_d does a job
      ---
      BODY_d
    repo/vendor/agents/e.agent.md: |
      ---
      name: e
      description: DESC_e does a job
      ---
      MARK_e
    repo/vendor/rules/f.instructions.md: |
      MARK_f
  set:
    trust-folder: 'false'
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: []
    activated: []
- id: copilot-cli-documented-repo-folders-local
  agent: copilot-cli
  about: The local settings replace one list; others name an absolute path, a path out of the repository, and a
    good one.
  files:
    repo/.github/copilot/settings.json: |
      {"skillDirectories": ["vendor/skills"], "agentDirectories": ["vendor/agents"], "instructionDirectories": ["vendor/rules"]}
    repo/vendor/skills/d/SKILL.md: |
      ---
      name: d
      description: DESC_d does a job
      ---
      BODY_d
    repo/vendor/agents/e.agent.md: |
      ---
      name: e
      description: DESC_e does a job
      ---
      MARK_e
    repo/vendor/rules/f.instructions.md: |
      MARK_f
    repo/.github/copilot/settings.local.json: |
      {"skillDirectories": ["{root}/repo/abs", "../out", "./mine/"], "agentDirectories": []}
    repo/abs/a/SKILL.md: |
      ---
      name: a
      description: DESC_a does a job
      ---
      BODY_a
    out/b/SKILL.md: |
      ---
      name: b
      description: DESC_b does a job
      ---
      BODY_b
    repo/mine/c/SKILL.md: |
      ---
      name: c
      description: DESC_c does a job
      ---
      BODY_c
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_f]
    listed: [DESC_c]
    activated: []
- id: copilot-cli-documented-ignored-sources
  agent: copilot-cli
  about: ignoredSkillsLocations names whole folders of skills and of commands.
  files:
    home/.copilot/settings.json: |
      {"ignoredSkillsLocations": ["{root}/repo/.github/skills/", "{root}/repo/.claude", "{root}/more"], "skillDirectories": ["{root}/more"]}
    repo/.github/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a does a job
      ---
      BODY_a
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a2 does a job
      ---
      BODY_a2
    more/c/SKILL.md: |
      ---
      name: c
      description: DESC_c does a job
      ---
      BODY_c
    repo/.claude/skills/d/SKILL.md: |
      ---
      name: d
      description: DESC_d does a job
      ---
      BODY_d
    repo/.claude/commands/e.md: |
      ---
      description: DESC_e
      ---
      BODY_e
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_a2, DESC_e]
    activated: []
- id: copilot-cli-documented-repo-rules-no-row
  agent: copilot-cli
  about: Started at the root, a scoped rule in a folder of instructionDirectories beside one in the usual folder.
  files:
    repo/.github/copilot/settings.json: |
      {"instructionDirectories": ["vendor"]}
    repo/vendor/a.instructions.md: |
      ---
      applyTo: src/**
      description: DESC_a
      ---
      MARK_a
    repo/.github/instructions/b.instructions.md: |
      ---
      applyTo: src/**
      description: DESC_b
      ---
      MARK_b
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_b]
    activated: []
