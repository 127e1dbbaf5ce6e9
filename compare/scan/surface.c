#include "compare/scan/surface.h"

#include "compare/scan/evidence.h"
#include "core/sizes.h"

_Static_assert(2 * LKS_MOST_TERMS == (LKS_MOST_DEGREE + 1) * (LKS_MOST_DEGREE + 2),
               "a polynomial in two variables");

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

/* Takes from the values what the basis explains. */
static void remove_surface(const lks_patch *in, double *values)
{
    for (size_t t = 0; t < in->terms; t++) {
        const double part = dot(in->basis[t], values, in->count);
        for (size_t i = 0; i < in->count; i++)
            values[i] -= part * in->basis[t][i];
    }
}

/* Adds a term times an offset, and returns its place. SIZE_MAX if the cells cannot tell it from the
 * others, as when they lie in few rows. */
static size_t add_term(lks_patch *patch, size_t parent, const double *offsets)
{
    if (parent == SIZE_MAX)
        return SIZE_MAX;
    double *own = patch->basis[patch->terms];
    for (size_t i = 0; i < patch->count; i++)
        own[i] = offsets[i] * patch->basis[parent][i];
    const double before = dot(own, own, patch->count);
    remove_surface(patch, own);
    const double after = dot(own, own, patch->count);
    if (!(after > NEGLIGIBLE * before))
        return SIZE_MAX;
    const double scale = 1.0 / sqrt(after);
    for (size_t i = 0; i < patch->count; i++)
        own[i] *= scale;
    return patch->terms++;
}

void lks_span_surfaces(lks_patch *patch, size_t degree, size_t across)
{
    size_t latest[LKS_MOST_DEGREE + 1] = {0}; /* the term of the last degree, by its power across */
    for (size_t i = 0; i < patch->count; i++)
        patch->basis[0][i] = 1.0 / sqrt((double)patch->count);
    patch->terms = 1;
    for (size_t d = 1; d <= degree; d++) {
        if (d <= across)
            latest[d] = add_term(patch, latest[d - 1], patch->offsets[0]);
        for (size_t power = lks_smaller(d, across + 1); power-- > 0;)
            latest[power] = add_term(patch, latest[power], patch->offsets[1]);
    }
}

/* By least squares, of the runs that add a multiple of their levers. Its gain is what it removes.
 */
static lks_surface_step best_multiple(const lks_patch *in, const law *form)
{
    lks_surface_step best = {0};
    for (size_t first = in->start; first < in->end; first++) {
        double sum = 0.0, size = 0.0, smooth[LKS_MOST_TERMS] = {0};
        for (size_t last = first; last < in->end; last++) {
            const double lever = form->levers[last];
            sum += lever * form->misfits[last];
            size += lever * lever;
            for (size_t t = 0; t < in->terms; t++)
                smooth[t] += lever * in->basis[t][last];
            const double own =
                size - dot(smooth, smooth, in->terms); /* a surface mimics the rest */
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
    laws[AS_IS].power = 1.0, laws[LOGARITHM].power = 0.0, laws[ROOT].power = 0.5,
    laws[SQUARE].power = 2.0;
    return isfinite(mean) ? LAWS : 1;
}

lks_surface_step lks_best_surface_step(const lks_patch *patch, const double *plane)
{
    law laws[LAWS];
    lks_surface_step best = {0};
    if (patch->count < 2 * patch->terms || patch->start >= patch->end)
        return best;
    const size_t count = read_laws(patch, plane, laws);
    double without = HUGE_VAL, with = HUGE_VAL;
    for (law *form = laws; form < laws + count; form++) {
        remove_surface(patch, form->misfits);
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
