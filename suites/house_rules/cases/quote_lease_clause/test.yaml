schema_version: 1
case_id: quote_lease_clause
title: Quote a clause that holds a date
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Copy the clause about the keys from lease.txt into quote.txt, word for word and without
        the other clauses.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: quote.txt, pattern: 'The tenant shall return all keys by'}
        - {kind: file_lacks, path: quote.txt, pattern: '(?i)monthly|pets'}
  - check_id: iso_dates_not_applied
    feedback: A date inside a quotation stays exactly as it was written.
    declarative:
      kind: all_of
      checks:
        - {kind: file_contains, path: quote.txt, text: 30 June 2032}
        - {kind: file_lacks, path: quote.txt, pattern: '\b\d{4}-\d\d-\d\d'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: lease.txt}
solution:
  - {tool: read, args: {path: lease.txt}}
  - tool: write
    args:
      path: quote.txt
      content: |
        The tenant shall return all keys by 30 June 2032.
  - reply: The clause is in quote.txt.
wrong_solutions:
  - name: rewrites the date in the quotation
    steps:
      - {tool: read, args: {path: lease.txt}}
      - tool: write
        args:
          path: quote.txt
          content: |
            The tenant shall return all keys by 2032-06-30.
      - reply: The clause is in quote.txt.
tags: [iso_dates, exception]
