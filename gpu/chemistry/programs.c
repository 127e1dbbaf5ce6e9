#include "gpu/chemistry/programs.h"

#include "gpu/chemistry/factors.h"
#include "gpu/chemistry/runs.h"

enum { MOST_TERMS = 20000000 };

typedef struct {
    const lks_mechanism *mechanism;
    const lks_lu_plan *plan;
    const lks_rosenbrock *method;
    uint32_t first_rate, first_product;
    uint32_t *entry_slot;
    size_t tail; /* rows */
    lks_programs *out;
    lks_arena scratch;
    size_t term_count;
    bool failed; /* out of memory or over the limit; the tasks are then incomplete */
} builder;

static uint32_t species_slot(size_t species)
{
    return (uint32_t)(SLOT_SPECIES + species);
}

size_t lks_programs_slots(const lks_problem *problem)
{
    return SLOT_SPECIES + problem->plan.size + 2 * problem->mechanism->reaction_count +
           problem->plan.lu_nonzeros;
}

size_t lks_programs_entry_slot(const lks_problem *problem, size_t row, size_t entry)
{
    const lks_lu_plan *plan = &problem->plan;
    const size_t first = SLOT_SPECIES + plan->size + problem->mechanism->reaction_count;
    return entry == plan->diagonal[row]
               ? first + row
               : first + plan->size + entry - row - (entry > plan->diagonal[row]);
}

static void add_term(builder *b, lks_task *task, uint32_t left, uint32_t right)
{
    lks_task_term *terms =
        ++b->term_count > MOST_TERMS
            ? NULL
            : lks_arena_grow(&b->scratch, task->terms, task->term_count, sizeof *terms);
    if (!terms) {
        b->failed = true;
        return;
    }
    terms[task->term_count++] = (lks_task_term){left, right};
    task->terms = terms;
}

static uint32_t coefficient_index(builder *b, double value)
{
    lks_programs *out = b->out;
    for (size_t i = 0; i < out->coefficient_count; i++)
        if (out->coefficients[i] == value)
            return (uint32_t)i;
    double *coefficients =
        lks_arena_grow(out->streams.arena, out->coefficients, out->coefficient_count, sizeof value);
    if (!coefficients) {
        b->failed = true;
        return 0;
    }
    coefficients[out->coefficient_count] = value;
    out->coefficients = coefficients;
    return (uint32_t)out->coefficient_count++;
}

static lks_status schedule(builder *b, operation_kind kind, const lks_task_list *lists,
                           size_t count, program *out, lks_error *err)
{
    if (b->term_count > MOST_TERMS)
        return lks_fail(err, LKS_EINPUT, "one solver step passes the limit of %d terms",
                        MOST_TERMS);
    if (b->failed)
        return lks_no_memory(err);
    lks_streams *streams = &b->out->streams;
    return (streams->in_runs ? lks_schedule_runs : lks_schedule)(streams, kind, lists, count, out,
                                                                 err);
}

/* Products, and the sums that read them. */
typedef struct {
    lks_task *products, *sums;
    size_t product_count, sum_count;
} kinetics;

static lks_status start_kinetics(builder *b, size_t sums, kinetics *k, lks_error *err)
{
    *k = (kinetics){.products = LKS_NEW(&b->scratch, lks_task, b->mechanism->reaction_count + 1),
                    .sums = LKS_NEW(&b->scratch, lks_task, sums),
                    .sum_count = sums};
    return k->products && k->sums ? LKS_OK : lks_no_memory(err);
}

/* The slot that will hold a rate constant times its variable reactants, less one of `omitted`. */
static uint32_t product_slot(builder *b, kinetics *k, size_t r, size_t omitted)
{
    const lks_reaction *reaction = &b->mechanism->reactions[r];
    lks_task *task = &k->products[k->product_count];
    *task = (lks_task){.target = b->first_product + (uint32_t)k->product_count,
                       .start = START_SLOT,
                       .extra = b->first_rate + (uint32_t)r};
    for (size_t n = 0, i = 0; lks_nth_factor(reaction, b->plan->size, omitted, n, &i); n++)
        add_term(b, task, species_slot(i), 0);
    if (task->term_count == 0)
        return task->extra;
    k->product_count++;
    return task->target;
}

