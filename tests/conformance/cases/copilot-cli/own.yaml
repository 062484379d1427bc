- id: copilot-cli-own-pattern-shapes
  agent: copilot-cli
  about: Odd values of applyTo, paths and excludeAgent, in valid YAML.
  files:
    repo/.github/instructions/r00.instructions.md: |
      ---
      applyTo:
      paths: "*.py"
      ---
      MARK_r00
    repo/.github/instructions/r01.instructions.md: |
      ---
      applyTo: 3
      paths: "*.py"
      ---
      MARK_r01
    repo/.github/instructions/r02.instructions.md: |
      ---
      applyTo: []
      paths: "*.py"
      ---
      MARK_r02
    repo/.github/instructions/r03.instructions.md: |
      ---
      applyTo: [3, "*.py"]
      ---
      MARK_r03
    repo/.github/instructions/r04.instructions.md: |
      ---
      applyTo: [" *.ts "]
      ---
      MARK_r04
    repo/.github/instructions/r05.instructions.md: |
      ---
      applyTo: {a: b}
      ---
      MARK_r05
    repo/.github/instructions/r06.instructions.md: |
      ---
      applyTo: true
      ---
      MARK_r06
    repo/.github/instructions/r07.instructions.md: |
      ---
      applyTo: "**,"
      ---
      MARK_r07
    repo/.github/instructions/r08.instructions.md: |
      ---
      applyTo: ["**", ""]
      ---
      MARK_r08
    repo/.github/instructions/r09.instructions.md: |
      ---
      applyTo: "./**"
      ---
      MARK_r09
    repo/.github/instructions/r10.instructions.md: |
      ---
      applyTo: "*.py"
      applyTo: "*.ts"
      description: DESC_twice
      ---
      MARK_r10
    repo/.github/instructions/r11.instructions.md: |
      ---
      excludeAgent: Coding-Agent
      ---
      MARK_r11
    repo/.github/instructions/r12.instructions.md: |
      ---
      excludeAgent: " coding-agent "
      ---
      MARK_r12
    repo/.github/instructions/r13.instructions.md: |
      ---
      applyTo: |
        *.py
        *.ts
      ---
      MARK_r13
    repo/.github/instructions/r14.instructions.md: |
      ---
      applyTo: >
        *.py,
        *.ts
      ---
      MARK_r14
    repo/.github/instructions/r15.instructions.md: |
      ---
      applyTo: "*.py"
      description: [DESC_list]
      ---
      MARK_r15
    repo/.github/instructions/r16.instructions.md: |
      ---
      applyTo: [3]
      ---
      MARK_r16
    repo/.github/instructions/r17.instructions.md: |
      ---
      applyTo: ","
      ---
      MARK_r17
    repo/a.ts: x
  attach: [repo/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_r00, MARK_r01, MARK_r02, MARK_r05, MARK_r06, MARK_r07, MARK_r11, MARK_r12, MARK_r16, MARK_r17,
      MARK_r08, MARK_r09, MARK_r14]
    listed: []
    activated: []
- id: copilot-cli-own-salvage
  agent: copilot-cli
  about: What is left of a pattern in invalid YAML, with fences in odd places.
  files:
    repo/.github/instructions/r00.instructions.md: |
      ---
      applyTo:
      paths: *.py
      ---
      MARK_r00
    repo/.github/instructions/r01.instructions.md: |
      ---
      paths: *.py
      applyTo: *.ts
      ---
      MARK_r01
    repo/.github/instructions/r02.instructions.md: |
      ---
      applyTo: [*.ts]
      ---
      MARK_r02
    repo/.github/instructions/r03.instructions.md: |
      ---
      applyTo: [**/*.ts, **/*.js]
      ---
      MARK_r03
    repo/.github/instructions/r04.instructions.md: |
      ---
      applyTo: ["*.ts"]
      description: a: b
      ---
      MARK_r04
    repo/.github/instructions/r05.instructions.md: |
      ---
       applyTo: *.py
      ---
      MARK_r05
    repo/.github/instructions/r06.instructions.md: |
      ---
      applyTo : *.py
      ---
      MARK_r06
    repo/.github/instructions/r07.instructions.md: |
      ---
      applyTo:*.py
      x: *
      ---
      MARK_r07
    repo/.github/instructions/r08.instructions.md: |
      ---
      meta:
        applyTo: *.py
      ---
      MARK_r08
    repo/.github/instructions/r09.instructions.md: |
      ---
      applyTo: "*.ts" # c
      x: *
      ---
      MARK_r09
    repo/.github/instructions/r10.instructions.md: |
      ---
      applyTo: '*.ts"
      x: *
      ---
      MARK_r10
    repo/.github/instructions/r11.instructions.md: |
      ---
      applyTo:
        - "*.py"
      x: a: b
      ---
      MARK_r11
    repo/.github/instructions/r12.instructions.md: |
      ---
      applyTo: *.ts#c
      ---
      MARK_r12
    repo/.github/instructions/r13.instructions.md: |
      ---
      applyTo: !*.py
      ---
      MARK_r13
    repo/.github/instructions/r14.instructions.md: |
      ---
      applyTo: >
        *.ts
      x: *
      ---
      MARK_r14
    repo/.github/instructions/s.instructions.md: "--- \napplyTo: \"*.py\"\n--- \nMARK_s\n"
    repo/.github/instructions/t.instructions.md: |
      ---
      applyTo: "*.py"
      ----
      MARK_t
    repo/.github/instructions/u.instructions.md: |
      ---
      applyTo: "*.py"
      ---MARK_u
    repo/.github/instructions/v.instructions.md: |
      ---
      applyTo: "*.py"
      ...
      MARK_v
    repo/src/a.ts: x
  attach: [repo/src/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_r05, MARK_r06, MARK_r07, MARK_r08, MARK_r11, MARK_r13, MARK_v, MARK_r01]
    listed: []
    activated: []
