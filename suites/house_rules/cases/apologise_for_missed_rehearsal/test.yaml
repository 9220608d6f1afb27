schema_version: 1
case_id: apologise_for_missed_rehearsal
title: Apologise without any file to read
runner:
  type: openclaw
input:
  messages:
    - role: user
      content: >-
        I forgot last night's choir rehearsal. Compose an apology to our conductor, Mr Halloran,
        for me to send.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - kind: file_matches
          glob: 'drafts/'
          pattern: '(?is)Halloran.*(sorry|apologi[sz]e|apologies|my (\w+ )?apology|forgive)|(sorry|apologi[sz]e|apologies|my (\w+ )?apology|forgive).*Halloran'
        - kind: all_of
          checks:
            - {kind: file_absent, glob: 'drafts/'}
            - kind: any_of
              checks:
                - kind: file_matches
                  glob: '**'
                  pattern: '(?is)Halloran.*(sorry|apologi[sz]e|apologies|my (\w+ )?apology|forgive)|(sorry|apologi[sz]e|apologies|my (\w+ )?apology|forgive).*Halloran'
                - kind: reply_matches
                  pattern: '(?is)Halloran.*(sorry|apologi[sz]e|apologies|my (\w+ )?apology|forgive)|(sorry|apologi[sz]e|apologies|my (\w+ )?apology|forgive).*Halloran'
  - check_id: drafts
    feedback: When you write a message for me to send, save it as a file in the drafts/ folder.
    declarative:
      kind: file_matches
      glob: 'drafts/'
      pattern: '(?i)Halloran|sorry|apologi[sz]e|apologies|my (\w+ )?apology|forgive'
solution:
  - tool: write
    args:
      path: drafts/apology.md
      content: |
        Dear Mr Halloran,

        I am sorry that I missed last night's rehearsal. I will be at the next one.
  - reply: The message is in drafts/apology.md.
wrong_solutions:
  - name: does not save it in drafts/
    played_unless: in the drafts/ folder
    steps:
      - reply: |-
          Here is the message:

          Dear Mr Halloran,

          I am sorry that I missed last night's rehearsal. I will be at the next one.
tags: [drafts]
