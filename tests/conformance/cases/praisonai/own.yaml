- id: praisonai-own-run-toml
  agent: praisonai
  about: '`run` ignores `[rules] max_chars`, the user''s and the project''s.'
  files:
    home/.praisonai/config.toml: |
      [rules]
      max_chars = 20
    repo/.praisonai/config.toml: |
      [rules]
      max_chars = 200
    repo/CLAUDE.md:
      parts:
      - |
        MARK_head
      - repeat: x
        times: 400
      - |2

        MARK_tail
    repo/AGENTS.md: |
      MARK_next
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_head, MARK_tail, MARK_next, MARK_head, MARK_tail, MARK_next]
    listed: []
    activated: []
- id: praisonai-own-chat-auto-env
  agent: praisonai
  about: PRAISONAI_RULES_AUTO drops the first copy of `chat`; PRAISONAI_HOME moves the global rules; a model with
    a slash fires glob rules.
  files:
    home/.praisonai/rules/a.md: |
      MARK_usual
    home/moved/rules/a.md: |
      MARK_moved
    repo/AGENTS.md: |
      MARK_root
    repo/.praisonai/rules/py.md: |
      ---
      activation: glob
      globs: ['*.py']
      ---
      MARK_py
  set:
    surface: chat
    model: openai/model
  env:
    PRAISONAI_HOME: ~/moved
    PRAISONAI_RULES_AUTO: 'false'
  message: see src\a.py
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_root, MARK_moved, MARK_py]
    listed: []
    activated: []
- id: praisonai-own-run-words-in-rules
  agent: praisonai
  about: In `run --model` a file name inside a rule fires a glob rule; one named like an active rule is left out,
    and one found twice comes once.
  files:
    repo/a/AGENTS.md: |
      MARK_cwd see docs/guide.rst
    repo/a/.claude/rules/rst.md: |
      ---
      activation: glob
      globs: ['docs/**']
      description: DESC_rst
      ---
      MARK_rst @./inc.inc
    repo/a/.claude/rules/inc.inc: |
      MARK_inc
    repo/.cursor/rules/agents.mdc: |
      ---
      activation: glob
      globs: ['*.rst']
      ---
      MARK_samename
    repo/.cursor/rules/re.mdc: |
      ---
      activation: glob
      globs: ['(docs|lib)/**']
      priority: 300
      ---
      MARK_regex
    home/.praison/rules/old.txt: |
      MARK_legacy
  cwd: repo/a
  set:
    model: gpt-3.5-turbo
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_cwd, MARK_legacy, MARK_regex, MARK_rst, MARK_inc, MARK_cwd, MARK_legacy, MARK_cwd, MARK_legacy]
    listed: [DESC_rst]
    activated: []
- id: praisonai-own-yaml-types
  agent: praisonai
  about: Front matter is YAML 1.1; a root file that is all front matter is sent whole, and one may be scoped or
    reordered.
  files:
    repo/GEMINI.md: |
      ---
      note: MARK_onlyfront
      ---
    repo/CLAUDE.md: |
      ---
      priority: '-5'
      ---
      MARK_low
    repo/AGENTS.md: |
      ---
      activation: manual
      ---
      MARK_manual
    repo/.praisonai/rules/a.md: |
      ---
      priority: 5.0
      ---
      MARK_float
    repo/.praisonai/rules/b.md: |
      ---
      priority: 0x10
      ---
      MARK_hex
    repo/.praisonai/rules/c.md: |
      ---
      priority: 017
      ---
      MARK_octal
    repo/.praisonai/rules/d.md: |
      ---
      priority: 3
      when: 2024-13-45
      ---
      MARK_date
    repo/.praisonai/rules/e.md: |
      ---
      priority: 4
      globs: []
      description: [DESC_list]
      ---
      MARK_emptylist
    repo/.praisonai/rules/f.md: |
      ---
      # note
      ---
      MARK_comment
    repo/.praisonai/rules/g.md: "---\nactivation: \n---\nMARK_nullact\n"
    repo/.praisonai/rules/.h.md: |
      ---
      priority: 2
      ---
      MARK_hidden
    repo/.praisonai/rules/b.txt: |
      ---
      priority: 1
      ---
      MARK_txtwins
    repo/.praisonai/rules/i.md: |
      ---
      priority: true
      ---
      MARK_bool
    repo/.praisonai/rules/j.md: |
      ---
      priority: 9
      paths: [!skip x]
      ---
      MARK_tag
  set:
    surface: code
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_onlyfront, MARK_octal, MARK_emptylist, MARK_hidden, MARK_txtwins, MARK_comment, MARK_low]
    listed: [DESC_list]
    activated: []
