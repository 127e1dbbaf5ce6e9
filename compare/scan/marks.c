/* The one pass over every cell, which finds the few places that are worth a search. */
#include "compare/scan/evidence.h"
#include "compare/scan/sphere.h"

static void mark_states(const lks_slab *slab, size_t origin, lks_census *out)
{
    const size_t other = lks_other_time(slab, origin, 0),
                 shift = other == SIZE_MAX ? 0 : other - origin;
    const bool has_past = other < origin;
    const lks_slab own = *slab; /* which the marks cannot alias */
    lks_census census = *out;
    LKS_EACH_SITE (&own, origin, site) {
        const double value = own.values[site.cell], then = own.values[site.cell + shift];
        unsigned marks = value == 0.0 ? LKS_ZERO : 0;
        if (!isfinite(value))
            marks =
                LKS_VOID |
                (lks_is_missing(value) && (own.suspect_fill || isfinite(then)) ? LKS_ABSENT : 0);
        else if (has_past)
            marks |= value == then                                    ? LKS_FROZEN
                     : fabs(value - then) > lks_rounding(&own, value) ? LKS_CHANGED
                                                                      : 0;
        own.marks[site.cell] = (uint16_t)marks;
        census.valid += !(marks & LKS_VOID);
        census.least = value == 0.0 ? census.least : lks_least(fabs(value), census.least);
        census.most = lks_most(fabs(value), census.most);
        census.fractions = census.fractions || fabs(value) > 1e6 || value > floor(value);
        census.negative += value < 0.0;
        census.absent += (marks & LKS_ABSENT) != 0;
        census.frozen += (marks & LKS_FROZEN) != 0;
        census.zero += (marks & LKS_ZERO) != 0;
        census.changed += (marks & LKS_CHANGED) != 0;
    }
    *out = census;
}

/* How far the next step of a line may be from its last two; infinite if those are unknown. */
static double roughness(double near, double far)
{
    return isnan(near)  ? HUGE_VAL
           : isnan(far) ? fabs(near)
                        : lks_least(fabs(near), fabs(near - far));
}

/* v[2] and v[3] lie on either side of the face. Each side may be spoilt by another edge, so a large
 * jump needs only one of them to be smooth. */
static inline bool is_break(const lks_slab *slab, const double v[6])
{
    const double before = v[2] - v[1], across = v[3] - v[2], after = v[4] - v[3];
    const double excess = lks_excess(before, across, after);
    const double size = lks_most(fabs(v[2]), fabs(v[3]));
    if (!(excess > LKS_LEAST_JUMP * size + slab->step * 4.0))
        return false;
    const double behind = roughness(before, v[1] - v[0]), ahead = roughness(after, v[5] - v[4]);
    const double smoother = lks_least(behind, ahead), rougher = lks_most(behind, ahead);
    if (excess > 0.25 * size)
        return excess > 2.0 * smoother;
    return excess > 4.0 * rougher || (excess > 16.0 * smoother && excess > 0.5 * rougher) ||
           (isinf(rougher) && excess > 4.0 * smoother);
}

/* Where a field grows severalfold from cell to cell, a factor shows only among the ratios. */
static bool bends_in_ratio(const double v[4])
{
    const double before = v[1] / v[0], across = v[2] / v[1], after = v[3] / v[2];
    const double one = isnan(before) ? after : before, other = isnan(after) ? before : after;
    return one > 0.0 && other > 0.0 && across > 0.0 && one < 4.0 * other && other < 4.0 * one &&
           (across > 1.5 * lks_most(one, other) || 1.5 * across < lks_least(one, other));
}

static bool is_leap(double a, double b)
{
    return fabs(a - b) > 0.25 * lks_most(fabs(a), fabs(b));
}

/* The face from a cell to the next along an axis, which may lie across the date line. */
static void mark_face(const lks_slab *slab, lks_site site, size_t axis, lks_census *census)
{
    const lks_extent line = slab->axes[axis];
    const size_t start = site.cell - site.at[axis] * line.stride;
    const bool seam = site.at[axis] + 1 == line.length;
    double v[6];
    for (size_t i = 0; i < 6; i++) {
        const size_t at = site.at[axis] + i - 2 - (seam && i > 2 ? line.length : 0);
        v[i] = at < line.length ? slab->values[start + at * line.stride] : (double)NAN;
    }
    if (!is_break(slab, v) && !bends_in_ratio(v + 1))
        return;
    slab->marks[site.cell] |= (uint16_t)(2U << 2 * axis);
    slab->marks[seam ? start : site.cell + line.stride] |= (uint16_t)(1U << 2 * axis);
    census->breaking++;
    census->leaping += is_leap(v[2], v[3]);
}

/* The faces from one row's cells to the next along an axis. Most have a step between its
 * neighbours, which is quickly seen. */
