/* Loops that break a rule are errors on every device. Loops that a device cannot keep are refused by name. */
#include "loops.h"

static int cells[100], unlisted = 3, total, rc;
static double real;
static int64_t found, found_too;

#define BREAKS_RULE(words, clauses, ...)                         \
    shoal_for((SHOAL_UNPACK_ clauses, status(rc)), __VA_ARGS__); \
    assert_refused(rc, SHOAL_ERROR_LOOP, words)

/* Serial can run any C, so there the loop must work. */
#define IS_REFUSED(words, clauses, ...)                                                             \
    cells[1] = 0;                                                                                   \
    shoal_for((range(i, 0, 9), inout(cells, 100), SHOAL_UNPACK_ clauses, status(rc)), __VA_ARGS__); \
    if (device_is("serial"))                                                                        \
        assert_ok(rc);                                                                              \
    else                                                                                            \
        assert_refused(rc, SHOAL_ERROR_COMPILE, words);                                             \
    assert_int_equal(cells[1] != 0, device_is("serial"))

/* clang-format off */
SHOAL_SHARED(changing, static int counter = 1;);
SHOAL_SHARED(awkward,
    static inline int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
    static inline int twice(int n) { return 2 * n; }
    static inline int scaled(int n) { return unlisted * n; }
);
static int hidden(int n) { return n + 1; }
typedef int hidden_type;

TEST(jumps_out_of_the_body) {
    BREAKS_RULE("add first()", (range(i, 0, 9), out(cells, 100)), { cells[i] = 5; if (i == 3) break; });
    BREAKS_RULE("cannot `return`", (range(i, 0, 9)), { if (i == 3) return; });
    BREAKS_RULE("`goto after` leaves", (range(i, 0, 9)), { if (i == 3) goto after; });
after:
    assert_int_equal(cells[0], 0);
    assert_non_null(strstr(shoal_error(), "loop_refusal_suite.c:"));
}

TEST(misused_first) {
    BREAKS_RULE("no other output", (range(i, 0, 9), out(cells, 100), first(found)), { break; });
    BREAKS_RULE("no other output", (range(i, 0, 9), sum(total), first(found)), { break; });
    BREAKS_RULE("2 variables for 1 ranges", (range(i, 0, 9), first(found, found_too)), { break; });
    BREAKS_RULE("just `break`", (range(i, 0, 9), first(found)), { found = i; break; });
}

TEST(misused_sums) {
    BREAKS_RULE("`total` is a sum", (range(i, 0, 9), sum(total)), { total = total + 1; });
    BREAKS_RULE("`total` is a sum", (range(i, 0, 9), sum(total)), { total *= 2; });
    BREAKS_RULE("`total` is a sum", (range(i, 0, 9), sum(total)), { total += total; });
    BREAKS_RULE("`total` is a sum", (range(i, 0, 9), sum(total), out(cells, 100)), { cells[total++] = 1; });
    BREAKS_RULE("`total` is a sum", (range(i, 0, 9), sum(total)), { if (total > 3) continue; });
    assert_int_equal(total, 0);
}

TEST(misused_extremes) {
    BREAKS_RULE("is a minimum", (range(i, 0, 9), minimum(real)), { real = (double)i; });
    BREAKS_RULE("is a minimum", (range(i, 0, 9), minimum(real)), { if (i > real) real = (double)i; });
    BREAKS_RULE("is a minimum", (range(i, 0, 9), minimum(real)), { real = fmax(real, (double)i); });
    BREAKS_RULE("is a maximum", (range(i, 0, 9), maximum(total)), { total = total < i ? total : (int)i; });
    BREAKS_RULE("is a maximum", (range(i, 0, 9), maximum(total)), { if (i > total) total = 7; });
    BREAKS_RULE("is a maximum", (range(i, 0, 9), maximum(real)), { if (fabs(i - 4.0) > fabs(real)) real = i - 4.0; });
    BREAKS_RULE("is a maximum", (range(i, 0, 9), maximum(total), out(cells, 100)), { if (i > total) { total = (int)i; cells[i] = 1; } });
    BREAKS_RULE("is a maximum", (range(i, 0, 9), maximum(total), minimum(real)),
                { if (i > total) total = (int)i; else if (i < real) real = (double)i; });
}