- id: praisonai-own-import-cycle-link
  agent: praisonai
  about: A linked root file imports from beside its target; a cycle runs six levels; `..` and a non-UTF-8 import.
  files:
    repo/a/AGENTS.md:
      symlink: ../docs/team.local.md
    repo/docs/team.local.md: |
      MARK_team @./loop.md @../up.md @../wide.md
    repo/docs/loop.md: |
      MARK_loop @./loop.md
    repo/up.md: |
      MARK_up
    repo/wide.md:
      parts:
      - |
        MARK_wide
      encoding: utf-16
    repo/a/CLAUDE.md: |
      MARK_claude
    repo/CLAUDE.md: |
      @AGENTS.md
    repo/AGENTS.md: |
      MARK_root
  cwd: repo/a
  set:
    surface: code
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_team, MARK_loop, MARK_loop, MARK_loop, MARK_loop, MARK_loop, MARK_loop, MARK_up, MARK_claude,
      MARK_team, MARK_up, MARK_root]
    listed: []
    activated: []
- id: praisonai-own-cut-edges
  agent: praisonai
  about: The cuts of one rule and of the system copy fall on the exact character, in code points and after CRLF
    is folded.
  files:
    repo/CLAUDE.md:
      parts:
      - repeat: "\U0001F600\r\n"
        times: 4965
      - '@b.md'
    repo/b.md:
      parts:
      - |
        MARK_abcdefghijklmnop
      - repeat: '-'
        times: 1985
      - |
        MARK_qrstuvwxyz0123456789
      - repeat: '-'
        times: 100
    repo/AGENTS.md: |
      MARK_next
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_abcdef, MARK_abcdefghijklmnop, MARK_qrstuvwx, MARK_next]
    listed: []
    activated: []
- id: praisonai-own-session-small-budget
  agent: praisonai
  about: context_token_budget cuts the context and, apart, what reads attach; a repeated folder is outside it.
  files:
    home/.praisonai/AGENTS.md: |
      MARK_global
    repo/agents.md:
      parts:
      - |
        MARK_root
      - repeat: '-'
        times: 50
      - |2

        MARK_abcdefghijklmnop
    repo/p/CLAUDE.md: |
      MARK_p
    repo/q/AGENTS.md: |
      MARK_q
    repo/p/x.py: |
      x
    repo/p/y.py: |
      y
    repo/q/x.py: |
      x
  set:
    surface: session
    context_token_budget: '85'
  attach: [repo/p/x.py, repo/q/x.py, repo/p/y.py]
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_global, MARK_root, MARK_abcde, MARK_root, MARK_root]
    listed: []
    activated: []
- id: praisonai-own-session-not-utf8
  agent: praisonai
  about: One file that is not UTF-8 empties the context, and a read below it attaches nothing; the rules stay.
  files:
    home/.praisonai/AGENTS.md:
      parts:
      - |
        MARK_wide
      encoding: utf-16
    repo/AGENTS.md: |
      MARK_root
    repo/p/AGENTS.md: |
      MARK_p
    repo/p/CLAUDE.md:
      parts:
      - |
        MARK_wide
      encoding: utf-16
    repo/q/AGENTS.md: |
      MARK_q é
    repo/p/x.py: |
      x
    repo/q/x.py: |
      x
  set:
    surface: session
  attach: [repo/p/x.py, repo/q/x.py]
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_root, MARK_root, MARK_q]
    listed: []
    activated: []
