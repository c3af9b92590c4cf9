/* Lesson 8: five ways to add up numbers that nearly cancel. */
#include "lesson.h"

#include <shoal/big.h>

#define THIRD 100000
#define N 300000
#define PARTS 1024
#define CASES 3

static double forwards(const double *x) {
    double total = 0;
    for (int i = 0; i < N; i++) total += x[i];
    return total;
}

static double backwards(const double *x) {
    double total = 0;
    for (int i = N - 1; i >= 0; i--) total += x[i];
    return total;
}

static double by_formula(const char *formula, const double *numbers) {
    shoal_array *x = shoal_from(numbers, N);
    double total;
    check(shoal_eval_read(&total, 1, formula, x));
    shoal_free(x);
    return total;
}

static double by_sum(const double *x) { return by_formula("sum(x)", x); }
static double by_fsum(const double *x) { return by_formula("fsum(x)", x); }

static double by_double_double(const double *x) {
    shoal_dd parts[PARTS], total = {0, 0};
    shoal_for((range(p, 0, PARTS), in(x, N), out_as(shoal_dd, parts, PARTS)), {
        shoal_dd part = {0, 0};
        for (int64_t i = p; i < N; i += PARTS) part = shoal_dd_add(part, (shoal_dd){x[i], 0});
        parts[p] = part;
    });
    for (int p = 0; p < PARTS; p++) total = shoal_dd_add(total, parts[p]);
    return total.hi;
}

static double cases[CASES][N];

static void report(const char *way, double (*add_up)(const double *)) {
    double totals[CASES];
    for (int k = 0; k < CASES; k++) totals[k] = add_up(cases[k]);
    printf("%-14s %23.17g %23.17g %23.17g\n", way, totals[0], totals[1], totals[2]);
}

int main(void) {
    /* Large numbers, then 0.1 many times, then the large ones negated. The sum is 10000, to the nearest double. */
    const double sizes[CASES] = {1, 1e15, 1e30};
    for (int k = 0; k < CASES; k++)
        for (int i = 0; i < THIRD; i++) {
            cases[k][i] = sizes[k] / (i % 1000 + 1);
            cases[k][THIRD + i] = 0.1;
            cases[k][2 * THIRD + i] = -cases[k][i];
        }

    printf("%-14s %23g %23g %23g\n", "largest term", sizes[0], sizes[1], sizes[2]);
    report("C, forwards", forwards);
    report("C, backwards", backwards);
    report("sum", by_sum);
    report("double-double", by_double_double);
    report("fsum", by_fsum);
    return 0;
}
