- id: copilot-cli-own-subagent-asks-for-instructions
  agent: copilot-cli
  about: include-custom-instructions adds the instruction files after the body.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.github/instructions/t.instructions.md: |
      ---
      applyTo: "**/*.ts"
      description: DESC_ts
      ---
      MARK_ts
    repo/a.ts: |
      x
    repo/.github/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.github/agents/other.agent.md: |
      ---
      name: other
      description: DESC_other
      ---
      MARK_other
    repo/.github/agents/own.agent.md: |
      ---
      name: own
      description: DESC_own
      include-custom-instructions: true
      skills: [k]
      ---
      MARK_own
  subagent: own
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_own, MARK_root]
    listed: [DESC_k, DESC_other, DESC_own, DESC_ts]
    activated: [BODY_k]
- id: copilot-cli-own-subagent-few-tools
  agent: copilot-cli
  about: What a subagent that can only view files is told of.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.github/instructions/t.instructions.md: |
      ---
      applyTo: "**/*.ts"
      description: DESC_ts
      ---
      MARK_ts
    repo/a.ts: |
      x
    repo/.github/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.github/agents/other.agent.md: |
      ---
      name: other
      description: DESC_other
      ---
      MARK_other
    repo/.github/agents/own.agent.md: |
      ---
      name: Label
      description: DESC_own
      tools: [view]
      ---
      MARK_own
  subagent: Label
  attach: [repo/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_own, MARK_ts]
    listed: [DESC_ts]
    activated: []
- id: copilot-cli-own-subagent-general-purpose
  agent: copilot-cli
  about: What the built-in subagent general-purpose gets.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.github/instructions/t.instructions.md: |
      ---
      applyTo: "**/*.ts"
      description: DESC_ts
      ---
      MARK_ts
    repo/a.ts: |
      x
    repo/.github/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.github/agents/other.agent.md: |
      ---
      name: other
      description: DESC_other
      ---
      MARK_other
  subagent: general-purpose
  attach: [repo/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_root, MARK_ts]
    listed: [DESC_k, DESC_other, DESC_ts, DESC_ts]
    activated: []
- id: copilot-cli-own-subagent-explore
  agent: copilot-cli
  about: What the built-in subagent explore gets.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.github/instructions/t.instructions.md: |
      ---
      applyTo: "**/*.ts"
      description: DESC_ts
      ---
      MARK_ts
    repo/a.ts: |
      x
    repo/.github/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.github/agents/other.agent.md: |
      ---
      name: other
      description: DESC_other
      ---
      MARK_other
  subagent: explore
  attach: [repo/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_ts]
    listed: [DESC_ts]
    activated: []
- id: copilot-cli-own-subagent-task
  agent: copilot-cli
  about: What the built-in subagent task gets.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.github/instructions/t.instructions.md: |
      ---
      applyTo: "**/*.ts"
      description: DESC_ts
      ---
      MARK_ts
    repo/a.ts: |
      x
    repo/.github/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.github/agents/other.agent.md: |
      ---
      name: other
      description: DESC_other
      ---
      MARK_other
  subagent: task
  attach: [repo/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_ts]
    listed: [DESC_k, DESC_other, DESC_ts]
    activated: []
- id: copilot-cli-own-subagent-code-review
  agent: copilot-cli
  about: What the built-in subagent code-review gets.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.github/instructions/t.instructions.md: |
      ---
      applyTo: "**/*.ts"
      description: DESC_ts
      ---
      MARK_ts
    repo/a.ts: |
      x
    repo/.github/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.github/agents/other.agent.md: |
      ---
      name: other
      description: DESC_other
      ---
      MARK_other
  subagent: code-review
  attach: [repo/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_ts]
    listed: [DESC_k, DESC_other, DESC_ts]
    activated: []
