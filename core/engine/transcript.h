/* Terminal output as plain lines: the twin of transcript/plain.py and redrawn.py, which explain the rules.
 * tests/core/transcript/test_compiled.py compares the two. All text is UTF-8, and no sequence is cut between feeds.
 */
#pragma once

#include "engine.h"
#include "scan.h"

enum { MAX_OPEN_LINE = 32 * 1024, OVERWRITTEN_KEPT = 2048, CONTEXT_KEPT = 64, PATCHES_KEPT = 256, NO_ROW = -1 };

/* A cell of the open line: a stretch of `letters`. */
typedef struct {
    uint32_t at, size;
} Letter;

/* Rows that each end in a newline, the topmost last. */
typedef struct {
    Buffer text;
    int64_t count;
} RowStack;

typedef struct {
    int64_t cols, rows; /* With `rows`, the cursor is followed up into that many. */
    int64_t column, row, unsaved_from;
    bool keep_overwritten, keep_patches, just_wrote, unsaved, went_back, moved, overwritten;
    Buffer cells, letters, tail;
    int64_t simple; /* So many of the first cells are one byte each, in order, from the second of `letters` on. */
    Buffer patches; /* A line for each: its column, a space and its text. */
    Buffer out;
    size_t settled; /* No move of the cursor reaches the text in `out` before this. */
    RowStack below;
    Buffer result;
} Transcript;

static inline Letter *line_cells(const Transcript *t) { return (Letter *)t->cells.data; }
static inline int64_t line_length(const Transcript *t) { return t->cells.size / sizeof(Letter); }

/* transcript_line.c */
void line_clear(Transcript *t);
void line_join(const Transcript *t, Buffer *out, int64_t first, int64_t end);
void line_pad(Transcript *t, int64_t length);
void line_put(Transcript *t, const char *text, size_t size);
void line_spread(Transcript *t);
void line_write(Transcript *t, const char *text, size_t size);
void line_end(Transcript *t);
void line_leave(Transcript *t);
void line_move(Transcript *t, int64_t column);
int64_t line_row_start(Transcript *t);
void line_return(Transcript *t);
void line_erase(Transcript *t, char final, int64_t mode, int64_t count, int64_t start);
void line_shorten(Transcript *t);

/* transcript_rows.c */
void below_end_line(Transcript *t);
void below_leave_line(Transcript *t);
void below_change_row(Transcript *t, int64_t start, int64_t rows, int64_t place);

/* transcript.c. Those that return a size leave their answer in `result`. */
API Transcript *transcript_new(int64_t cols, int64_t rows, int64_t column, bool keep_overwritten);
API Transcript *transcript_copy(const Transcript *t);
API void transcript_free(Transcript *t);
API void transcript_forget_open_line(Transcript *t, int64_t cols);
API size_t transcript_feed(Transcript *t, int64_t cols, const char *text, size_t size);
API size_t transcript_open_line(Transcript *t);
API size_t transcript_rest(Transcript *t);
API size_t transcript_patches(Transcript *t);
API size_t transcript_exact_lines(Transcript *t, const char *text, size_t size);
API bool transcript_changes_row(const char *text, size_t size);
API const char *transcript_result(Transcript *t);
