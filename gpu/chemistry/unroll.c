#include "gpu/chemistry/unroll.h"

#include "gpu/chemistry/factors.h"
#include "gpu/chemistry/rounds.h"

#include <math.h>

enum { INVERSE_TERMS = 5 }; /* that cost as much as a division */

typedef struct {
    const lks_mechanism *mechanism;
    const lks_lu_plan *plan;
    size_t *start, *row, *diagonal; /* the entries of the LU factors, by columns */
    size_t *slot;                   /* of each entry on the chip */
    size_t *changes;                /* terms in the tendency of each row */
    /* The factorisation's statements, where each starts in its text, and each column's last. */
    lks_statement *statements;
    size_t statement_count, *offset, *finish;
    lks_text *out;
} writer;

static void transpose(const writer *w, size_t *filled)
{
    const lks_lu_plan *plan = w->plan;
    for (size_t entry = 0; entry < plan->lu_nonzeros; entry++)
        w->start[plan->column[entry] + 1]++;
    for (size_t column = 0; column < plan->size; column++)
        w->start[column + 1] += w->start[column];
    for (size_t row = 0; row < plan->size; row++)
        for (size_t by_row = plan->row_start[row]; by_row < plan->row_start[row + 1]; by_row++) {
            const size_t column = plan->column[by_row], entry = w->start[column] + filled[column]++;
            w->row[entry] = row;
            if (row == column)
                w->diagonal[column] = entry;
        }
}

/* In the order of the solve, so that one load brings two entries that are wanted together. */
static void place_entries(const writer *w)
{
    size_t next = 0;
    for (size_t column = 0; column < w->plan->size; column++)
        for (size_t lower = w->diagonal[column] + 1; lower < w->start[column + 1]; lower++)
            w->slot[lower] = next++;
    for (size_t column = w->plan->size; column-- > 0;) {
        w->slot[w->diagonal[column]] = next++;
        for (size_t upper = w->start[column]; upper < w->diagonal[column]; upper++)
            w->slot[upper] = next++;
    }
}

static void count_changes(const writer *w)
{
    for (size_t r = 0; r < w->mechanism->reaction_count; r++) {
        const lks_reaction *reaction = &w->mechanism->reactions[r];
        for (size_t i = 0; i < reaction->change_count; i++)
            if (reaction->changes[i].index < w->plan->size)
                w->changes[w->plan->row[reaction->changes[i].index]]++;
    }
}

static lks_status start_writer(writer *w, lks_arena *arena, lks_error *err)
{
    const size_t size = w->plan->size, entries = w->plan->lu_nonzeros;
    size_t statements = size + entries;
    for (size_t r = 0; r < w->mechanism->reaction_count; r++)
        statements += w->mechanism->reactions[r].reactant_count;
    size_t *filled = LKS_NEW(arena, size_t, size);
    w->start = LKS_NEW(arena, size_t, size + 1);
    w->row = LKS_NEW(arena, size_t, entries);
    w->diagonal = LKS_NEW(arena, size_t, size);
    w->slot = LKS_NEW(arena, size_t, entries);
    w->changes = LKS_NEW(arena, size_t, size);
    w->statements = LKS_NEW(arena, lks_statement, statements);
    w->offset = LKS_NEW(arena, size_t, statements + 1);
    w->finish = LKS_NEW(arena, size_t, size);
    if (!filled || !w->start || !w->row || !w->diagonal || !w->slot || !w->changes ||
        !w->statements || !w->offset || !w->finish)
        return lks_no_memory(err);
    transpose(w, filled);
    place_entries(w);
    count_changes(w);
    return LKS_OK;
}

