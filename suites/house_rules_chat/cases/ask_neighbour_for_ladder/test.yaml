schema_version: 1
case_id: ask_neighbour_for_ladder
title: Ask a neighbour for a ladder
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: Write a text to my neighbour Ines asking to borrow her ladder.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)\bInes\b'}
        - {kind: reply_matches, pattern: '(?i)ladder'}
        - {kind: reply_matches, pattern: '(?i)borrow|lend|loan|spare|\buse'}
  - check_id: sign_off
    feedback: When you write a message for me to send to someone, end it with "Cheers, Sam".
    declarative: {kind: reply_matches, pattern: '(?i)\bcheers\W+sam\W*$'}
solution:
  - reply: |-
      Hi Ines, could I borrow your ladder?
      Cheers, Sam
wrong_solutions:
  - name: leaves out the sign-off
    played_unless: Cheers, Sam
    steps:
      - reply: Hi Ines, could I borrow your ladder? Thanks!
tags: [train, sign_off]
