/* Drives the mcica port. Sub-blocks of columns go through one workspace for each spectrum, and the
 * two spectra run side by side on streams. */
#include "gpu/physics.h"

#include "core/arena.h"
#include "core/sizes.h"
#include "gpu/kernels/mcica/setup.h"
#include "gpu/streams.h"
#include "physics/mcica/seeds.h"

#include <stdio.h>
#include <stdlib.h>

_Static_assert((int)MCICA_SPECTRA <= (int)LKS_STREAMS, "each spectrum has a stream");

enum {
    WARP = 32,
    LEAST_SUBBLOCKS = 3,
    HOST_COLUMNS = 32, /* for each thread of the host, in a sub-block */
    /* In fast arithmetic a vector loop may fuse what its scalar remainder does not. So that no bit
     * depends on the sub-blocks, g2 on the host pads its slots to a multiple of this. */
    HOST_VECTOR = 32,
    GAS_FIELDS = 2,
    CLOUD_FIELDS = 3,
    PROFILE_FIELDS = 4
};

/* The inputs and kernels that play each part in a spectrum. */
typedef struct {
    size_t gas[GAS_FIELDS], surface[2], cloud_od, first_output, fluxes;
    const char *clouds, *sweeps;
    size_t device_depth;
} spectrum_parts;

static const spectrum_parts parts_of[MCICA_SPECTRA] = {
    [MCICA_LW] = {.gas = {MCICA_IN_OD_LW, MCICA_IN_PLANCK},
                  .surface = {MCICA_IN_EMISSIVITY, MCICA_IN_EMISSION},
                  .cloud_od = MCICA_IN_OD_LW_CLOUD,
                  .first_output = MCICA_OUT_UP_LW,
                  .fluxes = 2,
                  .clouds = "mcica_clouds_lw",
                  .sweeps = "mcica_sweeps_lw",
                  .device_depth = MCICA_DEVICE_DEPTH_LW},
    [MCICA_SW] = {.gas = {MCICA_IN_OD_SW, MCICA_IN_SSA_SW},
                  .surface = {MCICA_IN_ALBEDO, MCICA_IN_ALBEDO_DIRECT},
                  .cloud_od = MCICA_IN_OD_SW_CLOUD,
                  .first_output = MCICA_OUT_UP_SW,
                  .fluxes = 3,
                  .clouds = "mcica_clouds_sw",
                  .sweeps = "mcica_sweeps_sw",
                  .device_depth = MCICA_DEVICE_DEPTH_SW}};

enum { RESPONSES, CHECKPOINTS, SPECTRAL, TURNED, SCRATCH_BUFFERS = TURNED + GAS_FIELDS };

typedef struct {
    const spectrum_parts *parts;
    mcica_setup setup;
    void *keys, *cloud_optics[CLOUD_FIELDS]; /* for the whole call */
    /* For one sub-block. */
    size_t blocks;
    void *settings, *columns, *order, *fluxes;
    void *scratch[SCRATCH_BUFFERS], *gas[GAS_FIELDS], *surface[2];
} spectrum;

typedef struct {
    uint32_t column, cloudy_layers;
} cloudiness;

typedef struct {
    const lks_port *port;
    bool on_host;
    size_t real_bytes, block_lanes, subblock, slot_multiple;
    spectrum spectra[MCICA_SPECTRA];
    int32_t *column_list; /* on the host */
    uint32_t *key_list;
    cloudiness *order;
    void *pdf;
    /* For one sub-block. */
    void *profile[PROFILE_FIELDS], *mu0, *incoming, *clouds, *summary, *counts, *cover;
} driver;

/* Sets the runs that a block takes (gpu/kernels/mcica/runs.h), and returns how many blocks that
 * needs. */
static size_t divide_subcolumns(const driver *run, mcica_setup *setup, size_t slots)
{
    const bool by_column = setup->variant == MCICA_G2;
    const size_t length = by_column ? slots : setup->gpoints,
                 runs = by_column ? setup->gpoints : slots;
    const size_t fitting = setup->block_items / lks_larger(length, 1);
    setup->block_runs = run->on_host || fitting == 0 ? 1 : (uint32_t)fitting;
    setup->sum_in_block = !by_column && fitting > 0;
    return lks_divide_up(runs, setup->block_runs) * lks_divide_up(length, setup->block_items);
}

