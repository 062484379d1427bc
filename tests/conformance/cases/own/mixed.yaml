- id: claude-code-own-mixed-6
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: |
      MARK_m1
      @{root}/d0.md
      @{root}/repo/q/d5.md
    repo/d1.md: ''
    repo/p/d2.md: |
      MARK_m2
      @{root}/d0.md
      @{root}/repo/p/a/d3.md
    repo/p/a/d3.md: |
      MARK_m3
    repo/p/a/b/d4.md: |
      ---
      paths: p/a/*.ts
      ---
      MARK_same
    repo/q/d5.md: |
      MARK_m4
      @{root}/repo/p/a/d3.md
      @{root}/repo/q/d5.md
    repo/.claude/AGENTS.md: |
      MARK_m5
      @{root}/repo/d1.md
    repo/p/AGENTS.md: |
      MARK_m6
    repo/p/a/b/AGENTS.md: |
      MARK_m7
      @{root}/repo/p/a/b/AGENTS.md
      @{root}/repo/p/a/b/AGENTS.md
    repo/p/a/b/.claude/AGENTS.md:
      symlink: '{root}/repo/.claude/AGENTS.md'
    repo/q/.claude/AGENTS.md: |
      MARK_m8
      @{root}/repo/p/d2.md
    repo/.claude/rules/r.md: |
      ---
      paths: p/a/*.ts
      ---
    repo/p/a/.claude/rules/r.md: |
      ---
      paths: /f.ts
      ---
      MARK_m9
      @{root}/repo/p/a/b/AGENTS.md
      @{root}/repo/p/a/b/d4.md
    repo/p/a/b/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m10
      ---
      MARK_m10
    repo/q/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m11
      ---
      MARK_m11
    home/.claude/settings.json: '{}'
    home/.claude.json: '{"projects": {"{root}/repo": {"hasClaudeMdExternalIncludesApproved": true}}}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo/p
  attach: [repo/g.py, repo/p/a/b/g.py, repo/p/g.py]
  use_skills: []
  message: see @../q/f.ts
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_m5, MARK_m6, MARK_m7, MARK_m7]
    listed: []
    activated: []
- id: claude-code-own-mixed-14
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: |
      MARK_m1
    repo/d1.md: |
      MARK_m2
    repo/p/d2.md: |
      ---
      paths: a/**
      ---
      MARK_m3
      @{root}/repo/p/a/d3.md
    repo/p/a/d3.md: |
      MARK_same
    repo/p/a/b/d4.md: |
      MARK_m4
    repo/q/d5.md: |
      MARK_m5
      @{root}/repo/.claude/AGENTS.md
    repo/p/a/CLAUDE.local.md: |
      MARK_m6
      @{root}/repo/.claude/AGENTS.md
    repo/p/a/b/CLAUDE.md: |
      MARK_m7
      @{root}/repo/.claude/AGENTS.md
    AGENTS.md: |
      MARK_m8
      @{root}/repo/p/d2.md
    repo/.claude/AGENTS.md: |
      MARK_m9
      @{root}/d0.md
    repo/p/.claude/AGENTS.md: |
      MARK_m10
    repo/p/a/AGENTS.md: |
      MARK_m11
      @{root}/repo/q/d5.md
    repo/p/a/.claude/AGENTS.md: |
      ---
      paths: b/*
      ---
      MARK_same
    repo/p/a/b/AGENTS.md:
      symlink: '{root}/d0.md'
    repo/p/a/.claude/rules/r.md: |
      ---
      paths: b/*
      ---
      MARK_m12
      @{root}/repo/p/.claude/AGENTS.md
    home/.claude/rules/r.md:
      symlink: '{root}/repo/p/d2.md'
    repo/.claude/commands/s.md: |
      ---
      description: DESC_m13
      ---
      BODY_m13
    repo/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m14
      ---
      MARK_m14
    repo/p/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m15
      ---
      BODY_m15
    repo/p/.claude/commands/t.md: |
      ---
      description: DESC_m16
      ---
      BODY_m16
    repo/p/a/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m17
      ---
      BODY_m17
    repo/q/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m18
      paths: /f.ts
      ---
      BODY_m18
    repo/q/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m19
      ---
      BODY_m19
    home/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m20
      paths: b/*
      ---
      BODY_m20
    home/.claude/settings.json: '{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}'
    home/.claude.json: '{"projects": {"{root}/repo": {"hasClaudeMdExternalIncludesApproved": true}}}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo
  attach: [repo/f.ts]
  use_skills: [t, u]
  message: see @p/f.ts
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_m10, MARK_same, MARK_m8, MARK_m3, MARK_m9, MARK_m1]
    listed: [DESC_m13, DESC_m14, DESC_m15]
    activated: []
- id: claude-code-own-mixed-22
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: |
      MARK_m1
    repo/d1.md: |
      MARK_m2
      @{root}/repo/p/d2.md
    repo/p/d2.md: |
      MARK_m3
      @{root}/AGENTS.md
    repo/p/a/d3.md: |
      ---
      paths: repo/**
      ---
      MARK_m4
      @{root}/repo/q/d5.md
    repo/p/a/b/d4.md: |
      MARK_m5
      @{root}/repo/p/a/.claude/rules/r.md
      @{root}/.claude/AGENTS.md
    repo/q/d5.md: |
      MARK_same
    AGENTS.md: |
      MARK_m6
      @{root}/repo/d1.md
    .claude/AGENTS.md: |
      MARK_same
    repo/q/AGENTS.md: |
      MARK_m7
      @{root}/repo/q/d5.md
    home/.claude/CLAUDE.md: |
      MARK_same
    repo/p/a/.claude/rules/r.md: |
      ---
      paths: '*.py'
      ---
      MARK_m8
    home/.claude/rules/r.md: |
      ---
      paths: a/**
      ---
      MARK_m9
    repo/p/a/.claude/commands/t.md: |
      ---
      description: DESC_m10
      ---
      BODY_m10
    repo/p/a/b/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m11
      name: u
      ---
      BODY_m11
    repo/p/a/b/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m12
      ---
      MARK_m12
    repo/q/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m13
      disable-model-invocation: true
      ---
      BODY_m13
    home/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m14
      ---
      BODY_m14
    home/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m15
      ---
      MARK_m15
    home/.claude/settings.json: '{"permissions": {"deny": ["Read(a/b/**)"]}}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo
  attach: [repo/p/a/b/f.ts, repo/f.ts, repo/q/g.py]
  use_skills: [u]
  message: see @p/g.py
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_same, MARK_m6, MARK_m2, MARK_m3, MARK_same, MARK_m9, MARK_m7]
    listed: [DESC_m11, DESC_m11, DESC_m14, DESC_m15]
    activated: []
- id: claude-code-own-mixed-43
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: |
      MARK_m1
    repo/d1.md: |
      MARK_m2
      @{root}/repo/p/a/b/d4.md
    repo/p/d2.md: |
      MARK_same
    repo/p/a/d3.md: |
      MARK_m3
    repo/p/a/b/d4.md: |
      ---
      paths: repo/**
      ---
      MARK_m4
    repo/q/d5.md: |
      MARK_m5
    repo/p/.claude/CLAUDE.md: |
      MARK_same
    AGENTS.md:
      symlink: '{root}/repo/d1.md'
    repo/p/a/b/AGENTS.md: |
      MARK_m6
    repo/p/a/b/.claude/AGENTS.md: |
      MARK_m7
      @{root}/repo/p/a/b/AGENTS.md
    home/.claude/CLAUDE.md:
      symlink: '{root}/repo/d1.md'
    repo/p/.claude/rules/r.md: |
      MARK_m8
    repo/p/a/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m9
      name: u
      ---
      BODY_m9
    repo/p/a/b/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m10
      ---
      MARK_m10
    repo/q/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m11
      name: u
      ---
      BODY_m11
    repo/q/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m12
      ---
      BODY_m12
    repo/q/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m13
      ---
      MARK_m13
    home/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m14
      paths: /f.ts
      ---
      BODY_m14
    home/.claude/commands/t.md: |
      ---
      description: DESC_m15
      ---
      BODY_m15
    home/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m16
      ---
      MARK_m16
    home/.claude/settings.json: '{}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo
  attach: [repo/p/g.py, repo/p/f.ts]
  use_skills: ['a:s']
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_m2, MARK_m4, MARK_m2, MARK_same, MARK_m8]
    listed: [DESC_m15, DESC_m16]
    activated: []
- id: claude-code-own-mixed-52
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: ''
    repo/d1.md: ''
    repo/p/d2.md: ''
    repo/p/a/d3.md: |
      MARK_m1
      @{root}/d0.md
    repo/p/a/b/d4.md: |
      MARK_same
    repo/q/d5.md: |
      MARK_m2
      @{root}/repo/p/a/b/d4.md
    repo/AGENTS.md: |
      MARK_m3
      @{root}/repo/.claude/rules/r.md
    repo/.claude/AGENTS.md: ''
    repo/p/a/AGENTS.md: |
      MARK_m4
    repo/q/AGENTS.md: |
      MARK_m5
    repo/.claude/rules/r.md: |
      ---
      paths: '**/*.ts'
      ---
      MARK_m6
    repo/p/.claude/rules/r.md: |
      ---
      paths: '*.py'
      ---
      MARK_m7
    repo/p/a/b/.claude/rules/r.md: |
      ---
      paths: p/**
      ---
      MARK_m8
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m9
      ---
      BODY_m9
    repo/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m10
      ---
      MARK_m10
    repo/p/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m11
      ---
      MARK_m11
    repo/p/a/.claude/commands/s.md: |
      ---
      description: DESC_m12
      ---
      BODY_m12
    repo/p/a/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m13
      ---
      BODY_m13
    repo/q/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m14
      ---
      BODY_m14
    repo/q/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m15
      name: u
      ---
      BODY_m15
    home/.claude/commands/s.md: |
      ---
      description: DESC_m16
      ---
      BODY_m16
    home/.claude/settings.json: '{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo
  attach: []
  use_skills: [u, 'a:s']
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_m3, MARK_m6]
    listed: [DESC_m10, DESC_m9]
    activated: []
- id: claude-code-own-mixed-56
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: |
      ---
      paths: [q, 'a/b']
      ---
      MARK_m1
    repo/d1.md: |
      MARK_m2
      @{root}/repo/q/d5.md
    repo/p/d2.md: |
      ---
      paths: '*.py'
      ---
      MARK_m3
      @{root}/repo/p/a/b/AGENTS.md
      @{root}/home/.claude/CLAUDE.md
    repo/p/a/d3.md: |
      MARK_m4
    repo/p/a/b/d4.md: |
      MARK_same
    repo/q/d5.md: |
      ---
      paths: b/*
      ---
      MARK_same
    .claude/AGENTS.md: |
      ---
      paths: b/*
      ---
      MARK_m5
    repo/p/a/AGENTS.md: |
      MARK_m6
      @{root}/repo/d1.md
    repo/p/a/b/AGENTS.md: |
      MARK_m7
      @{root}/repo/p/a/d3.md
      @{root}/repo/q/.claude/rules/r.md
    repo/p/a/b/.claude/AGENTS.md: |
      MARK_m8
    repo/q/.claude/AGENTS.md: |
      MARK_m9
      @{root}/repo/p/a/b/d4.md
      @{root}/repo/q/.claude/AGENTS.md
    home/.claude/CLAUDE.md:
      symlink: '{root}/repo/q/.claude/AGENTS.md'
    repo/p/.claude/rules/r.md: |
      ---
      paths: p/**
      ---
      MARK_m10
      @{root}/repo/p/a/d3.md
    repo/q/.claude/rules/r.md: |
      MARK_m11
      @{root}/repo/p/a/d3.md
      @{root}/.claude/AGENTS.md
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m12
      ---
      BODY_m12
    repo/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m13
      ---
      BODY_m13
    repo/p/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m14
      ---
      BODY_m14
    repo/p/a/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m15
      name: u
      ---
      BODY_m15
    repo/p/a/b/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m16
      paths: repo/**
      ---
      BODY_m16
    home/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m17
      ---
      MARK_m17
    home/.claude/settings.json: '{}'
    home/.claude.json: '{"projects": {"{root}/repo": {"hasClaudeMdExternalIncludesApproved": true}}}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo/p
  attach: [repo/g.py, repo/p/a/b/f.ts, repo/f.ts]
  use_skills: [u]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_m9, MARK_same, MARK_m5, MARK_m4, MARK_m6, MARK_m2, MARK_same, MARK_m7, MARK_m11, MARK_m8]
    listed: [DESC_m12, DESC_m14, DESC_m15, DESC_m16, DESC_m17]
    activated: []
- id: claude-code-own-mixed-71
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: |
      MARK_m1
      @{root}/repo/p/CLAUDE.local.md
    repo/d1.md: |
      MARK_m2
      @{root}/repo/p/a/d3.md
    repo/p/d2.md: |
      MARK_m3
      @{root}/d0.md
      @{root}/repo/q/d5.md
    repo/p/a/d3.md: ''
    repo/p/a/b/d4.md: |
      ---
      paths: '*.py'
      ---
      MARK_m4
      @{root}/repo/p/d2.md
      @{root}/repo/p/a/b/.claude/AGENTS.md
    repo/q/d5.md: |
      MARK_m5
    .claude/CLAUDE.md: |
      MARK_m6
      @{root}/repo/p/a/.claude/rules/r.md
      @{root}/repo/p/a/d3.md
    repo/p/CLAUDE.md: |
      MARK_m7
    repo/p/.claude/CLAUDE.md: |
      MARK_m8
      @{root}/repo/p/d2.md
      @{root}/d0.md
    repo/p/CLAUDE.local.md: |
      MARK_m9
      @{root}/repo/p/a/.claude/rules/r.md
    repo/p/a/CLAUDE.md: |
      MARK_m10
      @{root}/repo/p/CLAUDE.local.md
      @{root}/repo/q/CLAUDE.md
    repo/q/CLAUDE.md: |
      MARK_m11
      @{root}/d0.md
    repo/q/CLAUDE.local.md: |
      MARK_same
    .claude/AGENTS.md: |
      MARK_m12
      @{root}/.claude/AGENTS.md
    repo/AGENTS.md: |
      MARK_m13
      @{root}/repo/q/CLAUDE.md
      @{root}/repo/p/.claude/rules/r.md
    repo/p/a/b/AGENTS.md: |
      MARK_m14
    repo/p/a/b/.claude/AGENTS.md: |
      MARK_m15
      @{root}/repo/p/a/CLAUDE.md
      @{root}/.claude/rules/r.md
    repo/q/AGENTS.md:
      symlink: '{root}/repo/p/.claude/CLAUDE.md'
    .claude/rules/r.md: |
      ---
      paths: a/**
      ---
      MARK_m16
      @{root}/repo/p/a/b/AGENTS.md
    repo/.claude/rules/r.md: |
      ---
      paths: p/**
      ---
      MARK_m17
      @{root}/repo/p/CLAUDE.local.md
      @{root}/repo/p/d2.md
    repo/p/.claude/rules/r.md: |
      ---
      paths: [q, 'a/b']
      ---
      MARK_m18
      @{root}/repo/.claude/rules/r.md
      @{root}/repo/p/a/b/.claude/rules/r.md
    repo/p/a/.claude/rules/r.md: |
      ---
      paths: [q, 'a/b']
      ---
      MARK_same
    repo/p/a/b/.claude/rules/r.md: |
      ---
      paths: '**/*.ts'
      ---
      MARK_m19
    repo/q/.claude/rules/r.md: |
      MARK_m20
    home/.claude/rules/r.md: |
      MARK_m21
    repo/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m22
      ---
      BODY_m22
    repo/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m23
      ---
      MARK_m23
    repo/p/a/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m24
      ---
      BODY_m24
    repo/p/a/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m25
      ---
      MARK_m25
    repo/q/.claude/commands/s.md: |
      ---
      description: DESC_m26
      ---
      BODY_m26
    home/.claude/settings.json: '{"claudeMdExcludes": ["{root}/repo/p/CLAUDE.local.md"]}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo
  attach: [repo/p/g.py, repo/q/f.ts]
  use_skills: [t]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_m21, MARK_m6, MARK_same, MARK_m14, MARK_m3, MARK_m5, MARK_m7, MARK_m8, MARK_m11, MARK_same,
      MARK_m20]
    listed: [DESC_m22, DESC_m23]
    activated: [BODY_m22]
