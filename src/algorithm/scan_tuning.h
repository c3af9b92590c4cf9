/* Tuning numbers for scans, selections and histograms. Times are microseconds on an H100, for 2^28 float32 values. */
#ifndef ALGORITHM_SCAN_TUNING_H
#define ALGORITHM_SCAN_TUNING_H

enum {
    /* The groups a multiprocessor that work is cut into: whole waves, whether 2, 3, 4 or 6 fit at once. */
    PART_WAVES = 12,

    /* The vectors that a selecting thread loads at once. Keeping half: 643; with 4, 676. */
    SELECT_PIECES = 8,

    /* The most rows that a scanning thread takes, and the shared memory that they need on NVIDIA's cards and may have
       on any. One column: 808; with 31 rows, 839; with 15, 910. */
    SCAN_BATCH = 39,
    SCAN_WARPS_BYTES = 45056,
    SCAN_PORTABLE_BYTES = 32768,

    /* Up to this many columns, a tile is whole rows. 32 columns: 1188. 48 columns: 1344 so, and 1185 in strips. */
    SCAN_NARROW = 32,

    /* The most totals of earlier parts that such a group may have to read. */
    SCAN_TOTALS = 32768,

    /* The narrowest strip, in bytes. 4096 columns: 972; with 256 bytes, 1111. Rows that are not aligned get twice as
       much, since a strip shares the sectors at its edges. */
    SCAN_STRIP_BYTES = 128,

    /* A strip that is cut into parts. 1001 columns: 1312; with 128 bytes, 1951. A part is at least so many
       batches, to repay reading the totals before it. */
    SCAN_CUT_STRIP_BYTES = 512,
    SCAN_CUT_BATCHES = 4,

    /* The rows of a strip that a thread loads at once; twice as many of 4 bytes or less. 16384 columns: 806; with 4,
       1007. */
    SCAN_COLUMN_BATCH = 8,

    /* A histogram's 32-bit words of shared memory: all that OpenCL promises, and a copy of 256 bins for each bank. */
    HISTOGRAM_WORDS = 8192,

    /* The values that a thread bins at once. 2^30 bytes take 356 to 371 with 16, 32 or 64, in groups of any size. Edges
       and weights make for longer code, so fewer are unrolled. */
    HISTOGRAM_VALUES = 16,
    HISTOGRAM_SLOW_VALUES = 8,
    HISTOGRAM_GROUP = 512
};

#endif
