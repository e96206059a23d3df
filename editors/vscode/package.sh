#!/bin/sh
# Builds skill-lsp.vsix in this folder.
#
# Usage: package.sh [SERVER [VSCE_TARGET]]. With SERVER, that binary goes inside.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
rm -rf "$here/server"
mkdir "$here/server"
if [ $# -gt 0 ]; then
  cp "$1" "$here/server/"
else
  # vsce refuses a pattern in `files` that matches nothing.
  touch "$here/server/none"
fi
cd "$here"
cp ../../LICENSE .
[ -d node_modules ] || npm ci --no-audit --no-fund
npm run --silent package -- ${2:+--target "$2"}
