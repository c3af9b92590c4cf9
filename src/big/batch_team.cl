/* A team is TEAM neighbouring threads, a power of two up to 32, that hold one number between them. `board` is SHARED,
   with a word for each thread. The whole group must call these functions together. */
INLINE int team_member() { return thread_index() % TEAM; }
INLINE int team_leader() { return thread_index() - team_member(); }

/* team_meet makes the members' writes to SHARED memory visible to each other. team_fetch gives the `value` of the
   member `from`, modulo TEAM. team_any is true if `truth` is for any member, and may be if it is in another team. */
#if TEAM == 1
INLINE void team_meet() {}
INLINE u64 team_fetch(u64 value, int from, LOCAL u64 *board) { return value; }
INLINE bool team_any(bool truth, LOCAL u64 *board) { return truth; }

#elif HAS_WARPS
INLINE void team_meet() { warp_barrier(); }

INLINE u64 team_fetch(u64 value, int from, LOCAL u64 *board) {
    return (u64)warp_fetch_within((u32)(value >> 32), from, TEAM) << 32 | warp_fetch_within((u32)value, from, TEAM);
}

INLINE bool team_any(bool truth, LOCAL u64 *board) { return warp_votes(truth) != 0; }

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
