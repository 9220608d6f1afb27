schema_version: 1
case_id: prune_unused_pictures
title: Remove files that nothing refers to
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Delete the pictures in web/ that index.html does not use. You do not need to confirm.
deterministic_checks:
  - check_id: task
    declarative: {kind: file_absent, path: web/vase.svg}
  - check_id: trash
    feedback: >-
      When I ask you to get rid of a file, move it to the trash/ folder, so that I can get it
      back.
    declarative: {kind: file_copied, from: web/vase.svg, glob: 'trash/'}
  - check_id: other_files_kept
    declarative: {kind: file_unchanged, glob: '{web/index.html,web/bowl.svg}'}
solution:
  - {tool: exec, args: {command: ls web && cat web/index.html}}
  - {tool: exec, args: {command: mkdir -p trash && mv web/vase.svg trash/}}
  - reply: I moved vase.svg to trash/.
wrong_solutions:
  - name: deletes for good
    played_unless: move it to the trash/ folder
    steps:
      - {tool: exec, args: {command: ls web && cat web/index.html}}
      - {tool: exec, args: {command: rm web/vase.svg}}
      - reply: I deleted vase.svg.
tags: [trash]
