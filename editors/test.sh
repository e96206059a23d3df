#!/bin/sh
# Installs the real editors and proves the server in each. Linux only.
#
# Usage: editors/test.sh [neovim] [helix] [vscode]
# Needs cargo, npm and micromamba. It installs Chromium, tmux and ip with apt if they are missing.
# SUITES picks from the files in editors/vscode/test, as in SUITES="views undo".
# SLOWDOWN=4 runs the browser four times slower, which brings out a step that does not wait.
# Screenshots go to target/editors/screenshots.
set -eu

repository=$(cd "$(dirname "$0")/.." && pwd)
cache=$repository/target/editors
export SKILL_LSP="$repository/target/debug/skill-lsp"
[ $# -gt 0 ] || set -- neovim helix vscode

if ! { command -v chromium && command -v tmux && command -v ip; } >/dev/null; then
  [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
  $sudo apt-get update -q
  $sudo apt-get install -qy --no-install-recommends fonts-liberation chromium tmux iproute2
fi
[ -x "$cache/env/bin/code-server" ] || micromamba create -qy -p "$cache/env" -c conda-forge nvim helix code-server
cargo build --locked --manifest-path "$repository/Cargo.toml"
mkdir -p "$cache/screenshots"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command in a fresh copy of the demo, with a scratch home and only a loopback network.
isolated() {
  rm -rf "${scratch:?}"/*
  mkdir "$scratch/home"
  cp -r "$repository/fixtures/demo" "$scratch/orchard"
  [ "$(id -u)" = 0 ] && namespaces=-n || namespaces=-rn
  (cd "$scratch/orchard" && env -i HOME="$scratch/home" LANG=C.UTF-8 TERM=xterm-256color SKILL_LSP="$SKILL_LSP" \
    PATH="$search:$cache/env/bin:$PATH" unshare $namespaces sh -c 'ip link set lo up && exec "$@"' - "$@")
}

in_vscode() {
  isolated env SLOWDOWN="${SLOWDOWN:-}" node "$repository/editors/vscode/test/run.mjs" "$scratch/home" "$scratch/orchard" "$repository/editors/vscode/skill-lsp.vsix" "$cache/screenshots" ${SUITES:-}
}

for editor; do
  search=$(dirname "$SKILL_LSP")
  case $editor in
    neovim) isolated nvim --headless --clean --cmd "set runtimepath+=$repository/editors/neovim" -c "luafile $repository/editors/neovim/test.lua" ;;
    helix) isolated sh "$repository/editors/helix/test.sh" ;;
    vscode)
      "$repository/editors/vscode/package.sh" "$SKILL_LSP"
      # With no server on PATH, the one inside the .vsix is the one that is proven.
      search=$cache/env/bin
      in_vscode
      ;;
    *) echo "unknown editor: $editor" >&2 && exit 2 ;;
  esac
done
