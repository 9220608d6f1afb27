# Guards an OpenClaw agent on every pull request. Save it as .github/workflows/agent.yml.
#
# It needs the repository variables CLAWLAB_GIT (clawlab's git address) and CLAWLAB_REV (a commit of
# it), the secret OPENROUTER_API_KEY, and ci/recording and ci/baseline.json in the repository.
name: agent

# Never pull_request_target: it would run a fork's files with your secrets.
on: pull_request

permissions:
  contents: read

concurrency:
  group: agent-${{ github.ref }}
  cancel-in-progress: true

env:
  SUITE: my_suite
  RUN_PROFILE: default
  MAX_COST_USD: "2"

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          path: change
          persist-credentials: false

      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          persist-credentials: false

      # A pull request must not decide where the key goes. Its baseline is ignored as well.
      - name: Take the endpoints from the base branch
        run: |
          rm -f change/.env change/configs/endpoints.yaml
          rm -rf change/outputs
          if [ -f base/configs/endpoints.yaml ]; then
            cp base/configs/endpoints.yaml change/configs/
          fi

      - uses: actions/cache@v4
        id: cache
        with:
          path: ~/.cargo/bin/clawlab
          key: clawlab-${{ runner.os }}-${{ runner.arch }}-${{ vars.CLAWLAB_REV }}

      - name: Install clawlab
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          CLAWLAB_GIT: ${{ vars.CLAWLAB_GIT }}
          CLAWLAB_REV: ${{ vars.CLAWLAB_REV }}
        run: cargo install --locked --git "$CLAWLAB_GIT" --rev "$CLAWLAB_REV" clawlab

      - name: Replay the recording
        id: replay
        working-directory: change
        run: |
          status=0
          clawlab run-eval --suite "$SUITE" --run-profile "$RUN_PROFILE" --network none \
            --replay ci/recording --baseline ../base/ci/baseline.json \
            --save-baseline "$RUNNER_TEMP/scores.json" --markdown "$GITHUB_STEP_SUMMARY" \
            --output json > "$RUNNER_TEMP/replay.json" || status=$?
          if [ "$status" = 3 ] && jq -e 'any(.faults[]; .code == "stale_recording")' "$RUNNER_TEMP/replay.json"; then
            echo "stale=true" >> "$GITHUB_OUTPUT"
          else
            exit "$status"
          fi

      - name: Refuse a stale recording from a fork
        if: steps.replay.outputs.stale == 'true' && github.event.pull_request.head.repo.full_name != github.repository
        run: |
          echo "::error::The recording is stale, and forks get no key. Record it again with --record ci/recording."
          exit 3

      - name: Run live, since the recording is stale
        if: steps.replay.outputs.stale == 'true' && github.event.pull_request.head.repo.full_name == github.repository
        working-directory: change
        env:
          OPENROUTER_API_KEY: ${{ secrets.OPENROUTER_API_KEY }}
        run: |
          clawlab run-eval --suite "$SUITE" --run-profile "$RUN_PROFILE" --network none \
            --max-cost "$MAX_COST_USD" --baseline ../base/ci/baseline.json \
            --save-baseline "$RUNNER_TEMP/scores.json" --markdown "$GITHUB_STEP_SUMMARY"

      # Scores only: outputs/ and the HTML report hold whole conversations.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: scores
          path: ${{ runner.temp }}/scores.json
          if-no-files-found: ignore
