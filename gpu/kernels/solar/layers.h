/* The stages `gas` and `deledd`, for each layer and interval. */
#ifndef LKS_GPU_KERNELS_SOLAR_LAYERS_H
#define LKS_GPU_KERNELS_SOLAR_LAYERS_H

#include "gpu/kernels/quick_math.h"
#include "gpu/kernels/solar/share.h"

/* The two-stream formulas cancel too much for a float, so only their results are `real`. */
typedef double wide;

/* A delta-scaled layer, with all that does not depend on the direction of the light. */
typedef struct {
    wide tau, omega, g3; /* the last is 3 g */
    wide gamma1, gamma2, k, e, e2, d;
} medium;

FUNCTION medium medium_of(wide tau, wide omega, wide g3)
{
    medium m;
    m.tau = tau;
    m.omega = omega;
    m.g3 = g3;
    m.gamma1 = 1.75 - omega * (1 + 0.25 * g3);
    m.gamma2 = omega * (1 - 0.25 * g3) - 0.25;
    /* As omega <= 0.999999, k^2 is over 1e-7 and needs no floor. */
    m.k = root((m.gamma1 - m.gamma2) * (m.gamma1 + m.gamma2));
    m.e = decay(m.k * tau);
    m.e2 = m.e * m.e;
    m.d = m.k + m.gamma1 + (m.k - m.gamma1) * m.e2;
    return m;
}

FUNCTION wide albedo_of(wide scattering, wide tau)
{
    const wide omega = quotient(scattering, tau) + 1e-8;
    return omega > 0.999999 ? 0.999999 : omega;
}

typedef struct {
    real depth, scattering;
} gas;

/* With g = 0, delta scaling changes nothing. */
FUNCTION medium clear_medium(gas air)
{
    return medium_of((wide)air.depth, albedo_of((wide)air.scattering, (wide)air.depth), 0);
}

FUNCTION medium cloudy_medium(gas air, real depth, real albedo, real asymmetry)
{
    const wide tau = (wide)air.depth + (wide)depth, scattering = (wide)albedo * (wide)depth;
    const wide omega = albedo_of((wide)air.scattering + scattering, tau);
    const wide g = quotient((wide)asymmetry * scattering, omega * tau);
    const wide kept = 1 - omega * (g * g);
    return medium_of(tau * kept, quotient(omega * (1 - g * g), kept), 3 * quotient(g, 1 + g));
}

typedef struct {
    wide up, down, straight;
} beam_parts;

typedef struct {
    wide cosine, tilted;
    divisor by_cosine, by_tilted;
} direction;

FUNCTION direction direction_of(wide cosine)
{
    direction of;
    of.cosine = cosine;
    of.tilted = cosine + (cosine + 0.001 > 1 ? -0.001 : 0.001);
    of.by_cosine = exact_divisor(cosine);
    of.by_tilted = exact_divisor(of.tilted);
    return of;
}

/* A clear medium has g = 0, which halves the work. */
FUNCTION beam_parts split_beam(medium m, bool clear, direction light)
{
    const bool resonant =
        fabs((1 - m.k * light.cosine) * (1 + m.k * light.cosine)) < SOLAR_RESONANCE;
    const wide mu = resonant ? light.tilted : light.cosine;
    const divisor by_mu = {resonant ? light.by_tilted.held : light.by_cosine.held};

    const wide less = 1 - m.k * mu, more = 1 + m.k * mu;
    const wide gamma3 = clear ? 0.5 : 0.5 - 0.25 * m.g3 * mu, gamma4 = 1 - gamma3;
    const wide alpha1 = m.gamma1 * gamma4 + m.gamma2 * gamma3;
    const wide alpha2 = m.gamma1 * gamma3 + m.gamma2 * gamma4;
    const wide e0 = decay(over(m.tau, by_mu)), ke = 2 * m.k * m.e;
    const wide h = quotient(m.omega, less * more * m.d);

    const wide up = h * (less * (alpha2 + m.k * gamma3) - more * (alpha2 - m.k * gamma3) * m.e2 -
                         ke * e0 * (gamma3 - alpha2 * mu));
    const wide down =
        h * (ke * (gamma4 + alpha1 * mu) -
             e0 * (more * (alpha1 + m.k * gamma4) - less * (alpha1 - m.k * gamma4) * m.e2));
    beam_parts parts;
    parts.up = not_negative(up);
    parts.down = not_negative(down);
    parts.straight = e0;
    return parts;
}

typedef struct {
    real of[SOLAR_PROPERTIES][LANES];
} response;

