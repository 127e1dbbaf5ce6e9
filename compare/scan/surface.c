#include "compare/scan/surface.h"

#include "compare/scan/evidence.h"
#include "core/sizes.h"

enum { AS_IS, LOGARITHM, ROOT, SQUARE, LAWS };

static const double NEGLIGIBLE = 1e-12; /* a squared misfit, as a share of the values' squares */

/* The values under one power, as what a surface leaves of them and what a step would add. */
typedef struct {
    double power; /* 0 stands for the logarithm */
    double misfits[LKS_MOST_IN_PATCH], levers[LKS_MOST_IN_PATCH];
    double total; /* the squared misfit */
} law;

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0.0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Takes from the values what the first `terms` polynomials explain. */
static void remove_surface(const lks_patch *in, size_t terms, double *values)
{
    for (size_t t = 0; t < terms; t++) {
        const double part = dot(in->basis[t], values, in->count);
        for (size_t i = 0; i < in->count; i++)
            values[i] -= part * in->basis[t][i];
    }
}

void lks_span_surfaces(lks_patch *patch)
{
    for (size_t i = 0; i < patch->count; i++)
        patch->basis[0][i] = 1.0 / sqrt((double)patch->count);
    for (size_t degree = 1, t = 1; degree <= LKS_DEGREE; degree++)
        for (size_t k = 0; k <= degree; k++, t++) {
            const bool north = k == degree;
            double *own = patch->basis[t];
            for (size_t i = 0; i < patch->count; i++)
                own[i] = patch->offsets[north][i] * patch->basis[t - degree - north][i];
            remove_surface(patch, t, own);
            const double length = sqrt(dot(own, own, patch->count));
            for (size_t i = 0; i < patch->count; i++)
                own[i] /= length;
        }
}

/* Of the runs that add a multiple of their levers, with the misfit that it removes as its gain. */
static lks_surface_step best_multiple(const lks_patch *in, const law *form)
{
    lks_surface_step best = {0};
    for (size_t first = in->start; first < in->end; first++) {
        double sum = 0.0, size = 0.0, smooth[LKS_TERMS] = {0};
        for (size_t last = first; last < in->end; last++) {
            const double lever = form->levers[last];
            sum += lever * form->misfits[last];
            size += lever * lever;
            for (size_t t = 0; t < LKS_TERMS; t++)
                smooth[t] += lever * in->basis[t][last];
            /* A surface mimics the rest. */
            const double own = size - dot(smooth, smooth, LKS_TERMS);
            if (own > 1e-3 * size && sum * sum > best.gain * own)
                best = (lks_surface_step){first, last, sum / own, sum * sum / own};
        }
    }
    if (form->power != 0.0)
        best.jump = -log(1.0 - best.jump) / form->power;
    return best;
}

/* Box and Cox's (1964) scaling: each power has a slope of 1 at the geometric mean, so that their
 * misfits compare. Returns how many laws there are. */
static size_t read_laws(const lks_patch *in, const double *plane, law laws[LAWS])
{
    double mean = 0.0;
    for (size_t i = 0; i < in->count; i++) {
        laws[AS_IS].levers[i] = plane[in->cells[i]] / plane[in->cells[in->start]];
        laws[LOGARITHM].misfits[i] = log(laws[AS_IS].levers[i]);
        mean += laws[LOGARITHM].misfits[i] / (double)in->count;
    }
    const double scale = isfinite(mean) ? exp(-mean) : 1.0;
    for (size_t i = 0; i < in->count; i++) {
        const double value = laws[AS_IS].levers[i] * scale;
        laws[AS_IS].misfits[i] = laws[AS_IS].levers[i] = value;
        laws[LOGARITHM].levers[i] = 1.0;
        laws[ROOT].misfits[i] = laws[ROOT].levers[i] = 2.0 * sqrt(value);
        laws[SQUARE].misfits[i] = laws[SQUARE].levers[i] = 0.5 * value * value;
    }
    return isfinite(mean) ? LAWS : 1;
}

lks_surface_step lks_best_surface_step(const lks_patch *patch, const double *plane)
{
    law laws[LAWS] = {
        [AS_IS].power = 1.0, [LOGARITHM].power = 0.0, [ROOT].power = 0.5, [SQUARE].power = 2.0};
    lks_surface_step best = {0};
    const size_t count = read_laws(patch, plane, laws);
    double without = HUGE_VAL, with = HUGE_VAL;
    for (law *form = laws; form < laws + count; form++) {
        remove_surface(patch, LKS_TERMS, form->misfits);
        form->total = dot(form->misfits, form->misfits, patch->count);
        without = lks_least(form->total, without);
    }
    for (const law *form = laws; form < laws + count; form++) {
        const lks_surface_step own = best_multiple(patch, form);
        /* Wiping out the largest values smooths any field, except in its logarithms. */
        if (form->total - own.gain < with &&
            (form->power == 0.0 || fabs(own.jump) < LKS_STEEPEST_LOG_FACTOR)) {
            with = form->total - own.gain;
            best = own;
        }
    }
    best.gain = isfinite(without) ? without / (lks_most(with, 0.0) + NEGLIGIBLE) : 0.0;
    return best;
}
