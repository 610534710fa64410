"""The line that makes a POSIX shell without hooks run a script between marks. No I/O."""

_PIECE_BYTES = 300
"""Two pieces and the words around them fit the shortest limit that a kernel puts on a line."""
_SHOWN = 400


def unhooked_line(script: str, shell: str, tag: str, cwd: str, status: int | None, stty: str | None) -> bytes:
    """With `stty`, the terminal's echo is off: the line turns it on again, and shows the script in its own place.

    `status` is that of the script before, which printing its mark has taken out of `$?`.
    The script travels as a format for printf, in plain ASCII, so no terminal or line editor takes any of it for a key.
    `command eval` keeps a syntax error from aborting the line before the second mark.
    """
    directory = "".join([c if c.isalnum() or c in "/._-" else _percent(c) for c in cwd])
    start = f"\x1b]133;C;shimux={tag};guest=1;cwd={directory}\a"
    if stty:
        shown = script if len(script) <= _SHOWN else script[:_SHOWN] + "..."
        start = "".join([c if c.isprintable() or c in "\n\t" else "?" for c in shown]) + "\n" + start
    end = f"printf '\\033]133;D;%s;shimux={tag};guest=1\\007' $? >/dev/tty"
    steps = [
        f"s={'$?' if status is None else status}",
        *([f"{stty} echo"] if stty else []),
        f"printf {_format(start)} >/dev/tty",
        f'printf "(exit $s)&&:;"{_format(script)}',
        # Under `set -e`, eval must not fail for a script that may, such as `false && true`.
        f"case $- in (*e*) printf {_format(chr(10) * 2 + end)};esac",
    ]
    evaluate = "eval" if shell == "zsh" else "command eval"
    return f' {evaluate} "$({";".join(steps)})";{end}\r'.encode()


def _percent(character: str) -> str:
    return "".join([f"%{byte:02X}" for byte in character.encode(errors="surrogateescape")])


def _format(text: str) -> str:
    lines, line, size = [], [], 0
    for byte in text.encode(errors="surrogateescape"):
        plain = 0x20 <= byte < 0x7F and byte not in b"%\\'!"
        line.append(chr(byte) if plain else f"\\{byte:03o}")
        if (size := size + len(line[-1])) >= _PIECE_BYTES:
            lines.append("".join(line))
            line, size = [], 0
    return "'" + "'\\\n'".join([*lines, "".join(line)]) + "'"