- id: claude-code-own-mixed-90
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: |
      MARK_m1
      @{root}/repo/p/a/b/d4.md
    repo/d1.md: |
      MARK_m2
      @{root}/repo/q/d5.md
    repo/p/d2.md: |
      MARK_m3
      @{root}/repo/q/.claude/AGENTS.md
    repo/p/a/d3.md: |
      MARK_m4
      @{root}/AGENTS.md
    repo/p/a/b/d4.md: |
      MARK_m5
    repo/q/d5.md: |
      MARK_m6
      @{root}/repo/p/a/.claude/CLAUDE.md
    CLAUDE.md: |
      MARK_m7
      @{root}/d0.md
    repo/p/a/.claude/CLAUDE.md: |
      MARK_m8
    repo/p/a/b/CLAUDE.md: |
      MARK_m9
    AGENTS.md: |
      MARK_m10
    repo/AGENTS.md: |
      MARK_m11
      @{root}/repo/p/a/d3.md
    repo/p/AGENTS.md: |
      MARK_same
    repo/p/a/.claude/AGENTS.md: |
      MARK_m12
    repo/p/a/b/AGENTS.md: |
      MARK_m13
      @{root}/repo/p/a/b/AGENTS.md
      @{root}/repo/p/a/.claude/rules/r.md
    repo/q/AGENTS.md: ''
    repo/q/.claude/AGENTS.md: |
      ---
      paths: p/a/*.ts
      ---
    repo/p/a/.claude/rules/r.md: |
      ---
      paths: '*.py'
      ---
      MARK_m14
      @{root}/repo/q/AGENTS.md
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m15
      paths: p/**
      ---
      BODY_m15
    repo/p/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m16
      ---
      BODY_m16
    repo/p/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m17
      name: u
      ---
      BODY_m17
    repo/p/a/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m18
      paths: b/*
      ---
      BODY_m18
    repo/p/a/b/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m19
      paths: p/a/*.ts
      ---
      BODY_m19
    repo/q/.claude/commands/s.md: |
      ---
      description: DESC_m20
      ---
      BODY_m20
    home/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m21
      ---
      BODY_m21
    home/.claude/settings.json: '{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}},
      "claudeMdExcludes": ["{root}/repo/p/a/.claude/AGENTS.md"]}'
    home/.claude.json: '{"projects": {"{root}/repo": {"hasClaudeMdExternalIncludesApproved": true}}}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo
  attach: [repo/q/f.ts, repo/p/a/g.py]
  use_skills: [u, t]
  message: see @p/a/b/g.py
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_same, MARK_m13, MARK_m14, MARK_m8, MARK_m14, MARK_m9, MARK_m7, MARK_m1, MARK_m5, MARK_m10,
      MARK_m11, MARK_m4]
    listed: [DESC_m16, DESC_m17, DESC_m18, DESC_m19, DESC_m21]
    activated: []
- id: claude-code-own-mixed-97
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: |
      MARK_same
    repo/d1.md: |
      MARK_m1
    repo/p/d2.md: |
      ---
      paths: [q, 'a/b']
      ---
      MARK_m2
      @{root}/repo/AGENTS.md
      @{root}/d0.md
    repo/p/a/d3.md: |
      ---
      paths: '**/*.ts'
      ---
    repo/p/a/b/d4.md: |
      MARK_m3
      @{root}/repo/q/.claude/rules/r.md
      @{root}/repo/.claude/rules/r.md
    repo/q/d5.md: |
      MARK_m4
      @{root}/repo/p/a/.claude/CLAUDE.md
      @{root}/repo/p/a/.claude/CLAUDE.md
    repo/p/CLAUDE.md: |
      MARK_m5
      @{root}/repo/.claude/rules/r.md
    repo/p/a/.claude/CLAUDE.md:
      symlink: '{root}/repo/d1.md'
    AGENTS.md: |
      ---
      paths: repo/**
      ---
      MARK_m6
    repo/AGENTS.md: |
      MARK_m7
    repo/p/AGENTS.md: |
      ---
      paths: b/*
      ---
      MARK_m8
    repo/p/a/AGENTS.md: |
      MARK_m9
    repo/p/a/.claude/AGENTS.md: ''
    repo/.claude/rules/r.md: |
      ---
      paths: repo/**
      ---
      MARK_m10
      @{root}/repo/p/d2.md
    repo/p/.claude/rules/r.md:
      symlink: '{root}/repo/p/d2.md'
    repo/q/.claude/rules/r.md: |
      ---
      paths: [q, 'a/b']
      ---
      MARK_same
    home/.claude/rules/r.md: |
      ---
      paths: b/*
      ---
      MARK_m11
    repo/.claude/commands/t.md: |
      ---
      description: DESC_m12
      ---
      BODY_m12
    repo/p/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m13
      ---
      MARK_m13
    repo/p/a/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m14
      disable-model-invocation: true
      ---
      BODY_m14
    repo/p/a/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m15
      ---
      MARK_m15
    repo/p/a/b/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m16
      paths: p/**
      ---
      BODY_m16
    home/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m17
      paths: '**/*.ts'
      ---
      BODY_m17
    home/.claude/settings.json: '{}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo
  attach: [repo/p/a/b/f.ts, repo/q/g.py]
  use_skills: ['p:t']
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_m6, MARK_m7, MARK_m5, MARK_m10, MARK_m2, MARK_m1]
    listed: [DESC_m12, DESC_m16, DESC_m17]
    activated: []