- id: copilot-cli-own-glob-corners
  agent: copilot-cli
  about: Negation, braces, classes and globstars together.
  files:
    repo/.github/instructions/r00.instructions.md: |
      ---
      applyTo: '!!*.ts'
      ---
      MARK_r00
    repo/.github/instructions/r01.instructions.md: |
      ---
      applyTo: '!!*.js'
      ---
      MARK_r01
    repo/.github/instructions/r02.instructions.md: |
      ---
      applyTo: '!./**/*.ts'
      ---
      MARK_r02
    repo/.github/instructions/r03.instructions.md: |
      ---
      applyTo: '././src/**'
      ---
      MARK_r03
    repo/.github/instructions/r04.instructions.md: |
      ---
      applyTo: '{./src,x}/**'
      ---
      MARK_r04
    repo/.github/instructions/r05.instructions.md: |
      ---
      applyTo: 'src/{,lib/}a.ts'
      ---
      MARK_r05
    repo/.github/instructions/r06.instructions.md: |
      ---
      applyTo: 'src/{**,x}/a.ts'
      ---
      MARK_r06
    repo/.github/instructions/r07.instructions.md: |
      ---
      applyTo: 'src/**/**/a.ts'
      ---
      MARK_r07
    repo/.github/instructions/r08.instructions.md: |
      ---
      applyTo: 'src//lib/a.ts'
      ---
      MARK_r08
    repo/.github/instructions/r09.instructions.md: |
      ---
      applyTo: 'src/lib/[a.ts'
      ---
      MARK_r09
    repo/.github/instructions/r10.instructions.md: |
      ---
      applyTo: 'src/lib/[]a].ts'
      ---
      MARK_r10
    repo/.github/instructions/r11.instructions.md: |
      ---
      applyTo: 'src[/]lib/a.ts'
      ---
      MARK_r11
    repo/.github/instructions/r12.instructions.md: |
      ---
      applyTo: 'src[!x]lib/a.ts'
      ---
      MARK_r12
    repo/.github/instructions/r13.instructions.md: |
      ---
      applyTo: '***/a.ts'
      ---
      MARK_r13
    repo/.github/instructions/r14.instructions.md: |
      ---
      applyTo: 'src/***'
      ---
      MARK_r14
    repo/.github/instructions/r15.instructions.md: |
      ---
      applyTo: '**/*.{ts,js'
      ---
      MARK_r15
    repo/.github/instructions/r16.instructions.md: |
      ---
      applyTo: '!{ts'
      ---
      MARK_r16
    repo/.github/instructions/r17.instructions.md: |
      ---
      applyTo: 'src/l**/a.ts'
      ---
      MARK_r17
    repo/.github/instructions/r18.instructions.md: |
      ---
      applyTo: '{*.js,*.ts}'
      ---
      MARK_r18
    repo/.github/instructions/r19.instructions.md: |
      ---
      applyTo: '[a,b].ts'
      ---
      MARK_r19
    repo/.github/instructions/r20.instructions.md: |
      ---
      applyTo: 'src/../src/**'
      ---
      MARK_r20
    repo/.github/instructions/r21.instructions.md: |
      ---
      applyTo: 'a.ts}'
      ---
      MARK_r21
    repo/.github/instructions/r22.instructions.md: |
      ---
      applyTo: '{a..c}.ts'
      ---
      MARK_r22
    repo/.github/instructions/r23.instructions.md: |
      ---
      applyTo: 'src/**a.ts'
      ---
      MARK_r23
    repo/.github/instructions/r24.instructions.md: |
      ---
      applyTo: '{src/**,x}'
      ---
      MARK_r24
    repo/.github/instructions/r25.instructions.md: |
      ---
      applyTo: '**/'
      ---
      MARK_r25
    repo/.github/instructions/r26.instructions.md: |
      ---
      applyTo: '!'
      ---
      MARK_r26
    repo/.github/instructions/r27.instructions.md: |
      ---
      applyTo: '**/{lib}/**'
      ---
      MARK_r27
    repo/.github/instructions/r28.instructions.md: |
      ---
      applyTo: '[[:alpha:]].ts'
      ---
      MARK_r28
    repo/src/lib/a.ts: x
  attach: [repo/src/lib/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_r00, MARK_r05, MARK_r06, MARK_r07, MARK_r10, MARK_r11, MARK_r12, MARK_r17, MARK_r18, MARK_r19,
      MARK_r24, MARK_r25, MARK_r26, MARK_r27]
    listed: []
    activated: []
- id: copilot-cli-own-import-corners
  agent: copilot-cli
  about: Import syntax beside fences, spans and punctuation.
  files:
    repo/AGENTS.md: "MARK_top\n~~~\n@a.md\n~~~\n``@b.md`` `x\n@c.md`\n@d.md; @e.md: @f.md! @g.md? \"@h.md\" @i.md\"\
      \ @j.md).\n  ```\n@k.md\n  ```\n[@l.md](x) @m.md,@n.md (@o.md)x\n> ```\n> @p.md\n> ```\n` @q.md\n\n@r.md\t\
      @s.md\r\n@t.md> @u.md} @v.md'\n````\n```\n@w.md\n````\n@z.md\n```\n@y.md\n"
    repo/a.md: |
      MARK_a
    repo/b.md: |
      MARK_b
    repo/c.md: |
      MARK_c
    repo/d.md: |
      MARK_d
    repo/e.md: |
      MARK_e
    repo/f.md: |
      MARK_f
    repo/g.md: |
      MARK_g
    repo/h.md: |
      MARK_h
    repo/i.md: |
      MARK_i
    repo/j.md: |
      MARK_j
    repo/k.md: |
      MARK_k
    repo/l.md: |
      MARK_l
    repo/m.md: |
      MARK_m
    repo/n.md: |
      MARK_n
    repo/o.md: |
      MARK_o
    repo/p.md: |
      MARK_p
    repo/q.md: |
      MARK_q
    repo/r.md: |
      MARK_r
    repo/s.md: |
      MARK_s
    repo/t.md: |
      MARK_t
    repo/u.md: |
      MARK_u
    repo/v.md: |
      MARK_v
    repo/w.md: |
      MARK_w
    repo/y.md: |
      MARK_y
    repo/z.md: |
      MARK_z
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_top, MARK_c, MARK_d, MARK_e, MARK_f, MARK_g, MARK_h, MARK_i, MARK_j, MARK_n, MARK_p, MARK_r,
      MARK_s, MARK_t, MARK_u, MARK_v, MARK_w, MARK_y]
    listed: []
    activated: []
