# Runs the checks that nobody has proven on the merge, and publishes the receipts.
name: checks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: write

jobs:
  skip:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      # Set up what your checks need here.
      - uses: OWNER/git-receipts@main # where you keep git-receipts
        with:
          mode: skip
          signing-key: ${{ secrets.RECEIPTS_SIGNING_KEY }}
