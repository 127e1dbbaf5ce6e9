#include "compare/scan/night.h"

#include "compare/scan/rim.h"
#include "core/sizes.h"

#include <math.h>
#include <string.h>

enum { LEAST_ARCS = 12, MOST_ARCS = 1024, NOON_GUESSES = 9, MOST_LEFT_OUT = 4 };
enum { OCTAVES = 256 };

static const double BLUR = 0.15; /* [cell] how far the fitted circle may lie from the true one */

/* The day along one parallel, in radians. */
typedef struct {
    size_t parallel;
    double noon, half;
} arc;

static double turn_between(double from, double to)
{
    return remainder(to - from, 2.0 * M_PI);
}

/* Those of the parallels that have one dawn and one dusk. */
static size_t read_arcs(const lks_slab *slab, const lks_sphere *map, arc *arcs)
{
    const size_t width = map->period;
    size_t count = 0;
    for (size_t p = 0; p < map->parallels.length; p += map->parallels.length / MOST_ARCS + 1) {
        size_t dawns = 0, dawn = 0, day = 0;
        bool was_lit = !lks_is_dark(slab, map, p, width - 1);
        for (size_t m = 0; m < width; m++) {
            const bool lit = !lks_is_dark(slab, map, p, m);
            dawns += lit && !was_lit;
            dawn = lit && !was_lit ? m : dawn;
            day += lit;
            was_lit = lit;
        }
        const double half = 0.5 * (double)day * lks_spacing_of(map);
        /* Rounding may light half of a pole. */
        if (dawns == 1 && cos(lks_latitude_of(map, p)) > 1e-6)
            arcs[count++] = (arc){p, ((double)dawn - 0.5) * lks_spacing_of(map) + half, half};
    }
    return count;
}

/* Keeps the arcs that share the commonest noon, and returns that. */
static double agree_on_noon(const lks_sphere *map, arc *arcs, size_t *count)
{
    const double slack = 0.6 * lks_spacing_of(map);
    double guess = 0.0, sum = 0.0;
    for (size_t i = 0, most = 0; i < *count; i += *count / NOON_GUESSES + 1) {
        size_t agreeing = 0;
        for (size_t k = 0; k < *count; k++)
            agreeing += fabs(turn_between(arcs[i].noon, arcs[k].noon)) < slack;
        guess = agreeing > most ? arcs[i].noon : guess;
        most = lks_larger(most, agreeing);
    }
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (fabs(turn_between(guess, arcs[i].noon)) < slack) {
            sum += turn_between(guess, arcs[i].noon);
            arcs[kept++] = arcs[i];
        }
    *count = kept;
    return guess + sum / (double)lks_larger(kept, 1);
}

static double half_day(lks_circle sun, double latitude)
{
    return acos(fmin(fmax((sun.horizon - sun.tilt * sin(latitude)) / cos(latitude), -1.0), 1.0));
}

/* By least squares, in which each arc may err by the same angle. */
static lks_circle circle_through(const lks_sphere *map, const arc *arcs, size_t count, double noon)
{
    double w = 0.0, x = 0.0, y = 0.0, xx = 0.0, xy = 0.0;
    for (const arc *own = arcs; own < arcs + count; own++) {
        const double latitude = lks_latitude_of(map, own->parallel);
        const double north = sin(latitude), toward = cos(latitude) * cos(own->half);
        const double weight = pow(cos(latitude) * sin(own->half) + lks_spacing_of(map), -2.0);
        w += weight, x += weight * north, y += weight * toward;
        xx += weight * north * north, xy += weight * north * toward;
    }
    const double tilt = (x * y - w * xy) / (w * xx - x * x);
    return (lks_circle){noon, tilt, (y + tilt * x) / w};
}

