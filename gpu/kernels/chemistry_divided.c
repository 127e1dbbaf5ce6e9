/* The chemistry port for unrolled mechanisms that outgrow a GPU's instruction cache. One warp
 * would wait for every line of its code, so a step is divided among WORKERS warps, each with code
 * of its own and a lane for each cell.
 *
 * All workers share the factorisation, and two the tendency. The first solves and steers, while
 * each of the others owns OWNED neighbouring species of the vectors. FACTOR and TENDENCY are the
 * cases of a switch on the worker. */
#define VECTOR ((WORKERS - 1) * OWNED)
#include "gpu/kernels/chemistry_statements.h"

#ifndef FACTOR /* for tools that read this source on its own */
enum { ROUNDS = 1 };
#define FACTOR                                                                                     \
    case 0:                                                                                        \
        p = RATE(0), ENTRY(0) = INVERSE(x[0] = shift + p);                                         \
        break;
#define TENDENCY                                                                                   \
    case 0:                                                                                        \
        p = RATE(0), SAVED_TENDENCY(0) = x[0] + p * STATE(0);                                      \
        break;
#define PIVOTS PIVOT(0)
#endif

#if defined(__CUDACC__)
enum { ROW = 32 }; /* threads of a worker */
/* Unlike __syncthreads(), it lets warps meet from different places in the code. */
#define MEET() __barrier_sync(0)
#define NEXT_ROUND(number) MEET();
#define WORKER (THREAD_INDEX / ROW)
#else
enum { ROW = LANES };
#define MEET() BARRIER()
#define NEXT_ROUND(number)                                                                         \
    break;                                                                                         \
    case number:

/* PoCL 3.1 optimises this kernel wrongly unless the worker's number is hidden from it. */
FUNCTION lks_u32 hidden(lks_u32 value)
{
    const volatile lks_u32 copy = value;
    return copy;
}
#define WORKER hidden(THREAD_INDEX / ROW)
#endif

#define IS_OWNER (WORKER > 0)
#define FIRST_OWNED ((size_t)(WORKER - 1) * OWNED)
#define INVERSE(pivot) (1.0 / (pivot))
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared. */
#define FOR_EACH_OWNED(n) UNROLL for (size_t n = 0; (n) < OWNED; (n)++)
/* NOLINTEND(bugprone-macro-parentheses) */
/* The last owners' vectors are filled up with species that stay at zero. */
#define IS_SPECIES(n) ((n) + (VECTOR - OWNED) < SPECIES || FIRST_OWNED + (n) < SPECIES)

FUNCTION void factor(SHARED double *work, GLOBAL const double *kept, double shift)
{
    double x[SPECIES] = {0}, p = 0;
#if defined(__CUDACC__)
    switch (WORKER) {
        FACTOR
    }
#else
    /* OpenCL's barriers have to be in common code, so each round is a case of its own. */
    for (lks_u32 round = 0; round < ROUNDS; round++) {
        switch (round * WORKERS + WORKER) {
            FACTOR
        }
        MEET();
    }
#endif
}

FUNCTION void save_tendency(SHARED const double *work, GLOBAL double *kept)
{
    double x[SPECIES] = {0}, p = 0;
    switch (WORKER) {
        TENDENCY
    }
}

FUNCTION void solve(SHARED double *work)
{
    double x[SPECIES] = {0};
    UNROLL for (size_t i = 0; i < SPECIES; i++) x[i] = STATE(i);
    SOLVE
    UNROLL for (size_t i = 0; i < SPECIES; i++) STATE(i) = x[i];
}

/* From here to take_stages, `work` and `kept` start at the worker's first species. */
FUNCTION void add_stages(double *sum, GLOBAL const double *kept, GLOBAL const double *weights,
                         double scale, lks_u32 count)
{
    ROLLED for (lks_u32 j = 0; j < count; j++, kept += (size_t)VECTOR * PITCH)
    {
        const double weight = weights[j] * scale;
        FOR_EACH_OWNED (n)
            sum[n] += weight * STAGE(0, n);
    }
}

FUNCTION void start_step(SHARED double *work, GLOBAL double *kept, const double *y)
{
    FOR_EACH_OWNED (n)
        STATE(n) = START(n) = y[n];
}

FUNCTION void set_right_side(GLOBAL const chemistry_setup *setup, SHARED double *work,
                             GLOBAL const double *kept, lks_u32 stage, double inverse_step)
{
    double sum[OWNED] = {0};
    FOR_EACH_OWNED (n)
        sum[n] = SAVED_TENDENCY(n);
    add_stages(sum, kept, setup->c[stage], inverse_step, stage);
    FOR_EACH_OWNED (n)
        STATE(n) = sum[n];
}