- id: claude-code-own-mixed-1130
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: |
      ---
      paths: repo/**
      ---
      MARK_m1
      @{root}/repo/d1.md
    repo/d1.md: |
      MARK_m2
    repo/p/d2.md: |
      MARK_m3
    repo/p/a/d3.md: |
      MARK_m4
      @{root}/repo/p/a/d3.md
    repo/p/a/b/d4.md: |
      MARK_same
    repo/q/d5.md: |
      MARK_m5
      @{root}/repo/p/a/b/d4.md
    repo/q/.claude/CLAUDE.md:
      symlink: '{root}/repo/p/d2.md'
    repo/AGENTS.md: |
      MARK_m6
      @{root}/repo/q/d5.md
      @{root}/repo/q/AGENTS.md
    repo/.claude/AGENTS.md: |
      MARK_m7
    repo/p/a/AGENTS.md: |
      MARK_m8
      @{root}/repo/d1.md
    repo/q/AGENTS.md: |
      MARK_m9
    repo/q/.claude/AGENTS.md: |
      MARK_m10
      @{root}/repo/p/a/b/d4.md
    .claude/rules/r.md: |
      ---
      paths: '*.py'
      ---
      MARK_m11
    repo/p/.claude/rules/r.md: |
      ---
      paths: [q, 'a/b']
      ---
      MARK_m12
      @{root}/repo/p/.claude/rules/r.md
    repo/p/a/b/.claude/rules/r.md: |
      MARK_m13
      @{root}/repo/q/.claude/CLAUDE.md
    home/.claude/rules/r.md:
      symlink: '{root}/repo/p/a/b/d4.md'
    repo/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m14
      name: u
      ---
      BODY_m14
    repo/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m15
      ---
      MARK_m15
    repo/p/.claude/commands/s.md: |
      ---
      description: DESC_m16
      ---
      BODY_m16
    repo/p/a/b/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m17
      ---
      BODY_m17
    repo/p/a/b/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m18
      ---
      MARK_m18
    repo/q/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m19
      ---
      BODY_m19
    repo/q/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m20
      ---
      MARK_m20
    home/.claude/settings.json: '{}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo/p
  attach: [repo/p/a/b/g.py, repo/p/a/g.py]
  use_skills: []
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_same, MARK_m6, MARK_m7, MARK_m13, MARK_m11, MARK_m12, MARK_m8]
    listed: [DESC_m14, DESC_m15, DESC_m16, DESC_m17]
    activated: []
- id: claude-code-own-mixed-1141
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: |
      MARK_m1
      @{root}/repo/d1.md
    repo/d1.md: |
      ---
      paths: p/a/*.ts
      ---
      MARK_m2
    repo/p/d2.md: |
      MARK_m3
      @{root}/repo/p/a/b/d4.md
    repo/p/a/d3.md: |
      MARK_m4
    repo/p/a/b/d4.md: |
      MARK_m5
    repo/q/d5.md: |
      MARK_m6
    AGENTS.md: |
      MARK_m7
      @{root}/home/.claude/rules/r.md
    repo/p/a/AGENTS.md: |
      MARK_m8
      @{root}/repo/p/a/d3.md
    repo/q/AGENTS.md: |
      MARK_m9
      @{root}/repo/p/d2.md
      @{root}/d0.md
    repo/q/.claude/AGENTS.md: |
      MARK_same
    .claude/rules/r.md: |
      ---
      paths: p/a/*.ts
      ---
      MARK_m10
      @{root}/repo/q/.claude/AGENTS.md
      @{root}/repo/p/a/d3.md
    home/.claude/rules/r.md:
      symlink: '{root}/repo/p/a/d3.md'
    repo/p/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m11
      ---
      BODY_m11
    repo/p/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m12
      ---
      MARK_m12
    home/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m13
      ---
      BODY_m13
    home/.claude/settings.json: '{}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo
  attach: []
  use_skills: []
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_m4, MARK_same, MARK_m7]
    listed: [DESC_m13]
    activated: []
- id: claude-code-own-mixed-1154
  agent: claude-code
  about: A generated layout that mixes imports, links, rules, AGENTS.md, skills and settings.
  files:
    d0.md: |
      MARK_m1
    repo/d1.md: |
      MARK_m2
    repo/p/d2.md: |
      MARK_m3
      @{root}/repo/q/d5.md
    repo/p/a/d3.md: |
      MARK_m4
    repo/p/a/b/d4.md: |
      MARK_m5
      @{root}/repo/d1.md
    repo/q/d5.md: |
      MARK_m6
      @{root}/d0.md
    repo/AGENTS.md: |
      MARK_m7
      @{root}/repo/q/d5.md
      @{root}/repo/d1.md
    repo/p/a/b/AGENTS.md: |
      MARK_m8
      @{root}/repo/p/a/b/d4.md
    repo/q/AGENTS.md: |
      MARK_m9
    repo/q/.claude/AGENTS.md: |
      MARK_same
    home/.claude/CLAUDE.md: |
      MARK_m10
      @{root}/d0.md
      @{root}/repo/q/d5.md
    .claude/rules/r.md: |
      ---
      paths: repo/**
      ---
      MARK_m11
    repo/p/a/.claude/rules/r.md: |
      MARK_m12
      @{root}/repo/p/a/b/AGENTS.md
      @{root}/d0.md
    repo/p/a/b/.claude/rules/r.md: |
      ---
      paths: '*.py'
      ---
      MARK_m13
      @{root}/repo/q/d5.md
    repo/q/.claude/rules/r.md: |
      ---
      paths: p/a/*.ts
      ---
      MARK_m14
      @{root}/repo/p/a/b/.claude/rules/r.md
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m15
      ---
      BODY_m15
    repo/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m16
      disable-model-invocation: true
      ---
      BODY_m16
    repo/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m17
      ---
      MARK_m17
    repo/p/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m18
      ---
      MARK_m18
    repo/p/a/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_m19
      paths: '*.py'
      ---
      BODY_m19
    repo/p/a/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m20
      ---
      BODY_m20
    repo/p/a/b/.claude/agents/g.md: |
      ---
      name: g
      description: DESC_m21
      ---
      MARK_m21
    home/.claude/skills/t/SKILL.md: |
      ---
      description: DESC_m22
      paths: a/**
      ---
      BODY_m22
    home/.claude/settings.json: '{}'
    repo/f.ts: |
      x
    repo/g.py: |
      x
    repo/p/f.ts: |
      x
    repo/p/g.py: |
      x
    repo/p/a/f.ts: |
      x
    repo/p/a/g.py: |
      x
    repo/p/a/b/f.ts: |
      x
    repo/p/a/b/g.py: |
      x
    repo/q/f.ts: |
      x
    repo/q/g.py: |
      x
  cwd: repo/p
  attach: [repo/q/g.py, repo/p/a/b/f.ts]
  use_skills: [t, 'p:t']
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_m10, MARK_m1, MARK_m6, MARK_m7, MARK_m12, MARK_m8, MARK_m5, MARK_m11, MARK_m8, MARK_m5]
    listed: [DESC_m15, DESC_m18, DESC_m19, DESC_m20]
    activated: []
