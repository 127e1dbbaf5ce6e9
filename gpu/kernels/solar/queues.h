/* The groups' covers, and the lit columns sorted by which groups have any. The columns of a block
 * then have the same skies, so that no thread waits for another's. */
#ifndef LKS_GPU_KERNELS_SOLAR_QUEUES_H
#define LKS_GPU_KERNELS_SOLAR_QUEUES_H

#include "gpu/kernels/solar/share.h"

#define NO_COLUMN 0xffffffffu

FUNCTION real largest(GLOBAL const real *values, lks_u32 first, lks_u32 end)
{
    real most = 0;
    for (lks_u32 i = first; i < end; i++)
        most = real_max(most, values[i]);
    return most;
}

FUNCTION lks_u32 pattern_of(GLOBAL const real *cover)
{
    return (cover[SOLAR_HIGH] == 0 ? 0u : 4u) | (cover[SOLAR_MIDDLE] == 0 ? 0u : 2u) |
           (cover[SOLAR_LOW] == 0 ? 0u : 1u);
}

/* A launch of its own, so that each maximum is complete before any layer uses it. The order within
 * a queue is left to chance, and no result depends on it. */
KERNEL(solar_cover)
(KERNEL_CONTEXT SETUP setup, INPUT mu0, INPUT fraction, OUTPUT covers, GLOBAL lks_u32 *queues,
 trace_buffer trace)
{
    const share own = SHARE_OF(1);
    if (own.column >= setup->columns || mu0[own.column] <= 0)
        return;
    for (lks_u32 group = 0; group < SOLAR_GROUPS; group++) {
        const real cover = largest(fraction + own.column * setup->levels, setup->group_start[group],
                                   setup->group_start[group + 1]);
        covers[own.column * SOLAR_GROUPS + group] =
            TAP(trace, SOLAR_TRACE_COVER, own.traced_column * SOLAR_GROUPS + group, cover);
    }
    const lks_u32 pattern = pattern_of(covers + own.column * SOLAR_GROUPS);
    const lks_u32 ticket = TAKE_TICKET(queues + pattern);
    queues[QUEUE_HEADER + pattern * setup->columns + ticket] = (lks_u32)own.column;
}

/* The queues are served from the most skies to the fewest, so that the launch ends on short work.
 */
FUNCTION lks_u32 column_in_line(SETUP setup, GLOBAL const lks_u32 *queues, lks_u32 position)
{
    UNROLL
    for (lks_u32 served = 0; served < SOLAR_SKIES; served++) {
        const lks_u32 pattern = 0x01243567u >> 4 * served & 7u; /* its digits, from the right */
        if (position < queues[pattern])
            return queues[QUEUE_HEADER + pattern * setup->columns + position];
        position -= queues[pattern];
    }
    return NO_COLUMN;
}

#endif
