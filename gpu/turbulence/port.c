/* Drives the turbulence kernels. The stencils tie every cell to its neighbours, so the whole grid
 * goes on the device, and stays there from the first step to the last. */
#include "core/sizes.h"
#include "gpu/kernels/turbulence/setup.h"
#include "gpu/physics.h"
#include "gpu/streams.h"

#include <stdio.h>
#include <stdlib.h>

/* The traced steps each have a setup of their own, and then two alternate. */
enum { SETUPS = TURBULENCE_TRACED_STEPS + 2 };
_Static_assert(TURBULENCE_TRACED_STEPS % 2 == 0, "a setup must have the parity of its steps");

/* Arrays on the cells: the state twice, the pulls, K_h, K_v and the marks of instability. */
enum { ARRAYS = 3 * TURBULENCE_MIXED + 3 };

typedef struct {
    const lks_port *port;
    turbulence_setup setup;
    size_t field_bytes;
    lks_field unstable_cells; /* on the host; zeros at first */
    const char *kernel;
    size_t threads, tiles;
    void *setups[SETUPS], *last_setup, *rho, *dz, *levels, *state, *pulls, *kh, *kv, *unstable;
} run;

static void set_tiles(run *r, const char *kernel, size_t width, size_t height)
{
    r->kernel = kernel;
    r->setup.tile_width = (lks_i32)width;
    r->setup.tile_height = (lks_i32)height;
    r->tiles =
        lks_divide_up((size_t)r->setup.nx, width) * lks_divide_up((size_t)r->setup.ny, height);
}

/* Even tiles, and in y as many as keep all threads equally busy. */
static void tile_for_host(run *r, size_t units, size_t variant)
{
    const size_t nx = (size_t)r->setup.nx, ny = (size_t)r->setup.ny;
    const size_t across = lks_divide_up(nx, HOST_TILE_WIDTH) + variant % 4;
    const size_t rounds = lks_divide_up(across * lks_divide_up(ny, HOST_TILE_HEIGHT), units);
    r->threads = 1;
    set_tiles(r, "turbulence_host_tiles", lks_divide_up(nx, across),
              lks_divide_up(ny, rounds * units / across));
}

/* An odd variant takes the shape that does not suit the grid. */
static void tile_for_gpu(run *r, size_t units, size_t variant)
{
    r->threads = TILE_THREADS;
    set_tiles(r, "turbulence_large_tiles", LARGE_TILE_WIDTH, LARGE_TILE_HEIGHT);
    if ((r->tiles < units) != (variant % 2 == 1))
        set_tiles(r, "turbulence_small_tiles", SMALL_TILE_WIDTH, SMALL_TILE_HEIGHT);
}

static void divide_work(run *r)
{
    const lks_work *work = r->port->work;
    lks_device *device = r->port->device;
    r->setup = (turbulence_setup){.options = *(const lks_turbulence_options *)work->options,
                                  .nx = (lks_i32)work->size[TURBULENCE_X],
                                  .ny = (lks_i32)work->size[TURBULENCE_Y],
                                  .nz = (lks_i32)work->size[TURBULENCE_Z]};
    if (device->recipe.backend == LKS_BACKEND_CPU)
        tile_for_host(r, device->limits.units, device->recipe.launch.variant);
    else
        tile_for_gpu(r, device->limits.units, device->recipe.launch.variant);
    snprintf(device->report.launch, sizeof device->report.launch,
             "%zu blocks of %zu thread%s, on tiles of %d x %d columns", r->tiles, r->threads,
             r->threads == 1 ? "" : "s", r->setup.tile_width, r->setup.tile_height);
}

static size_t setup_of(size_t step)
{
    return step < SETUPS ? step : TURBULENCE_TRACED_STEPS + step % 2;
}

