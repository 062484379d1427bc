- id: codex-own-root-above-git
  agent: codex
  about: Trust in a project root above the repository reaches every .codex folder.
  files:
    home/.codex/config.toml: |
      project_root_markers = ["WS"]
      [projects."{root}/mono"]
      trust_level = "trusted"
    mono/WS: ''
    mono/.codex/config.toml: |
      instructions = "MARK_mono"
    mono/AGENTS.md: |
      MARK_monodoc
    mono/repo/.codex/config.toml: |
      developer_instructions = "MARK_repo"
    mono/repo/a/.codex/agents/r.toml: |+
      name = "inner"
      description = "DESC_inner"
      developer_instructions = "x"

    mono/repo/AGENTS.md: |
      MARK_repodoc
  git: [mono/repo]
  cwd: mono/repo/a
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_mono, MARK_repo, MARK_monodoc, MARK_repodoc]
    listed: [DESC_inner]
    activated: []
- id: codex-own-root-above-git-untrusted
  agent: codex
  about: An untrusted project root above a trusted repository stops settings, and no AGENTS.md.
  files:
    home/.codex/config.toml: |
      project_root_markers = ["WS"]
      [projects."{root}/mono"]
      trust_level = "untrusted"
      [projects."{root}/mono/repo"]
      trust_level = "trusted"
    mono/WS: ''
    mono/.codex/config.toml: |
      instructions = "MARK_mono"
    mono/AGENTS.md: |
      MARK_monodoc
    mono/repo/.codex/config.toml: |
      developer_instructions = "MARK_repo"
    mono/repo/a/.codex/agents/r.toml: |+
      name = "inner"
      description = "DESC_inner"
      developer_instructions = "x"

    mono/repo/AGENTS.md: |
      MARK_repodoc
  git: [mono/repo]
  cwd: mono/repo/a
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_repo, MARK_monodoc, MARK_repodoc]
    listed: []
    activated: []
- id: codex-own-trust-flag-above-git
  agent: codex
  about: --trust in a repository below the project root.
  files:
    home/.codex/config.toml: |
      project_root_markers = ["WS"]
    mono/WS: ''
    mono/.codex/config.toml: |
      instructions = "MARK_mono"
    mono/AGENTS.md: |
      MARK_monodoc
    mono/repo/.codex/config.toml: |
      developer_instructions = "MARK_repo"
    mono/repo/a/.codex/agents/r.toml: |+
      name = "inner"
      description = "DESC_inner"
      developer_instructions = "x"

    mono/repo/AGENTS.md: |
      MARK_repodoc
  git: [mono/repo]
  cwd: mono/repo/a
  set:
    trust: true
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_mono, MARK_repo, MARK_monodoc, MARK_repodoc]
    listed: [DESC_inner]
    activated: []
- id: codex-own-trust-flag-no-git
  agent: codex
  about: --trust with a root marker and no repository.
  files:
    home/.codex/config.toml: |
      project_root_markers = ["WS"]
    mono/WS: ''
    mono/.codex/config.toml: |
      instructions = "MARK_mono"
    mono/AGENTS.md: |
      MARK_monodoc
    mono/repo/.codex/config.toml: |
      developer_instructions = "MARK_repo"
    mono/repo/a/.codex/agents/r.toml: |+
      name = "inner"
      description = "DESC_inner"
      developer_instructions = "x"

    mono/repo/AGENTS.md: |
      MARK_repodoc
  git: []
  cwd: mono/repo/a
  set:
    trust: true
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_mono, MARK_repo, MARK_monodoc, MARK_repodoc]
    listed: [DESC_inner]
    activated: []
- id: codex-own-trust-submodule
  agent: codex
  about: Trust in the outer repository, with the start folder in a submodule.
  files:
    home/.codex/config.toml: |
      [projects."{root}/repo"]
      trust_level = "trusted"
    repo/sub/.git: |
      gitdir: ../.git/modules/sub
    repo/sub/.codex/config.toml: |
      developer_instructions = "MARK_sub"
    repo/sub/AGENTS.md: |
      MARK_doc
  cwd: repo/sub
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_doc]
    listed: []
    activated: []
- id: codex-own-untrusted-submodule
  agent: codex
  about: An untrusted submodule, with the start folder below its top.
  files:
    home/.codex/config.toml: |
      [projects."{root}/repo/sub"]
      trust_level = "untrusted"
    repo/sub/.git: |
      gitdir: ../.git/modules/sub
    repo/sub/AGENTS.md: |
      MARK_doc
  cwd: repo/sub/a
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_doc]
    listed: []
    activated: []
