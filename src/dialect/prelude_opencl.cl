/* The dialect, spelled for OpenCL C. prelude.cl says what each name means. */
#define OPENCL 1
#pragma OPENCL FP_CONTRACT OFF
#if HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef long i64;
typedef unsigned long u64;

#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define RESTRICT restrict
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define RESIDENT_KERNEL KERNEL /* the back end limits its registers */
#define KERNEL \
    __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void entry(const i64 first_group PARAMETERS(DECLARE))

#define thread_index() ((int)get_local_id(0))
#define group_index() (first_group + (unsigned)get_group_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define multiply_high_u32 mul_hi
#define multiply_high_u64 mul_hi
#define MATH1(name, x) name(x)
#define MATH2(name, x, y) name(x, y)

#if HAS_WARPS
#define EXCHANGE(theirs, mine, distance, scratch)                                                                      \
    do {                                                                                                               \
        union {                                                                                                        \
            __typeof__((void)0, theirs) whole; /* the comma drops the address space */                                 \
            unsigned words[(sizeof(theirs) + 3) / 4];                                                                  \
        } passing;                                                                                                     \
        passing.whole = mine;                                                                                          \
        UNROLL                                                                                                         \
        for (int word = 0; word < (sizeof(theirs) + 3) / 4; word++)                                                    \
            asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(passing.words[word]) : "r"((int)(distance))); \
        theirs = passing.whole;                                                                                        \
    } while (0)
#else
#define EXCHANGE(theirs, mine, distance, scratch)      \
    do {                                               \
        scratch[thread_index()] = mine;                \
        group_barrier();                               \
        theirs = scratch[thread_index() ^ (distance)]; \
        group_barrier();                               \
    } while (0)
#endif
