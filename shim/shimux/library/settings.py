"""The library's defaults. The pytest plugin sets them for each test."""

import os
import re
import zlib
from dataclasses import dataclass
from pathlib import Path


@dataclass
class CurrentTest:
    """Where the running test keeps its snapshots and leaves its traces."""

    name: str
    snapshots: Path
    traces: Path
    update_snapshots: bool = False
    snapshots_taken: int = 0

    def next_snapshot(self, name: str | None) -> Path:
        """Those without a name are numbered from the second on."""
        if name is None:
            self.snapshots_taken += 1
            name = str(self.snapshots_taken) if self.snapshots_taken > 1 else ""
        return self.snapshots / f"{file_name(self.name)}{name and '.' + file_name(name)}.txt"

    def trace_path(self, terminal: str) -> str:
        self.traces.mkdir(parents=True, exist_ok=True)
        return os.fspath(self.traces / f"{file_name(self.name)}.{file_name(terminal)}.html")


@dataclass
class Settings:
    """What applies where a call does not say. None leaves the verb's own default."""

    timeout: float | None = None
    size: tuple[int, int] | None = None
    test: CurrentTest | None = None


settings = Settings()


def file_name(text: str) -> str:
    """Safe on any file system. Different texts give different names, short of a checksum's collision."""
    safe = re.sub(r"[^A-Za-z0-9_.-]+", "-", text).strip("-.")[:80]
    return safe if safe == text else f"{safe}-{zlib.crc32(text.encode(errors='surrogateescape')):08x}"
