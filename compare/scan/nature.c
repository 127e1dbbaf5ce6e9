#include "compare/scan/nature.h"

#include "compare/scan/night.h"
#include "core/sizes.h"

static const double TAIL_RATIO = 20.0; /* from cell to cell; twilight on a coarse grid has 15 */

bool lks_is_mask_like(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline)
{
    const lks_census *census = lks_take_census(slab, suspect->seed);
    const size_t own = suspect->idea.flaw == LKS_BROKEN ? 2 * outline->cells : 0;
    /* The rows of a zonal field, end to end, make a staircase. */
    if (slab->geometry == LKS_LINE && census->fractions && census->negative == 0)
        return false;
    return census->varying <= own + census->valid / 16;
}

/* Day covers about half of a line round the globe, and at an equinox a stripe of half the map. */
static bool is_day_or_night(const lks_slab *slab, const lks_suspect *suspect,
                            const lks_outline *outline)
{
    const size_t plane = slab->axes[0].length * slab->axes[1].length,
                 share = outline->cells / outline->depth % plane;
    return (suspect->is_run || lks_sides_of(outline) < 3) && 10 * share > 4 * plane &&
           10 * share < 6 * plane;
}

static bool is_on_the_floor(const lks_slab *slab, const lks_suspect *suspect,
                            const lks_outline *outline)
{
    for (size_t row = 0; row < outline->rows; row++)
        for (size_t column = 0; column < outline->columns; column++) {
            const size_t cell = lks_cell_in(slab, suspect, row, column);
            if (fabs(slab->values[cell]) != lks_take_census(slab, cell)->least)
                return false;
        }
    const size_t origin = lks_plane_origin(slab, lks_plane_of(slab, suspect->first));
    const lks_census *census = lks_take_census(slab, origin);
    return 4 * lks_read_night(slab, origin, census->least).cells >= census->valid;
}

static size_t faces_at_terminator(const lks_slab *slab, const lks_suspect *suspect,
                                  const lks_outline *outline)
{
    size_t faces = 0;
    for (lks_face face = {0}; lks_next_face(slab, suspect, outline, &face);) {
        lks_site outer = face.inner;
        lks_step_round(slab, &outer, face.way);
        faces += lks_is_daylit(slab, face.inner.cell) != lks_is_daylit(slab, outer.cell);
    }
    return faces;
}

/* A field may stop at once at the horizon, and then its night has ends and corners. */
static bool is_just_night(const lks_slab *slab, const lks_suspect *suspect,
                          const lks_outline *outline)
{
    const lks_census *census = lks_seek_night(slab, suspect->first);
    if (!census->round || !lks_seek_night(slab, suspect->last)->round)
        return false;
    if (!lks_hole_mark(suspect->idea.flaw))
        return census->dusk > 0.0 && fabs(suspect->idea.jump) > LKS_STEEPEST_LOG_FACTOR &&
               faces_at_terminator(slab, suspect, outline) >= outline->all[LKS_FOR];
    if (census->dusk == 0.0)
        return lks_paint(slab, suspect, LKS_ZERO, 0) == outline->cells;
    return suspect->idea.flaw == LKS_STALE && is_on_the_floor(slab, suspect, outline);
}

static size_t faces_across(const lks_outline *outline, size_t axis)
{
    return lks_faces_in(outline->votes[2 * axis]) + lks_faces_in(outline->votes[2 * axis + 1]);
}

/* Those that a band has on its narrower side of the middle of the plane. */
static size_t rows_beyond_equator(const lks_slab *slab, const lks_suspect *suspect,
                                  const lks_outline *outline)
{
    const size_t axis = faces_across(outline, 0) < faces_across(outline, 1);
    const size_t first = lks_site_of(slab, suspect->first).at[axis],
                 last = lks_site_of(slab, suspect->last).at[axis], length = slab->axes[axis].length;
    return lks_is_band(outline) && axis == lks_polar_axis(slab) && 2 * first < length &&
                   2 * last + 1 >= length
               ? lks_smaller((length + 1) / 2 - first, last + 1 - length / 2)
               : 0;
}