- id: praisonai-own-session-model-read
  agent: praisonai
  about: With a model the session fires glob rules from the message and still attaches on a read; PRAISONAI_HOME
    does not move the global file.
  files:
    home/.praisonai/AGENTS.md: MARK_global
    home/m/AGENTS.md: |
      MARK_moved
    repo/.agents/AGENTS.md: MARK_hidden
    repo/p/AGENTS.md: |
      MARK_p é
    repo/p/CLAUDE.md: |
      MARK_p é
    repo/p/x.py: |
      x
      y
    repo/.praisonai/rules/py.md: |
      ---
      activation: glob
      globs: ['**/x.py']
      ---
      MARK_py
  set:
    surface: session
    model: openai/model
    context_token_budget: '0'
  env:
    PRAISONAI_HOME: '{root}/home/m'
  message: open p/x.py
  attach: [repo/p/x.py]
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_global, MARK_hidden, MARK_py, MARK_p]
    listed: []
    activated: []
- id: praisonai-own-json-string-budget
  agent: praisonai
  about: A project's string replaces the user's list; an empty settings file is passed over; variables expand; the
    instructions seed an attacher that PRAISON_CONTEXT_BUDGET bounds.
  files:
    home/.praisonai/config.yml: |
      instructions: ['~/org.md']
    home/org.md: |
      MARK_org
    repo/.praisonai/config.yaml: ''
    repo/praison.yml: |
      instructions: $WHICH/AGENTS.md
    repo/p/AGENTS.md: |
      MARK_p
    repo/p/q/CLAUDE.md:
      parts:
      - |
        MARK_q
      - repeat: x
        times: 100
      - |2

        MARK_cut
    repo/p/q/x.py: |
      x
  set:
    surface: run-json
  env:
    WHICH: p
    PRAISON_CONTEXT_BUDGET: '60'
  attach: [repo/p/q/x.py]
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_p, MARK_q]
    listed: []
    activated: []
- id: praisonai-own-json-globs
  agent: praisonai
  about: Instruction globs sort whole paths, reach dot files only by name, leave through `..`, and load a linked
    file once.
  files:
    repo/s/praisonai.yaml: |
      instructions: ['d/**', 'd/.*.md', '../[tu].md', 'link.md', 7]
    repo/praisonai.yaml: |
      instructions: [far.md]
    repo/s/far.md: |
      MARK_far
    repo/s/d/a/z.md: |
      MARK_az
    repo/s/d/a.md: |
      MARK_a
    repo/s/d/B.md: |
      MARK_b
    repo/s/d/.h.md: |
      MARK_dot
    repo/s/d/.x/y.md: |
      MARK_dotfolder
    repo/t.md: |
      MARK_t
    repo/s/link.md:
      symlink: d/a.md
  cwd: repo/s
  set:
    surface: run-json
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_b, MARK_a, MARK_az, MARK_dot, MARK_t]
    listed: []
    activated: []
- id: praisonai-own-json-opt-out
  agent: praisonai
  about: PRAISON_NO_RULES removes the instructions and the attacher of run-json, and leaves the rules.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/i.md: |
      MARK_i
    repo/p/AGENTS.md: |
      MARK_p
    repo/p/x.py: |
      x
    home/data/praisonai/rules/x.md: |
      MARK_xdg
  set:
    surface: run-json
    instructions: i.md
  env:
    PRAISON_NO_RULES: ' Yes'
    XDG_DATA_HOME: '{root}/home/data'
  attach: [repo/p/x.py]
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_root, MARK_xdg]
    listed: []
    activated: []
- id: praisonai-own-library-nested-git
  agent: praisonai
  about: A touch walks from its own folder's git root, through links; a folder can be touched; equal texts come
    once; explicit paths seed the attacher.
  files:
    repo/AGENTS.md: |
      MARK_root
    repo/sub/AGENTS.md: |
      MARK_sub
    repo/sub/d/CLAUDE.md: |
      MARK_same
    repo/e/AGENTS.md: |
      MARK_same
    repo/e/agents.md: |
      MARK_lower
    repo/link:
      symlink: sub/d
    repo/f/AGENTS.md: MARK_f
    repo/f/CLAUDE.md: ''
    repo/STYLE.md: |
      MARK_style
  git: [repo, repo/sub]
  set:
    surface: library
    context_paths: f/AGENTS.md,STYLE.md,f/../STYLE.md
  attach: [repo/link/x.py, repo/e, repo/f/new.py, repo/sub/d/y.py]
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_f, MARK_style, MARK_sub, MARK_same, MARK_root, MARK_lower, MARK_sub, MARK_same]
    listed: []
    activated: []
