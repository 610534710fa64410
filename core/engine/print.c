/* Characters into cells. */
#include "engine.h"
#include "widths.h"

enum { EMOJI_FORM = 0xfe0f, HANGUL_FILLER = 0x3164 };

static bool within(const uint32_t (*ranges)[2], size_t count, uint32_t code) {
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (code < ranges[middle][0])
            high = middle;
        else if (code > ranges[middle][1])
            low = middle + 1;
        else
            return true;
    }
    return false;
}
#define WITHIN(table, code) within(table, sizeof table / sizeof *table, code)

static int width_of(uint32_t code) {
    static uint8_t known[0x20000]; /* 1 + the width */
    if (code < sizeof known && known[code]) return known[code] - 1;
    int width = WITHIN(ZERO_WIDTH, code) ? 0 : WITHIN(WIDE, code) ? 2 : 1;
    if (code < sizeof known) known[code] = 1 + width;
    return width;
}

static int encode(uint32_t code, char *text) {
    int size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (int index = size - 1; index; index--, code >>= 6) text[index] = 0x80 | (code & 0x3f);
    text[0] = size == 1 ? code : 0xff00 >> size | code;
    return size;
}

/* 0 unless the text is one character of three or four bytes. */
static uint32_t only_character(const char *text, int size) {
    uint8_t lead = text[0];
    if (size != (lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : -1)) return 0;
    uint32_t code = lead & (0x7f >> size);
    for (int index = 1; index < size; index++) code = code << 6 | (text[index] & 0x3f);
    return code;
}

static bool is_flag_letter(uint32_t code) { return code >= 0x1f1e6 && code <= 0x1f1ff; }
static bool is_skin_tone(uint32_t code) { return code >= 0x1f3fb && code <= 0x1f3ff; }

static void write_cell(Screen *s, Row *row, int x, const Cell *cell, const char *text) {
    row_allocate(row, x + 1, s->v.cols);
    row_store(row, x, cell, text);
    row->extent.used = MAX(row->extent.used, x + 1);
}

static void replace(Row *row, int x, const Cell *cell) { row_store(row, x, cell, cell->text); }

