/* The compiled engine: a whole terminal screen, with no I/O and no use of Python's C interface.
 *
 * A visible row is an array of cells. A row that scrolls away is packed into runs of text, and the history is a list of
 * blocks of packed rows that copies of a screen share. Everything that reads or rewraps rows works on the packed form.
 *
 * Its rules are checked against a running tmux 3.6a by tests/conformance/test_screens.py. Those that would
 * be faults in any other terminal apply only while `as_tmux` is set.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define API __attribute__((visibility("default")))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { MAX_SIZE = 10000, MAX_CLUSTER = 32, MAX_TAB = 32, MAX_LINK = 4096, MAX_SEQUENCE = 1 << 20, KITTY_DEPTH = 10 };

typedef struct {
    char *data;
    size_t size, capacity;
} Buffer;

/* A colour is 0 for the default, or one of these forms with its value in the low three bytes. */
enum { BASIC = 1 << 24, INDEXED = 2 << 24, RGB = 3 << 24 };
/* As protocol.Attr, and one more for the DEC line-drawing set. */
enum {
    BOLD = 1, DIM = 2, ITALIC = 4, UNDERLINE = 8, BLINK = 16, REVERSE = 32, HIDDEN = 64, STRIKE = 128,
    DOUBLE_UNDERLINE = 256, ANY_UNDERLINE = 8 | 0xf00, OVERLINE = 4096, DRAWING = 8192
};

/* A wide character or a tab is followed by padding: cells of size 0. Editing can part the two. */
typedef struct {
    uint32_t fg, bg, underline, link;
    uint16_t attrs;
    uint8_t width : 6;
    uint8_t residue : 1; /* See `leaves_residue`. */
    uint8_t printed : 1; /* It is not blank for being new or erased. */
    uint8_t size;
    char text[4]; /* UTF-8. Longer text is in the row's `clusters`. */
} Cell;
enum { STYLE_BYTES = offsetof(Cell, attrs) + sizeof(uint16_t) };
static const Cell BLANK = {.width = 1, .size = 1, .text = " "}, PADDING = {.width = 1};

enum { WRAPPED = 1, PROMPT = 2, OUTPUT = 4, STRAY_PADDING = 8 /* Rewrapping brought it without its character. */ };
typedef struct {
    uint16_t filled; /* The cells that are stored. Those after them are BLANK. */
    uint16_t used;   /* The cells up to the last that was written. */
    uint16_t reach;  /* The cells that `capture-pane -N` prints. */
    uint16_t flags;
} Extent;

typedef struct {
    Extent extent;
    int capacity;
    uint32_t number; /* If a resize brought it back from the history: see numbers.c. */
    Cell *cells;
    char (*clusters)[MAX_CLUSTER];
} Row;

/* A packed row is its Extent, then runs until `filled` cells are covered. A run is this header, a style if it says
 * NEW_STYLE, and `count` characters of `size` bytes, each standing for one cell and `pads` cells of padding. */
enum { NO_STYLE, NEW_STYLE, SAME_STYLE, STYLE_BITS, RESIDUE = 4, PADDING_RESIDUE = 8, PRINTED = 16 };
typedef struct __attribute__((packed, may_alias)) {
    uint16_t count;
    uint8_t size, width, pads, flags;
} RunHeader;

typedef struct {
    Extent extent;
    int left; /* The cells after this run. */
    const char *next, *style;
    Cell cell; /* The run's style, width and size. */
    Cell padding;
    int count, pads;
    const char *text;
} Reader;

enum { BLOCK_ROWS = 256 };
typedef struct {
    int references, count;
    uint32_t lowest_link;
    uint32_t starts[BLOCK_ROWS];
    Buffer bytes;
} Block;

typedef struct {
    Block **blocks;
    int64_t block_count, capacity, size;
    int skipped; /* The rows of the first block that were dropped. */
} History;

/* Hyperlinks by serial number, each as "id=ID;URI" or ";URI" with a NUL. Number 0 is no link. */
typedef struct {
    Buffer text, starts;
    uint32_t first;
    size_t collect_at;
} Links;

