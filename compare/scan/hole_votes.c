/* A missing, frozen or zero cell shows itself. Its faces say whether the field was heading for
 * that. */
#include "compare/scan/evidence.h"

#include "compare/scan/jump.h"
#include "compare/scan/night.h"

/* Whether neither a line nor a parabola through the values outside comes near zero inside. */
static bool ends_abruptly(const double v[3])
{
    const double second = v[1] / v[0], third = v[2] / v[0];
    return isfinite(second) && 2.0 - second > 0.25 && !(3.0 - 3.0 * second + third < 0.25);
}

/* Along a terminator a field ends abruptly too, but there it is far below its neighbours. */
static bool is_low(const lks_slab *slab, lks_site site, double base)
{
    for (size_t way = 0; way < LKS_WAYS; way++) {
        lks_site next = site;
        if (lks_step(slab, &next, way) &&
            fabs(slab->values[next.cell] - base) > 2.0 * fabs(slab->values[site.cell] - base))
            return true;
    }
    return false;
}

/* A constant may rightly stay, as at night or at a limit, but a pattern seldom does. */
static bool was_a_pattern(const lks_slab *slab, lks_site site)
{
    site.cell -= slab->records.stride;
    if (slab->values[site.cell] == 0.0)
        return false;
    bool slopes = false, level = false;
    for (size_t way = 0; way < LKS_WAYS; way += 2) {
        double back[2], on[2];
        lks_read_ray(slab, site, way, back, 2);
        lks_read_ray(slab, site, way + 1, on, 2);
        slopes |= (back[1] < on[0] && on[0] < on[1]) || (back[1] > on[0] && on[0] > on[1]);
        level |= back[1] == back[0] || on[1] == on[0];
    }
    /* A mesh's neighbours lie at all angles, so one of night may have day on either side. */
    return !level || (slopes && !slab->mesh);
}

/* Whether what is zero in a hole, and has these values outside it, was not heading for zero. */
static bool is_cut_off(const lks_slab *slab, const double v[LKS_RAY], bool low)
{
    if (ends_abruptly(v) && !low)
        return true;
    const lks_estimate inside = lks_extrapolate(v);
    return inside.error < 0.3 && inside.value / v[0] > 0.0 && !(low && slab->mesh);
}

/* Where the change turns its sign, a pattern may stay too: between two changes of like size. */
static bool turns_midway(const lks_slab *slab, lks_site site, size_t way, double change)
{
    if (!lks_step(slab, &site, way))
        return false;
    const double ratio =
        (slab->values[site.cell] - slab->values[site.cell - slab->records.stride]) / change;
    return ratio > 0.125 && ratio < 8.0;
}

static bool is_even(const double v[3])
{
    return fabs(v[1] / v[0] - 1.0) < 0.25 && fabs(v[2] / v[1] - 1.0) < 0.25;
}

