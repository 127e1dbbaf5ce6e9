#include "compare/scan/evidence.h"

#include "compare/scan/jump.h"
#include "compare/scan/night.h"

static inline lks_vote plain_vote(lks_opinion opinion)
{
    static const double weights[LKS_OPINIONS] = {[LKS_MUTE] = -0.01,
                                                 [LKS_UNSURE] = -0.1,
                                                 [LKS_AGAINST] = -2.0,
                                                 [LKS_GRADUAL] = 0.005,
                                                 [LKS_FOR] = 1.0};
    return (lks_vote){.opinion = opinion, .weight = weights[opinion]};
}

/* Misfits are shares of this. */
static double scale_of(double jump)
{
    return lks_least(fabs(jump), 1.5);
}

/* Most faces are plainly too level for a jump of this size. */
static inline bool is_level(const lks_slab *slab, lks_site inner, lks_site outer, size_t way,
                            double jump)
{
    const double own = slab->values[outer.cell];
    const double slack = 0.5 * jump * fabs(own) - fabs(slab->values[inner.cell] - own);
    return slack > 0.0 && lks_step(slab, &outer, way) &&
           fabs(slab->values[outer.cell] - own) < slack;
}

static inline const lks_jump *jump_between(const lks_slab *slab, lks_site inner, lks_site outer,
                                           size_t way)
{
    const size_t face = inner.cell * LKS_WAYS + way + 1;
    lks_remembered_jump *known = &slab->jumps[face % (LKS_REMEMBERED_JUMPS - 1)];
    if (known->face != face) {
        double inside[LKS_RAY], outside[LKS_RAY];
        lks_read_ray(slab, inner, way ^ 1, inside, LKS_RAY);
        lks_read_ray(slab, outer, way, outside, LKS_RAY);
        *known = (lks_remembered_jump){face, lks_measure_jump(inside, outside)};
    }
    return &known->jump;
}

double lks_jump_at(const lks_slab *slab, lks_site inner, size_t way)
{
    lks_site outer = inner;
    if (!lks_step_round(slab, &outer, way) ||
        is_level(slab, inner, outer, way, LKS_LEAST_LOG_FACTOR))
        return (double)NAN;
    const lks_jump *jump = jump_between(slab, inner, outer, way);
    const lks_estimate own = lks_surest(jump);
    const double scale = scale_of(own.value), without = lks_least((double)jump->kink, jump->smooth);
    /* Sunlight has no kinks by day. */
    const bool sharp =
        without > 0.5 * scale || (without > 0.3 * scale && lks_has_night(slab, inner.cell));
    return own.error < 0.35 * scale && sharp ? own.value : (double)NAN;
}

/* Weighs the best account of the face with the factor against the best one without. */
static lks_vote vote_on_factor(const lks_slab *slab, double wanted, lks_site inner, lks_site outer,
                               size_t way)
{
    const double scale = scale_of(wanted);
    if (lks_least(fabs(slab->values[inner.cell]), fabs(slab->values[outer.cell])) <=
        2.0 * slab->step)
        return plain_vote(LKS_MUTE);
    if (is_level(slab, inner, outer, way, 0.4 * scale))
        return plain_vote(LKS_AGAINST);
    const lks_jump *jump = jump_between(slab, inner, outer, way);
    const lks_estimate fit = lks_misfit(jump, wanted);
    const double with = lks_least(fit.error / scale, 1.0);
    const double smooth = lks_least(jump->smooth / scale, 1.0);
    /* A kink can excuse a face that the two sides disagree on, but it cannot show that there is no
     * factor. Nor can the last cell of the plane, where one may lie unseen. */
    const double both = lks_misfit_from_both_sides(jump, wanted) / scale;
    const double without =
        both < 0.15 ? smooth : lks_least(smooth, lks_most((double)jump->kink / scale, with));
    const double lean = without - with, error = 0.02 + fit.error - fabs(fit.value - wanted);
    const lks_opinion opinion = with < 0.45 && lean > 0.3                      ? LKS_FOR
                                : without < 0.3 && lean < -0.5 && !jump->blind ? LKS_AGAINST
                                                                               : LKS_UNSURE;
    /* Along a row the faces err alike, so slight leanings must not add up. */
    const double gain = opinion == LKS_FOR || slab->mesh ? 1.2 * lks_most(lean - 0.15, 0.0) : 0.0;
    return (lks_vote){.opinion = opinion,
                      .weight = gain + 2.83 * lks_least(lean + 0.3, 0.0) - 0.01,
                      .jump = fit.value,
                      .sureness = 1.0 / (error * error),
                      .telling = with < 0.15 && without > 0.6,
                      .exact = with < 0.06 && without > 0.6,
                      .certain = both < 0.06};
}

