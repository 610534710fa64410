/* The colours that programs set and ask for by OSC 4 and 10 to 12. The twin of requests.py and palette.parse_color. */
#include "color_names.h"
#include "engine.h"

enum { MAX_VALUE = 64, NOT_A_COLOR = -1 };

/* How many of these characters the text begins with. */
static int span(const char *text, const char *characters) { return strspn(text, characters); }
#define DIGITS "0123456789"
#define HEX DIGITS "abcdef"

static int nibble(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

/* Each of these reads one part of a colour as a number from 0 to 1, and moves on. A result below 0 is an error. */
typedef double (*PartReader)(const char **text);

static double read_hex(const char **text) {
    const char *digits = *text;
    int size = span(digits, HEX);
    *text += size;
    return size && size <= 4 ? (nibble(digits[0]) * 16 + nibble(digits[size > 1]) + .5) / 255 : -1;
}

static double read_byte(const char **text) {
    int size = span(*text, DIGITS), value = size && size <= 3 ? atoi(*text) % 256 : -1;
    *text += size;
    return (value + .5) / 255;
}

static double read_fraction(const char **text) {
    const char *start = *text;
    double value = 0, scale = 1;
    bool has_digit = **text == '0' || **text == '1';
    if (has_digit) value = *(*text)++ - '0';
    if (**text == '.')
        for (++*text; **text >= '0' && **text <= '9'; has_digit = true, scale *= 10)
            value = value * 10 + *(*text)++ - '0';
    return *text > start && has_digit && value <= scale ? value / scale : -1;
}

static int parse_parts(const char *text, PartReader read, char separator, int count, bool subtracts) {
    double parts[4] = {0};
    int color = 0;
    for (int index = 0; index < count; index++)
        if ((parts[index] = read(&text)) < 0 || *text++ != (index + 1 < count ? separator : 0)) return NOT_A_COLOR;
    for (int index = 0; index < 3; index++)
        color = color << 8 | (int)(255 * (subtracts ? (1 - parts[index]) * (1 - parts[3]) : parts[index]));
    return color;
}

static int compare_names(const void *name, const void *entry) { return strcmp(name, ((const ColorName *)entry)->name); }

static int parse_color(const char *value, size_t size) {
    char text[MAX_VALUE + 1];
    int length = 0, color = 0;
    if (size > MAX_VALUE) return NOT_A_COLOR;
    for (size_t at = 0; at < size; at++)
        if (value[at] != ' ') text[length++] = value[at] >= 'A' && value[at] <= 'Z' ? value[at] + 32 : value[at];
    text[length] = 0;
    if (*text == '#') {
        int digits = length / 3;
        if (length % 3 != 1 || !digits || digits > 4 || span(text + 1, HEX) != length - 1) return NOT_A_COLOR;
        for (const char *part = text + 1; *part; part += digits)
            color = color << 8 | nibble(part[0]) << 4 | (digits > 1 ? nibble(part[1]) : 0);
        return color;
    }
    if (!strncmp(text, "rgb:", 4)) return parse_parts(text + 4, read_hex, '/', 3, false);
    if (!strncmp(text, "rgbi:", 5)) return parse_parts(text + 5, read_fraction, '/', 3, false);
    if (!strncmp(text, "cmy:", 4)) return parse_parts(text + 4, read_fraction, '/', 3, true);
    if (!strncmp(text, "cmyk:", 5)) return parse_parts(text + 5, read_fraction, '/', 4, true);
    if (span(text, DIGITS)) return parse_parts(text, read_byte, ',', 3, false);
    const ColorName *found =
        bsearch(text, COLOR_NAMES, sizeof COLOR_NAMES / sizeof *found, sizeof *found, compare_names);
    return found ? found->color : NOT_A_COLOR;
}

/* As tmux, a colour in hexadecimal has two digits for each part, or four, and its prefix is in lower case. */
static bool is_form_of_tmux(const char *value, size_t size) {
    while (size && *value == ' ') value++, size--;
    while (size && value[size - 1] == ' ') size--;
    const char *colon = memchr(value, ':', size);
    if (!colon) return !size || *value != '#' || size == 7 || size == 13;
    if (colon - value != 3 || memcmp(value, "rgb", 3)) return colon - value >= 3 && !memcmp(value, "cmy", 3);
    size_t step = size == 12 ? 3 : size == 18 ? 5 : 0;
    return step && colon[step] == '/' && colon[2 * step] == '/';
}

/* As tmux, the pane's options have a say in its colours, so Python answers. The colour is RGB if the program set it. */
static void leave_to_options(Screen *s, uint32_t slot, uint32_t color, bool by_bell) {
    const uint32_t body[] = {slot, color};
    add_event(s, COLOR_QUERY, 0, (const char *)body, sizeof body, by_bell);
}

static void set_or_report(Screen *s, int slot, const char *value, size_t size, bool by_bell) {
    if (size != 1 || *value != '?') {
        int color = !s->v.as_tmux || is_form_of_tmux(value, size) ? parse_color(value, size) : NOT_A_COLOR;
        if (color != NOT_A_COLOR) s->palette.set[slot] = RGB | color;
        return;
    }
    uint32_t color = s->palette.set[slot] ? s->palette.set[slot] : s->palette.defaults[slot];
    if (s->v.as_tmux) {
        leave_to_options(s, slot, color, by_bell);
        return;
    }
    add_reply(s, "\033]%s%d;rgb:%04x/%04x/%04x%s", slot < FOREGROUND ? "4;" : "",
              slot < FOREGROUND ? slot : slot - FOREGROUND + 10, (color >> 16 & 255) * 257, (color >> 8 & 255) * 257,
              (color & 255) * 257, by_bell ? "\a" : "\033\\");
}

static int palette_index(const char *text, size_t size) {
    int index = 0;
    if (!size || size > 3) return -1;
    for (; size--; text++) {
        if (*text < '0' || *text > '9') return -1;
        index = index * 10 + *text - '0';
    }
    return index < FOREGROUND ? index : -1;
}

/* `code` is the number of the OSC, and `text` what follows it. */
void run_color(Screen *s, int code, const char *text, size_t size, bool by_bell) {
    if (code >= 110) s->palette.set[FOREGROUND + code - 110] = 0;
    if (code == 104 && !size) memset(s->palette.set, 0, FOREGROUND * sizeof *s->palette.set);
    int index = -1;
    for (size_t at = 0, length, number = 0; code < 110 && at < size; at += length + 1, number++) {
        const char *argument = text + at, *end = memchr(argument, ';', size - at);
        if (s->v.as_tmux && code >= 10 && code <= 12) end = NULL; /* These take one colour, and not a list. */
        length = end ? (size_t)(end - argument) : size - at;
        if (code == 104 || (code == 4 && number % 2 == 0)) {
            index = palette_index(argument, length);
            if (code == 104 && index >= 0) s->palette.set[index] = 0;
        } else if (code == 4 ? index >= 0 : code + number <= 12) {
            set_or_report(s, code == 4 ? index : FOREGROUND + code - 10 + (int)number, argument, length, by_bell);
        }
    }
}

void report_theme(Screen *s) {
    uint32_t color = s->palette.defaults[BACKGROUND], own = s->palette.set[BACKGROUND];
    if (s->v.as_tmux) {
        leave_to_options(s, PALETTE_SIZE, own ? own : color, false);
        return;
    }
    add_reply(s, "\033[?997;%dn", (color >> 16 & 255) + (color >> 8 & 255) + (color & 255) < 384 ? 1 : 2);
}
