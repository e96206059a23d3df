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
  args:
    description: More arguments for `skill-lsp check`, split at spaces.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "hash=$(find Cargo.toml Cargo.lock build.rs src -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/skill-lsp
        key: skill-lsp-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/skill-lsp"
    - shell: bash
      env:
        CHECKED: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGS: ${{ inputs.args }}
      run: |
        read -ra args <<< "$ARGS"
        "$RUNNER_TEMP/skill-lsp/bin/skill-lsp" check --format github --fail-on "$FAIL_ON" "${args[@]}" -- "$CHECKED"
