- id: gemini-cli-own-subagent-own
  agent: gemini-cli
  about: What the subagent own gets.
  files:
    home/.gemini/GEMINI.md: |
      MARK_user
    home/.gemini/tmp/repo/memory/MEMORY.md: |
      MARK_memory
    home/.gemini/projects.json: '{"projects": {"{root}/repo": "repo"}}'
    repo/GEMINI.md: |
      MARK_root
    repo/.gemini/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.gemini/agents/own.md: |
      ---
      name: own
      description: DESC_own
      ---
      MARK_own
  subagent: own
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_own, MARK_user, MARK_memory, MARK_root]
    listed: [DESC_k]
    activated: []
- id: gemini-cli-own-subagent-generalist
  agent: gemini-cli
  about: What the subagent generalist gets.
  files:
    home/.gemini/GEMINI.md: |
      MARK_user
    home/.gemini/tmp/repo/memory/MEMORY.md: |
      MARK_memory
    home/.gemini/projects.json: '{"projects": {"{root}/repo": "repo"}}'
    repo/GEMINI.md: |
      MARK_root
    repo/.gemini/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.gemini/agents/own.md: |
      ---
      name: own
      description: DESC_own
      ---
      MARK_own
  subagent: generalist
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_user, MARK_memory, MARK_root]
    listed: [DESC_k, DESC_k, DESC_own]
    activated: []
- id: gemini-cli-own-subagent-codebase-investigator
  agent: gemini-cli
  about: What the subagent codebase_investigator gets.
  files:
    home/.gemini/GEMINI.md: |
      MARK_user
    home/.gemini/tmp/repo/memory/MEMORY.md: |
      MARK_memory
    home/.gemini/projects.json: '{"projects": {"{root}/repo": "repo"}}'
    repo/GEMINI.md: |
      MARK_root
    repo/.gemini/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.gemini/agents/own.md: |
      ---
      name: own
      description: DESC_own
      ---
      MARK_own
  subagent: codebase_investigator
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_user, MARK_memory, MARK_root]
    listed: []
    activated: []
- id: gemini-cli-own-subagent-cli-help
  agent: gemini-cli
  about: What the subagent cli_help gets.
  files:
    home/.gemini/GEMINI.md: |
      MARK_user
    home/.gemini/tmp/repo/memory/MEMORY.md: |
      MARK_memory
    home/.gemini/projects.json: '{"projects": {"{root}/repo": "repo"}}'
    repo/GEMINI.md: |
      MARK_root
    repo/.gemini/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.gemini/agents/own.md: |
      ---
      name: own
      description: DESC_own
      ---
      MARK_own
  subagent: cli_help
  evidence: recorded 0.72.0
  expect:
    instructions: [MARK_user, MARK_memory, MARK_root]
    listed: []
    activated: []
