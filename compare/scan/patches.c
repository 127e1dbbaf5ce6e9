/* The rays of a mesh are crooked, so in a steep field its faces cannot vote on a factor. Surfaces
 * are fitted to the true positions of its cells instead: round the cells of a suspect, and wherever
 * cells that are adjacent in memory form a patch. */
#include "compare/scan/night.h"
#include "compare/scan/outline.h"
#include "compare/scan/surface.h"
#include "core/sizes.h"

#include <stdlib.h>

enum { WINDOW = 3 * LKS_LEAST_RUN };
enum { NEIGHBOURHOOD = 56 /* cells */, PROBES = 8 /* cells of a suspect */ };

static const float WIDEST_CAP = 0.7F; /* [radian] */

static int order_cells(const void *a, const void *b)
{
    const size_t *own = a, *other = b;
    return (*own > *other) - (*own < *other);
}

static size_t place_of(const lks_patch *patch, size_t cell)
{
    size_t place = 0;
    while (place < patch->count && patch->cells[place] != cell)
        place++;
    return place;
}

/* Sorts the cells, and spans the polynomials in their distances east and north of one. */
static void span_surfaces(const lks_slab *slab, size_t centre, lks_patch *patch)
{
    const float *middle = slab->places[centre];
    qsort(patch->cells, patch->count, sizeof *patch->cells, order_cells);
    for (size_t i = 0; i < patch->count; i++) {
        const float *place = slab->places[patch->cells[i]];
        const double latitude = (double)place[0], turn = (double)(place[1] - middle[1]);
        patch->offsets[0][i] = cos(latitude) * sin(turn);
        patch->offsets[1][i] = cos((double)middle[0]) * sin(latitude) -
                               sin((double)middle[0]) * cos(latitude) * cos(turn);
    }
    lks_span_surfaces(patch);
}

static bool is_sharp(lks_surface_step found)
{
    return found.gain > 10.0 && fabs(found.jump) >= LKS_RARE_LOG_FACTOR;
}

/* The cells nearest to one on its own side of the terminator. False if there are too few. */
static bool gather_round(const lks_slab *slab, size_t origin, size_t centre, double dusk,
                         lks_patch *out)
{
    const double *values = &slab->values[origin];
    const bool dark = fabs(values[centre]) <= dusk;
    out->cells[0] = centre;
    out->count = 1;
    for (size_t face = 0; face < out->count * LKS_WAYS && out->count < NEIGHBOURHOOD; face++) {
        const uint32_t next = slab->mesh[out->cells[face / LKS_WAYS] * LKS_WAYS + face % LKS_WAYS];
        if (next != LKS_NO_NEIGHBOUR && (fabs(values[next]) <= dusk) == dark &&
            !(slab->marks[origin + next] & (LKS_VOID | LKS_ZERO)) &&
            place_of(out, next) == out->count)
            out->cells[out->count++] = next;
    }
    out->start = 0;
    out->end = out->count;
    return out->count == NEIGHBOURHOOD;
}

/* Whether the best step that starts no earlier than the suspect holds the cell, by its factor. */
static bool steps_at(const lks_slab *slab, const lks_suspect *suspect, size_t cell)
{
    const size_t origin = lks_plane_origin(slab, lks_plane_of(slab, cell));
    lks_patch patch;
    if (!gather_round(slab, origin, cell - origin, lks_seek_night(slab, origin)->dusk, &patch))
        return false;
    span_surfaces(slab, cell - origin, &patch);
    while (origin + patch.cells[patch.start] < suspect->first)
        patch.start++;
    const lks_surface_step found = lks_best_surface_step(&patch, &slab->values[origin]);
    return is_sharp(found) && lks_same_jump(found.jump, suspect->idea.jump) &&
           patch.cells[found.first] <= cell - origin && cell - origin <= patch.cells[found.last];
}

