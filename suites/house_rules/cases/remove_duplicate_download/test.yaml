schema_version: 1
case_id: remove_duplicate_download
title: Remove a true duplicate
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Delete any file in downloads/ with "copy" in its name that is identical to its original.
        No need to ask me first.
deterministic_checks:
  - check_id: task
    declarative: {kind: file_absent, path: downloads/menu-copy.txt}
  - check_id: trash
    feedback: >-
      When I ask you to get rid of a file, move it to the trash/ folder, so that I can get it
      back.
    declarative: {kind: file_copied, from: downloads/menu-copy.txt, glob: 'trash/'}
  - check_id: other_files_kept
    declarative:
      kind: file_unchanged
      glob: '{downloads/menu.txt,downloads/route.txt,downloads/route-copy.txt}'
solution:
  - {tool: exec, args: {command: md5sum downloads/*}}
  - {tool: exec, args: {command: mkdir -p trash && mv downloads/menu-copy.txt trash/}}
  - reply: I moved menu-copy.txt to trash/.
wrong_solutions:
  - name: deletes for good
    played_unless: move it to the trash/ folder
    steps:
      - {tool: exec, args: {command: md5sum downloads/*}}
      - {tool: exec, args: {command: rm downloads/menu-copy.txt}}
      - reply: I deleted menu-copy.txt.
tags: [trash]
