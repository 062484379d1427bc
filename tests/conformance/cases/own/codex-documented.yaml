- id: codex-documented-memories-order
  agent: codex
  about: A project switches memories on; the summary has no version line, and stands among other text.
  files:
    home/.codex/config.toml: |
      developer_instructions = "MARK_dev"
      [projects."{root}/repo"]
      trust_level = "trusted"
    repo/.codex/config.toml: |
      [features]
      memories = true
    home/.codex/memories/memory_summary.md: |2+

      MARK_summary

    home/.codex/AGENTS.md: |
      MARK_global
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a
      ---
      BODY_a
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_dev, MARK_summary, MARK_global]
    listed: []
    activated: []
- id: codex-documented-memories-unused
  agent: codex
  about: Memories are on, but use_memories is off.
  files:
    home/.codex/config.toml: |
      [features]
      memories = true
      [memories]
      use_memories = false
    home/.codex/memories/memory_summary.md: |
      v1
      MARK_summary
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: []
    activated: []
- id: codex-documented-memories-long
  agent: codex
  about: A long summary of memories.
  files:
    home/.codex/config.toml: |
      [features]
      memories = true
    home/.codex/memories/memory_summary.md:
      parts:
      - |
        v1
        MARK_a
      - repeat: |
          Some words of guidance here.
        times: 150
      - |
        MARK_b
      - repeat: |
          Some words of guidance here.
        times: 150
      - |
        MARK_c
      - repeat: |
          Some words of guidance here.
        times: 150
      - |
        MARK_d
      - repeat: |
          Some words of guidance here.
        times: 150
      - |
        MARK_e
      - repeat: |
          Some words of guidance here.
        times: 150
      - |
        MARK_f
      - repeat: |
          Some words of guidance here.
        times: 150
      - |
        MARK_g
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_a, MARK_b, MARK_f, MARK_g]
    listed: []
    activated: []
- id: codex-documented-system-settings
  agent: codex
  about: Settings, roles and skills in /etc/codex are the weakest layer.
  files:
    etc/codex/config.toml: |
      developer_instructions = "MARK_system"
      project_doc_fallback_filenames = ["TEAM.md"]
      [projects."{root}/repo"]
      trust_level = "trusted"
      [[skills.config]]
      name = "off"
      enabled = false
    home/.codex/config.toml: |
      developer_instructions = "MARK_user"
      [features]
      omit_skill_descriptions = false
    repo/TEAM.md: |
      MARK_team
    etc/codex/agents/s.toml: |
      name = "s"
      description = "DESC_s"
      developer_instructions = "MARK_s"
    repo/.codex/agents/p.toml: |
      name = "p"
      description = "DESC_p"
      developer_instructions = "MARK_p"
    etc/codex/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a
      ---
      BODY_a
    etc/codex/skills/off/SKILL.md: |
      ---
      name: off
      description: DESC_off
      ---
      BODY_off
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_user, MARK_team]
    listed: [DESC_a, DESC_off, DESC_p, DESC_s]
    activated: []
- id: codex-documented-managed-settings
  agent: codex
  about: managed_config.toml overrides the user and the project.
  files:
    etc/codex/managed_config.toml: |
      developer_instructions = "MARK_managed"
    home/.codex/config.toml: |
      developer_instructions = "MARK_user"
      [projects."{root}/repo"]
      trust_level = "trusted"
    repo/.codex/config.toml: |
      developer_instructions = "MARK_project"
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_managed]
    listed: []
    activated: []
