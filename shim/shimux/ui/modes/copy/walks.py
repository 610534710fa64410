"""Where words, characters, brackets and paragraphs are, seen from a point of a page."""

from collections.abc import Iterator
from itertools import chain

from shimux.ui.modes.copy.pacing import pause
from shimux.ui.modes.copy.page import Page, Point

OPENING, CLOSING = "([{", ")]}"
_BLANK, _SEPARATOR, _LETTER = range(3)


def left_of(page: Page, point: Point, wrap: bool = True) -> Point:
    """Without `wrap`, the start of a line is not left."""
    row, x = point
    while x > 0 and page[row].at(x) == "":
        x -= 1
    if x > 0:
        return Point(row, x - 1)
    return Point(row - 1, page[row - 1].length) if row > 0 and (wrap or page[row - 1].wrapped) else Point(row, 0)


def right_of(page: Page, point: Point, wrap: bool = True, past_text: bool = False) -> Point:
    row, x = point
    end = page.cols if past_text else page[row].length
    if x >= end:
        return Point(row + 1, 0) if wrap and row < page.last else point
    x += 1
    while x < end and page[row].at(x) == "":
        x += 1
    return Point(row, x)


def _onwards(page: Page, point: Point) -> Iterator[Point]:
    """The point and all after it. Each line ends in one blank, as if its newline were a character."""
    start = point.x
    for number in range(point.row, page.last + 1):
        pause()
        row = page[number]
        end = page.cols - 1 if row.wrapped else row.length
        yield from (Point(number, x) for x in range(start, end + 1) if (number, x) == point or not row.is_skipped(x))
        start = 0


def _backwards(page: Page, point: Point) -> Iterator[Point]:
    """All before the point, nearest first."""
    end = point.x
    for number in range(point.row, -1, -1):
        pause()
        row = page[number]
        if number != point.row:
            end = page.cols if row.wrapped else row.length + 1
        newline = page.cols if number != point.row else None
        yield from (Point(number, x) for x in range(end - 1, -1, -1) if x == newline or not row.is_skipped(x))


def _kind(page: Page, point: Point, separators: str) -> int:
    cell = page[point.row].as_written(point.x)
    if not cell:
        return _LETTER
    return _BLANK if cell in " \t" else _SEPARATOR if cell in separators else _LETTER


def _past_the_end(page: Page, start: Point) -> Point:
    row = page[page.last]
    return max(start, Point(page.last, page.cols if row.wrapped else row.length + 1))


def next_word(page: Page, start: Point, separators: str) -> Point:
    leaving, resume = None, start
    for point in _onwards(page, start):
        if point < resume:
            continue
        kind, resume = _kind(page, point, separators), Point(point.row, page[point.row].end_of_tab(point.x))
        if kind == _BLANK or leaving is None:
            leaving = kind
        elif kind != leaving:
            return point
    return _past_the_end(page, start)


def past_word(page: Page, start: Point, separators: str) -> Point:
    """Just after the end of the word at the point, or of the next one."""
    inside = _BLANK
    for point in _onwards(page, start):
        kind = _kind(page, point, separators)
        if inside not in (_BLANK, kind):
            return point
        inside = kind
    return _past_the_end(page, start)


def last_of_word(page: Page, start: Point, separators: str) -> Point:
    """As vi's `e`."""
    if page.at(start) not in (" ", "\t"):
        start = right_of(page, start, wrap=False)
    return left_of(page, past_word(page, start, separators))


def start_of_word(page: Page, start: Point, separators: str, leave: bool = True) -> Point:
    """With `leave`, the start of a word is left for that of the word before."""
    inside, found = _BLANK if leave else _kind(page, start, separators), start
    for point in _backwards(page, start):
        kind = _BLANK if point.row < start.row and point.x >= page.cols else _kind(page, point, separators)
        if inside not in (_BLANK, kind):
            break
        inside, found = kind, point
    return found


def stop_at_tab(page: Page, start: Point, found: Point) -> Point:
    """On the way back from the start to what was found: the end of the nearest row that ends in a tab."""
    for row in range(start.row - 1, found.row - 1, -1):
        if page[row].between(0, page[row].length).endswith("\t"):
            return Point(row, page[row].length)
    return found


def indentation(page: Page, row: int) -> Point | None:
    """The first character of the line that is not blank."""
    for number in range(page.first_row_of_line(row), page.last_row_of_line(row) + 1):
        for x, cell in enumerate(page[number].shown):
            if cell.strip(" "):
                return Point(number, x)
    return None


def find_character(page: Page, start: Point, character: str, forward: bool) -> Point | None:
    """From the point itself to the end or the start of its line."""
    last = page.last_row_of_line(start.row) if forward else page.first_row_of_line(start.row)
    step = 1 if forward else -1
    for number in range(start.row, last + step, step):
        row = page[number]
        first = start.x if number == start.row else 0 if forward else row.length - 1
        for x in range(first, row.length if forward else -1, step):
            if row.at(x) == character:
                return Point(number, x)
    return None


def partner(page: Page, start: Point) -> Point | None:
    """The bracket that pairs with the one at the point."""
    bracket = page.at(start)
    forward = bracket in OPENING
    other = CLOSING[OPENING.index(bracket)] if forward else OPENING[CLOSING.index(bracket)]
    depth = 0
    for number in range(start.row, page.last + 1) if forward else range(start.row, -1, -1):
        row = page[number]
        if bracket not in row.text and other not in row.text:
            continue
        first = start.x if number == start.row else 0 if forward else row.length - 1
        for x in range(first, row.length) if forward else range(first, -1, -1):
            depth += (row.at(x) == bracket) - (row.at(x) == other)
            if depth == 0:
                return Point(number, x)
    return None


def first_bracket(page: Page, start: Point) -> Point | None:
    """At or after the point, in its line."""
    rows = range(start.row + 1, page.last_row_of_line(start.row) + 1)
    rest = (Point(start.row, x) for x in range(start.x, page.cols))
    points = chain(rest, (Point(row, x) for row in rows for x in range(page.cols)))
    return next((point for point in points if is_one_of(page, point, OPENING + CLOSING)), None)


def is_one_of(page: Page, point: Point, characters: str) -> bool:
    return len(cell := page.at(point)) == 1 and cell in characters


def paragraph_edge(page: Page, row: int, forward: bool) -> int:
    """The empty row after, or before, the next paragraph."""
    step, limit = (1, page.last) if forward else (-1, 0)
    while row != limit and page[row].length == 0:
        row += step
    return page.empty_row_near(row, limit)
