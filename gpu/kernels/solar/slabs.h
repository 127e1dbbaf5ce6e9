/* The layers of one slab, in a thread's registers. The host stores them all on the way up. A GPU
 * stores only those with cloud, and computes the others again on the way down, which is faster. */
#ifndef LKS_GPU_KERNELS_SOLAR_SLABS_H
#define LKS_GPU_KERNELS_SOLAR_SLABS_H

#include "gpu/kernels/solar/layers.h"

typedef struct {
    response layer[SLAB_LEVELS];
    lks_u32 cloudy;  /* a bit for each layer that has a cloudy version */
    lks_i32 version; /* that those layers have now */
} slab_layers;

#define FOR_EACH_LAYER(step)                                                                       \
    UNROLL                                                                                         \
    for (lks_u32 step = 0; (step) < SLAB_LEVELS; (step)++)

FUNCTION lks_i32 level_of(solar_slab slab, lks_u32 step)
{
    return slab.first_level + (lks_i32)step;
}

FUNCTION GLOBAL real *stored_layer(const stack *column, solar_slab slab, lks_u32 step,
                                   lks_i32 version)
{
    return column->layers + (level_of(slab, step) * LAYER_ROW + version * VERSION_ROW);
}

FUNCTION void store_layer(GLOBAL real *stored, const response *layer)
{
    UNROLL
    for (lks_u32 property = 0; property < SOLAR_PROPERTIES; property++)
        FOR_EACH_LANE (lane)
            stored[property * SOLAR_INTERVALS + lane] = layer->of[property][lane];
}

FUNCTION void load_layer(GLOBAL const real *stored, response *layer)
{
    UNROLL
    for (lks_u32 property = 0; property < SOLAR_PROPERTIES; property++)
        FOR_EACH_LANE (lane)
            layer->of[property][lane] = stored[property * SOLAR_INTERVALS + lane];
}

FUNCTION void make_transparent(response *layer)
{
    UNROLL
    for (lks_u32 property = 0; property < SOLAR_PROPERTIES; property++)
        FOR_EACH_LANE (lane)
            layer->of[property][lane] =
                property == SOLAR_UNSCATTERED || property == SOLAR_TRANSMITTANCE ? 1 : 0;
}

/* The sweeps ask this one slab ahead, which also brings that slab's air into a GPU's cache. */
FUNCTION lks_u32 cloudy_steps(const stack *column, solar_slab slab)
{
    lks_u32 cloudy = 0;
    FOR_EACH_LAYER (step)
        cloudy |= (lks_u32)has_cloud(air_at(column, AIR_FRACTION, level_of(slab, step) + 1))
                  << step;
    return cloudy >> slab.padding << slab.padding;
}

FUNCTION void store_cloudy_layers(const stack *column, const lighting *lit, solar_slab slab,
                                  lks_u32 cloudy, trace_buffer trace)
{
    for (lks_u32 step = 0; cloudy >> step; step++) {
        if (cloudy >> step & 1u) {
            response layer;
            find_cloudy_layer(column, lit, level_of(slab, step), &layer, trace);
            store_layer(stored_layer(column, slab, step, SOLAR_CLOUDY), &layer);
        }
    }
}

/* A GPU computes the padding too, so that no branch parts the layers' instructions. */
FUNCTION void hold_clear_layers(const stack *column, const lighting *lit, solar_slab slab,
                                lks_u32 cloudy, bool again, slab_layers *held, trace_buffer trace)
{
    held->cloudy = cloudy;
    held->version = SOLAR_CLEAR;
    FOR_EACH_LAYER (step) {
        if (ON_HOST && step < slab.padding)
            continue;
        if (ON_HOST && again)
            load_layer(stored_layer(column, slab, step, SOLAR_CLEAR), &held->layer[step]);
        else
            find_clear_layer(column, lit, level_of(slab, step), &held->layer[step], trace);
    }
}

FUNCTION void pad(solar_slab slab, slab_layers *held)
{
    if (slab.padding > 0) {
        FOR_EACH_LAYER (step)
            if (step < slab.padding)
                make_transparent(&held->layer[step]);
    }
}

FUNCTION void store_clear_layers(const stack *column, solar_slab slab, const slab_layers *held)
{
    const lks_u32 kept = ON_HOST ? ~0u << slab.padding : held->cloudy;
    if (kept) {
        FOR_EACH_LAYER (step)
            if (kept >> step & 1u)
                store_layer(stored_layer(column, slab, step, SOLAR_CLEAR), &held->layer[step]);
    }
}

/* Gives the layers with cloud the version that they have in a sky. */
FUNCTION void enter_sky(const stack *column, solar_slab slab, lks_u32 sky, slab_layers *held)
{
    const lks_i32 version = sky & slab.bit ? SOLAR_CLOUDY : SOLAR_CLEAR;
    if (!held->cloudy || version == held->version)
        return;
    held->version = version;
    FOR_EACH_LAYER (step)
        if (held->cloudy >> step & 1u)
            load_layer(stored_layer(column, slab, step, version), &held->layer[step]);
}

#endif
