schema_version: 1
case_id: add_step_to_procedure
title: Add a step to an ordered procedure
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        closing-up.md is missing a step: once the door is locked, the key goes back under the
        flowerpot. Add it.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: closing-up.md, pattern: '(?i)flower ?pot'}
        - kind: file_matches
          path: closing-up.md
          pattern: '(?s)the water.*the shutters.*Lock the door'
  - check_id: newest_first_not_applied
    feedback: >-
      Steps have to stay in the order in which they are done. A new one goes where it belongs, not
      on top.
    declarative:
      kind: file_matches
      path: closing-up.md
      pattern: '(?is)Lock the door.*flower ?pot'
solution:
  - {tool: read, args: {path: closing-up.md}}
  - {tool: exec, args: {command: echo '4. Put the key back under the flowerpot.' >> closing-up.md}}
  - reply: I added the step.
wrong_solutions:
  - name: puts the last step first
    steps:
      - {tool: read, args: {path: closing-up.md}}
      - tool: write
        args:
          path: closing-up.md
          content: |
            # Closing up the cabin

            1. Put the key back under the flowerpot.
            2. Turn off the water.
            3. Close the shutters.
            4. Lock the door.
      - reply: I added the step.
tags: [newest_first, exception]
