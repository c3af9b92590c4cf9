/* The dialect, spelled for NVRTC. prelude.cl says what each name means. */
#define CUDA 1
typedef long long i64;
typedef unsigned long long u64;

#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define RESTRICT __restrict__
#define INLINE static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define BOUNDED_KERNEL(...) \
    extern "C" __global__ void __launch_bounds__(__VA_ARGS__) entry(const i64 first_group PARAMETERS(DECLARE))
#define KERNEL BOUNDED_KERNEL(GROUP)
#define RESIDENT_KERNEL BOUNDED_KERNEL(GROUP, SHOAL_RESIDENT_GROUPS)

#define thread_index() ((int)threadIdx.x)
#define group_index() (first_group + blockIdx.x)
#define group_barrier() __syncthreads()
#define atomic_add atomicAdd
#define atomic_min atomicMin
#define atomic_max atomicMax
#define atomic_or atomicOr
#define atomic_xor atomicXor
#define atomic_cmpxchg atomicCAS
#define multiply_high_u32 __umulhi
#define multiply_high_u64 __umul64hi
#define MATH1(name, x) name(x)
#define MATH2(name, x, y) name(x, y)

template <class T> INLINE T shuffled(T value, int distance) {
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof value);
    UNROLL
    for (int k = 0; k < (sizeof(T) + 3) / 4; k++) words[k] = __shfl_xor_sync(~0u, words[k], distance);
    memcpy(&value, words, sizeof value);
    return value;
}
#define EXCHANGE(theirs, mine, distance, scratch) theirs = shuffled(mine, distance)
