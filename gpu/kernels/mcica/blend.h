/* The stage blend. Wherever the g-points are summed, one thread takes a half level of a column, in
 * rising order. */
#ifndef LKS_GPU_KERNELS_MCICA_BLEND_H
#define LKS_GPU_KERNELS_MCICA_BLEND_H

#include "gpu/kernels/mcica/runs.h"
#include "physics/mcica/constants.h"

enum { MOST_FLUXES = MCICA_DIRECT + 1 };

FUNCTION lks_u32 flux_count(bool sunlit)
{
    return sunlit ? MOST_FLUXES : MCICA_DIRECT;
}

FUNCTION lks_u32 first_output(bool sunlit)
{
    return sunlit ? MCICA_OUT_UP_SW : MCICA_OUT_UP_LW;
}

typedef struct {
    real of[MOST_FLUXES][MCICA_SKIES];
} flux_sums;

/* Adds up `value`, an expression in `flux`, `sky` and `g`. A macro, since OpenCL has no pointer to
 * both shared and global memory. */
#define SUM_GPOINTS(sums, sunlit, gpoints, value)                                                  \
    for (lks_u32 g = 0; g < (gpoints); g++) {                                                      \
        UNROLL                                                                                     \
        for (lks_u32 part = 0; part < MOST_FLUXES * MCICA_SKIES; part++) {                         \
            const lks_u32 flux = part / MCICA_SKIES, sky = part % MCICA_SKIES;                     \
            if (flux < flux_count(sunlit))                                                         \
                (sums).of[flux][sky] += (value);                                                   \
        }                                                                                          \
    }

/* `fluxes` is on (flux, sky, column, half level), with room for `pitch` columns. */
FUNCTION void put_blend(setup_buffer setup, bool sunlit, lks_u32 column, lks_u32 h,
                        const flux_sums *sums, real cover, GLOBAL real *RESTRICT fluxes,
                        trace_buffer trace)
{
    const lks_u32 rows = setup->levels + 1;
    const lks_u64 field_size = (lks_u64)setup->pitch * rows;
    const lks_u64 traced = (lks_u64)(setup->first_column + column) * rows + h;
    UNROLL
    for (lks_u32 flux = 0; flux < MOST_FLUXES; flux++) {
        if (flux >= flux_count(sunlit))
            continue;
        const real clear = sums->of[flux][MCICA_CLEAR_SKY];
        real all = sums->of[flux][MCICA_ALL_SKY];
        if (setup->clouds == MCICA_SAMPLED)
            all = cover < REAL(MCICA_LEAST_CLOUD) ? clear : (1 - cover) * clear + cover * all;
        const lks_u32 field = MCICA_TAP_BLEND + first_output(sunlit) + flux;
        GLOBAL real *out = fluxes + flux * MCICA_SKIES * field_size + (lks_u64)column * rows + h;
        out[MCICA_ALL_SKY * field_size] = TAP(trace, field, traced, all);
        out[MCICA_CLEAR_SKY * field_size] = TAP(trace, field + MCICA_FLUXES, traced, clear);
        (void)field;
    }
    mark_complete(trace, traced * MCICA_SPECTRA + setup->spectrum);
}

/* Fluxes that must be summed across blocks wait in one plane for each flux and sky, on (slot, half
 * level, g-point) in g0 and the reverse in g2. */
FUNCTION lks_u64 spectral_plane(setup_buffer setup, lks_u32 flux, lks_u32 sky)
{
    return (lks_u64)(flux * MCICA_SKIES + sky) * setup->pitch * (setup->levels + 1) *
           setup->gpoints;
}

/* For the columns that no block has summed. `order` lists those with slots, and then the dark ones.
 * One item is a half level of a column. */
KERNEL(mcica_blend)
(KERNEL_CONTEXT setup_buffer setup, index_buffer order, GLOBAL const mcica_column *RESTRICT summary,
 input_buffer spectral, GLOBAL real *RESTRICT fluxes, trace_buffer trace)
{
    const bool by_column = setup->variant == MCICA_G2, sunlit = setup->spectrum == MCICA_SW;
    const lks_u32 rows = setup->levels + 1, gpoints = setup->gpoints;
    const lks_u32 summed = setup->sum_in_block ? setup->solved : 0;
    const lks_u32 count = setup->columns - summed, begin = (lks_u32)FIRST_ITEM(setup);
    const lks_u64 step = by_column ? (lks_u64)setup->pitch * rows : 1;
    for (lks_u32 item = begin; item < begin + THREAD_ITEMS(setup) && item < count * rows; item++) {
        const lks_u32 slot = summed + (by_column ? item % count : item / rows);
        const lks_u32 h = by_column ? item / count : item % rows, column = (lks_u32)order[slot];
        flux_sums sums = {0};
        if (slot < setup->solved) {
            GLOBAL const real *first =
                spectral + (by_column ? (lks_u64)h * setup->pitch + slot
                                      : ((lks_u64)slot * rows + h) * gpoints);
            SUM_GPOINTS(sums, sunlit, gpoints, first[spectral_plane(setup, flux, sky) + g * step]);
        }
        put_blend(setup, sunlit, column, h, &sums, (real)summary[column].cover, fluxes, trace);
    }
}

#endif
