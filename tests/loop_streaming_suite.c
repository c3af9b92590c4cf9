/* Host memory that exceeds a card's streams through it in slices. */
#include "loops.h"

enum { COUNT = 6000017, HEIGHT = 1501, WIDTH = 1031 };
static float x[COUNT], y[COUNT];

static int cap_memory(void **state) {
    (void)state;
    for (int k = 0; k < COUNT; k++) x[k] = (float)(k % 1009);
    return setenv("SHOAL_MEMORY_LIMIT", device_is("cpu") || device_is("serial") ? "1G" : "20M", 1);
}

TEST(vectors_with_results) {
    const float table[3] = {1, 2, 3};
    for (int k = 0; k < COUNT; k++) y[k] = 1;
    double total = 0, wanted = 0;
    float best = -1;
    int64_t where = 0, count = 0, zeros[6000], kinds[2][3] = {{0}};
    const struct { const float *values; } input = {x};
    shoal_for((range(i, 5, COUNT - 3), in(x, COUNT), inout(y, COUNT), in(table, 3), sum(total), maximum(best, where)), {
        y[i] += table[i % 3] * x[i];
        total += x[i];
        if (x[i] >= best) best = x[i], where = i;
    });
    for (int k = 0; k < COUNT; k++) {
        const bool is_inside = k >= 5 && k < COUNT - 3;
        assert_computed(y[k] == (is_inside ? 1 + table[k % 3] * x[k] : 1));
        wanted += is_inside ? x[k] : 0;
    }
    assert_computed(total == wanted && best == 1008 && where == (COUNT - 3) / 1009 * 1009 - 1);
    shoal_for((range(i, 0, COUNT), in((input.values), COUNT), collect(zeros, 6000, count), sum(kinds, 2, 3)), {
        if (input.values[i] == 0) shoal_emit(zeros, i);
        kinds[input.values[i] == 0][2]++;
    });
    assert_computed(count == COUNT / 1009 + 1 && kinds[1][2] == count && kinds[0][2] == COUNT - count);
    for (int64_t k = 0; k < count; k++) assert_computed(zeros[k] == 1009 * k);
}

/* These slices are large enough for the threads that stage them. */
TEST(slices_go_and_return_through_stages) {
    enum { MANY = 12000017 };
    static int cells[MANY];
    for (int k = 0; k < MANY; k++) cells[k] = k;
    shoal_for((range(i, 1, MANY), inout(cells, MANY)), { cells[i] += 7; });
    for (int k = 0; k < MANY; k++) assert_true(cells[k] == k + (k && kernels_run() ? 7 : 0));
}

TEST(a_stencil_gets_its_neighbouring_rows) {
    const float(*from)[WIDTH] = (const float(*)[WIDTH])x;
    float(*to)[WIDTH] = (float(*)[WIDTH])y;
    memset(y, 0, sizeof y);
    shoal_for((range(r, 2, HEIGHT - 1), range(c, 0, WIDTH), in(from, HEIGHT, WIDTH), out(to, HEIGHT, WIDTH)),
              { to[r][c] = from[r - 2][c] - 3 * from[r + 1][c]; });
    for (int r = 0; r < HEIGHT; r++)
        for (int c = 0; c < WIDTH; c++)
            assert_computed(to[r][c] == (r >= 2 && r < HEIGHT - 1 ? from[r - 2][c] - 3 * from[r + 1][c] : 0));
}

TEST(a_search_stops_in_its_slice) {
    int64_t found = 0;
    shoal_for((range(i, 1, COUNT), in(x, COUNT), first(found)), {
        if (i > 2000000 && x[i - 1] > x[i]) break;
    });
    assert_computed(found == (2000000 / 1009 + 1) * INT64_C(1009));
}

TEST(scattered_reads_cannot_stream) {
    if (device_is("cpu") || device_is("serial")) skip_because("the host's memory needs no copy");
    double total = 0;
    int rc;
    shoal_for((range(i, 0, COUNT), in(x, COUNT), val(COUNT), sum(total), status(rc)), { total += x[COUNT - 1 - i]; });
    assert_refused(rc, SHOAL_ERROR_MEMORY, "out of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_with_results),
        cmocka_unit_test(slices_go_and_return_through_stages),
        cmocka_unit_test(a_stencil_gets_its_neighbouring_rows),
        cmocka_unit_test(a_search_stops_in_its_slice),
        cmocka_unit_test(scattered_reads_cannot_stream),
    };
    return cmocka_run_group_tests(tests, cap_memory, NULL);
}
