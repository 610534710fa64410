/* Cuts output into text, controls and sequences.
 *
 * What is incomplete stays in `pending`. Feeding those bytes to a new parser brings it to the same state, so they are
 * all that a checkpoint needs.
 */
#include "engine.h"
#include "scan.h"

enum { GROUND, CHARACTER, ESCAPE, CSI, STRING, STRING_ESCAPE };
enum { BEL = 7, CAN = 0x18, SUB = 0x1a, ESC = 0x1b, DEL = 0x7f, MAX_CSI = 256, REPLACEMENT = 0xfffd };

static void finish(Screen *s) {
    s->parser_state = GROUND;
    s->pending.size = s->v.overflowed = s->settings.open_string = 0;
}

static void begin(Screen *s, int state, char first) {
    finish(s);
    s->parser_state = state;
    put_byte(&s->pending, first);
}

static int size_of_character(uint8_t lead) {
    return lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

static uint32_t decode(const uint8_t *bytes, int size) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t code = bytes[0] & (0x7f >> size);
    for (int index = 1; index < size; index++) {
        if ((bytes[index] & 0xc0) != 0x80) return REPLACEMENT;
        code = code << 6 | (bytes[index] & 0x3f);
    }
    return code < least[size] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? REPLACEMENT : code;
}

/* Each of these takes some of the bytes, or changes the state, and returns where to go on. */

/* A control sequence that is all there needs no copy in `pending`. */
static const uint8_t *after_escape(Screen *s, const uint8_t *at, const uint8_t *end) {
    if (at < end && *at == '[') {
        const uint8_t *final = at + 1;
        while (final < end && *final >= ' ' && *final < '@') final++;
        if (final < end && *final >= '@' && *final < DEL && final - at + 2 <= MAX_CSI) {
            run_csi(s, (const char *)at + 1, final - at);
            s->v.repeatable = 0;
            return final + 1;
        }
    }
    begin(s, ESCAPE, ESC);
    return at;
}

static const uint8_t *in_ground(Screen *s, const uint8_t *at, const uint8_t *end) {
    while (at < end && s->parser_state == GROUND) {
        const uint8_t *start = at;
        if (*at >= ' ' && *at < DEL) {
            at = (const uint8_t *)skip_ascii((const char *)at, (const char *)end);
            print_ascii(s, (const char *)start, at - start);
            continue;
        }
        uint8_t byte = *at++;
        if (byte == DEL) continue;
        s->v.text_base = 0;
        if (byte == ESC) {
            at = after_escape(s, at, end);
        } else if (byte < ' ') {
            run_control(s, byte);
        } else {
            int size = size_of_character(byte);
            uint32_t code = size && size <= end - start ? decode(start, size) : REPLACEMENT;
            if (size && code == REPLACEMENT) {
                begin(s, CHARACTER, byte);
            } else {
                print_character(s, code);
                at = start + MAX(size, 1);
            }
        }
    }
    return at;
}

static const uint8_t *in_character(Screen *s, const uint8_t *at) {
    /* tmux takes the lead byte of the next character for part of a broken one. */
    if (*at < 0x80 || (*at >= 0xc0 && !s->v.as_tmux)) {
        print_character(s, REPLACEMENT);
        finish(s);
        return at;
    }
    put_byte(&s->pending, *at);
    if ((int)s->pending.size == size_of_character(s->pending.data[0])) {
        print_character(s, decode((uint8_t *)s->pending.data, s->pending.size));
        finish(s);
    }
    return at + 1;
}

static const uint8_t *in_sequence(Screen *s, const uint8_t *at, const uint8_t *end) {
    Buffer *pending = &s->pending;
    if (pending->size == 1 && *at == '[') {
        s->parser_state = CSI;
        put_byte(pending, *at++);
    }
    const uint8_t *start = at, first_final = s->parser_state == CSI ? '@' : '0';
    while (at < end && *at >= ' ' && *at < first_final) at++;
    put(pending, start, MIN((size_t)(at - start), MAX_CSI - pending->size));
    if (at == end) return at;
    uint8_t byte = *at;
    if (byte == ESC) {
        begin(s, ESCAPE, ESC);
    } else if (byte == CAN || byte == SUB) {
        finish(s);
    } else if (byte < ' ') {
        run_control(s, byte);
    } else if (byte < DEL) {
        put_byte(pending, byte);
        if (pending->size == 2 && strchr("]PX^_k", byte)) {
            s->parser_state = STRING;
            if (s->v.as_tmux) s->settings.open_string = ++s->strings;
            return at + 1;
        }
        if (s->parser_state == ESCAPE)
            run_escape(s, pending->data + 1, pending->size - 1);
        else if (pending->size <= MAX_CSI)
            run_csi(s, pending->data + 2, pending->size - 2);
        s->v.repeatable = 0;
        finish(s);
    }
    return at + 1;
}

