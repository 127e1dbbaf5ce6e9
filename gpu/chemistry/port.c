#include "gpu/chemistry/port.h"

#include "core/sizes.h"
#include "gpu/chemistry/programs.h"
#include "gpu/chemistry/shape.h"
#include "gpu/chemistry/tape.h"
#include "gpu/meter.h"
#include "gpu/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)CELL_BAD_RATE == (int)LKS_CELL_BAD_RATE &&
                   (int)MAX_STAGES == (int)LKS_MAX_STAGES,
               "the kernel's constants are the problem's");

enum { MOST_PART_CELLS = 1 << 26, RATE_BLOCKS_PER_UNIT = 16 };

struct lks_chemistry_port {
    const lks_problem *problem;
    lks_device *device;
    lks_block_shape shape;
    chemistry_setup setup;
    size_t capacity; /* cells that the last four buffers hold */
    struct {
        void *setup, *operations, *starts, *coefficients, *tolerances, *tape, *constants;
        void *queue, *scratch, *registers;
        void *source, *rates, *advanced, *counts;
    } buffers;
};

static void describe_method(const lks_problem *problem, chemistry_setup *setup)
{
    const lks_step_controls *controls = &problem->controls;
    const lks_rosenbrock *method = problem->method;
    *setup = (chemistry_setup){.dt = controls->dt,
                               .hmin = controls->hmin,
                               .hmax = controls->hmax,
                               .hstart = controls->hstart,
                               .facmin = controls->facmin,
                               .facmax = controls->facmax,
                               .facrej = controls->facrej,
                               .facsafe = controls->facsafe,
                               .norm_count = (double)lks_problem_norm_count(problem),
                               .gamma = method->gamma,
                               .stages = (uint32_t)method->stages,
                               .order = method->order,
                               .max_steps = (uint32_t)controls->max_steps,
                               .clip_negative = controls->clip_negative,
                               .species = (uint32_t)problem->plan.size,
                               .reactions = (uint32_t)problem->mechanism->reaction_count};
    memcpy(setup->a, method->a, sizeof setup->a);
    memcpy(setup->c, method->c, sizeof setup->c);
    memcpy(setup->m, method->m, sizeof setup->m);
    memcpy(setup->e, method->e, sizeof setup->e);
}

static lks_status upload_operations(lks_chemistry_port *port, const lks_streams *streams,
                                    lks_error *err)
{
    const size_t words = streams->operation_count * OPERATION_FIELDS * port->shape.index_bits / 32;
    if (port->shape.index_bits == 32)
        return lks_device_buffer(port->device, streams->operations, words * sizeof(uint32_t),
                                 &port->buffers.operations, err);
    uint32_t *packed = LKS_NEW(streams->arena, uint32_t, words), *word = packed;
    if (!packed)
        return lks_no_memory(err);
    for (size_t n = 0; n < streams->operation_count; n++)
        for (size_t f = 0; f < OPERATION_FIELDS; f += 2)
            *word++ = streams->operations[n].fields[f] | streams->operations[n].fields[f + 1] << 16;
    return lks_device_buffer(port->device, packed, words * sizeof(uint32_t),
                             &port->buffers.operations, err);
}

static lks_status upload_indices(lks_chemistry_port *port, const lks_streams *streams,
                                 lks_error *err)
{
    const void *indices = streams->indices;
    if (streams->index_bits == 16) {
        uint16_t *packed = LKS_NEW(streams->arena, uint16_t, streams->index_count);
        if (!packed)
            return lks_no_memory(err);
        for (size_t n = 0; n < streams->index_count; n++)
            packed[n] = (uint16_t)streams->indices[n];
        indices = packed;
    }
    return lks_device_buffer(port->device, indices, streams->index_count * streams->index_bits / 8,
                             &port->buffers.operations, err);
}

static lks_status upload_programs(lks_chemistry_port *port, lks_arena *arena, lks_error *err)
{
    lks_programs programs;
    LKS_TRY(lks_programs_build(port->problem, &port->shape, arena, &programs, &port->setup, err));
    LKS_TRY(lks_device_buffer(port->device, programs.streams.starts,
                              programs.streams.start_count * sizeof(uint32_t),
                              &port->buffers.starts, err));
    LKS_TRY(lks_device_buffer(port->device, programs.coefficients,
                              programs.coefficient_count * sizeof(double),
                              &port->buffers.coefficients, err));
    return (port->shape.on_host ? upload_indices : upload_operations)(port, &programs.streams, err);
}

