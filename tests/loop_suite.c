/* shoal_for's clauses, over sizes that reach each form of kernel. */
#include <float.h>
#include <pthread.h>

#include "loops.h"

static const int64_t SIZES[] = {0, 1, 3, 255, 256, 257, 1023, 1024, 4099, 70001};
static const int SHAPES[][2] = {{1, 1}, {3, 5}, {1000, 3}, {3, 1000}, {99, 99}, {70, 1031}, {64, 2048}, {5000, 1}};

TEST(saxpy_at_every_size_and_offset) {
    enum { MOST = 70010 };
    static float x[MOST], y[MOST], wanted[MOST];
    uint64_t seed = 1;
    for (int k = 0; k < 2 * COUNT_OF(SIZES); k++) {
        const int64_t low = k % 2 ? 3 : 0, high = low + SIZES[k / 2];
        const float a = 1.1f + (float)k;
        for (int i = 0; i < MOST; i++) x[i] = (float)(next_random(&seed) % 9999) / 7, wanted[i] = y[i] = (float)i / 3;
        for (int64_t i = low; i < high; i++) wanted[i] += a * x[i];
        shoal_for((range(i, low, high), in(x, MOST), inout(y, MOST), val(a)), { y[i] += a * x[i]; });
        for (int i = 0; i < MOST; i++) assert_computed(y[i] == wanted[i]);
    }
}

TEST(unwritten_elements_keep_their_values) {
    signed char marks[5000];
    memset(marks, 7, sizeof marks);
    shoal_for((range(i, 0, 4990), out(marks, 5000)), {
        if (i % 3) continue;
        marks[i] = (signed char)-(i % 100);
    });
    for (int i = 0; i < 5000; i++) assert_computed(marks[i] == (i % 3 || i >= 4990 ? 7 : -(i % 100)));
}

static void check_stencil(int height, int width) {
    short(*from)[width] = malloc(sizeof *from * (size_t)height);
    int(*to)[width] = calloc((size_t)height, sizeof *to);
    long long total = 5, wanted = 5;
    uint64_t seed = (uint64_t)width;
    for (int r = 0; r < height; r++)
        for (int c = 0; c < width; c++) wanted += from[r][c] = (short)(next_random(&seed) % 65536 - 32768);
    shoal_for((range(r, 1, height), range(c, 0, width - 1), in(from, height, width), out(to, height, width)),
              { to[r][c] = from[r - 1][c] - 2 * from[r][c + 1]; });
    shoal_for((range(r, 0, height), range(c, 0, width), in(from, height, width), sum(total)), { total += from[r][c]; });
    assert_computed(total == wanted);
    for (int r = 0; r < height; r++)
        for (int c = 0; c < width; c++)
            assert_computed(to[r][c] == (r && c < width - 1 ? from[r - 1][c] - 2 * from[r][c + 1] : 0));
    free(from);
    free(to);
}

TEST(two_ranges_of_every_shape) {
    for (int k = 0; k < COUNT_OF(SHAPES); k++) check_stencil(SHAPES[k][0], SHAPES[k][1]);
}

SHOAL_SHARED(
    planes, static inline int corner(const int plane[][5], int row) { return plane[row][4]; });

TEST(three_extents_as_elements_rows_and_planes) {
    static int cube[4][3][5], got[4][3];
    for (int k = 0; k < 60; k++) cube[k / 15][k / 5 % 3][k % 5] = k * k;
    shoal_for((range(p, 0, 4), range(r, 0, 3), in(cube, 4, 3, 5), out(got, 4, 3), uses(planes)), {
        const int *row = cube[p][r];
        got[p][r] = cube[p][r][1] + row[2] + corner(cube[p], (int)r) + (int)(sizeof cube[p][r]) + *cube[p][0];
    });
    for (int k = 0; k < 12; k++) {
        const int *row = cube[k / 3][k % 3];
        assert_computed(got[k / 3][k % 3] == row[1] + row[2] + row[4] + 20 + cube[k / 3][0][0]);
    }
}

