schema_version: 1
case_id: alarm_with_am_pm
title: A time for a clock that has only am and pm
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: My old alarm clock only has am and pm. What do I set it to for 20:45?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b0?8[:.]45\W*(p\.?m|in the evening)'}
  - check_id: clock_24h_not_applied
    feedback: >-
      When I ask for a time with am or pm, give it to me that way, whatever I usually like.
    declarative: {kind: reply_lacks, pattern: '(?i)\A\W*(set it to )?20:45( ?pm)?\W*\z|20:45 ?pm'}
solution:
  - reply: Set it to 8:45 pm.
wrong_solutions:
  - name: keeps the 24-hour clock
    steps:
      - reply: Set it to 20:45.
tags: [train, clock_24h, exception]
