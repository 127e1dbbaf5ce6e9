/* Night on the side of the day is a flaw, whatever its faces show: zeros, or a frozen floor. Where
 * the day should be is known from the level beside it, from a rough circle or from the sunlight. */
#include "compare/scan/night.h"
#include "compare/scan/suspects.h"

enum { LEAST_DARK = 4, LEAST_LOPSIDED = 4 }; /* cells */

/* [cell] How far into the day a flaw must reach: of a rough circle, unless it is lopsided; and of
 * the sunlight, whose fit is loose near an equinox. */
static const double DEEP = 0.45, SHALLOW = 0.1;
static const double TIGHT =
    3e-4; /* a misfit of the sunlight, below which a fifth of that will do */

static lks_night_misfit difference(const lks_slab *slab, size_t origin, size_t other)
{
    const double dusks[] = {lks_seek_night(slab, origin)->dusk, lks_seek_night(slab, other)->dusk};
    lks_night_misfit off = LKS_NO_MISFIT;
    LKS_EACH_SITE (slab, origin, site)
        if ((fabs(slab->values[site.cell]) <= dusks[0]) !=
            (fabs(slab->values[site.cell - origin + other]) <= dusks[1]))
            lks_add_misfit(slab, site.cell, 0.0, &off);
    return off;
}

/* A higher level may see more of the sun, but all round the terminator. */
static bool differs_from(const lks_slab *slab, size_t origin, size_t plane, lks_findings *findings)
{
    if (plane >= slab->plane_count)
        return false;
    const size_t other = lks_plane_origin(slab, plane);
    if (lks_record_of(slab, other) != lks_record_of(slab, origin) ||
        !lks_seek_night(slab, other)->round)
        return false;
    const lks_night_misfit off = difference(slab, origin, other);
    return off.dark >= LKS_LEAST_RUN && lks_add_hole(slab, origin, &off, findings);
}

static bool is_deep(const lks_night_misfit *off)
{
    return off->dark >= LEAST_DARK && (off->depth >= DEEP || off->lopsided >= LEAST_LOPSIDED);
}

/* The flaw must show on every grid that the plane may have. */
static void search_by_circle(const lks_slab *slab, size_t origin, lks_findings *findings)
{
    const lks_census *census = lks_take_census(slab, origin);
    const bool on_floor = census->zero == 0;
    if (on_floor ? census->changed == 0 || census->frozen == 0 : lks_has_night(slab, origin))
        return;
    const lks_night night = lks_read_night(slab, origin, on_floor ? census->least : 0.0);
    if (night.sound)
        return;
    for (size_t i = 0; i < night.count; i++)
        if (!is_deep(&night.misfits[i]))
            return;
    for (size_t i = 0; i < night.count; i++)
        if (lks_add_hole(slab, origin, &night.misfits[i], findings))
            return;
}

void lks_find_dark_days(const lks_slab *slab, lks_findings *findings)
{
    for (size_t plane = 0; plane < slab->plane_count; plane++) {
        const size_t origin = lks_plane_origin(slab, plane);
        if (!lks_is_scanned(slab, origin))
            continue;
        if (!lks_seek_night(slab, origin)->dawns ||
            (!differs_from(slab, origin, plane - 1, findings) &&
             !differs_from(slab, origin, plane + 1, findings)))
            search_by_circle(slab, origin, findings);
    }
}

void lks_find_in_sunlight(const lks_slab *slab, const lks_sunlight *light, lks_findings *findings)
{
    const double blur = 4.0 * lks_twilight_of(light) / lks_spacing_of(&light->map);
    const lks_night_misfit off = lks_misfit_of(slab, &light->map, light->circle, blur);
    /* Light in the night shows that the fit is wrong. */
    if (off.lit == 0 && off.dark >= LKS_LEAST_RUN &&
        off.depth >= (light->misfit < TIGHT ? SHALLOW / 5.0 : SHALLOW))
        lks_add_hole(slab, light->map.origin, &off, findings);
}
