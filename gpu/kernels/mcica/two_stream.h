/* The optics of one layer, written with selections in place of branches so that lanes vectorise. */
#ifndef LKS_GPU_KERNELS_MCICA_TWO_STREAM_H
#define LKS_GPU_KERNELS_MCICA_TWO_STREAM_H

#include "gpu/kernels/mcica/quick.h"
#include "physics/mcica/constants.h"

typedef struct {
    real od, ssa, asymmetry;
} medium;

/* `up` and `dn` are emitted fluxes in the longwave, and shares of the beam in the shortwave. */
typedef struct {
    real reflectance, transmittance, up, dn, through;
} response;

FUNCTION medium mix_in(real gas_od, real gas_ssa, medium cloud, real scaling)
{
    const real added = scaling * cloud.od;
    const real by_cloud = cloud.ssa * added;
    const real by_both = gas_ssa * gas_od + by_cloud;
    medium mixed;
    mixed.od = gas_od + added;
    mixed.ssa = mixed.od > 0 ? by_both / mixed.od : 0;
    mixed.asymmetry = by_both > 0 ? cloud.asymmetry * by_cloud / by_both : 0;
    return mixed;
}

FUNCTION real exponent_of(real gamma1, real gamma2)
{
    return root(real_max((gamma1 - gamma2) * (gamma1 + gamma2), REAL(MCICA_LEAST_K2)));
}

FUNCTION response emit_clear(real od, real planck_top, real planck_bottom)
{
    const real slant = REAL(MCICA_DIFFUSIVITY) * od;
    const real t = attenuation(slant);
    const bool thick = od > REAL(MCICA_THIN);
    const real slope = quotient(planck_bottom - planck_top, thick ? slant : 1);
    const real thin = slant * (planck_top + planck_bottom) * REAL(0.5);
    const real up = planck_top + slope - t * (planck_bottom + slope);
    const real dn = planck_bottom - slope - t * (planck_top - slope);
    const response layer = {0, t, thick ? up : thin, thick ? dn : thin, 0};
    return layer;
}

FUNCTION response emit_cloudy(medium m, real planck_top, real planck_bottom)
{
    const real factor = REAL(0.5 * MCICA_DIFFUSIVITY) * m.ssa;
    const real gamma1 = REAL(MCICA_DIFFUSIVITY) - factor * (1 + m.asymmetry);
    const real gamma2 = factor * (1 - m.asymmetry);
    const real k = exponent_of(gamma1, gamma2);
    const real decay = attenuation(k * m.od), decay2 = decay * decay;
    const real divisor = k + gamma1 + (k - gamma1) * decay2;
    const bool thick = m.od > REAL(MCICA_THIN);
    const real r = thick ? quotient(gamma2 * (1 - decay2), divisor) : gamma2 * m.od;
    const real t =
        quotient(thick ? 2 * k * decay : 1 - k * m.od, thick ? divisor : 1 + m.od * (gamma1 - k));
    const real slope = quotient(planck_bottom - planck_top, thick ? m.od * (gamma1 + gamma2) : 1);
    const real thin = (1 - r - t) * (planck_top + planck_bottom) * REAL(0.5);
    const real up = planck_top + slope - r * (planck_top - slope) - t * (planck_bottom + slope);
    const real dn = planck_bottom - slope - r * (planck_bottom + slope) - t * (planck_top - slope);
    const response layer = {r, t, thick ? up : thin, thick ? dn : thin, 0};
    return layer;
}

FUNCTION real bounded(real share, real most)
{
    return real_max(0, real_min(share, most));
}

/* Where the asymmetry is known to be 0, `isotropic` lets the compiler merge equal terms. */
FUNCTION response scatter_beam(medium m, real mu, bool isotropic)
{
    const real gamma1 = 2 - m.ssa * (REAL(1.25) + REAL(0.75) * m.asymmetry);
    const real gamma2 = REAL(0.75) * m.ssa * (1 - m.asymmetry);
    const real gamma3 = isotropic ? REAL(0.5) : REAL(0.5) - REAL(0.75) * mu * m.asymmetry;
    const real gamma4 = 1 - gamma3;
    const real alpha1 = gamma1 * gamma4 + gamma2 * gamma3;
    const real alpha2 = gamma1 * gamma3 + gamma2 * gamma4;
    const real k = exponent_of(gamma1, gamma2);
    const real e = attenuation(k * m.od), e2 = e * e, two_k_e = 2 * k * e;
    const real d = k + gamma1 + (k - gamma1) * e2;
    const real k_mu = k * mu, k_gamma3 = k * gamma3, k_gamma4 = k * gamma4;
    const real gap = 1 - k_mu * k_mu;
    const real h = quotient(m.ssa, (real_abs(gap) > REAL_EPSILON ? gap : REAL_EPSILON) * d);

    response layer = {0, 0, 0, 0, 0};
    layer.through = attenuation(quotient(m.od, STRICT ? mu : real_max(mu, LEAST_NORMAL)));
    layer.reflectance = quotient(gamma2 * (1 - e2), d);
    layer.transmittance = bounded(quotient(two_k_e, d), 1 - layer.reflectance);
    const real back = (1 - k_mu) * (alpha2 + k_gamma3) - (1 + k_mu) * (alpha2 - k_gamma3) * e2 -
                      two_k_e * layer.through * (gamma3 - alpha2 * mu);
    const real onward =
        two_k_e * (gamma4 + alpha1 * mu) -
        layer.through * ((1 + k_mu) * (alpha1 + k_gamma4) - (1 - k_mu) * (alpha1 - k_gamma4) * e2);
    layer.up = bounded(h * back, 1 - layer.through);
    layer.dn = bounded(h * onward, 1 - layer.through - layer.up);
    return layer;
}

#endif
