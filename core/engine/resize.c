/* Changes of size. Only the main screen is rewrapped, and only while it is shown. */
#include "engine.h"

void default_tab_stops(Screen *s) {
    s->tab_stops = reallocate(s->tab_stops, s->v.cols);
    for (int x = 0; x < s->v.cols; x++) s->tab_stops[x] = x && x % 8 == 0;
}

void put_away(Screen *s, const Row *row) {
    history_push(&s->history, row);
    add_number(&s->numbers, row->number);
}

/* Takes the last row of the history. In tmux, coloured cells beyond the width show again when there is room. */
void bring_back(Screen *s, Row *row) {
    history_pop(&s->history, row);
    row->number = number_at(&s->numbers, s->history.size);
    s->numbers.size -= sizeof row->number;
    if (!s->v.as_tmux) row->extent.filled = MIN(row->extent.filled, MAX(row->extent.used, s->v.cols));
}

/* Rows below the cursor go first, then rows at the top. Room is filled from the history. */
static void set_height(Screen *s, int height) {
    int old = s->v.rows;
    if (height == old) return;
    int leaving = MAX(s->v.y + 1 - height, 0);
    int returning = s->hidden || height < old ? 0 : MIN(s->v.returnable, height - old);
    Row **rows = rows_new(height);
    if (s->v.y + 1 < old && height < old) s->rows[MAX(height - 1, s->v.y)]->extent.flags &= ~WRAPPED;
    if (s->hidden) {
        if (leaving) history_unwrap_last(&s->history);
        if (leaving && s->v.as_tmux) s->rows[s->v.y]->extent.flags &= ~WRAPPED;
    } else {
        for (int y = 0; y < leaving; y++) put_away(s, s->rows[y]);
        for (int y = returning - 1; y >= 0; y--) bring_back(s, rows[y]);
        s->v.returnable += leaving - returning;
    }
    for (int y = 0; y < MIN(old, height); y++) {
        Row *blank = rows[returning + y];
        rows[returning + y] = s->rows[leaving + y];
        s->rows[leaving + y] = blank;
    }
    rows_free(s->rows, old);
    s->rows = rows;
    s->v.y += returning - leaving;
    s->v.rows = height;
    s->v.top = 0;
    s->v.bottom = height - 1;
}

void screen_resize(Screen *s, int cols, int rows) {
    if (cols != s->v.cols || rows != s->v.rows) list_numbers(s);
    set_height(s, rows);
    if (cols != s->v.cols) {
        s->v.cols = cols;
        default_tab_stops(s);
        if (!s->hidden) rewrap(s);
        if (!s->v.as_tmux) s->v.x = MIN(s->v.x, cols);
    }
    s->v.text_base = 0;
    s->v.history_size = s->history.size;
}
