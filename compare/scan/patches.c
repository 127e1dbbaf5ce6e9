/* The rays of a mesh are crooked, so in a steep field its faces cannot vote on a factor. Where
 * cells that are adjacent in memory form a patch, a surface is fitted to their true positions
 * instead, with one step round a run. */
#include "compare/scan/suspects.h"

#include "core/sizes.h"

#include <stdlib.h>

enum { DEGREE = 5, TERMS = (DEGREE + 1) * (DEGREE + 2) / 2 };
enum { WINDOW = 3 * LKS_LEAST_RUN, MOST_CELLS = 5 * WINDOW / 2 };

/* A window of cells in memory and their neighbours, in the order of memory. */
typedef struct {
    size_t count, window /* where it starts among them */;
    uint32_t cells[MOST_CELLS];
    double basis[TERMS][MOST_CELLS]; /* orthonormal polynomials */
} patch;

typedef struct {
    size_t first, last; /* cells of the plane */
    double jump;
    double share; /* of the surface's misfit, that the step removes */
} step;

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0.0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static int order_cells(const void *a, const void *b)
{
    const uint32_t *own = a, *other = b;
    return (*own > *other) - (*own < *other);
}

/* False if the window is scattered. */
static bool gather(const lks_slab *slab, size_t start, patch *out)
{
    for (out->count = 0; out->count < WINDOW; out->count++)
        out->cells[out->count] = (uint32_t)(start + out->count);
    for (size_t face = 0; face < (size_t)WINDOW * LKS_WAYS; face++) {
        const uint32_t next = slab->mesh[start * LKS_WAYS + face];
        bool known = next == LKS_NO_NEIGHBOUR || next - start < WINDOW;
        for (size_t i = WINDOW; i < out->count && !known; i++)
            known = out->cells[i] == next;
        if (!known && out->count == MOST_CELLS)
            return false;
        if (!known)
            out->cells[out->count++] = next;
    }
    qsort(out->cells, out->count, sizeof *out->cells, order_cells);
    for (out->window = 0; out->cells[out->window] < start;)
        out->window++;
    return true;
}

/* Takes from the values what the first `terms` polynomials explain. */
static void remove_surface(const patch *in, size_t terms, double *values)
{
    for (size_t t = 0; t < terms; t++) {
        const double part = dot(in->basis[t], values, in->count);
        for (size_t i = 0; i < in->count; i++)
            values[i] -= part * in->basis[t][i];
    }
}

/* The polynomials are in the distances east and north of the window's middle cell. */
static void span_surfaces(const lks_slab *slab, patch *in)
{
    const float *middle = slab->places[in->cells[in->window + WINDOW / 2]];
    double offsets[2][MOST_CELLS];
    for (size_t i = 0; i < in->count; i++) {
        const float *place = slab->places[in->cells[i]];
        const double latitude = (double)place[0], turn = (double)(place[1] - middle[1]);
        offsets[0][i] = cos(latitude) * sin(turn);
        offsets[1][i] = cos((double)middle[0]) * sin(latitude) -
                        sin((double)middle[0]) * cos(latitude) * cos(turn);
        in->basis[0][i] = 1.0 / sqrt((double)in->count);
    }
    for (size_t degree = 1, t = 1; degree <= DEGREE; degree++)
        for (size_t k = 0; k <= degree; k++, t++) {
            const bool north = k == degree;
            double *own = in->basis[t];
            for (size_t i = 0; i < in->count; i++)
                own[i] = offsets[north][i] * in->basis[t - degree - north][i];
            remove_surface(in, t, own);
            const double length = sqrt(dot(own, own, in->count));
            for (size_t i = 0; i < in->count; i++)
                own[i] /= length;
        }
}

/* By least squares, of a run that adds a multiple of its `levers` to the `misfits`. It may pass the
 * window only to the end of the plane, since it would not be known which side of one step is wrong.
 */
