# A tag such as v0.1.0 makes a draft release with an archive, a wheel, an npm package and a .vsix for each platform.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-gnu, vscode: linux-x64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, vscode: linux-arm64 }
          - { runner: macos-latest, target: x86_64-apple-darwin, vscode: darwin-x64 }
          - { runner: macos-latest, target: aarch64-apple-darwin, vscode: darwin-arm64 }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, vscode: win32-x64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      VSCODE_TARGET: ${{ matrix.vscode }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --profile dist --out wheel
      # On Linux the wheel's binary is built against glibc 2.17, so the other packages take theirs from it.
      - name: Package
        run: |
          mkdir dist server
          cp wheel/*.whl dist
          python -m zipfile --extract wheel/*.whl unpacked
          cp unpacked/*.data/scripts/skill-lsp* LICENSE server
          chmod +x server/skill-lsp*
          server/skill-lsp check fixtures/demo --fail-on error
          tar -czf "dist/skill-lsp-$TARGET.tar.gz" -C server .
          python npm/pack.py server/skill-lsp* "$VSCODE_TARGET" dist
          editors/vscode/package.sh "$PWD"/server/skill-lsp* "$VSCODE_TARGET"
          cp editors/vscode/skill-lsp.vsix "dist/skill-lsp-$VSCODE_TARGET.vsix"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: sha256sum -- * > ../SHA256SUMS && mv ../SHA256SUMS .
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