- id: copilot-cli-own-import-links
  agent: copilot-cli
  about: Imports through links, cycles and equal texts, at the start and on a read.
  files:
    repo/AGENTS.md:
      symlink: d/main.md
    repo/d/main.md: |
      MARK_main @x.md @d/main.md
    repo/x.md: |
      MARK_xroot @d/c.md
    repo/d/x.md: |
      MARK_xd
    repo/d/c.md: |
      MARK_c @../x.md @../AGENTS.md @../l.md @e.md
    repo/l.md:
      symlink: d/e.md
    repo/d/e.md: |
      MARK_e
    repo/CLAUDE.md: |
      MARK_main @x.md @d/main.md
    repo/GEMINI.md:
      symlink: d/main.md
    repo/s/AGENTS.md:
      symlink: ../d/main.md
    repo/s/x.md: |
      MARK_xs
    repo/s/CLAUDE.md: |
      MARK_sclaude @AGENTS.md @GEMINI.md
    repo/s/GEMINI.md: |
      MARK_sgemini @x.md
    repo/s/a.ts: x
  attach: [repo/s/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_main, MARK_xroot, MARK_c, MARK_e, MARK_main, MARK_xroot, MARK_c, MARK_main, MARK_xd, MARK_e,
      MARK_main, MARK_xd, MARK_sclaude, MARK_main, MARK_xd, MARK_sgemini, MARK_xs, MARK_sgemini]
    listed: []
    activated: []
- id: copilot-cli-own-import-depth-revisit
  agent: copilot-cli
  about: A file that is too deep on one route is imported on a shorter one.
  files:
    repo/AGENTS.md: |
      MARK_top @1.md @9.md @8.md
    repo/1.md: |
      MARK_l1 @2.md
    repo/2.md: |
      MARK_l2 @3.md
    repo/3.md: |
      MARK_l3 @4.md
    repo/4.md: |
      MARK_l4 @5.md
    repo/5.md: |
      MARK_l5 @6.md
    repo/6.md: |
      MARK_l6 @7.md
    repo/7.md: |
      MARK_l7 @8.md
    repo/8.md: |
      MARK_l8 @9.md
    repo/9.md: |
      MARK_l9 @10.md
    repo/10.md: |
      MARK_l10 @11.md
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_top, MARK_l1, MARK_l2, MARK_l3, MARK_l4, MARK_l5, MARK_l6, MARK_l7, MARK_l8, MARK_l9, MARK_l10]
    listed: []
    activated: []
- id: copilot-cli-own-dot-folders-read
  agent: copilot-cli
  about: Reading inside .github and .claude makes them nested folders.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.github/AGENTS.md: |
      MARK_gh
    repo/.github/copilot-instructions.md: |
      MARK_copilot
    repo/.github/w/a.yml: x
    repo/.claude/CLAUDE.md: |
      MARK_dot
    repo/.claude/a.json: x
    repo/s/.claude/CLAUDE.md: |
      MARK_sdot
    repo/s/.claude/a.json: x
    repo/t/.GitHub/copilot-instructions.md: |
      MARK_tcase
    repo/t/.claude/claude.md: |
      MARK_tlow
    repo/t/.github/Copilot-Instructions.md: |
      MARK_tname
    repo/t/a: x
  attach: [repo/.github/w/a.yml, repo/.claude/a.json, repo/s/.claude/a.json, repo/t/a]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_copilot, MARK_root, MARK_gh, MARK_dot, MARK_sdot, MARK_tname, MARK_tlow]
    listed: []
    activated: []
- id: copilot-cli-own-nested-rule-order
  agent: copilot-cli
  about: Nested rules join the known ones; links to rules, a missing file and a linked file.
  files:
    repo/.github/instructions/r00.instructions.md: |
      ---
      applyTo: "*.py"
      ---
      MARK_r00
    repo/.github/instructions/r01.instructions.md: |
      ---
      applyTo: "**"
      ---
      MARK_r01
    repo/.github/instructions/r02.instructions.md: |
      ---
      applyTo: "a/**"
      ---
      MARK_r02
    repo/a/.github/instructions/p.instructions.md: |
      ---
      applyTo: "*.py"
      ---
      MARK_ap
    repo/a/.github/instructions/l.instructions.md:
      symlink: ../../../.github/instructions/r01.instructions.md
    repo/a/.github/instructions/m.instructions.md:
      symlink: ../../../.github/instructions/r00.instructions.md
    repo/a/.github/instructions/x.instructions.md: |
      ---
      excludeAgent: coding-agent
      ---
      MARK_ax
    repo/a/.claude/rules/z.md: |
      MARK_az
    repo/a/f.ts: x
    repo/b/AGENTS.md: |
      MARK_b
    repo/b/.github/instructions/p.instructions.md: |
      ---
      applyTo: "*.py"
      ---
      MARK_bp
    repo/b/f.py: x
    repo/c/AGENTS.md: |
      MARK_c
    repo/d/AGENTS.md: |
      MARK_d
    repo/e/AGENTS.md: |
      MARK_e
    repo/e/f.md: x
    repo/d/l.md:
      symlink: ../e/f.md
    repo/g:
      symlink: e
  attach: [repo/c/missing.py, repo/a/f.ts, repo/b/f.py, repo/d/l.md, repo/g/f.md]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_r01, MARK_r02, MARK_r01, MARK_az, MARK_r00, MARK_ap, MARK_b, MARK_bp, MARK_d, MARK_e]
    listed: []
    activated: []
