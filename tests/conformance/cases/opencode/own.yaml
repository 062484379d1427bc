- id: opencode-own-names
  agent: opencode
  about: A shadowed name returns through `instructions`, nested folders choose their own name, and a read in .claude
    brings its CLAUDE.md.
  files:
    repo/AGENTS.md: "\uFEFF"
    repo/CLAUDE.md: |
      MARK_claude
    repo/CONTEXT.md: |
      MARK_context
    repo/opencode.json: '{"instructions": ["CLAUDE.md", "a/b/AGENTS.md"]}'
    repo/a/CONTEXT.md: |
      MARK_a
    repo/a/b/AGENTS.md: |
      MARK_b
    repo/a/b/CLAUDE.md: |
      MARK_bclaude
    repo/a/b/x.ts: |
      x
    repo/.claude/CLAUDE.md: |
      MARK_dot
    repo/.claude/x.json: |
      {}
    home/.claude/CLAUDE.md: |
      MARK_home
  attach: [repo/a/b/x.ts, repo/.claude/x.json]
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_home, MARK_claude, MARK_b, MARK_a, MARK_dot]
    listed: []
    activated: []
- id: opencode-own-read-permission
  agent: opencode
  about: A denied read, an image and a file of control characters bring nothing, and the image uses up its folder's
    file.
  files:
    repo/opencode.json: '{"permission": {"read": {"s/a/*": "deny", "s/a/ok/?.ts": "allow", "b/*": "deny"}}}'
    repo/s/a/AGENTS.md: |
      MARK_a
    repo/s/a/no/AGENTS.md: |
      MARK_ano
    repo/s/a/ok/AGENTS.md: |
      MARK_aok
    repo/s/b/AGENTS.md: |
      MARK_b
    repo/s/i/AGENTS.md: |
      MARK_i
    repo/s/k/AGENTS.md: |
      MARK_k
    repo/s/e/AGENTS.md: |
      MARK_e
    repo/s/a/no/x.ts: |
      x
    repo/s/a/ok/x.ts: |
      x
    repo/s/b/x.ts: |
      x
    repo/s/i/x.ts: |
      x
    repo/s/i/p.png: x
    repo/s/k/x.txt: "\x01\x02\x03a"
    repo/s/e/x.ts: ''
  cwd: repo/s
  attach: [repo/s/a/no/x.ts, repo/s/a/ok/x.ts, repo/s/b/x.ts, repo/s/i/p.png, repo/s/i/x.ts, repo/s/k/x.txt, repo/s/e/x.ts]
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_aok, MARK_a, MARK_b, MARK_e]
    listed: []
    activated: []
- id: opencode-own-user-attachment
  agent: opencode
  about: A user's attachment ignores the read permission, and a binary one or a folder brings nothing.
  files:
    repo/opencode.json: '{"permission": {"read": "deny"}}'
    repo/a/CLAUDE.md: |
      MARK_a
    repo/a/x.ts: |
      x
    repo/b/AGENTS.md: |
      MARK_b
    repo/b/x.dat: |
      x
    repo/c/AGENTS.md: |
      MARK_c
    repo/c/d/x.ts: |
      x
  set:
    attach: file
  attach: [repo/a/x.ts, repo/b/x.dat, repo/c/d]
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_a]
    listed: []
    activated: []
