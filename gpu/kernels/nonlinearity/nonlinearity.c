/* The stages of the E x B term before, between and after its two transforms. */
#include "gpu/kernels/nonlinearity/job.h"
#include "gpu/kernels/nonlinearity/mode.h"
#include "gpu/kernels/nonlinearity/transform.h"
#include "physics/nonlinearity/layout.h"

/* Columns are adjacent in the fields and in the work arrays, so a warp takes a tile's. */
#define ABREAST (ON_HOST ? 1u : (lks_u32)NONLINEARITY_TILE)
#define FOR_EACH_MODE(k, end)                                                                      \
    for (lks_u32 k = (tile.part * BLOCK_THREADS + THREAD_INDEX) / ABREAST; (k) < (end);            \
         (k) += tile.parts * BLOCK_THREADS / ABREAST)
#define FOR_EACH_COLUMN(column, end)                                                               \
    for (lks_u32 column = THREAD_INDEX % ABREAST; (column) < (end); (column) += ABREAST)

#define MAYBE_UNUSED __attribute__((unused))

typedef struct {
    lks_u32 n_x, n_k, entries, points;
    lks_u32 first_x, width;                  /* its columns, of which a filling tile has none */
    lks_u64 plane;                           /* in the whole field */
    lks_u64 held;                            /* that plane's place in the buffers */
    lks_u64 first_row;                       /* plane * n_x + first_x */
    lks_u32 part, parts;                     /* this block among those that share it */
    lks_u64 origin, factor_step, entry_step; /* in a work array */
} plane_tile;

FUNCTION plane_tile locate_tile(GLOBAL const lks_nonlinearity_job *job, lks_u32 block)
{
    const lks_u32 across = (job->n_x + NONLINEARITY_TILE - 1) / NONLINEARITY_TILE;
    const lks_u32 own = block / job->tile_blocks, number = job->first_tile + own;
    plane_tile tile = {0};
    tile.n_x = job->n_x;
    tile.n_k = job->n_k;
    tile.entries = job->entries;
    tile.points = 2 * job->entries;
    tile.first_x = number % across * NONLINEARITY_TILE;
    tile.width = own < job->tiles ? tile.n_x - tile.first_x : 0;
    if (tile.width > NONLINEARITY_TILE)
        tile.width = NONLINEARITY_TILE;
    tile.plane = number / across;
    tile.held = tile.plane - job->first_plane;
    tile.first_row = tile.plane * tile.n_x + tile.first_x;
    tile.part = block % job->tile_blocks;
    tile.parts = job->tile_blocks;
    tile.origin = own * job->tile_step;
    tile.factor_step = job->factor_step;

    tile.entry_step = job->entry_step;
    return tile;
}

FUNCTION lks_u64 work_index(plane_tile tile, lks_u32 factor, lks_u32 column, lks_u32 entry)
{
    return tile.origin + factor * tile.factor_step + column + entry * tile.entry_step;
}

/* A processor does not foresee runs as short as a tile's, so it is told of the next pair's. */
FUNCTION void prefetch_ahead(plane_tile tile MAYBE_UNUSED, lks_u32 k MAYBE_UNUSED,
                             GLOBAL const fourier_mode *field MAYBE_UNUSED)
{
#if ON_HOST
    enum { PAIRS_AHEAD = 2, IN_A_CACHE_LINE = 4 };
    const lks_u32 modes[2] = {k + PAIRS_AHEAD, tile.entries - k - PAIRS_AHEAD};
    const fourier_mode *first = field + tile.held * tile.n_k * tile.n_x + tile.first_x;
    for (lks_u32 i = 0; i < 2; i++)
        for (lks_u32 column = 0; column < tile.width && modes[i] < tile.n_k;
             column += IN_A_CACHE_LINE)
            __builtin_prefetch(first + (modes[i] * tile.n_x + column));
#endif
}

