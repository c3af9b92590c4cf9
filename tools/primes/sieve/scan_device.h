/* What one thread of the device does: it searches a piece of n for one prime.

   p divides k*2^n-1 exactly when k is x = 2^-n mod p, and k*2^n+1 when k is p - x. So the next n halves x, and the cost
   does not depend on how many k there are.

   A Montgomery step halves x `bits` times at once: x' = (x + digit * p) / 2^bits, where digit = x * q mod 2^bits and
   q = -1/p. If a small k turns up i halvings into a step, then x was k * 2^i. That step's digit then has i trailing
   zeros; and the digit before, which is x / p to `bits` places, is below 2^(i + 1). A step whose two digits pass that
   test is suspect, and only there is each n tested. The filter misses nothing while k * 2^(bits - 1) < p.

   The steps are taken on x * q, whose low bits are the digit itself. That saves one product in three, and leaves
   Marsaglia's multiply-with-carry: digit and carry become digit * c + carry, where c = 2^-bits mod p. */
#ifndef PRIMES_SIEVE_SCAN_DEVICE_H
#define PRIMES_SIEVE_SCAN_DEVICE_H

#include <stdbool.h>

#include <shoal.h>
#include <shoal/big.h>

#include "tuning.h"

/* clang-format off */
SHOAL_SHARED(searching,
    /* Residues are sought for `sign`, and for twins their negatives for the other. */
    typedef struct hunt {
        uint64_t p;
        uint64_t lowest, spread; /* the k are lowest, lowest + 2 and so on to lowest + spread, modulo p */
        uint64_t single_k;       /* modulo p, if the residues have been divided by it; or 0 */
        uint32_t sign, capacity;
        uint32_t *tally;
        uint64_t *found;
    } hunt;

    /* The number digit + carry * 2^bits, and the digit of the step before. */
    typedef struct chain {
        uint64_t carry;
        uint32_t digit, before;
    } chain;

    /* Counts every hit, so that the host can tell when some did not fit. */
    static inline void test_residue(const hunt *hunt, uint64_t x, uint32_t n, uint32_t sign) {
        const uint64_t above = shoal_u64_subtract_mod(x, hunt->lowest, hunt->p);
        if (above > hunt->spread || (above & 1 && above + hunt->p > hunt->spread)) return;
        const uint32_t slot = shoal_atomic_add(hunt->tally, 1U);
        if (slot >= hunt->capacity) return;
        uint64_t *const entry = hunt->found + 4 * (uint64_t)slot;
        entry[0] = hunt->p;
        entry[1] = n;
        entry[2] = sign;
        entry[3] = hunt->single_k ? hunt->single_k : x;
    }

    static inline void test_each_n(const hunt *hunt, uint64_t x, uint32_t n, uint32_t end, int is_twin) {
        for (; n < end; n++, x = (x + (hunt->p & (0 - (x & 1)))) / 2) {
            test_residue(hunt, x, n, hunt->sign);
            if (is_twin) test_residue(hunt, hunt->p - x, n, 3 - hunt->sign);
        }
    }

    static inline uint32_t digit_mask(int bits) { return UINT32_MAX >> (32 - bits); }

    /* digit * factor + carry */
    static inline chain multiply_with_carry(uint32_t digit, uint64_t factor, uint64_t carry, int bits) {
        uint32_t low;
        const uint64_t high = shoal_u64_multiply_add_limb(factor, digit, carry, &low);
        const chain next = {bits == 32 ? high : high << (32 - bits) | low >> bits, low & digit_mask(bits), digit};
        return next;
    }

    /* d ^ -d has the bits above d's lowest one; and the digits of -x are the complements of x's. */
    static inline int is_suspect(chain at, int bits, int is_twin) {
        const uint32_t own = at.before & (at.digit ^ (0 - at.digit));
        const uint32_t other = (at.before ^ digit_mask(bits)) & (~at.digit ^ (at.digit + 1));
        return (own == 0) | (is_twin & (other == 0));
    }

    /* Takes a block of steps, and says whether any is suspect. Nearly all the time goes here. */
    static inline bool skim(chain *at, uint64_t c, int bits, int is_twin) {
        bool any = false;
        for (int step = 0; step < BLOCK_STEPS; step++) {
            any |= is_suspect(*at, bits, is_twin);
            *at = multiply_with_carry(at->digit, c, at->carry, bits);
        }
        return any;
    }

    /* Each call has constants of its own, and so is compiled for them. */
    static inline bool skim_any(chain *at, uint64_t c, int bits, int is_twin) {
        if (bits == 32) return is_twin ? skim(at, c, 32, 1) : skim(at, c, 32, 0);
        return is_twin ? skim(at, c, bits, 1) : skim(at, c, bits, 0);
    }

    /* `x` is in Montgomery's form. The chain starts a step early, to have a digit before its first. */
    static inline void filter(const hunt *hunt, uint64_t x, uint32_t n, uint32_t end, int bits, int is_twin) {
        const uint32_t stride = (uint32_t)bits;
        const uint32_t q = (uint32_t)(0 - shoal_u64_montgomery_inverse(hunt->p)) & digit_mask(bits);
        const uint64_t c = multiply_with_carry(q, hunt->p, 1, bits).carry, over_q = shoal_u64_montgomery_inverse(q);
        chain at = multiply_with_carry(q, shoal_u64_montgomery_reduce(x << bits, x >> (64 - bits), hunt->p), 0, bits);
        at = multiply_with_carry(at.digit, c, at.carry, bits);
        for (; n < end; n += BLOCK_STEPS * stride) {
            chain again = at;
            if (!skim_any(&at, c, bits, is_twin)) continue;
            for (uint32_t from = n; from < end && from < n + BLOCK_STEPS * stride; from += stride) {
                if (is_suspect(again, bits, is_twin))
                    test_each_n(hunt, (again.carry << bits | again.digit) * over_q, from,
                                from + stride < end ? from + stride : end, is_twin);
                again = multiply_with_carry(again.digit, c, again.carry, bits);
            }
        }
    }
);
/* clang-format on */

#endif
