/* Deals a list of tasks out to a cell's workers, level by level, as streams of operations.
 * Each task keeps its terms in order, so no schedule changes a bit of the result. */
#ifndef LKS_GPU_CHEMISTRY_SCHEDULE_H
#define LKS_GPU_CHEMISTRY_SCHEDULE_H

#include "core/arena.h"
#include "gpu/kernels/chemistry_layout.h"

typedef struct {
    uint32_t a, b;
} lks_task_term;

/* Computes one slot. A task comes after those whose targets it reads. */
typedef struct {
    uint32_t target;
    uint32_t start;  /* START_SLOT, or 0 for a sum */
    uint32_t finish; /* THEN_SCALE, THEN_INVERT or 0 */
    uint32_t extra;  /* the slot to scale by, or that a product starts from */
    lks_task_term *terms;
    size_t term_count;
} lks_task;

typedef struct {
    uint32_t fields[OPERATION_FIELDS];
} lks_operation;

/* The streams of all programs. The `group` workers that run in one warp share a stream, in which
 * their batches alternate. */
typedef struct {
    size_t workers, group, slots;
    lks_operation *operations;
    size_t operation_count;
    uint32_t *starts;
    size_t start_count;
    /* The host has these in place of operations; see gpu/chemistry/runs.h. */
    bool in_runs;
    unsigned index_bits;
    uint32_t *indices;
    size_t index_count;
    lks_arena *arena;
} lks_streams;

/* Appends a program that runs one list of tasks after the other. */
typedef struct {
    const lks_task *tasks;
    size_t count;
} lks_task_list;
lks_status lks_schedule(lks_streams *streams, operation_kind kind, const lks_task_list *lists,
                        size_t list_count, program *out, lks_error *err);

#endif
