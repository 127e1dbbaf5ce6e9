/* A run is grown from one end, a cell at a time. A face toward a cell further on counts only until
 * that cell joins, so its vote waits there to be taken back. */
#include "compare/scan/suspects.h"

#include "compare/scan/relief.h"
#include "core/sizes.h"

enum { LONGEST_IDLE = 400 }; /* faces */

typedef struct {
    size_t cell;
    double score;
} ending;

/* A run ends with its record, if that is all of a piece; off a map, where false starts are many,
 * with the next plane. */
size_t lks_room_from(const lks_slab *slab, size_t anchor, bool forward)
{
    const size_t panel = slab->axes[0].stride * slab->axes[0].length, into = anchor % panel;
    const size_t whole = slab->records.stride < panel ? slab->count : slab->records.stride,
                 within = anchor % whole;
    const size_t beyond = slab->geometry == LKS_MAP ? whole : panel;
    return forward ? lks_smaller(panel - into + beyond, whole - within)
                   : lks_smaller(beyond + into, within) + 1;
}

static void forget_votes(const lks_slab *slab, size_t anchor, size_t sense, size_t length)
{
    for (size_t k = 0; k < length; k++) {
        const lks_site site = lks_site_of(slab, anchor + k * sense);
        for (size_t way = 0; way < LKS_WAYS; way++) {
            lks_site next = site;
            if (lks_step(slab, &next, way))
                slab->pending[next.cell] = 0.0F;
        }
    }
}

/* On a line nothing beside a run speaks against it, so the next jump of its size ends the search.
 */
static bool ends_line(const lks_slab *slab, lks_idea idea, lks_site site, size_t way)
{
    return slab->geometry == LKS_LINE && idea.flaw == LKS_SCALED &&
           (slab->marks[site.cell] >> way & 1) &&
           !(fabs(lks_jump_at(slab, site, way)) < 0.5 * fabs(idea.jump));
}

typedef struct {
    double behind, peak, ahead; /* weights of the faces toward cells passed by, and yet to come */
    size_t faces;               /* behind, that have a voice */
    size_t idle;                /* behind, since the peak */
    size_t breaks;              /* met ahead */
    bool rough;
} growth;

static void add_cell(const lks_slab *slab, lks_idea idea, lks_site site, size_t anchor,
                     bool forward, growth *run)
{
    const size_t sense = forward ? 1 : SIZE_MAX, length = (site.cell - anchor) * sense;
    run->ahead -= (double)slab->pending[site.cell];
    for (size_t way = 0; way < LKS_WAYS; way++) {
        lks_site next = site;
        const bool within = lks_step(slab, &next, way);
        if (within && (next.cell - anchor) * sense <= length)
            continue;
        const lks_vote vote = lks_vote_on(slab, idea, site, way);
        if (within && (next.cell > site.cell) == forward) {
            run->ahead += (double)(float)vote.weight;
            slab->pending[next.cell] += (float)vote.weight;
            run->breaks += !lks_hole_mark(idea.flaw) && (slab->marks[site.cell] >> way & 1);
        } else {
            run->behind += vote.weight;
            run->idle += within;
            run->faces += within && vote.opinion != LKS_MUTE && vote.opinion != LKS_GRADUAL;
        }
    }
    run->idle = run->behind > run->peak + 0.1 ? 0 : run->idle;
    run->peak = lks_most(run->peak, run->behind);
}

/* What lies behind is settled, so it alone says whether to go on. */
static bool has_hope(const lks_slab *slab, const growth *run, size_t length)
{
    /* In a rough field, chance alone would keep it alive. */
    if (run->rough && run->faces >= 8 && run->behind < 0.2 * (double)run->faces)
        return false;
    return run->behind > run->peak - 8.0 && run->idle < LONGEST_IDLE &&
           (length < 8 || run->behind > -1.0) && (slab->mesh || run->breaks < 3 * run->faces + 16);
}

/* It does not give up within the first `trusted` cells. */
static ending grow(const lks_slab *slab, lks_idea idea, size_t anchor, bool forward, size_t trusted)
{
    const size_t sense = forward ? 1 : SIZE_MAX, room = lks_room_from(slab, anchor, forward);
    ending best = {anchor, -HUGE_VAL};
    growth run = {.rough = idea.flaw >= LKS_SCALED && lks_is_rough(lks_take_census(slab, anchor))};
    size_t length = 0;
    for (bool going = true; going && length < room;) {
        const lks_site site = lks_site_of(slab, anchor + length * sense);
        if (!lks_admits(slab, idea.flaw, site.cell))
            break;
        add_cell(slab, idea, site, anchor, forward, &run);
        length++;
        if (run.behind + run.ahead > best.score + 1e-4)
            best = (ending){site.cell, run.behind + run.ahead};
        if (length <= trusted) {
            run.peak = run.behind;
            run.idle = 0;
        }
        going = (length <= trusted || has_hope(slab, &run, length)) &&
                !ends_line(slab, idea, site, 2U + forward);
    }
    forget_votes(slab, anchor, sense, length);
    return best;
}

