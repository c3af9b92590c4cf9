/* Lesson 5: a frame's column and row means, and what copying and the order of memory cost. */
#include "lesson.h"

enum { SIDE = 2048 };
static int16_t pixels[SIDE][SIDE];
static shoal_array *frame, *columns, *flat;

static void copy_and_average(void) {
    check(shoal_write(frame, &pixels[0][0], (int64_t)SIDE * SIDE));
    check(shoal_eval_into(columns, "mean(frame, axis=0)", frame));
}

static void average(void) { check(shoal_eval_into(columns, "mean(frame, axis=0)", frame)); }

/* clang-format off */
static void along_rows(void) {
    shoal_for((range(r, 0, SIDE), range(c, 0, SIDE),
               array(const int16_t, frame, 2), array(const double, columns), array(double, flat, 2)), {
        flat[r][c] = frame[r][c] - columns[c];
    });
}

static void down_columns(void) {
    shoal_for((range(c, 0, SIDE), range(r, 0, SIDE),
               array(const int16_t, frame, 2), array(const double, columns), array(double, flat, 2)), {
        flat[r][c] = frame[r][c] - columns[c];
    });
}
/* clang-format on */

static void measure(const char *name, void (*job)(void)) { printf("%-28s %8.3f ms\n", name, best_time(job)); }

static void measure_removal(const char *name, void (*job)(void)) {
    check(shoal_eval_into(flat, "frame", frame)); /* puts the stripes back */
    measure(name, job);
    double stripe;
    check(shoal_eval_read(&stripe, 1, "max(abs(mean(flat, axis=0)))", flat));
    if (stripe != 0) fail("a stripe of %g is left", stripe);
}

/* These sums are exact, and so is dividing by 2048: there is no rounding to allow for. */
static void compare_with_plain_c(const double *column_means, const double *row_means) {
    for (int i = 0; i < SIDE; i++) {
        double column = 0, row = 0;
        for (int k = 0; k < SIDE; k++) {
            column += pixels[k][i];
            row += pixels[i][k];
        }
        if (column_means[i] != column / SIDE || row_means[i] != row / SIDE) fail("mean %d differs from plain C", i);
    }
}

int main(void) {
    /* A camera's frame: brighter towards the bottom, with a fault that stripes its columns. */
    for (int r = 0; r < SIDE; r++)
        for (int c = 0; c < SIDE; c++) pixels[r][c] = (int16_t)(20000 + r + 100 * (c % 7));

    static double column_means[SIDE], row_means[SIDE];
    frame = shoal_from(&pixels[0][0], SIDE, SIDE);
    columns = shoal_eval("mean(frame, axis=0)", frame);
    flat = shoal_eval("frame - columns", frame, columns);
    check(shoal_read(columns, column_means, SIDE));
    check(shoal_eval_read(row_means, SIDE, "mean(frame, axis=1)", frame));
    compare_with_plain_c(column_means, row_means);
    printf("column means start %.2f %.2f %.2f\n", column_means[0], column_means[1], column_means[2]);
    printf("row means start    %.2f %.2f %.2f\n", row_means[0], row_means[1], row_means[2]);

    measure("copy, then column means", copy_and_average);
    measure("column means alone", average);
    measure_removal("subtract them, along rows", along_rows);
    measure_removal("subtract them, down columns", down_columns);
    printf("no stripe is left, on %s\n", shoal_device_of(flat));

    shoal_free(flat);
    shoal_free(columns);
    shoal_free(frame);
    return 0;
}