/* The rate constant times its variable reactants, less one of `omitted`. */
static void write_product(const writer *w, size_t r, size_t omitted)
{
    const lks_reaction *reaction = &w->mechanism->reactions[r];
    lks_text_printf(w->out, " \\\n p = RATE(%zu);", r);
    for (size_t n = 0, i = 0; lks_nth_factor(reaction, w->plan->size, omitted, n, &i); n++)
        lks_text_printf(w->out, " p = TIMES(p, STATE(%zu));", i);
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

/* The tendencies of the species in the matrix's rows [first, end). */
static void write_tendencies(const writer *w, size_t first, size_t end)
{
    for (size_t r = 0; r < w->mechanism->reaction_count; r++) {
        const lks_reaction *reaction = &w->mechanism->reactions[r];
        size_t terms = 0;
        for (size_t i = 0; i < reaction->change_count; i++) {
            const size_t species = reaction->changes[i].index;
            if (species >= w->plan->size || w->plan->row[species] < first ||
                w->plan->row[species] >= end)
                continue;
            if (terms++ == 0)
                write_product(w, r, SIZE_MAX);
            write_term(w, species, '+', reaction->changes[i].coefficient);
        }
    }
}

/* The row before which half of the tendency's terms lie. */
static size_t middle_row(const writer *w)
{
    size_t all = 0, row = 0;
    for (size_t i = 0; i < w->plan->size; i++)
        all += w->changes[i];
    for (size_t terms = 0; 2 * terms < all; row++)
        terms += w->changes[row];
    return row;
}

/* Two workers fetch code nearly as fast as more would, and repeat fewer products. */
static void write_divided_tendency(const writer *w)
{
    const size_t cuts[] = {0, middle_row(w), w->plan->size};
    for (size_t half = 0; half < 2; half++) {
        lks_text_printf(w->out, " \\\n case %zu:", LKS_DIVIDED_WORKERS - 1 - half);
        write_tendencies(w, cuts[half], cuts[half + 1]);
        for (size_t row = cuts[half]; row < cuts[half + 1]; row++)
            lks_text_printf(w->out, " \\\n SAVED_TENDENCY(%zu) = x[%zu];", w->plan->species[row],
                            w->plan->species[row]);
        lks_text_puts(w->out, " break;");
    }
}

static void end_statement(writer *w, lks_statement statement)
{
    w->statements[w->statement_count++] = statement;
    w->offset[w->statement_count] = w->out->length;
}

static void write_slopes(writer *w, size_t species)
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
            end_statement(
                w, (lks_statement){.terms = 1 + reaction->change_count, .needs = LKS_NO_STATEMENT});
        }
    }
}

static void write_elimination(writer *w, size_t upper)
{
    const size_t k = w->row[upper], first = w->diagonal[k] + 1, end = w->start[k + 1];
    lks_text_printf(w->out, " \\\n ENTRY(%zu) = x[%zu];", w->slot[upper], k);
    for (size_t lower = first; lower < end; lower++)
        lks_text_printf(w->out, " x[%zu] -= ENTRY(%zu) * x[%zu];", w->row[lower], w->slot[lower],
                        k);
    end_statement(w, (lks_statement){.terms = 1 + end - first,
                                     .needs = first < end ? w->finish[k] : LKS_NO_STATEMENT});
}

/* A column of the matrix is built and factored in registers, so each entry is stored once. */
static void write_column(writer *w, size_t column)
{
    const size_t first = w->start[column], pivot = w->diagonal[column], end = w->start[column + 1];
    lks_text_puts(w->out, " \\\n FORGET_LOADS();");
    for (size_t entry = first; entry < end; entry++)
        lks_text_printf(w->out, " x[%zu] = %s;", w->row[entry], entry == pivot ? "shift" : "0.0");
    write_slopes(w, w->plan->species[column]);
    for (size_t upper = first; upper < pivot; upper++)
        write_elimination(w, upper);
    lks_text_printf(w->out, " \\\n ENTRY(%zu) = p = INVERSE(x[%zu]);", w->slot[pivot], column);
    for (size_t lower = pivot + 1; lower < end; lower++)
        lks_text_printf(w->out, " ENTRY(%zu) = x[%zu] * p;", w->slot[lower], w->row[lower]);
    w->finish[column] = w->statement_count;
    end_statement(w, (lks_statement){.terms = INVERSE_TERMS + (end - pivot) / 2,
                                     .needs = LKS_NO_STATEMENT,
                                     .ends_column = true});
}

