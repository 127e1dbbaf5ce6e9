/* The cells on either side of a terminator, and whether a circle parts them exactly. Hundreds of
 * them leave that circle next to no play. */
#ifndef LKS_COMPARE_SCAN_RIM_H
#define LKS_COMPARE_SCAN_RIM_H

#include "compare/scan/normal.h"
#include "compare/scan/sphere.h"

#define LKS_PLAY 2e-4 /* [radian] more than the rounding of any coordinates */

typedef struct {
    size_t cell;
    bool excusable;        /* dark, or left from the record before */
    lks_equation trespass; /* how far it lies on the wrong side of a circle */
} lks_rim_cell;

/* The caller sets the first four. */
typedef struct {
    const lks_slab *slab;
    lks_sphere map;
    lks_rim_cell *cells; /* in the order of memory */
    size_t room, count;
    double noon; /* about the middle of the day, from which the unknowns count */
} lks_rim;

typedef struct {
    size_t start, end;
} lks_stretch;

/* False if there are too many cells for a terminator or for the room, or some are missing. */
bool lks_read_rim(lks_rim *rim);
/* False if the plane cannot have those latitudes. A mesh has its own, and takes the first kind. */
bool lks_place_rim(lks_rim *rim, lks_latitudes latitudes);
lks_equation lks_trespass_of(const lks_rim *rim, lks_site site);

/* Sets the circle, from which it starts, only if one parts the cells that are not excused. */
bool lks_part_rim(const lks_rim *rim, lks_stretch excused, double *circle);
/* Whether the sun could draw one that parts them all, on any likely latitudes. */
bool lks_is_parted(lks_rim *rim);

/* Tilt and horizon lie within the seasons and twilight. */
static inline bool lks_is_of_the_sun(double tilt, double horizon)
{
    return fabs(tilt) < 0.6 && fabs(horizon) < 0.4;
}

#endif