/* At an equinox, some rows of the day are a break from dawn to dusk. So is the first day in the
 * tropics or up to a pole, if a model starts with a step there. A rank's quarter of the globe
 * begins or ends at the date line. */
static bool is_dawn_to_dusk(const lks_slab *slab, const lks_suspect *suspect,
                            const lks_outline *outline)
{
    const size_t polar = lks_polar_axis(slab), round = slab->axes[!polar].length;
    const size_t width = polar ? outline->rows : outline->columns;
    const lks_site first = lks_site_of(slab, suspect->first),
                   last = lks_site_of(slab, suspect->last);
    const size_t rows = slab->axes[polar].length;
    const bool to_a_pole = (first.at[polar] == 0 || last.at[polar] + 1 == rows) &&
                           first.at[!polar] > 0 && last.at[!polar] + 1 < round;
    return !suspect->is_run && 10 * width > 4 * round && 10 * width < 6 * round &&
           (to_a_pole || first.at[polar] + last.at[polar] + 1 == rows ||
            lks_seek_night(slab, suspect->seed)->dawns);
}

/* The tropopause and the polar night make steps from one latitude to the next, and twilight may
 * seem to end one. With a single end a factor must be telling along each side. With none it must be
 * exact, and not lie at the middle as the tropics do. */
static bool is_zonal_step(const lks_slab *slab, const lks_suspect *suspect,
                          const lks_outline *outline)
{
    const size_t *told = outline->told;
    const size_t axis = faces_across(outline, 0) < faces_across(outline, 1), end = 2 - 2 * axis;
    const size_t ends = (size_t)(told[end] > 0) + (told[end + 1] > 0);
    if (slab->axes[0].length == 1 || ends == 2 ||
        outline->exact[end] + outline->exact[end + 1] > 0 ||
        outline->votes[end][LKS_FOR] + outline->votes[end + 1][LKS_FOR] > 2 * outline->depth)
        return false;
    const size_t *needed = ends > 0 ? told : outline->exact;
    const bool proven = suspect->repair == LKS_FLAWLESS || lks_is_one_long_step(outline);
    for (size_t way = 2 * axis; way < 2 * axis + 2 && !proven; way++)
        if (2 * needed[way] < lks_faces_in(outline->votes[way]) - outline->votes[way][LKS_MUTE])
            return true;
    return rows_beyond_equator(slab, suspect, outline) > 0 &&
           2 * (outline->certain[2 * axis] + outline->certain[2 * axis + 1]) <
               lks_faces_in(outline->all);
}

/* Whole numbers, such as a solver's steps, make plateaus with straight edges: small or open ones,
 * and any if they often leap. Only counts pass for a factor, and large numbers repeat no pattern.
 */
static bool is_a_plateau(const lks_slab *slab, const lks_suspect *suspect,
                         const lks_outline *outline, bool telling)
{
    const lks_census *census = lks_take_census(slab, suspect->seed);
    const double value = fabs(slab->values[suspect->seed]);
    /* Half of the faces outside the night are level. */
    const bool counts =
        value > 0.0 && value < LKS_LARGEST_COUNT && census->varying < census->valid - census->zero;
    if (census->fractions ||
        (suspect->idea.flaw == LKS_SCALED ? !counts : telling && value > 1000.0))
        return false;
    return !lks_has_full_size(suspect, outline) || !lks_is_closed(outline) ||
           census->leaping > census->valid / 32 + lks_faces_in(outline->all) ||
           (counts && 4 * outline->all[LKS_FOR] < 3 * lks_faces_in(outline->all));
}

