/* Which of the rows that ever scrolled away a row is: the value of `scrolled` just after it went, or 0 if it never did.
 *
 * Scrolling keeps no record, since the rows that it adds count up to `scrolled`. A resize disturbs that order, so it
 * lists the numbers of the whole history first. Only their low 32 bits are kept, and no checkpoint holds them.
 */
#include "engine.h"

static int64_t listed(const Screen *s) { return s->numbers.size / sizeof(uint32_t); }

/* For the row that far up in the history, whose last is 1. */
static uint32_t number_in_history(const Screen *s, int64_t back) {
    int64_t back_in_list = back - (s->v.scrolled - s->listed_at);
    if (back_in_list <= 0) return s->v.scrolled + 1 - back;
    return back_in_list > listed(s) ? 0 : number_at(&s->numbers, listed(s) - back_in_list);
}

/* Afterwards `numbers` has one for each row of the history. */
void list_numbers(Screen *s) {
    if (s->listed_at == s->v.scrolled && listed(s) == s->history.size) return;
    Buffer all = {0};
    reserve(&all, s->history.size * sizeof(uint32_t));
    for (int64_t back = s->history.size; back; back--) add_number(&all, number_in_history(s, back));
    buffer_free(&s->numbers);
    s->numbers = all;
    s->listed_at = s->v.scrolled;
}

/* Frees the list if all its rows have left the history. */
void drop_old_numbers(Screen *s) {
    if (s->v.scrolled - s->listed_at >= s->history.size) buffer_free(&s->numbers);
}

void copy_numbers(Screen *copy, const Screen *s) {
    put(&copy->numbers, s->numbers.data, s->numbers.size);
    copy->listed_at = s->listed_at;
    for (int y = 0; y < s->v.rows; y++) copy->rows[y]->number = s->rows[y]->number;
}

int64_t screen_scroll_number(Screen *s, int64_t y) {
    uint32_t low = y < -s->history.size || y >= s->v.rows ? 0 : y < 0 ? number_in_history(s, -y) : s->rows[y]->number;
    return low ? s->v.scrolled - (uint32_t)(s->v.scrolled - low) : 0;
}
