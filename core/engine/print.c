/* Characters into cells. */
#include "engine.h"

enum { HANGUL_FILLER = 0x3164 };
static const Cell SPACE = {.width = 1, .printed = 1, .size = 1, .text = " "};

static int encode(uint32_t code, char *text) {
    int size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (int index = size - 1; index; index--, code >>= 6) text[index] = 0x80 | (code & 0x3f);
    text[0] = size == 1 ? code : 0xff00 >> size | code;
    return size;
}

static void write_cell(Screen *s, Row *row, int x, const Cell *cell, const char *text) {
    row_extend(row, x + 1, s->v.cols);
    row_store(row, x, cell, text);
    row->extent.used = MAX(row->extent.used, x + 1);
}

static void replace(Row *row, int x, const Cell *cell) { row_store(row, x, cell, cell->text); }

/* Before `x` is written: blanks the character whose padding it is. */
static void blank_before(Row *row, int x, bool even_if_narrow) {
    if (cell_at(row, x)->size) return;
    while (x && !row->cells[x].size) replace(row, x--, &SPACE);
    if (even_if_narrow || row->cells[x].width > 1) replace(row, x, &SPACE);
}

/* After the cells before `x` were written: turns the padding that they left into `filler`. */
static void blank_from(Screen *s, Row *row, int x, const Cell *filler) {
    for (; x < s->v.cols && !cell_at(row, x)->size; x++) replace(row, x, filler);
}

static void wrap(Screen *s) {
    s->rows[s->v.y]->extent.flags |= WRAPPED;
    line_feed(s, 0);
    s->v.x = 0;
}

/* As tmux, writing over stray padding, or up to it, leaves the rest alone, unless the row has residue. */
static bool mends_padding(const Row *row) {
    if (!(row->extent.flags & STRAY_PADDING)) return true;
    for (int x = 0; x < row->extent.filled; x++)
        if (row->cells[x].residue) return true;
    return false;
}

/* As tmux, with wrapping off or in the line-drawing set, printing the character that a cell already shows does nothing.
 * A new link or underline colour is then lost. It does take effect on a cell with residue, or an erased one. Beyond what
 * `capture-pane -N` prints, it is a space without a link or a style that does nothing.
 */
static bool does_nothing(const Screen *s, const Row *row, int x, const Cell *cell, char character) {
    if (!s->v.as_tmux || s->v.modes & INSERT || cell->size != 1) return false;
    const Cell *old = cell_at(row, x);
    bool looks_same = old->size == 1 && old->text[0] == character && old->attrs == cell->attrs &&
                      old->fg == cell->fg && old->bg == cell->bg;
    if (!looks_same || old->residue) return false;
    return x >= row->extent.reach ? !cell->link : old->printed || character != ' ';
}

/* A short cut for `place`, where the row has nothing at the cursor or after it. Returns false if it does not apply. */
static inline bool append(Screen *s, const Cell *cell, const char *text) {
    Row *row = s->rows[s->v.y];
    int x = s->v.x, end = x + cell->width;
    if (x < row->extent.filled || end > s->v.cols || (s->v.modes & (WRAP | INSERT)) != WRAP || *text == ' ') return false;
    row_reserve(row, end);
    if (x > row->extent.filled) row_fill(row, x);
    Cell *cells = row->cells;
    cells[x] = *cell;
    cells[x].residue |= leaves_residue(cell, text);
    for (int index = 0; index < cell->size; index++) cells[x].text[index] = text[index];
    for (int pad = x + 1; pad < end; pad++) cells[pad] = PADDING;
    for (int count = MIN(x + 2, end); end > row->extent.reach; count++) row_extend(row, count, s->v.cols);
    s->v.x = row->extent.filled = end;
    row->extent.used = MAX(row->extent.used, end);
    return true;
}

