/* A transcript's open line. */
#include "transcript.h"

enum { JOINER = 0x200d, MAX_LETTERS = 1 << 19, MAX_LETTER = 64 };
static const Letter SPACE_LETTER = {0, 1}, NO_LETTER = {0, 0};

static uint32_t take_code(const char **at, const char *end) {
    uint8_t lead = *(*at)++;
    if (lead < 0xc0) return lead;
    uint32_t code = lead & (lead >= 0xf0 ? 0x07 : lead >= 0xe0 ? 0x0f : 0x1f);
    for (int more = 3; more && *at < end && (**at & 0xc0) == 0x80; more--) code = code << 6 | (*(*at)++ & 0x3f);
    return code;
}

/* Steps over a character and all that combines with it, and returns their width. */
static int take_cluster(const char **at, const char *end) {
    uint32_t last = take_code(at, end);
    int width = last < 0x80 ? 1 : width_of(last);
    for (bool alone = true; last != '\t' && *at < end && **at & 0x80; alone = false) {
        const char *next = *at;
        uint32_t code = take_code(&next, end);
        bool is_flag = alone && is_flag_letter(last) && is_flag_letter(code);
        if (!is_flag && !is_skin_tone(code) && width_of(code) && !(last == JOINER && width == 2 && code >= 0x2600)) break;
        if (is_flag || (code == EMOJI_FORM && last >= 0x2000)) width = 2;
        *at = next, last = code;
    }
    return width;
}

static bool is_white(const char *text, size_t size) {
    for (const char *end = text + size; text < end;) {
        uint32_t code = take_code(&text, end);
        if (code != ' ' && code != '\t' && code != 0xa0 && code != 0x1680 && (code < 0x2000 || code > 0x200a) &&
            code != 0x2028 && code != 0x2029 && code != 0x202f && code != 0x205f && code != 0x3000)
            return false;
    }
    return true;
}

static bool is_white_from(const Transcript *t, int64_t first) {
    for (int64_t x = first; x < line_length(t); x++)
        if (!is_white(t->letters.data + line_cells(t)[x].at, line_cells(t)[x].size)) return false;
    return true;
}

void line_clear(Transcript *t) {
    t->cells.size = t->tail.size = t->letters.size = t->column = t->simple = 0;
    put_byte(&t->letters, ' ');
}

void line_join(const Transcript *t, Buffer *out, int64_t first, int64_t end) {
    const Letter *cells = line_cells(t);
    int64_t x = MAX(first, 0), last = MIN(end, line_length(t)), simple = MIN(last, t->simple) - x;
    if (simple > 0) put(out, t->letters.data + 1 + x, simple), x += simple;
    while (x < last) {
        uint32_t at = cells[x].at, size = cells[x].size;
        for (x++; x < last && cells[x].at == at + size; x++) size += cells[x].size;
        put(out, t->letters.data + at, size);
    }
}

void line_pad(Transcript *t, int64_t length) {
    int64_t added = length - line_length(t);
    if (added <= 0) return;
    Letter *cells = (Letter *)reserve(&t->cells, added * sizeof *cells);
    for (int64_t x = 0; x < added; x++) cells[x] = SPACE_LETTER;
    t->cells.size += added * sizeof *cells;
}

static inline void put_letter(Transcript *t, Letter letter) {
    if (t->column < line_length(t))
        line_cells(t)[t->column] = letter;
    else
        put(&t->cells, &letter, sizeof letter);
    t->column++;
}

/* Writes ASCII over the simple cells, or after them if there are no others. Returns false if it cannot. */
static bool put_simply(Transcript *t, const char *text, size_t size) {
    int64_t end = t->column + size, added = end - t->simple;
    if (t->column > t->simple || (added > 0 && t->simple < line_length(t))) return false;
    if (skip_ascii(text, text + size) < text + size) return false;
    if (added > 0) {
        t->letters.size = 1 + t->simple;
        reserve(&t->letters, added);
        Letter *cell = (Letter *)reserve(&t->cells, added * sizeof *cell);
        for (int64_t at = t->simple + 1; at <= end; at++) *cell++ = (Letter){at, 1};
        t->simple = end, t->letters.size += added, t->cells.size += added * sizeof *cell;
    }
    memcpy(t->letters.data + 1 + t->column, text, size);
    t->column = end;
    return true;
}

