# Written by `git receipts install`, which replaces any edits.
"""Calls the git-receipts program, which makes every decision."""

from __future__ import annotations

import json
import logging
import shlex
import subprocess
from typing import Any

PROGRAM = "git-receipts"
TIMEOUT_SECONDS = 28  # Hermes blocks a call whose hook takes 30
SUBCOMMANDS = ("status", "check", "log", "show", "clear")
USAGE = "/receipts [status | check COMMAND | check --off | log | show [ID] | clear]"

logger = logging.getLogger(PROGRAM)


def ask(agent: str, payload: dict[str, Any]) -> dict[str, Any]:
    """Report an event and return the answer. A failure is an empty answer."""
    try:
        done = subprocess.run(
            [PROGRAM, "hook", agent],
            input=json.dumps(payload, default=str).encode(),
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        answer = json.loads(done.stdout or b"{}")
    except FileNotFoundError:
        return {}  # a teammate who has not installed the program
    except (OSError, TypeError, ValueError, subprocess.TimeoutExpired) as error:
        logger.warning("%s did not answer: %s", PROGRAM, error)
        return {}
    if done.stderr:
        logger.warning("%s", done.stderr.decode(errors="replace").strip())
    return answer if isinstance(answer, dict) else {}


def slash_command(line: str, cwd: str) -> str:
    """Run what the user typed after /receipts, and return the output."""
    name, _, rest = (line.strip() or "status").partition(" ")
    if name not in SUBCOMMANDS:
        return f"usage: {USAGE}"
    rest = rest.strip()
    try:
        if name == "check" and rest and not rest.startswith("-"):
            # As in hermes-receipts, the check is this clone's, exactly as typed.
            arguments = ["--local", rest]
        else:
            arguments = shlex.split(rest)
        done = subprocess.run(
            [PROGRAM, name, *arguments],
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        return f"cannot run {PROGRAM}: {error}"
    return done.stdout.decode(errors="replace").rstrip()
