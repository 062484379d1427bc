- id: claude-code-yaml-forms
  agent: claude-code
  about: Front matter on which YAML parsers differ.
  files:
    repo/.claude/skills/pair/SKILL.md: |
      ---
      name: pair
      description: "DESC_pair \ud83d\ude80 fast"
      ---
      Body.
    repo/.claude/skills/lone/SKILL.md: |
      ---
      name: lone
      description: "DESC_lone \ud83d fast"
      ---
      Body.
    repo/.claude/skills/slash/SKILL.md: |
      ---
      name: slash
      description: "DESC_slash a\/b"
      ---
      Body.
    repo/.claude/skills/apos/SKILL.md: |
      ---
      name: apos
      description: "DESC_apos it\'s"
      ---
      Body.
    repo/.claude/skills/badescape/SKILL.md: |
      ---
      name: badescape
      description: "DESC_badescape \d+"
      ---
      Body.
    repo/.claude/skills/longescape/SKILL.md: |
      ---
      name: longescape
      description: "DESC_longescape \U0001F680"
      ---
      Body.
    repo/.claude/skills/linesep/SKILL.md: |
      ---
      name: linesep
      description: DESC_linesep one       two
      ---
      Body.
    repo/.claude/skills/parasep/SKILL.md: |
      ---
      name: parasep
      description: "DESC_parasep one       two"
      x: a       b
      ---
      Body.
    repo/.claude/skills/escape/SKILL.md: "---\nname: escape\ndescription: DESC_escape a\eb\n---\nBody.\n"
    repo/.claude/skills/quotedescape/SKILL.md: "---\nname: quotedescape\ndescription: \"DESC_quotedescape a\eb\"\
      \n---\nBody.\n"
    repo/.claude/skills/delete/SKILL.md: "---\nname: delete\ndescription: DESC_delete a\x7Fb\n---\nBody.\n"
    repo/.claude/skills/c1/SKILL.md: "---\nname: c1\ndescription: DESC_c1 a\x92b\n---\nBody.\n"
    repo/.claude/skills/quotedc1/SKILL.md: "---\nname: quotedc1\ndescription: \"DESC_quotedc1 a\x92b\"\n---\nBody.\n"
    repo/.claude/skills/innerbom/SKILL.md: "---\nname: innerbom\ndescription: DESC_innerbom a\uFEFFb\n---\nBody.\n"
    repo/.claude/skills/tabafter/SKILL.md: "---\nname: tabafter\ndescription:\tDESC_tabafter\n---\nBody.\n"
    repo/.claude/skills/tabitem/SKILL.md: "---\nname: tabitem\ndescription: DESC_tabitem\nx:\n  -\ta\n---\nBody.\n"
    repo/.claude/skills/tabblank/SKILL.md: "---\nname: tabblank\ndescription: DESC_tabblank\n\t\nx: a\n---\nBody.\n"
    repo/.claude/skills/tabblock/SKILL.md: "---\nname: tabblock\ndescription: |\n  \tDESC_tabblock\n  more\n---\n\
      Body.\n"
    repo/.claude/skills/tabcont/SKILL.md: "---\nname: tabcont\ndescription: DESC_tabcont\n\tmore\n---\nBody.\n"
    repo/.claude/skills/tabindent/SKILL.md: "---\nname: tabindent\ndescription: DESC_tabindent\nmetadata:\n\ta:\
      \ b\n---\nBody.\n"
    repo/.claude/skills/anchortwice/SKILL.md: |
      ---
      name: anchortwice
      description: DESC_anchortwice
      x: &a 1
      y: &a 2
      z: *a
      ---
      Body.
    repo/.claude/skills/ampword/SKILL.md: |
      ---
      name: ampword
      description: &more, DESC_ampword
      ---
      Body.
    repo/.claude/skills/flowcolon/SKILL.md: |
      ---
      name: flowcolon
      description: DESC_flowcolon
      x:
        - [a:, b]
      ---
      Body.
    repo/.claude/skills/flowquestion/SKILL.md: |
      ---
      name: flowquestion
      description: DESC_flowquestion
      x:
        - [a?b, what?]
      ---
      Body.
    repo/.claude/skills/flowlead/SKILL.md: |
      ---
      name: flowlead
      description: DESC_flowlead
      x:
        - [:a, ?b]
      ---
      Body.
    repo/.claude/skills/flowurl/SKILL.md: |
      ---
      name: flowurl
      description: DESC_flowurl
      x:
        - [Bash(git:*), http://a/b]
      ---
      Body.
    repo/.claude/skills/flowmargin/SKILL.md: |
      ---
      name: flowmargin
      description: DESC_flowmargin
      x: [a,
      b]
      ---
      Body.
    repo/.claude/skills/flowclose/SKILL.md: |
      ---
      name: flowclose
      description: DESC_flowclose
      x: [
        a,
      ]
      ---
      Body.
    repo/.claude/skills/quotemargin/SKILL.md: |
      ---
      name: quotemargin
      description: "DESC_quotemargin
      more"
      ---
      Body.
    repo/.claude/skills/tag/SKILL.md: |
      ---
      name: tag
      description: DESC_tag
      x: !foo a
      ---
      Body.
    repo/.claude/skills/strtag/SKILL.md: |
      ---
      name: strtag
      description: !!str DESC_strtag
      ---
      Body.
    repo/.claude/skills/gluedcomment/SKILL.md: |
      ---
      name: gluedcomment
      description: "DESC_gluedcomment"#c
      ---
      Body.
    repo/.claude/skills/blockcomment/SKILL.md: |
      ---
      name: blockcomment
      description: |#c
        DESC_blockcomment
      ---
      Body.
    repo/.claude/skills/docend/SKILL.md: |
      ---
      name: docend
      description: DESC_docend
      ...
      ---
      Body.
    repo/.claude/skills/merge/SKILL.md: |
      ---
      name: merge
      x: &a
        description: DESC_merge
      <<: *a
      ---
      Body.
    repo/.claude/skills/twice/SKILL.md: |
      ---
      name: twice
      description: DESC_twice
      x: 1
      x: 2
      ---
      Body.
    repo/.claude/skills/flowtwice/SKILL.md: |
      ---
      name: flowtwice
      description: DESC_flowtwice
      x:
        - {a: 1, a: 2}
      ---
      Body.
    repo/.claude/skills/dash/SKILL.md: |
      ---
      name: dash
      description: DESC_dash
      x: -
      ---
      Body.
    repo/.claude/skills/percent/SKILL.md: |
      ---
      name: percent
      description: DESC_percent
      x: %a
      ---
      Body.
    repo/.claude/skills/equals/SKILL.md: |
      ---
      name: equals
      description: DESC_equals
      x: =
      ---
      Body.
    repo/.claude/skills/blockspaces/SKILL.md: "---\nname: blockspaces\ndescription: |\n    \n  DESC_blockspaces\n\
      ---\nBody.\n"
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_ampword, DESC_anchortwice, DESC_c1, DESC_delete, DESC_docend, DESC_equals, DESC_escape, DESC_flowclose,
      DESC_flowcolon, DESC_flowlead, DESC_flowquestion, DESC_flowtwice, DESC_flowurl, DESC_gluedcomment, DESC_innerbom,
      DESC_linesep, DESC_longescape, DESC_merge, DESC_pair, DESC_parasep, DESC_percent, DESC_quotedc1, DESC_quotedescape,
      DESC_slash, DESC_strtag, DESC_tabafter, DESC_tabblank, DESC_tabblock, DESC_tabcont, DESC_tabindent, DESC_tabitem,
      DESC_tag, DESC_twice]
    activated: []
