/* Which suspects stand: the fewer sides one shows, and the more its like abound, the more it takes.
 */
#include "compare/scan/outline.h"

#include "compare/scan/night.h"
#include "core/sizes.h"

enum { LEAST_IN_RAGGED = 48 }; /* cells; no ellipse rounds to a rectangle of this size */

static bool is_pattern(lks_kin kin)
{
    return kin.idea.flaw == LKS_STALE && kin.telling;
}

/* Whether the record beside this one shows that the field has no such edges by nature, or that the
 * same box was found there. With no such record, only a frozen pattern counts. */
static bool is_new(const lks_slab *slab, const lks_suspect *suspect, lks_kin kin,
                   const lks_findings *findings)
{
    const lks_flaw flaw = suspect->idea.flaw;
    const size_t other = lks_other_time(slab, suspect->seed, flaw == LKS_STALE);
    size_t index[LKS_MAX_RANK];
    if (other == SIZE_MAX)
        return is_pattern(kin);
    lks_slab_index(slab, other, index);
    if (other < suspect->seed && lks_findings_hold(findings, flaw, index))
        return true;
    const lks_census *census = lks_take_census(slab, other);
    /* A model may start from a constant, or from steps that transport soon blurs. */
    if (flaw == LKS_SCALED && slab->geometry == LKS_MAP &&
        (other > suspect->seed || census->varying == 0))
        return false;
    if (census->valid == 0 || (slab->marks[other] & (lks_hole_mark(flaw) | LKS_VOID)))
        return false;
    return lks_habit_of(slab, kin, other) <= LKS_FADING;
}

typedef enum { UNKNOWN, PASSING, LASTING } permanence;

/* It lasts if the record beside this one has the same edges there, and they were not flagged. */
static permanence permanence_of(const lks_slab *slab, const lks_suspect *suspect,
                                const lks_outline *outline, const lks_findings *findings)
{
    const size_t other = lks_other_time(slab, suspect->seed, 0), shift = other - suspect->seed;
    size_t index[LKS_MAX_RANK];
    lks_suspect moved = *suspect;
    moved.first += shift;
    moved.last += shift;
    if (other == SIZE_MAX || moved.first > moved.last || moved.last >= slab->count ||
        (suspect->is_run && slab->records.stride < outline->cells))
        return UNKNOWN;
    lks_slab_index(slab, other, index);
    if (lks_findings_hold(findings, suspect->idea.flaw, index))
        return PASSING;
    return 4 * lks_outline_of(slab, &moved).all[LKS_FOR] > outline->all[LKS_FOR] ? LASTING
                                                                                 : PASSING;
}

static bool is_mask_like(const lks_slab *slab, const lks_suspect *suspect,
                         const lks_outline *outline)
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

/* Whole numbers, such as a solver's steps, repeat by chance: in a small or open shape, and in any
 * if they often leap. */
static bool repeats_by_chance(const lks_slab *slab, const lks_suspect *suspect,
                              const lks_outline *outline)
{
    const lks_census *census = lks_take_census(slab, suspect->seed);
    return !census->fractions &&
           (!lks_has_full_size(suspect, outline) || !lks_is_closed(outline) ||
            census->leaping > census->valid / 32 + lks_faces_in(outline->all));
}

/* What is night in two records running is a frozen band or cap, with night on one side of it. */
static bool is_lasting_night(const lks_slab *slab, const lks_suspect *suspect,
                             const lks_outline *outline)
{
    const bool in_daylight = outline->all[LKS_FOR] == lks_faces_in(outline->all) &&
                             lks_seek_night(slab, suspect->seed)->dusk > 0.0;
    return lks_sides_of(outline) < 2 || (lks_is_band(outline) && !in_daylight);
}

/* What nature makes so often that no other record could clear it. */
static bool is_natural(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline,
                       lks_kin kin, const lks_findings *findings)
{
    if (!is_pattern(kin) && is_day_or_night(slab, suspect, outline))
        return true;
    if (is_just_night(slab, suspect, outline))
        return true;
    switch (suspect->idea.flaw) {
    case LKS_STALE:
        return repeats_by_chance(slab, suspect, outline) ||
               (!kin.telling && is_lasting_night(slab, suspect, outline));
    case LKS_SCALED:
        return !lks_crosses_the_day(slab, suspect, outline) &&
               is_zonal_step(slab, suspect, outline);
    case LKS_BROKEN: /* a belt that fades out somewhere has no second end */
        return (suspect->is_run && outline->all[LKS_AGAINST] > 0 &&
                lks_sides_of(outline) < LKS_WAYS) ||
               is_mask_like(slab, suspect, outline) ||
               permanence_of(slab, suspect, outline, findings) == LASTING;
    default:
        return false;
    }
}

/* A cap, a mask, or a band in a table not shaped like a globe: a flaw only where the field had no
 * such edge before. */
