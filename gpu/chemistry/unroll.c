#include "gpu/chemistry/unroll.h"

#include <math.h>

/* The LU factors by columns, which is also the order of their slots. */
typedef struct {
    const lks_mechanism *mechanism;
    const lks_lu_plan *plan;
    size_t *start, *row, *diagonal;
    lks_text *out;
} writer;

static lks_status transpose(writer *w, lks_arena *arena, lks_error *err)
{
    const lks_lu_plan *plan = w->plan;
    size_t *filled = LKS_NEW(arena, size_t, plan->size);
    w->start = LKS_NEW(arena, size_t, plan->size + 1);
    w->row = LKS_NEW(arena, size_t, plan->lu_nonzeros);
    w->diagonal = LKS_NEW(arena, size_t, plan->size);
    if (!filled || !w->start || !w->row || !w->diagonal)
        return lks_no_memory(err);
    for (size_t entry = 0; entry < plan->lu_nonzeros; entry++)
        w->start[plan->column[entry] + 1]++;
    for (size_t column = 0; column < plan->size; column++)
        w->start[column + 1] += w->start[column];
    for (size_t row = 0; row < plan->size; row++)
        for (size_t entry = plan->row_start[row]; entry < plan->row_start[row + 1]; entry++) {
            const size_t column = plan->column[entry], slot = w->start[column] + filled[column]++;
            w->row[slot] = row;
            if (row == column)
                w->diagonal[column] = slot;
        }
    return LKS_OK;
}

/* The rate constant times its variable reactants, less one of `omitted`. */
static void write_product(const writer *w, size_t r, size_t omitted)
{
    const lks_reaction *reaction = &w->mechanism->reactions[r];
    lks_text_printf(w->out, " \\\n p = RATE(%zu);", r);
    for (size_t j = 0; j < reaction->reactant_count; j++) {
        const lks_term *reactant = &reaction->reactants[j];
        const int factors = (int)reactant->coefficient - (reactant->index == omitted);
        for (int n = 0; n < factors && reactant->index < w->plan->size; n++)
            lks_text_printf(w->out, " p = TIMES(p, STATE(%zu));", reactant->index);
    }
}

/* The coefficient is exact, and has no point, which %a would take from a host model's locale. */
static void write_term(const writer *w, size_t target, char sign, double coefficient)
{
    int exponent = 0;
    const double significand = ldexp(frexp(fabs(coefficient), &exponent), 53);
    lks_text_printf(w->out, " x[%zu] %c= %s0x%llxp%d * p;", target, sign,
                    signbit(coefficient) ? "-" : "", (unsigned long long)significand,
                    exponent - 53);
}

static void write_tendency(const writer *w)
{
    lks_text_puts(w->out, "#define TENDENCY");
    for (size_t r = 0; r < w->mechanism->reaction_count; r++) {
        const lks_reaction *reaction = &w->mechanism->reactions[r];
        write_product(w, r, SIZE_MAX);
        for (size_t i = 0; i < reaction->change_count; i++) {
            const lks_term *change = &reaction->changes[i];
            if (change->index < w->plan->size)
                write_term(w, change->index, '+', change->coefficient);
        }
    }
    lks_text_puts(w->out, "\n");
}

static void write_slopes(const writer *w, size_t species)
{
    for (size_t r = 0; r < w->mechanism->reaction_count; r++) {
        const lks_reaction *reaction = &w->mechanism->reactions[r];
        for (size_t j = 0; j < reaction->reactant_count; j++) {
            if (reaction->reactants[j].index != species)
                continue;
            write_product(w, r, species);
            for (size_t i = 0; i < reaction->change_count; i++) {
                const lks_term *change = &reaction->changes[i];
                if (change->index < w->plan->size)
                    write_term(w, w->plan->row[change->index], '-',
                               change->coefficient * reaction->reactants[j].coefficient);
            }
        }
    }
}

