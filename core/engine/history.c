/* The rows that scrolled away, oldest first. A block that is shared is copied before it is changed. */
#include "engine.h"

static void release(Block *block) {
    if (--block->references) return;
    free(block->bytes.data);
    free(block);
}

static inline Block *own_last(History *history) {
    Block **last = &history->blocks[history->block_count - 1], *shared = *last;
    if (shared->references > 1) {
        shared->references--;
        *last = memcpy(reallocate(NULL, sizeof(Block)), shared, sizeof(Block));
        (*last)->references = 1;
        (*last)->bytes = (Buffer){0};
        put(&(*last)->bytes, shared->bytes.data, shared->bytes.size);
    }
    return *last;
}

static void add_block(History *history) {
    size_t expected = 0;
    if (history->block_count) {
        Buffer *full = &history->blocks[history->block_count - 1]->bytes;
        full->data = reallocate(full->data, expected = full->capacity = full->size);
    }
    if (history->block_count == history->capacity) {
        history->capacity = history->capacity * 2 + 4;
        history->blocks = reallocate(history->blocks, history->capacity * sizeof(Block *));
    }
    Block *block = history->blocks[history->block_count++] = reallocate(NULL, sizeof(Block));
    block->references = 1;
    block->count = 0;
    block->lowest_link = UINT32_MAX;
    block->bytes = (Buffer){0};
    buffer_grow(&block->bytes, expected + expected / 8);
}

/* Adds a row, which the caller packs into the buffer that is returned. */
inline Buffer *history_append(History *history, uint32_t lowest_link) {
    if (history->skipped + history->size == history->block_count * BLOCK_ROWS) add_block(history);
    Block *block = own_last(history);
    block->starts[block->count++] = block->bytes.size;
    block->lowest_link = MIN(block->lowest_link, lowest_link);
    history->size++;
    return &block->bytes;
}

/* The last row has a link of this number. */
void history_note_link(History *history, uint32_t link) {
    Block *block = history->blocks[history->block_count - 1];
    block->lowest_link = MIN(block->lowest_link, link);
}

void history_push(History *history, const Row *row) {
    history_note_link(history, pack_row(history_append(history, UINT32_MAX), row));
}

void history_pop(History *history, Row *row) {
    Block *block = own_last(history);
    block->bytes.size = block->starts[--block->count];
    unpack_row(row, block->bytes.data + block->bytes.size);
    if (!--history->size)
        history_free(history);
    else if (!block->count)
        release(history->blocks[--history->block_count]);
}

/* Of the oldest rows. */
void history_drop(History *history, int64_t count) {
    if (count >= history->size) {
        history_free(history);
        return;
    }
    int64_t whole = (history->skipped + count) / BLOCK_ROWS;
    history->skipped = (history->skipped + count) % BLOCK_ROWS;
    history->size -= count;
    if (!whole) return;
    for (int64_t index = 0; index < whole; index++) release(history->blocks[index]);
    history->block_count -= whole;
    memmove(history->blocks, history->blocks + whole, history->block_count * sizeof(Block *));
}

void history_unwrap_last(History *history) {
    if (!history->size) return;
    Extent extent = extent_in(history_row(history, history->size - 1, NULL));
    if (!(extent.flags & WRAPPED)) return;
    extent.flags &= ~WRAPPED;
    Block *block = own_last(history);
    memcpy(block->bytes.data + block->starts[block->count - 1], &extent, sizeof extent);
}

inline const char *history_row(const History *history, int64_t index, size_t *size) {
    const Block *block = history->blocks[(uint64_t)(history->skipped + index) / BLOCK_ROWS];
    int within = (uint64_t)(history->skipped + index) % BLOCK_ROWS;
    if (size)
        *size = (within + 1 < block->count ? block->starts[within + 1] : block->bytes.size) - block->starts[within];
    return block->bytes.data + block->starts[within];
}

void history_share(History *copy, const History *history) {
    *copy = *history;
    copy->blocks = reallocate(NULL, history->capacity * sizeof(Block *));
    for (int64_t index = 0; index < history->block_count; index++)
        (copy->blocks[index] = history->blocks[index])->references++;
}

void history_free(History *history) {
    for (int64_t index = 0; index < history->block_count; index++) release(history->blocks[index]);
    free(history->blocks);
    *history = (History){0};
}