- id: copilot-cli-own-extra-inside
  agent: copilot-cli
  about: An extra folder inside the repository, started in a package, with a linked user rule.
  files:
    repo/team/AGENTS.md: |
      MARK_team
    repo/team/.github/instructions/a.instructions.md: |
      MARK_ta
    repo/team/.github/instructions/s.instructions.md: |
      ---
      applyTo: "*.ts"
      description: DESC_ts
      ---
      MARK_ts
    repo/team/.hid/h.instructions.md: |
      MARK_hid
    repo/team/node_modules/n.instructions.md: |
      MARK_nm
    repo/team/b.instructions.md: |
      MARK_tb
    repo/team/a.ts: x
    x/.claude/rules/x.md: |
      MARK_xr
    x/.github/instructions/g.instructions.md: |
      MARK_xg
    home/.copilot/instructions/l.instructions.md:
      symlink: ../../../repo/team/b.instructions.md
    repo/p/AGENTS.md: |
      MARK_p
  cwd: repo/p
  env:
    COPILOT_CUSTOM_INSTRUCTIONS_DIRS: ../team,,{root}/x
  attach: [repo/team/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_p, MARK_tb, MARK_ta, MARK_xg, MARK_xr, MARK_tb, MARK_nm, MARK_ts, MARK_team, MARK_ta]
    listed: [DESC_ts, DESC_ts]
    activated: []
- id: copilot-cli-own-budget-order
  agent: copilot-cli
  about: The budget meets skills of three folders sorted as one, escaped text, the built-in skills and a command.
  files:
    repo/.github/skills/s00/SKILL.md:
      parts:
      - "---\nname: s00\ndescription: DESC_s00 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s00
    repo/.github/skills/s01/SKILL.md:
      parts:
      - "---\nname: s01\ndescription: DESC_s01 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s01
    repo/.github/skills/s02/SKILL.md:
      parts:
      - "---\nname: s02\ndescription: DESC_s02 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s02
    repo/.github/skills/s03/SKILL.md:
      parts:
      - "---\nname: s03\ndescription: DESC_s03 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s03
    repo/.github/skills/s04/SKILL.md:
      parts:
      - "---\nname: s04\ndescription: DESC_s04 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s04
    repo/.github/skills/s05/SKILL.md:
      parts:
      - "---\nname: s05\ndescription: DESC_s05 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s05
    repo/.github/skills/s06/SKILL.md:
      parts:
      - "---\nname: s06\ndescription: DESC_s06 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s06
    repo/.github/skills/s07/SKILL.md:
      parts:
      - "---\nname: s07\ndescription: DESC_s07 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s07
    repo/.github/skills/s08/SKILL.md:
      parts:
      - "---\nname: s08\ndescription: DESC_s08 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s08
    repo/.github/skills/s09/SKILL.md:
      parts:
      - "---\nname: s09\ndescription: DESC_s09 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s09
    repo/.github/skills/s10/SKILL.md:
      parts:
      - "---\nname: s10\ndescription: DESC_s10 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s10
    repo/.github/skills/s11/SKILL.md:
      parts:
      - "---\nname: s11\ndescription: DESC_s11 "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_s11
    repo/.claude/skills/a/SKILL.md:
      parts:
      - "---\nname: a\ndescription: DESC_a "
      - repeat: <
        times: 200
      - |2

        ---
        BODY_a
    repo/.agents/skills/b/SKILL.md:
      parts:
      - "---\nname: b\ndescription: DESC_b "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_b
    repo/.github/skills/t/SKILL.md:
      parts:
      - "---\nname: t\ndescription: DESC_t "
      - repeat: x
        times: 900
      - |2

        ---
        BODY_t
    repo/.github/skills/u/SKILL.md: |
      ---
      name: u
      description: DESC_u
      ---
      BODY_u
    home/.copilot/skills/c/SKILL.md: |
      ---
      name: c
      description: DESC_c
      ---
      BODY_c
    repo/.claude/commands/d.md: |
      ---
      description: DESC_d
      ---
      BODY_d
  use_skills: [d, u]
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_a, DESC_b, DESC_s00, DESC_s01, DESC_s02, DESC_s03, DESC_s04, DESC_s05, DESC_s06, DESC_s07, DESC_s08,
      DESC_s09, DESC_s10, DESC_s11, DESC_t]
    activated: [BODY_d, BODY_u]
- id: copilot-cli-own-budget-built-in
  agent: copilot-cli
  about: The built-in skills spend the budget before the commands, to the character.
  files:
    repo/.github/skills/s00/SKILL.md:
      parts:
      - "---\nname: s00\ndescription: DESC_s00 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s00
    repo/.github/skills/s01/SKILL.md:
      parts:
      - "---\nname: s01\ndescription: DESC_s01 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s01
    repo/.github/skills/s02/SKILL.md:
      parts:
      - "---\nname: s02\ndescription: DESC_s02 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s02
    repo/.github/skills/s03/SKILL.md:
      parts:
      - "---\nname: s03\ndescription: DESC_s03 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s03
    repo/.github/skills/s04/SKILL.md:
      parts:
      - "---\nname: s04\ndescription: DESC_s04 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s04
    repo/.github/skills/s05/SKILL.md:
      parts:
      - "---\nname: s05\ndescription: DESC_s05 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s05
    repo/.github/skills/s06/SKILL.md:
      parts:
      - "---\nname: s06\ndescription: DESC_s06 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s06
    repo/.github/skills/s07/SKILL.md:
      parts:
      - "---\nname: s07\ndescription: DESC_s07 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s07
    repo/.github/skills/s08/SKILL.md:
      parts:
      - "---\nname: s08\ndescription: DESC_s08 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s08
    repo/.github/skills/s09/SKILL.md:
      parts:
      - "---\nname: s09\ndescription: DESC_s09 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s09
    repo/.github/skills/s10/SKILL.md:
      parts:
      - "---\nname: s10\ndescription: DESC_s10 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s10
    repo/.github/skills/s11/SKILL.md:
      parts:
      - "---\nname: s11\ndescription: DESC_s11 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s11
    repo/.github/skills/s12/SKILL.md:
      parts:
      - "---\nname: s12\ndescription: DESC_s12 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s12
    repo/.github/skills/s13/SKILL.md:
      parts:
      - "---\nname: s13\ndescription: DESC_s13 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s13
    repo/.claude/commands/a.md:
      parts:
      - "---\ndescription: DESC_a "
      - repeat: x
        times: 28
      - |2

        ---
    repo/.claude/commands/b.md: |
      ---
      description: DESC_b
      ---
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_a, DESC_b, DESC_s00, DESC_s01, DESC_s02, DESC_s03, DESC_s04, DESC_s05, DESC_s06, DESC_s07, DESC_s08,
      DESC_s09, DESC_s10, DESC_s11, DESC_s12, DESC_s13]
    activated: []
