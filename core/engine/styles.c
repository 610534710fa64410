/* Styles from and to SGR sequences. */
#include "engine.h"

enum { MAX_GROUP_IN_TMUX = 7 };
static const char *const ATTR_CODES[] = {"1", "2", "3", "4", "5", "7", "8", "9", "4:2", "4:3", "4:4", "4:5"};

static void set_underline(Cell *pen, int kind) {
    if (kind >= 0 && kind <= 5)
        pen->attrs = (pen->attrs & ~ANY_UNDERLINE) | (kind > 1 ? DOUBLE_UNDERLINE << (kind - 2) : kind * UNDERLINE);
}

static uint32_t *color_of(Cell *pen, int code) {
    return code == 38 ? &pen->fg : code == 48 ? &pen->bg : code == 58 ? &pen->underline : NULL;
}

static bool is_byte(int value) { return value >= 0 && value <= 255; }

static bool set_rgb(uint32_t *color, const int *parts) {
    if (!is_byte(parts[0]) || !is_byte(parts[1]) || !is_byte(parts[2])) return false;
    *color = RGB | parts[0] << 16 | parts[1] << 8 | parts[2];
    return true;
}

static void set_indexed(Cell *pen, uint32_t *color, int index) {
    if (is_byte(index) || color != &pen->underline) *color = is_byte(index) ? INDEXED | index : 0;
}

/* Numbers that colons join. */
static void apply_group(Cell *pen, const int *values, int count) {
    uint32_t *color = color_of(pen, values[0]);
    if (values[0] == 4 && count == 2) set_underline(pen, values[1]);
    if (color && values[1] == 5 && count >= 3) set_indexed(pen, color, values[2]);
    if (color && values[1] == 2 && count >= 5) set_rgb(color, values + (count == 5 ? 2 : 3));
}

static void apply_code(Cell *pen, int code) {
    static const uint16_t sets[] = {0, BOLD, DIM, ITALIC, 0, BLINK, BLINK, REVERSE, HIDDEN, STRIKE};
    static const uint16_t clears[] = {0, 0, BOLD | DIM, ITALIC, ANY_UNDERLINE, BLINK, 0, REVERSE, HIDDEN, STRIKE};
    if (code <= 0) {
        pen->fg = pen->bg = pen->underline = pen->attrs = 0;
        return;
    }
    int last = code % 10;
    switch (code / 10) {
    case 0: last == 4 ? set_underline(pen, 1) : (void)(pen->attrs |= sets[last]); break;
    case 2: last == 1 ? set_underline(pen, 2) : (void)(pen->attrs &= ~clears[last]); break;
    case 3: pen->fg = last == 9 ? 0 : BASIC | last; break;
    case 4: pen->bg = last == 9 ? 0 : BASIC | last; break;
    case 5:
        if (last == 3) pen->attrs |= OVERLINE;
        if (last == 5) pen->attrs &= ~OVERLINE;
        if (last == 9) pen->underline = 0;
        break;
    case 9:
    case 10:
        if (last < 8) *(code < 100 ? &pen->fg : &pen->bg) = BASIC | (8 + last);
    }
}

void apply_sgr(Screen *s, const Parameters *parameters) {
    Cell *pen = &s->pen;
    const int *values = parameters->values;
    int count = parameters->count;
    /* In tmux, `CSI m` ends a hyperlink though `CSI 0 m` does not. */
    if (count == 1 && values[0] == MISSING && s->v.as_tmux) pen->link = 0;
    for (int at = 0, size; at < count; at += size) {
        for (size = 1; at + size < count && parameters->after_colon >> (at + size) & 1;) size++;
        uint32_t *color = color_of(pen, values[at]);
        if (size > 1) {
            if (size <= MAX_GROUP_IN_TMUX || !s->v.as_tmux) apply_group(pen, values + at, size);
        } else if (!color) {
            apply_code(pen, values[at]);
        } else if (at + 1 < count) {
            size = values[at + 1] == 5 ? 3 : 2;
            if (values[at + 1] == 5) set_indexed(pen, color, at + 2 < count ? values[at + 2] : MISSING);
            if (values[at + 1] == 2 && at + 4 < count && set_rgb(color, values + at + 2)) size = 5;
        }
    }
}

/* `base` is 30 for the foreground, 40 the background, 50 the underline. */
static void put_color(Buffer *out, uint32_t color, int base) {
    uint32_t value = color & 0xffffff, form = color - value;
    if (form == RGB || form == INDEXED) {
        put_number(out, base + 8);
        put_text(out, form == RGB ? ";2" : ";5");
        for (int shift = form == RGB ? 16 : 0; shift >= 0; shift -= 8) {
            put_byte(out, ';');
            put_number(out, value >> shift & 255);
        }
    } else {
        put_number(out, base + (!color ? 9 : value < 8 ? value : value + 52));
    }
}

/* Each after a semicolon. */
static void put_attrs(Buffer *out, int attrs, const char *overline) {
    for (int bit = 0; attrs >> bit && 1 << bit <= OVERLINE; bit++) {
        if (!(attrs >> bit & 1)) continue;
        put_byte(out, ';');
        put_text(out, 1 << bit == OVERLINE ? overline : ATTR_CODES[bit]);
    }
}

/* As sgr.sgr: the one sequence that sets this style whatever came before. */
void put_sgr(Buffer *out, const Cell *style) {
    const uint32_t colors[] = {style->fg, style->bg, style->underline};
    put_text(out, "\033[0");
    put_attrs(out, style->attrs, "53");
    for (int index = 0; index < 3; index++) {
        uint32_t color = colors[index];
        if (!color) continue;
        put_byte(out, ';');
        put_color(out, color, 30 + 10 * index);
    }
    put_byte(out, 'm');
}

static void put_color_change(Buffer *out, uint32_t old, uint32_t new, int base) {
    if (old == new) return;
    put_text(out, "\033[");
    put_color(out, new, base);
    put_byte(out, 'm');
}

/* How `capture-pane -e` goes from one style to the next, without the link.
 *
 * It never turns a single attribute or the underline's colour off: if one is lost, the style is spelled anew after a 0.
 * Attributes share one sequence, with the overline as `5:3`. Each colour has its own, and line drawing has SO and SI.
 */
void put_sgr_change(Buffer *out, const Cell *old, const Cell *new) {
    int had = old->attrs & ~DRAWING, has = new->attrs & ~DRAWING;
    bool only_gains = (had & has) == had && (new->underline || !old->underline);
    const Cell *from = only_gains ? old : &BLANK;
    if (!only_gains) {
        put_text(out, "\033[0");
        put_attrs(out, has, "5:3");
        put_byte(out, 'm');
    } else if (has != had) {
        put_byte(out, '\033');
        size_t first_semicolon = out->size;
        put_attrs(out, has - had, "5:3");
        out->data[first_semicolon] = '[';
        put_byte(out, 'm');
    }
    put_color_change(out, from->fg, new->fg, 30);
    put_color_change(out, from->bg, new->bg, 40);
    put_color_change(out, from->underline, new->underline, 50);
    if ((old->attrs ^ new->attrs) & DRAWING) put_byte(out, new->attrs & DRAWING ? 0x0e : 0x0f);
}
