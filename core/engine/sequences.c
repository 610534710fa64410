/* What each control and sequence does. Those about titles and the clipboard are left to Python, as events. */
#include <limits.h>

#include "engine.h"

enum { CELL_WIDTH = 16, CELL_HEIGHT = 32 };
/* A sequence without its numbers: the private marker, the intermediate byte and the final one. */
#define COMMAND(marker, intermediate, final) ((marker) << 16 | (intermediate) << 8 | (final))

static void move_to(Screen *s, int64_t x, int64_t y) {
    s->v.x = MAX(MIN(x, s->v.cols - 1), 0);
    s->v.y = MAX(MIN(y, s->v.rows - 1), 0);
}

static int64_t addressed_row(const Screen *s, int64_t y) {
    return s->v.modes & ORIGIN ? MIN(s->v.top + y, s->v.bottom) : MIN(y, s->v.rows - 1);
}

static void move_vertically(Screen *s, int64_t down) {
    Values *v = &s->v;
    int64_t before = v->y;
    v->y = MAX(MIN(v->y + down, v->y > v->bottom ? v->rows - 1 : v->bottom), v->y < v->top ? 0 : v->top);
    if (v->y != before || v->x == v->cols) v->x = MIN(v->x, v->cols - 1);
}

static void set_bits(int64_t *bits, int64_t which, bool on) { *bits = on ? *bits | which : *bits & ~which; }

static void save_cursor(Screen *s) {
    s->v.saved_x = s->v.x;
    s->v.saved_y = s->v.y;
    s->v.saved_origin = s->v.modes & ORIGIN;
    s->v.saved_charset = s->v.charset;
    s->saved_pen = s->pen;
}

static void restore_cursor(Screen *s) {
    move_to(s, s->v.saved_x, s->v.saved_y);
    set_bits(&s->v.modes, ORIGIN, s->v.saved_origin);
    s->v.charset = s->v.saved_charset;
    s->pen = s->saved_pen;
}

static void set_region(Screen *s, int64_t top, int64_t bottom) {
    s->v.top = top;
    s->v.bottom = bottom;
    move_to(s, 0, s->v.as_tmux ? 0 : addressed_row(s, 0));
}

static void reset(Screen *s) {
    Values *v = &s->v;
    s->pen = BLANK;
    memset(s->palette.set, 0, sizeof s->palette.set);
    v->modes = WRAP | CURSOR_VISIBLE;
    v->mouse_tracking = v->modify_other_keys = v->cursor_style = v->charset = 0;
    v->kitty_depth[0] = v->kitty_depth[1] = v->kitty[0][0] = v->kitty[1][0] = 0;
    default_tab_stops(s);
    set_region(s, 0, v->rows - 1);
    save_cursor(s);
    erase_screen(s, 0);
}

void screen_reset(Screen *s) {
    s->parser_state = s->pending.size = s->v.overflowed = s->v.text_base = s->v.repeatable = 0;
    s->settings.open_string = 0;
    reset(s);
    s->v.history_size = s->history.size;
}

void run_control(Screen *s, char control) {
    Values *v = &s->v;
    v->repeatable = 0;
    switch (control) {
    case '\a':
        if (!s->rang) add_event(s, BELL, 0, NULL, 0, false);
        s->rang = true;
        break;
    case '\b':
        if (v->x)
            step_to(s, v->x - 1);
        else if (v->y && s->rows[v->y - 1]->extent.flags & WRAPPED)
            move_to(s, v->cols - 1, v->y - 1);
        break;
    case '\t': print_tab(s); break;
    case '\n':
    case '\v':
    case '\f': line_feed(s, s->pen.bg); break;
    case '\r': v->x = 0; break;
    case 0x0e:
    case 0x0f: set_bits(&v->charset, SHIFTED, control == 0x0e);
    }
}

static void fill_with_e(Screen *s) {
    for (int y = 0; y < s->v.rows; y++) {
        Row *row = s->rows[y];
        for (int x = 0; x < s->v.cols; x++) row_store(row, x, &(Cell){.width = 1, .printed = 1, .size = 1}, "E");
        row_extend(row, s->v.cols, s->v.cols);
        row->extent.used = MAX(row->extent.used, s->v.cols);
    }
    set_region(s, 0, s->v.rows - 1);
}

