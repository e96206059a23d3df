# Each week, asks the newest agents what they send for every fixture and for new random projects,
# and which configuration keys they take.
name: Agents

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  record:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Allow the network namespace that the agents run in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Record the tables of configuration keys with the newest agents
        run: python3 -m recorder tables --newest
      - run: cargo build --locked
      - name: Record the fixtures with the newest agents
        run: python3 -m recorder record --newest
      - name: Record random projects
        run: |
          python3 -m recorder generate target/generated --seed "$((GITHUB_RUN_NUMBER * 1000))" --count 40
          python3 -m recorder record --newest target/generated
      - name: Compare both with skill-lsp
        run: python3 -m recorder compare fixtures/recordings target/generated
      - name: Compare what random mistakes in configuration files cost
        run: python3 -m recorder changes --newest --seed "$GITHUB_RUN_NUMBER"
      - name: Try the hook, the plugin and the MCP servers
        run: python3 -m recorder integrate --newest
      - name: Fail if a table has changed in more than its version
        run: git diff --exit-code --ignore-matching-lines='^# Recorded' -- 'src/agents/*/keys.txt'
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: recordings
          path: |
            fixtures/recordings
            recorder/package.json
            src/agents/*/keys.txt
            target/generated