static lks_status upload_tables(lks_chemistry_port *port, lks_arena *arena, lks_error *err)
{
    const lks_problem *problem = port->problem;
    lks_device *device = port->device;
    lks_tape tape;
    describe_method(problem, &port->setup);
    LKS_TRY(lks_tape_build(problem, arena, &tape, err));
    port->setup.tape_length = (uint32_t)tape.length;
    port->setup.tape_registers = (uint32_t)tape.registers;
    double *tolerances = LKS_NEW(arena, double, 2 * problem->plan.size);
    if (!tolerances)
        return lks_no_memory(err);
    for (size_t i = 0; i < problem->plan.size; i++) {
        tolerances[2 * i] = problem->atol[i];
        tolerances[2 * i + 1] = problem->rtol[i];
    }
    const struct {
        const void *data;
        size_t bytes;
        void **buffer;
    } tables[] = {
        {tolerances, 2 * problem->plan.size * sizeof(double), &port->buffers.tolerances},
        {tape.instructions, tape.length * sizeof(rate_instruction), &port->buffers.tape},
        {tape.constants, tape.constant_count * sizeof(double), &port->buffers.constants},
        {NULL, sizeof port->setup, &port->buffers.setup},
        {NULL, sizeof(uint32_t), &port->buffers.queue},
    };
    for (size_t i = 0; i < LKS_COUNT(tables); i++)
        LKS_TRY(lks_device_buffer(device, tables[i].data, tables[i].bytes, tables[i].buffer, err));
    return port->shape.unrolled ? LKS_OK : upload_programs(port, arena, err);
}

static lks_status choose_shape(const lks_problem *problem, const lks_recipe *recipe,
                               const lks_device_limits *limits, lks_block_shape *shape,
                               lks_text *defines, lks_error *err)
{
    LKS_TRY(lks_block_shape_choose(problem, recipe, limits, shape, err));
    return shape->on_host ? LKS_OK : lks_block_shape_defines(problem, shape, defines, err);
}

lks_status lks_chemistry_port_export(const lks_problem *problem, const lks_recipe *recipe,
                                     const lks_device_limits *limits, lks_text *source,
                                     lks_error *err)
{
    lks_block_shape shape;
    lks_text defines = {0};
    char seal[LKS_INFO_SIZE];
    lks_status status = choose_shape(problem, recipe, limits, &shape, &defines, err);
    if (status == LKS_OK)
        status = lks_source_assemble(lks_block_shape_source(&shape), lks_text_string(&defines),
                                     recipe, source, err);
    lks_text_free(&defines);
    LKS_TRY(status);
    lks_source_seal(source, seal);
    return source->failed ? lks_no_memory(err) : LKS_OK;
}

static lks_status build(const lks_chemistry_port *port, const char *defines, lks_error *err)
{
    const lks_recipe *recipe = &port->device->recipe;
    const lks_status status =
        lks_device_build(port->device, lks_block_shape_source(&port->shape), defines, err);
    /* Code that loaded has the wrong seal, and the budgets are part of the exported CUDA source. */
    if (status == LKS_EINPUT && err && port->device->report.origin == LKS_CODE_GIVEN &&
        recipe->backend == LKS_BACKEND_CUDA)
        return lks_fail(err, status, "%s (chemistry is exported with budgets=true)", err->message);
    return status;
}

lks_status lks_chemistry_port_open(const lks_problem *problem, lks_device *device,
                                   lks_chemistry_port **out, lks_error *err)
{
    lks_arena arena = {0};
    lks_text defines = {0};
    lks_chemistry_port *port = calloc(1, sizeof *port);
    *out = NULL;
    if (!port)
        return lks_no_memory(err);
    port->problem = problem;
    port->device = device;
    lks_status status =
        choose_shape(problem, &device->recipe, &device->limits, &port->shape, &defines, err);
    if (status == LKS_OK)
        status = build(port, lks_text_string(&defines), err);
    if (status == LKS_OK)
        status = upload_tables(port, &arena, err);
    lks_text_free(&defines);
    lks_arena_free(&arena);
    if (status == LKS_OK)
        *out = port;
    else
        free(port);
    return status;
}

void lks_chemistry_port_close(lks_chemistry_port *port)
{
    free(port);
}

static size_t source_rows(const lks_problem *problem)
{
    return problem->plan.size + problem->mechanism->fixed_count + lks_problem_rate_inputs(problem);
}

static size_t rate_blocks(const lks_chemistry_port *port, size_t cells)
{
    const lks_device_limits *limits = &port->device->limits;
    return lks_smaller(lks_divide_up(cells, RATE_TILE),
                       limits->units * (limits->is_gpu ? RATE_BLOCKS_PER_UNIT : 1));
}

static size_t solver_blocks(const lks_chemistry_port *port, size_t cells)
{
    return lks_smaller(lks_divide_up(cells, port->shape.lanes), port->shape.blocks);
}

enum { PART_BUFFERS = 6 };

