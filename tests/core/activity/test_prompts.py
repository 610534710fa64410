"""The looks of real programs' screens. A block stands for the cursor."""

import pytest

from shimux_core.activity.prompts import look_of

SCREENS = {
    "question": [
        "Do you want to continue? [Y/n] █",
        "(1/1) Stage this hunk [y,n,q,a,d,e,?]? █",
        "Quit anyway? (y or n) █",
        "Are you sure you want to continue connecting (yes/no/[fingerprint])? █",
        "Is this OK? (yes) █",
        "Press any key to continue . . . █",
        "--Type <RET> for more, q to quit, c to continue without paging--█",
        "---Type <return> to continue, or q <return> to quit---█",
        "Overwrite (y/n)\n█",
        "│\n◆  Project name\n│  _\n└\n█",
    ],
    "choice": [
        "? Pick (Use arrow keys)\n❯ a\n  b█",
        "? Pick (Press <space> to select)\n❯◯ a\n ◯ b█",
        "? Pick\n❯ a\n  b\n\n↑↓ navigate • ⏎ select█",
        "│\n◆  Pick a type\n│  ● a\n│  ○ b\n└\n█",
    ],
    "password": ["[sudo] password for ada: █", "Enter passphrase for key '/home/ada/.ssh/id': █"],
    "pager": ["text\n:█", "text\n(END)█", "--More--(12%)█"],
    "field": ["package name: (app) █", "  Enter a value: █"],
    "prompt": [">>> █", "In [12]: █", "(gdb) █", "sqlite> █", "db=> █", "ada@host:~$ █", "   ...: █"],
    "text": ["Building... █", "42%█", "######█", "[=====>█"],
    "nothing": [
        "? Framework vue\n\n> app@0.0.0 dev\n> vite\n\n  VITE v5  ready\n  ➜  press h + enter to show help\n█",
        "Watch Usage\n › Press q to quit watch mode.\n › Press Enter to trigger a test run.\n█",
        "Continue? [y/N] y\n█",
    ],
}


@pytest.mark.parametrize(("look", "screen"), [(look, screen) for look in SCREENS for screen in SCREENS[look]])
def test_look(look, screen):
    *above, row = screen.partition("█")[0].split("\n")
    assert look_of(screen.replace("█", "").split("\n"), len(above), len(row)) == look
