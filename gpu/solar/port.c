/* Drives the solar kernels over batches of columns. */
#include "gpu/kernels/solar/buffers.h"
#include "gpu/physics.h"

#include <stdio.h>

/* Enough to fill any GPU, and few enough that a launch's threads are counted in 32 bits. */
enum { GPU_BATCH = 32768 };
/* Columns for each of the host's threads: few, so that their optics stay in its caches. */
enum { HOST_RUN = 16 };

/* The first three have a row for each column, and the others for each seat. */
enum { AIR, COVERS, CLOUDS, LAYERS, ALBEDOS, WORK_BUFFERS };

typedef struct {
    const lks_port *port;
    bool on_host;
    size_t real_bytes;
    size_t first, count; /* the columns on the device */
    size_t blocks;       /* that have seats */
    solar_setup plan;
    void *setup, *ground, *queues;
    void *in[SOLAR_IN_COUNT], *out[SOLAR_OUT_COUNT], *work[WORK_BUFFERS];
} batch;

static void cut_into_slabs(solar_setup *plan)
{

    for (lks_u32 group = 0; group < SOLAR_GROUPS; group++) {
        const lks_i32 start = (lks_i32)plan->group_start[group];
        const lks_i32 end = (lks_i32)plan->group_start[group + 1];
        const lks_i32 span = end - start + (group == SOLAR_HIGH);
        const lks_u32 bit = (lks_u32)SOLAR_HIGH_BIT >> group;
        for (lks_i32 left = (span + SLAB_LEVELS - 1) / SLAB_LEVELS; left > 0; left--) {
            const lks_i32 first = end - left * SLAB_LEVELS;
            if (plan->slab_count > 0)
                plan->slabs[plan->slab_count - 1].bits_below = 2 * bit - 1;
            plan->slabs[plan->slab_count++] =
                (solar_slab){.first_level = first,
                             .padding = first < start ? (lks_u32)(start - first) : 0,
                             .bit = bit};
        }
    }
}

static size_t work_bytes(const batch *run, size_t buffer)
{
    const size_t levels = run->plan.levels, slabs = run->plan.slab_count;
    const size_t values[WORK_BUFFERS] = {[AIR] = AIR_FIELDS * (AIR_LEAD + levels + 1),
                                         [COVERS] = SOLAR_GROUPS,
                                         [CLOUDS] = CLOUD_ROW * levels,
                                         [LAYERS] = LAYER_ROW * levels,
                                         [ALBEDOS] = ALBEDO_ROW * slabs};
    return values[buffer] * run->real_bytes;
}

/* At most, which is if it has a seat of its own. */
static size_t column_bytes(const batch *run)
{
    size_t bytes = SOLAR_SKIES * sizeof(lks_u32);
    for (size_t i = 0; i < SOLAR_IN_FIRST_MIDDLE; i++)
        bytes += lks_row_bytes(run->port->work->in[i]);
    for (size_t i = 0; i < SOLAR_OUT_COUNT; i++)
        bytes += lks_row_bytes(run->port->work->out[i]);
    for (size_t i = 0; i < WORK_BUFFERS; i++)
        bytes += work_bytes(run, i);
    return bytes;
}

/* There are only as many blocks as run at once. A variant leaves some of a GPU's seats empty. */
static void seat_columns(batch *run, size_t columns)
{
    const lks_device *device = run->port->device;
    const size_t wanted = run->on_host ? 1 : SOLAR_GPU_SEATS - device->recipe.launch.variant % 4;
    const size_t seats = wanted < columns ? wanted : columns;
    const size_t resident = device->limits.units * (run->on_host ? 1 : SOLAR_UNIT_BLOCKS);
    run->plan.seats = (lks_u32)seats;
    run->blocks = columns / seats < resident ? columns / seats : resident;
}

static lks_status allocate(batch *run, size_t columns, lks_error *err)
{
    lks_device *device = run->port->device;
    const lks_work *work = run->port->work;
    for (size_t i = 0; i < WORK_BUFFERS; i++) {
        const size_t rows = i < LAYERS ? columns : run->blocks * run->plan.seats;
        LKS_TRY(lks_device_buffer(device, NULL, rows * work_bytes(run, i), &run->work[i], err));
    }
    LKS_TRY(lks_device_buffer(
        device, NULL, (QUEUE_HEADER + SOLAR_SKIES * columns) * sizeof(lks_u32), &run->queues, err));
    for (size_t i = SOLAR_IN_CHI_BEAM; i <= SOLAR_IN_CHI_DIFFUSE; i++)
        LKS_TRY(lks_port_upload(run->port, work->in[i], 0, SOLAR_COVER_NODES, &run->in[i], err));
    return LKS_OK;
}

