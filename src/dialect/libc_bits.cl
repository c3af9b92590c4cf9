/* gcc's built-ins that count and move bits. */
#if defined(CUDA)
INLINE i32 c_popcountll(u64 x) { return __popcll(x); }
INLINE i32 c_popcount(u32 x) { return __popc(x); }
INLINE i32 c_clzll(u64 x) { return __clzll(x); }
INLINE i32 c_clz(u32 x) { return __clz(x); }
#elif defined(OPENCL)
INLINE i32 c_popcountll(u64 x) { return popcount(x); }
INLINE i32 c_popcount(u32 x) { return popcount(x); }
INLINE i32 c_clzll(u64 x) { return clz(x); }
INLINE i32 c_clz(u32 x) { return clz(x); }
#else
INLINE i32 c_popcountll(u64 x) { return __builtin_popcountll(x); }
INLINE i32 c_popcount(u32 x) { return __builtin_popcount(x); }
INLINE i32 c_clzll(u64 x) { return __builtin_clzll(x); }
INLINE i32 c_clz(u32 x) { return __builtin_clz(x); }
#endif
INLINE i32 c_ctzll(u64 x) { return 63 - c_clzll(x & -x); }
INLINE i32 c_ctz(u32 x) { return 31 - c_clz(x & -x); }
INLINE i32 c_popcountl(c_unsigned_long x) { return c_popcountll(x); }
INLINE i32 c_clzl(c_unsigned_long x) { return c_clzll(x) - (64 - 8 * sizeof x); }
INLINE i32 c_ctzl(c_unsigned_long x) { return c_ctzll(x); }
INLINE i32 c_ffs(i32 x) { return x ? c_ctz(x) + 1 : 0; }
INLINE i32 c_ffsll(i64 x) { return x ? c_ctzll(x) + 1 : 0; }
INLINE i32 c_ffsl(c_long x) { return c_ffsll(x); }
INLINE i32 c_parity(u32 x) { return c_popcount(x) & 1; }
INLINE i32 c_parityll(u64 x) { return c_popcountll(x) & 1; }
INLINE i32 c_parityl(c_unsigned_long x) { return c_parityll(x); }
INLINE i32 c_clrsb(i32 x) { return c_clz((u32)(x ^ x >> 31) << 1 | 1); }
INLINE i32 c_clrsbll(i64 x) { return c_clzll((u64)(x ^ x >> 63) << 1 | 1); }
INLINE i32 c_clrsbl(c_long x) { return c_clrsbll(x) - (64 - 8 * sizeof x); }
INLINE u16 c_bswap16(u16 x) { return (u16)(x << 8 | x >> 8); }
INLINE u32 c_bswap32(u32 x) { return x << 24 | (x & 0xFF00) << 8 | (x >> 8 & 0xFF00) | x >> 24; }
INLINE u64 c_bswap64(u64 x) { return (u64)c_bswap32((u32)x) << 32 | c_bswap32((u32)(x >> 32)); }
