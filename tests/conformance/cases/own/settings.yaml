- id: claude-code-own-managed
  agent: claude-code
  about: Managed files come first and cannot be excluded, their outside import needs approval, and a managed skill
    and subagent beat all others.
  files:
    etc/claude-code/CLAUDE.md: |
      MARK_managed
      @{root}/out/i.md
    out/i.md: |
      MARK_managedimport
    etc/claude-code/managed-settings.json: '{"claudeMd": "MARK_text", "claudeMdExcludes": ["**/CLAUDE.md"]}'
    etc/claude-code/.claude/rules/r.md: |
      MARK_rule
    etc/claude-code/.claude/rules/s.md: |
      ---
      paths: src/**
      ---
      MARK_scoped
    home/.claude/rules/s.md: |
      ---
      paths: src/**
      ---
      MARK_userscoped
    repo/CLAUDE.md: |
      MARK_root
    etc/claude-code/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_managed
      ---
      BODY_managed
    home/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_user
      ---
      BODY_user
    etc/claude-code/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_managedagent
      ---
      MARK_managedagent
    repo/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_projectagent
      ---
      MARK_projectagent
    repo/src/a: x
  attach: [repo/src/a]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_managed, MARK_text, MARK_rule, MARK_scoped, MARK_userscoped]
    listed: [DESC_managed, DESC_managedagent]
    activated: []
- id: claude-code-own-managed-safe
  agent: claude-code
  about: Safe mode drops managed files too.
  files:
    etc/claude-code/CLAUDE.md: |
      MARK_managed
    etc/claude-code/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_managed
      ---
      BODY_managed
    repo/.claude/settings.json: '{"outputStyle": "s"}'
    repo/.claude/output-styles/s.md: |
      MARK_style
    repo/f.txt: |
      MARK_file
  set:
    safe-mode: 'true'
  message: see @f.txt
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_file]
    listed: []
    activated: []
- id: claude-code-own-bare
  agent: claude-code
  about: Bare mode drops files and listings, of added folders too.
  files:
    repo/CLAUDE.md: |
      MARK_root
    lib/CLAUDE.md: |
      MARK_lib
    lib/.claude/skills/l/SKILL.md: |
      ---
      description: DESC_lib
      ---
      BODY_lib
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    repo/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_a
      ---
      MARK_a
    repo/.claude/settings.json: '{"outputStyle": "s"}'
    repo/.claude/output-styles/s.md: |
      MARK_style
    repo/f.txt: |
      MARK_file
    repo/src/CLAUDE.md: |
      MARK_nested
    repo/src/a: x
  set:
    bare: 'true'
    add-dir: ../lib
  env:
    CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1'
  message: see @f.txt
  attach: [repo/src/a]
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: []
- id: claude-code-own-bare-typed
  agent: claude-code
  about: A typed skill in bare mode.
  files:
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    lib/.claude/skills/l/SKILL.md: |
      ---
      description: DESC_lib
      ---
      BODY_lib
  set:
    bare: 'true'
    add-dir: ../lib
  message: /l
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: [BODY_lib]
- id: claude-code-own-home-as-project
  agent: claude-code
  about: Without the user source, an ancestor home's .claude loads as project files and displaces AGENTS.md.
  files:
    home/.claude/CLAUDE.md: |
      MARK_user
    home/.claude/rules/r.md: |
      MARK_rule
    home/.claude/rules/s.md: |
      ---
      paths: p/*.ts
      ---
      MARK_scoped
    home/p/AGENTS.md: |
      MARK_agents
    home/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
  git: []
  cwd: home/p
  set:
    setting-sources: project
  attach: [home/p/a.ts]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_user, MARK_rule, MARK_scoped]
    listed: []
    activated: []
- id: claude-code-own-settings-types
  agent: claude-code
  about: A wrong type voids a settings file; env sets variables.
  files:
    home/.claude/settings.json: '{"claudeMdExcludes": ["**/a.md"], "autoMemoryEnabled": "no"}'
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/b.md"], "odd": 1, "env": {"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD":
      1}}'
    repo/.claude/settings.local.json: "\uFEFF{\"claudeMdExcludes\": [\"**/c.md\"]}"
    repo/CLAUDE.md: |
      @a.md @b.md @c.md
    repo/a.md: |
      MARK_a
    repo/b.md: |
      MARK_b
    repo/c.md: |
      MARK_c
    lib/CLAUDE.md: |
      MARK_lib
  set:
    add-dir: ../lib
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_lib]
    listed: []
    activated: []
