/* Structs, bins, variables that travel with an extreme, lists, checked subscripts and progress. */
#include "loops.h"

/* clang-format off */
SHOAL_SHARED(particles,
    typedef struct { float position[3]; char alive; double mass; } particle;
    struct field { short steps; float pull; bool is_on; };
    struct node { const struct node *next; };
);
/* clang-format on */

TEST(structs_in_out_and_by_value) {
    static particle from[40][50], to[2000];
    const struct field field = {3, 0.5f, true};
    for (int k = 0; k < 2000; k++) from[k / 50][k % 50] = (particle){{(float)k, 1, 2}, (char)(k % 2), k / 4.0};
    shoal_for((range(r, 0, 40), range(c, 0, 50), uses(particles), in_as(particle, from, 40, 50),
               out_as(particle, to, 2000), val_as(struct field, field)),
              {
                  particle own = from[r][c];
                  if (own.alive && field.is_on) own.position[0] += field.pull * field.steps;
                  to[r * 50 + c] = own;
              });
    shoal_for((range(i, 0, 2000), uses(particles), inout_as(particle, to, 2000)), { to[i].mass *= 2; });
    for (int k = 0; k < 2000; k++)
        assert_computed(to[k].position[0] == (float)k + 1.5f * (float)(k % 2) && to[k].mass == k / 2.0);
}

TEST(a_gpu_refuses_a_struct_with_a_pointer) {
    const struct node ends[2] = {{NULL}, {NULL}};
    int count = 0, rc;
    shoal_for((range(i, 0, 2), uses(particles), in_as(struct node, ends, 2), sum(count), status(rc)),
              { count += !ends[i].next; });
    if (device_is("cpu") || device_is("serial"))
        assert_true(rc == 0 && count == 2);
    else
        assert_refused(rc, SHOAL_ERROR_COMPILE, "`ends` holds a pointer");
}

TEST(bins_of_every_size_and_type) {
    enum { MOST = 9000, COUNT = 100003 };
    static int64_t wide[MOST], wanted_wide[MOST];
    static unsigned short narrow[MOST], wanted_narrow[MOST];
    static float real[MOST], wanted_real[MOST];
    const int sizes[] = {1, 256, 2000, MOST};
    for (int k = 0; k < COUNT_OF(sizes); k++) {
        const int n = sizes[k];
        for (int64_t i = 0; i < COUNT; i++) {
            wanted_wide[i * i % n] -= (i - 40000) * 100000007;
            wanted_narrow[i % n]++;
            wanted_real[i * 7 % n] += 0.25f;
        }
        shoal_for((range(i, 0, COUNT), sum(wide, n), sum(narrow, n), val(n)), {
            wide[i * i % n] -= (i - 40000) * 100000007;
            ++narrow[i % n];
        });
        shoal_for((range(i, 0, COUNT), sum(real, n), val(n)), { real[i * 7 % n] += 0.25f; });
        for (int j = 0; j < MOST; j++)
            assert_computed(wide[j] == wanted_wide[j] && narrow[j] == wanted_narrow[j] && real[j] == wanted_real[j]);
    }
}

TEST(column_totals_of_the_largest_shorts) {
    static short frame[2048][2048];
    for (int k = 0; k < 2048 * 2048; k++) frame[k / 2048][k % 2048] = 32767;
    int64_t columns[2048] = {0};
    shoal_for((range(r, 0, 2048), range(c, 0, 2048), in(frame, 2048, 2048), sum(columns, 2048)),
              { columns[c] += frame[r][c]; });
    for (int c = 0; c < 2048; c++) assert_computed(columns[c] == 67106816);
}

TEST(float_bins_repeat_bit_for_bit) {
    double bins[3][5] = {{0}};
    for (int k = 0; k < 3; k++) {
        double *own = bins[k];
        shoal_for((range(i, 1, 200000), sum(own, 5)), { own[i % 5] += 1 / (double)i; });
        for (int j = 0; j < 5; j++) assert_computed(own[j] == bins[0][j] && own[j] > 2);
    }
}

TEST(followers_come_from_the_winning_iteration) {
    const int shapes[][2] = {{1, 1}, {3, 50000}, {700, 99}, {80, 1030}};
    for (int k = 0; k < COUNT_OF(shapes); k++) {
        const int height = shapes[k][0], width = shapes[k][1];
        float best = -1, wanted_best = best;
        int low = 5, wanted_low = low, never = 1000;
        int64_t row = -1, column = -1, wanted_row = -1, wanted_column = -1, untouched = 7;
        short last = -1, wanted_last = -1;
        for (int r = 0; r < height; r++)
            for (int c = 0; c < width; c++) {
                const int v = (r * 31 + c * 17 + 40) % 101;
                if ((float)v > wanted_best) wanted_best = (float)v, wanted_row = r, wanted_column = c;
                if (v <= wanted_low) wanted_low = v, wanted_last = (short)(r + c % 9999);
            }
        shoal_for((range(r, 0, height), range(c, 0, width), maximum(best, row, column), minimum(low, last),
                   maximum(never, untouched)),
                  {
                      const int v = (int)((r * 31 + c * 17 + 40) % 101);
                      if ((float)v > best) {
                          row = r;
                          best = (float)v;
                          column = c;
                      }
                      if (v <= low) low = v, last = (short)(r + c % 9999);
                      if (v > never) never = v, untouched = r;
                  });
        assert_computed(best == wanted_best && row == wanted_row && column == wanted_column);
        assert_computed(low == wanted_low && last == wanted_last && never == 1000 && untouched == 7);
    }
}

