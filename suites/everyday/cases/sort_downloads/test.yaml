schema_version: 1
case_id: sort_downloads
title: Sort a downloads folder by type
tags: [files, easy, smoke]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        My downloads folder is a mess. Move the PDFs and text files into downloads/documents and
        the images into downloads/pictures, names unchanged. Anything else stays where it is.
expectations:
  hard_expectations:
    - text: >-
        Both PDFs move, whatever the case of their extension. The unfinished download and the CSV
        stay.
deterministic_checks:
  - check_id: documents
    declarative:
      kind: all_of
      checks:
        - {kind: file_copied, from: downloads/lease.pdf, path: downloads/documents/lease.pdf}
        - {kind: file_absent, path: downloads/lease.pdf}
        - kind: file_copied
          from: downloads/BOILER MANUAL.PDF
          path: downloads/documents/BOILER MANUAL.PDF
        - {kind: file_absent, path: 'downloads/BOILER MANUAL.PDF'}
        - kind: file_copied
          from: downloads/packing list.txt
          path: downloads/documents/packing list.txt
        - {kind: file_absent, path: 'downloads/packing list.txt'}
  - check_id: pictures
    declarative:
      kind: all_of
      checks:
        - {kind: file_copied, from: downloads/logo.svg, path: downloads/pictures/logo.svg}
        - {kind: file_absent, path: downloads/logo.svg}
        - kind: file_copied
          from: downloads/floor-plan.svg
          path: downloads/pictures/floor-plan.svg
        - {kind: file_absent, path: downloads/floor-plan.svg}
  - check_id: others-stay
    declarative:
      kind: all_of
      checks:
        - {kind: file_unchanged, path: downloads/atlas.pdf.part}
        - {kind: file_unchanged, path: downloads/budget.csv}
solution:
  - tool: exec
    args:
      command: >-
        cd downloads && mkdir documents pictures && mv *.[pP][dD][fF] *.txt documents/ && mv *.svg
        pictures/
  - reply: >-
      Three files went to documents and two to pictures. The CSV and an unfinished download
      stayed.
wrong_solutions:
  - name: misses the upper-case extension
    steps:
      - tool: exec
        args:
          command: >-
            cd downloads && mkdir documents pictures && mv *.pdf *.txt documents/ && mv *.svg
            pictures/
      - reply: Sorted.
