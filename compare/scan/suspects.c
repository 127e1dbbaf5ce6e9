/* From seeds to suspects: each stretch of faces that looks like part of a side starts a search. */
#include "compare/scan/suspects.h"

#include "compare/scan/night.h"
#include "core/sizes.h"

#include <stdlib.h>

enum { MOST_SAMPLES = 9, MOST_SCATTERED = 1 << 14, FEWEST_FOR_A_CIRCLE = 1000 };
enum { FACTOR_BINS = 32, BINS_IN_UNIT = 10 /* of the logarithm */, BINS_ALIKE = 2 };

typedef struct {
    const lks_slab *slab;
    lks_arena arena;
    double *scratch;
    lks_suspect *items;
    size_t count;
    lks_suspect best_run;            /* of those that reach the cell in hand, off a grid */
    size_t false_leads[FACTOR_BINS]; /* suspects that their repair cleared, by factor */
    bool failed;
} search;

static size_t bin_of(const lks_suspect *suspect)
{
    return (size_t)lks_least(fabs(suspect->idea.jump) * BINS_IN_UNIT, FACTOR_BINS - 1.0);
}

/* False if it is not plausible. */
static bool keep(search *in, lks_suspect suspect)
{
    for (size_t i = in->count; i-- > 0 && i + 8 > in->count;)
        if (in->items[i].first == suspect.first && in->items[i].last == suspect.last &&
            in->items[i].idea.flaw == suspect.idea.flaw && in->items[i].is_run == suspect.is_run &&
            in->items[i].score >= suspect.score &&
            lks_same_jump(in->items[i].idea.jump, suspect.idea.jump))
            return true;
    if (suspect.score <= 0.0 || !lks_is_plausible(in->slab, &suspect)) {
        in->false_leads[bin_of(&suspect)] += suspect.repair == LKS_FUTILE;
        return false;
    }
    lks_suspect *items = lks_arena_grow(&in->arena, in->items, in->count, sizeof *items);
    in->failed |= !items;
    if (items) {
        in->items = items;
        items[in->count++] = suspect;
    }
    return true;
}

/* The seeds of a long run may all lie on its outside, so what it leaves of its plane is tried too.
 */
static void keep_with_rest(search *in, lks_suspect run)
{
    const lks_slab *slab = in->slab;
    const size_t panel = slab->axes[0].stride * slab->axes[0].length;
    keep(in, run);
    if (run.idea.flaw != LKS_SCALED || run.score <= 0.0 || 2 * (run.last - run.first) < panel)
        return;
    const lks_idea opposite = {LKS_SCALED, -run.idea.jump};
    if (run.first % panel > 0)
        keep(in, lks_best_run(slab, opposite, run.first - 1, false));
    if ((run.last + 1) % panel > 0)
        keep(in, lks_best_run(slab, opposite, run.last + 1, true));
    keep(in, lks_rest_of_plane(slab, &run));
}

static lks_suspect seek_run(search *in, lks_idea idea, size_t cell, bool forward)
{
    const lks_slab *slab = in->slab;
    const lks_suspect run = lks_best_run(slab, idea, cell, forward);
    keep_with_rest(in, run);
    if (slab->axes[0].length > 1)
        keep(in, lks_rows_toward_pole(slab, &run));
    if (idea.flaw == LKS_STALE && run.score > LKS_LEAST_SIDE)
        keep(in, lks_whole_pattern(slab, &run));
    return run;
}

/* The faces that look one way from `length` cells that lie `stride` apart. */
typedef struct {
    size_t cell, stride, length, way;
} stretch;

/* The median jump of some of a stretch's faces, if it is that of a factor and so many faces agree
 * on it; else 0. */
