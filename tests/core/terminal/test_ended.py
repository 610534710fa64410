import os
import random

import pytest

from shimux_core.keeper import descriptors
from shimux_core.keeper.archive import Archive
from support.family import keeper_of, server_of, until


def test_ended_panes_hold_no_descriptor_and_stay_whole(box):
    box.shimux("run", "-d", "-n", "first", "--", "cat")
    keeper = keeper_of(box)
    server = server_of(keeper)
    before = keeper.num_fds(), server.num_fds()
    for number in range(1, 13):
        box.shimux("run", "-d", "-n", f"s{number}", "--wait-exit", "--", "seq", number * 300)
    until(lambda: keeper.num_fds() <= before[0] + 1 and server.num_fds() <= before[1])
    for _ in range(2):
        for number in range(1, 13):
            expected = [str(line) for line in range(1, number * 300 + 1)]
            assert box.shimux("read", f"s{number}", "--all").split() == expected
            assert box.shimux("capture", f"s{number}", "--all").split() == expected
        box.kill_server()
    until(lambda: keeper.num_fds() <= before[0] + 1)
    box.shimux("restart", "s1")
    box.shimux("wait", "s1", "--exit")
    assert box.shimux("read", "s1", "--all").split().count("300") == 2
    assert "Traceback" not in box.shimux("server", "log")


@pytest.mark.parametrize("seed", range(3))
def test_the_archive_gives_back_what_it_took(seed):
    chance, archive, packed = random.Random(seed), Archive(), {}
    fd = descriptors.disk_file()
    for _ in range(200):
        if packed and chance.random() < 0.45:
            place = chance.choice(list(packed))
            data = packed.pop(place)
            archive.unpack(place, fd, [(0, 1), (5000, len(data) - 1)])
            assert os.pread(fd, 1, 0) + os.pread(fd, len(data) - 1, 5000) == data
        else:
            data = chance.randbytes(chance.randint(1, 3000))
            os.pwrite(fd, data, 100)
            packed[archive.pack(fd, [(100, len(data))])] = data
    for place in packed:
        archive.free(place)
    os.close(fd)
