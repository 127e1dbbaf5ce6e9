/* The host's way through a program: runs of tasks of one form, from gpu/chemistry/runs.c.
 *
 * The arithmetic is that of chemistry_programs.h, so that an edit there reaches every back end.
 * Each batch is put together from constants, which lets the compiler drop all that it does not use.
 */
#ifndef LKS_GPU_KERNELS_CHEMISTRY_RUNS_H
#define LKS_GPU_KERNELS_CHEMISTRY_RUNS_H

#include "gpu/kernels/chemistry_programs.h"

#if ON_HOST
#include "gpu/kernels/chemistry_runs_layout.h"

typedef struct {
    const unsigned char *at;
    size_t size; /* of an index, in bytes */
} index_reader;

FUNCTION lks_u32 next_index(index_reader *from)
{
    const void *at = from->at;
    from->at += from->size;
    return from->size == sizeof(lks_u32) ? *(const lks_u32 *)at : *(const unsigned short *)at;
}

enum { TERMS = 3 }; /* in one turn of a task's loop */

/* Takes the next `count` terms, at most TERMS, into the accumulator. */
FUNCTION lanes take_terms(operation_kind kind, lks_u32 start, lks_u32 target, lks_u32 count,
                          index_reader *from, const double *coefficients, const lanes *work,
                          lanes accumulator)
{
    operation ops[BATCH] = {{{[FIELD_TARGET] = target, [FIELD_CONTROL] = start}}};
    double factors[BATCH] = {0.0};
    lanes results[BATCH];
    if (kind == KIND_PRODUCT && start)
        FIELD(ops[0], FIELD_B) = next_index(from);
    FOR_EACH_OPERATION (n) {
        CONTROL(ops[n]) |= HAS_TERM;
        FIELD(ops[n], FIELD_A) = next_index(from);
        if (kind == KIND_SUM)
            factors[n] = coefficients[next_index(from)];
        if (kind != KIND_PRODUCT)
            FIELD(ops[n], FIELD_B) = kind == KIND_SUM ? n : next_index(from);
    }
    return run_batch(kind, work, ops, count ? count : 1, factors, accumulator, results);
}

FUNCTION lanes finish_entry(lks_u32 finish, lks_u32 scale, const lanes *work, lanes entry)
{
    const operation ops[BATCH] = {{{[FIELD_CONTROL] = finish, [FIELD_B] = scale}}};
    lanes results[BATCH];
    eliminate(work, ops, 1, entry, results);
    return results[0];
}

/* Each task has `head` terms and then `whole` turns of TERMS. */
FUNCTION void run_tasks(operation_kind kind, lks_u32 control, lks_u32 head, size_t whole,
                        lks_u32 tasks, index_reader *from, const double *coefficients, lanes *work)
{
    const lks_u32 finish = control & (THEN_SCALE | THEN_INVERT), start = control - finish;
    do {
        const lks_u32 target = next_index(from);
        lanes value =
            take_terms(kind, start, target, head, from, coefficients, work, in_all_lanes(0.0));
        for (size_t n = whole; n > 0; n--)
            value = take_terms(kind, 0, target, TERMS, from, coefficients, work, value);
        if (finish)
            value = finish_entry(finish, finish == THEN_SCALE ? next_index(from) : 0, work, value);
        *(lanes *)((char *)work + (size_t)target * LANES) = value;
    } while (--tasks > 0);
}

_Static_assert(TERMS == 3, "run_form has cases for each length of head");

/* Most tasks are short, and get loops without an inner one. */
FUNCTION void run_form(operation_kind kind, lks_u32 control, const lks_u32 *run, index_reader *from,
                       const double *coefficients, lanes *work)
{
    const lks_u32 terms = run[RUN_TERMS], tasks = run[RUN_TASKS], whole = (terms - 1) / TERMS;
    if (terms == 0)
        run_tasks(kind, control, 0, 0, tasks, from, coefficients, work);
    else if (terms == 1)
        run_tasks(kind, control, 1, 0, tasks, from, coefficients, work);
    else if (terms == 2)
        run_tasks(kind, control, 2, 0, tasks, from, coefficients, work);
    else if (terms == 3)
        run_tasks(kind, control, 3, 0, tasks, from, coefficients, work);
    else if (terms % TERMS == 1)
        run_tasks(kind, control, 1, whole, tasks, from, coefficients, work);
    else if (terms % TERMS == 2)
        run_tasks(kind, control, 2, whole, tasks, from, coefficients, work);
    else
        run_tasks(kind, control, 3, whole, tasks, from, coefficients, work);
}

FUNCTION void run_forms(const phase *now, const lks_u32 *starts, index_reader from,
                        const double *coefficients, lanes *work)
{
    const lks_u32 *run = starts + now->code.first_start, kind = now->kind;
    from.at += *run++ * from.size;
    for (lks_u32 runs = now->code.levels; runs > 0; runs--, run += RUN_FIELDS) {
        const lks_u32 control = run[RUN_CONTROL];
        if (control & THEN_SCALE)
            run_form(KIND_ELIMINATION, START_SLOT | THEN_SCALE, run, &from, coefficients, work);
        else if (control & THEN_INVERT)
            run_form(KIND_ELIMINATION, START_SLOT | THEN_INVERT, run, &from, coefficients, work);
        else if (kind == KIND_PRODUCT)
            run_form(KIND_PRODUCT, START_SLOT, run, &from, coefficients, work);
        else if (kind == KIND_SUM)
            run_form(KIND_SUM, 0, run, &from, coefficients, work);
        else
            run_form(KIND_ELIMINATION, START_SLOT, run, &from, coefficients, work);
    }
}

/* Not inlined, so that its loops have all the registers. */
static __attribute__((noinline)) void run_program(const phase *now, const void *indices,
                                                  const lks_u32 *starts, const double *coefficients,
                                                  lanes *work)
{
    if (starts[0] == 16)
        run_forms(now, starts, (index_reader){indices, sizeof(unsigned short)}, coefficients, work);
    else
        run_forms(now, starts, (index_reader){indices, sizeof(lks_u32)}, coefficients, work);
}
#endif

#endif
