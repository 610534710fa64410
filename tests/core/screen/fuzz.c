/* Drives the compiled engine and its transcripts with random output, resizes, copies and damaged dumps.
 * Built with sanitizers. Usage: fuzz ROUNDS */
#include <assert.h>
#include <stdio.h>

#include "transcript.h"

static uint64_t seed;
static unsigned below(unsigned limit) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return (seed >> 33) % limit;
}
#define ONE_OF(array) array[below(sizeof array / sizeof *array)]

static void add_piece(Buffer *out) {
    static const char *const words[] = {"a",
                                        "several words",
                                        "\r\n",
                                        "\r\n",
                                        "\t",
                                        "\b",
                                        "\n",
                                        "日本",
                                        "\u0301",
                                        "\u200d",
                                        "\ufe0f",
                                        "🇩",
                                        "👍",
                                        "🏽",
                                        "é",
                                        "\033",
                                        "\033\\",
                                        "\a",
                                        "\016",
                                        "\017",
                                        "\033(0",
                                        "\033(B",
                                        "\0337",
                                        "\0338",
                                        "\033M",
                                        "\033H",
                                        "\033c",
                                        "\033#8",
                                        "\033]8;;",
                                        "\033]8;id=a;link\a",
                                        "\033]8;;a rather long target for a link\a",
                                        "\033]0;",
                                        "\033]4;1;",
                                        "\033]10;",
                                        "\033]104;",
                                        "\033]52;;",
                                        "\033]52;c;?\a\033]11;?\a\033[6n",
                                        "\033[22t\033[22t\033[22t",
                                        "\033[23t\033[23t",
                                        "\033]133;A\a",
                                        "\033Ptmux;",
                                        "\033P$q",
                                        "\033k",
                                        "\033_",
                                        "?",
                                        ";",
                                        "rgb:1/22/333",
                                        "#123456",
                                        "cmyk:.5/1/0/0.25",
                                        "red",
                                        "1,2,3",
                                        "\033[?1049h",
                                        "\033[?1049l",
                                        "\033[?47h",
                                        "\033[?47l",
                                        "\033[41m"};
    static const unsigned numbers[] = {0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 9, 22, 23, 38, 48, 58, 255, 9999, 2147483647};
    static const char finals[] = "@ABCDEFGHIJKLMPSTXZ`bcdfghlmmmnpqrstu";
    unsigned kind = below(20);
    if (kind < 12) {
        put_text(out, ONE_OF(words));
    } else if (kind == 12) {
        put_byte(out, below(256));
    } else {
        put_text(out, "\033[");
        if (!below(5)) put_byte(out, "?><="[below(4)]);
        for (int count = below(50) ? below(3) : below(80); count; count--) {
            put_number(out, ONE_OF(numbers));
            if (count > 1) put_byte(out, below(6) ? ';' : ':');
        }
        put_byte(out, finals[below(sizeof finals - 1)]);
    }
}

/* A copy of exactly that size, so that reading past its end is caught. */
static char *exact(const char *data, size_t size) { return memcpy(reallocate(NULL, size), data, size); }

static Screen *reloaded(Screen *s, bool damaged) {
    size_t size = screen_dump(s, 0, INT64_MAX);
    char *dump = exact(screen_result(s), size);
    if (damaged) dump[below(size)] ^= 1 << below(8);
    Screen *loaded = screen_load(dump, damaged && !below(4) ? below(size) : size);
    if (!damaged)
        assert(loaded && screen_dump(loaded, 0, INT64_MAX) == size && !memcmp(screen_result(loaded), dump, size));
    free(dump);
    return loaded;
}

static void read_all(Screen *s) {
    int64_t start = -(int64_t)below(60), end = below(20);
    screen_capture(s, start, end, below(128));
    screen_text(s, start, end, below(2));
    screen_styled(s, start, end, below(2) * KEEP_SPACES);
    screen_marks(s, start, end, PROMPT);
}

