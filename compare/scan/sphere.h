/* A plane seen as a global grid. */
#ifndef LKS_COMPARE_SCAN_SPHERE_H
#define LKS_COMPARE_SCAN_SPHERE_H

#include "compare/scan/slab.h"

#include <math.h>

/* How the latitudes may lie, if no coordinates give them. */
typedef enum { LKS_CENTRED, LKS_GAUSSIAN, LKS_WITH_POLES, LKS_GLOBAL_GRIDS } lks_latitudes;

typedef struct {
    size_t origin;
    lks_extent parallels, meridians;
    size_t period;       /* meridians in a full turn */
    const double *given; /* latitudes, or NULL */
    lks_latitudes latitudes;
    double dusk; /* the greatest magnitude of the night */
} lks_sphere;

/* It is day where cos(latitude) cos(longitude - noon) + tilt sin(latitude) exceeds the horizon. */
typedef struct {
    double noon, tilt, horizon;
} lks_circle;

/* The axis from pole to pole. */
static inline size_t lks_polar_axis(const lks_slab *slab)
{
    return slab->axes[0].length > slab->axes[1].length;
}

static inline size_t lks_cell_on(const lks_sphere *map, size_t parallel, size_t meridian)
{
    return map->origin + parallel * map->parallels.stride + meridian * map->meridians.stride;
}

static inline bool lks_is_dark(const lks_slab *slab, const lks_sphere *map, size_t parallel,
                               size_t meridian)
{
    return fabs(slab->values[lks_cell_on(map, parallel, meridian)]) <= map->dusk;
}

double lks_latitude_of(const lks_sphere *map, size_t parallel); /* [radian] */
lks_sphere lks_sphere_of(const lks_slab *slab, size_t origin, double dusk);
/* Whether the map's are the likely kind, by the values at the poles. Given ones count as the first
 * kind, if the longitudes go round. */
bool lks_may_have_latitudes(const lks_slab *slab, const lks_sphere *map);
/* Whether the coordinates show that the last meridian repeats the first. */
bool lks_is_cyclic(const lks_slab *slab);

/* [radian] between meridians */
static inline double lks_spacing_of(const lks_sphere *map)
{
    return 2.0 * M_PI / (double)map->period;
}

#endif
