/* The twins of shoal/big/big_product.h for NVIDIA's cards. They work on tiles of TILE limbs, which stay in registers.
   big_ptx.c writes these functions on tiles, where W is 2^(32 TILE) and `inverse` is -1 / m[0] mod 2^32:

   product(low, high, a, b)                high * W + low = a * b
   add_product(low, high, a, b)            the same, plus what `low` and `high` each held
   square(low, high, a)                    high * W + low = a * a
   reduce(r, q, a, m, inverse)             r = (a + q * m) / W, for the q that makes that whole
   montgomery(r, q, a, b, m, inverse)      the same for a * b, and it returns the limb above r */
#define SHOAL_TILE_(name, ...) JOIN(shoal_tile_##name##_, TILE)(__VA_ARGS__)

#if TILE == n
SHOAL_DEFINE_(void, multiply_wide, u32 *low, const u32 *a, const u32 *b, u32 *high) {
    SHOAL_TILE_(product, low, high, a, b);
}

SHOAL_DEFINE_(void, square_wide, u32 *low, const u32 *a, u32 *high) { SHOAL_TILE_(square, low, high, a); }

SHOAL_DEFINE_(void, montgomery_multiply, u32 *r, const u32 *a, const u32 *b, const u32 *m) {
    u32 sum[n], q[n];
    const u32 carry = SHOAL_TILE_(montgomery, sum, q, a, b, m, 0 - shoal_limb_inverse_(m[0]));
    SHOAL_DO_(reduce_once, r, sum, carry, m);
}

/* On a few limbs a square's further additions cost more than its fewer products save. On an H100, squares and products
   a second: 5.3e11 and 6.1e11 at 64 bits, 2.05e11 and 2.14e11 at 128, 6.5e10 and 5.8e10 at 256. */
SHOAL_DEFINE_(void, montgomery_square, u32 *r, const u32 *a, const u32 *m) {
    if (n <= 4) {
        SHOAL_DO_(montgomery_multiply, r, a, a, m);
        return;
    }
    u32 low[n], high[n], q[n];
    SHOAL_TILE_(square, low, high, a);
    SHOAL_TILE_(reduce, low, q, low, m, 0 - shoal_limb_inverse_(m[0]));
    const u32 carry = SHOAL_DO_(sum, low, low, high);
    SHOAL_DO_(reduce_once, r, low, carry, m);
}
#else
/* Wider numbers lie in memory, and are multiplied as if tiles were digits. Zeros pad them to whole tiles. */
#define SHOAL_PADDED_ ((n + TILE - 1) / TILE * TILE)
#define SHOAL_IN_TILE_(k) \
    UNROLL                \
    for (int k = 0; k < TILE; k++)
#define SHOAL_EACH_TILE_(at, first) ROLLED for (int at = (first); at < SHOAL_PADDED_; at += TILE)

/* Only the last tile can be short, and the compiler drops the test for the limbs that it has too. */
SHOAL_SMALL_(void, take_tile, u32 *tile, const u32 *a, int at) {
    SHOAL_IN_TILE_(k) tile[k] = k < TILE - (SHOAL_PADDED_ - n) || at + k < n ? a[at + k] : 0;
}

/* Adds `factor` times the tiles of a from limb `first` on, and `carry`, to the same places of `sum`. */
SHOAL_SMALL_(void, add_tile_row, u32 *sum, u32 *carry, const u32 *a, int first, const u32 *factor) {
    SHOAL_EACH_TILE_(at, first) {
        u32 tile[TILE], low[TILE];
        SHOAL_DO_(take_tile, tile, a, at);
        SHOAL_IN_TILE_(k) low[k] = sum[at + k];
        SHOAL_TILE_(add_product, low, carry, tile, factor);
        SHOAL_IN_TILE_(k) sum[at + k] = low[k];
    }
}

