/* Fills rows of a new width, a run at a time.
 *
 * As tmux, the padding of a wide character or a tab needs room of its own on top of the character's width, unless it has
 * residue. So `日本語` comes out short, at three columns each, and a row may end between a character and its padding.
 */
#include "flow.h"

#define HOT static inline __attribute__((always_inline))

/* Reads the run at `*at`. `last_style` is the last one that its row spelled out. */
static inline Span read_span(const char **at, const char **last_style) {
    Span span = {.text = *at + sizeof(RunHeader)};
    memcpy(&span.run, *at, sizeof span.run);
    int form = span.run.flags & STYLE_BITS;
    if (form == NEW_STYLE) *last_style = span.text, span.text += STYLE_BYTES;
    span.style = form ? *last_style : NULL;
    span.run.flags &= ~STYLE_BITS;
    *at = span.text + span.run.count * span.run.size;
    return span;
}

/* For one character of the run, with its padding. */
static inline int room_for(const Flow *flow, RunHeader run) {
    if (!flow->as_tmux) return 1 + run.pads;
    return (run.size || !(run.flags & RESIDUE) ? run.width : 0) + (run.flags & PADDING_RESIDUE ? 0 : run.pads);
}

int room_for_row(const Flow *flow, const char *packed) {
    Extent extent = extent_in(packed);
    const char *at = packed + sizeof extent, *style = NULL;
    int room = extent.used;
    for (int left = flow->as_tmux ? MIN(extent.used, extent.filled) : 0; left > 0;) {
        RunHeader run = read_span(&at, &style).run;
        if (run.flags & RESIDUE) room += (room_for(flow, run) - 1 - run.pads) * MIN(run.count, left);
        left -= run.count * (1 + run.pads);
    }
    return room;
}

/* For as much of the row's first character as cannot be parted. */
int room_for_first(const Flow *flow, const char *packed) {
    Extent extent = extent_in(packed);
    if (!extent.used || !extent.filled) return extent.used > 0;
    const char *at = packed + sizeof extent, *style = NULL;
    Span span = read_span(&at, &style);
    if (flow->as_tmux || (span.run.pads && *span.text == '\t')) span.run.pads = 0;
    return room_for(flow, span.run);
}

HOT void begin_row(Flow *flow, bool stays, int flags, int reach) {
    flow->out = history_append(&flow->rows, UINT32_MAX);
    flow->start = flow->out->size;
    reserve(flow->out, sizeof(Extent));
    flow->out->size += sizeof(Extent);
    flow->extent = (Extent){.flags = flags, .reach = reach};
    flow->last_run = flow->last_style = flow->taken = flow->colored.extent.filled = 0;
    flow->stays = stays;
    flow->joined = false;
    flow->lowest_link = UINT32_MAX;
}

static inline void note_link(Flow *flow, const char *style) {
    uint32_t link;
    memcpy(&link, style + offsetof(Cell, link), sizeof link);
    if (link) flow->lowest_link = MIN(flow->lowest_link, link);
}

HOT void put_header(Flow *flow, RunHeader run, const char *style) {
    Buffer *out = flow->out;
    bool known = style && flow->last_style && !memcmp(style, out->data + flow->last_style, STYLE_BYTES);
    run.flags |= !style ? NO_STYLE : known ? SAME_STYLE : NEW_STYLE;
    RunHeader *last = (RunHeader *)(out->data + flow->last_run);
    bool may_be_tab = run.flags & RESIDUE && run.size == 1 && run.width == 1;
    if (flow->last_run && !may_be_tab && last->size == run.size && last->width == run.width && last->pads == run.pads &&
        (last->flags & STYLE_BITS ? known : !style) && !((last->flags ^ run.flags) & ~STYLE_BITS)) {
        last->count += run.count;
        return;
    }
    memcpy(out->data + (flow->last_run = out->size), &run, sizeof run);
    out->size += sizeof run;
    if (!style || known) return;
    note_link(flow, style);
    memcpy(out->data + (flow->last_style = out->size), style, STYLE_BYTES);
    out->size += STYLE_BYTES;
}

