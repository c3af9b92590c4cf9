/* The data and the arithmetic that shoal and its compiled peers have in common. inputs.py and jobs.py state them
 * independently. */
#ifndef BENCH_ARITHMETIC_H
#define BENCH_ARITHMETIC_H

/* Element `i` of an operand. Cubing permutes the residues of this prime, and the period gives sums a closed form. */
#define PERIOD 10007u
#define RESIDUE(i, seed) (((unsigned)((i) % PERIOD) * 7919u + 1009u * (unsigned)(seed)) % PERIOD)
#define LEVEL(i, seed) (RESIDUE(i, seed) * RESIDUE(i, seed) % PERIOD * RESIDUE(i, seed) % PERIOD)
#define REAL_AT(i, seed) ((float)(LEVEL(i, seed) + 1) * 0.0001f)
#define SHORT_AT(i, seed) ((short)((int)LEVEL(i, seed) * 6 - 28000))
#define SIGNED_AT(i, seed) ((float)((int)LEVEL(i, seed) - 5000) * 0.0002f)
#define BYTE_AT(i, seed) ((unsigned char)LEVEL(i, seed))

#define SAXPY_FACTOR 0.3f
#define BLEND(centre, up, down, left, right) (0.5f * (centre) + 0.125f * ((up) + (down) + (left) + (right)))
#define BIN_COUNT 256
#define BIN_OF(real) ((int)((real)*255))
#define MANDELBROT_STEP(width) (2.5f / (float)(width))
#define NEXT_STATE(state, first, second, third, k) (((state) * (second) + (third) + (k) * (first)) % 65521)
#define VALUE_OF(state) ((state) % 251)
#define HIDDEN_KEY(side) (int)(side)-3, (int)(side) / 2, (int)(side) / 3

#if defined __CUDACC__
#define SHARED(name, ...) __host__ __device__ __VA_ARGS__
#elif defined SHOAL_SHARED
#define SHARED(name, ...) SHOAL_SHARED(name, __VA_ARGS__);
#else
#define SHARED(name, ...) __VA_ARGS__
#endif

/* clang-format off */
/* Keys are a shuffle of distinct numbers that are spread over all of int32, so their sorted order is known. Seed 2
   gives the value beside each. `count` is a multiple of 2^bits. */
SHARED(keys,
    static inline int key_at(long long i, long long count, int bits, int seed) {
        const long long mask = (1LL << bits) - 1, spread = (1LL << 32) / count;
        long long low = i & mask;
        for (int round = 0; round < 3; round++) {
            low = (low * 0x2C1B3C6D + 12345) & mask;
            low ^= low >> (bits / 2 + 1);
        }
        const long long rank = low * (count >> bits) + (i >> bits);
        if (seed == 2) return (int)((rank ^ 0x2AAAAAAA) & 0x7FFFFFFF);
        return (int)(rank * spread + rank * 40503 % 65521 % spread - (1LL << 31));
    }
)

SHARED(escape,
    static inline int escape_time(int row, int column, float step) {
        const float real = (float)column * step - 2.0f, imaginary = (float)row * step - 1.25f;
        float x = 0, y = 0;
        int count = 0;
        for (; count < 256 && x * x + y * y <= 4.0f; count++) {
            const float next = x * x - y * y + real;
            y = 2.0f * x * y + imaginary;
            x = next;
        }
        return count;
    }
)

SHARED(generator,
    static inline void generate(int values[16], int first, int second, int third) {
        int state = first;
        for (int k = 0; k < 16; k++) {
            state = NEXT_STATE(state, first, second, third, k);
            values[k] = VALUE_OF(state);
        }
    }
)

SHARED(matcher,
    static inline int matches(const int *wanted, int first, int second, int third) {
        int values[16];
        generate(values, first, second, third);
        for (int k = 0; k < 16; k++)
            if (values[k] != wanted[k]) return 0;
        return 1;
    }
)
/* clang-format on */

#endif
