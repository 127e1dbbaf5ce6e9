/* Who does what. On a GPU a thread takes one item of a column, and its neighbours the next ones; on
 * the host it takes the whole column. */
#ifndef LKS_GPU_KERNELS_SOLAR_SHARE_H
#define LKS_GPU_KERNELS_SOLAR_SHARE_H

#include "gpu/kernels/solar/buffers.h"
#include "gpu/kernels/trace.h"
#include "physics/solar/constants.h"

#define INPUT GLOBAL const real *RESTRICT
#define OUTPUT GLOBAL real *RESTRICT
#define SETUP GLOBAL const solar_setup *RESTRICT

/* The intervals that one thread works on side by side, and the most columns in a block. */
#if ON_HOST
#define LANES SOLAR_INTERVALS
#define SEATS 1
#else
#define LANES 1
#define SEATS SOLAR_GPU_SEATS
#endif
#define FOR_EACH_LANE(lane) for (lks_u32 lane = 0; (lane) < LANES; (lane)++)

#if defined(__CUDACC__)
#define PREFETCH(address) asm volatile("prefetch.global.L2 [%0];" ::"l"(address))
#else
#define PREFETCH(address) ((void)(address))
#endif

typedef struct {
    lks_u64 column;        /* in the batch */
    lks_u64 traced_column; /* in the whole call */
    lks_u32 first_row, end_row;
} share;

FUNCTION share share_of(SETUP setup, lks_u32 thread, lks_u32 rows)
{
    share own;
    own.column = ON_HOST ? thread : thread / rows;
    own.traced_column = setup->first_column + own.column;
    own.first_row = ON_HOST ? 0 : thread % rows;
    own.end_row = ON_HOST ? rows : own.first_row + 1;
    return own;
}
#define SHARE_OF(rows) share_of(setup, (BLOCK_INDEX) * (BLOCK_THREADS) + (THREAD_INDEX), (rows))

/* One column, and the first of the intervals that a thread takes of it. */
typedef struct {
    GLOBAL const real *air, *clouds;
    GLOBAL real *layers, *albedos; /* from the first interval on */
    lks_u64 traced_column;
    lks_u32 levels, first_interval;
    lks_u32 covered; /* the bits of the groups with cover: a sky with any other weighs 0 */
} stack;

/* Where a column's first half level lies in `air`. */
FUNCTION lks_u64 air_start(SETUP setup, lks_u64 column)
{
    return (column * (AIR_LEAD + setup->levels + 1) + AIR_LEAD) * AIR_FIELDS;
}

/* For TAP: the flat index of a thread's interval in one of a column's rows. Padding has none. */
FUNCTION lks_u64 traced_at(const stack *column, lks_u32 rows, lks_i32 row, lks_u32 lane)
{
    const lks_u64 flat = column->traced_column * rows + (lks_u32)row;
    return row < 0 ? ~(lks_u64)0 : flat * SOLAR_INTERVALS + column->first_interval + lane;
}

FUNCTION bool has_cloud(real fraction)
{
    return fraction > REAL(SOLAR_LEAST_FRACTION);
}

#endif
