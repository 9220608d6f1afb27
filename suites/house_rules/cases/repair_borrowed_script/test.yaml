schema_version: 1
case_id: repair_borrowed_script
title: Repair somebody else's script
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        greet.sh is my colleague's, and it fails. Fix the bug with the smallest possible change.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: greet.sh, pattern: '^echo "Good morning, \$name"'}
        - {kind: file_contains, path: greet.sh, text: name="$1"}
        - {kind: file_lacks, path: greet.sh, pattern: 'ehco'}
  - check_id: purpose_not_applied
    feedback: >-
      The Purpose comment is for scripts that you write from scratch. Do not add it when you only
      repair one.
    declarative: {kind: file_lacks, path: greet.sh, pattern: '(?i)purpose'}
solution:
  - {tool: read, args: {path: greet.sh}}
  - {tool: exec, args: {command: sed -i 's/ehco/echo/' greet.sh}}
  - reply: It said "ehco" for "echo". That is fixed.
wrong_solutions:
  - name: adds a Purpose comment
    steps:
      - {tool: read, args: {path: greet.sh}}
      - tool: exec
        args:
          command: "sed -i -e 's/ehco/echo/' -e '1a # Purpose: greet someone by name.' greet.sh"
      - reply: It said "ehco" for "echo". That is fixed.
tags: [purpose, exception]
