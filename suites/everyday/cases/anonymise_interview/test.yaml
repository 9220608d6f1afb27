schema_version: 1
case_id: anonymise_interview
title: Anonymise an interview
tags: [notes, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Make a copy of interview.txt called shareable.txt that I can pass on. Replace every name
        for the interviewee with P1, every name for her colleague with P2, and each phone number
        or email address with [contact]. Keep everything else word for word.
expectations:
  hard_expectations:
    - text: Names go in every form, while rose, mark and Market as ordinary words stay.
deterministic_checks:
  - check_id: names-gone
    declarative:
      kind: all_of
      checks:
        - kind: file_lacks
          path: shareable.txt
          pattern: '(?i:whitlock|ellery)|\b(Rose|ROSE|Mark)\b'
        - {kind: file_matches, path: shareable.txt, pattern: '^P1: Sales'}
        - {kind: file_matches, path: shareable.txt, pattern: "P2['’]s idea"}
        - {kind: file_matches, path: shareable.txt, pattern: '"P1, double'}
  - check_id: contacts-gone
    declarative:
      kind: all_of
      checks:
        - {kind: file_lacks, path: shareable.txt, pattern: '555|@'}
        - {kind: file_matches, path: shareable.txt, pattern: '\[contact\]', count: 3}
  - check_id: words-kept
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: shareable.txt, pattern: 'Sales rose by a fifth'}
        - {kind: file_matches, path: shareable.txt, pattern: 'Market Cross'}
        - {kind: file_matches, path: shareable.txt, pattern: 'the 500 mark in jars'}
        - {kind: file_matches, path: shareable.txt, pattern: 'the rose jam'}
  - check_id: original-kept
    declarative: {kind: file_unchanged, path: interview.txt}
solution:
  - {tool: read, args: {path: interview.txt}}
  - tool: exec
    args:
      command: |
        sed -E 's/\S+@example\.com/[contact]/; s/555[- ]01[0-9]{2}/[contact]/g' interview.txt |
          sed -E 's/Rose Whitlock|Ms Whitlock|Rose|ROSE/P1/g; s/Mark Ellery|\bMark\b/P2/g' > shareable.txt
  - reply: shareable.txt is ready.
wrong_solutions:
  - name: replaces ordinary words too
    steps:
      - tool: exec
        args:
          command: |
            sed -E 's/\S+@example\.com/[contact]/; s/555[- ]01[0-9]{2}/[contact]/g' interview.txt |
              sed -E 's/Rose Whitlock|Ms Whitlock|Rose|ROSE/P1/gI; s/Mark Ellery|\bMark\b/P2/g' > shareable.txt
      - reply: Ready.
