"""Writes `_abi.py`: `python -m shimux_core.screen.ghostty.generate_abi`.

Importing pyghostty parses the library's C declarations, which takes longer than the server may need to start. `_abi`
holds those that `binding` uses, already parsed.
"""

import io
import re
from pathlib import Path

from cffi import FFI
from pyghostty._cdef import CDEF

HERE = Path(__file__).parent
# cffi cannot pass a union by value. This struct has the union's size and layout, so it is passed in the same way.
_POINT_VALUE = "typedef struct { uint16_t x; uint32_t y; uint64_t padding; } GhosttyPointValue;"


def without_unions_by_value(declarations: str) -> str:
    """The library's declarations without comments, and with a point that cffi can pass."""
    source = re.sub(r"/\*.*?\*/", "", declarations, flags=re.DOTALL)
    return re.sub(r"typedef union \{[^}]*\} GhosttyPointValue;", _POINT_VALUE, source)


def generate() -> str:
    source = without_unions_by_value(CDEF)
    wanted = set(re.findall(r"\b(?:ghostty_|Ghostty)\w+", (HERE / "binding.py").read_text()))
    kept: list[str] = []
    # C declares before use, so one pass from the end finds all that the wanted names depend on.
    for declaration in reversed(re.findall(r"(?:[^;{]|\{[^}]*\})+;", source)):
        name = re.search(r"(ghostty_\w+)\(|\(\*\s*(Ghostty\w+)\)|(\w+);$", declaration)
        if name and name[name.lastindex or 0] in wanted:
            kept.append(declaration)
            wanted.update(re.findall(r"\bGhostty\w+", declaration))
    ffi = FFI()
    ffi.cdef("\n".join(reversed(kept)))
    ffi.set_source("_abi", None)
    output = io.StringIO()
    ffi.emit_python_code(output)  # type: ignore[arg-type]
    return "# mypy: ignore-errors\n# Written by generate_abi.py.\n" + output.getvalue().partition("\n")[2]


if __name__ == "__main__":
    (HERE / "_abi.py").write_text(generate())
