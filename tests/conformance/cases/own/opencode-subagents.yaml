- id: opencode-own-subagent-task
  agent: opencode
  about: A subagent whose own permissions name the task tool keeps it.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.opencode/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.opencode/agents/own.md: |
      ---
      description: DESC_own
      permission:
        task: allow
      ---
      MARK_own
  subagent: own
  evidence: recorded 1.19.5
  expect:
    instructions:
    - MARK_own
    - MARK_root
    listed:
    - DESC_k
    - DESC_own
    activated: []
- id: opencode-own-subagent-parent
  agent: opencode
  about: What the main agent is denied does not bind its subagent.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.opencode/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
    repo/.opencode/agents/own.md: |
      ---
      description: DESC_own
      ---
      MARK_own
    repo/opencode.json: |
      {"agent": {"build": {"permission": {"skill": "deny"}}}}
  subagent: own
  evidence: recorded 1.19.5
  expect:
    instructions:
    - MARK_own
    - MARK_root
    listed:
    - DESC_k
    activated: []
