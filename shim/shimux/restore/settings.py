"""The `[restore]` table of the config file."""

import os
from dataclasses import dataclass

from shimux.agents.config import config_path, read_config
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError


@dataclass(frozen=True)
class Settings:
    enabled: bool = True
    commands: bool = True
    output: bool = False


def load() -> Settings:
    """By the server's own environment, so that no one caller decides for all sessions."""
    try:
        return codec.from_json(Settings, read_config(os.environ, "/").get("restore", {}), strict=True)
    except (codec.Mismatch, TypeError) as error:
        raise ShimuxError(ErrorCode.CONFIG, f"{config_path(os.environ, '/')}: [restore]: {error}") from None
