/* The port of ecRad's McICA solvers. No two threads write one value. */
#include "gpu/kernels/mcica/sweeps.h"

FUNCTION void transpose_run(setup_buffer setup, lane_run own, index_buffer columns, lks_u32 rows,
                            input_buffer from, GLOBAL real *RESTRICT to)
{
    const lks_u64 origin = gas_origin(own, columns, rows), gpoints = setup->gpoints;
    for (lks_u32 l = 0; l < rows; l++)
        FOR_EACH_LANE (lane) {
            const lks_u64 column = (lks_u32)columns[slot_of(own, lane)];
            to[origin + (lks_u64)l * own.stride + lane] =
                from[(column * rows + l) * gpoints + own.outer];
        }
}

/* For g2: takes a spectrum's two fields of the gas from (column, level, g) to (g, level, slot). */
KERNEL(mcica_transpose)
(KERNEL_CONTEXT setup_buffer setup, index_buffer columns, input_buffer od, input_buffer other,
 GLOBAL real *RESTRICT turned_od, GLOBAL real *RESTRICT turned_other)
{
    const lane_run own = find_run(setup, BLOCK_INDEX, THREAD_INDEX);
    if (own.lanes == 0)
        return;
    const lks_u32 other_rows = setup->spectrum == MCICA_LW ? setup->levels + 1 : setup->levels;
    transpose_run(setup, own, columns, setup->levels, od, turned_od);
    transpose_run(setup, own, columns, other_rows, other, turned_other);
}

/* Blocks that share a multiprocessor's registers. */
enum { CLOUD_BLOCKS = 5, SWEEP_BLOCKS = 3 };

/* Each spectrum has kernels of its own, so that `sunlit` is known to the compiler. */
#define CLOUD_KERNEL(name, sunlit)                                                                 \
    KERNEL_WITH(name, BLOCK_LANES, CLOUD_BLOCKS)                                                   \
    (KERNEL_CONTEXT setup_buffer setup, index_buffer columns, input_buffer gas_od,                 \
     input_buffer gas_other, input_buffer mu0, GLOBAL const mcica_column *RESTRICT summary,        \
     GLOBAL const mcica_cloud *RESTRICT list, key_buffer keys, GLOBAL const float *RESTRICT pdf,   \
     input_buffer od, input_buffer ssa, input_buffer asymmetry, GLOBAL real *RESTRICT responses,   \
     trace_buffer trace)                                                                           \
    {                                                                                              \
        const lane_run own = find_run(setup, BLOCK_INDEX, THREAD_INDEX);                           \
        const cloud_fields clouds = {list, summary, keys, pdf, od, ssa, asymmetry};                \
        gas_lanes gas ZEROED;                                                                      \
        find_gas(setup, own, (sunlit), columns, gas_od, gas_other, mu0, &gas);                     \
        if (own.lanes > 0)                                                                         \
            solve_cloudy_layers(setup, own, &gas, &clouds, responses, trace);                      \
    }

CLOUD_KERNEL(mcica_clouds_lw, false)
CLOUD_KERNEL(mcica_clouds_sw, true)

#define SWEEP_KERNEL(name, sunlit, tile_values)                                                    \
    KERNEL_WITH(name, BLOCK_LANES, SWEEP_BLOCKS)                                                   \
    (KERNEL_CONTEXT setup_buffer setup, index_buffer columns, input_buffer gas_od,                 \
     input_buffer gas_other, input_buffer mu0, GLOBAL const mcica_column *RESTRICT summary,        \
     count_buffer counts, input_buffer responses, input_buffer surface_diffuse,                    \
     input_buffer surface_source, input_buffer incoming, GLOBAL real *RESTRICT checkpoints,        \
     GLOBAL real *RESTRICT spectral, GLOBAL real *RESTRICT fluxes, trace_buffer trace)             \
    {                                                                                              \
        SHARED_ARRAY real tile[tile_values];                                                       \
        const lane_run own = find_run(setup, BLOCK_INDEX, THREAD_INDEX);                           \
        sweep w = open_sweep(setup, own, (sunlit), columns, summary, counts, responses,            \
                             checkpoints, spectral, fluxes, trace);                                \
        find_gas(setup, own, (sunlit), columns, gas_od, gas_other, mu0, &w.gas);                   \
        solve_subcolumns(&w, surface_diffuse, surface_source, incoming, tile);                     \
    }

SWEEP_KERNEL(mcica_sweeps_lw, false, TILE_LW)
SWEEP_KERNEL(mcica_sweeps_sw, true, TILE_SW)

#define PORT_KERNELS(X)                                                                            \
    X(mcica_cover)                                                                                 \
    X(mcica_transpose)                                                                             \
    X(mcica_clouds_lw) X(mcica_clouds_sw) X(mcica_sweeps_lw) X(mcica_sweeps_sw) X(mcica_blend)
