/* Writes a mechanism's kinetics and linear algebra out as statements, for
 * gpu/kernels/chemistry_unrolled.c. They hold only indices and numbers, never a user's text. */
#ifndef LKS_GPU_CHEMISTRY_UNROLL_H
#define LKS_GPU_CHEMISTRY_UNROLL_H

#include "core/text.h"
#include "mechanism/problem.h"

/* About how many multiplications the statements hold. */
size_t lks_unrolled_terms(const lks_problem *problem);

/* Appends the problem's sizes, and the macros FACTOR, TENDENCY and SOLVE. */
lks_status lks_unroll(const lks_problem *problem, lks_text *out, lks_error *err);

#endif