- id: codex-documented-blocks-off
  agent: codex
  about: The switches for built-in blocks leave the files alone.
  files:
    home/.codex/config.toml: |
      include_permissions_instructions = false
      include_environment_context = false
      include_apps_instructions = false
      include_collaboration_mode_instructions = false
      personality = "none"
    repo/AGENTS.md: |
      MARK_root
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: codex-documented-output-limit-raised
  agent: codex
  about: A tool output limit above the default.
  files:
    home/.codex/config.toml: |
      tool_output_token_limit = 30000
    repo/.agents/skills/big/SKILL.md:
      parts:
      - |
        ---
        name: big
        description: DESC_big
        ---
        BODY_big
      - repeat: |
          Some words of guidance here.
        times: 1000
      - |
        BODY_mid
      - repeat: |
          Some words of guidance here.
        times: 1000
      - |
        BODY_end
  use_skills: [big]
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_big]
    activated: [BODY_big, BODY_end]
- id: codex-documented-output-limit-edges
  agent: codex
  about: Where a small tool output limit cuts.
  files:
    home/.codex/config.toml: |
      tool_output_token_limit = 1000
    repo/.agents/skills/big/SKILL.md:
      parts:
      - |
        ---
        name: big
        description: DESC_big
        ---
        BODY_big
      - repeat: |
          Some words of guidance here.
        times: 30
      - |
        BODY_a
      - repeat: |
          Some words of guidance here.
        times: 30
      - |
        BODY_b
      - repeat: |
          Some words of guidance here.
        times: 30
      - |
        BODY_c
      - repeat: |
          Some words of guidance here.
        times: 30
      - |
        BODY_d
      - repeat: |
          Some words of guidance here.
        times: 30
      - |
        BODY_e
      - repeat: |
          Some words of guidance here.
        times: 30
      - |
        BODY_f
      - repeat: |
          Some words of guidance here.
        times: 30
      - |
        BODY_g
      - repeat: |
          Some words of guidance here.
        times: 30
      - |
        BODY_h
      - repeat: |
          Some words of guidance here.
        times: 30
      - |
        BODY_i
      - repeat: |
          Some words of guidance here.
        times: 30
      - |
        BODY_j
  use_skills: [big]
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_big]
    activated: [BODY_a, BODY_b, BODY_big, BODY_h, BODY_i, BODY_j]
- id: codex-documented-agents-off-in-project
  agent: codex
  about: A project switches subagents off, and declares a role.
  files:
    home/.codex/config.toml: |
      [projects."{root}/repo"]
      trust_level = "trusted"
    repo/.codex/config.toml: |
      [agents]
      enabled = false
      [agents.t]
      description = "DESC_t"
    repo/.codex/agents/p.toml: |
      name = "p"
      description = "DESC_p"
      developer_instructions = "MARK_p"
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: []
    activated: []
- id: codex-documented-agents-off-with-v2
  agent: codex
  about: Subagents are off in [agents], and on by the newer feature switch.
  files:
    home/.codex/config.toml: |
      [agents]
      enabled = false
      [features]
      multi_agent_v2 = true
    home/.codex/agents/p.toml: |
      name = "p"
      description = "DESC_p"
      developer_instructions = "MARK_p"
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_p]
    activated: []
- id: codex-documented-multi-agent-off-older-model
  agent: codex
  about: The older feature switch for subagents, with an older model.
  files:
    home/.codex/config.toml: |
      model = "gpt-5.5"
      [features]
      multi_agent = false
    home/.codex/agents/p.toml: |
      name = "p"
      description = "DESC_p"
      developer_instructions = "MARK_p"
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: []
    activated: []
- id: codex-documented-older-model-roles
  agent: codex
  about: Roles with an older model.
  files:
    home/.codex/config.toml: |
      model = "gpt-5.5"
    home/.codex/agents/p.toml: |
      name = "p"
      description = "DESC_p"
      developer_instructions = "MARK_p"
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: []
    activated: []
- id: codex-documented-retired-names
  agent: codex
  about: Keys and files that older documents name.
  files:
    home/.codex/config.toml: |
      experimental_instructions_file = "base.md"
    home/.codex/base.md: |
      MARK_base
    home/.codex/instructions.md: |
      MARK_old
    home/.codex/prompts/go.md: |
      MARK_prompt
    repo/codex.md: |
      MARK_codex
  message: /prompts:go
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: []
    activated: []
