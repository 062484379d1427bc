- id: claude-code-own-agents-added
  agent: claude-code
  about: Where AGENTS.md files stand among the files of an added folder.
  files:
    AGENTS.md: |
      MARK_above
    repo/AGENTS.md: |
      MARK_root
    lib/CLAUDE.md: |
      MARK_lib
  set:
    add-dir: ../lib
  env:
    CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_above, MARK_lib, MARK_root]
    listed: []
    activated: []
- id: claude-code-own-agents-added-rules
  agent: claude-code
  about: An ancestor's AGENTS.md precedes the start folder's rules.
  files:
    AGENTS.md: |
      MARK_above
    repo/AGENTS.md: |
      MARK_root
    repo/.claude/rules/r.md: |
      MARK_rule
    lib/CLAUDE.md: |
      MARK_lib
  set:
    add-dir: ../lib
  env:
    CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_above, MARK_rule, MARK_lib, MARK_root]
    listed: []
    activated: []
- id: claude-code-own-agents-equal
  agent: claude-code
  about: Equal texts among AGENTS.md files, imports, user and local files.
  files:
    home/.claude/settings.json: '{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}'
    home/.claude/CLAUDE.md: |
      MARK_user
    AGENTS.md: |
      MARK_twice
    repo/AGENTS.md: |
      MARK_twice
    repo/.claude/AGENTS.md: |
      MARK_user
    repo/p/AGENTS.md: |
      MARK_local
    repo/p/CLAUDE.local.md: |
      MARK_local
    repo/p/CLAUDE.md: |
      MARK_p
      @i.md
    repo/p/i.md: |
      MARK_import
    repo/p/.claude/AGENTS.md: |
      MARK_import
    repo/p/a/AGENTS.md: |
      MARK_twice
    repo/p/b/AGENTS.md: |
      MARK_nested
    repo/p/c/AGENTS.md: |
      MARK_nested
    repo/p/d/AGENTS.md: |
      MARK_d
    repo/p/d/CLAUDE.md: |
      MARK_d
    repo/p/e/AGENTS.md: |
      MARK_e
    repo/p/e/CLAUDE.md:
      symlink: AGENTS.md
    repo/p/f/AGENTS.md: |
      MARK_f
      @../i.md
  cwd: repo/p
  attach: [repo/p/a/x, repo/p/b/x, repo/p/c/x, repo/p/d/x, repo/p/e/x, repo/p/f/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_user, MARK_twice, MARK_twice, MARK_user, MARK_p, MARK_import, MARK_local, MARK_d, MARK_e]
    listed: []
    activated: []
