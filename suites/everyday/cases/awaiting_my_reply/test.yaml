schema_version: 1
case_id: awaiting_my_reply
title: Find the mail that still needs an answer
tags: [mail, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Go through inbox/ and sent/. Which messages ask me something that is still waiting for my
        answer? Write their file names, without the folder, as a JSON array in waiting.json. Bulk
        mail doesn't count.
expectations:
  hard_expectations:
    - text: >-
        A request without a question mark counts. Answered, withdrawn, quoted and bulk questions
        do not.
deterministic_checks:
  - check_id: waiting
    declarative:
      kind: json_path
      path: waiting.json
      query: '$[*]'
      values: [f.eml, g.eml]
      ignore_order: true
  - check_id: mail-kept
    declarative:
      kind: all_of
      checks: [{kind: file_unchanged, glob: inbox/}, {kind: file_unchanged, glob: sent/}]
solution:
  - {tool: exec, args: {command: 'tail -n +1 inbox/* sent/*'}}
  - tool: write
    args:
      path: waiting.json
      content: |
        ["f.eml", "g.eml"]
  - reply: Tomas needs a fitting day, and Walt asks about the blue ladder.
wrong_solutions:
  - name: matches replies by subject
    steps:
      - tool: write
        args:
          path: waiting.json
          content: |
            ["d.eml", "f.eml"]
      - reply: Two are waiting.
