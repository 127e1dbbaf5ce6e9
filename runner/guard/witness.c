#include "runner/guard/witness.h"

#include "core/sizes.h"
#include "gpu/kernels/digest.h"

#include <omp.h>
#include <stdlib.h>

enum { MOST_PENDING = 1024, THREADS = 128, BLOCKS_PER_UNIT = 16, SHARED_WORDS = 1 << 16 };

struct lks_witness {
    lks_device *device;
    const lks_device_calls *plain;
    lks_device_calls calls;
    lks_stream_calls streams;
    lks_layout *layout;
    uint32_t *sums;
    void *device_sums, *device_segments;
    size_t capacity;   /* bytes of device_sums */
    bool summing;      /* this call has cleared device_sums */
    lks_error failure; /* of a release, which cannot return one */
    size_t pending_count;
    void *pending_buffers[MOST_PENDING];
    digest_segment pending[MOST_PENDING], table[MOST_PENDING + 1];
};

static size_t sum_bytes(const lks_witness *witness)
{
    return 2 * (witness->layout->cells + 1) * sizeof(uint32_t);
}

static size_t table_words(const digest_segment *table)
{
    size_t words = 0;
    for (size_t s = 1; s <= table[0].cells; s++)
        words += table[s].cells * table[s].cell_words;
    return words;
}

/* The host's buffers are plain memory. Each thread owns a range of the sums. */
static void digest_on_host(const lks_witness *witness, const uint32_t *buffer)
{
    const digest_segment *table = witness->table;
    size_t lowest = SIZE_MAX, end = 0;
    for (size_t s = 1; s <= table[0].cells; s++) {
        lowest = lks_smaller(lowest, table[s].first_sum);
        end = lks_larger(end, table[s].first_sum + table[s].cells);
    }
#pragma omp parallel if (table_words(table) > SHARED_WORDS)
    {
        const size_t share = lks_divide_up(end - lowest, (size_t)omp_get_num_threads());
        const size_t own = lowest + share * (size_t)omp_get_thread_num();
        for (const digest_segment *at = table + 1; at <= table + table[0].cells; at++) {
            const size_t from = lks_larger(own, at->first_sum);
            const size_t to = lks_smaller(own + share, at->first_sum + at->cells);
            if (from < to)
                lks_digest_cells(buffer + at->start + (from - at->first_sum) * at->cell_words,
                                 to - from, at->cell_words * sizeof *buffer, (uint32_t)at->key,
                                 witness->sums + from);
        }
    }
}

static lks_status clear_sums(lks_witness *witness, lks_error *err)
{
    lks_device *device = witness->device;
    const lks_device_calls *plain = witness->plain;
    const size_t bytes = sum_bytes(witness);
    if (!witness->device_segments)
        LKS_TRY(plain->allocate(device, sizeof witness->table, &witness->device_segments, err));
    if (bytes > witness->capacity) {
        if (witness->device_sums)
            plain->release(device, witness->device_sums);
        witness->device_sums = NULL;
        witness->capacity = 0;
        LKS_TRY(plain->allocate(device, bytes, &witness->device_sums, err));
        witness->capacity = bytes;
    }
    LKS_TRY(plain->upload(device, witness->device_sums, 0, witness->sums, bytes, err));
    witness->summing = true;
    return LKS_OK;
}

/* A plain launch comes after all that the streams hold. */
static lks_status digest_on_device(lks_witness *witness, void *buffer, lks_error *err)
{
    lks_device *device = witness->device;
    const digest_segment *table = witness->table;
    if (!witness->summing)
        LKS_TRY(clear_sums(witness, err));
    LKS_TRY(witness->plain->upload(device, witness->device_segments, 0, table,
                                   (table[0].cells + 1) * sizeof *table, err));
    const size_t threads = lks_smaller(THREADS, device->limits.block_threads);
    const size_t tasks = table[1].cells * lks_divide_up(table[1].cell_words, DIGEST_PIECE);
    const lks_launch launch = {.kernel = "guard_digest",
                               .blocks = lks_smaller(lks_divide_up(tasks, threads),
                                                     BLOCKS_PER_UNIT * device->limits.units),
                               .threads = threads,
                               .buffers = {witness->device_segments, buffer, witness->device_sums}};
    return witness->plain->launch(device, &launch, err);
}