enum {
    INSERT = 1, ORIGIN = 2, WRAP = 4, CURSOR_VISIBLE = 8, APPLICATION_CURSOR = 16, CURSOR_BLINK = 32,
    APPLICATION_KEYPAD = 64, FOCUS_EVENTS = 128, MOUSE_UTF8 = 256, MOUSE_SGR = 512, BRACKETED_PASTE = 1024,
    SYNCHRONIZED = 2048, CURSOR_VERY_VISIBLE = 4096
};
enum { G0 = 1, G1 = 2, SHIFTED = 4 };

/* Python reads and writes these in place, and checkpoints hold them: see FIELDS in compiled/layout.py. */
typedef struct {
    int64_t cols, rows;
    int64_t x, y; /* x is `cols` after the last column was written. */
    int64_t top, bottom, modes, mouse_tracking, modify_other_keys, cursor_style, charset;
    int64_t saved_x, saved_y, saved_origin, saved_charset; /* By DECSC. */
    int64_t has_return, return_x, return_y;                /* Where the cursor was when mode 1049 was set. */
    int64_t hidden_cols, hidden_rows;                      /* The main screen's size while it is hidden, else 0. */
    int64_t history_limit, history_size, scrolled;
    int64_t returnable; /* The rows of history that a higher screen shows again: none from before a clearing. */
    int64_t repeatable; /* The character that REP would repeat. */
    int64_t text_base;  /* 1 + the row's `reach` when the current stretch of ASCII began; 0 outside one. */
    int64_t allows_alternate, scrolls_on_clear, offers_kitty, as_tmux, overflowed;
    int64_t kitty_depth[2], kitty[2][KITTY_DEPTH];
} Values;

/* The 256 indexed colours, then those of OSC 10 to 12. Python reads and writes them in place too, and stores them. */
enum { FOREGROUND = 256, BACKGROUND, PALETTE_SIZE = 259 };
typedef struct {
    uint32_t set[PALETTE_SIZE], defaults[PALETTE_SIZE];
} Palette;

/* Python sets these in place too, and stores them with its own state. */
typedef struct {
    int64_t max_string, selector_widens; /* From `input-buffer-size` and `variation-selector-always-wide`. */
    int64_t open_string; /* Set here: as tmux, a number for the string sequence that is not complete yet, else 0. */
    int64_t pushed_titles, untitled; /* Of those titles and the current one, so many of the oldest were never set. */
} Settings;

typedef struct {
    Values v;
    Palette palette;
    Settings settings;
    int64_t strings; /* How many have begun. */
    Buffer widths;   /* `codepoint-widths`, sorted: four times the character, plus its width or THROUGH. */
    Cell pen, saved_pen, return_pen;
    Row **rows, **hidden, **spare; /* `spare` keeps the alternate screen's memory from one use to the next. */
    int spare_rows;
    char *tab_stops;
    History history;
    Buffer numbers; /* Of the history's rows, as they were when `scrolled` was `listed_at`. */
    int64_t listed_at;
    Links links;
    int parser_state;
    Buffer pending; /* The sequence or character that is not complete yet. */
    Buffer events, result, scratch;
    bool rang;
    Cell captured; /* The style in which the last slice of a capture ended. */
} Screen;

/* buffer.c */
void *reallocate(void *memory, size_t size);
void buffer_grow(Buffer *buffer, size_t more);
void buffer_free(Buffer *buffer);
void put_number(Buffer *buffer, uint64_t number);
void put_spaces(Buffer *buffer, int count);
void release_memory(void);
static inline char *reserve(Buffer *buffer, size_t more) {
    if (buffer->capacity - buffer->size <= more) buffer_grow(buffer, more);
    return buffer->data + buffer->size;
}
static inline void put(Buffer *buffer, const void *data, size_t size) {
    if (size) memcpy(reserve(buffer, size), data, size);
    buffer->size += size;
}
static inline void put_byte(Buffer *buffer, char byte) { put(buffer, &byte, 1); }
static inline void put_text(Buffer *buffer, const char *text) { put(buffer, text, strlen(text)); }

