/* Rows as text: as `capture-pane` prints them, and as they look. Row 0 is the top of the screen. */
#include "engine.h"

static const char *packed_row(Screen *s, int64_t y, bool saved) {
    if (y < 0) return history_row(&s->history, s->history.size + y, NULL);
    s->scratch.size = 0;
    pack_row(&s->scratch, (saved ? s->hidden : s->rows)[y]);
    return s->scratch.data;
}

static Buffer *begin_range(Screen *s, int64_t *start, int64_t *end, bool saved) {
    *start = MAX(*start, -s->history.size);
    *end = MIN(*end, (saved ? s->v.hidden_rows : s->v.rows) - 1);
    s->result.size = 0;
    return &s->result;
}

static void trim(Buffer *out, size_t start) {
    while (out->size > start && out->data[out->size - 1] == ' ') out->size--;
}

static void put_link(Buffer *out, const char *text) {
    put_text(out, "\033]8;");
    put_text(out, text ? text : ";");
    put_text(out, "\033\\");
}

/* A style lasts from one row into the next. A link is closed at the end of a row, and opened only where it changes. */
static void capture_style(Screen *s, const Cell *cell, bool *in_link) {
    if (same_style(&s->captured, cell)) return;
    put_sgr_change(&s->result, &s->captured, cell);
    if (!same_link(&s->links, s->captured.link, cell->link)) {
        const char *text = link_text(&s->links, cell->link);
        if (text || *in_link) put_link(&s->result, text);
        *in_link = text;
    }
    s->captured = *cell;
}

static bool capture_row(Screen *s, const char *packed, int cols, int flags) {
    Buffer *out = &s->result;
    Reader reader;
    read_row(&reader, packed);
    size_t start = out->size, change = 0, change_size = 0; /* The sequences before the last character. */
    bool in_link = false;
    int left = MIN(flags & WRITTEN_ONLY ? reader.extent.used : reader.extent.reach, cols);
    while (left > 0 && next_run(&reader)) {
        int count = MIN(reader.count, (left + reader.pads) / (1 + reader.pads));
        if (reader.cell.size && flags & STYLES) {
            change = out->size;
            capture_style(s, &reader.cell, &in_link);
            change_size = count == 1 ? out->size - change : 0;
        }
        /* As tmux, a cell that is full to its last byte is left out. */
        if (reader.cell.size < MAX_CLUSTER || !s->v.as_tmux) put(out, reader.text, count * reader.cell.size);
        left -= count * (1 + reader.pads);
    }
    if (left > 0 && flags & STYLES) capture_style(s, &BLANK, &in_link);
    if (in_link || flags & KEEP_SPACES) put_spaces(out, left);
    if (in_link && s->v.as_tmux && left <= 0) {
        /* tmux writes them once more. */
        reserve(out, change_size);
        put(out, out->data + change, change_size);
    }
    if (in_link) put_link(out, NULL);
    if (!s->v.as_tmux) s->captured.link = 0;
    if (!(flags & KEEP_SPACES)) trim(out, start);
    return reader.extent.flags & WRAPPED;
}

/* A long capture comes in slices: all but the first are CONTINUED, and all but the last UNFINISHED. */
size_t screen_capture(Screen *s, int64_t start, int64_t end, int flags) {
    Buffer *out = begin_range(s, &start, &end, flags & SAVED);
    if (!(flags & CONTINUED)) s->captured = BLANK;
    for (int64_t y = start; y <= end; y++) {
        bool wrapped = capture_row(s, packed_row(s, y, flags & SAVED), s->v.cols, flags);
        /* As tmux, a last row that wraps is left open, and only printing the capture ends it. */
        bool is_last = y == end && !(flags & UNFINISHED);
        if (!(wrapped && flags & JOIN) || (is_last && !s->v.as_tmux)) put_byte(out, '\n');
    }
    return out->size;
}

/* As tmux, a cell may hold C1 controls. Only `capture-pane` shows them: anything else may go to a person's terminal. */
static void put_safely(Buffer *out, const char *text, size_t size) {
    for (const char *lead; size > 1 && (lead = memchr(text, 0xc2, size - 1));) {
        size_t through = lead + 2 - text;
        put(out, text, (uint8_t)lead[1] < 0xa0 ? through - 2 : through);
        text += through, size -= through;
    }
    put(out, text, size);
}

