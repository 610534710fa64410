/* A transcript's reading of controls, and its interface. */
#include "transcript.h"

enum { ESCAPE_BYTE = 0x1b };

static const char *skip_range(const char *at, const char *end, char low, char high) {
    while (at < end && *at >= low && *at <= high) at++;
    return at;
}

static bool is_one_of(char byte, const char *bytes) { return byte && strchr(bytes, byte); }

static bool has_prefix(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && !memcmp(at, prefix, strlen(prefix));
}

static bool is_exactly(const char *at, const char *end, const char *text) {
    return (size_t)(end - at) == strlen(text) && has_prefix(at, end, text);
}

static bool is_alternate_screen(const char *at, const char *end) {
    return is_exactly(at, end, "?1049") || is_exactly(at, end, "?1047") || is_exactly(at, end, "?47");
}

static const char *string_end(const char *at, const char *end, bool by_bell) {
    while (at < end && *at != ESCAPE_BYTE && *at != '\n' && !(by_bell && *at == '\a')) at++;
    return at;
}

/* After the invisible sequence that begins with the escape at `at`, or NULL. Only colours count unless `all`. */
static const char *invisible_end(const char *at, const char *end, bool all) {
    if (has_prefix(at, end, "\x1b[")) {
        at = skip_range(at + 2, end, '0', ';');
        return at < end && *at == 'm' ? at + 1 : NULL;
    }
    if (all && has_prefix(at, end, "\x1b]")) {
        at = string_end(at + 2, end, true);
        return has_prefix(at, end, "\a") ? at + 1 : has_prefix(at, end, "\x1b\\") ? at + 2 : NULL;
    }
    return all && has_prefix(at, end, "\x1b(B") ? at + 3 : NULL;
}

/* The text without invisible sequences, and without the carriage return before each newline. */
static Buffer visible_text(const char *at, const char *end, bool all) {
    Buffer visible = {0};
    char *first = reserve(&visible, end - at), *out = first;
    for (const char *after; at < end;) {
        if (*at == ESCAPE_BYTE && (after = invisible_end(at, end, all))) {
            at = after;
            continue;
        }
        if (*at == '\n' && out > first && out[-1] == '\r') out--;
        *out++ = *at++;
        size_t size = copy_text(out, at, end);
        at += size, out += size;
    }
    visible.size = out - first;
    return visible;
}

static void print_lines(Transcript *t, const char *at, const char *end) {
    const char *newline;
    while ((newline = memchr(at, '\n', end - at))) {
        bool is_last = !t->below.count;
        line_write(t, at, newline - at);
        below_end_line(t);
        at = newline + 1;
        if (!is_last) continue;
        for (newline = end; newline[-1] != '\n';) newline--;
        put(&t->out, at, newline - at);
        at = newline, t->row = NO_ROW;
    }
    line_write(t, at, end - at);
}

static void repeat_letter(Transcript *t, int64_t count) {
    Buffer text = {0};
    line_join(t, &text, t->column - 1, t->column);
    size_t size = text.size;
    reserve(&text, size * count);
    for (; text.size < size * count; text.size++) text.data[text.size] = text.data[size > 1 ? text.size - size : 0];
    line_write(t, text.data, text.size);
    buffer_free(&text);
}

static void go_to_row(Transcript *t, int64_t row, int64_t column) {
    if (row != t->row) {
        t->overwritten = true;
        below_leave_line(t);
    }
    t->row = row;
    line_move(t, line_row_start(t) + MIN(column, t->cols - 1));
}