static size_t flux_bytes(const driver *run, const spectrum *own, size_t slots)
{
    return own->parts->fluxes * MCICA_SKIES * slots * (own->setup.levels + 1) * run->real_bytes;
}

static size_t scratch_bytes(const driver *run, const spectrum *own, size_t buffer, size_t slots)
{
    mcica_setup setup = own->setup;
    const size_t row = divide_subcolumns(run, &setup, slots) * run->block_lanes * run->real_bytes;
    const size_t depth = run->on_host ? MCICA_HOST_DEPTH : own->parts->device_depth;
    switch (buffer) {
    case RESPONSES:
        return row * setup.levels * MCICA_RESPONSE_PARTS;
    case CHECKPOINTS:
        return row * lks_divide_up(setup.levels, depth) * MCICA_SKIES * MCICA_CHECKPOINT_PARTS;
    case SPECTRAL:
        return setup.sum_in_block ? 0 : flux_bytes(run, own, slots) * setup.gpoints;
    default:
        return setup.variant == MCICA_G2
                   ? slots * (setup.levels + 1) * setup.gpoints * run->real_bytes
                   : 0;
    }
}

/* A column's share of a sub-block large enough to fill its blocks. */
static size_t column_bytes(const driver *run)
{
    const size_t rows = run->port->work->size[MCICA_HALF_LEVEL],
                 slots = run->spectra->setup.block_items;
    size_t bytes = rows * (PROFILE_FIELDS * run->real_bytes + sizeof(mcica_cloud));
    for (const spectrum *own = run->spectra; own < run->spectra + MCICA_SPECTRA; own++) {
        bytes += flux_bytes(run, own, 1) +
                 GAS_FIELDS * (rows + 2) * own->setup.gpoints * run->real_bytes;
        for (size_t buffer = 0; buffer < SCRATCH_BUFFERS; buffer++)
            bytes += scratch_bytes(run, own, buffer, slots) / slots;
    }
    return bytes;
}

/* Unless the case says otherwise there are several sub-blocks, so that every run tests their
 * offsets. The staged build always has several. */
static lks_status choose_subblock(const driver *run, size_t *subblock, lks_error *err)
{
    const lks_work *work = run->port->work;
    const lks_device *device = run->port->device;
    const lks_mcica_options *options = work->options;
    const size_t columns = work->size[MCICA_COLUMN];
    size_t wanted = options->subblock ? lks_smaller(options->subblock, columns) : columns;
    if (!options->subblock || device->recipe.staged)
        wanted = lks_smaller(wanted, lks_divide_up(columns, LEAST_SUBBLOCKS));
    if (!options->subblock && run->on_host)
        wanted = lks_smaller(wanted, HOST_COLUMNS * device->limits.units);
    return lks_port_batch(run->port, wanted, column_bytes(run), subblock, err);
}

typedef struct {
    void **buffer;
    size_t bytes;
} request;

static lks_status allocate(const driver *run, const request *requests, size_t count, lks_error *err)
{
    for (size_t i = 0; i < count; i++)
        LKS_TRY(
            lks_device_buffer(run->port->device, NULL, requests[i].bytes, requests[i].buffer, err));
    return LKS_OK;
}

static lks_status upload_whole(const driver *run, size_t input, void **buffer, lks_error *err)
{
    const lks_field *field = run->port->work->in[input];
    return lks_device_buffer(run->port->device, field->data, lks_field_bytes(field), buffer, err);
}

