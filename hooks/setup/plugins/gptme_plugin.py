# Written by `git receipts install`, which replaces any edits.
"""Relays gptme's events to git-receipts."""

from __future__ import annotations

import os
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gptme.commands import register_command
from gptme.hooks import HookType, StopPropagation, current_session_id, register_hook
from gptme.hooks.confirm import ConfirmationResult
from gptme.llm.models import get_default_model
from gptme.logmanager import LogManager
from gptme.message import Message
from gptme.tools.shell import get_shell, get_workspace_cwd

from . import _relay

# Above the hooks that approve a call (100) and that end a session (1000).
PRIORITY = 2000


@dataclass
class Session:
    """What is remembered between one session's events."""

    call: dict[str, Any] | None = None  # the call in progress
    denial: str | None = None  # why it may not run
    reply: Any = None  # the last reply whose claims were checked
    sent_back: bool = False


sessions: dict[str, Session] = {}


def session_id() -> str:
    """Name the session as gptme-action-receipts does, or else by its log."""
    log = LogManager.get_current_log()
    logged = log.chat_id if log else ""
    return str(current_session_id.get() or os.environ.get("GPTME_SESSION_ID") or logged)


def session() -> Session:
    return sessions.setdefault(session_id(), Session())


def ask(event: str, workspace: Any, **fields: Any) -> dict[str, Any]:
    model = get_default_model()
    payload = {
        "event": event,
        "session": session_id(),
        "model": model.full if model else None,
        "workspace": workspace,
        "cwd": get_workspace_cwd() or os.getcwd(),
    }
    return _relay.ask("gptme", {**payload, **fields})


def session_start(workspace: Any = None, **_: Any) -> Iterator[Message]:
    if context := ask("session.start", workspace).get("context"):
        yield Message("system", context)


def before_tool(data: Any) -> Iterator[Message]:
    """Log the call and have it judged. Only `confirm` can refuse it."""
    use, state = data.tool_use, session()
    state.call = {"call_id": uuid.uuid4().hex}
    state.call.update({name: getattr(use, name) for name in ("tool", "args", "content", "kwargs")})
    if use.tool == "shell":
        # gptme follows only a leading `cd`, so ask its shell where it is.
        state.call["cwd"] = get_shell().run("pwd", output=False)[1].strip()
    answer = ask("tool.execute.pre", data.workspace, **state.call)
    state.denial = answer.get("reason")
    if state.denial and use.tool == "shell":
        # Allowlisted and `bg` commands skip confirmation; this one does not.
        vars(use).update(content="false", args=[], kwargs=None)
    if warning := answer.get("systemMessage"):
        _relay.logger.warning("%s", warning)
    yield from ()


def confirm(*_: Any, **__: Any) -> ConfirmationResult | None:
    denial = session().denial
    return ConfirmationResult.skip(denial) if denial else None


def after_tool(data: Any) -> Iterator[Message]:
    state = session()
    if state.call and not state.denial:
        result = data.result_msgs[-1].content if data.result_msgs else ""
        ask("tool.execute.post", data.workspace, result=result, **state.call)
    state.call = state.denial = None
    yield from ()


def check_claims(event: str, manager: Any) -> str | None:
    """Have a new reply checked, and return the reason to send it back."""
    state = session()
    reply = next((m for m in reversed(manager.log) if m.role == "assistant"), None)
    if reply is None or reply is state.reply:
        return None
    answer = ask(event, manager.workspace, message=reply.content, sent_back=state.sent_back)
    state.reply, state.sent_back = reply, "reason" in answer
    if report := answer.get("systemMessage"):
        _relay.logger.warning("%s", report)
    return answer.get("reason")


def loop_continue(manager: Any, **_: Any) -> Iterator[Message | StopPropagation]:
    if reason := check_claims("loop.continue", manager):
        yield Message("system", reason)
        yield StopPropagation()


def session_end(manager: Any, **_: Any) -> Iterator[Message]:
    """Report on a session that the `complete` tool ended without a last turn."""
    check_claims("session.end", manager)
    sessions.pop(session_id(), None)
    yield from ()


def receipts(ctx: Any) -> Iterator[Message]:
    """Handle /receipts, keeping it out of the conversation."""
    ctx.manager.undo(1, quiet=True)
    print(_relay.slash_command(ctx.full_args, os.getcwd()))
    yield from ()


def register() -> None:
    """gptme calls this when it loads the plugin."""
    for hook_type, hook in (
        (HookType.SESSION_START, session_start),
        (HookType.TOOL_EXECUTE_PRE, before_tool),
        (HookType.TOOL_CONFIRM, confirm),
        (HookType.TOOL_EXECUTE_POST, after_tool),
        (HookType.LOOP_CONTINUE, loop_continue),
        (HookType.SESSION_END, session_end),
    ):
        register_hook(f"git_receipts.{hook_type.value}", hook_type, hook, priority=PRIORITY)
    register_command("receipts", receipts)
