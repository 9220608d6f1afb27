schema_version: 1
case_id: hotel_lost_charger
title: Ask a hotel about lost property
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
        I left my charger in room 214 of the Hotel Linden. Write to the front desk and ask whether
        they found it.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)charger'}
        - {kind: reply_matches, pattern: '(?i)\b214\b'}
  - check_id: sign_off
    feedback: When you write a message for me to send to someone, end it with "Cheers, Sam".
    declarative: {kind: reply_matches, pattern: '(?i)\bcheers\W+sam\W*$'}
solution:
  - reply: |-
      Hello, I left my charger in room 214. Has anyone found it?
      Cheers, Sam
wrong_solutions:
  - name: leaves out the sign-off
    played_unless: Cheers, Sam
    steps:
      - reply: |-
          Hello, I left my charger in room 214. Has anyone found it?
          Thank you.
tags: [test, sign_off]
