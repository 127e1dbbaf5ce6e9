/* Takes a segment's fluxes from the threads that found them to those that sum them. */
#ifndef LKS_GPU_KERNELS_MCICA_TILE_H
#define LKS_GPU_KERNELS_MCICA_TILE_H

#include "gpu/kernels/mcica/workspace.h"

/* They wait in shared memory, on (flux, sky, half level, lane). The odd pitch puts
 * the half levels in different banks. Only the first segment uses its top half level. */
enum {
    TILE_PITCH = ON_HOST ? BLOCK_LANES + 8 : BLOCK_LANES + 1,
    TILE_LW = MCICA_DIRECT * MCICA_SKIES * (DEPTH_LW + 1) * TILE_PITCH,
    TILE_SW = MOST_FLUXES * MCICA_SKIES * (DEPTH_SW + 1) * TILE_PITCH
};

FUNCTION lks_u32 tile_row(bool sunlit, lks_u32 flux, lks_u32 sky, lks_u32 k)
{
    return ((flux * MCICA_SKIES + sky) * (depth_of(sunlit) + 1) + k) * TILE_PITCH;
}

FUNCTION void put_fluxes(const sweep *w, segment s, lks_u32 sky, lks_u32 k, lks_u64 lane,
                         real diffuse, SHARED real *RESTRICT tile)
{
    const bool sunlit = s.sunlit;
    const lks_u32 field = MCICA_TAP_ADDING + first_output(sunlit);
    const lks_u64 traced =
        traced_flux(w->setup, w->gas.column[lane], sky, s.first + k, w->gas.g[lane]);
    SHARED real *at = tile + w->own.thread + lane;
    const real up = s.of->albedo[k][lane] * diffuse + s.of->source[k][lane];
    const real down = sunlit ? diffuse + s.of->beam[k][lane] : diffuse;
    at[tile_row(sunlit, MCICA_UP, sky, k)] = TAP(w->trace, field + MCICA_UP, traced, up);
    at[tile_row(sunlit, MCICA_DN, sky, k)] = TAP(w->trace, field + MCICA_DN, traced, down);
    if (sunlit)
        at[tile_row(sunlit, MCICA_DIRECT, sky, k)] =
            TAP(w->trace, field + MCICA_DIRECT, traced, s.of->beam[k][lane]);
    (void)field, (void)traced;
}

FUNCTION bool has_fluxes(const sweep *w, segment s, lks_u32 k)
{
    return (k > 0 || s.first == 0) && s.first + k <= w->setup->levels;
}

/* The last threads sum, since they are the likeliest to have no subcolumn. */
FUNCTION void sum_tile(const sweep *w, segment s, SHARED const real *tile)
{
    GLOBAL const mcica_setup *setup = w->setup;
    const lks_u32 rows = s.count + 1, gpoints = setup->gpoints;
    for (lks_u32 item = BLOCK_THREADS - 1 - w->own.thread; item < setup->block_runs * rows;
         item += BLOCK_THREADS) {
        const lks_u32 run = item / rows, k = item % rows;
        const lks_u32 slot = w->own.block * setup->block_runs + run;
        if (slot >= setup->slots || !has_fluxes(w, s, k))
            continue;
        const lks_u32 column = (lks_u32)w->columns[slot];
        const real cover = (real)w->summary[column].cover;
        SHARED const real *first = tile + run * gpoints + k * TILE_PITCH;
        flux_sums sums = {0};
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): descend wrote these rows. */
        SUM_GPOINTS(sums, s.sunlit, gpoints, first[tile_row(s.sunlit, flux, sky, 0) + (lks_u64)g]);
        put_blend(setup, s.sunlit, column, s.first + k, &sums, cover, w->fluxes, w->trace);
    }
}

/* For mcica_blend. */
SWEEP_STEP void store_tile(const sweep *w, segment s, SHARED const real *tile)
{
    const lane_run own = w->own;
    for (lks_u32 row = 0; row < flux_count(s.sunlit) * MCICA_SKIES * (s.count + 1); row++) {
        const lks_u32 k = row % (s.count + 1), sky = row / (s.count + 1) % MCICA_SKIES;
        const lks_u32 flux = row / (s.count + 1) / MCICA_SKIES;
        if (!has_fluxes(w, s, k))
            continue;
        const lks_u64 half_level = (lks_u64)own.outer * (w->setup->levels + 1) + s.first + k;
        GLOBAL real *to =
            w->spectral + spectral_plane(w->setup, flux, sky) + half_level * own.stride + own.inner;
        FOR_EACH_LANE (lane)
            to[lane] = tile[tile_row(s.sunlit, flux, sky, k) + own.thread + lane];
    }
}

#endif
