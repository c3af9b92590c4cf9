/* Lesson 4: one sum, by a formula, by a loop and by a group kernel. */
#include "lesson.h"

#include <shoal/kernel.h>

enum { N = 1000003, GROUPS = 500, GROUP_SIZE = 256 };

#define SOURCE(...) #__VA_ARGS__
/* clang-format off */
static const char SUMMING[] = SOURCE(
    SHOAL_KERNEL void add_up(const int64_t *x, int64_t n, int64_t *totals) {
        SHOAL_GROUP_MEMORY int64_t partial[SHOAL_GROUP_SIZE];
        const int me = shoal_thread_index();

        int64_t mine = 0;
        for (int64_t i = shoal_global_index(); i < n; i += shoal_global_count()) mine += x[i];
        partial[me] = mine;

        for (int half = SHOAL_GROUP_SIZE / 2; half > 0; half /= 2) {
            shoal_barrier();
            if (me < half) partial[me] += partial[me + half];
        }
        if (me == 0) totals[shoal_group_index()] = partial[0];
    }
);
/* clang-format on */

static int64_t by_formula(const shoal_array *x) {
    int64_t total;
    check(shoal_eval_read(&total, 1, "sum(x)", x));
    return total;
}

static int64_t by_loop(const shoal_array *x) {
    int64_t total = 0;
    shoal_for((range(i, 0, N), array(const int64_t, x), sum(total)), { total += x[i]; });
    return total;
}

static int64_t by_groups(const shoal_array *x) {
    shoal_kernel *kernel = shoal_kernel_create(SUMMING, "add_up", NULL, GROUP_SIZE, shoal_device_of(x));
    shoal_array *totals = shoal_empty(SHOAL_INT64, GROUPS), *result = shoal_empty(SHOAL_INT64, 1);
    const shoal_value all[] = {SHOAL_VALUE(x), SHOAL_VALUE(N), SHOAL_VALUE(totals)};
    const shoal_value rest[] = {SHOAL_VALUE(totals), SHOAL_VALUE(GROUPS), SHOAL_VALUE(result)};
    check(shoal_kernel_launch(kernel, GROUPS, 3, all));
    check(shoal_kernel_launch(kernel, 1, 3, rest));

    int64_t total;
    check(shoal_read(result, &total, 1));
    shoal_free(result);
    shoal_free(totals);
    shoal_kernel_free(kernel);
    return total;
}

static void report(const char *way, int64_t total, int64_t expected) {
    printf("%-13s %lld\n", way, (long long)total);
    if (total != expected) fail("that differs from plain C");
}

int main(void) {
    static int64_t numbers[N];
    int64_t expected = 0;
    for (int64_t i = 0; i < N; i++) {
        numbers[i] = i * i;
        expected += numbers[i];
    }
    shoal_array *x = shoal_from(numbers, N);
    check(!x);

    report("plain C", expected, expected);
    report("formula", by_formula(x), expected);
    report("loop", by_loop(x), expected);
    if (shoal_kernel_limits(shoal_device_of(x), NULL, NULL) == 0)
        report("group kernel", by_groups(x), expected);
    else
        printf("group kernel  skipped: it needs CUDA or OpenCL, and the device is %s\n", shoal_device_of(x));
    shoal_free(x);
    return 0;
}
