/* A user's own sum, as group kernels: the example of docs/kernels.md. */
#ifndef BENCH_SUMMING_H
#define BENCH_SUMMING_H

enum { SUMMING_THREADS = 512, SUMMING_GROUPS_A_PROCESSOR = 32 };

#define SOURCE(...) #__VA_ARGS__

/* clang-format off */
static const char SUMMING[] = SOURCE(
    SHOAL_KERNEL void sum_tiles(const float *restrict x, int64_t n, double *restrict sums) {
        const int tile = 16 * SHOAL_GROUP_SIZE;
        double total = 0;
        for (int64_t t = shoal_group_index(); t < n / tile; t += shoal_group_count()) {
            shoal_float32x4 v[4];
            SHOAL_UNROLL
            for (int k = 0; k < 4; k++)
                v[k] = shoal_load_vector(x + t * tile + 4 * (k * SHOAL_GROUP_SIZE + shoal_thread_index()));
            SHOAL_UNROLL
            for (int k = 0; k < 4; k++)
                total += ((double)v[k].lane[0] + v[k].lane[1]) + ((double)v[k].lane[2] + v[k].lane[3]);
        }
        for (int64_t i = n / tile * tile + shoal_global_index(); i < n; i += shoal_global_count()) total += x[i];
        total = shoal_group_sum(total);
        if (shoal_thread_index() == 0) sums[shoal_group_index()] = total;
    }

    SHOAL_KERNEL void sum_sums(const double *sums, int n, double *result) {
        double total = 0;
        for (int i = shoal_thread_index(); i < n; i += SHOAL_GROUP_SIZE) total += sums[i];
        total = shoal_group_sum(total);
        if (shoal_thread_index() == 0) *result = total;
    });
/* clang-format on */

#endif