static lks_status upload(batch *run, lks_error *err)
{
    lks_device *device = run->port->device;
    const lks_work *work = run->port->work;
    const lks_u32 empty[QUEUE_HEADER] = {0};
    run->plan.first_column = run->first;
    run->plan.columns = (lks_u32)run->count;
    LKS_TRY(lks_device_buffer(device, &run->plan, sizeof run->plan, &run->setup, err));
    LKS_TRY(device->calls->upload(device, run->queues, 0, empty, sizeof empty, err));
    for (size_t i = 0; i < SOLAR_IN_VIS_DIRECT; i++)
        LKS_TRY(lks_port_upload(run->port, work->in[i], run->first, run->count, &run->in[i], err));

    const size_t albedos = SOLAR_IN_FIRST_MIDDLE - SOLAR_IN_VIS_DIRECT;
    const size_t bytes = run->count * run->real_bytes;
    LKS_TRY(lks_device_buffer(device, NULL, albedos * bytes, &run->ground, err));
    for (size_t i = 0; i < albedos; i++) {
        const char *values = work->in[SOLAR_IN_VIS_DIRECT + i]->data;
        LKS_TRY(device->calls->upload(device, run->ground, i * bytes,
                                      values + run->first * run->real_bytes, bytes, err));
    }

    /* The outputs go up as they are, NaN, so that a value which no thread writes cannot be left
     * over from another batch. */
    for (size_t i = 0; i < SOLAR_OUT_COUNT; i++)
        LKS_TRY(
            lks_port_upload(run->port, work->out[i], run->first, run->count, &run->out[i], err));
    return LKS_OK;
}

/* `items` is the kernel's work in one column (gpu/kernels/solar/share.h). */
static size_t blocks_for(const batch *run, size_t items)
{
    const size_t threads = lks_port_threads(run->port);
    return run->on_host ? run->count : (run->count * items + threads - 1) / threads;
}

#define LAUNCH(name, block_count, thread_count, ...)                                               \
    LKS_TRY(lks_port_launch(run->port,                                                             \
                            &(lks_launch){.kernel = (name),                                        \
                                          .blocks = (block_count),                                 \
                                          .threads = (thread_count),                               \
                                          .buffers = {run->setup, run->in[SOLAR_IN_MU0],           \
                                                      __VA_ARGS__, run->port->trace}},             \
                            err))
#define RESULTS                                                                                    \
    out[SOLAR_OUT_NET], out[SOLAR_OUT_NET_CLEAR], out[SOLAR_OUT_UP], out[SOLAR_OUT_UP_CLEAR],      \
        out[SOLAR_OUT_DIRECT], out[SOLAR_OUT_DIFFUSE]

static lks_status compute(const batch *run, lks_error *err)
{
    void *const *in = run->in, *const *out = run->out, *const *work = run->work;
    const size_t threads = lks_port_threads(run->port);
    LAUNCH("solar_cover", blocks_for(run, 1), threads, in[SOLAR_IN_FRACTION], work[COVERS],
           run->queues);
    LAUNCH("solar_optics", blocks_for(run, run->plan.levels + 1), threads, in[SOLAR_IN_PRESSURE],
           in[SOLAR_IN_TEMPERATURE], in[SOLAR_IN_HUMIDITY], in[SOLAR_IN_OZONE],
           in[SOLAR_IN_FRACTION], in[SOLAR_IN_LIQUID], in[SOLAR_IN_ICE], in[SOLAR_IN_LIQUID_RADIUS],
           in[SOLAR_IN_ICE_RADIUS], work[COVERS], in[SOLAR_IN_CHI_BEAM], in[SOLAR_IN_CHI_DIFFUSE],
           work[AIR], work[CLOUDS], RESULTS);
    LAUNCH("solar_fluxes", run->blocks, run->on_host ? 1 : SOLAR_GPU_THREADS, run->ground,
           work[AIR], work[CLOUDS], work[COVERS], run->queues, work[LAYERS], work[ALBEDOS],
           RESULTS);
    return LKS_OK;
}

PORT_OF(solar)(const lks_port *port, lks_error *err)
{
    const lks_work *work = port->work;
    lks_device *device = port->device;
    const size_t columns = work->size[SOLAR_DIM_COLUMN];
    const lks_u32 levels = (lks_u32)work->size[SOLAR_DIM_LEVEL];
    batch run = {.port = port,
                 .on_host = device->recipe.backend == LKS_BACKEND_CPU,
                 .real_bytes = work->single ? sizeof(float) : sizeof(double),
                 .plan = {.levels = levels,
                          .group_start = {
                              0, (lks_u32)lks_field_value(work->in[SOLAR_IN_FIRST_MIDDLE], 0),
                              (lks_u32)lks_field_value(work->in[SOLAR_IN_FIRST_LOW], 0), levels}}};
    cut_into_slabs(&run.plan);

    const size_t useful = run.on_host ? HOST_RUN * device->limits.units : GPU_BATCH;
    size_t most = 0;
    LKS_TRY(
        lks_port_batch(port, columns < useful ? columns : useful, column_bytes(&run), &most, err));
    seat_columns(&run, most);
    LKS_TRY(allocate(&run, most, err));
    for (; run.first < columns; run.first += run.count) {
        run.count = columns - run.first < most ? columns - run.first : most;
        LKS_TRY(upload(&run, err));
        LKS_TRY(compute(&run, err));
        for (size_t i = 0; i < SOLAR_OUT_COUNT; i++)
            LKS_TRY(lks_port_download(port, run.out[i], work->out[i], run.first, run.count, err));
    }
    snprintf(device->report.launch, sizeof device->report.launch,
             "batches of %zu, %zu blocks of %u columns", most, run.blocks, run.plan.seats);
    return LKS_OK;
}
