/* The sorts' tuning numbers. Times are microseconds on an H100, for 2^28 random 32-bit keys. */
#ifndef ALGORITHM_SORT_TUNING_H
#define ALGORITHM_SORT_TUNING_H

enum {
    /* What a group may declare on all of NVIDIA's cards, and on any card. */
    NVIDIA_SHARED_BYTES = 48 * 1024,
    PORTABLE_SHARED_BYTES = 32 * 1024,

    /* Counting all digits takes 479, nearly all of it conflicts in shared memory: other sizes change nothing. */
    COUNTING_GROUP = 512,
    COUNTING_BATCH = 2,

    /* The parts of a sort, for each multiprocessor. Without warps: 11900; with 5, 12300; with 12, 12200. */
    PARTS_EACH = 4,

    /* A thread's keys when it carries nothing: 4663; with 34, 4761; 38 spill from registers. Narrower keys are always
       written slot by slot, which needs more registers: so written, 4977; with 36, 5367. */
    MOST_PIECES = 36,
    NARROW_PIECES = 32,

    /* Keys too few to give each multiprocessor a tile get small ones. 20000 keys: 34, against 43. */
    SMALL_PIECES = 8,

    /* The groups that share a multiprocessor's registers. Keys alone: 4963; with 4 groups, 7546. With values: 8952;
       with 3 groups and tiles that fit them, 10327. */
    RESIDENT = 3,
    RESIDENT_CARRYING = 2,

    /* A tile whose digits each have at most this many keys is written run by run. With values: 8216, against 8767. */
    LONGEST_RUN = 80,

    /* The runs that a band writes at once. With values: 8057; with 4, 8216; with 8, 8588. */
    RUN_BATCH = 2
};

#endif
