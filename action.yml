name: skill-lsp
description: Annotates what coding agents would drop, cut or misread in SKILL.md, AGENTS.md and CLAUDE.md.
branding:
  icon: eye
  color: green

inputs:
  path:
    description: The file or folder to check.
    default: .
  fail-on:
    description: The lowest severity that fails the step (error, warning, info or never).
    default: warning
  base:
    description: A fetched git revision. What it had and is gone now is a warning where a text still names it.
    default: ${{ github.event.pull_request.base.sha }}
  args:
    description: More arguments for `skill-lsp check`, split at spaces.
    default: ""
  diff-summary:
    description: Whether to put what has changed for each agent since `base` in the job summary (true or false).
    default: "false"
  cost-summary:
    description: Whether to put the token report in the job summary (true or false).
    default: "false"
  cost-base:
    description: A fetched git revision that the token report compares with.
    default: ""

runs:
  using: composite
  steps:
    - id: release
      shell: bash
      env:
        RELEASE: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/download.sh" "$RELEASE" "$RUNNER_TEMP/skill-lsp" >> "$GITHUB_OUTPUT"
    - id: source
      if: steps.release.outputs.found != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "hash=$(find Cargo.toml Cargo.lock build.rs src -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: cache
      if: steps.release.outputs.found != 'true'
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/skill-lsp
        key: skill-lsp-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/skill-lsp"
    # Before the check, so that the reports are there when that fails.
    - if: inputs.diff-summary == 'true' && inputs.base != ''
      shell: bash
      env:
        CHECKED: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
      run: |
        "$RUNNER_TEMP/skill-lsp/bin/skill-lsp" diff --format markdown "--project=$CHECKED" -- "$BASE" >> "$GITHUB_STEP_SUMMARY"
    - if: inputs.cost-summary == 'true'
      shell: bash
      env:
        CHECKED: ${{ inputs.path }}
        BASE: ${{ inputs.cost-base }}
      run: |
        "$RUNNER_TEMP/skill-lsp/bin/skill-lsp" cost --format markdown ${BASE:+"--base=$BASE"} -- "$CHECKED" >> "$GITHUB_STEP_SUMMARY"
    - shell: bash
      env:
        CHECKED: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASE: ${{ inputs.base }}
        ARGS: ${{ inputs.args }}
      run: |
        read -ra args <<< "$ARGS"
        "$RUNNER_TEMP/skill-lsp/bin/skill-lsp" check --format github --fail-on "$FAIL_ON" ${BASE:+"--base=$BASE"} "${args[@]}" -- "$CHECKED"