/* A column of the matrix is built and factored in registers, so each entry is stored once. */
static void write_column(const writer *w, size_t column)
{
    const size_t first = w->start[column], pivot = w->diagonal[column], end = w->start[column + 1];
    lks_text_puts(w->out, " \\\n");
    for (size_t slot = first; slot < end; slot++)
        lks_text_printf(w->out, " x[%zu] = %s;", w->row[slot], slot == pivot ? "shift" : "0.0");
    write_slopes(w, w->plan->species[column]);
    for (size_t upper = first; upper < pivot; upper++) {
        const size_t k = w->row[upper];
        lks_text_printf(w->out, " \\\n PUT(%zu, x[%zu]);", upper, k);
        for (size_t lower = w->diagonal[k] + 1; lower < w->start[k + 1]; lower++)
            lks_text_printf(w->out, " x[%zu] -= ENTRY(%zu) * x[%zu];", w->row[lower], lower, k);
    }
    lks_text_printf(w->out, " \\\n p = INVERSE(x[%zu]); PUT(%zu, p);", column, pivot);
    for (size_t lower = pivot + 1; lower < end; lower++)
        lks_text_printf(w->out, " PUT(%zu, x[%zu] * p);", lower, w->row[lower]);
}

static void write_updates(const writer *w, size_t column, size_t first, size_t end)
{
    for (size_t slot = first; slot < end; slot++)
        lks_text_printf(w->out, " x[%zu] -= ENTRY(%zu) * x[%zu];", w->plan->species[w->row[slot]],
                        slot, w->plan->species[column]);
}

/* By columns, so that neighbouring statements do not wait for each other. */
static void write_solve(const writer *w)
{
    lks_text_puts(w->out, "#define SOLVE");
    for (size_t column = 0; column < w->plan->size; column++) {
        lks_text_puts(w->out, " \\\n");
        write_updates(w, column, w->diagonal[column] + 1, w->start[column + 1]);
    }
    for (size_t column = w->plan->size; column-- > 0;) {
        lks_text_printf(w->out, " \\\n x[%zu] *= ENTRY(%zu);", w->plan->species[column],
                        w->diagonal[column]);
        write_updates(w, column, w->start[column], w->diagonal[column]);
    }
    lks_text_puts(w->out, "\n");
}

size_t lks_unrolled_terms(const lks_problem *problem)
{
    const lks_lu_plan *plan = &problem->plan;
    size_t terms = plan->lu_nonzeros;
    for (size_t row = 0; row < plan->size; row++)
        for (size_t lower = plan->row_start[row]; lower < plan->diagonal[row]; lower++) {
            const size_t pivot = plan->column[lower];
            terms += plan->row_start[pivot + 1] - plan->diagonal[pivot];
        }
    for (size_t r = 0; r < problem->mechanism->reaction_count; r++) {
        const lks_reaction *reaction = &problem->mechanism->reactions[r];
        terms += (1 + reaction->reactant_count) * (1 + reaction->change_count);
    }
    return terms;
}

static void write_sizes(const lks_problem *problem, lks_text *out)
{
    unsigned fresh = 0;
    for (size_t stage = 0; stage < problem->method->stages; stage++)
        fresh |= (unsigned)problem->method->new_function[stage] << stage;
    lks_text_printf(out,
                    "#define SPECIES %zu\n#define REACTIONS %zu\n#define ENTRIES %zu\n"
                    "#define STAGES %zu\n#define FRESH %u\n",
                    problem->plan.size, problem->mechanism->reaction_count,
                    problem->plan.lu_nonzeros, problem->method->stages, fresh);
}

lks_status lks_unroll(const lks_problem *problem, lks_text *out, lks_error *err)
{
    lks_arena arena = {0};
    writer w = {.mechanism = problem->mechanism, .plan = &problem->plan, .out = out};
    const lks_status status = transpose(&w, &arena, err);
    if (status == LKS_OK) {
        write_sizes(problem, out);
        lks_text_puts(out, "#define FACTOR");
        for (size_t column = 0; column < w.plan->size; column++)
            write_column(&w, column);
        lks_text_puts(out, "\n");
        write_tendency(&w);
        write_solve(&w);
    }
    lks_arena_free(&arena);
    return status;
}
