/* Whether a suspect's own outline and repair bear it out, whatever the rest of the field is like.
 */
#include "compare/scan/night.h"
#include "compare/scan/relief.h"
#include "core/sizes.h"

enum { FEWEST_FOR_HABIT = 400 }; /* cells; a smaller plane shows too little of what is natural */

/* The sides beside this one are exact, or they and the one opposite are telling. */
static bool is_outweighed(const lks_outline *outline, size_t side)
{
    bool exact = true, told = true;
    for (size_t way = 0; way < LKS_WAYS; way++) {
        const size_t faces = lks_faces_in(outline->votes[way]);
        const bool shown = faces >= LKS_LEAST_SIDE * outline->depth;
        exact &= way / 2 == side / 2 || (shown && outline->exact[way] == faces);
        told &= way == side || (shown && 2 * outline->told[way] >= faces);
    }
    return exact || told || (side >= 2 && outline->rows == 1 && lks_has_sharp_corner(outline));
}

/* A kink may cancel the factor at a face or two, but not along most of a side. */
static bool is_contradicted(const lks_outline *outline)
{
    const size_t against = outline->all[LKS_AGAINST];
    bool contradicted = 4 * against > outline->all[LKS_FOR];
    for (size_t way = 0; way < LKS_WAYS; way++) {
        const size_t *votes = outline->votes[way];
        contradicted |= votes[LKS_AGAINST] > votes[LKS_FOR] + votes[LKS_UNSURE] / 2 &&
                        !is_outweighed(outline, way);
    }
    return contradicted && !lks_has_exact_ends(outline);
}

/* A box has more than one side. */
static bool is_one_edge(const lks_outline *outline)
{
    size_t shown = 0;
    for (size_t way = 0; way < LKS_WAYS; way++)
        shown += outline->votes[way][LKS_FOR] > 0;
    return shown < lks_smaller(lks_voiced_sides_of(outline), 2);
}

/* A run along the edge of the plane has one flank, which says little at a pole that the terminator
 * passes. Two exact ends make up for it, or one that is certain. */
static bool shows_along_the_edge(const lks_slab *slab, const lks_outline *outline, double size)
{
    return !slab->mesh && lks_is_full_run(outline) && outline->all[LKS_NO_FACE] >= outline->cells &&
           outline->all[LKS_AGAINST] == 0 && size >= LKS_RARE_LOG_FACTOR &&
           size < LKS_STEEPEST_LOG_FACTOR &&
           outline->exact[2] + outline->exact[3] + outline->certain[2] + outline->certain[3] >=
               2 * outline->depth;
}

/* A steep flank can look like a factor at a few faces, so it must be plain or show all round. */
static bool shows_a_factor(const lks_slab *slab, const lks_suspect *suspect,
                           const lks_outline *outline)
{
    const size_t support = outline->all[LKS_FOR], faces = lks_faces_in(outline->all),
                 plane = slab->axes[0].length * slab->axes[1].length * outline->depth;
    const bool full = lks_has_full_size(suspect, outline);
    const double size = fabs(suspect->idea.jump);
    const lks_census *census = lks_take_census(slab, suspect->seed);
    if (shows_along_the_edge(slab, outline, size))
        return true;
    if (size < LKS_LEAST_LOG_FACTOR || is_one_edge(outline))
        return false;
    /* Nature makes small factors often, and in a rough plane any factor on a side or two. */
    const bool small = size < LKS_RARE_LOG_FACTOR;
    if ((small || (lks_is_rough(census) && !suspect->is_run)) &&
        !(full && lks_shows_every_side(outline)))
        return false;
    if (small && (outline->all[LKS_AGAINST] > 0 || 2 * outline->all[LKS_UNSURE] > support))
        return false;
    /* Twilight chemistry on a coarse grid has rough corners. */
    if (!suspect->is_run && lks_exact_faces_of(outline) < LKS_LEAST_SIDE &&
        lks_voiced_sides_of(outline) < LKS_WAYS &&
        (outline->all[LKS_AGAINST] > 0 || (lks_is_rough(census) && lks_sides_of(outline) < 3)))
        return false;
    /* Night or a change of sign may hide the rest. Among many leaps, though, two sides agree by
     * chance. */
    if (!slab->mesh && lks_has_a_certain_end(outline) && lks_shows_an_end_and_more(outline) &&
        outline->cells <= 2 * slab->axes[0].stride && 6 * (size_t)census->leaping <= census->valid)
        return true;
    return support >= 5 && 2 * support >= outline->all[LKS_UNSURE] &&
           4 * support * support >= lks_smaller(outline->cells, plane) &&
           (lks_is_plain(slab, outline) ||
            (full && lks_shows_every_side(outline) && lks_is_whole(outline->all) &&
             3.0 * suspect->score > (double)faces));
}

