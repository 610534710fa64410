/* Rows to and from their packed form. Checkpoints hold it, and compiled/dump.py reads and writes it too. */
#include "engine.h"

/* Begins a run, whose text the caller adds. `last_style` is the last one that was written for this row. */
inline void put_run(Buffer *out, Cell *last_style, const Cell *cell, int count, int pads, int flags) {
    int style = same_style(cell, &BLANK) ? NO_STYLE : same_style(cell, last_style) ? SAME_STYLE : NEW_STYLE;
    RunHeader *header = (RunHeader *)reserve(out, sizeof *header + STYLE_BYTES);
    *header = (RunHeader){count, cell->size, cell->width, pads, style | flags};
    out->size += sizeof *header;
    if (style == NEW_STYLE) {
        put(out, cell, STYLE_BYTES);
        memcpy(last_style, cell, STYLE_BYTES);
    }
}

static int pads_after(const Row *row, int x) {
    const Cell *next = row->cells + x + 1;
    int pads = 0, most = MIN(row->cells[x].width, row->extent.filled - x) - 1;
    while (pads < most && !next[pads].size && next[pads].residue == next->residue) pads++;
    return pads;
}

static int run_flags(const Cell *cell, const Cell *padding) {
    return cell->residue * RESIDUE | padding->residue * PADDING_RESIDUE | cell->printed * PRINTED;
}

/* Packs a run of cells of one byte and one column in a single pass, and returns its length.
 * A tab must not share a run with other characters: readers look only at a run's first. */
static inline int pack_ascii(Buffer *out, Cell *last_style, const Cell *cells, int available) {
    const Cell first = *cells;
    size_t header = out->size;
    put_run(out, last_style, cells, 0, 0, run_flags(cells, &PADDING));
    char *text = reserve(out, available);
    int count = 0;
    do text[count] = cells[count].text[0];
    while (++count < available && !memcmp(&cells[count], &first, offsetof(Cell, text)) &&
           (!first.residue || (*cells[count].text == '\t') == (*first.text == '\t')));
    ((RunHeader *)(out->data + header))->count = count;
    out->size += count;
    return count;
}

/* Returns the lowest number of a link in the row. */
uint32_t pack_row(Buffer *out, const Row *row) {
    uint32_t lowest_link = UINT32_MAX;
    Cell last_style = BLANK;
    int filled = row->extent.filled;
    put(out, &row->extent, sizeof row->extent);
    for (int x = 0, end; x < filled; x = end) {
        const Cell *cell = &row->cells[x];
        if (cell->link) lowest_link = MIN(lowest_link, cell->link);
        if (cell->size == 1 && cell->width == 1) {
            end = x + pack_ascii(out, &last_style, cell, filled - x);
            continue;
        }
        int pads = pads_after(row, x), step = 1 + pads, size = cell->size;
        const Cell *padding = pads ? cell + 1 : &PADDING;
        for (end = x + step; end < filled && !memcmp(&row->cells[end], cell, offsetof(Cell, text)); end += step)
            if (cell->width > 1 &&
                (pads_after(row, end) != pads || (pads && row->cells[end + 1].residue != padding->residue)))
                break;
        int count = pads ? (end - x) / step : end - x;
        put_run(out, &last_style, cell, count, pads, run_flags(cell, padding));
        char *text = reserve(out, count * size + sizeof cell->text);
        if (size <= (int)sizeof cell->text)
            for (int at = x; at < end; at += step, text += size) memcpy(text, row->cells[at].text, sizeof cell->text);
        else
            for (int at = x; at < end; at += step, text += size) memcpy(text, row->clusters[at], size);
        out->size += count * size;
    }
    return lowest_link;
}

inline void read_row(Reader *reader, const char *packed) {
    reader->extent = extent_in(packed);
    reader->left = reader->extent.filled;
    reader->next = packed + sizeof(Extent);
    reader->style = (const char *)&BLANK;
    reader->padding = PADDING;
}

inline bool next_run(Reader *reader) {
    if (reader->left <= 0) return false;
    RunHeader header;
    memcpy(&header, reader->next, sizeof header);
    reader->text = reader->next + sizeof header;
    if ((header.flags & STYLE_BITS) == NEW_STYLE) {
        reader->style = reader->text;
        reader->text += STYLE_BYTES;
    }
    memcpy(&reader->cell, header.flags & STYLE_BITS ? reader->style : (const char *)&BLANK, STYLE_BYTES);
    reader->cell.size = header.size;
    reader->cell.width = header.width;
    reader->cell.residue = !!(header.flags & RESIDUE);
    reader->cell.printed = !!(header.flags & PRINTED);
    reader->padding.residue = !!(header.flags & PADDING_RESIDUE);
    reader->count = header.count;
    reader->pads = header.pads;
    reader->next = reader->text + header.count * header.size;
    reader->left -= header.count * (1 + header.pads);
    return true;
}

void unpack_row(Row *row, const char *packed) {
    Reader reader;
    read_row(&reader, packed);
    row->extent.filled = 0;
    row_fill(row, reader.extent.filled);
    for (int x = 0; next_run(&reader);)
        for (int index = 0; index < reader.count; index++) {
            row_store(row, x++, &reader.cell, reader.text + index * reader.cell.size);
            for (int pad = 0; pad < reader.pads; pad++) row->cells[x++] = reader.padding;
        }
    row->extent = reader.extent;
}

/* The size of a packed row from a checkpoint; 0 if it is not one. */
size_t checked_size(const char *packed, size_t available, uint32_t *lowest_link) {
    Extent extent;
    RunHeader header;
    size_t size = sizeof extent;
    if (available < size) return 0;
    memcpy(&extent, packed, size);
    if (MAX(extent.filled, MAX(extent.used, extent.reach)) > MAX_SIZE + MAX_TAB) return 0;
    *lowest_link = UINT32_MAX;
    for (int left = extent.filled; left; left -= header.count * (1 + header.pads)) {
        if (available - size < sizeof header) return 0;
        memcpy(&header, packed + size, sizeof header);
        size_t start = size + sizeof header;
        size = start + ((header.flags & STYLE_BITS) == NEW_STYLE ? STYLE_BYTES : 0) + header.count * header.size;
        if (size > available || !header.count || header.count * (1 + header.pads) > left) return 0;
        if (header.size > MAX_CLUSTER || header.width > MAX_TAB || header.pads >= header.width) return 0;
        if ((header.flags & STYLE_BITS) == NEW_STYLE) {
            uint32_t link;
            memcpy(&link, packed + start + offsetof(Cell, link), sizeof link);
            if (link) *lowest_link = MIN(*lowest_link, link);
        }
    }
    return size;
}