/* row.c */
Row **rows_new(int count);
void rows_free(Row **rows, int count);
void row_reserve(Row *row, int count);
void row_fill(Row *row, int count);
void row_extend(Row *row, int count, int cols);
void row_store(Row *row, int x, const Cell *cell, const char *text);
void row_erase(Row *row, int cols, uint32_t bg);
void row_erase_cells(Row *row, int x, int count, int cols, uint32_t bg);
void row_move_cells(Row *row, int to, int from, int count, int cols);
static inline const Cell *cell_at(const Row *row, int x) { return x < row->extent.filled ? &row->cells[x] : &BLANK; }
static inline const char *text_at(const Row *row, int x) {
    const Cell *cell = cell_at(row, x);
    return cell->size > sizeof cell->text ? row->clusters[x] : cell->text;
}
/* As tmux, some characters leave a residue in their cell. It outlasts whatever is printed there, moves with insertions
 * and deletions, and goes when the cell is erased. It is never captured, but shows in how rows are rewrapped (flow.c) and
 * overwritten (print.c): `é`, CR and `a` look like `a`, but do not behave like it.
 *
 * Those that leave none are ASCII, line drawing too, in the 256 colours and with SGR 1 to 8. */
static inline bool leaves_residue(const Cell *cell, const char *text) {
    enum { SGR_1_TO_8 = BOLD | DIM | ITALIC | UNDERLINE | BLINK | REVERSE | HIDDEN };
    bool is_ascii = cell->size <= 1 && cell->width == 1 && !(cell->size && text && *text == '\t');
    bool has_plain_colors = cell->fg < RGB && cell->bg < RGB && !cell->underline;
    return !is_ascii || !has_plain_colors || cell->link || cell->attrs & ~(SGR_1_TO_8 | DRAWING);
}
/* `capture-pane -N` pads a row with spaces. When its text outgrows them, it is padded to the first of a quarter, a half
 * and all of the width that leaves a space. */
static inline int reach_for(int cells, int cols) {
    for (int share = 4; share > 1; share /= 2)
        if (cols / share > cells) return cols / share;
    return MAX(cells, cols);
}
static inline bool same_style(const Cell *a, const Cell *b) { return !memcmp(a, b, STYLE_BYTES); }

/* packed.c */
void put_run(Buffer *out, Cell *last_style, const Cell *cell, int count, int pads, int flags);
uint32_t pack_row(Buffer *out, const Row *row);
void unpack_row(Row *row, const char *packed);
void read_row(Reader *reader, const char *packed);
bool next_run(Reader *reader);
static inline Extent extent_in(const char *packed) {
    Extent extent;
    return *(Extent *)memcpy(&extent, packed, sizeof extent);
}
size_t checked_size(const char *packed, size_t available, uint32_t *lowest_link);

/* history.c */
Buffer *history_append(History *history, uint32_t lowest_link);
void history_note_link(History *history, uint32_t link);
void history_push(History *history, const Row *row);
void history_pop(History *history, Row *row);
void history_drop(History *history, int64_t count);
void history_unwrap_last(History *history);
const char *history_row(const History *history, int64_t index, size_t *size);
void history_share(History *copy, const History *history);
void history_free(History *history);

/* numbers.c */
void list_numbers(Screen *s);
void drop_old_numbers(Screen *s);
void copy_numbers(Screen *copy, const Screen *s);
API int64_t screen_scroll_number(Screen *s, int64_t y);
static inline void add_number(Buffer *numbers, uint32_t number) { put(numbers, &number, sizeof number); }
static inline uint32_t number_at(const Buffer *numbers, int64_t index) { return ((uint32_t *)numbers->data)[index]; }

/* links.c */
uint32_t link_add(Screen *s, const char *id, size_t id_size, const char *uri, size_t uri_size);
const char *link_text(const Links *links, uint32_t link);
bool same_link(const Links *links, uint32_t a, uint32_t b);
void links_load(Links *links, uint32_t first, const char *text, size_t size);

/* edit.c */
void erase_rows(Screen *s, int y, int count, uint32_t bg);
void erase_cells(Screen *s, int x, int count, uint32_t bg);
void erase_screen(Screen *s, uint32_t bg);
void insert_cells(Screen *s, int count, uint32_t bg);
void delete_cells(Screen *s, int count, uint32_t bg);
void insert_rows(Screen *s, int count, uint32_t bg);
void delete_rows(Screen *s, int count, uint32_t bg);
void scroll_up(Screen *s, int count, uint32_t bg);
void scroll_down(Screen *s, int count, uint32_t bg);
void line_feed(Screen *s, uint32_t bg);

