/* The stages merge, layer_lw and layer_sw. A cloudy layer is solved once, and its response is
 * stored. A clear one is solved wherever it is needed, which costs less than fetching its response.
 */
#ifndef LKS_GPU_KERNELS_MCICA_LAYERS_H
#define LKS_GPU_KERNELS_MCICA_LAYERS_H

#include "gpu/kernels/mcica/clouds.h"
#include "gpu/kernels/mcica/two_stream.h"

/* The gas of a thread's subcolumns. Each field starts at lane 0 of the top level. */
typedef struct {
    bool sunlit;
    GLOBAL const real *od, *other; /* the Planck flux, or the single-scattering albedo */
    lks_u32 column[MOST_LANES], g[MOST_LANES];
    real mu[MOST_LANES];
} gas_lanes;

FUNCTION void find_gas(setup_buffer setup, lane_run own, bool sunlit, index_buffer columns,
                       input_buffer od, input_buffer other, input_buffer mu0, gas_lanes *gas)
{
    gas->sunlit = sunlit;
    gas->od = od + gas_origin(own, columns, setup->levels);
    gas->other = other + gas_origin(own, columns, sunlit ? setup->levels : setup->levels + 1);
    FOR_EACH_LANE (lane) {
        gas->column[lane] = (lks_u32)columns[slot_of(own, lane)];
        gas->g[lane] = gpoint_of(own, lane);
        gas->mu[lane] = sunlit ? mu0[gas->column[lane]] : 0;
    }
}

FUNCTION response tap_layer(lks_u32 field, lks_u64 traced, response layer, trace_buffer trace)
{
    if (field >= MCICA_TAP_SW_CLEAR) {
        layer.reflectance = TAP(trace, field, traced, layer.reflectance);
        layer.through = TAP(trace, field + 4, traced, layer.through);
        field++;
    } else if (field == MCICA_TAP_LW_CLOUDY) {
        layer.reflectance = TAP(trace, field + 3, traced, layer.reflectance);
    }
    layer.transmittance = TAP(trace, field, traced, layer.transmittance);
    layer.up = TAP(trace, field + 1, traced, layer.up);
    layer.dn = TAP(trace, field + 2, traced, layer.dn);
    (void)traced, (void)trace;
    return layer;
}

/* A GPU also asks for layers below the surface. They are empty, and pass all light unchanged. */
FUNCTION real gas_value(GLOBAL const real *field, lks_u32 rows, lane_run own, lks_u32 l,
                        lks_u64 lane)
{
    const lks_u32 row = l * own.stride;
    return ON_HOST || l < rows ? field[row + lane] : 0;
}

FUNCTION response clear_layer(setup_buffer setup, lane_run own, bool sunlit, const gas_lanes *gas,
                              lks_u64 lane, lks_u32 l, trace_buffer trace)
{
    const lks_u32 levels = setup->levels;
    const lks_u64 traced = traced_layer(setup, gas->column[lane], l, gas->g[lane]);
    const real od = gas_value(gas->od, levels, own, l, lane);
    if (sunlit) {
        const medium air = {od, gas_value(gas->other, levels, own, l, lane), 0};
        return tap_layer(MCICA_TAP_SW_CLEAR, traced, scatter_beam(air, gas->mu[lane], true), trace);
    }
    const real top = gas_value(gas->other, levels + 1, own, l, lane);
    const real bottom = gas_value(gas->other, levels + 1, own, l + 1, lane);
    return tap_layer(MCICA_TAP_LW_CLEAR, traced, emit_clear(od, top, bottom), trace);
}

/* `at` is the first part of a layer's response. */
FUNCTION void put_response(GLOBAL real *at, bool sunlit, response layer)
{
    at[MCICA_REFLECTANCE * BLOCK_LANES] = layer.reflectance;
    at[MCICA_TRANSMITTANCE * BLOCK_LANES] = layer.transmittance;
    at[MCICA_SENT_UP * BLOCK_LANES] = layer.up;
    at[MCICA_SENT_DN * BLOCK_LANES] = layer.dn;
    if (sunlit)
        at[MCICA_THROUGH * BLOCK_LANES] = layer.through;
}

FUNCTION response get_response(GLOBAL const real *at, bool sunlit)
{
    const response layer = {at[MCICA_REFLECTANCE * BLOCK_LANES],
                            at[MCICA_TRANSMITTANCE * BLOCK_LANES], at[MCICA_SENT_UP * BLOCK_LANES],
                            at[MCICA_SENT_DN * BLOCK_LANES],
                            sunlit ? at[MCICA_THROUGH * BLOCK_LANES] : 0};
    return layer;
}

enum { RESPONSE_VALUES = MCICA_RESPONSE_PARTS * BLOCK_LANES }; /* of one layer of a block */

/* What the kernels for cloudy layers read. */
typedef struct {
    GLOBAL const mcica_cloud *list;
    GLOBAL const mcica_column *summary;
    GLOBAL const lks_u32 *keys;
    GLOBAL const float *pdf;
    GLOBAL const real *od, *ssa, *asymmetry;
} cloud_fields;

