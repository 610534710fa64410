/* How wide a character is, and when it shares a cell with the one before it.
 *
 * A native pane follows Unicode, and is the same everywhere. A pane made as tmux follows the C library.
 */
#include <locale.h>

#include "engine.h"
#include "widths.h"

enum { ZERO_WIDTH_JOINER = 0x200d, EMOJI_FORM = 0xfe0f };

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

/* These two were found by printing every character on tmux 3.6a and asking where the cursor is. */
static const uint32_t WIDE_IN_TMUX[][2] = {
    {0x261d, 0x261d},   {0x26f9, 0x26f9},   {0x270c, 0x270d},   {0x1f3cb, 0x1f3cc},
    {0x1f574, 0x1f575}, {0x1f590, 0x1f590}, {0x1faf7, 0x1faf8},
};
static const uint32_t TONED_IN_TMUX[][2] = {
    {0x1f44b, 0x1f450}, {0x1f466, 0x1f469}, {0x1f46e, 0x1f46e}, {0x1f470, 0x1f478}, {0x1f47c, 0x1f47c},
    {0x1f481, 0x1f483}, {0x1f485, 0x1f487}, {0x1f4aa, 0x1f4aa}, {0x1f575, 0x1f575}, {0x1f57a, 0x1f57a},
    {0x1f590, 0x1f590}, {0x1f595, 0x1f596}, {0x1f645, 0x1f647}, {0x1f64b, 0x1f64f}, {0x1f6b4, 0x1f6b6},
    {0x1f926, 0x1f926}, {0x1f937, 0x1f939}, {0x1f93d, 0x1f93e}, {0x1f9b5, 0x1f9b6}, {0x1f9b8, 0x1f9b9},
    {0x1f9cd, 0x1f9cf}, {0x1f9d1, 0x1f9df},
};

/* By Unicode. */
static int width_of(uint32_t code) {
    static uint8_t known[0x20000]; /* 1 + the width */
    if (code < sizeof known && known[code]) return known[code] - 1;
    int width = WITHIN(ZERO_WIDTH, code) ? 0 : WITHIN(WIDE, code) ? 2 : 1;
    if (code < sizeof known) known[code] = 1 + width;
    return width;
}

