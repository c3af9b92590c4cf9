#include "powers.h"

#include <stdlib.h>

#include "count.h"
#include "report.h"

static long double complex *make_table(long double complex logarithm, int64_t count, int64_t step, int64_t size) {
    long double complex *table = allocated(malloc((size_t)size * sizeof *table));
    for (int64_t i = 0; i < size; i++) table[i] = cexpl(logarithm * ((long double)(i * step) / (long double)count));
    return table;
}

powers powers_create(long double complex logarithm, int64_t count) {
    const int fine_bits = bit_length((uint64_t)count) / 2;
    const int64_t step = INT64_C(1) << fine_bits;
    return (powers){fine_bits, make_table(logarithm, count, 1, step),
                    make_table(logarithm, count, step, count / step + 1)};
}

void powers_free(powers *powers) {
    free(powers->fine);
    free(powers->coarse);
}
