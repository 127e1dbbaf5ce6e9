/* The last rows of the LU factors are nearly dense, and each waits for the one before. As levels of
 * a program they would take most of a step, so they are worked on in registers, in the reference's
 * order.
 *
 * The recipe defines TAIL, their number, and then TAIL_UNKNOWNS, the slots of their species, and
 * TAIL_ENTRIES, those of the square of the matrix that they share, with SLOT_ZERO for a gap. */
#ifndef LKS_GPU_KERNELS_CHEMISTRY_TAIL_H
#define LKS_GPU_KERNELS_CHEMISTRY_TAIL_H

#include "gpu/kernels/chemistry_programs.h"

#if TAIL
/* In unrolled loops these fold into constants, but for a worker's own row. */
LKS_PM_TABLE lks_u32 tail_unknowns[TAIL] = {TAIL_UNKNOWNS};
LKS_PM_TABLE lks_u32 tail_entries[TAIL][TAIL] __attribute__((aligned(16))) = {TAIL_ENTRIES};
#define HAS_ENTRY(i, j) (tail_entries[i][j] != SLOT_ZERO)
#define ENTRY(i, j) SLOT(tail_entries[i][j])

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared. */
#define FOR_EACH_ROW(i) UNROLL for (lks_u32 i = 0; (i) < TAIL; (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Worker i holds row i, and shares it when it is the pivot's. */
FUNCTION void factor_tail(WORKSPACE lanes *work)
{
    const lks_u32 worker = WORKER, own = worker < TAIL ? worker : 0;
    lanes row[TAIL] = {0};
    FOR_EACH_ROW (j) {
        if (worker < TAIL)
            row[j] = ENTRY(own, j);
    }
    FOR_EACH_ROW (k) {
        const lks_u32 lower = tail_entries[own][k];
        if (worker == k) {
            FOR_EACH_ROW (j) {
                if (j > k && HAS_ENTRY(k, j))
                    ENTRY(k, j) = row[j];
            }
            ENTRY(k, k) = invert_pivot(row[k]);
        }
        BARRIER();
        if (own > k && lower != SLOT_ZERO) {
            const lanes multiplier = row[k] * ENTRY(k, k);
            FOR_EACH_ROW (j) {
                if (j > k && HAS_ENTRY(k, j))
                    row[j] -= multiplier * ENTRY(k, j);
            }
            SLOT(lower) = multiplier;
        }
    }
}

/* One worker does both sweeps, since a barrier costs more than a row. */
FUNCTION void solve_tail(WORKSPACE lanes *work)
{
    lanes x[TAIL] = {0};
    FOR_EACH_ROW (i)
        x[i] = SLOT(tail_unknowns[i]);
    FOR_EACH_ROW (j) {
        FOR_EACH_ROW (i) {
            if (i > j && HAS_ENTRY(i, j))
                x[i] -= ENTRY(i, j) * x[j];
        }
    }
    FOR_EACH_ROW (n) {
        const lks_u32 j = TAIL - 1 - n;
        x[j] *= ENTRY(j, j);
        FOR_EACH_ROW (m) {
            const lks_u32 i = TAIL - 1 - m;
            if (i < j && HAS_ENTRY(i, j))
                x[i] -= ENTRY(i, j) * x[j];
        }
    }
    FOR_EACH_ROW (i)
        SLOT(tail_unknowns[i]) = x[i];
}
#endif

#endif
