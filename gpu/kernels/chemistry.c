/* The chemistry port: a Rosenbrock solver that keeps each cell's matrix on the chip and shares it
 * among threads. docs/architecture.md explains the design. */
#include "gpu/kernels/chemistry_control.h"
#include "gpu/kernels/chemistry_programs.h"
#include "gpu/kernels/chemistry_rates.h"
#include "gpu/kernels/chemistry_runs.h"
#include "gpu/kernels/chemistry_tail.h"

/* A worker's own part of the state, the tendency (later the new state) and the stages. */
typedef struct {
#if ON_HOST
    lanes *y, *f, *k;
    lks_u32 stages; /* so far */
#else
    lanes y[OWNED], f[OWNED], k[STAGES * OWNED];
#endif
} owned_vectors;

/* start + sum over the first `count` stages of scale * weight * k, for the n-th owned species */
FUNCTION lanes add_stages(GLOBAL const chemistry_setup *setup, const owned_vectors *own, lks_u32 n,
                          lanes start, GLOBAL const double *weights, lanes scale, lks_u32 count)
{
    UNROLL for (lks_u32 j = 0; j < STAGES; j++)
    {
        if (j < count)
            start += (weights[j] * scale) * own->k[j * OWNED + n];
    }
    return start;
}

/* The species' slots hold in turn a stage's state, its tendency, its right-hand side and its k. */
FUNCTION void prepare_stage(GLOBAL const chemistry_setup *setup, WORKSPACE lanes *work,
                            owned_vectors *own, lks_u32 actions, lks_u32 stage)
{
    const lks_u32 species = SPECIES, known = stage < KEPT_STAGES ? stage : KEPT_STAGES;
    UNROLL for (lks_u32 j = 0; j < KEPT_STAGES; j++)
    {
        if (actions & DO_KEEP_STAGE && j + 1 == stage) {
            FOR_EACH_OWNED (n, i)
                own->k[j * OWNED + n] = SLOT(SLOT_SPECIES + i);
        }
    }
    if (actions & DO_STAGE_STATE) {
        FOR_EACH_OWNED (n, i)
            SLOT(SLOT_SPECIES + i) =
                add_stages(setup, own, n, own->y[n], setup->a[stage], in_all_lanes(1.0), known);
    }
    if (actions & DO_KEEP_TENDENCY) {
        FOR_EACH_OWNED (n, i)
            own->f[n] = SLOT(SLOT_SPECIES + i);
    }
    if (actions & DO_RIGHT_SIDE) {
        const lanes inverse_step = SLOT(SLOT_INVERSE_STEP);
        FOR_EACH_OWNED (n, i)
            SLOT(SLOT_SPECIES + i) =
                add_stages(setup, own, n, own->f[n], setup->c[stage], inverse_step, known);
    }
}

/* Leaves the new state in f, and each species' error, in tolerances, in its slot.
 * tolerances holds atol and rtol for each species in turn. */
FUNCTION void combine_stages(GLOBAL const chemistry_setup *setup, GLOBAL const double *tolerances,
                             WORKSPACE lanes *work, owned_vectors *own)
{
    const lks_u32 species = SPECIES;
    const lanes one = in_all_lanes(1.0);
    FOR_EACH_OWNED (n, i) {
        if (!ON_HOST)
            own->k[KEPT_STAGES * OWNED + n] = SLOT(SLOT_SPECIES + i);
        const lanes y = own->y[n], y_new = add_stages(setup, own, n, y, setup->m, one, STAGES);
        const lanes error = add_stages(setup, own, n, in_all_lanes(0.0), setup->e, one, STAGES);
        lanes size = y;
        AS_VECTOR
        FOR_EACH_LANE (lane)
            LANE(size, lane) = lks_max(lks_abs(LANE(y, lane)), lks_abs(LANE(y_new, lane)));
        own->f[n] = y_new;
        SLOT(SLOT_SPECIES + i) = error / (tolerances[2 * i] + tolerances[2 * i + 1] * size);
    }
}

#if ON_HOST
FUNCTION void act_at_stage(const chemistry_setup *setup, const double *tolerances, lanes *work,
                           owned_vectors own, lks_u32 actions, lks_u32 stage)
{
    own.stages = stage;
    prepare_stage(setup, work, &own, stage < MAX_STAGES ? actions : DO_KEEP_STAGE, stage);
    if (stage > 0 && actions & DO_COMBINE)
        combine_stages(setup, tolerances, work, &own);
}

