/* shoal/body.h's atomics. Each is a function update_OPERATION_TYPE, and a macro that picks the type. */
#if defined(OPENCL) && !(defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics))
#define HAS_WIDE_ATOMICS 0
#else
#define HAS_WIDE_ATOMICS 1
#endif

#if defined(CUDA)
#define NATIVE(cuda, opencl, cpu, bits, pointer, value) cuda(pointer, value)
#define SWAP_IF(bits, pointer, expected, value) atomicCAS(pointer, expected, value)
#elif defined(OPENCL)
#if HAS_WIDE_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#if defined(POINTERS_FLAT) || defined(POINTERS_NVIDIA)
#define TARGET(type, pointer) ((__global type *)(size_t)(pointer))
#else
#define TARGET(type, pointer) ((__global type *)(pointer))
#endif
#define IN_BITS_32(narrow, wide) narrow
#define IN_BITS_64(narrow, wide) wide
#define NATIVE(cuda, opencl, cpu, bits, pointer, value) IN_BITS_##bits(atomic##opencl, atom##opencl)(pointer, value)
#define SWAP_IF(bits, pointer, expected, value) IN_BITS_##bits(atomic_cmpxchg, atom_cmpxchg)(pointer, expected, value)
#else
#define TARGET(type, pointer) ((type *)(pointer))
#define NATIVE(cuda, opencl, cpu, bits, pointer, value) __atomic_##cpu(pointer, value, __ATOMIC_RELAXED)
#define SWAP_IF(bits, pointer, expected, value) __sync_val_compare_and_swap(pointer, expected, value)
#endif