/* Leaves out the few arcs that a flaw has cut at both ends. False unless the sun could draw it. */
static bool fit_circle(const lks_sphere *map, const arc *all, size_t count, double noon,
                       lks_circle *sun)
{
    arc arcs[MOST_ARCS];
    memcpy(arcs, all, count * sizeof *arcs);
    for (size_t left_out = 0; left_out <= MOST_LEFT_OUT && count >= LEAST_ARCS; left_out++) {
        *sun = circle_through(map, arcs, count, noon);
        size_t worst = 0;
        double most = 0.0;
        for (size_t i = 0; i < count; i++) {
            const double error =
                fabs(arcs[i].half - half_day(*sun, lks_latitude_of(map, arcs[i].parallel)));
            worst = error > most ? i : worst;
            most = fmax(most, error);
        }
        if (most < lks_spacing_of(map))
            return lks_is_of_the_sun(sun->tilt, sun->horizon);
        arcs[worst] = arcs[--count];
    }
    return false;
}

void lks_add_misfit(const lks_slab *slab, size_t cell, double depth, lks_night_misfit *off)
{
    const lks_site site = lks_site_of(slab, cell);
    off->dark++;
    off->depth = fmax(off->depth, depth);
    off->first = lks_smaller(off->first, cell);
    off->last = lks_larger(off->last, cell);
    for (size_t a = 0; a < 2; a++) {
        off->low[a] = lks_smaller(off->low[a], site.at[a]);
        off->high[a] = lks_larger(off->high[a], site.at[a]);
    }
}

/* Whether it is day at a cell's mirror image about noon, and a cell either way. */
static bool is_mirrored_by_day(const lks_slab *slab, const lks_sphere *map, size_t parallel,
                               size_t mirror)
{
    const size_t width = map->period;
    for (size_t m = mirror - 1; m <= mirror + 1; m++)
        if (lks_is_dark(slab, map, parallel, m % width))
            return false;
    return true;
}

lks_night_misfit lks_misfit_of(const lks_slab *slab, const lks_sphere *map, lks_circle sun,
                               double blur)
{
    const double spacing = lks_spacing_of(map);
    const double cell_size = fmax(spacing, M_PI / (double)map->parallels.length);
    const size_t axis = (size_t)lround(2.0 * (sun.noon + 2.0 * M_PI) / spacing);
    lks_night_misfit off = LKS_NO_MISFIT;
    for (size_t p = 0; p < map->parallels.length; p++) {
        const double latitude = lks_latitude_of(map, p);
        const double dusk =
            half_day((lks_circle){0.0, sun.tilt, sun.horizon - blur * cell_size}, latitude);
        for (size_t m = 0; m < map->meridians.length; m++) {
            const double east = fabs((double)m * spacing - sun.noon);
            const double turn = east > M_PI ? fabs(2.0 * M_PI - east) : east;
            const bool dark = lks_is_dark(slab, map, p, m);
            if (dark == (turn > dusk))
                continue;
            const bool lopsided = dark && is_mirrored_by_day(slab, map, p, axis - m);
            const double height =
                (cos(latitude) * cos(turn) + sun.tilt * sin(latitude) - sun.horizon) / cell_size;
            off.lit += !dark && height < -blur;
            off.lopsided += lopsided && height > -blur;
            if (dark && height > (lopsided ? -blur : blur))
                lks_add_misfit(slab, lks_cell_on(map, p, m), height, &off);
        }
    }
    return off;
}

static size_t dark_cells(const lks_slab *slab, size_t origin, double dusk)
{
    size_t cells = 0;
    LKS_EACH_SITE (slab, origin, site)
        cells += fabs(slab->values[site.cell]) <= dusk;
    return cells;
}

