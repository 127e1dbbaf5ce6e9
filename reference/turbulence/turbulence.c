/* The turbulence reference's time loop. The outputs hold the state as it advances. */
#include "reference/turbulence/grid.h"

#include <stdlib.h>
#include <string.h>

static void describe_levels(const real *rho, const real *dz, size_t count, level *levels)
{
    real base = 0;
    for (size_t k = 0; k < count; k++) {
        const real below = k > 0 ? REAL(0.5) * (dz[k - 1] + dz[k]) : 0;
        const real above = k + 1 < count ? REAL(0.5) * (dz[k] + dz[k + 1]) : 0;
        levels[k] = (level){.rho = rho[k],
                            .dz = dz[k],
                            .z = base + REAL(0.5) * dz[k],
                            .per_below = below > 0 ? REAL(1) / below : 0,
                            .per_above = above > 0 ? REAL(1) / above : 0,
                            .span = below + above};
        base += dz[k];
    }
}

static lks_status advance(grid *g, size_t steps, real *scratch, lks_error *err)
{
    const lks_work *work = g->work;
    describe_levels(work->in[TURBULENCE_RHO]->data, work->in[TURBULENCE_DZ]->data, g->nz,
                    g->levels);
    for (size_t field = 0; field < TURBULENCE_MIXED; field++)
        memcpy(work->out[field]->data, work->in[field]->data, g->cells * sizeof(real));
    for (g->step = 0; g->step < steps; g->step++) {
        LKS_TRY(VARIANT(lks_turbulence_coefficients)(g, err));
        for (size_t field = 0; field < TURBULENCE_MIXED; field++)
            VARIANT(lks_turbulence_diffuse)(g, field, scratch);
    }
    return LKS_OK;
}

REFERENCE_OF(turbulence)
(const lks_work *work, uint64_t order, lks_error *err)
{
    const lks_turbulence_options *options = work->options;
    const size_t *size = work->size;
    grid g = {.work = work,
              .order = order,
              .nx = size[TURBULENCE_X],
              .ny = size[TURBULENCE_Y],
              .nz = size[TURBULENCE_Z],
              .cells = size[TURBULENCE_X] * size[TURBULENCE_Y] * size[TURBULENCE_Z],
              .dt = (real)options->dt,
              .dx = (real)options->dx,
              .a_min = (real)options->a_min,
              .c_x = (real)options->c_x,
              .c_z = (real)options->c_z,
              .heat_ratio = (real)options->heat_ratio,
              .levels = calloc(size[TURBULENCE_Z], sizeof(level))};
    real *scratch = calloc(DIFFUSE_SCRATCH * g.cells, sizeof(real));
    const lks_status status =
        g.levels && scratch ? advance(&g, options->steps, scratch, err) : lks_no_memory(err);
    free(scratch);
    free(g.levels);
    return status;
}
