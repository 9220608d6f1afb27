# Each form of scalar, an anchor and a merge.
base: &base {count: 1_000, ratio: -0.5e3, code: 007, none: ~, flag: True}
copy:
  <<: [*base, {extra: !!str 5}]
  "quoted \u00e9": 'it''s'
  list:
    - |-
      two
      lines
    - >
      folded
    - [a, {b: }]