/* Keeps the stage that is being solved, and sets the next one's state or right-hand side. The
 * earlier stages are fetched before the solve is over. */
FUNCTION void pass_stage_on(GLOBAL const chemistry_setup *setup, SHARED double *work,
                            GLOBAL double *kept, lks_u32 stage, double inverse_step)
{
    const bool fresh = FRESH >> (stage + 1) & 1;
    GLOBAL const double *weights = fresh ? setup->a[stage + 1] : setup->c[stage + 1];
    GLOBAL const double *first = fresh ? &START(0) : &SAVED_TENDENCY(0);
    const double scale = fresh ? 1.0 : inverse_step, last_weight = weights[stage] * scale;
    double sum[OWNED] = {0}, k[OWNED] = {0};
    if (IS_OWNER) {
        FOR_EACH_OWNED (n)
            sum[n] = first[n * PITCH];
        add_stages(sum, kept, weights, scale, stage);
    }
    MEET();
    if (IS_OWNER) {
        FOR_EACH_OWNED (n)
            k[n] = STATE(n);
        FOR_EACH_OWNED (n)
            STATE(n) = sum[n] + last_weight * k[n];
        FOR_EACH_OWNED (n)
            STAGE((size_t)stage, n) = k[n];
    }
    MEET();
}

/* Waits for the last solve, and replaces it by each species' error, in tolerances. */
FUNCTION void combine_stages(GLOBAL const chemistry_setup *setup, GLOBAL const double *tolerances,
                             SHARED double *work, GLOBAL const double *kept, double *y,
                             double *y_new)
{
    double error[OWNED] = {0}, tolerance[OWNED] = {0};
    FOR_EACH_OWNED (n)
        y_new[n] = y[n] = 0.0;
    if (IS_OWNER) {
        FOR_EACH_OWNED (n)
            y_new[n] = y[n] = START(n);
        add_stages(y_new, kept, setup->m, 1.0, STAGES - 1);
        add_stages(error, kept, setup->e, 1.0, STAGES - 1);
    }
    MEET();
    if (IS_OWNER) {
        bool doubt = false;
        FOR_EACH_OWNED (n) {
            y_new[n] += setup->m[STAGES - 1] * STATE(n);
            error[n] += setup->e[STAGES - 1] * STATE(n);
            tolerance[n] =
                IS_SPECIES(n) ? tolerance_of(tolerances + 2 * FIRST_OWNED, n, y[n], y_new[n]) : 1.0;
        }
        FOR_EACH_OWNED (n)
            STATE(n) = scale_hopefully(error[n], tolerance[n], &doubt);
        if (doubt) {
            FOR_EACH_OWNED (n)
                STATE(n) = error[n] / tolerance[n];
        }
    }
    MEET();
}

/* Returns while the last stage is being solved. */
FUNCTION void take_stages(GLOBAL const chemistry_setup *setup, SHARED double *work,
                          GLOBAL double *kept, size_t first, double inverse_step)
{
    ROLLED for (lks_u32 stage = 0;; stage++)
    {
        if (FRESH >> stage & 1) {
            save_tendency(work, kept);
            MEET();
            if (IS_OWNER)
                set_right_side(setup, work + first * LANES, &RATE(first), stage, inverse_step);
            MEET();
        }
        if (WORKER == 0)
            solve(work);
        if (stage + 1 == STAGES)
            return;
        pass_stage_on(setup, work + first * LANES, &RATE(first), stage, inverse_step);
    }
}

FUNCTION bool is_singular(SHARED const double *work)
{
#define PIVOT(entry) | is_infinite(ENTRY(entry))
    return false PIVOTS;
#undef PIVOT
}

FUNCTION void steer_lane(GLOBAL const chemistry_setup *setup, SHARED const double *work,
                         SHARED lane_state *lane, GLOBAL lks_i32 *counts, QUEUE *queue)
{
    double squares = 0.0;
    BY_DOZENS for (size_t i = 0; i < SPECIES; i++) squares += STATE(i) * STATE(i);
    lane_state state = *lane;
    clear_orders(&state);
    if (is_attempting(&state)) {
        const double error = lks_sqrt(squares / setup->norm_count);
        /* A pivot without an inverse always spoils the error, so it is sought only then. */
        judge_attempt(setup, &state, error, !lks_is_finite(error) && is_singular(work));
    }
    move_on(setup, &state, counts, queue);
    *lane = state;
}

