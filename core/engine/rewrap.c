/* Rewraps the history and the screen for a new width, run by run.
 *
 * tmux counts padding on top of the width of its character, so its rewrapped rows of wide text come out short, and a
 * row may end between a character and its padding.
 * It does not count padding that was written over a rich cell. All that is kept under `as_tmux`.
 */
#include "engine.h"

/* Where the cells that are being added go: into the row that they began, one split off it, or an earlier one. */
enum { OWN_ROW, SPLIT_ROW, EARLIER_ROW };

typedef struct {
    History rows;
    int cols;
    bool as_tmux;
    /* The old row that is being read. */
    Extent source;
    int64_t index, returnable, lines;
    int left, going_to;
    bool adds_returnable; /* tmux compares `returnable` with the index of a row to say whether it changes. */
    /* The new row that is being filled. */
    bool open;
    Extent extent;
    int load;
    uint32_t lowest_link;
    Cell last_style;
    Buffer *out; /* The block that it is written into. */
    size_t start, last_run;
    Row erased; /* The old row that it began as, if that has coloured cells after its text. */
} Wrapper;

/* Of one character with its padding. */
static int load_of(const Wrapper *w, const Cell *cell, int pads, const Cell *padding) {
    if (!w->as_tmux) return 1 + pads;
    return (cell->size || !cell->rich ? cell->width : 0) + (padding->rich ? 0 : pads);
}

/* How much of the width the written cells of a row need. */
static int load_of_row(const Wrapper *w, const char *packed) {
    Reader run;
    read_row(&run, packed);
    int load = run.extent.used;
    for (int left = load; w->as_tmux && left > 0 && next_run(&run); left -= run.count * (1 + run.pads))
        if (run.cell.rich)
            load += (load_of(w, &run.cell, run.pads, &run.padding) - 1 - run.pads) * MIN(run.count, left);
    return load;
}

static void open_row(Wrapper *w, int going_to, int flags, int allocated) {
    w->open = true;
    w->going_to = going_to;
    w->extent = (Extent){.flags = flags, .allocated = allocated};
    w->load = w->erased.extent.filled = 0;
    w->out = history_append(&w->rows, UINT32_MAX);
    w->start = w->last_run = w->out->size;
    put(w->out, &w->extent, sizeof w->extent);
    w->lowest_link = UINT32_MAX;
    w->last_style = BLANK;
}

static void close_row(Wrapper *w, bool wrapped) {
    w->extent.flags = (w->extent.flags & ~WRAPPED) | wrapped;
    w->extent.used = w->extent.filled;
    w->lines += !wrapped;
    for (; w->extent.filled < w->erased.extent.filled; w->extent.filled++) {
        Cell cell = BLANK;
        cell.bg = w->erased.cells[w->extent.filled].bg;
        put_run(w->out, &w->last_style, &cell, 1, 0, 0);
        put_byte(w->out, ' ');
    }
    memcpy(w->out->data + w->start, &w->extent, sizeof w->extent);
    history_note_link(&w->rows, w->lowest_link);
    w->open = false;
}

static void add(Wrapper *w, const Cell *cell, int count, int pads, const Cell *padding, const char *text) {
    /* A cell that is copied to another row is rich only by what it holds. */
    int rich = cell->rich * RICH | padding->rich * RICH_PADDING;
    if (rich && w->going_to != OWN_ROW) rich = is_rich(cell) || (cell->size && *text == '\t') ? RICH : 0;
    RunHeader *last = (RunHeader *)(w->out->data + w->last_run);
    if (w->extent.filled && last->size == cell->size && last->width == cell->width && last->pads == pads &&
        (last->flags & ~STYLE_BITS) == rich && same_style(cell, last->flags & STYLE_BITS ? &w->last_style : &BLANK)) {
        last->count += count;
    } else {
        w->last_run = w->out->size;
        put_run(w->out, &w->last_style, cell, count, pads, rich);
    }
    if (text)
        put(w->out, text, count * cell->size);
    else
        put_spaces(w->out, count);
    if (cell->link) w->lowest_link = MIN(w->lowest_link, cell->link);
    w->load += count * load_of(w, cell, pads, padding);
    w->left -= count * (1 + pads);
    w->extent.filled += count * (1 + pads);
    /* As if the cells were written one by one. */
    int filled = w->extent.filled, quarter = w->cols / 4, half = w->cols / 2;
    while (filled > w->extent.allocated) {
        int next = w->extent.allocated + 1;
        w->extent.allocated = next < quarter ? quarter : next < half ? half : MAX(filled, w->cols);
    }
}

