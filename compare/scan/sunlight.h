/* Many a day is a smooth field times a power of the sun's height. The cells just after dawn and
 * before dusk fix that power, and place the terminator to a thousandth of a cell. */
#ifndef LKS_COMPARE_SCAN_SUNLIGHT_H
#define LKS_COMPARE_SCAN_SUNLIGHT_H

#include "compare/scan/sphere.h"

typedef struct {
    lks_sphere map;
    lks_circle circle;
    double power;  /* 0 for a day that is smooth up to the terminator as it is */
    double misfit; /* a typical fourth difference of the smooth field, as a share of it */
    bool fits;
} lks_sunlight;

/* From a rough circle, on whichever latitudes fit best. */
lks_sunlight lks_fit_sunlight(const lks_slab *slab, lks_sphere map, lks_circle guess);

/* Whether that side is smooth up to nearly all of the terminator, or a floor. Chemistry may be so
 * at dusk and yet lag at dawn, which the fit would take for a flaw's doing. */
bool lks_has_no_twilight(const lks_slab *slab, const lks_sunlight *light, bool night);

/* [radian] The sun's height within which the fit cannot tell day from night. */
double lks_twilight_of(const lks_sunlight *light);

/* Copies the day's values over the sunlight, or else those of the night, but none in twilight. */
void lks_divide_sunlight(const lks_slab *slab, const lks_sunlight *light, bool night, double *out);

#endif
