- id: gemini-cli-own-ignore-mix
  agent: gemini-cli
  about: Ignore files in other letter case, nested, with negation, and .geminiignore taking back what git ignores.
  files:
    repo/Build/GEMINI.md: |
      MARK_build
    repo/Build/x.ts: |
      x
    repo/keep/GEMINI.md: |
      MARK_keep
    repo/keep/x.ts: |
      x
    repo/a/gen/GEMINI.md: |
      MARK_agen
    repo/a/gen/x.ts: |
      x
    repo/a/ok/GEMINI.md: |
      MARK_aok
    repo/a/ok/x.ts: |
      x
    repo/b/gen/GEMINI.md: |
      MARK_bgen
    repo/b/gen/x.ts: |
      x
    repo/out/in/GEMINI.md: |
      MARK_outin
    repo/out/in/x.ts: |
      x
    repo/logs/GEMINI.md: |
      MARK_logs
    repo/logs/x.ts: |
      x
    repo/.env.d/GEMINI.md: |
      MARK_envd
    repo/.env.d/x.ts: |
      x
    repo/.gitignore: |
      build/
      keep/
      out/
      !out/in/
      logs/*
      !logs/x.ts
    repo/a/.gitignore: |
      gen
    repo/.geminiignore: |
      !keep/
  attach: [repo/Build/x.ts, repo/keep/x.ts, repo/a/gen/x.ts, repo/a/ok/x.ts, repo/b/gen/x.ts, repo/out/in/x.ts,
    repo/logs/x.ts, repo/.env.d/x.ts]
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_keep, MARK_aok, MARK_bgen, MARK_logs]
    listed: []
    activated: []
- id: gemini-cli-own-ignore-below-root
  agent: gemini-cli
  about: From a subfolder, with .geminiignore switched off, only the .gitignore at the start counts; a link is refused
    for its own name.
  files:
    repo/s/a/GEMINI.md: |
      MARK_sa
    repo/s/a/x.ts: |
      x
    repo/s/b/GEMINI.md: |
      MARK_sb
    repo/s/b/x.ts: |
      x
    repo/s/c/GEMINI.md: |
      MARK_sc
    repo/s/c/x.ts: |
      x
    repo/s/d/GEMINI.md: |
      MARK_sd
    repo/s/d/x.ts: |
      x
    home/.gemini/settings.json: '{"context": {"fileFiltering": {"respectGeminiIgnore": false}}}'
    repo/.gitignore: |
      a
    repo/s/.gitignore: |
      /b
      l.ts
    repo/s/.geminiignore: |
      c
    repo/s/l.ts:
      symlink: d/x.ts
  cwd: repo/s
  attach: [repo/s/a/x.ts, repo/s/b/x.ts, repo/s/c/x.ts, repo/s/l.ts]
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_sa, MARK_sc]
    listed: []
    activated: []
- id: gemini-cli-own-mentions
  agent: gemini-cli
  about: Several mentions, with punctuation, an escape, a line number and an ignored file, then a read.
  files:
    repo/z/GEMINI.md: |
      MARK_z
    repo/z/x.ts: |
      x
    repo/m/GEMINI.md: |
      MARK_m
    repo/m/x.ts: |
      x
    repo/a/GEMINI.md: |
      MARK_a
    repo/a/x.ts: |
      x
    repo/i/GEMINI.md: |
      MARK_i
    repo/i/x.ts: |
      x
    repo/q r/GEMINI.md: |
      MARK_qr
    repo/q r/x.ts: |
      x
    repo/l/GEMINI.md: |
      MARK_l
    repo/l/x.ts: |
      x
    repo/n/GEMINI.md: |
      MARK_n
    repo/n/x.ts: |
      x
    repo/.gitignore: |
      i/
  message: see @z/x.ts, (@a/x.ts) and @m/x.ts. Not @i/x.ts but @q\ r/x.ts and @l/x.ts:1
  attach: [repo/a/x.ts, repo/n/x.ts]
  ordered: false
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_a, MARK_l, MARK_m, MARK_n, MARK_qr, MARK_z]
    listed: []
    activated: []
- id: gemini-cli-own-cut-for-good
  agent: gemini-cli
  about: A big read loses its nested file for good, a mention does not, and only 2,000 lines count.
  files:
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
    repo/a/big.ts:
      parts:
      - repeat: |
          wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww
        times: 1500
    repo/b/big.ts:
      parts:
      - repeat: |
          wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww
        times: 1500
    repo/c/long.ts:
      parts:
      - repeat: |
          word word
        times: 20000
  message: see @b/big.ts
  attach: [repo/a/big.ts, repo/a/x.ts, repo/c/long.ts]
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_b, MARK_c]
    listed: []
    activated: []
- id: gemini-cli-own-cut-in-import
  agent: gemini-cli
  about: The cut counts bytes, falls inside an import and takes the deeper file with it.
  files:
    repo/a/b/GEMINI.md: |
      MARK_ab
    repo/a/b/x.ts: |
      x
    repo/a/GEMINI.md: |
      MARK_top
      @i.md
      MARK_after
    repo/a/i.md:
      parts:
      - |
        MARK_i
      - repeat: |
          ééééééééééééééééééééééééééééééééééééééééééééééééé
        times: 655
      - |
        MARK_near
      - repeat: |
          ééééééééééééééééééééééééééééééééééééééééééééééééé
        times: 5
      - |
        MARK_far
  attach: [repo/a/b/x.ts]
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_top, MARK_i, MARK_near]
    listed: []
    activated: []
- id: gemini-cli-own-backticks
  agent: gemini-cli
  about: Unpaired backticks, a BOM before an import, and an import from a linked file.
  files:
    repo/GEMINI.md: "\uFEFF@a.md\n``` @b.md ` @c.md ` @d.md `` @e.md\n"
    repo/s/GEMINI.md:
      symlink: ../t/real.md
    repo/t/real.md: |
      MARK_real @n.md ` @../a.md
    repo/t/n.md: |
      MARK_target
    repo/s/n.md: |
      MARK_link
    repo/a.md: |
      MARK_a
    repo/b.md: |
      MARK_b
    repo/c.md: |
      MARK_c
    repo/d.md: |
      MARK_d
    repo/e.md: |
      MARK_e
  cwd: repo/s
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_e, MARK_real, MARK_link, MARK_a]
    listed: []
    activated: []
- id: gemini-cli-own-flat-cycle
  agent: gemini-cli
  about: The flat format with a cycle, a deep chain, a global file and an import that is also discovered.
  files:
    repo/.gemini/settings.json: '{"context": {"importFormat": "flat", "fileName": "AGENTS.md"}}'
    home/.gemini/AGENTS.md: MARK_g @x.md @../y.md MARK_gend
    home/.gemini/x.md: MARK_x
    home/y.md: MARK_y
    repo/AGENTS.md: MARK_agents
    repo/GEMINI.md: MARK_root @AGENTS.md @f1.md
    repo/f1.md: MARK_f1 @f2.md
    repo/f2.md: MARK_f2 @f3.md
    repo/f3.md: MARK_f3 @f4.md
    repo/f4.md: MARK_f4 @f5.md
    repo/f5.md: MARK_f5 @f6.md
    repo/f6.md: MARK_f6 @f7.md
    repo/f7.md: MARK_f7 @GEMINI.md
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_g, MARK_gend, MARK_x, MARK_agents, MARK_root, MARK_f1, MARK_f2, MARK_f3, MARK_f4, MARK_f5,
      MARK_f6, MARK_f7, MARK_root, MARK_agents]
    listed: []
    activated: []
- id: gemini-cli-own-env-file
  agent: gemini-cli
  about: The nearest env file names a system prompt with the skill index twice; the one in the home folder is not
    read.
  files:
    repo/.env: |
      export GEMINI_SYSTEM_MD="~/p.md" # mine
    home/.gemini/.env: |
      GEMINI_SYSTEM_MD=0
    home/p.md: MARK_p ${AgentSkills} MARK_mid ${AgentSkills}
    repo/s/.gemini/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    home/.gemini/agents/u.md: |
      ---
      name: u
      description: DESC_u
      ---
      Text.
    home/.gemini/tmp/s/memory/GEMINI.md: MARK_private
  cwd: repo/s
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_p, MARK_mid, MARK_private]
    listed: [DESC_k, DESC_k]
    activated: []
- id: gemini-cli-own-env-file-home
  agent: gemini-cli
  about: An env file moves the home folder after the settings have been read.
  files:
    repo/.gemini/.env: |
      GEMINI_CLI_HOME={root}/alt
    home/.gemini/settings.json: '{"context": {"fileName": "OLD.md"}}'
    alt/.gemini/settings.json: '{"context": {"fileName": "NEW.md"}}'
    repo/OLD.md: MARK_old
    repo/NEW.md: MARK_new
    home/.gemini/GEMINI.md: MARK_home
    alt/.gemini/GEMINI.md: MARK_alt
    alt/.agents/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_alt
      ---
      BODY_alt
    home/.agents/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_home
      ---
      BODY_home
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_alt, MARK_old]
    listed: [DESC_alt]
    activated: []
- id: gemini-cli-own-extension-choice
  agent: gemini-cli
  about: Enablement rules by folder, a bad name, and an extension agent losing to the user.
  files:
    home/.gemini/extensions/a/gemini-extension.json: '{"name": "a", "version": "1"}'
    home/.gemini/extensions/a/GEMINI.md: |
      MARK_a
    home/.gemini/extensions/b/gemini-extension.json: '{"name": "b", "version": "1"}'
    home/.gemini/extensions/b/GEMINI.md: |
      MARK_b
    home/.gemini/extensions/c/gemini-extension.json: '{"name": "c", "version": "1"}'
    home/.gemini/extensions/c/GEMINI.md: |
      MARK_c
    home/.gemini/extensions/bad_name/gemini-extension.json: '{"name": "bad_name", "version": "1"}'
    home/.gemini/extensions/bad_name/GEMINI.md: |
      MARK_badname
    home/.gemini/extensions/e/gemini-extension.json: '{"name": "e", "version": "1", "contextFileName": ["../a/GEMINI.md",
      "GEMINI.md"]}'
    home/.gemini/extensions/e/GEMINI.md: |
      MARK_e
    home/.gemini/extensions/extension-enablement.json: '{"a": {"overrides": ["!{root}/*", "{root}/repo/s/"]}, "b":
      {"overrides": ["!{root}/repo/"]}, "c": {"overrides": ["{root}/repo/s/", "!{root}/repo/*"]}}'
    home/.gemini/extensions/a/agents/x.md: |
      ---
      name: x
      description: DESC_ext
      ---
      Text.
    home/.gemini/agents/x.md: |
      ---
      name: x
      description: DESC_user
      ---
      Text.
  cwd: repo/s
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_a, MARK_b, MARK_e]
    listed: [DESC_user]
    activated: []
- id: gemini-cli-own-extension-flag
  agent: gemini-cli
  about: --extensions beats the enablement file; a broken skill shadows nothing; a name recurs in the schema.
  files:
    home/.gemini/extensions/One/gemini-extension.json: '{"name": "One", "version": "1"}'
    home/.gemini/extensions/One/GEMINI.md: |
      MARK_one
    home/.gemini/extensions/two/gemini-extension.json: '{"name": "two", "version": "1"}'
    home/.gemini/extensions/two/GEMINI.md: |
      MARK_two
    home/.gemini/extensions/extension-enablement.json: '{"One": {"overrides": ["!/*"]}}'
    home/.gemini/extensions/One/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_ext
      ---
      BODY_ext
    repo/.agents/skills/k/SKILL.md: |-
      ---
      name: k
      ---
      BODY_broken
    repo/.agents/skills/c/SKILL.md: |
      ---
      name: skill-creator
      description: DESC_creator
      ---
      BODY_creator
    repo/.agents/skills/n/SKILL.md: |
      ---
      name: DESC_name
      description: DESC_n
      ---
      BODY_n
    repo/.agents/skills/d/SKILL.md: |
      ---
      name: d
      description: DESC_first
      description: DESC_second # DESC_kept
      ---
  set:
    extensions: one
  use_skills: [k, skill-creator]
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_one]
    listed: [DESC_creator, DESC_ext, DESC_kept, DESC_n, DESC_name, DESC_name, DESC_name, DESC_second]
    activated: [BODY_creator, BODY_ext]
- id: gemini-cli-own-command
  agent: gemini-cli
  about: A command in a subfolder takes arguments, and a mention in them is not read.
  files:
    repo/a/GEMINI.md: |
      MARK_a
    repo/a/x.ts: |
      x
    repo/.gemini/commands/git/fix.toml: |
      prompt = "MARK_fix {{args}} @a/x.ts"
  message: /git:fix @a/x.ts
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_fix]
    listed: []
    activated: []
- id: gemini-cli-own-command-twice
  agent: gemini-cli
  about: The user and the project have a command of one name.
  files:
    repo/.gemini/commands/go.toml: |
      prompt = "MARK_project"
    home/.gemini/commands/go.toml: |
      prompt = "MARK_user"
  message: /go now
  evidence: recorded 0.72.0
  expect:
    instructions: []
    listed: []
    activated: []
- id: gemini-cli-own-command-file
  agent: gemini-cli
  about: A command injects a file, which brings no nested context.
  files:
    repo/a/GEMINI.md: |
      MARK_a
    repo/a/x.ts: |
      x
    repo/a/n.md: MARK_injected
    repo/.gemini/commands/go.toml: |
      prompt = "MARK_go @{a/n.md} MARK_end"
  message: /go
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_go, MARK_injected, MARK_end]
    listed: []
    activated: []
- id: gemini-cli-own-agent-acceptance
  agent: gemini-cli
  about: Stored acceptances by hash, an unaccepted agent shadowing nothing, and strict values.
  files:
    repo/.gemini/agents/ok.md: |
      ---
      name: ok
      description: DESC_ok
      ---
      Text.
    repo/.gemini/agents/old.md: |
      ---
      name: old
      description: DESC_project
      ---
      Text.
    home/.gemini/acknowledgments/agents.json: '{"{root}/repo": {"ok": "ac14f8e5fe2cfe3c6b515fe829bc8f130e61ecf94fcb96c71e5465659d1b6f3c",
      "old": "00"}}'
    home/.gemini/agents/old.md: |
      ---
      name: old
      description: DESC_old
      ---
      Text.
    home/.gemini/agents/comma.md: |
      ---
      name: comma
      description: DESC_comma
      tools: read_file, glob
      ---
      Text.
    home/.gemini/agents/zero.md: |
      ---
      name: zero
      description: DESC_zero
      max_turns: 0
      ---
      Text.
    home/.gemini/agents/star.md: |
      ---
      name: star
      description: DESC_star
      tools: ["*", "mcp_db_*"]
      ---
      Text.
    home/.gemini/agents/short.md: |
      ---
      name: short
      description: DESC_short
      tools: [mcp_db]
      ---
      Text.
    home/.gemini/agents/none.md: |
      ---
      name: none
      description: DESC_none
      tools:
      ---
      Text.
    home/.gemini/agents/twice.md: |
      ---
      name: twice
      description: DESC_twice
      model: a
      model: b
      ---
      Text.
    home/.gemini/agents/on.md: |
      ---
      name: on
      description: DESC_on
      kind: local
      temperature: 1
      ---
      Text.
  set:
    agents_acknowledged: false
  evidence: recorded 0.72.0
  expect:
    instructions: []
    listed: [DESC_ok, DESC_old, DESC_on, DESC_star]
    activated: []
- id: gemini-cli-own-untrusted-settings
  agent: gemini-cli
  about: Untrusted, the project's settings and env file do nothing, while private memory and commands stay.
  files:
    home/.gemini/settings.json: '{"security": {"folderTrust": {"enabled": false}}}'
    repo/.gemini/settings.json: '{"context": {"fileName": "A.md"}, "skills": {"enabled": false}}'
    home/.gemini/A.md: MARK_a
    repo/.env: GEMINI_SYSTEM_MD=1
    repo/.gemini/system.md: MARK_system
    home/.gemini/tmp/repo/memory/MEMORY.md: MARK_private @more.md
    home/.gemini/tmp/repo/memory/more.md: MARK_more
    home/.agents/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.gemini/commands/go.toml: |
      prompt = "MARK_go"
  set:
    trusted: false
  message: /go
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_private, MARK_more, MARK_go]
    listed: [DESC_k]
    activated: []
- id: gemini-cli-own-include-adds-up
  agent: gemini-cli
  about: Included folders add up over settings files, by ~ and relative paths, with no boundary markers.
  files:
    home/.gemini/settings.json: '{"context": {"includeDirectories": ["~/lib"], "memoryBoundaryMarkers": []}}'
    repo/s/.gemini/settings.json: '{"context": {"includeDirectories": ["../B"]}}'
    home/lib/GEMINI.md: MARK_lib
    repo/GEMINI.md: MARK_root
    repo/B/GEMINI.md: |
      MARK_b
    repo/B/x.ts: |
      x
    repo/B/n/GEMINI.md: |
      MARK_bn
    repo/B/n/x.ts: |
      x
    repo/s/GEMINI.md: |
      MARK_s
    repo/s/x.ts: |
      x
    repo/s/n/GEMINI.md: MARK_sn @../GEMINI.md
    repo/s/n/x.ts: |
      x
    repo/s/.gitignore: |
      n2
      B
  cwd: repo/s
  attach: [repo/B/n/x.ts, repo/s/n/x.ts]
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_lib, MARK_b, MARK_s, MARK_bn, MARK_sn]
    listed: []
    activated: []
- id: gemini-cli-own-start-at-home
  agent: gemini-cli
  about: Started in the home folder, with a name that reaches the global file again.
  files:
    home/.gemini/settings.json: '{"context": {"fileName": [".gemini/GEMINI.md"]}}'
    home/.gemini/GEMINI.md: MARK_global
    home/GEMINI.md: MARK_home
    home/.gemini/agents/u.md: |
      ---
      name: u
      description: DESC_u
      ---
      Text.
    home/.gemini/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
  cwd: home
  git: []
  set:
    agents_acknowledged: false
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_global, MARK_global, MARK_home]
    listed: [DESC_k, DESC_u]
    activated: []
- id: gemini-cli-own-inside-node-modules
  agent: gemini-cli
  about: A start below node_modules, with skills and agents switched off.
  files:
    repo/node_modules/p/.gemini/settings.json: '{"skills": {"enabled": false}, "experimental": {"enableAgents":
      false}}'
    repo/node_modules/p/GEMINI.md: |
      MARK_nodemodulesp
    repo/node_modules/p/x.ts: |
      x
    repo/node_modules/p/a/GEMINI.md: |
      MARK_nodemodulespa
    repo/node_modules/p/a/x.ts: |
      x
    home/.gemini/agents/u.md: |
      ---
      name: u
      description: DESC_u
      ---
      Text.
    home/.gemini/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
  cwd: repo/node_modules/p
  attach: [repo/node_modules/p/a/x.ts]
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_nodemodulesp, MARK_nodemodulespa]
    listed: []
    activated: []
- id: gemini-cli-own-command-prefix
  agent: gemini-cli
  about: A command whose name is claimed twice answers to its prefixed name.
  files:
    repo/.gemini/commands/go.toml: |
      prompt = "MARK_project"
    home/.gemini/commands/go.toml: |
      prompt = "MARK_user"
  message: /workspace.go now
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_project]
    listed: []
    activated: []
- id: gemini-cli-own-mention-excluded
  agent: gemini-cli
  about: Mentions of files in build folders and of a context file, against a read there.
  files:
    repo/dist/GEMINI.md: |
      MARK_dist
    repo/dist/x.ts: |
      x
    repo/build/GEMINI.md: |
      MARK_build
    repo/build/x.ts: |
      x
    repo/src/GEMINI.md: |
      MARK_src
    repo/src/x.ts: |
      x
    repo/lib/GEMINI.md: |
      MARK_lib
    repo/lib/x.ts: |
      x
  message: see @dist/x.ts @build/x.ts @lib/GEMINI.md @src/x.ts
  attach: [repo/build/x.ts]
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_src, MARK_build]
    listed: []
    activated: []
