/* The stage `spectrum`, and the only stores of results. */
#ifndef LKS_GPU_KERNELS_SOLAR_SPECTRUM_H
#define LKS_GPU_KERNELS_SOLAR_SPECTRUM_H

#include "gpu/kernels/solar/queues.h"

#define RESULT_BUFFERS                                                                             \
    OUTPUT net, OUTPUT net_clear, OUTPUT up, OUTPUT up_clear, OUTPUT direct, OUTPUT diffuse
#define RESULTS net, net_clear, up, up_clear, direct, diffuse

enum { SLAB_ROWS = SEATS * SLAB_LEVELS };

/* Where a block's threads leave each interval's fluxes, at the half levels of one slab. */
typedef struct {
    real profile[SOLAR_PROFILES][SLAB_ROWS][SOLAR_INTERVALS];
    real surface[SOLAR_OUT_COUNT - SOLAR_PROFILES][SEATS][SOLAR_INTERVALS];
    real total[SOLAR_OUT_COUNT][SLAB_ROWS];
    lks_u32 column[SEATS], turn;
} flux_table;

/* The half level below a layer of a slab; negative if that is only padding. */
FUNCTION lks_i32 half_level_of(solar_slab slab, lks_u32 step)
{
    const bool is_top = slab.bit == SOLAR_HIGH_BIT;
    return step < slab.padding && !is_top ? -1 : slab.first_level + (lks_i32)step + 1;
}

FUNCTION void store_results(SETUP setup, lks_u64 column, lks_u32 h,
                            const real total[SOLAR_OUT_COUNT], RESULT_BUFFERS, trace_buffer trace)
{
    const lks_u64 traced_column = setup->first_column + column;
    const lks_u64 cell = column * (setup->levels + 1) + h;
    const lks_u64 at = traced_column * (setup->levels + 1) + h;
#define TOTAL(out, index) TAP(trace, SOLAR_TRACE_SPECTRUM + (out), (index), total[out])
    net[cell] = TOTAL(SOLAR_OUT_NET, at);
    net_clear[cell] = TOTAL(SOLAR_OUT_NET_CLEAR, at);
    up[cell] = TOTAL(SOLAR_OUT_UP, at);
    up_clear[cell] = TOTAL(SOLAR_OUT_UP_CLEAR, at);
    if (h == setup->levels) {
        direct[column] = TOTAL(SOLAR_OUT_DIRECT, traced_column);
        diffuse[column] = TOTAL(SOLAR_OUT_DIFFUSE, traced_column);
    }
#undef TOTAL
    mark_complete(trace, at);
}

/* One thread sums all the intervals, in their order. */
FUNCTION real broadband(SHARED const flux_table *table, lks_u32 out, lks_u32 row)
{
    SHARED const real *flux = out < SOLAR_PROFILES
                                  ? table->profile[out][row]
                                  : table->surface[out - SOLAR_PROFILES][row / SLAB_LEVELS];
    real sum = 0;
    UNROLL
    for (lks_u32 i = 0; i < SOLAR_INTERVALS; i++)
        sum += REAL(solar_weight[i]) * flux[i];
    return sum;
}

/* The half level that a row of the table stands for; negative if none. */
FUNCTION lks_i32 half_level_in(SHARED const flux_table *table, solar_slab slab, lks_u32 row)
{
    return table->column[row / SLAB_LEVELS] == NO_COLUMN ? -1
                                                         : half_level_of(slab, row % SLAB_LEVELS);
}

/* A thread for each sum, since the whole block waits for the last. */
FUNCTION void sum_slab(SETUP setup, solar_slab slab, SHARED flux_table *table)
{
    for (lks_u32 item = THREAD_INDEX; item < SOLAR_OUT_COUNT * SLAB_ROWS; item += BLOCK_THREADS) {
        const lks_u32 out = item / SLAB_ROWS, row = item % SLAB_ROWS;
        const lks_i32 h = half_level_in(table, slab, row);
        const bool wanted = out < SOLAR_PROFILES ? h >= 0 : h == (lks_i32)setup->levels;
        table->total[out][row] = wanted ? broadband(table, out, row) : 0;
    }
}

/* The block's last threads do this, which have had no sum to make. */
FUNCTION void store_slab(SETUP setup, solar_slab slab, SHARED const flux_table *table,
                         RESULT_BUFFERS, trace_buffer trace)
{
    for (lks_u32 row = BLOCK_THREADS - 1 - THREAD_INDEX; row < SLAB_ROWS; row += BLOCK_THREADS) {
        const lks_i32 h = half_level_in(table, slab, row);
        real total[SOLAR_OUT_COUNT];
        UNROLL
        for (lks_u32 out = 0; out < SOLAR_OUT_COUNT; out++)
            total[out] = table->total[out][row];
        if (h >= 0)
            store_results(setup, table->column[row / SLAB_LEVELS], (lks_u32)h, total, RESULTS,
                          trace);
    }
}

#endif
