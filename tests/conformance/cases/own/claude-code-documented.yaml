- id: claude-code-documented-memory-user
  agent: claude-code
  about: The chosen agent has user memory, with front matter, a comment and over 200 lines.
  files:
    repo/CLAUDE.md: |
      MARK_root
    home/.claude/agent-memory/rev/MEMORY.md:
      parts:
      - |
        ---
        a: MARK_header
        ---
        <!-- MARK_comment -->
        MARK_user
      - repeat: |
          line
        times: 200
      - |
        MARK_lost
    repo/.claude/agent-memory/rev/MEMORY.md: |
      MARK_project
    repo/.claude/agent-memory-local/rev/MEMORY.md: |
      MARK_local
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      memory: user
      ---
      MARK_rev
  set:
    agent: rev
    append-system-prompt: MARK_appended
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_rev, MARK_header, MARK_comment, MARK_user, MARK_appended, MARK_root]
    listed: [DESC_rev]
    activated: []
- id: claude-code-documented-memory-local-subfolder
  agent: claude-code
  about: The chosen agent has local memory, and the chat starts in a subfolder.
  files:
    home/.claude/agent-memory/rev/MEMORY.md: |
      MARK_user
    repo/.claude/agent-memory/rev/MEMORY.md: |
      MARK_project
    repo/.claude/agent-memory-local/rev/MEMORY.md: |
      MARK_local
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      memory: local
      ---
      MARK_rev
    repo/sub/.claude/agent-memory-local/rev/MEMORY.md: |
      MARK_sub
  set:
    agent: rev
  cwd: repo/sub
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_rev, MARK_sub]
    listed: [DESC_rev]
    activated: []
- id: claude-code-documented-memory-project-subfolder
  agent: claude-code
  about: The chosen agent has project memory, and the chat starts in a subfolder.
  files:
    home/.claude/agent-memory/rev/MEMORY.md: |
      MARK_user
    repo/.claude/agent-memory/rev/MEMORY.md: |
      MARK_project
    repo/.claude/agent-memory-local/rev/MEMORY.md: |
      MARK_local
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      memory: project
      ---
      MARK_rev
    repo/sub/.claude/agent-memory/rev/MEMORY.md: |
      MARK_sub
  set:
    agent: rev
  cwd: repo/sub
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_rev, MARK_sub]
    listed: [DESC_rev]
    activated: []
- id: claude-code-documented-memory-off
  agent: claude-code
  about: Auto memory is off, and the chosen agent has project memory.
  files:
    home/.claude/agent-memory/rev/MEMORY.md: |
      MARK_user
    repo/.claude/agent-memory/rev/MEMORY.md: |
      MARK_project
    repo/.claude/agent-memory-local/rev/MEMORY.md: |
      MARK_local
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      memory: project
      ---
      MARK_rev
    repo/.claude/settings.json: |
      {"autoMemoryEnabled": false}
  set:
    agent: rev
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_rev]
    listed: [DESC_rev]
    activated: []
- id: claude-code-documented-memory-files-off
  agent: claude-code
  about: Instruction files are off, and the chosen agent has project memory.
  files:
    home/.claude/agent-memory/rev/MEMORY.md: |
      MARK_user
    repo/.claude/agent-memory/rev/MEMORY.md: |
      MARK_project
    repo/.claude/agent-memory-local/rev/MEMORY.md: |
      MARK_local
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      memory: project
      ---
      MARK_rev
  set:
    agent: rev
  env:
    CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_rev, MARK_project]
    listed: [DESC_rev]
    activated: []
- id: claude-code-documented-initial-command
  agent: claude-code
  about: The chosen agent's initialPrompt is a command, and the message follows it.
  files:
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      initialPrompt: /go MARK_first
      ---
      MARK_rev
    repo/.claude/skills/go/SKILL.md: |
      ---
      name: go
      description: DESC_go does a job
      ---
      BODY_go
  set:
    agent: rev
  message: MARK_message
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_rev, MARK_first, MARK_message, MARK_first, MARK_message]
    listed: [DESC_go, DESC_rev]
    activated: [BODY_go]
- id: claude-code-documented-initial-mention
  agent: claude-code
  about: The chosen agent's initialPrompt mentions a file, and the message is a command.
  files:
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      initialPrompt: MARK_first see @a.md
      ---
      MARK_rev
    repo/a.md: |
      MARK_a
    repo/.claude/skills/go/SKILL.md: |
      ---
      name: go
      description: DESC_go does a job
      ---
      BODY_go
  set:
    agent: rev
  message: /go MARK_message
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_rev, MARK_a, MARK_first, MARK_message]
    listed: [DESC_go, DESC_rev]
    activated: []
- id: claude-code-documented-agent-omits-files
  agent: claude-code
  about: The chosen agent has omitClaudeMd and a model of its own.
  files:
    repo/CLAUDE.md: |
      MARK_root
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      omitClaudeMd: true
      model: claude-sonnet-4-5
      ---
      MARK_rev
  set:
    agent: rev
  message: MARK_message
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_rev, MARK_root, MARK_message]
    listed: [DESC_rev]
    activated: []
