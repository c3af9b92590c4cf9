/* What NVIDIA's cards can do through CUDA and through OpenCL alike, and other cards may not. A warp is 32 threads in a
   row, and all of them must make a call whose name starts so.

   warp_barrier()            Makes their writes to SHARED memory visible to each other.
   warp_fetch(word, lane)    Gives that thread's word. warp_fetch_within(word, lane, width) counts lanes modulo a
                             constant power of two, among so many neighbours.
   warp_votes(truth)         Gives a bit for each thread.
   group_any(truth)          A group's barrier, which says whether that is true for any thread.
   fetch_add(at, amount)     Adds atomically to a GLOBAL u32 or u64, and gives its old value.
   permute(low, high, order) Gives four of those eight bytes, as the order's lowest four nibbles choose them. */
#if CUDA
#define OVERLOADED INLINE
#define warp_barrier __syncwarp
#define warp_fetch_within(word, lane, width) __shfl_sync(~0u, word, lane, width)
#define warp_votes(truth) __ballot_sync(~0u, truth)
#define group_any __syncthreads_or
#define fetch_add atomicAdd
#define permute __byte_perm
#define lowest_bit(word) (__ffs(word) - 1)

INLINE u32 count_arrival(u32 *counter, u32 last) {
    u32 before;
#if __CUDA_ARCH__ >= 700
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;" : "=r"(before) : "l"(counter), "r"(last) : "memory");
#else
    __threadfence();
    before = atomicInc(counter, last);
    __threadfence();
#endif
    return before;
}

#else
#define OVERLOADED INLINE __attribute__((overloadable))
INLINE void warp_barrier(void) { asm volatile("bar.warp.sync -1;" ::: "memory"); }

INLINE u32 warp_fetch_within(u32 word, int lane, int width) {
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, %2, -1;" : "+r"(word) : "r"(lane), "r"((32 - width) << 8 | 31));
    return word;
}

INLINE u32 warp_votes(u32 truth) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; }" : "+r"(truth));
    return truth;
}

INLINE bool group_any(u32 truth) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; barrier.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }"
                 : "+r"(truth)::"memory");
    return truth;
}

OVERLOADED u32 fetch_add(GLOBAL u32 *at, u32 amount) { return atomic_add(at, amount); }
OVERLOADED u64 fetch_add(GLOBAL u64 *at, u64 amount) {
    asm volatile("atom.global.add.u64 %0, [%1], %0;" : "+l"(amount) : "l"(at) : "memory");
    return amount;
}

INLINE u32 permute(u32 low, u32 high, u32 order) {
    asm("prmt.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(order));
    return low;
}

INLINE int lowest_bit(u32 word) { return 31 - (int)clz(word & -word); }

INLINE u32 count_arrival(GLOBAL u32 *counter, u32 last) {
    asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %0;" : "+r"(last) : "l"(counter) : "memory");
    return last;
}
#endif

#define warp_fetch(word, lane) warp_fetch_within(word, lane, 32)

/* Whether this group is the last of `count` to call with this counter, which then returns to 0. If so, it sees all
   that the others wrote before their calls. */
INLINE bool last_to_arrive(GLOBAL u32 *counter, u32 count) {
    group_barrier();
    u32 before = count;
    if (thread_index() == 0) before = count_arrival(counter, count - 1);
    return group_any(before == count - 1);
}
