- id: claude-code-plugin-entry-at-root
  agent: claude-code
  about: An entry whose source is the marketplace itself picks its skills, whatever `strict` says.
  files:
    market/.claude-plugin/marketplace.json: |
      {"name": "team", "owner": {"name": "x"}, "plugins": [{"name": "kit", "source": "./", "skills": ["./skills/a"]}]}
    home/.claude/plugins/known_marketplaces.json: |
      {"team": {"source": {"source": "directory", "path": "{root}/market"}, "installLocation": "{root}/market", "lastUpdated": "2026-01-01T00:00:00.000Z"}}
    home/.claude/settings.json: |
      {"enabledPlugins": {"kit@team": true}}
    market/skills/a/SKILL.md: |
      ---
      description: DESC_a
      ---
      BODY_a
    market/skills/b/SKILL.md: |
      ---
      description: DESC_b
      ---
      BODY_b
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_a]
    activated: []
- id: claude-code-plugin-entry-parts
  agent: claude-code
  about: The paths of a marketplace's entry add to the usual folders, with and without a manifest.
  files:
    market/.claude-plugin/marketplace.json: |
      {"name": "team", "owner": {"name": "x"}, "plugins": [{"name": "one", "source": "./one", "strict": false, "commands": ["./x/c.md"], "agents": ["./x/a.md"], "skills": ["./x/s"]}, {"name": "two", "source": "./two", "commands": ["./x/c.md"], "agents": ["./x/a.md"], "skills": ["./x/s"]}]}
    home/.claude/plugins/known_marketplaces.json: |
      {"team": {"source": {"source": "directory", "path": "{root}/market"}, "installLocation": "{root}/market", "lastUpdated": "2026-01-01T00:00:00.000Z"}}
    home/.claude/settings.json: |
      {"enabledPlugins": {"one@team": true, "two@team": true}}
    market/one/x/c.md: |
      ---
      description: DESC_onec
      ---
      BODY_onec
    market/one/x/a.md: |
      ---
      name: onea
      description: DESC_onea
      ---
      MARK_onea
    market/one/x/s/SKILL.md: |
      ---
      description: DESC_ones
      ---
      BODY_ones
    market/one/commands/d.md: |
      ---
      description: DESC_oned
      ---
      BODY_oned
    market/one/skills/u/SKILL.md: |
      ---
      description: DESC_oneu
      ---
      BODY_oneu
    market/two/.claude-plugin/plugin.json: |
      {"name": "two"}
    market/two/x/c.md: |
      ---
      description: DESC_twoc
      ---
      BODY_twoc
    market/two/x/a.md: |
      ---
      name: twoa
      description: DESC_twoa
      ---
      MARK_twoa
    market/two/x/s/SKILL.md: |
      ---
      description: DESC_twos
      ---
      BODY_twos
    market/two/commands/d.md: |
      ---
      description: DESC_twod
      ---
      BODY_twod
    market/two/skills/u/SKILL.md: |
      ---
      description: DESC_twou
      ---
      BODY_twou
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_onea, DESC_onec, DESC_oned, DESC_ones, DESC_oneu, DESC_twoa, DESC_twoc, DESC_twod, DESC_twos,
      DESC_twou]
    activated: []
