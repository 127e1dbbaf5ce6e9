/* A day that ends abruptly says nothing of where it should end. But the hundreds of cells along a
 * terminator leave its circle next to no play. So if no circle parts the lit cells from the dark
 * ones, and one does without a stretch of them in memory, that stretch is a bite out of the day. */
#include "compare/scan/night.h"
#include "compare/scan/normal.h"
#include "compare/scan/suspects.h"
#include "core/sizes.h"

#include <stdlib.h>

enum { MOST_IN_RIM = 8192, ROUNDS = 60, WINDOWS = 8, LEAST_BITE = 4 };
enum { TILT, NOON, HORIZON }; /* the unknowns of a circle */

static const double PLAY = 2e-4; /* [radian] more than the rounding of any coordinates */

typedef struct {
    size_t cell;
    bool excusable;        /* dark, or left from the record before */
    lks_equation trespass; /* how far it lies on the wrong side of a circle */
} rim_cell;

/* The cells on either side of the terminator, in the order of memory. */
typedef struct {
    const lks_slab *slab;
    lks_globe map;
    rim_cell *cells;
    size_t count;
    double axes[3][3]; /* the last points to about the middle of the day */
} rim;

typedef struct {
    size_t start, end;
} stretch;

typedef struct {
    stretch excused;
    lks_latitudes latitudes;
    double circle[LKS_UNKNOWNS];
} parting;

static bool is_dark(const rim *in, size_t cell)
{
    return fabs(in->slab->values[cell]) <= in->map.dusk;
}

static void place_of(const rim *in, lks_site site, double *place)
{
    const size_t polar = lks_polar_axis(in->slab);
    const float *known = in->slab->mesh ? in->slab->places[site.at[1]] : NULL;
    const double latitude = known ? (double)known[0] : lks_latitude_of(&in->map, site.at[polar]);
    const double longitude =
        known ? (double)known[1] : (double)site.at[!polar] * lks_spacing_of(&in->map);
    place[0] = cos(latitude) * cos(longitude);
    place[1] = cos(latitude) * sin(longitude);
    place[2] = sin(latitude);
}

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The sun stays near the equator, so the axes are north, east and the mean of the lit cells. */
static void face_the_day(rim *in)
{
    double sum[2] = {0.0, 0.0}, place[3];
    size_t seen = 0;
    const size_t every = in->slab->axes[0].length * in->slab->axes[1].length / 1024 | 1;
    LKS_EACH_SITE (in->slab, in->map.origin, site)
        if (!is_dark(in, site.cell) && seen++ % every == 0) {
            place_of(in, site, place);
            sum[0] += place[0], sum[1] += place[1];
        }
    const double noon = atan2(sum[1], sum[0]);
    const double axes[3][3] = {
        {0.0, 0.0, 1.0}, {-sin(noon), cos(noon), 0.0}, {cos(noon), sin(noon), 0.0}};
    memcpy(in->axes, axes, sizeof axes);
}

static bool is_on_rim(const rim *in, lks_site site)
{
    for (size_t way = 0; way < LKS_WAYS; way++) {
        lks_site next = site;
        if (lks_step_round(in->slab, &next, way) &&
            is_dark(in, next.cell) != is_dark(in, site.cell))
            return true;
    }
    return false;
}

/* False if there are too many for a terminator, or a finding holds a cell of the plane. */
static bool read_rim(rim *in)
{
    const double cells = (double)(in->slab->axes[0].length * in->slab->axes[1].length);
    const size_t most = lks_smaller((size_t)(10.0 * sqrt(cells)), MOST_IN_RIM);
    in->count = 0;
    LKS_EACH_SITE (in->slab, in->map.origin, site) {
        const unsigned marks = in->slab->marks[site.cell];
        if ((marks & (LKS_CLAIMED | LKS_VOID)) || in->count == most)
            return false;
        if (is_on_rim(in, site))
            in->cells[in->count++] = (rim_cell){
                .cell = site.cell, .excusable = is_dark(in, site.cell) || (marks & LKS_FROZEN)};
    }
    return true;
}

static lks_equation trespass_of(const rim *in, lks_site site)
{
    double place[3];
    place_of(in, site, place);
    const double sign = is_dark(in, site.cell) ? 1.0 : -1.0;
    return (lks_equation){sign * dot(place, in->axes[2]),
                          {sign * dot(place, in->axes[0]), sign * dot(place, in->axes[1]), -sign}};
}

/* The sum of the squared trespasses; 0 if none exceeds the play. */
static double add_trespasses(const rim *in, stretch excused, const double *circle,
                             lks_normal_equations *sum)
{
    double total = 0.0, worst = 0.0;
    for (size_t i = 0; i < in->count; i++) {
        const rim_cell *own = &in->cells[i];
        const double error = lks_error_of(&own->trespass, circle);
        if (error <= 0.0 || (own->excusable && i >= excused.start && i < excused.end))
            continue;
        lks_add_equation(sum, &own->trespass, error, 1.0);
        total += error * error;
        worst = lks_most(error, worst);
    }
    return worst > PLAY ? total : 0.0;
}