/* Stores `updated`, an expression of `old` and `value`, trying again whenever another thread gets in first. */
#define BY_RETRYING(name, type, bits, updated)                                           \
    INLINE type name(GLOBAL type *pointer, type value) {                                 \
        union {                                                                          \
            u##bits word;                                                                \
            type number;                                                                 \
        } seen, wanted;                                                                  \
        for (seen.word = *(volatile GLOBAL u##bits *)pointer;;) {                        \
            const type old = seen.number;                                                \
            const u##bits expected = seen.word;                                          \
            wanted.number = updated;                                                     \
            if (wanted.word == expected) return old;                                     \
            seen.word = SWAP_IF(bits, (GLOBAL u##bits *)pointer, expected, wanted.word); \
            if (seen.word == expected) return old;                                       \
        }                                                                                \
    }
#define NATIVELY(name, type, as, bits, cuda, opencl, cpu)                              \
    INLINE type name(GLOBAL type *pointer, type value) {                               \
        return (type)NATIVE(cuda, opencl, cpu, bits, (GLOBAL as *)pointer, (as)value); \
    }

#ifdef CPU
#define WHOLE_EXTREMES(type, bits)                                        \
    BY_RETRYING(update_min_##type, type, bits, value < old ? value : old) \
    BY_RETRYING(update_max_##type, type, bits, value > old ? value : old)
#else
#define WHOLE_EXTREMES(type, bits)                                   \
    NATIVELY(update_min_##type, type, type, bits, atomicMin, _min, ) \
    NATIVELY(update_max_##type, type, type, bits, atomicMax, _max, )
#endif
#define WHOLE_ATOMICS(type, bits)                                                                 \
    WHOLE_EXTREMES(type, bits)                                                                    \
    NATIVELY(update_add_##type, type, u##bits, bits, atomicAdd, _add, fetch_add)                  \
    NATIVELY(update_and_##type, type, u##bits, bits, atomicAnd, _and, fetch_and)                  \
    NATIVELY(update_or_##type, type, u##bits, bits, atomicOr, _or, fetch_or)                      \
    NATIVELY(update_xor_##type, type, u##bits, bits, atomicXor, _xor, fetch_xor)                  \
    NATIVELY(update_exchange_##type, type, u##bits, bits, atomicExch, _xchg, exchange_n)          \
    INLINE type update_sub_##type(GLOBAL type *pointer, type value) {                             \
        return update_add_##type(pointer, (type)(0 - (u##bits)value));                            \
    }                                                                                             \
    INLINE type update_compare_exchange_##type(GLOBAL type *pointer, type expected, type value) { \
        return (type)SWAP_IF(bits, (GLOBAL u##bits *)pointer, (u##bits)expected, (u##bits)value); \
    }

/* CUDA's own addition flushes subnormal floats to zero, which cannot show when the value is this large. */
#ifdef CUDA
#define ADD_NATIVELY(pointer, value) \
    if (sizeof value == 8 || fabsf((f32)value) >= 0x1p-100f) return atomicAdd(pointer, value)
#else
#define ADD_NATIVELY(pointer, value)
#endif
#define REAL_ATOMICS(type, bits)                                                               \
    BY_RETRYING(add_by_retrying_##type, type, bits, old + value)                               \
    BY_RETRYING(update_exchange_##type, type, bits, value)                                     \
    BY_RETRYING(update_min_##type, type, bits,                                                 \
                old != old || value < old || (value == old && c_signbit(value)) ? value : old) \
    BY_RETRYING(update_max_##type, type, bits,                                                 \
                old != old || value > old || (value == old && c_signbit(old)) ? value : old)   \
    INLINE type update_add_##type(GLOBAL type *pointer, type value) {                          \
        ADD_NATIVELY(pointer, value);                                                          \
        return add_by_retrying_##type(pointer, value);                                         \
    }                                                                                          \
    INLINE type update_sub_##type(GLOBAL type *pointer, type value) { return update_add_##type(pointer, -value); }

WHOLE_ATOMICS(i32, 32)
WHOLE_ATOMICS(u32, 32)
REAL_ATOMICS(f32, 32)
#if HAS_WIDE_ATOMICS
WHOLE_ATOMICS(i64, 64)
WHOLE_ATOMICS(u64, 64)
#endif
#if HAS_WIDE_ATOMICS && HAS_DOUBLES
REAL_ATOMICS(f64, 64)
#endif

/* The user's compiler has checked a macro's loop, but nothing has checked a loop from text. */
#define NOT_WIDE_ENOUGH "an atomic needs an element of 32 or 64 bits"
#define NOT_AN_INTEGER "this atomic needs an integer element"

#ifdef CUDA
#define OVERLOAD(operation, type)                                             \
    template <class... V> INLINE type operation(type *pointer, V... values) { \
        return operation##_##type(pointer, values...);                        \
    }
#define WHOLE_OVERLOADS(operation)                                                                                   \
    OVERLOAD(operation, i32)                                                                                         \
    OVERLOAD(operation, u32)                                                                                         \
    OVERLOAD(operation, i64) OVERLOAD(operation, u64) template <class T, class... V> INLINE T operation(T *, V...) { \
        static_assert(sizeof(T) >= 4, NOT_WIDE_ENOUGH);                                                              \
        static_assert(sizeof(T) < 4, NOT_AN_INTEGER ", and one that is not const");                                  \
    }
#define ALL_OVERLOADS(operation) WHOLE_OVERLOADS(operation) OVERLOAD(operation, f32) OVERLOAD(operation, f64)
ALL_OVERLOADS(update_add)
ALL_OVERLOADS(update_sub)
ALL_OVERLOADS(update_min)
ALL_OVERLOADS(update_max)
ALL_OVERLOADS(update_exchange)
WHOLE_OVERLOADS(update_and)
WHOLE_OVERLOADS(update_or)
WHOLE_OVERLOADS(update_xor)
WHOLE_OVERLOADS(update_compare_exchange)
#define ATOMIC(name, ...) name(__VA_ARGS__)
#define WHOLE_ATOMIC ATOMIC
#else
#define UPDATE(name, type, ...) name##_##type(TARGET(type, element), __VA_ARGS__)
#define BY_SIGN(name, bits, ...)                                                                             \
    CHOOSE(__builtin_types_compatible_p(__typeof__(+*element), i##bits), UPDATE(name, i##bits, __VA_ARGS__), \
           UPDATE(name, u##bits, __VA_ARGS__))
#if HAS_WIDE_ATOMICS
#define ON_WHOLE(name, ...) CHOOSE(sizeof *element == 8, BY_SIGN(name, 64, __VA_ARGS__), BY_SIGN(name, 32, __VA_ARGS__))
#else
#define ON_WHOLE(name, ...) BY_SIGN(name, 32, __VA_ARGS__)
#endif
#if HAS_WIDE_ATOMICS && HAS_DOUBLES
#define ON_REAL(name, value) CHOOSE(sizeof *element == 8, UPDATE(name, f64, value), UPDATE(name, f32, value))
#else
#define ON_REAL(name, value) UPDATE(name, f32, value)
#endif

/* The assignment, which is not evaluated, rejects a const element. */
#define WITH_ELEMENT(pointer, may_be_real, call)                                  \
    ({                                                                            \
        __typeof__((pointer) + 0) element = (pointer);                            \
        _Static_assert(sizeof(*element = 0) >= 4, NOT_WIDE_ENOUGH);               \
        _Static_assert(may_be_real || !IS_REAL(*element), NOT_AN_INTEGER);        \
        _Static_assert(HAS_WIDE_ATOMICS || sizeof *element < 8,                   \
                       "this device has no 64-bit atomics: use 32-bit elements"); \
        call;                                                                     \
    })
#define ATOMIC(name, pointer, value) \
    WITH_ELEMENT(pointer, 1, CHOOSE(IS_REAL(*element), ON_REAL(name, value), ON_WHOLE(name, value)))
#define WHOLE_ATOMIC(name, pointer, ...) WITH_ELEMENT(pointer, 0, ON_WHOLE(name, __VA_ARGS__))
#endif

#define c_shoal_atomic_add(pointer, value) ATOMIC(update_add, pointer, value)
#define c_shoal_atomic_sub(pointer, value) ATOMIC(update_sub, pointer, value)
#define c_shoal_atomic_min(pointer, value) ATOMIC(update_min, pointer, value)
#define c_shoal_atomic_max(pointer, value) ATOMIC(update_max, pointer, value)
#define c_shoal_atomic_exchange(pointer, value) ATOMIC(update_exchange, pointer, value)
#define c_shoal_atomic_and(pointer, value) WHOLE_ATOMIC(update_and, pointer, value)
#define c_shoal_atomic_or(pointer, value) WHOLE_ATOMIC(update_or, pointer, value)
#define c_shoal_atomic_xor(pointer, value) WHOLE_ATOMIC(update_xor, pointer, value)
#define c_shoal_atomic_compare_exchange(pointer, expected, value) \
    WHOLE_ATOMIC(update_compare_exchange, pointer, expected, value)