static step best_multiple(const lks_slab *slab, const patch *in, double *misfits,
                          const double *levers)
{
    remove_surface(in, TERMS, misfits);
    const double total = dot(misfits, misfits, in->count);
    const size_t start = in->cells[0] == 0 ? 0 : in->window,
                 end = in->cells[in->count - 1] + 1 == slab->axes[1].length ? in->count
                                                                            : in->window + WINDOW;
    step best = {0};
    for (size_t first = start; first < end && isfinite(total); first++) {
        double sum = 0.0, size = 0.0, smooth[TERMS] = {0};
        for (size_t last = first; last < end; last++) {
            sum += levers[last] * misfits[last];
            size += levers[last] * levers[last];
            for (size_t t = 0; t < TERMS; t++)
                smooth[t] += levers[last] * in->basis[t][last];
            const double own = size - dot(smooth, smooth, TERMS); /* a surface mimics the rest */
            if (own > 0.01 * size && sum * sum > best.share * total * own)
                best =
                    (step){in->cells[first], in->cells[last], sum / own, sum * sum / own / total};
        }
    }
    return best;
}

/* In the logarithms, or in the values if they change sign. */
static step best_step(const lks_slab *slab, const patch *in, size_t origin)
{
    const double *values = &slab->values[origin];
    double misfits[MOST_CELLS] = {0}, levers[MOST_CELLS] = {0};
    bool one_sign = true;
    for (size_t i = 0; i < in->count; i++) {
        levers[i] = values[in->cells[i]] / values[in->cells[in->window]];
        one_sign &= levers[i] > 0.0;
    }
    for (size_t i = 0; i < in->count; i++) {
        misfits[i] = one_sign ? log(levers[i]) : levers[i];
        levers[i] = one_sign ? 1.0 : levers[i];
    }
    step best = best_multiple(slab, in, misfits, levers);
    best.jump = one_sign ? best.jump : -log(1.0 - best.jump);
    best.share = one_sign || fabs(best.jump) < LKS_STEEPEST_LOG_FACTOR ? best.share : 0.0;
    return best;
}

static bool is_sharp(step found)
{
    return found.share > 0.9 && fabs(found.jump) >= LKS_RARE_LOG_FACTOR;
}

static bool is_worth_a_fit(const lks_slab *slab, size_t first)
{
    size_t breaking = 0;
    for (size_t cell = first; cell < first + WINDOW; cell++) {
        if (slab->marks[cell] & (LKS_CLAIMED | LKS_VOID | LKS_ZERO))
            return false;
        breaking += (slab->marks[cell] & LKS_BREAKS) != 0;
    }
    return breaking >= LKS_LEAST_SIDE;
}

static void try_window(const lks_slab *slab, size_t origin, size_t start, lks_findings *findings)
{
    patch around;
    if (!is_worth_a_fit(slab, origin + start) || !gather(slab, start, &around))
        return;
    span_surfaces(slab, &around);
    const step found = best_step(slab, &around, origin);
    const size_t first = origin + found.first, last = origin + found.last;
    /* At the end of a plane it may go on in the next, or be a natural cap round the pole. */
    const bool cut = first == origin || last + 1 == origin + slab->axes[1].length;
    if (!is_sharp(found) || last - first + 1 < (cut ? LKS_LEAST_RUN / 2 : LKS_LEAST_RUN))
        return;
    if (lks_record_of(slab, origin) > 0) {
        size_t index[LKS_MAX_RANK];
        lks_slab_index(slab, first - slab->records.stride, index);
        if (is_sharp(best_step(slab, &around, origin - slab->records.stride)) &&
            !lks_findings_hold(findings, LKS_SCALED, index))
            return;
    } else if (cut) {
        return;
    }
    for (size_t cell = first; cell <= last; cell++)
        slab->marks[cell] |= LKS_CLAIMED;
    lks_findings_add_run(findings, (lks_finding){LKS_SCALED, found.jump, slab->box}, first, last);
}

void lks_find_patches(const lks_slab *slab, lks_findings *findings)
{
    const size_t length = slab->axes[1].length;
    if (!slab->mesh || slab->axes[1].stride > 1 || length < WINDOW)
        return;
    for (size_t origin = 0; origin < slab->count; origin += length) {
        if (!lks_is_scanned(slab, origin) || lks_is_rough(lks_take_census(slab, origin)))
            continue;
        for (size_t start = 0; start + WINDOW < length + LKS_LEAST_RUN; start += LKS_LEAST_RUN)
            try_window(slab, origin, lks_smaller(start, length - WINDOW), findings);
    }
}
