"""The filter in front of pyte's parser, which raises on some sequences and prints others as text."""

import re
from collections.abc import Mapping
from typing import ClassVar

import pyte

from shimux_core.screen.protocol import Mark
from shimux_core.screen.pyte.canvas import Canvas
from shimux_core.screen.sgr import apply_sgr

_TOKENS = re.compile(
    r"(?P<text>[^\x00-\x07\x0e-\x1f\x7f-\x9f]+)"
    r"|\x1b\[(?P<private>[<-?]?)(?P<numbers>[0-9:;]*)(?P<command>[0-?]*[ -/]*[@-~])"
    r"|\x1b\](?P<osc>[^\x07\x18\x1a\x1b]*)"
    r"|\x1b(?P<escape>[ -/]*[0-Z\\^-~])"
    r"|\x1b\[?[ -?]*"
)
_ESCAPES = ("7", "8", "D", "E", "H", "M", "#8")
_MAX_LINK = 2000


class _Stream(pyte.Stream):
    escape: ClassVar[Mapping[str, str]] = {**pyte.Stream.escape, "E": "next_line"}  # type: ignore[assignment, misc]
    csi: ClassVar[Mapping[str, str]] = {  # type: ignore[assignment, misc]
        **pyte.Stream.csi,
        "I": "forward_tab",
        "S": "scroll_up",
        "T": "scroll_down",
        "Z": "backward_tab",
        "`": "cursor_to_column",
        "b": "repeat",
    }


class Filter:
    """Passes output to pyte's parser, without the sequences that it would misread."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._stream = _Stream(canvas)

    def write(self, data: bytes) -> None:
        canvas = self._canvas
        for token in _TOKENS.finditer(data.decode(errors="replace")):
            if token["text"]:
                self._stream.feed(token[0])
            elif token["command"]:
                self._csi(token["private"], token["numbers"], token["command"])
            elif token["escape"] in _ESCAPES:
                self._stream.feed(token[0])
            elif osc := token["osc"]:
                if osc.startswith("8;") and len(osc) <= _MAX_LINK and osc.isprintable():
                    canvas.set_style(canvas.style._replace(link=osc[2:].partition(";")[2]))
                elif osc.startswith("133;P"):
                    canvas.mark_row(Mark.OUTPUT if osc.endswith("k=c") else Mark.PROMPT)

    def _csi(self, private: str, numbers: str, command: str) -> None:
        canvas = self._canvas
        if command == "m" and not private:
            canvas.set_style(apply_sgr(canvas.style, numbers))
        elif ":" in numbers:
            return
        elif command in ("h", "l") and private + numbers in ("4", "?6", "?7", "?25"):
            self._stream.feed(f"\x1b[{private}{numbers}{command}")
        elif private:
            return
        elif command in ("s", "u"):
            self._stream.feed("\x1b7" if command == "s" else "\x1b8")
        elif command in _Stream.csi and command not in "chln":
            kept = [str(int(number or 0))[:5] for number in numbers[:64].split(";")[: 2 if command in "Hfr" else 1]]
            self._stream.feed(f"\x1b[{';'.join(kept)}{command}")