/* A copy for each stage has its sums unrolled and its weights in registers. */
static __attribute__((noinline)) void act(const chemistry_setup *RESTRICT setup,
                                          const double *tolerances, lanes *work,
                                          const owned_vectors *own, const phase *now)
{
#define AT(stage)                                                                                  \
    case stage:                                                                                    \
        act_at_stage(setup, tolerances, work, *own, now->actions, stage);                          \
        break
    _Static_assert(MAX_STAGES == 6, "a case for each stage");
    switch (now->stage) {
        AT(0);
        AT(1);
        AT(2);
        AT(3);
        AT(4);
        AT(5);
    default:
        AT(6);
    }
#undef AT
}

FUNCTION void keep_steps(const chemistry_setup *setup, owned_vectors *own, const lane_state *states)
{
    typedef long long bits __attribute__((vector_size(sizeof(lanes))));
    bits keep = {0};
    FOR_EACH_LANE (lane)
        keep[lane] = states[lane].keep_step ? -1 : 0;
    for (size_t n = 0; n < SPECIES; n++)
        own->y[n] = (lanes)(((bits)own->f[n] & keep) | ((bits)own->y[n] & ~keep));
}
#endif

/* The matrix starts with its diagonal, which holds the pivots' inverses. */
FUNCTION bool is_singular(GLOBAL const chemistry_setup *setup, WORKSPACE const lanes *work,
                          lks_u32 lane __attribute__((unused)))
{
    bool singular = false;
    for (lks_u32 i = 0; i < SPECIES; i++) {
        const lanes inverse = SLOT(SLOT_SPECIES + SPECIES + setup->reactions + i);
        singular |= is_infinite(LANE(inverse, lane));
    }
    return singular;
}

FUNCTION void set_step(GLOBAL const chemistry_setup *setup, WORKSPACE lanes *work,
                       lks_u32 lane __attribute__((unused)), double h)
{
    LANE(SLOT(SLOT_SHIFT), lane) = 1.0 / (h * setup->gamma);
    LANE(SLOT(SLOT_INVERSE_STEP), lane) = 1.0 / h;
}

/* The first worker judges its cells' attempts and plans the next. */
FUNCTION void steer_lanes(GLOBAL const chemistry_setup *setup, WORKSPACE lanes *work,
                          SHARED lane_state *states, GLOBAL lks_i32 *counts, QUEUE *queue)
{
    lanes squares = in_all_lanes(0.0);
    for (lks_u32 i = 0; i < SPECIES; i++)
        squares += SLOT(SLOT_SPECIES + i) * SLOT(SLOT_SPECIES + i);
    FOR_EACH_LANE (lane) {
        lane_state state = states[lane];
        clear_orders(&state);
        if (is_attempting(&state)) {
            const double error = lks_sqrt(LANE(squares, lane) / setup->norm_count);
            /* A pivot without an inverse always spoils the error, so it is sought only then. */
            judge_attempt(setup, &state, error,
                          !lks_is_finite(error) && is_singular(setup, work, lane));
        }
        move_on(setup, &state, counts, queue);
        set_step(setup, work, lane, state.h);
        states[lane] = state;
    }
}

/* Every worker does for its own species what the first one decided. */
FUNCTION void exchange_cells(GLOBAL const chemistry_setup *setup, WORKSPACE lanes *work,
                             owned_vectors *own, SHARED const lane_state *states,
                             GLOBAL const double *source, GLOBAL const double *rates,
                             GLOBAL double *advanced)
{
    const lks_u32 species = SPECIES;
    const size_t cells = setup->cells;
#if ON_HOST
    keep_steps(setup, own, states);
#endif
    FOR_EACH_LANE (lane) {
        if (states[lane].keep_step) {
            const bool clip = setup->clip_negative;
#if ON_HOST
            if (clip) /* all else is done */
#endif
                FOR_EACH_OWNED (n, i)
                    LANE(own->y[n], lane) =
                        clip ? lks_max(LANE(own->f[n], lane), 0.0) : LANE(own->f[n], lane);
        }
        if (states[lane].store_cell != NO_CELL) {
            const size_t cell = (size_t)states[lane].store_cell;
            FOR_EACH_OWNED (n, i)
                advanced[i * cells + cell] = LANE(own->y[n], lane);
        }
        if (states[lane].load_cell) {
            const size_t cell = (size_t)states[lane].cell;
            FOR_EACH_OWNED (n, i)
                LANE(own->y[n], lane) = source[i * cells + cell];
            for (lks_u32 r = WORKER; r < setup->reactions; r += WORKERS)
                LANE(SLOT(SLOT_SPECIES + species + r), lane) = rates[r * cells + cell];
        }
    }
    FOR_EACH_OWNED (n, i)
        SLOT(SLOT_SPECIES + i) = own->y[n];
}

