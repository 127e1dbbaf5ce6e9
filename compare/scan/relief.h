/* How much smoother a field becomes when a suspect's factor is taken out again. A true fault then
 * leaves no trace, while what only resembles one stays as rough as it was, or gains an edge. */
#ifndef LKS_COMPARE_SCAN_RELIEF_H
#define LKS_COMPARE_SCAN_RELIEF_H

#include "compare/scan/outline.h"

/* Logarithms of a roughness before over that after, which reach about 4 in a smooth field. */
typedef struct {
    double sum, count;
} lks_relief;

#define LKS_LEAST_RELIEF 0.65 /* at both faces and corners, of a repair that is flawless */

/* NaN if there was nothing to measure. */
static inline double lks_mean_relief(lks_relief relief)
{
    return relief.count > 0.0 ? relief.sum / relief.count : (double)NAN;
}

/* These are for a scaled suspect on a grid. */
lks_relief lks_relief_of_faces(const lks_slab *slab, const lks_suspect *suspect);
lks_relief lks_relief_of_corners(const lks_slab *slab, const lks_suspect *suspect);

/* The total, in faces that the repair leaves smooth: comparable with a score of votes. */
double lks_faces_mended(lks_relief faces, lks_relief corners);

typedef struct {
    lks_repair repair;
    double relief;       /* the mean at its faces */
    double faces_mended; /* if night hides none */
} lks_trial;

/* Unless the suspect is `borne_out` by its votes, it matters only whether the repair is flawless.
 */
lks_trial lks_try_repair(const lks_slab *slab, const lks_suspect *suspect,
                         const lks_outline *outline, bool borne_out);

#endif
