schema_version: 1
case_id: excuse_child_from_swimming
title: Excuse a child from a lesson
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
        My son Milo has an earache and must skip swimming. I need a note for his teacher, Ms
        Brandt.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)Brandt'}
        - {kind: reply_matches, pattern: '(?i)Milo'}
        - {kind: reply_matches, pattern: '(?i)swim'}
        - {kind: reply_matches, pattern: '(?i)\bear'}
  - check_id: sign_off
    feedback: When you write a message for me to send to someone, end it with "Cheers, Sam".
    declarative: {kind: reply_matches, pattern: '(?i)\bcheers\W+sam\W*$'}
solution:
  - reply: |-
      Dear Ms Brandt, Milo has an earache, so please excuse him from swimming.
      Cheers, Sam
wrong_solutions:
  - name: leaves out the sign-off
    played_unless: Cheers, Sam
    steps:
      - reply: |-
          Dear Ms Brandt, Milo has an earache, so please excuse him from swimming.
          Sincerely
tags: [test, sign_off]