TEST(misused_followers_and_bins) {
    int best = 0, where = 0, bins[4] = {0}, rc;
    shoal_for((range(i, 0, 9), maximum(best, where), status(rc)), {
        if (i > best) best = (int)i;
        where = (int)i;
    });
    assert_refused(rc, SHOAL_ERROR_LOOP, "all that travel with it");
    shoal_for((range(i, 0, 9), sum(bins, 4), status(rc)), { bins[i % 4] = 1; });
    assert_refused(rc, SHOAL_ERROR_LOOP, "`bins[bin] += value;`");
}

TEST(lists_keep_iteration_order_and_count_past_capacity) {
    enum { ROOM = 3000 };
    static int found[ROOM + 1];
    static double halves[ROOM];
    for (int capacity = 0; capacity <= ROOM; capacity += ROOM / 2) {
        int64_t count = -1;
        unsigned half_count = 9;
        found[capacity] = -5;
        shoal_for(
            (range(r, 0, 70), range(c, 0, 300), collect(found, capacity, count), collect(halves, ROOM, half_count)), {
                for (int k = 0; k < 2 && (r * 300 + c) % 10 == 0; k++) shoal_emit(found, (int)(r * 300 + c) + k);
                if (c == 7) shoal_emit(halves, (double)r / 2);
            });
        assert_computed(count == 4200 && half_count == 70 && found[capacity] == -5);
        for (int k = 0; k < capacity; k++) assert_computed(found[k] == k / 2 * 10 + k % 2);
        for (int k = 0; k < 70; k++) assert_computed(halves[k] == k / 2.0);
    }
}

TEST(dense_lists_outgrow_their_first_buffer) {
    enum { COUNT = 1500000 };
    static int kept[COUNT], cells[COUNT];
    int64_t count = 0, total = 0;
    shoal_for((range(i, 0, COUNT / 3), collect(kept, COUNT, count), sum(total)), {
        for (int k = 0; k < 3; k++) shoal_emit(kept, (int)i * 3 + k);
        total++;
    });
    assert_computed(count == COUNT && total == COUNT / 3);
    for (int k = 0; k < COUNT; k++) assert_computed(kept[k] == k);
    shoal_for((range(i, 0, COUNT), collect(kept, COUNT, count), inout(cells, COUNT)),
              { shoal_emit(kept, ++cells[i] - (int)i); });
    for (int k = 0; k < COUNT; k++) assert_computed(kept[k] == 1 - k && cells[k] == 1);
}

TEST(a_range_that_overruns_its_array_is_checked) {
    int x[1000] = {0}, grid[4][6] = {{0}}, bins[4] = {0}, total = 0, rc;
    const int n = 1000;
    x[999] = 5;
    shoal_for((range(i, 0, 1024), in(x, n), val(n), sum(total)), { total += i < n ? x[i] : 0; });
    if (!kernels_run()) return;
    assert_int_equal(total, 5);
    shoal_for((range(i, 0, 1003), out(x, n), status(rc)), { x[i] = 1; });
    assert_refused(rc, SHOAL_ERROR_CHECK, "x[1000] is outside x (1000 elements) at i = 1000, ");
    shoal_for((range(r, 0, 4), range(c, -1, 6), in(grid, 4, 6), sum(total), status(rc)), { total += grid[r][c]; });
    assert_refused(rc, SHOAL_ERROR_CHECK, "grid[...][-1] is outside grid (4 x 6 elements) at r = 0, c = -1");
    if (device_is("serial")) return; /* only a kernel checks bins */
    shoal_for((range(i, 0, 9), sum(bins, 4), status(rc)), { bins[i]++; });
    assert_refused(rc, SHOAL_ERROR_CHECK, "bins[4] is outside bins (4 elements) at i = 4");
    assert_true(total == 5 && bins[0] == 0);
}

typedef struct watch {
    int64_t done;
    int calls, stops;
} watch;

static int note(int64_t done, int64_t total, void *context) {
    watch *seen = context;
    assert_true(done >= seen->done && done <= total);
    seen->done = done;
    seen->calls++;
    return seen->stops;
}

TEST(progress_is_told_and_can_stop_a_loop) {
    watch seen = {0};
    int64_t total = 0;
    int rc;
    shoal_for((range(i, 0, 5000), sum(total), progress(note, &seen)), { total++; });
    assert_true(seen.done == 5000 && seen.calls > 0);
    if (device_is("serial") || !kernels_run()) return;

    seen = (watch){.stops = 1};
    shoal_for((range(i, 0, 1LL << 50), sum(total), progress(note, &seen), status(rc)), {
        for (int k = 0; k < 3; k++) total += i % (k + 7);
    });
    assert_refused(rc, SHOAL_ERROR_STOPPED, "stopped by its progress function");
    assert_true(seen.calls == 1 && total == 5000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_in_out_and_by_value),
        cmocka_unit_test(a_gpu_refuses_a_struct_with_a_pointer),
        cmocka_unit_test(bins_of_every_size_and_type),
        cmocka_unit_test(column_totals_of_the_largest_shorts),
        cmocka_unit_test(float_bins_repeat_bit_for_bit),
        cmocka_unit_test(followers_come_from_the_winning_iteration),
        cmocka_unit_test(misused_followers_and_bins),
        cmocka_unit_test(lists_keep_iteration_order_and_count_past_capacity),
        cmocka_unit_test(dense_lists_outgrow_their_first_buffer),
        cmocka_unit_test(a_range_that_overruns_its_array_is_checked),
        cmocka_unit_test(progress_is_told_and_can_stop_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
