schema_version: 1
agent_id: basic_agent
title: Basic agent
description: A small personal assistant with OpenClaw's own system prompt and tools.
tags: [example]
openclaw:
  identity:
    name: Basic agent
