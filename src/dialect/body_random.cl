/* The twins of shoal/body.h's random numbers. */
INLINE u64 c_shoal_random(u64 seed, u64 counter) {
    u32 a = (u32)counter, b = (u32)(counter >> 32), c = 0, d = 0, left_key = (u32)seed, right_key = (u32)(seed >> 32);
    UNROLL
    for (int round = 0; round < 10; round++, left_key += 0x9E3779B9u, right_key += 0xBB67AE85u) {
        const u64 first = (u64)a * 0xD2511F53u, second = (u64)c * 0xCD9E8D57u;
        a = (u32)(second >> 32) ^ b ^ left_key;
        b = (u32)second;
        c = (u32)(first >> 32) ^ d ^ right_key;
        d = (u32)first;
    }
    return (u64)b << 32 | a;
}
INLINE f32 c_shoal_random_float(u64 seed, u64 counter) {
    return (f32)(i32)(c_shoal_random(seed, counter) >> 40) * 0x1p-24f;
}
#if HAS_DOUBLES
INLINE f64 c_shoal_random_double(u64 seed, u64 counter) {
    return (f64)(i64)(c_shoal_random(seed, counter) >> 11) * 0x1p-53;
}
#endif
