"""Which tmux we say we are."""

from collections.abc import Mapping

from shimux.entry import TMUX_VERSION


def tmux_version(env: Mapping[str, str]) -> str:
    return env.get("SHIMUX_TMUX_VERSION") or TMUX_VERSION
