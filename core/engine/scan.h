/* Searching text sixteen bytes at a time. GCC and Clang turn the vectors into whatever the processor has. */
#pragma once

#include <stdint.h>
#include <string.h>

typedef int8_t Bytes __attribute__((vector_size(16)));

/* Of the first byte that a comparison has set; 16 if it has set none. */
static inline int first_set(Bytes found) {
    uint64_t halves[2];
    memcpy(halves, &found, sizeof halves);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    halves[0] = __builtin_bswap64(halves[0]), halves[1] = __builtin_bswap64(halves[1]);
#endif
    return halves[0] ? __builtin_ctzll(halves[0]) / 8 : halves[1] ? 8 + __builtin_ctzll(halves[1]) / 8 : 16;
}

/* The first byte that is not printable ASCII. */
static inline const char *skip_ascii(const char *at, const char *end) {
    for (Bytes bytes; end - at >= 16; at += 16) {
        memcpy(&bytes, at, 16);
        int count = first_set((bytes < ' ') | (bytes == 0x7f));
        if (count < 16) return at + count;
    }
    while (at < end && *at >= ' ' && *at < 0x7f) at++;
    return at;
}

/* The first control, other than DEL. */
static inline const char *skip_text(const char *at, const char *end) {
    for (Bytes bytes; end - at >= 16; at += 16) {
        memcpy(&bytes, at, 16);
        int count = first_set((bytes & ~0x1f) == 0);
        if (count < 16) return at + count;
    }
    while (at < end && (uint8_t)*at >= ' ') at++;
    return at;
}

/* Copies the bytes up to the first control, and returns their number. `out` has room for all up to `end`. */
static inline size_t copy_text(char *out, const char *text, const char *end) {
    size_t size = 0;
    for (Bytes bytes; end - text - size >= 16; size += 16) {
        memcpy(&bytes, text + size, 16);
        memcpy(out + size, &bytes, 16);
        int count = first_set((bytes & ~0x1f) == 0);
        if (count < 16) return size + count;
    }
    for (; text + size < end && (uint8_t)text[size] >= ' '; size++) out[size] = text[size];
    return size;
}
