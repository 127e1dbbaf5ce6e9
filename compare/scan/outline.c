#include "compare/scan/outline.h"

#include "compare/scan/night.h"
#include "core/sizes.h"

enum { LEAST_FOOTPRINT = 4 };

static void add_vote(lks_outline *outline, size_t way, lks_vote vote)
{
    outline->votes[way][vote.opinion]++;
    outline->all[vote.opinion]++;
    outline->claimed += vote.claimed;
    if (vote.opinion != LKS_FOR)
        return;
    outline->sureness += vote.sureness;
    if (vote.sureness > 0.0)
        outline->jump += (vote.jump - outline->jump) * vote.sureness / outline->sureness;
    outline->telling += vote.telling;
    outline->told[way] += vote.telling;
    outline->exact[way] += vote.exact;
    outline->certain[way] += vote.certain;
    outline->negligible += vote.negligible;
}

lks_outline lks_outline_of(const lks_slab *slab, const lks_suspect *suspect)
{
    lks_outline outline = lks_size_of(slab, suspect);
    for (lks_face face = {0}; lks_next_face(slab, suspect, &outline, &face);)
        add_vote(&outline, face.way, lks_vote_on(slab, suspect->idea, face.inner, face.way));
    return outline;
}

size_t lks_faces_in(const size_t *votes)
{
    return votes[LKS_MUTE] + votes[LKS_UNSURE] + votes[LKS_AGAINST] + votes[LKS_GRADUAL] +
           votes[LKS_FOR];
}

size_t lks_agreeing(const size_t *votes)
{
    return votes[LKS_FOR] + votes[LKS_GRADUAL];
}

bool lks_is_whole(const size_t *votes)
{
    return 4 * lks_agreeing(votes) >= 3 * lks_faces_in(votes);
}

size_t lks_sides_of(const lks_outline *outline)
{
    size_t sides = 0;
    for (size_t way = 0; way < LKS_WAYS; way++)
        sides += lks_faces_in(outline->votes[way]) > 0;
    return sides;
}

size_t lks_voiced_sides_of(const lks_outline *outline)
{
    size_t sides = 0;
    for (size_t way = 0; way < LKS_WAYS; way++)
        sides += lks_faces_in(outline->votes[way]) > outline->votes[way][LKS_MUTE];
    return sides;
}

bool lks_is_band(const lks_outline *outline)
{
    return lks_sides_of(outline) == 2 &&
           (lks_faces_in(outline->votes[0]) > 0) == (lks_faces_in(outline->votes[1]) > 0);
}

bool lks_is_closed(const lks_outline *outline)
{
    bool closed = lks_is_whole(outline->all);
    for (size_t way = 0; way < LKS_WAYS; way++)
        closed &= 2 * lks_agreeing(outline->votes[way]) >= lks_faces_in(outline->votes[way]) ||
                  outline->votes[way][LKS_MUTE] + outline->votes[way][LKS_AGAINST] == 0;
    return closed;
}

bool lks_has_full_size(const lks_suspect *suspect, const lks_outline *outline)
{
    return suspect->is_run ? outline->cells >= LKS_LEAST_RUN
                           : lks_smaller(outline->rows, outline->columns) >= LKS_LEAST_SIDE;
}

bool lks_is_full_run(const lks_outline *outline)
{
    return outline->rows == 1 && outline->cells >= LKS_LEAST_RUN;
}

bool lks_shows_every_side(const lks_outline *outline)
{
    bool shown = true;
    for (size_t way = 0; way < LKS_WAYS; way++)
        shown &= 2 * lks_agreeing(outline->votes[way]) >= lks_faces_in(outline->votes[way]);
    return shown;
}