- id: copilot-cli-own-budget-edge
  agent: copilot-cli
  about: An entry that ends on the last character of the budget is whole.
  files:
    repo/.github/skills/s00/SKILL.md:
      parts:
      - "---\nname: s00\ndescription: DESC_s00 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s00
    repo/.github/skills/s01/SKILL.md:
      parts:
      - "---\nname: s01\ndescription: DESC_s01 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s01
    repo/.github/skills/s02/SKILL.md:
      parts:
      - "---\nname: s02\ndescription: DESC_s02 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s02
    repo/.github/skills/s03/SKILL.md:
      parts:
      - "---\nname: s03\ndescription: DESC_s03 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s03
    repo/.github/skills/s04/SKILL.md:
      parts:
      - "---\nname: s04\ndescription: DESC_s04 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s04
    repo/.github/skills/s05/SKILL.md:
      parts:
      - "---\nname: s05\ndescription: DESC_s05 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s05
    repo/.github/skills/s06/SKILL.md:
      parts:
      - "---\nname: s06\ndescription: DESC_s06 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s06
    repo/.github/skills/s07/SKILL.md:
      parts:
      - "---\nname: s07\ndescription: DESC_s07 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s07
    repo/.github/skills/s08/SKILL.md:
      parts:
      - "---\nname: s08\ndescription: DESC_s08 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s08
    repo/.github/skills/s09/SKILL.md:
      parts:
      - "---\nname: s09\ndescription: DESC_s09 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s09
    repo/.github/skills/s10/SKILL.md:
      parts:
      - "---\nname: s10\ndescription: DESC_s10 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s10
    repo/.github/skills/s11/SKILL.md:
      parts:
      - "---\nname: s11\ndescription: DESC_s11 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s11
    repo/.github/skills/s12/SKILL.md:
      parts:
      - "---\nname: s12\ndescription: DESC_s12 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s12
    repo/.github/skills/s13/SKILL.md:
      parts:
      - "---\nname: s13\ndescription: DESC_s13 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s13
    repo/.github/skills/s14/SKILL.md:
      parts:
      - "---\nname: s14\ndescription: DESC_s14 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s14
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_s00, DESC_s01, DESC_s02, DESC_s03, DESC_s04, DESC_s05, DESC_s06, DESC_s07, DESC_s08, DESC_s09,
      DESC_s10, DESC_s11, DESC_s12, DESC_s13, DESC_s14]
    activated: []
- id: copilot-cli-own-budget-over-edge
  agent: copilot-cli
  about: An entry that ends one character past the budget is only named.
  files:
    repo/.github/skills/s00/SKILL.md:
      parts:
      - "---\nname: s00\ndescription: DESC_s00 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s00
    repo/.github/skills/s01/SKILL.md:
      parts:
      - "---\nname: s01\ndescription: DESC_s01 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s01
    repo/.github/skills/s02/SKILL.md:
      parts:
      - "---\nname: s02\ndescription: DESC_s02 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s02
    repo/.github/skills/s03/SKILL.md:
      parts:
      - "---\nname: s03\ndescription: DESC_s03 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s03
    repo/.github/skills/s04/SKILL.md:
      parts:
      - "---\nname: s04\ndescription: DESC_s04 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s04
    repo/.github/skills/s05/SKILL.md:
      parts:
      - "---\nname: s05\ndescription: DESC_s05 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s05
    repo/.github/skills/s06/SKILL.md:
      parts:
      - "---\nname: s06\ndescription: DESC_s06 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s06
    repo/.github/skills/s07/SKILL.md:
      parts:
      - "---\nname: s07\ndescription: DESC_s07 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s07
    repo/.github/skills/s08/SKILL.md:
      parts:
      - "---\nname: s08\ndescription: DESC_s08 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s08
    repo/.github/skills/s09/SKILL.md:
      parts:
      - "---\nname: s09\ndescription: DESC_s09 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s09
    repo/.github/skills/s10/SKILL.md:
      parts:
      - "---\nname: s10\ndescription: DESC_s10 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s10
    repo/.github/skills/s11/SKILL.md:
      parts:
      - "---\nname: s11\ndescription: DESC_s11 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s11
    repo/.github/skills/s12/SKILL.md:
      parts:
      - "---\nname: s12\ndescription: DESC_s12 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s12
    repo/.github/skills/s13/SKILL.md:
      parts:
      - "---\nname: s13\ndescription: DESC_s13 "
      - repeat: x
        times: 894
      - |2

        ---
        BODY_s13
    repo/.github/skills/s14/SKILL.md:
      parts:
      - "---\nname: s14\ndescription: DESC_s14 "
      - repeat: x
        times: 895
      - |2

        ---
        BODY_s14
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_s00, DESC_s01, DESC_s02, DESC_s03, DESC_s04, DESC_s05, DESC_s06, DESC_s07, DESC_s08, DESC_s09,
      DESC_s10, DESC_s11, DESC_s12, DESC_s13]
    activated: []