/* The nth cloudy layer of each lane. */
typedef struct {
    lks_u32 level[MOST_LANES]; /* past the surface in a lane that has no more */
    double std[MOST_LANES];
    real share[MOST_LANES]; /* the rank and then the scaling; in homogeneous mode the fraction */
    real od[MOST_LANES], ssa[MOST_LANES], asymmetry[MOST_LANES];
    real gas_od[MOST_LANES], gas_other[MOST_LANES], planck_bottom[MOST_LANES];
} cloudy_lanes;

FUNCTION void fetch_optics(setup_buffer setup, lane_run own, const gas_lanes *gas,
                           const cloud_fields *clouds, lks_u64 lane, lks_u32 level, lks_u32 row,
                           cloudy_lanes *found)
{
    const lks_u64 at = (lks_u64)row * setup->gpoints + gas->g[lane];
    const lks_u64 place = (lks_u64)level * own.stride + lane;
    found->level[lane] = level;
    found->od[lane] = clouds->od[at];
    found->ssa[lane] = clouds->ssa[at];
    found->asymmetry[lane] = clouds->asymmetry[at];
    found->gas_od[lane] = gas->od[place];
    found->gas_other[lane] = gas->other[place];
    found->planck_bottom[lane] = gas->sunlit ? 0 : gas->other[place + own.stride];
}

FUNCTION response cloudy_layer(setup_buffer setup, const gas_lanes *gas, const cloudy_lanes *found,
                               lks_u64 lane, trace_buffer trace)
{
    const lks_u64 traced = traced_layer(setup, gas->column[lane], found->level[lane], gas->g[lane]);
    const lks_u32 field = MCICA_TAP_MERGED + 3 * setup->spectrum;
    const real other = found->gas_other[lane];
    const medium cloud = {found->od[lane], found->ssa[lane], found->asymmetry[lane]};
    const real scaling =
        TAP(trace, MCICA_TAP_SCALING + setup->spectrum, traced, found->share[lane]);
    medium m = mix_in(found->gas_od[lane], gas->sunlit ? other : 0, cloud, scaling);
    m.od = TAP(trace, field, traced, m.od);
    m.ssa = TAP(trace, field + 1, traced, m.ssa);
    m.asymmetry = TAP(trace, field + 2, traced, m.asymmetry);
    (void)field;
    if (gas->sunlit)
        return tap_layer(MCICA_TAP_SW_CLOUDY, traced, scatter_beam(m, gas->mu[lane], false), trace);
    return tap_layer(MCICA_TAP_LW_CLOUDY, traced, emit_cloudy(m, other, found->planck_bottom[lane]),
                     trace);
}

/* All lanes take their nth cloudy layer together, at whatever level it is. What is stored for a
 * lane that has no more is never read. */
FUNCTION void solve_cloudy_layers(setup_buffer setup, lane_run own, const gas_lanes *gas,
                                  const cloud_fields *clouds, GLOBAL real *RESTRICT responses,
                                  trace_buffer trace)
{
    subcolumn walks[MOST_LANES] ZEROED;

    lks_u32 cloudy[MOST_LANES] ZEROED, most = 0;
    cloudy_lanes found = {0};
    FOR_EACH_LANE (lane) {
        const mcica_column whole = clouds->summary[gas->column[lane]];
        walks[lane] = open_subcolumn(setup, clouds->keys, whole, gas->column[lane], gas->g[lane]);
        cloudy[lane] = whole.cloudy;
        most = whole.cloudy > most ? whole.cloudy : most;
    }
    GLOBAL real *top = responses + block_origin(own, setup->levels * MCICA_RESPONSE_PARTS);
    for (lks_u32 nth = 0; nth < most; nth++) {
        /* The cloudiest columns come first. Under fast, fewer lanes could change a bit. */
        while (ON_HOST && STRICT && nth >= cloudy[own.lanes - 1])
            own.lanes--;

        FOR_EACH_LANE (lane) {
            found.level[lane] = setup->levels;
            if (nth >= cloudy[lane])
                continue;
            const mcica_cloud layer = clouds->list[cloud_index(setup, gas->column[lane], nth)];
            fetch_optics(setup, own, gas, clouds, lane, layer.level, layer.row, &found);
            found.std[lane] = layer.std;
            found.share[lane] = setup->clouds == MCICA_SAMPLED
                                    ? next_rank(setup, clouds->keys, gas->column[lane],
                                                gas->g[lane], layer, &walks[lane])
                                    : (real)layer.fraction;
        }

        if (setup->clouds == MCICA_SAMPLED)
            FOR_EACH_LANE (lane)
                found.share[lane] = scaling_of(
                    setup, clouds->pdf, found.share[lane], found.std[lane],
                    traced_layer(setup, gas->column[lane], found.level[lane], gas->g[lane]), trace);
        FOR_EACH_LANE (lane)
            put_response(top + (lks_u64)nth * RESPONSE_VALUES + lane, gas->sunlit,
                         cloudy_layer(setup, gas, &found, lane, trace));
    }
}

#endif
