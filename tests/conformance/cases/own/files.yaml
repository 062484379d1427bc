- id: claude-code-own-scoped-then-imported
  agent: claude-code
  about: A scoped rule met first in its folder is not loaded by a later import; one imported first loads at the
    start, once.
  files:
    repo/CLAUDE.md: |
      MARK_root
      @.claude/rules/a.md
    repo/.claude/rules/a.md: |
      ---
      paths: src/**
      ---
      MARK_a
    repo/.claude/rules/b.md: |
      ---
      paths: lib/**
      ---
      MARK_b
    repo/CLAUDE.local.md: |
      MARK_local
      @.claude/rules/b.md
    repo/src/a: x
  attach: [repo/src/a]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root, MARK_a, MARK_local]
    listed: []
    activated: []
- id: claude-code-own-nested-links
  agent: claude-code
  about: Links among nested files and start files.
  files:
    repo/CLAUDE.md: |
      MARK_root
    repo/a/CLAUDE.md:
      symlink: ../CLAUDE.md
    repo/b/CLAUDE.md:
      symlink: ../shared.md
    repo/b/c/CLAUDE.md:
      symlink: ../../shared.md
    repo/d/CLAUDE.md:
      symlink: ../shared.md
    repo/shared.md: |
      MARK_shared
    repo/e/.claude/rules/r.md:
      symlink: ../../../CLAUDE.md
    repo/f/CLAUDE.md: |
      MARK_f
      @l.md
    repo/f/l.md:
      symlink: ../CLAUDE.md
    repo/g/CLAUDE.md: |
      MARK_g
      @../shared.md
    repo/.claude/rules/l.md:
      symlink: ../../rule.md
    repo/rule.md: |
      MARK_rule
  attach: [repo/a/x, repo/b/c/x, repo/d/x, repo/e/x, repo/f/x, repo/g/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root, MARK_rule, MARK_root, MARK_shared, MARK_shared, MARK_f, MARK_root, MARK_g, MARK_shared]
    listed: []
    activated: []
- id: claude-code-own-read-instruction
  agent: claude-code
  about: An instruction file that is read is not brought again, but its imports are.
  files:
    repo/a/CLAUDE.md: |
      MARK_a
      @i.md
    repo/a/i.md: |
      MARK_i
    repo/b/AGENTS.md: |
      MARK_b
      @i.md
    repo/b/i.md: |
      MARK_bi
    repo/.claude/rules/s.md: |
      ---
      paths: '**/*.ts'
      ---
      MARK_s
  attach: [repo/a/CLAUDE.md, repo/b/AGENTS.md, repo/.claude/rules/s.md, repo/x.ts, repo/b/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_i, MARK_b, MARK_bi, MARK_s]
    listed: []
    activated: []
- id: claude-code-own-mention-forms
  agent: claude-code
  about: Line ranges and odd forms of mention.
  files:
    repo/a.txt: |
      MARK_a1
      MARK_a2
      MARK_a3
    repo/b.txt: |
      MARK_b
    home/h.txt: |
      MARK_h
    repo/c.txt: |
      MARK_c
    repo/d.txt: |
      MARK_d
    repo/é.txt: |
      MARK_e
    repo/f.png: |
      MARK_f
    repo/g.bin: |
      MARK_g
  message: '@a.txt#L2 (@b.txt) @~/h.txt! @c.txt#top ` @d.txt ` @é.txt @g.bin'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a2, MARK_h, MARK_c, MARK_d, MARK_e]
    listed: []
    activated: []
