/* A smooth surface through some cells of a plane, with one step round a run among them. It needs no
 * straight rays, so it serves where the faces cannot vote: in a mesh. */
#ifndef LKS_COMPARE_SCAN_SURFACE_H
#define LKS_COMPARE_SCAN_SURFACE_H

#include <stddef.h>

enum {
    LKS_DEGREE = 5,
    LKS_TERMS = (LKS_DEGREE + 1) * (LKS_DEGREE + 2) / 2,
    LKS_MOST_IN_PATCH = 120
};

typedef struct {
    size_t count;
    size_t cells[LKS_MOST_IN_PATCH];      /* from the plane's origin, in the order of memory */
    double offsets[2][LKS_MOST_IN_PATCH]; /* east and north of about the middle */
    size_t start, end;                    /* the cells among which a run may lie */
    double basis[LKS_TERMS][LKS_MOST_IN_PATCH]; /* orthonormal polynomials */
} lks_patch;

typedef struct {
    size_t first, last; /* among the cells of the patch */
    double jump;        /* the logarithm of the factor */
    double gain;        /* the squared misfit without the step, over that with it */
} lks_surface_step;

/* Sets the basis from the offsets. */
void lks_span_surfaces(lks_patch *patch);

/* The step that fits best, with no gain if none can be fitted. The surface is one of the values, or
 * if they have one sign also of their logarithms, roots or squares. */
lks_surface_step lks_best_surface_step(const lks_patch *patch, const double *plane);

#endif
