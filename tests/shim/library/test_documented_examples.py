import re
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[3] / "docs"
PAGES = "".join((DOCS / name).read_text() for name in ("library.md", "testing.md"))
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGES, re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_example_runs(box, example):
    (box.work / "test_example.py").write_text(example)
    runner = ["-m", "pytest"] if "def test_" in example else []
    box.run(sys.executable, *runner, "test_example.py", check=True)
