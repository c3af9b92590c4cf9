/* Loops from text, against the plain C loop. */
#include <float.h>
#include <limits.h>
#include <pthread.h>
#include <shoal/kernel.h>

#include "loops.h"

#define NUMBER(x) \
    { #x, SHOAL_TYPE_OF(x), &(x), 1, NULL }
#define MEMORY(x) \
    { #x, SHOAL_TYPE_OF(*(x)), x, COUNT_OF(x), NULL }
#define ARRAY(a) \
    { #a, SHOAL_NO_TYPE, NULL, 0, a }
#define ARGUMENTS(...) COUNT_OF(((const shoal_argument[]){__VA_ARGS__})), ((const shoal_argument[]){__VA_ARGS__})
#define run(clauses, body, shared, ...) shoal_run_loop(clauses, body, shared, ARGUMENTS(__VA_ARGS__), 0)

TEST(one_text_follows_the_values_and_types_of_its_arguments) {
    const char *const clauses = "range(i, 0, n), in(x, n), inout(y, n), val(a), sum(total)";
    const char *const body = "y[i] += a * x[i]; total += x[i];";
    float x[1000], y[1000], wanted[1000];
    double total = 1, wanted_total = 1;
    for (int k = 0; k < 1000; k++) x[k] = (float)k / 8, y[k] = wanted[k] = 1;
    for (int n = 0; n <= 1000; n += 500) {
        const float a = (float)n / 7;
        assert_ok(run(clauses, body, NULL, NUMBER(n), MEMORY(x), MEMORY(y), NUMBER(a), NUMBER(total)));
        for (int k = 0; k < n; k++) wanted[k] += a * x[k], wanted_total += x[k];
    }
    const int16_t a = -3;
    const uint8_t n = 200;
    assert_ok(run(clauses, body, NULL, NUMBER(total), NUMBER(a), MEMORY(y), MEMORY(x), NUMBER(n)));
    for (int k = 0; k < n; k++) wanted[k] += (float)a * x[k], wanted_total += x[k];
    for (int k = 0; k < 1000; k++) assert_computed(y[k] == wanted[k]);
    assert_computed(total == wanted_total);
}

TEST(rows_may_change_length_between_calls) {
    int from[24], to[24];
    for (int k = 0; k < 24; k++) from[k] = k;
    for (int rows = 2; rows <= 4; rows++) {
        assert_ok(run("range(r, 0, rows), range(c, 0, 24 / rows), in(from, rows, 24 / rows), out(to, 24 / rows, rows)",
                      "to[c][r] = from[r][c];", NULL, NUMBER(rows), MEMORY(from), MEMORY(to)));
        for (int k = 0; k < 24; k++) assert_computed(to[k] == k % rows * (24 / rows) + k / rows);
    }
}

TEST(arrays_extremes_and_searches) {
    const uint16_t values[6] = {7, 3, 9, 4, 9, 5};
    shoal_array *a = shoal_from(&values[0], 2, 3), *b = shoal_empty(SHOAL_INT64, 6);
    int low = 99, high = 0;
    int64_t row = -1, column = -1, doubled[6];
    assert_ok(run("range(i, 0, 6), array(const unsigned short, a), array(int64_t, b), minimum(low), maximum(high)",
                  "b[i] = 2 * a[i]; if (a[i] < low) low = a[i]; if (a[i] > high) high = a[i];", NULL, ARRAY(a),
                  ARRAY(b), NUMBER(low), NUMBER(high)));
    assert_ok(shoal_read(b, doubled, 6));
    assert_computed(low == 3 && high == 9 && doubled[5] == 10);
    assert_ok(run("range(r, 0, 2), range(c, 0, 3), array(uint16_t const, a, 2), first(row, column)",
                  "if (a[r][c] == 9) break;", NULL, ARRAY(a), NUMBER(row), NUMBER(column)));
    assert_computed(row == 0 && column == 2);
    assert_refused(run("range(i, 0, 6), array(float, a)", "", NULL, ARRAY(a)), SHOAL_ERROR_TYPE, "holds uint16");
    assert_refused(run("range(i, 0, 6), in(a, 5)", "", NULL, ARRAY(a)), SHOAL_ERROR_SHAPE, "give its own extents");
    assert_refused(run("range(i, 0, 6), sum(a, 6)", "", NULL, ARRAY(a)), SHOAL_ERROR_TYPE, "and array() can list it");
    assert_refused(run("range(i, 0, 6), array(float, a, 4)", "", NULL, ARRAY(a)), SHOAL_ERROR_SYNTAX, "a rank of");
    shoal_free(a), shoal_free(b);
}

TEST(bins_lists_and_variables_that_travel) {
    enum { N = 3000 };
    static uint8_t x[N];
    uint64_t seed = 1;
    for (int k = 0; k < N; k++) x[k] = (uint8_t)next_random(&seed);
    int bins[16] = {5}, wanted_bins[16] = {5}, best = -1, wanted_best = -1, count = -1, wanted_count = 0;
    int64_t where = -1, wanted_where = -1;
    float list[40], wanted_list[40];
    assert_ok(run("range(i, 0, 3000), in(x), sum(bins, 2, 8), maximum(best, where), collect(list, 4 * 10, count)",
                  "#define HALF 0.5f\n"
                  "bins[x[i] / 128][x[i] / 16 % 8]++; if (x[i] > best) { best = x[i]; where = i; }"
                  "if (x[i] < 9) shoal_emit(list, (i + 1) * HALF);",
                  NULL, MEMORY(x), MEMORY(bins), NUMBER(best), NUMBER(where), MEMORY(list), NUMBER(count)));
    for (int k = 0; k < N; k++) {
        wanted_bins[x[k] / 16]++;
        if (x[k] > wanted_best) wanted_best = x[k], wanted_where = k;
        if (x[k] < 9 && wanted_count++ < 40) wanted_list[wanted_count - 1] = (float)(k + 1) / 2;
    }
    assert_true(wanted_count > 40);
    assert_computed(!memcmp(bins, wanted_bins, sizeof bins) && best == wanted_best && where == wanted_where);
    for (int k = 0; k < 40; k++) assert_computed(count == wanted_count && list[k] == wanted_list[k]);
}

TEST(atomics_and_random_numbers_need_no_header) {
    unsigned tally[4] = {0}, wanted[4] = {0};
    assert_ok(run("range(i, 0, 999), inout(tally)", "shoal_atomic_add(&tally[shoal_random(7, i) % 4], 1);", NULL,
                  MEMORY(tally)));
    for (uint64_t k = 0; k < 999; k++) wanted[shoal_random(7, k) % 4]++;
    assert_computed(!memcmp(tally, wanted, sizeof tally));
}

TEST(comments_and_macros_mean_what_they_do_in_c) {
    const char *const shared = "#include <math.h>\r\n"
                               "#define WIDE /* twice */ (2 * \\\n NARROW) // a ' comment\n"
                               "#define NARROW 3\n"
                               "#define MINUS -\n"
                               "static const char marks[] = \"/* # NARROW */\";\n"
                               "static bool is_set(const int *p) { return p != NULL ? true : false; }";
    const char *const body = "#define got got\n"
                             "int one = 1; // got[0] = 0; \\\n got[0] = 0;\n"
                             "got[0] = WIDE-MINUS 1; got[1] = sizeof marks; got[2] = is_set(&one) + (bool)0.5;\n"
                             "got[3] = M_PI; got[4] = -INFINITY; got[5] = isnan(NAN) != 0; got[6] = DBL_MAX;\n"
                             "got[7] = FLT_EPSILON; got[8] = INT_MIN; got[9] = UINT64_MAX >> 20; got[10] = LONG_MIN;\n"
                             "got[11] = UINT64_C(1) << 40; got[12] = DBL_MIN; // the end";
    const double wanted[] = {7,           15,      2,          M_PI,    -INFINITY, 1,      DBL_MAX,
                             FLT_EPSILON, INT_MIN, 0x1p44 - 1, -0x1p63, 0x1p40,    DBL_MIN};
    double got[COUNT_OF(wanted)] = {0};
    assert_ok(run("range(i, 0, 1), /* all of it */ out(got)", body, shared, MEMORY(got)));
    for (int k = 0; k < COUNT_OF(got) && kernels_run(); k++)
        if (got[k] != wanted[k]) fail_msg("result %d is %.17g, not %.17g", k, got[k], wanted[k]);
}

TEST(the_shared_source_is_part_of_the_loop) {
    int total = 0;
    assert_ok(run("range(i, 0, 10), sum(total)", "total += STEP;", "enum { STEP = 2 };", NUMBER(total)));
    assert_ok(run("range(i, 0, 10), sum(total)", "total += STEP;", "enum { STEP = 30 };", NUMBER(total)));
    assert_computed(total == 320);
}

TEST(bounds_are_computed_as_in_c) {
    const int n = 7;
    int64_t low = INT64_MAX, high = INT64_MIN;
    assert_ok(run("range(i, -n / 2 * 3 - -010 % +n, (1LL << 2 + 1) + 0x10 - 2 * (n - 1) - 1), minimum(low),"
                  "maximum(high), on(\"cpu\")",
                  "if (i < low) low = i; if (i > high) high = i;", NULL, NUMBER(n), NUMBER(low), NUMBER(high)));
    assert_int_equal(low, -n / 2 * 3 - -010 % +n);
    assert_int_equal(high + 1, (1LL << 3) + 0x10 - 2LL * (n - 1) - 1);
    assert_string_equal(shoal_last_device(), "cpu");
}

TEST(subscripts_are_checked_on_request) {
    int x[8] = {0};
    for (int step = 1; step <= 2; step++) {
        const int status = shoal_run_loop("range(i, 0, 8), inout(x), val(step)", "x[i * step] = 1;", NULL,
                                          ARGUMENTS(MEMORY(x), NUMBER(step)), SHOAL_CHECK_SUBSCRIPTS);
        if (step == 1) assert_ok(status);
        if (step == 2 && kernels_run()) assert_refused(status, SHOAL_ERROR_CHECK, "x[8] is outside x");
        assert_computed(x[7] == 1 && !status == (step == 1));
    }
}

static void *count_to_a_hundred(void *context) {
    int total = 0;
    for (int k = 0; k < 10; k++)
        if (run("range(i, 0, 10), sum(total), on(\"cpu\")", "total++;", NULL, NUMBER(total))) return NULL;
    return total == 100 ? context : NULL;
}

TEST(threads_may_meet_a_new_loop_at_once) {
    pthread_t threads[4];
    for (int k = 0; k < 4; k++) assert_int_equal(pthread_create(&threads[k], NULL, count_to_a_hundred, threads), 0);
    void *results[4];
    for (int k = 0; k < 4; k++) pthread_join(threads[k], &results[k]);
    for (int k = 0; k < 4; k++) assert_non_null(results[k]);
}

static int run_on_samples(const char *clauses, const char *body, const char *shared) {
    static float x[4];
    static const int n = 4, twice = 1;
    static const double half = 0.5;
    static const uint64_t huge = UINT64_MAX;
    return run(clauses, body, shared, MEMORY(x), NUMBER(n), NUMBER(half), NUMBER(huge), NUMBER(twice), NUMBER(twice),
               {"absent", SHOAL_INT32, NULL, 1, NULL}, {"z", SHOAL_COMPLEX64, x, 2, NULL}, {0});
}

TEST(bad_clauses_are_refused) {
    static const struct {
        const char *clauses;
        int code;
        const char *words;
    } cases[] = {
        {"", SHOAL_ERROR_SYNTAX, "the clauses end where one of range"},
        {"range(i, 0, n", SHOAL_ERROR_SYNTAX, "end where `)` is needed"},
        {"range(i, 0, n) out(x)", SHOAL_ERROR_SYNTAX, "need `,` at `out(x)`"},
        {"range(i, 0, n), status(n)", SHOAL_ERROR_SYNTAX, "at `status(n)`"},
        {"range(i, 0, n), on(cpu)", SHOAL_ERROR_SYNTAX, "in quotation marks"},
        {"range(i, 0, n), array(long, x)", SHOAL_ERROR_SYNTAX, "int64_t at `long, x)`"},
        {"range(i, 0, 1.5)", SHOAL_ERROR_SYNTAX, "a whole number"},
        {"range(i, 0, 9223372036854775808)", SHOAL_ERROR_SYNTAX, "a whole number"},
        {"range(i, 0, n < 2)", SHOAL_ERROR_SYNTAX, "one of + - * / % <<"},
        {"range(i, 0, 1 << 63)", SHOAL_ERROR_VALUE, "1 << 63, which has no value"},
        {"range(i, 0, 1 << -1)", SHOAL_ERROR_VALUE, "1 << -1"},
        {"range(i, 0, n * (1 << 62))", SHOAL_ERROR_VALUE, "has no value"},
        {"range(i, 0, n % 0)", SHOAL_ERROR_VALUE, "4 % 0"},
        {"range(i, 0, (-1 << 63) / -1)", SHOAL_ERROR_VALUE, "/ -1"},
        {"range(i, 0, half)", SHOAL_ERROR_VALUE, "`half` is 0.5"},
        {"range(i, 0, huge)", SHOAL_ERROR_VALUE, "`huge` is 18446744073709551615"},
        {"range(i, 0, m)", SHOAL_ERROR_ARGUMENT, "use `m`, but no argument"},
        {"range(i, 0, twice)", SHOAL_ERROR_ARGUMENT, "two arguments are named `twice`"},
        {"range(i, 0, absent)", SHOAL_ERROR_ARGUMENT, "`absent` is NULL"},
        {"range(i, 0, x)", SHOAL_ERROR_SHAPE, "`x` is used as one number"},
        {"range(i, 0, n), out(x, n + 1)", SHOAL_ERROR_SHAPE, "more elements than the 4"},
        {"range(i, 0, n), out(x, 1 << 32, 1 << 32)", SHOAL_ERROR_SHAPE, "more elements than the 4"},
        {"range(i, 0, n), out(x, -2, -4)", SHOAL_ERROR_LOOP, "negative"},
        {"range(i, 0, n), in(z)", SHOAL_ERROR_TYPE, "`z` needs a real type"},
        {"range(i, 0, n), first(n)", SHOAL_ERROR_TYPE, "needs an int64"},
        {"range(i, 0, n), array(float, x)", SHOAL_ERROR_TYPE, "`x` is host memory"},
        {"range(i, 0, n), in(x), out(x)", SHOAL_ERROR_LOOP, "`x` is listed twice"},
        {"range(i, 0, n), sum(x, 5)", SHOAL_ERROR_SHAPE, "more elements than the 4"},
        {"range(i, 0, n), collect(x, 5, n)", SHOAL_ERROR_SHAPE, "more elements than the 4"},
        {"range(i, 0, n), collect(x, 4, half)", SHOAL_ERROR_TYPE, "`half` needs an integer type"},
        {"range(i, 0, n), collect(x)", SHOAL_ERROR_SYNTAX, "need `,` at `)`"},
        {"in(x)", SHOAL_ERROR_LOOP, "no range"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++)
        assert_refused(run_on_samples(cases[k].clauses, "", NULL), cases[k].code, cases[k].words);

    char deep[200] = "range(i, 0, ";
    memset(deep + strlen(deep), '(', 100);
    assert_refused(run_on_samples(deep, "", NULL), SHOAL_ERROR_LIMIT, "nests more than 64");
    assert_refused(run_on_samples(NULL, "", NULL), SHOAL_ERROR_ARGUMENT, "clauses is NULL");
    assert_refused(shoal_run_loop("range(i, 0, 1)", "", NULL, 1, NULL, 0), SHOAL_ERROR_ARGUMENT, "arguments are NULL");
    assert_refused(shoal_run_loop("range(i, 0, 1)", "", NULL, 0, NULL, 2), SHOAL_ERROR_ARGUMENT, "options are 0 or");
}

TEST(bad_bodies_are_refused) {
    static const struct {
        const char *body, *shared;
        int code;
        const char *words;
    } cases[] = {
        {NULL, NULL, SHOAL_ERROR_ARGUMENT, "body is NULL"},
        {"\n/* x[i] = 1;", NULL, SHOAL_ERROR_SYNTAX, "line 2 of the body opens a comment"},
        {"", "char c = '1;", SHOAL_ERROR_SYNTAX, "line 1 of the shared source opens a quotation"},
        {"#if 0\n#endif", NULL, SHOAL_ERROR_SYNTAX, "this `#if`"},
        {"x[i] = 1; # 2", NULL, SHOAL_ERROR_SYNTAX, "a stray `#`"},
        {"", "#define TWICE(a) (2 * a)", SHOAL_ERROR_SYNTAX, "`TWICE` has parameters"},
        {"A",
         "#define A B B B B B B B B B B B B B\n#define B C C C C C C C C C C C C C\n#define C D D D D D D D D D D D D\n"
         "#define D E E E E E E E E E E E E E\n#define E F F F F F F F F F F F F F\n#define F G G G G G G G G G G G G",
         SHOAL_ERROR_LIMIT, "once its macros are expanded"},
        {"x[i = 1;", NULL, SHOAL_ERROR_SYNTAX, "has no match"},
        {"} {", NULL, SHOAL_ERROR_SYNTAX, "line 1 of the body has a `}` with no match"},
        {"", "void f(void) {", SHOAL_ERROR_SYNTAX, "the shared source has a `{` with no match"},
        {"shoal_emit(x);", NULL, SHOAL_ERROR_SYNTAX, "write `shoal_emit(list, value)`"},
        {"shoal_emit(x, 1);", NULL, SHOAL_ERROR_COMPILE, "emitted_x"},
        {"break;", NULL, SHOAL_ERROR_LOOP, "break"},
        {"x[i] = n;", NULL, SHOAL_ERROR_COMPILE, "add val(n)"},
        {"x[i] = 1 +;", NULL, SHOAL_ERROR_COMPILE, "cannot compile"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++)
        assert_refused(run_on_samples("range(i, 0, n), out(x)", cases[k].body, cases[k].shared), cases[k].code,
                       cases[k].words);
}

/* The host's compiler stops these in a shoal_for, and has not seen them here. */
TEST(inputs_cannot_be_written) {
    const char *const bodies[] = {"x[i] = 1;", "n = 1;", "i++;"};
    for (int k = 0; k < COUNT_OF(bodies); k++)
        assert_int_not_equal(run_on_samples("range(i, 0, n), in(x), val(n)", bodies[k], NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_text_follows_the_values_and_types_of_its_arguments),
        cmocka_unit_test(rows_may_change_length_between_calls),
        cmocka_unit_test(arrays_extremes_and_searches),
        cmocka_unit_test(bins_lists_and_variables_that_travel),
        cmocka_unit_test(atomics_and_random_numbers_need_no_header),
        cmocka_unit_test(comments_and_macros_mean_what_they_do_in_c),
        cmocka_unit_test(the_shared_source_is_part_of_the_loop),
        cmocka_unit_test(bounds_are_computed_as_in_c),
        cmocka_unit_test(subscripts_are_checked_on_request),
        cmocka_unit_test(threads_may_meet_a_new_loop_at_once),
        cmocka_unit_test(bad_clauses_are_refused),
        cmocka_unit_test(bad_bodies_are_refused),
        cmocka_unit_test(inputs_cannot_be_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
