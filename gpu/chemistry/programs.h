/* Turns a mechanism's kinetics and linear algebra into programs over a cell's slots. */
#ifndef LKS_GPU_CHEMISTRY_PROGRAMS_H
#define LKS_GPU_CHEMISTRY_PROGRAMS_H

#include "gpu/chemistry/schedule.h"
#include "gpu/chemistry/shape.h"
#include "mechanism/problem.h"

typedef struct {
    lks_streams streams;
    double *coefficients; /* the first is 0 */
    size_t coefficient_count;
} lks_programs;

/* The slots that a cell needs. */
size_t lks_programs_slots(const lks_problem *problem);

/* The slot of an entry of the LU factors. Their diagonal comes first. */
size_t lks_programs_entry_slot(const lks_problem *problem, size_t row, size_t entry);

/* Fills *out, and the phases and slots in *setup. Everything lives in the arena. */
lks_status lks_programs_build(const lks_problem *problem, const lks_block_shape *shape,
                              lks_arena *arena, lks_programs *out, chemistry_setup *setup,
                              lks_error *err);

#endif
