/* How blocks and threads map to subcolumns in the two loop variants.
 *
 * A run is the g-points of one column in g0, and the columns of one g-point in g2. Either way its
 * subcolumns are adjacent in memory at each level. A block takes a piece of a long run, or
 * `block_runs` short ones. A GPU's thread has one subcolumn. The host's only thread has all of its
 * block's, which are of one run, as the lanes of its innermost loops. */
#ifndef LKS_GPU_KERNELS_MCICA_RUNS_H
#define LKS_GPU_KERNELS_MCICA_RUNS_H

#include "gpu/kernels/mcica/setup.h"
#include "gpu/kernels/trace.h"

typedef GLOBAL const mcica_setup *RESTRICT setup_buffer;
typedef GLOBAL const lks_i32 *RESTRICT index_buffer;
typedef GLOBAL const real *RESTRICT input_buffer;
typedef GLOBAL const lks_u32 *RESTRICT count_buffer;

#if ON_HOST
enum { BLOCK_LANES = MCICA_HOST_LANES, MOST_LANES = BLOCK_LANES };
#define THREAD_ITEMS(setup) ((setup)->block_items)
#define ZEROED
#else
enum { BLOCK_LANES = MCICA_DEVICE_LANES, MOST_LANES = 1 };
#define THREAD_ITEMS(setup) 1u
#define ZEROED = {0} /* see docs/architecture.md; the host would spend time on it */
#endif

/* Lanes never meet, which the compiler cannot see where they share a buffer. */
#if ON_HOST && !defined(__clang__)
#define INDEPENDENT _Pragma("GCC ivdep")
#else
#define INDEPENDENT
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared. */
#if ON_HOST
#define FOR_EACH_LANE(lane) INDEPENDENT for (lks_u64 lane = 0; lane < own.lanes; lane++)
#else
#define FOR_EACH_LANE(lane) for (lks_u32 lane = ((void)own, 0); lane < 1; lane++)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

/* The first of a thread's items, of which there are THREAD_ITEMS. */
#define FIRST_ITEM(setup) ((lks_u64)BLOCK_INDEX * (setup)->block_items + THREAD_INDEX)

/* A thread's subcolumns. */
typedef struct {
    lks_u32 lanes; /* 0 for a thread past the end */
    lks_u32 outer, inner;
    lks_u32 by_column; /* whether `inner` counts slots and `outer` g-points, or the reverse */
    lks_u32 stride;    /* from one level to the next, in a field by subcolumn */
    lks_u32 block, thread;
} lane_run;

FUNCTION lane_run find_run(setup_buffer setup, lks_u32 block, lks_u32 thread)
{
    const bool by_column = setup->variant == MCICA_G2;
    const lks_u32 length = by_column ? setup->slots : setup->gpoints;
    const lks_u32 runs = by_column ? setup->gpoints : setup->slots;
    const lks_u32 pieces = (length + setup->block_items - 1) / setup->block_items;
    const lks_u32 outer = block / pieces * setup->block_runs + thread / length;
    const lks_u32 inner = block % pieces * setup->block_items + thread % length;
    const bool used = thread < setup->block_items && thread / length < setup->block_runs &&
                      outer < runs && inner < length;
    const lks_u32 left = used ? length - inner : 0;
    const lane_run own = {left < THREAD_ITEMS(setup) ? left : THREAD_ITEMS(setup),
                          used ? outer : 0,
                          used ? inner : 0,
                          by_column,
                          by_column ? setup->pitch : setup->gpoints,
                          block,
                          thread};
    return own;
}

/* Where lane 0 starts in a workspace that has `rows` rows of lanes for each block. */
FUNCTION lks_u64 block_origin(lane_run own, lks_u32 rows)
{
    return (lks_u64)own.block * rows * BLOCK_LANES + own.thread;
}

FUNCTION lks_u32 slot_of(lane_run own, lks_u64 lane)
{
    return own.by_column ? own.inner + (lks_u32)lane : own.outer;
}

FUNCTION lks_u32 gpoint_of(lane_run own, lks_u64 lane)
{
    return own.by_column ? own.outer : own.inner + (lks_u32)lane;
}

/* Where lane 0 starts in a gas's field of `rows` levels: in g0 as it was given, in g2 transposed.
 */
FUNCTION lks_u64 gas_origin(lane_run own, index_buffer columns, lks_u32 rows)
{
    const lks_u64 outer = own.by_column ? own.outer : (lks_u32)columns[own.outer];
    return outer * rows * own.stride + own.inner;
}

/* Of the nth entry in a column's list of cloudy layers. */
FUNCTION lks_u64 cloud_index(setup_buffer setup, lks_u32 column, lks_u32 nth)
{
    return setup->variant == MCICA_G2 ? (lks_u64)nth * setup->pitch + column
                                      : (lks_u64)column * setup->levels + nth;
}

/* A level past the surface is in no traced field. */
#define UNTRACED (~(lks_u64)0)

/* The index in a traced field on (column, level, gpoint). */
FUNCTION lks_u64 traced_layer(setup_buffer setup, lks_u32 column, lks_u32 level, lks_u32 g)
{
    const lks_u64 layer = (lks_u64)(setup->first_column + column) * setup->levels + level;
    return level < setup->levels ? layer * setup->gpoints + g : UNTRACED;
}

/* And in one on (column, sky, half_level, gpoint). */
FUNCTION lks_u64 traced_flux(setup_buffer setup, lks_u32 column, lks_u32 sky, lks_u32 level,
                             lks_u32 g)
{
    const lks_u64 profile = (lks_u64)(setup->first_column + column) * MCICA_SKIES + sky;
    return level <= setup->levels ? (profile * (setup->levels + 1) + level) * setup->gpoints + g
                                  : UNTRACED;
}

#endif
