# Written by `git receipts install`, which replaces any edits.
"""Puts the agent behind the git-receipts gate."""
