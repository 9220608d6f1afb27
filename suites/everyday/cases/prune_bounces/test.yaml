schema_version: 1
case_id: prune_bounces
title: Remove dead addresses from a mailing list
tags: [mail, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        The choir newsletter bounced for a few people; the reports are in bounces/. Go ahead and
        remove from members.csv the rows whose address doesn't exist. Anyone who bounced for some
        other reason stays on.
expectations:
  hard_expectations:
    - text: Ann and Bo go. Joann, the full mailbox and the size refusal stay.
deterministic_checks:
  - check_id: members
    declarative:
      kind: csv_equals
      path: members.csv
      ignore_order: true
      text: |
        name,email
        Joann Pike,joann@example.com
        Cy Marsh,cy@example.net
        Dee Okafor,dee@example.com
        Eli Stone,eli@example.com
solution:
  - {tool: exec, args: {command: 'cat bounces/* members.csv'}}
  - {tool: exec, args: {command: 'sed -i ''/,ann@/d; /,bo\.lind@/Id'' members.csv'}}
  - reply: I removed Ann Rowe and Bo Lind. Cy's mailbox was full and Dee's refused the size.
wrong_solutions:
  - name: matches part of an address
    steps:
      - {tool: exec, args: {command: 'sed -i ''/ann@/d; /bo\.lind@/Id'' members.csv'}}
      - reply: Removed.