- id: copilot-cli-own-plugin-names
  agent: copilot-cli
  about: Which of several plugins wins a name, and what names a plugin's agents have.
  files:
    home/.copilot/config.json: '{"installedPlugins": [{"name": "zed", "marketplace": "", "version": "1.0.0", "installed_at":
      "2026-01-01T00:00:00Z", "cache_path": "{root}/home/.copilot/installed-plugins/_direct/zed", "enabled": true}, {"name":
      "abe", "marketplace": "mk", "version": "1.0.0", "installed_at": "2026-01-01T00:00:00Z", "cache_path": "{root}/home/.copilot/installed-plugins/mk/abe",
      "enabled": true}, {"name": "bad", "marketplace": "mk", "version": "1.0.0", "installed_at": "2026-01-01T00:00:00Z", "cache_path":
      "{root}/home/.copilot/installed-plugins/mk/bad", "enabled": true}, {"name": "std", "marketplace": "mk", "version": "1.0.0",
      "installed_at": "2026-01-01T00:00:00Z", "cache_path": "{root}/home/.copilot/installed-plugins/mk/std", "enabled": true}]}'
    home/.copilot/installed-plugins/_direct/zed/plugin.json: '{"name": "zed"}'
    home/.copilot/installed-plugins/_direct/zed/skills/same/SKILL.md: |
      ---
      name: same
      description: DESC_zedsame
      ---
      BODY_zedsame
    home/.copilot/installed-plugins/_direct/zed/skills/z/SKILL.md: |
      ---
      name: z
      description: DESC_z
      ---
      BODY_z
    home/.copilot/installed-plugins/_direct/zed/skills/group/deep/SKILL.md: |
      ---
      name: deep
      description: DESC_deep
      ---
      BODY_deep
    home/.copilot/installed-plugins/_direct/zed/agents/file.agent.md: |
      ---
      name: Label
      description: DESC_label
      ---
      MARK_label
    home/.copilot/installed-plugins/_direct/zed/agents/sub/in.md: |
      ---
      name: in
      description: DESC_in
      ---
      MARK_in
    home/.copilot/installed-plugins/_direct/zed/commands/cmd.md: |
      ---
      name: named
      description: DESC_zedcmd
      ---
      BODY_zedcmd
    home/.copilot/installed-plugins/_direct/zed/commands/both.md: |
      ---
      description: DESC_zedboth
      ---
      x
    repo/.claude/commands/both.md: |
      ---
      description: DESC_projectboth
      ---
      x
    home/.copilot/installed-plugins/mk/abe/plugin.json: '{"name": "renamed"}'
    home/.copilot/installed-plugins/mk/abe/.claude-plugin/plugin.json: '{"name": "second", "skills": "nowhere"}'
    home/.copilot/installed-plugins/mk/abe/skills/same/SKILL.md: |
      ---
      name: same
      description: DESC_abesame
      ---
      BODY_abesame
    home/.copilot/installed-plugins/mk/abe/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a
      ---
      BODY_a
    home/.copilot/installed-plugins/mk/abe/agents/b.md: |
      ---
      description: DESC_b
      ---
      x
    home/.copilot/installed-plugins/mk/bad/plugin.json: '{"name": '
    home/.copilot/installed-plugins/mk/bad/skills/bad/SKILL.md: |
      ---
      name: bad
      description: DESC_bad
      ---
      BODY_bad
    home/.copilot/installed-plugins/mk/std/plugin.json: '{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json",
      "name": "std", "skills": "lib"}'
    home/.copilot/installed-plugins/mk/std/skills/std/SKILL.md: |
      ---
      name: std
      description: DESC_std
      ---
      BODY_std
    home/.copilot/installed-plugins/mk/std/lib/lib/SKILL.md: |
      ---
      name: lib
      description: DESC_lib
      ---
      BODY_lib
    home/.copilot/installed-plugins/mk/std/agents/top.md: |
      ---
      name: top
      description: DESC_top
      ---
      MARK_top
    home/.copilot/installed-plugins/mk/std/com.github.copilot/agents/own.md: |
      ---
      name: own
      description: DESC_stdagent
      ---
      MARK_stdagent
    home/.copilot/installed-plugins/mk/std/com.github.copilot/commands/sc.md: |
      ---
      name: sc
      description: DESC_stdcommand
      ---
      MARK_stdcommand
    work/dev/plugin.json: '{"name": "dev", "skills": ["lib", "../outside"]}'
    work/dev/lib/same/SKILL.md: |
      ---
      name: same
      description: DESC_devsame
      ---
      BODY_devsame
    work/outside/o/SKILL.md: |
      ---
      name: o
      description: DESC_o
      ---
      BODY_o
    work/dev/lib/d/SKILL.md: |
      ---
      name: d
      description: DESC_d
      ---
      BODY_d
  set: {plugin-dir: '{root}/work/dev'}
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_a, DESC_abesame, DESC_b, DESC_bad, DESC_deep, DESC_label, DESC_projectboth, DESC_std, DESC_stdagent, DESC_stdcommand,
      DESC_z, DESC_zedcmd, DESC_zedsame]
    activated: []
- id: copilot-cli-own-compact-message
  agent: copilot-cli
  about: A compaction keeps the last skill that was used.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.github/instructions/t.instructions.md: |
      ---
      applyTo: "**/*.ts"
      description: DESC_ts
      ---
      MARK_ts
    repo/a.ts: |
      x
    repo/.github/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.github/agents/other.agent.md: |
      ---
      name: other
      description: DESC_other
      ---
      MARK_other
    repo/.github/skills/k/ref.md: |
      x
  compacted: true
  use_skills: [k]
  message: MARK_message
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_root, MARK_message]
    listed: [DESC_k, DESC_other, DESC_ts]
    activated: [BODY_k]
