/* What the driver tells the kernels.
 *
 * Work comes in tiles: NONLINEARITY_TILE neighbouring columns x of one plane, numbered through all
 * planes. A few blocks share a tile. A transform of M real points is one of M / 2 complex points,
 * whose real and imaginary parts are the even and the odd y. So a work array has M / 2 complex
 * entries for each factor and column, and N takes the place of the first factor. In it a tile is
 * always whole, filled up with zeros. */
#ifndef LKS_GPU_KERNELS_NONLINEARITY_JOB_H
#define LKS_GPU_KERNELS_NONLINEARITY_JOB_H

#include "core/portable_math.h"

enum { NONLINEARITY_TILE = 32 }; /* a GPU's block has a multiple of so many threads */

typedef struct {
    lks_u64 tile_step, factor_step, entry_step; /* in a work array, whose columns are adjacent */
    lks_u32 n_x, n_k, entries;
    lks_u32 first_plane; /* that the buffers of the inputs and the output start with */
    lks_u32 first_tile;
    lks_u32 tile_blocks;
    lks_u32 tiles; /* those beyond fill a transform's batch with zeros */
} lks_nonlinearity_job;

#endif