- id: claude-code-own-settings-types-more
  agent: claude-code
  about: Which other faults void a settings file.
  files:
    home/.claude/settings.json: '{"claudeMdExcludes": ["**/a.md"], "permissions": {"deny": [5, "Read(d.md)"]}}'
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/b.md"], "skillOverrides": {"x": "odd"}}'
    repo/.claude/settings.local.json: '{"claudeMdExcludes": ["**/c.md"], "model": 5}'
    repo/CLAUDE.md: |
      @a.md @b.md @c.md @d.md
    repo/a.md: |
      MARK_a
    repo/b.md: |
      MARK_b
    repo/c.md: |
      MARK_c
    repo/d.md: |
      MARK_d
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_b, MARK_c]
    listed: []
    activated: []
- id: claude-code-own-settings-env
  agent: claude-code
  about: A settings file's env beats the process's.
  files:
    repo/.claude/settings.json: '{"env": {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "0"}}'
    repo/CLAUDE.md: |
      MARK_root
  env:
    CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-settings-utf16
  agent: claude-code
  about: A UTF-16 settings file.
  files:
    repo/.claude/settings.json:
      parts: ['{"claudeMdExcludes": ["**/CLAUDE.md"]}']
      encoding: utf-16
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: []
- id: claude-code-own-settings-agent
  agent: claude-code
  about: Settings name the subagent and the model.
  files:
    repo/.claude/settings.json: '{"agent": "a", "model": "claude-sonnet-4-5", "outputStyle": "s"}'
    repo/.claude/output-styles/s.md: |
      MARK_style
    repo/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_a
      ---
      MARK_a
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_a, MARK_style, MARK_root]
    listed: [DESC_a]
    activated: []
- id: claude-code-own-excludes-links
  agent: claude-code
  about: Exclusions and links; a ! pattern excludes all that it does not match.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/t1.md", "**/CLAUDE.local.md", "**/rules/l.md", "**/t4.md",
      "**/il.md", "**/t6.md"]}'
    repo/CLAUDE.md:
      symlink: t1.md
    repo/t1.md: |
      MARK_t1
      @il.md @jl.md
    repo/CLAUDE.local.md:
      symlink: t2.md
    repo/t2.md: |
      MARK_t2
    repo/.claude/rules/l.md:
      symlink: ../../t3.md
    repo/t3.md: |
      MARK_t3
    repo/.claude/rules/k.md:
      symlink: ../../t4.md
    repo/t4.md: |
      MARK_t4
    repo/il.md:
      symlink: t5.md
    repo/t5.md: |
      MARK_t5
    repo/jl.md:
      symlink: t6.md
    repo/t6.md: |
      MARK_t6
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_t1, MARK_t6]
    listed: []
    activated: []
- id: claude-code-own-excludes-negated
  agent: claude-code
  about: A ! pattern excludes all that it does not match.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["!**/@(CLAUDE|a).md"]}'
    repo/CLAUDE.md: |
      MARK_root
      @a.md @b.md
    repo/a.md: |
      MARK_a
    repo/b.md: |
      MARK_b
    repo/CLAUDE.local.md: |
      MARK_local
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root, MARK_a]
    listed: []
    activated: []
- id: claude-code-own-deny-bases
  agent: claude-code
  about: Bases of Read deny patterns in user settings, letter case, and links.
  files:
    home/.claude/settings.json: '{"permissions": {"deny": ["Read(/a.md)", "Read(/{root}/repo/b.md)", "Read(C.MD)",
      "Read(t.md)", "Read(sub/*)", "Read(e.md)", "Read(!e.md)", "Read(dir/**)", "Read(*.{txt,py})"]}}'
    repo/CLAUDE.md: |
      MARK_root
      @a.md @b.md @c.md @l.md @x/sub/d.md @e.md @x/dir/f.md @g.txt
    repo/a.md: |
      MARK_a
    repo/b.md: |
      MARK_b
    repo/c.md: |
      MARK_c
    repo/l.md:
      symlink: t.md
    repo/t.md: |
      MARK_t
    repo/x/sub/d.md: |
      MARK_d
    repo/e.md: |
      MARK_e
    repo/x/dir/f.md: |
      MARK_f
    repo/g.txt: |
      MARK_g
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root, MARK_a, MARK_d, MARK_e, MARK_g]
    listed: []
    activated: []
