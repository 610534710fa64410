"""The arguments that make an agent's program call `agent report`, and what its hooks then pass.

No file of the user's is changed, and their own hooks go on running.
"""

import glob
import json
import os
import shlex
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from shimux.agents.kinds import Kind
from shimux.client.installation import find_executable
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

_CLAUDE_STATES = {
    "SessionStart": "",
    "UserPromptSubmit": "working",
    "Stop": "idle",
    "StopFailure": "idle",
    "PermissionRequest": "needs-input",
    "Notification": "needs-input",
}
_HOOK_SECONDS = 10
_CODEX_NOTIFY = 'for last; do :; done; printf %s "$last" | "$0" agent report idle --stdin; [ $# = 1 ] || exec "$@"'
"""Codex has one `notify`, to which it adds its JSON as the last argument. The user's own comes before that."""
_PANE_VARIABLES = ("SHIMUX_SOCKET", "SHIMUX_SESSION", "SHIMUX_PANE")
_HEADER_BYTES = 1 << 20


class Payload(NamedTuple):
    """What is of use in the JSON that a hook is given."""

    conversation: str | None = None
    answer: str | None = None
    thread: str | None = None
    """Codex's name for the conversation, which may be a side one."""


def hook_arguments(kind: Kind, extra: Sequence[str], env: Mapping[str, str]) -> list[str]:
    """None for an option that the user's own arguments set, as one of the two would be lost."""
    programs, given = (kind.name, os.path.basename(kind.command[0])), [*kind.command, *extra]
    if kind.hooks and "claude" in programs and not any(word.partition("=")[0] == "--settings" for word in given):
        return _for_claude()
    if kind.hooks and "codex" in programs:
        return _for_codex(given, env)
    return []


def _for_claude() -> list[str]:
    hooks: dict[str, list[dict[str, Any]]] = {}
    for event, state in _CLAUDE_STATES.items():
        # A hook's output would reach the model, and its status could block the prompt.
        command = f"{shlex.quote(find_executable())} agent report {state} --stdin >/dev/null 2>&1 || true"
        hooks[event] = [{"hooks": [{"type": "command", "command": command, "timeout": _HOOK_SECONDS}]}]
    hooks["Notification"][0]["matcher"] = "permission_prompt|elicitation_dialog"
    return [f"--settings={json.dumps({'hooks': hooks})}"]


def _for_codex(given: Sequence[str], env: Mapping[str, str]) -> list[str]:
    config: dict[str, Any] = {}
    if os.path.isfile(path := os.path.join(_codex_home(env), "config.toml")):
        try:
            with open(path, encoding="utf-8-sig") as file:
                config = tomllib.loads(file.read())
        except (OSError, ValueError):
            return []  # Codex will say what is wrong.
    settings: dict[str, list[str]] = {}
    own = config.get("notify", [])
    # A profile may have a `notify` too.
    is_set = any(word.startswith(("-p", "--profile")) or "notify=" in word.replace(" ", "") for word in given)
    if isinstance(own, list) and not is_set:
        settings["notify"] = ["/bin/sh", "-c", _CODEX_NOTIFY, find_executable(), *map(str, own)]
    # Codex gives an MCP server only the variables that its table lists.
    with suppress(AttributeError, TypeError):
        for name, server in config.get("mcp_servers", {}).items():
            words = [server.get("command", ""), *server.get("args", [])]
            if "." not in name and "shimux" in map(os.path.basename, words):
                settings[f"mcp_servers.{name}.env_vars"] = [*server.get("env_vars", []), *_PANE_VARIABLES]
    return [f"--config={key}={json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()]


def _codex_home(env: Mapping[str, str]) -> str:
    return env.get("CODEX_HOME") or os.path.join(env.get("HOME") or os.path.expanduser("~"), ".codex")


def read_payload(text: str | bytes) -> Payload:
    """Of Claude Code's and Gemini CLI's hooks, and of Codex's `notify`."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise ShimuxError(ErrorCode.USAGE, "a hook's payload must be a JSON object")

    def first(*names: str) -> str | None:
        return next((fields[name] for name in names if isinstance(fields.get(name), str)), None)

    answer = first("last_assistant_message", "last-assistant-message", "prompt_response")
    return Payload(first("session_id", "thread-id"), answer, first("thread-id"))


def is_side_thread(thread: str, env: Mapping[str, str]) -> bool:
    """Codex also notifies for sub-agents, and for the unsaved thread in which it makes up a title."""
    sessions = os.path.join(_codex_home(env), "sessions")
    for name in glob.iglob(f"*/*/*/*{glob.escape(thread)}*", root_dir=sessions):
        with suppress(OSError, ValueError, LookupError, TypeError), open(os.path.join(sessions, name), "rb") as file:
            return "subagent" in json.loads(file.readline(_HEADER_BYTES))["payload"]["source"]
        return False
    return os.path.isdir(sessions)
