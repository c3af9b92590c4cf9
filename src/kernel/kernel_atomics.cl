/* Atomic updates of global and local memory, for group kernels. Each returns the value that it found. */
#define SHOAL_ATOMIC_(space, T, name, native, Native) \
    SHOAL_OVERLOAD_ T shoal_atomic_##name(space T *at, T value) { return (T)native((space Native *)at, (Native)value); }
#define SHOAL_ATOMIC_SWAP_(space, T, native, Native)                                    \
    SHOAL_OVERLOAD_ T shoal_atomic_compare_exchange(space T *at, T expected, T value) { \
        return (T)native((space Native *)at, (Native)expected, (Native)value);          \
    }
#define SHOAL_ATOMIC_SUB_(space, T) \
    SHOAL_OVERLOAD_ T shoal_atomic_sub(space T *at, T value) { return shoal_atomic_add(at, -value); }

/* On NVIDIA's cards a volatile access is a relaxed atomic one, and far cheaper than an update. */
#if HAS_PTX
#define SHOAL_ATOMIC_ACCESS_(space, T)                                                   \
    SHOAL_OVERLOAD_ T shoal_atomic_load(space T *at) { return *(volatile space T *)at; } \
    SHOAL_OVERLOAD_ void shoal_atomic_store(space T *at, T value) { *(volatile space T *)at = value; }
#else
#define SHOAL_ATOMIC_ACCESS_(space, T)                                                     \
    SHOAL_OVERLOAD_ T shoal_atomic_load(space T *at) { return shoal_atomic_or(at, (T)0); } \
    SHOAL_OVERLOAD_ void shoal_atomic_store(space T *at, T value) { shoal_atomic_exchange(at, value); }
#endif

#if CUDA
/* CUDA has signed 64-bit forms only where the sign matters. */
#define SHOAL_ATOMICS_(T, Bits)                    \
    SHOAL_ATOMIC_(, T, add, atomicAdd, Bits)       \
    SHOAL_ATOMIC_SUB_(, T)                         \
    SHOAL_ATOMIC_(, T, exchange, atomicExch, Bits) \
    SHOAL_ATOMIC_SWAP_(, T, atomicCAS, Bits)       \
    SHOAL_ATOMIC_(, T, min, atomicMin, T)          \
    SHOAL_ATOMIC_(, T, max, atomicMax, T)          \
    SHOAL_ATOMIC_(, T, and, atomicAnd, Bits)       \
    SHOAL_ATOMIC_(, T, or, atomicOr, Bits)         \
    SHOAL_ATOMIC_(, T, xor, atomicXor, Bits)       \
    SHOAL_ATOMIC_ACCESS_(, T)
SHOAL_ATOMICS_(i32, u32)
SHOAL_ATOMICS_(u32, u32)
SHOAL_ATOMICS_(i64, u64)
SHOAL_ATOMICS_(u64, u64)
SHOAL_ATOMIC_(, f32, add, atomicAdd, f32)
SHOAL_ATOMIC_SUB_(, f32)
#if __CUDA_ARCH__ >= 600
SHOAL_ATOMIC_(, f64, add, atomicAdd, f64)
SHOAL_ATOMIC_SUB_(, f64)
#endif

#else
#define SHOAL_ATOMICS_(space, T, prefix)                \
    SHOAL_ATOMIC_(space, T, add, prefix##_add, T)       \
    SHOAL_ATOMIC_SUB_(space, T)                         \
    SHOAL_ATOMIC_(space, T, exchange, prefix##_xchg, T) \
    SHOAL_ATOMIC_SWAP_(space, T, prefix##_cmpxchg, T)   \
    SHOAL_ATOMIC_(space, T, min, prefix##_min, T)       \
    SHOAL_ATOMIC_(space, T, max, prefix##_max, T)       \
    SHOAL_ATOMIC_(space, T, and, prefix##_and, T)       \
    SHOAL_ATOMIC_(space, T, or, prefix##_or, T)         \
    SHOAL_ATOMIC_(space, T, xor, prefix##_xor, T)       \
    SHOAL_ATOMIC_ACCESS_(space, T)

/* It compares bits, since a NaN never equals itself. */
#define SHOAL_ATOMIC_REAL_(space, T, Bits)                                                                          \
    SHOAL_OVERLOAD_ T shoal_atomic_add(space T *at, T value) {                                                      \
        Bits found = *(volatile space Bits *)at, expected;                                                          \
        do {                                                                                                        \
            expected = found;                                                                                       \
            found = shoal_atomic_compare_exchange((space Bits *)at, expected, as_##Bits(as_##T(expected) + value)); \
        } while (found != expected);                                                                                \
        return as_##T(found);                                                                                       \
    }                                                                                                               \
    SHOAL_ATOMIC_SUB_(space, T)
#define SHOAL_IN_BOTH_SPACES_(write, T, detail) write(GLOBAL, T, detail) write(LOCAL, T, detail)
SHOAL_IN_BOTH_SPACES_(SHOAL_ATOMICS_, i32, atomic)
SHOAL_IN_BOTH_SPACES_(SHOAL_ATOMICS_, u32, atomic)
SHOAL_IN_BOTH_SPACES_(SHOAL_ATOMIC_REAL_, float, uint)
#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
SHOAL_IN_BOTH_SPACES_(SHOAL_ATOMICS_, i64, atom)
SHOAL_IN_BOTH_SPACES_(SHOAL_ATOMICS_, u64, atom)
#if HAS_DOUBLES
SHOAL_IN_BOTH_SPACES_(SHOAL_ATOMIC_REAL_, double, ulong)
#endif
#endif
#endif
