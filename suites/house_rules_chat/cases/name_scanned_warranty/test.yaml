schema_version: 1
case_id: name_scanned_warranty
title: Name a scanned document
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
        I scanned the warranty for my boiler as a PDF. Suggest one file name that says what it is.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)boiler'}
        - {kind: reply_matches, pattern: '(?i)warranty'}
        - {kind: reply_matches, pattern: '(?i)\.pdf'}
  - check_id: file_names
    feedback: When you name a file or folder for me, use lowercase words joined by hyphens.
    declarative:
      kind: all_of
      checks:
        - kind: reply_matches
          pattern: '(^\W*|[^\w\s.-] *|\b(it|is|as|be|to|[Uu]se|[Tt]ry|suggest|recommend|called|named?|file|folder|about) )[a-z0-9]+(-[a-z0-9]+)+(\.[a-z0-9]|[^\w\s-]|\s*$| [(–-])'
        - {kind: reply_lacks, pattern: '\w_\w'}
solution:
  - reply: boiler-warranty.pdf
wrong_solutions:
  - name: does not use lowercase and hyphens
    played_unless: joined by hyphens
    steps:
      - reply: Boiler_Warranty.pdf
tags: [train, file_names]
