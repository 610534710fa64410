"""Moving a reader's cursor and view. The caller stretches the selection afterwards."""

from shimux.ui.modes.copy import walks
from shimux.ui.modes.copy.pacing import pause
from shimux.ui.modes.copy.page import Point
from shimux.ui.modes.copy.reader import Jump, Reader
from shimux.ui.modes.copy.selection import Selection


def _walk(reader: Reader, point: Point) -> None:
    """Out of view it scrolls row by row, which changes the column that later vertical moves aim for."""
    y = point.row - reader.top
    for _ in range(max(-y, y - reader.page.rows + 1)):
        vertical(reader, -1 if y < 0 else 1, scroll_only=True)
    reader.x, reader.y = point.x, max(0, min(y, reader.page.rows - 1))


# Along a line


def left(reader: Reader) -> None:
    _walk(reader, walks.left_of(reader.page, reader.cursor))


def right(reader: Reader) -> None:
    _walk(reader, walks.right_of(reader.page, reader.cursor, past_text=reader.in_rectangle))


def start_of_line(reader: Reader) -> None:
    _walk(reader, Point(reader.page.first_row_of_line(reader.cursor.row), 0))


def end_of_line(reader: Reader) -> None:
    end = reader.page.end_of_line(reader.cursor.row)
    _walk(reader, Point(end.row, reader.page.cols) if reader.in_rectangle else end)


def back_to_indentation(reader: Reader) -> None:
    _walk(reader, walks.indentation(reader.page, reader.cursor.row) or reader.cursor)


def centre_horizontally(reader: Reader) -> None:
    reader.x = reader.page.cols // 2


def jump(reader: Reader, kind: Jump) -> bool:
    page, (row, x) = reader.page, reader.cursor
    if kind.forward:
        start = Point(row, x + 1 + kind.short)
    else:
        start = walks.left_of(page, reader.cursor, wrap=False)
        start = walks.left_of(page, start, wrap=False) if kind.short else start
    if found := walks.find_character(page, start, kind.character, kind.forward):
        _walk(reader, found if not kind.short else (walks.left_of if kind.forward else walks.right_of)(page, found))
    return found is not None


# By words, brackets and paragraphs


def next_word(reader: Reader, separators: str) -> None:
    _walk(reader, walks.next_word(reader.page, reader.cursor, separators))


def next_word_end(reader: Reader, separators: str) -> None:
    walk = walks.last_of_word if reader.settings.vi else walks.past_word
    _walk(reader, walk(reader.page, reader.cursor, separators))


def previous_word(reader: Reader, separators: str) -> None:
    """With emacs keys it stops at the end of a line that ends in a tab."""
    page, cursor = reader.page, reader.cursor
    found = walks.start_of_word(page, cursor, separators)
    _walk(reader, found if reader.settings.vi else walks.stop_at_tab(page, cursor, found))


def previous_bracket(reader: Reader) -> bool:
    """With emacs keys the bracket may also be just before the cursor, and without one this moves by a word."""
    page, cursor = reader.page, reader.cursor
    places = [cursor] if reader.settings.vi else [cursor, Point(cursor.row, cursor.x - 1)]
    bracket = next((place for place in places if walks.is_one_of(page, place, walks.CLOSING)), None)
    if bracket and (found := walks.partner(page, bracket)):
        reader.leap(found)
    elif not bracket and not reader.settings.vi and reader.length:
        previous_word(reader, walks.CLOSING)
    else:
        return False
    return True


def next_bracket(reader: Reader) -> bool:
    """With vi keys as `%`: to the partner of the first bracket in the rest of the line, in either direction."""
    page, cursor = reader.page, reader.cursor
    if reader.settings.vi:
        bracket = walks.first_bracket(page, cursor)
    else:
        places = (cursor, Point(cursor.row, cursor.x + 1))
        bracket = next((place for place in places if walks.is_one_of(page, place, walks.OPENING)), None)
    if bracket and (found := walks.partner(page, bracket)):
        reader.leap(found)
    elif not bracket and not reader.settings.vi and reader.length:
        next_word_end(reader, walks.OPENING)
    else:
        return False
    return True


def paragraph(reader: Reader, forward: bool) -> None:
    row = walks.paragraph_edge(reader.page, reader.cursor.row, forward)
    reader.leap(Point(row, reader.page[row].length if forward else 0))


def prompt(reader: Reader, forward: bool, output: bool) -> None:
    if (row := reader.page.prompt_near(reader.cursor.row, forward, output)) is not None:
        reader.scroll_to(reader.page.history - row)
        reader.go(Point(row, 0))


def jump_to_mark(reader: Reader) -> None:
    """The mark takes the cursor's place."""
    target, reader.mark = reader.mark or reader.first_cursor, reader.cursor
    reader.scroll_to(reader.page.history - target.row)
    reader.go(target)


# Up and down


def _note_column(reader: Reader) -> None:
    if reader.x != reader.length:
        reader.wanted_x, reader.wanted_length = reader.x, reader.length


def _take_column(reader: Reader, whole_line: bool = False) -> None:
    """A cursor that was at the end of its row stays at the ends of rows."""
    reader.x = reader.wanted_x
    if (reader.x >= reader.wanted_length and reader.x != reader.length) or reader.x > reader.length:
        if whole_line:
            end_of_line(reader)
        else:
            reader.x = reader.length