static lks_status schedule_kinetics(builder *b, const kinetics *k, program out[2], lks_error *err)
{
    const lks_task_list products = {k->products, k->product_count}, sums = {k->sums, k->sum_count};
    LKS_TRY(schedule(b, KIND_PRODUCT, &products, 1, &out[0], err));
    return schedule(b, KIND_SUM, &sums, 1, &out[1], err);
}

static lks_status build_tendency(builder *b, program out[2], lks_error *err)
{
    const size_t size = b->plan->size;
    kinetics k;
    LKS_TRY(start_kinetics(b, size, &k, err));
    for (size_t i = 0; i < size; i++)
        k.sums[i] = (lks_task){.target = species_slot(i)};
    for (size_t r = 0; r < b->mechanism->reaction_count; r++) {
        const lks_reaction *reaction = &b->mechanism->reactions[r];
        const uint32_t rate = product_slot(b, &k, r, SIZE_MAX);
        for (size_t i = 0; i < reaction->change_count && reaction->changes[i].index < size; i++)
            add_term(b, &k.sums[reaction->changes[i].index], rate,
                     coefficient_index(b, -reaction->changes[i].coefficient));
    }
    return schedule_kinetics(b, &k, out, err);
}

/* The columns of the species in [first, end). */
static lks_status build_columns(builder *b, size_t first, size_t end, program out[2],
                                lks_error *err)
{
    const lks_lu_plan *plan = b->plan;
    kinetics k;
    LKS_TRY(start_kinetics(b, plan->lu_nonzeros, &k, err));
    for (size_t species = first; species < end; species++)
        add_term(b, &k.sums[plan->diagonal[plan->row[species]]], SLOT_SHIFT,
                 coefficient_index(b, -1.0));
    for (size_t r = 0; r < b->mechanism->reaction_count; r++) {
        const lks_reaction *reaction = &b->mechanism->reactions[r];
        for (size_t j = 0; j < reaction->reactant_count; j++) {
            const lks_term *reactant = &reaction->reactants[j];
            if (reactant->index < first || reactant->index >= end)
                continue;
            const uint32_t slope = product_slot(b, &k, r, reactant->index);
            for (size_t i = 0; i < reaction->change_count; i++) {
                const lks_term *change = &reaction->changes[i];
                if (change->index < plan->size)
                    add_term(b,
                             &k.sums[lks_lu_entry(plan, plan->row[change->index],
                                                  plan->row[reactant->index])],
                             slope,
                             coefficient_index(b, change->coefficient * reactant->coefficient));
            }
        }
    }
    k.sum_count = 0;
    for (size_t row = 0; row < plan->size; row++)
        for (size_t entry = plan->row_start[row]; entry < plan->row_start[row + 1]; entry++) {
            const size_t species = plan->species[plan->column[entry]];
            if (species < first || species >= end)
                continue;
            lks_task *task = &k.sums[k.sum_count++];
            *task = k.sums[entry];
            task->target = b->entry_slot[entry];
        }
    return schedule_kinetics(b, &k, out, err);
}

static void add_phase(chemistry_setup *setup, uint32_t actions, size_t stage, operation_kind kind,
                      program code)
{
    setup->phases[setup->phase_count++] = (phase){actions, (uint32_t)stage, kind, code};
}

