# Fails unless the pull request's head has receipts. Make it a required check.
name: receipts

# Nothing from the pull request is checked out or run, so this event is safe, and
# the pull request cannot edit this file to let itself through.
on: pull_request_target

permissions:
  contents: read

jobs:
  enforce:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/git-receipts@main # where you keep git-receipts
        with:
          mode: enforce