/* Before `x` is written: blanks the character whose padding it is. */
static void blank_before(Row *row, int x, bool even_if_narrow) {
    if (cell_at(row, x)->size) return;
    while (x && !row->cells[x].size) replace(row, x--, &BLANK);
    if (even_if_narrow || row->cells[x].width > 1) replace(row, x, &BLANK);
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

static bool has_rich_cell(const Row *row) {
    for (int x = 0; x < row->extent.filled; x++)
        if (row->cells[x].rich) return true;
    return false;
}

/* Outside a stretch of ASCII, tmux skips a character that the cell seems to hold, whatever its link. */
static bool seems_unchanged(const Row *row, int x, const Cell *cell, const char *text) {
    const Cell *old = cell_at(row, x);
    return cell->size == 1 && old->size == 1 && !old->rich && *text == old->text[0] && cell->fg == old->fg &&
           cell->bg == old->bg && cell->attrs == old->attrs &&
           (*text != ' ' || x < row->extent.used || (x >= row->extent.allocated && !cell->link));
}

static void place(Screen *s, const Cell *cell, const char *text) {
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
    Cell old = *cell_at(row, x), filler = BLANK;
    if (s->v.as_tmux && old.size == 1 && old.text[0] == '\t') filler = old, filler.width = 1;
    if (old.width > 1 || (old.size ? width > 1 : !s->v.as_tmux || has_rich_cell(row))) {
        blank_before(row, x, s->v.as_tmux);
        blank_from(s, row, x + width, &filler);
    }
    for (int pad = 1; pad < width; pad++) write_cell(s, row, x + pad, &PADDING, "");
    if (!s->v.as_tmux || s->v.modes & INSERT || !seems_unchanged(row, x, cell, text)) write_cell(s, row, x, cell, text);
    s->v.x = MIN(x + width, cols - !wraps);
}

/* Adds the character to the one before the cursor if they belong together. Returns whether it is dealt with. */
static bool combine(Screen *s, uint32_t code, int width, const char *text, int size) {
    Row *row = s->rows[s->v.y];
    int x = s->v.x - 1;
    if (x > 0 && !cell_at(row, x)->size) x--;
    if (x < 0 || !cell_at(row, x)->size || x + cell_at(row, x)->width != s->v.x) return !width;
    Cell cell = *cell_at(row, x);
    const char *before = text_at(row, x);
    bool widens = code == EMOJI_FORM;
    if (width) {
        if (cell.size < 3) return false;
        uint32_t base = code >= 0x1f1e6 ? only_character(before, cell.size) : 0;
        widens =
            (is_flag_letter(code) && is_flag_letter(base)) || (is_skin_tone(code) && WITHIN(TAKES_SKIN_TONE, base));
        if (!widens && memcmp(before + cell.size - 3, "\u200d", 3)) return false;
    }
    if (cell.size + size > MAX_CLUSTER) return !width;
    if (*before == '\t') return !width;
    char cluster[MAX_CLUSTER];
    memcpy(cluster, before, cell.size);
    memcpy(cluster + cell.size, text, size);
    cell.size += size;
    if (widens && cell.width == 1 && x + 1 < s->v.cols) {
        cell.width = 2;
        write_cell(s, row, x, &cell, cluster);
        write_cell(s, row, s->v.x++, &PADDING, "");
    } else {
        write_cell(s, row, x, &cell, cluster);
    }
    step_to(s, s->v.x, s->v.y);
    return true;
}

static bool draws_lines(const Screen *s) { return s->v.charset & (s->v.charset & SHIFTED ? G1 : G0); }

void print_character(Screen *s, uint32_t code) {
    char text[4];
    if (code < 0x80) s->pen.attrs &= ~DRAWING;
    Cell cell = s->pen;
    cell.size = encode(code, text);
    cell.width = code < 0x80 ? 1 : width_of(code);
    s->v.repeatable = code;
    if (code < 0x80) {
        if (draws_lines(s)) cell.attrs |= DRAWING;
    } else if (code < 0xa0 || code == HANGUL_FILLER || combine(s, code, cell.width, text, cell.size)) {
        return;
    }
    place(s, &cell, text);
}

void print_ascii(Screen *s, const char *text, size_t size) {
    if ((s->v.modes & (WRAP | INSERT)) != WRAP || draws_lines(s)) {
        while (size--) print_character(s, *text++);
        return;
    }
    s->pen.attrs &= ~DRAWING;
    Cell cell = s->pen;
    cell.width = cell.size = 1;
    cell.rich = is_rich(&cell);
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
        if (!s->v.text_base) s->v.text_base = 1 + row->extent.allocated;
        row->extent.allocated = s->v.text_base - 1;
        row_allocate(row, x + count, s->v.cols);
        blank_before(row, x, false);
        if (x + count > row->capacity || x > filled) row_fill(row, x + count);
        Cell *cells = row->cells + x;
        for (int index = 0; index < count; index++) {
            bool was_rich = x + index < filled && cells[index].rich;
            cells[index] = cell;
            cells[index].text[0] = text[index];
            if (was_rich) cells[index].rich = true;
        }
        s->v.x = x += count;
        row->extent.filled = MAX(filled, x);
        row->extent.used = MAX(row->extent.used, x);
        blank_from(s, row, x, &BLANK);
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

/* A tab over blanks of one style is kept as a character, so that it can be captured and copied. */
void print_tab(Screen *s) {
    int x = s->v.x, end = x;
    if (x >= s->v.cols - 1) return;
    while (++end < s->v.cols - 1 && !s->tab_stops[end]) continue;
    const Row *row = s->rows[s->v.y];
    Cell tab = *cell_at(row, x);
    char blank = tab.text[0] == '\t' ? '\t' : ' ';
    bool kept = end - x <= MAX_TAB && (s->v.as_tmux || (!(s->v.modes & INSERT) && same_style(&tab, &BLANK)));
    for (int at = x; kept && at < end; at++) {
        Cell cell = *cell_at(row, at);
        if (s->v.as_tmux) cell.underline = tab.underline;
        kept = cell.size == 1 && cell.width == 1 && cell.text[0] == blank && same_style(&cell, &tab);
    }
    if (kept) {
        tab.width = end - x;
        place(s, &tab, "\t");
    } else {
        s->v.x = end;
    }
}