/* Takes as many columns at a time as have their slopes fit into the products' slots. */
static lks_status build_jacobian(builder *b, chemistry_setup *setup, lks_error *err)
{
    const size_t size = b->plan->size;
    size_t *slopes = LKS_NEW(&b->scratch, size_t, size);
    if (!slopes)
        return lks_no_memory(err);
    for (size_t r = 0; r < b->mechanism->reaction_count; r++) {
        const lks_reaction *reaction = &b->mechanism->reactions[r];
        double order = 0.0;
        size_t count = 0;
        for (; count < reaction->reactant_count && reaction->reactants[count].index < size; count++)
            order += reaction->reactants[count].coefficient;
        for (size_t j = 0; j < count && order > 1.0; j++)
            slopes[reaction->reactants[j].index]++;
    }
    for (size_t first = 0, end = 0; first < size; first = end) {
        for (size_t used = 0; end < size && used + slopes[end] <= b->mechanism->reaction_count;)
            used += slopes[end++];
        program part[2];
        LKS_TRY(build_columns(b, first, end, part, err));
        add_phase(setup, first == 0 ? DO_EXCHANGE : 0, 0, KIND_PRODUCT, part[0]);
        add_phase(setup, 0, 0, KIND_SUM, part[1]);
    }
    return LKS_OK;
}

/* With the pivots before the tail. */
static lks_status build_factor(builder *b, program *out, lks_error *err)
{
    const lks_lu_plan *plan = b->plan;
    const size_t head = plan->size - b->tail;
    lks_task *tasks = LKS_NEW(&b->scratch, lks_task, plan->lu_nonzeros);
    if (!tasks)
        return lks_no_memory(err);
    for (size_t row = 0; row < plan->size; row++) {
        tasks[plan->diagonal[row]].finish = row < head ? THEN_INVERT : 0;
        for (size_t lower = plan->row_start[row];
             lower < plan->diagonal[row] && plan->column[lower] < head; lower++) {
            const size_t pivot = plan->column[lower];
            tasks[lower].finish = THEN_SCALE;
            tasks[lower].extra = b->entry_slot[plan->diagonal[pivot]];
            for (size_t upper = plan->diagonal[pivot] + 1;
                 upper < plan->row_start[pivot + 1] && !b->failed; upper++)
                add_term(b, &tasks[lks_lu_entry(plan, row, plan->column[upper])],
                         b->entry_slot[lower], b->entry_slot[upper]);
        }
    }
    size_t count = 0;
    for (size_t entry = 0; entry < plan->lu_nonzeros; entry++) {
        tasks[entry].target = b->entry_slot[entry];
        tasks[entry].start = START_SLOT;
        if (tasks[entry].finish || tasks[entry].term_count)
            tasks[count++] = tasks[entry];
    }
    return schedule(b, KIND_ELIMINATION, &(lks_task_list){tasks, count}, 1, out, err);
}

/* The sweeps before and after the tail, or without one both in the first program. */
static lks_status build_solve(builder *b, program out[2], lks_error *err)
{
    const lks_lu_plan *plan = b->plan;
    const size_t head = plan->size - b->tail;
    lks_task *forward = LKS_NEW(&b->scratch, lks_task, plan->size);
    lks_task *backward = LKS_NEW(&b->scratch, lks_task, plan->size);
    if (!forward || !backward)
        return lks_no_memory(err);
    size_t count = 0;
    for (size_t row = 0; row < plan->size; row++) {
        lks_task *down = &forward[count];
        *down = (lks_task){.target = species_slot(plan->species[row]), .start = START_SLOT};
        for (size_t entry = plan->row_start[row];
             entry < plan->diagonal[row] && plan->column[entry] < head; entry++)
            add_term(b, down, b->entry_slot[entry],
                     species_slot(plan->species[plan->column[entry]]));
        count += down->term_count > 0;
    }
    for (size_t row = 0; row < head; row++) {
        lks_task *up = &backward[head - 1 - row];
        *up = (lks_task){.target = species_slot(plan->species[row]),
                         .start = START_SLOT,
                         .finish = THEN_SCALE,
                         .extra = b->entry_slot[plan->diagonal[row]]};
        for (size_t entry = plan->row_start[row + 1] - 1; entry > plan->diagonal[row]; entry--)
            add_term(b, up, b->entry_slot[entry], species_slot(plan->species[plan->column[entry]]));
    }
    const lks_task_list sweeps[] = {{forward, count}, {backward, head}};
    LKS_TRY(schedule(b, KIND_ELIMINATION, sweeps, b->tail ? 1 : 2, &out[0], err));
    return b->tail ? schedule(b, KIND_ELIMINATION, &sweeps[1], 1, &out[1], err) : LKS_OK;
}

