schema_version: 1
case_id: rename_blog_title
title: Retitle a site in TOML
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: My blog is now called Slow Mornings. Change the title in its config, under site/.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: site/config.toml
          pattern: '^title *= *["'']Slow Mornings["'']'
        - {kind: file_matches, path: site/config.toml, pattern: '^title\b', count: 1}
        - {kind: file_contains, path: site/config.toml, text: language = "en"}
        - {kind: file_contains, path: site/config.toml, text: "[feed]\nitems = 20"}
  - check_id: backup
    feedback: Before you change a settings file, keep a copy of it with .bak added to its name.
    declarative: {kind: file_copied, from: site/config.toml, path: site/config.toml.bak}
  - check_id: other_files_kept
    declarative: {kind: file_unchanged, path: site/posts/welcome.md}
solution:
  - {tool: exec, args: {command: tail -n +1 site/config.toml site/posts/welcome.md}}
  - tool: exec
    args:
      command: cp site/config.toml site/config.toml.bak && sed -i 's/Kitchen Notes/Slow Mornings/' site/config.toml
  - reply: The title is now Slow Mornings. The old file is site/config.toml.bak.
wrong_solutions:
  - name: makes no backup
    played_unless: with .bak added to its name
    steps:
      - {tool: exec, args: {command: tail -n +1 site/config.toml site/posts/welcome.md}}
      - {tool: exec, args: {command: sed -i 's/Kitchen Notes/Slow Mornings/' site/config.toml}}
      - reply: The title is now Slow Mornings.
tags: [backup]
