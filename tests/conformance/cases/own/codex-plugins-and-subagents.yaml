- id: codex-own-plugin-manifests
  agent: codex
  about: A faulty manifest drops its plugin; an invalid path in `skills` leaves the default folder.
  files:
    home/.codex/config.toml: |
      [plugins."broken@mk"]
      [plugins."list@mk"]
      [plugins."nodot@mk"]
      [plugins."gone@mk"]
      [plugins."up@mk"]
      [plugins."number@mk"]
      [plugins."renamed@mk"]
      [plugins."unnamed@mk"]
      [plugins."badname@mk"]
      [plugins."bom@mk"]
      [plugins."top@mk"]
    home/.codex/plugins/cache/mk/broken/1.0.0/.codex-plugin/plugin.json: "{\"name\": \n"
    home/.codex/plugins/cache/mk/broken/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_broken
      description: d
      ---
      BODY_broken
    home/.codex/plugins/cache/mk/list/1.0.0/.codex-plugin/plugin.json: |
      {"name": "list", "skills": ["./a", "./b"]}
    home/.codex/plugins/cache/mk/list/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_list
      description: d
      ---
      BODY_list
    home/.codex/plugins/cache/mk/list/1.0.0/a/m/SKILL.md: |
      ---
      name: DESC_lista
      description: d
      ---
      BODY_lista
    home/.codex/plugins/cache/mk/list/1.0.0/b/m/SKILL.md: |
      ---
      name: DESC_listb
      description: d
      ---
      BODY_listb
    home/.codex/plugins/cache/mk/nodot/1.0.0/.codex-plugin/plugin.json: |
      {"name": "nodot", "skills": "a"}
    home/.codex/plugins/cache/mk/nodot/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_nodot
      description: d
      ---
      BODY_nodot
    home/.codex/plugins/cache/mk/nodot/1.0.0/a/m/SKILL.md: |
      ---
      name: DESC_nodota
      description: d
      ---
      BODY_nodota
    home/.codex/plugins/cache/mk/gone/1.0.0/.codex-plugin/plugin.json: |
      {"name": "gone", "skills": "./none"}
    home/.codex/plugins/cache/mk/gone/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_gone
      description: d
      ---
      BODY_gone
    home/.codex/plugins/cache/mk/up/1.0.0/.codex-plugin/plugin.json: |
      {"name": "up", "skills": "./../1.0.0/a"}
    home/.codex/plugins/cache/mk/up/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_up
      description: d
      ---
      BODY_up
    home/.codex/plugins/cache/mk/up/1.0.0/a/m/SKILL.md: |
      ---
      name: DESC_upa
      description: d
      ---
      BODY_upa
    home/.codex/plugins/cache/mk/number/1.0.0/.codex-plugin/plugin.json: |
      {"name": "number", "skills": 1}
    home/.codex/plugins/cache/mk/number/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_number
      description: d
      ---
      BODY_number
    home/.codex/plugins/cache/mk/renamed/1.0.0/.codex-plugin/plugin.json: |
      {"name": "other"}
    home/.codex/plugins/cache/mk/renamed/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_renamed
      description: d
      ---
      BODY_renamed
    home/.codex/plugins/cache/mk/unnamed/1.0.0/.codex-plugin/plugin.json: |
      {}
    home/.codex/plugins/cache/mk/unnamed/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_unnamed
      description: d
      ---
      BODY_unnamed
    home/.codex/plugins/cache/mk/badname/1.0.0/.codex-plugin/plugin.json: |
      {"name": 1}
    home/.codex/plugins/cache/mk/badname/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_badname
      description: d
      ---
      BODY_badname
    home/.codex/plugins/cache/mk/bom/1.0.0/.codex-plugin/plugin.json: "\uFEFF{\"name\": \"bom\"}\n"
    home/.codex/plugins/cache/mk/bom/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_bom
      description: d
      ---
      BODY_bom
    home/.codex/plugins/cache/mk/top/1.0.0/.codex-plugin/plugin.json: |
      {"name": "top", "skills": "./"}
    home/.codex/plugins/cache/mk/top/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_top
      description: d
      ---
      BODY_top
    home/.codex/plugins/cache/mk/top/1.0.0/a/m/SKILL.md: |
      ---
      name: DESC_topa
      description: d
      ---
      BODY_topa
    repo/.agents/skills/p/SKILL.md: |
      ---
      name: DESC_project
      description: d
      ---
      BODY_project
    home/.agents/skills/p/SKILL.md: |
      ---
      name: DESC_user
      description: d
      ---
      BODY_user
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed:
    - DESC_lista
    - DESC_listb
    - DESC_nodot
    - DESC_number
    - DESC_project
    - DESC_renamed
    - DESC_top
    - DESC_unnamed
    - DESC_up
    - DESC_user
    activated: []