/* The cursor is within the line or at its end. */
void line_put(Transcript *t, const char *text, size_t size) {
    if (put_simply(t, text, size)) return;
    t->simple = MIN(t->simple, t->column);
    size_t base = t->letters.size;
    put(&t->letters, text, size);
    for (const char *at = text, *end = text + size; at < end;) {
        const char *first = at;
        Letter letter = {base + (at - text), 1};
        if (*at >= ' ' && (at + 1 == end || !(at[1] & 0x80))) {
            put_letter(t, letter);
            at++;
            continue;
        }
        int64_t width = take_cluster(&at, end), place = t->column % t->cols;
        letter.size = MIN(at - first, MAX_LETTER);
        while (first + letter.size < at && (first[letter.size] & 0xc0) == 0x80) letter.size--;
        if (*first == '\t') {
            width = MAX(MIN(8 - place % 8, t->cols - 1 - place), 1);
        } else if (!width && first > text) {
            Letter *last = &line_cells(t)[t->column - 1];
            *last = (Letter){letter.at - last->size, last->size + letter.size};
            continue;
        } else if (width == 2 && place == t->cols - 1) {
            put_letter(t, NO_LETTER);
        }
        put_letter(t, letter);
        while (--width > 0) put_letter(t, NO_LETTER);
    }
}

void line_spread(Transcript *t) {
    if (t->tail.size) line_put(t, t->tail.data, t->tail.size);
    t->tail.size = 0;
}

static void save_overwritten(Transcript *t) {
    if (t->keep_overwritten && t->unsaved && t->went_back) {
        int64_t length = line_length(t), first = length - OVERWRITTEN_KEPT;
        line_join(t, &t->out, first > 0 ? MAX(first, t->unsaved_from - CONTEXT_KEPT) : 0, length);
        put_byte(&t->out, '\r');
        t->unsaved = false;
    }
    t->went_back = false;
}

static bool strikes_over(const Transcript *t, const char *text, size_t size) {
    if (t->column != line_length(t) - 1) return false;
    Letter last = line_cells(t)[t->column];
    const char *old = t->letters.data + last.at, *second = text;
    take_code(&second, text + size);
    return (last.size == 1 && *old == '_') || (last.size == second - text && !memcmp(old, text, last.size));
}

void line_write(Transcript *t, const char *text, size_t size) {
    if (!size) return;
    if (t->moved && t->keep_patches) {
        put_number(&t->patches, t->column);
        put_byte(&t->patches, ' ');
        put(&t->patches, text, size);
        put_byte(&t->patches, '\n');
    }
    if (t->column < line_length(t)) {
        t->went_back &= !strikes_over(t, text, size);
        save_overwritten(t);
    }
    t->unsaved_from = t->unsaved ? MIN(t->unsaved_from, t->column) : t->column;
    if (t->column < line_length(t)) {
        line_put(t, text, size);
        t->overwritten = true;
    } else {
        line_pad(t, t->column);
        put(&t->tail, text, size);
    }
    t->moved = false;
    t->just_wrote = t->unsaved = true;
}

void line_end(Transcript *t) {
    size_t start = t->out.size;
    line_join(t, &t->out, 0, line_length(t));
    put(&t->out, t->tail.data, t->tail.size);
    while (t->overwritten && t->out.size > start && t->out.data[t->out.size - 1] == ' ') t->out.size--;
    put_byte(&t->out, '\n');
    line_clear(t);
    t->just_wrote = t->unsaved = t->went_back = t->moved = t->overwritten = false;
}

void line_leave(Transcript *t) {
    if (!is_white_from(t, 0) || (t->tail.size && !is_white(t->tail.data, t->tail.size))) {
        t->overwritten |= !t->tail.size;
        line_end(t);
    }
    line_clear(t);
    t->just_wrote = t->overwritten = false;
}