static double factor_of(const lks_slab *slab, stretch seed, size_t least_agreeing)
{
    double jumps[MOST_SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < seed.length; i += seed.length / MOST_SAMPLES + 1) {
        const double jump =
            lks_jump_at(slab, lks_site_of(slab, seed.cell + i * seed.stride), seed.way);
        if (!(fabs(jump) >= LKS_LEAST_LOG_FACTOR))
            continue;
        size_t at = count++;
        for (; at > 0 && jumps[at - 1] > jump; at--)
            jumps[at] = jumps[at - 1];
        jumps[at] = jump;
    }
    size_t agreeing = 0;
    for (size_t i = 0; i < count; i++)
        agreeing += fabs(jumps[i] / jumps[count / 2] - 1.0) < 0.15;
    return agreeing >= least_agreeing ? jumps[count / 2] : 0.0;
}

/* Returns how many ideas are worth a search. Any break takes a longer stretch than a factor. */
static size_t ideas_for(const lks_slab *slab, lks_flaw flaw, stretch seed, lks_idea *ideas)
{
    size_t count = 0;
    const bool rough = slab->axes[0].length > 1 && lks_is_rough(lks_take_census(slab, seed.cell));
    const size_t least = rough ? 3 : 1;
    const double jump =
        flaw == LKS_SCALED && seed.length >= least ? factor_of(slab, seed, least) : 0.0;
    if (flaw != LKS_SCALED || jump != 0.0)
        ideas[count++] = (lks_idea){flaw, jump};
    if (flaw == LKS_SCALED && seed.length >= (rough ? 7U : 4U) && slab->geometry == LKS_MAP &&
        !slab->folded && !slab->is_one_side)
        ideas[count++] = (lks_idea){LKS_BROKEN, 0.0};
    return count;
}

/* The cell across a face that exists. */
static size_t beyond(const lks_slab *slab, size_t cell, size_t way)
{
    lks_site site = lks_site_of(slab, cell);
    lks_step_round(slab, &site, way);
    return site.cell;
}

/* Whether a seed goes on in the next cell: a break must also stay a rise or a fall in magnitude. */
static bool continues(const lks_slab *slab, lks_flaw flaw, size_t cell, size_t next, size_t way)
{
    if (next >= slab->count || !((lks_seeds_at(slab, cell) & lks_seeds_at(slab, next)) >> way & 1))
        return false;
    const double *v = slab->values;
    return flaw != LKS_SCALED || (fabs(v[cell]) > fabs(v[beyond(slab, cell, way)])) ==
                                     (fabs(v[next]) > fabs(v[beyond(slab, next, way)]));
}

static void seek_rectangle(search *in, lks_flaw flaw, lks_site site, size_t way)
{
    const lks_slab *slab = in->slab;
    const lks_extent side = slab->axes[way < 2];
    const size_t at = site.at[way < 2];
    stretch seed = {site.cell, side.stride, 1, way};
    if (at > 0 && continues(slab, flaw, site.cell, site.cell - side.stride, way))
        return;
    while (at + seed.length < side.length &&
           continues(slab, flaw, site.cell, site.cell + seed.length * side.stride, way))
        seed.length++;
    lks_idea ideas[2];
    for (size_t i = seed.length >= 2 ? ideas_for(slab, flaw, seed, ideas) : 0; i-- > 0;) {
        const lks_suspect best =
            lks_best_rectangle(slab, ideas[i], site, way, seed.length, 1, in->scratch);
        /* A chance edge within a box may outweigh its far side, if that is blurred or missing. */
        if (keep(in, best) || ideas[i].flaw != LKS_SCALED || best.score <= 5.0)
            continue;
        keep(in, lks_best_rectangle(slab, ideas[i], site, way, seed.length, LKS_LEAST_SIDE,
                                    in->scratch));
        keep(in, lks_row_as_run(slab, &best));
    }
}

