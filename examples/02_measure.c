/* Lesson 2: what starting, copying and computing cost on each device of this machine. */
#include "lesson.h"

static int64_t n = 4000000;
static float *x, *y;
static shoal_array *on_device;

static void copy_in(void) { check(shoal_write(on_device, x, n)); }
static void copy_out(void) { check(shoal_read(on_device, y, n)); }

/* From x to y, both in the host's memory, so the time includes any copying. */
static void compute(int64_t count, int steps) {
    shoal_for((range(i, 0, count), in(x, count), out(y, count), val(steps)), {
        float v = x[i];
        for (int step = 0; step < steps; step++) v = 3.9f * v * (1 - v);
        y[i] = v;
    });
}

static void one_number(void) { compute(1, 1); }
static void light(void) { compute(n, 1); }
static void medium(void) { compute(n, 10); }
static void heavy(void) { compute(n, 100); }

static void measure(void (*job)(void)) {
    printf(" %9.3f", best_time(job));
    fflush(stdout);
}

static void compare_with_plain_c(const char *device) {
    for (int64_t i = 0; i < n; i += 997) {
        float v = x[i];
        for (int step = 0; step < 100; step++) v = 3.9f * v * (1 - v);
        if (y[i] != v) fail("%s differs from plain C at element %lld", device, (long long)i);
    }
}

int main(int argc, char **argv) {
    if (argc > 2) fail("usage: %s [COUNT]", argv[0]);
    if (argc > 1) n = number("COUNT", argv[1], 1, 100000000);
    x = allocate(n, sizeof *x);
    y = allocate(n, sizeof *y);
    for (int64_t i = 0; i < n; i++) x[i] = (float)(i % 1000 + 1) / 1024;

    printf("milliseconds for %lld floats\n", (long long)n);
    puts("device     start-up  1 number   copy in  copy out    1 step  10 steps 100 steps");
    for (int index = 0;; index++) {
        const double start = milliseconds();
        int usable;
        const char *device = shoal_list_device(index, &usable, NULL); /* starts it */
        if (!device) break;
        if (!usable) continue;
        check(shoal_use(device));
        one_number();
        printf("%-9s %9.3f", device, milliseconds() - start);

        on_device = shoal_empty(SHOAL_FLOAT32, n);
        void (*const jobs[])(void) = {one_number, copy_in, copy_out, light, medium, heavy};
        for (size_t job = 0; job < sizeof jobs / sizeof *jobs; job++) measure(jobs[job]);
        putchar('\n');
        compare_with_plain_c(device);
        shoal_free(on_device);
    }
    free(y);
    free(x);
    return 0;
}