/* `final` is 0 for a sequence with intermediate bytes. */
static void follow_csi(Transcript *t, const char *at, const char *end, char final) {
    if (final == 'J' && (at == end || is_exactly(at, end, "0"))) {
        t->below.text.size = t->below.count = 0;
    } else if (t->rows && (is_one_of(final, "LMSTr") || (final == 'u' && at == end))) {
        if (t->below.count) below_leave_line(t);
        t->settled = t->out.size;
    }
    if (is_alternate_screen(at, end)) return below_leave_line(t);
    if (end - at > 12 || !is_one_of(final, "KHABCDEFGJPX@`abdf")) return;
    int64_t numbers[13] = {0}, *last = numbers;
    for (; at < end; at++) {
        if (*at == ';')
            last++;
        else if (*at <= '9')
            *last = *last * 10 + (*at - '0');
        else
            return;
    }
    int64_t number = numbers[0], count = MIN(MAX(number, 1), t->cols);
    if ((final == 'K' || final == 'J') && !number && t->column >= line_length(t)) return;
    if (final == 'H' || final == 'f') return go_to_row(t, number, MAX(numbers[1], 1) - 1);
    int64_t start = line_row_start(t), place = MIN(t->column - start, t->cols - 1);
    switch (final) {
    case 'C': case 'a': return line_move(t, start + MIN(place + count, t->cols - 1));
    case 'D': return line_move(t, start + MAX(place - count, 0));
    case 'G': case '`': return line_move(t, start + count - 1);
    case 'A': return below_change_row(t, start, -count, place);
    case 'B': return below_change_row(t, start, count, place);
    case 'E': return below_change_row(t, start, count, 0);
    case 'F': return below_change_row(t, start, -count, 0);
    case 'd': return go_to_row(t, number, place);
    case 'b': return repeat_letter(t, count);
    }
    if (final == 'J' && number) return below_leave_line(t);
    line_erase(t, final, number, count, start);
}

static bool ends_command(const char *at, const char *end) {
    if (has_prefix(at, end, "133;D")) {
        for (at += 5; at < end && (*at == ';' || (*at >= '0' && *at <= '9'));) at++;
        return has_prefix(at - 1, end, ";shimux=");
    }
    if (!has_prefix(at, end, "133;S;")) return false;
    for (at += 6; at < end && !has_prefix(at, end, ";at=end");) at++;
    return at < end;
}

/* `at` is after the escape. Returns the end of the sequence. */
static const char *follow_escape(Transcript *t, const char *at, const char *end) {
    if (at == end) return at;
    if (*at == '[') {
        const char *middle = skip_range(at + 1, end, '0', '?'), *final = skip_range(middle, end, ' ', '/');
        if (final == end || *final < '@' || *final > '~') return at + 1;
        follow_csi(t, at + 1, middle, final == middle ? *final : 0);
        return final + 1;
    }
    if (is_one_of(*at, "]PX^_k")) {
        const char *last = string_end(at + 1, end, *at == ']');
        if (*at == ']' && ends_command(at + 1, last)) below_leave_line(t);
        return last + (last < end && *last == '\a');
    }
    if (*at == 'D' || *at == 'E') below_end_line(t);
    if (*at == 'M') follow_csi(t, at, at, 'A');
    if (*at == 'c' || *at == '8') below_leave_line(t);
    const char *final = skip_range(at, end, ' ', '/');
    return final < end && *final >= '0' && *final <= '~' ? final + 1 : at;
}

static inline bool is_control_at(const char *at, const char *end) {
    uint8_t byte = *at;
    if (byte >= ' ' && byte < 0x7f) return false;
    return byte == 0xc2 ? at + 1 < end && (uint8_t)at[1] < 0xa0 : byte < 0x80 && byte != '\t' && byte != '\n';
}

static void follow_output(Transcript *t, const char *text, size_t size) {
    Buffer visible = visible_text(text, text + size, false);
    for (const char *at = visible.data, *end = at + visible.size; at < end;) {
        const char *first = at;
        while (at < end && !is_control_at(at, end)) at = *at < 0 ? at + 1 : skip_ascii(at + 1, end);
        if (at > first) print_lines(t, first, at);
        if (at == end) break;
        int64_t start;
        switch ((uint8_t)*at++) {
        case ESCAPE_BYTE: at = follow_escape(t, at, end); break;
        case '\r': line_return(t); break;
        case '\b': start = line_row_start(t), line_move(t, MAX(t->column - 1, start)); break;
        case '\v': case '\f': below_end_line(t); break;
        case 0xc2: at++;
        }
    }
    buffer_free(&visible);
    line_shorten(t);
}

/* Where the last so many lines begin, not before `first`. */
static size_t last_lines(const Buffer *text, size_t first, int64_t count) {
    size_t start = text->size;
    for (; start > first; start--)
        if (text->data[start - 1] == '\n' && !count--) break;
    return start;
}

static void drop_front(Buffer *buffer, size_t size) {
    if (size) memmove(buffer->data, buffer->data + size, buffer->size -= size);
}

static void put_open_line(const Transcript *t, Buffer *out) {
    line_join(t, out, 0, line_length(t));
    put(out, t->tail.data, t->tail.size);
}

