/* A team is TEAM neighbouring threads, a power of two up to 32, that hold one number between them. `board` is SHARED,
   with a word for each thread. The whole group must call these functions together. */
#if defined(CUDA) || defined(POINTERS_NVIDIA)
#define HAS_PTX 1
#else
#define HAS_PTX 0
#endif

INLINE int team_member() { return thread_index() % TEAM; }
INLINE int team_leader() { return thread_index() - team_member(); }

/* team_meet makes the members' writes to SHARED memory visible to each other. team_fetch gives the `value` of the
   member `from`, modulo TEAM. team_any is true if `truth` is for any member, and may be if it is in another team. */
#if TEAM == 1
INLINE void team_meet() {}
INLINE u64 team_fetch(u64 value, int from, LOCAL u64 *board) { return value; }
INLINE bool team_any(bool truth, LOCAL u64 *board) { return truth; }

#elif HAS_PTX
INLINE void team_meet() { asm volatile("bar.warp.sync -1;" ::: "memory"); }

INLINE u32 team_fetch_half(u32 value, int from) {
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, %2, -1;" : "+r"(value) : "r"(from), "n"((32 - TEAM) << 8 | 31));
    return value;
}

INLINE u64 team_fetch(u64 value, int from, LOCAL u64 *board) {
    return (u64)team_fetch_half((u32)(value >> 32), from) << 32 | team_fetch_half((u32)value, from);
}

INLINE bool team_any(bool truth, LOCAL u64 *board) {
    u32 votes = truth;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; }" : "+r"(votes));
    return votes != 0;
}

#else
INLINE void team_meet() { group_barrier(); }

INLINE u64 team_fetch(u64 value, int from, LOCAL u64 *board) {
    board[thread_index()] = value;
    group_barrier();
    value = board[team_leader() + (from & (TEAM - 1))];
    group_barrier();
    return value;
}

INLINE bool team_any(bool truth, LOCAL u64 *board) {
    if (thread_index() == 0) board[0] = 0;
    group_barrier();
    if (truth) board[0] = 1;
    group_barrier();
    truth = board[0] != 0;
    group_barrier();
    return truth;
}
#endif
