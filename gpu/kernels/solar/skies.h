/* The stage `cldflx`. The sweep up stores the albedos only between slabs. The sweep down finds
 * those within a slab again, and with them the reciprocals that it needs anyway. */
#ifndef LKS_GPU_KERNELS_SOLAR_SKIES_H
#define LKS_GPU_KERNELS_SOLAR_SKIES_H

#include "gpu/kernels/solar/slabs.h"
#include "gpu/kernels/solar/spectrum.h"

/* Of all that lies below a half level. */
typedef struct {
    real diffuse, beam;
} albedo;

typedef struct {
    real diffuse[LANES], beam[LANES];
} albedo_row;

typedef struct {
    real weight[SOLAR_SKIES];
    real beam[SOLAR_SKIES][LANES], diffuse[SOLAR_SKIES][LANES]; /* going down */
} skylight;

#define PROPERTY(name) layer->of[SOLAR_##name][lane]

/* The skies that are cloudy only in the groups of `bits` rise from 0, and then return to it. */
FUNCTION lks_u32 next_sky(lks_u32 sky, lks_u32 bits)
{
    return (sky - bits) & bits;
}

FUNCTION GLOBAL real *stored_albedos(const stack *column, lks_u32 index, lks_u32 sky)
{
    return column->albedos + (index * ALBEDO_ROW + sky * SKY_ROW);
}

FUNCTION void store_albedos(GLOBAL real *stored, const albedo_row *row)
{
    FOR_EACH_LANE (lane) {
        stored[ALBEDO_DIFFUSE * SOLAR_INTERVALS + lane] = row->diffuse[lane];
        stored[ALBEDO_BEAM * SOLAR_INTERVALS + lane] = row->beam[lane];
    }
}

FUNCTION void load_albedos(GLOBAL const real *stored, albedo_row *row)
{
    FOR_EACH_LANE (lane) {
        row->diffuse[lane] = stored[ALBEDO_DIFFUSE * SOLAR_INTERVALS + lane];
        row->beam[lane] = stored[ALBEDO_BEAM * SOLAR_INTERVALS + lane];
    }
}

FUNCTION void prefetch_albedos(const stack *column, solar_slab slab, lks_u32 index)
{
    const lks_u32 bits = column->covered & slab.bits_below;
    for (lks_u32 sky = next_sky(0, bits); sky != 0; sky = next_sky(sky, bits)) {
        PREFETCH(stored_albedos(column, index, sky) + ALBEDO_DIFFUSE * SOLAR_INTERVALS);
        PREFETCH(stored_albedos(column, index, sky) + ALBEDO_BEAM * SOLAR_INTERVALS);
    }
}

FUNCTION real bounces_of(const response *layer, lks_u32 lane, albedo below)
{
    const real escaping = 1 - PROPERTY(REFLECTANCE) * below.diffuse;
    return SINGLE ? 1 / escaping : (real)reciprocal((double)escaping);
}

FUNCTION albedo add_layer(const response *layer, lks_u32 lane, albedo below, real bounces)
{
    const real a = below.diffuse, b = below.beam, t = PROPERTY(TRANSMITTANCE);
    const real returned = b * PROPERTY(UNSCATTERED) + a * PROPERTY(BEAM_TRANSMITTANCE);
    const albedo above = {PROPERTY(REFLECTANCE) + t * t * a * bounces,
                          PROPERTY(BEAM_REFLECTANCE) + t * returned * bounces};
    return above;
}