def _turn_round(reader: Reader, step: int) -> None:
    """A selection of whole rows that is about to shrink past its first row grows the other way."""
    selection, direction = reader.selection, "down" if step < 0 else "up"
    if not selection or reader.whole_rows != direction:
        return
    if reader.cursor.row == (selection.start if step < 0 else selection.end).row:
        other_end(reader)


def vertical(reader: Reader, step: int, scroll_only: bool = False) -> bool:
    """One row up (-1) or down (1). With `scroll_only` the view moves, and the cursor with it.

    False if there is no such row and the cursor has only gone back to its wanted column.
    """
    pause()
    rectangle, bottom = reader.in_rectangle, reader.page.rows - 1
    if not rectangle:
        _note_column(reader)
    _turn_round(reader, step)
    row = reader.cursor.row
    if scroll_only or not 0 <= reader.y + step <= bottom:
        reader.scroll_to(reader.scroll - step)
    else:
        reader.y += step
    if not rectangle:
        _take_column(reader)
    if reader.whole_rows == "down":
        reader.x = reader.page.cols if reader.rectangle else reader.length
    elif reader.whole_rows == "up":
        reader.x = 0
    stayed = reader.cursor.row == row and reader.x == reader.wanted_x < reader.wanted_length
    return not stayed or rectangle or reader.whole_rows is not None


def page(reader: Reader, step: int, half: bool = False) -> None:
    rows = reader.page.rows
    move_view(reader, step * (1 if rows <= 2 else rows // 2 if half else rows - 2))


def move_view(reader: Reader, distance: int) -> None:
    """What the view cannot scroll, the cursor does not make up for: it moves by the whole distance."""
    _note_column(reader)
    reader.x = reader.wanted_x
    if not 0 <= reader.scroll - distance <= reader.page.history:
        reader.y = max(0, min(reader.y + distance, reader.page.rows - 1))
    reader.scroll_to(reader.scroll - distance)
    if not reader.in_rectangle:
        _take_column(reader, whole_line=True)


def to_view_row(reader: Reader, y: int) -> None:
    reader.x, reader.y = 0, y


def centre_vertically(reader: Reader) -> None:
    reader.y = reader.page.rows // 2


def scroll_cursor_to(reader: Reader, y: int) -> None:
    """Scrolls until the cursor's row is that row of the view, if there is enough to scroll."""
    if 0 <= (scroll := reader.scroll + y - reader.y) <= reader.page.history:
        reader.scroll, reader.y = scroll, y


def history_edge(reader: Reader, top: bool) -> None:
    _turn_round(reader, -1 if top else 1)
    reader.go(Point(0, 0) if top else Point(reader.page.last, reader.page[reader.page.last].length))


# Selecting


def other_end(reader: Reader) -> None:
    if selection := reader.selection:
        reader.whole_rows = {"up": "down", "down": "up", None: None}[reader.whole_rows]
        selection.moving = "start" if selection.moving == "end" else "end"
        reader.go(selection.start if selection.moving == "start" else selection.end)


def select_lines(reader: Reader, count: int) -> None:
    reader.rectangle, reader.whole_rows, reader.unit = False, "down", "line"
    reader.origin = reader.cursor
    start_of_line(reader)
    reader.core = (reader.cursor, reader.page.end_of_line(reader.cursor.row))
    reader.selection = Selection(*reader.core)
    end_of_line(reader)
    for _ in range(min(count - 1, reader.page.last)):
        vertical(reader, 1)
        end_of_line(reader)


def select_word(reader: Reader) -> None:
    page, separators = reader.page, reader.settings.separators
    reader.rectangle, reader.whole_rows, reader.unit = False, "down", "word"
    reader.origin = reader.cursor
    first = walks.start_of_word(page, reader.cursor, separators, leave=False)
    _walk(reader, first if reader.settings.vi else walks.stop_at_tab(page, reader.cursor, first))
    row, x = reader.cursor
    following = Point(row + 1, 0) if x + 1 >= page.cols and page[row].wrapped else Point(row, x + 1)
    if x >= reader.length or not page[following.row].is_blank(following.x):
        next_word_end(reader, separators)
    reader.core = (first, reader.cursor)
    reader.selection = Selection(*reader.core)


def set_rectangle(reader: Reader, on: bool) -> None:
    reader.rectangle, reader.whole_rows = on, None
    reader.x = min(reader.x, reader.length)


# Searching


def search(reader: Reader, forward: bool) -> bool:
    """For the next match of the reader's search. A selection is stretched to its start.

    Emacs's cursor then goes past a match that was found going forward.
    """
    if reader.search is None:
        return False
    page, origin, vi = reader.page, reader.cursor, reader.settings.vi
    if forward and vi and (match := reader.current_match(or_before=False)):
        origin = reader.after(match)
    elif forward and vi:
        origin = Point(origin.row, origin.x + 1)
    elif not forward:
        origin = Point(origin.row, origin.x - 1)
    found = reader.search.find(page, origin, forward, reader.settings.wrap_search)
    if found is None:
        return False
    if not reader.highlighted:
        reader.highlighted, reader.match_count = True, reader.search.count(page)
    reader.leap(found.start)
    if not forward and (match := reader.current_match(or_before=False)):
        reader.go(match.start)
    reader.stretch_selection()
    if forward and not vi:
        reader.go(reader.after(found))
    return True