static void play(void) {
    Screen *s = screen_new(1 + below(40), 1 + below(8), below(4) ? below(30) : 1000), *other = NULL;
    Buffer output = {0};
    s->v.as_tmux = below(2);
    s->settings.selector_widens = below(4) > 0;
    if (!below(3)) screen_add_width(s, 0xe9, below(4)), screen_add_width(s, 0x65e5, below(4));
    for (int step = 0; step < 40; step++) {
        output.size = 0;
        for (int pieces = 1 + below(below(20) ? 60 : 3000); pieces; pieces--) add_piece(&output);
        char *data = exact(output.data, output.size);
        s->settings.pushed_titles = below(11), s->settings.untitled = below(3);
        screen_feed(s, data, output.size);
        free(data);
        read_all(s);
        unsigned action = below(16);
        if (action < 6) screen_resize(s, 1 + below(below(3) ? 40 : 3), 1 + below(8));
        if (action == 6) below(2) ? screen_reset(s) : screen_clear_links(s);
        if (action == 7) screen_compact(s);
        if (action == 8) screen_abandon_string(s);
        if (action == 9 && !below(4)) screen_adopt_alternate(s);
        for (int64_t y = -s->history.size - 1; y <= s->v.rows; y++) assert(screen_scroll_number(s, y) <= s->v.scrolled);
        if (action >= 12) {
            Screen *next = action < 14 ? screen_copy(s) : reloaded(s, action == 15);
            if (other) read_all(other), screen_free(other);
            other = next ? s : NULL;
            s = next ? next : s;
        }
        assert(s->v.y >= 0 && s->v.y < s->v.rows && s->v.history_size == s->history.size);
        if (s->v.cols > 200 || s->v.rows > 200) break;
    }
    screen_free(s);
    if (other) screen_free(other);
    buffer_free(&output);
}

static void transcribe(void) {
    int cols = 1 + below(below(3) ? 40 : 3);
    Transcript *t = transcript_new(cols, below(2) * below(8), below(4), below(2));
    Buffer output = {0};
    for (int step = 0; step < 10; step++) {
        output.size = 0;
        for (int pieces = 1 + below(below(20) ? 60 : 3000); pieces; pieces--) {
            size_t before = output.size;
            add_piece(&output);
            if (output.size == before + 1) output.data[before] &= 0x7f; /* A transcript is given valid UTF-8. */
        }
        char *data = exact(output.data, output.size);
        if (!below(4)) cols = 1 + below(40);
        transcript_feed(t, cols, data, output.size);
        transcript_open_line(t), transcript_patches(t), transcript_changes_row(data, output.size);
        Transcript *other = transcript_new(cols, 0, 0, false);
        transcript_exact_lines(other, data, output.size);
        transcript_free(other);
        free(data);
        if (!below(8)) transcript_forget_open_line(t, cols);
        other = transcript_copy(t);
        transcript_rest(t);
        transcript_free(t);
        t = other;
    }
    transcript_free(t);
    buffer_free(&output);
}

/* One wrapped line of more cells than a row can count, nearly all of them halves of wide characters. */
static void rewrap_padding(void) {
    enum { COLS = 300 };
    Screen *s = screen_new(COLS, 4, 1000);
    Buffer row = {0};
    s->v.as_tmux = true;
    put_spaces(&row, COLS + 1);
    put_text(&row, "\033[A");
    for (int x = 2; x < COLS; x++) put_text(&row, "\r\033[3@éé\r日\r\033[P\033[C\033[P");
    put_text(&row, "\033[B\r");
    for (int y = 0; y < 250; y++) screen_feed(s, row.data, row.size);
    screen_resize(s, 3 * COLS, 4);
    screen_free(reloaded(s, false));
    screen_free(screen_copy(s));
    screen_free(s);
    buffer_free(&row);
}

int main(int count, char **arguments) {
    int rounds = count > 1 ? atoi(arguments[1]) : 0;
    for (int round = 0; round < rounds; round++) {
        seed = round;
        play();
        if (round % 4 == 0) transcribe();
    }
    rewrap_padding();
    printf("%d rounds\n", rounds);
}