double lks_likelihood_of(const lks_slab *slab, const lks_suspect *run)
{
    const double share =
        (double)(run->last - run->first) / (double)(slab->axes[0].stride * slab->axes[0].length);
    return lks_hole_mark(run->idea.flaw) || !run->is_run ? 1.0 : 1.0 - 0.4 * lks_least(share, 1.0);
}

/* Doubtful flanks may have stopped a scaled run a few cells short of its end. */
static size_t reach_end(const lks_slab *slab, lks_idea idea, size_t cell, bool forward)
{
    const size_t sense = forward ? 1 : SIZE_MAX, way = 2U + forward;
    const size_t room =
        lks_smaller(lks_room_from(slab, cell, forward), LKS_LEAST_SIDE * slab->axes[1].stride + 1);
    size_t end = cell;
    if (lks_vote_on(slab, idea, lks_site_of(slab, cell), way).opinion == LKS_AGAINST)
        for (size_t k = 1; k < room; k++)
            if (lks_vote_on(slab, idea, lks_site_of(slab, cell + k * sense), way).exact)
                end = cell + k * sense;
    return end;
}

lks_suspect lks_best_run(const lks_slab *slab, lks_idea idea, size_t cell, bool forward)
{
    lks_suspect best = {.idea = idea, .is_run = true, .seed = cell};
    for (size_t round = 0; round < 3; round++, forward = !forward) {
        const ending end = grow(slab, idea, cell, forward, 0);
        if (end.score <= best.score + 1e-3)
            break;
        best.first = lks_smaller(cell, end.cell);
        best.last = lks_larger(cell, end.cell);
        best.score = end.score;
        cell = end.cell;
    }
    if (idea.flaw == LKS_SCALED && best.score > 0.0 && slab->axes[0].length > 1) {
        best.first = reach_end(slab, idea, best.first, false);
        best.last = reach_end(slab, idea, best.last, true);
    }
    if (best.seed < best.first || best.seed > best.last)
        best.seed = best.first;
    best.score *= lks_likelihood_of(slab, &best);
    return best;
}

static double weight_at(const lks_slab *slab, lks_idea idea, size_t cell, size_t way)
{
    return lks_vote_on(slab, idea, lks_site_of(slab, cell), way).weight;
}

/* A long run begins with one flank as wide as the plane, and a step in it. This finds that step. */
static ending best_step(const lks_slab *slab, lks_idea idea, size_t cell, bool forward)
{
    const size_t sense = forward ? 1 : SIZE_MAX, row = slab->axes[0].stride, flank = !forward;
    const size_t ahead = lks_room_from(slab, cell, forward),
                 back = lks_room_from(slab, cell, !forward);
    double sum = 0.0;
    for (size_t k = 0; k < row && k < ahead; k++)
        sum += weight_at(slab, idea, cell + k * sense, flank);
    ending best = {cell, sum + weight_at(slab, idea, cell, 2 + flank)};
    for (size_t k = 1; k < row && k < back; k++) {
        const size_t step = cell - k * sense;
        sum += weight_at(slab, idea, step, flank) -
               (row - k < ahead ? weight_at(slab, idea, step + row * sense, flank) : 0.0);
        const double score = sum + weight_at(slab, idea, step, 2 + flank);
        best = score > best.score ? (ending){step, score} : best;
    }
    return best;
}

/* Votes may put a step a cell or two off, where its own face is unsure. */
static lks_suspect with_best_step(const lks_slab *slab, lks_suspect run, bool forward)
{
    const size_t sense = forward ? 1 : SIZE_MAX, step = forward ? run.first : run.last;
    const size_t reach = lks_smaller(2 * slab->axes[1].stride, LKS_LEAST_RUN / 2);
    if (run.last - run.first <= reach)
        return run;
    const size_t back = lks_smaller(lks_room_from(slab, step, !forward) - 1, reach);
    lks_suspect best = run;
    double most = 0.0;
    for (size_t k = 0; k <= back + reach; k++) {
        lks_suspect moved = run;
        *(forward ? &moved.first : &moved.last) = step + (k - back) * sense;
        moved.seed = lks_smaller(lks_larger(run.seed, moved.first), moved.last);
        const double mended = lks_faces_mended(lks_relief_of_faces(slab, &moved),
                                               lks_relief_of_corners(slab, &moved));
        best = mended > most ? moved : best;
        most = lks_most(mended, most);
    }
    return best;
}

lks_suspect lks_run_from_flank(const lks_slab *slab, lks_idea idea, size_t cell, bool forward)
{
    lks_suspect run = {.idea = idea, .is_run = true, .seed = cell};
    const ending step = best_step(slab, idea, cell, forward);
    if (step.score < LKS_LEAST_RUN / 2.0)
        return run;
    const ending end = grow(slab, idea, step.cell, forward, slab->axes[0].stride);
    run.first = lks_smaller(step.cell, end.cell);
    run.last = lks_larger(step.cell, end.cell);
    run.seed = run.first <= cell && cell <= run.last ? cell : step.cell;
    run.score = end.score * lks_likelihood_of(slab, &run);
    return end.score > step.score / 2.0 ? with_best_step(slab, run, forward) : run;
}
