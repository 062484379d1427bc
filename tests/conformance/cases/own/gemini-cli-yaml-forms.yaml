- id: gemini-cli-yaml-forms
  agent: gemini-cli
  about: Front matter on which YAML parsers differ.
  files:
    home/.gemini/agents/pair.md: |
      ---
      name: pair
      description: "DESC_pair \ud83d\ude80 fast"
      ---
      Body.
    home/.gemini/agents/lone.md: |
      ---
      name: lone
      description: "DESC_lone \ud83d fast"
      ---
      Body.
    home/.gemini/agents/slash.md: |
      ---
      name: slash
      description: "DESC_slash a\/b"
      ---
      Body.
    home/.gemini/agents/apos.md: |
      ---
      name: apos
      description: "DESC_apos it\'s"
      ---
      Body.
    home/.gemini/agents/badescape.md: |
      ---
      name: badescape
      description: "DESC_badescape \d+"
      ---
      Body.
    home/.gemini/agents/longescape.md: |
      ---
      name: longescape
      description: "DESC_longescape \U0001F680"
      ---
      Body.
    home/.gemini/agents/linesep.md: |
      ---
      name: linesep
      description: DESC_linesep one       two
      ---
      Body.
    home/.gemini/agents/escape.md: "---\nname: escape\ndescription: DESC_escape a\eb\n---\nBody.\n"
    home/.gemini/agents/quotedescape.md: "---\nname: quotedescape\ndescription: \"DESC_quotedescape a\eb\"\n---\n\
      Body.\n"
    home/.gemini/agents/delete.md: "---\nname: delete\ndescription: DESC_delete a\x7Fb\n---\nBody.\n"
    home/.gemini/agents/c1.md: "---\nname: c1\ndescription: DESC_c1 a\x92b\n---\nBody.\n"
    home/.gemini/agents/quotedc1.md: "---\nname: quotedc1\ndescription: \"DESC_quotedc1 a\x92b\"\n---\nBody.\n"
    home/.gemini/agents/innerbom.md: "---\nname: innerbom\ndescription: DESC_innerbom a\uFEFFb\n---\nBody.\n"
    home/.gemini/agents/tabafter.md: "---\nname: tabafter\ndescription:\tDESC_tabafter\n---\nBody.\n"
    home/.gemini/agents/tabblock.md: "---\nname: tabblock\ndescription: |\n  \tDESC_tabblock\n  more\n---\nBody.\n"
    home/.gemini/agents/tabcont.md: "---\nname: tabcont\ndescription: DESC_tabcont\n\tmore\n---\nBody.\n"
    home/.gemini/agents/ampword.md: |
      ---
      name: ampword
      description: &more, DESC_ampword
      ---
      Body.
    home/.gemini/agents/quotemargin.md: |
      ---
      name: quotemargin
      description: "DESC_quotemargin
      more"
      ---
      Body.
    home/.gemini/agents/strtag.md: |
      ---
      name: strtag
      description: !!str DESC_strtag
      ---
      Body.
    home/.gemini/agents/gluedcomment.md: |
      ---
      name: gluedcomment
      description: "DESC_gluedcomment"#c
      ---
      Body.
    home/.gemini/agents/blockcomment.md: |
      ---
      name: blockcomment
      description: |#c
        DESC_blockcomment
      ---
      Body.
    home/.gemini/agents/docend.md: |
      ---
      name: docend
      description: DESC_docend
      ...
      ---
      Body.
    home/.gemini/agents/blockspaces.md: "---\nname: blockspaces\ndescription: |\n    \n  DESC_blockspaces\n---\n\
      Body.\n"
  evidence: recorded 0.72.0
  expect:
    instructions: []
    listed: [DESC_docend, DESC_gluedcomment, DESC_innerbom, DESC_linesep, DESC_lone, DESC_longescape, DESC_pair,
      DESC_quotedc1, DESC_quotemargin, DESC_slash, DESC_strtag, DESC_tabafter, DESC_tabblock]
    activated: []