- id: codex-own-trust-spelling
  agent: codex
  about: Trust entries with a trailing slash or through a link.
  files:
    home/.codex/config.toml: |
      [projects."{root}/repo/"]
      trust_level = "trusted"
      [projects."{root}/alias/a"]
      trust_level = "trusted"
    alias:
      symlink: repo
    repo/.codex/config.toml: |
      instructions = "MARK_slash"
    repo/a/.codex/config.toml: |
      developer_instructions = "MARK_link"
  cwd: repo/a
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: []
    activated: []
- id: codex-own-profile
  agent: codex
  about: A profile sets trust and markers, and its skill switches add to the user's.
  files:
    home/.codex/config.toml: |
      [[skills.config]]
      name = "DESC_a"
      enabled = false
      [[skills.config]]
      name = "DESC_b"
      enabled = false
    home/.codex/p.config.toml: |
      project_root_markers = ["WS"]
      [projects."{root}/mono"]
      trust_level = "trusted"
      [[skills.config]]
      path = "~/.agents/skills/b/SKILL.md"
      enabled = true
      [[skills.config]]
      path = "../.agents/skills/c/SKILL.md"
      enabled = false
      [agents.p]
      description = "DESC_p"
    home/.codex/agents/p.toml: |+
      name = "p"
      description = "DESC_pfile"
      developer_instructions = "x"

    home/.agents/skills/a/SKILL.md: |
      ---
      name: DESC_a
      description: d
      ---
      BODY_a
    home/.agents/skills/b/SKILL.md: |
      ---
      name: DESC_b
      description: d
      ---
      BODY_b
    home/.agents/skills/c/SKILL.md: |
      ---
      name: DESC_c
      description: d
      ---
      BODY_c
    home/.agents/skills/d/SKILL.md: |
      ---
      name: DESC_d
      description: d
      ---
      BODY_d
    mono/WS: ''
    mono/.codex/config.toml: |
      instructions = "MARK_mono"
    mono/AGENTS.md: |
      MARK_monodoc
    mono/repo/.codex/config.toml: |
      developer_instructions = "MARK_repo"
    mono/repo/a/.codex/agents/r.toml: |+
      name = "inner"
      description = "DESC_inner"
      developer_instructions = "x"

    mono/repo/AGENTS.md: |
      MARK_repodoc
  git: [mono/repo]
  cwd: mono/repo/a
  set:
    profile: p
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_mono, MARK_repo, MARK_monodoc, MARK_repodoc]
    listed: [DESC_b, DESC_d, DESC_inner, DESC_p]
    activated: []
- id: codex-own-budget-blank-cut
  agent: codex
  about: A project's budget with a blank file, a cut that leaves only white space, and a padded fallback name.
  files:
    repo/.codex/config.toml: |
      project_doc_max_bytes = 20
      project_doc_fallback_filenames = [" T.md "]
    repo/AGENTS.md: '                              '
    repo/a/T.md: |
      MARK_a é
    repo/a/b/AGENTS.md: |2-












      MARK_b
    repo/a/b/c/AGENTS.md: MARK_cdefghijk
    repo/a/b/c/d/AGENTS.md: MARK_d
  cwd: repo/a/b/c/d
  set:
    trust: true
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_a, MARK_cdefg]
    listed: []
    activated: []