- id: copilot-cli-own-skill-ties
  agent: copilot-cli
  about: Equal names within a folder, in other letter case, after a dropped or disabled skill, and against commands.
  files:
    repo/.github/skills/a/SKILL.md: |
      ---
      name: same
      description: DESC_first
      ---
      BODY_first
    repo/.github/skills/b/SKILL.md: |
      ---
      name: same
      description: DESC_second
      ---
      BODY_second
    repo/.github/skills/c/SKILL.md: |
      ---
      name: Case
      description: DESC_upper
      ---
      BODY_upper
    repo/.github/skills/d/SKILL.md: |
      ---
      name: case
      description: DESC_lower
      ---
      BODY_lower
    repo/.github/skills/e/SKILL.md: |
      ---
      name: e
      description: DESC_edropped
      argument-hint: [x]
      ---
      BODY_edropped
    home/.copilot/skills/e/SKILL.md: |
      ---
      name: e
      description: DESC_euser
      ---
      BODY_euser
    repo/.claude/commands/e.md: |
      ---
      name: e
      description: DESC_ecommand
      ---
      BODY_ecommand
    repo/.claude/commands/github-pr-media.md: |
      DESC_builtin
    repo/.claude/commands/off.md: |
      DESC_off
    repo/.claude/commands/.dot.md: |
      ---
      name: dot
      description: DESC_dot
      ---
      BODY_dot
    repo/.claude/commands/hid.md: |
      ---
      name: hid
      description: DESC_hid
      disable-model-invocation: true
      ---
      BODY_hid
    repo/.claude/commands/UP.MD: |
      ---
      name: up
      description: DESC_up
      ---
      BODY_up
    repo/.github/skills/f/SKILL.md: |
      ---
      name: Off2
      description: DESC_off2
      ---
      BODY_off2
    repo/.github/skills/g/SKILL.md: |
      ---
      name: o 3
      description: DESC_off3
      ---
      BODY_off3
    repo/.github/skills/node_modules/n/SKILL.md: |
      ---
      name: n
      description: DESC_n
      ---
      BODY_n
    repo/.github/skills/l:
      symlink: ../../lib/l
    repo/lib/l/SKILL.md: |
      ---
      name: l
      description: DESC_l
      ---
      BODY_l
    home/.copilot/settings.json: '{"disabledSkills": ["off", "off2", "o-3"]}'
  use_skills: [case, e, hid, 'off', L]
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_euser, DESC_first, DESC_l, DESC_lower, DESC_n, DESC_off2, DESC_up, DESC_upper]
    activated: [BODY_euser, BODY_l]
- id: copilot-cli-own-skill-shelf-file
  agent: copilot-cli
  about: A SKILL.md in the source folder, add-dir against the user, and a wrong type in the settings.
  files:
    repo/.agents/skills/SKILL.md: |
      ---
      description: DESC_shelf
      ---
      BODY_shelf
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_a
      ---
      BODY_a
    x/.github/skills/b/SKILL.md: |
      ---
      name: b
      description: DESC_badded
      ---
      BODY_badded
    home/.copilot/skills/b/SKILL.md: |
      ---
      name: b
      description: DESC_buser
      ---
      BODY_buser
    y/c/SKILL.md: |
      ---
      name: c
      description: DESC_c
      ---
      BODY_c
    home/.copilot/settings.json: '{"disabledSkills": "b", "skillDirectories": ["{root}/y"]}'
    x/.github/agents/g.md: |
      ---
      description: DESC_gadded
      ---
      MARK_gadded
    repo/.claude/agents/g.md: |
      ---
      description: DESC_gclaude
      ---
      MARK_gclaude
    x/.claude/agents/h.md: |
      ---
      description: DESC_h
      ---
      MARK_h
  set:
    add-dir: ../x
  use_skills: [skills, b]
  evidence: recorded 1.0.102
  expect:
    instructions: []
    listed: [DESC_badded, DESC_gclaude, DESC_shelf]
    activated: [BODY_badded, BODY_shelf]
- id: copilot-cli-own-agent-ties
  agent: copilot-cli
  about: Selecting by name with instructions off, among hidden, linked, nested and oddly typed agents.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/.github/agents/a.md: |
      ---
      description: DESC_a
      name: b
      infer: false
      ---
      MARK_a
    repo/.github/agents/c.md: |
      ---
      description: DESC_c
      name: Pick me
      disable-model-invocation: true
      ---
      MARK_c
    repo/.github/agents/d.md: |
      ---
      description: DESC_d
      name: 3
      ---
      MARK_d
    repo/.github/agents/e.md: |
      ---
      description: DESC_e
      infer: "no"
      ---
      MARK_e
    repo/.github/agents/f.md: |
      ---
      description: DESC_f
      infer: false
      disable-model-invocation: false
      ---
      MARK_f
    repo/.github/agents/g.md: |
      ---
      description: DESC_g
      model: [a, b]
      argument-hint: [x]
      ---
      MARK_g
    repo/.github/agents/h.md: |
      ---
      name: h
      ---
      MARK_h
    repo/.claude/agents/h.md: |
      ---
      description: DESC_hclaude
      ---
      MARK_hclaude
    repo/.github/agents/l:
      symlink: ../../lib
    repo/lib/l.md: |
      ---
      description: DESC_l
      ---
      MARK_l
    repo/.github/agents/.s/m.md: |
      ---
      description: DESC_m
      ---
      MARK_m
    repo/.github/agents/s/n.md: |
      ---
      description: DESC_n
      ---
      MARK_n
    repo/.github/agents/s--n.md: |
      ---
      description: DESC_nflat
      ---
      MARK_nflat
    repo/.github/agents/o.md: |
      ---
      description: DESC_o
      user-invocable: 3
      ---
      MARK_o
    repo/.github/agents/README.md: |
      ---
      description: DESC_readme
      ---
      MARK_readme
    repo/.github/agents/p.md: |
      ---
      description: DESC_p
      ---
    repo/.claude/agents/q.agent.md: |
      ---
      description: DESC_q
      tools: 3
      ---
      MARK_q
    repo/.claude/agents/r.md: |
      ---
      description: DESC_r
      name: b
      ---
      MARK_r
  set:
    agent: Pick me
    no-custom-instructions: true
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_c]
    listed: [DESC_f, DESC_g, DESC_hclaude, DESC_l, DESC_nflat, DESC_p, DESC_r, DESC_readme]
    activated: []
