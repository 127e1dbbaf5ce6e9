/* Takes subcolumns through their segments. The adding method goes up and then down, and needs on
 * the way down what it found on the way up. That is too much for the chip, and slow to fetch. So
 * the upward sweep leaves only a checkpoint under each segment, from which the downward one solves
 * the segment again. */
#ifndef LKS_GPU_KERNELS_MCICA_SWEEPS_H
#define LKS_GPU_KERNELS_MCICA_SWEEPS_H

#include "gpu/kernels/mcica/tile.h"

/* What passes from one segment down to the next. */
typedef struct {
    real beam[MCICA_SKIES][MOST_LANES], diffuse[MCICA_SKIES][MOST_LANES];
} inflow;

/* The surface's two fields are emissivity and emission, or the diffuse and the direct albedo. */
FUNCTION void set_boundaries(const sweep *w, input_buffer surface_diffuse,
                             input_buffer surface_source, input_buffer incoming, inflow *in)
{
    const lane_run own = w->own;
    const bool sunlit = w->gas.sunlit;
    FOR_EACH_SKY (sky)
        FOR_EACH_LANE (lane) {
            const lks_u64 point = (lks_u64)w->gas.column[lane] * w->setup->gpoints + w->gas.g[lane];
            checkpoint(w, w->segments - 1, sky, MCICA_ALBEDO)[lane] =
                sunlit ? surface_diffuse[point] : 1 - surface_diffuse[point];
            checkpoint(w, w->segments - 1, sky, MCICA_SOURCE)[lane] = surface_source[point];
            in->beam[sky][lane] = sunlit ? w->gas.mu[lane] * incoming[point] : 0;
            in->diffuse[sky][lane] = 0;
        }
}

FUNCTION void light_sky(const sweep *w, lks_u32 sky, segment s)
{
    if (sky == MCICA_ALL_SKY)
        lay_clouds(w->setup, w->own, &w->gas, w->counts, w->responses, s);
    if (s.sunlit)
        pass_beam(w->own, s);
}

/* The sunlight that comes up from below is proportional to the beam. Under fast a checkpoint holds
 * it for a beam of 1, as the surface's does. The reference's bits need the true beam, and so this
 * sweep before the others. */
FUNCTION void sweep_beam(const sweep *w, const inflow *in, segment_values *values)
{
    const lane_run own = w->own;
    FOR_EACH_SKY (sky)
        FOR_EACH_LANE (lane)
            checkpoint(w, 0, sky, MCICA_BEAM)[lane] = in->beam[sky][lane];
    for (lks_u32 number = 0; number + 1 < w->segments; number++) {
        const segment s = open_segment(w->setup, true, number, values);
        solve_clear_layers(w->setup, own, &w->gas, s, w->trace);
        FOR_EACH_SKY (sky) {
            FOR_EACH_LANE (lane)
                s.of->beam[0][lane] = checkpoint(w, number, sky, MCICA_BEAM)[lane];
            light_sky(w, sky, s);
            FOR_EACH_LANE (lane)
                checkpoint(w, number + 1, sky, MCICA_BEAM)[lane] = s.of->beam[s.count][lane];
        }
    }
}

/* All that lies below a segment. */
typedef struct {
    real albedo[MCICA_SKIES][MOST_LANES], source[MCICA_SKIES][MOST_LANES];
} footing;

FUNCTION void read_footing(const sweep *w, lks_u32 number, footing *below)
{
    const lane_run own = w->own;
    FOR_EACH_SKY (sky)
        FOR_EACH_LANE (lane) {
            below->albedo[sky][lane] = checkpoint(w, number, sky, MCICA_ALBEDO)[lane];
            below->source[sky][lane] = checkpoint(w, number, sky, MCICA_SOURCE)[lane];
        }
}