static lks_status upload_keys(const driver *run, spectrum *own, lks_error *err)
{
    const lks_work *work = run->port->work;
    const mcica_setup *setup = &own->setup;
    const int32_t *iseed = work->in[MCICA_IN_ISEED]->data;
    const int32_t *number = work->in[MCICA_IN_COLUMN_INDEX]->data;
    size_t count = 0;
    for (size_t c = 0; c < work->size[MCICA_COLUMN] && setup->clouds == MCICA_SAMPLED; c++) {
        if (setup->generator == MCICA_COUNTER) {
            run->key_list[count++] = (uint32_t)iseed[c];
            run->key_list[count++] = (uint32_t)number[c];
            continue;
        }
        for (size_t g = 0; g < setup->gpoints; g++)
            run->key_list[count++] =
                lks_mcica_minstd_start(iseed[c], setup->seed, setup->spectrum, g);
    }
    return lks_device_buffer(run->port->device, run->key_list, count * sizeof(uint32_t), &own->keys,
                             err);
}

/* Without streams the spectra take turns, and share their scratch. */
static lks_status allocate_scratch(driver *run, size_t buffer, size_t pitch, lks_error *err)
{
    lks_device *device = run->port->device;
    spectrum *lw = &run->spectra[MCICA_LW], *sw = &run->spectra[MCICA_SW];
    const size_t lw_bytes = scratch_bytes(run, lw, buffer, pitch),
                 sw_bytes = scratch_bytes(run, sw, buffer, pitch);
    if (device->calls->streams) {
        LKS_TRY(lks_device_buffer(device, NULL, lw_bytes, &lw->scratch[buffer], err));
        return lks_device_buffer(device, NULL, sw_bytes, &sw->scratch[buffer], err);
    }
    LKS_TRY(
        lks_device_buffer(device, NULL, lks_larger(lw_bytes, sw_bytes), &lw->scratch[buffer], err));
    sw->scratch[buffer] = lw->scratch[buffer];
    return LKS_OK;
}

static lks_status open_spectrum(const driver *run, spectrum *own, size_t pitch, lks_error *err)
{
    const request requests[] = {{&own->settings, sizeof own->setup},
                                {&own->columns, pitch * sizeof(int32_t)},
                                {&own->order, pitch * sizeof(int32_t)},
                                {&own->fluxes, flux_bytes(run, own, pitch)}};
    own->setup.pitch = (uint32_t)pitch;
    LKS_TRY(allocate(run, requests, LKS_COUNT(requests), err));
    for (size_t i = 0; i < CLOUD_FIELDS; i++)
        LKS_TRY(upload_whole(run, own->parts->cloud_od + i, &own->cloud_optics[i], err));
    return upload_keys(run, own, err);
}

static lks_status send(const driver *run, void *buffer, const void *data, size_t bytes,
                       lks_error *err)
{
    lks_device *device = run->port->device;
    return bytes ? device->calls->upload(device, buffer, 0, data, bytes, err) : LKS_OK;
}

/* Only the last sub-block is short, so a buffer made for an earlier one will do. */
static lks_status upload_part(const driver *run, size_t input, void **buffer, lks_error *err)
{
    const mcica_setup *setup = &run->spectra->setup;
    const lks_field *field = run->port->work->in[input];
    const size_t row = lks_row_bytes(field);
    if (!*buffer)
        return lks_port_upload(run->port, field, setup->first_column, setup->columns, buffer, err);
    return send(run, *buffer, (const char *)field->data + setup->first_column * row,
                setup->columns * row, err);
}

static int cloudiest_first(const void *first, const void *second)
{
    const cloudiness *a = first, *b = second;
    if (a->cloudy_layers != b->cloudy_layers)
        return a->cloudy_layers > b->cloudy_layers ? -1 : 1;
    return a->column < b->column ? -1 : 1;
}

/* So that the subcolumns of a block have equally much to do, and the longest blocks start first. */
static void order_columns(const driver *run)
{
    const mcica_setup *setup = &run->spectra->setup;
    const int32_t *rows = run->port->work->in[MCICA_IN_CLOUD_ROW]->data;
    rows += (size_t)setup->first_column * setup->levels;
    for (uint32_t c = 0; c < setup->columns; c++) {
        run->order[c] = (cloudiness){.column = c};
        for (uint32_t l = 0; l < setup->levels; l++)
            run->order[c].cloudy_layers += *rows++ >= 0;
    }

    qsort(run->order, setup->columns, sizeof *run->order, cloudiest_first);
}

