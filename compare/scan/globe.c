#include "compare/scan/globe.h"

/* Gaussian ones by Tricomi's series for the zeros of Legendre's polynomials. */
double lks_latitude_of(const lks_globe *map, size_t parallel)
{
    static const double insets[LKS_GLOBAL_GRIDS] = {0.5, 0.75, 0.0}; /* [cell] from the pole */
    const double inset = insets[map->latitudes];
    const double span = (double)map->parallels.length - 1.0 + 2.0 * inset;
    const double even = M_PI * (((double)parallel + inset) / span - 0.5);
    return even - (map->latitudes == LKS_GAUSSIAN ? tan(even) / (8.0 * span * span) : 0.0);
}

static bool is_level(const lks_slab *slab, const lks_globe *map, size_t parallel)
{
    const double first = slab->values[lks_cell_on(map, parallel, 0)];
    for (size_t m = 1; m < map->meridians.length; m++)
        if (fabs(slab->values[lks_cell_on(map, parallel, m)] - first) > 1e-6 * fabs(first))
            return false;
    return true;
}

bool lks_may_have_latitudes(const lks_slab *slab, lks_globe map)
{
    const lks_latitudes wanted = map.latitudes;
    for (map.latitudes = LKS_CENTRED; map.latitudes < LKS_GLOBAL_GRIDS; map.latitudes++)
        if (fabs(fabs(slab->first_latitude) + lks_latitude_of(&map, 0)) *
                (double)map.parallels.length <
            0.1)
            return map.latitudes == wanted;
    /* A pole is one point, so its row has one value. */
    return (wanted == LKS_WITH_POLES) ==
           (is_level(slab, &map, 0) && is_level(slab, &map, map.parallels.length - 1));
}
