#include "compare/scan/sphere.h"

/* Gaussian ones by Tricomi's series for the zeros of Legendre's polynomials. */
double lks_latitude_of(const lks_sphere *map, size_t parallel)
{
    static const double insets[LKS_GLOBAL_GRIDS] = {0.5, 0.75, 0.0}; /* [cell] from the pole */
    if (map->given)
        return map->given[parallel];
    const double inset = insets[map->latitudes];
    const double span = (double)map->parallels.length - 1.0 + 2.0 * inset;
    const double even = M_PI * (((double)parallel + inset) / span - 0.5);
    return even - (map->latitudes == LKS_GAUSSIAN ? tan(even) / (8.0 * span * span) : 0.0);
}

static bool is_level(const lks_slab *slab, const lks_sphere *map, size_t parallel)
{
    const double first = slab->values[lks_cell_on(map, parallel, 0)];
    for (size_t m = 1; m < map->meridians.length; m++)
        if (fabs(slab->values[lks_cell_on(map, parallel, m)] - first) > 1e-6 * fabs(first))
            return false;
    return true;
}

/* Not if the slab holds only a band of the grid. */
static bool has_graticule(const lks_slab *slab)
{
    const size_t polar = lks_polar_axis(slab);
    return slab->geometry == LKS_MAP && !slab->folded &&
           slab->graticule.parallels == slab->axes[polar].length &&
           slab->graticule.meridians == slab->axes[!polar].length;
}

static bool has_period(const lks_slab *slab, size_t meridians)
{
    return fabs(slab->graticule.period - (double)meridians) < 0.01;
}

bool lks_is_cyclic(const lks_slab *slab)
{
    return has_graticule(slab) && has_period(slab, slab->graticule.meridians - 1);
}

lks_sphere lks_sphere_of(const lks_slab *slab, size_t origin, double dusk)
{
    const size_t polar = lks_polar_axis(slab);
    return (lks_sphere){.origin = origin,
                        .parallels = slab->axes[polar],
                        .meridians = slab->axes[!polar],
                        .period = slab->axes[!polar].length - lks_is_cyclic(slab),
                        .given = has_graticule(slab) ? slab->graticule.latitudes : NULL,
                        .dusk = dusk};
}

bool lks_may_have_latitudes(const lks_slab *slab, const lks_sphere *map)
{
    if (slab->graticule.latitudes)
        return map->given && has_period(slab, map->period) && map->latitudes == LKS_CENTRED;
    /* A pole is one point, so its row has one value. */
    return (map->latitudes == LKS_WITH_POLES) ==
           (is_level(slab, map, 0) && is_level(slab, map, map->parallels.length - 1));
}