void run_escape(Screen *s, const char *body, size_t size) {
    Values *v = &s->v;
    if (size > 2) return;
    switch (size == 1 ? *body : COMMAND(0, body[0], body[1])) {
    case '7': save_cursor(s); break;
    case '8': restore_cursor(s); break;
    case '=':
    case '>': set_bits(&v->modes, APPLICATION_KEYPAD, *body == '='); break;
    case 'E': v->x = 0; /* fall through */
    case 'D': line_feed(s, s->pen.bg); break;
    case 'H':
        if (v->x < v->cols) s->tab_stops[v->x] = true;
        break;
    case 'M':
        if (v->y == v->top)
            scroll_down(s, 1, s->pen.bg);
        else if (v->y)
            v->y--;
        break;
    case 'Z':
        if (!v->as_tmux) add_reply(s, "\033[?1;2c");
        break;
    case 'c':
        reset(s);
        add_event(s, SEQUENCE, 'c', NULL, 0, false);
        break;
    case COMMAND(0, '#', '8'): fill_with_e(s); break;
    case COMMAND(0, '(', '0'):
    case COMMAND(0, '(', 'B'):
    case COMMAND(0, ')', '0'):
    case COMMAND(0, ')', 'B'): set_bits(&v->charset, *body == '(' ? G0 : G1, body[1] == '0');
    }
}

/* The bit of a private mode that has one. */
static int mode_bit(int number) {
    switch (number) {
    case 1: return APPLICATION_CURSOR;
    case 6: return ORIGIN;
    case 7: return WRAP;
    case 12: return CURSOR_BLINK;
    case 25: return CURSOR_VISIBLE;
    case 66: return APPLICATION_KEYPAD;
    case 1004: return FOCUS_EVENTS;
    case 1005: return MOUSE_UTF8;
    case 1006: return MOUSE_SGR;
    case 2004: return BRACKETED_PASTE;
    case 2026: return SYNCHRONIZED;
    default: return 0;
    }
}

static bool is_mouse_mode(int number) { return number == 1000 || number == 1002 || number == 1003; }
static bool is_alternate_mode(int number) { return number == 47 || number == 1047 || number == 1049; }

static void set_mode(Screen *s, int number, bool on) {
    if (number != 66 || !s->v.as_tmux) set_bits(&s->v.modes, mode_bit(number), on);
    if (number == 3 || number == 6) move_to(s, 0, addressed_row(s, 0));
    if (number == 3) erase_screen(s, s->pen.bg);
    if (is_mouse_mode(number) || (number == 1001 && !on)) s->v.mouse_tracking = on ? number : 0;
    if (is_alternate_mode(number)) switch_screen(s, number, on);
    if (number == 1048 && !s->v.as_tmux) (on ? save_cursor : restore_cursor)(s);
}

/* 0 unknown, 1 on, 2 off, 3 always on, 4 always off. As tmux, it answers for the modes that 3.8 added too. */
static int mode_status(const Screen *s, int number) {
    if (s->v.as_tmux && (number == 3 || number == 2031)) return number == 3 ? 4 : 2;
    if (s->v.as_tmux && (number == 66 || number == 2027)) return 0;
    if (mode_bit(number)) return s->v.modes & mode_bit(number) ? 1 : 2;
    if (is_mouse_mode(number)) return s->v.mouse_tracking == number ? 1 : 2;
    if (is_alternate_mode(number)) return s->hidden ? 1 : 2;
    return number == 2027 ? 3 : 0;
}

static void erase_in_line(Screen *s, int how) {
    uint32_t bg = s->pen.bg;
    int x = how ? 0 : s->v.x;
    if (how == 1 && s->v.x < s->v.cols - 1)
        erase_cells(s, 0, s->v.x + 1, bg);
    else if (how <= 2 && (bg || x < s->rows[s->v.y]->extent.reach))
        erase_cells(s, x, s->v.cols, bg);
}

static void erase_in_display(Screen *s, int how) {
    Values *v = &s->v;
    if (how == 2 || (how == 0 && !v->x && !v->y)) {
        erase_screen(s, s->pen.bg);
    } else if (how == 0) {
        erase_cells(s, v->x, v->cols, s->pen.bg);
        erase_rows(s, v->y + 1, v->rows - v->y - 1, s->pen.bg);
    } else if (how == 1) {
        erase_rows(s, 0, v->y, s->pen.bg);
        erase_cells(s, 0, v->x + 1, s->pen.bg);
    }
}

static void move_by_tabs(Screen *s, int count, int step) {
    int x = MIN(s->v.x, s->v.cols - 1), last = step < 0 ? 0 : s->v.cols - 1;
    while (count && x != last) count -= s->tab_stops[x += step];
    s->v.x = x;
}

