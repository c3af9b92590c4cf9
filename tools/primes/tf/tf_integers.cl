/* Powers of two modulo a candidate, by Montgomery's squaring. It needs no doubles, and is a second opinion on
   tf_doubles.cl. Residues are never converted: each squaring also divides by 2^96, and the plan allows for that. */
typedef uint32_t word;
typedef shoal_big96 residue;
typedef shoal_big96 modulus;

SHOAL_FUNCTION modulus modulus_of(candidate q, int shift) {
    const modulus made = {{(uint32_t)q.low, (uint32_t)(q.low >> 32), q.high}};
    return made;
}

SHOAL_FUNCTION residue first_residue(int power, modulus q, int shift) {
    const uint64_t x = (uint64_t)1 << power, low = (uint64_t)q.limb[1] << 32 | q.limb[0];
    residue made;
    shoal_big_set(&made, q.limb[2] || x < low ? x : x % low);
    return made;
}

SHOAL_FUNCTION residue squared(residue x, modulus q, bool doubles, int shift) {
    const residue square = shoal_big_montgomery_square(x, q);
    return doubles ? shoal_big_add_mod(square, square, q) : square;
}

SHOAL_FUNCTION bool is_one(residue x, modulus q, int shift) { return shoal_big_compare_limb(x, 1) == 0; }
