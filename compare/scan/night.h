/* Night hides the faces of a box that touches it, but night has a shape: it ends at one circle of
 * the globe. This fits that circle to the cells of a plane that have one value, zero or a floor,
 * with no coordinates. */
#ifndef LKS_COMPARE_SCAN_NIGHT_H
#define LKS_COMPARE_SCAN_NIGHT_H

#include "compare/scan/slab.h"

/* The cells that a circle does not account for. */
typedef struct {
    size_t lit, dark;       /* without that value at night, and with it by day */
    size_t lopsided;        /* dark on one side of noon only */
    double depth;           /* [cell] of the dark one furthest into the day */
    size_t first, last;     /* dark cells, in memory */
    size_t low[2], high[2]; /* their bounds */
} lks_night_misfit;

/* Latitudes may be centred between the poles, be Gaussian or hold the poles. */
enum { LKS_GLOBAL_GRIDS = 3 };

typedef struct {
    size_t cells; /* that have the value */
    size_t count; /* of those grids, on which they hold a night */
    lks_night_misfit misfits[LKS_GLOBAL_GRIDS];
    bool sound; /* on one of them they are just a night */
} lks_night;

lks_night lks_read_night(const lks_slab *slab, size_t origin, double value);
/* Whether a cell's plane has a sound night of zeros. The answer is remembered. */
bool lks_has_night(const lks_slab *slab, size_t cell);

/* In a plane that is a globe, the axis from pole to pole. */
static inline size_t lks_polar_axis(const lks_slab *slab)
{
    return slab->axes[0].length > slab->axes[1].length;
}

#endif