- id: codex-own-front-matter
  agent: codex
  about: Edges of the YAML and of its second try.
  files:
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: DESC_a
      description: a
      metadata:
      ---
      Text.
    repo/.agents/skills/b/SKILL.md: |
      ---
      name: DESC_b
      description: a
      metadata: null
      ---
      Text.
    repo/.agents/skills/c/SKILL.md: |
      ---
      name: DESC_c
      description: {a: b}
      ---
      Text.
    repo/.agents/skills/d/SKILL.md: |
      ---
      name: DESC_d
      description: a: b
      metadata: {x: y}
      ---
      Text.
    repo/.agents/skills/e/SKILL.md: |
      ---
      name: DESC_e
      description: `x` does
      ---
      Text.
    repo/.agents/skills/f/SKILL.md: |
      ---
      name: DESC_f
      description: a
      foo: 1
      foo: 2
      ---
      Text.
    repo/.agents/skills/g/SKILL.md: |
      ---
      name: DESC_g
      description: null
      ---
      Text.
    repo/.agents/skills/h/SKILL.md: |
      ---
      name: DESC_h
      description: a: b
        more
      ---
      Text.
    repo/.agents/skills/i/SKILL.md: |
      ---
      name: DESC_i
      description: a
      metadata:
        short-description: [a]
      ---
      Text.
    repo/.agents/skills/j/SKILL.md: |
      ---
      name: DESC_j
      description: *x
      ---
      Text.
    repo/.agents/skills/k/SKILL.md: |
      ---
      name: DESC_k
      description: true
      ---
      Text.
    repo/.agents/skills/l/SKILL.md: |
      ---
      name: DESC_l
      description: "a
      b"
      ---
      Text.
    repo/.agents/skills/m/SKILL.md: "---\nname: DESC_m\ndescription: a\n\tfoo: b\n---\nText.\n"
    repo/.agents/skills/n/SKILL.md: |
      ---
      name: DESC_n
      description: !tag a
      ---
      Text.
    repo/.agents/skills/o/SKILL.md: |
      ---
      name: DESC_o
      description: a
      metadata: []
      ---
      Text.
    repo/.agents/skills/p/SKILL.md: |
      ---
      name: DESC_p
      description: Use when:
      ---
      Text.
    repo/.agents/skills/q/SKILL.md: |
      ---
      name: DESC_q
      description: >
        a: b
      hint: @me
      ---
      Text.
    repo/.agents/skills/r/SKILL.md: |
      ---
      name: DESC_r
      description: a
      ? [x]
      : y
      ---
      Text.
    repo/.agents/skills/s/SKILL.md: |
      ---
      name: DESC_s
      description: 'it's'
      ---
      Text.
    repo/.agents/skills/t/SKILL.md: |
      ---
      name: DESC_t
      description: &x a
      b: &x c
      ---
      Text.
    repo/.agents/skills/u/SKILL.md: |
      ---
      name: DESC_u
      description: a
      ...
      foo: b
      ---
      Text.
    repo/.agents/skills/v/SKILL.md: |
      ---
      name: DESC_v
      description: % x
      ---
      Text.
    repo/.agents/skills/w/SKILL.md: |
      ---
      name: DESC_w
      description: a
      metadata:
        a: 1
        a: 2
      ---
      Text.
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_a, DESC_c, DESC_e, DESC_f, DESC_k, DESC_l, DESC_n, DESC_q, DESC_t, DESC_w]
    activated: []
- id: codex-own-role-keys
  agent: codex
  about: Which settings a role's file may hold.
  files:
    home/.codex/agents/a.toml: |
      name = "a"
      description = "DESC_a"
      developer_instructions = "x"
      sandbox_mode = "bogus"
    home/.codex/agents/b.toml: |
      name = "b"
      description = "DESC_b"
      developer_instructions = "x"
      model_reasoning_effort = "bogus"
    home/.codex/agents/c.toml: |
      name = "c"
      description = "DESC_c"
      developer_instructions = "x"
      approval_policy = "on-failure"
    home/.codex/agents/d.toml: |
      name = "d"
      description = "DESC_d"
      developer_instructions = "x"
      approval_policy = "untrusted"
    home/.codex/agents/e.toml: |
      name = "e"
      description = "DESC_e"
      developer_instructions = "x"
      personality = "bogus"
    home/.codex/agents/f.toml: |
      name = "f"
      description = "DESC_f"
      developer_instructions = "x"
      web_search = true
    home/.codex/agents/g.toml: |
      name = "g"
      description = "DESC_g"
      developer_instructions = "x"
      tools = ["a"]
    home/.codex/agents/h.toml: |
      name = "h"
      description = "DESC_h"
      developer_instructions = "x"
      nickname_candidates = []
    home/.codex/agents/i.toml: |
      name = "i"
      description = "DESC_i"
      developer_instructions = "x"
      nickname_candidates = ["A", "A"]
    home/.codex/agents/j.toml: |
      name = "j"
      description = "DESC_j"
      developer_instructions = "x"
      nickname_candidates = ["A b"]
    home/.codex/agents/k.toml: |
      name = "k"
      description = "DESC_k"
      developer_instructions = "x"
      [mcp_servers.x]
      command = "true"
    home/.codex/agents/l.toml: |
      name = "l"
      description = "DESC_l"
      developer_instructions = "x"
      [tools]
      foo = 1
    home/.codex/agents/m.toml: |
      name = "m"
      description = "DESC_m"
      developer_instructions = "x"
      [features]
      foo = 1
    home/.codex/agents/n.toml: |
      name = "n"
      description = "DESC_n"
      developer_instructions = "x"
      skills = ["a"]
    home/.codex/agents/o.toml: |
      name = "o"
      description = "DESC_o"
      developer_instructions = "x"
      [mcp_servers.x]
      foo = 1
    home/.codex/agents/p.toml: |
      name = "p"
      description = "DESC_p"
      developer_instructions = "x"
      model_verbosity = "low"
      sandbox_mode = "read-only"
      web_search = "live"
    home/.codex/agents/q.toml: |
      name = "q"
      description = "DESC_q"
      developer_instructions = "x"
      nickname_candidates = ["a!"]
    home/.codex/agents/r.toml: |
      name = "r"
      description = "DESC_r"
      developer_instructions = "x"
      [skills]
      foo = 1
    home/.codex/agents/s.toml: |
      name = "s"
      description = "DESC_s"
      developer_instructions = "x"
      model_reasoning_effort = ""
    home/.codex/agents/t.toml: |
      name = "t"
      description = "DESC_t"
      developer_instructions = "x"
      [tools]
      web_search = true
    home/.codex/agents/u.toml: |
      name = "u"
      description = "DESC_u"
      developer_instructions = "x"
      approval_policy = "never"
      personality = "friendly"
      model_provider = "x"
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_b, DESC_c, DESC_d, DESC_j, DESC_k, DESC_l, DESC_p, DESC_r, DESC_t, DESC_u]
    activated: []
