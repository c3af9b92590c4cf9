/* Lesson 7: a radix sort that spans groups. Each pass counts, scans and scatters one hexadecimal digit. */
#include "lesson.h"

#include <shoal/kernel.h>
#include <string.h>

enum { GROUP_SIZE = 256 };

#define SOURCE(...) #__VA_ARGS__
/* clang-format off */
static const char SORTING[] = SOURCE(
    /* A thread has one key. Those past the end get the digit 16, which nothing counts. */
    SHOAL_KERNEL void count(const uint32_t *keys, int64_t n, int shift, int64_t *counts) {
        const int64_t i = shoal_global_index();
        const int digit = i < n ? keys[i] >> shift & 15 : 16;
        for (int d = 0; d < 16; d++) {
            const int total = shoal_group_sum(digit == d ? 1 : 0);
            if (shoal_thread_index() == 0) counts[d * shoal_group_count() + shoal_group_index()] = total;
        }
    }

    SHOAL_KERNEL void scatter(const uint32_t *keys, int64_t n, int shift, const int64_t *starts, uint32_t *sorted) {
        const int64_t i = shoal_global_index();
        const int digit = i < n ? keys[i] >> shift & 15 : 16;
        for (int d = 0; d < 16; d++) {
            const int ahead = shoal_group_exclusive_scan(digit == d ? 1 : 0);
            if (digit == d) sorted[starts[d * shoal_group_count() + shoal_group_index()] + ahead] = keys[i];
        }
    }
);
/* clang-format on */

static void radix_sort(shoal_array *keys) {
    const int64_t n = shoal_count(keys), groups = (n + GROUP_SIZE - 1) / GROUP_SIZE;
    shoal_kernel *count = shoal_kernel_create(SORTING, "count", NULL, GROUP_SIZE, shoal_device_of(keys));
    shoal_kernel *scatter = shoal_kernel_create(SORTING, "scatter", NULL, GROUP_SIZE, shoal_device_of(keys));
    shoal_array *counts = shoal_empty(SHOAL_INT64, 16 * groups), *starts = shoal_empty(SHOAL_INT64, 16 * groups);
    shoal_array *spare = shoal_empty(SHOAL_UINT32, n);

    /* The keys go to and fro between two arrays. Eight passes leave them in the first. */
    shoal_value from = SHOAL_VALUE(keys), to = SHOAL_VALUE(spare);
    for (int shift = 0; shift < 32; shift += 4) {
        const shoal_value counting[] = {from, SHOAL_VALUE(n), SHOAL_VALUE(shift), SHOAL_VALUE(counts)};
        const shoal_value moving[] = {from, SHOAL_VALUE(n), SHOAL_VALUE(shift), SHOAL_VALUE(starts), to};
        check(shoal_kernel_launch(count, groups, 4, counting));
        check(shoal_eval_into(starts, "cumsum(counts) - counts", counts));
        check(shoal_kernel_launch(scatter, groups, 5, moving));
        const shoal_value emptied = from;
        from = to;
        to = emptied;
    }
    shoal_free(spare);
    shoal_free(starts);
    shoal_free(counts);
    shoal_kernel_free(scatter);
    shoal_kernel_free(count);
}

static int compare(const void *a, const void *b) {
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void report(const char *way, const uint32_t *sorted, const uint32_t *expected, int64_t n) {
    printf("%-14s first %u, middle %u, last %u\n", way, sorted[0], sorted[n / 2], sorted[n - 1]);
    if (memcmp(sorted, expected, n * sizeof *sorted) != 0) fail("that differs from qsort");
}

int main(int argc, char **argv) {
    if (argc > 2) fail("usage: %s [COUNT]", argv[0]);
    const int64_t n = argc > 1 ? number("COUNT", argv[1], 1, 100000000) : 10000;
    uint32_t *numbers = allocate(n, sizeof *numbers), *sorted = allocate(n, sizeof *sorted);
    for (uint32_t i = 0; i < n; i++) numbers[i] = (i + 1) * (i + 1) * 2654435761u;
    shoal_array *keys = shoal_from(numbers, n);
    qsort(numbers, n, sizeof *numbers, compare);

    check(shoal_eval_read(sorted, n, "sort(keys)", keys));
    report("formula", sorted, numbers, n);
    if (shoal_kernel_limits(shoal_device_of(keys), NULL, NULL) == 0) {
        radix_sort(keys);
        check(shoal_read(keys, sorted, n));
        report("group kernels", sorted, numbers, n);
    } else {
        printf("group kernels  skipped: they need CUDA or OpenCL, and the device is %s\n", shoal_device_of(keys));
    }
    shoal_free(keys);
    free(sorted);
    free(numbers);
    return 0;
}
