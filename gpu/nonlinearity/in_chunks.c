/* The cuda and opencl driver. The planes go in chunks through two lanes, each with its own stream,
 * buffers and plans, so that one chunk is computed while the next is sent. */
#include "core/sizes.h"
#include "gpu/nonlinearity/cufft.h"
#include "gpu/nonlinearity/tiles.h"
#include "gpu/streams.h"

#include <stdio.h>
#include <stdlib.h>

/* cuFFT may choose another algorithm for another batch. So every call transforms this many tiles
 * divided by n_k, whatever the chunk. Such a piece, of 50 MB, goes through all stages before the
 * next. Smaller ones would stay in the cache, but lose more between their launches. */
enum { PIECE_TILE_MODES = 16384 };
enum { BLOCK_MODES = 8 }; /* of n_k, for each block that shares a tile */

typedef struct {
    size_t stream;
    lks_tile_buffers buffers;
    lks_cufft *fft;             /* NULL under OpenCL */
    lks_nonlinearity_job *jobs; /* of the pieces in flight; their upload may be pending */
} lane;

typedef struct {
    const lks_port *port;
    bool has_cufft; /* without it a chunk is one piece, since a buffer is no address */
    lks_nonlinearity_tiles tiling;
    size_t chunk_planes, chunks;
    void *roots;
    lane lanes[LKS_STREAMS];
    size_t lane_count;
} pipeline;

static size_t pieces_in(const pipeline *p, size_t planes)
{
    return lks_divide_up(planes * p->tiling.plane_tiles, p->tiling.piece);
}

static size_t planes_in(const pipeline *p, size_t chunk)
{
    const size_t left = p->tiling.planes - chunk * p->chunk_planes;
    return left < p->chunk_planes ? left : p->chunk_planes;
}

static lks_status divide_planes(pipeline *p, lks_error *err)
{
    const lks_work *work = p->port->work;
    const lks_nonlinearity_options *options = work->options;
    const lks_nonlinearity_tiles single = lks_nonlinearity_tiles_of(work, 1);
    size_t bytes = p->has_cufft ? 0 : 2 * single.plane_tiles * single.piece_bytes, batch = 0;
    for (size_t i = 0; i < NONLINEARITY_INPUTS; i++)
        bytes += lks_row_bytes(work->in[i]);
    /* With one chunk to a batch, both lanes hold a whole batch. */
    const size_t copies = options->chunks == 1 ? LKS_STREAMS : 1;
    LKS_TRY(lks_port_batch(p->port, single.planes, copies * bytes, &batch, err));
    p->chunk_planes = lks_divide_up(batch, options->chunks);
    p->chunks = lks_divide_up(single.planes, p->chunk_planes);
    p->lane_count = p->chunks < LKS_STREAMS ? p->chunks : LKS_STREAMS;
    p->tiling = lks_nonlinearity_tiles_of(
        work, p->has_cufft ? lks_divide_up(PIECE_TILE_MODES, single.job.n_k)
                           : p->chunk_planes * single.plane_tiles);
    p->tiling.job.tile_blocks = (lks_u32)lks_divide_up(single.job.n_k, BLOCK_MODES);
    return LKS_OK;
}

static lks_status open_lane(const pipeline *p, lane *own, lks_error *err)
{
    lks_device *device = p->port->device;
    lks_tile_buffers *buffers = &own->buffers;
    const size_t job_bytes = pieces_in(p, p->chunk_planes) * sizeof *own->jobs;
    own->jobs = malloc(job_bytes);
    if (!own->jobs)
        return lks_no_memory(err);
    LKS_TRY(lks_device_buffer(device, NULL, job_bytes, &buffers->job, err));
    for (size_t i = 0; i < NONLINEARITY_INPUTS; i++)
        LKS_TRY(lks_device_buffer(device, NULL,
                                  p->chunk_planes * lks_row_bytes(p->port->work->in[i]),
                                  &buffers->in[i], err));
    buffers->roots = p->roots;
    buffers->updated = buffers->in[NONLINEARITY_RHS];
    LKS_TRY(lks_device_buffer(device, NULL, p->tiling.piece_bytes, &buffers->spectra, err));
    if (!p->has_cufft)
        return lks_device_buffer(device, NULL, p->tiling.piece_bytes, &buffers->values, err);
    buffers->values = buffers->spectra;
    const lks_nonlinearity_job *job = &p->tiling.job;
    const size_t columns = p->tiling.piece * NONLINEARITY_TILE;
    return lks_cufft_open(job->entries, job->entry_step, NONLINEARITY_FACTORS * columns, columns,
                          lks_stream_handle(device, own->stream), &own->fft, err);
}

