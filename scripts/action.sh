#!/bin/sh
# The body of the GitHub action; action.yml sets the variables that it reads.
set -eu

policy=refs/ci/policy
fork=
if [ -n "$HEAD_REPOSITORY" ] && [ "$HEAD_REPOSITORY" != "$GITHUB_REPOSITORY" ]; then
	fork=$GITHUB_SERVER_URL/$HEAD_REPOSITORY
fi

# fetch keeps a shallow checkout shallow, and a full one full.
fetch() {
	[ "$(git rev-parse --is-shallow-repository)" = false ] || set -- --depth=1 "$@"
	git fetch --quiet --no-tags "$@"
}

enforce() {
	[ -z "$HEAD_COMMIT" ] || fetch origin "$HEAD_COMMIT"
	git receipts verify --policy "$policy" --fetch origin ${fork:+--fetch "$fork"} "${HEAD_COMMIT:-HEAD}"
}

use_key() {
	key=$(mktemp "$RUNNER_TEMP/receipts-key.XXXXXX")
	trap 'rm -f "$key"; git config --unset receipts.signingKey' EXIT
	printf '%s\n' "$INPUT_SIGNING_KEY" | tr -d '\r' >"$key"
	git config receipts.signingKey "$key"
}

# Receipts only save time here, so the job does not fail for want of them.
exchange() {
	git -c user.name=CI -c user.email=ci@example.com receipts sync origin ||
		echo "::warning::could not exchange receipts with the repository"
}

skip() {
	[ -z "$INPUT_SIGNING_KEY" ] || use_key
	unset INPUT_SIGNING_KEY
	exchange
	status=0
	git receipts run --policy "$policy" || status=$?
	# A fork's pull request gets a token that cannot write.
	[ "$INPUT_PUBLISH" != true ] || [ -n "$fork" ] || exchange
	return "$status"
}

case $INPUT_MODE in
enforce | skip) ;;
*) echo "::error::mode must be enforce or skip" && exit 2 ;;
esac
fetch origin "+refs/heads/$INPUT_POLICY:$policy"
"$INPUT_MODE"