FUNCTION void start_block(GLOBAL const chemistry_setup *setup, WORKSPACE lanes *work,
                          owned_vectors *own, SHARED lane_state *states,
                          GLOBAL const lks_i32 *counts, QUEUE *queue)
{
    const lks_u32 species = SPECIES;
    for (lks_u32 r = WORKER; r < setup->reactions; r += WORKERS)
        SLOT(SLOT_SPECIES + species + r) = in_all_lanes(0.0);
    FOR_EACH_OWNED (n, i)
        own->y[n] = own->f[n] = in_all_lanes(0.0);
    if (WORKER != 0)
        return;
    SLOT(SLOT_ZERO) = in_all_lanes(0.0);
    SLOT(SLOT_ONE) = in_all_lanes(1.0);
    FOR_EACH_LANE (lane) {
        const lane_state state = start_lane(setup, counts, queue);
        set_step(setup, work, lane, state.h);
        states[lane] = state;
    }
}

KERNEL_WITH(chemistry_solve, LANES *WORKERS, BLOCKS_PER_UNIT)
(KERNEL_CONTEXT GLOBAL const chemistry_setup *RESTRICT setup,
 GLOBAL const double *RESTRICT tolerances, GLOBAL const double *RESTRICT source,
 GLOBAL const double *RESTRICT rates, GLOBAL lanes *scratch, GLOBAL double *advanced,
 GLOBAL lks_i32 *counts, GLOBAL lks_u32 *queue, GLOBAL const batch *RESTRICT operations,
 GLOBAL const lks_u32 *RESTRICT starts, GLOBAL const double *RESTRICT coefficients)
{
    SHARED_ARRAY lane_state states[LANES];
    /* No stage is read before it is written, but if they start undefined, ptxas 13.0 gives two of
     * them the same register. */
    owned_vectors own = {0};
#if ON_HOST
    const size_t vectors = setup->slots + (2 + setup->stages) * OWNED;
    lanes *work = scratch + BLOCK_INDEX * vectors * (HOST_LANES / LANES);
    own.y = work + setup->slots;
    own.f = own.y + OWNED;
    own.k = own.f + OWNED;
#elif !SHARED_SLOTS
    GLOBAL lanes *work = scratch + (size_t)BLOCK_INDEX * setup->slots * LANES + FIRST_LANE;
#elif defined(__CUDACC__)
    lanes *work = on_chip + FIRST_LANE;
#else
    SHARED_ARRAY lanes on_chip[SHARED_SLOTS * LANES];
    SHARED lanes *work = on_chip + FIRST_LANE;
#endif

    OPEN_QUEUE();
    start_block(setup, work, &own, states, counts, OWN_QUEUE);
    BARRIER();
    bool busy = true;
    lks_u32 number = 0;
    do {
        const phase now = setup->phases[number];
        number = number + 1 < setup->phase_count ? number + 1 : 0;
#if !ON_HOST
        stream from = {0};
        from.at = operations + starts[now.code.first_start + WORKER / GROUP] + WORKER % GROUP;
        from.next = *from.at;
#endif

        if (now.actions) { /* one test costs a GPU less than all of these */
            if (now.actions & DO_EXCHANGE) {
                exchange_cells(setup, work, &own, states, source, rates, advanced);
                busy = any_cell_left(states, LANES);
            }
#if ON_HOST
            act(setup, tolerances, work, &own, &now);
#else
            prepare_stage(setup, work, &own, now.actions, now.stage);
            if (now.actions & DO_COMBINE)
                combine_stages(setup, tolerances, work, &own);
#endif
            if (now.actions & DO_STEER && WORKER == 0)
                steer_lanes(setup, work, states, counts, OWN_QUEUE);
#if TAIL
            if (now.actions & DO_FACTOR_TAIL)
                factor_tail(work);
            if (now.actions & DO_SOLVE_TAIL && WORKER == 0)
                solve_tail(work);
#endif
        }

#if ON_HOST
        run_program(&now, operations, starts, coefficients, work);
#else
        /* Actions count as a level of their own, so that the program sees what they stored. */
        const lks_u32 idle = now.actions != 0, levels = now.code.levels + idle;
#if defined(__OPENCL_VERSION__)
        /* With more barriers than this one, PoCL takes minutes to compile. */
        run_levels((operation_kind)now.kind, idle, levels, &from, coefficients, work);
#else
        if (now.kind == KIND_ELIMINATION)
            run_levels(KIND_ELIMINATION, idle, levels, &from, coefficients, work);
        else if (now.kind == KIND_SUM)
            run_levels(KIND_SUM, idle, levels, &from, coefficients, work);
        else
            run_levels(KIND_PRODUCT, idle, levels, &from, coefficients, work);
#endif
#endif
    } while (busy);
}

#define PORT_KERNELS(X) X(chemistry_rates) X(chemistry_solve)