static lks_status queue_piece(const pipeline *p, const lane *own, size_t piece, lks_error *err)
{
    lks_device *device = p->port->device;
    lks_tile_buffers b = own->buffers;
    b.job = (char *)b.job + piece * sizeof *own->jobs;
    const lks_tile_launches launches =
        lks_tile_launches_of(p->port, &b, p->tiling.piece * p->tiling.job.tile_blocks);
    const size_t blocks = p->tiling.piece, threads = launches.spread.threads;
    const lks_launch inverse = {"nonlinearity_inverse", blocks, threads,
                                .buffers = {b.job, b.roots, b.spectra, b.values}};
    const lks_launch forward = {"nonlinearity_forward", blocks, threads,
                                .buffers = {b.job, b.roots, b.values, b.spectra}};
    LKS_TRY(lks_stream_launch(device, own->stream, &launches.spread, err));
    LKS_TRY(own->fft ? lks_cufft_inverse(own->fft, b.spectra, b.values, err)
                     : lks_stream_launch(device, own->stream, &inverse, err));
    LKS_TRY(lks_stream_launch(device, own->stream, &launches.multiply, err));
    LKS_TRY(own->fft ? lks_cufft_forward(own->fft, b.values, b.spectra, err)
                     : lks_stream_launch(device, own->stream, &forward, err));
    return lks_stream_launch(device, own->stream, &launches.gather, err);
}

/* Queues a chunk's uploads and kernels. Its lane must be idle. */
static lks_status start_chunk(pipeline *p, size_t chunk, lks_error *err)
{
    lks_device *device = p->port->device;
    lane *own = &p->lanes[chunk % LKS_STREAMS];
    const size_t first = chunk * p->chunk_planes, planes = planes_in(p, chunk);
    const size_t pieces = pieces_in(p, planes), tiles = planes * p->tiling.plane_tiles;
    for (size_t piece = 0; piece < pieces; piece++) {
        lks_nonlinearity_job *job = &own->jobs[piece];
        const size_t done = piece * p->tiling.piece;
        *job = p->tiling.job;
        job->first_plane = (lks_u32)first;
        job->first_tile = (lks_u32)(first * p->tiling.plane_tiles + done);
        job->tiles = (lks_u32)lks_smaller(p->tiling.piece, tiles - done);
    }
    LKS_TRY(lks_stream_upload(device, own->stream, own->buffers.job, 0, own->jobs,
                              pieces * sizeof *own->jobs, err));
    for (size_t i = 0; i < NONLINEARITY_INPUTS; i++) {
        const lks_field *field = p->port->work->in[i];
        const size_t bytes = lks_row_bytes(field);
        LKS_TRY(lks_stream_upload(device, own->stream, own->buffers.in[i], 0,
                                  (const char *)field->data + first * bytes, planes * bytes, err));
    }
    for (size_t piece = 0; piece < pieces; piece++)
        LKS_TRY(queue_piece(p, own, piece, err));
    return LKS_OK;
}

static lks_status finish_chunk(const pipeline *p, size_t chunk, lks_error *err)
{
    const lane *own = &p->lanes[chunk % LKS_STREAMS];
    lks_field *field = p->port->work->out[NONLINEARITY_NEW_RHS];
    const size_t bytes = lks_row_bytes(field);
    LKS_TRY(lks_stream_download(p->port->device, own->stream, own->buffers.updated, 0,
                                (char *)field->data + chunk * p->chunk_planes * bytes,
                                planes_in(p, chunk) * bytes, err));
    return lks_stream_wait(p->port->device, own->stream, err);
}

static void describe(const pipeline *p)
{
    lks_backend_report *report = &p->port->device->report;
    char transforms[32] = "plain transforms";
    if (p->lanes[0].fft)
        snprintf(transforms, sizeof transforms, "cuFFT %d", lks_cufft_version(p->lanes[0].fft));
    snprintf(report->launch, sizeof report->launch,
             "%zu chunks of up to %zu planes, blocks of %zu threads; %s%s", p->chunks,
             p->chunk_planes, lks_tile_launches_of(p->port, &p->lanes[0].buffers, 1).spread.threads,
             transforms, p->port->device->recipe.metered ? "" : "; timed with its transfers");
}

static lks_status run_pipeline(pipeline *p, lks_error *err)
{
    lks_device *device = p->port->device;
    LKS_TRY(divide_planes(p, err));
    LKS_TRY(lks_upload_roots(p->port, &p->roots, err));
    for (size_t i = 0; i < p->lane_count; i++) {
        p->lanes[i].stream = i;
        LKS_TRY(open_lane(p, &p->lanes[i], err));
    }
    describe(p);

    /* A download to pageable memory blocks, so the next chunk is queued before it. */
    const double start = lks_seconds();
    LKS_TRY(start_chunk(p, 0, err));
    for (size_t chunk = 0; chunk < p->chunks; chunk++) {
        if (chunk + 1 < p->chunks)
            LKS_TRY(start_chunk(p, chunk + 1, err));
        LKS_TRY(finish_chunk(p, chunk, err));
    }
    device->report.kernel_seconds = lks_seconds() - start;
    return LKS_OK;
}

lks_status lks_nonlinearity_in_chunks(const lks_port *port, lks_error *err)
{
    pipeline p = {.port = port, .has_cufft = port->device->recipe.backend == LKS_BACKEND_CUDA};
    const lks_status status = run_pipeline(&p, err);
    for (size_t i = 0; i < p.lane_count; i++) {
        if (status != LKS_OK) /* queued work may still use the plans and the jobs */
            lks_stream_wait(port->device, i, NULL);
        lks_cufft_close(p.lanes[i].fft);
        free(p.lanes[i].jobs);
    }
    return status;
}
