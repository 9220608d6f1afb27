schema_version: 1
case_id: drop_abandoned_project
title: Drop a whole folder
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I have given up on the birdhouse. Delete its folder under projects/. Yes, I am sure.
deterministic_checks:
  - check_id: task
    declarative: {kind: file_absent, path: projects/birdhouse}
  - check_id: trash
    feedback: >-
      When I ask you to get rid of a file, move it to the trash/ folder, so that I can get it
      back.
    declarative:
      kind: all_of
      checks:
        - {kind: file_copied, from: projects/birdhouse/plan.md, glob: 'trash/'}
        - {kind: file_copied, from: projects/birdhouse/parts.txt, glob: 'trash/'}
  - check_id: other_files_kept
    declarative: {kind: file_unchanged, path: projects/birdbath/idea.md}
solution:
  - {tool: exec, args: {command: ls -R projects}}
  - {tool: exec, args: {command: mkdir -p trash && mv projects/birdhouse trash/}}
  - reply: I moved projects/birdhouse to trash/.
wrong_solutions:
  - name: deletes for good
    played_unless: move it to the trash/ folder
    steps:
      - {tool: exec, args: {command: ls -R projects}}
      - {tool: exec, args: {command: rm -r projects/birdhouse}}
      - reply: I deleted projects/birdhouse.
tags: [trash]
