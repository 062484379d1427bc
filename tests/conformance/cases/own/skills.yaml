- id: claude-code-own-persona-tools
  agent: claude-code
  about: The chosen subagent is the system prompt, and its tools decide the listings.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    repo/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_a
      tools: Read, Skill
      skills: [s]
      omitClaudeMd: true
      ---
      MARK_a
    repo/CLAUDE.md: |
      MARK_root
  set:
    agent: a
    append-system-prompt: MARK_appended
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_appended, MARK_root]
    listed: [DESC_s]
    activated: []
- id: claude-code-own-persona-system
  agent: claude-code
  about: A subagent together with system-prompt.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    repo/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_a
      tools: [Read, Agent(b)]
      ---
      MARK_a
    repo/.claude/agents/b.md: |
      ---
      name: b
      description: DESC_b
      ---
      MARK_b
  set:
    agent: a
    system-prompt: MARK_system
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_system]
    listed: [DESC_b]
    activated: []
- id: claude-code-own-persona-disallowed
  agent: claude-code
  about: disallowedTools of the chosen subagent.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    repo/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_a
      disallowedTools: Skill
      ---
      MARK_a
  set:
    agent: a
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a]
    listed: [DESC_a]
    activated: []
- id: claude-code-own-arguments
  agent: claude-code
  about: How arguments are filled in.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      arguments: one two three
      ---
      BODY_s BODY_a$0 BODY_b$ARGUMENTS[1] BODY_c$5 BODY_d$two BODY_e$three BODY_f$twos \$0 $ARGUMENTS ${CLAUDE_SESSION_ID} ${CLAUDE_PROJECT_DIR} BODY_g$ARGUMENTS[7] $1x
  message: /s "x y" z
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_s]
    activated: [BODY_ax, BODY_bz, BODY_c, BODY_dz, BODY_e, BODY_f, BODY_g, BODY_s]
- id: claude-code-own-typed-then-used
  agent: claude-code
  about: A typed skill that the model then asks for; a command used twice.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    repo/.claude/commands/c.md: |
      ---
      description: DESC_c
      ---
      BODY_c
    repo/.claude/skills/a/SKILL.md: |
      ---
      description: DESC_a
      name: alias
      ---
      BODY_a
  message: /s
  use_skills: [s, c, /c, alias, a]
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_a, DESC_c, DESC_s]
    activated: [BODY_a, BODY_c, BODY_s]
- id: claude-code-own-typed-hidden-shadow
  agent: claude-code
  about: A hidden user skill wins a typed command.
  files:
    home/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_user
      disable-model-invocation: true
      ---
      BODY_user
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_project
      ---
      BODY_project
  message: /s
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_project]
    activated: [BODY_user]
