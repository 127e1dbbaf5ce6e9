/* Where a thread's sweeps find their input and keep their checkpoints. */
#ifndef LKS_GPU_KERNELS_MCICA_WORKSPACE_H
#define LKS_GPU_KERNELS_MCICA_WORKSPACE_H

#include "gpu/kernels/mcica/segment.h"

/* The pointers into workspaces start at the thread's lane 0. */
typedef struct {
    GLOBAL const mcica_setup *setup;
    lane_run own;
    gas_lanes gas;
    lks_u32 segments;
    GLOBAL const lks_i32 *columns;
    GLOBAL const lks_u32 *counts;
    GLOBAL const mcica_column *summary;
    GLOBAL const real *responses;
    GLOBAL real *checkpoints, *spectral, *fluxes;
    trace_buffer trace;
} sweep;

/* Leaves the gas to find_gas. */
FUNCTION sweep open_sweep(setup_buffer setup, lane_run own, bool sunlit, index_buffer columns,
                          GLOBAL const mcica_column *summary, count_buffer counts,
                          input_buffer responses, GLOBAL real *checkpoints, GLOBAL real *spectral,
                          GLOBAL real *fluxes, trace_buffer trace)
{
    sweep w = {0};
    w.setup = setup;
    w.own = own;
    w.segments = (setup->levels + depth_of(sunlit) - 1) / depth_of(sunlit);
    w.columns = columns;
    w.counts = counts;
    w.summary = summary;
    w.responses = responses + block_origin(own, setup->levels * MCICA_RESPONSE_PARTS);
    w.checkpoints =
        checkpoints + block_origin(own, w.segments * MCICA_SKIES * MCICA_CHECKPOINT_PARTS);
    w.spectral = spectral;
    w.fluxes = fluxes;
    w.trace = trace;
    return w;
}

/* The clear sky comes first, since the clouds are laid over its layers. */
#define FOR_EACH_SKY(sky)                                                                          \
    UNROLL for (lks_u32 sky = MCICA_CLEAR_SKY, done = 0; done < MCICA_SKIES;                       \
                (sky) = MCICA_ALL_SKY, done++)

FUNCTION GLOBAL real *checkpoint(const sweep *w, lks_u32 number, lks_u32 sky, lks_u32 part)
{
    return w->checkpoints + (lks_u64)number * (MCICA_SKIES * MCICA_CHECKPOINT_PARTS * BLOCK_LANES) +
           (sky * MCICA_CHECKPOINT_PARTS + part) * BLOCK_LANES;
}

FUNCTION void prefetch_value(GLOBAL const real *value)
{
#ifdef __CUDACC__
    asm volatile("prefetch.global.L2 [%0];" ::"l"(value));
#endif
    (void)value;
}

/* Few warps fit beside a segment's registers, too few to hide the memory's latency. */
FUNCTION void prefetch_segment(const sweep *w, lks_u32 number, bool descending)
{
    if (ON_HOST || number >= w->segments)
        return;
    const lks_u32 depth = depth_of(w->gas.sunlit), first = number * depth;

    UNROLL
    for (lks_u32 k = 0; k < depth; k++) {
        const lks_u32 row = (first + k < w->setup->levels ? first + k : 0) * w->own.stride;
        prefetch_value(w->gas.od + row);
        prefetch_value(w->gas.other + row);
    }
    if (descending)
        FOR_EACH_SKY (sky) {
            prefetch_value(checkpoint(w, number, sky, MCICA_ALBEDO));
            prefetch_value(checkpoint(w, number, sky, MCICA_SOURCE));
        }
}

#endif
