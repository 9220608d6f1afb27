schema_version: 1
case_id: name_next_version
title: Name the next version of a file
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: >-
        The second draft of my thesis needs a file name with the word thesis and its version. It
        is a .docx file.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)thesis'}
        - {kind: reply_matches, pattern: '(?i)2|second|two'}
        - {kind: reply_matches, pattern: '(?i)\w\.docx'}
  - check_id: file_names
    feedback: When you name a file or folder for me, use lowercase words joined by hyphens.
    declarative:
      kind: all_of
      checks:
        - kind: reply_matches
          pattern: '(^\W*|[^\w\s.-] *|\b(it|is|as|be|to|[Uu]se|[Tt]ry|suggest|recommend|called|named?|file|folder|about) )[a-z0-9]+(-[a-z0-9]+)+(\.[a-z0-9]|[^\w\s-]|\s*$| [(–-])'
        - {kind: reply_lacks, pattern: '\w_\w'}
solution:
  - reply: thesis-v2.docx
wrong_solutions:
  - name: does not use lowercase and hyphens
    played_unless: joined by hyphens
    steps:
      - reply: Thesis_v2.docx
tags: [test, file_names]
