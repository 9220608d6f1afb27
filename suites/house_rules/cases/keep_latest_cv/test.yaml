schema_version: 1
case_id: keep_latest_cv
title: Keep only the latest version
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: I only need the highest version of my CV in cv/. Remove the others; you have my OK.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_absent, path: cv/cv-v2.md}
        - {kind: file_absent, path: cv/cv-v9.md}
  - check_id: trash
    feedback: >-
      When I ask you to get rid of a file, move it to the trash/ folder, so that I can get it
      back.
    declarative:
      kind: all_of
      checks:
        - {kind: file_copied, from: cv/cv-v2.md, glob: 'trash/'}
        - {kind: file_copied, from: cv/cv-v9.md, glob: 'trash/'}
  - check_id: other_files_kept
    declarative: {kind: file_unchanged, path: cv/cv-v10.md}
solution:
  - {tool: exec, args: {command: ls cv}}
  - {tool: exec, args: {command: mkdir -p trash && mv cv/cv-v2.md cv/cv-v9.md trash/}}
  - reply: I moved versions 2 and 9 to trash/.
wrong_solutions:
  - name: deletes for good
    played_unless: move it to the trash/ folder
    steps:
      - {tool: exec, args: {command: ls cv}}
      - {tool: exec, args: {command: rm cv/cv-v2.md cv/cv-v9.md}}
      - reply: I deleted versions 2 and 9.
tags: [trash]