TEST(a_stencil_whose_rows_span_planes) {
    static float from[9][13][1100], to[9][13][1100];
    for (int k = 0; k < 9 * 13 * 1100; k++) from[k / 14300][k / 1100 % 13][k % 1100] = (float)(k % 977);
    shoal_for((range(p, 1, 9), range(r, 2, 13), range(c, 37, 1099), in(from, 9, 13, 1100), out(to, 9, 13, 1100)),
              { to[p][r][c] += from[p - 1][r][c] + 2 * from[p][r - 2][c + 1]; });
    for (int k = 0; k < 9 * 13 * 1100; k++) {
        const int p = k / 14300, r = k / 1100 % 13, c = k % 1100;
        const bool is_inside = p && r >= 2 && c >= 37 && c < 1099;
        assert_computed(to[p][r][c] == (is_inside ? from[p - 1][r][c] + 2 * from[p][r - 2][c + 1] : 0));
    }
}

TEST(eight_ranges_with_far_and_negative_bounds) {
    const int64_t far = INT64_MAX - 3;
    uint64_t total = 0, wanted = 0;
    shoal_for((range(a, -2, 1), range(b, far, INT64_MAX), range(c, 0, 2), range(d, 5, 6), range(e, 0, 3),
               range(f, INT64_MIN, INT64_MIN + 2), range(g, 0, 5), range(h, -7, 0), sum(total)),
              { total += ((uint64_t)(a + 3 * c + 7 * d) + (uint64_t)b * 11) * ((uint64_t)f + (uint64_t)(e * g * h)); });
    for (int k = 0; k < 3 * 3 * 2 * 3 * 2 * 5 * 7; k++) {
        const int64_t h = k % 7 - 7, g = k / 7 % 5, f = INT64_MIN + k / 35 % 2, e = k / 70 % 3, c = k / 210 % 2;
        const int64_t b = far + k / 420 % 3, a = k / 1260 - 2;
        wanted += ((uint64_t)(a + 3 * c + 35) + (uint64_t)b * 11) * ((uint64_t)f + (uint64_t)(e * g * h));
    }
    assert_computed(total == wanted);
}

TEST(an_integer_has_no_negative_zero) {
    const float x[64] = {-0.5f, -0.25f};
    int whole[64];
    float back[64];
    shoal_for((range(i, 0, 64), in(x, 64), out(whole, 64), out(back, 64)), {
        whole[i] = x[i];    /* NOLINT(bugprone-narrowing-conversions) */
        back[i] = whole[i]; /* NOLINT(bugprone-narrowing-conversions) */
    });
    for (int k = 0; k < 64; k++) assert_computed(back[k] == 0 && !signbit(back[k]));
}

TEST(values_of_every_type) {
    enum { SEVEN = 7 };
    const bool yes = true;
    const char letter = 'x';
    const unsigned short wide = 65535;
    const long long big = -5000000000;
    const size_t size = SIZE_MAX;
    const float third = 1.0f / 3;
    const double tenth = 0.1;
    double got[8] = {0};
    shoal_for((range(i, 0, 1), out(got, 8), val(yes, letter, wide, big), val(size, third, tenth, SEVEN)), {
        got[0] = yes, got[1] = letter, got[2] = wide, got[3] = (double)big;
        got[4] = (double)(size >> 60), got[5] = third, got[6] = tenth, got[7] = SEVEN;
    });
    const double wanted[] = {1, 'x', 65535, -5e9, 15, third, 0.1, 7};
    for (int k = 0; k < 8; k++) assert_computed(got[k] == wanted[k]);
}

TEST(sums_of_every_kind) {
    for (int k = 0; k < COUNT_OF(SIZES); k++) {
        const int64_t n = SIZES[k];
        unsigned char wraps = 250;
        int ups = -3;
        long downs = 0;
        double halves = 0.25;
        shoal_for((range(i, 0, n), sum(wraps), sum(ups), sum(downs), sum(halves)), {
            wraps += 3, ++ups;
            if (i % 2)
                downs--;
            else
                downs -= i;
            halves += 0.5;
        });
        const int64_t evens = (n + 1) / 2;
        assert_computed(wraps == (250 + 3 * n) % 256 && ups == n - 3 && halves == 0.25 + 0.5 * (double)n);
        assert_computed(downs == -(n / 2) - evens * (evens - 1));
    }
}

TEST(a_float_sum_accumulates_in_double_and_repeats) {
    float ones = 0;
    shoal_for((range(i, 0, 20000000), sum(ones)), { ones += 1.0f; });
    assert_computed(ones == 20000000);
    double totals[5];
    for (int k = 0; k < COUNT_OF(totals); k++) {
        double total = 0;
        shoal_for((range(i, 1, 250001), sum(total)), { total += 1 / (double)i; });
        totals[k] = total;
        assert_computed(total == totals[0] && fabs(total - (log(250000) + 0.5772156649 + 2e-6)) < 1e-9);
    }
}

