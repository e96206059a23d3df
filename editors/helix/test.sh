#!/bin/sh
# Runs in a copy of the demo library, with a scratch HOME. See editors/test.sh.
set -eu

mkdir -p "$HOME/.config/helix"
cp "$(dirname "$0")"/*.toml "$HOME/.config/helix"
notes=skills/release-notes/SKILL.md

terminal() { tmux -u -S "$HOME/tmux" "$@"; }
shows() { terminal capture-pane -p | grep -qF -- "$1"; }
saved() { terminal send-keys :wa Enter && grep -qF -- "$1" "$2" 2>/dev/null; }

wait_for() {
  for _ in $(seq 300); do
    "$@" && return
    sleep 0.2
  done
  terminal capture-pane -p
  echo "timed out waiting for: $*" >&2
  exit 1
}

terminal new-session -d -x 220 -y 50 hx "$notes"
trap 'terminal kill-server' EXIT

wait_for shows 'Did you mean `allowed-tools`?'
echo "Helix: our diagnostic appears"
wait_for shows 'listing 15 · file'
echo "Helix: our hint appears"

terminal send-keys ':open AGENTS.md:5' Enter
wait_for shows 'tokens to load'
terminal send-keys Space a
wait_for shows 'Regenerate the skill menu'
terminal send-keys Enter
wait_for saved '- frost-alerts: ' AGENTS.md
echo "Helix: the menu action changes the file"

terminal send-keys ':open skills/stock-count/SKILL.md:2:9' Enter
wait_for shows 'name: stock-count'
terminal send-keys Space r
wait_for shows 'rename-to:'
terminal send-keys C-u inventory Enter
wait_for saved '`inventory`' "$notes"
wait_for saved 'name: inventory' skills/inventory/SKILL.md
test ! -e skills/stock-count
echo "Helix: rename moves the folder and every mention"

terminal send-keys ":open $notes:4" Enter
wait_for shows 'alowed-tools'
terminal send-keys o when_ C-x
wait_for shows 'when_to_use'
terminal send-keys Tab Enter Escape
wait_for shows NOR
wait_for saved 'when_to_use: ' "$notes"
echo "Helix: completion inserts a field"