static bool must_be_new(const lks_slab *slab, const lks_suspect *suspect,
                        const lks_outline *outline, lks_kin kin)
{
    if (lks_crosses_the_day(slab, suspect, outline))
        return false;
    /* A model may start with a step round the tropics. */
    if (suspect->idea.flaw == LKS_SCALED && slab->axes[0].length > 1 &&
        3 * rows_beyond_equator(slab, suspect, outline) * slab->axes[1].length * outline->depth >=
            outline->cells)
        return true;
    if ((suspect->idea.flaw == LKS_SCALED ? lks_voiced_sides_of(outline) : lks_sides_of(outline)) <
            2 ||
        (slab->geometry == LKS_LINE && outline->all[LKS_FOR] < 2))
        return true;
    if (slab->geometry == LKS_TABLE && !is_pattern(kin) &&
        ((lks_is_band(outline) && slab->axes[1].length != 2 * slab->axes[0].length) ||
         (!lks_is_closed(outline) && !kin.telling && !lks_shows_an_end_and_more(outline) &&
          !lks_is_bite(slab, suspect, outline))))
        return true;
    return suspect->idea.flaw == LKS_ZEROED && is_mask_like(slab, suspect, outline);
}

/* One straight stretch of a hole's rim may be too steep for the grid, so it takes two. */
static bool is_sharper_than_nature(const lks_outline *outline)
{
    size_t shown = 0, touched = 0;
    for (size_t way = 0; way < LKS_WAYS; way++) {
        shown += outline->votes[way][LKS_FOR] >= 2 * outline->depth;
        touched += outline->votes[way][LKS_FOR] > 0;
    }
    const size_t *all = outline->all;
    return shown >= 3 || lks_shows_an_end_and_more(outline) ||
           (all[LKS_FOR] >= all[LKS_GRADUAL] &&
            ((shown == 2 && all[LKS_MUTE] <= 3 * all[LKS_FOR]) ||
             (touched >= 2 && 4 * all[LKS_MUTE] <= all[LKS_FOR])));
}

static bool stands_among_edges(const lks_slab *slab, const lks_suspect *suspect,
                               const lks_outline *outline, lks_kin kin, permanence stay)
{
    const lks_flaw flaw = suspect->idea.flaw;
    /* An island would stay, so in a shape that passes a few faces may be spoilt by a kink. */
    const size_t excused = suspect->repair == LKS_FLAWLESS && lks_has_exact_ends(outline) ? SIZE_MAX
                           : stay == PASSING ? lks_faces_in(outline->all) / 8
                                             : 0;
    if (!lks_has_footprint(outline) ||
        (flaw == LKS_SCALED &&
         (kin.across_planes || (outline->all[LKS_AGAINST] > excused && !slab->mesh))))
        return false;
    /* Near a pole, the terminator of an equinox turns a corner. */
    if (!suspect->is_run && !(lks_is_closed(outline) && lks_sides_of(outline) == LKS_WAYS) &&
        (3 * outline->rows > 2 * slab->axes[0].length ||
         3 * outline->columns > 2 * slab->axes[1].length))
        return false;
    if (lks_has_exact_ends(outline) ||
        (lks_is_closed(outline) && lks_has_full_size(suspect, outline)))
        return true;
    return flaw != LKS_BROKEN && (flaw == LKS_ZEROED || flaw == LKS_UNWRITTEN || kin.telling) &&
           lks_is_bite(slab, suspect, outline);
}

/* A pole has one value, so it shows no pattern where it is stale. */
static bool is_stale_pole(const lks_slab *slab, const lks_suspect *suspect,
                          const lks_outline *outline)
{
    return suspect->idea.flaw == LKS_STALE && lks_has_both_ends(outline) &&
           outline->all[LKS_NO_FACE] >= outline->cells && lks_is_daylit(slab, suspect->first);
}

static bool stands_in_ragged(const lks_slab *slab, const lks_suspect *suspect,
                             const lks_outline *outline)
{
    return (slab->geometry == LKS_MAP || slab->geometry == LKS_MESH) &&
           suspect->idea.flaw != LKS_BROKEN && lks_sides_of(outline) == LKS_WAYS &&
           lks_has_full_size(suspect, outline) && lks_is_closed(outline) &&
           outline->cells >= LEAST_IN_RAGGED * outline->depth &&
           10 * outline->all[LKS_FOR] >= 7 * lks_faces_in(outline->all) &&
           4 * outline->all[LKS_AGAINST] <= outline->all[LKS_FOR] &&
           20 * outline->all[LKS_MUTE] <= outline->all[LKS_FOR];
}

