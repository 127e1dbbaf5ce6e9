/* The cpu driver. Each thread takes a tile through every stage while it is in its cache, reading
 * and writing the caller's fields directly. FFTW always transforms one whole tile, so no division
 * of the work changes a bit. */
#include "gpu/nonlinearity/tiles.h"

#include <fftw3.h>
#include <omp.h>
#include <stdio.h>

enum { MOST_TILES_AT_ONCE = 3 };

typedef struct {
    const lks_port *port;
    lks_nonlinearity_tiles tiling;
    size_t at_once; /* tiles that a thread takes */
    void *roots;
    char *scratch;
    fftw_plan inverse, forward;
} host_run;

/* Of a thread's spectra and values. */
static size_t thread_bytes(const host_run *run)
{
    return 2 * run->at_once * run->tiling.piece_bytes;
}

static lks_tile_buffers buffers_of(const host_run *run, size_t thread)
{
    const lks_work *work = run->port->work;
    char *own = run->scratch + thread * thread_bytes(run);
    lks_tile_buffers buffers = {.roots = run->roots,
                                .updated = work->out[NONLINEARITY_NEW_RHS]->data,
                                .spectra = own,
                                .values = own + thread_bytes(run) / 2};
    for (size_t i = 0; i < NONLINEARITY_INPUTS; i++)
        buffers.in[i] = work->in[i]->data;
    return buffers;
}

/* Measured plans would differ from run to run, and so would their bits. Every tile is aligned as
 * the first is, which lets the plans run on any of them. */
static fftw_plan make_plan(const lks_nonlinearity_job *job, int rows, void *from, void *to,
                           int sign)
{
    const int entries = (int)job->entries, stride = (int)job->entry_step;
    return fftw_plan_many_dft(1, &entries, rows, from, NULL, stride, 1, to, NULL, stride, 1, sign,
                              FFTW_ESTIMATE | FFTW_DESTROY_INPUT);
}

static void make_plans(host_run *run)
{
    const lks_tile_buffers first = buffers_of(run, 0);
#pragma omp critical(lks_fftw_planner)
    {
        run->inverse = make_plan(&run->tiling.job, NONLINEARITY_FACTORS * NONLINEARITY_TILE,
                                 first.spectra, first.values, FFTW_BACKWARD);
        run->forward = make_plan(&run->tiling.job, NONLINEARITY_TILE, first.values, first.spectra,
                                 FFTW_FORWARD);
    }
}

static void destroy_plans(const host_run *run)
{
#pragma omp critical(lks_fftw_planner)
    {
        if (run->inverse)
            fftw_destroy_plan(run->inverse);
        if (run->forward)
            fftw_destroy_plan(run->forward);
    }
}

static void *past(void *array, size_t bytes)
{
    return (char *)array + bytes;
}

static lks_status advance(const host_run *run, size_t first, size_t tiles, lks_error *err)
{
    lks_device *device = run->port->device;
    lks_nonlinearity_job job = run->tiling.job;
    job.first_tile = (lks_u32)first;
    job.tiles = (lks_u32)tiles;
    job.tile_step = run->tiling.piece_bytes / sizeof(fftw_complex); /* each is a piece */
    lks_tile_buffers own = buffers_of(run, (size_t)omp_get_thread_num());
    own.job = &job;
    const lks_tile_launches launches = lks_tile_launches_of(run->port, &own, tiles);
    const size_t bytes = run->tiling.piece_bytes;

    LKS_TRY(device->calls->launch(device, &launches.spread, err));
    for (size_t tile = 0; tile < tiles; tile++)
        fftw_execute_dft(run->inverse, past(own.spectra, tile * bytes),
                         past(own.values, tile * bytes));
    LKS_TRY(device->calls->launch(device, &launches.multiply, err));
    for (size_t tile = 0; tile < tiles; tile++)
        fftw_execute_dft(run->forward, past(own.values, tile * bytes),
                         past(own.spectra, tile * bytes));
    return device->calls->launch(device, &launches.gather, err);
}

static lks_status advance_all(const host_run *run, size_t threads, lks_error *err)
{
    const size_t tiles = run->tiling.planes * run->tiling.plane_tiles;
    lks_error failure = {.status = LKS_OK};
#pragma omp parallel for schedule(guided) num_threads((int)threads)
    for (size_t first = 0; first < tiles; first += run->at_once) {
        lks_error own;
        const size_t count = tiles - first < run->at_once ? tiles - first : run->at_once;
        if (advance(run, first, count, &own) != LKS_OK) {
#pragma omp critical(lks_nonlinearity_failure)
            failure = own;
        }
    }
    return failure.status == LKS_OK ? LKS_OK : lks_fail(err, failure.status, "%s", failure.message);
}

lks_status lks_nonlinearity_on_host(const lks_port *port, lks_error *err)
{
    lks_device *device = port->device;
    host_run run = {.port = port,
                    .tiling = lks_nonlinearity_tiles_of(port->work, 1),
                    .at_once = 1 + device->recipe.launch.variant % MOST_TILES_AT_ONCE};
    const size_t fitting = device->limits.memory / thread_bytes(&run);
    const size_t threads = fitting < device->limits.units ? fitting : device->limits.units;
    if (threads == 0)
        return lks_fail(err, LKS_ENOMEM, "cpu: a thread needs %zu bytes, but only %zu are allowed",
                        thread_bytes(&run), device->limits.memory);
    void *scratch = NULL;
    LKS_TRY(lks_upload_roots(port, &run.roots, err));
    LKS_TRY(lks_device_buffer(device, NULL, threads * thread_bytes(&run), &scratch, err));
    run.scratch = scratch;
    snprintf(device->report.launch, sizeof device->report.launch,
             "%zu threads, each on %zu columns at a time; %s", threads,
             run.at_once * NONLINEARITY_TILE, fftw_version);

    make_plans(&run);
    const double start = lks_seconds();
    const lks_status status =
        run.inverse && run.forward
            ? advance_all(&run, threads, err)
            : lks_fail(err, LKS_EDEVICE, "cpu: FFTW has no plan for %u points",
                       run.tiling.job.entries);
    device->report.kernel_seconds = lks_seconds() - start;
    destroy_plans(&run);
    return status;
}
