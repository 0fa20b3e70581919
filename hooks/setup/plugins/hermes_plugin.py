# Written by `git receipts install`, which replaces any edits.
"""Relays Hermes's events to git-receipts, in the form of its shell hooks."""

from __future__ import annotations

import json
import os
from typing import Any

from . import _relay

# Of a hook's arguments, these are all that git-receipts reads.
RELAYED = (
    "tool_call_id",
    "turn_id",
    "result",
    "status",
    "is_first_turn",
    "attempt",
    "final_response",
    "response_text",
)


def start_directory() -> str:
    """Return where a terminal is until a command moves it."""
    try:
        from agent.runtime_cwd import resolve_agent_cwd
    except ImportError:
        return os.path.abspath(os.environ.get("TERMINAL_CWD", "."))
    return str(resolve_agent_cwd())


class Plugin:
    """Adds what Hermes's tool events leave out: the model and the directory."""

    def __init__(self) -> None:
        self.models: dict[str, str] = {}
        self.directories: dict[str, str] = {}

    def ask(self, event: str, given: dict[str, Any]) -> dict[str, Any]:
        session = given.get("session_id") or ""
        extra = {name: given[name] for name in RELAYED if name in given}
        payload = {
            "hook_event_name": event,
            "session_id": session,
            "cwd": self.directories.get(terminal(given)) or start_directory(),
            "tool_name": given.get("tool_name"),
            "tool_input": given.get("args"),
            "extra": {**extra, "model": self.models.get(session)},
        }
        return _relay.ask("hermes", payload)

    def pre_llm_call(self, **given: Any) -> dict[str, Any] | None:
        self.models[given.get("session_id") or ""] = given.get("model") or ""
        return self.ask("pre_llm_call", given) or None

    def pre_tool_call(self, **given: Any) -> dict[str, str] | None:
        reason = self.ask("pre_tool_call", given).get("reason")
        return {"action": "block", "message": reason} if reason else None

    def post_tool_call(self, **given: Any) -> None:
        self.ask("post_tool_call", given)
        if given.get("tool_name") != "terminal" or (given.get("args") or {}).get("workdir"):
            return
        try:
            self.directories[terminal(given)] = json.loads(given["result"])["cwd"]
        except (KeyError, TypeError, ValueError):
            return  # the command did not move the terminal

    def pre_verify(self, **given: Any) -> dict[str, Any] | None:
        answer = self.ask("pre_verify", given)
        return answer if answer.get("reason") else None

    def transform_llm_output(self, **given: Any) -> str | None:
        """Put a false claim's evidence under a reply that cannot be sent back."""
        report = self.ask("transform_llm_output", given).get("systemMessage")
        return f"{given['response_text']}\n\n{report}" if report else None


def terminal(given: dict[str, Any]) -> str:
    """Name the terminal that an event belongs to."""
    return str(given.get("task_id") or given.get("session_id"))


def receipts(raw_args: str = "", **_: Any) -> str:
    """Handle /receipts."""
    return _relay.slash_command(raw_args, start_directory())


def register(ctx: Any) -> None:
    """Hermes calls this when it loads the plugin."""
    plugin = Plugin()
    for hook in (
        plugin.pre_llm_call,
        plugin.pre_tool_call,
        plugin.post_tool_call,
        plugin.pre_verify,
        plugin.transform_llm_output,
    ):
        ctx.register_hook(hook.__name__, hook)
    ctx.register_command("receipts", receipts, description=_relay.USAGE)