- id: codex-own-plugin-versions
  agent: codex
  about: Which of a plugin's cached versions is read.
  files:
    home/.codex/config.toml: |
      [plugins."loc@mk"]
      [plugins."pre@mk"]
      [plugins."hash@mk"]
      [plugins."cur@mk"]
      [plugins."last@mk"]
      [plugins.bare]
    home/.codex/plugins/cache/mk/loc/local/.codex-plugin/plugin.json: |
      {"name": "loc"}
    home/.codex/plugins/cache/mk/loc/local/skills/s/SKILL.md: |
      ---
      name: DESC_local
      description: d
      ---
      BODY_local
    home/.codex/plugins/cache/mk/loc/9.0.0/.codex-plugin/plugin.json: |
      {"name": "loc"}
    home/.codex/plugins/cache/mk/loc/9.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_nine
      description: d
      ---
      BODY_nine
    home/.codex/plugins/cache/mk/pre/1.0.0-beta/.codex-plugin/plugin.json: |
      {"name": "pre"}
    home/.codex/plugins/cache/mk/pre/1.0.0-beta/skills/s/SKILL.md: |
      ---
      name: DESC_beta
      description: d
      ---
      BODY_beta
    home/.codex/plugins/cache/mk/pre/1.0.0/.codex-plugin/plugin.json: |
      {"name": "pre"}
    home/.codex/plugins/cache/mk/pre/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_release
      description: d
      ---
      BODY_release
    home/.codex/plugins/cache/mk/hash/abc123/.codex-plugin/plugin.json: |
      {"name": "hash"}
    home/.codex/plugins/cache/mk/hash/abc123/skills/s/SKILL.md: |
      ---
      name: DESC_hash
      description: d
      ---
      BODY_hash
    home/.codex/plugins/cache/mk/hash/2.0.0/.codex-plugin/plugin.json: |
      {"name": "hash"}
    home/.codex/plugins/cache/mk/hash/2.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_two
      description: d
      ---
      BODY_two
    home/.codex/plugins/cache/mk/last/1.0.0/.codex-plugin/plugin.json: |
      {"name": "last"}
    home/.codex/plugins/cache/mk/last/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_whole
      description: d
      ---
      BODY_whole
    home/.codex/plugins/cache/mk/last/2.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_nomanifest
      description: d
      ---
      BODY_nomanifest
    home/.codex/plugins/cache/mk/cur/1.0.0/.cursor-plugin/plugin.json: |
      {"name": "cur"}
    home/.codex/plugins/cache/mk/cur/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_cursor
      description: d
      ---
      BODY_cursor
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed:
    - DESC_cursor
    - DESC_hash
    - DESC_local
    - DESC_release
    activated: []
- id: codex-own-plugins-off
  agent: codex
  about: features.plugins switches all plugins off.
  files:
    home/.codex/config.toml: |
      [plugins."kit@mk"]
      [features]
      plugins = false
    home/.codex/plugins/cache/mk/kit/1.0.0/.codex-plugin/plugin.json: |
      {"name": "kit"}
    home/.codex/plugins/cache/mk/kit/1.0.0/skills/s/SKILL.md: |
      ---
      name: DESC_kit
      description: d
      ---
      BODY_kit
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: []
    activated: []
- id: codex-own-subagent-default
  agent: codex
  about: The default role, which the model gets by naming none.
  files:
    home/.codex/config.toml: |
      developer_instructions = "MARK_developer"
    repo/AGENTS.md: |
      MARK_root
    repo/base.md: |
      MARK_base
    repo/.agents/skills/k/SKILL.md: |
      ---
      name: DESC_k
      description: d
      ---
      BODY_k
    home/.codex/agents/r.toml: |
      name = "own"
      description = "DESC_own"
      developer_instructions = "MARK_own"
      model = "gpt-5.5"
      project_doc_max_bytes = 0
  subagent: default
  evidence: recorded 0.177.3
  expect:
    instructions:
    - MARK_developer
    - MARK_root
    listed:
    - DESC_k
    - DESC_own
    activated: []
- id: codex-own-subagent-model
  agent: codex
  about: A role that names gpt-5.5 starts afresh after a compaction, with its text in place of the user's.
  files:
    home/.codex/config.toml: |
      developer_instructions = "MARK_developer"
    repo/AGENTS.md: |
      MARK_root
    repo/base.md: |
      MARK_base
    repo/.agents/skills/k/SKILL.md: |
      ---
      name: k
      description: d
      ---
      BODY_k
    home/.codex/agents/r.toml: |
      name = "own"
      description = "DESC_own"
      developer_instructions = "MARK_own"
      model = "gpt-5.5"
  subagent: own
  message: use $k
  evidence: recorded 0.177.3
  expect:
    instructions:
    - MARK_own
    - MARK_root
    listed: []
    activated: []
- id: codex-own-subagent-budget
  agent: codex
  about: A role's own settings do not change the history that it inherits.
  files:
    home/.codex/config.toml: |
      developer_instructions = "MARK_developer"
    repo/AGENTS.md: |
      MARK_root
    repo/base.md: |
      MARK_base
    repo/.agents/skills/k/SKILL.md: |
      ---
      name: k
      description: d
      ---
      BODY_k
    home/.codex/agents/r.toml: |
      name = "own"
      description = "DESC_own"
      developer_instructions = "MARK_own"
      project_doc_max_bytes = 0
      skills.include_instructions = false
  subagent: own
  message: use $k
  evidence: recorded 0.177.3
  expect:
    instructions:
    - MARK_developer
    - MARK_root
    - MARK_own
    listed:
    - DESC_own
    activated:
    - BODY_k
