/* Runs a loop of what differs on Windows, on the device named and as plain C, and prints any difference. */
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <shoal.h>
#include <stdio.h>
#include <string.h>

/* clang-format off */
SHOAL_SHARED(windows,
    typedef struct sample { char tag; long whole; double real; unsigned long bits; } sample;
    enum { FACTS = 16 };
    static void describe(sample of, int64_t *facts) {
        assert(of.tag == 's');
        const float narrow = (float)of.real;
        facts[0] = sizeof(long) + 10 * sizeof 1L + 100 * sizeof(sample) + 10000 * offsetof(sample, bits);
        facts[1] = (of.bits * 2654435761UL) >> 1;
        facts[2] = (of.whole + 0U + 1L) >> 8;
        facts[3] = ULONG_MAX + of.bits;
        facts[4] = labs(of.whole) + __builtin_clzl(of.bits | 1);
        facts[5] = (sizeof(char) - 2) >> 20;
        facts[6] = (strlen("a") - 2) >> 20;
        facts[7] = !!isnan(of.real) + 2 * !!isnan(narrow);
        facts[8] = !!isinf(of.real) + 2 * !!isinf(narrow);
        facts[9] = !!isfinite(narrow) + 2 * !!isnormal(narrow);
        facts[10] = !!signbit(of.real);
        facts[11] = fpclassify(of.real);
        facts[12] = fpclassify(narrow);
        facts[13] = of.real + 0x1p-60 == of.real;
        facts[14] = (0x80000000L + of.whole) >> 4;
        facts[15] = of.whole / 3;
    });
/* clang-format on */

int main(int count, char **arguments) {
    enum { SAMPLES = 7 };
    sample samples[SAMPLES] = {
        {'s', 5, 1, 7},           {'s', -5, -0.0, 4000000000}, {'s', LONG_MAX, 1e300, 1},  {'s', -1, 1e-40, 0},
        {'s', 0, NAN, ULONG_MAX}, {'s', 9, -INFINITY, 99},     {'s', -LONG_MAX, 1e-310, 3}};
    int64_t found[SAMPLES][FACTS], wanted[FACTS];
    long total = 0;
    int status = 0;
    if (count != 2 || shoal_use(arguments[1])) return puts(shoal_error()), 1;
    for (int round = 0; round < 2 && !status; round++) {
        samples[3].tag = round ? 'x' : 's';
        shoal_for((range(i, 0, SAMPLES), in_as(sample, samples, SAMPLES), out(found, SAMPLES, FACTS), sum(total),
                   uses(windows), status(status)),
                  {
                      describe(samples[i], found[i]);
                      total += samples[i].whole % 10;
                  });
        for (int k = 0; k < SAMPLES && !status; k++) {
            describe(samples[k], wanted);
            for (int j = 0; j < FACTS; j++)
                if (found[k][j] != wanted[j])
                    printf("fact %d of sample %d is %lld, not %lld\n", j, k, found[k][j], wanted[j]);
        }
        if (!status) printf("%ld on %s\n", total, shoal_last_device());
    }
    puts(shoal_error());
    return 0;
}