static void place(Screen *s, const Cell *cell, const char *text) {
    if (append(s, cell, text)) return;
    int cols = s->v.cols, width = cell->width;
    bool wraps = s->v.modes & WRAP;
    if (!wraps && s->v.x + width > cols) return;
    if (width > cols && !s->v.as_tmux) return;
    if (s->v.modes & INSERT && (s->v.as_tmux || s->v.x + width <= cols)) insert_cells(s, width, 0);
    if (s->v.x + width > cols && width <= cols) {
        wrap(s);
        if (s->v.modes & INSERT && !s->v.as_tmux) insert_cells(s, width, 0);
    }
    Row *row = s->rows[s->v.y];
    int x = MIN(s->v.x, cols - 1);
    Cell old = *cell_at(row, x), filler = SPACE;
    bool writes = !does_nothing(s, row, x, cell, *text);
    if (s->v.as_tmux && old.size == 1 && old.text[0] == '\t') filler = old, filler.width = 1;
    if (old.width > 1 || ((!old.size || width > 1) && (!s->v.as_tmux || mends_padding(row)))) {
        blank_before(row, x, s->v.as_tmux);
        blank_from(s, row, x + width, &filler);
    }
    for (int pad = 1; pad < width; pad++) write_cell(s, row, x + pad, &PADDING, "");
    if (writes) write_cell(s, row, x, cell, text);
    s->v.x = MIN(x + width, cols - !wraps);
}

/* The column of the character that ends where the cursor is; -1 if the cursor is in the middle of one, or after half. */
static int character_before_cursor(const Screen *s) {
    for (int width = 1; width <= MIN(s->v.x, 2); width++) {
        const Cell *cell = cell_at(s->rows[s->v.y], s->v.x - width);
        if (cell->size) return cell->width == width && (cell->size > 1 || *cell->text != '\t') ? s->v.x - width : -1;
    }
    return -1;
}

/* Adds text to the cell in that column, which keeps its style. In the last column it can grow wide only as tmux, where
 * the next character then overwrites it. */
static void extend_cell(Screen *s, int x, const char *text, int size, bool widens) {
    Row *row = s->rows[s->v.y];
    Cell cell = *cell_at(row, x);
    char cluster[MAX_CLUSTER];
    memcpy(cluster, text_at(row, x), cell.size);
    memcpy(cluster + cell.size, text, size);
    cell.size += size;
    widens &= cell.width == 1 && x + !s->v.as_tmux < s->v.cols;
    cell.width += widens;
    write_cell(s, row, x, &cell, cluster);
    if (widens) write_cell(s, row, x + 1, &PADDING, "");
    step_to(s, x + cell.width);
}

/* A character that has no width and no cell to join is dropped. One that finds the cell full begins its own. */
static void print_unicode(Screen *s, uint32_t code, Cell *cell, const char *text) {
    if (code == HANGUL_FILLER || (code < 0xa0 && !s->v.as_tmux)) return;
    cell->width = width_on(s, code);
    const Row *row = s->rows[s->v.y];
    int x = character_before_cursor(s), held = x < 0 ? MAX_CLUSTER : cell_at(row, x)->size;
    Bond bond = held + cell->size > MAX_CLUSTER ? APART : bond_with(s, text_at(row, x), held, code, cell->width);
    if (bond != APART)
        extend_cell(s, x, text, cell->size, bond == WIDENS);
    else if (cell->width)
        place(s, cell, text);
}

static bool draws_lines(const Screen *s) { return s->v.charset & (s->v.charset & SHIFTED ? G1 : G0); }

void print_character(Screen *s, uint32_t code) {
    char text[4];
    if (code < 0x80) s->pen.attrs &= ~DRAWING;
    Cell cell = s->pen;
    cell.size = encode(code, text);
    cell.printed = true;
    s->v.repeatable = code;
    if (code >= 0x80) {
        print_unicode(s, code, &cell, text);
        return;
    }
    if (draws_lines(s)) cell.attrs |= DRAWING;
    place(s, &cell, text);
}

/* The first `reused` of the cells were in use, and keep their residue. */
static inline void store_ascii(Cell *cells, const Cell *cell, const char *text, int count, int reused) {
    typedef uint64_t Colors __attribute__((vector_size(16)));
    Colors colors; /* In two parts, the cell stays in registers. */
    uint64_t rest;
    _Static_assert(sizeof colors + sizeof rest == sizeof *cell, "a cell is those two");
    memcpy(&colors, cell, sizeof colors);
    memcpy(&rest, (const char *)cell + sizeof colors, sizeof rest);
    for (int index = 0; index < count; index++) {
        bool had_residue = index < reused && cells[index].residue;
        memcpy(&cells[index], &colors, sizeof colors);
        memcpy((char *)&cells[index] + sizeof colors, &rest, sizeof rest);
        cells[index].text[0] = text[index];
        if (had_residue) cells[index].residue = true;
    }
}

