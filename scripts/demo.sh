#!/bin/sh
# Walks through the main job in scratch repositories, then catches a stale
# deploy. It fails if any step does not end as it says it will.
#
#	scripts/demo.sh PROGRAM
set -eu
here=$(cd "$(dirname "$0")" && pwd)
. "$here/lib.sh"

bin=$(cd "$(dirname "${1:?usage: scripts/demo.sh PROGRAM}")" && pwd)
work=$(mktemp -d)
site=
trap '[ -z "$site" ] || kill "$site"; rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
(cd "$here/.." && go build -o "$work/demosite" ./internal/demosite)

# Nothing of the user's is read or written.
# shellcheck disable=SC2046 # a list of names
unset $(git rev-parse --local-env-vars) XDG_CONFIG_HOME XDG_DATA_HOME GIT_CONFIG_GLOBAL GITHUB_ACTIONS RECEIPTS_LEDGER
export HOME="$work" PATH="$bin:$PATH" GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat
git config --global user.name Ada
git config --global user.email ada@example.com
git config --global init.defaultBranch main

bold='' plain=''
if [ -t 1 ] && [ -z "${NO_COLOR:-}" ]; then bold=$(printf '\033[1m') plain=$(printf '\033[0m'); fi
scene() { printf '\n%s# %s%s\n' "$bold" "$1" "$plain"; }

# step STATUS LINE shows a line of shell and runs it.
step() {
	printf '$ %s\n' "$2"
	status=0
	eval "$2" 2>&1 || status=$?
	[ "$status" = "$1" ] || die "the demo expected exit status $1, not $status"
}

git init -q --bare "$work/origin.git"
git init -q "$work/shop"
cd "$work/shop"
git remote add origin ../origin.git
echo 'price=10' >shop.conf
cat >test.sh <<'TEST'
. ./shop.conf
[ "$price" -gt 0 ] || { echo "wrong: the price is $price"; exit 1; }
echo "right: the price is $price"
TEST

scene 'Set a check. A push is blocked until it has passed.'
step 0 "git receipts check 'sh test.sh'"
step 0 'git receipts install git'
step 0 "git add -A && git commit -qm 'Open the shop'"
step 1 'git push -q origin main'

scene 'Run it. The receipt goes to the remote with the push.'
step 0 'git receipts run'
step 0 'git push -q origin main'

scene 'The receipt is for that content only: after an edit, the push is blocked again.'
step 0 "echo price=0 >shop.conf && git commit -qam 'Start the sale'"
step 1 'git push -q origin main'
step 1 'git receipts run'

scene 'Fix it and check before committing. The receipt fits the commit that follows.'
step 0 'echo price=5 >shop.conf'
step 0 'git receipts run'
step 0 "git commit -qam 'Charge something'"
step 0 'git push -q origin main'
step 0 'git receipts log'

scene 'A second clone verifies the commit without running anything.'
step 0 'git clone -q ../origin.git ../review && cd ../review'
step 0 'git receipts verify --fetch origin'

cd "$work/shop"
mkdir "$work/www" "$work/staging"
echo '<h1>Shop</h1>' >"$work/www/index.html"
printf '{"commit": "%s"}\n' "$(git rev-parse HEAD~2)" >"$work/www/version.json"
cat >"$work/deploy.sh" <<'DEPLOY'
printf '{"commit": "%s"}\n' "$(git rev-parse HEAD)" >"$1/version.json"
echo 'Deploy succeeded.'
DEPLOY
mkfifo "$work/url"
"$work/demosite" "$work/www" >"$work/url" &
site=$!
read -r url <"$work/url"
commit=$(git rev-parse --short HEAD)

scene 'An agent deploys to the wrong folder. The script reports success, but the site still serves the old commit.'
step 0 'sh ../deploy.sh ../staging'
step 1 "git receipts claims check 'Tests pass. I pushed to main and deployed $commit to $url.'"

scene 'Sent back with that evidence, it deploys properly.'
step 0 'sh ../deploy.sh ../www'
step 0 "git receipts claims check 'Deployed $commit to $url.'"