static lks_status settle_buffer(lks_witness *witness, void *buffer, lks_error *err)
{
    size_t taken = 0, kept = 0;
    for (size_t p = 0; p < witness->pending_count; p++) {
        if (witness->pending_buffers[p] == buffer) {
            witness->table[++taken] = witness->pending[p];
            continue;
        }
        witness->pending_buffers[kept] = witness->pending_buffers[p];
        witness->pending[kept++] = witness->pending[p];
    }
    witness->pending_count = kept;
    witness->table[0].cells = taken;
    if (taken == 0)
        return LKS_OK;
    if (witness->device->recipe.backend != LKS_BACKEND_CPU)
        return digest_on_device(witness, buffer, err);
    digest_on_host(witness, buffer);
    return LKS_OK;
}

/* With nothing pending it writes nothing, so a driver on the host may launch from many threads. */
static lks_status settle(lks_witness *witness, lks_error *err)
{
    while (witness->pending_count > 0)
        LKS_TRY(settle_buffer(witness, witness->pending_buffers[0], err));
    return LKS_OK;
}

static lks_status before_writing(lks_witness *witness, void *buffer, size_t offset, size_t bytes,
                                 lks_error *err)
{
    for (size_t p = 0; p < witness->pending_count; p++) {
        const digest_segment *segment = &witness->pending[p];
        const size_t start = segment->start * sizeof(uint32_t);
        const size_t end = start + segment->cells * segment->cell_words * sizeof(uint32_t);
        if (witness->pending_buffers[p] == buffer && start < offset + bytes && offset < end)
            return settle_buffer(witness, buffer, err);
    }
    return LKS_OK;
}

static lks_status log_span(lks_layout *layout, lks_cell_field *field, lks_cell_span span,
                           lks_error *err)
{
    for (size_t m = field->moved_count; m > 0 && m + field->rows > field->moved_count; m--) {
        lks_cell_span *earlier = &field->moved[m - 1];
        if (earlier->row == span.row && earlier->first + earlier->count == span.first) {
            earlier->count += span.count;
            return LKS_OK;
        }
    }
    lks_cell_span *moved =
        lks_arena_grow(&layout->arena, field->moved, field->moved_count, sizeof span);
    if (!moved)
        return lks_no_memory(err);
    field->moved = moved;
    moved[field->moved_count++] = span;
    return LKS_OK;
}

static lks_cell_field *field_at(const lks_layout *layout, bool output, const void *data)
{
    for (lks_cell_field *field = layout->fields; field < layout->fields + layout->count; field++)
        if (field->is_output == output &&
            (uintptr_t)data - (uintptr_t)field->data < field->rows * field->cells * field->width)
            return field;
    return NULL;
}

static lks_status note_part(lks_witness *witness, lks_cell_field *field, void *buffer,
                            size_t offset, size_t start, size_t bytes, lks_error *err)
{
    lks_layout *layout = witness->layout;
    const size_t width = field->width;
    if (start % width != 0 || bytes % width != 0 || offset % sizeof(uint32_t) != 0)
        return lks_fail(err, LKS_EDEVICE, "a copy of %s does not hold whole cells",
                        field->spec->name);
    for (size_t at = start / width, end = (start + bytes) / width; at < end;) {
        lks_cell_span span = {.row = at / field->cells, .first = at % field->cells};
        span.count = lks_smaller(end - at, field->cells - span.first);
        if (witness->pending_count == MOST_PENDING)
            LKS_TRY(settle(witness, err));
        LKS_TRY(log_span(layout, field, span, err));
        witness->pending_buffers[witness->pending_count] = buffer;
        witness->pending[witness->pending_count++] =
            (digest_segment){.start = (offset + at * width - start) / sizeof(uint32_t),
                             .cell_words = width / sizeof(uint32_t),
                             .first_sum = lks_first_sum(layout, field) + span.first,
                             .cells = span.count,
                             .key = lks_digest_key(layout, field, span.row)};
        at += span.count;
    }
    return LKS_OK;
}

/* What is no input on its way up, or no output on its way down, is the driver's own affair. A
 * copy may span adjacent fields. One that failed is noted too, for a driver that goes on. */
static lks_status note(lks_witness *witness, bool output, void *buffer, size_t offset,
                       const char *data, size_t bytes, lks_error *err)
{
    for (size_t done = 0; done < bytes;) {
        lks_cell_field *field = field_at(witness->layout, output, data + done);
        if (!field)
            return done == 0 ? LKS_OK : lks_fail(err, LKS_EDEVICE, "a copy runs past its field");
        const size_t start = (size_t)(data + done - field->data);
        const size_t part =
            lks_smaller(bytes - done, field->rows * field->cells * field->width - start);
        LKS_TRY(note_part(witness, field, buffer, offset + done, start, part, err));
        done += part;
    }
    return LKS_OK;
}

