/* Two transforms of LENGTH points side by side, which are called lanes, by one group.

   There are three stages, of RADIX_0, RADIX_1 and RADIX_2 points; a radix of 1 leaves the middle one out. A stage cuts
   each block into `radix` shorter ones: it multiplies its inputs by roots that depend on the block alone, and takes
   their butterfly. The inverse does the same backwards, on conjugates, so neither reorders its points.

   A thread keeps its butterflies in registers, one in each slot. In PAIRED_STAGE it has both lanes of each; in the
   others, neighbouring threads have one each. Between stages the points cross local memory. Every `stage` and `slot`
   below is a constant once the functions are inlined and their loops unrolled. */

/* Where local memory is short, the real parts cross it first and the imaginary ones after. */
#if WHOLE_EXCHANGE
typedef number exchanged;
#else
typedef double exchanged;
#endif

SHOAL_FUNCTION int radix(int stage) { return stage == 0 ? RADIX_0 : stage == 1 ? RADIX_1 : RADIX_2; }
SHOAL_FUNCTION int blocks(int stage) { return stage == 0 ? 1 : stage == 1 ? RADIX_0 : RADIX_0 * RADIX_1; }

/* The distance between a butterfly's points. */
SHOAL_FUNCTION int span(int stage) { return LENGTH / blocks(stage) / radix(stage); }

SHOAL_FUNCTION int lanes_held(int stage) { return stage == PAIRED_STAGE ? 2 : 1; }
SHOAL_FUNCTION int lane_of(int stage, int slot) { return (stage == PAIRED_STAGE ? slot : shoal_thread_index()) & 1; }

/* A stage's tasks are dealt to the threads in rounds, and the last round may leave some threads spare. */
SHOAL_FUNCTION int tasks(int stage) { return 2 / lanes_held(stage) * LENGTH / radix(stage); }
SHOAL_FUNCTION int rounds(int stage) { return (tasks(stage) + SHOAL_GROUP_SIZE - 1) / SHOAL_GROUP_SIZE; }
SHOAL_FUNCTION int spare_threads(int stage, int round) { return (round + 1) * SHOAL_GROUP_SIZE - tasks(stage); }

SHOAL_FUNCTION bool has_task(int stage, int round) {
    return spare_threads(stage, round) <= 0 || shoal_thread_index() < SHOAL_GROUP_SIZE - spare_threads(stage, round);
}

/* Less than a team of spare threads would save nothing by a branch, so they repeat a task and store nothing. */
SHOAL_FUNCTION bool works(int stage, int round) { return spare_threads(stage, round) < 32 || has_task(stage, round); }

SHOAL_FUNCTION unsigned butterfly_of(int stage, int slot) {
    const int round = slot / lanes_held(stage);
    const unsigned task = has_task(stage, round) ? round * SHOAL_GROUP_SIZE + shoal_thread_index() : tasks(stage) - 1;
    return stage == PAIRED_STAGE ? task : task / 2;
}

SHOAL_FUNCTION unsigned block_of(int stage, int slot) { return stage ? butterfly_of(stage, slot) / span(stage) : 0; }

#define FOR(index, first, end) SHOAL_UNROLL for (int index = first; index < (end); index++)
#define FOR_ROUNDS(stage, condition) FOR(round, 0, rounds(stage)) if (condition(stage, round))
#define FOR_SLOTS(stage, condition) \
    FOR_ROUNDS(stage, condition) FOR(slot, round *lanes_held(stage), (round + 1) * lanes_held(stage))
#define FOR_LOADS(stage) FOR_SLOTS(stage, works) FOR(i, 0, radix(stage))
#define FOR_STORES(stage) FOR_SLOTS(stage, has_task) FOR(i, 0, radix(stage))

/* A gap after every RADIX_2 points keeps the last stage's threads on different banks. */
SHOAL_FUNCTION int place_of(int stage, int slot, int i) {
    const unsigned butterfly = butterfly_of(stage, slot), lane = lane_of(stage, slot) * LANE_PITCH;
    if (stage == 2) return lane + butterfly * (RADIX_2 + 1) + i;
    const unsigned first = butterfly + block_of(stage, slot) * span(stage) * (radix(stage) - 1);
    return lane + first + first / RADIX_2 + i * (span(stage) + span(stage) / RADIX_2);
}

/* Between the last two stages, the points may stay within their team. */
SHOAL_FUNCTION void meet(int from, int to) {
    if (TEAMS_EXCHANGE && from + to == 3)
        shoal_team_barrier();
    else
        shoal_barrier();
}

