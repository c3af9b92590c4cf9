/* Lesson 9: three jobs in the search for primes, with numbers of 64, 96 and 1024 bits. */
#include "lesson.h"

#include <shoal/big.h>
#include <string.h>

enum { ROOM = 100 };

/* Which primes p from 10^10 on divide some k * 2^n + 1 with a small k? For each p, only k = -1 / 2^n mod p will do. */
/* clang-format off */
SHOAL_SHARED(sieving,
    static uint64_t struck_k(uint64_t p, uint64_t n) { return p - shoal_u64_power_mod((p + 1) / 2, n, p); }
);
/* clang-format on */

static void sieve(void) {
    const int64_t low = 10000000000, n = 1000000;
    int64_t primes[ROOM], count = 0;
    shoal_for((range(p, low, low + 200000), val(n), uses(sieving), collect(primes, ROOM, count)), {
        if (shoal_u64_is_prime(p) && struck_k(p, n) < 13000000) shoal_emit(primes, p);
    });
    if (count > ROOM) fail("there are %lld factors, and room for %d", (long long)count, ROOM);
    for (int i = 0; i < count; i++)
        printf("%lld divides %lld*2^%lld+1\n", (long long)primes[i], (long long)struck_k(primes[i], n), (long long)n);
}

/* Every factor of 2^p - 1, for an odd prime p, is 2kp + 1 for some k. */
/* clang-format off */
SHOAL_SHARED(factoring,
    static shoal_big96 candidate(uint64_t k, uint32_t p) {
        shoal_big96 q;
        shoal_big_set(&q, 2 * k);
        return shoal_big_add_limb(shoal_big_multiply_limb(q, p), 1);
    }
);
/* clang-format on */

static void trial_factor(uint32_t p, int64_t low, int64_t high) {
    int64_t hit;
    shoal_for((range(k, low, high), val(p), uses(factoring), first(hit)), {
        const shoal_big96 two = {{2}}, exponent = {{p}};
        const shoal_big96 power = shoal_big_power_mod(two, exponent, candidate(k, p));
        if (shoal_big_compare_limb(power, 1) == 0) break;
    });
    if (hit == high) {
        printf("no candidate divides 2^%u-1\n", p);
        return;
    }
    const shoal_big96 factor = candidate(hit, p);
    char digits[40];
    check(shoal_big_to_text(factor, digits, sizeof digits));
    printf("%s, of %d bits, divides 2^%u-1\n", digits, shoal_big_bit_length(factor), p);
}

/* Tests the 100 odd numbers just below 2^1024. Each is a row of 32-bit limbs, the lowest first. */
static void test_batch(void) {
    enum { ROWS = 100, LIMBS = 1024 / 32 };
    uint32_t limbs[ROWS][LIMBS], two = 2;
    memset(limbs, 0xFF, sizeof limbs);
    for (int row = 0; row < ROWS; row++) limbs[row][0] -= 2 * row;

    shoal_array *numbers = shoal_from(&limbs[0][0], ROWS, LIMBS), *base = shoal_from(&two, 1);
    shoal_array *verdicts = shoal_batch_miller_rabin(numbers, base);
    int passed[ROWS];
    check(shoal_read(verdicts, passed, ROWS));
    for (int row = 0; row < ROWS; row++)
        if (passed[row]) printf("2^%d-%d is a probable prime\n", 32 * LIMBS, 2 * row + 1);
    shoal_free(verdicts);
    shoal_free(base);
    shoal_free(numbers);
}

int main(void) {
    sieve();
    trial_factor(332194417, 1755489100000, 1755489200000);
    test_batch();
    return 0;
}
