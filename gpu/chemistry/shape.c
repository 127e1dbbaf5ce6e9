#include "gpu/chemistry/shape.h"

#include "core/sizes.h"
#include "gpu/chemistry/programs.h"
#include "gpu/chemistry/rounds.h"
#include "gpu/chemistry/unroll.h"

enum {
    BLOCK_OVERHEAD = 3072, /* bytes on the chip: the lanes' states, and what the driver keeps */
    /* Threads on a unit. On the chip more of them only wait at barriers; off it they hide latency.
     */
    ON_CHIP_THREADS = 512,
    OFF_CHIP_THREADS = 1024,
    MOST_LANES = 16,
    LEAST_LANES = 8,
    OFF_CHIP_LANES = 32,
    MOST_OWNED = 12,
    MOST_TAIL = 24,
    /* Unrolled code runs at half its speed once it outgrows the 128 KiB of the instruction cache,
     * and a thread's 255 registers must hold a vector. */
    MOST_UNROLLED_TERMS = 3200,
    MOST_UNROLLED_SPECIES = 90,
    MOST_UNROLLED_LANES = 128,  /* two such blocks take all of a unit's registers */
    MOST_DIVIDED_TERMS = 10000, /* which bounds the time to compile */
    WARP = 32,
    LEAST_DIVIDED_LANES = 24,
    LANE_STATE_BYTES = 64, /* at most */
    DRIVER_OVERHEAD = 1024 /* bytes on the chip for each block */
};

static size_t rounded_up(size_t value, size_t step)
{
    return (value + step - 1) / step * step;
}

/* How many blocks of `bytes` fit on a unit's chip. */
static size_t blocks_on_chip(const lks_device_limits *limits, size_t bytes)
{
    bytes += BLOCK_OVERHEAD;
    return bytes <= limits->block_shared ? limits->unit_shared / bytes : 0;
}

/* Wide blocks share each operation among more cells, and a second block on the unit has work while
 * the first waits at a barrier. Where fewer cells than that fit on the chip, a unit is idle most of
 * the time, and many cells in main memory are faster. */
static size_t choose_lanes(const lks_device_limits *limits, size_t cell_bytes)
{
    if (!limits->is_gpu)
        return 4;
    for (size_t lanes = MOST_LANES; lanes >= LEAST_LANES; lanes /= 2)
        if (blocks_on_chip(limits, lanes * cell_bytes) >= 2)
            return lanes;
    return OFF_CHIP_LANES;
}

static unsigned index_bits(const lks_problem *problem, size_t slot_stride)
{
    size_t coefficients = 1;
    for (size_t r = 0; r < problem->mechanism->reaction_count; r++) {
        const lks_reaction *reaction = &problem->mechanism->reactions[r];
        coefficients += reaction->change_count * (1 + reaction->reactant_count);
    }
    const size_t slots = lks_programs_slots(problem) * slot_stride;
    return slots <= UINT16_MAX && coefficients <= UINT16_MAX ? 16 : 32;
}

/* A cell's state, of `vector` values, and its matrix. Slots go in pairs. */
static size_t unrolled_cell_bytes(const lks_problem *problem, size_t vector)
{
    return (rounded_up(vector, 2) + rounded_up(problem->plan.lu_nonzeros, 2)) * sizeof(double);
}

/* See gpu/kernels/chemistry_statements.h. */
static size_t kept_bytes(const lks_problem *problem, size_t lanes, size_t vector)
{
    const size_t rows = problem->mechanism->reaction_count + (1 + problem->method->stages) * vector;
    return rounded_up(lanes, KEPT_ALIGNMENT) * rows * sizeof(double);
}

/* Planted bugs are edits of the general source. */
static bool can_unroll(const lks_problem *problem, const lks_recipe *recipe, size_t most_terms)
{
    return recipe->edit_count == 0 && problem->plan.size <= MOST_UNROLLED_SPECIES &&
           lks_unrolled_terms(problem) <= most_terms;
}

static bool is_left_to_cuda(const lks_recipe *recipe)
{
    return recipe->backend == LKS_BACKEND_CUDA && !recipe->launch.cell_threads &&
           !recipe->launch.block_cells;
}

/* CUDA takes it for a small mechanism of which a warp's cells fit on the chip. Others have to ask
 * for one thread to a cell. */
