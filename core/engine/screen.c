/* Making, copying, storing and freeing a screen.
 *
 * A dump holds the Values, the three pens, a byte for each column's tab stop, the first link's number and the size of
 * the links' text (four bytes each), that text, and the packed rows of the history, the screen and the hidden screen.
 */
#include "engine.h"

enum { ROWS_WORTH_RELEASING = 2000 };

Screen *screen_new(int cols, int rows, int64_t history_limit) {
    Screen *s = reallocate(NULL, sizeof *s);
    *s = (Screen){
        .v = {.cols = cols, .rows = rows, .bottom = rows - 1, .modes = WRAP | CURSOR_VISIBLE,
              .history_limit = history_limit, .allows_alternate = 1, .scrolls_on_clear = 1, .offers_kitty = 1},
        .settings = {.max_string = MAX_SEQUENCE, .selector_widens = 1},
        .pen = BLANK, .saved_pen = BLANK, .return_pen = BLANK, .rows = rows_new(rows), .links.first = 1,
    };
    default_tab_stops(s);
    return s;
}

static void free_spares(Screen *s) {
    rows_free(s->spare, s->spare_rows);
    s->spare = NULL;
    s->spare_rows = 0;
    buffer_free(&s->events);
    buffer_free(&s->result);
    buffer_free(&s->scratch);
}

void screen_free(Screen *s) {
    bool large = s->history.size > ROWS_WORTH_RELEASING;
    free_spares(s);
    rows_free(s->rows, s->v.rows);
    rows_free(s->hidden, s->v.hidden_rows);
    history_free(&s->history);
    buffer_free(&s->numbers);
    buffer_free(&s->links.text);
    buffer_free(&s->links.starts);
    buffer_free(&s->pending);
    buffer_free(&s->widths);
    free(s->tab_stops);
    free(s);
    if (large) release_memory();
}

void screen_compact(Screen *s) {
    free_spares(s);
    drop_old_numbers(s);
    if (!s->pending.size) buffer_free(&s->pending);
    if (s->history.size > ROWS_WORTH_RELEASING) release_memory();
}

const char *screen_result(Screen *s) { return s->result.data; }

void screen_drop_result(Screen *s) { buffer_free(&s->result); }

size_t screen_tab_stops(Screen *s) {
    s->result.size = 0;
    put(&s->result, s->tab_stops, s->v.cols);
    return s->result.size;
}

static void put_head(Screen *s, int64_t history_size) {
    Buffer *out = &s->result;
    Values values = s->v;
    values.history_size = history_size;
    values.returnable = MIN(values.returnable, history_size);
    uint32_t links[] = {s->links.first, s->links.text.size};
    const Cell pens[] = {s->pen, s->saved_pen, s->return_pen};
    put(out, &values, sizeof values);
    for (int index = 0; index < 3; index++) put(out, &pens[index], STYLE_BYTES);
    put(out, s->tab_stops, s->v.cols);
    put(out, links, sizeof links);
    put(out, s->links.text.data, s->links.text.size);
}

static void put_history(Screen *s, int64_t start, int64_t end) {
    for (int64_t count; start < end; start += count) {
        size_t size;
        count = MIN(end - start, BLOCK_ROWS - (s->history.skipped + start) % BLOCK_ROWS);
        const char *first = history_row(&s->history, start, NULL);
        const char *last = history_row(&s->history, start + count - 1, &size);
        put(&s->result, first, last + size - first);
    }
}

static void put_screens(Screen *s) {
    for (int y = 0; y < s->v.rows; y++) pack_row(&s->result, s->rows[y]);
    for (int y = 0; y < s->v.hidden_rows; y++) pack_row(&s->result, s->hidden[y]);
}

/* The slice of the dump that has these rows of history, counted from the oldest, and not the one at `end`. */
size_t screen_dump(Screen *s, int64_t start, int64_t end) {
    s->result.size = 0;
    if (!start) put_head(s, s->history.size);
    put_history(s, start, MIN(end, s->history.size));
    if (end > s->history.size) put_screens(s);
    return s->result.size;
}

static bool between(int64_t value, int64_t least, int64_t most) { return value >= least && value <= most; }

static bool are_possible(const Values *v) {
    enum { MAX_X = MAX_SIZE + MAX_TAB };
    const int64_t huge = INT64_MAX / 2;
    return between(v->cols, 1, MAX_SIZE) && between(v->rows, 1, MAX_SIZE) && between(v->x, 0, MAX_X) &&
           between(v->y, 0, v->rows - 1) && between(v->bottom, 0, v->rows - 1) && between(v->top, 0, v->bottom) &&
           between(v->return_x, 0, MAX_X) && between(v->return_y, 0, MAX_SIZE) && between(v->text_base, 0, MAX_X + 1) &&
           between(v->hidden_rows, 0, MAX_SIZE) && between(v->hidden_cols, !!v->hidden_rows, MAX_SIZE) &&
           between(v->history_limit, 0, huge) && between(v->history_size, 0, huge) && between(v->scrolled, 0, huge) &&
           between(v->returnable, 0, v->history_size) && between(v->repeatable, 0, 0x10ffff) &&
           between(v->kitty_depth[0], 0, KITTY_DEPTH - 1) && between(v->kitty_depth[1], 0, KITTY_DEPTH - 1);
}

static bool take(const char **at, const char *end, void *to, size_t size) {
    if ((size_t)(end - *at) < size) return false;
    memcpy(to, *at, size);
    *at += size;
    return true;
}

static bool load(Screen *s, const char *at, const char *end) {
    uint32_t links[2], lowest_link;
    if (!take(&at, end, &s->pen, STYLE_BYTES) || !take(&at, end, &s->saved_pen, STYLE_BYTES) ||
        !take(&at, end, &s->return_pen, STYLE_BYTES) || !take(&at, end, s->tab_stops, s->v.cols) ||
        !take(&at, end, links, sizeof links) || links[1] > end - at || (links[1] && at[links[1] - 1]))
        return false;
    links_load(&s->links, links[0], at, links[1]);
    at += links[1];
    for (int64_t y = -s->v.history_size; y < s->v.rows + s->v.hidden_rows; y++) {
        size_t size = checked_size(at, end - at, &lowest_link);
        if (!size) return false;
        if (y < 0)
            put(history_append(&s->history, lowest_link), at, size);
        else
            unpack_row(y < s->v.rows ? s->rows[y] : s->hidden[y - s->v.rows], at);
        at += size;
    }
    return at == end;
}

/* NULL if it is not a dump. */
Screen *screen_load(const char *data, size_t size) {
    const char *end = data + size;
    Values values;
    if (!take(&data, end, &values, sizeof values) || !are_possible(&values)) return NULL;
    Screen *s = screen_new(values.cols, values.rows, 0);
    s->v = values;
    if (values.hidden_rows) s->hidden = rows_new(values.hidden_rows);
    if (load(s, data, end)) return s;
    screen_free(s);
    return NULL;
}

Screen *screen_copy(Screen *s) {
    s->result.size = 0;
    put_head(s, 0);
    put_screens(s);
    Screen *copy = screen_load(s->result.data, s->result.size);
    buffer_free(&s->result);
    copy->v = s->v;
    copy->palette = s->palette;
    copy->settings = s->settings;
    history_share(&copy->history, &s->history);
    copy_numbers(copy, s);
    copy->parser_state = s->parser_state;
    put(&copy->pending, s->pending.data, s->pending.size);
    return copy;
}