/* The stages transpose and extend, for one mode up to M / 2. */
FUNCTION fourier_mode padded_mode(plane_tile tile, lks_u32 factor MAYBE_UNUSED, mode_buffer field,
                                  lks_u32 column, lks_u32 k,
                                  GLOBAL const fourier_mode *spectra MAYBE_UNUSED,
                                  trace_buffer trace MAYBE_UNUSED)
{
    const fourier_mode zero = {0.0, 0.0};
    const lks_u64 from = tile.held * tile.n_k * tile.n_x + tile.first_x;
    if (column >= tile.width)
        return zero;
    fourier_mode given = zero;
    if (k < tile.n_k) {
        given = field[from + (k * tile.n_x + column)];
        given = TAP_MODE(trace, NONLINEARITY_TRANSPOSE + factor,
                         (tile.first_row + column) * tile.n_k + k, given);
    }
    fourier_mode extended = k < tile.n_k ? given : zero;
    return TAP_MODE(trace, NONLINEARITY_EXTEND + factor,
                    (tile.first_row + column) * (tile.entries + 1) + k, extended);
}

/* Ends with the first pass of to_real. All factors are read before any is stored, so that their
 * loads overlap. */
KERNEL(nonlinearity_spread)
(KERNEL_CONTEXT GLOBAL const lks_nonlinearity_job *RESTRICT job, mode_buffer roots, mode_buffer v_x,
 mode_buffer v_y, mode_buffer g_x, mode_buffer g_y, GLOBAL fourier_mode *RESTRICT spectra,
 trace_buffer trace)
{
    const plane_tile tile = locate_tile(job, BLOCK_INDEX);
    GLOBAL const fourier_mode *const fields[NONLINEARITY_FACTORS] = {v_x, v_y, g_x, g_y};
    FOR_EACH_MODE (k, tile.entries / 2 + 1) {
        const lks_u32 mirror = tile.entries - k;
        const fourier_mode root = roots[k];
        for (lks_u32 factor = 0; ON_HOST && factor < NONLINEARITY_FACTORS; factor++)
            prefetch_ahead(tile, k, fields[factor]);
        FOR_EACH_COLUMN (column, NONLINEARITY_TILE) {
            mode_pair pairs[NONLINEARITY_FACTORS] = {0};
            UNROLL
            for (lks_u32 factor = 0; factor < NONLINEARITY_FACTORS; factor++) {
                pairs[factor].low =
                    padded_mode(tile, factor, fields[factor], column, k, spectra, trace);
                pairs[factor].high =
                    padded_mode(tile, factor, fields[factor], column, mirror, spectra, trace);
            }
            UNROLL
            for (lks_u32 factor = 0; factor < NONLINEARITY_FACTORS; factor++) {
                const mode_pair folded = fold_pair(pairs[factor], root, 1.0);
                spectra[work_index(tile, factor, column, k)] = folded.low;
                if (k > 0 && k < mirror)
                    spectra[work_index(tile, factor, column, mirror)] = folded.high;
            }
        }
    }
}

/* The end of to_real: a factor at points 2j and 2j + 1. */
FUNCTION fourier_mode factor_at(plane_tile tile, lks_u32 factor, lks_u32 column, lks_u32 j,
                                GLOBAL const fourier_mode *values, trace_buffer trace MAYBE_UNUSED)
{
    fourier_mode transformed = values[work_index(tile, factor, column, j)];
    return TAP_MODE(trace, NONLINEARITY_TO_REAL + factor,
                    (tile.first_row + column) * tile.entries + j, transformed);
}

FUNCTION double advection(double v_x, double v_y, double g_x, double g_y)
{
    return v_x * g_x + v_y * g_y;
}