static void part_bytes(const lks_chemistry_port *port, size_t cells, size_t bytes[PART_BUFFERS])
{
    bytes[0] = cells * source_rows(port->problem) * sizeof(double);
    bytes[1] = cells * port->setup.reactions * sizeof(double);
    bytes[2] = cells * port->setup.species * sizeof(double);
    bytes[3] = cells * COUNT_ROWS * sizeof(int32_t);
    bytes[4] = solver_blocks(port, cells) * port->shape.scratch_bytes;
    bytes[5] = rate_blocks(port, cells) * port->setup.tape_registers * RATE_TILE * sizeof(double);
}

static bool fits(const lks_chemistry_port *port, size_t cells)
{
    size_t bytes[PART_BUFFERS], total = 0;
    part_bytes(port, cells, bytes);
    for (size_t i = 0; i < PART_BUFFERS; i++) {
        if (bytes[i] > port->device->limits.buffer_bytes)
            return false;
        total += bytes[i];
    }
    return total <= port->device->limits.memory;
}

static lks_status reserve(lks_chemistry_port *port, size_t cells, lks_error *err)
{
    if (cells <= port->capacity)
        return LKS_OK;
    void **const buffers[PART_BUFFERS] = {&port->buffers.source,   &port->buffers.rates,
                                          &port->buffers.advanced, &port->buffers.counts,
                                          &port->buffers.scratch,  &port->buffers.registers};
    size_t bytes[PART_BUFFERS];
    part_bytes(port, cells, bytes);
    port->capacity = 0;
    for (size_t i = 0; i < PART_BUFFERS; i++)
        LKS_TRY(lks_device_buffer(port->device, NULL, bytes[i], buffers[i], err));
    port->capacity = cells;
    return LKS_OK;
}

/* The other launch shape also cuts the batch elsewhere. */
static size_t part_size(const lks_chemistry_port *port, size_t cells)
{
    const lks_launch_shape *wish = &port->device->recipe.launch;
    size_t part =
        lks_smaller(lks_smaller(cells, MOST_PART_CELLS), wish->batch ? wish->batch : SIZE_MAX);
    while (part > 1 && !fits(port, part))
        part -= lks_divide_up(part, 8);
    /* Rows then start on cache lines, which no two of the host's threads share. */
    if (port->shape.on_host && part < cells && part > RATE_TILE)
        part -= part % HOST_LANES;
    return wish->variant % 2 == 1 ? part - part / 3 - (part == 2) : part;
}

static const double *source_row(const lks_chemistry_port *port, const lks_cells *cells, size_t row)
{
    const size_t species = port->setup.species + port->problem->mechanism->fixed_count;
    return row < species ? cells->concentrations[row] : cells->rate_inputs[row - species];
}

/* The host's buffers are plain memory, but a guard has to see the copies. */
static bool copies_directly(const lks_chemistry_port *port)
{
    return port->shape.on_host && !port->device->witness;
}

/* All threads copy, since one could not feed the rest. */
static void copy_in(lks_chemistry_port *port, const lks_cells *cells, size_t first)
{
    const size_t count = port->setup.cells, rows = source_rows(port->problem);
    double *source = port->buffers.source;
    const double start = lks_seconds();
#pragma omp parallel for if (count > HOST_LANES)
    for (size_t row = 0; row < rows; row++)
        memcpy(source + row * count, source_row(port, cells, row) + first, count * sizeof(double));
    lks_meter_charge(port->device, LKS_PHASE_UPLOAD, rows * count * sizeof(double), start);
}

static void copy_out(lks_chemistry_port *port, const lks_cells *cells, size_t first)
{
    const size_t count = port->setup.cells, rows = port->setup.species;
    const double *advanced = port->buffers.advanced;
    const double start = lks_seconds();
#pragma omp parallel for if (count > HOST_LANES)
    for (size_t row = 0; row < rows; row++)
        memcpy(cells->advanced[row] + first, advanced + row * count, count * sizeof(double));
    lks_meter_charge(port->device, LKS_PHASE_DOWNLOAD, rows * count * sizeof(double), start);
}

/* Each copy waits for its turn on a shared GPU, so rows that follow each other go as one. */
static lks_status upload_rows(lks_chemistry_port *port, const lks_cells *cells, size_t first,
                              lks_error *err)
{
    const size_t count = port->setup.cells, rows = source_rows(port->problem);
    for (size_t row = 0, end = 1; row < rows; row = end++) {
        const double *data = source_row(port, cells, row);
        while (count == cells->count && end < rows &&
               source_row(port, cells, end) == source_row(port, cells, end - 1) + count)
            end++;
        LKS_TRY(port->device->calls->upload(port->device, port->buffers.source,
                                            row * count * sizeof(double), data + first,
                                            (end - row) * count * sizeof(double), err));
    }
    return LKS_OK;
}