- id: claude-code-own-agents-imports
  agent: claude-code
  about: 'Imports of AGENTS.md files: shared, equal to a rule, or scoped.'
  files:
    repo/AGENTS.md: |
      MARK_root
      @i.md @r.md @s.md
    repo/.claude/AGENTS.md: |
      MARK_dot
      @../i.md
    repo/i.md: |
      MARK_i
    repo/r.md: |
      MARK_rule
    repo/s.md: |
      ---
      paths: no/**
      ---
      MARK_s
    repo/.claude/rules/r.md: |
      MARK_rule
    repo/a/AGENTS.md: |
      MARK_a
      @../i.md @j.md
    repo/a/j.md: |
      MARK_j
    repo/b/AGENTS.md: |
      MARK_b
      @../a/j.md
    repo/c/AGENTS.md:
      symlink: ../AGENTS.md
    repo/d/AGENTS.md: |
      MARK_d
    repo/d/CLAUDE.md: ''
    repo/e/AGENTS.md: |
      MARK_e
    repo/e/CLAUDE.md: |
      MARK_ec
  attach: [repo/a/x, repo/b/x, repo/c/x, repo/d/x, repo/e/x, repo/e/y]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_rule, MARK_root, MARK_i, MARK_s, MARK_dot, MARK_ec]
    listed: []
    activated: []
- id: claude-code-own-config-dir-under-home
  agent: claude-code
  about: With another config folder, ~/.claude gives nothing even as an ancestor.
  files:
    home/.claude/CLAUDE.md: |
      MARK_user
    home/.claude/AGENTS.md: |
      MARK_useragents
    home/.claude/rules/r.md: |
      MARK_rule
    home/p/AGENTS.md: |
      MARK_agents
    home/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    cfg/CLAUDE.md: |
      MARK_cfg
  git: []
  cwd: home/p
  env:
    CLAUDE_CONFIG_DIR: '{root}/cfg'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_cfg, MARK_agents]
    listed: []
    activated: []
- id: claude-code-own-under-home-agents
  agent: claude-code
  about: Config's AGENTS.md loads when home is an ancestor.
  files:
    home/.claude/CLAUDE.md: |
      MARK_user
    home/.claude/AGENTS.md: |
      MARK_useragents
    home/p/AGENTS.md: |
      MARK_agents
    home/a/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_no
      ---
      BODY_no
    .claude/skills/t/SKILL.md: |
      ---
      description: DESC_top
      ---
      BODY_top
  git: []
  cwd: home/p
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_user, MARK_useragents, MARK_agents]
    listed: []
    activated: []
- id: claude-code-own-local-dropped
  agent: claude-code
  about: A CLAUDE.local.md that setting-sources drops still displaces AGENTS.md.
  files:
    repo/CLAUDE.local.md: |
      MARK_local
    repo/AGENTS.md: |
      MARK_agents
  set:
    setting-sources: user,project
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: []
- id: claude-code-own-managed-only
  agent: claude-code
  about: managed-only drops start files, yet reads bring theirs.
  files:
    home/.claude/settings.json: '{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "managed-only"}}},
      "autoMemoryDirectory": "~/m"}'
    home/m/MEMORY.md: |
      MARK_memory
    home/.claude/CLAUDE.md: |
      MARK_user
    repo/CLAUDE.md: |
      MARK_root
      @i.md
    repo/i.md: |
      MARK_i
    repo/a/CLAUDE.md: |
      MARK_a
      @../i.md
    repo/b/AGENTS.md: |
      MARK_b
    repo/.claude/rules/s.md: |
      ---
      paths: a/**
      ---
      MARK_s
  attach: [repo/a/x, repo/b/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_memory, MARK_a, MARK_i, MARK_s]
    listed: []
    activated: []
- id: claude-code-own-agents-nested-imports
  agent: claude-code
  about: A nested AGENTS.md and imports that are loaded already.
  files:
    repo/AGENTS.md: |
      MARK_root
      @i.md
    repo/i.md: |
      MARK_i
    repo/a/AGENTS.md: |
      MARK_a
      @../i.md @j.md
    repo/a/j.md: |
      MARK_j
    repo/b/AGENTS.md: |
      MARK_b
      @../a/j.md
    repo/c/AGENTS.md:
      symlink: ../AGENTS.md
    repo/d/AGENTS.md: |
      MARK_d
    repo/d/CLAUDE.md: ''
    repo/e/AGENTS.md: |
      MARK_e
    repo/e/CLAUDE.md: |
      MARK_ec
    repo/a/x: x
    repo/b/x: x
    repo/c/x: x
    repo/d/x: x
    repo/e/x: x
    repo/e/y: y
  attach: [repo/a/x, repo/b/x, repo/c/x, repo/d/x, repo/e/x, repo/e/y]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root, MARK_i, MARK_a, MARK_j, MARK_b, MARK_d, MARK_ec]
    listed: []
    activated: []
- id: claude-code-own-agents-nested-equal
  agent: claude-code
  about: Nested AGENTS.md files whose texts repeat others.
  files:
    home/.claude/settings.json: '{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}'
    repo/AGENTS.md: |
      MARK_start
    repo/CLAUDE.md: |
      MARK_claude
    repo/a/AGENTS.md: |
      MARK_start
    repo/b/AGENTS.md: |
      MARK_nested
    repo/c/AGENTS.md: |
      MARK_nested
    repo/d/AGENTS.md: |
      MARK_d
    repo/d/CLAUDE.md: |
      MARK_d
    repo/e/AGENTS.md: |
      MARK_e
    repo/e/CLAUDE.md:
      symlink: AGENTS.md
    repo/f/AGENTS.md: |
      MARK_claude
    repo/g/AGENTS.md: |
      MARK_d
    repo/h/AGENTS.md: |
      MARK_h
      @i.md
    repo/h/i.md: |
      MARK_hi
    repo/h/CLAUDE.md: |
      MARK_h
      @i.md
    repo/a/x: x
    repo/b/x: x
    repo/c/x: x
    repo/d/x: x
    repo/e/x: x
    repo/f/x: x
    repo/g/x: x
    repo/h/x: x
  attach: [repo/a/x, repo/b/x, repo/c/x, repo/d/x, repo/e/x, repo/f/x, repo/g/x, repo/h/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_claude, MARK_start, MARK_nested, MARK_nested, MARK_d, MARK_e, MARK_d, MARK_h, MARK_hi]
    listed: []
    activated: []
- id: claude-code-own-read-agents
  agent: claude-code
  about: A nested AGENTS.md that is read, and then its neighbour.
  files:
    repo/b/AGENTS.md: |
      MARK_b
      @i.md
    repo/b/i.md: |
      MARK_bi
    repo/b/x: x
  attach: [repo/b/AGENTS.md, repo/b/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_b, MARK_bi]
    listed: []
    activated: []
- id: claude-code-own-hook-total
  agent: claude-code
  about: The limit on nested AGENTS.md text is for each file, not for their sum.
  files:
    repo/a/AGENTS.md:
      parts:
      - |
        MARK_a
      - repeat: |
          xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        times: 600
      - |
        MARK_aend
    repo/a/b/AGENTS.md:
      parts:
      - |
        MARK_b
      - repeat: |
          xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        times: 600
      - |
        MARK_bend
    repo/a/b/x: x
  attach: [repo/a/b/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_aend, MARK_b, MARK_bend]
    listed: []
    activated: []
- id: claude-code-own-displaced-by-import
  agent: claude-code
  about: A CLAUDE file that the user file imported first.
  files:
    home/.claude/CLAUDE.md: |
      MARK_user
      @{root}/repo/CLAUDE.md
    repo/CLAUDE.md: |
      MARK_root
    repo/AGENTS.md: |
      MARK_agents
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_user, MARK_root]
    listed: []
    activated: []
- id: claude-code-own-blank-local-dropped
  agent: claude-code
  about: A blank CLAUDE.local.md that setting-sources drops.
  files:
    repo/CLAUDE.local.md: |2+


    repo/AGENTS.md: |
      MARK_agents
  set:
    setting-sources: project
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_agents]
    listed: []
    activated: []
- id: claude-code-own-agents-mention-both
  agent: claude-code
  about: Mention of a nested AGENTS.md.
  files:
    repo/a/AGENTS.md: |
      MARK_a
      @i.md
    repo/a/i.md: |
      MARK_i
  message: '@a/AGENTS.md'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_i]
    listed: []
    activated: []
- id: claude-code-own-hook-imports
  agent: claude-code
  about: A long import of a nested AGENTS.md.
  files:
    repo/a/AGENTS.md:
      parts:
      - |
        MARK_a
        @i.md
      - repeat: |
          xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        times: 600
      - |
        MARK_aend
    repo/a/i.md:
      parts:
      - |
        MARK_b
      - repeat: |
          xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        times: 600
      - |
        MARK_bend
    repo/a/x: x
  attach: [repo/a/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_aend, MARK_b, MARK_bend]
    listed: []
    activated: []
