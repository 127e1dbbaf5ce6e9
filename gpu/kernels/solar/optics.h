/* What all intervals of a column share: the stages `absorbers`, `cloud` and `cldscale`. */
#ifndef LKS_GPU_KERNELS_SOLAR_OPTICS_H
#define LKS_GPU_KERNELS_SOLAR_OPTICS_H

#include "gpu/kernels/solar/queues.h"
#include "gpu/kernels/solar/spectrum.h"

/* Fills the row of `air` for the layer above a half level. */
FUNCTION void store_absorbers(SETUP setup, share own, lks_u32 h, INPUT pressure, INPUT temperature,
                              INPUT humidity, INPUT o3, GLOBAL real *row, trace_buffer trace)
{
    const lks_u32 half_levels = setup->levels + 1;
    GLOBAL const real *p = pressure + own.column * half_levels;
    /* The air above the top is like the first layer's. */
    const lks_u32 level = h > 0 ? h - 1 : 0;
    const lks_u64 cell = own.column * setup->levels + level;
    const real upper = h > 0 ? p[level] : 0;
    const real lower = h > 0 ? p[h] : real_max(p[0], REAL(1e-3));
    const real dp = lower - upper, middle = REAL(0.5) * (upper + lower);

    const real broadening = real_pow(middle / REAL(300), REAL(0.8));
    const real warming = 1 + REAL(0.00135) * (temperature[cell] - REAL(240));
    const real water = REAL(1.02) * humidity[cell] * dp * broadening * warming + REAL(1e-9);
    const real ozone = REAL(1.02) * REAL(466.7) * o3[cell] * dp + REAL(1e-8);

    const lks_u64 at = own.traced_column * half_levels + h;
    row[AIR_THICKNESS] = TAP(trace, SOLAR_TRACE_THICKNESS, at, dp);
    row[AIR_WATER] = TAP(trace, SOLAR_TRACE_WATER, at, water);
    row[AIR_OZONE] = TAP(trace, SOLAR_TRACE_OZONE, at, ozone);
}

FUNCTION void repeat_above(GLOBAL real *row)
{
    for (lks_i32 i = -1; i >= -AIR_LEAD * AIR_FIELDS; i--)
        row[i] = row[i + AIR_FIELDS];
}

/* Tau, omega tau and g omega tau: what a mixture adds. */
typedef struct {
    real depth, scattering, forward;
} moments;

#define FIT(c, r) (REAL((c)[0]) + (REAL((c)[1]) + REAL((c)[2]) * (r)) * (r))

FUNCTION moments phase_moments(lks_u32 phase, lks_u32 band, real path, real radius)
{
    moments of;
    of.depth = path * (REAL(solar_extinction[phase][band][0]) +
                       REAL(solar_extinction[phase][band][1]) / radius);
    of.scattering = (1 - FIT(solar_coalbedo[phase][band], radius)) * of.depth;
    of.forward = FIT(solar_asymmetry[phase][band], radius) * of.scattering;
    return of;
}

/* Stores the albedo and asymmetry of both phases together, and returns their depth. */
FUNCTION real mix_phases(moments liquid, moments ice, GLOBAL real *cloud, trace_buffer trace,
                         lks_u64 at)
{
    const real total = liquid.depth + ice.depth;
    const real scattering = liquid.scattering + ice.scattering;
    real depth = 0, albedo = 0, asymmetry = 0;
    if (total > REAL(SOLAR_LEAST_DEPTH)) {
        depth = total;
        albedo = scattering / total;
        asymmetry = (liquid.forward + ice.forward) / scattering;
    }
    cloud[CLOUD_ALBEDO * SOLAR_BANDS] = TAP(trace, SOLAR_TRACE_CLOUD_ALBEDO, at, albedo);
    cloud[CLOUD_ASYMMETRY * SOLAR_BANDS] = TAP(trace, SOLAR_TRACE_CLOUD_ASYMMETRY, at, asymmetry);
    return TAP(trace, SOLAR_TRACE_CLOUD_DEPTH, at, depth);
}

/* A coordinate in a table: the nearest node that has two neighbours, and the distance from it. */
typedef struct {
    lks_i32 node;
    real offset;
} place;

FUNCTION place place_of(real x, lks_i32 nodes)
{
    /* With the limits first, even a NaN stays in the table. */
    const real inner = real_min((real)(nodes - 2), real_max(REAL(1), x + REAL(0.5)));
    place on;
    on.node = (lks_i32)inner;
    on.offset = x - (real)on.node;
    return on;
}

FUNCTION real parabola(GLOBAL const real *centre, lks_i32 stride, place on)
{
    const real slope = centre[stride] - centre[-stride];
    const real bend = centre[stride] + centre[-stride] - 2 * centre[0];
    return REAL(0.5) * (on.offset * slope + on.offset * on.offset * bend);
}

