/* The C calls that evaluate formulas. test_operations.py and test_reductions.py check the language's values. */
#include <complex.h>
#include <pthread.h>
#include <stdio.h>

#include "suite.h"

static const double GRID[2][3] = {{1, 2, 3}, {4, 5, 6}};

#define assert_gives(call, ...)          \
    do {                                 \
        shoal_array *made = call;        \
        assert_holds(made, __VA_ARGS__); \
        shoal_free(made);                \
    } while (0)

TEST(variables_are_bound_by_their_c_names) {
    shoal_array *a = shoal_from(&GRID[0][0], 2, 3), *columns = shoal_mean(a, 0);
    const double gain = 2;
    assert_gives(shoal_eval("(a - columns) * gain", a, columns, gain), -3, -3, -3, 3, 3, 3);
    assert_string_equal(shoal_last_device(), shoal_device_of(a));
    assert_ok(shoal_sync());
    shoal_free(columns);
    shoal_free(a);
}

TEST(c_numbers_are_weak) {
    shoal_array *small = shoal_empty(SHOAL_INT8, 0);
    const shoal_array *single = shoal_empty(SHOAL_FLOAT32, 0);
    const long long whole = 100;
    const unsigned char byte = 200;
    const double real = 1.5;
    const double complex turn = I;
    const bool flag = true;
    shoal_array *results[] = {shoal_eval("small + whole + flag", small, whole, flag),
                              shoal_eval("single * real", single, real), shoal_eval("single * turn", single, turn),
                              shoal_eval("small * real", small, real)};
    const shoal_type wanted[] = {SHOAL_INT8, SHOAL_FLOAT32, SHOAL_COMPLEX64, SHOAL_FLOAT64};
    for (int k = 0; k < COUNT_OF(results); k++) {
        assert_int_equal(shoal_type_of(results[k]), wanted[k]);
        shoal_free(results[k]);
    }
    assert_not_made(shoal_eval("small + byte", small, byte), SHOAL_ERROR_VALUE, "200 is out of range for int8");
    shoal_free(small);
    shoal_free((shoal_array *)single);
}

TEST(eval_read_converts_and_checks) {
    const uint64_t huge = UINT64_MAX;
    uint64_t same = 0;
    int8_t narrow = 0;
    int total[2] = {0};
    assert_ok(shoal_eval_read(total, 1, "100 + 100"));
    assert_ok(shoal_eval_read(&same, 1, "huge", huge));
    assert_true(total[0] == 200 && same == huge);
    assert_refused(shoal_eval_read(&narrow, 1, "100 + 100"), SHOAL_ERROR_VALUE, "200, which int8 cannot hold");
    assert_refused(shoal_eval_read(total, 2, "100 + 100"), SHOAL_ERROR_SHAPE, "the count is 2");
    assert_refused(shoal_eval_read(total, 1, "100 +"), SHOAL_ERROR_SYNTAX, "100 +\n       ^");
}

TEST(reductions_have_their_own_calls) {
    shoal_array *a = shoal_from(&GRID[0][0], 2, 3);
    assert_gives(shoal_sum(a, SHOAL_ALL), 21);
    assert_gives(shoal_sum(a, -1), 6, 15);
    assert_gives(shoal_mean(a, 0), 2.5, 3.5, 4.5);
    assert_gives(shoal_min(a, 1), 1, 4);
    assert_gives(shoal_max(a, -2), 4, 5, 6);
    assert_not_made(shoal_sum(a, 2), SHOAL_ERROR_SHAPE, "no axis 2 in the shape (2, 3)");
    assert_not_made(shoal_max(a, -3), SHOAL_ERROR_SHAPE, "no axis -3");
    shoal_free(a);
}

TEST(eval_into_may_read_its_target) {
    shoal_array *a = shoal_from(&GRID[0][0], 2, 3);
    assert_ok(shoal_eval_into(a, "(a - mean(a, 0)) * 2", a));
    assert_holds(a, -3, -3, -3, 3, 3, 3);
    shoal_free(a);
}

