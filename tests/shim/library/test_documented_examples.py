import re
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[3] / "docs" / "library.md"
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_example_runs(box, example):
    (box.work / "test_example.py").write_text(example)
    runner = ["-m", "pytest"] if example.startswith("def test_") else []
    box.run(sys.executable, *runner, "test_example.py", check=True)
