- id: claude-code-late-skills-order
  agent: claude-code
  about: Skills that a read makes known are listed by their folder's name, nested and scoped ones together.
  files:
    repo/a/b/x: |
      x
    repo/.claude/skills/m/SKILL.md: |
      ---
      description: MARK_scoped
      paths: a/**
      ---
      x
    repo/a/.claude/skills/z/SKILL.md: |
      ---
      description: MARK_z
      name: aaa
      ---
      x
    repo/a/.claude/skills/same/SKILL.md: |
      ---
      description: MARK_outer
      ---
      x
    repo/a/b/.claude/skills/same/SKILL.md: |
      ---
      description: MARK_inner
      ---
      x
    repo/a/b/.claude/skills/B/SKILL.md: |
      ---
      description: MARK_b
      ---
      x
    repo/a/b/.claude/skills/a/SKILL.md: |
      ---
      description: MARK_a
      ---
      x
  attach: [repo/a/b/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_b, MARK_scoped, MARK_outer, MARK_inner, MARK_z]
    listed: []
    activated: []
- id: claude-code-late-skills-named
  agent: claude-code
  about: Nested skills are named once more ahead of their listing, the deepest folder first.
  files:
    repo/a/b/x: |
      x
    repo/a/.claude/skills/MARK_a/SKILL.md: |
      ---
      description: x
      ---
      x
    repo/a/b/.claude/skills/MARK_b/SKILL.md: |
      ---
      description: x
      ---
      x
    repo/a/.claude/skills/MARK_hidden/SKILL.md: |
      ---
      description: x
      disable-model-invocation: true
      ---
      x
  attach: [repo/a/b/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_b, MARK_a, MARK_a, MARK_b]
    listed: []
    activated: []
- id: claude-code-late-skills-mention
  agent: claude-code
  about: So they are for a mention, ahead of the first listing.
  files:
    repo/a/b/x: |
      x
    repo/a/.claude/skills/MARK_a/SKILL.md: |
      ---
      description: x
      ---
      x
    repo/a/b/.claude/skills/MARK_b/SKILL.md: |
      ---
      description: x
      ---
      x
    repo/a/.claude/skills/MARK_hidden/SKILL.md: |
      ---
      description: x
      disable-model-invocation: true
      ---
      x
  message: see @a/b/x
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_b, MARK_a, MARK_a, MARK_b]
    listed: []
    activated: []