- id: claude-code-own-read-links
  agent: claude-code
  about: Reads through linked folders, of a folder and of a missing file.
  files:
    repo/real/CLAUDE.md: |
      MARK_real
    repo/link:
      symlink: real
    repo/real/x: x
    out/CLAUDE.md: |
      MARK_out
    out/x: x
    repo/away:
      symlink: ../out
    repo/.claude/rules/l.md: |
      ---
      paths: link/**
      ---
      MARK_link
    repo/.claude/rules/r.md: |
      ---
      paths: real/**
      ---
      MARK_byreal
    repo/.claude/rules/a.md: |
      ---
      paths: away/**
      ---
      MARK_away
    repo/d/CLAUDE.md: |
      MARK_d
    repo/d/e/CLAUDE.md: |
      MARK_e
    repo/new/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_new
      ---
      BODY_new
    repo/new/AGENTS.md: |
      MARK_newagents
  attach: [repo/link/x, repo/away/x, repo/d/e, repo/new/missing]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_real, MARK_link, MARK_d]
    listed: [DESC_new]
    activated: []
- id: claude-code-own-memory-cut
  agent: claude-code
  about: Memory at its default place is cut to whole lines within 25,000 characters.
  files:
    home/m/MEMORY.md:
      parts:
      - |
        MARK_first
      - repeat: |
          xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        times: 49
      - |
        MARK_kept
      - repeat: |
          xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        times: 2
      - |
        MARK_lost
    home/.claude/settings.json: '{"autoMemoryDirectory": "~/m", "autoMemoryEnabled": false}'
  env:
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '0'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_first, MARK_kept]
    listed: []
    activated: []
- id: claude-code-own-imports-more
  agent: claude-code
  about: Imports beside inline markup.
  files:
    repo/CLAUDE.md: |
      **bold**@a.md

      `c`@b.md

      <b>@c.md</b> x

      @d_e_f.md

      @__g__.md

      ![@h.md](u)

      [x]: @i.md

      1. item

         ```
         @j.md
         ```

      - a
        - `x @k.md y`

      @l.md*x*

      ~~@m.md~~

      x&amp;@n.md

      @o.MD.

      - [ ] @p.md

      - t
        ```
        @q.md
        ```

      @r.md\
      next

      <!-- x -->
      @s.md

      @t.md<!-- x -->

      - **@u.md**

      @v.md...

      @w.md#x.
    repo/a.md: |
      MARK_a
    repo/b.md: |
      MARK_b
    repo/c.md: |
      MARK_c
    repo/d_e_f.md: |
      MARK_def
    repo/__g__.md: |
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
    repo/o.MD: |
      MARK_o
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_b, MARK_c, MARK_def, MARK_k, MARK_l, MARK_o, MARK_p, MARK_r, MARK_s, MARK_t, MARK_u,
      MARK_v, MARK_w]
    listed: []
    activated: []
- id: claude-code-own-comments-more
  agent: claude-code
  about: Comments that are indented, follow a paragraph or a list, or span blocks.
  files:
    repo/CLAUDE.md: |
      para
      <!-- MARK_afterpara -->

         <!-- MARK_indented -->

          <!-- MARK_code -->

      - item
      <!-- MARK_afterlist -->

      # h
      <!-- MARK_afterheading -->
      text

      | a |
      |---|
      | b |
      <!-- MARK_aftertable -->

      <!-- a --> <!-- MARK_open
      MARK_still -->

      > q
      <!-- MARK_afterquote -->
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_code, MARK_open, MARK_still]
    listed: []
    activated: []
- id: claude-code-own-rule-crlf-repair
  agent: claude-code
  about: Repair of front matter with CRLF, and other odd paths values.
  files:
    repo/a/.claude/rules/r.md: "---\r\npaths: **/*.no\r\n---\r\nMARK_crlf\r\n"
    repo/a/b/.claude/rules/r.md: |
      ---
      paths: [5, no]
      ---
      MARK_mixed
    repo/a/b/c/.claude/rules/r.md: |
      ---
      paths: ['**', 'no/**']
      ---
      MARK_starstar
    repo/a/b/c/d/.claude/rules/r.md: |
      ---
      paths: [[no/**]]
      ---
      MARK_deep
    repo/a/b/c/d/e/.claude/rules/r.md: |
      ---
      paths: '**/**'
      ---
      MARK_twice
    repo/a/b/c/d/e/f/.claude/rules/r.md: |
      ---
      paths: '/**'
      ---
      MARK_slash
    repo/a/b/c/d/e/f/g/.claude/rules/r.md: |
      ---
      paths: {a,b}
      ---
      MARK_map
    repo/a/b/c/d/e/f/g/h/.claude/rules/r.md: |
      ---
      ---
      MARK_emptyhead
      ---
      MARK_rest
  cwd: repo/a/b/c/d/e/f/g/h
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_twice, MARK_slash, MARK_map, MARK_emptyhead, MARK_rest]
    listed: []
    activated: []
- id: claude-code-own-user-scoped-external
  agent: claude-code
  about: A scoped user rule's scoped import from outside; an approved linked scoped project rule.
  files:
    home/.claude/rules/s.md: |
      ---
      paths: a/**
      ---
      MARK_user
      @~/i.md
    home/i.md: |
      ---
      paths: a/**
      ---
      MARK_i
    home/.claude.json: '{"projects": {"{root}/repo": {"hasClaudeMdExternalIncludesApproved": true}}}'
    repo/.claude/rules/l.md:
      symlink: '{root}/out/l.md'
    out/l.md: |
      ---
      paths: a/**
      ---
      MARK_linked
    repo/a/CLAUDE.md:
      symlink: '{root}/out/c.md'
    out/c.md: |
      MARK_nestedlink
    repo/b/AGENTS.md: |
      MARK_b
      @{root}/out/x.md
    out/x.md: |
      MARK_x
  attach: [repo/a/x, repo/b/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_user, MARK_i, MARK_nestedlink]
    listed: []
    activated: []
- id: claude-code-own-ancestor-linked-rule
  agent: claude-code
  about: An ancestor's rule that links inside the repository but outside the start folder.
  files:
    repo/.claude/rules/l.md:
      symlink: ../../docs/l.md
    repo/docs/l.md: |
      MARK_linked
    repo/.claude/rules/p.md: |
      MARK_plain
    repo/p/.claude:
      symlink: ../cfg
    repo/cfg/rules/r.md: |
      MARK_dotlink
    repo/cfg/CLAUDE.md: |
      MARK_dotclaude
  cwd: repo/p
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_plain, MARK_dotclaude]
    listed: []
    activated: []
- id: claude-code-own-start-in-config
  agent: claude-code
  about: Started in the home folder.
  files:
    home/.claude/CLAUDE.md: |
      MARK_user
    home/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    home/AGENTS.md: |
      MARK_agents
    home/.claude/rules/s.md: |
      ---
      paths: a/**
      ---
      MARK_s
  git: []
  cwd: home
  attach: [home/a/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_user, MARK_agents, MARK_s]
    listed: [DESC_s]
    activated: []
- id: claude-code-own-nested-links-present
  agent: claude-code
  about: Links among nested files, with the read files present.
  files:
    repo/CLAUDE.md: |
      MARK_root
    repo/e/.claude/rules/r.md:
      symlink: ../../../CLAUDE.md
    repo/f/CLAUDE.md: |
      MARK_f
      @l.md
    repo/f/l.md:
      symlink: ../CLAUDE.md
    repo/e/x: x
    repo/f/x: x
  attach: [repo/e/x, repo/f/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root, MARK_f, MARK_root]
    listed: []
    activated: []
- id: claude-code-own-read-missing
  agent: claude-code
  about: A read of a missing file brings CLAUDE files and skills, but no AGENTS.md.
  files:
    repo/a/AGENTS.md: |
      MARK_a
    repo/b/CLAUDE.md: |
      MARK_b
    repo/.claude/skills/p/SKILL.md: |
      ---
      description: DESC_p
      paths: a/**
      ---
      BODY_p
  attach: [repo/a/new, repo/b/new]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_b]
    listed: [DESC_p]
    activated: []
- id: claude-code-own-mention-nested-rule-sonnet
  agent: claude-code
  about: With the smaller model, a file brought by a read is cut at 40,000 characters.
  files:
    repo/a/CLAUDE.md:
      parts:
      - |
        MARK_a
      - repeat: |
          xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        times: 399
      - |
        MARK_kept
      - repeat: |
          xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        times: 2
      - |
        MARK_cut
    repo/a/x: x
  attach: [repo/a/x]
  set:
    model: claude-sonnet-4-5
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_kept]
    listed: []
    activated: []
- id: claude-code-own-imports-lists
  agent: claude-code
  about: Code spans in loose, nested and ordered list items.
  files:
    repo/CLAUDE.md: |
      - a `x @a.md y`

      - b `x @b.md y`

      text

      1. c `x @c.md y`
      2. d <!-- x @d.md y -->

      text

      - e
        more `x @e.md y`

        second `x @f.md y`

      > - g `x @g.md y`

      - @h.md **@i.md** @j.md

      [t](u "x @k.md y")

      [@l.md]

      [@m.md][r]

      [r]: u

      http://x/ @n.md

      _@o.md_

      @p.md<br>

      <p>@q.md</p>

      @r\_r.md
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
    repo/r_r.md: |
      MARK_rr
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_b, MARK_c, MARK_d, MARK_e, MARK_f, MARK_g, MARK_h, MARK_j, MARK_i, MARK_m, MARK_n,
      MARK_o, MARK_p]
    listed: []
    activated: []
- id: claude-code-own-nested-imports-target
  agent: claude-code
  about: A nested file imports the target of the start folder's link.
  files:
    repo/CLAUDE.md:
      symlink: AGENTS.md
    repo/AGENTS.md: |
      MARK_root
    repo/a/CLAUDE.md: |
      MARK_a
      @../AGENTS.md
    repo/b/CLAUDE.md: |
      MARK_b
      @../CLAUDE.md
    repo/a/x: x
    repo/b/x: x
  attach: [repo/a/x, repo/b/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root, MARK_a, MARK_root, MARK_b]
    listed: []
    activated: []
- id: claude-code-own-negated-tag
  agent: claude-code
  about: An unquoted pattern that starts with an exclamation mark.
  files:
    repo/.claude/rules/a.md: |
      ---
      paths:
        - 'a/*'
        - !a/x
      ---
      MARK_a
    repo/a/x: x
  attach: [repo/a/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a]
    listed: []
    activated: []
- id: claude-code-own-mention-rule
  agent: claude-code
  about: A mentioned scoped rule, and a mention that is too large.
  files:
    repo/.claude/rules/s.md: |
      ---
      paths: '*.md'
      ---
      MARK_s
    repo/b/big.txt:
      parts:
      - repeat: |
          xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        times: 3000
    repo/b/CLAUDE.md: |
      MARK_b
  message: '@.claude/rules/s.md @b/big.txt'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_s]
    listed: []
    activated: []
- id: claude-code-own-mention-folder
  agent: claude-code
  about: A mentioned folder brings no files, not even those of the folders above it.
  files:
    repo/a/CLAUDE.md: |
      MARK_a
    repo/a/b/CLAUDE.md: |
      MARK_b
    repo/a/b/x: x
  message: '@a/b'
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: []
- id: claude-code-own-read-large
  agent: claude-code
  about: A read that is refused for its size.
  files:
    repo/b/big.txt:
      parts:
      - repeat: |
          xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
        times: 3000
    repo/b/CLAUDE.md: |
      MARK_b
    repo/c/AGENTS.md: |
      MARK_c
    repo/c/empty: ''
  attach: [repo/b/big.txt, repo/c/empty]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_b, MARK_c]
    listed: []
    activated: []
- id: claude-code-own-memory-long-line
  agent: claude-code
  about: The warning quotes the first lost line.
  files:
    home/m/MEMORY.md:
      parts:
      - repeat: |
          x
        times: 200
      - |
        MARK_quoted yyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy MARK_beyond
    home/.claude/settings.json: '{"autoMemoryDirectory": "~/m"}'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_quoted]
    listed: []
    activated: []
- id: claude-code-own-mention-folder-agents
  agent: claude-code
  about: A mentioned folder, AGENTS.md and skills.
  files:
    repo/a/AGENTS.md: |
      MARK_a
    repo/a/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_n
      ---
      BODY_n
    repo/a/b/x: x
  message: '@a/b'
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: []
- id: claude-code-own-mention-missing
  agent: claude-code
  about: A mention of a missing file.
  files:
    repo/a/CLAUDE.md: |
      MARK_a
    repo/a/b/AGENTS.md: |
      MARK_b
    repo/a/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_n
      ---
      BODY_n
    repo/a/b/x: x
  message: '@a/b/missing'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_b, MARK_a]
    listed: [DESC_n]
    activated: []
- id: claude-code-own-mention-binary
  agent: claude-code
  about: A mention of a binary file.
  files:
    repo/a/CLAUDE.md: |
      MARK_a
    repo/a/x.zip: x
  message: '@a/x.zip'
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: []
- id: claude-code-own-repair-lists
  agent: claude-code
  about: Which bracketed lists survive the repair.
  files:
    repo/.claude/rules/a.md: |
      ---
      description: a: b
      paths: ["a/**"]
      ---
      MARK_a
    repo/.claude/rules/b.md: |
      ---
      description: a: b
      paths: [b/*, c]
      ---
      MARK_b
    repo/.claude/rules/d.md: |
      ---
      description: a: b
      paths: [*.d]
      ---
      MARK_d
    repo/a/x: x
    repo/b/x: x
    repo/x.d: x
  attach: [repo/a/x, repo/b/x, repo/x.d]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_b]
    listed: []
    activated: []