/* The caller has solved the clear layers, and set the beam at the top. */
SWEEP_STEP void add_sky(const sweep *w, lks_u32 sky, const footing *below, segment s)
{
    const lane_run own = w->own;
    const bool per_beam = s.sunlit && (!STRICT || s.first + s.count >= w->setup->levels);
    light_sky(w, sky, s);
    FOR_EACH_LANE (lane) {
        const real source = below->source[sky][lane];
        s.of->albedo[s.count][lane] = below->albedo[sky][lane];
        s.of->source[s.count][lane] = per_beam ? source * s.of->beam[s.count][lane] : source;
    }
    add_upwards(own, sky, s);
}

FUNCTION void sweep_up(const sweep *w, segment_values *values)
{
    const lane_run own = w->own;
    footing below ZEROED;
    read_footing(w, w->segments - 1, &below);
    for (lks_u32 number = w->segments - 1; number > 0; number--) {
        const segment s = open_segment(w->setup, w->gas.sunlit, number, values);
        prefetch_segment(w, number - 1, false);
        solve_clear_layers(w->setup, own, &w->gas, s, w->trace);
        FOR_EACH_SKY (sky) {
            FOR_EACH_LANE (lane)
                s.of->beam[0][lane] =
                    STRICT && s.sunlit ? checkpoint(w, number, sky, MCICA_BEAM)[lane] : 1;
            add_sky(w, sky, &below, s);
            FOR_EACH_LANE (lane) {
                checkpoint(w, number - 1, sky, MCICA_ALBEDO)[lane] = below.albedo[sky][lane] =
                    s.of->albedo[0][lane];
                checkpoint(w, number - 1, sky, MCICA_SOURCE)[lane] = below.source[sky][lane] =
                    s.of->source[0][lane];
            }
        }
    }
}

FUNCTION void descend(const sweep *w, const footing *below, inflow *in, segment s,
                      SHARED real *RESTRICT tile)
{
    const lane_run own = w->own;
    FOR_EACH_SKY (sky) {
        FOR_EACH_LANE (lane)
            s.of->beam[0][lane] = in->beam[sky][lane];
        add_sky(w, sky, below, s);
        if (s.first == 0)
            FOR_EACH_LANE (lane)
                put_fluxes(w, s, sky, 0, lane, in->diffuse[sky][lane], tile);
        FOR_EACH_LAYER (k)
            FOR_EACH_LANE (lane) {
                in->diffuse[sky][lane] = pass_down(s, sky, k, lane, in->diffuse[sky][lane]);
                put_fluxes(w, s, sky, k + 1, lane, in->diffuse[sky][lane], tile);
            }
        if (s.sunlit)
            FOR_EACH_LANE (lane)
                in->beam[sky][lane] = s.of->beam[s.count][lane];
    }
}

FUNCTION void sweep_down(const sweep *w, inflow *in, segment_values *values, SHARED real *tile)
{
    const bool used = w->own.lanes > 0;
    for (lks_u32 number = 0; number < w->segments; number++) {
        const segment s = open_segment(w->setup, w->gas.sunlit, number, values);
        footing below ZEROED;
        if (used) {
            read_footing(w, number, &below);
            prefetch_segment(w, number + 1, true);
            solve_clear_layers(w->setup, w->own, &w->gas, s, w->trace);
        }
        BARRIER();
        if (used)
            descend(w, &below, in, s, tile);
        BARRIER();
        if (w->setup->sum_in_block)
            sum_tile(w, s, tile);
        else if (used)
            store_tile(w, s, tile);
    }
}

/* Every thread of the block must come here. */
FUNCTION void solve_subcolumns(const sweep *w, input_buffer surface_diffuse,
                               input_buffer surface_source, input_buffer incoming,
                               SHARED real *tile)
{
    segment_values values ZEROED;
    inflow in ZEROED;
    if (w->own.lanes > 0) {
        set_boundaries(w, surface_diffuse, surface_source, incoming, &in);
        if (STRICT && w->gas.sunlit)
            sweep_beam(w, &in, &values);
        sweep_up(w, &values);
    }
    sweep_down(w, &in, &values, tile);
}

#endif
