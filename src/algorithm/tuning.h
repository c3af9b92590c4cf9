/* The GPU kernels' tuning numbers. Times are microseconds on an H100, for the jobs of `make bench`. */
#ifndef ALGORITHM_TUNING_H
#define ALGORITHM_TUNING_H

enum {
    /* Every GPU that shoal accepts allows groups of this size. */
    GPU_GROUP = 256,

    /* Work of up to this many vectors a multiprocessor takes a few microseconds, and is shared out for latency:
       the column means of a 2048x2048 int16 frame take 1.5 less unsplit than with their tiles combined. */
    SMALL_VECTORS = 8192,

    /* a + b: 1054 in groups of 1024, 1060 in groups of 256 or 512. A long formula needs the smaller group's registers.
     */
    MAP_GROUP = 1024,
    MAP_GROUP_STEPS = 12,

    /* The bytes that a mapping thread loads at once. a + b: 9 more with 64, and 20 more with 128. */
    MAP_BYTES = 32,

    /* The elements that it takes when it cannot load vectors. a[::-1, ::-1]: 724; with 4, 795. */
    RAGGED_PIECES = 8,

    /* Up to this many rows, one thread reduces a column. 33 rows of odd length: 380, against 475 in tiles. */
    SHORT_LENGTH = 64,

    /* Its results a thread, and rows at once. 9 rows of odd length: 407; with 4 rows, 506; with 8 results, 651. */
    SHORT_RESULTS = 4,
    SHORT_BATCH = 2,

    /* The vectors that a thread loads for short runs, and the runs that it reduces at once. Means of int16 2^28x3:
       1261; with 4 vectors, 1275; with 4 runs, 1262. */
    RUN_PIECES = 2,
    RUNS_AT_ONCE = 2,

    /* Below this many vectors, a team of one warp at most reduces a row. */
    ROW_VECTORS = 4096,

    /* The vectors that a thread loads at once, in rows and in columns. Mean of 32767x32769: 711; with 8, 764. */
    BATCH = 4,

    /* Tall matrices get larger groups, which leave fewer parts to combine. Sum of 2^28: 355, against 375 with 256. */
    TALL_GROUP = 512,
    TALL_VECTORS = 32768,

    /* The threads across a tile, and the groups a multiprocessor that tiles are split into. Twelve come out even
       whether two, three or four fit at once. Columns of 2080895x129: 382; with 8 groups, 393. */
    TILE_ACROSS = 32,
    TILE_WAVES = 12,

    /* The group that finishes a tile may have to read one total for this many elements, within these bounds. Columns of
       8134407x33: 369; with the lower bound alone, which leaves too few groups, 400. */
    ELEMENTS_A_TOTAL = 4096,
    FEWEST_TILE_TOTALS = 16384,
    MOST_TILE_TOTALS = 65536,

    /* The side of the square of pairs that a group reduces. With 32, distances of 4096x64 take half as long again.
       Four squares a group cost registers: 557 for 16384x3, against 518. Its threads repeat the source's steps for each
       pair, so there must be few. */
    PAIR_TILE = 64,
    PAIR_STEPS = 36,

    /* Rows that are swept with their own reductions. Softmax of rows of 131072 takes 1480, as long as three kernels do.
       A few rows may be this long; longer ones must be enough for every multiprocessor. */
    ROW_LONGEST = 131072,
    ROW_LONGEST_ALONE = 32768,
    ROW_STEPS = 64,

    /* The most float32 that a thread holds. Softmax of rows of 1024: 727 with 8, 733 with 16, 746 with 32. */
    ROW_HELD = 16,

    /* For long rows: a team, the float32 that each of its threads loads at once, and the threads a multiprocessor.
       Softmax of rows of 16384: 756; in teams of 1024, 785; holding them in registers, 968; with 1536 threads, whose
       rows no longer fit the first cache, 892. Smaller teams load half as much, with half as many threads again. */
    ROW_TEAM = 512,
    ROW_BATCH = 16,
    ROW_THREADS = 1024,

    /* A stencil's thread takes this many lines, if their length is in this range. Five points of 16384x16384: 757; with
       8 lines, 816; in flat order, 876. Taking two elements of each makes it 731. */
    LEAP_PIECES = 4,
    LEAP_SHORTEST = 1024,
    LEAP_LONGEST = 1048576,

    /* A source is heavy from this time an element on a CPU core. sum(sin(a) * exp(a)): 506 as heavy; else 555. */
    HEAVY_PICOSECONDS = 1500
};

#endif