static bool is_dark(const driver *run, const mcica_setup *setup, uint32_t column)
{
    const lks_field *mu0 = run->port->work->in[MCICA_IN_MU0];
    return setup->spectrum == MCICA_SW && lks_field_value(mu0, setup->first_column + column) <= 0.0;
}

/* Gives the sub-block's columns their slots, leaving out dark ones, and uploads their inputs. */
static lks_status upload_spectrum(driver *run, spectrum *own, lks_error *err)
{
    mcica_setup *setup = &own->setup;
    int32_t *list = run->column_list;
    uint32_t first_dark = setup->columns;
    setup->solved = 0;
    for (uint32_t i = 0; i < setup->columns; i++) {
        const uint32_t column = run->order[i].column;
        list[is_dark(run, setup, column) ? --first_dark : setup->solved++] = (int32_t)column;
    }
    LKS_TRY(send(run, own->order, list, setup->columns * sizeof *list, err));
    for (setup->slots = setup->solved; setup->slots % run->slot_multiple != 0; setup->slots++)
        list[setup->slots] = list[setup->slots - 1];
    own->blocks = divide_subcolumns(run, setup, setup->slots);
    LKS_TRY(send(run, own->settings, setup, sizeof *setup, err));

    LKS_TRY(send(run, own->columns, list, setup->slots * sizeof *list, err));
    for (size_t i = 0; i < GAS_FIELDS && setup->slots > 0; i++) {
        LKS_TRY(upload_part(run, own->parts->gas[i], &own->gas[i], err));
        LKS_TRY(upload_part(run, own->parts->surface[i], &own->surface[i], err));
    }
    return LKS_OK;
}

static lks_status upload_subblock(driver *run, lks_error *err)
{
    static const size_t profile[PROFILE_FIELDS] = {MCICA_IN_FRACTION, MCICA_IN_OVERLAP,
                                                   MCICA_IN_STD, MCICA_IN_CLOUD_ROW};
    order_columns(run);
    for (size_t s = 0; s < MCICA_SPECTRA; s++)
        LKS_TRY(upload_spectrum(run, &run->spectra[s], err));
    LKS_TRY(upload_part(run, MCICA_IN_MU0, &run->mu0, err));
    LKS_TRY(upload_part(run, MCICA_IN_INCOMING, &run->incoming, err));
    for (size_t i = 0; i < PROFILE_FIELDS; i++)
        LKS_TRY(upload_part(run, profile[i], &run->profile[i], err));
    return LKS_OK;
}

/* Queues a kernel on the spectrum's stream. The setup comes before the given buffers. */
#define QUEUE(run, own, name, block_count, thread_count, ...)                                      \
    lks_stream_launch((run)->port->device, (own)->setup.spectrum,                                  \
                      &(lks_launch){.kernel = (name),                                              \
                                    .blocks = (block_count),                                       \
                                    .threads = (run)->on_host ? 1 : (thread_count),                \
                                    .buffers = {(own)->settings, __VA_ARGS__}},                    \
                      err)

/* There are few columns for a GPU, so its blocks are small and spread over all of it. */
static lks_status find_cover(const driver *run, lks_error *err)
{
    const spectrum *own = run->spectra;
    const size_t block_columns = run->on_host ? own->setup.block_items : WARP;
    LKS_TRY(QUEUE(run, own, "mcica_cover", lks_divide_up(own->setup.columns, block_columns), WARP,
                  run->profile[0], run->profile[1], run->profile[2], run->profile[3], run->clouds,
                  run->summary, run->counts, run->cover, run->port->trace));
    return lks_stream_wait(run->port->device, own->setup.spectrum, err);
}

