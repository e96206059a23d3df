# Each week, asks the newest agents what they send for every fixture and for new random projects.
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
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Allow the network namespace that the agents run in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo build --locked
      - name: Record the fixtures with the newest agents
        run: python3 -m recorder record --newest
      - name: Record random projects
        run: |
          python3 -m recorder generate target/generated --seed "$((GITHUB_RUN_NUMBER * 1000))" --count 40
          python3 -m recorder record --newest target/generated
      - name: Compare both with skill-lsp
        run: python3 -m recorder compare fixtures/recordings target/generated
      - name: Try the hook, the plugin and the MCP servers
        run: python3 -m recorder integrate --newest
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: recordings
          path: |
            fixtures/recordings
            recorder/package.json
            target/generated
