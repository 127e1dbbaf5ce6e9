/* Runs the programs into which gpu/chemistry/ turns a mechanism's kinetics and linear algebra. */
#ifndef LKS_GPU_KERNELS_CHEMISTRY_PROGRAMS_H
#define LKS_GPU_KERNELS_CHEMISTRY_PROGRAMS_H

#include "gpu/kernels/chemistry_lanes.h"

typedef struct {
    lks_u32 words[OPERATION_FIELDS * INDEX_BITS / 32];
} operation;

typedef struct __attribute__((aligned(16))) {
    operation ops[BATCH];
} batch;

#if INDEX_BITS == 16
#define FIELD(op, n) ((op).words[(n) / 2] >> (n) % 2 * 16 & 0xffffu)
#else
#define FIELD(op, n) ((op).words[n])
#endif

/* OPERAND is the slot that a field names. A batch branches only to scale or invert. */
#if defined(__CUDACC__) && SHARED_SLOTS && INDEX_BITS == 16 && LANES < 32
/* One instruction takes half a word, scales it and adds the lane's offset. */
#define OFFSET(op, n)                                                                              \
    __dp2a_lo((op).words[(n) / 2], (lks_u32)sizeof(lanes) * LANES << (n) % 2 * 8,                  \
              FIRST_LANE * (lks_u32)sizeof(lanes))
#define OPERAND(op, n) (*(lanes *)((char *)on_chip + OFFSET(op, n)))
#define ADDRESS(op, n) ((lks_u32)__cvta_generic_to_shared(on_chip) + OFFSET(op, n))
#define OPERAND_OR(op, n, flags, other) load_if(ADDRESS(op, n), FLAGS(op, flags), other)
#define STORE_IF(op, n, flags, value) store_if(ADDRESS(op, n), FLAGS(op, flags), value)
#define FLAGS(op, flags) ((op).words[FIELD_CONTROL / 2] & (flags) << 16)

/* Written in C, each of these becomes a branch, and the loads no longer overlap. */
FUNCTION double load_if(lks_u32 address, lks_u32 wanted, double value)
{
    asm volatile("{.reg .pred p; setp.ne.u32 p, %2, 0; @p ld.shared.f64 %0, [%1];}"
                 : "+d"(value)
                 : "r"(address), "r"(wanted)
                 : "memory");
    return value;
}

FUNCTION void store_if(lks_u32 address, lks_u32 wanted, double value)
{
    asm volatile("{.reg .pred p; setp.ne.u32 p, %2, 0; @p st.shared.f64 [%1], %0;}"
                 :
                 : "d"(value), "r"(address), "r"(wanted)
                 : "memory");
}
#else
#if ON_HOST
#define OPERAND(op, n) SLOT_AT(FIELD(op, n))
#else
#define OPERAND(op, n) SLOT(FIELD(op, n))
#endif
#define OPERAND_OR(op, n, flags, other)                                                            \
    (FIELD(op, FIELD_CONTROL) & (flags) ? OPERAND(op, n) : (other))
#define STORE_IF(op, n, flags, value)                                                              \
    (FIELD(op, FIELD_CONTROL) & (flags) ? (void)(OPERAND(op, n) = (value)) : (void)0)
#endif

#define CONTROL(op) FIELD(op, FIELD_CONTROL)

/* The host knows its control bits when it compiles. For a GPU a load costs less than the test. */
#if ON_HOST
#define TERM_OR(op, n, flags, neutral) OPERAND_OR(op, n, (lks_u32)(flags), in_all_lanes(neutral))
#else
#define TERM_OR(op, n, flags, neutral) OPERAND(op, n)
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared. */
#define FOR_EACH_OPERATION(n) UNROLL for (lks_u32 n = 0; (n) < BATCH; (n)++) if ((n) < count)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each of these takes `count` operations into the accumulator, and gives what each would store. */

FUNCTION lanes multiply_factors(WORKSPACE const lanes *work, const operation *ops, lks_u32 count,
                                lanes product, lanes *results)
{
    lanes first[BATCH] = {0}, factor[BATCH] = {0};
    FOR_EACH_OPERATION (n) {
        first[n] = TERM_OR(ops[n], FIELD_B, START_SLOT, 0.0);
        factor[n] = TERM_OR(ops[n], FIELD_A, HAS_TERM, 1.0);
    }
    FOR_EACH_OPERATION (n)
        results[n] = product = (CONTROL(ops[n]) & START_SLOT ? first[n] : product) * factor[n];
    return product;
}