static void kitty_keyboard(Screen *s, char action, int number, int how) {
    int64_t *stack = s->v.kitty[!!s->hidden], *depth = &s->v.kitty_depth[!!s->hidden], flags = number & 31;
    if (action == '?') {
        add_reply(s, "\033[?%du", (int)stack[*depth]);
    } else if (action == '=') {
        stack[*depth] = how == 2 ? stack[*depth] | flags : how == 3 ? stack[*depth] & ~flags : flags;
    } else if (action == '<') {
        if ((*depth -= MAX(number, 1)) < 0) *depth = *stack = 0;
    } else {
        if (++*depth == KITTY_DEPTH) memmove(stack, stack + 1, --*depth * sizeof *stack);
        stack[*depth] = flags;
    }
}

static void window_operation(Screen *s, int number, int which) {
    int cols = s->v.cols, rows = s->v.rows;
    if (number == 14 || number == 15)
        add_reply(s, "\033[%d;%d;%dt", number - 10, rows * CELL_HEIGHT, cols * CELL_WIDTH);
    if (number == 16) add_reply(s, "\033[6;%d;%dt", CELL_HEIGHT, CELL_WIDTH);
    if (number == 18 || number == 19) add_reply(s, "\033[%d;%d;%dt", number - 10, rows, cols);
    if ((number == 22 || number == 23) && which != 1)
        add_event(s, SEQUENCE, '[', number == 22 ? "22t" : "23t", 3, false);
}

/* As tmux, one sequence can hold several operations, each followed by its arguments. */
static void window_operations(Screen *s, const Parameters *parameters) {
    const int *values = parameters->values;
    for (int at = 0; at < parameters->count && values[at] != MISSING && (s->v.as_tmux || !at); at++) {
        int number = values[at];
        window_operation(s, number, at + 1 < parameters->count ? values[at + 1] : MISSING);
        at += number == 3 || number == 4 || number == 8 ? 2 : number == 9 || number == 10 || number == 22 || number == 23;
    }
}

/* Whether a sequence is too long, or has colons where they mean nothing. As tmux, those after the numbers that the command
 * uses do no harm. */
static bool is_ignored(const Screen *s, int command, const Parameters *parameters, size_t size) {
    enum { MOST_NUMBERS = 23, MOST_BYTES = 63 };
    uint64_t colons = parameters->after_colon;
    if (!command || !s->v.as_tmux) return !command || (colons && command != 'm');
    if (size > MOST_NUMBERS) {
        size_t digits = size - 1 - !!(command >> 16) - !!(command >> 8 & 255);
        if (digits > MOST_BYTES || parameters->count - __builtin_popcountll(colons) > MOST_NUMBERS) return true;
    }
    if (command == 'I' || (command == COMMAND('?', 0, 'n') && parameters->values[0] == 6)) return true;
    if ((command & 0xffff) == COMMAND(0, '$', 'p') && parameters->values[0] <= 0) return true;
    return command != 'm' && colons & (command == 'H' || command == 'f' || command == 'r' ? 6 : 2);
}

/* Returns the COMMAND; 0 if the sequence is malformed. */
static int parse_csi(const char *body, size_t size, Parameters *parameters) {
    const char *final = body + size - 1;
    int marker = *body >= '<' && *body <= '?' ? *body++ : 0;
    int64_t value = MISSING;
    parameters->count = parameters->after_colon = 0;
    for (; *body >= '0' && *body <= ';'; body++) {
        if (*body <= '9') {
            if ((value = MAX(value, 0) * 10 + *body - '0') > INT_MAX) return 0;
            continue;
        }
        parameters->values[parameters->count++] = value;
        value = MISSING;
        if (parameters->count == MAX_PARAMETERS) return 0;
        if (*body == ':') parameters->after_colon |= (uint64_t)1 << parameters->count;
    }
    parameters->values[parameters->count++] = value;
    int intermediate = *body < '0' ? *body++ : 0;
    return body == final ? COMMAND(marker, intermediate, *final) : 0;
}