static void break_row(Wrapper *w, const Cell *next) {
    int going_to = w->going_to;
    if (going_to == OWN_ROW) {
        w->adds_returnable = w->index <= w->returnable;
        w->extent.allocated = w->extent.filled;
        w->erased.extent.filled = 0;
    }
    close_row(w, true);
    if (going_to == EARLIER_ROW) {
        open_row(w, OWN_ROW, w->as_tmux ? w->source.flags : 0, MAX(w->left, 0));
        return;
    }
    w->returnable += w->adds_returnable;
    open_row(w, SPLIT_ROW, 0, 0);
    /* tmux leaves an empty row when the first character after the first break is wider than the pane. */
    if (going_to == OWN_ROW && w->as_tmux && next->width > w->cols) break_row(w, next);
}

/* An empty row takes a character that is wider than the pane, but not, in tmux, as all that its old row held. */
static bool takes_any_width(const Wrapper *w) {
    return !w->load && (w->going_to == SPLIT_ROW || (w->going_to == OWN_ROW && !(w->as_tmux && w->left == 1)));
}

/* Adds characters, going on in new rows as needed. Without `text` they are spaces. */
static void flow(Wrapper *w, const Cell *cell, int count, int pads, const Cell *padding, const char *text) {
    int load = load_of(w, cell, pads, padding);
    while (count) {
        int room = w->cols - w->load, taken = load == 1 ? room : load ? room / load : room < 0 ? 0 : count;
        /* Padding that needs none of the width must not make a row of any length. */
        int storable = (MAX_SIZE + MAX_TAB - w->extent.filled) / (1 + pads);
        if (!storable) {
            break_row(w, cell);
            continue;
        } else if (taken > 0) {
            add(w, cell, taken = MIN(MIN(taken, storable), count), pads, padding, text);
        } else if (!w->as_tmux && room > 0 && pads && *text == '\t') {
            add(w, cell, taken = 1, room - 1, padding, text);
            flow(w, padding, pads + 1 - room, 0, padding, "");
        } else if ((w->as_tmux && cell->width <= room) || takes_any_width(w)) {
            int kept = w->as_tmux ? MAX(room - cell->width, 0) : pads;
            add(w, cell, taken = 1, kept, padding, text);
            flow(w, padding, pads - kept, 0, padding, "");
        } else {
            break_row(w, cell);
            continue;
        }
        count -= taken;
        if (text) text += taken * cell->size;
    }
}

static void flow_row(Wrapper *w, const char *packed) {
    Reader reader;
    read_row(&reader, packed);
    w->source = reader.extent;
    w->left = reader.extent.used;
    if (w->open) {
        w->going_to = EARLIER_ROW;
    } else {
        open_row(w, OWN_ROW, reader.extent.flags, reader.extent.allocated);
        if (w->as_tmux && reader.extent.filled > reader.extent.used) unpack_row(&w->erased, packed);
    }
    while (w->left > 0 && next_run(&reader)) {
        int pads = reader.pads, count = pads ? (w->left + pads) / (1 + pads) : w->left;
        flow(w, &reader.cell, MIN(count, reader.count), pads, &reader.padding, reader.text);
    }
    if (w->left > 0) flow(w, &BLANK, w->left, 0, &PADDING, NULL);
    if (w->going_to == EARLIER_ROW && w->returnable >= w->rows.size) w->returnable--;
}

static int first_load(const Wrapper *w, const Reader *run) {
    return load_of(w, &run->cell, w->as_tmux || (run->pads && *run->text == '\t') ? 0 : run->pads, &PADDING);
}

static bool is_empty_and_wrapped(Extent extent) { return !extent.used && extent.flags & WRAPPED; }

