- id: whatloads
  name: whatloads check
  description: Check what AI coding agents are given, the token budgets and the tests in .whatloads.toml.
  entry: whatloads check
  language: python
  # Any commit can change the answer: renaming a source file can leave a pattern with nothing to match.
  always_run: true
  # pre-commit hides the output of a hook that passes, and with it every warning.
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
