/* The host's side of look_back.cl. */
#ifndef ALGORITHM_LOOK_BACK_H
#define ALGORITHM_LOOK_BACK_H

#include "algorithm/zeros.h"
#include "base/integer.h"

/* Makes a blank board for one launch. A tally's size is a multiple of 8. */
static inline int look_back_board(device *device, int64_t tiles, int tally_size, buffer **board) {
    return buffer_of_zeros(device, (1 + tiles + divide_up(tiles, 32)) * (tally_size / 4), board);
}

#endif