static lks_vote vote_on_break(const lks_slab *slab, lks_site inner, lks_site outer, size_t way)
{
    double inside[2], outside[LKS_RAY];
    lks_read_ray(slab, inner, way ^ 1, inside, 2);
    lks_read_ray(slab, outer, way, outside, LKS_RAY);
    const double across = inside[0] - outside[0],
                 size = lks_most(fabs(inside[0]), fabs(outside[0]));
    const double slope = outside[0] - outside[1], onward = inside[1] - inside[0];
    if (across == 0.0)
        return plain_vote(slope == 0.0 ? LKS_MUTE : LKS_AGAINST);
    const double bend = isnan(outside[2])
                            ? fabs(slope)
                            : lks_most(fabs(outside[1] - 2.0 * outside[2] + outside[3]),
                                       fabs(slope - (outside[1] - outside[2])));
    const double excess = lks_excess(slope, across, onward);
    const double least = LKS_LEAST_JUMP * size + lks_rounding(slab, size);
    if (!(excess > least && excess > 2.0 * bend))
        return plain_vote(excess < 0.1 * size ? LKS_AGAINST : LKS_UNSURE);
    if (!(excess > 4.0 * bend) || excess < 0.5 * fabs(onward))
        return plain_vote(LKS_UNSURE);
    /* It weighs less than the ideas that explain more. */
    return (lks_vote){
        .opinion = LKS_FOR, .weight = 0.6, .jump = fabs(across) / size, .sureness = 1.0};
}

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
        return plain_vote(LKS_UNSURE);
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
    const bool turns = turns_midway(slab, inner, way ^ 1, change[0]);
    /* But only along a line, which the cells of a mesh do not follow to the last digit. Nor does
     * the sun stand still, though dawn may mirror the dusk of the record before. */
    const bool moves = fabs(change[0]) > 1e3 * lks_rounding(slab, own);
    if (was_a_pattern(slab, inner))
        return (moves && (slab->mesh || lks_is_daylit(slab, inner.cell))) ||
                       (!turns && is_cut_off(slab, change, false))
                   ? (lks_vote){.opinion = LKS_FOR, .weight = 1.0, .telling = true, .exact = moves}
                   : plain_vote(LKS_GRADUAL);
    /* A floor is not to blame for a neighbour that falls through it. */
    if (own != 0.0 && ((slab->marks[outer.cell] & LKS_ZERO) || slab->values[earlier.cell] == 0.0))
        return plain_vote(LKS_GRADUAL);
    /* A count changes by one or two at random. */
    if (fabs(change[0]) <= 2.0 && !lks_take_census(slab, inner.cell)->fractions && own != 0.0)
        return plain_vote(LKS_GRADUAL);
    /* A well-mixed tracer stays as it began, until the first trace of a change arrives. That grows
     * from cell to cell. */
    if (fabs(change[0]) < 1e-6 * fabs(own))
        return moves && is_even(change)
                   ? (lks_vote){.opinion = LKS_FOR, .weight = 1.0, .negligible = true}
                   : plain_vote(LKS_GRADUAL);
    const bool low = is_low(slab, outer, own);
    return plain_vote(is_cut_off(slab, change, low) && is_cut_off(slab, now, low) ? LKS_FOR
                                                                                  : LKS_GRADUAL);
}