static bool choose_unrolled(const lks_problem *problem, const lks_recipe *recipe,
                            const lks_device_limits *limits, lks_block_shape *out)
{
    const lks_launch_shape *wish = &recipe->launch;
    const size_t cell_bytes = unrolled_cell_bytes(problem, problem->plan.size);
    const size_t fitting = limits->block_shared / cell_bytes;
    const bool wanted =
        wish->cell_threads == 1 || (is_left_to_cuda(recipe) && fitting >= limits->warp);
    if (!wanted || wish->divided || !can_unroll(problem, recipe, MOST_UNROLLED_TERMS) ||
        fitting < lks_larger(1, wish->block_cells))
        return false;
    const size_t lanes =
        wish->block_cells ? wish->block_cells : lks_smaller(fitting, MOST_UNROLLED_LANES);
    const size_t blocks = limits->unit_shared >= 2 * (lanes * cell_bytes + DRIVER_OVERHEAD) ? 2 : 1;
    *out = (lks_block_shape){.lanes = lanes,
                             .workers = 1,
                             .threads = lanes,
                             .blocks_per_unit = blocks,
                             .blocks = limits->units * blocks + wish->variant % 2,
                             .shared_bytes = lanes * cell_bytes,
                             .scratch_bytes = kept_bytes(problem, lanes, problem->plan.size),
                             .unrolled = true};
    return true;
}

/* CUDA takes it for a larger one, if most lanes of a warp get a cell. */
static bool choose_divided(const lks_problem *problem, const lks_recipe *recipe,
                           const lks_device_limits *limits, lks_block_shape *out)
{
    const size_t owners = LKS_DIVIDED_WORKERS - 1;
    const size_t vector = rounded_up(problem->plan.size, 2 * owners);
    const size_t cell_bytes = unrolled_cell_bytes(problem, vector);
    const size_t lanes = lks_smaller(limits->block_shared / (cell_bytes + LANE_STATE_BYTES), WARP);
    const bool wanted =
        recipe->launch.divided || (is_left_to_cuda(recipe) && lanes >= LEAST_DIVIDED_LANES);
    if (!wanted || lanes == 0 || !can_unroll(problem, recipe, MOST_DIVIDED_TERMS))
        return false;
    const size_t row = recipe->backend == LKS_BACKEND_CUDA ? WARP : lanes;
    *out = (lks_block_shape){.lanes = lanes,
                             .workers = LKS_DIVIDED_WORKERS,
                             .threads = LKS_DIVIDED_WORKERS * row,
                             .owned = vector / owners,
                             .blocks_per_unit = 1,
                             .blocks = limits->units + recipe->launch.variant % 2,
                             .shared_bytes = lanes * cell_bytes,
                             .scratch_bytes = kept_bytes(problem, lanes, vector),
                             .unrolled = true};
    return true;
}