static void add_to_string(Screen *s, const void *data, size_t size) {
    enum { KEPT = 8 }; /* Enough to tell what kind of string it is. */
    if (s->v.overflowed) return;
    put(&s->pending, data, size);
    if ((int64_t)s->pending.size > s->settings.max_string + s->v.as_tmux) {
        s->v.overflowed = true;
        for (s->pending.size = KEPT; s->pending.data[s->pending.size - 1] == ESC;) s->pending.size--;
    }
}

static void end_string(Screen *s, bool by_bell) {
    if (!s->v.overflowed) run_string(s, s->pending.data[1], s->pending.data + 2, s->pending.size - 2, by_bell);
    s->v.repeatable = 0;
    finish(s);
}

static bool is_passthrough(const Screen *s) {
    return s->pending.size >= 7 && !memcmp(s->pending.data, "\033Ptmux;", 7);
}

/* As tmux, once a DCS string has its command letter, only ST ends it. */
static bool needs_terminator(const Screen *s) {
    const uint8_t *at = (const uint8_t *)s->pending.data + 2, *end = at + s->pending.size - 2;
    if (!s->v.as_tmux || at[-1] != 'P') return false;
    if (s->v.overflowed) return true;
    if (at < end && *at >= '<' && *at <= '?') at++;
    while (at < end && ((*at >= '0' && *at <= '9') || *at == ';')) at++;
    while (at < end && *at < '0') at++;
    return at < end && *at >= '@' && *at < DEL;
}

void screen_abandon_string(Screen *s) {
    if (s->parser_state == STRING || s->parser_state == STRING_ESCAPE) finish(s);
}

static const uint8_t *in_string(Screen *s, const uint8_t *at, const uint8_t *end) {
    const uint8_t *start = at;
    at = (const uint8_t *)skip_text((const char *)at, (const char *)end);
    add_to_string(s, start, at - start);
    if (at == end) return at;
    if (*at == ESC) {
        s->parser_state = STRING_ESCAPE;
        put_byte(&s->pending, ESC);
    } else if (*at == BEL && s->pending.data[1] == ']') {
        end_string(s, true);
    } else if (is_passthrough(s) || needs_terminator(s)) {
        add_to_string(s, at, 1);
    } else if (*at == CAN || *at == SUB) {
        finish(s);
    }
    return at + 1;
}

static const uint8_t *after_escape_in_string(Screen *s, const uint8_t *at) {
    s->pending.size--;
    if ((*at == ESC && is_passthrough(s)) || (*at != '\\' && needs_terminator(s))) {
        s->parser_state = STRING;
        add_to_string(s, (const char[]){ESC, *at}, 2);
        return at + 1;
    }
    end_string(s, false);
    begin(s, ESCAPE, ESC);
    return at;
}

size_t screen_feed(Screen *s, const char *data, size_t size) {
    const uint8_t *at = (const uint8_t *)data, *end = at + size;
    s->rang = false;
    while (at < end) {
        switch (s->parser_state) {
        case GROUND: at = in_ground(s, at, end); break;
        case CHARACTER: at = in_character(s, at); break;
        case STRING: at = in_string(s, at, end); break;
        case STRING_ESCAPE: at = after_escape_in_string(s, at); break;
        default: at = in_sequence(s, at, end);
        }
    }
    s->v.history_size = s->history.size;
    gather_events(s);
    return s->result.size;
}

size_t screen_pending(Screen *s) {
    s->result.size = 0;
    put(&s->result, s->pending.data, s->pending.size);
    return s->result.size;
}
