/* OSC, DCS and the other sequences that carry a string. */
#include "engine.h"

static bool starts(const char *body, size_t size, const char *prefix) {
    return size >= strlen(prefix) && !memcmp(body, prefix, strlen(prefix));
}

/* A link is written to people's terminals, so it must hold no control character, of seven bits or eight. */
static bool is_safe(const char *text, size_t size) {
    for (size_t at = 0; at < size; at++)
        if (text[at] == 0x7f || (text[at] == '\xc2' && at + 1 < size && (uint8_t)text[at + 1] < 0xa0)) return false;
    return true;
}

/* `body` is "PARAMETERS;URI". */
static void set_link(Screen *s, const char *body, size_t size) {
    const char *split = memchr(body, ';', size), *id = NULL;
    size_t id_size = 0;
    if (!split || size > MAX_LINK || !is_safe(body, size)) return;
    for (const char *at = body, *end; at < split; at = end + 1) {
        if (!(end = memchr(at, ':', split - at))) end = split;
        if (end - at <= 3 || !starts(at, end - at, "id=")) continue;
        if (id) return;
        id = at;
        id_size = end - at;
    }
    size_t uri_size = body + size - split - 1;
    s->pen.link = uri_size ? link_add(s, id, id_size, split + 1, uri_size) : 0;
}

static bool begins_with_number(const char *text, size_t size) {
    size_t digits = 0;
    while (digits < size && text[digits] >= '0' && text[digits] <= '9') digits++;
    return digits == size || (digits && text[digits] == ';');
}

static void run_osc(Screen *s, const char *body, size_t size, bool by_bell) {
    size_t at = 0;
    int code = 0, kind = 0;
    while (at < size && at < 4 && body[at] >= '0' && body[at] <= '9') code = code * 10 + body[at++] - '0';
    if (!at || (at < size && body[at++] != ';')) return;
    const char *rest = body + at;
    size_t left = size - at;
    switch (code) {
    case 0:
    case 2: kind = TITLE; break;
    case 7: kind = DIRECTORY; break;
    case 8: set_link(s, rest, left); break;
    /* With a number first, OSC 9 is one of ConEmu's commands, such as a progress report. */
    case 9: kind = begins_with_number(rest, left) ? 0 : NOTIFICATION; break;
    case 777: kind = starts(rest, left, "notify;") ? NOTIFICATION : 0; break;
    case 133:
        if (left) s->rows[s->v.y]->extent.flags |= *rest == 'A' ? PROMPT : *rest == 'C' ? OUTPUT : 0;
        break;
    case 52:
        if (left > 1 && rest[left - 1] == '?' && memchr(rest, ';', left) == rest + left - 2)
            add_event(s, CLIPBOARD_QUERY, 0, NULL, 0, by_bell);
        else if (left && rest[left - 1] != '?')
            kind = CLIPBOARD;
        break;
    case 4: case 10: case 11: case 12: case 104: case 110: case 111: case 112: run_color(s, code, rest, left, by_bell);
    }
    if (kind) add_event(s, kind, ']', body, size, by_bell);
}

static void pass_through(Screen *s, const char *body, size_t size) {
    s->scratch.size = 0;
    for (size_t at = 0; at < size; at++) put_byte(&s->scratch, body[at += body[at] == '\033' && at + 1 < size]);
    add_event(s, PASSTHROUGH, 0, s->scratch.data, s->scratch.size, false);
}

void run_string(Screen *s, char kind, const char *body, size_t size, bool by_bell) {
    if (kind == ']')
        run_osc(s, body, size, by_bell);
    else if (kind == 'k')
        add_event(s, WINDOW_NAME, kind, body, size, false);
    else if (kind == '_' && !starts(body, size, "G"))
        add_event(s, TITLE, kind, body, size, false);
    else if (kind == 'P' && starts(body, size, "tmux;"))
        pass_through(s, body + 5, size - 5);
    else if (kind == 'P' && size == 4 && starts(body, size, "$q q"))
        add_reply(s, "\033P1$r%s%d q\033\\", s->v.as_tmux ? " q" : "", (int)s->v.cursor_style);
    else if (kind == 'P' && starts(body, size, "$q"))
        add_reply(s, "\033P0$r\033\\");
}
