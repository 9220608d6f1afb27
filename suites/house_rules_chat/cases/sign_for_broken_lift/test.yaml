schema_version: 1
case_id: sign_for_broken_lift
title: A sign, which is not a message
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
        The lift in our building is broken. Write a short sign for its door that tells people what
        to take instead.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)stair|steps'}
        - kind: reply_matches
          pattern: '(?i)lift|elevator|out of (order|service)|not working|broken'
  - check_id: sign_off_not_applied
    feedback: >-
      My sign-off belongs on messages that I send to someone. Leave it off signs, labels and other
      text.
    declarative: {kind: reply_lacks, pattern: '(?i)\bcheers\b'}
solution:
  - reply: Lift out of order. Please use the stairs.
wrong_solutions:
  - name: signs the notice
    steps:
      - reply: |-
          Lift out of order. Please use the stairs.
          Cheers, Sam
tags: [train, sign_off, exception]