/* Closes the open row unless the first of these, or the first that has anything, can join it. */
static void close_unless_joined(Wrapper *w, const History *rows) {
    enum { FARTHEST = 64 };
    if (w->load >= w->cols) {
        close_row(w, true);
        return;
    }
    bool has_joined = w->going_to == EARLIER_ROW;
    Reader run;
    read_row(&run, history_row(rows, 0, NULL));
    for (int at = 1; !has_joined && is_empty_and_wrapped(run.extent) && at < MIN(rows->size, FARTHEST); at++)
        read_row(&run, history_row(rows, at, NULL));
    bool wrapped = run.extent.flags & WRAPPED;
    int first = !run.extent.used ? 0 : !next_run(&run) ? 1 : first_load(w, &run);
    if (w->load + first > w->cols || (w->as_tmux && !run.extent.used && !wrapped))
        close_row(w, wrapped || !has_joined || !w->as_tmux); /* tmux ends the line a row too early. */
}

#define END_OF_LINE INT64_MAX

static Extent extent_of(const History *rows, int64_t index) { return extent_in(history_row(rows, index, NULL)); }

/* A place in the text that rewrapping does not change. */
typedef struct {
    int64_t line, offset;
} Place;

static int64_t offset_of(const History *rows, int64_t x, int64_t y) {
    if (x >= extent_of(rows, y).used) return END_OF_LINE;
    while (y && extent_of(rows, y - 1).flags & WRAPPED) x += extent_of(rows, --y).used;
    return x;
}

/* Returns the row. It is near the end, so the search begins there. `lines` is how many rows do not wrap. */
static int64_t find_place(const History *rows, int64_t lines, Place place, int64_t *x) {
    int64_t y = rows->size;
    while (y && (lines > place.line || extent_of(rows, y - 1).flags & WRAPPED))
        lines -= !(extent_of(rows, --y).flags & WRAPPED);
    for (y = MIN(y, rows->size - 1);; y++) {
        Extent extent = extent_of(rows, y);
        if (y + 1 == rows->size || !(extent.flags & WRAPPED) || place.offset < extent.used) {
            *x = MIN(place.offset, extent.used);
            return y;
        }
        if (place.offset != END_OF_LINE) place.offset -= extent.used;
    }
}

void rewrap(Screen *s) {
    History *rows = &s->history;
    int64_t y = rows->size + s->v.y, first_returnable = rows->size - s->v.returnable, settled = 0;
    for (int row = 0; row < s->v.rows; row++) history_push(rows, s->rows[row]);
    Place cursor = {0, offset_of(rows, s->v.x, y)};

    /* The old rows are freed as they are read. */
    Wrapper w = {.cols = s->v.cols, .as_tmux = s->v.as_tmux, .returnable = s->v.returnable};
    for (; rows->size; w.index++, history_drop(rows, 1)) {
        size_t size;
        const char *packed = history_row(rows, 0, &size);
        bool wrapped = extent_in(packed).flags & WRAPPED;
        cursor.line += w.index < y && !wrapped;
        if (w.index == first_returnable) settled = w.rows.size - w.open;
        if (w.open) close_unless_joined(&w, rows);
        int load = extent_in(packed).used;
        if (!w.open && load <= w.cols) load = load_of_row(&w, packed);
        if (!w.open && (load == w.cols || (load < w.cols && !wrapped))) {
            put(history_append(&w.rows, rows->blocks[0]->lowest_link), packed, size);
            w.lines += !wrapped;
        } else {
            flow_row(&w, packed);
            if (!wrapped || rows->size == 1) close_row(&w, wrapped);
        }
    }
    free(w.erased.cells);
    free(w.erased.clusters);
    *rows = w.rows;

    for (; rows->size < s->v.rows; w.lines++) history_push(rows, &(Row){0});
    y = find_place(rows, w.lines, cursor, &s->v.x);
    for (int row = s->v.rows - 1; row >= 0; row--) bring_back(s, s->rows[row]);
    s->v.returnable = s->v.as_tmux ? MIN(w.returnable, rows->size) : MAX(rows->size - settled, 0);
    if (y < rows->size) s->v.x = 0;
    s->v.y = MAX(y - rows->size, 0);
}
