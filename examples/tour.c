/* Three first jobs: a sum, the means of a frame, and a search. */
#include <shoal.h>
#include <stdio.h>

enum { SIDE = 2048 };
static short frame[SIDE][SIDE];

/* clang-format off */
SHOAL_SHARED(lock,
    static inline uint64_t scramble(uint64_t key) {
        key = (key ^ key >> 15) * 0x9E3779B97F4A7C15u;
        return key ^ key >> 29;
    }
);
/* clang-format on */

static int add(void) {
    const int a = 100, b = 100;
    int total;
    if (shoal_eval_read(&total, 1, "a + b", a, b)) return 1;
    printf("%d + %d = %d, on %s\n", a, b, total, shoal_last_device());
    return 0;
}

static int average(void) {
    for (int r = 0; r < SIDE; r++)
        for (int c = 0; c < SIDE; c++) frame[r][c] = (short)(r + 10 * c);

    shoal_array *a = shoal_from(&frame[0][0], SIDE, SIDE);
    shoal_array *by_column = shoal_mean(a, 0), *by_row = shoal_mean(a, 1);
    double columns[SIDE], rows[SIDE];
    const int failed = shoal_read(by_column, columns, SIDE) || shoal_read(by_row, rows, SIDE);
    if (!failed)
        printf("a %dx%d frame's column means run from %g to %g, and its row means from %g to %g, on %s\n", SIDE, SIDE,
               columns[0], columns[SIDE - 1], rows[0], rows[SIDE - 1], shoal_last_device());
    shoal_free(by_row);
    shoal_free(by_column);
    shoal_free(a);
    return failed;
}

static int search(void) {
    const uint64_t wanted = scramble(123456789);
    int64_t key;
    int failed;
    shoal_for((range(k, 0, 1LL << 40), val(wanted), uses(lock), first(key), status(failed)), {
        if (scramble((uint64_t)k) == wanted) break;
    });
    if (!failed) printf("a search of 2^40 keys stopped at %lld, on %s\n", (long long)key, shoal_last_device());
    return failed;
}

int main(void) {
    if (!add() && !average() && !search()) return 0;
    fprintf(stderr, "%s\n", shoal_error());
    return 1;
}
