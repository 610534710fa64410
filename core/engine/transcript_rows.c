/* The rows above and below a transcript's open line. Without `rows` there are none. */
#include "transcript.h"

/* Where the last line of text that ends in a newline begins, not before `first`. */
static size_t last_line(const char *text, size_t first, size_t size) {
    for (size--; size > first && text[size - 1] != '\n';) size--;
    return size;
}

/* The row stays readable until the next one is pushed. */
static const char *pop_row(RowStack *stack, size_t *size) {
    size_t start = last_line(stack->text.data, 0, stack->text.size);
    *size = stack->text.size - start - 1;
    stack->text.size = start, stack->count--;
    return stack->text.data + start;
}

/* Pushes the rows of the open line, and returns how many. */
static int64_t push_rows(RowStack *stack, const Transcript *t) {
    int64_t count = MAX((line_length(t) + t->cols - 1) / t->cols, 1);
    for (int64_t row = count; row--;) {
        line_join(t, &stack->text, row * t->cols, (row + 1) * t->cols);
        while (stack->text.size && stack->text.data[stack->text.size - 1] == ' ') stack->text.size--;
        put_byte(&stack->text, '\n');
    }
    stack->count += count;
    return count;
}

static void drop_covered(Transcript *t, RowStack *stack) {
    if (!stack->count) return;
    line_spread(t);
    size_t size;
    for (int64_t covered = (line_length(t) - 1) / t->cols; covered > 0 && stack->count; covered--) pop_row(stack, &size);
}

static void reopen_row(Transcript *t) {
    size_t size;
    const char *row = pop_row(&t->below, &size);
    line_clear(t);
    line_put(t, row, size);
    t->column = 0;
}

static void give_out_row(Transcript *t) {
    size_t size;
    const char *row = pop_row(&t->below, &size);
    put(&t->out, row, size + 1);
}

void below_end_line(Transcript *t) {
    drop_covered(t, &t->below);
    line_end(t);
    if (t->below.count) reopen_row(t);
}

void below_leave_line(Transcript *t) {
    drop_covered(t, &t->below);
    if (t->below.text.size > (size_t)t->below.count) {
        line_end(t);
        while (t->below.text.size > (size_t)t->below.count) give_out_row(t);
    }
    t->below.text.size = t->below.count = 0;
    line_leave(t);
    t->settled = t->out.size;
}

/* Opens that row, counted from the open line's first, if it is within reach. */
static bool reach_row(Transcript *t, int64_t row) {
    RowStack reached = {.count = t->below.count};
    put(&reached.text, t->below.text.data, t->below.text.size);
    drop_covered(t, &reached);
    push_rows(&reached, t);
    size_t above = t->out.size;
    Transcript earlier = {.cols = t->cols};
    while (row < 0 && above > t->settled && t->out.data[above - 1] == '\n' && reached.count < t->rows) {
        size_t start = last_line(t->out.data, t->settled, above);
        line_clear(&earlier);
        line_put(&earlier, t->out.data + start, above - start - 1);
        row += push_rows(&reached, &earlier);
        above = start;
    }
    buffer_free(&earlier.cells);
    buffer_free(&earlier.letters);
    if (row < 0 || row >= reached.count) {
        buffer_free(&reached.text);
        return false;
    }
    buffer_free(&t->below.text);
    t->below = reached, t->out.size = above;
    while (row--) give_out_row(t);
    reopen_row(t);
    return true;
}

void below_change_row(Transcript *t, int64_t start, int64_t rows, int64_t place) {
    start += rows * t->cols;
    if (start < 0 || start >= line_length(t)) {
        if (!t->rows || !reach_row(t, start / t->cols)) below_leave_line(t);
        start = 0, t->row = NO_ROW;
    }
    line_move(t, start + place);
}