/* The stage product. Columns that only fill the tile hold zeros already. */
KERNEL(nonlinearity_multiply)
(KERNEL_CONTEXT GLOBAL const lks_nonlinearity_job *RESTRICT job,
 GLOBAL fourier_mode *RESTRICT values, trace_buffer trace)
{
    const plane_tile tile = locate_tile(job, BLOCK_INDEX);
    FOR_EACH_MODE (j, tile.entries) {
        FOR_EACH_COLUMN (column, tile.width) {
            const fourier_mode v_x = factor_at(tile, NONLINEARITY_V_X, column, j, values, trace);
            const fourier_mode v_y = factor_at(tile, NONLINEARITY_V_Y, column, j, values, trace);
            const fourier_mode g_x = factor_at(tile, NONLINEARITY_G_X, column, j, values, trace);
            const fourier_mode g_y = factor_at(tile, NONLINEARITY_G_Y, column, j, values, trace);
            fourier_mode n = {advection(v_x.re, v_y.re, g_x.re, g_y.re),
                              advection(v_x.im, v_y.im, g_x.im, g_y.im)};
            values[work_index(tile, 0, column, j)] = TAP_MODE(
                trace, NONLINEARITY_PRODUCT, (tile.first_row + column) * tile.entries + j, n);
        }
    }
}

/* The end of to_spectral: mode k of N, up to M / 2. */
FUNCTION fourier_mode normalised_mode(plane_tile tile, mode_buffer roots, mode_buffer spectra,
                                      lks_u32 column, lks_u32 k)
{
    const mode_pair folded = {spectra[work_index(tile, 0, column, k < tile.entries ? k : 0)],
                              spectra[work_index(tile, 0, column, k > 0 ? tile.entries - k : 0)]};
    const fourier_mode twice = fold_pair(folded, roots[k], -1.0).low;
    const fourier_mode sum = {0.5 * twice.re, 0.5 * twice.im};
    const double share = 1.0 / (double)tile.points;
    const fourier_mode n = {sum.re * share, sum.im * share};
    return n;
}

/* The stages shrink and accumulate. `updated` may be `rhs`. */
KERNEL(nonlinearity_gather)
(KERNEL_CONTEXT GLOBAL const lks_nonlinearity_job *RESTRICT job, mode_buffer roots,
 mode_buffer spectra, GLOBAL const double *RESTRICT prefactor, GLOBAL const fourier_mode *rhs,
 GLOBAL fourier_mode *updated, trace_buffer trace)
{
    const plane_tile tile = locate_tile(job, BLOCK_INDEX);
    const lks_u64 plane_size = (lks_u64)tile.n_k * tile.n_x;
    const bool marked = trace[TRACE_MARKS] != 0;
    /* Only the trace wants the modes that are dropped. */
    FOR_EACH_MODE (k, STAGED ? tile.entries + 1 : tile.n_k) {
        prefetch_ahead(tile, k, rhs);
        FOR_EACH_COLUMN (column, tile.width) {
            fourier_mode n = normalised_mode(tile, roots, spectra, column, k);
            n = TAP_MODE(trace, NONLINEARITY_TO_SPECTRAL,
                         (tile.first_row + column) * (tile.entries + 1) + k, n);
            if (k >= tile.n_k)
                continue;

            const lks_u32 x = tile.first_x + column, place = k * tile.n_x + x;
            fourier_mode kept = n;
            kept = TAP_MODE(trace, NONLINEARITY_SHRINK, tile.plane * plane_size + place, kept);

            const double p = prefactor[tile.held * tile.n_x + x];
            const fourier_mode old = rhs[tile.held * plane_size + place];
            const fourier_mode total = {old.re + p * kept.re, old.im + p * kept.im};
            updated[tile.held * plane_size + place] =
                TAP_MODE(trace, NONLINEARITY_ACCUMULATE, tile.plane * plane_size + place, total);
        }
        if (k >= tile.n_k || !marked)
            continue;
        FOR_EACH_COLUMN (column, tile.width)
            mark_complete(trace, tile.plane * plane_size + (k * tile.n_x + tile.first_x + column));
    }
}

#define PORT_KERNELS(X)                                                                            \
    X(nonlinearity_spread)                                                                         \
    X(nonlinearity_inverse)                                                                        \
    X(nonlinearity_multiply)                                                                       \
    X(nonlinearity_forward)                                                                        \
    X(nonlinearity_gather)