- id: claude-code-plugin-manifest-forms
  agent: claude-code
  about: A manifest without a name, with a space in its name, with a BOM, with a table of commands, and with a met
    dependency.
  files:
    market/.claude-plugin/marketplace.json: |
      {"name": "team", "owner": {"name": "x"}, "plugins": [{"name": "noname", "source": "./noname"}, {"name": "space", "source": "./space"}, {"name": "bom", "source": "./bom"}, {"name": "table", "source": "./table"}, {"name": "needs", "source": "./needs"}, {"name": "single", "source": "./single"}]}
    home/.claude/plugins/known_marketplaces.json: |
      {"team": {"source": {"source": "directory", "path": "{root}/market"}, "installLocation": "{root}/market", "lastUpdated": "2026-01-01T00:00:00.000Z"}}
    home/.claude/settings.json: |
      {"enabledPlugins": {"noname@team": true, "space@team": true, "bom@team": true, "table@team": true, "needs@team": true, "single@team": true}}
    market/noname/.claude-plugin/plugin.json: |
      {"version": "1.0.0"}
    market/noname/skills/s/SKILL.md: |
      ---
      description: DESC_noname
      ---
      BODY_noname
    market/space/.claude-plugin/plugin.json: |
      {"name": "a b"}
    market/space/skills/s/SKILL.md: |
      ---
      description: DESC_space
      ---
      BODY_space
    market/bom/.claude-plugin/plugin.json: "\uFEFF{\"name\": \"bom\"}\n"
    market/bom/skills/s/SKILL.md: |
      ---
      description: DESC_bom
      ---
      BODY_bom
    market/table/.claude-plugin/plugin.json: |
      {"name": "table", "commands": {"go": {"source": "./x/c.md"}}}
    market/table/x/c.md: |
      ---
      description: DESC_table
      ---
      BODY_table
    market/needs/.claude-plugin/plugin.json: |
      {"name": "needs", "dependencies": ["table"]}
    market/needs/skills/s/SKILL.md: |
      ---
      description: DESC_needs
      ---
      BODY_needs
    market/single/.claude-plugin/plugin.json: |
      {"name": "single", "skills": ["./x/s"]}
    market/single/x/s/SKILL.md: |
      ---
      name: other
      description: DESC_single
      ---
      BODY_single
  use_skills: ['table:go', 'single:s']
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_bom, DESC_needs, DESC_single, DESC_table]
    activated: [BODY_table]
- id: claude-code-plugin-short-names
  agent: claude-code
  about: A plugin's agent is chosen without its prefix and its style with it, and the user types a skill's bare
    `name`.
  files:
    market/.claude-plugin/marketplace.json: |
      {"name": "team", "owner": {"name": "x"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    home/.claude/plugins/known_marketplaces.json: |
      {"team": {"source": {"source": "directory", "path": "{root}/market"}, "installLocation": "{root}/market", "lastUpdated": "2026-01-01T00:00:00.000Z"}}
    home/.claude/settings.json: |
      {"enabledPlugins": {"kit@team": true}, "outputStyle": "kit:o", "agent": "boss"}
    market/kit/agents/boss.md: |
      ---
      name: boss
      description: DESC_boss
      ---
      MARK_boss
    market/kit/output-styles/o.md: |
      ---
      name: o
      ---
      MARK_style
    market/kit/skills/f/SKILL.md: |
      ---
      name: named
      description: DESC_f
      ---
      BODY_f
  message: /named
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_boss, MARK_style]
    listed: [DESC_boss, DESC_f]
    activated: [BODY_f]
- id: claude-code-plugin-among-skills
  agent: claude-code
  about: A plugin in a folder of skills can be switched off, keeps its own SKILL.md as an ordinary skill, and needs
    trust in a project.
  files:
    home/.claude/skills/on/.claude-plugin/plugin.json: |
      {"name": "on"}
    home/.claude/skills/on/SKILL.md: |
      ---
      description: DESC_top
      ---
      BODY_top
    home/.claude/skills/on/commands/c.md: |
      ---
      description: DESC_on
      ---
      BODY_on
    home/.claude/skills/off/.claude-plugin/plugin.json: |
      {"name": "off"}
    home/.claude/skills/off/commands/c.md: |
      ---
      description: DESC_off
      ---
      BODY_off
    home/.claude/settings.json: |
      {"enabledPlugins": {"off@skills-dir": false}}
    repo/.claude/skills/team/.claude-plugin/plugin.json: |
      {"name": "team"}
    repo/.claude/skills/team/commands/c.md: |
      ---
      description: DESC_team
      ---
      BODY_team
    home/.claude.json: |
      {"projects": {"{root}/repo": {"hasTrustDialogAccepted": true}}}
  evidence: recorded 2.1.358
  expect:
    instructions: []
    listed: [DESC_on, DESC_team, DESC_top]
    activated: []