/* One short stretch of a natural edge may be straight and abrupt, and where a field hardly changes,
 * rounding freezes some of it. */
static bool shows_a_hole(const lks_outline *outline)
{
    const size_t *all = outline->all, support = all[LKS_FOR];
    bool one_side = false;
    for (size_t way = 0; way < LKS_WAYS; way++)
        one_side |= outline->votes[way][LKS_FOR] == support;
    if (one_side && outline->rows > 1 && outline->columns == 1)
        return false;
    /* A run may lie along a line where the field is near zero, or have night on one flank, and show
     * only its ends. */
    const size_t flank =
        lks_larger(lks_agreeing(outline->votes[0]), lks_agreeing(outline->votes[1]));
    const bool ends =
        (all[LKS_MUTE] == 0 || lks_larger(all[LKS_NO_FACE], flank) >= outline->cells) &&
        lks_has_both_ends(outline);
    /* A frozen pattern says much by itself, but rounding may freeze one beside a limit. */
    const bool pattern = lks_exact_faces_of(outline) >=
                             (outline->cells >= LKS_LEAST_RUN / 2 ? 1U : 2U) * LKS_LEAST_SIDE ||
                         (lks_is_full_run(outline) && outline->told[2] + outline->told[3] > 0 &&
                          outline->telling >= (all[LKS_MUTE] > 0 ? 2U : 1U));
    const bool enclosed = outline->cells >= LKS_LEAST_RUN &&
                          lks_agreeing(all) == lks_faces_in(all) && outline->exact[2] > 0 &&
                          outline->exact[3] > 0;
    return (ends || pattern || enclosed ||
            support >= (one_side && all[LKS_MUTE] > 0 ? LKS_LONG_SIDE : LKS_LEAST_SIDE)) &&
           support >= all[LKS_UNSURE];
}

/* Where values underflow, the rim of their zeros is abrupt in places. A hole that joins those zeros
 * or the edge must mostly be cut off from values that matter. */
static bool is_underflow(const lks_slab *slab, const lks_suspect *suspect,
                         const lks_outline *outline)
{
    const size_t *all = outline->all;
    return (slab->marks[suspect->seed] & LKS_ZERO) &&
           lks_underflows(lks_take_census(slab, suspect->seed)) &&
           (all[LKS_MUTE] > 0 || lks_sides_of(outline) < LKS_WAYS) &&
           all[LKS_FOR] < all[LKS_GRADUAL] + 2 * outline->negligible;
}

/* One face can show any factor, where the field changes sign or meets a limit. */
static bool is_featureless(const lks_slab *slab, const lks_suspect *suspect)
{
    const lks_census *census = lks_take_census(slab, suspect->seed);
    return (census->negative == 0 || census->negative == census->valid) &&
           4 * (size_t)census->varying > 3 * (size_t)census->valid;
}

/* Night or a mask may hide all but a few cells of a box, and the edge of the plane half. The date
 * line is mute too, but hides no more than an edge. */
static bool may_be_clipped(const lks_slab *slab, const lks_suspect *suspect,
                           const lks_outline *outline)
{
    const bool at_edge = lks_site_of(slab, suspect->first).at[1] == 0 ||
                         lks_site_of(slab, suspect->last).at[1] + 1 == slab->axes[1].length;
    if (outline->cells >= LKS_LEAST_RUN / 2)
        return outline->all[LKS_MUTE] + outline->all[LKS_NO_FACE] > 0;
    return outline->all[LKS_MUTE] > (at_edge ? outline->rows : 0);
}

