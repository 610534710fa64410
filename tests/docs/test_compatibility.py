"""The table of commands in docs/compatibility.md, and the limits in docs/tmux.md, are the code's.

`python tests/docs/test_compatibility.py` writes the table again.
"""

import re
from pathlib import Path

from shimux.tmux_lang import limits
from shimux.tmux_lang.command_table import COMMANDS

DOCS = Path(__file__).parents[2] / "docs"
PAGE = DOCS / "compatibility.md"
HEADER = "| Command | Alias | Flags | Flags with a value | Arguments | Differs |\n|---|---|---|---|---|---|\n"


def row(command, differences):
    letters = sorted(command.flags.replace(":", ""), key=lambda letter: (letter.lower(), letter.isupper()))
    valued = [letter for letter in letters if letter + ":" in command.flags]
    flags = [" ".join(f"-{each}" for each in letters if (each in valued) is takes) for takes in (False, True)]
    arguments = (
        f"{command.min_args} or more" if command.max_args is None else f"{command.min_args} to {command.max_args}"
    )
    cells = [f"`{text}`" if text else "" for text in (command.name, command.alias, *flags)]
    cells.append(str(command.min_args or "") if command.min_args == command.max_args else arguments)
    cells.append("yes" if f"`{command.name}`" in differences or f"`{command.name} " in differences else "")
    return f"| {' | '.join(cells)} |\n"


def current_page():
    prose = PAGE.read_text().partition(HEADER)[0]
    differences = prose.partition("\n## ")[2]
    return prose + HEADER + "".join(row(command, differences) for command in COMMANDS)


def test_the_table_is_current():
    assert len(COMMANDS) == 92
    assert PAGE.read_text() == current_page(), "run: python tests/docs/test_compatibility.py"


def test_every_limit_is_stated():
    stated = (DOCS / "tmux.md").read_text().partition("## Limits")[2]
    for name, value in vars(limits).items():
        if name.isupper():
            assert f"| {value >> 20} Mi" in stated if value >= 1 << 20 else f"| {value:,}" in stated, name


def test_the_first_example_runs(box):
    example = (DOCS / "tmux.md").read_text().split("```")[1].splitlines()[2:]
    assert "\nhello\n" in box.run("sh", "-ec", "\n".join(example), check=True).stdout


def test_the_example_of_control_mode_prints_what_it_shows(box):
    _, script, _, shown, *_ = (DOCS / "control-mode.md").read_text().split("```")
    printed = box.run("sh", "-ec", script.removeprefix("sh"), check=True).stdout
    # The shell's prompt and the window's automatic name come when they come.
    lines = [line for line in printed.splitlines() if not line.startswith(("%output", "%window-renamed"))]
    assert re.sub(r"\d{10}", "", "\n".join(lines)) == re.sub(r"\d{10}", "", shown.removeprefix("text").strip())


if __name__ == "__main__":
    PAGE.write_text(current_page())
