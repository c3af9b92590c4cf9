/* Candidates and their sieve, in the C that both loops and group kernels take.

   A search covers the candidates q = first + 2p * offset, for offsets below 2^39. Those whose offsets are equal modulo
   CLASSES form a class, and a tile is a run of one class, with a bit for each. */
enum { CLASSES = 4 * 3 * 5 * 7 * 11 };

/* A number of up to 96 bits. */
typedef struct {
    uint64_t low;
    uint32_t high;
} candidate;

SHOAL_FUNCTION candidate advanced(candidate q, uint64_t step, uint32_t times) {
    const uint64_t bottom = (uint64_t)(uint32_t)step * times + (uint32_t)q.low;
    const uint64_t top = (step >> 32) * times + (q.low >> 32 | (uint64_t)q.high << 32) + (bottom >> 32);
    const candidate sum = {top << 32 | (uint32_t)bottom, (uint32_t)(top >> 32)};
    return sum;
}

SHOAL_FUNCTION uint32_t candidate_modulo(candidate q, uint32_t divisor) {
    return (uint32_t)((((uint64_t)q.high << 32 | q.low >> 32) % divisor << 32 | (uint32_t)q.low) % divisor);
}

/* Whether the class of q can hold a factor. One is 1 or 7 modulo 8; and 3, 5, 7 and 11 divide no 2^p - 1 with a prime
   p, but for those that they equal. */
SHOAL_FUNCTION bool is_open_class(candidate q) {
    const uint32_t rest = candidate_modulo(q, 2 * CLASSES);
    return (rest % 8 == 1 || rest % 8 == 7) && rest % 3 && rest % 5 && rest % 7 && rest % 11;
}

SHOAL_FUNCTION uint32_t inverse_modulo(uint32_t value, uint32_t prime) {
    int32_t inverse = 1, before = 0;
    for (uint32_t larger = prime; value > 1;) {
        const uint32_t rest = larger % value;
        const int32_t next = before - (int32_t)(larger / value) * inverse;
        larger = value, value = rest, before = inverse, inverse = next;
    }
    return inverse < 0 ? prime + inverse : inverse;
}

SHOAL_FUNCTION bool is_small_factor(uint32_t prime, uint32_t exponent) {
    if (prime / 2 % exponent) return false;
    uint64_t power = 1;
    for (uint64_t square = 2; exponent; exponent /= 2, square = square * square % prime)
        if (exponent & 1) power = power * square % prime;
    return power == 1;
}

/* Where a prime below 2^23 strikes. In the tile that starts at an offset, it first divides the candidate of bit
   (a + b * offset) mod prime. To spare each tile a division, `phase` is (a + 1/2) / prime in 32 bits and the slope is
   b / prime in 64, so that the modulo is the wrapping of a fraction. Their rounding moves the bit by less than
   2^23 * (2^-31 + 2^39 * 2^-64) < 1/2, which the 1/2 absorbs. */
typedef struct {
    uint32_t prime, phase, slope_low, slope_high;
} striker;

/* A prime that divides 2^p - 1 strikes nothing. So the sieve removes no factor, prime or not, however deep it is. */
SHOAL_FUNCTION striker striker_of(uint32_t prime, uint32_t exponent, candidate first) {
    const striker idle = {1u << 26, 1u << 31, 0, 0};
    if (prime == exponent || is_small_factor(prime, exponent)) return idle;
    const uint64_t step = 2 * (uint64_t)exponent % prime;
    const uint64_t back = prime - inverse_modulo((uint32_t)(step * CLASSES % prime), prime);
    const uint64_t a = back * candidate_modulo(first, prime) % prime, b = back * step % prime;
    const striker made = {prime, (uint32_t)(((2 * a + 1) << 31) / prime), (uint32_t)(((b << 32) % prime << 32) / prime),
                          (uint32_t)((b << 32) / prime)};
    return made;
}

SHOAL_FUNCTION void write_striker(SHOAL_GLOBAL uint32_t *row, uint32_t prime, uint32_t exponent, uint64_t first_low,
                                  uint32_t first_high) {
    const candidate first = {first_low, first_high};
    const striker made = striker_of(prime, exponent, first);
    row[0] = made.prime, row[1] = made.phase, row[2] = made.slope_low, row[3] = made.slope_high;
}

SHOAL_FUNCTION uint32_t first_strike(striker by, uint64_t offset) {
    const uint32_t low = (uint32_t)offset, high = (uint32_t)(offset >> 32);
    const uint32_t fraction = (uint32_t)(((uint64_t)by.slope_low * low + ((uint64_t)by.phase << 32)) >> 32) +
                              by.slope_high * low + by.slope_low * high;
    return (uint32_t)((uint64_t)fraction * by.prime >> 32);
}

/* Bit j of a tile stands for the candidate first + j * step, whose offset is offset + j * CLASSES. */
typedef struct {
    candidate first;
    uint64_t step, offset;
    uint32_t length; /* 0 if there is nothing to search */
} tile;

/* A search of `count` candidates is cut into rows, and each row has a tile of `row_length` bits for every class. */
SHOAL_FUNCTION tile tile_at(uint32_t index, uint32_t exponent, candidate origin, uint64_t count, uint32_t row_length) {
    const uint32_t column = index % CLASSES, skipped = index / CLASSES * row_length;
    const uint64_t step = 2 * (uint64_t)exponent, offset = (uint64_t)skipped * CLASSES + column;
    const candidate first = advanced(advanced(origin, step, column), step * CLASSES, skipped);
    const uint64_t left = offset < count && is_open_class(first) ? (count - offset + CLASSES - 1) / CLASSES : 0;
    const tile made = {first, step * CLASSES, offset, left < row_length ? (uint32_t)left : row_length};
    return made;
}

/* A word of a tile that nothing has struck yet. */
SHOAL_FUNCTION uint32_t fresh_word(uint32_t index, uint32_t length) {
    return index < length / 32 ? ~0u : (1u << length % 32) - 1;
}