static lks_status upload(lks_device *device, void *buffer, size_t offset, const void *data,
                         size_t bytes, lks_error *err)
{
    lks_witness *witness = device->witness;
    LKS_TRY(before_writing(witness, buffer, offset, bytes, err));
    const lks_status status = witness->plain->upload(device, buffer, offset, data, bytes, err);
    LKS_TRY(note(witness, false, buffer, offset, data, bytes, err));
    return status;
}

static lks_status download(lks_device *device, void *buffer, size_t offset, void *data,
                           size_t bytes, lks_error *err)
{
    const lks_status status =
        device->witness->plain->download(device, buffer, offset, data, bytes, err);
    LKS_TRY(note(device->witness, true, buffer, offset, data, bytes, err));
    return status;
}

static lks_status launch_and_wait(lks_device *device, const lks_launch *launch, lks_error *err)
{
    LKS_TRY(settle(device->witness, err));
    return device->witness->plain->launch(device, launch, err);
}

static void release(lks_device *device, void *buffer)
{
    lks_witness *witness = device->witness;
    settle_buffer(witness, buffer, &witness->failure);
    witness->plain->release(device, buffer);
}

static lks_status queue_upload(lks_device *device, size_t stream, void *buffer, size_t offset,
                               const void *data, size_t bytes, lks_error *err)
{
    lks_witness *witness = device->witness;
    LKS_TRY(before_writing(witness, buffer, offset, bytes, err));
    const lks_status status =
        witness->plain->streams->upload(device, stream, buffer, offset, data, bytes, err);
    LKS_TRY(note(witness, false, buffer, offset, data, bytes, err));
    return status;
}

static lks_status queue_download(lks_device *device, size_t stream, void *buffer, size_t offset,
                                 void *data, size_t bytes, lks_error *err)
{
    lks_witness *witness = device->witness;
    const lks_status status =
        witness->plain->streams->download(device, stream, buffer, offset, data, bytes, err);
    LKS_TRY(note(witness, true, buffer, offset, data, bytes, err));
    return status;
}

static lks_status queue_launch(lks_device *device, size_t stream, const lks_launch *launch,
                               lks_error *err)
{
    LKS_TRY(settle(device->witness, err));
    return device->witness->plain->streams->launch(device, stream, launch, err);
}

lks_witness *lks_witness_open(lks_device *device)
{
    lks_witness *witness = calloc(1, sizeof *witness);
    if (witness)
        witness->device = device;
    return witness;
}

void lks_witness_close(lks_witness *witness)
{
    if (witness && witness->device_sums)
        witness->device->calls->release(witness->device, witness->device_sums);
    if (witness && witness->device_segments)
        witness->device->calls->release(witness->device, witness->device_segments);
    free(witness);
}

void lks_witness_attach(lks_witness *witness, lks_layout *layout, uint32_t *sums)
{
    lks_device *device = witness->device;
    witness->layout = layout;
    witness->sums = sums;
    witness->summing = false;
    witness->failure.status = LKS_OK;
    witness->pending_count = 0;
    witness->plain = device->calls;
    witness->calls = *witness->plain;
    witness->calls.upload = upload;
    witness->calls.download = download;
    witness->calls.launch = launch_and_wait;
    witness->calls.release = release;
    if (witness->plain->streams) {
        witness->streams = *witness->plain->streams;
        witness->streams.upload = queue_upload;
        witness->streams.download = queue_download;
        witness->streams.launch = queue_launch;
        witness->calls.streams = &witness->streams;
    }
    device->calls = &witness->calls;
    device->witness = witness;
}

lks_status lks_witness_detach(lks_witness *witness, lks_error *err)
{
    lks_device *device = witness->device;
    device->calls = witness->plain;
    device->witness = NULL;
    if (witness->failure.status != LKS_OK)
        return lks_fail(err, witness->failure.status, "%s", witness->failure.message);
    LKS_TRY(settle(witness, err));
    return witness->summing ? witness->plain->download(device, witness->device_sums, 0,
                                                       witness->sums, sum_bytes(witness), err)
                            : LKS_OK;
}