/* With `above_diagonal`, only the tiles of a above each of b take part. */
SHOAL_SMALL_(void, tiled_product, u32 *whole, const u32 *a, const u32 *b, int above_diagonal) {
    SHOAL_EACH_TILE_(at, 0) SHOAL_IN_TILE_(k) whole[at + k] = 0;
    SHOAL_EACH_TILE_(at, 0) {
        u32 factor[TILE], carry[TILE] = {0};
        SHOAL_DO_(take_tile, factor, b, at);
        SHOAL_DO_(add_tile_row, whole + at, carry, a, above_diagonal ? at + TILE : 0, factor);
        SHOAL_IN_TILE_(k) whole[SHOAL_PADDED_ + at + k] = carry[k];
    }
}

SHOAL_SMALL_(void, tiled_square, u32 *whole, const u32 *a) {
    SHOAL_DO_(tiled_product, whole, a, a, 1);
    u64 sum = 0;
    SHOAL_EACH_TILE_(at, 0) {
        u32 tile[TILE], square[2 * TILE];
        SHOAL_DO_(take_tile, tile, a, at);
        SHOAL_TILE_(square, square, square + TILE, tile);
        UNROLL
        for (int k = 0; k < 2 * TILE; k++) {
            sum = (sum >> 32) + square[k] + whole[2 * at + k] + whole[2 * at + k];
            whole[2 * at + k] = (u32)sum;
        }
    }
}

/* The product starts as many limbs into `whole` as the padding has, so that whole tiles can be cleared. */
SHOAL_SMALL_(void, tiled_reduce, u32 *r, u32 *whole, const u32 *m) {
    const u32 inverse = 0 - shoal_limb_inverse_(m[0]);
    for (int i = 0; i < SHOAL_PADDED_ - n; i++) whole[i] = 0;
    u64 sum = 0;
    SHOAL_EACH_TILE_(at, 0) {
        u32 tile[TILE], q[TILE], carry[TILE];
        SHOAL_DO_(take_tile, tile, m, 0);
        SHOAL_IN_TILE_(k) carry[k] = whole[at + k];
        SHOAL_TILE_(reduce, carry, q, carry, tile, inverse);
        SHOAL_DO_(add_tile_row, whole + at, carry, m, TILE, q);
        SHOAL_IN_TILE_(k) {
            sum = (sum >> 32) + carry[k] + whole[SHOAL_PADDED_ + at + k];
            whole[SHOAL_PADDED_ + at + k] = (u32)sum;
        }
    }
    SHOAL_DO_(reduce_once, r, whole + SHOAL_PADDED_, n < SHOAL_PADDED_ ? whole[SHOAL_PADDED_ + n] : (u32)(sum >> 32),
              m);
}

SHOAL_DEFINE_(void, multiply_wide, u32 *low, const u32 *a, const u32 *b, u32 *high) {
    u32 whole[2 * SHOAL_PADDED_];
    SHOAL_DO_(tiled_product, whole, a, b, 0);
    SHOAL_DO_(load, low, whole);
    SHOAL_DO_(load, high, whole + n);
}

SHOAL_DEFINE_(void, square_wide, u32 *low, const u32 *a, u32 *high) {
    u32 whole[2 * SHOAL_PADDED_];
    SHOAL_DO_(tiled_square, whole, a);
    SHOAL_DO_(load, low, whole);
    SHOAL_DO_(load, high, whole + n);
}

SHOAL_DEFINE_(void, montgomery_multiply, u32 *r, const u32 *a, const u32 *b, const u32 *m) {
    u32 whole[3 * SHOAL_PADDED_ - n];
    SHOAL_DO_(tiled_product, whole + SHOAL_PADDED_ - n, a, b, 0);
    SHOAL_DO_(tiled_reduce, r, whole, m);
}

SHOAL_DEFINE_(void, montgomery_square, u32 *r, const u32 *a, const u32 *m) {
    u32 whole[3 * SHOAL_PADDED_ - n];
    SHOAL_DO_(tiled_square, whole + SHOAL_PADDED_ - n, a);
    SHOAL_DO_(tiled_reduce, r, whole, m);
}
#endif
