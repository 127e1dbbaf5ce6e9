/* Writes a mechanism's kinetics and linear algebra out as the statements that
 * gpu/kernels/chemistry_statements.h describes. They hold only indices and numbers, never a user's
 * text. */
#ifndef LKS_GPU_CHEMISTRY_UNROLL_H
#define LKS_GPU_CHEMISTRY_UNROLL_H

#include "core/text.h"
#include "mechanism/problem.h"

/* About how many multiplications the statements hold. */
size_t lks_unrolled_terms(const lks_problem *problem);

/* Appends the problem's sizes and statements, for one worker or `divided` among several. */
lks_status lks_unroll(const lks_problem *problem, bool divided, lks_text *out, lks_error *err);

#endif
