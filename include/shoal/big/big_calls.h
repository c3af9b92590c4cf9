/* shoal/big.h's functions on values, for C++ and for devices. Not for direct use.

   Where SHOAL_BIG_WRAPPERS_ is written, shoal_number_ is the type, SHOAL_WRAPPER_(type, name) starts a function, and
   SHOAL_WRAPPED_(function, ...) calls the one on limbs. */

/* clang-format off */
#define SHOAL_BIG_WRAPPERS_ \
    SHOAL_WRAP_2_(VOID, set, TO_NUMBER, U64) \
    SHOAL_WRAP_2_(INT, compare, NUMBER, NUMBER) \
    SHOAL_WRAP_2_(INT, compare_limb, NUMBER, LIMB) \
    SHOAL_WRAP_1_(INT, bit_length, NUMBER) \
    SHOAL_WRAP_1_(INT, trailing_zeros, NUMBER) \
    SHOAL_WRAP_2_(INT, bit, NUMBER, INT) \
    SHOAL_WRAP_2_(NUMBER, shift_left, NUMBER, INT) \
    SHOAL_WRAP_2_(NUMBER, shift_right, NUMBER, INT) \
    SHOAL_WRAP_2_(NUMBER, add, NUMBER, NUMBER) \
    SHOAL_WRAP_2_(NUMBER, add_limb, NUMBER, LIMB) \
    SHOAL_WRAP_3_(NUMBER, add_carry, NUMBER, NUMBER, TO_LIMB) \
    SHOAL_WRAP_2_(NUMBER, subtract, NUMBER, NUMBER) \
    SHOAL_WRAP_2_(NUMBER, subtract_limb, NUMBER, LIMB) \
    SHOAL_WRAP_3_(NUMBER, subtract_borrow, NUMBER, NUMBER, TO_LIMB) \
    SHOAL_WRAP_2_(NUMBER, multiply, NUMBER, NUMBER) \
    SHOAL_WRAP_2_(NUMBER, multiply_limb, NUMBER, LIMB) \
    SHOAL_WRAP_3_(NUMBER, multiply_wide, NUMBER, NUMBER, TO_NUMBER) \
    SHOAL_WRAP_1_(NUMBER, square, NUMBER) \
    SHOAL_WRAP_2_(NUMBER, square_wide, NUMBER, TO_NUMBER) \
    SHOAL_WRAP_2_(NUMBER, divide, NUMBER, NUMBER) \
    SHOAL_WRAP_2_(NUMBER, divide_limb, NUMBER, LIMB) \
    SHOAL_WRAP_4_(NUMBER, divide_wide, NUMBER, NUMBER, NUMBER, TO_NUMBER) \
    SHOAL_WRAP_2_(NUMBER, remainder, NUMBER, NUMBER) \
    SHOAL_WRAP_2_(LIMB, remainder_limb, NUMBER, LIMB) \
    SHOAL_WRAP_2_(NUMBER, gcd, NUMBER, NUMBER) \
    SHOAL_WRAP_2_(NUMBER, inverse_mod, NUMBER, NUMBER) \
    SHOAL_WRAP_3_(NUMBER, add_mod, NUMBER, NUMBER, NUMBER) \
    SHOAL_WRAP_3_(NUMBER, subtract_mod, NUMBER, NUMBER, NUMBER) \
    SHOAL_WRAP_3_(NUMBER, multiply_mod, NUMBER, NUMBER, NUMBER) \
    SHOAL_WRAP_3_(NUMBER, power_mod, NUMBER, NUMBER, NUMBER) \
    SHOAL_WRAP_2_(NUMBER, to_montgomery, NUMBER, NUMBER) \
    SHOAL_WRAP_2_(NUMBER, from_montgomery, NUMBER, NUMBER) \
    SHOAL_WRAP_3_(NUMBER, montgomery_multiply, NUMBER, NUMBER, NUMBER) \
    SHOAL_WRAP_3_(NUMBER, montgomery_multiply_limb, NUMBER, LIMB, NUMBER) \
    SHOAL_WRAP_2_(NUMBER, montgomery_square, NUMBER, NUMBER) \
    SHOAL_WRAP_3_(NUMBER, montgomery_power, NUMBER, NUMBER, NUMBER) \
    SHOAL_WRAP_2_(INT, miller_rabin, NUMBER, NUMBER) \
    SHOAL_WRAP_1_(INT, is_probable_prime, NUMBER)

