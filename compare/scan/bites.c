/* A day that ends abruptly says nothing of where it should end. But if no circle parts the lit
 * cells from the dark ones, and one does without a stretch of them in memory, that stretch is a
 * bite out of the day. */
#include "compare/scan/rim.h"
#include "compare/scan/suspects.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_IN_RIM = 8192, WINDOWS = 8, LEAST_BITE = 4 };

typedef struct {
    lks_stretch excused;
    lks_latitudes latitudes;
    double circle[LKS_UNKNOWNS];
} parting;

/* Bisects from either end, keeping the circle one that parts the rest. */
static lks_stretch shrink(const lks_rim *in, lks_stretch excused, double *circle)
{
    for (size_t step = in->count / 4 + 1; step > 0; step /= 2) {
        while (excused.start + step < excused.end &&
               lks_part_rim(in, (lks_stretch){excused.start + step, excused.end}, circle))
            excused.start += step;
        while (excused.start + step < excused.end &&
               lks_part_rim(in, (lks_stretch){excused.start, excused.end - step}, circle))
            excused.end -= step;
    }
    return excused;
}

/* Twilight widens the day to a circle. Transport widens it too, and at an equinox half of its
 * straight edge would pass for a bite, out of a circle through one pole. */
static bool may_be_bitten(const lks_rim *in, const double *circle)
{
    const double tilt = circle[LKS_TILT], horizon = circle[LKS_HORIZON];
    const bool twilight =
        lks_take_census(in->slab, in->map.origin)->smooth_day && fabs(fabs(tilt) + horizon) > 0.05;
    return lks_is_of_the_sun(tilt, horizon) && (horizon > -0.02 || twilight);
}

/* Keeps the circle that needs the shortest stretch excused. */
static void seek_circle(const lks_rim *in, parting *best)
{
    for (size_t window = 0; window <= WINDOWS / 2; window++) {
        const size_t start = window * in->count / WINDOWS;
        parting own = {.excused = {start, start + (WINDOWS / 2 + 1) * in->count / WINDOWS},
                       .latitudes = in->map.latitudes};
        if (!lks_part_rim(in, own.excused, own.circle))
            continue;
        own.excused = shrink(in, own.excused, own.circle);
        if (own.excused.end - own.excused.start < best->excused.end - best->excused.start &&
            may_be_bitten(in, own.circle))
            *best = own;
    }
}

static void add_bite(const lks_rim *in, const parting *by, lks_findings *findings)
{
    const size_t first = by->excused.start > 0 ? in->cells[by->excused.start - 1].cell : 0,
                 last = by->excused.end < in->count ? in->cells[by->excused.end].cell : SIZE_MAX;
    lks_night_misfit off = LKS_NO_MISFIT;
    LKS_EACH_SITE (in->slab, in->map.origin, site) {
        const lks_equation trespass = lks_trespass_of(in, site);
        if (site.cell >= first && site.cell <= last &&
            lks_error_of(&trespass, by->circle) > LKS_PLAY)
            lks_add_misfit(in->slab, site.cell, 0.0, &off);
    }
    if (off.dark >= LEAST_BITE)
        lks_add_hole(in->slab, in->map.origin, &off, findings);
}

static void search_plane(lks_rim *in, lks_findings *findings)
{
    if (lks_has_a_finding(in->slab, in->map.origin) || !lks_read_rim(in) || lks_is_parted(in))
        return;
    parting best = {.excused = {0, SIZE_MAX}};
    for (lks_latitudes grid = LKS_CENTRED; grid < LKS_GLOBAL_GRIDS; grid++)
        if (lks_place_rim(in, grid))
            seek_circle(in, &best);
    in->map.latitudes = best.latitudes;
    if (best.excused.end != SIZE_MAX)
        add_bite(in, &best, findings);
}

lks_status lks_find_bites(const lks_slab *slab, lks_findings *findings, lks_error *err)
{
    const size_t cells = slab->axes[0].length * slab->axes[1].length;
    lks_rim in = {.slab = slab, .room = MOST_IN_RIM};
    for (size_t plane = 0; plane < slab->plane_count; plane++) {
        const size_t origin = lks_plane_origin(slab, plane);
        if (!lks_is_scanned(slab, origin))
            continue;
        const lks_census *census = lks_seek_night(slab, origin);
        in.map = lks_sphere_of(slab, origin, census->dusk);
        if (slab->mesh ? in.map.dusk == 0.0 && 4 * (size_t)census->zero < cells : !census->dawns)
            continue;
        if (!in.cells)
            in.cells = malloc(MOST_IN_RIM * sizeof *in.cells);
        if (!in.cells)
            return lks_no_memory(err);
        search_plane(&in, findings);
    }
    free(in.cells);
    return LKS_OK;
}