/* What is night in two records running is a frozen band or cap, with night on one side of it. */
static bool is_lasting_night(const lks_slab *slab, const lks_suspect *suspect,
                             const lks_outline *outline)
{
    const bool in_daylight = outline->all[LKS_FOR] == lks_faces_in(outline->all) &&
                             lks_seek_night(slab, suspect->seed)->dusk > 0.0;
    return lks_sides_of(outline) < 2 || (lks_is_band(outline) && !in_daylight);
}

static bool is_steep(double low, double high)
{
    return low != 0.0 && high / low > TAIL_RATIO;
}

bool lks_is_in_a_tail(const lks_slab *slab, lks_site site)
{
    for (size_t way = 0; way < LKS_WAYS; way++) {
        double on[3], back[2];
        lks_read_ray(slab, site, way, on, 3);
        lks_read_ray(slab, site, way ^ 1, back, 2);
        if (is_steep(on[0], on[1]) && (is_steep(on[1], on[2]) || is_steep(back[1], on[0])))
            return true;
    }
    return false;
}

/* A tail carries any step of its first row along, so only a box that ends within it is a flaw. */
static bool is_a_streak(const lks_slab *slab, const lks_suspect *suspect,
                        const lks_outline *outline)
{
    if (suspect->is_run ||
        (lks_voiced_sides_of(outline) == LKS_WAYS && lks_shows_every_side(outline)))
        return false;
    const size_t middle = lks_cell_in(slab, suspect, outline->rows / 2, outline->columns / 2);
    return lks_is_in_a_tail(slab, lks_site_of(slab, middle));
}

/* A source or a shower may be square. But it stands out by another factor on the level beside it,
 * where a failed block has the same one or none. */
static bool changes_with_height(const lks_slab *slab, const lks_suspect *suspect,
                                const lks_outline *outline)
{
    const size_t own = lks_plane_of(slab, suspect->first);
    if (suspect->is_run || suspect->repair == LKS_UNTRIED ||
        2 * lks_exact_faces_of(outline) >= lks_faces_in(outline->all))
        return false;
    for (size_t plane = own - 1; plane != own + 3; plane += 2) {
        if (plane >= slab->plane_count)
            continue;
        const size_t shift = lks_plane_origin(slab, plane) - lks_plane_origin(slab, own);
        lks_suspect moved = *suspect;
        moved.first += shift;
        moved.last += shift;
        if (lks_record_of(slab, moved.first) != lks_record_of(slab, suspect->first))
            continue;
        const lks_outline other = lks_outline_of(slab, &moved);
        if (2 * other.all[LKS_FOR] >= lks_faces_in(other.all) &&
            fabs(other.jump - outline->jump) > 0.15)
            return true;
    }
    return false;
}

bool lks_is_natural(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline,
                    bool telling)
{
    if (!(suspect->idea.flaw == LKS_STALE && telling) && is_day_or_night(slab, suspect, outline))
        return true;
    if (is_just_night(slab, suspect, outline))
        return true;
    switch (suspect->idea.flaw) {
    case LKS_STALE:
        return is_a_plateau(slab, suspect, outline, telling) ||
               (!telling && is_lasting_night(slab, suspect, outline));
    case LKS_SCALED:
        return is_a_plateau(slab, suspect, outline, telling) ||
               is_a_streak(slab, suspect, outline) || changes_with_height(slab, suspect, outline) ||
               (!lks_crosses_the_day(slab, suspect, outline) &&
                is_zonal_step(slab, suspect, outline));
    case LKS_BROKEN: /* a belt that fades out somewhere has no second end */
        return (suspect->is_run && outline->all[LKS_AGAINST] > 0 &&
                lks_sides_of(outline) < LKS_WAYS) ||
               lks_is_mask_like(slab, suspect, outline) || is_dawn_to_dusk(slab, suspect, outline);
    default:
        return false;
    }
}

bool lks_is_tropical(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline)
{
    const size_t row = slab->axes[1].length * outline->depth;
    return slab->axes[0].length > 1 &&
           3 * rows_beyond_equator(slab, suspect, outline) * row >= outline->cells;
}
