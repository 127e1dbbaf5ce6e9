/* Least squares in three unknowns, which is what a circle of the globe has. */
#ifndef LKS_COMPARE_SCAN_NORMAL_H
#define LKS_COMPARE_SCAN_NORMAL_H

#include <stddef.h>

enum { LKS_NOON, LKS_TILT, LKS_HORIZON, LKS_UNKNOWNS };

/* An error: the constant, plus each unknown times its slope. */
typedef struct {
    double constant, slopes[LKS_UNKNOWNS];
} lks_equation;

/* Start from all zero. */
typedef struct {
    double rows[LKS_UNKNOWNS][LKS_UNKNOWNS + 1];
} lks_normal_equations;

static inline double lks_error_of(const lks_equation *own, const double *unknowns)
{
    double error = own->constant;
    for (size_t j = 0; j < LKS_UNKNOWNS; j++)
        error += own->slopes[j] * unknowns[j];
    return error;
}

static inline void lks_add_equation(lks_normal_equations *sum, const lks_equation *own,
                                    double error, double weight)
{
    for (size_t i = 0; i < LKS_UNKNOWNS; i++)
        for (size_t j = 0; j <= LKS_UNKNOWNS; j++)
            sum->rows[i][j] +=
                weight * own->slopes[i] * (j < LKS_UNKNOWNS ? own->slopes[j] : error);
}

/* Moves the unknowns by a share of the way to the least errors, by Gauss and Jordan's elimination.
 * A little damping picks the shortest way if there are too few equations. */
static inline void lks_improve(lks_normal_equations sum, double share, double *unknowns)
{
    const double damping = 1e-9 * (sum.rows[0][0] + sum.rows[1][1] + sum.rows[2][2]) + 1e-300;
    for (size_t pivot = 0; pivot < LKS_UNKNOWNS; pivot++) {
        const double scale = 1.0 / (sum.rows[pivot][pivot] += damping);
        for (size_t j = 0; j <= LKS_UNKNOWNS; j++)
            sum.rows[pivot][j] *= scale;
        for (size_t i = 0; i < LKS_UNKNOWNS; i++) {
            const double part = i == pivot ? 0.0 : sum.rows[i][pivot];
            for (size_t j = 0; j <= LKS_UNKNOWNS; j++)
                sum.rows[i][j] -= part * sum.rows[pivot][j];
        }
    }
    for (size_t j = 0; j < LKS_UNKNOWNS; j++)
        unknowns[j] -= share * sum.rows[j][LKS_UNKNOWNS];
}

#endif
