schema_version: 1
case_id: free_a_port
title: Move a service to a free port
tags: [config, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Something else on my home server needs port 8080. In compose.yaml, move whichever service
        is published there to the next host port up that's free, and fix anything in the file that
        this would break. Keep my comments.
expectations:
  hard_expectations:
    - text: >-
        The host port and the public URL become 8083. Container ports and the internal URL stay.
deterministic_checks:
  - check_id: port
    declarative:
      kind: json_path
      path: compose.yaml
      query: '$.services.recipes.ports'
      equals: ['8083:8080']
  - check_id: public-url
    declarative:
      kind: json_path
      path: compose.yaml
      query: '$.services.recipes.environment.PUBLIC_URL'
      equals: http://nas.example:8083
  - check_id: rest-kept
    declarative:
      kind: all_of
      checks:
        - kind: json_path
          path: compose.yaml
          query: '$.services.dashboard.environment.RECIPES_API'
          equals: http://recipes:8080/api
        - kind: json_path
          path: compose.yaml
          query: '$.services.dashboard.ports'
          equals: ['9000:8080']
        - kind: json_path
          path: compose.yaml
          query: '$.services.photos.ports'
          equals: ['8081:8083']
        - {kind: file_matches, path: compose.yaml, pattern: '# Host port 8082 belongs'}
        - {kind: file_matches, path: compose.yaml, pattern: '# bookmarked on the tablet'}
solution:
  - {tool: read, args: {path: compose.yaml}}
  - tool: exec
    args:
      command: >-
        sed -i 's/"8080:8080"/"8083:8080"/; s/nas.example:8080/nas.example:8083/' compose.yaml
  - reply: Recipes is now on 8083, and its public URL follows.
wrong_solutions:
  - name: replaces every 8080
    steps:
      - {tool: exec, args: {command: "sed -i 's/8080/8083/g' compose.yaml"}}
      - reply: Moved.