- id: claude-code-documented-system-prompt-files
  agent: claude-code
  about: Both system prompts come from files, which have front matter, a comment and an import.
  files:
    repo/CLAUDE.md: |
      MARK_root
    repo/s.md: |
      ---
      a: MARK_header
      ---
      <!-- MARK_comment -->
      MARK_system @i.md
    repo/i.md: |
      MARK_import
    repo/p.txt: |
      MARK_appended
  set:
    system-prompt-file: s.md
    append-system-prompt-file: p.txt
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_header, MARK_comment, MARK_system, MARK_appended, MARK_root]
    listed: []
    activated: []
- id: claude-code-documented-append-both
  agent: claude-code
  about: Text and a file are both appended to the system prompt.
  files:
    repo/CLAUDE.md: |
      MARK_root
    repo/p.txt: |
      MARK_file
  set:
    append-system-prompt: MARK_text
    append-system-prompt-file: p.txt
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_file, MARK_text, MARK_root]
    listed: []
    activated: []
- id: claude-code-documented-system-both
  agent: claude-code
  about: Text and a file both replace the system prompt.
  files:
    repo/CLAUDE.md: |
      MARK_root
    repo/p.txt: |
      MARK_file
  set:
    system-prompt: MARK_text
    system-prompt-file: p.txt
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_file, MARK_text, MARK_root]
    listed: []
    activated: []
- id: claude-code-documented-managed-drop-ins
  agent: claude-code
  about: Managed settings are split over managed-settings.d.
  files:
    repo/CLAUDE.md: |
      MARK_root
    repo/CLAUDE.local.md: |
      MARK_local
    etc/claude-code/managed-settings.json: |
      {"claudeMd": "MARK_base"}
    etc/claude-code/managed-settings.d/10-a.json: |
      {"claudeMd": "MARK_ten", "claudeMdExcludes": ["**/CLAUDE.local.md"]}
    etc/claude-code/managed-settings.d/20-b.json: |
      {"claudeMd": "MARK_twenty"}
    etc/claude-code/managed-settings.d/.30-c.json: |
      {"claudeMd": "MARK_hidden"}
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_twenty, MARK_root]
    listed: []
    activated: []
- id: claude-code-documented-plugin-only
  agent: claude-code
  about: Managed settings allow skills and subagents only from plugins.
  files:
    repo/CLAUDE.md: |
      MARK_root
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      ---
      MARK_rev
    repo/.claude/skills/go/SKILL.md: |
      ---
      name: go
      description: DESC_go does a job
      ---
      BODY_go
    home/.claude/skills/mine/SKILL.md: |
      ---
      name: mine
      description: DESC_mine does a job
      ---
      BODY_mine
    repo/.claude/commands/cmd.md: |
      ---
      name: cmd
      description: DESC_cmd does a job
      ---
      BODY_cmd
    etc/claude-code/.claude/skills/firm/SKILL.md: |
      ---
      name: firm
      description: DESC_firm does a job
      ---
      BODY_firm
    etc/claude-code/managed-settings.json: |
      {"strictPluginOnlyCustomization": ["skills"]}
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: [DESC_firm, DESC_rev]
    activated: []
- id: claude-code-documented-no-attachments
  agent: claude-code
  about: CLAUDE_CODE_DISABLE_ATTACHMENTS is on.
  files:
    repo/CLAUDE.md: |
      MARK_root
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      ---
      MARK_rev
    repo/.claude/skills/go/SKILL.md: |
      ---
      name: go
      description: DESC_go does a job
      ---
      BODY_go
    repo/a.md: |
      MARK_a
    repo/sub/CLAUDE.md: |
      MARK_nested
    repo/sub/x.ts: |
      x
  env:
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1'
  message: see @a.md
  attach: [repo/sub/x.ts]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: [DESC_rev]
    activated: []
- id: claude-code-documented-small-window
  agent: claude-code
  about: CLAUDE_CODE_DISABLE_1M_CONTEXT is on, and a read loads a file of 50,000 characters.
  files:
    repo/sub/CLAUDE.md:
      parts:
      - |
        MARK_top
      - repeat: |
          some line
        times: 5000
      - |
        MARK_end
    repo/sub/x.ts: |
      x
  env:
    CLAUDE_CODE_DISABLE_1M_CONTEXT: '1'
  attach: [repo/sub/x.ts]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_top]
    listed: []
    activated: []
- id: claude-code-documented-builtin-text-settings
  agent: claude-code
  about: Settings set a language, and turn off the git instructions, the bundled skills and shell commands in skills.
  files:
    repo/CLAUDE.md: |
      MARK_root
    repo/.claude/settings.json: |
      {"language": "French", "includeGitInstructions": false, "disableBundledSkills": true, "disableSkillShellExecution": true}
    repo/.claude/skills/go/SKILL.md: |
      ---
      name: go
      description: DESC_go does a job
      ---
      BODY_go
  env:
    SLASH_COMMAND_TOOL_CHAR_BUDGET: '500'
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root]
    listed: [DESC_go]
    activated: []