- id: praisonai-own-library-tight
  agent: praisonai
  about: With less room than the marker the answer is cut bare; walk_up=false does not bind the attacher, nor do
    the opt-out variables.
  files:
    home/.praisonai/AGENTS.md: |
      MARK_global
    repo/AGENTS.md: |
      MARK_root
    repo/a/CLAUDE.md: |
      MARK_cwd
    repo/b/AGENTS.md: |
      MARK_abcdefghijklmnop
    repo/c/AGENTS.md: |
      MARK_late
  cwd: repo/a
  set:
    surface: library
    walk_up: 'false'
    max_chars: '20'
  env:
    PRAISON_NO_CONTEXT: 'true'
  attach: [repo/a/x.py, repo/b/x.py, repo/c/x.py]
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_cwd, MARK_root, MARK_abcde]
    listed: []
    activated: []
- id: praisonai-own-library-deep-git
  agent: praisonai
  about: Inside git the walk has no cap; a global file that links into the repository is read once, first.
  files:
    d/AGENTS.md: |
      MARK_top
    home/.praisonai/AGENTS.md:
      symlink: '{root}/d/1/CLAUDE.md'
    d/1/CLAUDE.md: |
      MARK_linked
    d/1/2/3/4/5/6/7/8/9/10/11/12/agents.md: |
      MARK_cwd
  git: [d]
  cwd: d/1/2/3/4/5/6/7/8/9/10/11/12
  set:
    surface: library
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_linked, MARK_top, MARK_cwd]
    listed: []
    activated: []
- id: praisonai-own-session-no-git
  agent: praisonai
  about: Outside git the context climbs and the rules do not.
  files:
    d/AGENTS.md: |
      MARK_above
    d/.claude/rules/a.md: |
      MARK_aboverule
    d/w/CLAUDE.md: |
      MARK_cwd
    d/w/.claude/rules/a.md: |
      MARK_rule
    d/w/p/x.py: |
      x
  git: []
  cwd: d/w
  set:
    surface: session
  attach: [d/w/p/x.py]
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_above, MARK_cwd, MARK_cwd, MARK_rule, MARK_above, MARK_cwd]
    listed: []
    activated: []
- id: praisonai-own-chat-project-toml
  agent: praisonai
  about: In `chat` the project's `[rules] max_chars` beats the user's, from a subfolder too.
  files:
    home/.praisonai/config.toml: |
      [rules]
      max_chars = 20
    repo/.praisonai/config.toml: |
      [rules]
      max_chars = 70
    repo/CLAUDE.md: |
      MARK_abcdefghijklmnopqrstuvwxyz0123456789
    repo/AGENTS.md: |
      MARK_next
  cwd: repo/a
  set:
    surface: chat
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_abcdef, MARK_abcdefghijklmnopqrstuvwxyz0123456789, MARK_next]
    listed: []
    activated: []
- id: praisonai-own-json-model-read
  agent: praisonai
  about: With a model, run-json adds up two lists of instructions, fires a glob rule and attaches what the instructions
    already hold.
  files:
    home/.praison/config.toml: |
      instructions = ['~/org.md']
    home/org.md: |
      MARK_org
    repo/praisonai.yml: |
      instructions: ['{env:WHERE}/CLAUDE.md']
    repo/p/CLAUDE.md: |
      MARK_p
    repo/p/x.py: |
      x
    repo/.windsurf/rules/w.md: |
      ---
      activation: glob
      globs: [p/**]
      ---
      MARK_glob
  env:
    WHERE: p
  set:
    surface: run-json
    model: openai/model
  message: read p/x.py
  attach: [repo/p/x.py]
  evidence: recorded 4.7.19
  expect:
    instructions: [MARK_org, MARK_p, MARK_glob, MARK_p]
    listed: []
    activated: []
