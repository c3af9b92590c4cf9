/* The dialect, spelled for gcc and clang. prelude.cl says what each name means. A group is one call on one thread. */
#define CPU 1
typedef long long i64;
typedef unsigned long long u64;

#define GLOBAL
#define RESTRICT restrict
#define INLINE static inline __attribute__((always_inline))
#define UNROLL
#define ROLLED

/* On 64-bit Windows gcc aligns the stack to 16 bytes, and yet keeps wider vectors there with instructions that fault
   unless they are aligned. The assembler is told to use the unaligned ones, which are as fast. */
#if defined(_WIN64) && !defined(__clang__)
#define RESPELL(aligned, unaligned) __asm__(".macro " #aligned " all:vararg\n" #unaligned " \\all\n.endm");
RESPELL(vmovaps, vmovups)
RESPELL(vmovapd, vmovupd)
RESPELL(vmovdqa, vmovdqu)
RESPELL(vmovdqa32, vmovdqu32)
RESPELL(vmovdqa64, vmovdqu64)
#endif

#define UNPACK(type, name) type name = *(type *)*++arguments;
#define KERNEL                                                                 \
    static void run_group(i64 first_group, i64 own_group PARAMETERS(DECLARE)); \
    void entry(void *const *arguments, i64 offset) {                           \
        const i64 first_group = *(const i64 *)*arguments;                      \
        PARAMETERS(UNPACK)                                                     \
        run_group(first_group, first_group + offset PARAMETERS(PASS));         \
    }                                                                          \
    static __attribute__((noinline)) void run_group(i64 first_group, i64 own_group PARAMETERS(DECLARE))

#define group_index() own_group
#define atomic_add(word, value) __atomic_fetch_add(word, value, __ATOMIC_RELAXED)
#define MATH1(name, x) __builtin_choose_expr(sizeof(x) == 4, __builtin_##name##f(x), __builtin_##name(x))
#define MATH2(name, x, y) __builtin_choose_expr(sizeof(x) == 4, __builtin_##name##f(x, y), __builtin_##name(x, y))