#define SHOAL_WRAP_1_(result, name, A) \
    SHOAL_WRAPPER_(SHOAL_KIND_##result##_, shoal_big_##name)(SHOAL_KIND_##A##_ a) { \
        SHOAL_RETURN_##result##_(shoal_limbs_##name##_, SHOAL_PASS_##A##_(a)); \
    }
#define SHOAL_WRAP_2_(result, name, A, B) \
    SHOAL_WRAPPER_(SHOAL_KIND_##result##_, shoal_big_##name)(SHOAL_KIND_##A##_ a, SHOAL_KIND_##B##_ b) { \
        SHOAL_RETURN_##result##_(shoal_limbs_##name##_, SHOAL_PASS_##A##_(a), SHOAL_PASS_##B##_(b)); \
    }
#define SHOAL_WRAP_3_(result, name, A, B, C) \
    SHOAL_WRAPPER_(SHOAL_KIND_##result##_, shoal_big_##name) \
    (SHOAL_KIND_##A##_ a, SHOAL_KIND_##B##_ b, SHOAL_KIND_##C##_ c) { \
        SHOAL_RETURN_##result##_(shoal_limbs_##name##_, SHOAL_PASS_##A##_(a), SHOAL_PASS_##B##_(b), \
                                 SHOAL_PASS_##C##_(c)); \
    }
#define SHOAL_WRAP_4_(result, name, A, B, C, D) \
    SHOAL_WRAPPER_(SHOAL_KIND_##result##_, shoal_big_##name) \
    (SHOAL_KIND_##A##_ a, SHOAL_KIND_##B##_ b, SHOAL_KIND_##C##_ c, SHOAL_KIND_##D##_ d) { \
        SHOAL_RETURN_##result##_(shoal_limbs_##name##_, SHOAL_PASS_##A##_(a), SHOAL_PASS_##B##_(b), \
                                 SHOAL_PASS_##C##_(c), SHOAL_PASS_##D##_(d)); \
    }

#define SHOAL_KIND_NUMBER_ shoal_number_
#define SHOAL_KIND_TO_NUMBER_ shoal_number_ *
#define SHOAL_KIND_LIMB_ uint32_t
#define SHOAL_KIND_TO_LIMB_ uint32_t *
#define SHOAL_KIND_INT_ int
#define SHOAL_KIND_U64_ uint64_t
#define SHOAL_KIND_VOID_ void

#define SHOAL_PASS_NUMBER_(x) x.limb
#define SHOAL_PASS_TO_NUMBER_(x) x->limb
#define SHOAL_PASS_LIMB_(x) x
#define SHOAL_PASS_TO_LIMB_(x) x
#define SHOAL_PASS_INT_(x) x
#define SHOAL_PASS_U64_(x) x

#define SHOAL_RETURN_NUMBER_(name, ...) shoal_number_ r; SHOAL_WRAPPED_(name, r.limb, __VA_ARGS__); return r
#define SHOAL_RETURN_LIMB_(name, ...) return SHOAL_WRAPPED_(name, __VA_ARGS__)
#define SHOAL_RETURN_INT_(name, ...) return SHOAL_WRAPPED_(name, __VA_ARGS__)
#define SHOAL_RETURN_VOID_(name, ...) SHOAL_WRAPPED_(name, __VA_ARGS__)
/* clang-format on */
