"""Line coverage that survives `os._exit`, SIGKILL and an emptied environment. It needs Python 3.13.

`install` makes every process of this virtual environment import this file at start. Each sets one byte of a shared
memory map when it first runs a line, so there is nothing to save at exit. `report` hands the lines to coverage.py.
The keeper runs with `-S` and so is not measured.
"""

import mmap
import os
import sys

MAX_LINES = 4096
_SOURCES = os.path.join(sys.prefix, "line_probe.sources")
_HITS = os.path.join(sys.prefix, "line_probe.hits")


def _open() -> tuple[dict[str, int], mmap.mmap]:
    """Each source file's offset in the map, and the map."""
    with open(_SOURCES, encoding="utf-8") as sources, open(_HITS, "r+b") as hits:
        offsets = {path: index * MAX_LINES for index, path in enumerate(sources.read().splitlines())}
        return offsets, mmap.mmap(hits.fileno(), 0, trackfd=False)


def start() -> None:
    offsets, hits = _open()
    monitoring = sys.monitoring
    tool, events, disable = monitoring.COVERAGE_ID, monitoring.events, monitoring.DISABLE

    def on_start(code, _):
        if code.co_filename in offsets:
            monitoring.set_local_events(tool, code, events.LINE)
        return disable

    def on_line(code, line):
        hits[offsets[code.co_filename] + line] = 1
        return disable

    monitoring.use_tool_id(tool, "line_probe")
    monitoring.register_callback(tool, events.PY_START, on_start)
    monitoring.register_callback(tool, events.LINE, on_line)
    monitoring.set_events(tool, events.PY_START)


def install() -> None:
    import shutil
    import sysconfig
    from pathlib import Path

    root = Path(__file__).resolve().parents[1]
    sources = [path for package in ("core/shimux_core", "shim/shimux") for path in (root / package).rglob("*.py")]
    assert all(path.read_bytes().count(b"\n") < MAX_LINES for path in sources)
    Path(_SOURCES).write_text("\n".join(map(str, sources)), encoding="utf-8")
    Path(_HITS).write_bytes(bytes(len(sources) * MAX_LINES))
    packages = Path(sysconfig.get_path("purelib"))
    shutil.copy(__file__, packages)
    # In a virtual environment, `site` may run this line twice.
    (packages / "line_probe.pth").write_text(
        "import sys, line_probe; sys.monitoring.get_tool(sys.monitoring.COVERAGE_ID) or line_probe.start()\n"
    )


def report() -> None:
    import coverage

    offsets, hits = _open()
    lines = {path: [line for line in range(MAX_LINES) if hits[at + line]] for path, at in offsets.items()}
    measured = coverage.Coverage(data_file=None)
    measured.get_data().add_lines(lines)
    measured.report(list(lines), skip_covered=True, skip_empty=True)
    if not any(ran for path, ran in lines.items() if path.endswith("shimux/daemon/__main__.py")):
        sys.exit("no server process was measured")


if __name__ == "__main__":
    {"install": install, "report": report}[sys.argv[1]]()
