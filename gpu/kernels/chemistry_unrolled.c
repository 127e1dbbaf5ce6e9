/* The chemistry port for mechanisms whose whole step fits a GPU's instruction cache: one thread
 * for each cell, with the matrix on the chip and the vector at hand in registers.
 *
 * The recipe defines the sizes below; FRESH, with a bit for each stage that takes a new tendency;
 * and the statements that gpu/chemistry/unroll.c writes. */
#include "gpu/kernels/chemistry_control.h"
#include "gpu/kernels/chemistry_rates.h"
#include "gpu/kernels/hopeful_math.h"

#ifndef FACTOR /* for tools that read this source on its own */
enum { LANES = 1, BLOCKS_PER_UNIT = 1, SPECIES = 1, REACTIONS = 1, ENTRIES = 1 };
enum { STAGES = 2, FRESH = 3 };
#define FACTOR p = RATE(0), PUT(0, INVERSE(x[0] = shift + p));
#define TENDENCY p = RATE(0), x[0] += p;
#define SOLVE x[0] *= ENTRY(0);
#endif

/* `work` is on the chip: the state at which the kinetics are wanted, and the LU factors. */
#define STATE(i) work[(i)*LANES]
#define PUT(entry, value) (work[(SPECIES + (entry)) * LANES] = (value))

/* `kept` is in main memory, but small enough to stay in its cache. */
enum { PITCH = (LANES + KEPT_ALIGNMENT - 1) / KEPT_ALIGNMENT * KEPT_ALIGNMENT };
enum { KEPT_ROWS = REACTIONS + (1 + STAGES) * SPECIES };
#define RATE(r) kept[(r)*PITCH]
#define START(i) RATE(REACTIONS + (i))
#define SAVED_TENDENCY(i) START(SPECIES + (i))
#define STAGE(j, i) START((2 + (j)) * SPECIES + (i))

#if defined(__CUDACC__)
extern __shared__ double on_chip[];

/* The compiler would keep every value that it has seen in a register, and then spill them. */
FUNCTION double load_again(const double *slot)
{
    double value = 0;
    asm volatile("ld.shared.f64 %0, [%1];"
                 : "=d"(value)
                 : "r"((lks_u32)__cvta_generic_to_shared(slot))
                 : "memory");
    return value;
}
#define ENTRY(entry) load_again(&work[(SPECIES + (entry)) * LANES])
#define FORGET_LOADS() asm volatile("" ::: "memory")
#define TIMES __dmul_rn /* never fused, so that fast has the bits of chemistry.c */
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
#define ENTRY(entry) work[(SPECIES + (entry)) * LANES]
#define FORGET_LOADS() ((void)0)
#define TIMES(a, b) ((a) * (b))
#define RANK 0u
#define TEAM 1u
#define VOTE(condition) ((lks_u32)(condition))
#define FIRST_VOTER(votes) 0u
#define VALUE_OF(rank, value) (value)
#define TEAM_BARRIER() ((void)0)
#define RARELY static __attribute__((noinline))
#endif

/* A loop is unrolled whole only where it names registers, since the code has to stay small. */
#if ON_HOST
#define ROLLED
#define BY_DOZENS
#else
#define ROLLED _Pragma("unroll 1")
#define BY_DOZENS _Pragma("unroll 12")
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
    *singular |= lks_abs(inverse) > 0x1.fffffffffffffp1023;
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
    UNROLL FOR_EACH_SPECIES (i) PUT(i, x[i]);
    FORGET_LOADS();
}

/* Leaves the species' new value in the state, and gives its error and its tolerance.
 * tolerances holds atol and rtol for each species in turn. */
FUNCTION double combine_stages(GLOBAL const chemistry_setup *setup, GLOBAL const double *tolerances,
                               SHARED double *work, GLOBAL const double *kept, size_t i,
                               double *tolerance)
{
    const double y = START(i);
    double y_new = y, error = 0.0;
    UNROLL for (lks_u32 j = 0; j < STAGES; j++)
    {
        const double k = j + 1 < STAGES ? STAGE(j, i) : STATE(SPECIES + i);
        y_new += setup->m[j] * k;
        error += setup->e[j] * k;
    }
    STATE(i) = y_new;
    *tolerance = tolerances[2 * i] + tolerances[2 * i + 1] * lks_max(lks_abs(y), lks_abs(y_new));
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
        /* A species that is left out of the norm has an infinite tolerance. */
        const bool left_out = tolerance > 0x1.fffffffffffffp1023;
        const double scaled =
            hopeful_quotient(left_out ? 0.0 * error : error, left_out ? 1.0 : tolerance, &doubt);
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
    lane->keep_step = false;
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
        SHARED double *work = team_work + rank;
        ROLLED for (lks_u32 i = RANK; i < SPECIES && done != NO_CELL; i += TEAM)
            advanced[i * cells + (size_t)done] = STATE(i);
        TEAM_BARRIER();
        if (next != NO_CELL)
            load_cell(work, team_kept + rank, source + next, rates + next, cells);
    }
    TEAM_BARRIER();
    lane->load_cell = false;
    lane->store_cell = NO_CELL;
}

KERNEL_WITH(chemistry_solve, LANES, BLOCKS_PER_UNIT)
(KERNEL_CONTEXT GLOBAL const chemistry_setup *RESTRICT setup,
 GLOBAL const double *RESTRICT tolerances, GLOBAL const double *RESTRICT source,
 GLOBAL const double *RESTRICT rates, GLOBAL double *scratch, GLOBAL double *RESTRICT advanced,
 GLOBAL lks_i32 *counts, GLOBAL lks_u32 *queue)
{
#if !defined(__CUDACC__)
    SHARED_ARRAY double on_chip[(SPECIES + ENTRIES) * LANES];
#endif
#if ON_HOST
    ticket_book tickets = {0};
    tickets.shared = queue;
#endif
    SHARED double *work = on_chip + THREAD_INDEX;
    GLOBAL double *kept = scratch + (size_t)BLOCK_INDEX * KEPT_ROWS * PITCH + THREAD_INDEX;
    lane_state lane = {0};
    lane.store_cell = NO_CELL;
    admit_cell(setup, &lane, counts, OWN_QUEUE);
    for (;;) {
        exchange_cells(work - RANK, kept - RANK, &lane, source, rates, advanced, setup->cells);
        if (!VOTE(lane.cell != NO_CELL))
            return;
        if (lane.cell != NO_CELL && lane.status == CELL_UNFINISHED) {
            attempt_step(setup, tolerances, work, kept, &lane);
            if (lane.status == CELL_UNFINISHED)
                plan_attempt(setup, &lane);
        }
        if (lane.cell != NO_CELL && lane.status != CELL_UNFINISHED) {
            retire_cell(setup, &lane, counts);
            admit_cell(setup, &lane, counts, OWN_QUEUE);
        }
    }
}