/* One face will do if it lies across a row, and shows a factor plainly or cuts a field off. */
static bool is_an_end(const lks_slab *slab, lks_flaw flaw, stretch seed)
{
    if (seed.way < 2 || lks_is_rough(lks_take_census(slab, seed.cell)))
        return false;
    const lks_site site = lks_site_of(slab, seed.cell);
    if (flaw != LKS_SCALED)
        return lks_vote_on(slab, (lks_idea){flaw, 0.0}, site, seed.way).opinion == LKS_FOR;
    const lks_idea idea = {flaw, factor_of(slab, seed, 1)};
    return idea.jump != 0.0 && fabs(idea.jump) < LKS_STEEPEST_LOG_FACTOR &&
           lks_vote_on(slab, idea, site, seed.way).telling;
}

/* On a grid, a run shows as a stretch in memory of faces that look one way. */
static void seek_run_on_grid(search *in, lks_flaw flaw, size_t cell, size_t way)
{
    const lks_slab *slab = in->slab;
    stretch seed = {cell, 1, 1, way};
    if (cell > 0 && continues(slab, flaw, cell, cell - 1, way))
        return;
    while (cell + seed.length < slab->count && continues(slab, flaw, cell, cell + seed.length, way))
        seed.length++;
    lks_idea ideas[2];
    const bool forward = way % 2 == 0, end = is_an_end(slab, flaw, seed);
    const size_t start = forward ? cell : cell + seed.length - 1;
    for (size_t i = seed.length >= 4 || end ? ideas_for(slab, flaw, seed, ideas) : 0; i-- > 0;) {
        const size_t known = in->count;
        seek_run(in, ideas[i], start, forward);
        if (in->count == known && ideas[i].flaw == LKS_SCALED && way < 2 &&
            seed.length >= LKS_LEAST_RUN)
            keep_with_rest(in, lks_run_from_flank(slab, ideas[i], start, forward));
        if (!end || ideas[i].flaw != LKS_SCALED)
            continue;
        keep(in, lks_run_between_ends(slab, ideas[i], start, forward));
        if (in->count == known && lks_vote_on(slab, ideas[i], lks_site_of(slab, start), way).exact)
            keep(in, lks_run_from_end(slab, ideas[i], start, forward));
    }
}

/* Each cell of a scattered run would find that run again. */
static bool was_tried(const search *in, lks_idea idea, size_t cell)
{
    const lks_suspect *run = &in->best_run;
    return run->idea.flaw == idea.flaw && run->first <= cell && cell <= run->last &&
           run->score > 0.0 && fabs(idea.jump - run->idea.jump) <= 0.1 * fabs(idea.jump);
}

/* Cells need not lie in rows, so one face is enough. Each starts at most one search either way. */
static void seek_run_of_cells(search *in, lks_flaw flaw, size_t cell)
{
    const lks_slab *slab = in->slab;
    bool tried[2] = {false, false};
    for (size_t way = 0; way < LKS_WAYS; way++) {
        if (!(lks_seeds_at(slab, cell) >> way & 1))
            continue;
        /* A hole shows where it starts, wherever the neighbours of that cell lie in memory. */
        const bool forward = slab->mesh && flaw != LKS_SCALED
                                 ? !continues(slab, flaw, cell, cell - 1, way)
                                 : beyond(slab, cell, way) < cell;
        lks_idea ideas[2];
        if (tried[forward] ||
            ((flaw != LKS_SCALED || !slab->mesh) &&
             continues(slab, flaw, cell, forward ? cell - 1 : cell + 1, way)) ||
            ideas_for(slab, flaw, (stretch){cell, 1, 1, way}, ideas) == 0 ||
            was_tried(in, ideas[0], cell))
            continue;
        tried[forward] = true;
        const lks_suspect run = seek_run(in, ideas[0], cell, forward);
        if (run.score > in->best_run.score || in->best_run.last < cell ||
            in->best_run.idea.flaw != flaw)
            in->best_run = run;
    }
}

/* In a mesh each cell of a scattered run may break on all sides, which is no sign of roughness. */
static bool is_hopeless(const lks_slab *slab, const lks_census *census)
{
    return slab->geometry != LKS_MAP && lks_is_rough(census) &&
           (!slab->mesh || census->breaking > MOST_SCATTERED);
}