void line_move(Transcript *t, int64_t column) {
    t->went_back |= column < t->column;
    t->column = column, t->just_wrote = false, t->moved = true;
}

int64_t line_row_start(Transcript *t) {
    line_spread(t);
    int64_t column = MAX(t->column - t->just_wrote, 0);
    return column < t->cols ? 0 : column / t->cols * t->cols;
}

void line_return(Transcript *t) {
    int64_t start = line_row_start(t);
    bool padded = start >= 4 && start <= line_length(t);
    for (int64_t x = start - 4; padded && x < start; x++)
        padded = line_cells(t)[x].size == 1 && t->letters.data[line_cells(t)[x].at] == ' ';
    if (padded && is_white_from(t, start))
        below_leave_line(t);
    else
        line_move(t, start);
}

static void remove_letters(Transcript *t, int64_t first, int64_t end) {
    int64_t length = line_length(t);
    if (first >= (end = MIN(end, length))) return;
    t->simple = MIN(t->simple, first);
    memmove(line_cells(t) + first, line_cells(t) + end, (length - end) * sizeof(Letter));
    t->cells.size -= (end - first) * sizeof(Letter);
}

void line_erase(Transcript *t, char final, int64_t mode, int64_t count, int64_t start) {
    int64_t length = line_length(t), first = t->column, end = first + count;
    t->went_back = true;
    t->overwritten |= length > 0;
    save_overwritten(t);
    if (final == 'P') return remove_letters(t, first, end);
    if (final == '@') {
        first = MIN(first, length), end = first + count;
        line_pad(t, length + count);
        memmove(line_cells(t) + end, line_cells(t) + first, (length - first) * sizeof(Letter));
        remove_letters(t, first + MAX_OPEN_LINE, length + count);
    } else {
        if (final != 'X') end = final == 'J' ? length : mode == 1 ? first + 1 : start + t->cols;
        if (final == 'K' && mode) first = start;
        if (end >= length) return remove_letters(t, first, end);
    }
    t->simple = MIN(t->simple, first);
    while (first < end) line_cells(t)[first++] = SPACE_LETTER;
}

static int64_t count_codes(const Buffer *text) {
    int64_t count = text->size ? skip_ascii(text->data, text->data + text->size) - text->data : 0;
    for (size_t index = count; index < text->size; index++) count += (text->data[index] & 0xc0) != 0x80;
    return count;
}

/* Drops the letters that have been overwritten. */
static void compact_letters(Transcript *t) {
    Buffer kept = {0};
    put(&kept, t->letters.data, 1 + t->simple);
    for (Letter *cell = line_cells(t) + t->simple, *end = line_cells(t) + line_length(t); cell < end; cell++) {
        put(&kept, t->letters.data + cell->at, cell->size);
        cell->at = kept.size - cell->size;
    }
    buffer_free(&t->letters);
    t->letters = kept;
    while (t->simple < line_length(t) && line_cells(t)[t->simple].size == 1) t->simple++;
}

void line_shorten(Transcript *t) {
    if (t->letters.size > MAX_LETTERS) compact_letters(t);
    if (line_length(t) + t->tail.size <= MAX_OPEN_LINE) return;
    if (line_length(t) + count_codes(&t->tail) <= MAX_OPEN_LINE) return;
    t->unsaved_from = 0;
    if (!t->tail.size) {
        int64_t cut = MAX(t->column / t->cols - 1, 0) * t->cols;
        line_join(t, &t->out, 0, cut);
        remove_letters(t, 0, cut);
        compact_letters(t);
        t->column -= cut;
        return;
    }
    Buffer line = {0};
    line_join(t, &line, 0, line_length(t));
    put(&line, t->tail.data, t->tail.size);
    const char *rest = line.data, *end = line.data + line.size;
    int64_t cut = MAX(count_codes(&line) / t->cols - 1, 0) * t->cols;
    rest = skip_ascii(rest, rest + cut);
    for (cut -= rest - line.data; cut && rest < end; cut--) take_code(&rest, end);
    put(&t->out, line.data, rest - line.data);
    line_clear(t);
    put(&t->tail, rest, end - rest);
    buffer_free(&line);
}