/* What a thread needs for every layer of its column. */
typedef struct {
    direction sun, diffuse;
    real k_rayleigh[LANES], k_ozone[LANES], k_water[LANES], least_scattering[LANES];
} lighting;

FUNCTION void light_column(const stack *column, real mu0, lighting *lit)
{
    lit->sun = direction_of((wide)mu0);
    lit->diffuse = direction_of(SOLAR_DIFFUSE_MU);
    FOR_EACH_LANE (lane) {
        const lks_u32 i = column->first_interval + lane;
        lit->k_rayleigh[lane] = REAL(solar_k_rayleigh[i]);
        lit->k_ozone[lane] = REAL(solar_k_ozone[i]);
        lit->k_water[lane] = REAL(solar_k_water[i]);
        lit->least_scattering[lane] = i < SOLAR_VISIBLE_INTERVALS ? 0 : REAL(1e-8);
    }
}

FUNCTION real air_at(const stack *column, lks_i32 field, lks_i32 half_level)
{
    return column->air[half_level * AIR_FIELDS + field];
}

FUNCTION void find_gases(const stack *column, const lighting *lit, lks_i32 level, gas gases[LANES],
                         trace_buffer trace)
{
    const real dp = air_at(column, AIR_THICKNESS, level + 1);
    const real water = air_at(column, AIR_WATER, level + 1);
    const real ozone = air_at(column, AIR_OZONE, level + 1);
    FOR_EACH_LANE (lane) {
        const real rayleigh = lit->k_rayleigh[lane] * dp;
        const real depth =
            rayleigh + lit->k_ozone[lane] * ozone + lit->k_water[lane] * water + REAL(1e-7);
        const real scattering = rayleigh + lit->least_scattering[lane];
        const lks_u64 at = traced_at(column, column->levels, level, lane);
        gases[lane].depth = TAP(trace, SOLAR_TRACE_GAS_DEPTH, at, depth);
        gases[lane].scattering = TAP(trace, SOLAR_TRACE_GAS_SCATTERING, at, scattering);
    }
}

FUNCTION void respond(const stack *column, const lighting *lit, lks_i32 level, lks_i32 version,
                      lks_u32 lane, medium for_beam, medium for_diffuse, response *layer,
                      trace_buffer trace)
{
    const beam_parts beam = split_beam(for_beam, version == SOLAR_CLEAR, lit->sun);
    const beam_parts diffuse = split_beam(for_diffuse, version == SOLAR_CLEAR, lit->diffuse);
    const lks_u64 at =
        traced_at(column, column->levels * SOLAR_VERSIONS, level * SOLAR_VERSIONS + version, lane);
#define SET(property, value)                                                                       \
    layer->of[property][lane] = TAP(trace, SOLAR_TRACE_DELEDD + (property), at, (real)(value))
    SET(SOLAR_UNSCATTERED, beam.straight);
    SET(SOLAR_BEAM_REFLECTANCE, beam.up);
    SET(SOLAR_BEAM_TRANSMITTANCE, beam.down);
    SET(SOLAR_REFLECTANCE, diffuse.up);
    SET(SOLAR_TRANSMITTANCE, diffuse.down + diffuse.straight);
#undef SET
}

FUNCTION void find_clear_layer(const stack *column, const lighting *lit, lks_i32 level,
                               response *layer, trace_buffer trace)
{
    gas gases[LANES];
    find_gases(column, lit, level, gases, trace);
    FOR_EACH_LANE (lane) {
        const medium clear = clear_medium(gases[lane]);
        respond(column, lit, level, SOLAR_CLEAR, lane, clear, clear, layer, trace);
    }
}

FUNCTION void find_cloudy_layer(const stack *column, const lighting *lit, lks_i32 level,
                                response *layer, trace_buffer trace)
{
    gas gases[LANES];
    find_gases(column, lit, level, gases, trace);
    real cloud[CLOUD_FIELDS][LANES];
    UNROLL
    for (lks_u32 field = 0; field < CLOUD_FIELDS; field++)
        FOR_EACH_LANE (lane)
            cloud[field][lane] = column->clouds[(lks_u32)level * CLOUD_ROW + field * SOLAR_BANDS +
                                                solar_band[column->first_interval + lane]];
    FOR_EACH_LANE (lane) {
        const real omega = cloud[CLOUD_ALBEDO][lane], g = cloud[CLOUD_ASYMMETRY][lane];
        respond(column, lit, level, SOLAR_CLOUDY, lane,
                cloudy_medium(gases[lane], cloud[CLOUD_BEAM_DEPTH][lane], omega, g),
                cloudy_medium(gases[lane], cloud[CLOUD_DIFFUSE_DEPTH][lane], omega, g), layer,
                trace);
    }
}

#endif