static lks_vote vote_on_frozen(const lks_slab *slab, lks_site inner, lks_site outer, size_t way)
{
    if (!(slab->marks[outer.cell] & LKS_CHANGED))
        return lks_plain_vote(LKS_UNSURE);
    const double own = slab->values[inner.cell];
    double now[LKS_RAY], change[LKS_RAY];
    lks_site earlier = outer;
    earlier.cell -= slab->records.stride;
    lks_read_ray(slab, outer, way, now, LKS_RAY);
    lks_read_ray(slab, earlier, way, change, LKS_RAY);

    for (size_t i = 0; i < LKS_RAY; i++) {
        change[i] -= now[i];
        now[i] -= own;
    }
    /* A change turns only along a line, which the cells of a mesh do not follow to the last digit.
     * Nor does the sun stand still, though dawn may mirror the dusk of the record before. */
    const bool moves = fabs(change[0]) > 1e3 * lks_rounding(slab, own);
    if (was_a_pattern(slab, inner))
        return (moves && (slab->mesh || lks_is_daylit(slab, inner.cell))) ||
                       (!turns_midway(slab, inner, way ^ 1, change[0]) &&
                        is_cut_off(slab, change, false))
                   ? (lks_vote){.opinion = LKS_FOR, .weight = 1.0, .telling = true, .exact = moves}
                   : lks_plain_vote(LKS_GRADUAL);
    /* A floor is not to blame for a neighbour that falls through it. */
    if (own != 0.0 && ((slab->marks[outer.cell] & LKS_ZERO) || slab->values[earlier.cell] == 0.0))
        return lks_plain_vote(LKS_GRADUAL);
    /* A count changes by one or two at random. */
    if (own != 0.0 && fabs(own) < LKS_LARGEST_COUNT && fabs(change[0]) <= 2.0 &&
        !lks_take_census(slab, inner.cell)->fractions)
        return lks_plain_vote(LKS_GRADUAL);
    /* A well-mixed tracer stays as it began, until the first trace of a change arrives. That grows
     * from cell to cell. */
    if (fabs(change[0]) < 1e-6 * fabs(own))
        return moves && is_even(change)
                   ? (lks_vote){.opinion = LKS_FOR, .weight = 1.0, .negligible = true}
                   : lks_plain_vote(LKS_GRADUAL);
    const bool low = is_low(slab, outer, own);
    return lks_plain_vote(
        is_cut_off(slab, change, low) && is_cut_off(slab, now, low) ? LKS_FOR : LKS_GRADUAL);
}

static lks_vote vote_on_zero(const lks_slab *slab, lks_site outer, size_t way)
{
    /* A day that fades into a dim night is heading for that. */
    const lks_census *census = lks_seek_night(slab, outer.cell);
    if (census->dusk > 0.0 && census->dawns && !lks_underflows(census))
        return lks_plain_vote(LKS_FOR);
    double outside[LKS_RAY];
    lks_read_ray(slab, outer, way, outside, LKS_RAY);
    return lks_plain_vote(fabs(outside[0]) > 4.0 * slab->step &&
                                  is_cut_off(slab, outside, is_low(slab, outer, 0.0))
                              ? LKS_FOR
                              : LKS_GRADUAL);
}

/* Where a field spans many decades, what falls below some least value underflows or is dropped. */
static bool fades_out(const lks_slab *slab, lks_site outer, size_t way)
{
    const lks_census *census = lks_take_census(slab, outer.cell);
    if (!lks_underflows(census))
        return false;
    double v[2];
    lks_read_ray(slab, outer, way, v, 2);
    return fabs(v[0]) * lks_least(fabs(v[0] / v[1]), 1.0) < 4.0 * census->least;
}

lks_vote lks_vote_on_hole(const lks_slab *slab, lks_flaw flaw, lks_site inner, lks_site outer,
                          size_t way)
{
    const unsigned hole = lks_hole_mark(flaw), own = slab->marks[inner.cell];
    if (!(own & hole))
        return lks_plain_vote(own & LKS_VOID ? LKS_MUTE : LKS_AGAINST);
    /* Night hides the side of a frozen pattern, but is no reason to leave the pattern out. */
    if (flaw == LKS_STALE && (slab->marks[outer.cell] & hole) &&
        (slab->marks[outer.cell] & LKS_ZERO) && was_a_pattern(slab, inner))
        return (lks_vote){.opinion = LKS_MUTE, .weight = lks_plain_vote(LKS_GRADUAL).weight};
    if (slab->marks[outer.cell] & (hole | LKS_VOID))
        return lks_plain_vote(LKS_MUTE);
    if (flaw == LKS_UNWRITTEN)
        return lks_plain_vote(LKS_FOR);
    if ((own & LKS_ZERO) && fades_out(slab, outer, way))
        return lks_plain_vote(LKS_GRADUAL);
    lks_vote vote = flaw == LKS_STALE ? vote_on_frozen(slab, inner, outer, way)
                                      : vote_on_zero(slab, outer, way);
    if (own & LKS_ZERO)
        vote.negligible =
            fabs(slab->values[outer.cell]) < 1e-9 * lks_take_census(slab, outer.cell)->most;
    return vote;
}
