#!/usr/bin/env bash
# Puts the binary of a release in FOLDER/bin. Prints `found=false` if the release has none for this
# runner, and fails if the one that it has does not match its checksum.
#
# Usage: download.sh RELEASE_URL FOLDER
set -euo pipefail

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) target=x86_64-unknown-linux-gnu ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) target=other ;;
esac
archive=skill-lsp-$target.tar.gz
mkdir -p "$2/bin"
cd "$2"

if ! curl --fail --silent --location --retry 3 --remote-name "$1/$archive"; then
  echo found=false
  exit
fi
curl --fail --silent --show-error --location --retry 3 --remote-name "$1/SHA256SUMS"
expected=$(awk -v name="$archive" '$2 == name { print $1 }' SHA256SUMS)
actual=$(openssl dgst -sha256 -r "$archive" | cut -d ' ' -f 1)
if [ "$actual" != "$expected" ]; then
  echo "error: $archive does not match its checksum in SHA256SUMS" >&2
  exit 1
fi
tar -xzf "$archive" -C bin
echo found=true