lks_status lks_block_shape_choose(const lks_problem *problem, const lks_recipe *recipe,
                                  const lks_device_limits *limits, lks_block_shape *out,
                                  lks_error *err)
{
    const lks_launch_shape *wish = &recipe->launch;
    const size_t cell_bytes = lks_programs_slots(problem) * sizeof(double);
    const bool other = wish->variant % 2 == 1;
    if (recipe->backend == LKS_BACKEND_CPU) {
        const size_t vectors = (2 + problem->method->stages) * problem->plan.size * sizeof(double);
        *out = (lks_block_shape){.lanes = HOST_LANES,
                                 .workers = 1,
                                 .threads = HOST_LANES,
                                 .group = 1,
                                 .blocks = limits->units + other,
                                 .scratch_bytes = HOST_LANES * (cell_bytes + vectors),
                                 .on_host = true,
                                 .index_bits = index_bits(problem, sizeof(double))};
        return LKS_OK;
    }

    if (wish->block_cells > 32 || wish->block_cells & (wish->block_cells - 1))
        return lks_fail(err, LKS_EINPUT, "block_cells must be 1, 2, 4, 8, 16 or 32");
    if (choose_unrolled(problem, recipe, limits, out) ||
        choose_divided(problem, recipe, limits, out))
        return LKS_OK;

    size_t lanes = wish->block_cells ? wish->block_cells : choose_lanes(limits, cell_bytes);
    if (other && !*recipe->code) /* which was compiled for one shape */
        lanes = lanes > 1 ? lanes / 2 : 2;
    /* A processor compiles OpenCL slowly, so there sizes are rounded up to share one build. */
    const size_t workspace = lanes * rounded_up(cell_bytes, limits->is_gpu ? 1 : 64 << 10);
    const size_t on_chip = lks_smaller(blocks_on_chip(limits, workspace), 8);
    const size_t blocks_per_unit = !limits->is_gpu ? 1 : on_chip ? on_chip : 2;
    const size_t group = limits->warp > lanes ? limits->warp / lanes : 1;
    const size_t threads = lks_smaller(
        (on_chip ? ON_CHIP_THREADS : OFF_CHIP_THREADS) / blocks_per_unit, limits->block_threads);
    const size_t wanted = wish->cell_threads ? wish->cell_threads
                          : limits->is_gpu   ? lks_smaller(threads / lanes, problem->plan.size / 2)
                                             : 4;
    const size_t workers = wanted > group ? wanted / group * group : group;
    if (workers > limits->block_threads / lanes)
        return lks_fail(err, LKS_EINPUT,
                        "%zu cells of %zu threads pass the device's %zu to a block", lanes, workers,
                        limits->block_threads);
    const size_t owned =
        rounded_up(problem->plan.size, workers * (limits->is_gpu ? 1 : 128)) / workers;
    *out = (lks_block_shape){.lanes = lanes,
                             .owned = owned,
                             .in_registers = limits->is_gpu && owned <= MOST_OWNED,
                             .workers = workers,
                             .threads = lanes * workers,
                             .group = group,
                             .blocks_per_unit = blocks_per_unit,
                             .blocks = limits->units * blocks_per_unit,
                             .shared_bytes = on_chip ? workspace : 0,
                             .scratch_bytes = on_chip ? 0 : lanes * cell_bytes,
                             .index_bits = index_bits(problem, 1)};
    if (limits->is_gpu) /* a worker holds a row of it */
        out->tail = lks_smaller(lks_smaller(MOST_TAIL, workers), problem->plan.size);
    return LKS_OK;
}

/* See gpu/kernels/chemistry_tail.h. */
static void define_tail(const lks_problem *problem, size_t rows, lks_text *out)
{
    const lks_lu_plan *plan = &problem->plan;
    const size_t head = plan->size - rows;
    lks_text_printf(out, "#define SPECIES %zuu\n#define TAIL_UNKNOWNS", plan->size);
    for (size_t row = head; row < plan->size; row++)
        lks_text_printf(out, " %zu,", SLOT_SPECIES + plan->species[row]);
    lks_text_puts(out, "\n#define TAIL_ENTRIES");
    for (size_t row = head; row < plan->size; row++) {
        size_t entry = plan->row_start[row];
        while (plan->column[entry] < head)
            entry++;
        lks_text_puts(out, " {");
        for (size_t column = head; column < plan->size; column++) {
            const bool is_there = entry < plan->row_start[row + 1] && plan->column[entry] == column;
            lks_text_printf(out, "%zu,",
                            is_there ? lks_programs_entry_slot(problem, row, entry++) : SLOT_ZERO);
        }
        lks_text_puts(out, "},");
    }
    lks_text_puts(out, "\n");
}

const char *lks_block_shape_source(const lks_block_shape *shape)
{
    if (!shape->unrolled)
        return "gpu/kernels/chemistry.c";
    return shape->workers > 1 ? "gpu/kernels/chemistry_divided.c"
                              : "gpu/kernels/chemistry_unrolled.c";
}

lks_status lks_block_shape_defines(const lks_problem *problem, const lks_block_shape *shape,
                                   lks_text *out, lks_error *err)
{
    lks_text_printf(out,
                    "#define LANES %zu\n#define WORKERS %zu\n#define BLOCKS_PER_UNIT %zu\n"
                    "#define OWNED %zu\n#define STAGES %zu\n",
                    shape->lanes, shape->workers, shape->blocks_per_unit, shape->owned,
                    problem->method->stages);
    if (shape->unrolled)
        return lks_unroll(problem, shape->workers > 1, out, err);
    lks_text_printf(out,
                    "#define GROUP %zu\n#define IN_REGISTERS %d\n"
                    "#define SHARED_SLOTS %zu\n#define INDEX_BITS %u\n#define TAIL %zu\n",
                    shape->group, shape->in_registers,
                    shape->shared_bytes / shape->lanes / sizeof(double), shape->index_bits,
                    shape->tail);
    if (shape->tail > 0)
        define_tail(problem, shape->tail, out);
    return LKS_OK;
}
