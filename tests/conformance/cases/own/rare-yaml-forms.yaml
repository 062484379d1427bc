- id: codex-yaml-rare-forms
  agent: codex
  about: Rare YAML.
  files:
    repo/.agents/skills/anchordot/SKILL.md: |
      ---
      name: DESC_anchordot
      description: d
      x: &a.b v
      y: *a.b
      ---
      Body.
    repo/.agents/skills/anchoraccent/SKILL.md: |
      ---
      name: DESC_anchoraccent
      description: d
      x: &é v
      y: *é
      ---
      Body.
    repo/.agents/skills/emptyitem/SKILL.md: |
      ---
      name: DESC_emptyitem
      description: d
      x: [a,,b]
      ---
      Body.
    repo/.agents/skills/emptykey/SKILL.md: |
      ---
      name: DESC_emptykey
      description: d
      : v
      ---
      Body.
    repo/.agents/skills/badint/SKILL.md: |
      ---
      name: DESC_badint
      description: d
      x: !!int a
      ---
      Body.
    repo/.agents/skills/control/SKILL.md: |
      ---
      name: DESC_control
      description: d
      x: v
      ---
      Body.
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_badint, DESC_control, DESC_emptyitem]
    activated: []
- id: opencode-yaml-rare-forms
  agent: opencode
  about: Rare YAML. Only a real parser turns the escape in a description into a mark.
  files:
    repo/.opencode/skills/anchordot/SKILL.md: |
      ---
      name: anchordot
      description: "DE\x53C_anchordot"
      x: &a.b v
      y: *a.b
      ---
      Body.
    repo/.opencode/skills/anchoraccent/SKILL.md: |
      ---
      name: anchoraccent
      description: "DE\x53C_anchoraccent"
      x: &é v
      y: *é
      ---
      Body.
    repo/.opencode/skills/emptyitem/SKILL.md: |
      ---
      name: emptyitem
      description: "DE\x53C_emptyitem"
      x: [a,,b]
      ---
      Body.
    repo/.opencode/skills/emptykey/SKILL.md: |
      ---
      name: emptykey
      description: "DE\x53C_emptykey"
      : v
      ---
      Body.
    repo/.opencode/skills/badint/SKILL.md: |
      ---
      name: badint
      description: "DE\x53C_badint"
      x: !!int a
      ---
      Body.
    repo/.opencode/skills/control/SKILL.md: |
      ---
      name: control
      description: "DE\x53C_control"
      x: v
      ---
      Body.
  evidence: recorded 1.19.5
  expect:
    instructions: []
    listed: [DESC_anchoraccent, DESC_anchordot, DESC_control, DESC_emptyitem]
    activated: []
- id: claude-code-yaml-rare-forms
  agent: claude-code
  about: Rare YAML. Only a real parser turns the escape in a description into a mark.
  files:
    repo/.claude/skills/anchordot/SKILL.md: |
      ---
      name: anchordot
      description: "DE\x53C_anchordot"
      x: &a.b v
      y: *a.b
      ---
      Body.
    repo/.claude/skills/anchoraccent/SKILL.md: |
      ---
      name: anchoraccent
      description: "DE\x53C_anchoraccent"
      x: &é v
      y: *é
      ---
      Body.
    repo/.claude/skills/emptyitem/SKILL.md: |
      ---
      name: emptyitem
      description: "DE\x53C_emptyitem"
      x: [a,,b]
      ---
      Body.
    repo/.claude/skills/emptykey/SKILL.md: |
      ---
      name: emptykey
      description: "DE\x53C_emptykey"
      : v
      ---
      Body.
    repo/.claude/skills/badint/SKILL.md: |
      ---
      name: badint
      description: "DE\x53C_badint"
      x: !!int a
      ---
      Body.
    repo/.claude/skills/control/SKILL.md: |
      ---
      name: control
      description: "DE\x53C_control"
      x: v
      ---
      Body.
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_anchoraccent, DESC_anchordot, DESC_badint, DESC_control, DESC_emptyitem, DESC_emptykey]
    activated: []
- id: copilot-cli-yaml-rare-forms
  agent: copilot-cli
  about: Rare YAML. Only a real parser turns the escape in a description into a mark.
  files:
    repo/.github/skills/anchordot/SKILL.md: |
      ---
      name: anchordot
      description: "DE\x53C_anchordot"
      x: &a.b v
      y: *a.b
      ---
      Body.
    repo/.github/skills/anchoraccent/SKILL.md: |
      ---
      name: anchoraccent
      description: "DE\x53C_anchoraccent"
      x: &é v
      y: *é
      ---
      Body.
    repo/.github/skills/emptyitem/SKILL.md: |
      ---
      name: emptyitem
      description: "DE\x53C_emptyitem"
      x: [a,,b]
      ---
      Body.
    repo/.github/skills/emptykey/SKILL.md: |
      ---
      name: emptykey
      description: "DE\x53C_emptykey"
      : v
      ---
      Body.
    repo/.github/skills/badint/SKILL.md: |
      ---
      name: badint
      description: "DE\x53C_badint"
      x: !!int a
      ---
      Body.
    repo/.github/skills/control/SKILL.md: |
      ---
      name: control
      description: "DE\x53C_control"
      x: v
      ---
      Body.
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_control]
    activated: []
- id: gemini-cli-yaml-rare-forms
  agent: gemini-cli
  about: Rare YAML. Only a real parser turns the escape in a description into a mark.
  files:
    repo/.gemini/skills/anchordot/SKILL.md: |
      ---
      name: anchordot
      description: "DE\x53C_anchordot"
      x: &a.b v
      y: *a.b
      ---
      Body.
    repo/.gemini/skills/anchoraccent/SKILL.md: |
      ---
      name: anchoraccent
      description: "DE\x53C_anchoraccent"
      x: &é v
      y: *é
      ---
      Body.
    repo/.gemini/skills/emptyitem/SKILL.md: |
      ---
      name: emptyitem
      description: "DE\x53C_emptyitem"
      x: [a,,b]
      ---
      Body.
    repo/.gemini/skills/emptykey/SKILL.md: |
      ---
      name: emptykey
      description: "DE\x53C_emptykey"
      : v
      ---
      Body.
    repo/.gemini/skills/badint/SKILL.md: |
      ---
      name: badint
      description: "DE\x53C_badint"
      x: !!int a
      ---
      Body.
    repo/.gemini/skills/control/SKILL.md: |
      ---
      name: control
      description: "DE\x53C_control"
      x: v
      ---
      Body.
  evidence: recorded 0.72.0
  expect:
    instructions: []
    listed: [DESC_anchoraccent, DESC_anchordot, DESC_control]
    activated: []
