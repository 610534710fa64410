/* Rewraps the history and the screen for a new width: which rows join, and where the cursor goes. */
#include "flow.h"

static Extent extent_of(const History *rows, int64_t index) { return extent_in(history_row(rows, index, NULL)); }
static bool wraps(const History *rows, int64_t index) { return extent_of(rows, index).flags & WRAPPED; }

/* A wrapped row with room takes from the rows after it, passing over those that are empty and wrap. If not even one
 * character fits, it ends here.
 *
 * As tmux, it also stops before an empty row that ends the line. And when it has taken one whole row and cannot take from
 * the line's last, the line ends with it: that last row becomes a line of its own.
 */
static void end_unless_joined(Flow *flow, const History *rows, int64_t next) {
    enum { FARTHEST = 64 };
    if (flow->taken >= flow->cols) {
        end_row(flow, true);
        return;
    }
    int64_t last = flow->joined ? next : MIN(rows->size, next + FARTHEST) - 1;
    while (next < last && !extent_of(rows, next).used && wraps(rows, next)) next++;
    const char *packed = history_row(rows, next, NULL);
    Extent extent = extent_in(packed);
    bool ends_line = flow->as_tmux && !(extent.flags & WRAPPED);
    if (flow->taken + room_for_first(flow, packed) > flow->cols || (ends_line && !extent.used))
        end_row(flow, !(ends_line && flow->joined));
}

/* A row stays as it is if it fills the width exactly, or ends its line and fits. */
static bool is_left_alone(const Flow *flow, const char *packed) {
    Extent extent = extent_in(packed);
    if (flow->out || extent.used > flow->cols) return false;
    int room = room_for_row(flow, packed);
    return room == flow->cols || (room < flow->cols && !(extent.flags & WRAPPED));
}

/* The cursor stays in the line of the same number, as many cells from its beginning. If it was past the text of its
 * row, it goes to the end of the line. */
typedef struct {
    int64_t line, cells;
    bool at_end;
} Anchor;

static Anchor anchor_within_line(const History *rows, int64_t x, int64_t y) {
    Anchor anchor = {.cells = x, .at_end = x >= extent_of(rows, y).used};
    while (!anchor.at_end && y && wraps(rows, y - 1)) anchor.cells += extent_of(rows, --y).used;
    return anchor;
}

/* Returns the row. It is near the end, so the search begins there. */
static int64_t find_anchor(const Flow *flow, Anchor anchor, int64_t *x) {
    const History *rows = &flow->rows;
    int64_t y = rows->size;
    for (int64_t line = flow->lines; y && (line > anchor.line || wraps(rows, y - 1));) line -= !wraps(rows, --y);
    for (y = MIN(y, rows->size - 1); y + 1 < rows->size && wraps(rows, y); y++) {
        if (!anchor.at_end && anchor.cells < extent_of(rows, y).used) break;
        anchor.cells -= extent_of(rows, y).used;
    }
    /* As tmux, a line that ended early can leave it beyond the text, and even beyond the pane. */
    int used = extent_of(rows, y).used;
    *x = anchor.at_end ? used : MIN(anchor.cells, flow->as_tmux ? MAX_SIZE : used);
    return y;
}

/* How many rows of history a higher screen shows again, after the old row of that number was poured.
 *
 * A native pane shows those that came from such rows. As tmux, the count N grows with each cut in one of the history's
 * *oldest* N + 1 rows, and shrinks with each row that is joined away while there are at most N new rows.
 */
static int64_t returnable_as_tmux(const Flow *flow, int64_t count, int64_t old_row) {
    if (old_row <= count) count += flow->pieces;
    return count - (flow->joined && flow->rows.size <= count);
}

/* Of the new rows that have no number yet, the first gets this one. The others were cut off it, and get none. */
static inline void pass_number(Buffer *numbers, const Flow *flow, uint32_t number) {
    for (; numbers->size < flow->rows.size * sizeof number; number = 0) add_number(numbers, number);
}

void rewrap(Screen *s) {
    History *rows = &s->history;
    int64_t cursor_row = rows->size + s->v.y, returnable = s->v.returnable;
    int64_t first_returnable = rows->size - returnable, settled = 0;
    for (int y = 0; y < s->v.rows; y++) put_away(s, s->rows[y]);
    Anchor cursor = anchor_within_line(rows, s->v.x, cursor_row);

    Flow flow = {.cols = s->v.cols, .as_tmux = s->v.as_tmux};
    Buffer numbers = {0};
    for (int64_t number = 0, y = 0; y < rows->size; number++, y++) {
        if (y == BLOCK_ROWS) history_drop(rows, y), y = 0; /* The new rows use the memory of the old. */
        size_t size;
        const char *packed = history_row(rows, y, &size);
        bool wrapped = extent_in(packed).flags & WRAPPED;
        cursor.line += number < cursor_row && !wrapped;
        if (number == first_returnable) settled = flow.rows.size - (flow.out != NULL);
        if (flow.out) end_unless_joined(&flow, rows, y);
        if (is_left_alone(&flow, packed)) {
            uint32_t lowest_link = rows->blocks[(rows->skipped + y) / BLOCK_ROWS]->lowest_link;
            put(history_append(&flow.rows, lowest_link), packed, size);
            flow.lines += !wrapped;
            pass_number(&numbers, &flow, number_at(&s->numbers, number));
            continue;
        }
        pour(&flow, packed);
        pass_number(&numbers, &flow, number_at(&s->numbers, number));
        returnable = returnable_as_tmux(&flow, returnable, number);
        if (!wrapped || y + 1 == rows->size) end_row(&flow, wrapped);
    }
    free(flow.colored.cells);
    free(flow.colored.clusters);
    for (; flow.rows.size < s->v.rows; flow.lines++) history_push(&flow.rows, &(Row){0});
    cursor_row = find_anchor(&flow, cursor, &s->v.x);

    history_free(rows);
    *rows = flow.rows;
    pass_number(&numbers, &flow, 0);
    buffer_free(&s->numbers);
    s->numbers = numbers;
    for (int y = s->v.rows - 1; y >= 0; y--) bring_back(s, s->rows[y]);
    s->v.returnable = s->v.as_tmux ? MIN(returnable, rows->size) : MAX(rows->size - settled, 0);
    /* A cursor whose row has gone into the history goes to the top left. */
    if (cursor_row < rows->size) s->v.x = 0;
    s->v.y = MAX(cursor_row - rows->size, 0);
}
