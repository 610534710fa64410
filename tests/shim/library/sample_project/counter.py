"""A counter in curses. Up or a click on [more] raises it, and q exits with it as the status."""

import curses
import sys


def count(window: curses.window) -> int:
    curses.mousemask(curses.BUTTON1_PRESSED)
    curses.mouseinterval(0)
    value = 0
    while True:
        window.addstr(0, 0, f"count: {value}")
        window.addstr(2, 0, "[more]")
        key = window.getch()
        if key == ord("q"):
            return value
        if key == curses.KEY_MOUSE:
            try:
                _, _, row, _, buttons = curses.getmouse()
            except curses.error:
                continue
            value += row == 2 and bool(buttons & curses.BUTTON1_PRESSED)
        value += key == curses.KEY_UP


sys.exit(curses.wrapper(count))