static void mark_row(const lks_slab *slab, size_t origin, size_t row, size_t axis,
                     lks_census *census)
{
    const size_t stride = slab->axes[axis].stride, length = slab->axes[axis].length;
    const size_t end = slab->axes[1].length - axis, pitch = slab->axes[1].stride;
    const double *v = &slab->values[lks_site_at(slab, origin, row, 0).cell];
    uint32_t varying = 0;
    for (size_t column = 0; column < end; column++) {
        const size_t at = axis ? column : row;
        const double *own = v + column * pitch;
        if (at > 0 && at + 2 < length) {
            const double before = own[0] - *(own - stride), across = own[stride] - own[0];
            const double after = own[2 * stride] - own[stride];
            varying += (fabs(before) > 0.0) & (fabs(across) > 0.0);
            if (lks_excess(before, across, after) <= LKS_LEAST_JUMP * fabs(own[0]) &&
                fabs(across) <= 0.4 * fabs(own[0]))
                continue;
        }
        mark_face(slab, lks_site_at(slab, origin, row, column), axis, census);
    }
    census->varying += varying;
}

static void mark_mesh(const lks_slab *slab, size_t origin, lks_census *census)
{
    LKS_EACH_SITE (slab, origin, site) {
        double rays[LKS_WAYS][4];
        for (size_t way = 0; way < LKS_WAYS; way++)
            lks_read_ray(slab, site, way, rays[way], 4);
        census->varying +=
            islessgreater(rays[0][1], rays[0][0]) && islessgreater(rays[1][1], rays[0][0]);
        for (size_t way = 0; way < LKS_WAYS; way++) {
            const double *back = rays[way ^ 1], *on = rays[way];
            if (is_break(slab, (const double[]){back[2], back[1], on[0], on[1], on[2], on[3]})) {
                slab->marks[site.cell] |= (uint16_t)(1U << way);
                census->breaking += way % 2;
                census->leaping += way % 2 && is_leap(on[0], on[1]);
            }
        }
    }
}

/* Whether the step from the last cell of a line to its first is mostly like those beside it. */
static bool wraps_round(const lks_slab *slab, size_t origin, size_t axis)
{
    const lks_extent line = slab->axes[axis], lines = slab->axes[!axis];
    size_t smooth = 0, varying = 0;
    if (2 * line.length <= lines.length + 2) /* from pole to pole */
        return false;
    for (size_t i = 0; i < lines.length; i++) {
        const double *first = &slab->values[origin + i * lines.stride],
                     *last = first + (line.length - 1) * line.stride;
        const double across = *first - *last;
        const double before = *last - *(last - line.stride), after = first[line.stride] - *first;
        varying += fabs(across) > 0.0;
        smooth += fabs(before - across) + fabs(after - across) < fabs(across);
    }
    /* Night or the terminator may lie along the seam. Then the shape of the plane has to tell. */
    return 8 * varying < lines.length ? line.length > lines.length
                                      : 3 * smooth > 2 * varying || line.length == 2 * lines.length;
}

const lks_census *lks_take_census(const lks_slab *slab, size_t cell)
{
    const size_t plane = lks_plane_of(slab, cell), origin = lks_plane_origin(slab, plane);
    lks_census *census = &slab->census[plane];
    if (census->taken)
        return census;
    lks_census counted = {.taken = true, .least = HUGE_VAL};
    mark_states(slab, origin, &counted);
    if (slab->mesh)
        mark_mesh(slab, origin, &counted);
    for (size_t row = 0; row < slab->axes[0].length && !slab->mesh; row++)
        for (size_t axis = row + 1 == slab->axes[0].length; axis < 2; axis++)
            mark_row(slab, origin, row, axis, &counted);
    for (size_t axis = 0; axis < 2 && slab->axes[0].length > 1; axis++) {
        const size_t last = slab->axes[axis].length - 1;
        counted.wraps[axis] = !lks_is_cyclic(slab) && wraps_round(slab, origin, axis);
        for (size_t i = 0; i < slab->axes[!axis].length && counted.wraps[axis]; i++)
            mark_face(slab, lks_site_at(slab, origin, axis ? i : last, axis ? last : i), axis,
                      &counted);
    }
    *census = counted;
    return census;
}

bool lks_has_a_finding(const lks_slab *slab, size_t origin)
{
    LKS_EACH_SITE (slab, origin, site)
        if (slab->marks[site.cell] & LKS_CLAIMED)
            return true;
    return false;
}

bool lks_cross_date_line(const lks_slab *slab, lks_site *site, size_t way)
{
    const size_t axis = way / 2, at = slab->axes[axis].length - 1 - site->at[axis];
    if (slab->axes[0].length == 1 || !lks_take_census(slab, site->cell)->wraps[axis])
        return false;
    site->cell += (at - site->at[axis]) * slab->axes[axis].stride;
    site->at[axis] = at;
    return true;
}
