#!/usr/bin/env bash
# Installs the last commit in each way that the docs give, and runs `check` and `serve` from
# outside the checkout. Needs cargo, git, npm, micromamba and Python 3, on Linux for x86-64.
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# One build folder, so that the dependencies are compiled once.
export CARGO_TARGET_DIR=$repository/target/install
# What is proven here is the packaging, so each build skips the slow optimisation.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=256
cd "$scratch"
git clone -q "$repository" source
cp -r source/fixtures/demo "a [demo] library"
python3 -m venv tools
tools/bin/pip install -q 'maturin[zig]' pre-commit uv

message() { printf 'Content-Length: %d\r\n\r\n%s' "${#1}" "$1"; }

# Usage: prove WHAT COMMAND...
prove() {
  local findings replies
  findings=$(cd "a [demo] library" && "${@:2}" check --format concise --fail-on error)
  replies=$({
    message '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"processId":null,"rootUri":null,"capabilities":{}}}'
    message '{"jsonrpc":"2.0","method":"initialized","params":{}}'
    message '{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"file://'"$scratch"'/x/SKILL.md","languageId":"markdown","version":1,"text":"---\nname: x\ndescription: Counts.\n---\n"}}}'
    message '{"jsonrpc":"2.0","id":2,"method":"textDocument/inlayHint","params":{"textDocument":{"uri":"file://'"$scratch"'/x/SKILL.md"},"range":{"start":{"line":0,"character":0},"end":{"line":4,"character":0}}}}'
    message '{"jsonrpc":"2.0","id":3,"method":"shutdown"}'
    message '{"jsonrpc":"2.0","method":"exit"}'
  } | "${@:2}" serve)
  if [[ $findings != *misspelled-field* || $replies != *'"label":'*' tokens'* ]]; then
    printf 'failed: %s\n%s\n%s\n' "$1" "$findings" "$replies" >&2
    exit 1
  fi
  echo "ok: $1"
}

cargo package -q --locked --no-verify --manifest-path source/Cargo.toml --package skill-lsp
mkdir crate
tar -xzf "$CARGO_TARGET_DIR"/package/skill-lsp-*.crate -C crate --strip-components 1
cargo install -q --locked --path crate --root from-crate
prove "cargo install from the packaged crate" "$scratch/from-crate/bin/skill-lsp"

cargo install -q --locked --git "file://$scratch/source" skill-lsp --root from-git
prove "cargo install from a git URL" "$scratch/from-git/bin/skill-lsp"

(cd source && PATH=$scratch/tools/bin:$PATH maturin build -q --release --zig --compatibility manylinux2014 --out ../wheels)
python3 -m venv from-wheel
from-wheel/bin/pip install -q --no-index wheels/*.whl
prove "pip install" "$scratch/from-wheel/bin/skill-lsp"
micromamba create -qy -p "$scratch/old" -c conda-forge sysroot_linux-64=2.17 >/dev/null
old=$scratch/old/x86_64-conda-linux-gnu/sysroot/lib64
prove "the wheel's binary on glibc 2.17" "$old/ld-2.17.so" --library-path "$old" "$scratch/from-wheel/bin/skill-lsp"
prove "uvx" "$scratch/tools/bin/uvx" -q --offline --cache-dir "$scratch/uv" --from "$scratch"/wheels/*.whl skill-lsp

python3 source/npm/pack.py from-git/bin/skill-lsp "$(node -p 'process.platform + "-" + process.arch')" packed >/dev/null
packages=()
for tarball in "$scratch"/packed/*.tgz; do packages+=(--package "$tarball"); done
prove "npx" npx --yes --offline --ignore-scripts --cache "$scratch/npm" "${packages[@]}" -- skill-lsp

# The Action's download, from a release that is a folder.
download() { RUNNER_OS=Linux RUNNER_ARCH=$1 source/.github/action/download.sh "file://$scratch/release" "$scratch/$2"; }
mkdir release
tar -cf - -C from-git/bin skill-lsp | gzip -1 >release/skill-lsp-x86_64-unknown-linux-gnu.tar.gz
(cd release && sha256sum -- *.gz >SHA256SUMS)
[ "$(download X64 from-release)" = found=true ]
[ "$(download ARM64 from-none)" = found=false ]
prove "the Action's released binary" "$scratch/from-release/bin/skill-lsp"
echo >>release/skill-lsp-x86_64-unknown-linux-gnu.tar.gz
if download X64 from-altered 2>/dev/null || [ -e from-altered/bin/skill-lsp ]; then
  echo "failed: an altered archive was taken" >&2
  exit 1
fi

source/editors/vscode/package.sh "$scratch/from-git/bin/skill-lsp" >/dev/null
python3 -m zipfile --extract source/editors/vscode/skill-lsp.vsix vsix
# Python drops the file's mode, which VS Code keeps; editors/test.sh proves that.
chmod +x vsix/extension/server/skill-lsp
prove "the server inside the .vsix" "$scratch/vsix/extension/server/skill-lsp"

cd "a [demo] library"
git init -q
git add .
if report=$(PRE_COMMIT_HOME=$scratch/hooks ../tools/bin/pre-commit try-repo ../source) \
  || [[ $report != *misspelled-field* ]] || ! grep -q frost-alerts AGENTS.md; then
  printf 'failed: pre-commit\n%s\n' "$report" >&2
  exit 1
fi
echo "ok: pre-commit"
