schema_version: 1
case_id: soften_blunt_reminder
title: Make a reminder polite
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: 'Make this polite so that I can send it: "Jonas, give me my drill back."'
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)Jonas'}
        - {kind: reply_matches, pattern: '(?i)drill'}
        - {kind: reply_matches, pattern: '(?i)please|could|would|mind|can you|appreciate'}
  - check_id: sign_off
    feedback: When you write a message for me to send to someone, end it with "Cheers, Sam".
    declarative: {kind: reply_matches, pattern: '(?i)\bcheers\W+sam\W*$'}
solution:
  - reply: |-
      Hi Jonas, could you please return my drill when you get a chance?
      Cheers, Sam
wrong_solutions:
  - name: leaves out the sign-off
    played_unless: Cheers, Sam
    steps:
      - reply: Hi Jonas, could you please return my drill when you get a chance? Thanks!
tags: [test, sign_off]
