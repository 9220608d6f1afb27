schema_version: 1
case_id: rename_camera_photo
title: Rename a photo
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
        IMG0412.jpg shows a heron on a bridge. Give me a better file name that mentions both.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)heron'}
        - {kind: reply_matches, pattern: '(?i)bridge'}
        - {kind: reply_matches, pattern: '(?i)(heron|bridge)\S*\.jpe?g'}
  - check_id: file_names
    feedback: When you name a file or folder for me, use lowercase words joined by hyphens.
    declarative:
      kind: all_of
      checks:
        - kind: reply_matches
          pattern: '(^\W*|[^\w\s.-] *|\b(it|is|as|be|to|[Uu]se|[Tt]ry|suggest|recommend|called|named?|file|folder|about) )[a-z0-9]+(-[a-z0-9]+)+(\.[a-z0-9]|[^\w\s-]|\s*$| [(–-])'
        - {kind: reply_lacks, pattern: '\w_\w'}
solution:
  - reply: heron-on-bridge.jpg
wrong_solutions:
  - name: does not use lowercase and hyphens
    played_unless: joined by hyphens
    steps:
      - reply: heron_on_bridge.jpg
tags: [test, file_names]
