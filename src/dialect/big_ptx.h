/* The carry chains of shoal/big.h for NVIDIA's cards, as functions that hold inline PTX. */
#ifndef DIALECT_BIG_PTX_H
#define DIALECT_BIG_PTX_H

#include "base/text.h"

/* Numbers of more limbs do not fit in a thread's registers. On an H100, ECM on 1280 bits is 3.2 times as fast there as
   in tiles. */
enum { PTX_MOST_LIMBS = 48 };

/* Which chains of products a kernel has already: by their count, whether they merge, and whether they carry out. */
typedef struct ptx_chains {
    bool is_written[PTX_MOST_LIMBS / 2 + 1][2][2];
} ptx_chains;

/* The twins of big_chain.h's functions. */
void ptx_write_chains(ptx_chains *chains, int limbs, text *out);

/* The functions on tiles of that many limbs, which big_nvidia.cl describes. */
void ptx_write_tiles(ptx_chains *chains, int limbs, bool is_in_loop, text *out);

#endif