static lks_status upload(run *r, lks_error *err)
{
    lks_device *device = r->port->device;
    const lks_work *work = r->port->work;
    const size_t bytes = r->field_bytes, nz = work->size[TURBULENCE_Z];
    const size_t allowed = device->recipe.launch.memory;
    if (allowed && allowed < ARRAYS * bytes)
        return lks_fail(err, LKS_ENOMEM,
                        "turbulence: the grid cannot be split, and needs %zu bytes on the device, "
                        "not %zu",
                        ARRAYS * bytes, allowed);
    for (r->setup.step = 0; r->setup.step < SETUPS; r->setup.step++)
        LKS_TRY(
            lks_device_buffer(device, &r->setup, sizeof r->setup, &r->setups[r->setup.step], err));
    r->setup.step = (lks_i32)setup_of(r->setup.options.steps - 1);
    r->setup.is_last = 1;
    LKS_TRY(lks_device_buffer(device, &r->setup, sizeof r->setup, &r->last_setup, err));
    LKS_TRY(lks_port_upload(r->port, work->in[TURBULENCE_RHO], 0, nz, &r->rho, err));
    LKS_TRY(lks_port_upload(r->port, work->in[TURBULENCE_DZ], 0, nz, &r->dz, err));
    /* Sized for double, which is enough for float. */
    LKS_TRY(lks_device_buffer(device, NULL, nz * sizeof(turbulence_level), &r->levels, err));
    LKS_TRY(lks_device_buffer(device, NULL, TURBULENCE_MIXED * bytes, &r->pulls, err));
    LKS_TRY(lks_device_buffer(device, NULL, bytes, &r->kh, err));
    LKS_TRY(lks_device_buffer(device, NULL, bytes, &r->kv, err));
    LKS_TRY(lks_device_buffer(device, r->unstable_cells.data, bytes, &r->unstable, err));
    /* Both halves, so that a port that reads the wrong one is wrong in a repeatable way. */
    LKS_TRY(lks_device_buffer(device, NULL, 2 * TURBULENCE_MIXED * bytes, &r->state, err));
    for (size_t slot = 0; slot < 2 * TURBULENCE_MIXED; slot++)
        LKS_TRY(device->calls->upload(device, r->state, slot * bytes,
                                      work->in[slot % TURBULENCE_MIXED]->data, bytes, err));
    return LKS_OK;
}

static lks_status queue_step(const run *r, size_t step, lks_error *err)
{
    void *setup = step + 1 == r->setup.options.steps ? r->last_setup : r->setups[setup_of(step)];
    const lks_launch launch = {.kernel = r->kernel,
                               .blocks = r->tiles,
                               .threads = r->threads,
                               .buffers = {setup, r->levels, r->state, r->pulls, r->kh, r->kv,
                                           r->unstable, r->port->trace}};
    return lks_stream_launch(r->port->device, 0, &launch, err);
}

static lks_status advance(const run *r, lks_error *err)
{
    lks_device *device = r->port->device;
    const lks_launch levels = {.kernel = "turbulence_levels",
                               .blocks = lks_divide_up((size_t)r->setup.nz, r->threads),
                               .threads = r->threads,
                               .buffers = {r->setups[0], r->rho, r->dz, r->levels}};
    const double start = lks_seconds();
    LKS_TRY(lks_stream_launch(device, 0, &levels, err));
    for (size_t step = 0; step < r->setup.options.steps; step++)
        LKS_TRY(queue_step(r, step, err));
    LKS_TRY(lks_stream_wait(device, 0, err));
    device->report.kernel_seconds += lks_seconds() - start;
    return LKS_OK;
}

static lks_status download(run *r, lks_error *err)
{
    lks_device *device = r->port->device;
    lks_field *const *out = r->port->work->out, *kh = out[TURBULENCE_KH];
    const size_t nz = (size_t)r->setup.nz, cells = lks_shape_count(&kh->shape);
    char place[LKS_PLACE_SIZE];
    LKS_TRY(lks_port_download(r->port, r->unstable, &r->unstable_cells, 0, nz, err));
    for (size_t at = 0; at < cells; at++)
        if (lks_field_value(&r->unstable_cells, at) != 0.0)
            return lks_fail(err, LKS_EINPUT, TURBULENCE_UNSTABLE,
                            lks_shape_place(&kh->shape, at, place));
    LKS_TRY(lks_port_download(r->port, r->kh, kh, 0, nz, err));
    LKS_TRY(lks_port_download(r->port, r->kv, out[TURBULENCE_KV], 0, nz, err));
    const size_t half = r->setup.options.steps % 2 * TURBULENCE_MIXED;
    for (size_t field = 0; field < TURBULENCE_MIXED; field++)
        LKS_TRY(device->calls->download(device, r->state, (half + field) * r->field_bytes,
                                        out[field]->data, r->field_bytes, err));
    return LKS_OK;
}

PORT_OF(turbulence)(const lks_port *port, lks_error *err)
{
    run r = {.port = port, .field_bytes = lks_field_bytes(port->work->in[TURBULENCE_U])};
    divide_work(&r);
    r.unstable_cells = *port->work->out[TURBULENCE_KH];
    r.unstable_cells.data = calloc(1, r.field_bytes);
    lks_status status = r.unstable_cells.data ? upload(&r, err) : lks_no_memory(err);
    if (status == LKS_OK)
        status = advance(&r, err);
    if (status == LKS_OK)
        status = download(&r, err);
    free(r.unstable_cells.data);
    return status;
}