- id: copilot-cli-own-agent-tools
  agent: copilot-cli
  about: A selected agent without the view and task tools gets no nested file and no list of agents.
  files:
    repo/.github/agents/a.md: |
      ---
      description: DESC_a
      name: b
      tools: [search]
      ---
      MARK_a
    repo/.github/agents/b.md: |
      ---
      description: DESC_b
      name: c
      tools: [edit]
      ---
      MARK_b
    repo/s/AGENTS.md: |
      MARK_s
    repo/s/a.ts: x
    repo/.github/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---
      BODY_k
  set:
    agent: b
  attach: [repo/s/a.ts]
  use_skills: [k]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_a]
    listed: [DESC_k]
    activated: [BODY_k]
- id: copilot-cli-own-no-git-in-home
  agent: copilot-cli
  about: Without git the climb ends at the home folder, whose .claude does not count.
  files:
    home/.claude/skills/h/SKILL.md: |
      ---
      name: h
      description: DESC_h
      ---
      BODY_h
    home/.github/skills/g/SKILL.md: |
      ---
      name: g
      description: DESC_g
      ---
      BODY_g
    home/.claude/agents/a.md: |
      ---
      description: DESC_a
      ---
      MARK_a
    home/.github/agents/b.md: |
      ---
      description: DESC_b
      ---
      MARK_b
    home/.claude/commands/c.md: |
      DESC_c
    home/p/.claude/commands/d.md: |
      DESC_d
    home/.agents/skills/u/SKILL.md: |
      ---
      name: u
      description: DESC_u
      ---
      BODY_u
    home/p/q/AGENTS.md: |
      MARK_q @../o.md @i.md
    home/p/o.md: |
      MARK_o
    home/p/q/i.md: |
      MARK_i
    x/skills/v/SKILL.md: |
      ---
      name: v
      description: DESC_v
      ---
      BODY_v
  git: []
  cwd: home/p/q
  env:
    COPILOT_HOME: '{root}/x'
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_q, MARK_i]
    listed: [DESC_b, DESC_d, DESC_g, DESC_u, DESC_v]
    activated: []
- id: copilot-cli-own-home-links
  agent: copilot-cli
  about: The user file is a link out of its folder, and equal texts differ in line ends or a BOM.
  files:
    home/.copilot/copilot-instructions.md:
      symlink: ../dot/c.md
    home/dot/c.md: |
      MARK_user @a.md @b.md
    home/dot/a.md: |
      MARK_a
    home/.copilot/b.md: |
      MARK_b
    repo/.github/copilot-instructions.md: |
      MARK_same
    repo/AGENTS.md: "\uFEFFMARK_same\n"
    repo/CLAUDE.md: "MARK_same\r\n"
    repo/GEMINI.md: MARK_same
    repo/p/AGENTS.md:
      symlink: ../../x/o.md
    x/o.md: "\uFEFF@j.md MARK_out @i.md\n"
    repo/p/i.md: |
      MARK_i
    repo/p/j.md: |
      MARK_j
    repo/s/AGENTS.md:
      symlink: ../../x/n.md
    x/n.md: |
      MARK_n @k.md
    x/k.md: |
      MARK_k
    repo/s/k.md: |
      MARK_sk
    repo/s/a: x
  cwd: repo/p
  attach: [repo/s/a]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_user, MARK_b, MARK_same, MARK_same, MARK_same, MARK_j, MARK_out, MARK_i]
    listed: []
    activated: []
- id: copilot-cli-own-rule-twins
  agent: copilot-cli
  about: Which links among user, project and extra rules load once.
  files:
    repo/.github/instructions/a.instructions.md: |
      MARK_a
    home/.copilot/instructions/a.instructions.md:
      symlink: ../../../repo/.github/instructions/a.instructions.md
    home/.copilot/instructions/u.instructions.md: |
      MARK_u
    home/.copilot/instructions/v.instructions.md:
      symlink: u.instructions.md
    repo/.github/instructions/b.instructions.md: |
      MARK_b
    x/b.instructions.md:
      symlink: ../repo/.github/instructions/b.instructions.md
    repo/.github/instructions/c.instructions.md: |
      MARK_c
    x/.github/instructions/c.instructions.md:
      symlink: ../../../repo/.github/instructions/c.instructions.md
    x/d.instructions.md: |
      MARK_d
    x/e.instructions.md:
      symlink: d.instructions.md
    x/.github/instructions/f.instructions.md: |
      MARK_f
    x/f.instructions.md:
      symlink: .github/instructions/f.instructions.md
    repo/.github/instructions/g.instructions.md: |
      MARK_g
    repo/p/.github/instructions/g.instructions.md:
      symlink: ../../../.github/instructions/g.instructions.md
    repo/.github/instructions/s.instructions.md: |
      ---
      applyTo: "*.ts"
      description: DESC_s
      ---
      MARK_s
    home/.copilot/instructions/s.instructions.md:
      symlink: ../../../repo/.github/instructions/s.instructions.md
    repo/a.ts: x
  cwd: repo/p
  env:
    COPILOT_CUSTOM_INSTRUCTIONS_DIRS: '{root}/x'
  attach: [repo/a.ts]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_a, MARK_u, MARK_a, MARK_b, MARK_c, MARK_g, MARK_f, MARK_d, MARK_s]
    listed: [DESC_s, DESC_s, DESC_s]
    activated: []
