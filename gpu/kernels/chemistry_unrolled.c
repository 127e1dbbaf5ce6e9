/* The chemistry port for mechanisms whose whole step fits a GPU's instruction cache: one thread
 * for each cell, with the matrix on the chip and the vector at hand in registers. */
#define VECTOR SPECIES
#include "gpu/kernels/chemistry_statements.h"

#ifndef FACTOR /* for tools that read this source on its own */
#define FACTOR p = RATE(0), ENTRY(0) = INVERSE(x[0] = shift + p);
#define TENDENCY p = RATE(0), x[0] += p;
#endif

#if defined(__CUDACC__)
/* A team is the threads of a warp. */
#define RANK (THREAD_INDEX % 32u)
#define TEAM (THREAD_INDEX < LANES / 32u * 32u ? 32u : LANES % 32u)
#define TEAM_MASK (~0u >> (32u - TEAM))
#define VOTE(condition) __ballot_sync(TEAM_MASK, condition)
#define FIRST_VOTER(votes) ((lks_u32)__ffs((int)(votes)) - 1u)
#define VALUE_OF(rank, value) __shfl_sync(TEAM_MASK, value, (int)(rank))
#define TEAM_BARRIER() __syncwarp(TEAM_MASK)
#define RARELY static __device__ __noinline__
#else
#define RANK 0u
#define TEAM 1u
#define VOTE(condition) ((lks_u32)(condition))
#define FIRST_VOTER(votes) 0u
#define VALUE_OF(rank, value) (value)
#define TEAM_BARRIER() ((void)0)
#define RARELY static __attribute__((noinline))
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared. */
#define FOR_EACH_SPECIES(i) for (lks_u32 i = 0; (i) < SPECIES; (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Returns whether a pivot was in doubt. */
FUNCTION bool factor_hopefully(SHARED double *work, GLOBAL const double *kept, double shift)
{
    double x[SPECIES] = {0}, p = 0;
    bool doubt = false;
#define INVERSE(pivot) hopeful_inverse(pivot, &doubt)
    FACTOR
#undef INVERSE
    return doubt;
}

FUNCTION double checked_inverse(double pivot, bool *singular)
{
    const double inverse = 1.0 / pivot;
    *singular |= is_infinite(inverse);
    return inverse;
}

/* Returns whether the matrix is singular. */
RARELY bool factor_carefully(SHARED double *work, GLOBAL const double *kept, double shift)
{
    double x[SPECIES] = {0}, p = 0;
    bool singular = false;
#define INVERSE(pivot) checked_inverse(pivot, &singular)
    FACTOR
#undef INVERSE
    return singular;
}

FUNCTION void add_stages(double *x, GLOBAL const double *kept, GLOBAL const double *weights,
                         double scale, lks_u32 count)
{
    ROLLED for (lks_u32 j = 0; j < count; j++, kept += SPECIES * PITCH)
    {
        const double weight = weights[j] * scale;
        UNROLL FOR_EACH_SPECIES (i) x[i] += weight * STAGE(0, i);
    }
}

FUNCTION void find_tendency(GLOBAL const chemistry_setup *setup, SHARED double *work,
                            GLOBAL const double *kept, lks_u32 stage, double *x)
{
    double p = 0;
    if (stage > 0) { /* the first stage's state is still there from the Jacobian */
        UNROLL FOR_EACH_SPECIES (i) x[i] = START(i);
        add_stages(x, kept, setup->a[stage], 1.0, stage);
        UNROLL FOR_EACH_SPECIES (i) STATE(i) = x[i];
    }
    FORGET_LOADS();
    UNROLL FOR_EACH_SPECIES (i) x[i] = 0.0;
    TENDENCY
}

/* Leaves the last stage in the matrix's place. */
FUNCTION void take_stages(GLOBAL const chemistry_setup *setup, SHARED double *work,
                          GLOBAL double *kept, double inverse_step)
{
    double x[SPECIES] = {0};
    ROLLED for (lks_u32 stage = 0;; stage++)
    {
        FORGET_LOADS();
        if (FRESH >> stage & 1) {
            find_tendency(setup, work, kept, stage, x);
            if (stage + 1 < STAGES && !(FRESH >> (stage + 1) & 1)) {
                UNROLL FOR_EACH_SPECIES (i) SAVED_TENDENCY(i) = x[i];
            }
        } else if (FRESH + 1 != 1 << STAGES) {
            UNROLL FOR_EACH_SPECIES (i) x[i] = SAVED_TENDENCY(i);
        }
        add_stages(x, kept, setup->c[stage], inverse_step, stage);
        SOLVE
        if (stage + 1 == STAGES)
            break;
        GLOBAL double *k = &STAGE((size_t)stage, 0);
        UNROLL FOR_EACH_SPECIES (i) k[i * PITCH] = x[i];
    }
    UNROLL FOR_EACH_SPECIES (i) ENTRY(i) = x[i];
    FORGET_LOADS();
}

/* Leaves the species' new value in the state, and gives its error and its tolerance. */
FUNCTION double combine_stages(GLOBAL const chemistry_setup *setup, GLOBAL const double *tolerances,
                               SHARED double *work, GLOBAL const double *kept, size_t i,
                               double *tolerance)
{
    const double y = START(i);
    double y_new = y, error = 0.0;
    UNROLL for (lks_u32 j = 0; j < STAGES; j++)
    {
        const double k = j + 1 < STAGES ? STAGE(j, i) : ENTRY(i);
        y_new += setup->m[j] * k;
        error += setup->e[j] * k;
    }
    STATE(i) = y_new;
    *tolerance = tolerance_of(tolerances, i, y, y_new);
    return error;
}