static bool has_a_corner(const lks_slab *slab, const lks_suspect *suspect,
                         const lks_outline *outline)
{
    for (size_t corner = 0; corner < 4; corner++) {
        const size_t ways[2] = {corner / 2, 2 + corner % 2};
        const size_t cell = lks_cell_in(slab, suspect, corner / 2 * (outline->rows - 1),
                                        corner % 2 * (outline->columns - 1));
        size_t support = 0;
        for (size_t side = 0; side < 2; side++) {
            lks_site site = lks_site_of(slab, cell);
            for (size_t i = 0; i < LKS_LEAST_SIDE; i++, lks_step(slab, &site, ways[!side] ^ 1))
                support += lks_vote_on(slab, suspect->idea, site, ways[side]).opinion == LKS_FOR;
        }
        if (support == 2 * LKS_LEAST_SIDE)
            return true;
    }
    return false;
}

bool lks_is_bite(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline)
{
    size_t seen[LKS_WAYS];
    for (size_t way = 0; way < LKS_WAYS; way++)
        seen[way] = outline->votes[way][LKS_FOR] / outline->depth;
    for (size_t way = 0; way < LKS_WAYS; way += 2) {
        const size_t facing = lks_smaller(seen[way], seen[way + 1]), one = 2 - way, other = 3 - way;
        const size_t third = lks_larger(lks_is_whole(outline->votes[one]) ? seen[one] : 0,
                                        lks_is_whole(outline->votes[other]) ? seen[other] : 0);
        const bool narrow =
            4 * (way ? outline->columns : outline->rows) < slab->axes[way / 2].length;
        if (facing >= (2 * outline->all[LKS_MUTE] > outline->all[LKS_FOR] ? 3U : 2U) && third >= 3)
            return true;
        if (suspect->is_run
                ? facing >= 6 && 5 * facing * outline->depth > 2 * lks_faces_in(outline->votes[way])
                : facing >= LKS_LEAST_SIDE && narrow && lks_sides_of(outline) < LKS_WAYS)
            return true;
    }
    return !suspect->is_run && lks_has_full_size(suspect, outline) &&
           has_a_corner(slab, suspect, outline);
}

bool lks_has_footprint(const lks_outline *outline)
{
    return outline->depth == 1 || outline->cells >= LEAST_FOOTPRINT * outline->depth;
}

bool lks_has_sharp_corner(const lks_outline *outline)
{
    const size_t *told = outline->told, *exact = outline->exact, depth = outline->depth;
    const size_t side = LKS_LEAST_SIDE * depth;
    bool sharp = false;
    for (size_t corner = 0; corner < 4; corner++) {
        const size_t flank = corner / 2, end = 2 + corner % 2;
        sharp |= lks_smaller(told[flank], told[end]) >= 2 * depth
                     ? (told[flank] + exact[flank]) * (told[end] + exact[end]) >= side * side
                     : told[0] + told[1] + exact[flank] / 2 >= LKS_LONG_SIDE && exact[end] >= depth;
    }
    return sharp;
}

bool lks_has_a_certain_end(const lks_outline *outline)
{
    return lks_larger(outline->certain[2], outline->certain[3]) >= outline->depth;
}

bool lks_has_exact_ends(const lks_outline *outline)
{
    return lks_is_full_run(outline) && lks_has_a_certain_end(outline) &&
           lks_smaller(outline->exact[2], outline->exact[3]) >= outline->depth &&
           2 * outline->all[LKS_AGAINST] < lks_faces_in(outline->all);
}

size_t lks_exact_faces_of(const lks_outline *outline)
{
    size_t faces = 0;
    for (size_t way = 0; way < LKS_WAYS; way++)
        faces += outline->exact[way] + outline->certain[way];
    return faces;
}

bool lks_is_one_long_step(const lks_outline *outline)
{
    return lks_exact_faces_of(outline) >= 2 * LKS_LONG_SIDE * outline->depth &&
           3 * outline->telling >= 2 * lks_faces_in(outline->all) && outline->all[LKS_AGAINST] == 0;
}

