/* What the driver of the rates port and its kernels agree on. */
#ifndef LKS_GPU_KERNELS_RATES_SETUP_H
#define LKS_GPU_KERNELS_RATES_SETUP_H

#include "physics/rates/layout.h"

/* The most angles that a thread of the host takes side by side. On a GPU it takes one. */
enum { RATES_HOST_RUN = 64 };

/* A GPU's threads in a block, and the blocks that share a multiprocessor's registers. */
enum { RATES_GPU_THREADS = 128, RATES_UNIT_BLOCKS = 5 };

/* A thread takes a tile of so many zones, which share all that does not depend on the gas. */
enum { RATES_TILE = 4 };

/* Of one channel, in one batch of zones. */
typedef struct {
    lks_u32 channel;
    lks_u32 first_zone, zones, tiles;
    lks_u32 run, runs;   /* angles in a run, and runs that cover all angles */
    lks_u32 block_items; /* that the threads of a block share out */
} rates_setup;

/* What the angles and channels of a pair of energies have in common, in one zone. */
typedef struct {
    double boltzmann; /* exp(-omega / T) */
    double d;         /* 1 - exp(-omega / T) */
    double by_d;      /* what a divisor holds of d; not used if d is 0 */
} rates_pair;

#endif