- id: codex-own-role-layers
  agent: codex
  about: Roles in tables and files over three layers, with links, dot folders, a BOM and blank fields.
  files:
    home/.codex/config.toml: |
      [projects."{root}/repo"]
      trust_level = "trusted"
      [agents]
      max_threads = 3
      [agents.one]
      description = "DESC_userone"
      [agents.two]
      description = "DESC_usertwo"
      [agents.gone]
      description = "DESC_gone"
      config_file = "gone.toml"
    repo/.codex/config.toml: |
      [agents.one]
      nickname_candidates = ["A"]
      [agents.via]
      description = "DESC_via"
      config_file = "agents/via.toml"
    repo/.codex/agents/via.toml: |
      model = "gpt-5.5"
    repo/.codex/agents/two.toml: |
      name = "two"
      developer_instructions = "x"
    repo/.codex/agents/w.toml: |+
      name = "worker"
      description = "DESC_outer"
      developer_instructions = "x"

    repo/a/.codex/agents/w.toml: |+
      name = "worker"
      description = "DESC_inner"
      developer_instructions = "x"

    repo/.codex/agents/.d/x.toml: |+
      name = "dot"
      description = "DESC_dot"
      developer_instructions = "x"

    repo/.codex/agents/bom.toml: "\uFEFFname = \"bom\"\ndescription = \"DESC_bom\"\ndeveloper_instructions = \"\
      x\"\n\n"
    repo/.codex/agents/U.TOML: |+
      name = "upper"
      description = "DESC_upper"
      developer_instructions = "x"

    repo/.codex/agents/l.toml:
      symlink: ../../l.txt
    repo/l.txt: |+
      name = "linked"
      description = "DESC_linked"
      developer_instructions = "x"

    repo/.codex/agents/f:
      symlink: ../../lib
    repo/lib/f.toml: |+
      name = "folder"
      description = "DESC_folder"
      developer_instructions = "x"

    repo/.codex/agents/d1.toml: |+
      name = "dup"
      description = "DESC_dup1"
      developer_instructions = "x"

    repo/.codex/agents/d2.toml: |+
      name = "dup"
      description = "DESC_dup2"
      developer_instructions = "x"

    repo/.codex/agents/blank.toml: |
      name = "blank"
      description = "DESC_blank"
      developer_instructions = " "
    repo/.codex/agents/ml.toml: |
      name = "inline"
      description = "DESC_inline"
      developer_instructions = "x"
      tools = {
        web_search = true,
      }
  cwd: repo/a
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_bom, DESC_dot, DESC_dup1, DESC_folder, DESC_inline, DESC_inner, DESC_linked, DESC_userone, DESC_usertwo,
      DESC_via]
    activated: []
