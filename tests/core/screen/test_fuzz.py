"""The compiled engine under the address and undefined-behaviour sanitizers. SHIMUX_FUZZ_ROUNDS sets how long."""

import os
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROUNDS = int(os.environ.get("SHIMUX_FUZZ_ROUNDS", "100"))


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no compiler")
@pytest.mark.timeout(120 + ROUNDS // 10)
def test_random_use_is_safe(tmp_path):
    compile_engine = runpy.run_path(HERE.parents[2] / "shim/launcher/hatch_build.py")["compile_engine"]
    flags = ("-O0", "-g", "-Wall", "-Wextra", "-Werror", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
    assert compile_engine(tmp_path / "fuzz", (str(HERE / "fuzz.c"), *flags)) is None
    done = subprocess.run([tmp_path / "fuzz", str(ROUNDS)], capture_output=True, text=True)
    assert (done.stdout, done.returncode) == (f"{ROUNDS} rounds\n", 0), done.stderr