/* -1 if the C library does not know the character. Where there is no such library to ask, Unicode answers. */
int screen_system_width(uint32_t code) {
    if (WITHIN(WIDE_IN_TMUX, code)) return 2;
    if (code >= 0x80 && code < 0xa0) return 0;
#ifdef __linux__
    extern int wcwidth(wchar_t);
    static bool looked;
    static locale_t utf8;
    if (!looked && !(utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", 0))) utf8 = newlocale(LC_CTYPE_MASK, "en_US.UTF-8", 0);
    looked = true;
    if (utf8) {
        locale_t before = uselocale(utf8);
        int width = wcwidth(code);
        uselocale(before);
        return MIN(width, 2);
    }
#endif
    return width_of(code);
}

/* In place of a width: the entry before this one holds for all characters up to this one. */
enum { THROUGH = 3 };

/* An entry of `codepoint-widths`. They are added in the order of their characters. */
void screen_add_width(Screen *s, uint32_t code, uint32_t width) {
    uint32_t entry = code << 2 | MIN(width, THROUGH);
    put(&s->widths, &entry, sizeof entry);
}

void screen_clear_widths(Screen *s) { buffer_free(&s->widths); }

/* From `codepoint-widths`, or else THROUGH. */
static int chosen_width(const Screen *s, uint32_t code) {
    const uint32_t *set = (const void *)s->widths.data;
    size_t count = s->widths.size / sizeof *set, at = 0;
    for (size_t end = count; at < end;) {
        size_t middle = (at + end) / 2;
        if (set[middle] >> 2 < code) at = middle + 1;
        else end = middle;
    }
    if (at == count) return THROUGH;
    if (at && (set[at] & 3) == THROUGH) return set[at - 1] & 3;
    return set[at] >> 2 == code ? set[at] & 3 : THROUGH;
}

/* Of a character beyond ASCII. */
int width_on(const Screen *s, uint32_t code) {
    static uint8_t known[0x20000]; /* 1 + the width */
    if (!s->v.as_tmux) return width_of(code);
    if (s->widths.size && code != ZERO_WIDTH_JOINER && code != EMOJI_FORM) {
        int chosen = chosen_width(s, code);
        if (chosen != THROUGH) return chosen;
    }
    if (code < sizeof known && known[code]) return known[code] - 1;
    int width = abs(screen_system_width(code));
    if (code < sizeof known) known[code] = 1 + width;
    return width;
}

static uint32_t first_character(const char *text, int available) {
    uint8_t lead = *text;
    int size = lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t code = size == 1 ? lead : lead & (0x7f >> size);
    for (int index = 1; index < MIN(size, available); index++) code = code << 6 | (text[index] & 0x3f);
    return code;
}

static bool is_flag_letter(uint32_t code) { return code >= 0x1f1e6 && code <= 0x1f1ff; }
static bool is_skin_tone(uint32_t code) { return code >= 0x1f3fb && code <= 0x1f3ff; }
static bool begins_hangul_syllable(uint32_t code) {
    return (code >= 0x1100 && code <= 0x115f) || (code >= 0xa960 && code <= 0xa97c);
}

/* Two letters make a flag, and a person or a hand takes one skin tone. As tmux only the cell's first character counts,
 * so flags in a row pile up in one cell, and the tone may come first. */
static bool make_emoji(const Screen *s, const char *cell, int size, uint32_t code) {
    if (code < 0x1f1e6 || size < 3) return false;
    uint32_t first = first_character(cell, size);
    if (!s->v.as_tmux && size != (first < 0x10000 ? 3 : 4)) return false;
    if (is_flag_letter(code)) return is_flag_letter(first);
    if (!s->v.as_tmux) return is_skin_tone(code) && WITHIN(TAKES_SKIN_TONE, first);
    return is_skin_tone(code) ? WITHIN(TONED_IN_TMUX, first) : is_skin_tone(first) && WITHIN(TONED_IN_TMUX, code);
}

/* What a character of that width does to the cell before it, which holds this text. */
Bond bond_with(const Screen *s, const char *cell, int size, uint32_t code, int width) {
    if (code == EMOJI_FORM && s->settings.selector_widens) return WIDENS;
    if (make_emoji(s, cell, size, code)) return WIDENS;
    if (!width) return JOINS;
    bool after_joiner = size >= 3 && !memcmp(cell + size - 3, "\u200d", 3);
    return after_joiner && !(s->v.as_tmux && begins_hangul_syllable(code)) ? JOINS : APART;
}

/* Whether a reader who follows Unicode takes this text for one cell of that width, whatever is next to it. */
bool stands_alone(const char *text, int size, int width) {
    uint32_t code = first_character(text, size);
    if (size != (code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4)) return false;
    return width == width_of(code) && !is_skin_tone(code) && (code < CLINGS[0][0] || !WITHIN(CLINGS, code));
}

/* Writes a cell's text, between marks if such a reader might measure it otherwise: see `mark_cell` in widths.py. */
void put_with_widths(Buffer *out, const char *text, int size, int width) {
    if (stands_alone(text, size, width)) {
        put(out, text, size);
        return;
    }
    put_text(out, "\U000e01ec");
    for (int at = 0, length; at < size; at += length) {
        uint32_t code = first_character(text + at, size - at);
        for (length = 1; at + length < size && (text[at + length] & 0xc0) == 0x80;) length++;
        bool is_control = code >= 0x80 && code < 0xa0, is_mark = code >= 0xe01ec && code <= 0xe01ef;
        if (!is_control && !is_mark) put(out, text + at, length);
    }
    put(out, (const char[]){'\xf3', '\xa0', '\x87', '\xad' + width}, 4);
}
