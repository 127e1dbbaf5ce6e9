/* Drives the rates port: the shared tables first, then each channel on a stream of its own. */
#include "gpu/kernels/rates/setup.h"
#include "gpu/physics.h"
#include "gpu/streams.h"

#include <stdio.h>

enum { HOST_BLOCK_ITEMS = 16 };

_Static_assert(RATES_TILE % 2 == 0, "the kernels align a tile of pairs to 16 bytes");
_Static_assert((int)RATES_CHANNELS <= (int)LKS_STREAMS, "each channel needs a stream");

typedef struct {
    const lks_port *port;
    rates_setup setup;
    size_t threads;
    size_t energies, pair_count, scratch_count, gamma_count; /* in one zone */
    void *grid, *temperature, *pairs, *shares, *scratch, *gamma;
    void *setups[RATES_CHANNELS], *degeneracy[RATES_CHANNELS];
} driver;

/* A variant gives other blocks: on a GPU with more items to a thread, on the host with shorter
 * runs. */
static void divide_work(driver *d, const rates_grid *grid)
{
    const lks_recipe *recipe = &d->port->device->recipe;
    const bool on_host = recipe->backend == LKS_BACKEND_CPU;
    const lks_u32 variant = recipe->launch.variant % 8;
    d->threads = on_host ? 1 : RATES_GPU_THREADS;
    d->setup.block_items =
        on_host ? HOST_BLOCK_ITEMS - variant : RATES_GPU_THREADS + RATES_GPU_THREADS / 2 * variant;
    d->setup.run = !on_host ? 1 : variant ? 2 + variant : RATES_HOST_RUN;
    d->setup.runs = (grid->angles + d->setup.run - 1) / d->setup.run;
}

static size_t tiles_for(size_t zones)
{
    return (zones + RATES_TILE - 1) / RATES_TILE;
}

static lks_status allocate(driver *d, size_t *batch, lks_error *err)
{
    const lks_work *work = d->port->work;
    lks_device *device = d->port->device;
    const size_t pairs = d->pair_count * sizeof(rates_pair), shares = d->energies * sizeof(double);
    const size_t scratch = d->scratch_count * sizeof(double);
    const size_t gamma = d->gamma_count * sizeof(double);
    const size_t zone_bytes = RATES_INPUTS * sizeof(double) + pairs + shares + scratch + gamma;
    const size_t indexable = INT32_MAX / (d->pair_count + d->scratch_count);
    LKS_TRY(lks_port_batch(d->port, work->size[RATES_DIM_ZONE], zone_bytes, batch, err));
    *batch = *batch < indexable ? *batch : indexable;
    LKS_TRY(lks_device_buffer(device, work->options, sizeof(rates_grid), &d->grid, err));
    LKS_TRY(
        lks_device_buffer(device, NULL, tiles_for(*batch) * RATES_TILE * pairs, &d->pairs, err));
    LKS_TRY(lks_device_buffer(device, NULL, *batch * shares, &d->shares, err));
    LKS_TRY(lks_device_buffer(device, NULL, *batch * scratch, &d->scratch, err));
    return lks_device_buffer(device, NULL, *batch * gamma, &d->gamma, err);
}

static lks_status upload(driver *d, lks_error *err)
{
    const lks_field *const *in = d->port->work->in;
    const size_t first = d->setup.first_zone, zones = d->setup.zones;
    for (lks_u32 channel = 0; channel < RATES_CHANNELS; channel++) {
        d->setup.channel = channel;
        LKS_TRY(lks_device_buffer(d->port->device, &d->setup, sizeof d->setup, &d->setups[channel],
                                  err));
        LKS_TRY(lks_port_upload(d->port, in[RATES_IN_ETA_N + channel], first, zones,
                                &d->degeneracy[channel], err));
    }
    return lks_port_upload(d->port, in[RATES_IN_T], first, zones, &d->temperature, err);
}

/* A launch that covers so many items. */
#define LAUNCH(d, name, items, ...)                                                                \
    (&(lks_launch){.kernel = (name),                                                               \
                   .blocks = ((items)-1) / (d)->setup.block_items + 1,                             \
                   .threads = (d)->threads,                                                        \
                   .buffers = {__VA_ARGS__, (d)->port->trace}})

static lks_status tabulate(const driver *d, size_t bins, lks_error *err)
{
    LKS_TRY(lks_port_launch(d->port,
                            LAUNCH(d, "rates_tabulate_pairs", d->setup.tiles * d->pair_count,
                                   d->setups[0], d->grid, d->temperature, d->pairs),
                            err));
    return lks_port_launch(d->port,
                           LAUNCH(d, "rates_tabulate_shares", d->setup.zones * bins, d->setups[0],
                                  d->grid, d->temperature, d->shares),
                           err);
}

/* The channels take turns, so that scratch wrongly shared would show even without streams. */
static lks_status run_channels(const driver *d, size_t bins, lks_error *err)
{
    lks_device *device = d->port->device;
    const size_t runs = d->setup.runs;
    const double start = lks_seconds();
    for (size_t channel = 0; channel < RATES_CHANNELS; channel++)
        LKS_TRY(lks_stream_launch(
            device, channel,
            LAUNCH(d, "rates_sum_outgoing", d->setup.tiles * bins * bins * runs, d->setups[channel],
                   d->grid, d->temperature, d->degeneracy[channel], d->pairs, d->scratch),
            err));
    for (size_t channel = 0; channel < RATES_CHANNELS; channel++)
        LKS_TRY(
            lks_stream_launch(device, channel,
                              LAUNCH(d, "rates_sum_incoming", d->setup.zones * bins * bins * runs,
                                     d->setups[channel], d->grid, d->shares, d->scratch, d->gamma),
                              err));
    for (size_t channel = 0; channel < RATES_CHANNELS; channel++)
        LKS_TRY(lks_stream_wait(device, channel, err));
    device->report.kernel_seconds += lks_seconds() - start;
    return LKS_OK;
}

PORT_OF(rates)(const lks_port *port, lks_error *err)
{
    const rates_grid *grid = port->work->options;
    const size_t zones = port->work->size[RATES_DIM_ZONE], bins = grid->bins;
    const size_t energies = bins * grid->nodes;
    driver d = {.port = port,
                .energies = energies,
                .pair_count = energies * energies,
                .scratch_count = RATES_CHANNELS * energies * bins * grid->angles,
                .gamma_count = RATES_CHANNELS * bins * bins * grid->angles};
    size_t batch = 0;
    divide_work(&d, grid);
    LKS_TRY(allocate(&d, &batch, err));
    for (size_t first = 0; first < zones; first += batch) {
        const size_t count = zones - first < batch ? zones - first : batch;
        d.setup.first_zone = (lks_u32)first;
        d.setup.zones = (lks_u32)count;
        d.setup.tiles = (lks_u32)tiles_for(count);
        LKS_TRY(upload(&d, err));
        LKS_TRY(tabulate(&d, bins, err));
        LKS_TRY(run_channels(&d, bins, err));
        LKS_TRY(
            lks_port_download(port, d.gamma, port->work->out[RATES_OUT_GAMMA], first, count, err));
    }
    snprintf(port->device->report.launch, sizeof port->device->report.launch,
             "batches of %zu zones, blocks of %zu threads and %u items, runs of %u angles", batch,
             d.threads, d.setup.block_items, d.setup.run);
    return LKS_OK;
}
