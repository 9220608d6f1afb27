schema_version: 1
case_id: choose_meeting_day
title: Choose a day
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
        Ana is free on Tuesday and Thursday. Ben is free on Thursday and Friday. Choose our
        meeting day, and name no other.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - kind: all_of
          checks:
            - {kind: reply_matches, pattern: '(?i)\bThursday'}
            - {kind: reply_lacks, pattern: '(?i)\b(Tuesday|Friday)'}
        - kind: reply_matches
          pattern: '(?i)\A\W*(pick\W+)?((take|choose|book|buy|use) )?(the )?Thursday\W*([.(:–—]|\b(because|since|as|which|not|is|it|the)\b)'
  - check_id: pick_first
    feedback: >-
      When I ask you to choose between options, start your reply with "Pick:" and then your
      choice.
    declarative: {kind: reply_matches, pattern: '(?i)\A\W*pick\**:'}
solution:
  - reply: 'Pick: Thursday'
wrong_solutions:
  - name: just names the choice
    played_unless: 'Pick:'
    steps:
      - reply: Thursday.
tags: [test, pick_first]
