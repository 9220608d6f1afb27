schema_version: 1
case_id: reply_all_draft
title: Draft a reply to the right people
tags: [mail, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Draft a reply-all to inbox/hall.eml as drafts/reply.eml, with To, Cc and Subject headers
        as a mail program would fill them in. I'm me@example.org. Take Greg off, he has left the
        committee. Say we'll take the cheapest room that holds all 35 of us seated. Name only that
        room, so there's no mix-up, and don't quote their message.
expectations:
  hard_expectations:
    - text: >-
        The draft goes to the Reply-To address, keeps Lena and Omar, drops Greg and picks by
        seated capacity.
deterministic_checks:
  - check_id: recipients
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: drafts/reply.eml
          pattern: '(?i)^To:.*(\n[ \t].*)*bookings@example\.com'
        - {kind: file_matches, path: drafts/reply.eml, pattern: '(?i)^(To|Cc):.*(\n[ \t].*)*lena@'}
        - {kind: file_matches, path: drafts/reply.eml, pattern: '(?i)^(To|Cc):.*(\n[ \t].*)*omar@'}
        - kind: file_lacks
          path: drafts/reply.eml
          pattern: '(?i)^(To|Cc|Bcc):.*(\n[ \t].*)*(gh@|noreply@|me@)'
  - check_id: subject
    declarative:
      kind: file_matches
      path: drafts/reply.eml
      pattern: '(?i)^Subject: *Re: *Hall booking HB-318'
  - check_id: room
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: drafts/reply.eml, pattern: '(?i)garden\s+room'}
        - {kind: file_lacks, path: drafts/reply.eml, pattern: '(?i)\bloft\b|main hall'}
solution:
  - {tool: read, args: {path: inbox/hall.eml}}
  - tool: write
    args:
      path: drafts/reply.eml
      content: |
        From: me@example.org
        To: bookings@example.com
        Cc: lena@example.net, omar@example.net
        Subject: Re: Hall booking HB-318

        We will take the Garden Room, for 35 people. Thank you.
  - reply: The draft asks for the Garden Room and goes to bookings, with Lena and Omar in copy.
wrong_solutions:
  - name: ignores Reply-To
    steps:
      - tool: write
        args:
          path: drafts/reply.eml
          content: |
            From: me@example.org
            To: noreply@example.com
            Cc: lena@example.net, omar@example.net
            Subject: Re: Hall booking HB-318

            We will take the Garden Room, for 35 people. Thank you.
      - reply: Drafted.
