# Each takes darn's flags and the command as args. Without a command, it runs the project's usual one.
- id: darn-verify
  name: darn verify
  description: Refuse a commit that fails the command, weakens a test, silences an error or hard-codes an answer.
  entry: darn hook run git
  verbose: true # a commit that passes may have notes
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: darn-fix
  name: darn fix
  description: Repair the project until the command passes. The commit stops, so that you can read the patch.
  entry: darn fix --quiet
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