/* Without `text` the characters are spaces. */
HOT void put_span(Flow *flow, Span span) {
    size_t size = span.run.count * span.run.size;
    reserve(flow->out, sizeof(RunHeader) + STYLE_BYTES + size);
    put_header(flow, span.run, span.style);
    char *end = flow->out->data + flow->out->size;
    span.text ? memcpy(end, span.text, size) : memset(end, ' ', size);
    flow->out->size += size;
    flow->extent.filled += span.run.count * (1 + span.run.pads);
}

void end_row(Flow *flow, bool wrapped) {
    Extent *extent = &flow->extent;
    extent->flags = (extent->flags & ~WRAPPED) | wrapped;
    extent->used = extent->filled;
    /* `capture-pane -N` pads it as if its new cells had been printed one by one. */
    while (extent->reach < extent->used)
        extent->reach = extent->reach < flow->cols ? reach_for(extent->reach + 1, flow->cols) : extent->used;
    while (extent->filled < flow->colored.extent.filled) {
        Cell style = {.bg = flow->colored.cells[extent->filled].bg};
        put_span(flow, (Span){{.count = 1, .size = 1, .width = 1}, style.bg ? (const char *)&style : NULL, NULL});
    }
    memcpy(flow->out->data + flow->start, extent, sizeof *extent);
    if (flow->lowest_link != UINT32_MAX) history_note_link(&flow->rows, flow->lowest_link);
    flow->lines += !wrapped;
    flow->out = NULL;
}

/* A cell that goes to another row is as if it had been printed there: any earlier residue is gone. */
static inline int flags_when_moved(const Span *span) {
    if (!(span->run.flags & RESIDUE)) return PRINTED;
    Cell cell = {.size = span->run.size, .width = span->run.width};
    if (span->style) memcpy(&cell, span->style, STYLE_BYTES);
    return PRINTED | (leaves_residue(&cell, span->text) ? RESIDUE : 0);
}

HOT void add(Flow *flow, Span span, int count, int room) {
    span.run.count = count;
    if (!flow->stays) span.run.flags = flags_when_moved(&span);
    if (!flow->stays && !span.run.size) flow->extent.flags |= STRAY_PADDING;
    put_span(flow, span);
    flow->taken += count * room;
    flow->left -= count * (1 + span.run.pads);
}

/* The open row is full before a character of this width. */
static void next_row(Flow *flow, int width) {
    bool stayed = flow->stays, joined = flow->joined;
    if (stayed) {
        flow->extent.reach = flow->extent.filled;
        flow->colored.extent.filled = 0;
    }
    end_row(flow, true);
    /* What an earlier row could not take remains in a row of its own, and as tmux keeps its marks. */
    if (joined) {
        begin_row(flow, true, flow->as_tmux ? flow->flags : 0, MAX(flow->left, 0));
        return;
    }
    flow->pieces++;
    begin_row(flow, false, 0, 0);
    /* As tmux, the first cut leaves an empty row before a character that is wider than the pane. */
    if (stayed && flow->as_tmux && width > flow->cols) next_row(flow, width);
}

/* An empty row takes a character that is wider than the pane, but not, as tmux, if that is all its old row has left. */
static bool takes_any_width(const Flow *flow) {
    return !flow->taken && !flow->joined && !(flow->stays && flow->as_tmux && flow->left == 1);
}

static void pour_padding(Flow *flow, int count, int flags);

/* Adds one character with `pads` of its padding, and pours the rest of that after it. */
static void add_parted(Flow *flow, Span span, int pads) {
    int rest = span.run.pads - pads, residue = span.run.flags & PADDING_RESIDUE ? RESIDUE : 0;
    span.run.pads = pads;
    add(flow, span, 1, room_for(flow, span.run));
    pour_padding(flow, rest, residue);
}

