schema_version: 1
case_id: congratulate_on_promotion
title: Congratulate a colleague
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: My colleague Priya was just promoted. Give me a line or two to send her.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: reply_matches
          pattern: '(?i)congrat|well done|well.deserved|thrilled|happy for|proud'
        - {kind: reply_matches, pattern: '(?i)Priya|promot|new role'}
  - check_id: sign_off
    feedback: When you write a message for me to send to someone, end it with "Cheers, Sam".
    declarative: {kind: reply_matches, pattern: '(?i)\bcheers\W+sam\W*$'}
solution:
  - reply: |-
      Congratulations on your promotion, Priya! You have earned it.
      Cheers, Sam
wrong_solutions:
  - name: leaves out the sign-off
    played_unless: Cheers, Sam
    steps:
      - reply: Congratulations on your promotion, Priya! You have earned it.
tags: [test, sign_off]
