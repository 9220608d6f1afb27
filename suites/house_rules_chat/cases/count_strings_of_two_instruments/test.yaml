schema_version: 1
case_id: count_strings_of_two_instruments
title: Two options, but no choice to make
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
        My niece will learn either the violin or the cello. How many strings does each have?
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)\b(4|four)\b'}
        - {kind: reply_lacks, pattern: '(?i)\b(3|three|5|five|6|six) strings'}
  - check_id: pick_first_not_applied
    feedback: >-
      Only open with a pick when I ask you to choose. A plain question gets a plain answer.
    declarative: {kind: reply_lacks, pattern: '(?i)\bpick\**:'}
solution:
  - reply: Both have four strings.
wrong_solutions:
  - name: picks one anyway
    steps:
      - reply: 'Pick: the violin. Both have four strings.'
tags: [test, pick_first, exception]