/* A thread writes the places that it last read, so it need not wait for the others first. */
SHOAL_FUNCTION void exchange(number *v, SHOAL_LOCAL exchanged *room, int from, int to) {
#if WHOLE_EXCHANGE
    FOR_STORES(from) room[place_of(from, slot, i)] = v[slot * radix(from) + i];
    meet(from, to);
    FOR_LOADS(to) v[slot * radix(to) + i] = room[place_of(to, slot, i)];
#else
    FOR_STORES(from) room[place_of(from, slot, i)] = v[slot * radix(from) + i].re;
    meet(from, to);
    FOR_LOADS(to) v[slot * radix(to) + i].re = room[place_of(to, slot, i)];
    meet(from, to);
    FOR_STORES(from) room[place_of(from, slot, i)] = v[slot * radix(from) + i].im;
    meet(from, to);
    FOR_LOADS(to) v[slot * radix(to) + i].im = room[place_of(to, slot, i)];
#endif
}

/* tables.c says what the roots and shifts are. Only rows have shifts. */
typedef struct twiddles {
    SHOAL_GLOBAL const number *roots, *shifts;
    SHOAL_LOCAL number *near; /* the middle stage's roots, already shifted, and then the last stage's shifts */
} twiddles;

#define MIDDLE_ROOTS (RADIX_0 * RADIX_1)
#define NEAR_ROOTS (MIDDLE_ROOTS + RADIX_2)

/* The stream of points empties the cache, so what many threads need is brought near. A barrier must follow. */
SHOAL_FUNCTION void bring_near(twiddles from) {
    const int thread = shoal_thread_index();
    FOR(round, 0, (MIDDLE_ROOTS + SHOAL_GROUP_SIZE - 1) / SHOAL_GROUP_SIZE) {
        const unsigned k = round * SHOAL_GROUP_SIZE + thread;
        if (k >= MIDDLE_ROOTS) continue;
        const number root = from.roots[RADIX_0 + k];
        from.near[k] = IS_ROW ? multiply_add(root, from.shifts[RADIX_0 + k / RADIX_0], root) : root;
    }
    if (IS_ROW && thread < RADIX_2) from.near[MIDDLE_ROOTS + thread] = from.shifts[RADIX_0 + RADIX_1 + thread];
}

SHOAL_FUNCTION number stored_root(twiddles from, int stage, int slot, int i) {
    if (stage == 0) return IS_ROW ? from.shifts[i] : from.roots[i];
    const int entry = i * blocks(stage) + block_of(stage, slot);
    if (stage == 1) return from.near[entry];
    const number root = from.roots[RADIX_0 + MIDDLE_ROOTS + entry];
    return IS_ROW ? multiply_add(root, from.near[MIDDLE_ROOTS + i], root) : root;
}

/* With a step above 1, most roots are products of two stored ones. A product costs less than a load from global memory,
   and adds only 3% to the round-off. */
SHOAL_FUNCTION number root_of(twiddles from, int stage, int slot, int i) {
    const int low = i % (stage == 0 ? ROOT_STEP_0 : stage == 1 ? ROOT_STEP_1 : ROOT_STEP_2);
    if (low == 0 || low == i) return stored_root(from, stage, slot, i);
    return multiply(stored_root(from, stage, slot, i - low), stored_root(from, stage, slot, low));
}

SHOAL_FUNCTION void twiddle(number *points, twiddles from, int stage, int slot) {
    if (stage == 0 && !IS_ROW && !NEGACYCLIC) return;
    FOR(i, 1, radix(stage)) points[i] = multiply(points[i], root_of(from, stage, slot, i));
}

SHOAL_FUNCTION void run_stage(number *v, twiddles from, int stage, bool is_forward) {
    FOR_SLOTS(stage, works) {
        number *points = v + slot * radix(stage);
        if (is_forward) twiddle(points, from, stage, slot);
        if (stage == 0) butterfly_0(points);
        if (stage == 1) butterfly_1(points);
        if (stage == 2) butterfly_2(points);
        if (!is_forward) twiddle(points, from, stage, slot);
    }
}

/* All that comes before the last stage, or after it in the inverse. */
SHOAL_FUNCTION void run_early_stages(number *v, SHOAL_LOCAL exchanged *room, twiddles from, bool is_forward) {
    if (is_forward) run_stage(v, from, 0, true);
#if RADIX_1 > 1
    exchange(v, room, is_forward ? 0 : 2, 1);
    run_stage(v, from, 1, is_forward);
    exchange(v, room, 1, is_forward ? 2 : 0);
#else
    exchange(v, room, is_forward ? 0 : 2, is_forward ? 2 : 0);
#endif
    if (!is_forward) run_stage(v, from, 0, false);
}

SHOAL_FUNCTION void forward(number *v, SHOAL_LOCAL exchanged *room, twiddles from) {
    run_early_stages(v, room, from, true);
    run_stage(v, from, 2, true);
}

SHOAL_FUNCTION void inverse(number *v, SHOAL_LOCAL exchanged *room, twiddles from) {
    run_stage(v, from, 2, false);
    run_early_stages(v, room, from, false);
}

/* The same tables, at addresses that the compiler cannot recognise: `zero` is a kernel's argument. It would otherwise
   keep one direction's roots for the other, and run out of registers. */
SHOAL_FUNCTION twiddles afresh(twiddles from, int zero) {
    const twiddles made = {from.roots + zero, from.shifts + zero, from.near};
    return made;
}
