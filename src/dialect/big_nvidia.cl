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
#define SHOAL_EACH_COLUMN_(place) ROLLED for (int place = 0; place < 2 * SHOAL_PADDED_; place += TILE)

/* Only the last tile can be short, and the compiler drops the test for the limbs that it has too. */
SHOAL_SMALL_(void, take_tile, u32 *tile, const u32 *a, int at) {
    SHOAL_IN_TILE_(k) tile[k] = k < TILE - (SHOAL_PADDED_ - n) || at + k < n ? a[at + k] : 0;
}

/* A column of the product is summed in registers, and stored once, since every store goes through to the L2 cache.
   A column is two tiles and one limb. */
#define SHOAL_COLUMN_ (2 * TILE + 1)

SHOAL_SMALL_(void, add_above, u32 *column, const u32 *tile) {
    u64 sum = 0;
    SHOAL_IN_TILE_(k) column[TILE + k] = (u32)(sum = (sum >> 32) + column[TILE + k] + tile[k]);
    column[2 * TILE] += (u32)(sum >> 32);
}

/* Adds the products of the tiles whose places add up to `place`, for those of a that lie below limb `end`. */
SHOAL_SMALL_(void, add_column, u32 *column, int place, const u32 *a, int is_padded, int end, const u32 *b) {
    ROLLED
    for (int at = place < SHOAL_PADDED_ ? 0 : place - SHOAL_PADDED_ + TILE; at < end && at < SHOAL_PADDED_;
         at += TILE) {
        u32 left[TILE], right[TILE], high[TILE] = {0};
        if (is_padded)
            SHOAL_IN_TILE_(k) left[k] = a[at + k];
        else
            SHOAL_DO_(take_tile, left, a, at);
        SHOAL_DO_(take_tile, right, b, place - at);
        SHOAL_TILE_(add_product, column, high, left, right);
        SHOAL_DO_(add_above, column, high);
    }
}

SHOAL_SMALL_(void, next_column, u32 *column) {
    UNROLL
    for (int k = 0; k < SHOAL_COLUMN_; k++) column[k] = k <= TILE ? column[TILE + k] : 0;
}

SHOAL_SMALL_(void, tiled_product, u32 *whole, const u32 *a, const u32 *b) {
    u32 column[SHOAL_COLUMN_] = {0};
    SHOAL_EACH_COLUMN_(place) {
        SHOAL_DO_(add_column, column, place, a, 0, place + TILE, b);
        SHOAL_IN_TILE_(k) whole[place + k] = column[k];
        SHOAL_DO_(next_column, column);
    }
}

/* Each product of two different tiles is made once and doubled. A tile's own square spans two columns. */
SHOAL_SMALL_(void, tiled_square, u32 *whole, const u32 *a) {
    u32 column[SHOAL_COLUMN_] = {0}, waiting[TILE];
    u64 sum = 0;
    SHOAL_EACH_COLUMN_(place) {
        SHOAL_DO_(add_column, column, place, a, 0, place / 2, a);
        u32 own[TILE];
        if (place % (2 * TILE)) {
            SHOAL_IN_TILE_(k) own[k] = waiting[k];
        } else {
            u32 tile[TILE];
            SHOAL_DO_(take_tile, tile, a, place / 2);
            SHOAL_TILE_(square, own, waiting, tile);
        }
        SHOAL_IN_TILE_(k) whole[place + k] = (u32)(sum = (sum >> 32) + own[k] + column[k] + column[k]);
        SHOAL_DO_(next_column, column);
    }
}

/* As reduce_once, with half the stores. The top limbs nearly always decide. */
SHOAL_SMALL_(void, reduce_in_one_pass, u32 *r, const u32 *a, u32 carry, const u32 *m) {
    int top = n - 1;
    ROLLED
    while (top && a[top] == m[top]) top--;
    const u32 mask = carry || a[top] >= m[top] ? ~0u : 0;
    u64 rest = 0;
    SHOAL_UNROLL_
    for (int i = 0; i < n; i++) r[i] = (u32)(rest = (u64)a[i] - (m[i] & mask) - (rest >> 63));
}

/* The product starts as many limbs into `whole` as the padding has, so that whole tiles can be cleared. The multiplier
   of m takes the place of the tiles that it clears. */
SHOAL_SMALL_(void, tiled_reduce, u32 *r, u32 *whole, const u32 *m) {
    const u32 inverse = 0 - shoal_limb_inverse_(m[0]);
    for (int i = 0; i < SHOAL_PADDED_ - n; i++) whole[i] = 0;
    u32 column[SHOAL_COLUMN_] = {0};
    SHOAL_EACH_COLUMN_(place) {
        SHOAL_DO_(add_column, column, place, whole, 1, place, m);
        u64 sum = 0;
        UNROLL
        for (int k = 0; k < SHOAL_COLUMN_; k++)
            column[k] = (u32)(sum = (sum >> 32) + column[k] + (k < TILE ? whole[place + k] : 0));
        if (place < SHOAL_PADDED_) {
            u32 tile[TILE], high[TILE];
            SHOAL_DO_(take_tile, tile, m, 0);
            SHOAL_TILE_(reduce, high, column, column, tile, inverse);
            SHOAL_DO_(add_above, column, high);
        }
        SHOAL_IN_TILE_(k) whole[place + k] = column[k];
        SHOAL_DO_(next_column, column);
    }
    SHOAL_DO_(reduce_in_one_pass, r, whole + SHOAL_PADDED_, n < SHOAL_PADDED_ ? whole[SHOAL_PADDED_ + n] : column[0],
              m);
}

SHOAL_DEFINE_(void, multiply_wide, u32 *low, const u32 *a, const u32 *b, u32 *high) {
    u32 whole[2 * SHOAL_PADDED_];
    SHOAL_DO_(tiled_product, whole, a, b);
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
    SHOAL_DO_(tiled_product, whole + SHOAL_PADDED_ - n, a, b);
    SHOAL_DO_(tiled_reduce, r, whole, m);
}

SHOAL_DEFINE_(void, montgomery_square, u32 *r, const u32 *a, const u32 *m) {
    u32 whole[3 * SHOAL_PADDED_ - n];
    SHOAL_DO_(tiled_square, whole + SHOAL_PADDED_ - n, a);
    SHOAL_DO_(tiled_reduce, r, whole, m);
}
#endif