/* It is no run, and both sides show that it is no part of a full box. */
static bool is_plainly_narrow(const lks_outline *outline)
{
    bool narrow = false;
    for (size_t way = 0; way < LKS_WAYS; way += 2) {
        const size_t *one = outline->votes[way], *other = outline->votes[way + 1];
        narrow |= (way ? outline->columns : outline->rows) < LKS_LEAST_SIDE &&
                  one[LKS_MUTE] + one[LKS_NO_FACE] + other[LKS_MUTE] + other[LKS_NO_FACE] == 0;
    }
    return narrow && outline->rows > 1;
}

/* With the sunlight divided out the field is very smooth, unless that was done by the wrong law. */
static bool shows_sharply(const lks_slab *slab, const lks_suspect *suspect,
                          const lks_outline *outline)
{
    const size_t lit = outline->cells - lks_paint(slab, suspect, LKS_ZERO, 0), *all = outline->all;
    const size_t exact = lks_exact_faces_of(outline);
    if (lit < lks_larger(LKS_LEAST_SIDE, 2 * outline->depth) ||
        (lit < LKS_LEAST_RUN && all[LKS_MUTE] == 0) || exact < (lit >= LKS_LEAST_RUN / 2 ? 2U : 3U))
        return false;
    /* A terminator that is a little off makes a step at the last row, but not by one factor. */
    if (outline->exact[2] + outline->exact[3] == 0)
        return 2 * exact >= all[LKS_FOR] + all[LKS_UNSURE];
    return 3 * outline->telling >= 2 * all[LKS_FOR] &&
           (all[LKS_UNSURE] <= outline->telling ||
            outline->certain[2] + outline->certain[3] >= outline->depth);
}

bool lks_is_borne_out(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline)
{
    const lks_flaw flaw = suspect->idea.flaw;
    const size_t *all = outline->all, support = all[LKS_FOR];
    if (slab->is_one_side)
        return shows_sharply(slab, suspect, outline) && lks_crosses_the_day(slab, suspect, outline);
    if (suspect->repair == LKS_FLAWLESS) /* unless a finding has taken its faces since */
        return support > 0 &&
               (outline->claimed == 0 ||
                (!slab->mesh &&
                 lks_try_repair(slab, suspect, outline, false).repair == LKS_FLAWLESS));
    if (support == 0 || (is_contradicted(outline) && !lks_crosses_the_day(slab, suspect, outline)))
        return false;
    if (slab->geometry == LKS_LINE)
        return outline->cells >= LKS_LEAST_RUN && support + all[LKS_MUTE] == lks_faces_in(all) &&
               (flaw != LKS_SCALED ||
                (outline->telling == support && (support == 2 || is_featureless(slab, suspect))));
    const bool entire = lks_has_full_size(suspect, outline) && lks_sides_of(outline) >= 3 &&
                        lks_is_closed(outline) && lks_has_footprint(outline);
    const bool coarse = slab->axes[0].length * slab->axes[1].length < FEWEST_FOR_HABIT;
    if (flaw == LKS_BROKEN)
        return entire && !coarse && lks_shows_every_side(outline) && 8 * all[LKS_MUTE] <= support;
    if (coarse && !(entire && lks_shows_every_side(outline) &&
                    10 * lks_agreeing(all) >= 9 * lks_faces_in(all)))
        return false;
    /* A trace of a change may be all that a whole box has missed. */
    if (!(slab->marks[suspect->seed] & LKS_ZERO) && outline->negligible > 0 &&
        !(entire && all[LKS_MUTE] == 0))
        return false;
    const bool clipped = may_be_clipped(slab, suspect, outline);
    /* A run's last cells are lost where the field changes sign or has a kink. Sharp faces make up
     * for them. */
    const bool frayed = suspect->is_run && outline->cells + outline->telling / 8 >= LKS_LEAST_RUN;
    if (outline->cells < LKS_LEAST_RUN && !frayed &&
        (!clipped || (slab->mesh && outline->cells < LKS_LEAST_RUN / 2)))
        return false;
    /* Twilight chemistry draws such lines along a meridian, and blots that a face or two belie. */
    if (flaw == LKS_SCALED && !suspect->is_run && !lks_has_full_size(suspect, outline) &&
        (!clipped || all[LKS_AGAINST] > 0 || is_plainly_narrow(outline) ||
         (outline->columns == 1 && outline->rows >= LKS_LEAST_RUN / 2)))
        return false;

    /* In values of few digits, a cell or two may stay by chance, and more where little changes. */
    const bool faint = outline->telling > 0 && lks_exact_faces_of(outline) == 0;
    if (flaw == LKS_STALE && outline->cells < (faint ? LKS_LEAST_RUN / 2 : LKS_LEAST_SIDE))
        return false;
    /* A few cells of a mesh may be adjacent in memory by chance. */
    if (slab->mesh && all[LKS_MUTE] > support && support < LKS_LEAST_RUN)
        return false;
    if (flaw != LKS_SCALED)
        return shows_a_hole(outline) && !is_underflow(slab, suspect, outline);
    return shows_a_factor(slab, suspect, outline) || lks_crosses_the_day(slab, suspect, outline);
}

