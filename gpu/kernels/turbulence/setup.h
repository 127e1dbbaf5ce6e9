/* What the turbulence driver and its kernels agree on. */
#ifndef LKS_GPU_KERNELS_TURBULENCE_SETUP_H
#define LKS_GPU_KERNELS_TURBULENCE_SETUP_H

#include "physics/real.h"
#include "physics/turbulence/layout.h"

/* A block takes a tile of columns. A GPU has two shapes, in which a thread owns ROWS columns; the
 * small one is for grids that would leave it idle. Each point of the rim needs a thread, so
 * 3 (width + height) + 8 may not exceed their number. The host's shape is an upper limit. */
enum { TILE_THREADS = 128, TILES_PER_UNIT = 4 };
enum { LARGE_TILE_WIDTH = 32, LARGE_TILE_HEIGHT = 8, LARGE_TILE_ROWS = 2 };
enum { SMALL_TILE_WIDTH = 8, SMALL_TILE_HEIGHT = 8, SMALL_TILE_ROWS = 1 };
enum { HOST_TILE_WIDTH = 128, HOST_TILE_HEIGHT = 16 };

typedef struct {
    lks_turbulence_options options;
    lks_i32 nx, ny, nz;
    /* Its parity says which half of the state is current. Past the traced steps nothing else
     * matters, so the driver repeats two values. */
    lks_i32 step;
    lks_i32 is_last; /* of the call's steps */
    lks_i32 tile_width, tile_height;
} turbulence_setup;

/* All that does not change along a level or in time. Aligned, so that a GPU loads it in pairs. */
typedef struct __attribute__((aligned(16))) {
    real per_below, per_above, per_dx, span; /* m-1, and z[k+1] - z[k-1] */
    real least_kh, grid_length2;             /* the first without rho */
    real rho, critical_ri, heat_ratio, rho_length2;
    real stable_kh, rate; /* dt / (rho dx^2) */
    real mass, reach;     /* dt / (z[k+1] - z[k]) */
} turbulence_level;

#endif
