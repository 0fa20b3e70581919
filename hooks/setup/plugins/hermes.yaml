# Written by `git receipts install`, which replaces any edits.
name: git-receipts
version: "1"
description: Puts Hermes behind the git-receipts gate, keeps the action ledger and checks claims.
provides_hooks:
  - pre_llm_call
  - pre_tool_call
  - post_tool_call
  - pre_verify
  - transform_llm_output