TEST(eval_into_may_read_its_target_in_another_order) {
    const double values[] = {1, 2, 3, 4};
    shoal_array *a = shoal_from(values, 2, 2);
    assert_ok(shoal_eval_into(a, "a + a.T", a));
    assert_holds(a, 2, 5, 5, 8);
    assert_ok(shoal_eval_into(a, "a[::-1]", a));
    assert_holds(a, 5, 8, 2, 5);
    assert_ok(shoal_eval_into(a, "a @ a", a));
    assert_holds(a, 41, 80, 20, 41);
    shoal_free(a);
}

TEST(eval_into_broadcasts_and_casts) {
    const int16_t counts[] = {7, 8, 9};
    shoal_array *a = shoal_empty(SHOAL_FLOAT32, 2, 3), *row = shoal_from(counts, 3),
                *bytes = shoal_empty(SHOAL_UINT8, 2);
    assert_ok(shoal_eval_into(a, "row", row));
    assert_ok(shoal_eval_into(bytes, "255"));
    assert_holds(a, 7, 8, 9, 7, 8, 9);
    assert_holds(bytes, 255, 255);
    assert_true(shoal_type_of(a) == SHOAL_FLOAT32 && shoal_rank(a) == 2);
    shoal_free(a);
    shoal_free(row);
    shoal_free(bytes);
}

TEST(a_refused_eval_into_leaves_its_target) {
    const uint8_t counts[] = {7, 8, 9};
    shoal_array *a = shoal_from(&GRID[0][0], 2, 3), *row = shoal_from(counts, 3);
    assert_refused(shoal_eval_into(row, "a > 1", a), SHOAL_ERROR_SHAPE, "(2, 3) does not fit an array of shape (3,)");
    assert_refused(shoal_eval_into(row, "row / 2", row), SHOAL_ERROR_TYPE, "float64 would lose values");
    assert_refused(shoal_eval_into(row, "256"), SHOAL_ERROR_VALUE, "out of range for uint8");
    assert_refused(shoal_eval_into(row, "1, 2"), SHOAL_ERROR_ARGUMENT, "2 results");
    assert_holds(row, 7, 8, 9);
    shoal_free(a);
    shoal_free(row);
}

TEST(several_results_are_separate_arrays) {
    shoal_array *a = shoal_from(&GRID[0][0], 2, 3), *results[3];
    const shoal_binding bound[] = {{"grid", SHOAL_VALUE(a)}};
    const char *const formula = "total = sum(grid, 1); total, grid, total";
    const double zeros[6] = {0};
    int count = -1;
    assert_refused(shoal_eval_many(results, 2, &count, formula, 1, bound), SHOAL_ERROR_ARGUMENT, "3 results");
    assert_int_equal(count, 0);
    assert_ok(shoal_eval_many(results, 3, &count, formula, 1, bound));
    assert_int_equal(count, 3);
    assert_ok(shoal_write(results[0], zeros, 2));
    assert_ok(shoal_write(a, zeros, 6));
    assert_holds(results[1], 1, 2, 3, 4, 5, 6);
    assert_holds(results[2], 6, 15);
    while (count--) shoal_free(results[count]);
    shoal_free(a);
}

TEST(bad_bindings_are_refused) {
    const int x = 1;
    const shoal_binding nameless[] = {{NULL, SHOAL_VALUE(x)}}, kindless[] = {{"x", {(shoal_value_kind)9, {0}}}};
    assert_not_made(shoal_eval("y", x), SHOAL_ERROR_ARGUMENT, "`y` is not bound");
    assert_not_made(shoal_eval("x", x, x), SHOAL_ERROR_ARGUMENT, "`x` is bound twice");
    assert_not_made(shoal_eval("x", x + 1), SHOAL_ERROR_ARGUMENT, "`x + 1` is not a name");
    assert_not_made(shoal_eval_bound(NULL, 0, NULL), SHOAL_ERROR_ARGUMENT, "formula is NULL");
    assert_not_made(shoal_eval_bound("x", 1, NULL), SHOAL_ERROR_ARGUMENT, "not valid");
    assert_not_made(shoal_eval_bound("x", 1, nameless), SHOAL_ERROR_ARGUMENT, "not a name");
    assert_not_made(shoal_eval_bound("x", 1, kindless), SHOAL_ERROR_ARGUMENT, "no valid kind");
    assert_refused(shoal_eval_many(NULL, 1, NULL, "1", 0, NULL), SHOAL_ERROR_ARGUMENT, "NULL");
}

