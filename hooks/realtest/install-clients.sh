#!/bin/sh
# Installs the pinned agent clients from npm into a cache folder, once, and
# prints the folder that holds their programs.
set -eu

clients="@anthropic-ai/claude-code@2.1.358
@openai/codex@0.177.4
@google/gemini-cli@0.72.0
@github/copilot@1.0.102
opencode-ai@1.19.5"

dir=${XDG_CACHE_HOME:-$HOME/.cache}/git-receipts/agent-clients
if [ "$(cat "$dir/installed" 2>/dev/null)" != "$clients" ]; then
	mkdir -p "$dir"
	# shellcheck disable=SC2086 # one argument per client
	npm install --prefix "$dir" --no-audit --no-fund --loglevel error $clients >&2
	echo "$clients" >"$dir/installed"
fi
echo "$dir/node_modules/.bin"