TEST(bad_bounds_and_extents) {
    const int i = 5;
    const size_t none = 0;
    int table[4][6] = {{0}};
    const int *shifted = cells + 1, *missing = NULL;
    BREAKS_RULE("names `i`", (range(i, 0, 9), range(j, 0, i)), {});
    BREAKS_RULE("unsigned subtraction", (range(k, 0, none - 1)), {});
    BREAKS_RULE("not a whole number", (range(k, 0, 2.5)), {});
    BREAKS_RULE("more than INT64_MAX", (range(k, -5, INT64_MAX)), {});
    BREAKS_RULE("more than INT64_MAX", (range(j, 0, 1LL << 32), range(k, 0, 1LL << 32)), {});
    BREAKS_RULE("negative", (range(k, 0, 1), in(cells, -1)), {});
    BREAKS_RULE("inner extent of 5, but its C type has 6", (range(k, 0, 1), in(table, 4, 5)), {});
    BREAKS_RULE("overlap", (range(k, 0, 1), in(shifted, 9), out(cells, 9)), {});
    BREAKS_RULE("sizeof", (range(k, 0, 1), out(cells, 9)), { cells[k] = sizeof(cells); });
    BREAKS_RULE("`counter` in a SHOAL_SHARED block is not const", (range(k, 0, 1), uses(changing), sum(total)), { total += counter; });
    shoal_for((range(k, 0, 1), in(missing, 3), status(rc)), {});
    assert_refused(rc, SHOAL_ERROR_ARGUMENT, "`missing` is NULL");
    shoal_for((range(k, 0, 1), on("abacus"), status(rc)), {});
    assert_refused(rc, SHOAL_ERROR_DEVICE, "unknown device 'abacus'");
}

TEST(mismatched_arrays) {
    shoal_array *a = shoal_empty(SHOAL_FLOAT32, 6), *b = shoal_empty(SHOAL_FLOAT32, 6), *none = shoal_empty(SHOAL_FLOAT32, -1);
    shoal_for((range(i, 0, 6), array(float, none), status(rc)), { none[i] = 0; });
    assert_refused(rc, SHOAL_ERROR_ARGUMENT, "negative extent");
    shoal_for((range(i, 0, 6), array(double, a), status(rc)), { a[i] = 0; });
    assert_refused(rc, SHOAL_ERROR_TYPE, "`a` holds float32, but is listed as float64");
    shoal_for((range(i, 0, 6), array(float, a, 2), status(rc)), { a[i][0] = 0; });
    assert_refused(rc, SHOAL_ERROR_SHAPE, "listed with rank 2");
    shoal_for((range(i, 0, 6), array_as(double, a), status(rc)), { a[i] = 0; });
    assert_refused(rc, SHOAL_ERROR_SHAPE, "its last axis must hold one double, of 8 bytes");
    assert_ok(shoal_move(b, device_is("cpu") ? "serial" : "cpu"));
    shoal_for((range(i, 0, 6), array(float, a), array(float, b), status(rc)), { a[i] = b[i]; });
    assert_refused(rc, SHOAL_ERROR_DEVICE, "shoal_move");
    shoal_free(a);
    shoal_free(b);
}

TEST(names_that_a_device_cannot_see) {
    const int others[2] = {1, 2};
    IS_REFUSED("`unlisted` is not listed: add val(unlisted)", (uses(awkward)), { cells[i] = unlisted; });
    IS_REFUSED("add in(others, count)", (uses(awkward)), { cells[i] = others[i % 2]; });
    IS_REFUSED("the function `hidden`", (uses(awkward)), { cells[i] = hidden(1); });
    IS_REFUSED("the type `hidden_type`", (uses(awkward)), { hidden_type one = 1; cells[i] = one; });
    IS_REFUSED("the type `hidden_type`", (uses(awkward)), { const hidden_type *one = &cells[99]; cells[i] = !!one; });
    IS_REFUSED("the type `hidden_type`", (val_as(hidden_type, unlisted)), { cells[i] = 1; });
}