static lks_status queue_subcolumns(const driver *run, const spectrum *own, lks_error *err)
{
    const bool turn = own->setup.variant == MCICA_G2;
    void *const *gas = turn ? own->scratch + TURNED : own->gas, *const *cloud = own->cloud_optics;
    void *trace = run->port->trace;
    if (turn)
        LKS_TRY(QUEUE(run, own, "mcica_transpose", own->blocks, run->block_lanes, own->columns,
                      own->gas[0], own->gas[1], gas[0], gas[1]));
    LKS_TRY(QUEUE(run, own, own->parts->clouds, own->blocks, run->block_lanes, own->columns, gas[0],
                  gas[1], run->mu0, run->summary, run->clouds, own->keys, run->pdf, cloud[0],
                  cloud[1], cloud[2], own->scratch[RESPONSES], trace));
    return QUEUE(run, own, own->parts->sweeps, own->blocks, run->block_lanes, own->columns, gas[0],
                 gas[1], run->mu0, run->summary, run->counts, own->scratch[RESPONSES],
                 own->surface[0], own->surface[1], run->incoming, own->scratch[CHECKPOINTS],
                 own->scratch[SPECTRAL], own->fluxes, trace);
}

static lks_status queue_spectrum(const driver *run, const spectrum *own, lks_error *err)
{
    const mcica_setup *setup = &own->setup;
    if (setup->slots > 0)
        LKS_TRY(queue_subcolumns(run, own, err));
    const size_t left = setup->columns - (setup->sum_in_block ? setup->solved : 0);
    const size_t half_levels = left * (setup->levels + 1);
    if (left == 0)
        return LKS_OK;
    return QUEUE(run, own, "mcica_blend", lks_divide_up(half_levels, setup->block_items),
                 setup->block_items, own->order, run->summary, own->scratch[SPECTRAL], own->fluxes,
                 run->port->trace);
}

/* The shortwave goes first, since its blocks take longer. */
static lks_status solve_subblock(const driver *run, lks_error *err)
{
    lks_device *device = run->port->device;
    const double start = lks_seconds();
    LKS_TRY(find_cover(run, err));
    for (size_t s = MCICA_SPECTRA; s-- > 0;)
        LKS_TRY(queue_spectrum(run, &run->spectra[s], err));
    for (size_t s = 0; s < MCICA_SPECTRA; s++)
        LKS_TRY(lks_stream_wait(device, s, err));
    device->report.kernel_seconds += lks_seconds() - start;
    return LKS_OK;
}

static lks_status download_spectrum(const driver *run, const spectrum *own, lks_error *err)
{
    const mcica_setup *setup = &own->setup;
    lks_field *const *out = run->port->work->out;
    lks_device *device = run->port->device;
    const size_t profile_bytes = (setup->levels + 1) * run->real_bytes;
    for (size_t f = 0; f < own->parts->fluxes; f++)
        for (size_t sky = 0; sky < MCICA_SKIES; sky++) {
            char *flux = out[own->parts->first_output + sky * MCICA_FLUXES + f]->data;
            LKS_TRY(device->calls->download(
                device, own->fluxes, (f * MCICA_SKIES + sky) * setup->pitch * profile_bytes,
                flux + setup->first_column * profile_bytes, setup->columns * profile_bytes, err));
        }
    return LKS_OK;
}

static lks_status run_subblock(driver *run, size_t first, size_t columns, lks_error *err)
{
    for (size_t s = 0; s < MCICA_SPECTRA; s++) {
        run->spectra[s].setup.first_column = (uint32_t)first;
        run->spectra[s].setup.columns = (uint32_t)columns;
    }
    LKS_TRY(upload_subblock(run, err));
    LKS_TRY(solve_subblock(run, err));
    for (size_t s = 0; s < MCICA_SPECTRA; s++)
        LKS_TRY(download_spectrum(run, &run->spectra[s], err));
    return lks_port_download(run->port, run->cover, run->port->work->out[MCICA_OUT_COVER], first,
                             columns, err);
}

