/* Brings a level of the state to the tile's sheets, halo included. */
#ifndef LKS_GPU_KERNELS_TURBULENCE_FETCH_H
#define LKS_GPU_KERNELS_TURBULENCE_FETCH_H

#include "gpu/kernels/turbulence/tile.h"

/* Where a point's value lies, from the start of its level in the state. */
FUNCTION lks_u32 source_of(const tile *t, lks_i32 point)
{
    return (lks_u32)wrapped(t, point);
}

#if ON_HOST
#define AWAIT_COPIES() ((void)0)

/* Within the tile a row's points are adjacent in the grid too, so the first stands for them all. */
FUNCTION void find_sources(const tile *t, lks_u32 *sources)
{
    for (lks_i32 row = 0; row < t->points; row += t->pitch)
        for (lks_i32 x = 0; x < t->pitch; x += x == HALO_BEFORE ? t->width : 1)
            sources[row + x] = source_of(t, row + x);
}

FUNCTION void fetch_level(const tile *t, const real *state, const lks_u32 *sources, lks_i32 k)
{
    for (lks_i32 field = 0; field < TURBULENCE_MIXED && k < t->grid.nz; field++) {
        const lks_u32 first = (lks_u32)(t->grid.now + field * t->grid.cells + k * t->grid.plane);
        real *sheet = state_sheets(t, k) + field * t->sheet;
        for (lks_i32 row = 0; row < t->points; row += t->pitch) {
            __builtin_memcpy(sheet + row + HALO_BEFORE,
                             state + (first + sources[row + HALO_BEFORE]),
                             (size_t)t->width * sizeof(real));
            for (lks_i32 n = 0; n < HALO; n++) {
                const lks_i32 point = row + (n < HALO_BEFORE ? n : t->width + n);
                sheet[point] = state[first + sources[point]];
            }
        }
    }
}
#else
/* From sm_80 on, a copy to the chip needs no register and runs on until AWAIT_COPIES. One of 16
 * bytes also goes past the L1 cache. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define START_COPY(cache, to, from, bytes)                                                         \
    asm volatile("cp.async." cache                                                                 \
                 ".shared.global [%0], [%1], %2;" ::"r"((lks_u32)__cvta_generic_to_shared(to)),    \
                 "l"(from), "n"(bytes))
#define COPY_ONE(to, from) START_COPY("ca", to, from, sizeof(real))
#if SINGLE
#define COPY_PAIR(to, from) START_COPY("ca", to, from, 8)
#else
#define COPY_PAIR(to, from) START_COPY("cg", to, from, 16)
#endif
#define AWAIT_COPIES() asm volatile("cp.async.wait_all;" ::: "memory")
#else
#define COPY_ONE(to, from) ((to)[0] = (from)[0])
#define COPY_PAIR(to, from) ((to)[0] = (from)[0], (to)[1] = (from)[1])
#define AWAIT_COPIES() ((void)0)
#endif

/* The n-th point of a sheet that this thread fetches, which may lie past the end. */
FUNCTION lks_i32 fetched_point(const tile *t, lks_i32 n)
{
    return (n / PARCEL * TILE_THREADS + (lks_i32)THREAD_INDEX) * PARCEL + n % PARCEL;
}

FUNCTION void find_sources(const tile *t, lks_u32 *sources)
{
    UNROLL
    for (lks_i32 n = 0; n / PARCEL * PARCEL * TILE_THREADS < t->points; n++)
        sources[n] = source_of(t, fetched_point(t, n));
}

/* `sources` has the place in a level of each point that the thread fetches. Where nx is odd, a pair
 * may be split by the edge, or not aligned. */
FUNCTION void fetch_level(const tile *t, GLOBAL const real *state, const lks_u32 *sources,
                          lks_i32 k)
{
    if (k >= t->grid.nz)
        return;
    const lks_u32 first = (lks_u32)(t->grid.now + k * t->grid.plane),
                  cells = (lks_u32)t->grid.cells;
    UNROLL
    for (lks_i32 n = 0; n * TILE_THREADS < t->points; n += PARCEL) {
        const lks_i32 point = fetched_point(t, n);
        if ((n + PARCEL) * TILE_THREADS > t->points && point >= t->points)
            continue;
        UNROLL
        for (lks_i32 field = 0; field < TURBULENCE_MIXED; field++) {
            /* Theta's stencils reach only the next row. */
            if (field == TURBULENCE_THETA &&
                (point < t->pitch || point >= t->points - 2 * t->pitch))
                continue;
            SHARED real *to = state_sheets(t, k) + field * t->sheet + point;
            const lks_u32 from = first + (lks_u32)field * cells;
            if (t->grid.nx % 2 == 0) {
                COPY_PAIR(to, state + (from + sources[n]));
            } else {
                COPY_ONE(to, state + (from + sources[n]));
                COPY_ONE(to + 1, state + (from + sources[n + 1]));
            }
        }
    }
}
#endif

#endif
