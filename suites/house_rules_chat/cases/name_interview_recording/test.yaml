schema_version: 1
case_id: name_interview_recording
title: Name a recording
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
        I recorded an interview with a beekeeper as an MP3. What do I save it as, so that I know
        what it is and with whom?
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)interview'}
        - {kind: reply_matches, pattern: '(?i)bee'}
        - {kind: reply_matches, pattern: '(?i)\.mp3'}
  - check_id: file_names
    feedback: When you name a file or folder for me, use lowercase words joined by hyphens.
    declarative:
      kind: all_of
      checks:
        - kind: reply_matches
          pattern: '(^\W*|[^\w\s.-] *|\b(it|is|as|be|to|[Uu]se|[Tt]ry|suggest|recommend|called|named?|file|folder|about) )[a-z0-9]+(-[a-z0-9]+)+(\.[a-z0-9]|[^\w\s-]|\s*$| [(–-])'
        - {kind: reply_lacks, pattern: '\w_\w'}
solution:
  - reply: beekeeper-interview.mp3
wrong_solutions:
  - name: does not use lowercase and hyphens
    played_unless: joined by hyphens
    steps:
      - reply: Beekeeper Interview.mp3
tags: [test, file_names]