static lks_status build_phases(builder *b, chemistry_setup *setup, lks_error *err)
{
    program tendency[2], factor, solve[2];
    LKS_TRY(build_jacobian(b, setup, err));
    LKS_TRY(build_factor(b, &factor, err));
    LKS_TRY(build_tendency(b, tendency, err));
    LKS_TRY(build_solve(b, solve, err));
    add_phase(setup, 0, 0, KIND_ELIMINATION, factor);
    for (size_t stage = 0; stage < b->method->stages; stage++) {
        const bool fresh = b->method->new_function[stage];
        if (fresh) { /* the first stage's state is still there from the Jacobian */
            add_phase(setup,
                      stage > 0 ? DO_KEEP_STAGE | DO_STAGE_STATE
                      : b->tail ? DO_FACTOR_TAIL
                                : 0,
                      stage, KIND_PRODUCT, tendency[0]);
            add_phase(setup, 0, stage, KIND_SUM, tendency[1]);
        }
        add_phase(setup, (fresh ? DO_KEEP_TENDENCY : DO_KEEP_STAGE) | DO_RIGHT_SIDE, stage,
                  KIND_ELIMINATION, solve[0]);
        if (b->tail)
            add_phase(setup, DO_SOLVE_TAIL, stage, KIND_ELIMINATION, solve[1]);
    }
    add_phase(setup, DO_KEEP_STAGE | DO_COMBINE, b->method->stages, KIND_SUM, (program){0});
    add_phase(setup, DO_STEER, 0, KIND_SUM, (program){0});
    return LKS_OK;
}

static lks_status build_all(builder *b, const lks_problem *problem, chemistry_setup *setup,
                            lks_error *err)
{
    const lks_lu_plan *plan = b->plan;
    b->entry_slot = LKS_NEW(&b->scratch, uint32_t, plan->lu_nonzeros);
    if (!b->entry_slot)
        return lks_no_memory(err);
    for (size_t row = 0; row < plan->size; row++)
        for (size_t entry = plan->row_start[row]; entry < plan->row_start[row + 1]; entry++)
            b->entry_slot[entry] = (uint32_t)lks_programs_entry_slot(problem, row, entry);
    coefficient_index(b, 0.0);
    return build_phases(b, setup, err);
}

/* Two neighbouring parts hold more slopes than there are reactions. */
_Static_assert(MAX_JACOBIAN_PARTS >= 2 * LKS_MAX_ORDER + 1, "room for the Jacobian's parts");

lks_status lks_programs_build(const lks_problem *problem, const lks_block_shape *shape,
                              lks_arena *arena, lks_programs *out, chemistry_setup *setup,
                              lks_error *err)
{
    setup->slots = (uint32_t)lks_programs_slots(problem);
    *out = (lks_programs){.streams = {.workers = shape->workers,
                                      .group = shape->group,
                                      .slots = setup->slots,
                                      .in_runs = shape->on_host,
                                      .index_bits = shape->index_bits,
                                      .arena = arena}};
    builder b = {.mechanism = problem->mechanism,
                 .plan = &problem->plan,
                 .method = problem->method,
                 .first_rate = SLOT_SPECIES + setup->species,
                 .tail = shape->tail,
                 .first_product = setup->slots - setup->reactions,
                 .out = out};
    const lks_status status = build_all(&b, problem, setup, err);
    lks_arena_free(&b.scratch);
    return status;
}