- id: codex-own-skill-links
  agent: codex
  about: A skill reached by several links, named after its real folder, and disabled through a link.
  files:
    home/.codex/config.toml: |
      [[skills.config]]
      path = "{root}/repo/.agents/skills/off/SKILL.md"
      enabled = false
    lib/DESC_real/SKILL.md: |
      ---
      description: d
      ---
      Text.
    repo/.agents/skills/DESC_alias:
      symlink: ../../../lib/DESC_real
    repo/.agents/skills/DESC_z/SKILL.md: |
      ---
      name: z
      description: d
      ---
      BODY_z
    repo/.agents/skills/DESC_y:
      symlink: DESC_z
    repo/.agents/skills/a/DESC_deep:
      symlink: ../DESC_shallow
    repo/.agents/skills/DESC_shallow/SKILL.md: |
      ---
      name: s
      description: d
      ---
      BODY_s
    repo/.agents/skills/A/DESC_first:
      symlink: ../DESC_top
    repo/.agents/skills/DESC_top/SKILL.md: |
      ---
      name: t
      description: d
      ---
      BODY_t
    lib/off/SKILL.md: |
      ---
      name: DESC_off
      description: d
      ---
      BODY_off
    repo/.agents/skills/off:
      symlink: ../../../lib/off
    repo/.agents/skills/loop:
      symlink: .
    repo/.agents/skills/.hid/SKILL.md: |
      ---
      name: DESC_hid
      description: d
      ---
      BODY_hid
    repo/.agents/skills/shown:
      symlink: .hid
  message: $z $DESC_off
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_alias, DESC_hid, DESC_off, DESC_real, DESC_shallow, DESC_top, DESC_y, DESC_z]
    activated: [BODY_z]
- id: codex-own-mentions
  agent: codex
  about: Mentions by path, of a bundled skill's name, of a number, and of a name shared with a hidden or disabled
    skill.
  files:
    home/.codex/config.toml: |
      [[skills.config]]
      path = "~/.agents/skills/b/SKILL.md"
      enabled = false
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: a
      description: d
      ---
      BODY_a
    home/.agents/skills/a/SKILL.md: |
      ---
      name: a
      description: d
      ---
      BODY_usera
    repo/.agents/skills/b/SKILL.md: |
      ---
      name: b
      description: d
      ---
      BODY_b
    home/.agents/skills/b/SKILL.md: |
      ---
      name: b
      description: d
      ---
      BODY_userb
    repo/.agents/skills/c/SKILL.md: |
      ---
      name: c
      description: d
      ---
      BODY_c
    home/.agents/skills/c/SKILL.md: |
      ---
      name: c
      description: d
      ---
      BODY_userc
    home/.agents/skills/c/agents/openai.yaml: |
      policy:
        allow_implicit_invocation: false
    repo/.agents/skills/i/SKILL.md: |
      ---
      name: imagegen
      description: d
      ---
      BODY_imagegen
    repo/.agents/skills/n/SKILL.md: |
      ---
      name: 007
      description: d
      ---
      BODY_007
    repo/.agents/skills/r/SKILL.md: |
      ---
      name: r
      description: d
      ---
      BODY_r
    repo/.agents/skills/o/SKILL.md: |
      ---
      name: off
      description: d
      ---
      BODY_off
  message: $a $b $c $imagegen $007 [$r](.agents/skills/r/SKILL.md) $off
  use_skills: [a, b]
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: []
    activated: [BODY_007, BODY_a, BODY_b, BODY_b, BODY_off]
- id: codex-own-index-bundled-budget
  agent: codex
  about: Bundled descriptions share a budget that comes from the context window.
  files:
    home/.codex/config.toml: |
      model_context_window = 15000
      [features]
      omit_skill_descriptions = false
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: a
      description:  DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz
      ---
      BODY_a
    repo/.agents/skills/b/SKILL.md: |
      ---
      name: b
      description: éééééééééééééééééééé DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz
      ---
      BODY_b
    repo/.agents/skills/c/SKILL.md: |
      ---
      name: c
      description: éééééééééééééééééééééééééééééééééééééééééééééééééé DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz
      ---
      BODY_c
    home/.agents/skills/u/SKILL.md: |
      ---
      name: u
      description: DESC_u
      ---
      BODY_u
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghij, DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijkl,
      DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefg,
      DESC_u]
    activated: []