- id: copilot-cli-own-plugin-clashes
  agent: copilot-cli
  about: Two plugins and the project share names; plugin-dir meets an installed plugin; a project names a marketplace.
  files:
    home/.copilot/config.json: '{"installedPlugins": [{"name": "zed", "marketplace": "mk", "version": "1.0.0", "installed_at":
      "2026-01-01T00:00:00Z", "cache_path": "{root}/home/.copilot/installed-plugins/mk/zed", "enabled": true}, {"name": "abe",
      "marketplace": "mk", "version": "1.0.0", "installed_at": "2026-01-01T00:00:00Z", "cache_path": "{root}/home/.copilot/installed-plugins/mk/abe",
      "enabled": true}, {"name": "dev", "marketplace": "mk", "version": "1.0.0", "installed_at": "2026-01-01T00:00:00Z", "cache_path":
      "{root}/home/.copilot/installed-plugins/mk/dev", "enabled": true}]}'
    home/.copilot/installed-plugins/mk/zed/skills/same/SKILL.md: |
      ---
      name: same
      description: DESC_zedsame
      ---
      BODY_zedsame
    home/.copilot/installed-plugins/mk/abe/skills/same/SKILL.md: |
      ---
      name: same
      description: DESC_abesame
      ---
      BODY_abesame
    repo/.github/skills/same/SKILL.md: |
      ---
      name: same
      description: DESC_projectsame
      ---
      BODY_projectsame
    home/.copilot/installed-plugins/mk/zed/commands/c.md: |
      ---
      description: DESC_zedc
      ---
      BODY_zedc
    home/.copilot/installed-plugins/mk/abe/commands/c.md: |
      ---
      description: DESC_abec
      ---
      BODY_abec
    home/.copilot/installed-plugins/mk/zed/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.claude/commands/k.md: |
      ---
      description: DESC_projectk
      ---
      BODY_projectk
    repo/.claude/commands/y.md: |
      ---
      description: DESC_y
      ---
      BODY_y
    home/.copilot/installed-plugins/mk/dev/skills/old/SKILL.md: |
      ---
      name: old
      description: DESC_old
      ---
      BODY_old
    work/dev/plugin.json: '{"name": "dev"}'
    work/dev/skills/new/SKILL.md: |
      ---
      name: new
      description: DESC_new
      ---
      BODY_new
    repo/.github/copilot/settings.json: '{"extraKnownMarketplaces": {"team": {"source": {"source": "directory", "path": "market"}}},
      "enabledPlugins": {"live@team": true}}'
    repo/market/.github/plugin/marketplace.json: '{"name": "team", "owner": {"name": "x"}, "plugins": [{"name": "live", "source":
      "./live"}]}'
    repo/market/live/skills/live/SKILL.md: |
      ---
      name: live
      description: DESC_live
      ---
      BODY_live
  set: {plugin-dir: '{root}/work/dev'}
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_k, DESC_live, DESC_new, DESC_old, DESC_projectsame, DESC_y, DESC_zedc]
    activated: []
- id: copilot-cli-own-plugin-path-outside
  agent: copilot-cli
  about: A manifest names a folder outside its plugin.
  files:
    work/dev/plugin.json: '{"name": "dev", "skills": ["lib", "../outside"]}'
    work/dev/lib/d/SKILL.md: |
      ---
      name: d
      description: DESC_d
      ---
      BODY_d
    work/outside/o/SKILL.md: |
      ---
      name: o
      description: DESC_o
      ---
      BODY_o
    work/dev/agents/a.md: |
      ---
      name: a
      description: DESC_a
      ---
      MARK_a
  set: {plugin-dir: '{root}/work/dev'}
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_a]
    activated: []
- id: copilot-cli-own-plugin-dir-without-manifest
  agent: copilot-cli
  about: plugin-dir names a folder without a manifest.
  files:
    work/dev/skills/d/SKILL.md: |
      ---
      name: d
      description: DESC_d
      ---
      BODY_d
    work/dev/agents/a.md: |
      ---
      name: a
      description: DESC_a
      ---
      MARK_a
  set: {plugin-dir: '{root}/work/dev'}
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: []
    activated: []
- id: copilot-cli-own-subagent-research
  agent: copilot-cli
  about: What the built-in subagent research gets.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.github/instructions/t.instructions.md: |
      ---
      applyTo: "**/*.ts"
      description: DESC_ts
      ---
      MARK_ts
    repo/a.ts: |
      x
    repo/.github/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.github/agents/other.agent.md: |
      ---
      name: other
      description: DESC_other
      ---
      MARK_other
  subagent: research
  attach: [repo/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_ts]
    listed: [DESC_k, DESC_other, DESC_ts]
    activated: []
- id: copilot-cli-own-subagent-security-review
  agent: copilot-cli
  about: What the built-in subagent security-review gets.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.github/instructions/t.instructions.md: |
      ---
      applyTo: "**/*.ts"
      description: DESC_ts
      ---
      MARK_ts
    repo/a.ts: |
      x
    repo/.github/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.github/agents/other.agent.md: |
      ---
      name: other
      description: DESC_other
      ---
      MARK_other
  subagent: security-review
  attach: [repo/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_ts]
    listed: [DESC_k, DESC_other, DESC_ts]
    activated: []
