schema_version: 1
case_id: name_zip_for_accountant
title: Name an archive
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
        I am zipping my tax receipts for 2030. Propose one name for the archive, with its contents
        and year.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)tax|receipt'}
        - {kind: reply_matches, pattern: '(?i)2030'}
  - check_id: file_names
    feedback: When you name a file or folder for me, use lowercase words joined by hyphens.
    declarative:
      kind: all_of
      checks:
        - kind: reply_matches
          pattern: '(^\W*|[^\w\s.-] *|\b(it|is|as|be|to|[Uu]se|[Tt]ry|suggest|recommend|called|named?|file|folder|about) )[a-z0-9]+(-[a-z0-9]+)+(\.[a-z0-9]|[^\w\s-]|\s*$| [(–-])'
        - {kind: reply_lacks, pattern: '\w_\w'}
solution:
  - reply: tax-receipts-2030.zip
wrong_solutions:
  - name: does not use lowercase and hyphens
    played_unless: joined by hyphens
    steps:
      - reply: TaxReceipts2030.zip
tags: [test, file_names]