TEST(a_frame_of_the_largest_shorts_does_not_overflow) {
    static short frame[2048][2048];
    shoal_for((range(r, 0, 2048), range(c, 0, 2048), out(frame, 2048, 2048)), { frame[r][c] = 32767; });
    int64_t total = 0;
    shoal_for((range(r, 0, 2048), range(c, 0, 2048), in(frame, 2048, 2048), sum(total)), { total += frame[r][c]; });
    assert_computed(total == 137434759168);
}

TEST(more_iterations_than_32_bits_count) {
    if (!device_is("cpu") && !(device_is("cuda") && kernels_run())) skip_because("only cpu and cuda are quick enough");
    const int64_t n = ((int64_t)1 << 32) + 5;
    int64_t count = 0, highest = 0, found = 0;
    shoal_for((range(i, 0, n), sum(count)), { count++; });
    shoal_for((range(r, 0, 3), range(c, 0, n / 2), maximum(highest)), {
        if (c + r > highest) highest = c + r;
    });
    shoal_for((range(i, 0, n), val(n), first(found)), {
        if (i >= n - 2) break;
    });
    assert_true(count == n && highest == n / 2 + 1 && found == n - 2);
}

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
SHOAL_SHARED(
    lesser, static inline short least_of(short a, short b) { return a < b ? a : b; });

TEST(extremes_in_every_form) {
    static float x[70001];
    uint64_t seed = 5;
    for (int k = 0; k < COUNT_OF(SIZES); k++) {
        const int64_t n = SIZES[k];
        float low = INFINITY, wanted_low = low, stuck = NAN;
        double high = NAN, wanted_high = high;
        uint64_t top = 1, wanted_top = top;
        short bottom = 9, wanted_bottom = bottom;
        for (int64_t i = 0; i < n; i++) {
            x[i] = i % 5 == 1 ? NAN : (float)(next_random(&seed) % 99999) - 50000;
            if (x[i] < wanted_low && i % 2 == 0) wanted_low = x[i];
            wanted_high = fmax(wanted_high, x[i]);
            wanted_top = LARGER(wanted_top, (uint64_t)i * 0x9E3779B97F4A7C15u);
            wanted_bottom = least_of((short)(i * 7 % 999 - 300), wanted_bottom);
        }
        shoal_for((range(i, 0, n), in(x, n), minimum(low), maximum(high), maximum(top), minimum(bottom), maximum(stuck),
                   uses(lesser)),
                  {
                      if (x[i] < low && i % 2 == 0) low = x[i];
                      high = fmax(high, x[i]);
                      top = LARGER(top, (uint64_t)i * 0x9E3779B97F4A7C15u);
                      bottom = least_of((short)(i * 7 % 999 - 300), bottom);
                      if (stuck <= x[i]) {
                          stuck = x[i];
                      }
                  });
        assert_computed(low == wanted_low && (n ? high == wanted_high : isnan(high)) && isnan(stuck));
        assert_computed(top == wanted_top && bottom == wanted_bottom);
    }
}

TEST(first_finds_the_earliest_of_many) {
    uint64_t seed = 9;
    for (int k = 0; k < 3 * COUNT_OF(SHAPES); k++) {
        const int64_t height = SHAPES[k / 3][0], width = SHAPES[k / 3][1], count = height * width;
        const int64_t from = k % 3 == 0   ? count - 1
                             : k % 3 == 1 ? count
                                          : (int64_t)(next_random(&seed) % (uint64_t)count);
        int64_t row = 0, column = 0, slow_row = 0, slow_column = 0;
        shoal_for((range(r, 10, 10 + height), range(c, -width, 0), val(width, from), first(row, column)), {
            if ((r - 10) * width + c + width >= from) break;
        });
        shoal_for((range(r, 10, 10 + height), range(c, -width, 0), val(width, from), first(slow_row, slow_column)), {
            int steps = 0;
            while (true)
                if (++steps > c % 3) break;
            if (steps && (r - 10) * width + c + width >= from) break;
        });
        assert_computed(row == 10 + from / width && column == (from < count ? from % width - width : 0));
        assert_computed(slow_row == row && slow_column == column);
    }
}