static lks_status download_rows(lks_chemistry_port *port, const lks_cells *cells, size_t first,
                                lks_error *err)
{
    const size_t count = port->setup.cells, rows = port->setup.species;
    for (size_t row = 0, end = 1; row < rows; row = end++) {
        while (count == cells->count && end < rows &&
               cells->advanced[end] == cells->advanced[end - 1] + count)
            end++;
        LKS_TRY(port->device->calls->download(
            port->device, port->buffers.advanced, row * count * sizeof(double),
            cells->advanced[row] + first, (end - row) * count * sizeof(double), err));
    }
    return LKS_OK;
}

static lks_status upload_part(lks_chemistry_port *port, const lks_cells *cells, size_t first,
                              lks_error *err)
{
    lks_device *device = port->device;
    if (copies_directly(port))
        copy_in(port, cells, first);
    else
        LKS_TRY(upload_rows(port, cells, first, err));
    const uint32_t first_ticket = 0;
    LKS_TRY(device->calls->upload(device, port->buffers.queue, 0, &first_ticket,
                                  sizeof first_ticket, err));
    return device->calls->upload(device, port->buffers.setup, 0, &port->setup, sizeof port->setup,
                                 err);
}

static lks_status launch_part(lks_chemistry_port *port, lks_error *err)
{
    lks_device *device = port->device;
    const size_t cells = port->setup.cells;
    const lks_launch rates = {.kernel = "chemistry_rates",
                              .blocks = rate_blocks(port, cells),
                              .threads = device->limits.is_gpu ? RATE_TILE : 1,
                              .buffers = {port->buffers.setup, port->buffers.tape,
                                          port->buffers.constants, port->buffers.source,
                                          port->buffers.registers, port->buffers.rates,
                                          port->buffers.advanced, port->buffers.counts}};
    /* The unrolled solvers lack the last three, which end the list if they are NULL. */
    const lks_launch solve = {
        .kernel = "chemistry_solve",
        .blocks = solver_blocks(port, cells),
        .threads = port->shape.threads,
        .shared_bytes = port->shape.shared_bytes,
        .buffers = {port->buffers.setup, port->buffers.tolerances, port->buffers.source,
                    port->buffers.rates, port->buffers.scratch, port->buffers.advanced,
                    port->buffers.counts, port->buffers.queue, port->buffers.operations,
                    port->buffers.starts, port->buffers.coefficients}};
    const double start = lks_seconds();
    LKS_TRY(device->calls->launch(device, &rates, err));
    LKS_TRY(device->calls->launch(device, &solve, err));
    device->report.kernel_seconds += lks_seconds() - start;
    return LKS_OK;
}

static lks_status download_part(lks_chemistry_port *port, const lks_cells *cells, size_t first,
                                lks_error *err)
{
    lks_device *device = port->device;
    const size_t count = port->setup.cells;
    int32_t *const counts[COUNT_ROWS] = {cells->status, cells->accepted_steps,
                                         cells->rejected_steps, cells->total_steps,
                                         (int32_t *)device->marks.values};
    if (copies_directly(port))
        copy_out(port, cells, first);
    else
        LKS_TRY(download_rows(port, cells, first, err));
    for (size_t row = 0; row < COUNT_ROWS && counts[row]; row++)
        LKS_TRY(device->calls->download(device, port->buffers.counts, row * count * sizeof(int32_t),
                                        counts[row] + first, count * sizeof(int32_t), err));
    return LKS_OK;
}

lks_status lks_chemistry_port_run(lks_chemistry_port *port, const lks_cells *cells, lks_error *err)
{
    lks_backend_report *report = &port->device->report;
    report->kernel_seconds = 0.0;
    if (cells->count == 0)
        return LKS_OK;
    port->setup.dt = port->problem->controls.dt;
    port->setup.hmax = port->problem->controls.hmax;
    const size_t part = part_size(port, cells->count);
    if (!fits(port, part))
        return lks_fail(err, LKS_ENOMEM, "not one cell fits into %zu bytes of device memory",
                        port->device->limits.memory);
    LKS_TRY(reserve(port, part, err));
    for (size_t first = 0; first < cells->count; first += part) {
        port->setup.cells = (uint32_t)lks_smaller(part, cells->count - first);
        port->setup.first_cell = (uint32_t)first;
        port->setup.mark_tag = port->device->marks.tag;
        LKS_TRY(upload_part(port, cells, first, err));
        LKS_TRY(launch_part(port, err));
        LKS_TRY(download_part(port, cells, first, err));
    }
    snprintf(report->launch, sizeof report->launch,
             "parts: %zu, blocks: %zu, cells per block: %zu, threads per cell: %zu, matrix in %s "
             "memory%s",
             lks_divide_up(cells->count, part), solver_blocks(port, part), port->shape.lanes,
             port->shape.workers, port->shape.shared_bytes ? "shared" : "main",
             port->shape.unrolled ? ", unrolled" : "");
    return LKS_OK;
}
