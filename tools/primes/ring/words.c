#include "words.h"

_Static_assert(GMP_NUMB_BITS == 64, "limbs are taken to have 64 bits");

/* Gives the words' widths in turn, with no division for each. */
typedef struct widths {
    int64_t narrow, surplus, length;
    int64_t lead; /* how far the next word starts past its share of the bits, times `length` */
} widths;

static widths widths_of(const weighting *of) {
    return (widths){of->bits / of->length, of->bits % of->length, of->length, 0};
}

static int next_width(widths *of) {
    const int is_wide = of->lead < of->surplus;
    of->lead += (is_wide ? of->length : 0) - of->surplus;
    return (int)of->narrow + is_wide;
}

static int64_t bits_at(const mp_limb_t *limbs, int64_t size, int64_t start, int count) {
    const int64_t at = start / 64;
    const mp_limb_t low = at < size ? limbs[at] : 0, high = at + 1 < size ? limbs[at + 1] : 0;
    const mp_limb_t window = low >> start % 64 | high << 1 << (63 - start % 64);
    return (int64_t)(window & ((UINT64_C(1) << count) - 1));
}

void words_from_number(const weighting *of, const mpz_t number, int32_t *words) {
    const mp_limb_t *limbs = mpz_limbs_read(number);
    const int64_t size = (int64_t)mpz_size(number), sign = mpz_sgn(number);
    widths widths = widths_of(of);
    int64_t start = 0, carry = 0;
    for (int64_t j = 0; j < of->length; j++) {
        const int width = next_width(&widths);
        const int64_t word = bits_at(limbs, size, start, width) + carry, base = INT64_C(1) << width;
        carry = j + 1 < of->length && 2 * word >= base;
        words[j] = (int32_t)(sign * (word - carry * base));
        start += width;
    }
}

void words_to_number(const weighting *of, const int32_t *words, mpz_t number) {
    mp_limb_t *limbs = mpz_limbs_write(number, of->bits / 64 + 1), limb = 0;
    widths widths = widths_of(of);
    int64_t carry = 0;
    int filled = 0;
    for (int64_t j = 0; j < of->length; j++) {
        const int width = next_width(&widths);
        carry += words[j];
        const mp_limb_t digit = (mp_limb_t)carry & ((UINT64_C(1) << width) - 1);
        carry >>= width;
        limb |= digit << filled;
        filled += width;
        if (filled < 64) continue;
        *limbs++ = limb;
        filled -= 64;
        limb = digit >> (width - filled);
    }
    *limbs = limb;
    mpz_limbs_finish(number, of->bits / 64 + 1);

    mpz_t top;
    mpz_init_set_si(top, carry);
    mpz_mul_2exp(top, top, (mp_bitcnt_t)of->bits);
    mpz_add(number, number, top);
    mpz_clear(top);
}
