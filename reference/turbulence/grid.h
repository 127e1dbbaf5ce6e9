/* The grid of the turbulence reference: periodic at the sides, closed at floor and lid. */
#ifndef LKS_REFERENCE_TURBULENCE_GRID_H
#define LKS_REFERENCE_TURBULENCE_GRID_H

#include "physics/turbulence/layout.h"
#include "reference/physics.h"

typedef struct {
    real rho, dz, z;
    real per_below, per_above; /* 1 / distance to the next centre; 0 at floor and lid */
    real span;                 /* z[k+1] - z[k-1], with both kept on the grid */
} level;

typedef struct {
    const lks_work *work;
    uint64_t order; /* see lks_reference */
    size_t nx, ny, nz, cells;
    real dt, dx, a_min, c_x, c_z, heat_ratio;
    level *levels;
    size_t step;
} grid;

/* A cell's flat index, and what to add to it for each neighbour. The one past the floor or the lid
 * is the cell itself. */
typedef struct {
    ptrdiff_t at, west, east, south, north, below, above;
} cell;

static inline cell cell_at(const grid *g, size_t k, size_t j, size_t i)
{
    const ptrdiff_t row = (ptrdiff_t)g->nx, plane = row * (ptrdiff_t)g->ny;
    return (cell){.at = (ptrdiff_t)((k * g->ny + j) * g->nx + i),
                  .west = i > 0 ? -1 : row - 1,
                  .east = i + 1 < g->nx ? 1 : 1 - row,
                  .south = j > 0 ? -row : plane - row,
                  .north = j + 1 < g->ny ? row : row - plane,
                  .below = k > 0 ? -plane : 0,
                  .above = k + 1 < g->nz ? plane : 0};
}

static inline real tap_step(const grid *g, size_t field, size_t at, real value)
{
    return g->step < TURBULENCE_TRACED_STEPS ? tap(g->work, field, g->step * g->cells + at, value)
                                             : value;
}

/* Fills the outputs K_h and K_v from the outputs u, v and theta. Fails where the explicit step
 * would be unstable. */
lks_status VARIANT(lks_turbulence_coefficients)(const grid *g, lks_error *err);

enum { DIFFUSE_SCRATCH = 3 }; /* arrays on the cells */

/* Advances one of the outputs u, v and theta by a step. */
void VARIANT(lks_turbulence_diffuse)(const grid *g, size_t field, real *scratch);

#endif