TEST(the_cure_follows_the_use) {
    struct { int n, *p; } whole = {1, &unlisted}, *part = &whole;
    int k, table[1][1] = {{1}};
    IS_REFUSED("`k` is not listed, and the body assigns it", (uses(awkward)), { for (k = 0; k < 2; k++) cells[i]++; });
    IS_REFUSED("add sum(total)", (uses(awkward)), { cells[i] = 1; total += 2; });
    IS_REFUSED("add in(table, rows, columns)", (uses(awkward)), { cells[i] = table[0][0]; });
    IS_REFUSED("add out(table, rows, columns)", (uses(awkward)), { cells[i] = table[0][0] = 1; });
    IS_REFUSED("in((part->p), count)", (val((part->n))), { cells[i] = part->n * part->p[0]; });
    IS_REFUSED("val((whole.n)), or the whole struct", (uses(awkward)), { cells[i] = whole.n; });
    IS_REFUSED("use shoal_random_double", (uses(awkward)), { cells[i] = rand() | 1; });
    IS_REFUSED("block uses `unlisted`", (uses(awkward)), { cells[i] = scaled(1); });
    BREAKS_RULE("count instead", (range(i, 0, 9), maximum(total)), { if (i == 3) total = 1; });
    BREAKS_RULE("table[bin][bin] += value", (range(i, 0, 9), sum(table, 1, 1)), { (void)table[0]; });
    BREAKS_RULE("list it with out()", (range(i, 0, 1), in((part->p), 1)), { part->p[i] = 1; });
    BREAKS_RULE("`whole.n` is listed as read-only", (range(i, 0, 1), val((whole.n))), { whole.n++; });
    BREAKS_RULE("`part->p` is listed as read-only", (range(i, 0, 1), in((part->p), 1)), { ++part->p[i]; });
    int *inside = &whole.n;
    BREAKS_RULE("`part->n` overlaps `inside`", (range(i, 0, 1), val((part->n)), out(inside, 1)), { inside[i] = part->n; });
    BREAKS_RULE("listed twice", (range(i, 0, 1), in((part->p), 1), out((part->p), 1)), {});
    BREAKS_RULE("is not a name or a member", (range(i, 0, 9), val((*part->p))), {});
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
    BREAKS_RULE("declares its own `whole`", (range(i, 0, 9), val((whole.n))), { struct { int n; } whole = {2}; (void)whole.n; });
#pragma GCC diagnostic pop
}

SHOAL_SHARED(copying, static inline int copy(const int *from, int to[1]) { return *to = *from; });

TEST(read_only_members_reach_no_pointer_that_can_write) {
    int one = 1;
    struct { int n, *p; } whole = {1, &one};
    IS_REFUSED("add const", (in((whole.p), 1)), { int *row = whole.p + i / 9; cells[i] = *row = 1; });
    IS_REFUSED("add const", (in((whole.p), 1)), { int *row; row = (&whole.p[0]); cells[i] = *row = 1; });
    IS_REFUSED("add const", (in((whole.p), 1)), { cells[i] = 1; memcpy(whole.p, &cells[i], sizeof(int)); });
    IS_REFUSED("pass a copy", (val((whole.n)), uses(copying)), { cells[i] = 1; copy(&cells[i], &whole.n); });
    shoal_for((range(i, 0, 9), out(cells, 100), in((whole.p), 1), val((whole.n)), uses(copying)), {
        const int *row = whole.p;
        int *own = cells + *whole.p * i, spare;
        memcpy(&spare, whole.p, sizeof spare);
        *own = *row + copy(&whole.n, &spare) + copy(whole.p, &spare);
    });
    assert_computed(cells[8] == 3);
}

TEST(c_that_no_device_keeps) {
    IS_REFUSED("recursion", (uses(awkward)), { cells[i] = factorial(3); });
    IS_REFUSED("function pointer", (uses(awkward)), { int (*f)(int) = twice; cells[i] = f(1); });
    IS_REFUSED("long double", (uses(awkward)), { long double x = 2; cells[i] = (int)x; });
    IS_REFUSED("long double", (uses(awkward)), { cells[i] = (int)(i * 1.5L); });
    IS_REFUSED("bit-field", (uses(awkward)), { struct { int low : 3; } b = {1}; cells[i] = b.low; });
    IS_REFUSED("variable-length array", (uses(awkward)), { int room[i + 1]; room[0] = 1; cells[i] = room[0]; });
    IS_REFUSED("static variable", (uses(awkward)), { static int calls; cells[i] = ++calls; });
    IS_REFUSED("_Generic", (uses(awkward)), { cells[i] = _Generic(i, long long: 1, default: 2); });
    IS_REFUSED("an integer sum is given a floating-point value", (sum(total)), { cells[i] = 1; total += i * 0.5; });
}
/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jumps_out_of_the_body),
        cmocka_unit_test(misused_first),
        cmocka_unit_test(misused_sums),
        cmocka_unit_test(misused_extremes),
        cmocka_unit_test(bad_bounds_and_extents),
        cmocka_unit_test(mismatched_arrays),
        cmocka_unit_test(names_that_a_device_cannot_see),
        cmocka_unit_test(the_cure_follows_the_use),
        cmocka_unit_test(read_only_members_reach_no_pointer_that_can_write),
        cmocka_unit_test(c_that_no_device_keeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
