/* A batch of curves on the current device, one for each iteration of a loop. */
#ifndef ECM_LADDER_H
#define ECM_LADDER_H

#include <shoal/array.h>

#include "batch.h"

typedef struct ladder {
    bool is_gpu;
    int spread;           /* iterations for each curve: the others are idle */
    int64_t batch_curves; /* how many keep the device busy */
    int64_t launch_steps; /* how many make a short launch */
    double step_seconds;  /* 0 until launches are steady */
    uint64_t total_steps; /* the bits in the multiplier */
    char *shared;         /* the loop's functions */
    shoal_array *numbers, *modulus, *multiplier;
} ladder;

/* Whether the host's cores take this many curves in one batch. A card's thread is slower than that. */
bool ladder_suits_cpu(uint64_t curves);

/* Sizes batches for the device. */
int ladder_create(ladder *ladder);

/* Copies a batch and its segment of the multiplier to the device, and later its points back. */
int ladder_load(ladder *ladder, const batch *batch, const mpz_t multiplier);
int ladder_fetch(const ladder *ladder, batch *batch);

/* Takes the steps that fit in about a tenth of a second, and adds them to the batch's count. */
int ladder_climb(ladder *ladder, batch *batch);

bool ladder_is_loaded(const ladder *ladder);
void ladder_unload(ladder *ladder);

#endif