/* In a mesh each cell of a run may have sides of its own, and many of them are unsure. */
static bool shows_cell_by_cell(const lks_outline *outline)
{
    const size_t support = outline->all[LKS_FOR], *told = outline->told;
    return lks_smaller(told[0] + told[1], told[2] + told[3]) >= LKS_LEAST_RUN / 2 ||
           (lks_exact_faces_of(outline) >= LKS_LEAST_SIDE &&
            support >= LKS_LEAST_RUN + 4 * outline->all[LKS_AGAINST]) ||
           (outline->all[LKS_AGAINST] == 0 && support >= LKS_LEAST_RUN &&
            4 * support >= 3 * outline->cells && 4 * outline->telling >= support);
}

bool lks_is_plain(const lks_slab *slab, const lks_outline *outline)
{
    bool told[LKS_WAYS];
    size_t sides = 0, blind = 0, voiced = 0, lengths[2] = {0, 0};
    for (size_t way = 0; way < LKS_WAYS; way++) {
        const size_t faces = lks_faces_in(outline->votes[way]),
                     own = faces - outline->votes[way][LKS_MUTE];
        told[way] =
            own > 0 && (2 * outline->told[way] >= own || outline->told[way] >= LKS_LEAST_SIDE);
        sides += told[way];
        blind += !told[way] && 4 * outline->votes[way][LKS_FOR] < 3 * own;
        voiced += own;
        lengths[way / 2] = lks_larger(lengths[way / 2], faces);
    }
    const bool ends = (told[0] && told[1] && lengths[0] <= lengths[1]) ||
                      (told[2] && told[3] && lengths[1] <= lengths[0]);
    return ends || (slab->mesh ? shows_cell_by_cell(outline) : lks_has_sharp_corner(outline)) ||
           ((2 * outline->telling > outline->all[LKS_FOR] || outline->telling >= 5) &&
            (sides >= 3 || (sides > 0 && blind == 0) ||
             (sides == 2 && 3 * outline->telling >= 2 * voiced)));
}

bool lks_crosses_the_day(const lks_slab *slab, const lks_suspect *suspect,
                         const lks_outline *outline)
{
    const size_t *all = outline->all;
    const double size = fabs(suspect->idea.jump);
    /* At an equinox the faces along the terminator all err alike. */
    const size_t south = 2 * lks_polar_axis(slab);
    const bool zonal = outline->votes[south][LKS_FOR] + outline->votes[south + 1][LKS_FOR] > 0;
    const bool certain =
        outline->certain[0] + outline->certain[1] >= LKS_LEAST_RUN * outline->depth;
    const bool side = (zonal || certain) &&
                      (lks_voiced_sides_of(outline) > 1 || suspect->repair != LKS_HELPFUL) &&
                      all[LKS_FOR] + outline->telling >= LKS_LEAST_RUN * outline->depth &&
                      all[LKS_FOR] >= all[LKS_UNSURE];
    const bool end =
        lks_has_a_certain_end(outline) && outline->rows == 1 && outline->cells >= LKS_LEAST_RUN / 2;
    return suspect->idea.flaw == LKS_SCALED && size >= LKS_RARE_LOG_FACTOR &&
           size < LKS_STEEPEST_LOG_FACTOR && all[LKS_FOR] >= 8 * all[LKS_AGAINST] &&
           (slab->is_one_side || side || end || (zonal && suspect->repair == LKS_FLAWLESS)) &&
           lks_has_night(slab, suspect->seed);
}

bool lks_has_both_ends(const lks_outline *outline)
{
    return lks_is_full_run(outline) && outline->votes[2][LKS_FOR] > 0 &&
           outline->votes[3][LKS_FOR] > 0;
}

bool lks_shows_an_end_and_more(const lks_outline *outline)
{
    const size_t ends = outline->votes[2][LKS_FOR] + outline->votes[3][LKS_FOR];
    const size_t flank = lks_larger(outline->votes[0][LKS_FOR], outline->votes[1][LKS_FOR]);
    return lks_has_both_ends(outline) || (lks_is_full_run(outline) && ends > 0 &&
                                          flank >= lks_smaller(outline->cells, 2 * LKS_LEAST_RUN));
}
