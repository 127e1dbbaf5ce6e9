#include "gpu/nonlinearity/tiles.h"

#include "core/sizes.h"

#include <stdlib.h>

/* A piece is on (entry, factor, tile, column). The gap keeps its entries out of one cache set. */
lks_nonlinearity_tiles lks_nonlinearity_tiles_of(const lks_work *work, size_t piece)
{
    enum { GAP = 8 };
    const size_t *size = work->size, entries = size[NONLINEARITY_DIM_Y] / 2;
    const size_t columns = piece * NONLINEARITY_TILE,
                 entry_step = NONLINEARITY_FACTORS * columns + GAP;

    return (lks_nonlinearity_tiles){.job = {.tile_step = NONLINEARITY_TILE,
                                            .factor_step = columns,

                                            .entry_step = entry_step,
                                            .n_x = (lks_u32)size[NONLINEARITY_DIM_X],
                                            .n_k = (lks_u32)size[NONLINEARITY_DIM_K],
                                            .entries = (lks_u32)entries,
                                            .tile_blocks = 1},
                                    .planes = size[NONLINEARITY_DIM_PLANE],
                                    .plane_tiles =
                                        lks_divide_up(size[NONLINEARITY_DIM_X], NONLINEARITY_TILE),
                                    .piece = piece,
                                    .piece_bytes = entries * entry_step * 2 * sizeof(double)};
}

/* Each is taken from the nearest quarter turn, so that those are exact. */
lks_status lks_upload_roots(const lks_port *port, void **buffer, lks_error *err)
{
    const size_t points = port->work->size[NONLINEARITY_DIM_Y];
    double(*roots)[2] = malloc(points * sizeof *roots);
    if (!roots)
        return lks_no_memory(err);
    for (size_t j = 0; j < points; j++) {
        const size_t quarters = (4 * j + points / 2) / points;
        const double rest = (double)(4 * j) - (double)(quarters * points);
        const double angle = M_PI_2 * rest / (double)points;
        const double cosines[4] = {lks_cos(angle), -lks_sin(angle), -lks_cos(angle),
                                   lks_sin(angle)};
        roots[j][0] = cosines[quarters % 4];
        roots[j][1] = cosines[(quarters + 3) % 4];
    }
    const lks_status status =
        lks_device_buffer(port->device, roots, points * sizeof *roots, buffer, err);
    free(roots);
    return status;
}

static size_t block_threads(const lks_port *port)
{
    if (port->device->recipe.backend == LKS_BACKEND_CPU)
        return 1;
    return lks_larger(lks_port_threads(port) / NONLINEARITY_TILE, 1) * NONLINEARITY_TILE;
}

lks_tile_launches lks_tile_launches_of(const lks_port *port, const lks_tile_buffers *buffers,
                                       size_t blocks)
{
    const lks_tile_buffers *b = buffers;
    const size_t threads = block_threads(port);
    return (lks_tile_launches){
        .spread = {.kernel = "nonlinearity_spread",
                   .blocks = blocks,
                   .threads = threads,
                   .buffers = {b->job, b->roots, b->in[NONLINEARITY_V_X], b->in[NONLINEARITY_V_Y],
                               b->in[NONLINEARITY_G_X], b->in[NONLINEARITY_G_Y], b->spectra,
                               port->trace}},
        .multiply = {.kernel = "nonlinearity_multiply",
                     .blocks = blocks,
                     .threads = threads,
                     .buffers = {b->job, b->values, port->trace}},
        .gather = {.kernel = "nonlinearity_gather",
                   .blocks = blocks,
                   .threads = threads,
                   .buffers = {b->job, b->roots, b->spectra, b->in[NONLINEARITY_PREFACTOR],
                               b->in[NONLINEARITY_RHS], b->updated, port->trace}}};
}

PORT_OF(nonlinearity)(const lks_port *port, lks_error *err)
{
    return port->device->recipe.backend == LKS_BACKEND_CPU ? lks_nonlinearity_on_host(port, err)
                                                           : lks_nonlinearity_in_chunks(port, err);
}