void run_csi(Screen *s, const char *body, size_t size) {
    Values *v = &s->v;
    Parameters parameters;
    int command = parse_csi(body, size, &parameters);
    if (is_ignored(s, command, &parameters, size)) return;
    if (command == 'm') {
        apply_sgr(s, &parameters);
        return;
    }
    int first = MAX(parameters.values[0], 0), second = parameters.count > 1 ? parameters.values[1] : MISSING;
    int count = MAX(first, 1);
    uint32_t bg = s->pen.bg;
    switch (command) {
    case '@': insert_cells(s, count, bg); break;
    case 'F': v->x = 0; /* fall through */
    case 'A': move_vertically(s, -count); break;
    case 'E': v->x = 0; /* fall through */
    case 'B': move_vertically(s, count); break;
    case 'C': move_to(s, v->x + count, v->y); break;
    case 'D': step_to(s, MAX(v->x - count, 0)); break;
    case '`':
    case 'G': move_to(s, count - 1, v->y); break;
    case 'f':
    case 'H': move_to(s, MAX(second, 1) - 1, addressed_row(s, count - 1)); break;
    case 'd': v->y = addressed_row(s, count - 1); break;
    case 'I': move_by_tabs(s, count, 1); break;
    case 'Z': move_by_tabs(s, count, -1); break;
    case 'J': first == 3 && second <= 0 ? screen_clear_history(s) : erase_in_display(s, first); break;
    case 'K': erase_in_line(s, first); break;
    case 'L': insert_rows(s, count, bg); break;
    case 'M': delete_rows(s, count, bg); break;
    case 'P': delete_cells(s, count, bg); break;
    case 'S': scroll_up(s, count, bg); break;
    case 'T': scroll_down(s, count, bg); break;
    case 'X': erase_cells(s, v->x, count, bg); break;
    case 'b': print_again(s, count); break;
    case 's': save_cursor(s); break;
    case 'u': restore_cursor(s); break;
    case 't': window_operations(s, &parameters); break;
    case 'g':
        if (first == 0 && v->x < v->cols) s->tab_stops[v->x] = false;
        if (first == 3) memset(s->tab_stops, 0, v->cols);
        break;
    case 'r': {
        int last = second == MISSING || (!second && !v->as_tmux) ? v->rows : MIN(second, v->rows);
        if (count < last) set_region(s, count - 1, last - 1);
        break;
    }
    case 'h':
    case 'l':
        for (int index = 0; index < parameters.count; index++) {
            if (parameters.values[index] == 4) set_bits(&v->modes, INSERT, command == 'h');
            if (parameters.values[index] == 34) set_bits(&v->modes, CURSOR_VERY_VISIBLE, command == 'l');
        }
        break;
    case COMMAND('?', 0, 'h'):
    case COMMAND('?', 0, 'l'):
        for (int index = 0; index < parameters.count; index++)
            set_mode(s, parameters.values[index], body[size - 1] == 'h');
        break;
    case COMMAND(0, ' ', 'q'):
        if (first <= 6) v->cursor_style = first;
        if (first && first <= 6) set_bits(&v->modes, CURSOR_BLINK, first % 2);
        break;
    case COMMAND('>', 0, 'm'):
    case COMMAND('>', 0, 'n'):
        if (first == 4) v->modify_other_keys = body[size - 1] == 'm' && (second == 1 || second == 2) ? second : 0;
        break;
    case COMMAND('>', 0, 'u'):
    case COMMAND('<', 0, 'u'):
    case COMMAND('=', 0, 'u'):
    case COMMAND('?', 0, 'u'):
        if (v->offers_kitty) kitty_keyboard(s, *body, first, second);
        break;
    case 'c':
        if (!first) add_reply(s, "\033[?1;2c");
        break;
    case COMMAND('>', 0, 'c'):
        if (!first) add_reply(s, "\033[>84;0;0c");
        break;
    case COMMAND('>', 0, 'q'):
        if (!first) add_reply(s, "\033P>|tmux 3.6a\033\\");
        break;
    case 'n':
    case COMMAND('?', 0, 'n'):
        if (first == 5 && command == 'n') add_reply(s, "\033[0n");
        if (first == 996 && command != 'n') report_theme(s);
        if (first == 6) {
            int x = v->as_tmux ? v->x : MIN(v->x, v->cols - 1);
            add_reply(s, "\033[%s%d;%dR", command == 'n' ? "" : "?", (int)v->y + 1, x + 1);
        }
        break;
    case COMMAND(0, '$', 'p'): add_reply(s, "\033[%d;%d$y", first, first != 4 ? 0 : v->modes & INSERT ? 1 : 2); break;
    case COMMAND('?', '$', 'p'): add_reply(s, "\033[?%d;%d$y", first, mode_status(s, first));
    }
}
