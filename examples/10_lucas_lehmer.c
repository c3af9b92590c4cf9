/* Lesson 10: the Lucas-Lehmer test of 2^p - 1, squaring by a weighted FFT. */
#include "lesson.h"

#include <math.h>

/* A number modulo 2^p - 1 is held in n words, and word j starts at bit ceil(p j / n). */
static int64_t p = 4423, n = 2;
static int64_t start(int64_t j) { return (p * j + n - 1) / n; }
static int bits(int64_t j) { return (int)(start(j + 1) - start(j)); }

static shoal_array *x, *y, *base, *weight, *worst;

static void set_up(void) {
    double *bases = allocate(n, sizeof *bases), *weights = allocate(n, sizeof *weights);
    for (int64_t j = 0; j < n; j++) {
        bases[j] = ldexp(1, bits(j));
        weights[j] = exp2((double)(start(j) * n - p * j) / (double)n);
    }
    base = shoal_from(bases, n);
    weight = shoal_from(weights, n);
    x = shoal_eval("4.0 * (arange(n) == 0)", n);
    y = shoal_empty(SHOAL_FLOAT64, n);
    worst = shoal_eval("zeros(1)");
    check(!base || !weight || !x || !y || !worst);
    free(weights);
    free(bases);
}

/* x = x * x - 2. Above 2^49 a double is too coarse to show its round-off, so that counts as the worst there is. */
static void step(void) {
    check(shoal_eval_into(y, "fft.irfft(fft.rfft(x * weight)**2, n) / weight", x, weight, n));
    check(shoal_eval_into(worst, "maximum(worst, max(where(abs(y) < 2**49, abs(y - rint(y)), 0.5)))", worst, y));
    check(shoal_eval_into(x, "rint(y) - 2 * (arange(n) == 0)", y, n));
    for (int64_t left = 49; left > 0; left -= p / n)
        check(shoal_eval_into(x, "carry = rint(x / base); x - carry * base + roll(carry, 1)", x, base));
}

static double round_off(void) {
    double error;
    check(shoal_read(worst, &error, 1));
    if (error >= 0.4) fail("the round-off reached 0.4, so the answer could be wrong: use more words");
    return error;
}

/* Finishes the carries in plain C, and says whether x is 0. If not, its low 64 bits let others check the run. */
static void give_verdict(void) {
    int64_t *words = allocate(n, sizeof *words), carry = 0;
    check(shoal_read(x, words, n));
    do {
        for (int64_t j = 0; j < n; j++) {
            const int64_t size = (int64_t)1 << bits(j), value = words[j] + carry;
            words[j] = value & (size - 1);
            carry = (value - words[j]) / size;
        }
    } while (carry);

    uint64_t low = 0;
    int64_t ones = 0;
    for (int64_t j = 0; j < n; j++) {
        if (start(j) < 64) low |= (uint64_t)words[j] << start(j);
        ones += __builtin_popcountll(words[j]);
    }
    if (ones == 0 || ones == p) /* p ones are 2^p - 1, which is 0 too */
        printf("2^%lld-1 is prime\n", (long long)p);
    else
        printf("2^%lld-1 is not prime: the residue ends in %016llX\n", (long long)p, (unsigned long long)low);
    free(words);
}

int main(int argc, char **argv) {
    if (argc > 3) fail("usage: %s [EXPONENT [WORDS]]", argv[0]);
    if (argc > 1) p = number("EXPONENT", argv[1], 3, 10000000);
    while (p > 18 * n) n *= 2;
    if (argc > 2) n = number("WORDS", argv[2], p / 32 + 2, p);
    printf("%lld words of %.1f bits\n", (long long)n, (double)p / (double)n);

    set_up();
    for (int64_t done = 1; done <= p - 2; done++) {
        step();
        if (done % 100 == 0) round_off();
    }
    printf("the worst round-off was %.1e\n", round_off());
    give_verdict();

    shoal_free(worst);
    shoal_free(weight);
    shoal_free(base);
    shoal_free(y);
    shoal_free(x);
    return 0;
}