TEST(arrays_must_share_a_device) {
    shoal_array *a = shoal_from(&GRID[0][0], 6), *b = shoal_from(&GRID[0][0], 6);
    assert_ok(shoal_move(b, device_is("serial") ? "cpu" : "serial"));
    assert_not_made(shoal_eval("a + b", a, b), SHOAL_ERROR_DEVICE, "shoal_move");
    assert_refused(shoal_eval_into(a, "b", b), SHOAL_ERROR_DEVICE, "shoal_move");
    assert_gives(shoal_sum(b, 0), 21);
    assert_string_equal(shoal_last_device(), shoal_device_of(b));
    shoal_free(a);
    shoal_free(b);
}

/* Under the sanitizers this is the parser's fuzz test. The arrays are empty, so nothing is compiled. */
TEST(any_text_gets_a_result_or_a_message) {
    static const char *const words[] = {
        "a",  "a",  "b",     "b",        "(",    ")",    "+",   "-",     "**",   "//",  "%",    "<",
        "==", "&",  "~",     ",",        "abs(", "x = ", ";",   "\n",    ".",    "np.", "0x",   "1e",
        "2",  "1j", "1e999", "\xc3\xa9", "\x80", "#",    "max", "axis=", "None", "0.5", "True", "9223372036854775808"};
    shoal_array *a = shoal_empty(SHOAL_INT8, 0), *b = shoal_empty(SHOAL_UINT64, 0, 0),
                *target = shoal_empty(SHOAL_COMPLEX128, 0, 0);
    uint32_t seed = 1;
    for (int round = 0; round < 50000; round++) {
        char formula[256] = "";
        for (int k = 0, length = 0; k <= round % 9; k++) {
            seed = seed * 1664525 + 1013904223;
            length += snprintf(formula + length, sizeof formula - (size_t)length, "%s",
                               words[(seed >> 16) % COUNT_OF(words)]);
        }
        const int status = shoal_eval_into(target, formula, a, b);
        assert_true(status == 0 || (status == shoal_error_code() && *shoal_error()));
    }
    shoal_free(a);
    shoal_free(b);
    shoal_free(target);
}

enum { THREADS = 6, THREAD_LENGTH = 200003 };

/* Returns NULL if every total was right and no other thread's error showed here. */
static void *sum_repeatedly(void *shared) {
    const shoal_array *ones = shared;
    const int64_t own = (int64_t)((uintptr_t)&ones >> 12 & 0xffff);
    for (int64_t gain = own; gain < own + 30; gain++) {
        int64_t total = 0;
        if (shoal_eval_read(&total, 1, "sum(ones * gain)", ones, gain)) return "a sum failed";
        if (total != gain * THREAD_LENGTH) return "a total is wrong";
        if (*shoal_error()) return "another thread's error shows";
    }
    return shoal_eval("(") ? "a bad formula passed" : NULL;
}

TEST(threads_work_at_once) {
    shoal_array *ones = shoal_empty(SHOAL_INT32, THREAD_LENGTH);
    assert_ok(shoal_eval_into(ones, "1"));
    pthread_t threads[THREADS];
    void *problems[THREADS];
    for (int k = 0; k < THREADS; k++) assert_int_equal(pthread_create(&threads[k], NULL, sum_repeatedly, ones), 0);
    for (int k = 0; k < THREADS; k++) pthread_join(threads[k], &problems[k]);
    for (int k = 0; k < THREADS; k++) assert_string_equal(problems[k] ? problems[k] : "", "");
    shoal_free(ones);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variables_are_bound_by_their_c_names),
        cmocka_unit_test(c_numbers_are_weak),
        cmocka_unit_test(eval_read_converts_and_checks),
        cmocka_unit_test(reductions_have_their_own_calls),
        cmocka_unit_test(eval_into_may_read_its_target),
        cmocka_unit_test(eval_into_may_read_its_target_in_another_order),
        cmocka_unit_test(eval_into_broadcasts_and_casts),
        cmocka_unit_test(a_refused_eval_into_leaves_its_target),
        cmocka_unit_test(several_results_are_separate_arrays),
        cmocka_unit_test(bad_bindings_are_refused),
        cmocka_unit_test(arrays_must_share_a_device),
        cmocka_unit_test(any_text_gets_a_result_or_a_message),
        cmocka_unit_test(threads_work_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