/* Skies that differ only in higher groups have the same albedos here, so only one is computed. */
FUNCTION void climb(const stack *column, solar_slab slab, lks_u32 index, slab_layers *held,
                    albedo_row carried[SOLAR_SKIES])
{
    const lks_u32 bits = column->covered & (2 * slab.bit - 1);
    if (bits & ~slab.bits_below)
        for (lks_u32 sky = next_sky(0, bits); sky != 0; sky = next_sky(sky, bits))
            carried[sky] = carried[sky & slab.bits_below];
    lks_u32 sky = 0;
    do {
        albedo_row row = carried[sky];
        enter_sky(column, slab, sky, held);
        FOR_EACH_LANE (lane) {
            albedo below = {row.diffuse[lane], row.beam[lane]};
            FOR_EACH_LAYER (climbed) {
                const response *layer = &held->layer[SLAB_LEVELS - 1 - climbed];
                below = add_layer(layer, lane, below, bounces_of(layer, lane, below));
            }
            row.diffuse[lane] = below.diffuse;
            row.beam[lane] = below.beam;
        }
        carried[sky] = row;
        store_albedos(stored_albedos(column, index - 1, sky), &row);
        sky = next_sky(sky, bits);
    } while (sky != 0);
}

/* `ground` is the column's first albedo. The other three follow, a batch apart, in the order of the
 * inputs. */
FUNCTION void sweep_up(SETUP setup, const stack *column, const lighting *lit,
                       GLOBAL const real *ground, trace_buffer trace)
{
    const lks_u32 last = setup->slab_count - 1;
    albedo_row surface, carried[SOLAR_SKIES];
    FOR_EACH_LANE (lane) {
        const lks_u32 i = column->first_interval + lane;
        const lks_u32 pair = i < SOLAR_VISIBLE_INTERVALS ? 0 : 2;
        surface.beam[lane] = ground[pair * setup->columns];
        surface.diffuse[lane] = ground[(pair + 1) * setup->columns];
    }
    for (lks_u32 sky = 0; sky < SOLAR_SKIES; sky++)
        carried[sky] = surface;
    store_albedos(stored_albedos(column, last, 0), &surface);

    lks_u32 cloudy = cloudy_steps(column, setup->slabs[last]);
    for (lks_u32 index = last + 1; index-- > 0;) {
        const solar_slab slab = setup->slabs[index];
        slab_layers held;
        store_cloudy_layers(column, lit, slab, cloudy, trace);
        hold_clear_layers(column, lit, slab, cloudy, false, &held, trace);
        cloudy = cloudy_steps(column, setup->slabs[index > 0 ? index - 1 : 0]);
        pad(slab, &held);
        store_clear_layers(column, slab, &held);
        if (index > 0)
            climb(column, slab, index, &held, carried);
    }
}

FUNCTION void put_profile(const stack *column, solar_slab slab, lks_u32 seat, lks_u32 step,
                          lks_u32 out, const real flux[LANES], SHARED flux_table *table,
                          trace_buffer trace)
{
    FOR_EACH_LANE (lane) {
        const lks_u64 at = traced_at(column, column->levels + 1, half_level_of(slab, step), lane);
        table->profile[out][seat * SLAB_LEVELS + step][column->first_interval + lane] =
            TAP(trace, SOLAR_TRACE_CLDFLX + out, at, flux[lane]);
    }
}

/* Takes the light through a slab in every sky, and sums the skies below each layer. `ahead` starts
 * as the clear sky's albedos: each sky's are loaded while the sky before is computed. */
