/* One job over host memory, as a whole program would do it: host_loops KIND SIZE REPEATS.
   It prints the seconds for all repeats and for the first, the CPU seconds, a checksum and the last device. */
#include <math.h>
#include <shoal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "arithmetic.h"

static int64_t size;
static float *x, *y;

static double tiny(void) {
    double total = 0;
    shoal_for((range(i, 0, size), in(x, size), sum(total)), { total += x[i]; });
    return total;
}

static double plain(void) {
    double total = 0;
    for (int64_t i = 0; i < size; i++) total += x[i];
    __asm__ volatile("" ::: "memory"); /* so that repeats are not merged */
    return total;
}

static double saxpy(void) {
    shoal_for((range(i, 0, size), in(x, size), inout(y, size)), { y[i] += SAXPY_FACTOR * x[i]; });
    return y[size / 3] + y[size - 1];
}

static double transfers(void) {
    shoal_array *a = shoal_from(x, size), *b = shoal_from(y, size);
    if (!a || shoal_read(b, y, size)) abort();
    shoal_free(a);
    shoal_free(b);
    return y[size / 3];
}

static double mandelbrot(void) {
    const int64_t side = (int64_t)sqrt((double)size);
    const float step = MANDELBROT_STEP(side);
    float(*image)[side] = (float(*)[side])y;
    shoal_for((range(r, 0, side), range(c, 0, side), out(image, side, side), val(step), uses(escape)),
              { image[r][c] = (float)escape_time((int)r, (int)c, step); });
    return image[side / 3][side / 2] + image[side / 2][side / 9];
}

static double waves(void) {
    shoal_for((range(i, 0, size), in(x, size), out(y, size)), {
        float height = 0;
        for (int k = 1; k <= 16; k++) height += sinf((float)k * x[i]) * expf(-x[i] / (float)k);
        y[i] = height;
    });
    return roundf(100 * y[size / 3]);
}

static double search(void) {
    const uint64_t wanted = (uint64_t)size * (uint64_t)size * 0x9E3779B97F4A7C15u + (uint64_t)size;
    int64_t key;
    shoal_for((range(k, 0, 1LL << 50), val(wanted), first(key)), {
        if ((uint64_t)k * (uint64_t)k * 0x9E3779B97F4A7C15u + (uint64_t)k == wanted) break;
    });
    return (double)key;
}

static double grind(int64_t count, int64_t rounds) {
    int64_t odd = 0;
    shoal_for((range(i, 0, count), val(rounds), sum(odd)), {
        uint32_t state = (uint32_t)i;
        for (int64_t k = 0; k < rounds; k++) state = (state ^ state >> 13) * 0x5BD1E995u + 1;
        odd += state & 1;
    });
    return (double)odd;
}

static double many_chains(void) { return grind(size, 10000); }
static double few_chains(void) { return grind(64, size); }

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        double (*run)(void);
        int has_arrays;
    } jobs[] = {{"tiny", tiny, 1},
                {"plain", plain, 1},
                {"saxpy", saxpy, 1},
                {"transfers", transfers, 1},
                {"mandelbrot", mandelbrot, 1},
                {"waves", waves, 1},
                {"search", search, 0},
                {"many_chains", many_chains, 0},
                {"few_chains", few_chains, 0}};
    for (size_t k = 0; count == 4 && k < sizeof jobs / sizeof *jobs; k++) {
        if (strcmp(arguments[1], jobs[k].name) != 0) continue;
        size = strtoll(arguments[2], NULL, 10);
        const int64_t length = jobs[k].has_arrays ? size : 1;
        x = malloc((size_t)length * sizeof *x);
        y = malloc((size_t)length * sizeof *y);
        if (!x || !y) return 1;
        for (int64_t i = 0; i < length; i++) x[i] = y[i] = (float)(i & 1023) / 1024 + 0.25f;

        const double start = seconds(CLOCK_MONOTONIC), busy = seconds(CLOCK_PROCESS_CPUTIME_ID);
        const long repeats = strtol(arguments[3], NULL, 10);
        double checksum = jobs[k].run();
        const double first = seconds(CLOCK_MONOTONIC) - start;
        for (long repeat = 1; repeat < repeats; repeat++) checksum += jobs[k].run();
        printf("%.9f %.9f %.6f %.17g %s\n", seconds(CLOCK_MONOTONIC) - start, first,
               seconds(CLOCK_PROCESS_CPUTIME_ID) - busy, checksum, *shoal_last_device() ? shoal_last_device() : "none");
        return 0;
    }
    fputs("usage: host_loops KIND SIZE REPEATS\n", stderr);
    return 2;
}