/* An odd launch variant leaves lanes of a GPU's blocks idle, and so divides the work otherwise. */
static mcica_setup setup_of(const driver *run, size_t number)
{
    const lks_work *work = run->port->work;
    const lks_mcica_options *options = work->options;
    const float *fsd = work->in[MCICA_IN_PDF_FSD]->data;
    const bool narrow = !run->on_host && run->port->device->recipe.launch.variant % 2 == 1;
    return (mcica_setup){.fsd_first = (double)fsd[0],
                         .fsd_step = (double)fsd[1] - (double)fsd[0],
                         .levels = (uint32_t)work->size[MCICA_LEVEL],
                         .gpoints = (uint32_t)work->size[MCICA_GPOINT_LW + number],
                         .fsd_count = (uint32_t)work->size[MCICA_FSD],
                         .cdf_count = (uint32_t)work->size[MCICA_CDF],
                         .block_items =
                             (uint32_t)(narrow ? run->block_lanes / 2 : run->block_lanes),
                         .spectrum = (uint32_t)number,
                         .variant = options->variant,
                         .generator = options->generator,
                         .clouds = options->clouds,
                         .seed = options->seed};
}

static lks_status open_workspace(driver *run, lks_arena *arena, lks_error *err)
{
    const size_t *size = run->port->work->size;
    for (size_t s = 0; s < MCICA_SPECTRA; s++)
        run->spectra[s] = (spectrum){.parts = &parts_of[s], .setup = setup_of(run, s)};
    LKS_TRY(choose_subblock(run, &run->subblock, err));
    run->slot_multiple = run->on_host && run->spectra->setup.variant == MCICA_G2 ? HOST_VECTOR : 1;
    const size_t pitch = lks_divide_up(run->subblock, run->slot_multiple) * run->slot_multiple;
    const size_t gpoints = lks_larger(size[MCICA_GPOINT_LW], size[MCICA_GPOINT_SW]);
    run->column_list = LKS_NEW(arena, int32_t, pitch);

    run->key_list = LKS_NEW(arena, uint32_t, size[MCICA_COLUMN] * (gpoints + 1));
    run->order = LKS_NEW(arena, cloudiness, pitch);
    if (!run->order || !run->column_list || !run->key_list)
        return lks_no_memory(err);
    const request requests[] = {{&run->clouds, pitch * size[MCICA_LEVEL] * sizeof(mcica_cloud)},
                                {&run->summary, pitch * sizeof(mcica_column)},
                                {&run->counts, pitch * size[MCICA_HALF_LEVEL] * sizeof(uint32_t)},
                                {&run->cover, pitch * run->real_bytes}};
    LKS_TRY(allocate(run, requests, LKS_COUNT(requests), err));
    for (size_t buffer = 0; buffer < SCRATCH_BUFFERS; buffer++)
        LKS_TRY(allocate_scratch(run, buffer, pitch, err));
    for (size_t s = 0; s < MCICA_SPECTRA; s++)
        LKS_TRY(open_spectrum(run, &run->spectra[s], pitch, err));
    return upload_whole(run, MCICA_IN_PDF_X, &run->pdf, err);
}

static void describe(const driver *run)
{
    const mcica_setup *setup = &run->spectra->setup;
    lks_backend_report *report = &run->port->device->report;
    const size_t subblocks = lks_divide_up(run->port->work->size[MCICA_COLUMN], run->subblock);
    snprintf(report->launch, sizeof report->launch,
             "variant %s, %zu sub-block%s of %zu column%s, blocks of %u %s",
             setup->variant == MCICA_G2 ? "g2" : "g0", subblocks, subblocks == 1 ? "" : "s",
             run->subblock, run->subblock == 1 ? "" : "s", setup->block_items,
             run->on_host ? "lanes" : "threads");
}

PORT_OF(mcica)(const lks_port *port, lks_error *err)
{
    const bool on_host = port->device->recipe.backend == LKS_BACKEND_CPU;
    const size_t columns = port->work->size[MCICA_COLUMN];
    driver run = {.port = port,
                  .on_host = on_host,
                  .real_bytes = port->work->single ? sizeof(float) : sizeof(double),
                  .block_lanes = on_host ? MCICA_HOST_LANES : MCICA_DEVICE_LANES};
    lks_arena arena = {0};
    lks_status status = open_workspace(&run, &arena, err);
    for (size_t first = 0; status == LKS_OK && first < columns; first += run.subblock)
        status = run_subblock(&run, first, lks_smaller(run.subblock, columns - first), err);
    if (status == LKS_OK)
        describe(&run);
    lks_arena_free(&arena);
    return status;
}