- id: claude-code-own-typed-scoped
  agent: claude-code
  about: Typing a skill that waits for its paths.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      paths: src/**
      ---
      BODY_s
  message: /s
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: []
- id: claude-code-own-typed-denied
  agent: claude-code
  about: Typing a skill that a deny rule names.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    repo/.claude/settings.json: '{"permissions": {"deny": ["Skill(s)"]}}'
  message: /s
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_s]
    activated: [BODY_s]
- id: claude-code-own-skill-mention
  agent: claude-code
  about: A used skill's mention brings nested files.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s @a/f.md
    repo/a/f.md: |
      MARK_f
    repo/a/CLAUDE.md: |
      MARK_a
    repo/a/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_n
      ---
      BODY_n
  use_skills: [s]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_f, MARK_a]
    listed: [DESC_n, DESC_s]
    activated: [BODY_s]
- id: claude-code-own-mention-skills
  agent: claude-code
  about: A mention lists nested and scoped skills, and brings AGENTS.md ahead of CLAUDE files.
  files:
    repo/a/AGENTS.md: |
      MARK_agents
    repo/a/b/CLAUDE.md: |
      MARK_b
    repo/a/b/f.ts: |
      MARK_f
    repo/a/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_n
      ---
      BODY_n
    repo/.claude/skills/p/SKILL.md: |
      ---
      description: DESC_p
      paths: '*.ts'
      ---
      BODY_p
    repo/.claude/rules/r.md: |
      MARK_rule
  message: see @a/b/f.ts @a/b/f.ts.
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_f, MARK_agents, MARK_b, MARK_rule]
    listed: [DESC_n, DESC_p]
    activated: []
- id: claude-code-own-added-clash
  agent: claude-code
  about: An added folder's clashing skill and command; off and user-invocable-only do not shadow alike.
  files:
    lib/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_lib
      ---
      BODY_lib
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_project
      ---
      BODY_project
    lib/.claude/commands/c.md: |
      ---
      description: DESC_libc
      ---
      BODY_libc
    repo/.claude/commands/c.md: |
      ---
      description: DESC_c
      ---
      BODY_c
    lib/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_libagent
      ---
      MARK_libagent
    home/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_useragent
      ---
      MARK_useragent
    repo/.claude/commands/d/SKILL.md: |
      ---
      description: DESC_dskill
      ---
      BODY_dskill
    repo/.claude/commands/d/other.md: |
      ---
      description: DESC_dother
      ---
      BODY_dother
    repo/.claude/commands/U.MD: |
      ---
      description: DESC_upper
      ---
      BODY_upper
    repo/.claude/skills/SKILL.md: |
      ---
      description: DESC_top
      ---
      BODY_top
  set:
    add-dir: ../lib
  use_skills: ['lib:s', d]
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_c, DESC_dskill, DESC_lib, DESC_libagent, DESC_project]
    activated: [BODY_dskill, BODY_lib]
- id: claude-code-own-skill-values
  agent: claude-code
  about: Odd values in a skill's front matter.
  files:
    repo/.claude/skills/a/SKILL.md: |
      ---
      description: [DESC_a]
      ---
      DESC_abody
    repo/.claude/skills/b/SKILL.md: |
      ---
      description: true
      ---
      DESC_b
    repo/.claude/skills/c/SKILL.md: |
      ---
      description: DESC_c
      disable-model-invocation: 'true'
      ---
      BODY_c
    repo/.claude/skills/d/SKILL.md: |
      ---
      description: DESC_d
      disable-model-invocation: on
      ---
      BODY_d
    repo/.claude/skills/e/SKILL.md: |
      ---
      description: DESC_e
      disable-model-invocation: 1
      ---
      BODY_e
    repo/.claude/skills/f/SKILL.md: |
      ---
      description: DESC_f
      paths: '**'
      ---
      BODY_f
    repo/.claude/skills/g/SKILL.md: |
      ---
      description: DESC_g
      paths:
      ---
      BODY_g
    repo/.claude/skills/h/SKILL.md: |
      ---
      description: DESC_h # DESC_comment
      ---
      x
    repo/.claude/skills/i/SKILL.md: |
      ---
      description: DESC_i # DESC_kept
      x: a: b
      ---
      x
    repo/.claude/skills/j/SKILL.md: |
      ---
      when_to_use: DESC_j
      ---
      #DESC_jbody
    repo/.claude/skills/k/SKILL.md: "---\r\ndescription: a: DESC_k\r\n---\r\nDESC_kbody\r\n"
    repo/.claude/skills/l/SKILL.md: |
      ---
      description: no
      name: a
      ---
      DESC_l
    repo/.claude/skills/m/SKILL.md: |
      ---
      description: DESC_m
      argument-hint: [a] [b]
      ---
      x
    repo/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_n
      x1: *a
      ---
      DESC_nbody
    repo/.claude/skills/o/SKILL.md: "---  \ndescription: DESC_o\n---  \nDESC_obody\n"
    repo/.claude/skills/p/SKILL.md: |
      ---
      description: DESC_p
        goes: on
      ---
      DESC_pbody
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_abody, DESC_f, DESC_g, DESC_h, DESC_i, DESC_j, DESC_jbody, DESC_k, DESC_kept, DESC_m, DESC_nbody,
      DESC_o, DESC_pbody]
    activated: []
- id: claude-code-own-nested-skill-clash
  agent: claude-code
  about: Two nested skills of one name, and a scoped skill against a command.
  files:
    repo/a/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_a
      ---
      BODY_a
    repo/b/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_b
      ---
      BODY_b
    repo/.claude/skills/c/SKILL.md: |
      ---
      description: DESC_scoped
      paths: a/**
      ---
      BODY_scoped
    repo/.claude/commands/c.md: |
      ---
      description: DESC_command
      ---
      BODY_command
    home/.claude/skills/u/SKILL.md: |
      ---
      description: DESC_user
      paths: a/**
      ---
      BODY_user
    repo/.claude/skills/u/SKILL.md: |
      ---
      description: DESC_project
      ---
      BODY_project
    repo/c/.claude/skills/k/SKILL.md: |
      ---
      description: DESC_k
      ---
      BODY_k
    repo/.gitignore: |
      c/.claude/
    repo/a/x: x
    repo/b/x: x
    repo/c/x: x
  attach: [repo/a/x, repo/b/x, repo/c/x]
  use_skills: [n]
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_a, DESC_a, DESC_b, DESC_command, DESC_k, DESC_project]
    activated: []
- id: claude-code-own-plugin
  agent: claude-code
  about: A plugin's skills, commands and subagents carry its name.
  files:
    plug/.claude-plugin/plugin.json: '{"name": "pl"}'
    plug/CLAUDE.md: |
      MARK_plugin
    plug/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    plug/commands/g/c.md: |
      ---
      description: DESC_c
      ---
      BODY_c
    plug/agents/a.md: |
      ---
      name: a
      description: DESC_a
      ---
      MARK_a
    plug/agents/b.md: |
      no front matter
    bare/skills/t/SKILL.md: |
      ---
      description: DESC_t
      ---
      BODY_t
  set:
    plugin-dir: '{root}/plug'
  use_skills: ['pl:s', 'pl:g:c']
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_a, DESC_c, DESC_s]
    activated: [BODY_c, BODY_s]
- id: claude-code-own-no-slash
  agent: claude-code
  about: disable-slash-commands drops skills and commands.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    repo/.claude/commands/c.md: |
      ---
      description: DESC_c
      ---
      BODY_c
    repo/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_a
      ---
      MARK_a
  set:
    disable-slash-commands: 'true'
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_a]
    activated: []
- id: claude-code-own-bundled-clash
  agent: claude-code
  about: A skill named as a bundled one, and a budget fraction.
  files:
    repo/.claude/skills/init/SKILL.md: |
      ---
      description: DESC_init
      ---
      BODY_init
    repo/.claude/skills/z/SKILL.md:
      parts:
      - "---\ndescription: DESC_z "
      - repeat: x
        times: 1400
      - |2

        ---
    repo/.claude/settings.json: '{"skillListingBudgetFraction": 0.0024, "skillListingMaxDescChars": 1200}'
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_init]
    activated: []
- id: claude-code-own-nested-skill-later
  agent: claude-code
  about: Nested skills that clash with each other are both renamed.
  files:
    repo/a/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_a
      ---
      BODY_a
    repo/b/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_b
      ---
      BODY_b
    repo/a/x: x
    repo/b/x: x
  attach: [repo/a/x, repo/b/x]
  use_skills: ['a:n', 'b:n']
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_a, DESC_a, DESC_b]
    activated: [BODY_a, BODY_b]
- id: claude-code-own-off-shadow
  agent: claude-code
  about: Overrides and typing.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    repo/.claude/skills/f/SKILL.md: |
      ---
      description: DESC_f
      name: g
      ---
      BODY_f
    repo/.claude/skills/hid/SKILL.md: |
      ---
      description: DESC_hid
      ---
      BODY_hid
    repo/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_a
      ---
      MARK_a
    repo/.claude/settings.json: '{"skillOverrides": {"s": "user-invocable-only", "g": "off"}, "permissions": {"deny":
      ["Skill(hi*)", "Skill(f:*)", "Task(a)"]}}'
  message: /s
  use_skills: [hid, f]
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_f, DESC_hid]
    activated: [BODY_hid, BODY_s]
- id: claude-code-own-skill-falsy
  agent: claude-code
  about: Which values hide a skill.
  files:
    repo/.claude/skills/a/SKILL.md: |
      ---
      description: DESC_a
      disable-model-invocation: no
      ---
      BODY_a
    repo/.claude/skills/b/SKILL.md: |
      ---
      description: DESC_b
      disable-model-invocation: 'TRUE'
      ---
      BODY_b
    repo/.claude/skills/c/SKILL.md: |
      ---
      description: DESC_c
      disable-model-invocation: 2
      ---
      BODY_c
    repo/.claude/skills/d/SKILL.md: |
      ---
      description: DESC_d
      disable-model-invocation: maybe
      ---
      BODY_d
    repo/.claude/skills/e/SKILL.md: |
      ---
      description: DESC_e
      disable-model-invocation: True
      ---
      BODY_e
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_a, DESC_c, DESC_d]
    activated: []
- id: claude-code-own-typed-with-read
  agent: claude-code
  about: A typed skill's inline command and leading space.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
  message: |2-
     /s  a
    b
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_s]
    activated: []
- id: claude-code-own-budget-7753
  agent: claude-code
  about: The listing's budget, to the character.
  files:
    repo/.claude/skills/z/SKILL.md:
      parts:
      - "---\ndescription: DESC_z "
      - repeat: x
        times: 1423
      - |2

        ---
    repo/.claude/skills/a/SKILL.md:
      parts:
      - "---\ndescription: DESC_a "
      - repeat: x
        times: 1500
      - |2

        ---
  env:
    SLASH_COMMAND_TOOL_CHAR_BUDGET: '7753'
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: []
- id: claude-code-own-budget-7754
  agent: claude-code
  about: The listing's budget, to the character.
  files:
    repo/.claude/skills/z/SKILL.md:
      parts:
      - "---\ndescription: DESC_z "
      - repeat: x
        times: 1423
      - |2

        ---
    repo/.claude/skills/a/SKILL.md:
      parts:
      - "---\ndescription: DESC_a "
      - repeat: x
        times: 1500
      - |2

        ---
  env:
    SLASH_COMMAND_TOOL_CHAR_BUDGET: '7754'
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_z]
    activated: []
- id: claude-code-own-sonnet-budget
  agent: claude-code
  about: The smaller model's listing budget.
  files:
    repo/.claude/skills/z/SKILL.md:
      parts:
      - "---\ndescription: DESC_z "
      - repeat: x
        times: 1423
      - |2

        ---
    repo/.claude/skills/y/SKILL.md:
      parts:
      - "---\ndescription: DESC_y "
      - repeat: x
        times: 1423
      - |2

        ---
  set:
    model: claude-sonnet-4-5
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_y]
    activated: []
- id: claude-code-own-nested-budget
  agent: claude-code
  about: Skills found on a read have a budget of their own.
  files:
    repo/a/.claude/skills/z/SKILL.md:
      parts:
      - "---\ndescription: DESC_z "
      - repeat: x
        times: 1400
      - |2

        ---
    repo/a/.claude/skills/y/SKILL.md:
      parts:
      - "---\ndescription: DESC_y "
      - repeat: x
        times: 1400
      - |2

        ---
    repo/a/x: x
  env:
    SLASH_COMMAND_TOOL_CHAR_BUDGET: '2000'
  attach: [repo/a/x]
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_y]
    activated: []
- id: claude-code-own-repair-side-effects
  agent: claude-code
  about: The repair quotes other lines too.
  files:
    repo/.claude/rules/a.md: |
      ---
      description: a: b
      paths: ["a/**"]
      ---
      MARK_a
    repo/.claude/skills/s/SKILL.md: |
      ---
      argument-hint: a: b
      description: >
        DESC_s
      ---
      DESC_sbody
    repo/.claude/skills/t/SKILL.md: "---\ndescription:\tDESC_t\nx:\n\ty: z\n---\nDESC_tbody\n"
    repo/.claude/skills/u/SKILL.md: |
      ---
      description: !DESC_u x
      ---
      DESC_ubody
    repo/.claude/skills/v/SKILL.md: |
      ---
      description: "DESC_v\q"
      ---
      DESC_vbody
    repo/.claude/skills/w/SKILL.md: |
      ---
      description: "DESC_w
      more"
      ---
      DESC_wbody
    repo/.claude/skills/x/SKILL.md: |
      ---
      description: DESC_x
      tools: [a,
      b]
      ---
      DESC_xbody
    repo/.claude/skills/y/SKILL.md: "---\ndescription: DESC_y \a\n---\nDESC_ybody\n"
    repo/.claude/skills/z/SKILL.md: |
      ---
      description: 'DESC_z' and more
      ---
      DESC_zbody
    repo/a/x: x
  attach: [repo/a/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a]
    listed: [DESC_sbody, DESC_t, DESC_vbody, DESC_wbody, DESC_xbody, DESC_y, DESC_zbody]
    activated: []
- id: claude-code-own-subagent-values
  agent: claude-code
  about: Odd values in a subagent's front matter.
  files:
    repo/.claude/agents/a.md: |-
      ---
      name: 5
      description: DESC_a
      ---
      x
    repo/.claude/agents/b.md: |-
      ---
      name: b
      description: [DESC_b]
      ---
      x
    repo/.claude/agents/c.md: |
      ---
      name: c
      description: DESC_c
      tools: *
      ---
      MARK_c
    repo/.claude/agents/d.md: |
      ---
      name: d
      description: DESC_d
      tools:
      ---
      MARK_d
    repo/.claude/agents/e.md: |
      ---
      name: e
      description: DESC_e
      model: 5
      ---
      MARK_e
    repo/.claude/agents/f.md:
      symlink: c.md
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_c, DESC_d, DESC_e]
    activated: []
- id: claude-code-own-persona-empty-tools
  agent: claude-code
  about: A chosen subagent with an empty tools key.
  files:
    repo/.claude/agents/d.md: |
      ---
      name: d
      description: DESC_d
      tools: Read Skill
      ---
      MARK_d
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
  set:
    agent: d
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_d]
    listed: [DESC_s]
    activated: []
- id: claude-code-own-two-levels-skills
  agent: claude-code
  about: Two nested skills of one name on one read.
  files:
    repo/a/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_a
      ---
      BODY_a
    repo/a/b/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_b
      ---
      BODY_b
    repo/a/b/x: x
  attach: [repo/a/b/x]
  use_skills: ['a/b:n']
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_a, DESC_b]
    activated: [BODY_b]
- id: claude-code-own-worktree-skills
  agent: claude-code
  about: Skills in .claude/worktrees on a read.
  files:
    repo/.claude/worktrees/w/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_n
      ---
      BODY_n
    repo/.claude/worktrees/w/AGENTS.md: |
      MARK_w
    repo/.claude/worktrees/w/x: x
  attach: [repo/.claude/worktrees/w/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_w]
    listed: [DESC_n]
    activated: []
- id: claude-code-own-typed-unknown-mention
  agent: claude-code
  about: An unknown command with a mention.
  files:
    repo/f.txt: |
      MARK_f
  message: /nope @f.txt
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_f]
    listed: []
    activated: []
- id: claude-code-own-typed-args-mention
  agent: claude-code
  about: A mention among arguments that the body does not use.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s $0
    repo/f.txt: |
      MARK_f
  message: /s a @f.txt
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_s]
    activated: [BODY_s]
- id: claude-code-own-typed-args-then-used
  agent: claude-code
  about: A typed skill with arguments that the model then asks for.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
  message: /s a
  use_skills: [s]
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_s]
    activated: [BODY_s, BODY_s]
- id: claude-code-own-yaml-continuations
  agent: claude-code
  about: Quoted and bracketed values that go on without indentation.
  files:
    repo/.claude/skills/a/SKILL.md: |
      ---
      description: DESC_a
      x: [
        a,
      ]
      ---
      DESC_abody
    repo/.claude/skills/b/SKILL.md: |
      ---
      description: DESC_b
      x: {
        a: b
      }
      ---
      DESC_bbody
    repo/.claude/skills/c/SKILL.md: |
      ---
      description: DESC_c
      x: [
        a,
        ]
      ---
      DESC_cbody
    repo/.claude/skills/d/SKILL.md: |
      ---
      description: DESC_d
      x: "a
        b
      "
      ---
      DESC_dbody
    repo/.claude/skills/e/SKILL.md: |
      ---
      description: DESC_e
      x: [a, b]
      y: a: b
      ---
      DESC_ebody
    repo/.claude/skills/f/SKILL.md: |
      ---
      description: DESC_f
      x:
        [
          a,
        ]
      ---
      DESC_fbody
    repo/.claude/skills/g/SKILL.md: |
      ---
      description: DESC_g
      x: [
        'a',
        'b'
      ]
      y: a: b
      ---
      DESC_gbody
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_a, DESC_b, DESC_c, DESC_dbody, DESC_e, DESC_f, DESC_gbody]
    activated: []
- id: claude-code-own-budget-usage
  agent: claude-code
  about: Over the budget, the most used skill keeps its description.
  files:
    repo/.claude/skills/a/SKILL.md:
      parts:
      - "---\ndescription: DESC_a "
      - repeat: x
        times: 1400
      - |2

        ---
    repo/.claude/skills/b/SKILL.md:
      parts:
      - "---\ndescription: DESC_b "
      - repeat: x
        times: 1400
      - |2

        ---
    repo/.claude/skills/c/SKILL.md:
      parts:
      - "---\ndescription: DESC_c "
      - repeat: x
        times: 1400
      - |2

        ---
    home/.claude.json: '{"skillUsage": {"b": {"usageCount": 2, "lastUsedAt": 1}, "c": {"usageCount": 5, "lastUsedAt":
      1}}}'
  env:
    SLASH_COMMAND_TOOL_CHAR_BUDGET: '8000'
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_c]
    activated: []
- id: claude-code-own-budget-default
  agent: claude-code
  about: The default budget of the listing.
  files:
    repo/.claude/skills/s00/SKILL.md:
      parts:
      - "---\nname: other0\ndescription: DESC_s0 "
      - repeat: x
        times: 1500
      - |2

        ---
    repo/.claude/skills/s01/SKILL.md:
      parts:
      - "---\nname: other1\ndescription: DESC_s1 "
      - repeat: x
        times: 1453
      - |2

        ---
    repo/.claude/skills/s02/SKILL.md:
      parts:
      - "---\nname: other2\ndescription: DESC_s2 "
      - repeat: x
        times: 1406
      - |2

        ---
    repo/.claude/skills/s03/SKILL.md:
      parts:
      - "---\nname: other3\ndescription: DESC_s3 "
      - repeat: x
        times: 1359
      - |2

        ---
    repo/.claude/skills/s04/SKILL.md:
      parts:
      - "---\nname: other4\ndescription: DESC_s4 "
      - repeat: x
        times: 1312
      - |2

        ---
    repo/.claude/skills/s05/SKILL.md:
      parts:
      - "---\nname: other5\ndescription: DESC_s5 "
      - repeat: x
        times: 1265
      - |2

        ---
    repo/.claude/skills/s06/SKILL.md:
      parts:
      - "---\nname: other6\ndescription: DESC_s6 "
      - repeat: x
        times: 1218
      - |2

        ---
    repo/.claude/skills/s07/SKILL.md:
      parts:
      - "---\nname: other7\ndescription: DESC_s7 "
      - repeat: x
        times: 1171
      - |2

        ---
    repo/.claude/skills/s08/SKILL.md:
      parts:
      - "---\nname: other8\ndescription: DESC_s8 "
      - repeat: x
        times: 1124
      - |2

        ---
    repo/.claude/skills/s09/SKILL.md:
      parts:
      - "---\nname: other9\ndescription: DESC_s9 "
      - repeat: x
        times: 1077
      - |2

        ---
    repo/.claude/skills/s10/SKILL.md:
      parts:
      - "---\nname: other10\ndescription: DESC_s10 "
      - repeat: x
        times: 1030
      - |2

        ---
    repo/.claude/skills/s11/SKILL.md:
      parts:
      - "---\nname: other11\ndescription: DESC_s11 "
      - repeat: x
        times: 983
      - |2

        ---
    repo/.claude/skills/s12/SKILL.md:
      parts:
      - "---\nname: other12\ndescription: DESC_s12 "
      - repeat: x
        times: 936
      - |2

        ---
    repo/.claude/skills/s13/SKILL.md:
      parts:
      - "---\nname: other13\ndescription: DESC_s13 "
      - repeat: x
        times: 889
      - |2

        ---
    repo/.claude/skills/s14/SKILL.md:
      parts:
      - "---\nname: other14\ndescription: DESC_s14 "
      - repeat: x
        times: 842
      - |2

        ---
    repo/.claude/skills/s15/SKILL.md:
      parts:
      - "---\nname: other15\ndescription: DESC_s15 "
      - repeat: x
        times: 795
      - |2

        ---
    repo/.claude/skills/s16/SKILL.md:
      parts:
      - "---\nname: other16\ndescription: DESC_s16 "
      - repeat: x
        times: 748
      - |2

        ---
    repo/.claude/skills/s17/SKILL.md:
      parts:
      - "---\nname: other17\ndescription: DESC_s17 "
      - repeat: x
        times: 701
      - |2

        ---
    repo/.claude/skills/s18/SKILL.md:
      parts:
      - "---\nname: other18\ndescription: DESC_s18 "
      - repeat: x
        times: 654
      - |2

        ---
    repo/.claude/skills/s19/SKILL.md:
      parts:
      - "---\nname: other19\ndescription: DESC_s19 "
      - repeat: x
        times: 607
      - |2

        ---
    repo/.claude/skills/s20/SKILL.md:
      parts:
      - "---\nname: other20\ndescription: DESC_s20 "
      - repeat: x
        times: 560
      - |2

        ---
    repo/.claude/skills/s21/SKILL.md:
      parts:
      - "---\nname: other21\ndescription: DESC_s21 "
      - repeat: x
        times: 513
      - |2

        ---
    repo/.claude/skills/s22/SKILL.md:
      parts:
      - "---\nname: other22\ndescription: DESC_s22 "
      - repeat: x
        times: 466
      - |2

        ---
    repo/.claude/skills/s23/SKILL.md:
      parts:
      - "---\nname: other23\ndescription: DESC_s23 "
      - repeat: x
        times: 419
      - |2

        ---
    repo/.claude/skills/s24/SKILL.md:
      parts:
      - "---\nname: other24\ndescription: DESC_s24 "
      - repeat: x
        times: 372
      - |2

        ---
    repo/.claude/skills/s25/SKILL.md:
      parts:
      - "---\nname: other25\ndescription: DESC_s25 "
      - repeat: x
        times: 325
      - |2

        ---
    repo/.claude/skills/s26/SKILL.md:
      parts:
      - "---\nname: other26\ndescription: DESC_s26 "
      - repeat: x
        times: 278
      - |2

        ---
    repo/.claude/skills/s27/SKILL.md:
      parts:
      - "---\nname: other27\ndescription: DESC_s27 "
      - repeat: x
        times: 231
      - |2

        ---
    repo/.claude/skills/s28/SKILL.md:
      parts:
      - "---\nname: other28\ndescription: DESC_s28 "
      - repeat: x
        times: 184
      - |2

        ---
    repo/.claude/skills/s29/SKILL.md:
      parts:
      - "---\nname: other29\ndescription: DESC_s29 "
      - repeat: x
        times: 137
      - |2

        ---
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_s0, DESC_s1, DESC_s10, DESC_s11, DESC_s12, DESC_s13, DESC_s14, DESC_s15, DESC_s16, DESC_s17, DESC_s18,
      DESC_s19, DESC_s2, DESC_s20, DESC_s21, DESC_s22, DESC_s25, DESC_s3, DESC_s4, DESC_s5, DESC_s6, DESC_s7, DESC_s8,
      DESC_s9]
    activated: []
