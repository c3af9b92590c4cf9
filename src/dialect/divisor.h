/* Division by a number that is known at launch, as a multiplication (Granlund and Montgomery's method).
   Both the host and kernels compile this file. */
#ifndef DIALECT_DIVISOR_H
#define DIALECT_DIVISOR_H

/* With shift = ceil(log2(value)), magic is the fraction 2^shift / value - 1 in 64 bits, rounded down. */
typedef struct divisor {
    int64_t value, magic, shift;
} divisor;

#ifndef KERNEL
divisor divisor_of(int64_t value);
#elif defined(CPU)
INLINE i64 divide_i64(i64 n, divisor d) { return n / d.value; }
#else
/* For n >= 0; the narrow one needs a divisor below 2^31. */
INLINE i64 divide_i64(i64 n, divisor d) {
    return (i64)((multiply_high_u64((u64)n, (u64)d.magic + 1) + (u64)n) >> d.shift);
}
INLINE i32 divide_i32(i32 n, divisor d) {
    return (i32)((multiply_high_u32((u32)n, (u32)((u64)d.magic >> 32) + 1) + (u32)n) >> (u32)d.shift);
}
#endif

#endif
