/* Erasing, inserting, deleting and scrolling. `bg` is the colour that emptied cells get. */
#include "engine.h"

/* The row before `y`, which may be the history's last, no longer wraps into it. */
static void end_line_before(Screen *s, int y) {
    if (y)
        s->rows[y - 1]->extent.flags &= ~WRAPPED;
    else
        history_unwrap_last(&s->history);
}

void erase_rows(Screen *s, int y, int count, uint32_t bg) {
    if (count <= 0) return;
    for (int at = y; at < y + count; at++) row_erase(s->rows[at], s->v.cols, bg);
    end_line_before(s, y);
}

/* In the cursor's row. */
void erase_cells(Screen *s, int x, int count, uint32_t bg) {
    count = MIN(count, s->v.cols - x);
    if (count == s->v.cols)
        erase_rows(s, s->v.y, 1, bg);
    else if (count > 0)
        row_erase_cells(s->rows[s->v.y], x, count, s->v.cols, bg);
}

void insert_cells(Screen *s, int count, uint32_t bg) {
    int x = s->v.x, room = s->v.cols - x;
    if (room <= 0) return;
    count = MIN(count, room);
    int moved = room - count;
    if (moved) row_move_cells(s->rows[s->v.y], x + count, x, moved, s->v.cols);
    /* tmux blanks only the cells that it has moved. */
    erase_cells(s, x, s->v.as_tmux && room > 1 ? MIN(count, moved) : count, bg);
}

void delete_cells(Screen *s, int count, uint32_t bg) {
    int x = s->v.x, room = s->v.cols - x;
    if (room <= 0) return;
    count = MIN(count, room);
    if (count < room) row_move_cells(s->rows[s->v.y], x, x + count, room - count, s->v.cols);
    erase_cells(s, s->v.cols - count, count, bg);
}

static void reverse(Row **first, Row **end) {
    while (first + 1 < end) {
        Row *row = *first;
        *first++ = *--end;
        *end = row;
    }
}

/* Moves the first `count` of the rows from `top` to `bottom` to their end. */
static void rotate(Screen *s, int top, int bottom, int count) {
    Row **first = s->rows + top, **end = s->rows + bottom + 1, *row = *first;
    if (count == 1) {
        memmove(first, first + 1, (bottom - top) * sizeof *first);
        end[-1] = row;
        return;
    }
    reverse(first, first + count);
    reverse(first + count, end);
    reverse(first, end);
}

static bool is_in_region(const Screen *s) { return s->v.y >= s->v.top && s->v.y <= s->v.bottom; }

/* Outside the scroll region, inserting and deleting reach to the bottom of the screen. */
static int last_row_moved(const Screen *s) { return is_in_region(s) ? s->v.bottom : s->v.rows - 1; }

void insert_rows(Screen *s, int count, uint32_t bg) {
    int y = s->v.y, bottom = last_row_moved(s);
    count = MIN(count, bottom + 1 - y);
    int moved = bottom + 1 - y - count;
    if (moved) end_line_before(s, y + count);
    for (int from = y + moved - 1; from >= y; from--) {
        Row *row = s->rows[from + count];
        s->rows[from + count] = s->rows[from];
        s->rows[from] = row;
    }
    /* Outside the region, tmux blanks only the rows that it has moved. Inside, it also ends the last line but one. */
    erase_rows(s, y, s->v.as_tmux && !is_in_region(s) ? MIN(count, moved) : count, bg);
    if (s->v.as_tmux && is_in_region(s) && moved > count) end_line_before(s, y + moved);
}

void delete_rows(Screen *s, int count, uint32_t bg) {
    int y = s->v.y, bottom = last_row_moved(s);
    count = MIN(count, bottom + 1 - y);
    end_line_before(s, y);
    rotate(s, y, bottom, count);
    erase_rows(s, bottom + 1 - count, count, bg);
}

static void drop_history(Screen *s, int64_t count) {
    history_drop(&s->history, count);
    s->v.returnable = MIN(s->v.returnable, s->history.size);
}

void screen_trim_history(Screen *s) {
    if (s->history.size > s->v.history_limit) drop_history(s, s->history.size - s->v.history_limit);
    s->v.history_size = s->history.size;
}

void screen_clear_history(Screen *s) {
    drop_history(s, s->history.size);
    s->v.history_size = 0;
}

static void remember(Screen *s, const Row *row) {
    int64_t limit = s->v.history_limit, excess = s->history.size + 1 - limit;
    s->v.scrolled++;
    if (excess > 0) drop_history(s, s->v.as_tmux && limit ? MAX(limit / 10, 1) : excess);
    if (!limit) return;
    history_push(&s->history, row);
    s->v.returnable++;
}

void scroll_up(Screen *s, int count, uint32_t bg) {
    int top = s->v.top, bottom = s->v.bottom;
    count = MIN(count, bottom + 1 - top);
    if (s->hidden) end_line_before(s, top);
    for (int y = top; y < top + count; y++) {
        if (!s->hidden) remember(s, s->rows[y]);
        row_erase(s->rows[y], s->v.cols, bg);
    }
    rotate(s, top, bottom, count);
    if (s->hidden && s->v.as_tmux && bottom == top + 1) end_line_before(s, bottom);
}

void scroll_down(Screen *s, int count, uint32_t bg) {
    int top = s->v.top, bottom = s->v.bottom;
    count = MIN(count, bottom + 1 - top);
    end_line_before(s, top + 1);
    rotate(s, top, bottom, bottom + 1 - top - count);
    erase_rows(s, top, count, bg);
}

void line_feed(Screen *s, uint32_t bg) {
    if (s->v.y == s->v.bottom)
        scroll_up(s, 1, bg);
    else if (s->v.y < s->v.rows - 1)
        s->v.y++;
}

/* With `scroll-on-clear`, the rows down to the last that was written go into the history, and stay there. */
void erase_screen(Screen *s, uint32_t bg) {
    int written = s->hidden || !s->v.scrolls_on_clear ? 0 : s->v.rows;
    while (written && !s->rows[written - 1]->extent.used) written--;
    if (!written) {
        erase_rows(s, 0, s->v.rows, bg);
        return;
    }
    for (int y = 0; y < written; y++) remember(s, s->rows[y]);
    for (int y = 0; y < s->v.rows; y++) row_erase(s->rows[y], s->v.cols, bg);
    if (written < s->v.rows || !s->v.as_tmux) end_line_before(s, 0);
    s->v.returnable = 0;
}
