/* Which suspects stand: the fewer sides one shows, and the more its like abound, the more it takes.
 */
#include "compare/scan/nature.h"
#include "compare/scan/night.h"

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

/* A cap, a mask, or a band in a table not shaped like a globe: a flaw only where the field had no
 * such edge before. */
static bool must_be_new(const lks_slab *slab, const lks_suspect *suspect,
                        const lks_outline *outline, lks_kin kin)
{
    if (lks_crosses_the_day(slab, suspect, outline))
        return false;
    /* A model may start with a step round the tropics. */
    if (suspect->idea.flaw == LKS_SCALED && lks_is_tropical(slab, suspect, outline))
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
    return suspect->idea.flaw == LKS_ZEROED && lks_is_mask_like(slab, suspect, outline);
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
            ((shown == 2 && all[LKS_MUTE] <= 2 * all[LKS_FOR]) ||
             (touched >= 2 && 4 * all[LKS_MUTE] <= all[LKS_FOR])));
}

static bool stands_among_edges(const lks_slab *slab, const lks_suspect *suspect,
                               const lks_outline *outline, lks_kin kin, permanence stay)
{
    const lks_flaw flaw = suspect->idea.flaw;
    /* An island would stay, so in a shape that passes a few faces may be spoilt by a kink. */
    const size_t excused = suspect->repair == LKS_FLAWLESS && lks_has_exact_ends(outline) ? SIZE_MAX
                           : stay == PASSING || (stay == UNKNOWN && suspect->repair == LKS_FLAWLESS)
                               ? lks_faces_in(outline->all) / 8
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
    const bool globe =
        slab->geometry == LKS_MAP || slab->axes[1].length == 2 * slab->axes[0].length;
    return globe && census->zero == 0 && lks_sides_of(outline) <= 2 && faces >= 2 * LKS_LEAST_RUN &&
           all[LKS_FOR] >= (extreme ? faces : faces / 2) &&
           census->frozen * outline->depth == outline->cells;
}

/* Whether it is so plain that only faces as plain could be its like. */
static bool is_telling(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline)
{
    if (lks_is_mask_like(slab, suspect, outline))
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
    if (lks_is_natural(slab, suspect, &outline, kin.telling) ||
        (flaw == LKS_BROKEN && permanence_of(slab, suspect, &outline, findings) == LASTING) ||
        (doubtful && !is_new(slab, suspect, kin, findings)))
        return CLEARED;
    const lks_habit habit = habit_around(slab, suspect, kin);
    /* In a mesh, a ring of cells at a limit faces every way, and may be adjacent in memory. */
    const bool ring = flaw == LKS_STALE && slab->mesh && !kin.telling;
    /* It leaves too little of the plane to show a habit. */
    const size_t panel = slab->axes[0].stride * slab->axes[0].length;
    const bool vast = 4 * outline.cells > 3 * panel && outline.cells < panel;
    if (habit == LKS_SEAMLESS || (habit == LKS_FADING && !ring && is_sharper_than_nature(&outline)))
        return habit == LKS_SEAMLESS && flaw != LKS_BROKEN && !vast ? UNNATURAL : UNLIKELY;
    /* At a pole, the night of one row is a break with three sides, and twilight blurs some. A small
     * plume fades out at a corner. */
    const bool plume = outline.all[LKS_AGAINST] > 0 && outline.cells < LEAST_IN_RAGGED;
    if (doubtful || (flaw == LKS_BROKEN && (plume || outline.all[LKS_NO_FACE] > 0 ||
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

void lks_claim(const lks_slab *slab, const lks_suspect *suspect, lks_findings *findings)
{
    lks_paint(slab, suspect, LKS_CLAIMED, 1);
    const lks_suspect shown = lks_without_zeros(slab, suspect);
    add_finding(slab, &shown, findings);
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
        if (own >= least)
            lks_claim(slab, suspect, findings);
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
