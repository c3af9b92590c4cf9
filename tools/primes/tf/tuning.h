/* Figures are GHz-days a day for M130000001 from 2^74 on an H100, in launches of 35 ms, unless they name the CPU. */
#ifndef PRIMES_TF_TUNING_H
#define PRIMES_TF_TUNING_H

#include <stdint.h>

typedef struct tuning {
    int group_size; /* a power of two, or 0 where a loop does the work */
    uint32_t tile_words;
    uint32_t bits_a_prime; /* each sieving prime costs each tile the same, so a shorter tile gets fewer */
} tuning;

/* 24,700 with 132,000 primes; with 66,000, 24,100; with 200,000, 24,900. Groups of 256, 24,200; of 1024, 20,600. */
static const tuning CUDA_TUNING = {512, 11264, 2};

/* With the rest of the kernel's local memory, this tile fits in 32 KiB. */
static const tuning OPENCL_TUNING = {256, 7168, 2};

static const tuning CPU_TUNING = {0, 8192, 8};

enum {
    /* 24,800; with 512, 24,700; with 1024, 4% less. */
    TEAM_PRIMES = 256,

    /* 1 and 4 are within 1% of it. */
    LOADS = 2,

    /* A batch's results are the bits of a uint64_t. */
    CPU_BATCH = 64
};

#endif
