/* The alternate screen. While it is shown, the main screen keeps the size that it had. */
#include "engine.h"

/* The alternate screen always begins blank. Its rows are kept from one use to the next, which saves allocating them. */
static void show_alternate(Screen *s) {
    if (s->spare_rows != s->v.rows) {
        rows_free(s->spare, s->spare_rows);
        s->spare = rows_new(s->v.rows);
    }
    s->hidden = s->rows;
    s->rows = s->spare;
    s->spare = NULL;
    s->spare_rows = 0;
    s->v.hidden_cols = s->v.cols;
    s->v.hidden_rows = s->v.rows;
    s->v.kitty_depth[1] = s->v.kitty[1][0] = 0;
    erase_rows(s, 0, s->v.rows, 0);
}

/* The main screen comes back as if the pane had had its old size until now, with the cursor where it is. */
static void show_main(Screen *s) {
    Values *v = &s->v;
    int cols = v->cols, rows = v->rows;
    s->spare = s->rows;
    s->spare_rows = rows;
    s->rows = s->hidden;
    s->hidden = NULL;
    v->cols = v->hidden_cols;
    v->rows = v->hidden_rows;
    v->hidden_cols = v->hidden_rows = 0;
    v->y = MIN(v->y, v->rows - 1);
    if (!v->as_tmux) v->x = MIN(v->x, v->cols);
    screen_resize(s, cols, rows);
}

/* The alternate screen, if it is shown, takes the main screen's place for good. */
void screen_adopt_alternate(Screen *s) {
    rows_free(s->hidden, s->v.hidden_rows);
    s->hidden = NULL;
    s->v.hidden_cols = s->v.hidden_rows = 0;
}

/* Modes 47 and 1047 only switch screens. Setting 1049 also remembers the cursor's place and style, and resetting it
 * goes back to them, once they have ever been remembered.
 *
 * As tmux, 47 and 1047 replace the remembered style but not the place, and a reset does its work on the cursor even on
 * the main screen. That includes ending a pending wrap.
 */
void switch_screen(Screen *s, int mode, bool on) {
    Values *v = &s->v;
    bool switches = on != (s->hidden != NULL) && (v->allows_alternate || !on);
    if (on) {
        if (!switches) return;
        v->has_return |= mode == 1049;
        if (mode == 1049 || !v->as_tmux) v->return_x = v->x, v->return_y = v->y;
        s->return_pen = s->pen;
        show_alternate(s);
    } else if (switches || (v->as_tmux && v->allows_alternate)) {
        /* A cursor below the main screen's last row cuts the line that wraps out of the history. */
        if (switches && v->y >= v->hidden_rows) history_unwrap_last(&s->history);
        if (mode == 1049 && v->has_return) {
            v->x = v->return_x;
            v->y = v->return_y;
            s->pen = s->return_pen;
        }
        if (switches) show_main(s);
        v->x = MIN(v->x, v->cols - 1);
        v->y = MIN(v->y, v->rows - 1);
    }
}
