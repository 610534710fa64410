"""Where runaway input is stopped. docs/tmux.md states each of these."""

NESTED_FILES = 50
"""`source-file` inside `source-file`."""

NESTED_COMMANDS = 200
"""Commands started by commands: `if-shell`, `run-shell -C`, `set-hook -R`."""

INSERTED_COMMANDS = 100_000
"""Commands that one request may start in those ways and through files."""

NESTED_BLOCKS = 64
"""Braces and `%if` inside each other."""

FORMAT_DEPTH = 100
"""Formats inside formats, as with `#{E:...}`."""

FORMAT_STEPS = 100_000
"""Loop rounds and re-expansions in one format."""

FORMAT_REPEATS = 10_000
"""The count of `#{R:...}`."""

FORMAT_LENGTH = 256 << 10
"""Characters in a format itself. Text with no `#` in it is not held to this."""

FORMAT_SIZE = 8 << 20
"""Characters that one format may produce, counting those on the way to its result."""

FORMAT_JOBS = 256
"""Different `#()` commands running at once."""

PATTERN_LENGTH = 4096
"""Characters in a glob or regular expression in a format."""

PATTERN_SECONDS = 0.25
"""One regular expression in a format."""

ALL_PATTERNS_SECONDS = 2
"""All the patterns in one format."""

FILE_SIZE = 4 << 20
"""Bytes in a configuration file."""

WORDS = 500_000
"""Words, quotes, escapes and line ends in one file or string of commands."""

VARIABLE_TEXT = 16 << 20
"""Characters that `$NAME` may bring into one file or command."""

SHELL_OUTPUT = 16 << 20
"""Bytes of `run-shell` output kept for showing in a pane."""

VIEW_ROWS = 50_000
"""Rows of commands' output that a pane keeps above its screen. Each costs the pane's full width."""

ARRAY_MEMBERS = 1000
"""Members of one array option or hook."""

CONFIG_ERRORS = 100
"""Errors from configuration files that are kept for the next client to see."""
