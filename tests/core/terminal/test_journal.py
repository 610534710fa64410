import errno
import os
import random

import pytest

from shimux_core.base import platform
from shimux_core.base.limits import JOURNAL_BYTES
from shimux_core.keeper.journal_file import JournalFile
from shimux_core.keeper.protocol import CHECKPOINTS_AT, RING_BYTES, TICKS
from shimux_core.terminal.journal import Journal


@pytest.fixture
def moves():
    return []


@pytest.fixture
def file(moves):
    file = JournalFile(80, 24, moves.append)
    yield file
    file.close()


def reader(file):
    journal = Journal(lambda: file.ticks)
    journal.fd, journal.end, journal.written = file.fd, file.end, file.end
    return journal


def output_by_tick(journal):
    ticks = journal.timeline().between(journal.start, journal.end + 1)
    ends = [*(tick.offset for tick in ticks[1:]), journal.end]
    return [(tick, journal.read(tick.offset, end - tick.offset)) for tick, end in zip(ticks, ends, strict=True)]


def stored_checkpoint(file):
    offset, position, size = file.checkpoint
    return offset, os.pread(file.fd, size, position)


def test_the_file_is_private_and_has_no_name(file):
    status = os.fstat(file.fd)
    assert (status.st_nlink, status.st_mode & 0o077) == (0, 0)


def test_the_ring_keeps_the_newest_output_at_its_offsets(file):
    data = random.Random(1).randbytes(RING_BYTES + 3_000_000)
    for at in range(0, len(data), 70_001):
        file.append(data[at : at + 70_001])
    journal = reader(file)
    assert (journal.start, journal.end) == (len(data) - JOURNAL_BYTES, len(data))
    assert journal.read(journal.start, len(data)) == data[-JOURNAL_BYTES:]
    assert b"".join(piece for _, piece in output_by_tick(journal)) == data[-JOURNAL_BYTES:]
    assert journal.read(journal.end, 10) == b""
    with pytest.raises(ValueError, match="no longer retained"):
        journal.read(journal.start - 1, 1)


def test_resizes_keep_their_place_among_the_output(file):
    file.append(b"one")
    file.size = (100, 30)
    file.tick()
    file.append(b"two")
    journal = reader(file)
    assert [(tick.cols, tick.rows, data) for tick, data in output_by_tick(journal) if data] == [
        (80, 24, b"one"),
        (100, 30, b"two"),
    ]
    assert journal.time_at(0) <= journal.time_at(3) == journal.timeline()[-1].at


def test_output_older_than_the_timeline_is_still_exported(file):
    file.append(b"old")
    for _ in range(TICKS + 5):
        file.tick()
    file.append(b"new")
    assert b"".join(data for _, data in output_by_tick(reader(file))) == b"oldnew"


def test_checkpoints_never_overwrite_the_last_one_and_reuse_their_room(file):
    chance = random.Random(2)
    for offset in range(200):
        _, position, size = file.checkpoint
        last = os.pread(file.fd, size, position)
        data = chance.randbytes(chance.randrange(1, 5000))
        file.store_checkpoint(offset, data)
        assert os.pread(file.fd, size, position) == last
        assert stored_checkpoint(file) == (offset, data)
    assert os.fstat(file.fd).st_size <= CHECKPOINTS_AT + 3 * 5000


@pytest.mark.skipif(not platform.HAS_MEMORY_FILES, reason="only Linux has files in memory")
@pytest.mark.parametrize("python_lacks", ["nothing", "memfd_create"])
def test_a_journal_that_cannot_be_written_moves_to_memory_whole(file, moves, monkeypatch, python_lacks):
    monkeypatch.delattr(os, python_lacks, raising=False)
    file.append(b"before ")
    file.store_checkpoint(3, b"screen")
    read_only = os.open(f"/proc/self/fd/{file.fd}", os.O_RDONLY)
    os.dup2(read_only, file.fd)
    os.close(read_only)
    file.append(b"after")
    assert [error.errno for error in moves] == [errno.EBADF]
    assert reader(file).read(0, 100) == b"before after"
    assert stored_checkpoint(file) == (3, b"screen")
