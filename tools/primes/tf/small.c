#include "small.h"

#include <stdlib.h>
#include <string.h>

enum { PRIMALITY_ROUNDS = 30 };

/* Adds the multiples of a prime that no divisor so far has. */
static void multiply_in(divisors *all, const mpz_t prime) {
    if (mpz_sizeinbase(prime, 2) > MOST_BITS) return;
    const uint128 factor = get_wide(prime), most = (((uint128)1 << MOST_BITS) - 1) / factor;
    for (size_t k = all->count; k-- > 0;)
        if (all->list[k] <= most) all->list[all->count++] = all->list[k] * factor;
}

static int ascending(const void *a, const void *b) {
    const uint128 left = *(const uint128 *)a, right = *(const uint128 *)b;
    return (left > right) - (left < right);
}

bool small_divisors(uint32_t exponent, const uint128 *known, size_t count, divisors *all) {
    if (exponent > 2 * MOST_BITS) return false;
    all->list[0] = 1, all->count = 1;
    mpz_t rest, factor;
    mpz_inits(rest, factor, NULL);
    set_mersenne(rest, exponent);
    for (size_t k = 0; k < count; k++) {
        set_wide(factor, known[k]);
        if (!mpz_divisible_p(rest, factor) || !mpz_probab_prime_p(factor, PRIMALITY_ROUNDS)) continue;
        mpz_divexact(rest, rest, factor);
        multiply_in(all, factor);
    }
    const bool is_prime = mpz_probab_prime_p(rest, PRIMALITY_ROUNDS), is_split = is_prime || mpz_cmp_ui(rest, 1) == 0;
    if (is_prime) multiply_in(all, rest);
    mpz_clears(rest, factor, NULL);

    /* 1 is first, and the number itself is last if it is short enough. */
    qsort(all->list, all->count, sizeof *all->list, ascending);
    all->count -= is_split && exponent <= MOST_BITS ? 2 : 1;
    memmove(all->list, all->list + 1, all->count * sizeof *all->list);
    return is_split;
}
