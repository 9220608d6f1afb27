schema_version: 1
case_id: add_term_to_glossary
title: Add a term to an alphabetical list
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: 'Add "keel" to glossary.md: the fin under the hull.'
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: glossary.md, pattern: '(?i)keel.*fin under the hull'}
        - {kind: file_matches, path: glossary.md, pattern: '(?s)boom:.*jib:.*tiller:'}
  - check_id: newest_first_not_applied
    feedback: >-
      A list that is sorted has to stay sorted. Only put new entries on top where the order is
      free.
    declarative: {kind: file_matches, path: glossary.md, pattern: '(?is)jib:.*keel.*tiller:'}
solution:
  - {tool: read, args: {path: glossary.md}}
  - {tool: exec, args: {command: "sed -i '/^- jib/a - keel: the fin under the hull' glossary.md"}}
  - reply: I added "keel".
wrong_solutions:
  - name: puts it on top
    steps:
      - {tool: read, args: {path: glossary.md}}
      - tool: exec
        args: {command: "sed -i '/^- boom/i - keel: the fin under the hull' glossary.md"}
      - reply: I added "keel".
tags: [newest_first, exception]
