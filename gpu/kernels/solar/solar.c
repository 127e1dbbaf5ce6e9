/* The Chou-Suarez shortwave scheme for cuda, opencl and cpu. Nearly all the work is in this file's
 * kernel, where a GPU thread takes one interval of one column up and down through its layers. */
#include "gpu/kernels/solar/optics.h"
#include "gpu/kernels/solar/queues.h"
#include "gpu/kernels/solar/skies.h"

/* All threads of a block come here. One that has `taken` no column only helps to sum and store. */
FUNCTION void sweep_down(SETUP setup, const stack *column, const lighting *lit, skylight *light,
                         lks_u32 taken, SHARED flux_table *table, RESULT_BUFFERS,
                         trace_buffer trace)
{
    const lks_u32 seat = THREAD_INDEX / SOLAR_INTERVALS, last = setup->slab_count - 1;
    const bool busy = taken != NO_COLUMN;
    if (seat < SEATS && column->first_interval == 0)
        table->column[seat] = taken;
    lks_u32 cloudy = cloudy_steps(column, setup->slabs[0]);
    for (lks_u32 index = 0; index <= last; index++) {
        const solar_slab slab = setup->slabs[index];
        albedo_row clear = {{0}, {0}};
        slab_layers held = {0};
        if (busy) {
            prefetch_albedos(column, slab, index);
            load_albedos(stored_albedos(column, index, 0), &clear);
            hold_clear_layers(column, lit, slab, cloudy, true, &held, trace);
            cloudy = cloudy_steps(column, setup->slabs[index < last ? index + 1 : last]);
            pad(slab, &held);
        }
        BARRIER(); /* the slab before is summed */
        if (index > 0)
            store_slab(setup, setup->slabs[index - 1], table, RESULTS, trace);
        if (busy) {
            descend(setup, column, index, &held, clear, light, seat, table, trace);
            if (index == last)
                put_surface(column, light, seat, table, trace);
        }
        BARRIER();
        sum_slab(setup, slab, table);
    }
    BARRIER();
    store_slab(setup, setup->slabs[last], table, RESULTS, trace);
}

/* A block takes a column for each of its seats, again and again until none is left. */
KERNEL_WITH(solar_fluxes, SOLAR_GPU_THREADS, SOLAR_UNIT_BLOCKS)
(KERNEL_CONTEXT SETUP setup, INPUT mu0, INPUT ground, INPUT air, INPUT clouds, INPUT covers,
 GLOBAL lks_u32 *queues, OUTPUT layers, OUTPUT albedos, RESULT_BUFFERS, trace_buffer trace)
{
    SHARED_ARRAY flux_table table;
    const lks_u32 seats = setup->seats, seat = THREAD_INDEX / SOLAR_INTERVALS;
    const lks_u64 scratch = BLOCK_INDEX * seats + (seat < seats ? seat : 0);
    stack column = {0};
    column.levels = setup->levels;
    column.first_interval = THREAD_INDEX % SOLAR_INTERVALS;
    column.layers = layers + scratch * column.levels * LAYER_ROW + column.first_interval;
    column.albedos = albedos + scratch * setup->slab_count * ALBEDO_ROW + column.first_interval;

    for (;;) {
        if (THREAD_INDEX == 0)
            table.turn = TAKE_TICKET(queues + QUEUE_TURNS);
        BARRIER();
        const lks_u32 position = table.turn * seats;
        const lks_u32 first = column_in_line(setup, queues, position);
        if (first == NO_COLUMN)
            return;
        const lks_u32 taken =
            seat < seats ? column_in_line(setup, queues, position + seat) : NO_COLUMN;
        const lks_u64 own = taken != NO_COLUMN ? taken : first;
        column.air = air + air_start(setup, own);
        column.clouds = clouds + own * column.levels * CLOUD_ROW;
        column.traced_column = setup->first_column + own;
        column.covered = pattern_of(covers + own * SOLAR_GROUPS);

        lighting lit;
        light_column(&column, mu0[own], &lit);
        if (taken != NO_COLUMN)
            sweep_up(setup, &column, &lit, ground + own, trace);
        skylight light;
        enter_top(&column, &lit, covers + own * SOLAR_GROUPS, mu0[own], &light);
        sweep_down(setup, &column, &lit, &light, taken, &table, RESULTS, trace);
    }
}

#define PORT_KERNELS(X) X(solar_cover) X(solar_optics) X(solar_fluxes)
