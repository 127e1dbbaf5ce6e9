/* Runs that growth would miss, guessed from their ends or from a run that it found. */
#include "compare/scan/suspects.h"

#include "compare/scan/relief.h"
#include "core/sizes.h"

lks_suspect lks_rest_of_plane(const lks_slab *slab, const lks_suspect *run)
{
    const size_t panel = slab->axes[0].stride * slab->axes[0].length;
    const size_t start = run->first / panel * panel, end = start + panel - 1;
    lks_suspect rest = {.idea = {LKS_SCALED, -run->idea.jump}, .is_run = true};
    if (run->last > end || (run->first == start) == (run->last == end))
        return rest;
    rest.first = run->first == start ? run->last + 1 : start;
    rest.last = run->first == start ? end : run->first - 1;
    rest.seed = run->first == start ? rest.first : rest.last;
    rest.score = run->score / lks_likelihood_of(slab, run) * lks_likelihood_of(slab, &rest);
    return rest;
}

lks_suspect lks_row_as_run(const lks_slab *slab, const lks_suspect *rectangle)
{
    const lks_outline size = lks_size_of(slab, rectangle);
    lks_suspect run = *rectangle;
    run.is_run = true;
    return size.rows == 1 && size.cells >= LKS_LEAST_RUN && slab->axes[1].stride == 1
               ? run
               : (lks_suspect){0};
}

lks_suspect lks_rows_toward_pole(const lks_slab *slab, const lks_suspect *run)
{
    const size_t row = slab->axes[0].stride, panel = row * slab->axes[0].length;
    const size_t before = run->first % panel, after = panel - 1 - run->last % panel;
    lks_suspect wider = *run;
    if (run->idea.flaw != LKS_SCALED || run->last - run->first >= panel / 2 || before % row ||
        after % row || (before != 2 * row && after != 2 * row))
        return (lks_suspect){0};
    wider.first -= before == 2 * row ? row : 0;
    wider.last += before == 2 * row ? 0 : row;
    return wider;
}

lks_suspect lks_run_between_ends(const lks_slab *slab, lks_idea idea, size_t cell, bool forward)
{
    const size_t sense = forward ? 1 : SIZE_MAX, way = 2U + forward;
    const size_t room = lks_smaller(lks_room_from(slab, cell, forward), 2 * slab->axes[0].stride);
    size_t end = cell;
    for (size_t length = LKS_LEAST_RUN - 1; length < room; length++) {
        const size_t next = cell + length * sense;
        if (lks_seeds_at(slab, next) >> way & 1 &&
            lks_vote_on(slab, idea, lks_site_of(slab, next), way).opinion == LKS_FOR)
            end = next;
        else if (end != cell)
            break;
    }
    const bool exact =
        end != cell && (lks_vote_on(slab, idea, lks_site_of(slab, end), way).exact ||
                        lks_vote_on(slab, idea, lks_site_of(slab, cell), way ^ 1).exact);
    return (lks_suspect){.idea = idea,
                         .is_run = true,
                         .first = lks_smaller(cell, end),
                         .last = lks_larger(cell, end),
                         .seed = cell,
                         .score = exact ? 2.0 /* its two ends */ : 0.0};
}

lks_suspect lks_run_from_end(const lks_slab *slab, lks_idea idea, size_t cell, bool forward)
{
    const size_t room = lks_smaller(lks_room_from(slab, cell, forward), 2 * LKS_LEAST_RUN);
    lks_suspect run = {.idea = idea, .is_run = true, .seed = cell}, best = run;
    double most = 0.0;
    run.score = 1.0; /* its one end */
    for (size_t length = LKS_LEAST_RUN; length <= room; length++) {
        run.first = forward ? cell : cell + 1 - length;
        run.last = run.first + length - 1;
        const lks_site end = lks_site_of(slab, forward ? run.last : run.first);
        if (lks_vote_on(slab, idea, end, 2U + forward).opinion == LKS_AGAINST)
            continue;
        const lks_relief corners = lks_relief_of_corners(slab, &run);
        const double total = lks_mean_relief(corners) >= LKS_LEAST_RELIEF
                                 ? corners.sum + lks_relief_of_faces(slab, &run).sum
                                 : 0.0;
        best = total > most ? run : best;
        most = lks_most(total, most);
    }
    return best;
}

static size_t end_of_pattern(const lks_slab *slab, size_t cell, bool forward, size_t most)
{
    const size_t sense = forward ? 1 : SIZE_MAX;
    for (size_t room = lks_smaller(lks_room_from(slab, cell, forward), most);
         room > 1 && (slab->marks[cell + sense] & LKS_FROZEN) &&
         slab->values[cell + sense] != slab->values[cell];
         room--)
        cell += sense;
    return cell;
}

lks_suspect lks_whole_pattern(const lks_slab *slab, const lks_suspect *run)
{
    lks_suspect whole = *run;
    whole.first = end_of_pattern(slab, run->first, false, run->last - run->first);
    whole.last = end_of_pattern(slab, run->last, true, run->last - run->first);
    return whole;
}