- id: claude-code-own-deny-above
  agent: claude-code
  about: A relative deny pattern and files above the start folder; a denied read.
  files:
    repo/.claude/settings.json: '{"permissions": {"deny": ["Read(CLAUDE.md)", "Read(a/secret)"]}}'
    CLAUDE.md: |
      MARK_above
    repo/CLAUDE.md: |
      MARK_root
    repo/a/CLAUDE.local.md: |
      MARK_a
    repo/a/secret: x
    home/.claude/CLAUDE.md: |
      MARK_user
      @{root}/repo/b/CLAUDE.md
    repo/b/CLAUDE.md: |
      MARK_b
  attach: [repo/a/secret]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_user, MARK_b, MARK_above]
    listed: []
    activated: []
- id: claude-code-own-deny-all
  agent: claude-code
  about: A bare Read denies every project file.
  files:
    repo/.claude/settings.json: '{"permissions": {"deny": ["Read"]}}'
    CLAUDE.md: |
      MARK_above
    repo/AGENTS.md: |
      MARK_root
    home/.claude/CLAUDE.md: |
      MARK_user
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_user]
    listed: []
    activated: []
- id: claude-code-own-deny-tools
  agent: claude-code
  about: Bare Skill and Agent rules remove the listings.
  files:
    repo/.claude/settings.json: '{"permissions": {"deny": ["Skill", "Agent"]}}'
    repo/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    repo/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_a
      ---
      MARK_a
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: []
- id: claude-code-own-managed-import
  agent: claude-code
  about: A managed file's import from outside needs the approval.
  files:
    etc/claude-code/CLAUDE.md: |
      MARK_managed
      @i.md
    etc/claude-code/i.md: |
      MARK_import
    home/.claude.json: '{"projects": {"{root}/repo": {"hasClaudeMdExternalIncludesApproved": true}}}'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_managed, MARK_import]
    listed: []
    activated: []
- id: claude-code-own-style-case
  agent: claude-code
  about: 'Output styles: subfolders, an ancestor, and front matter.'
  files:
    repo/.claude/output-styles/x/deep.md: |
      MARK_deep
    repo/p/.claude/settings.json: '{"outputStyle": "deep"}'
  cwd: repo/p
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_deep]
    listed: []
    activated: []
- id: claude-code-own-model-sonnet
  agent: claude-code
  about: The model decides the order of the listings and the limit on a read.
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
    repo/.claude/settings.json: '{"outputStyle": "s"}'
    repo/.claude/output-styles/s.md: |
      MARK_style
    repo/CLAUDE.md: |
      MARK_root
  attach: [repo/a/x]
  set:
    model: sonnet
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root, MARK_style, MARK_a, MARK_kept, MARK_cut]
    listed: []
    activated: []
- id: claude-code-own-model-big
  agent: claude-code
  about: The model decides the order of the listings and the limit on a read.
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
    repo/.claude/settings.json: '{"outputStyle": "s"}'
    repo/.claude/output-styles/s.md: |
      MARK_style
    repo/CLAUDE.md: |
      MARK_root
  attach: [repo/a/x]
  set:
    model: claude-sonnet-4-5[1m]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_style, MARK_root, MARK_a, MARK_kept, MARK_cut]
    listed: []
    activated: []
- id: claude-code-own-model-old
  agent: claude-code
  about: The model decides the order of the listings and the limit on a read.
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
    repo/.claude/settings.json: '{"outputStyle": "s"}'
    repo/.claude/output-styles/s.md: |
      MARK_style
    repo/CLAUDE.md: |
      MARK_root
  attach: [repo/a/x]
  set:
    model: claude-opus-4-5
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_style, MARK_root, MARK_a, MARK_kept]
    listed: []
    activated: []
