#!/bin/sh
# Runs in a copy of the demo library, with a scratch HOME. See editors/test.sh.
set -eu

mkdir -p "$HOME/.config/helix"
cp "$(dirname "$0")"/*.toml "$HOME/.config/helix"
notes=skills/release-notes/SKILL.md

terminal() { tmux -u -S "$HOME/tmux" "$@"; }
shows() { terminal capture-pane -p | grep -qF -- "$1"; }
# Helix asks for hints only in the pause after a key, and at first the server may not be up.
shows_after_a_key() { terminal send-keys Escape && sleep 0.5 && shows "$1"; }
has() { grep -qF -- "$1" "$2" 2>/dev/null; }

wait_for() {
  for _ in $(seq 300); do
    "$@" && return
    sleep 0.2
  done
  terminal capture-pane -p
  echo "timed out waiting for: $*" >&2
  exit 1
}

# Waits for an edit to show, saves once, and waits for the text in a file.
save() {
  wait_for shows "$1"
  terminal send-keys :wa Enter
  wait_for has "$1" "$2"
}

terminal new-session -d -x 220 -y 50 hx "$notes"
trap 'terminal kill-server' EXIT

wait_for shows 'Did you mean `allowed-tools`?'
echo "Helix: our diagnostic appears"
wait_for shows_after_a_key 'listing 15 · file'
echo "Helix: our hint appears"

terminal send-keys Space i
wait_for shows 'Claude Code 2'
shows 'release-notes  '
terminal send-keys Escape
echo "Helix: Space i shows a library's skill as if it were installed"

terminal send-keys ':open AGENTS.md:5' Enter
wait_for shows 'tokens to load'
terminal send-keys Space a
wait_for shows 'Regenerate the skill menu'
terminal send-keys Enter
save '- frost-alerts: ' AGENTS.md
echo "Helix: the menu action changes the file"

terminal send-keys ':open skills/stock-count/SKILL.md:2:9' Enter
wait_for shows 'name: stock-count'
terminal send-keys Space r
wait_for shows 'rename-to:'
terminal send-keys C-u inventory Enter
save 'name: inventory' skills/inventory/SKILL.md
wait_for has '`inventory`' "$notes"
test ! -e skills/stock-count
echo "Helix: rename moves the folder and every mention"

mkdir -p kit/.claude-plugin kit/team src .claude/rules
printf '{"name": "kit",\n"agents": ["./team/picker.md"],\n"version": 1}\n' >kit/.claude-plugin/plugin.json
printf -- '---\ndescription: Picks fruit.\n---\n' >kit/team/picker.md
terminal send-keys ':open kit/.claude-plugin/plugin.json:2:20' Enter
wait_for shows 'does not load the plugin'
terminal send-keys g d
wait_for shows 'description: Picks fruit.'
echo "Helix: a manifest is checked, and its paths lead to their files"

mkdir -p .codex
printf 'sandbox_mode = "read_only"\n\n' >.codex/config.toml
terminal send-keys ':open .codex/config.toml:1:18' Enter
wait_for shows 'Codex does not start'
terminal send-keys Space a
wait_for shows 'Change to `read-only`'
terminal send-keys Enter
save '"read-only"' .codex/config.toml
terminal send-keys g h Space k
wait_for shows 'What commands may write to.'
terminal send-keys Escape
wait_for shows NOR
terminal send-keys o model_verb C-x
wait_for shows 'model_verbosity'
terminal send-keys Tab Enter Escape
wait_for shows NOR
save 'model_verbosity = ' .codex/config.toml
echo "Helix: a configuration in TOML is checked, fixed, explained and completed"

printf '{"permissions": {}}\n' >opencode.jsonc
terminal send-keys ':open opencode.jsonc' Enter
wait_for shows 'OpenCode does not start'
echo "Helix: a configuration in JSONC is checked"

source="src/it's\$(date>ran).ts"
touch "$source"
echo 'Keep functions short.' >src/CLAUDE.md
printf -- '---\npaths: "**/*.ts"\n---\nName every type.\n' >.claude/rules/types.md
terminal send-keys ':open .claude/rules/types.md:2:12' Enter
wait_for shows 'Name every type.'
terminal send-keys Space k
wait_for shows 'matches 1 file'
echo "Helix: hover on a pattern shows what it matches"

terminal send-keys Escape
terminal send-keys ":open \"$source\"" Enter
wait_for shows "$source"
terminal send-keys Space i
wait_for shows '../.claude/rules/types.md'
shows CLAUDE.md
test ! -e ran
terminal send-keys Escape
echo "Helix: Space i shows what the agent sees from source code"

terminal send-keys ":open $notes:4" Enter
wait_for shows 'alowed-tools'
terminal send-keys o when_ C-x
wait_for shows 'when_to_use'
terminal send-keys Tab Enter Escape
wait_for shows NOR
save 'when_to_use: ' "$notes"
echo "Helix: completion inserts a field"