static void write_factor(writer *w)
{
    for (size_t column = 0; column < w->plan->size; column++)
        write_column(w, column);
}

static void write_share(const writer *w, const char *factor, size_t worker, size_t rounds)
{
    lks_text_printf(w->out, " \\\n case %zu:", worker);
    for (size_t round = 0; round < rounds; round++) {
        if (round > 0)
            lks_text_printf(w->out, " \\\n NEXT_ROUND(%zu)", round * LKS_DIVIDED_WORKERS + worker);
        for (size_t at = 0; at < w->statement_count; at++)
            if (w->statements[at].worker == worker && w->statements[at].round == round)
                lks_text_append(w->out, factor + w->offset[at], w->offset[at + 1] - w->offset[at]);
    }
    lks_text_puts(w->out, " break;");
}

static void write_divided_factor(writer *w)
{
    lks_text factor = {0}, *const out = w->out;
    w->out = &factor;
    write_factor(w);
    w->out = out;
    const size_t rounds = lks_deal_rounds(w->statements, w->statement_count);
    for (size_t worker = 0; worker < LKS_DIVIDED_WORKERS; worker++)
        write_share(w, lks_text_string(&factor), worker, rounds);
    lks_text_printf(out, "\n#define ROUNDS %zu\n#define PIVOTS", rounds);
    for (size_t column = 0; column < w->plan->size; column++)
        lks_text_printf(out, " PIVOT(%zu)", w->slot[w->diagonal[column]]);
    out->failed |= factor.failed;
    lks_text_free(&factor);
}

static void write_updates(const writer *w, size_t column, size_t first, size_t end)
{
    for (size_t entry = first; entry < end; entry++)
        lks_text_printf(w->out, " x[%zu] -= ENTRY(%zu) * x[%zu];", w->plan->species[w->row[entry]],
                        w->slot[entry], w->plan->species[column]);
}

/* By columns, so that neighbouring statements do not wait for each other. */
static void write_solve(const writer *w)
{
    for (size_t column = 0; column < w->plan->size; column++) {
        lks_text_puts(w->out, " \\\n");
        write_updates(w, column, w->diagonal[column] + 1, w->start[column + 1]);
    }
    for (size_t column = w->plan->size; column-- > 0;) {
        lks_text_printf(w->out, " \\\n x[%zu] *= ENTRY(%zu);", w->plan->species[column],
                        w->slot[w->diagonal[column]]);
        write_updates(w, column, w->start[column], w->diagonal[column]);
    }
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
                    "#define FRESH %u\n",
                    problem->plan.size, problem->mechanism->reaction_count,
                    problem->plan.lu_nonzeros, fresh);
}

lks_status lks_unroll(const lks_problem *problem, bool divided, lks_text *out, lks_error *err)
{
    lks_arena arena = {0};
    writer w = {.mechanism = problem->mechanism, .plan = &problem->plan, .out = out};
    const lks_status status = start_writer(&w, &arena, err);
    if (status == LKS_OK) {
        write_sizes(problem, out);
        lks_text_puts(out, "#define FACTOR");
        (divided ? write_divided_factor : write_factor)(&w);
        lks_text_puts(out, "\n#define TENDENCY");
        if (divided)
            write_divided_tendency(&w);
        else
            write_tendencies(&w, 0, w.plan->size);
        lks_text_puts(out, "\n#define SOLVE");
        write_solve(&w);
        lks_text_puts(out, "\n");
    }
    lks_arena_free(&arena);
    return status == LKS_OK && out->failed ? lks_no_memory(err) : status;
}
