"""Timed output as an asciicast, version 2."""

import codecs
import json
from dataclasses import dataclass


@dataclass
class Moment:
    """The Unix time and terminal size of the output from `offset` up to the next moment."""

    offset: int
    at: float
    cols: int
    rows: int


@dataclass
class Recording:
    """A pane's retained output and its timing, as the server hands it to `export`."""

    output: bytes
    moments: list[Moment]
    """At least one, if there is output; the first one's offset is that of the first byte of `output`."""
    title: str
    term: str
    pane: str = ""
    timed_from: int = 0
    """The output before this offset has lost its times, and is given the oldest one that is known."""

    @property
    def duration(self) -> float:
        return round(max(moment.at for moment in self.moments) - self.moments[0].at, 6)


def render_asciicast(recording: Recording) -> bytes:
    first = previous = recording.moments[0]
    header = {"version": 2, "width": first.cols, "height": first.rows, "timestamp": int(first.at)}
    lines: list[object] = [header | {"title": recording.title, "env": {"TERM": recording.term}}]
    # A character may be split between two moments.
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    ends = [*(moment.offset - first.offset for moment in recording.moments[1:]), None]
    elapsed = 0.0
    for moment, end in zip(recording.moments, ends, strict=True):
        elapsed = max(elapsed, round(moment.at - first.at, 6))
        if (moment.cols, moment.rows) != (previous.cols, previous.rows):
            lines.append([elapsed, "r", f"{moment.cols}x{moment.rows}"])
        if text := decoder.decode(recording.output[moment.offset - first.offset : end], final=end is None):
            lines.append([elapsed, "o", text])
        previous = moment
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode(errors="replace")
