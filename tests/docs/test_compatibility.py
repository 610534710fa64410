"""The tables in docs/compatibility.md are the code's and cover tmux 3.8's manual. So are the limits in docs/tmux.md.

`python tests/docs/test_compatibility.py` writes the tables again.
"""

import re
import sys
from itertools import groupby
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from shimux.tmux_formats.lookup import VARIABLES
from shimux.tmux_lang import limits
from shimux.tmux_lang.command_table import COMMANDS
from shimux.tmux_lang.options.table import BY_SCOPE
from support.manual import MANUAL, NAME_KINDS

DOCS = Path(__file__).parents[2] / "docs"
PAGE = DOCS / "compatibility.md"
HEADER = "| Command | Alias | Flags | Flags with a value | Arguments | Differs |\n|---|---|---|---|---|---|\n"


def row(command, differences):
    letters = sorted(command.flags.replace(":", ""), key=lambda letter: (letter.lower(), letter.isupper()))
    valued = [letter for letter in letters if letter + ":" in command.flags]
    refused = "R" * (command.name == "capture-pane")
    flags = [
        " ".join(f"-{each}" + "†" * (each in refused) for each in letters if (each in valued) is takes)
        for takes in (False, True)
    ]
    arguments = (
        f"{command.min_args} or more" if command.max_args is None else f"{command.min_args} to {command.max_args}"
    )
    cells = [f"`{text}`" if text else "" for text in (command.name, command.alias, *flags)]
    cells.append(str(command.min_args or "") if command.min_args == command.max_args else arguments)
    named = f"`{command.name}`" in differences or f"`{command.name} " in differences
    cells.append("yes" if named else "")
    return f"| {' | '.join(cells)} |\n"


def names_row(label, names):
    return f"| {label} | {' '.join(f'`{name}`' for name in names)} |\n"


def name_tables():
    text = "\n## Options and hooks\n\n| Scope | Names |\n|---|---|\n"
    for kind, hooks in (("options", False), ("hooks", True)):
        for scope, options in BY_SCOPE.items():
            for pane in (False, True):
                if names := sorted(each.name for each in options if (each.is_hook, each.pane) == (hooks, pane)):
                    text += names_row(f"{'Pane' if pane else scope.capitalize()} {kind}", names)
    text += "\n## Format variables\n\n| Kind | Names |\n|---|---|\n"
    for label, names in groupby(sorted(VARIABLES, key=kind_of), kind_of):
        text += names_row(label, sorted(names))
    others = [name for name in MANUAL["variables"] if name not in VARIABLES]
    return text + names_row("Given by a command, hook, mode or loop", others)


def kind_of(variable):
    first = variable.partition("_")[0]
    return first.capitalize() if first in ("client", "pane", "session", "window") else "Other"


def current_page():
    prose = PAGE.read_text().partition(HEADER)[0]
    differences = prose.partition("\n## Differences")[2]
    return prose + HEADER + "".join(row(command, differences) for command in COMMANDS) + name_tables()


def test_the_table_is_current():
    assert PAGE.read_text() == current_page(), "run: python tests/docs/test_compatibility.py"


def test_the_page_covers_the_manual():
    tables = PAGE.read_text().partition(HEADER)[2]
    for heading, names in MANUAL.items():
        if heading in NAME_KINDS:
            assert [name for name in names if f"`{name}`" not in tables] == []
        else:
            line = next(line for line in tables.splitlines() if line.startswith(f"| `{heading}` "))
            # The manual gives choose-tree the -i of choose-client, but tmux refuses it there.
            assert set(names) - ({"i"} if heading == "choose-tree" else set()) <= set(re.findall(r"[` ]-(\w)", line)), (
                heading
            )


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