/* A cloud may be square, but not by one factor all round. */
static bool is_sharp_all_round(const lks_slab *slab, const lks_suspect *suspect,
                               const lks_outline *outline)
{
    const size_t faces = lks_faces_in(outline->all);
    return suspect->idea.flaw == LKS_SCALED && slab->geometry == LKS_MAP &&
           lks_sides_of(outline) >= 3 && lks_has_full_size(suspect, outline) &&
           lks_has_footprint(outline) && lks_is_plain(slab, outline) &&
           outline->all[LKS_AGAINST] == 0 && 4 * outline->all[LKS_FOR] >= 3 * faces &&
           2 * outline->telling >= faces;
}

/* Frozen cells of one value, or of two beside other frozen cells, may be held at limits or be
 * classes. */
static bool has_several_values(const lks_slab *slab, const lks_suspect *suspect,
                               const lks_outline *outline)
{
    const double first = slab->values[suspect->first];
    double second = first;
    for (size_t row = 0; row < outline->rows; row++)
        for (size_t column = 0; column < outline->columns; column++) {
            const double value = slab->values[lks_cell_in(slab, suspect, row, column)];
            if (!islessgreater(value, first))
                continue;
            if (outline->all[LKS_MUTE] == 0 || (islessgreater(second, first) && value != second))
                return true;
            second = value;
        }
    return false;
}

/* A limit or a polar night is reached gradually, and fixed boundaries face each other. */
static bool is_the_only_halt(const lks_slab *slab, const lks_suspect *suspect,
                             const lks_outline *outline)
{
    const lks_census *census = lks_take_census(slab, suspect->seed);
    const size_t *all = outline->all, faces = lks_faces_in(all);
    const double value = fabs(slab->values[suspect->seed]);
    const bool extreme = value == census->least || value == census->most;
    return slab->geometry == LKS_MAP && census->zero == 0 && lks_sides_of(outline) <= 2 &&
           faces >= 2 * LKS_LEAST_RUN && all[LKS_FOR] >= (extreme ? faces : faces / 4) &&
           census->frozen * outline->depth == outline->cells;
}

/* Whether it is so plain that only faces as plain could be its like. */
static bool is_telling(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline)
{
    if (is_mask_like(slab, suspect, outline))
        return false;
    if (suspect->idea.flaw == LKS_STALE && is_the_only_halt(slab, suspect, outline))
        return true;
    if (suspect->idea.flaw == LKS_STALE)
        return (2 * outline->telling > outline->all[LKS_FOR] ||
                outline->telling >= LKS_LEAST_SIDE || lks_exact_faces_of(outline) >= 2) &&
               has_several_values(slab, suspect, outline);
    return slab->geometry != LKS_LINE && fabs(suspect->idea.jump) < LKS_STEEPEST_LOG_FACTOR &&
           (suspect->repair == LKS_FLAWLESS || lks_is_plain(slab, outline) ||
            lks_crosses_the_day(slab, suspect, outline));
}

static lks_habit habit_around(const lks_slab *slab, const lks_suspect *suspect, lks_kin kin)
{
    lks_paint(slab, suspect, LKS_OWN, 1);
    const lks_habit habit = lks_habit_of(slab, kin, suspect->first);
    const bool spans = lks_plane_of(slab, suspect->last) != lks_plane_of(slab, suspect->first);
    const lks_habit later =
        spans && habit != LKS_RAGGED ? lks_habit_of(slab, kin, suspect->last) : habit;
    lks_paint(slab, suspect, LKS_OWN, -1);
    return later > habit ? later : habit;
}

typedef enum {
    CLEARED,
    UNLIKELY, /* it stands among edges like its own, or has no better account than a break */
    UNNATURAL /* the field has nothing like it */
} verdict;