FUNCTION void descend(SETUP setup, const stack *column, lks_u32 index, slab_layers *held,
                      albedo_row ahead, skylight *light, lks_u32 seat, SHARED flux_table *table,
                      trace_buffer trace)
{
    const solar_slab slab = setup->slabs[index];
    real net_sum[SLAB_LEVELS][LANES] = {{0}}, up_sum[SLAB_LEVELS][LANES] = {{0}};
    lks_u32 sky = 0;
    do {
        const lks_u32 next = next_sky(sky, column->covered);
        const albedo_row row = ahead;
        load_albedos(stored_albedos(column, index, next & slab.bits_below), &ahead);
        const real weight = light->weight[sky];
        real net[SLAB_LEVELS][LANES], up[SLAB_LEVELS][LANES];
        enter_sky(column, slab, sky, held);
        FOR_EACH_LANE (lane) {
            real beam = light->beam[sky][lane], diffuse = light->diffuse[sky][lane];
            albedo under[SLAB_LEVELS], below = {row.diffuse[lane], row.beam[lane]};
            real bounces[SLAB_LEVELS];
            FOR_EACH_LAYER (climbed) {
                const lks_u32 step = SLAB_LEVELS - 1 - climbed;
                under[step] = below;
                bounces[step] = bounces_of(&held->layer[step], lane, below);
                below = add_layer(&held->layer[step], lane, below, bounces[step]);
            }
            FOR_EACH_LAYER (step) {
                const response *layer = &held->layer[step];
                const real leaving = beam * PROPERTY(UNSCATTERED);
                const real reflected = under[step].beam * leaving;
                const real source = PROPERTY(TRANSMITTANCE) * diffuse +
                                    PROPERTY(REFLECTANCE) * reflected +
                                    PROPERTY(BEAM_TRANSMITTANCE) * beam;
                beam = leaving;
                diffuse = source * bounces[step];
                up[step][lane] = under[step].diffuse * diffuse + reflected;
                net[step][lane] = beam + diffuse - up[step][lane];
                net_sum[step][lane] += weight * net[step][lane];
                up_sum[step][lane] += weight * up[step][lane];
            }
            light->beam[sky][lane] = beam;
            light->diffuse[sky][lane] = diffuse;
        }
        if (sky == 0) {
            FOR_EACH_LAYER (step) {
                put_profile(column, slab, seat, step, SOLAR_OUT_NET_CLEAR, net[step], table, trace);
                put_profile(column, slab, seat, step, SOLAR_OUT_UP_CLEAR, up[step], table, trace);
            }
        }
        sky = next;
    } while (sky != 0);
    FOR_EACH_LAYER (step) {
        put_profile(column, slab, seat, step, SOLAR_OUT_NET, net_sum[step], table, trace);
        put_profile(column, slab, seat, step, SOLAR_OUT_UP, up_sum[step], table, trace);
    }
}

FUNCTION void put_surface(const stack *column, const skylight *light, lks_u32 seat,
                          SHARED flux_table *table, trace_buffer trace)
{
    FOR_EACH_LANE (lane) {
        real direct = 0, diffuse = 0;
        for (lks_u32 sky = 0; sky < SOLAR_SKIES; sky++) {
            if (sky & ~column->covered)
                continue;
            direct += light->weight[sky] * light->beam[sky][lane];
            diffuse += light->weight[sky] * light->diffuse[sky][lane];
        }
        const lks_u32 i = column->first_interval + lane;
        const lks_u64 at = traced_at(column, 1, 0, lane);
        table->surface[SOLAR_OUT_DIRECT - SOLAR_PROFILES][seat][i] =
            TAP(trace, SOLAR_TRACE_CLDFLX + SOLAR_OUT_DIRECT, at, direct);
        table->surface[SOLAR_OUT_DIFFUSE - SOLAR_PROFILES][seat][i] =
            TAP(trace, SOLAR_TRACE_CLDFLX + SOLAR_OUT_DIFFUSE, at, diffuse);
    }
}

FUNCTION void enter_top(const stack *column, const lighting *lit, GLOBAL const real *cover,
                        real mu0, skylight *light)
{
    const real high = cover[SOLAR_HIGH], middle = cover[SOLAR_MIDDLE], low = cover[SOLAR_LOW];
    for (lks_u32 sky = 0; sky < SOLAR_SKIES; sky++)
        light->weight[sky] = (sky & 4u ? high : 1 - high) * (sky & 2u ? middle : 1 - middle) *
                             (sky & 1u ? low : 1 - low);
    FOR_EACH_LANE (lane) {
        const real above = lit->k_ozone[lane] * air_at(column, AIR_OZONE, 0) +
                           lit->k_water[lane] * air_at(column, AIR_WATER, 0);
        const real path = above / mu0;
        const real incoming = real_exp(-path), scattered = -real_expm1(-path);
        for (lks_u32 sky = 0; sky < SOLAR_SKIES; sky++) {
            light->beam[sky][lane] = incoming;
            light->diffuse[sky][lane] = scattered;
        }
    }
}

#endif
