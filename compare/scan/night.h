/* Night hides the faces of a box that touches it, but night has a shape: it ends at one circle of
 * the globe. This fits that circle roughly, to the cells of a plane up to some magnitude: zero, a
 * floor, or the most of a night that is only dim. */
#ifndef LKS_COMPARE_SCAN_NIGHT_H
#define LKS_COMPARE_SCAN_NIGHT_H

#include "compare/scan/sphere.h"

/* The cells that a circle does not account for. */
typedef struct {
    size_t lit, dark;       /* lit at night, and dark by day */
    size_t lopsided;        /* dark on one side of noon only */
    double depth;           /* [cell] of the dark one furthest into the day */
    size_t first, last;     /* dark cells, in memory */
    size_t low[2], high[2]; /* their bounds */
} lks_night_misfit;

#define LKS_NO_MISFIT ((lks_night_misfit){.first = SIZE_MAX, .low = {SIZE_MAX, SIZE_MAX}})

typedef struct {
    size_t cells; /* that are dark */
    size_t count; /* of those grids, on which they hold a night */
    lks_night_misfit misfits[LKS_GLOBAL_GRIDS];
    bool dawns;     /* they end once along enough parallels to have a noon */
    bool sound;     /* on one of them they are just a night */
    lks_sphere map; /* that one and its circle, or else a guess */
    lks_circle circle;
} lks_night;

void lks_add_misfit(const lks_slab *slab, size_t cell, double depth, lks_night_misfit *off);
/* The circle may be off by `blur` cells. */
lks_night_misfit lks_misfit_of(const lks_slab *slab, const lks_sphere *map, lks_circle sun,
                               double blur);
lks_night lks_read_night(const lks_slab *slab, size_t origin, double dusk);
/* The census of a cell's plane, with its night. */
const lks_census *lks_seek_night(const lks_slab *slab, size_t cell);
/* Whether a cell lies in the day of a plane that seems to have a night. */
bool lks_is_daylit(const lks_slab *slab, size_t cell);
/* Whether a cell's plane has a sound night of zeros. */
bool lks_has_night(const lks_slab *slab, size_t cell);

#endif