/* Each worker fetches its share at once, so that the block waits for one trip to memory. */
FUNCTION void load_rates(GLOBAL double *kept, GLOBAL const double *rates, size_t cells)
{
    enum { SHARE = (REACTIONS + WORKERS - 1) / WORKERS };
    double values[SHARE] = {0};
    rates += WORKER * cells;
    kept += (size_t)WORKER * PITCH;
    UNROLL for (size_t n = 0; n < SHARE; n++, rates += WORKERS * cells)
    {
        if (n + 1 < SHARE || WORKER + n * WORKERS < REACTIONS)
            values[n] = *rates;
    }
    UNROLL for (size_t n = 0; n < SHARE; n++)
    {
        if (n + 1 < SHARE || WORKER + n * WORKERS < REACTIONS)
            RATE(n * WORKERS) = values[n];
    }
}

FUNCTION void exchange_species(SHARED const lane_state *lane, double *y,
                               GLOBAL const double *source, GLOBAL double *advanced, size_t cells)
{
    if (lane->store_cell != NO_CELL) {
        GLOBAL double *to = advanced + FIRST_OWNED * cells + lane->store_cell;
        FOR_EACH_OWNED (n) {
            if (IS_SPECIES(n))
                to[n * cells] = y[n];
        }
    }
    if (lane->load_cell) {
        GLOBAL const double *from = source + FIRST_OWNED * cells + lane->cell;
        FOR_EACH_OWNED (n)
            y[n] = IS_SPECIES(n) ? from[n * cells] : 0.0;
    }
}

/* Returns whether the block still has a cell. */
FUNCTION bool meet_while_busy(SHARED const lane_state *states)
{
#if defined(__CUDACC__)
    return __syncthreads_or(states[THREAD_INDEX % ROW].cell != NO_CELL);
#else
    MEET();
    return any_cell_left(states, LANES);
#endif
}

KERNEL_WITH(chemistry_solve, ROW *WORKERS, BLOCKS_PER_UNIT)
(KERNEL_CONTEXT GLOBAL const chemistry_setup *RESTRICT setup,
 GLOBAL const double *RESTRICT tolerances, GLOBAL const double *RESTRICT source,
 GLOBAL const double *RESTRICT rates, GLOBAL double *scratch, GLOBAL double *RESTRICT advanced,
 GLOBAL lks_i32 *counts, GLOBAL lks_u32 *queue)
{
    SHARED_ARRAY lane_state states[LANES];
#if defined(__CUDACC__)
    if (THREAD_INDEX % ROW >= LANES) /* barriers do not wait for threads that have ended */
        return;
#else
    SHARED_ARRAY double on_chip[SLOTS * LANES];
#endif
    OPEN_QUEUE();
    SHARED lane_state *lane = &states[THREAD_INDEX % ROW];
    SHARED double *work = LANE_ON_CHIP(THREAD_INDEX % ROW);
    GLOBAL double *kept = scratch + (size_t)BLOCK_INDEX * KEPT_ROWS * PITCH + THREAD_INDEX % ROW;
    const size_t first = IS_OWNER ? FIRST_OWNED : 0;
    double y[OWNED] = {0}, y_new[OWNED] = {0};
    /* A lane without a cell rides along. */
    ROLLED for (size_t row = WORKER; row < KEPT_ROWS; row += WORKERS) RATE(row) = 0.0;
    if (WORKER == 0)
        *lane = start_lane(setup, counts, OWN_QUEUE);
    MEET();
    for (;;) {
        if (IS_OWNER)
            exchange_species(lane, y, source, advanced, setup->cells);
        if (lane->load_cell)
            load_rates(kept, rates + lane->cell, setup->cells);
        if (IS_OWNER)
            start_step(work + first * LANES, &RATE(first), y);
        const double shift = 1.0 / (lane->h * setup->gamma), inverse_step = 1.0 / lane->h;
        if (!meet_while_busy(states))
            return;
        factor(work, kept, shift);
        take_stages(setup, work, kept, first, inverse_step);
        combine_stages(setup, tolerances, work + first * LANES, &RATE(first), y, y_new);
        if (WORKER == 0)
            steer_lane(setup, work, lane, counts, OWN_QUEUE);
        MEET();
        if (setup->clip_negative) {
            FORGET_LOADS(); /* keeps this a branch */
            FOR_EACH_OWNED (n)
                y_new[n] = lks_max(y_new[n], 0.0);
        }
        if (lane->keep_step) {
            FOR_EACH_OWNED (n)
                y[n] = y_new[n];
        }
    }
}