lks_night lks_read_night(const lks_slab *slab, size_t origin, double dusk)
{
    const lks_census *census = lks_take_census(slab, origin);
    const size_t cells = slab->axes[0].length * slab->axes[1].length;
    const size_t polar = lks_polar_axis(slab);
    lks_night night = {0};
    if (slab->axes[polar].length < LEAST_ARCS || census->valid < cells)
        return night;
    night.cells = dusk == 0.0 ? census->zero : dark_cells(slab, origin, dusk);
    if (4 * night.cells < cells)
        return night;
    lks_sphere map = lks_sphere_of(slab, origin, dusk);
    arc arcs[MOST_ARCS];
    const size_t all = read_arcs(slab, &map, arcs);
    size_t count = all;
    const double noon = agree_on_noon(&map, arcs, &count);
    night.dawns = count >= LEAST_ARCS;
    night.map = map;
    night.circle.noon = noon;
    /* A pole is one point, and has no dawn. */
    const bool poles =
        count > 0 && arcs[0].parallel > 0 && arcs[count - 1].parallel + 1 < map.parallels.length;
    const lks_latitudes end = map.given ? LKS_GAUSSIAN : poles ? LKS_GLOBAL_GRIDS : LKS_WITH_POLES;
    for (; map.latitudes < end && !night.sound; map.latitudes++) {
        lks_circle sun;
        if (!fit_circle(&map, arcs, count, noon, &sun))
            continue;
        const lks_night_misfit off = lks_misfit_of(slab, &map, sun, BLUR);
        night.map = map;
        night.circle = sun;
        /* A flaw shortens some arcs on one side, and so the day that is fitted. */
        if (3 * off.lit <= off.lopsided)
            night.misfits[night.count++] = off;
        night.sound = off.lit + off.dark == 0 && count == all;
    }
    return night;
}

/* On a coarse grid near an equinox the arcs may miss a circle that there is. */
static bool is_parted(const lks_slab *slab, lks_sphere map)
{
    lks_rim_cell cells[MOST_ARCS];
    lks_rim rim = {.slab = slab, .map = map, .cells = cells, .room = LKS_COUNT(cells)};
    return lks_read_rim(&rim) && lks_is_parted(&rim);
}

/* A dim night is about half of the values, with the widest gap of empty octaves between them and
 * the rest. */
static double dusk_of(const lks_slab *slab, size_t origin)
{
    const lks_census *census = lks_take_census(slab, origin);
    if (4 * (size_t)census->zero >= census->valid || census->most < 16.0 * census->least ||
        isinf(census->most))
        return 0.0;
    uint32_t cells[OCTAVES] = {0};
    const int top = ilogb(census->most);
    LKS_EACH_SITE (slab, origin, site)
        if (!(slab->marks[site.cell] & (LKS_VOID | LKS_ZERO)))
            cells[lks_smaller((size_t)(top - ilogb(slab->values[site.cell])), OCTAVES - 1)]++;
    double dusk = 0.0;
    for (size_t octave = 0, lit = 0, gap = 0, widest = 0;
         octave < OCTAVES && 4 * lit <= 3 * (size_t)census->valid; lit += cells[octave++]) {
        if (cells[octave] > 0 && gap > widest && 4 * lit >= census->valid) {
            widest = gap;
            dusk = ldexp(1.0, top + 1 - (int)octave);
        }
        gap = cells[octave] > 0 ? 0 : gap + 1;
    }
    return dusk;
}

const lks_census *lks_seek_night(const lks_slab *slab, size_t cell)
{
    const size_t plane = lks_plane_of(slab, cell), origin = lks_plane_origin(slab, plane);
    lks_census *census = &slab->census[plane];
    if (!census->night_sought) {
        const double dusk = dusk_of(slab, origin);
        const lks_night night =
            slab->is_one_side ? (lks_night){.sound = true} : lks_read_night(slab, origin, dusk);
        census->dusk = dusk;
        census->dawns = night.dawns;
        census->plainly = night.sound;
        census->round = night.sound || (night.dawns && is_parted(slab, night.map));
        census->night_sought = true;
    }
    return census;
}

bool lks_has_night(const lks_slab *slab, size_t cell)
{
    const lks_census *census = lks_seek_night(slab, cell);
    return census->plainly && census->dusk == 0.0;
}

bool lks_is_daylit(const lks_slab *slab, size_t cell)
{
    const lks_census *census = lks_seek_night(slab, cell);
    return (census->dawns || census->dusk > 0.0) && fabs(slab->values[cell]) > census->dusk;
}
