#!/bin/sh
# Runs a command with the real hook managers installed, and tells the tests
# where they and a current git are.
set -eu
here=$(dirname "$0")
. "$here/lib.sh"

need pre-commit:pre-commit unshare:util-linux
REAL_HOOK_MANAGERS=$("$here/tools.sh" hook-managers)
REAL_CURRENT_GIT=$("$here/tools.sh" current-git)
export REAL_HOOK_MANAGERS REAL_CURRENT_GIT
exec "$@"