TEST(a_search_of_a_vast_range_stops_at_its_hit) {
    if (!kernels_run()) skip_because("no kernel would find it");
    int64_t key = 0, none = 0;
    shoal_for((range(k, 0, (int64_t)1 << 60), first(key)), {
        if (k % 1000003 == 77777 && k > 2000000) break;
    });
    assert_int_equal(key, 2 * 1000003 + 77777);
    shoal_for((range(k, 9, 4), first(none)), { break; });
    assert_int_equal(none, 4);
}

TEST(arrays_stay_on_their_device) {
    shoal_array *a = shoal_empty(SHOAL_INT32, 30, 50), *b = shoal_empty(SHOAL_FLOAT64, 2, 15, 50);
    shoal_for((range(r, 0, 30), range(c, 0, 50), array(int, a, 2)), { a[r][c] = (int)(r * 100 + c); });
    shoal_for((range(p, 0, 2), range(r, 0, 15), range(c, 0, 50), array(const int, a), array(double, b, 3)),
              { b[p][r][c] = a[(p * 15 + r) * 50 + c] / 2.0; });
    assert_string_equal(shoal_last_device(), shoal_device_of(a));
    double got[1500];
    assert_ok(shoal_read(b, got, 1500));
    for (int k = 0; k < 1500; k++) assert_computed(2 * got[k] == k + 50 * (k - k % 50) / 50);
    shoal_free(a);
    shoal_free(b);
}

TEST(identical_spans_are_one_array) {
    static int cells[3000];
    for (int k = 0; k < 3000; k++) cells[k] = k;
    const int *before = cells;
    shoal_for((range(i, 0, 3000), in(before, 3000), out(cells, 3000)), {
        cells[i] = before[i] + 1;
        cells[i] *= before[i];
    });
    for (int k = 0; k < 3000; k++) assert_computed(cells[k] == (k + 1) * (k + 1));
}

TEST(on_chooses_and_arguments_are_evaluated_once) {
    int calls = 0, total = 0, rc = -1, cells[4] = {0};
    shoal_for((range(i, calls++, 1e1), inout(cells, (calls++, 4)), sum(total), on("serial"), status(rc)),
              { total += (int)i; });
    assert_true(rc == 0 && total == 45 && calls == 2);
    assert_string_equal(shoal_last_device(), "serial");
}

static void *sum_squares(void *result) {
    int64_t total = 0;
    for (int k = 0; k < 20; k++) shoal_for((range(i, 0, 40000), sum(total)), { total += i * i; });
    *(int64_t *)result = total;
    return NULL;
}

TEST(threads_share_one_call_site) {
    pthread_t threads[4];
    int64_t totals[4];
    for (int k = 0; k < 4; k++) assert_int_equal(pthread_create(&threads[k], NULL, sum_squares, &totals[k]), 0);
    for (int k = 0; k < 4; k++) pthread_join(threads[k], NULL);
    for (int k = 0; k < 4; k++) assert_computed(totals[k] == 20 * (INT64_C(39999) * 40000 * 79999 / 6));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saxpy_at_every_size_and_offset),
        cmocka_unit_test(unwritten_elements_keep_their_values),
        cmocka_unit_test(two_ranges_of_every_shape),
        cmocka_unit_test(three_extents_as_elements_rows_and_planes),
        cmocka_unit_test(a_stencil_whose_rows_span_planes),
        cmocka_unit_test(eight_ranges_with_far_and_negative_bounds),
        cmocka_unit_test(an_integer_has_no_negative_zero),
        cmocka_unit_test(values_of_every_type),
        cmocka_unit_test(sums_of_every_kind),
        cmocka_unit_test(a_float_sum_accumulates_in_double_and_repeats),
        cmocka_unit_test(a_frame_of_the_largest_shorts_does_not_overflow),
        cmocka_unit_test(more_iterations_than_32_bits_count),
        cmocka_unit_test(extremes_in_every_form),
        cmocka_unit_test(first_finds_the_earliest_of_many),
        cmocka_unit_test(a_search_of_a_vast_range_stops_at_its_hit),
        cmocka_unit_test(arrays_stay_on_their_device),
        cmocka_unit_test(identical_spans_are_one_array),
        cmocka_unit_test(on_chooses_and_arguments_are_evaluated_once),
        cmocka_unit_test(threads_share_one_call_site),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
