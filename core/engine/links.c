/* The targets of hyperlinks. They are forgotten oldest first: once no cell has them, or when there are too many. */
#include "engine.h"

enum { LEAST_COLLECTED = 16 << 10, MAX_BYTES = 16 << 20 };

static uint32_t count_of(const Links *links) { return links->starts.size / sizeof(uint32_t); }

const char *link_text(const Links *links, uint32_t link) {
    uint32_t index = link - links->first;
    return link && index < count_of(links) ? links->text.data + ((uint32_t *)links->starts.data)[index] : NULL;
}

/* Each link without an id is one of its own. */
bool same_link(const Links *links, uint32_t a, uint32_t b) {
    if (a == b) return true;
    const char *first = link_text(links, a), *second = link_text(links, b);
    return first && second && *first != ';' && !strcmp(first, second);
}

void links_load(Links *links, uint32_t first, const char *text, size_t size) {
    Links loaded = {.first = first, .collect_at = MIN(2 * size, MAX_BYTES)};
    put(&loaded.text, text, size);
    for (uint32_t start = 0; start < size; start += strlen(text + start) + 1) put(&loaded.starts, &start, sizeof start);
    buffer_free(&links->text);
    buffer_free(&links->starts);
    *links = loaded;
}

static uint32_t lowest_in(Row **rows, int count, uint32_t lowest) {
    for (int y = 0; y < count; y++)
        for (int x = 0; x < rows[y]->extent.filled; x++)
            if (rows[y]->cells[x].link) lowest = MIN(lowest, rows[y]->cells[x].link);
    return lowest;
}

static void collect(Screen *s) {
    Links *links = &s->links;
    uint32_t next = links->first + count_of(links);
    uint32_t lowest = lowest_in(s->rows, s->v.rows, lowest_in(s->hidden, s->v.hidden_rows, next));
    for (int64_t index = 0; index < s->history.block_count; index++)
        lowest = MIN(lowest, s->history.blocks[index]->lowest_link);
    if (s->saved_pen.link) lowest = MIN(lowest, s->saved_pen.link);
    if (s->return_pen.link) lowest = MIN(lowest, s->return_pen.link);
    const char *end = links->text.data + links->text.size, *kept;
    lowest = MAX(lowest, links->first);
    while ((kept = link_text(links, lowest)) && end - kept > MAX_BYTES / 2) lowest++;
    links_load(links, lowest, kept, kept ? end - kept : 0);
}

uint32_t link_add(Screen *s, const char *id, size_t id_size, const char *uri, size_t uri_size) {
    Links *links = &s->links;
    if (links->text.size > MAX(links->collect_at, LEAST_COLLECTED)) collect(s);
    if (links->first + count_of(links) == UINT32_MAX) links_load(links, 1, NULL, 0);
    uint32_t start = links->text.size;
    put(&links->starts, &start, sizeof start);
    put(&links->text, id, id_size);
    put_byte(&links->text, ';');
    put(&links->text, uri, uri_size);
    put_byte(&links->text, 0);
    return links->first + count_of(links) - 1;
}

void screen_clear_links(Screen *s) { links_load(&s->links, s->links.first + count_of(&s->links), NULL, 0); }