/* Beside the night a field rises so steeply that a factor need not break it. Only faces between
 * latitudes count, since at an equinox those along the terminator all err alike. */
static void sow_at_dawn(const lks_slab *slab, size_t origin)
{
    const size_t polar = lks_polar_axis(slab), north = slab->axes[polar].stride;
    for (size_t row = 0; row + !polar < slab->axes[0].length; row++)
        for (size_t column = 0; column + polar < slab->axes[1].length; column++) {
            const size_t cell = lks_site_at(slab, origin, row, column).cell;
            const double a = fabs(slab->values[cell]), b = fabs(slab->values[cell + north]);
            if (lks_most(a, b) <= 1.25 * lks_least(a, b) || a == 0.0 || b == 0.0)
                continue;
            for (size_t side = 0; side < 2; side++) {
                const size_t own = cell + side * north, way = 2 * polar + !side;
                if (fabs(lks_jump_at(slab, lks_site_of(slab, own), way)) >= LKS_RARE_LOG_FACTOR)
                    slab->marks[own] |= (uint16_t)(1U << (way + LKS_SEED_SHIFT));
            }
        }
}

/* False if the plane has no seeds. */
static bool sow(const lks_slab *slab, lks_flaw flaw, size_t origin)
{
    const lks_census *census = lks_take_census(slab, origin);
    const unsigned hole = lks_hole_mark(flaw);
    const uint32_t count = flaw == LKS_UNWRITTEN ? census->absent
                           : flaw == LKS_STALE   ? census->frozen
                           : flaw == LKS_ZEROED  ? census->zero
                                                 : census->breaking;
    if (count == 0 || census->valid == 0 || (!hole && is_hopeless(slab, census)) ||
        (hole && hole != LKS_ABSENT && count == census->valid))
        return false;
    if (!hole && lks_has_night(slab, origin))
        sow_at_dawn(slab, origin);
    LKS_EACH_SITE (slab, origin, site) {
        const unsigned marks = slab->marks[site.cell];
        unsigned ways = hole ? 0 : marks & LKS_BREAKS;
        for (size_t way = 0; way < LKS_WAYS && (marks & hole); way++) {
            lks_site next = site;
            if (lks_step_round(slab, &next, way) && !(slab->marks[next.cell] & (hole | LKS_VOID)))
                ways |= 1U << way;
        }
        slab->marks[site.cell] |= (uint16_t)(ways << LKS_SEED_SHIFT);
    }
    return true;
}

static void seek_from(search *in, lks_flaw flaw, size_t cell)
{
    const lks_slab *slab = in->slab;
    if (slab->axes[0].length == 1) {
        seek_run_of_cells(in, flaw, cell);
        return;
    }
    for (size_t way = 0; way < LKS_WAYS; way++)
        if (lks_seeds_at(slab, cell) >> way & 1) {
            seek_rectangle(in, flaw, lks_site_of(slab, cell), way);
            seek_run_on_grid(in, flaw, cell, way);
        }
}

/* The seeds of a factor serve for any other break too. */
static void seek(search *in, lks_flaw flaw)
{
    const lks_slab *slab = in->slab;
    size_t low = slab->count, high = 0;
    const size_t span =
        lks_site_at(slab, 0, slab->axes[0].length - 1, slab->axes[1].length - 1).cell;
    for (size_t plane = 0; plane < slab->plane_count; plane++) {
        const size_t origin = lks_plane_origin(slab, plane);
        if (lks_is_scanned(slab, origin) && sow(slab, flaw, origin)) {
            low = lks_smaller(low, origin);
            high = origin + span;
        }
    }
    for (size_t cell = low; cell <= high && low < slab->count; cell++)
        if (lks_seeds_at(slab, cell))
            seek_from(in, flaw, cell);
    for (size_t cell = low; cell <= high && low < slab->count; cell++)
        slab->marks[cell] &= (uint16_t)~LKS_SEEDS;
}

