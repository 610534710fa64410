/* What a feed hands to Python: a header and a body for each event.
 *
 * Python's time for each is many times ours, so their number is kept down. Neighbouring replies become one, as does
 * passthrough; a repeated query gets a count; a flood of replies and queries among other things becomes one event at
 * the end; and of a flood of titles and the like, only the last are kept.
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

static size_t next_event(const Buffer *events, size_t at) { return at + sizeof(Header) + header_at(events, at).size; }

static void drop(Buffer *events, size_t at) { events->data[at + offsetof(Header, kind)] = DROPPED; }

static bool is_answered(int kind) { return kind == REPLY || kind == COLOR_QUERY || kind == CLIPBOARD_QUERY; }

/* A title is known by a number. 0 is none, then come Python's stack and its current title, then the events' places. */
enum { STACK_DEPTH = 10, FIRST_NEW_TITLE = STACK_DEPTH + 2 };

/* Writes a NUL, and then the title's text or, for one that Python has, a byte that is one more than its number. */
static void put_title(Buffer *out, const Buffer *events, size_t title) {
    put_byte(out, 0);
    if (title < FIRST_NEW_TITLE) return put_byte(out, 1 + title);
    size_t at = title - FIRST_NEW_TITLE;
    const char *text = events->data + at + sizeof(Header), *end = events->data + next_event(events, at);
    if (header_at(events, at).introducer == ']')
        while (text < end && *text++ != ';') continue;
    put(out, text, end - text);
}

/* Replaces a flood of pushes, pops and resets, and the titles among them, with the outcome: the last title that was
 * shown, the current one, and the stack. */
static void fold_titles(Screen *s) {
    Buffer *events = &s->events, *outcome = &s->scratch;
    size_t changes = 0, depth = MIN(s->settings.pushed_titles, STACK_DEPTH), current = 1 + depth, shown = 0;
    size_t stack[STACK_DEPTH];
    for (size_t at = 0; at < events->size; at = next_event(events, at)) changes += header_at(events, at).kind == SEQUENCE;
    if (changes <= KEPT_OF_A_FLOOD) return;
    for (size_t index = 0; index < depth; index++) stack[index] = 1 + index;
    for (size_t at = 0; at < events->size; at = next_event(events, at)) {
        Header header = header_at(events, at);
        if (header.kind != TITLE && header.kind != SEQUENCE) continue;
        drop(events, at);
        if (header.kind == TITLE) {
            shown = current = FIRST_NEW_TITLE + at;
        } else if (header.introducer == 'c') {
            depth = 0;
        } else if (!memcmp(events->data + at + sizeof header, "22t", 3)) {
            if (depth == STACK_DEPTH) memmove(stack, stack + 1, --depth * sizeof *stack);
            stack[depth++] = current;
        } else if (depth && (int64_t)(current = stack[--depth]) > s->settings.untitled) {
            shown = current;
        }
    }
    outcome->size = 0;
    put_title(outcome, events, shown);
    put_title(outcome, events, current);
    for (size_t index = 0; index < depth; index++) put_title(outcome, events, stack[index]);
    add_event(s, TITLE_STACK, 0, outcome->data + 1, outcome->size - 1, false);
}

/* Marks each setting that the next of its kind replaces before anything could have used it. */
static void drop_replaced(Buffer *events) {
    size_t last[DROPPED] = {0}, seen[DROPPED] = {0};
    for (size_t at = 0; at < events->size; at = next_event(events, at)) {
        Header header = header_at(events, at);
        if (header.kind == SEQUENCE && header.introducer == '[') last[TITLE] = 0; /* It may push the title. */
        if (header.kind < TITLE || header.kind == DROPPED ||
            ++seen[header.kind] <= (header.kind == CLIPBOARD ? KEPT_CLIPBOARDS : KEPT_OF_A_FLOOD))
            continue;
        if (last[header.kind]) drop(events, last[header.kind]);
        last[header.kind] = at;
    }
}

/* A reply as it is; a query between two NULs, as its event's `by_bell` and the numbers of its body. */
static void put_answer(Buffer *answers, Header header, const char *body) {
    if (header.kind == REPLY) return put(answers, body, header.size);
    put(answers, (const char[]){0, '0' + header.by_bell}, 2);
    for (uint32_t at = 0, number; at < header.size; at += sizeof number) {
        memcpy(&number, body + at, sizeof number);
        put_byte(answers, ' ');
        put_number(answers, number);
    }
    put_byte(answers, 0);
}

/* Moves the events into `result`. */
void gather_events(Screen *s) {
    Buffer *events = &s->events, *out = &s->result, *answers = &s->scratch;
    Header last = {0};
    size_t last_at = out->size = 0, answered = 0;
    fold_titles(s);
    drop_replaced(events);
    answers->size = 0;
    for (size_t at = 0; at < events->size; at = next_event(events, at)) {
        Header header = header_at(events, at);
        const char *body = events->data + at + sizeof header;
        if (header.kind == DROPPED) continue;
        if (is_answered(header.kind) && answered == KEPT_OF_A_FLOOD) {
            put_answer(answers, header, body);
            continue;
        }
        if (header.kind == last.kind && (last.kind == REPLY || last.kind == PASSTHROUGH)) {
            last.size += header.size;
            put(out, body, header.size);
        } else if (is_answered(last.kind) && header.kind == last.kind && header.by_bell == last.by_bell &&
                   !memcmp(body, out->data + last_at + sizeof last, last.size)) {
            last.count++;
        } else {
            answered += is_answered(header.kind);
            last = header;
            last_at = out->size;
            put(out, body - sizeof header, sizeof header + header.size);
        }
        memcpy(out->data + last_at, &last, sizeof last);
    }
    if (answers->size) {
        put(out, &(Header){answers->size, 1, ANSWERS, 0, 0, 0}, sizeof(Header));
        put(out, answers->data, answers->size);
    }
    events->size = 0;
}