/* Along the cover and depth axes of a table whose entries lie `stride` apart. */
FUNCTION real on_plane(GLOBAL const real *centre, lks_i32 stride, place by_cover, place by_depth)
{
    return centre[0] + parabola(centre, SOLAR_TAU_NODES * stride, by_cover) +
           parabola(centre, stride, by_depth);
}

FUNCTION void store_scaled_depths(real depth, place by_cover, place by_sun, INPUT chi_beam,
                                  INPUT chi_diffuse, GLOBAL real *cloud, trace_buffer trace,
                                  lks_u64 at)
{
    real beam = 0, diffuse = 0;
    if (depth > 0) {
        const real decades = real_log10(real_min(depth, REAL(SOLAR_TAU_LAST)));
        const place by_depth =
            place_of((decades + REAL(SOLAR_TAU_OFFSET)) / REAL(SOLAR_TAU_STEP), SOLAR_TAU_NODES);
        const lks_i32 entry = by_cover.node * SOLAR_TAU_NODES + by_depth.node;
        GLOBAL const real *centre = chi_beam + entry * SOLAR_MU_NODES + by_sun.node;
        beam = on_plane(centre, SOLAR_MU_NODES, by_cover, by_depth) + parabola(centre, 1, by_sun);
        diffuse = on_plane(chi_diffuse + entry, 1, by_cover, by_depth);
    }
    cloud[CLOUD_BEAM_DEPTH * SOLAR_BANDS] =
        TAP(trace, SOLAR_TRACE_BEAM_DEPTH, at, real_clamp(beam, 0, 1) * depth);
    cloud[CLOUD_DIFFUSE_DEPTH * SOLAR_BANDS] =
        TAP(trace, SOLAR_TRACE_DIFFUSE_DEPTH, at, real_clamp(diffuse, 0, 1) * depth);
}

/* An item is a half level and the layer above it. A dark column gets its results here. */
KERNEL(solar_optics)
(KERNEL_CONTEXT SETUP setup, INPUT mu0, INPUT pressure, INPUT temperature, INPUT humidity, INPUT o3,
 INPUT fraction, INPUT q_liquid, INPUT q_ice, INPUT re_liquid, INPUT re_ice, INPUT covers,
 INPUT chi_beam, INPUT chi_diffuse, OUTPUT air, OUTPUT clouds, RESULT_BUFFERS, trace_buffer trace)
{
    const share own = SHARE_OF(setup->levels + 1);
    if (own.column >= setup->columns)
        return;
    for (lks_u32 h = own.first_row; h < own.end_row; h++) {
        if (mu0[own.column] <= 0) {
            const real none[SOLAR_OUT_COUNT] = {0};
            store_results(setup, own.column, h, none, RESULTS, trace);
            continue;
        }
        GLOBAL real *row = air + air_start(setup, own.column) + h * AIR_FIELDS;
        store_absorbers(setup, own, h, pressure, temperature, humidity, o3, row, trace);
        const lks_u32 level = h - 1;
        const lks_u64 cell = own.column * setup->levels + level;
        row[AIR_FRACTION] = h > 0 ? fraction[cell] : 0;
        if (h == 0)
            repeat_above(row);
        if (!has_cloud(row[AIR_FRACTION]))
            continue;

        const lks_u32 group = (lks_u32)(level >= setup->group_start[SOLAR_MIDDLE]) +
                              (lks_u32)(level >= setup->group_start[SOLAR_LOW]);
        const real spread = covers[own.column * SOLAR_GROUPS + group];
        const place by_cover = place_of(10 * fraction[cell] / spread, SOLAR_COVER_NODES);
        const place by_sun = place_of(10 * mu0[own.column], SOLAR_MU_NODES);
        const real thickness = row[AIR_THICKNESS];
        const real mass = REAL(1e5) * thickness / REAL(SOLAR_GRAVITY); /* [g m-2] */
        for (lks_u32 band = 0; band < SOLAR_BANDS; band++) {
            const lks_u64 at = (own.traced_column * setup->levels + level) * SOLAR_BANDS + band;
            GLOBAL real *cloud = clouds + cell * CLOUD_ROW + band;
            const real depth = mix_phases(
                phase_moments(SOLAR_LIQUID, band, mass * q_liquid[cell], re_liquid[cell]),
                phase_moments(SOLAR_ICE, band, mass * q_ice[cell], re_ice[cell]), cloud, trace, at);
            store_scaled_depths(depth, by_cover, by_sun, chi_beam, chi_diffuse, cloud, trace, at);
        }
    }
}

#endif
