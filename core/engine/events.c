/* What a feed hands to Python: a header and a body for each event.
 *
 * Python's time for each is many times ours, so their number is kept down. Neighbouring replies become one, as does
 * passthrough; a repeated sequence gets a count; and of a flood of titles and the like, only the last are kept.
 */
#include <stdarg.h>
#include <stdio.h>

#include "engine.h"

enum { KEPT_OF_A_FLOOD = 8, KEPT_CLIPBOARDS = 50 };

typedef struct {
    uint32_t size, count;
    uint8_t kind, introducer, by_bell, unused;
} Header;

static Header header_at(const Buffer *buffer, size_t at) {
    Header header;
    memcpy(&header, buffer->data + at, sizeof header);
    return header;
}

void add_event(Screen *s, int kind, char introducer, const char *body, size_t size, bool by_bell) {
    Header header = {size, 1, kind, introducer, by_bell, 0};
    put(&s->events, &header, sizeof header);
    put(&s->events, body, size);
}

void add_reply(Screen *s, const char *format, ...) {
    char text[64];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add_event(s, REPLY, 0, text, MIN(size, (int)sizeof text - 1), false);
}

/* Marks each setting that the next of its kind replaces before anything could have used it. */
static void drop_replaced(Buffer *events) {
    size_t last[DROPPED] = {0}, seen[DROPPED] = {0};
    for (size_t at = 0; at < events->size; at += sizeof(Header) + header_at(events, at).size) {
        Header header = header_at(events, at);
        if (header.kind == SEQUENCE && header.introducer == '[') last[TITLE] = 0; /* It may push the title. */
        if (header.kind == SEQUENCE && header.introducer == ']') last[CLIPBOARD] = 0; /* It asks for it. */
        if (header.kind < TITLE ||
            ++seen[header.kind] <= (header.kind == CLIPBOARD ? KEPT_CLIPBOARDS : KEPT_OF_A_FLOOD))
            continue;
        if (last[header.kind]) events->data[last[header.kind] + offsetof(Header, kind)] = DROPPED;
        last[header.kind] = at;
    }
}

/* Moves the events into `result`. */
void gather_events(Screen *s) {
    Buffer *events = &s->events, *out = &s->result;
    Header last = {0};
    size_t last_at = out->size = 0;
    drop_replaced(events);
    for (size_t at = 0; at < events->size; at += sizeof(Header) + header_at(events, at).size) {
        Header header = header_at(events, at);
        const char *body = events->data + at + sizeof header;
        if (header.kind == DROPPED) continue;
        if (header.kind == last.kind && (last.kind == REPLY || last.kind == PASSTHROUGH)) {
            last.size += header.size;
            put(out, body, header.size);
        } else if ((last.kind == SEQUENCE || last.kind == COLOR_QUERY) && header.kind == last.kind &&
                   header.introducer == last.introducer && header.by_bell == last.by_bell && header.size == last.size &&
                   !memcmp(body, out->data + last_at + sizeof last, last.size)) {
            last.count++;
        } else {
            last = header;
            last_at = out->size;
            put(out, body - sizeof header, sizeof header + header.size);
        }
        memcpy(out->data + last_at, &last, sizeof last);
    }
    events->size = 0;
}
