/* The cells of one visible row. */
#include "engine.h"

Row **rows_new(int count) {
    Row **rows = reallocate(NULL, count * sizeof *rows);
    for (int y = 0; y < count; y++) rows[y] = memset(reallocate(NULL, sizeof(Row)), 0, sizeof(Row));
    return rows;
}

void rows_free(Row **rows, int count) {
    for (int y = 0; rows && y < count; y++) {
        free(rows[y]->cells);
        free(rows[y]->clusters);
        free(rows[y]);
    }
    free(rows);
}

void row_reserve(Row *row, int count) {
    if (count > row->capacity) {
        row->capacity = MAX(count + 16, row->capacity * 3 / 2);
        row->cells = reallocate(row->cells, row->capacity * sizeof(Cell));
        if (row->clusters) row->clusters = reallocate(row->clusters, row->capacity * MAX_CLUSTER);
    }
}

/* Makes sure that the first `count` cells are stored. */
void row_fill(Row *row, int count) {
    row_reserve(row, count);
    for (int x = row->extent.filled; x < count; x++) row->cells[x] = BLANK;
    row->extent.filled = MAX(row->extent.filled, count);
}

/* Makes `capture-pane -N` print at least the first `count` cells. */
void row_extend(Row *row, int count, int cols) {
    if (count > row->extent.reach) row->extent.reach = reach_for(count, cols);
}

void row_store(Row *row, int x, const Cell *cell, const char *text) {
    if (x >= row->extent.filled) row_fill(row, x + 1);
    bool residue = row->cells[x].residue || cell->residue || leaves_residue(cell, text);
    row->cells[x] = *cell;
    row->cells[x].residue = residue;
    if (cell->size <= sizeof cell->text) {
        for (int index = 0; index < cell->size; index++) row->cells[x].text[index] = text[index];
        return;
    }
    if (!row->clusters) row->clusters = reallocate(NULL, row->capacity * MAX_CLUSTER);
    memcpy(row->clusters[x], text, cell->size);
}

void row_erase(Row *row, int cols, uint32_t bg) {
    row->extent = (Extent){0};
    row->number = 0;
    if (bg) row_erase_cells(row, 0, cols, cols, bg);
}

void row_erase_cells(Row *row, int x, int count, int cols, uint32_t bg) {
    int end = x + count;
    if (bg) {
        row_extend(row, end, cols);
        row_reserve(row, end);
        row_fill(row, x);
        row->extent.filled = MAX(row->extent.filled, end);
    } else if (end >= row->extent.filled) {
        row->extent.filled = MIN(row->extent.filled, x);
        return;
    }
    Cell *cells = row->cells + x;
    *cells = (Cell){.bg = bg, .width = 1, .residue = bg >= RGB, .size = 1, .text = " "};
    for (int done = 1; done < count; done *= 2) memcpy(cells + done, cells, MIN(done, count - done) * sizeof *cells);
}

void row_move_cells(Row *row, int to, int from, int count, int cols) {
    row_extend(row, from + count, cols);
    row_extend(row, to + count, cols);
    row_fill(row, MAX(to, from) + count);
    memmove(row->cells + to, row->cells + from, count * sizeof(Cell));
    if (row->clusters) memmove(row->clusters + to, row->clusters + from, count * MAX_CLUSTER);
    row->extent.used = MAX(row->extent.used, to + count);
}