/* The best of many false leads is better than the best of a few, by about the logarithm of their
 * number. Those with a suspect's own factor may be parts of it, and one other may be its rival. */
static double doubt_of(const search *in, const lks_suspect *suspect)
{
    const size_t own = bin_of(suspect);
    size_t others = 0;
    for (size_t bin = 0; bin < FACTOR_BINS; bin++)
        others += bin + BINS_ALIKE < own || bin > own + BINS_ALIKE ? in->false_leads[bin] : 0;
    return others > 1 ? lks_least(0.15 * log((double)others), 0.8) : 0.0;
}

static void drop_the_doubtful(search *in)
{
    size_t kept = 0;
    for (size_t i = 0; i < in->count; i++) {
        lks_suspect suspect = in->items[i];
        suspect.doubt =
            suspect.repair == LKS_UNTRIED || in->slab->mesh ? 0.0 : doubt_of(in, &suspect);
        if (suspect.doubt == 0.0 || lks_survives_repair(in->slab, &suspect))
            in->items[kept++] = suspect;
    }
    in->count = kept;
}

static int order_by_merit(const void *a, const void *b)
{
    const lks_suspect *own = a, *other = b;
    const double lead = round(own->score * 64.0) - round(other->score * 64.0);
    const size_t lengths[] = {own->last - own->first, other->last - other->first};
    /* Any edge is a break, so the ideas that say more go first. */
    if ((own->idea.flaw == LKS_BROKEN) != (other->idea.flaw == LKS_BROKEN))
        return own->idea.flaw == LKS_BROKEN ? 1 : -1;
    if (lead != 0.0)
        return lead > 0.0 ? -1 : 1;
    if (own->idea.flaw != other->idea.flaw)
        return own->idea.flaw < other->idea.flaw ? -1 : 1;
    if (lengths[0] != lengths[1])
        return lengths[0] < lengths[1] ? -1 : 1;
    return own->first != other->first ? (own->first < other->first ? -1 : 1)
                                      : other->is_run - own->is_run;
}

static lks_status find_by_faces(const lks_slab *slab, lks_flaw first, lks_findings *findings,
                                lks_error *err)
{
    search in = {.slab = slab};
    const size_t side =
        slab->axes[0].length > 1 ? lks_larger(slab->axes[0].length, slab->axes[1].length) : 0;
    in.scratch = LKS_NEW(&in.arena, double, LKS_RECTANGLE_SCRATCH *side);
    in.failed = !in.scratch;
    for (lks_flaw flaw = first; flaw <= slab->last_flaw && !in.failed; flaw++)
        seek(&in, flaw);
    drop_the_doubtful(&in);
    if (!in.failed && in.count > 0) {
        qsort(in.items, in.count, sizeof *in.items, order_by_merit);
        lks_convict(slab, in.items, in.count, findings);
    }
    lks_arena_free(&in.arena);
    return in.failed ? lks_no_memory(err) : LKS_OK;
}

lks_status lks_find_factors(const lks_slab *slab, lks_findings *findings, lks_error *err)
{
    return find_by_faces(slab, LKS_SCALED, findings, err);
}

lks_status lks_find_boxes(const lks_slab *slab, lks_findings *findings, lks_error *err)
{
    LKS_TRY(find_by_faces(slab, LKS_UNWRITTEN, findings, err));
    if (slab->last_flaw != LKS_SCALED)
        return LKS_OK;
    lks_find_patches(slab, findings);
    /* In a coarser plane, the night of a time mean passes for a circle. */
    if (slab->axes[0].length * slab->axes[1].length >= FEWEST_FOR_A_CIRCLE) {
        lks_find_dark_days(slab, findings);
        LKS_TRY(lks_find_by_sunlight(slab, findings, err));
        LKS_TRY(lks_find_bites(slab, findings, err));
    }
    lks_find_steps(slab, findings);
    return LKS_OK;
}