static lks_vote vote_on_zero(const lks_slab *slab, lks_site outer, size_t way)
{
    /* A day that fades into a dim night is heading for that. */
    const lks_census *census = lks_seek_night(slab, outer.cell);
    if (census->dusk > 0.0 && census->dawns && !lks_underflows(census))
        return plain_vote(LKS_FOR);
    double outside[LKS_RAY];
    lks_read_ray(slab, outer, way, outside, LKS_RAY);
    return plain_vote(fabs(outside[0]) > 4.0 * slab->step &&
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

static lks_vote vote_on_hole(const lks_slab *slab, lks_flaw flaw, lks_site inner, lks_site outer,
                             size_t way)
{
    const unsigned hole = lks_hole_mark(flaw), own = slab->marks[inner.cell];
    if (!(own & hole))
        return plain_vote(own & LKS_VOID ? LKS_MUTE : LKS_AGAINST);
    /* Night hides the side of a frozen pattern, but is no reason to leave the pattern out. */
    if (flaw == LKS_STALE && (slab->marks[outer.cell] & hole) &&
        (slab->marks[outer.cell] & LKS_ZERO) && was_a_pattern(slab, inner))
        return (lks_vote){.opinion = LKS_MUTE, .weight = plain_vote(LKS_GRADUAL).weight};
    if (slab->marks[outer.cell] & (hole | LKS_VOID))
        return plain_vote(LKS_MUTE);
    if (flaw == LKS_UNWRITTEN)
        return plain_vote(LKS_FOR);
    if ((own & LKS_ZERO) && fades_out(slab, outer, way))
        return plain_vote(LKS_GRADUAL);
    lks_vote vote = flaw == LKS_STALE ? vote_on_frozen(slab, inner, outer, way)
                                      : vote_on_zero(slab, outer, way);
    if (own & LKS_ZERO)
        vote.negligible =
            fabs(slab->values[outer.cell]) < 1e-9 * lks_take_census(slab, outer.cell)->most;
    return vote;
}

static lks_vote vote_between(const lks_slab *slab, lks_idea idea, lks_site inner, lks_site outer,
                             size_t way)
{
    if ((slab->marks[inner.cell] | slab->marks[outer.cell]) & LKS_CLAIMED)
        return (lks_vote){
            .opinion = LKS_MUTE, .weight = plain_vote(LKS_MUTE).weight, .claimed = true};
    if (lks_hole_mark(idea.flaw))
        return vote_on_hole(slab, idea.flaw, inner, outer, way);
    if (!isfinite(slab->values[inner.cell]) || !isfinite(slab->values[outer.cell]))
        return plain_vote(LKS_MUTE);
    return idea.flaw == LKS_SCALED ? vote_on_factor(slab, idea.jump, inner, outer, way)
                                   : vote_on_break(slab, inner, outer, way);
}

/* The date line cannot speak against a box, which may go on beyond it. */
static lks_vote vote_at_edge(const lks_slab *slab, lks_idea idea, lks_site inner, size_t way)
{
    lks_site outer = inner;
    if (!lks_cross_date_line(slab, &outer, way))
        return plain_vote(LKS_NO_FACE);
    const lks_vote vote = vote_between(slab, idea, inner, outer, way);
    return vote.opinion == LKS_AGAINST || vote.opinion == LKS_UNSURE ? plain_vote(LKS_MUTE) : vote;
}

lks_vote lks_vote_on(const lks_slab *slab, lks_idea idea, lks_site inner, size_t way)
{
    lks_site outer = inner;
    return lks_step(slab, &outer, way) ? vote_between(slab, idea, inner, outer, way)
                                       : vote_at_edge(slab, idea, inner, way);
}
