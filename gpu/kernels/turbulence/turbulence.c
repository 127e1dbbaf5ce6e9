/* The turbulence port. After turbulence_levels a step is one launch, which reads one half of the
 * state and writes the other. The state is [half][field][z][y][x]. Each block climbs through the
 * levels of its tile. Vertical mixing ties some of them into stretches, which it sweeps back down
 * as they end. */
#include "gpu/kernels/turbulence/coefficients.h"
#include "gpu/kernels/turbulence/diffusion.h"
#include "gpu/kernels/turbulence/fetch.h"
#include "gpu/kernels/turbulence/levels.h"

/* `unstable` starts as zeros, and keeps any K_h that broke the explicit limit. */
#define STEP_PARAMETERS                                                                            \
    GLOBAL const turbulence_setup *RESTRICT setup, GLOBAL const turbulence_level *RESTRICT levels, \
        GLOBAL real *RESTRICT state, GLOBAL real *RESTRICT pulls, GLOBAL real *RESTRICT kh,        \
        GLOBAL real *RESTRICT kv, GLOBAL real *RESTRICT unstable, trace_buffer trace

FUNCTION void store_coefficients(const tile *t, lks_i32 k, GLOBAL real *kh, GLOBAL real *kv)
{
    FOR_EACH_OWNED (t, i, j) {
        const column c = own_column(t, i, j);
        if (c.on_grid) {
            kh[index_of(t, 0, k, c)] = t->kh[c.point];
            kv[index_of(t, 0, k, c)] = kv_sheet(t, k)[c.point];
        }
    }
}

FUNCTION void note_instability(const tile *t, lks_i32 k, real stable_kh, GLOBAL real *unstable)
{
    FOR_EACH_OWNED (t, i, j) {
        const column c = own_column(t, i, j);
        if (t->kh[c.point] > stable_kh && c.on_grid)
            unstable[index_of(t, 0, k, c)] = t->kh[c.point];
    }
}

FUNCTION void mark_columns(const tile *t)
{
    for (lks_i32 k = 0; k < t->grid.nz; k++)
        for (lks_i32 n = 0; n < t->own_width * t->own_height; n++) {
            const column c = own_column(t, n % t->own_width, n / t->own_width);
            for (lks_i32 field = 0; field < TURBULENCE_MIXED && c.on_grid; field++)
                mark_complete(t->trace,
                              (lks_u64)index_of(t, 0, k, c) * TURBULENCE_MIXED + (lks_u64)field);
        }
}

/* The stretch that the last level belongs to. */
typedef struct {
    lks_i32 base;
    bool was_stirred;
} stretch;

/* A level is tied to the one below if either is stirred. The staged build ties them all. */
FUNCTION void mix_vertically(const tile *t, lks_i32 k, bool stirred, stretch *open, sweep *s)
{
    const bool tied = stirred || open->was_stirred;
    if (tied && k > 0)
        eliminate(t, open->base, k, s);
    store_on_gpu(t, t->next, k, &s->value);
    if (!tied || k == t->grid.nz - 1) {
        const lks_i32 top = tied ? k : k - 1;
        if (STAGED || top > open->base)
            substitute(t, open->base, top, s);
        open->base = k;
    }
    open->was_stirred = stirred;
}

/* `stirrings` counts the threads that have found a K_v other than 0, over all levels so far. */
FUNCTION void advance_tile(const tile *t, bool is_last, SHARED lks_u32 *stirrings,
                           GLOBAL const real *state, GLOBAL real *kh, GLOBAL real *kv,
                           GLOBAL real *unstable)
{
    lks_u32 sources[MOST_FETCHED] = {0}, counted = 0;
    ascent climbed[ASCENTS] = {{0}};
    sweep s = {{{{0}}}, {{{0}}}, {{{0}}}};
    stretch open = {0, false};
    find_sources(t, sources);
    fetch_level(t, state, sources, 0);
    fetch_level(t, state, sources, 1);
    if (THREAD_INDEX == 0)
        *stirrings = 0;
    AWAIT_COPIES();
    BARRIER();
    start_ascents(t, climbed);
    for (lks_i32 k = 0; k < t->grid.nz; k++) {
        const turbulence_level level = t->levels[k];
        star held[MOST_HELD] = {{0}};

        fetch_level(t, state, sources, k + 2);
        bool found = find_on_rim(t, level, k, climbed);
        if (t->owns_any) {
            hold_winds(t, k, held);
            found |= find_coefficients(t, level, k, climbed);
        }
        if (found)
            ATOMIC_ADD(stirrings, 1u);
        BARRIER();

        if (t->owns_any) {
            mix_horizontally(t, level, k, held, &s);
            const bool stirred =
                *stirrings != counted || STAGED || (STRICT && has_negative_zero(t, &s));
            counted = *stirrings;
            note_instability(t, k, level.stable_kh, unstable);
            if (is_last)
                store_coefficients(t, k, kh, kv);
            mix_vertically(t, k, stirred, &open, &s);
        }
        AWAIT_COPIES();
        BARRIER();
    }
    if (is_last && t->owns_any && t->trace[TRACE_MARKS])
        mark_columns(t);
}

/* The body of a kernel, since OpenCL allows arrays on the chip only there. */
#define ADVANCE(width, height, rows, points)                                                       \
    SHARED_ARRAY lks_u32 stirrings[1];                                                             \
    SHARED_ARRAY real state_on_chip[STATE_LEVELS * TURBULENCE_MIXED * (points)]                    \
        __attribute__((aligned(16)));                                                              \
    SHARED_ARRAY real kh_on_chip[points], kv_on_chip[KV_LEVELS * (points)];                        \
    tile t = {0};                                                                                  \
    t.grid = extent_of(setup);                                                                     \
    t.state = state_on_chip;                                                                       \
    t.kh = kh_on_chip;                                                                             \
    t.kv = kv_on_chip;                                                                             \
    t.levels = levels;                                                                             \
    t.next = state + t.grid.next;                                                                  \
    t.pulls = pulls;                                                                               \
    t.trace = trace;                                                                               \
    place_tile(&t, (lks_i32)BLOCK_INDEX, width, height, rows);                                     \
    advance_tile(&t, setup->is_last != 0, stirrings, state, kh, kv, unstable)

#if ON_HOST
KERNEL(turbulence_host_tiles)(KERNEL_CONTEXT STEP_PARAMETERS)
{
    ADVANCE(setup->tile_width, setup->tile_height, 1, MOST_FETCHED);
}

#define PORT_KERNELS(X) X(turbulence_levels) X(turbulence_host_tiles)
#else
KERNEL_WITH(turbulence_large_tiles, TILE_THREADS, TILES_PER_UNIT)(STEP_PARAMETERS)
{
    ADVANCE(LARGE_TILE_WIDTH, LARGE_TILE_HEIGHT, LARGE_TILE_ROWS,
            SHEET_POINTS(LARGE_TILE_WIDTH, LARGE_TILE_HEIGHT));
}

KERNEL_WITH(turbulence_small_tiles, TILE_THREADS, TILES_PER_UNIT)(STEP_PARAMETERS)
{
    ADVANCE(SMALL_TILE_WIDTH, SMALL_TILE_HEIGHT, SMALL_TILE_ROWS,
            SHEET_POINTS(SMALL_TILE_WIDTH, SMALL_TILE_HEIGHT));
}
#endif
