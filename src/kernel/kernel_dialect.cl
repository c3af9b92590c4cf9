/* The dialect of group kernels, which docs/kernels.md describes: its qualifiers, types, indices and vectors.

   The prelude's names are gone by the time that the user's text is read. Functions here may use them, and so may the
   macros that write those functions; a macro that is for the user may not. */
#if CUDA
#define SHOAL_CUDA 1
#define SHOAL_ENTRY_ extern "C" __global__ __launch_bounds__(SHOAL_BOUNDS_)
#define SHOAL_FUNCTION static __device__ __forceinline__
#define SHOAL_OVERLOAD_ SHOAL_FUNCTION
#define SHOAL_GLOBAL
#define SHOAL_LOCAL
#define SHOAL_GROUP_MEMORY __shared__
#define SHOAL_TABLE static __device__ const
#define restrict __restrict__
#define INT64_C(number) number##LL
#define UINT64_C(number) number##ULL
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
INLINE int64_t shoal_group_index(void) { return blockIdx.x; }
INLINE int64_t shoal_group_count(void) { return gridDim.x; }
INLINE void shoal_barrier(void) { __syncthreads(); }
INLINE void shoal_team_barrier(void) { __syncwarp(); }
#else
#define SHOAL_OPENCL 1
#define SHOAL_ENTRY_ __kernel __attribute__((reqd_work_group_size(SHOAL_GROUP_SIZE, 1, 1)))
#define SHOAL_FUNCTION static inline __attribute__((always_inline))
#define SHOAL_OVERLOAD_ SHOAL_FUNCTION __attribute__((overloadable))
#define SHOAL_GLOBAL __global
#define SHOAL_LOCAL __local
#define SHOAL_GROUP_MEMORY __local
#define SHOAL_TABLE __constant
#undef INT64_C
#undef UINT64_C
#define INT64_C(number) number##L
#define UINT64_C(number) number##UL
INLINE int64_t shoal_group_index(void) { return (unsigned)get_group_id(0); }
INLINE int64_t shoal_group_count(void) { return (unsigned)get_num_groups(0); }
INLINE void shoal_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
#if HAS_WARPS
INLINE void shoal_team_barrier(void) { asm volatile("bar.warp.sync -1;" ::: "memory"); }
#else
INLINE void shoal_team_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }
#endif
#endif
#define SHOAL_UNROLL _Pragma("unroll")

typedef i8 int8_t;
typedef i16 int16_t;
typedef i32 int32_t;
typedef u8 uint8_t;
typedef u16 uint16_t;
typedef u32 uint32_t;
typedef u64 uint64_t;

#ifndef INT32_MAX
#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295u
#define INT64_MAX INT64_C(9223372036854775807)
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX UINT64_C(18446744073709551615)
#endif

INLINE int shoal_thread_index(void) { return thread_index(); }
INLINE int64_t shoal_global_index(void) { return shoal_group_index() * SHOAL_GROUP_SIZE + thread_index(); }
INLINE int64_t shoal_global_count(void) { return shoal_group_count() * SHOAL_GROUP_SIZE; }

SHOAL_OVERLOAD_ u32 shoal_multiply_high(u32 a, u32 b) { return multiply_high_u32(a, b); }
SHOAL_OVERLOAD_ u64 shoal_multiply_high(u64 a, u64 b) { return multiply_high_u64(a, b); }

/* Its alignment is what lets a compiler move a vector in one instruction. */
#define SHOAL_VECTOR_(T, vector)                                                                            \
    typedef struct __attribute__((aligned(16))) {                                                           \
        T lane[16 / sizeof(T)];                                                                             \
    } vector;                                                                                               \
    SHOAL_OVERLOAD_ vector shoal_load_vector(GLOBAL const T *from) { return *(GLOBAL const vector *)from; } \
    SHOAL_OVERLOAD_ void shoal_store_vector(GLOBAL T *to, vector value) { *(GLOBAL vector *)to = value; }
#define SHOAL_COMPLEX_(T, name)                              \
    typedef struct __attribute__((aligned(2 * sizeof(T)))) { \
        T re, im;                                            \
    } name;

SHOAL_VECTOR_(i8, shoal_int8x16)
SHOAL_VECTOR_(i16, shoal_int16x8)
SHOAL_VECTOR_(i32, shoal_int32x4)
SHOAL_VECTOR_(i64, shoal_int64x2)
SHOAL_VECTOR_(u8, shoal_uint8x16)
SHOAL_VECTOR_(u16, shoal_uint16x8)
SHOAL_VECTOR_(u32, shoal_uint32x4)
SHOAL_VECTOR_(u64, shoal_uint64x2)
SHOAL_VECTOR_(f32, shoal_float32x4)
SHOAL_COMPLEX_(f32, shoal_complex64)
#if HAS_DOUBLES
#define SHOAL_HAS_DOUBLES 1
SHOAL_VECTOR_(f64, shoal_float64x2)
SHOAL_COMPLEX_(f64, shoal_complex128)
#endif
