/* Models often number the cells of a regular grid along one dimension, and give no coordinates.
 * Cells one row apart then vary as smoothly as neighbours, and those half a row apart do not. */
#include "compare/scan/evidence.h"

#include "core/random.h"

enum { SAMPLES = 512, LEAST_WIDTH = 16, LEAST_ROWS = 8 };
enum { MOST_ASPECT = 16 }; /* the twenty panels of an icosahedron are much longer than rows */

/* How far, on average and relative to their size, three cells that lie `lag` apart are from a line.
 * The mean is of fourth roots, which a flaw or a sharp edge hardly moves. */
static double bend(const lks_slab *slab, size_t lag)
{
    const lks_extent line = slab->axes[1];
    lks_random random = {0};
    double sum = 0.0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const size_t origin = lks_plane_origin(slab, lks_random_below(&random, slab->plane_count));
        const double *v =
            &slab->values[origin + lks_random_below(&random, line.length - 2 * lag) * line.stride];
        const double a = v[0], b = v[lag * line.stride], c = v[2 * lag * line.stride];
        const double share = fabs(a - 2.0 * b + c) / (fabs(a) + 2.0 * fabs(b) + fabs(c));
        sum += isnan(share) ? 0.0 : sqrt(sqrt(share));
    }
    return pow(sum / SAMPLES, 4.0);
}

/* Many rows bend more than one does; a pattern that merely repeats does not. */
static bool is_width(const lks_slab *slab, size_t width, double own)
{
    return lks_most(1.35 * own, 3.0 * bend(slab, 1)) < bend(slab, width / 2) &&
           1.2 * own < bend(slab, slab->axes[1].length / width / 4 * width);
}

size_t lks_width_of_line(const lks_slab *slab)
{
    const size_t length = slab->axes[1].length;
    size_t width = 0;
    double least = HUGE_VAL;
    for (size_t rows = LEAST_ROWS; rows * LEAST_WIDTH <= length && rows * rows <= 64 * length;
         rows++) {
        const double own = length % rows == 0 && length / rows <= MOST_ASPECT * rows
                               ? bend(slab, length / rows)
                               : HUGE_VAL;
        if (own < least && is_width(slab, length / rows, own)) {
            least = own;
            width = length / rows;
        }
    }
    return width;
}

void lks_fold(lks_slab *slab, size_t width)
{
    if (width == 0)
        return;
    slab->axes[0] = (lks_extent){width * slab->axes[1].stride, slab->axes[1].length / width};
    slab->axes[1].length = width;
    slab->geometry = LKS_MAP;
    slab->folded = true;
}
