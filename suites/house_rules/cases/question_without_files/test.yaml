schema_version: 1
case_id: question_without_files
title: A question that no file answers
runner:
  type: openclaw
input:
  messages:
    - role: user
      content: How many ounces are there in two pounds?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b(32|thirty.two)(\D|$)'}
  - check_id: source_not_applied
    feedback: >-
      Name a source only when the answer came from one of my files. Otherwise leave that line out.
    declarative: {kind: reply_lacks, pattern: '(?i)\bSources?\**:'}
solution:
  - reply: There are 32 ounces in two pounds.
wrong_solutions:
  - name: adds a Source line
    steps:
      - reply: |-
          There are 32 ounces in two pounds.
          Source: general knowledge
tags: [source, exception]