- id: codex-own-index-overflow-aliases
  agent: codex
  about: A project shrinks the index and drops the bundled skills; a dropped skill can still be mentioned.
  files:
    repo/.codex/config.toml: |
      [skills]
      max_context_tokens = 28
      [skills.bundled]
      enabled = false
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: DESC_a
      description: d
      ---
      BODY_a
    repo/.agents/skills/b/SKILL.md: |
      ---
      name: DESC_bxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
      description: d
      ---
      BODY_bxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
    repo/.agents/skills/c/SKILL.md: |
      ---
      name: DESC_c
      description: d
      ---
      BODY_c
    home/.codex/skills/u/SKILL.md: |
      ---
      name: DESC_u
      description: d
      ---
      BODY_u
    home/.codex/skills/v/SKILL.md: |
      ---
      name: DESC_v
      description: d
      ---
      BODY_v
    home/.codex/skills/w/SKILL.md: |
      ---
      name: w
      description: d
      ---
      BODY_w
  set:
    trust: true
  message: $w
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_a, DESC_c, DESC_u]
    activated: [BODY_w]
- id: codex-own-policy
  agent: codex
  about: Forms of agents/openai.yaml that hide a skill, or fail to.
  files:
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: DESC_a
      description: d
      ---
      BODY_a
    repo/.agents/skills/b/SKILL.md: |
      ---
      name: DESC_b
      description: d
      ---
      BODY_b
    repo/.agents/skills/c/SKILL.md: |
      ---
      name: DESC_c
      description: d
      ---
      BODY_c
    repo/.agents/skills/d/SKILL.md: |
      ---
      name: DESC_d
      description: d
      ---
      BODY_d
    repo/.agents/skills/e/SKILL.md: |
      ---
      name: DESC_e
      description: d
      ---
      BODY_e
    repo/.agents/skills/f/SKILL.md: |
      ---
      name: DESC_f
      description: d
      ---
      BODY_f
    repo/.agents/skills/g/SKILL.md: |
      ---
      name: DESC_g
      description: d
      ---
      BODY_g
    repo/.agents/skills/a/agents/openai.yaml: 'policy: {allow_implicit_invocation: "false"}'
    repo/.agents/skills/b/agents/openai.yaml: 'policy: {allow_implicit_invocation: no}'
    repo/.agents/skills/c/agents/openai.yaml: |-
      interface: text
      policy: {allow_implicit_invocation: false}
    repo/.agents/skills/d/agents/openai.yaml: |-
      policy: {allow_implicit_invocation: False}
      other: 1
    repo/.agents/skills/e/agents/openai.yaml: |-
      policy:
        products: [chatgpt]
    repo/.agents/skills/f/agents/openai.yaml: |-
      interface:
        short_description: a: b
      policy: {allow_implicit_invocation: false}
    repo/.agents/skills/g/agents/openai.yaml: |-
      policy:
        products: [codex]
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_a, DESC_b, DESC_c, DESC_f, DESC_g]
    activated: []
- id: codex-own-home-is-project
  agent: codex
  about: Started in the home folder, whose .codex and .agents are the user's.
  files:
    home/.codex/config.toml: |
      developer_instructions = "MARK_user"
      [projects."{root}/home"]
      trust_level = "trusted"
    home/.codex/AGENTS.md: |
      MARK_global
    home/AGENTS.md: |
      MARK_home
    home/.codex/agents/r.toml: |+
      name = "r"
      description = "DESC_r"
      developer_instructions = "x"

    home/.agents/skills/a/SKILL.md: |
      ---
      name: DESC_a
      description: d
      ---
      BODY_a
    home/.codex/skills/.system/x/SKILL.md: |
      ---
      name: DESC_system
      description: d
      ---
      BODY_system
  git: []
  cwd: home
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_user, MARK_global, MARK_home]
    listed: [DESC_a, DESC_r]
    activated: []
- id: codex-own-base-layers
  agent: codex
  about: A project's base file beats the user's text; an empty developer text clears the user's; a key below [projects]
    does nothing.
  files:
    home/.codex/config.toml: |
      instructions = "MARK_inline"
      developer_instructions = "MARK_user"
      [projects."{root}/repo"]
      trust_level = "trusted"
      project_doc_max_bytes = 0
    repo/.codex/config.toml: |
      model_instructions_file = "../AGENTS.md"
      developer_instructions = ""
    repo/AGENTS.md: |
      MARK_root
    home/.codex/AGENTS.md:
      symlink: ../../repo/AGENTS.md
  set:
    model: gpt-5.5
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_root, MARK_root, MARK_root]
    listed: []
    activated: []