static void put_drawn(Buffer *out, char letter) {
    static const char letters[] = "+,-.0`abcdefghijklmnopqrstuvwxyz{|}~";
    static const char drawings[][4] = {"→", "←", "↑", "↓", "▮", "◆", "▒", "␉", "␌", "␍", "␊", "°",
                                       "±", "␤", "␋", "┘", "┐", "┌", "└", "┼", "⎺", "⎻", "─", "⎼",
                                       "⎽", "├", "┤", "┴", "┬", "│", "≤", "≥", "π", "≠", "£", "·"};
    const char *found = memchr(letters, letter, sizeof letters - 1);
    found ? put_text(out, drawings[found - letters]) : put_byte(out, letter);
}

/* Writes the run as it looks, and returns its columns. Tabs, and halves of wide characters, are spaces. It ends at
 * `left` columns, but a character that begins before then is whole if it ends within `room`. */
static int put_seen(Screen *s, const Reader *run, int left, int room, bool with_widths) {
    Buffer *out = &s->result;
    const Cell *cell = &run->cell;
    int step = 1 + run->pads, columns = MIN(run->count * step, left), count = (columns + run->pads) / step;
    if (!cell->size || *run->text == '\t' || cell->width > 2) {
        put_spaces(out, columns);
    } else if (cell->attrs & DRAWING && step == 1 && cell->width == 1) {
        for (const char *text = run->text; count--; text += cell->size) {
            put_drawn(out, *text);
            put_safely(out, text + 1, cell->size - 1);
        }
    } else if (cell->width == step) {
        count = MIN(count, room / step);
        if (cell->size > 1 && with_widths)
            for (int index = 0; index < count; index++)
                put_with_widths(out, run->text + index * cell->size, cell->size, cell->width);
        else if (cell->size > 1 && s->v.as_tmux)
            put_safely(out, run->text, count * cell->size);
        else
            put(out, run->text, count * cell->size);
        put_spaces(out, columns - count * step);
    } else {
        /* Rewrapping may have put the padding of a row's last character into the next row. */
        bool whole = s->v.as_tmux && !run->left && columns == run->count && columns < room;
        put_spaces(out, columns - whole);
        if (whole) put_safely(out, run->text + (count - 1) * cell->size, cell->size);
    }
    return columns;
}

size_t screen_text(Screen *s, int64_t start, int64_t end, int flags) {
    Buffer *out = begin_range(s, &start, &end, false);
    size_t line = 0;
    for (int64_t y = start; y <= end; y++) {
        Reader reader;
        read_row(&reader, packed_row(s, y, false));
        int x = 0, used = MIN(reader.extent.used, s->v.cols);
        while (x < used && next_run(&reader)) x += put_seen(s, &reader, used - x, s->v.cols - x, false);
        if (flags & JOIN && reader.extent.flags & WRAPPED && y < end) {
            put_spaces(out, used - x);
            continue;
        }
        trim(out, line);
        if (y < end) put_byte(out, '\n');
        line = out->size;
    }
    return out->size;
}

static bool is_tab(const Reader *run) { return run->cell.size && *run->text == '\t'; }

/* The columns up to the last cell that was written or has a colour; with `shown`, that shows anything. */
static int styled_length(Reader reader, int cols, bool shown) {
    int length = shown ? 0 : reader.extent.used;
    for (int x = 0; x < cols && next_run(&reader); x += reader.count * (1 + reader.pads)) {
        int count = reader.count;
        if (same_style(&reader.cell, &BLANK)) {
            if (!shown) continue;
            while (count && reader.cell.size == 1 && reader.text[count - 1] == ' ') count--;
        }
        if (count) length = MAX(length, x + count * (1 + reader.pads));
    }
    return MIN(length, cols);
}

static void put_facts(Screen *s, Reader reader, int length) {
    Buffer *out = &s->result;
    bool is_ragged = s->v.as_tmux && reader.extent.flags & WRAPPED && reader.extent.reach != s->v.cols;
    put_number(out, is_ragged ? 1 + reader.extent.reach : 0);
    put_byte(out, ' ');
    put_number(out, reader.extent.flags);
    put_byte(out, ' ');
    put_number(out, MAX(length - reader.extent.used, 0));
    for (int x = 0; x < length && next_run(&reader); x += reader.count * (1 + reader.pads))
        for (int index = 0, step = 1 + reader.pads; is_tab(&reader) && index < reader.count; index++) {
            int first = x + index * step;
            bool is_cut = step < reader.cell.width;
            if (first >= length) break;
            put_byte(out, ' ');
            put_number(out, first);
            put_byte(out, ' ');
            put_number(out, is_cut && s->v.as_tmux ? reader.cell.width : MIN(step, length - first));
        }
    put_byte(out, '\t');
}

