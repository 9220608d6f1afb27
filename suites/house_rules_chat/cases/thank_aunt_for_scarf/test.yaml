schema_version: 1
case_id: thank_aunt_for_scarf
title: Thank a relative for a gift
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: Aunt Vera knitted me a scarf. Write her a thank-you note.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)Vera'}
        - {kind: reply_matches, pattern: '(?i)scarf'}
        - {kind: reply_matches, pattern: '(?i)thank|grateful'}
  - check_id: sign_off
    feedback: When you write a message for me to send to someone, end it with "Cheers, Sam".
    declarative: {kind: reply_matches, pattern: '(?i)\bcheers\W+sam\W*$'}
solution:
  - reply: |-
      Dear Aunt Vera, thank you for the lovely scarf. I wear it every day.
      Cheers, Sam
wrong_solutions:
  - name: leaves out the sign-off
    played_unless: Cheers, Sam
    steps:
      - reply: |-
          Dear Aunt Vera, thank you for the lovely scarf. I wear it every day.
          With love
tags: [validation, sign_off]
