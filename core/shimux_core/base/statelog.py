"""An append-only log of records in two files, of which a killed writer always leaves one whole.

A file is a header (magic, format version, generation) and records (length, CRC-32, bytes). The file with the higher
generation is current. `rewrite` fills the other file and writes its header last. A torn record ends the log.
"""

import os
import struct
import zlib

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

FORMAT_VERSION = 1
_MAGIC = b"shmxstat"
_HEADER = struct.Struct("<8sIQ")
_RECORD = struct.Struct("<II")


class StateLog:
    """The log of records that the store appends to, over two files that the keeper holds."""

    def __init__(self, files: tuple[int, int]) -> None:
        self._spare, self._current = sorted(files, key=_generation)
        self._generation = _generation(self._current)
        self.size = 0

    def read(self) -> list[bytes]:
        """Every whole record. Appending continues after the last of them."""
        if not self._generation:
            self.rewrite(b"")
            return []
        with open(self._current, "rb", closefd=False) as file:
            file.seek(0)
            data = file.read()
        records, position = [], _HEADER.size
        while position + _RECORD.size <= len(data):
            length, checksum = _RECORD.unpack_from(data, position)
            record = data[position + _RECORD.size : position + _RECORD.size + length]
            if not length or len(record) < length or zlib.crc32(record) != checksum:
                break
            records.append(record)
            position += _RECORD.size + length
        os.ftruncate(self._current, position)
        self.size = position
        return records

    def append(self, record: bytes) -> None:
        self.size = _write(self._current, _framed(record), self.size)

    def rewrite(self, record: bytes) -> None:
        """Replaces the whole log by one record."""
        os.ftruncate(self._spare, 0)
        size = _write(self._spare, _framed(record) if record else b"", _HEADER.size)
        _write(self._spare, _HEADER.pack(_MAGIC, FORMAT_VERSION, self._generation + 1), 0)
        self._current, self._spare = self._spare, self._current
        self._generation += 1
        self.size = size
        os.ftruncate(self._spare, 0)


def _framed(record: bytes) -> bytes:
    return _RECORD.pack(len(record), zlib.crc32(record)) + record


def _write(file: int, data: bytes, position: int) -> int:
    rest = memoryview(data)
    while rest:
        written = os.pwrite(file, rest, position)
        rest, position = rest[written:], position + written
    return position


def _generation(file: int) -> int:
    header = os.pread(file, _HEADER.size, 0)
    if len(header) < _HEADER.size or not header.startswith(_MAGIC):
        return 0
    _, version, generation = _HEADER.unpack(header)
    if version > FORMAT_VERSION:
        raise ShimuxError(
            ErrorCode.VERSION, f"the stored state has format {version}; this release reads {FORMAT_VERSION}"
        )
    return int(generation)
