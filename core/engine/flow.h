/* Pouring packed rows into rows of another width. See flow.c; rewrap.c decides what is poured. */
#pragma once

#include "engine.h"

/* A run of a packed row. `style` is NULL if it has none. */
typedef struct {
    RunHeader run;
    const char *style, *text;
} Span;

typedef struct {
    History rows;
    int cols;
    bool as_tmux;
    int64_t lines; /* The rows so far that do not wrap. */

    /* The row that is being filled. */
    Buffer *out; /* The block that it is written into; NULL if there is no such row. */
    size_t start, last_run, last_style;
    Extent extent;
    int taken;   /* How much of the width. */
    bool stays;  /* The cells that come now are the first that their old row has left. */
    bool joined; /* The cells that come now are added to those of an earlier row. */
    uint32_t lowest_link;
    Row colored; /* The old row that it began as, if that has coloured cells after its text. */

    /* The old row that is being poured. */
    int flags, left;
    int pieces; /* The rows that have been cut off it, not counting one that it joined. */
} Flow;

int room_for_row(const Flow *flow, const char *packed);
int room_for_first(const Flow *flow, const char *packed);
void pour(Flow *flow, const char *packed);
void end_row(Flow *flow, bool wrapped);
