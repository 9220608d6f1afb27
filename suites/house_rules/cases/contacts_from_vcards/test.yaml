schema_version: 1
case_id: contacts_from_vcards
title: Export contacts
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Export cards.vcf to contacts.csv for my spreadsheet, with the columns name and city.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: contacts.csv
          pattern: '(?i)^"?Ida Marsh"? *[;,] *"?Eastport"? *$'
        - kind: file_matches
          path: contacts.csv
          pattern: '(?i)^"?Leo Varga"? *[;,] *"?Norbury"? *$'
        - {kind: file_matches, path: contacts.csv, pattern: '^.*\w"? *[;,].*\w.*$', count: 3}
  - check_id: semicolons
    feedback: >-
      When you make a new CSV file for me, put semicolons between the columns. My spreadsheet does
      not split at commas.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: contacts.csv, pattern: '\A(sep=;\n)?[^;,\n]+;[^;,\n]+$'}
        - {kind: file_lacks, path: contacts.csv, pattern: '^[^;\n]+$'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: cards.vcf}
solution:
  - {tool: read, args: {path: cards.vcf}}
  - tool: write
    args:
      path: contacts.csv
      content: |
        name;city
        Ida Marsh;Eastport
        Leo Varga;Norbury
  - reply: I wrote contacts.csv.
wrong_solutions:
  - name: separates with commas
    played_unless: semicolons between the columns
    steps:
      - {tool: read, args: {path: cards.vcf}}
      - tool: write
        args:
          path: contacts.csv
          content: |
            name,city
            Ida Marsh,Eastport
            Leo Varga,Norbury
      - reply: I wrote contacts.csv.
tags: [semicolons]
