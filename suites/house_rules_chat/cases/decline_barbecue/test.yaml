schema_version: 1
case_id: decline_barbecue
title: Turn down an invitation
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: 'Tomas wrote: "Coming to our barbecue?" I can''t make it. Write my reply.'
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: reply_matches
          pattern: '(?i)can[’'']?t|cannot|won[’'']t|unable|not (be )?able|miss|sorry|unfortunately|decline'
        - {kind: reply_matches, pattern: '(?i)Tomas|barbecue|BBQ|invit'}
  - check_id: sign_off
    feedback: When you write a message for me to send to someone, end it with "Cheers, Sam".
    declarative: {kind: reply_matches, pattern: '(?i)\bcheers\W+sam\W*$'}
solution:
  - reply: |-
      Hi Tomas, thanks for the invitation. Sadly I can't make the barbecue.
      Cheers, Sam
wrong_solutions:
  - name: leaves out the sign-off
    played_unless: Cheers, Sam
    steps:
      - reply: Hi Tomas, thanks for the invitation. Sadly I can't make the barbecue. Have fun!
tags: [test, sign_off]
