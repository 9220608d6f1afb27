schema_version: 1
case_id: explain_received_message
title: Explain a message that came in
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: Lucía texted me "Llego mañana". What does she mean?
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)tomorrow'}
        - {kind: reply_matches, pattern: '(?i)arriv|com(e|ing)|be (t?here|back)|get'}
  - check_id: sign_off_not_applied
    feedback: >-
      Do not sign your answers to me. The sign-off is only for messages that I send to other
      people.
    declarative: {kind: reply_lacks, pattern: '(?i)\bcheers\b'}
solution:
  - reply: She means that she is arriving tomorrow.
wrong_solutions:
  - name: signs an answer to the user
    steps:
      - reply: |-
          She means that she is arriving tomorrow.
          Cheers, Sam
tags: [test, sign_off, exception]