- id: opencode-own-globs
  agent: opencode
  about: Braces that cross folders, a ./** through a link, a trailing ** through a link, escapes, and absolute dot
    patterns.
  files:
    o/a/x.one: |
      MARK_dotstar
    repo/la:
      symlink: ../o/a
    o/b/d/e.md: |
      MARK_trailing
    repo/t/k:
      symlink: ../../o/b
    repo/p/q/a.md: |
      MARK_pq
    repo/[x].md: |
      MARK_escaped
    home/r/.h.md: |
      MARK_dot
    home/b/two.md: |
      MARK_two
    repo/e/ab.md: |
      MARK_ext
    repo/z/w.md: |
      MARK_up
    repo/m/n/o.md: |
      MARK_double
    repo/u/U.md: |
      MARK_posix
    repo/(g)/a.md: |
      MARK_group
    repo/opencode.json: '{"instructions": ["./**/*.one", "t/**", "{p/q,none}/a.md", "\\[x\\].md", "~/r/.*.md", "~/b/{one,two}.md",
      "e/+(a|b).md", "none/../z/w.md", "m//**/**/o.md", "u/[[:upper:]].md", "(g)/*.md"]}'
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_dotstar, MARK_pq, MARK_escaped, MARK_dot, MARK_two, MARK_ext, MARK_up, MARK_double, MARK_posix,
      MARK_group]
    listed: []
    activated: []
- id: opencode-own-profile
  agent: opencode
  about: The profile, XDG_CONFIG_HOME, substitution and the project switch together.
  files:
    x/opencode/AGENTS.md: |
      MARK_usual
    x/opencode/config.json: '{"instructions": ["{file:name.txt}"], "skills": {"paths": ["kit"]}}'
    x/opencode/name.txt: |2
       s.md
    x/opencode/s.md: |
      MARK_usualstyle
    p/s.md: |
      MARK_style
    p/opencode.jsonc: |-
      {
      // {file:gone}
      "instructions":["{env:X}.md"]}
    p/t.md: |
      MARK_t
    home/.claude/CLAUDE.md: |
      MARK_claude
    repo/AGENTS.md: |
      MARK_root
    repo/kit/SKILL.md: |
      ---
      name: kit
      description: DESC_kit
      ---
      BODY_kit
    home/.opencode/agents/h.md: |
      ---
      description: DESC_h
      ---
      MARK_h
    home/.config/opencode/skills/a/SKILL.md: |
      ---
      name: old
      description: DESC_old
      ---
      BODY_old
    repo/.claude/skills/a/SKILL.md: |
      ---
      name: cl
      description: DESC_cl
      ---
      BODY_cl
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: ag
      description: DESC_ag
      ---
      BODY_ag
  env:
    XDG_CONFIG_HOME: '{root}/x'
    OPENCODE_CONFIG_DIR: '{root}/p'
    X: t
    OPENCODE_DISABLE_PROJECT_CONFIG: '1'
    OPENCODE_DISABLE_CLAUDE_CODE_SKILLS: 'yes'
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_claude, MARK_style, MARK_t]
    listed: [DESC_ag, DESC_h, DESC_kit]
    activated: []
- id: opencode-own-permission-layers
  agent: opencode
  about: Keys keep their first place across files, `tools` comes before `permission`, and the variable and the agent
    come last.
  files:
    home/.config/opencode/opencode.json: '{"permission": {"skill": {"a*": "allow", "*": "deny"}}}'
    repo/opencode.json: '{"tools": {"task": false}, "permission": {"skill": {"a*": "allow", "b": "allow", "c": "allow"},
      "ta?k": {"two": "allow"}}, "agent": {"build": {"permission": {"sk*": {"c": "deny"}}}}}'
    repo/.opencode/skills/aa/SKILL.md: |
      ---
      name: aa
      description: DESC_aa
      ---
      BODY_aa
    repo/.opencode/skills/b/SKILL.md: |
      ---
      name: b
      description: DESC_b
      ---
      BODY_b
    repo/.opencode/skills/c/SKILL.md: |
      ---
      name: c
      description: DESC_c
      ---
      BODY_c
    repo/.opencode/skills/d/SKILL.md: |
      ---
      name: d
      description: DESC_d
      ---
      BODY_d
    repo/.opencode/agents/one.md: |
      ---
      description: DESC_one
      ---
      MARK_one
    repo/.opencode/agents/two.md: |
      ---
      description: DESC_two
      ---
      MARK_two
  env:
    OPENCODE_PERMISSION: '{"skill": {"d": "allow"}}'
  use_skills: [aa, b, c, d]
  evidence: recorded 1.19.5
  expect:
    instructions: []
    listed: [DESC_b, DESC_d, DESC_two]
    activated: [BODY_b, BODY_d]
- id: opencode-own-command-agent
  agent: opencode
  about: A command's agent beats the option; positions are filled; a file that it names brings nested files, which
    a read brings again.
  files:
    repo/.opencode/commands/t/go.md: |
      ---
      agent: rev
      ---
      MARK_go MARK_$1 MARK_$2 @a/x.md `@b.md` me@b.md
    repo/.opencode/agents/rev.md: |
      ---
      description: DESC_rev
      mode: primary
      tools:
        skill: false
      ---
      MARK_rev
    repo/.opencode/agents/other.md: |
      ---
      description: DESC_other
      ---
      MARK_other
    repo/.opencode/skills/s/SKILL.md: |
      ---
      name: s
      description: DESC_s
      ---
      BODY_s
    repo/a/x.md: |
      MARK_x
    repo/b.md: |
      MARK_b
    repo/a/AGENTS.md: |
      MARK_a
    repo/a/y.ts: |
      y
  set:
    agent: other
  message: /t/go one two three
  attach: [repo/a/y.ts]
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_rev, MARK_go, MARK_one, MARK_two, MARK_x, MARK_a, MARK_a]
    listed: [DESC_other]
    activated: []
- id: opencode-own-broken-yaml
  agent: opencode
  about: 'Broken front matter in agents and skills: the repair, hyphenated keys, a BOM, dates and an unclosed block.'
  files:
    repo/.opencode/agents/build.md: |
      ---
      description: DESC_build
      tags: [a
      ---
      MARK_build
    repo/.opencode/agents/drop.md: |
      ---
      description: a: DESC_drop
      tags: [a
      ---
      x
    repo/.opencode/modes/bad.md: |
      ---
      tools: Read
      ---
      x
    repo/.opencode/skills/h/SKILL.md: |
      ---
      name: h
      description: DESC_hyphen
      argument-hint: a: b
      ---
      x
    repo/.opencode/skills/b/SKILL.md: "\uFEFF---\nname: b\ndescription: a: DESC_bom\n---\nBODY_b\n"
    repo/.opencode/skills/c/SKILL.md: "---\r\nname: c\r\ndescription: it's: DESC_crlf\r\n---\r\nBODY_c\r\n"
    repo/.opencode/skills/d/SKILL.md: |
      ---
      name: 2024-01-01
      description: DESC_date
      ---
      BODY_2024-01-01
    repo/.opencode/skills/u/SKILL.md: |
      ---
      name: u
      description: DESC_unclosed
    repo/.opencode/skills/m/SKILL.md: |
      ---
      name: m
      description: a: DESC_multi
        more text
      ---
      BODY_m
    repo/.opencode/skills/n/SKILL.md: |
      ---
      name: n
      description: DESC_nested
      metadata:
        a: 1
        a: 2
      ---
      x
    repo/.opencode/skills/y/SKILL.md: |
      ---yaml
      name: y
      description: DESC_language
      ---
      x
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_build]
    listed: [DESC_build, DESC_crlf, DESC_language, DESC_multi, DESC_unclosed]
    activated: []
- id: opencode-own-plan
  agent: opencode
  about: A disabled build falls back to plan, which denies general; a mode amends it, and an empty body clears a
    prompt.
  files:
    repo/opencode.json: '{"agent": {"build": {"disable": true}, "general": {"description": "DESC_general"}, "explore":
      {"description": "DESC_explore"}, "title": {"description": "DESC_title"}, "plan": {"prompt": "MARK_json"},
      "old": {"description": "DESC_old"}}, "mode": {"old": {}}}'
    repo/.opencode/modes/plan.md: |
      ---
      description: DESC_plan
      ---
      MARK_plan
    home/.opencode/agents/plan.md: |+
      ---
      description: DESC_home
      mode: all
      ---

    repo/CONTEXT.md: |
      MARK_context
  set:
    agent: nobody
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_context]
    listed: [DESC_explore, DESC_home]
    activated: []
- id: opencode-own-remote
  agent: opencode
  about: An unreachable skill index leaves the cache unused, a failed URL adds nothing, and tool_output cuts a skill.
  files:
    repo/opencode.json: '{"instructions": ["http://{env:NO_HOST}", "a.md"], "skills": {"urls": ["{env:STAND_IN_URL}/remote/"]},
      "tool_output": {"max_lines": 5}}'
    repo/a.md: |
      MARK_a
    home/.cache/opencode/skills/old/SKILL.md: |
      ---
      name: old
      description: DESC_old
      ---
      BODY_old
    repo/.opencode/skills/s/SKILL.md: |
      ---
      name: s
      description: DESC_s
      ---
      BODY_one
      BODY_two
      BODY_three
  use_skills: [old, s]
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_a]
    listed: [DESC_s]
    activated: [BODY_one, BODY_two]
- id: opencode-own-typed-skill
  agent: opencode
  about: A typed skill without a description, under a deny, with --file, which a command drops; and described references.
  files:
    repo/opencode.json: '{"permission": "deny", "references": {"docs": {"path": "./a", "description": "DESC_docs"}}}'
    repo/s/.agents/skills/q/SKILL.md: |
      ---
      name: q
      ---
      BODY_q @n.md @~/h.md
    repo/n.md: |
      BODY_root
    repo/s/n.md: |
      BODY_near
    home/h.md: |
      BODY_home
    repo/s/a/AGENTS.md: |
      MARK_a
    repo/s/a/x.ts: |
      x
    repo/.opencode/agents/h.md: |
      ---
      description: DESC_h
      ---
      MARK_h
  cwd: repo/s
  set:
    attach: file
  attach: [repo/s/a/x.ts]
  message: /q now
  evidence: recorded 1.19.5
  expect:
    instructions: []
    listed: [DESC_docs]
    activated: [BODY_home, BODY_q, BODY_root]
- id: opencode-own-second-spellings
  agent: opencode
  about: A list as `skills`, and `agents` and `commands`, are taken too; the usual keys win.
  files:
    repo/opencode.json: '{"skills": ["kit"], "agent": {"b": {"description": "DESC_usual"}}, "agents": {"a": {"description":
      "DESC_a", "system": "MARK_a"}, "b": {"description": "DESC_second"}, "c": {"description": "DESC_c", "disabled":
      true}}, "commands": {"go": {"template": "MARK_go", "agent": "a"}}}'
    repo/kit/a/SKILL.md: |
      ---
      name: kit
      description: DESC_kit
      ---
      x
  message: /go
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_a, MARK_go]
    listed: [DESC_a, DESC_kit, DESC_usual]
    activated: []
- id: opencode-own-trailing-stars
  agent: opencode
  about: A trailing ** and linked folders, in relative and absolute entries.
  files:
    o/a/x.md: |
      MARK_first
    o/a/d/y.md: |
      MARK_deep
    repo/t/k:
      symlink: ../../o/a
    o/b/x.md: |
      MARK_named
    repo/n:
      symlink: ../o/b
    o/c/x.md: |
      MARK_home
    home/r/k:
      symlink: ../../o/c
    repo/opencode.json: '{"instructions": ["t/**", "n/**", "~/r/**"]}'
  evidence: recorded 1.19.5
  expect:
    instructions: [MARK_named]
    listed: []
    activated: []
- id: opencode-own-yaml-dialect
  agent: opencode
  about: Front matter at the edges of YAML, in .claude skills, with and without the repair.
  files:
    repo/.claude/skills/star/SKILL.md: |
      ---
      name: star
      description: DESC_star
      allowed-tools: *
      ---
      x
    repo/.claude/skills/hint/SKILL.md: |
      ---
      name: hint
      description: DESC_hint
      argument-hint: [a] [b]
      ---
      x
    repo/.claude/skills/at/SKILL.md: |
      ---
      name: at
      description: DESC_at
      x: @a
      ---
      x
    repo/.claude/skills/tab/SKILL.md: "---\nname: tab\ndescription: DESC_tab\nx:\n\ta: b\n---\nx\n"
    repo/.claude/skills/margin/SKILL.md: |
      ---
      name: margin
      description: DESC_margin
      x: "a
      b"
      ---
      x
    repo/.claude/skills/flow/SKILL.md: |
      ---
      name: flow
      description: DESC_flow
      x: [a,
      b]
      ---
      x
    repo/.claude/skills/tag/SKILL.md: |
      ---
      name: tag
      description: DESC_tag
      x: !mine a
      ---
      x
    repo/.claude/skills/brace/SKILL.md: |
      ---
      name: brace
      description: DESC_brace
      x: {{a}}
      ---
      x
    repo/.claude/skills/tick/SKILL.md: |
      ---
      name: tick
      description: DESC_tick
      x: `a`: b
      ---
      x
    repo/.claude/skills/url/SKILL.md: |
      ---
      name: url
      description: DESC_url
      x: [http://a, b:c]
      ---
      x
    repo/.claude/skills/alias/SKILL.md: |
      ---
      name: alias
      description: DESC_alias
      x: *.ts
      ---
      x
    repo/.claude/skills/endcolon/SKILL.md: |
      ---
      name: endcolon
      description: DESC_endcolon
      x: a:
      ---
      x
    repo/.claude/skills/tabsep/SKILL.md: "---\nname: tabsep\ndescription: DESC_tabsep\nx:\ta\n---\nx\n"
    repo/.claude/skills/esc/SKILL.md: |
      ---
      name: esc
      description: DESC_esc
      x: "a\qb"
      ---
      x
    repo/.claude/skills/hash/SKILL.md: |
      ---
      name: hash
      description: DESC_hash
      x: a #b: c
      ---
      x
  evidence: recorded 1.19.5
  expect:
    instructions: []
    listed: [DESC_brace, DESC_endcolon, DESC_flow, DESC_hash, DESC_margin, DESC_tab, DESC_tabsep, DESC_tick, DESC_url]
    activated: []