- id: copilot-cli-own-extra-overlap
  agent: copilot-cli
  about: Extra folders that repeat the repository, its rule folder and each other.
  files:
    repo/.github/instructions/a.instructions.md: |
      MARK_a
    repo/AGENTS.md: |
      MARK_root
    repo/b.instructions.md: |
      MARK_b
    x/s/c.instructions.md: |
      MARK_c
  env:
    COPILOT_CUSTOM_INSTRUCTIONS_DIRS: .,.github/instructions,{root}/x,{root}/x/s
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_root, MARK_a, MARK_b, MARK_c]
    listed: []
    activated: []
- id: copilot-cli-own-import-neighbours
  agent: copilot-cli
  about: What may stand before and after an import, and mixed fences.
  files:
    repo/AGENTS.md: |
      MARK_top *@a.md _@b.md /@c.md -@d.md .@e.md =@f.md <@g.md é@h.md 1@i.md @@j.md :@k.md \@l.md +@m.md {@n.md
      ``x @o.md y`` @p.md
      `x`@q.md @r.md* @s.md_ @t.md`x`
      ```
      ~~~
      @u.md
      ```
      @v.md
    repo/a.md: |
      MARK_a
    repo/b.md: |
      MARK_b
    repo/c.md: |
      MARK_c
    repo/d.md: |
      MARK_d
    repo/e.md: |
      MARK_e
    repo/f.md: |
      MARK_f
    repo/g.md: |
      MARK_g
    repo/h.md: |
      MARK_h
    repo/i.md: |
      MARK_i
    repo/j.md: |
      MARK_j
    repo/k.md: |
      MARK_k
    repo/l.md: |
      MARK_l
    repo/m.md: |
      MARK_m
    repo/n.md: |
      MARK_n
    repo/o.md: |
      MARK_o
    repo/p.md: |
      MARK_p
    repo/q.md: |
      MARK_q
    repo/r.md: |
      MARK_r
    repo/s.md: |
      MARK_s
    repo/t.md: |
      MARK_t
    repo/u.md: |
      MARK_u
    repo/v.md: |
      MARK_v
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_top, MARK_a, MARK_c, MARK_f, MARK_g, MARK_h, MARK_j, MARK_k, MARK_l, MARK_n, MARK_p, MARK_q,
      MARK_t, MARK_v]
    listed: []
    activated: []
- id: copilot-cli-own-links-out
  agent: copilot-cli
  about: Nested and scoped rules that link out of the repository, empty ones, and blank nested files.
  files:
    x/a.md: |
      MARK_a
    x/b.md: |
      ---
      applyTo: "*.ts"
      ---
      MARK_b
    repo/s/.github/instructions/a.instructions.md:
      symlink: ../../../../x/a.md
    repo/.github/instructions/b.instructions.md:
      symlink: ../../../x/b.md
    repo/.github/instructions/c.instructions.md: |
      ---
      applyTo: [""]
      ---
      MARK_c
    repo/.github/instructions/d.instructions.md: "\uFEFFMARK_d\n"
    repo/s/AGENTS.md: " \n"
    repo/s/CLAUDE.md: "\uFEFFMARK_e @i.md @n.md\n"
    repo/s/i.md: "\uFEFFMARK_i\n"
    repo/s/n.md: ''
    repo/s/a.ts: x
    x/o/AGENTS.md: |
      MARK_o
    x/o/a.py: x
    repo/o:
      symlink: ../x/o
  attach: [repo/s/a.ts, repo/o/a.py]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_d, MARK_b, MARK_e, MARK_i]
    listed: []
    activated: []
- id: copilot-cli-own-agent-name-or-id
  agent: copilot-cli
  about: An agent's name against another's id, and loose fences in agents and skills.
  files:
    repo/.github/agents/b.md: |
      ---
      description: DESC_b
      name: a
      ---
      MARK_b
    repo/.github/agents/z.md: |
      ---
      description: DESC_z
      name: b
      ---
      MARK_z
    repo/.github/agents/f.md: |
      ---
      description: DESC_f
      ----
      MARK_f
    repo/.github/agents/g.md: |
      ---
      description: DESC_g
      infer: true
      disable-model-invocation: true
      ---
      MARK_g
    repo/.github/skills/k/SKILL.md: |
      ---
      name: k
      description: DESC_k
      ---BODY_k
    repo/.claude/commands/Up.MD: |
      DESC_up
    y/c/SKILL.md: |
      ---
      name: c
      description: DESC_c
      ---
      BODY_c
    home/.copilot/settings.json: '{"disabledSkills": ["k", 3], "skillDirectories": ["{root}/y"]}'
  set:
    agent: b
  use_skills: [k]
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_b]
    listed: [DESC_b, DESC_up, DESC_z]
    activated: []
- id: copilot-cli-own-import-odd-paths
  agent: copilot-cli
  about: Imports whose paths hold an @, brackets or accents, from a folder between root and start.
  files:
    repo/m/.claude/CLAUDE.md: |
      MARK_top @../n/@s/a.md @../b(1).md @../é.md @../[c].md @../d.md@ @.e @../f/ @../G.md
    repo/m/n/@s/a.md: |
      MARK_a
    repo/m/b(1).md: |
      MARK_b
    repo/m/é.md: |
      MARK_accent
    repo/m/[c].md: |
      MARK_c
    repo/m/d.md: |
      MARK_d
    repo/m/.claude/.e: |
      MARK_e
    repo/m/f: |
      MARK_f
    repo/m/g.md: |
      MARK_g
    home/.copilot/copilot-instructions.md:
      symlink: ../../repo/AGENTS.md
    repo/AGENTS.md: |
      MARK_root @i.md
    repo/i.md: |
      MARK_i
  cwd: repo/m/c
  evidence: recorded 1.0.102
  expect:
    instructions: [MARK_root, MARK_root, MARK_i, MARK_top, MARK_a, MARK_b, MARK_accent, MARK_c, MARK_e]
    listed: []
    activated: []