FUNCTION double sum_of_squares(GLOBAL const chemistry_setup *setup, GLOBAL const double *tolerances,
                               SHARED double *work, GLOBAL const double *kept)
{
    double squares = 0.0, tolerance = 0.0;
    bool doubt = false;
    BY_DOZENS FOR_EACH_SPECIES (i)
    {
        const double error = combine_stages(setup, tolerances, work, kept, i, &tolerance);
        const double scaled = scale_hopefully(error, tolerance, &doubt);
        squares += scaled * scaled;
    }
    if (!doubt)
        return squares;
    squares = 0.0;
    ROLLED FOR_EACH_SPECIES (i)
    {
        const double error = combine_stages(setup, tolerances, work, kept, i, &tolerance);
        const double scaled = error / tolerance;
        squares += scaled * scaled;
    }
    return squares;
}

/* The state and the start of the step are the same before it, and again after it. */
FUNCTION void attempt_step(GLOBAL const chemistry_setup *setup, GLOBAL const double *tolerances,
                           SHARED double *work, GLOBAL double *kept, lane_state *lane)
{
    const double shift = 1.0 / (lane->h * setup->gamma);
    const bool singular =
        factor_hopefully(work, kept, shift) && factor_carefully(work, kept, shift);
    take_stages(setup, work, kept, 1.0 / lane->h);
    const double squares = sum_of_squares(setup, tolerances, work, kept);
    judge_attempt(setup, lane, lks_sqrt(squares / setup->norm_count), singular);
    if (lane->keep_step && setup->clip_negative) {
        ROLLED FOR_EACH_SPECIES (i) STATE(i) = lks_max(STATE(i), 0.0);
    }
    if (lane->keep_step) {
        BY_DOZENS FOR_EACH_SPECIES (i) START(i) = STATE(i);
    } else {
        BY_DOZENS FOR_EACH_SPECIES (i) STATE(i) = START(i);
    }
}

/* The rate constants and the start of the step are neighbours in `kept`. */
FUNCTION void load_cell(SHARED double *work, GLOBAL double *kept, GLOBAL const double *source,
                        GLOBAL const double *rates, size_t cells)
{
    enum { IN_FLIGHT = 4, ROWS = REACTIONS + SPECIES };
    ROLLED for (lks_u32 first = RANK; first < ROWS; first += IN_FLIGHT * TEAM)
    {
        double values[IN_FLIGHT] = {0};
        UNROLL for (lks_u32 n = 0, row = first; n < IN_FLIGHT; n++, row += TEAM)
        {
            if (row < ROWS)
                values[n] =
                    *(row < REACTIONS ? rates + row * cells : source + (row - REACTIONS) * cells);
        }
        UNROLL for (lks_u32 n = 0, row = first; n < IN_FLIGHT; n++, row += TEAM)
        {
            if (row < ROWS)
                RATE(row) = values[n];
            if (row < ROWS && row >= REACTIONS)
                STATE(row - REACTIONS) = values[n];
        }
    }
}

/* The whole team moves each lane's cells, or it would wait for one thread's trips to memory. */
FUNCTION void exchange_cells(SHARED double *team_work, GLOBAL double *team_kept, lane_state *lane,
                             GLOBAL const double *source, GLOBAL const double *rates,
                             GLOBAL double *advanced, size_t cells)
{
    TEAM_BARRIER();
    for (lks_u32 votes = VOTE(lane->load_cell || lane->store_cell != NO_CELL); votes;
         votes &= votes - 1) {
        const lks_u32 rank = FIRST_VOTER(votes);
        const lks_i32 done = VALUE_OF(rank, lane->store_cell);
        const lks_i32 next = VALUE_OF(rank, lane->load_cell ? lane->cell : NO_CELL);
        SHARED double *work = team_work + (size_t)rank * PAIR;
        ROLLED for (lks_u32 i = RANK; i < SPECIES && done != NO_CELL; i += TEAM)
            advanced[i * cells + (size_t)done] = STATE(i);
        TEAM_BARRIER();
        if (next != NO_CELL)
            load_cell(work, team_kept + rank, source + next, rates + next, cells);
    }
    TEAM_BARRIER();
    clear_orders(lane);
}

KERNEL_WITH(chemistry_solve, LANES, BLOCKS_PER_UNIT)
(KERNEL_CONTEXT GLOBAL const chemistry_setup *RESTRICT setup,
 GLOBAL const double *RESTRICT tolerances, GLOBAL const double *RESTRICT source,
 GLOBAL const double *RESTRICT rates, GLOBAL double *scratch, GLOBAL double *RESTRICT advanced,
 GLOBAL lks_i32 *counts, GLOBAL lks_u32 *queue)
{
#if !defined(__CUDACC__)
    SHARED_ARRAY double on_chip[SLOTS * LANES];
#endif
    OPEN_QUEUE();
    SHARED double *work = LANE_ON_CHIP(THREAD_INDEX);
    GLOBAL double *kept = scratch + (size_t)BLOCK_INDEX * KEPT_ROWS * PITCH + THREAD_INDEX;
    lane_state lane = start_lane(setup, counts, OWN_QUEUE);
    for (;;) {
        exchange_cells(work - (size_t)RANK * PAIR, kept - RANK, &lane, source, rates, advanced,
                       setup->cells);
        if (!VOTE(lane.cell != NO_CELL))
            return;
        if (is_attempting(&lane))
            attempt_step(setup, tolerances, work, kept, &lane);
        move_on(setup, &lane, counts, OWN_QUEUE);
    }
}