size_t transcript_feed(Transcript *t, int64_t cols, const char *text, size_t size) {
    t->cols = cols;
    follow_output(t, text, size);
    drop_front(&t->patches, last_lines(&t->patches, 0, PATCHES_KEPT));
    size_t cut = t->out.size;
    if (t->rows && cut && t->out.data[cut - 1] == '\n') cut = last_lines(&t->out, t->settled, t->rows - 1);
    t->result.size = t->settled = 0;
    put(&t->result, t->out.data, cut);
    drop_front(&t->out, cut);
    return cut;
}

size_t transcript_open_line(Transcript *t) {
    t->result.size = 0;
    put_open_line(t, &t->result);
    return t->result.size;
}

size_t transcript_rest(Transcript *t) {
    if (t->below.text.size > (size_t)t->below.count) below_leave_line(t);
    t->result.size = 0;
    put(&t->result, t->out.data, t->out.size);
    put_open_line(t, &t->result);
    return t->result.size;
}

size_t transcript_patches(Transcript *t) {
    t->result.size = 0;
    put(&t->result, t->patches.data, t->patches.size);
    return t->result.size;
}

/* The twin of `exact_lines`, for a new transcript. */
size_t transcript_exact_lines(Transcript *t, const char *text, size_t size) {
    Buffer visible = visible_text(text, text + size, true);
    for (const char *at = visible.data, *end = at + visible.size; at < end;) {
        const char *first = at;
        bool edits = false;
        while (!edits && (at = skip_text(at, end)) < end && *at != '\n') {
            char control = *at++;
            edits = is_one_of(control, "\a\b\x0e\x0f\x1b") || (control == '\r' && (at == end || *at != '\n'));
        }
        const char *newline = memchr(at, '\n', end - at);
        at = newline ? newline + 1 : end;
        t->row = NO_ROW;
        edits ? follow_output(t, first, at - first) : put(&t->out, first, at - first);
    }
    buffer_free(&visible);
    return transcript_rest(t);
}

/* The twin of `CHANGES_ROW`. */
bool transcript_changes_row(const char *at, size_t size) {
    for (const char *end = at + size; (at = memchr(at, ESCAPE_BYTE, end - at)) && ++at < end;) {
        if (*at == 'M' || *at == '8' || *at == 'c') return true;
        if (*at != '[') continue;
        if (has_prefix(++at, end, "?")) {
            const char *final = skip_range(at + 1, end, '0', '9');
            if (final < end && is_one_of(*final, "hl") && is_alternate_screen(at, final)) return true;
            continue;
        }
        while (at < end && (*at == ';' || (*at >= '0' && *at <= '9'))) at++;
        if (at < end && *at != 'm' && is_one_of(*at, "ABEFHJdfu")) return true;
    }
    return false;
}

const char *transcript_result(Transcript *t) { return t->result.data; }

void transcript_forget_open_line(Transcript *t, int64_t cols) {
    t->cols = cols;
    line_spread(t);
    for (int64_t x = 0; x < line_length(t); x++) line_cells(t)[x].size = 0;
    t->unsaved = false, t->patches.size = t->simple = 0;
}

Transcript *transcript_new(int64_t cols, int64_t rows, int64_t column, bool keep_overwritten) {
    Transcript *t = reallocate(NULL, sizeof *t);
    *t = (Transcript){.rows = rows, .row = NO_ROW, .keep_overwritten = keep_overwritten, .keep_patches = keep_overwritten};
    line_clear(t);
    line_pad(t, t->column = column);
    transcript_forget_open_line(t, cols);
    return t;
}

static Buffer copy_of(const Buffer *buffer) {
    Buffer copy = {0};
    put(&copy, buffer->data, buffer->size);
    return copy;
}

Transcript *transcript_copy(const Transcript *t) {
    Transcript *twin = reallocate(NULL, sizeof *t);
    *twin = *t;
    twin->cells = copy_of(&t->cells), twin->letters = copy_of(&t->letters), twin->tail = copy_of(&t->tail);
    twin->out = copy_of(&t->out), twin->below.text = copy_of(&t->below.text);
    twin->patches = twin->result = (Buffer){0};
    twin->keep_patches = false;
    return twin;
}

void transcript_free(Transcript *t) {
    Buffer *buffers[] = {&t->cells, &t->letters, &t->tail, &t->patches, &t->out, &t->below.text, &t->result};
    for (size_t index = 0; index < sizeof buffers / sizeof *buffers; index++) buffer_free(buffers[index]);
    free(t);
}
