/* What the driver of the mcica port tells its kernels, and how their workspace is laid out. */
#ifndef LKS_GPU_KERNELS_MCICA_SETUP_H
#define LKS_GPU_KERNELS_MCICA_SETUP_H

#include "physics/mcica/layout.h"

/* One spectrum of one sub-block. The columns that it is solved for, which in the shortwave are the
 * sunlit ones, take the first slots of the workspace. */
typedef struct {
    double fsd_first, fsd_step;
    lks_u32 first_column;    /* of the sub-block */
    lks_u32 columns, solved; /* in it */
    lks_u32 slots;           /* as many as are solved, or more that repeat the last */
    lks_u32 pitch;           /* slots that the workspace has room for */
    lks_u32 levels, gpoints;
    lks_u32 fsd_count, cdf_count;
    lks_u32 block_items;  /* most subcolumns, or other items, that one block takes */
    lks_u32 block_runs;   /* see runs.h */
    lks_u32 sum_in_block; /* whether a block has all g-points of its columns */
    lks_u32 spectrum;
    lks_u32 variant, generator, clouds, seed;
} mcica_setup;

/* The cover stage lists each column's cloudy layers, from the top down. It also counts those above
 * each half level, which gives a layer's place in the list. */
typedef struct __attribute__((aligned(16))) {
    lks_u32 level, row;
    double fraction, cumulative, std;
    double pair, keep; /* with the layer above: joint cover, and the chance of keeping its rank */
    double fraction_above, cumulative_above;
} mcica_cloud;

typedef struct {
    double cover;
    lks_u32 first, cloudy;        /* the level of its first cloudy layer, and how many there are */
    lks_u32 rank_leap, keep_leap; /* multipliers that take MINSTD to those two runs of draws */
} mcica_column;

/* Most subcolumns in a block. A GPU's holds whole columns of 32, 40 or 140 g-points with few idle
 * threads. */
enum { MCICA_HOST_LANES = 64, MCICA_DEVICE_LANES = 160 };

/* Layers in a segment: as many as a GPU's registers hold, or a processor's cache. */
enum { MCICA_HOST_DEPTH = 96, MCICA_DEVICE_DEPTH_LW = 5, MCICA_DEVICE_DEPTH_SW = 4 };

/* The responses of cloudy layers are on (block, place in the list, part, lane). */
enum {
    MCICA_REFLECTANCE,
    MCICA_TRANSMITTANCE,
    MCICA_SENT_UP,
    MCICA_SENT_DN,
    MCICA_THROUGH,
    MCICA_RESPONSE_PARTS
};

/* A checkpoint holds the albedo and the source of all below a segment, and the beam above it.
 * They are on (block, segment, sky, part, lane). */
enum { MCICA_ALBEDO, MCICA_SOURCE, MCICA_BEAM, MCICA_CHECKPOINT_PARTS };

#endif