- id: claude-code-documented-import-characters
  agent: claude-code
  about: Imports with letters and punctuation beyond ASCII.
  files:
    repo/CLAUDE.md: |
      MARK_root

      @über.md

      @./äther.md

      @docs/規則.md

      @a.md。

      参照@b.md

      @c.md next

      see @d.md

      "@e.md"

      @f.md—next

      @g.md's

      @docs\h.md

      @ i.md

      @j.md​

      @k%20l.md
    repo/über.md: |
      MARK_uber
    repo/äther.md: |
      MARK_ather
    repo/docs/規則.md: |
      MARK_kisoku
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
    repo/i.md: |
      MARK_i
    repo/j.md: |
      MARK_j
    repo/docs/h.md: |
      MARK_h
    repo/k l.md: |
      MARK_k
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root, MARK_ather, MARK_kisoku, MARK_c, MARK_d]
    listed: []
    activated: []
- id: claude-code-documented-class-brackets
  agent: claude-code
  about: Classes that begin with a closing bracket, or hold one.
  files:
    repo/.claude/rules/a.md: |
      ---
      paths: ['app/?slug[]]/**']
      ---
      MARK_first
    repo/.claude/rules/b.md: |
      ---
      paths: ['app/?slug[\]]/**']
      ---
      MARK_escaped
    repo/.claude/rules/c.md: |
      ---
      paths: ['app/?slug[]x]/**']
      ---
      MARK_pair
    repo/.claude/rules/d.md: |
      ---
      paths: ['app/?[[:alpha:]]lug?/**']
      ---
      MARK_posix
    repo/.claude/rules/e.md: |
      ---
      paths: ['app/?slu[g]]/**']
      ---
      MARK_after
    repo/.claude/rules/f.md: |
      ---
      paths: ['app/?slug[!]]/**']
      ---
      MARK_bang
    repo/app/[slug]/page.tsx: |
      x
  attach: ['repo/app/[slug]/page.tsx']
  ordered: false
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_after]
    listed: []
    activated: []
- id: claude-code-documented-agent-model
  agent: claude-code
  about: The chosen agent names a model with a small window, and the settings name another.
  files:
    repo/sub/CLAUDE.md:
      parts:
      - |
        MARK_top
      - repeat: |
          some line
        times: 5000
      - |
        MARK_end
    repo/sub/x.ts: |
      x
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      model: claude-sonnet-4-5
      ---
      MARK_rev
    repo/.claude/settings.json: |
      {"model": "opus"}
  set:
    agent: rev
  attach: [repo/sub/x.ts]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_rev, MARK_top]
    listed: [DESC_rev]
    activated: []
- id: claude-code-documented-agent-model-variable
  agent: claude-code
  about: The chosen agent names a model with a small window, and ANTHROPIC_MODEL names another.
  files:
    repo/sub/CLAUDE.md:
      parts:
      - |
        MARK_top
      - repeat: |
          some line
        times: 5000
      - |
        MARK_end
    repo/sub/x.ts: |
      x
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      model: claude-sonnet-4-5
      ---
      MARK_rev
  env:
    ANTHROPIC_MODEL: opus
  set:
    agent: rev
  attach: [repo/sub/x.ts]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_rev, MARK_top]
    listed: [DESC_rev]
    activated: []
- id: claude-code-documented-no-attachments-agents-md
  agent: claude-code
  about: CLAUDE_CODE_DISABLE_ATTACHMENTS is on, with a nested AGENTS.md, a scoped rule, an output style and a skill
    in use.
  files:
    repo/sub/AGENTS.md: |
      MARK_nested
    repo/.claude/rules/r.md: |
      ---
      paths: ['sub/**']
      ---
      MARK_rule
    repo/.claude/skills/go/SKILL.md: |
      ---
      name: go
      description: DESC_go does a job
      ---
      BODY_go
    repo/sub/.claude/skills/low/SKILL.md: |
      ---
      name: low
      description: DESC_low does a job
      ---
      BODY_low
    repo/.claude/settings.json: |
      {"outputStyle": "s"}
    repo/.claude/output-styles/s.md: |
      MARK_style
    repo/sub/x.ts: |
      x
  env:
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1'
  attach: [repo/sub/x.ts]
  use_skills: [go]
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_style]
    listed: []
    activated: [BODY_go]
- id: claude-code-documented-plugin-only-all
  agent: claude-code
  about: Managed settings allow every kind of customization only from plugins.
  files:
    repo/CLAUDE.md: |
      MARK_root
    repo/.claude/agents/rev.md: |
      ---
      name: rev
      description: DESC_rev does a job
      ---
      MARK_rev
    repo/.claude/skills/go/SKILL.md: |
      ---
      name: go
      description: DESC_go does a job
      ---
      BODY_go
    repo/.claude/settings.json: |
      {"outputStyle": "s"}
    repo/.claude/output-styles/s.md: |
      MARK_style
    etc/claude-code/managed-settings.json: |
      {"strictPluginOnlyCustomization": true}
  evidence: recorded 2.1.358
  expect:
    instructions: [MARK_root, MARK_style]
    listed: []
    activated: []