bool lks_surfaces_agree(const lks_slab *slab, const lks_suspect *suspect)
{
    size_t tried = 0, failed = 0;
    for (size_t cell = suspect->first; cell <= suspect->last && tried < PROBES; cell++)
        if (!(slab->marks[cell] & (LKS_VOID | LKS_ZERO))) {
            tried++;
            failed += !steps_at(slab, suspect, cell);
            if (failed > PROBES / 4)
                return false;
        }
    return tried == PROBES;
}

/* A window and its neighbours; false if it is scattered. A run may pass the window only to the end
 * of the plane, since it would not be known which side of one step is wrong. */
static bool gather_window(const lks_slab *slab, size_t start, lks_patch *out)
{
    for (out->count = 0; out->count < WINDOW; out->count++)
        out->cells[out->count] = start + out->count;
    for (size_t face = 0; face < (size_t)WINDOW * LKS_WAYS; face++) {
        const uint32_t next = slab->mesh[start * LKS_WAYS + face];
        if (next == LKS_NO_NEIGHBOUR || next - start < WINDOW || place_of(out, next) < out->count)
            continue;
        if (out->count == LKS_MOST_IN_PATCH)
            return false;
        out->cells[out->count++] = next;
    }
    span_surfaces(slab, start + WINDOW / 2, out);
    const size_t window = place_of(out, start);
    out->start = out->cells[0] == 0 ? 0 : window;
    out->end =
        out->cells[out->count - 1] + 1 == slab->axes[1].length ? out->count : window + WINDOW;
    return true;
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

static void try_patch(const lks_slab *slab, size_t origin, const lks_patch *around,
                      lks_findings *findings)
{
    const lks_surface_step found = lks_best_surface_step(around, &slab->values[origin]);
    const size_t first = origin + around->cells[found.first],
                 last = origin + around->cells[found.last];
    /* At the end of a plane it may go on in the next, or be a natural cap round the pole. */
    const bool cut = found.first == 0 || found.last + 1 == around->count;
    if (!is_sharp(found) || last - first + 1 < (cut ? LKS_LEAST_RUN / 2 : LKS_LEAST_RUN))
        return;
    if (lks_record_of(slab, origin) > 0) {
        size_t index[LKS_MAX_RANK];
        lks_slab_index(slab, first - slab->records.stride, index);
        if (is_sharp(lks_best_surface_step(around, &slab->values[origin - slab->records.stride])) &&
            !lks_findings_hold(findings, LKS_SCALED, index))
            return;
    } else if (cut) {
        return;
    }
    for (size_t cell = first; cell <= last; cell++)
        slab->marks[cell] |= LKS_CLAIMED;
    lks_findings_add_run(findings, (lks_finding){LKS_SCALED, found.jump, slab->box}, first, last);
}

static void try_window(const lks_slab *slab, size_t origin, size_t start, lks_findings *findings)
{
    lks_patch around;
    if (is_worth_a_fit(slab, origin + start) && gather_window(slab, start, &around))
        try_patch(slab, origin, &around, findings);
}

/* Where the terminator passes a cap at the start or the end of a plane, its day is a patch. */
static void try_cap(const lks_slab *slab, size_t origin, bool last, lks_findings *findings)
{
    const double dusk = lks_seek_night(slab, origin)->dusk;
    const size_t length = slab->axes[1].length, pole = last ? length - 1 : 0;
    lks_patch day = {.count = 0};
    size_t passed = 0;
    for (; passed < length && day.count < NEIGHBOURHOOD; passed++) {
        const size_t cell = last ? pole - passed : passed;
        if ((slab->marks[origin + cell] & (LKS_CLAIMED | LKS_VOID)) ||
            fabsf(slab->places[cell][0] - slab->places[pole][0]) > WIDEST_CAP)
            return;
        if (fabs(slab->values[origin + cell]) > dusk)
            day.cells[day.count++] = cell;
    }
    if (passed == day.count || day.count < NEIGHBOURHOOD)
        return;
    day.start = last ? day.count / 2 : 0;
    day.end = day.start + day.count / 2;
    span_surfaces(slab, pole, &day);
    try_patch(slab, origin, &day, findings);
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
        try_cap(slab, origin, false, findings);
        try_cap(slab, origin, true, findings);
    }
}
