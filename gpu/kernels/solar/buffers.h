/* What the solar kernels and their driver agree on. These work buffers hold `real`:
 *
 *   air      [column][half level][AIR_FIELDS]        what lies above each half level
 *   covers   [column][group]
 *   clouds   [column][level][CLOUD_FIELDS][band]
 *   layers   [seat][level][version][property][interval]
 *   albedos  [seat][slab][sky][ALBEDO_KINDS][interval]    of all that lies below the slab
 *
 * A block has a seat for each column that it works on at once. `queues` lists the lit columns by
 * their pattern of cloud, as [pattern][place].
 *
 * What belongs to a dark column, an absent cloud or an absent sky is neither written nor read. */
#ifndef LKS_GPU_KERNELS_SOLAR_BUFFERS_H
#define LKS_GPU_KERNELS_SOLAR_BUFFERS_H

#include "core/portable_math.h"
#include "physics/solar/layout.h"

/* On a GPU, the intervals of seven columns all but fill eight warps. */
enum { SOLAR_GPU_SEATS = 7, SOLAR_GPU_THREADS = 256, SOLAR_UNIT_BLOCKS = 2 };

/* The sweeps go slab by slab: as many layers of one group as a GPU thread's registers hold. */
enum { SLAB_LEVELS = 4, MOST_SLABS = SOLAR_MOST_LEVELS / SLAB_LEVELS + SOLAR_GROUPS + 1 };

/* A group's first slab may start above the group. Those of its layers are padding, which does
 * nothing to light. The first half level is the bottom of such a layer, of level -1. */
typedef struct {
    lks_i32 first_level;
    lks_u32 padding;    /* layers */
    lks_u32 bit;        /* of the skies in which its group is cloudy */
    lks_u32 bits_below; /* of the groups that have layers below it */
} solar_slab;

typedef struct {
    lks_u64 first_column; /* of this batch, in the whole call */
    lks_u32 columns, levels;
    lks_u32 group_start[SOLAR_GROUPS + 1]; /* and the end of the last */
    lks_u32 seats;                         /* in use in a block */
    lks_u32 slab_count;
    solar_slab slabs[MOST_SLABS];
} solar_setup;

enum { AIR_THICKNESS, AIR_WATER, AIR_OZONE, AIR_FRACTION, AIR_FIELDS };
enum { CLOUD_ALBEDO, CLOUD_ASYMMETRY, CLOUD_BEAM_DEPTH, CLOUD_DIFFUSE_DEPTH, CLOUD_FIELDS };
enum { ALBEDO_DIFFUSE, ALBEDO_BEAM, ALBEDO_KINDS };

/* Before a column's first half level, `air` repeats it for the padding. */
enum { AIR_LEAD = SLAB_LEVELS - 1 };
/* `queues` starts with a length for each pattern, and the number of turns that blocks have taken.
 */
enum { QUEUE_TURNS = SOLAR_SKIES, QUEUE_HEADER };

/* Values for each level or slab. */
enum {
    CLOUD_ROW = CLOUD_FIELDS * SOLAR_BANDS,
    VERSION_ROW = SOLAR_PROPERTIES * SOLAR_INTERVALS,
    LAYER_ROW = SOLAR_VERSIONS * VERSION_ROW,
    SKY_ROW = ALBEDO_KINDS * SOLAR_INTERVALS,
    ALBEDO_ROW = SOLAR_SKIES * SKY_ROW
};

#endif
