#include "compare/scan/rim.h"

#include "compare/scan/evidence.h"
#include "core/sizes.h"

#include <string.h>

enum { ROUNDS = 60 };

static bool is_dark(const lks_rim *in, size_t cell)
{
    return fabs(in->slab->values[cell]) <= in->map.dusk;
}

/* Its parts toward noon, the east of that and the north. */
static void place_of(const lks_rim *in, lks_site site, double *place)
{
    const size_t polar = lks_polar_axis(in->slab);
    const float *known = in->slab->mesh ? in->slab->places[site.at[1]] : NULL;
    const double latitude = known ? (double)known[0] : lks_latitude_of(&in->map, site.at[polar]);
    const double longitude =
        known ? (double)known[1] : (double)site.at[!polar] * lks_spacing_of(&in->map);
    place[0] = cos(latitude) * cos(longitude - in->noon);
    place[1] = cos(latitude) * sin(longitude - in->noon);
    place[2] = sin(latitude);
}

/* From a sample of the lit cells. */
static void find_noon(lks_rim *in)
{
    const size_t every = in->slab->axes[0].length * in->slab->axes[1].length / 1024 | 1;
    double sum[2] = {0.0, 0.0}, place[3];
    size_t seen = 0;
    in->noon = 0.0;
    LKS_EACH_SITE (in->slab, in->map.origin, site)
        if (!is_dark(in, site.cell) && seen++ % every == 0) {
            place_of(in, site, place);
            sum[0] += place[0], sum[1] += place[1];
        }
    in->noon = atan2(sum[1], sum[0]);
}

static bool is_on_rim(const lks_rim *in, lks_site site)
{
    for (size_t way = 0; way < LKS_WAYS; way++) {
        lks_site next = site;
        if (lks_step_round(in->slab, &next, way) &&
            is_dark(in, next.cell) != is_dark(in, site.cell))
            return true;
    }
    return false;
}

bool lks_read_rim(lks_rim *rim)
{
    const double cells = (double)(rim->slab->axes[0].length * rim->slab->axes[1].length);
    const size_t most = lks_smaller((size_t)(10.0 * sqrt(cells)), rim->room);
    rim->count = 0;
    LKS_EACH_SITE (rim->slab, rim->map.origin, site) {
        const unsigned marks = rim->slab->marks[site.cell];
        if ((marks & LKS_VOID) || rim->count == most)
            return false;
        if (is_on_rim(rim, site))
            rim->cells[rim->count++] = (lks_rim_cell){
                .cell = site.cell, .excusable = is_dark(rim, site.cell) || (marks & LKS_FROZEN)};
    }
    find_noon(rim);
    return true;
}

lks_equation lks_trespass_of(const lks_rim *rim, lks_site site)
{
    double place[3];
    place_of(rim, site, place);
    const double sign = is_dark(rim, site.cell) ? 1.0 : -1.0;
    return (lks_equation){
        sign * place[0],
        {[LKS_NOON] = sign * place[1], [LKS_TILT] = sign * place[2], [LKS_HORIZON] = -sign}};
}

bool lks_place_rim(lks_rim *rim, lks_latitudes latitudes)
{
    rim->map.latitudes = latitudes;
    if (rim->slab->mesh ? latitudes != LKS_CENTRED : !lks_may_have_latitudes(rim->slab, &rim->map))
        return false;
    for (lks_rim_cell *own = rim->cells; own < rim->cells + rim->count; own++)
        own->trespass = lks_trespass_of(rim, lks_site_of(rim->slab, own->cell));
    return true;
}

/* The sum of the squared trespasses; 0 if none exceeds the play. */
static double add_trespasses(const lks_rim *in, lks_stretch excused, const double *circle,
                             lks_normal_equations *sum)
{
    double total = 0.0, worst = 0.0;
    for (size_t i = 0; i < in->count; i++) {
        const lks_rim_cell *own = &in->cells[i];
        const double error = lks_error_of(&own->trespass, circle);
        if (error <= 0.0 || (own->excusable && i >= excused.start && i < excused.end))
            continue;
        lks_add_equation(sum, &own->trespass, error, 1.0);
        total += error * error;
        worst = lks_most(error, worst);
    }
    return worst > LKS_PLAY ? total : 0.0;
}

/* Newton's method on the trespasses. */
bool lks_part_rim(const lks_rim *rim, lks_stretch excused, double *circle)
{
    double best[LKS_UNKNOWNS] = {circle[0], circle[1], circle[2]}, share = 1.0;
    lks_normal_equations slope = {0};
    double least = add_trespasses(rim, excused, best, &slope);
    for (size_t round = 0; round < ROUNDS && least > 0.0 && share > 1e-3; round++) {
        double next[LKS_UNKNOWNS] = {best[0], best[1], best[2]};
        lks_normal_equations next_slope = {0};
        lks_improve(slope, share, next);
        const double total = add_trespasses(rim, excused, next, &next_slope);
        share = total < 0.999 * least ? 1.0 : share / 4.0;
        if (total < least) {
            memcpy(best, next, sizeof best);
            slope = next_slope;
            least = total;
        }
    }
    if (least == 0.0)
        memcpy(circle, best, sizeof best);
    return least == 0.0;
}

bool lks_is_parted(lks_rim *rim)
{
    for (lks_latitudes grid = LKS_CENTRED; grid < LKS_GLOBAL_GRIDS; grid++) {
        double circle[LKS_UNKNOWNS] = {0.0};
        if (lks_place_rim(rim, grid) && lks_part_rim(rim, (lks_stretch){0, 0}, circle) &&
            lks_is_of_the_sun(circle[LKS_TILT], circle[LKS_HORIZON]))
            return true;
    }
    return false;
}