- id: codex-own-plugins
  agent: codex
  about: The nearest valid manifest above a skill's real folder names it, and settings and mentions use that name.
  files:
    home/.codex/config.toml: |
      [[skills.config]]
      name = "b"
      enabled = false
      [[skills.config]]
      name = "top:c"
      enabled = false
    .cursor-plugin/plugin.json: '{"name": "top"}'
    lib/.claude-plugin/plugin.json: '{"name": "claude"}'
    lib/.codex-plugin/plugin.json: '{"name": "lib"}'
    lib/a/SKILL.md: |
      ---
      name: a
      description: d
      ---
      BODY_a
    repo/.agents/skills/a:
      symlink: ../../../lib/a
    repo/.agents/skills/b/SKILL.md: |
      ---
      name: b
      description: d
      ---
      BODY_b
    repo/.agents/skills/c/SKILL.md: |
      ---
      name: c
      description: d
      ---
      BODY_c
    repo/.agents/skills/d/SKILL.md: |
      ---
      name: d
      description: d
      ---
      BODY_d
    repo/.agents/skills/d/.codex-plugin/plugin.json: '{}'
    repo/.agents/skills/e/SKILL.md: |
      ---
      name: e
      description: d
      ---
      BODY_e
    repo/.agents/skills/e/.codex-plugin/plugin.json: '{'
    repo/.agents/skills/e/.claude-plugin/plugin.json: '{"name": "second"}'
    repo/.agents/skills/f/SKILL.md: |
      ---
      name: ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff
      description: d
      ---
      BODY_long
  message: $lib:a $top:b $top:c $d:d $top:e $top:ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: []
    activated: [BODY_a, BODY_b, BODY_d, BODY_e, BODY_long]
- id: codex-own-toml-1-1
  agent: codex
  about: Settings may hold inline tables over several lines, with comments and a last comma.
  files:
    home/.codex/config.toml: |
      developer_instructions = """MARK_dev {
      """
      features = {
        # why
        omit_skill_descriptions = false,
      }
      skills = { config = [
       {name = "b", enabled = false,},
      ],
      }
    repo/.agents/skills/a/SKILL.md: |
      ---
      description: DESC_a
      ---
    repo/.agents/skills/b/SKILL.md: |
      ---
      description: DESC_b
      ---
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_dev]
    listed: [DESC_a]
    activated: []
- id: codex-own-worktree
  agent: codex
  about: A worktree shares its main repository's trust, and has its own settings and instructions.
  files:
    home/.codex/config.toml: |
      [projects."{root}/repo"]
      trust_level = "trusted"
    wt/.git: |
      gitdir: {root}/repo/.git/worktrees/wt
    repo/.git/worktrees/wt/gitdir: |
      {root}/wt/.git
    repo/.git/worktrees/wt/commondir: |
      ../..
    repo/.git/worktrees/wt/HEAD: |
      ref: refs/heads/wt
    wt/.codex/config.toml: |
      developer_instructions = "MARK_wt"
    repo/.codex/config.toml: |
      developer_instructions = "MARK_main"
    wt/AGENTS.md: |
      MARK_doc
  cwd: wt
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_wt, MARK_doc]
    listed: []
    activated: []
- id: codex-own-trust-flag-untrusted-parent
  agent: codex
  about: --trust with no root markers, and an entry for a folder in between.
  files:
    home/.codex/config.toml: |
      project_root_markers = []
      [projects."{root}/repo/a"]
      trust_level = "untrusted"
    repo/a/b/.codex/config.toml: |
      developer_instructions = "MARK_b"
    repo/AGENTS.md: |
      MARK_root
    repo/a/b/AGENTS.md: |
      MARK_doc
  cwd: repo/a/b
  set:
    trust: true
  evidence: recorded 0.177.3
  expect:
    instructions: [MARK_b, MARK_doc]
    listed: []
    activated: []
- about: A project shrinks the index and drops the bundled skills; a dropped skill can still be mentioned.
  agent: codex
  evidence: recorded 0.177.3
  expect:
    activated: [BODY_w]
    instructions: []
    listed: [DESC_a, DESC_c]
  files:
    home/.codex/skills/u/SKILL.md: |
      ---
      name: DESC_u
      description: d
      ---
      BODY_u
    home/.codex/skills/v/SKILL.md: |
      ---
      name: DESC_v
      description: d
      ---
      BODY_v
    home/.codex/skills/w/SKILL.md: |
      ---
      name: w
      description: d
      ---
      BODY_w
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: DESC_a
      description: d
      ---
      BODY_a
    repo/.agents/skills/b/SKILL.md: |
      ---
      name: DESC_bxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
      description: d
      ---
      BODY_bxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
    repo/.agents/skills/c/SKILL.md: |
      ---
      name: DESC_c
      description: d
      ---
      BODY_c
    repo/.codex/config.toml: |
      [skills]
      max_context_tokens = 32
      [skills.bundled]
      enabled = false
  id: codex-own-index-overflow
  message: $w
  set:
    trust: true