static verdict judge(const lks_slab *slab, const lks_suspect *suspect, const lks_findings *findings)
{
    const lks_outline outline = lks_outline_of(slab, suspect);
    if (!lks_is_borne_out(slab, suspect, &outline))
        return CLEARED;
    const lks_flaw flaw = suspect->idea.flaw;
    lks_kin kin = {.idea = suspect->idea, .telling = is_telling(slab, suspect, &outline)};
    kin.attached = 2 * outline.all[LKS_MUTE] > outline.all[LKS_FOR];
    kin.across_planes = is_pattern(kin) ? slab->geometry == LKS_TABLE
                                        : slab->geometry == LKS_MAP && lks_is_band(&outline);
    if (kin.telling)
        kin.strays = outline.telling / 8;
    if (flaw == LKS_BROKEN)
        kin.idea.jump = outline.jump;
    const bool doubtful = must_be_new(slab, suspect, &outline, kin);
    if (is_natural(slab, suspect, &outline, kin, findings) ||
        (doubtful && !is_new(slab, suspect, kin, findings)))
        return CLEARED;
    const lks_habit habit = habit_around(slab, suspect, kin);
    /* In a mesh, a ring of cells at a limit faces every way, and may be adjacent in memory. */
    const bool ring = flaw == LKS_STALE && slab->mesh && !kin.telling;
    /* It leaves too little of the plane to show a habit. */
    const bool vast = 4 * outline.cells > 3 * slab->axes[0].stride * slab->axes[0].length;
    if (habit == LKS_SEAMLESS || (habit == LKS_FADING && !ring && is_sharper_than_nature(&outline)))
        return habit == LKS_SEAMLESS && flaw != LKS_BROKEN && !vast ? UNNATURAL : UNLIKELY;
    /* At a pole, the night of one row is a break with three sides, and twilight blurs some. */
    if (doubtful || (flaw == LKS_BROKEN && (outline.all[LKS_NO_FACE] > 0 ||
                                            8 * outline.all[LKS_UNSURE] > outline.all[LKS_FOR])))
        return CLEARED;
    /* An island stays, and has rounded corners or joins a coast. */
    const permanence stay = permanence_of(slab, suspect, &outline, findings);
    if (stay == LASTING && !is_pattern(kin) && outline.all[LKS_AGAINST] + outline.all[LKS_MUTE] > 0)
        return CLEARED;
    /* A coast may have one factor too, but it stays. */
    if ((stay == PASSING || (stay == UNKNOWN && slab->mesh)) && suspect->repair == LKS_FLAWLESS &&
        kin.telling && lks_voiced_sides_of(&outline) >= 3)
        return UNLIKELY;
    if (is_stale_pole(slab, suspect, &outline))
        return UNLIKELY;
    const bool stands = habit <= LKS_EDGED
                            ? stands_among_edges(slab, suspect, &outline, kin, stay)
                            : stands_in_ragged(slab, suspect, &outline) ||
                                  (stay == PASSING && is_sharp_all_round(slab, suspect, &outline));
    return stands ? UNLIKELY : CLEARED;
}

static void add_finding(const lks_slab *slab, const lks_suspect *suspect, lks_findings *findings)
{
    lks_finding finding = {suspect->idea.flaw, suspect->idea.jump, slab->box};
    if (suspect->is_run) {
        lks_findings_add_run(findings, finding, suspect->first, suspect->last);
        return;
    }
    /* Row by row, since the rows of a folded dimension are no box together. */
    const lks_outline size = lks_size_of(slab, suspect);
    const size_t rows = slab->folded ? 1 : size.rows;
    for (size_t row = 0; row < size.rows; row += rows) {
        finding.box = lks_slab_box(slab, lks_cell_in(slab, suspect, row, 0),
                                   lks_cell_in(slab, suspect, row + rows - 1, size.columns - 1));
        lks_findings_add(findings, finding);
    }
}

static bool is_taken(const lks_slab *slab, const lks_suspect *suspect, unsigned mark)
{
    return 2 * lks_paint(slab, suspect, mark, 0) > lks_size_of(slab, suspect).cells;
}

/* Returns whether any suspect with a lesser verdict was passed over. */
static bool convict_from(const lks_slab *slab, const lks_suspect *suspects, size_t count,
                         verdict least, lks_findings *findings)
{
    bool more = false;
    for (const lks_suspect *suspect = suspects; suspect < suspects + count; suspect++) {
        const verdict own =
            is_taken(slab, suspect, LKS_CLAIMED) ? CLEARED : judge(slab, suspect, findings);
        more |= own != CLEARED && own < least;
        if (own >= least) {
            lks_paint(slab, suspect, LKS_CLAIMED, 1);
            const lks_suspect shown = lks_without_zeros(slab, suspect);
            add_finding(slab, &shown, findings);
        }
    }
    return more;
}

void lks_convict(const lks_slab *slab, const lks_suspect *suspects, size_t count,
                 lks_findings *findings)
{
    /* Several failed blocks must not pass for the field's habit. */
    for (const lks_suspect *suspect = suspects; suspect < suspects + count; suspect++) {
        const lks_outline outline = lks_outline_of(slab, suspect);
        const bool line = slab->geometry == LKS_LINE;
        if (lks_sides_of(&outline) >= (line ? 2U : 3U) && lks_is_closed(&outline) &&
            lks_has_full_size(suspect, &outline) && lks_has_footprint(&outline) &&
            3 * outline.cells <= slab->axes[0].stride * slab->axes[0].length &&
            (!line || (suspect->idea.flaw == LKS_STALE && outline.telling == 2)) &&
            suspect->idea.flaw != LKS_BROKEN && lks_paint(slab, suspect, LKS_EXPLAINED, 0) == 0)
            lks_paint(slab, suspect, LKS_EXPLAINED, 1);
    }
    /* What a flaw cuts off from the night looks like a flaw too, and would hide the true one. */
    if (convict_from(slab, suspects, count, UNNATURAL, findings))
        convict_from(slab, suspects, count, UNLIKELY, findings);
}