FUNCTION lanes subtract_stoichiometry(WORKSPACE const lanes *work, const operation *ops,
                                      lks_u32 count, GLOBAL const double *coefficients, lanes sum,
                                      lanes *results)
{
    lanes flux[BATCH] = {0};
    FOR_EACH_OPERATION (n) {
        const double coefficient = coefficients[FIELD(ops[n], FIELD_B)];
        flux[n] = coefficient * TERM_OR(ops[n], FIELD_A, HAS_TERM, 0.0);
    }
    FOR_EACH_OPERATION (n) {
        results[n] = sum - flux[n];
        sum = CONTROL(ops[n]) & THEN_STORE ? in_all_lanes(0.0) : results[n];
    }
    return sum;
}

FUNCTION lanes invert_pivot(lanes entry)
{
    return 1.0 / entry;
}

/* No task goes on after its scaling or inversion, so the next operation need not wait for those. */
FUNCTION lanes eliminate(WORKSPACE const lanes *work, const operation *ops, lks_u32 count,
                         lanes entry, lanes *results)
{
    lanes first[BATCH] = {0}, left[BATCH] = {0}, right[BATCH] = {0};
    lks_u32 controls = 0;
    FOR_EACH_OPERATION (n) {
        left[n] = TERM_OR(ops[n], FIELD_A, HAS_TERM, 0.0);
        right[n] = TERM_OR(ops[n], FIELD_B, HAS_TERM | THEN_SCALE, 0.0);
        controls |= CONTROL(ops[n]);
    }
    FOR_EACH_OPERATION (n)
        first[n] = OPERAND_OR(ops[n], FIELD_TARGET, START_SLOT, first[n]);
    FOR_EACH_OPERATION (n) {
        first[n] = CONTROL(ops[n]) & START_SLOT ? first[n] : entry;
        results[n] = entry = first[n] - left[n] * right[n];
    }
    if (!(controls & (THEN_SCALE | THEN_INVERT)))
        return entry;
    FOR_EACH_OPERATION (n)
        results[n] = CONTROL(ops[n]) & THEN_SCALE ? first[n] * right[n] : results[n];
    if (controls & THEN_INVERT) {
        FOR_EACH_OPERATION (n) {
            if (CONTROL(ops[n]) & THEN_INVERT)
                results[n] = invert_pivot(results[n]);
        }
    }
    return entry;
}

FUNCTION lanes run_batch(operation_kind kind, WORKSPACE const lanes *work, const operation *ops,
                         lks_u32 count, GLOBAL const double *coefficients, lanes accumulator,
                         lanes *results)
{
    if (kind == KIND_PRODUCT)
        return multiply_factors(work, ops, count, accumulator, results);
    if (kind == KIND_SUM)
        return subtract_stoichiometry(work, ops, count, coefficients, accumulator, results);
    return eliminate(work, ops, count, accumulator, results);
}

#if !ON_HOST
/* A worker's place in its stream. Fetching one batch ahead hides the table's latency. */
typedef struct {
    GLOBAL const batch *at;
    batch next;
} stream;

/* Runs a worker's operations of one level, and returns how many levels it then sits out. */
FUNCTION lks_u32 run_level(operation_kind kind, stream *from, GLOBAL const double *coefficients,
                           WORKSPACE lanes *work)
{
    lanes accumulator = 0.0;
    lks_u32 control = 0;
    do {
        const batch now = from->next;
        from->at += GROUP;
        from->next = *from->at;
        lanes results[BATCH] = {0};
        control = CONTROL(now.ops[0]);
        accumulator = run_batch(kind, work, now.ops, BATCH, coefficients, accumulator, results);
        UNROLL for (lks_u32 n = 0; n < BATCH; n++)
        {
            STORE_IF(now.ops[n], FIELD_TARGET, THEN_STORE, results[n]);
        }
    } while (!(control & LEVEL_ENDS));
    return control >> IDLE_SHIFT;
}

FUNCTION void run_levels(operation_kind kind, lks_u32 idle, lks_u32 levels, stream *from,
                         GLOBAL const double *coefficients, WORKSPACE lanes *work)
{
    do {
        idle = idle > 0 ? idle - 1 : run_level(kind, from, coefficients, work);
        BARRIER();
    } while (--levels > 0);
}
#endif

#endif
