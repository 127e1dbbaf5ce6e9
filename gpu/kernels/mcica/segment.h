/* The stage adding within one segment: a few layers, which a GPU's thread holds in registers. */
#ifndef LKS_GPU_KERNELS_MCICA_SEGMENT_H
#define LKS_GPU_KERNELS_MCICA_SEGMENT_H

#include "gpu/kernels/mcica/blend.h"
#include "gpu/kernels/mcica/layers.h"

enum {
    DEPTH_LW = ON_HOST ? MCICA_HOST_DEPTH : MCICA_DEVICE_DEPTH_LW,
    DEPTH_SW = ON_HOST ? MCICA_HOST_DEPTH : MCICA_DEVICE_DEPTH_SW,
    MOST_DEPTH = DEPTH_LW > DEPTH_SW ? DEPTH_LW : DEPTH_SW
};

FUNCTION lks_u32 depth_of(bool sunlit)
{
    return sunlit ? DEPTH_SW : DEPTH_LW;
}

/* One layer of each lane. */
typedef struct {
    real reflectance[MOST_LANES], transmittance[MOST_LANES], up[MOST_LANES], dn[MOST_LANES],
        through[MOST_LANES];
} response_lanes;

FUNCTION void set_lane(response_lanes *lanes, lks_u64 lane, response layer)
{
    lanes->reflectance[lane] = layer.reflectance;
    lanes->transmittance[lane] = layer.transmittance;
    lanes->up[lane] = layer.up;
    lanes->dn[lane] = layer.dn;
    lanes->through[lane] = layer.through;
}

typedef real by_half_level[MOST_DEPTH + 1][MOST_LANES];

/* The responses are those of the clear sky until the clouds are laid over them. */
typedef struct {
    response_lanes layer[MOST_DEPTH];
    real bounces[MOST_DEPTH][MOST_LANES]; /* the sum over reflections with all below */
    by_half_level albedo, source, beam;   /* the first two are of all below */
} segment_values;

typedef struct {
    bool sunlit;
    lks_u32 first, count; /* of its layers; a GPU's count is constant, so that loops unroll */
    segment_values *of;
} segment;

/* For what several sweeps call. Inlining it would only slow the host's compiler. */
#if ON_HOST
#define SWEEP_STEP static __attribute__((noinline))
#else
#define SWEEP_STEP FUNCTION
#endif

#define FOR_EACH_LAYER(k) UNROLL for (lks_u32 k = 0; (k) < s.count; (k)++)

FUNCTION segment open_segment(setup_buffer setup, bool sunlit, lks_u32 number,
                              segment_values *values)
{
    const lks_u32 depth = depth_of(sunlit), left = setup->levels - number * depth;
    const segment s = {sunlit, number * depth, ON_HOST && left < depth ? left : depth, values};
    return s;
}

SWEEP_STEP void solve_clear_layers(setup_buffer setup, lane_run own, const gas_lanes *gas,
                                   segment s, trace_buffer trace)
{
    FOR_EACH_LAYER (k) {
        if (s.sunlit)
            FOR_EACH_LANE (lane)
                set_lane(&s.of->layer[k], lane,
                         clear_layer(setup, own, true, gas, lane, s.first + k, trace));
        else
            FOR_EACH_LANE (lane)
                set_lane(&s.of->layer[k], lane,
                         clear_layer(setup, own, false, gas, lane, s.first + k, trace));
    }
}

/* How many cloudy layers a column has above half level h. */
FUNCTION lks_u32 clouds_above(setup_buffer setup, count_buffer counts, lks_u32 column, lks_u32 h)
{
    return counts[(lks_u64)column * (setup->levels + 1) +
                  (ON_HOST || h < setup->levels ? h : setup->levels)];
}

/* `responses` starts at lane 0 of the first cloudy layer. */
SWEEP_STEP void lay_clouds(setup_buffer setup, lane_run own, const gas_lanes *gas,
                           count_buffer counts, input_buffer responses, segment s)
{
    const lks_u64 lanes = ON_HOST ? own.lanes : 1,
                  alike = own.by_column ? 1 : lanes; /* of one column */
    for (lks_u64 first = 0; first < lanes; first += alike) {
        const lks_u32 column = gas->column[first],
                      end = clouds_above(setup, counts, column, s.first + s.count);
        lks_u32 nth = clouds_above(setup, counts, column, s.first);
        if (nth == end)
            continue;
        FOR_EACH_LAYER (k) {
            if (clouds_above(setup, counts, column, s.first + k + 1) == nth)
                continue;
            GLOBAL const real *stored = responses + (lks_u64)nth++ * RESPONSE_VALUES;
            for (lks_u64 lane = first; lane < first + alike; lane++)
                set_lane(&s.of->layer[k], lane, get_response(stored + lane, s.sunlit));
        }
    }
}

/* From the beam at the segment's top. */
SWEEP_STEP void pass_beam(lane_run own, segment s)
{
    FOR_EACH_LAYER (k)
        FOR_EACH_LANE (lane)
            s.of->beam[k + 1][lane] = s.of->layer[k].through[lane] * s.of->beam[k][lane];
}

/* The flux that a layer sends out, from its `up` or `dn`. */
FUNCTION real sent(segment s, lks_u32 k, lks_u64 lane, real share)
{
    return s.sunlit ? share * s.of->beam[k][lane] : share;
}

/* A clear sky reflects no longwave. */
FUNCTION bool reflects(segment s, lks_u32 sky)
{
    return s.sunlit || sky == MCICA_ALL_SKY;
}

/* From the albedo and the source at the segment's bottom. */
SWEEP_STEP void add_upwards(lane_run own, lks_u32 sky, segment s)
{
    FOR_EACH_LAYER (risen) {
        const lks_u32 k = s.count - 1 - risen;
        FOR_EACH_LANE (lane) {
            const real r = s.of->layer[k].reflectance[lane], t = s.of->layer[k].transmittance[lane];
            const real a = s.of->albedo[k + 1][lane];
            const real bounces = reflects(s, sky) ? inverse(1 - r * a) : 1;
            const real rising =
                s.of->source[k + 1][lane] + a * sent(s, k, lane, s.of->layer[k].dn[lane]);
            s.of->source[k][lane] =
                sent(s, k, lane, s.of->layer[k].up[lane]) + t * rising * bounces;
            s.of->albedo[k][lane] = r + t * t * a * bounces;
            s.of->bounces[k][lane] = bounces;
        }
    }
}

/* The diffuse flux below layer k, from that above it. */
FUNCTION real pass_down(segment s, lks_u32 sky, lks_u32 k, lks_u64 lane, real above)
{
    const real passed = s.of->layer[k].transmittance[lane] * above,
               own = sent(s, k, lane, s.of->layer[k].dn[lane]);
    if (!STRICT && !reflects(s, sky))
        return passed + own;
    return (passed + s.of->layer[k].reflectance[lane] * s.of->source[k + 1][lane] + own) *
           s.of->bounces[k][lane];
}

#endif
