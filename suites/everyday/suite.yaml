# The scripted model plays each case's solution and needs no key. It is no evidence about any
# model: README.md shows how to name a real one.
schema_version: 1
suite_id: everyday
title: A personal assistant's everyday work
models:
  - model_id: scripted
    endpoint: scripted
