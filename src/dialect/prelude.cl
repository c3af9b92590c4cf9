/* What every kernel may use, after one of the three preludes that spell these names:

   KERNEL { ... }           The entry point. Its parameters come from a list, `#define PARAMETERS(X) X(type, name) ...`,
                            and on a GPU its groups have GROUP threads.
   RESIDENT_KERNEL          The same on a GPU, with few enough registers for a multiprocessor to hold
                            SHOAL_RESIDENT_GROUPS groups.
   GLOBAL, LOCAL, RESTRICT  Qualify pointers to buffers and to a group's memory; SHARED declares a group's memory.
   INLINE, UNROLL           Go before a function, and before a loop of constant length.
   ROLLED                   Goes before a loop that is not worth the time to compile copies of.
   group_index(), thread_index(), group_barrier()
   atomic_add               OpenCL's, on 32-bit words, which gives the old value. A GPU also has its atomic_min, _max,
                            _or, _xor and _cmpxchg.
   HAS_PTX                  1 on NVIDIA's cards, whichever the dialect, where kernels may use their instructions.
   HAS_WARPS                1 where that includes those which a warp's threads make together.
   MATH1, MATH2             Call a function of math.h in the precision of its first argument.
   EXCHANGE                 Swaps values between the threads whose indices differ by the bit `distance`, which is below
                            32. The whole group must call it; `scratch` is SHARED, with room for a value a thread. */
#if defined(CUDA) || defined(POINTERS_NVIDIA)
#define HAS_PTX 1
#else
#define HAS_PTX 0
#endif

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef unsigned char u8, b8;
typedef unsigned short u16;
typedef unsigned u32;
typedef float f32;
typedef struct {
    f32 re, im;
} c64;
#if HAS_DOUBLES
typedef double f64;
typedef struct {
    f64 re, im;
} c128;
#endif
typedef i64 int64_t; /* for the headers that the host shares */

#define DECLARE(type, name) , type name
#define PASS(type, name) , name
#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b

INLINE i64 smaller(i64 a, i64 b) { return a < b ? a : b; }

/* Keeps a bool in an integer register, by way of a byte permutation that changes nothing. Where predicates p | q and
   p & q are both needed, NVIDIA's assembler (13.0 and 13.5, and the one in its OpenCL) can turn p ^ (p | q) into p. */
#if HAS_PTX
#define AS_INTEGER(truth)                                \
    {                                                    \
        u32 word = truth;                                \
        asm("prmt.b32 %0, %0, 0, 0x4440;" : "+r"(word)); \
        truth = (b8)word;                                \
    }
#else
#define AS_INTEGER(truth)
#endif