- id: claude-code-own-type-apikeyhelper
  agent: claude-code
  about: A wrong value for apiKeyHelper.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "apiKeyHelper": 1}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-language
  agent: claude-code
  about: A wrong value for language.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "language": 1}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-alwaysthinkingenabled
  agent: claude-code
  about: A wrong value for alwaysThinkingEnabled.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "alwaysThinkingEnabled": "x"}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-enableallprojectmcpservers
  agent: claude-code
  about: A wrong value for enableAllProjectMcpServers.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "enableAllProjectMcpServers": "x"}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-disableallhooks
  agent: claude-code
  about: A wrong value for disableAllHooks.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "disableAllHooks": "x"}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-includecoauthoredby
  agent: claude-code
  about: A wrong value for includeCoAuthoredBy.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "includeCoAuthoredBy": "x"}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-respectgitignore
  agent: claude-code
  about: A wrong value for respectGitignore.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "respectGitignore": "x"}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-cleanupperioddays
  agent: claude-code
  about: A wrong value for cleanupPeriodDays.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "cleanupPeriodDays": "x"}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-statusline
  agent: claude-code
  about: A wrong value for statusLine.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "statusLine": "x"}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-env
  agent: claude-code
  about: A wrong value for env.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "env": []}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-permissions
  agent: claude-code
  about: A wrong value for permissions.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "permissions": {"allow": "x"}}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-hooks
  agent: claude-code
  about: A wrong value for hooks.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "hooks": []}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: []
- id: claude-code-own-type-outputstyle
  agent: claude-code
  about: A wrong value for outputStyle.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "outputStyle": 1}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-agent
  agent: claude-code
  about: A wrong value for agent.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "agent": 1}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-automemorydirectory
  agent: claude-code
  about: A wrong value for autoMemoryDirectory.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "autoMemoryDirectory": 1}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-skilllistingmaxdescchars
  agent: claude-code
  about: A wrong value for skillListingMaxDescChars.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "skillListingMaxDescChars": "x"}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-skilllistingbudgetfraction
  agent: claude-code
  about: A wrong value for skillListingBudgetFraction.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "skillListingBudgetFraction": 5}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-pluginconfigs
  agent: claude-code
  about: A wrong value for pluginConfigs.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "pluginConfigs": []}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-claudemd
  agent: claude-code
  about: A wrong value for claudeMd.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "claudeMd": 1}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-enabledplugins
  agent: claude-code
  about: A wrong value for enabledPlugins.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "enabledPlugins": []}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-model
  agent: claude-code
  about: A wrong value for model.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "model": null}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-type-mode
  agent: claude-code
  about: A wrong value for permissions.defaultMode.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "permissions": {"defaultMode": "odd"}}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
- id: claude-code-own-files-off-skills
  agent: claude-code
  about: With files off, a read still lists nested skills.
  files:
    repo/a/.claude/skills/n/SKILL.md: |
      ---
      description: DESC_n
      ---
      BODY_n
    repo/a/x: x
    repo/.claude/settings.json: '{"outputStyle": "s"}'
    repo/.claude/output-styles/s.md: |
      MARK_style
  env:
    CLAUDE_CODE_DISABLE_CLAUDE_MDS: 'true'
  attach: [repo/a/x]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_style]
    listed: [DESC_n]
    activated: []
- id: claude-code-own-sources-added
  agent: claude-code
  about: setting-sources and added folders.
  files:
    lib/CLAUDE.md: |
      MARK_lib
    lib/CLAUDE.local.md: |
      MARK_local
    lib/.claude/skills/s/SKILL.md: |
      ---
      description: DESC_s
      ---
      BODY_s
    lib/.claude/agents/a.md: |
      ---
      name: a
      description: DESC_a
      ---
      MARK_a
    lib/.claude/commands/c.md: |
      ---
      description: DESC_c
      ---
      BODY_c
  set:
    add-dir: ../lib
    setting-sources: user
  env:
    CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_lib]
    listed: []
    activated: []
- id: claude-code-own-mode-manual
  agent: claude-code
  about: Only a known permissions.defaultMode leaves the settings file in force.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "permissions": {"defaultMode": "manual"}}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: []
    activated: []
- id: claude-code-own-mode-delegate
  agent: claude-code
  about: Only a known permissions.defaultMode leaves the settings file in force.
  files:
    repo/.claude/settings.json: '{"claudeMdExcludes": ["**/CLAUDE.md"], "permissions": {"defaultMode": "delegate"}}'
    repo/CLAUDE.md: |
      MARK_root
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: []
    activated: []