void print_ascii(Screen *s, const char *text, size_t size) {
    if ((s->v.modes & (WRAP | INSERT)) != WRAP || draws_lines(s)) {
        while (size--) print_character(s, *text++);
        return;
    }
    s->pen.attrs &= ~DRAWING;
    Cell cell = s->pen;
    cell.width = cell.size = cell.printed = 1;
    cell.residue = leaves_residue(&cell, text);
    s->v.repeatable = text[size - 1];
    for (int count; size; text += count, size -= count) {
        if (s->v.x >= s->v.cols) {
            wrap(s);
            s->v.text_base = 0;
        }
        Row *row = s->rows[s->v.y];
        int x = s->v.x, filled = row->extent.filled;
        count = MIN(size, (size_t)(s->v.cols - x));
        /* Room is taken for a stretch as a whole, however it was cut into calls. */
        if (!s->v.text_base) s->v.text_base = 1 + row->extent.reach;
        row->extent.reach = s->v.text_base - 1;
        row_extend(row, x + count, s->v.cols);
        blank_before(row, x, false);
        if (x + count > row->capacity || x > filled) row_fill(row, x + count);
        if (x >= filled)
            store_ascii(row->cells + x, &cell, text, count, 0);
        else
            store_ascii(row->cells + x, &cell, text, count, filled - x);
        s->v.x = x += count;
        row->extent.filled = MAX(filled, x);
        row->extent.used = MAX(row->extent.used, x);
        blank_from(s, row, x, &SPACE);
    }
}

void print_again(Screen *s, int count) {
    uint32_t code = s->v.repeatable;
    char ascii[64];
    memset(ascii, code, sizeof ascii);
    /* From here until the next ASCII character, tmux counts all others as line drawing too. */
    int drawing = code && s->v.as_tmux && draws_lines(s) ? DRAWING : 0;
    if (code) s->pen.attrs = (s->pen.attrs & ~DRAWING) | drawing;
    count = code ? MIN(count, s->v.cols - s->v.x) : 0;
    for (; count > 0 && code >= 0x80; count--) print_character(s, code);
    for (; count > 0; count -= (int)sizeof ascii) print_ascii(s, ascii, MIN(count, (int)sizeof ascii));
    s->pen.attrs |= drawing;
}

/* As tmux, a tab of several columns after a zero-width joiner goes into the joiner's cell, and the cursor stays. */
static bool joins_as_spaces(Screen *s, int width) {
    const Row *row = s->rows[s->v.y];
    int x = character_before_cursor(s), held = x < 0 ? 0 : cell_at(row, x)->size;
    if (held < 3 || width < 2 || held + width > MAX_CLUSTER) return false;
    if (bond_with(s, text_at(row, x), held, ' ', 1) == APART) return false;
    char spaces[MAX_TAB];
    extend_cell(s, x, memset(spaces, ' ', width), width, false);
    return true;
}

/* A tab over blanks of one style is kept as a character, so that it can be captured and copied. */
void print_tab(Screen *s) {
    int x = s->v.x, end = x;
    if (x >= s->v.cols - 1) return;
    while (++end < s->v.cols - 1 && !s->tab_stops[end]) continue;
    const Row *row = s->rows[s->v.y];
    Cell tab = *cell_at(row, x);
    char blank = tab.text[0] == '\t' ? '\t' : ' ';
    bool kept = end - x <= MAX_TAB && (s->v.as_tmux || (!(s->v.modes & INSERT) && same_style(&tab, &BLANK)));
    for (int at = x; kept && at < end && x < row->extent.filled; at++) {
        Cell cell = *cell_at(row, at);
        if (s->v.as_tmux) cell.underline = tab.underline;
        kept = cell.size == 1 && cell.width == 1 && cell.text[0] == blank && same_style(&cell, &tab);
    }
    if (kept && s->v.as_tmux && joins_as_spaces(s, end - x)) return;
    if (kept) {
        tab.width = end - x;
        tab.printed = true;
        place(s, &tab, "\t");
    } else {
        s->v.x = end;
    }
}
