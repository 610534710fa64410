"""Every limit of the core. docs/reliability.md lists them for users."""

KIB = 1024
MIB = 1024 * KIB

MAX_TERMINALS = 4000
MAX_COLS = 10_000
MAX_ROWS = 10_000
MAX_CELLS = 10_000_000
"""Columns times rows."""
MAX_HISTORY_ROWS = 10_000_000

JOURNAL_BYTES = 16 * MIB
"""The output that stays readable for each terminal."""
STALLED_READER_SECONDS = 60.0
"""How long a program waits for a reader that takes nothing, before that reader is failed."""
QUEUED_INPUT_BYTES = 64 * MIB
"""Input that waits for one terminal's program to read it."""
QUEUED_REPLY_BYTES = MIB
"""Answers to its own queries that a program has not read; later queries get none."""
OPEN_STRING_SECONDS = 5.0
"""How long a pane made as tmux waits for the end of a string sequence."""
LOG_BYTES = 256 * KIB

HUNG_SERVER_SECONDS = 10.0
"""How long a server may be stopped or blocked before the keeper replaces it."""
SPINNING_SERVER_SECONDS = 10.0
"""The processor time that it may use without serving anyone or getting on with a long command."""
COMPUTING_SERVER_SECONDS = 60.0
"""The same while it starts, works on huge screens or does get on."""
QUICK_RESTARTS = 5
"""Servers that may fail in a row before the next is started only on demand."""

KILL_GRACE_SECONDS = 2.0
"""The time between TERM and KILL."""