/* Newton's method on the trespasses. Sets the circle only if it parts the cells not excused. */
static bool part(const rim *in, stretch excused, double *circle)
{
    double best[LKS_UNKNOWNS] = {circle[0], circle[1], circle[2]}, share = 1.0;
    lks_normal_equations slope = {0};
    double least = add_trespasses(in, excused, best, &slope);
    for (size_t round = 0; round < ROUNDS && least > 0.0 && share > 1e-3; round++) {
        double next[LKS_UNKNOWNS] = {best[0], best[1], best[2]};
        lks_normal_equations next_slope = {0};
        lks_improve(slope, share, next);
        const double total = add_trespasses(in, excused, next, &next_slope);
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

/* Bisects from either end, keeping the circle one that parts the rest. */
static stretch shrink(const rim *in, stretch excused, double *circle)
{
    for (size_t step = in->count / 4 + 1; step > 0; step /= 2) {
        while (excused.start + step < excused.end &&
               part(in, (stretch){excused.start + step, excused.end}, circle))
            excused.start += step;
        while (excused.start + step < excused.end &&
               part(in, (stretch){excused.start, excused.end - step}, circle))
            excused.end -= step;
    }
    return excused;
}

/* Twilight widens the day to a circle. Transport widens it too, and at an equinox half of its
 * straight edge would pass for a bite. But it leaves no smooth day. */
static bool is_of_the_sun(const rim *in, const double *circle)
{
    const double lowest = lks_take_census(in->slab, in->map.origin)->smooth_day ? -0.4 : -0.02;
    return fabs(circle[TILT]) < 0.6 && circle[HORIZON] > lowest && circle[HORIZON] < 0.4;
}

/* Keeps the circle that needs the shortest stretch excused. */
static void seek_circle(const rim *in, parting *best)
{
    for (size_t window = 0; window <= WINDOWS / 2; window++) {
        const size_t start = window * in->count / WINDOWS;
        parting own = {.excused = {start, start + (WINDOWS / 2 + 1) * in->count / WINDOWS},
                       .latitudes = in->map.latitudes};
        if (!part(in, own.excused, own.circle))
            continue;
        own.excused = shrink(in, own.excused, own.circle);
        if (own.excused.end - own.excused.start < best->excused.end - best->excused.start &&
            is_of_the_sun(in, own.circle))
            *best = own;
    }
}

/* False if the plane cannot have those latitudes. A mesh has its own, and takes the first kind. */
static bool place_rim(rim *in, lks_latitudes latitudes)
{
    in->map.latitudes = latitudes;
    if (in->slab->mesh ? latitudes != LKS_CENTRED : !lks_may_have_latitudes(in->slab, in->map))
        return false;
    for (rim_cell *own = in->cells; own < in->cells + in->count; own++)
        own->trespass = trespass_of(in, lks_site_of(in->slab, own->cell));
    return true;
}

static void add_bite(const rim *in, const parting *by, lks_findings *findings)
{
    const size_t first = by->excused.start > 0 ? in->cells[by->excused.start - 1].cell : 0,
                 last = by->excused.end < in->count ? in->cells[by->excused.end].cell : SIZE_MAX;
    lks_night_misfit off = LKS_NO_MISFIT;
    LKS_EACH_SITE (in->slab, in->map.origin, site) {
        const lks_equation trespass = trespass_of(in, site);
        if (site.cell >= first && site.cell <= last && lks_error_of(&trespass, by->circle) > PLAY)
            lks_add_misfit(in->slab, site.cell, 0.0, &off);
    }
    if (off.dark >= LEAST_BITE)
        lks_add_hole(in->slab, in->map.origin, &off, findings);
}

static void search_plane(rim *in, lks_findings *findings)
{
    if (!read_rim(in))
        return;
    face_the_day(in);
    for (lks_latitudes grid = LKS_CENTRED; grid < LKS_GLOBAL_GRIDS; grid++)
        if (place_rim(in, grid) && part(in, (stretch){0, 0}, (double[LKS_UNKNOWNS]){0.0}))
            return;
    parting best = {.excused = {0, SIZE_MAX}};
    for (lks_latitudes grid = LKS_CENTRED; grid < LKS_GLOBAL_GRIDS; grid++)
        if (place_rim(in, grid))
            seek_circle(in, &best);
    in->map.latitudes = best.latitudes;
    if (best.excused.end != SIZE_MAX)
        add_bite(in, &best, findings);
}

lks_status lks_find_bites(const lks_slab *slab, lks_findings *findings, lks_error *err)
{
    const size_t cells = slab->axes[0].length * slab->axes[1].length, polar = lks_polar_axis(slab);
    rim in = {.slab = slab,
              .map = {.parallels = slab->axes[polar], .meridians = slab->axes[!polar]}};
    for (size_t plane = 0; plane < slab->plane_count; plane++) {
        in.map.origin = lks_plane_origin(slab, plane);
        if (!lks_is_scanned(slab, in.map.origin))
            continue;
        const lks_census *census = lks_seek_night(slab, in.map.origin);
        in.map.dusk = census->dusk;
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
