/* Fills the table of levels, once in a call. */
#ifndef LKS_GPU_KERNELS_TURBULENCE_LEVELS_H
#define LKS_GPU_KERNELS_TURBULENCE_LEVELS_H

#include "gpu/kernels/dialect.h"
#include "gpu/kernels/turbulence/setup.h"

/* One thread for each level. */
KERNEL(turbulence_levels)
(KERNEL_CONTEXT GLOBAL const turbulence_setup *setup, GLOBAL const real *rho, GLOBAL const real *dz,
 GLOBAL turbulence_level *levels)
{
    const lks_i32 k = (lks_i32)(BLOCK_INDEX * BLOCK_THREADS + THREAD_INDEX), top = setup->nz - 1;
    if (k > top)
        return;
    const real dt = (real)setup->options.dt, dx = (real)setup->options.dx, area = dx * dx;
    const real a_min = (real)setup->options.a_min;
    const real to_below = k > 0 ? REAL(0.5) * (dz[k - 1] + dz[k]) : REAL(0);
    const real to_above = k < top ? REAL(0.5) * (dz[k] + dz[k + 1]) : REAL(0);
    real base = REAL(0);
    for (lks_i32 under = 0; under < k; under++)
        base += dz[under];

    turbulence_level level;
    level.per_dx = REAL(1) / dx;
    level.per_below = k > 0 ? REAL(1) / to_below : REAL(0);
    level.per_above = k < top ? REAL(1) / to_above : REAL(0);
    level.span = top > 0 ? to_below + to_above : REAL(1); /* one level: 0 / 1, not 0 / 0 */
    level.rho = rho[k];
    level.mass = rho[k] * dz[k];
    level.heat_ratio = (real)setup->options.heat_ratio;
    level.critical_ri = REAL(1) / level.heat_ratio;

    const real across = (real)setup->options.c_x * dx, upright = (real)setup->options.c_z * dz[k];
    const real least =
        REAL(TURBULENCE_FLOOR_FACTOR) * a_min * real_pow(area, REAL(TURBULENCE_FLOOR_EXPONENT));
    level.least_kh = least;
    level.grid_length2 = across * across;
    level.stable_kh = rho[k] * area / (REAL(4) * dt * real_max(level.heat_ratio, REAL(1)));

    const real cap = REAL(TURBULENCE_LENGTH_CAP);
    const real lambda2 = real_max(upright * upright, real_min(cap * cap, across * across));
    const real wall = REAL(TURBULENCE_KARMAN) * (base + REAL(0.5) * dz[k]), wall2 = wall * wall;
    level.rho_length2 = rho[k] * (wall2 / (REAL(1) + wall2 / lambda2));
    level.rate = dt / (rho[k] * area);
    level.reach = dt * level.per_above;
    levels[k] = level;
}

#endif
