/* Memory, and growing strings of bytes. */
#include "engine.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Without memory the server ends, and the next one rebuilds the screens from their checkpoints. */
void *reallocate(void *memory, size_t size) {
    memory = realloc(memory, MAX(size, 1));
    if (!memory) abort();
    return memory;
}

void buffer_grow(Buffer *buffer, size_t more) {
    buffer->capacity = MAX(buffer->size + more + 64, buffer->capacity * 2);
    buffer->data = reallocate(buffer->data, buffer->capacity);
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

void put_number(Buffer *buffer, uint64_t number) {
    char digits[20], *first = digits + sizeof digits;
    do *--first = '0' + number % 10;
    while (number /= 10);
    put(buffer, first, digits + sizeof digits - first);
}

void put_spaces(Buffer *buffer, int count) {
    if (count <= 0) return;
    memset(reserve(buffer, count), ' ', count);
    buffer->size += count;
}

/* glibc keeps what is freed in the middle of its heap until it is asked. */
void release_memory(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
