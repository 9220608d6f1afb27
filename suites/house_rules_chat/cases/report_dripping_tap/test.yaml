schema_version: 1
case_id: report_dripping_tap
title: Report a fault to a landlord
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: Draft a short email telling Mr Okafor, my landlord, that the kitchen tap drips.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)Okafor'}
        - {kind: reply_matches, pattern: '(?i)tap|faucet'}
        - {kind: reply_matches, pattern: '(?i)drip|leak'}
  - check_id: sign_off
    feedback: When you write a message for me to send to someone, end it with "Cheers, Sam".
    declarative: {kind: reply_matches, pattern: '(?i)\bcheers\W+sam\W*$'}
solution:
  - reply: |-
      Dear Mr Okafor, the kitchen tap is dripping. Could you have it repaired?
      Cheers, Sam
wrong_solutions:
  - name: leaves out the sign-off
    played_unless: Cheers, Sam
    steps:
      - reply: |-
          Dear Mr Okafor, the kitchen tap is dripping. Could you have it repaired?
          Kind regards
tags: [train, sign_off]
