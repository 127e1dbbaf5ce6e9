/* By what factor a field jumps at a face, beyond what its own slope explains. */
#ifndef LKS_COMPARE_SCAN_JUMP_H
#define LKS_COMPARE_SCAN_JUMP_H

#include <stdbool.h>
#include <stddef.h>

enum { LKS_RAY = 4 }; /* values that are read on either side of a face; any may be NaN */

typedef struct {
    double value, error;
} lks_estimate;

/* The value before v[0], and its relative error: by the best of a constant, a line and a parabola
 * through the values or their logarithms, squares or roots. */
lks_estimate lks_extrapolate(const double v[LKS_RAY]);

/* Several measures of the logarithm of the factor, since a kink or another edge spoils each. */
typedef struct {
    float values[4], errors[4]; /* the error is infinite if there is no such measure */
    double smooth;              /* the misfit of no jump */
    float kink;                 /* the misfit of two straight sides that meet, with no jump */
    bool blind;                 /* the plane ends at the inner cell */
} lks_jump;

/* Both rays start at the face. */
lks_jump lks_measure_jump(const double inner[LKS_RAY], const double outer[LKS_RAY]);

/* Searches cross the same faces again and again, so the latest are remembered. */
enum { LKS_REMEMBERED_JUMPS = 1 << 16 };

static inline size_t lks_jumps_to_remember(size_t cells)
{
    return cells < LKS_REMEMBERED_JUMPS / 4 ? 4 * cells + 1 : LKS_REMEMBERED_JUMPS;
}

typedef struct lks_remembered_jump {
    size_t face; /* counted from 1 */
    lks_jump jump;
} lks_remembered_jump;

/* The measure that best bears out a jump of `wanted`; its error includes the distance from that. */
lks_estimate lks_misfit(const lks_jump *jump, double wanted);

/* The misfit of `wanted` by the worse of the two sides, each carried across the face. At a kink
 * they disagree. */
double lks_misfit_from_both_sides(const lks_jump *jump, double wanted);

/* The measure of least error. */
lks_estimate lks_surest(const lks_jump *jump);

#endif