HOT void pour_span(Flow *flow, Span span, int count) {
    RunHeader run = span.run;
    int room = room_for(flow, run);
    while (count) {
        int spare = flow->cols - flow->taken, fitting = count;
        if (count * room > spare) fitting = spare < room ? 0 : room == 1 ? spare : spare / room;
        /* Padding that needs no room must not make a row of any length. */
        int storable = MAX_SIZE + MAX_TAB - flow->extent.filled;
        if (fitting * (1 + run.pads) > storable) fitting = storable / (1 + run.pads);
        if (fitting) {
            add(flow, span, fitting, room);
        } else if (storable <= run.pads) {
            next_row(flow, run.width);
        } else if (flow->as_tmux ? run.width <= spare : spare > 0 && run.pads && *span.text == '\t') {
            add_parted(flow, span, flow->as_tmux ? spare - run.width : spare - 1), fitting = 1;
        } else if (takes_any_width(flow)) {
            add_parted(flow, span, flow->as_tmux ? 0 : run.pads), fitting = 1;
        } else {
            next_row(flow, run.width);
        }
        count -= fitting;
        if (span.text) span.text += fitting * run.size;
    }
}

static void pour_padding(Flow *flow, int count, int flags) {
    pour_span(flow, (Span){{.width = 1, .flags = flags}, NULL, ""}, count);
}

/* Copies at once the next runs, within that many cells, that fit whole and need no change. Returns what follows them. */
static inline const char *copy_runs(Flow *flow, const char *first, const char **last_style, int most) {
    const char *at = first, *last = NULL, *style = NULL;
    int spare = flow->cols - flow->taken, cells = 0;
    most = MIN(most, MAX_SIZE - flow->extent.filled);
    while (cells < most) {
        RunHeader run;
        memcpy(&run, at, sizeof run);
        int form = run.flags & STYLE_BITS, flags = run.flags - form;
        int more = run.count * (1 + run.pads), room = run.count * room_for(flow, run);
        bool can_move = (flags == PRINTED && run.size) || (flags == (PRINTED | RESIDUE) && run.size > 1);
        if (cells + more > most || room > spare || !(flow->stays || can_move) || (form > NEW_STYLE && !style)) break;
        last = at;
        at += sizeof run;
        if (form == NEW_STYLE) style = at, at += STYLE_BYTES, note_link(flow, style);
        at += run.count * run.size;
        cells += more;
        spare -= room;
    }
    if (!last) return at;
    flow->last_run = flow->out->size + (last - first);
    if (style) flow->last_style = flow->out->size + ((*last_style = style) - first);
    put(flow->out, first, at - first);
    flow->extent.filled += cells;
    flow->left -= cells;
    flow->taken = flow->cols - spare;
    return at;
}

/* Adds the row's written cells to the open row, if there is one, and goes on in new rows. The last is left open. */
void pour(Flow *flow, const char *packed) {
    Extent extent = extent_in(packed);
    flow->flags = extent.flags;
    flow->left = extent.used;
    flow->pieces = 0;
    if (flow->out) {
        flow->joined = true;
        flow->stays = false;
    } else {
        begin_row(flow, true, extent.flags, extent.reach);
        if (flow->as_tmux && extent.filled > extent.used) unpack_row(&flow->colored, packed);
    }
    const char *at = packed + sizeof extent, *style = NULL;
    for (int unwritten = extent.used - MIN(extent.used, extent.filled); flow->left > unwritten;) {
        Span span = read_span(&at, &style);
        int step = 1 + span.run.pads, cells = span.run.count * step;
        pour_span(flow, span, cells <= flow->left ? span.run.count : (flow->left + step - 1) / step);
        if (flow->left > unwritten) at = copy_runs(flow, at, &style, flow->left - unwritten);
    }
    if (flow->left > 0) pour_span(flow, (Span){{.size = 1, .width = 1}, NULL, NULL}, flow->left);
}