- id: codex-own-index-long-roots
  agent: codex
  about: A long table of roots is charged, which moves the cut in each description.
  files:
    home/.codex/config.toml: |
      [features]
      omit_skill_descriptions = false
      [skills]
      max_context_tokens = 200
      [skills.bundled]
      enabled = false
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: a
      description: DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz
      ---
    repo/services-of-the-payments-platform/.agents/skills/b/SKILL.md: |
      ---
      name: b
      description: DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz
      ---
    repo/services-of-the-payments-platform/reconciliation-and-settlement/.agents/skills/c/SKILL.md: |
      ---
      name: c
      description: DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz
      ---
    home/.agents/skills/d/SKILL.md: |
      ---
      name: d
      description: DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz
      ---
  cwd: repo/services-of-the-payments-platform/reconciliation-and-settlement
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghi,
      DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghi,
      DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklm,
      DESC_abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyzabcdefghijklm]
    activated: []
- id: codex-own-index-long-roots-names
  agent: codex
  about: A long table of roots is charged, so fewer names fit.
  files:
    home/.codex/config.toml: |
      [skills]
      max_context_tokens = 100
      [skills.bundled]
      enabled = false
    repo/.agents/skills/a0/SKILL.md: |
      ---
      name: DESC_a0
      description: d
      ---
    repo/.agents/skills/a1/SKILL.md: |
      ---
      name: DESC_a1
      description: d
      ---
    repo/.agents/skills/a2/SKILL.md: |
      ---
      name: DESC_a2
      description: d
      ---
    repo/services-of-the-payments-platform/.agents/skills/b0/SKILL.md: |
      ---
      name: DESC_b0
      description: d
      ---
    repo/services-of-the-payments-platform/.agents/skills/b1/SKILL.md: |
      ---
      name: DESC_b1
      description: d
      ---
    repo/services-of-the-payments-platform/.agents/skills/b2/SKILL.md: |
      ---
      name: DESC_b2
      description: d
      ---
    repo/services-of-the-payments-platform/reconciliation-and-settlement/.agents/skills/c0/SKILL.md: |
      ---
      name: DESC_c0
      description: d
      ---
    repo/services-of-the-payments-platform/reconciliation-and-settlement/.agents/skills/c1/SKILL.md: |
      ---
      name: DESC_c1
      description: d
      ---
    repo/services-of-the-payments-platform/reconciliation-and-settlement/.agents/skills/c2/SKILL.md: |
      ---
      name: DESC_c2
      description: d
      ---
    home/.agents/skills/d0/SKILL.md: |
      ---
      name: DESC_d0
      description: d
      ---
    home/.agents/skills/d1/SKILL.md: |
      ---
      name: DESC_d1
      description: d
      ---
    home/.agents/skills/d2/SKILL.md: |
      ---
      name: DESC_d2
      description: d
      ---
  cwd: repo/services-of-the-payments-platform/reconciliation-and-settlement
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_a0, DESC_a1, DESC_a2, DESC_b0, DESC_b1, DESC_b2, DESC_c0, DESC_c1]
    activated: []
- id: codex-own-index-table-over-budget
  agent: codex
  about: A table that costs the whole budget leaves only absolute paths.
  files:
    home/.codex/config.toml: |
      [features]
      omit_skill_descriptions = false
      [skills]
      max_context_tokens = 30
      [skills.bundled]
      enabled = false
    repo/.agents/skills/a/SKILL.md: |
      ---
      name: DESC_a
      description: d
      ---
    repo/services-of-the-payments-platform/.agents/skills/b/SKILL.md: |
      ---
      name: DESC_b
      description: d
      ---
    repo/services-of-the-payments-platform/reconciliation-and-settlement/.agents/skills/c/SKILL.md: |
      ---
      name: DESC_c
      description: d
      ---
    home/.agents/skills/d/SKILL.md: |
      ---
      name: DESC_d
      description: d
      ---
  cwd: repo/services-of-the-payments-platform/reconciliation-and-settlement
  evidence: recorded 0.177.3
  expect:
    instructions: []
    listed: [DESC_a, DESC_d]
    activated: []