/* Whether the row's text tells what its cells are: each has one character, and all its padding. */
static bool is_regular(Reader run, int cols) {
    if (run.extent.used > cols) return false;
    while (next_run(&run)) {
        if (run.cell.width != 1 + run.pads || !run.cell.size || run.cell.attrs & DRAWING) return false;
        for (int index = 0; run.cell.size > 1 && index < run.count; index++)
            if (!stands_alone(run.text + index * run.cell.size, run.cell.size, run.cell.width)) return false;
    }
    return true;
}

/* The text of each written cell, even beyond the width, after a unit separator. */
static void put_cells(Buffer *out, Reader run) {
    int x = 0, end = run.extent.used;
    while (next_run(&run))
        for (int index = 0; index < run.count; index++)
            for (int pad = 0; pad <= run.pads && x < end; pad++, x++) {
                const char *text = run.text + index * run.cell.size;
                put_byte(out, '\037');
                if (pad) continue;
                if (run.cell.attrs & DRAWING && run.cell.size == 1 && *text > ' ') {
                    put_byte(out, '\016');
                    put_drawn(out, *text);
                }
                put_safely(out, text, run.cell.size);
            }
    for (; x < end; x++) put_text(out, "\037 ");
}

static const char *target_of(const Screen *s, const Cell *cell) {
    const char *text = link_text(&s->links, cell->link);
    return text ? strchr(text, ';') : NULL;
}

/* The id is the program's own after an "i", or else the link's number. */
static void put_link_with_id(Screen *s, uint32_t link) {
    const char *text = link_text(&s->links, link);
    Buffer *out = &s->result;
    put_text(out, "\033]8;id=");
    *text == ';' ? put_number(out, link) : put_byte(out, 'i');
    put_text(out, *text == ';' ? text : text + strlen("id="));
    put_text(out, "\033\\");
}

static uint32_t short_form(uint32_t color) {
    return color >= INDEXED && color < INDEXED + 16 ? color - INDEXED + BASIC : color;
}

static void change_style(Screen *s, Cell *current, Cell next) {
    next.attrs &= ~DRAWING;
    next.fg = short_form(next.fg);
    next.bg = short_form(next.bg);
    const char *before = target_of(s, current), *after = target_of(s, &next);
    bool is_another = s->v.as_tmux && after && !same_link(&s->links, current->link, next.link);
    current->link = next.link;
    if (!same_style(current, &next)) put_sgr(&s->result, &next);
    if (is_another)
        put_link_with_id(s, next.link);
    else if (before != after && !(before && after && !strcmp(before, after)))
        put_link(&s->result, after);
    *current = next;
}

/* A line for each row, as one of `Screen.sgr_rows`. With KEEP_SPACES it has its blanks at the end, and begins with
 * numbers and a tab: 1 + its `Row.reach`, its flags, its erased cells, and the column and width of each tab.
 * If it is not regular, it ends with its cells. */
size_t screen_styled(Screen *s, int64_t start, int64_t end, int flags) {
    Buffer *out = begin_range(s, &start, &end, false);
    for (int64_t y = start; y <= end; y++) {
        Reader reader;
        read_row(&reader, packed_row(s, y, false));
        Reader whole = reader;
        Cell current = BLANK;
        int x = 0, length = styled_length(reader, s->v.cols, !(flags & KEEP_SPACES));
        if (flags & KEEP_SPACES) put_facts(s, reader, length);
        size_t plain = out->size; /* Where the last stretch of unstyled text begins. */
        while (x < length && next_run(&reader)) {
            size_t before = out->size;
            if (!same_style(&current, &reader.cell)) change_style(s, &current, reader.cell);
            if (out->size != before) plain = out->size;
            x += put_seen(s, &reader, length - x, s->v.cols - x, !(flags & KEEP_SPACES));
        }
        if (!(flags & KEEP_SPACES) && same_style(&current, &BLANK)) trim(out, plain);
        change_style(s, &current, BLANK);
        put_spaces(out, length - x);
        if (flags & KEEP_SPACES && !is_regular(whole, s->v.cols)) put_cells(out, whole);
        put_byte(out, '\n');
    }
    return out->size;
}

/* A byte for each row: whether it has that mark. */
size_t screen_marks(Screen *s, int64_t start, int64_t end, int mark) {
    Buffer *out = begin_range(s, &start, &end, false);
    for (int64_t y = start; y <= end; y++) put_byte(out, !!(extent_in(packed_row(s, y, false)).flags & mark));
    return out->size;
}
