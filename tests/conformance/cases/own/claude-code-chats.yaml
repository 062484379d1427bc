- id: claude-code-subagent-preloaded-mention
  agent: claude-code
  about: What a preloaded skill mentions, and a preloaded skill that is used again.
  files:
    repo/x.md: |
      MARK_mentioned
    repo/.claude/skills/k/SKILL.md: |
      ---
      description: DESC_k
      ---
      BODY_k
      See @x.md
    repo/.claude/skills/j/SKILL.md: |
      ---
      description: DESC_j
      ---
      BODY_j
    repo/.claude/skills/p/SKILL.md: |
      ---
      paths: ["*.ts"]
      description: DESC_p
      ---
      BODY_p
    repo/.claude/agents/own.md: |
      ---
      name: own
      skills: [k, j, p]
      description: DESC_own
      ---
      MARK_own
  subagent: own
  use_skills: [j]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_own]
    listed: [DESC_j, DESC_k, DESC_own]
    activated: [BODY_j, BODY_j, BODY_k]
- id: claude-code-subagent-parents-mention
  agent: claude-code
  about: A subagent gets nothing that the message mentions, but the skills that the mention finds are listed.
  files:
    repo/src/a.md: |
      MARK_mentioned
    repo/src/CLAUDE.md: |
      MARK_nested
    repo/src/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_n
      ---
      BODY_n
  subagent: Plan
  message: see @src/a.md
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_n]
    activated: []
- id: claude-code-compact-typed-and-mentioned
  agent: claude-code
  about: A typed skill returns after a compaction, and so does what its mention loaded, but not the mentioned file.
  files:
    repo/src/a.md: |
      MARK_mentioned
    repo/src/CLAUDE.md: |
      MARK_nested
    repo/.claude/skills/k/SKILL.md: |
      ---
      description: DESC_k
      ---
      BODY_k
      See @src/a.md
  compacted: true
  message: /k
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_nested]
    listed: [DESC_k]
    activated: [BODY_k]