/* Moves the cursor in its row, as far as a pending wrap. Narrowing the alternate screen may have left it outside. */
static inline void step_to(Screen *s, int64_t x) { s->v.x = x > s->v.cols ? s->v.cols - 1 : x; }

/* characters.c */
typedef enum { APART, JOINS, WIDENS } Bond;
int width_on(const Screen *s, uint32_t code);
Bond bond_with(const Screen *s, const char *cell, int size, uint32_t code, int width);
void put_with_widths(Buffer *out, const char *text, int size, int width);
bool stands_alone(const char *text, int size, int width);
API int screen_system_width(uint32_t code);
API void screen_clear_widths(Screen *s);
API void screen_add_width(Screen *s, uint32_t code, uint32_t width);

/* print.c */
void print_ascii(Screen *s, const char *text, size_t size);
void print_character(Screen *s, uint32_t code);
void print_again(Screen *s, int count);
void print_tab(Screen *s);

/* resize.c, rewrap.c and alternate.c */
void default_tab_stops(Screen *s);
void put_away(Screen *s, const Row *row);
void bring_back(Screen *s, Row *row);
void switch_screen(Screen *s, int mode, bool on);
void rewrap(Screen *s);

/* sequences.c and styles.c */
enum { MAX_PARAMETERS = 64, MISSING = -1 };
typedef struct {
    int count, values[MAX_PARAMETERS];
    uint64_t after_colon; /* A bit for each value that a colon joins to the one before it. */
} Parameters;
void run_control(Screen *s, char control);
void run_escape(Screen *s, const char *body, size_t size);
void run_csi(Screen *s, const char *body, size_t size);
void run_string(Screen *s, char kind, const char *body, size_t size, bool by_bell);
void apply_sgr(Screen *s, const Parameters *parameters);
void put_sgr(Buffer *out, const Cell *style);
void put_sgr_change(Buffer *out, const Cell *old, const Cell *new);

/* colors.c */
void run_color(Screen *s, int code, const char *text, size_t size, bool by_bell);
void report_theme(Screen *s);

/* events.c. The kinds are those of compiled/layout.py. */
enum {
    REPLY = 1, BELL, PASSTHROUGH, COLOR_QUERY, CLIPBOARD_QUERY, ANSWERS, TITLE_STACK, SEQUENCE,
    TITLE, DIRECTORY, WINDOW_NAME, NOTIFICATION, CLIPBOARD, DROPPED
};
void add_event(Screen *s, int kind, char introducer, const char *body, size_t size, bool by_bell);
void add_reply(Screen *s, const char *format, ...) __attribute__((format(printf, 2, 3)));
void gather_events(Screen *s);

/* screen.c */
API Screen *screen_new(int cols, int rows, int64_t history_limit);
API void screen_free(Screen *s);
API void screen_reset(Screen *s);
API void screen_abandon_string(Screen *s);
API void screen_clear_history(Screen *s);
API void screen_adopt_alternate(Screen *s);
API void screen_clear_links(Screen *s);
API void screen_trim_history(Screen *s);
API void screen_compact(Screen *s);
API Screen *screen_copy(Screen *s);
API Screen *screen_load(const char *dump, size_t size);
API void screen_resize(Screen *s, int cols, int rows);

/* Each of these leaves its answer in `result` and returns its size. */
API size_t screen_feed(Screen *s, const char *data, size_t size);
API size_t screen_dump(Screen *s, int64_t start, int64_t end);
API size_t screen_pending(Screen *s);
API size_t screen_tab_stops(Screen *s);
enum { JOIN = 1, STYLES = 2, KEEP_SPACES = 4, WRITTEN_ONLY = 8, SAVED = 16, CONTINUED = 32, UNFINISHED = 64 };
API size_t screen_capture(Screen *s, int64_t start, int64_t end, int flags);
API size_t screen_text(Screen *s, int64_t start, int64_t end, int flags);
API size_t screen_styled(Screen *s, int64_t start, int64_t end, int flags);
API size_t screen_marks(Screen *s, int64_t start, int64_t end, int mark);
API const char *screen_result(Screen *s);
API void screen_drop_result(Screen *s);