static bool is_repaired(const lks_slab *slab, lks_suspect *suspect, const lks_outline *outline)
{
    const bool borne_out = lks_is_borne_out(slab, suspect, outline);
    const lks_trial trial = lks_try_repair(slab, suspect, outline, borne_out);
    suspect->repair = trial.repair;
    /* Rivals differ by a few faces whose votes are unsure, and the true one repairs best. Night
     * would hide more of it than of a rival. */
    if (trial.repair > LKS_FUTILE) {
        if (!lks_has_night(slab, suspect->seed))
            suspect->score = trial.faces_mended * lks_likelihood_of(slab, suspect);
        suspect->score += 2.0 * lks_most(trial.relief, 0.0);
    }
    return suspect->repair == LKS_FLAWLESS || (borne_out && suspect->repair == LKS_HELPFUL);
}

static bool is_worth_surfaces(const lks_slab *slab, const lks_suspect *suspect,
                              const lks_outline *outline)
{
    return suspect->idea.flaw == LKS_SCALED && slab->mesh && slab->axes[1].stride == 1 &&
           2 * outline->cells < slab->axes[1].length &&
           outline->all[LKS_FOR] >= LKS_LEAST_RUN / 2 + 2 * outline->all[LKS_AGAINST];
}

bool lks_is_plausible(const lks_slab *slab, lks_suspect *suspect)
{
    /* Beside the night, one end may have to outweigh a long flank that is unsure. */
    const bool at_night =
        suspect->idea.flaw == LKS_SCALED && suspect->is_run && lks_has_night(slab, suspect->seed);
    if (slab->geometry != LKS_LINE && suspect->score < (at_night ? 0.3 : 1.0))
        return false;
    lks_outline outline = lks_outline_of(slab, suspect);
    if (suspect->idea.flaw == LKS_SCALED && outline.all[LKS_FOR] > 0 &&
        !is_contradicted(&outline)) {
        lks_suspect refined = *suspect;
        refined.idea.jump = outline.jump;
        const lks_outline other = fabs(outline.jump - suspect->idea.jump) > 0.005
                                      ? lks_outline_of(slab, &refined)
                                      : outline;
        if (lks_exact_faces_of(&other) >= lks_exact_faces_of(&outline)) {
            *suspect = refined;
            outline = other;
        }
    }
    if (suspect->idea.flaw == LKS_SCALED && slab->axes[0].length > 1)
        return is_repaired(slab, suspect, &outline);
    if (is_worth_surfaces(slab, suspect, &outline) && lks_surfaces_agree(slab, suspect))
        suspect->repair = LKS_FLAWLESS;
    return lks_is_borne_out(slab, suspect, &outline);
}

bool lks_survives_repair(const lks_slab *slab, lks_suspect *suspect)
{
    const lks_outline outline = lks_outline_of(slab, suspect);
    suspect->repair = LKS_UNTRIED;
    return is_repaired(slab, suspect, &outline);
}
