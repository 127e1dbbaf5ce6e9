#include "compare/scan/evidence.h"

#include "compare/scan/jump.h"
#include "compare/scan/night.h"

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
        return lks_plain_vote(LKS_MUTE);
    if (is_level(slab, inner, outer, way, 0.4 * scale))
        return lks_plain_vote(LKS_AGAINST);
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
        return lks_plain_vote(slope == 0.0 ? LKS_MUTE : LKS_AGAINST);
    const double bend = isnan(outside[2])
                            ? fabs(slope)
                            : lks_most(fabs(outside[1] - 2.0 * outside[2] + outside[3]),
                                       fabs(slope - (outside[1] - outside[2])));
    const double excess = lks_excess(slope, across, onward);
    const double least = LKS_LEAST_JUMP * size + lks_rounding(slab, size);
    if (!(excess > least && excess > 2.0 * bend))
        return lks_plain_vote(excess < 0.1 * size ? LKS_AGAINST : LKS_UNSURE);
    if (!(excess > 4.0 * bend) || excess < 0.5 * fabs(onward))
        return lks_plain_vote(LKS_UNSURE);
    /* It weighs less than the ideas that explain more. */
    return (lks_vote){
        .opinion = LKS_FOR, .weight = 0.6, .jump = fabs(across) / size, .sureness = 1.0};
}

static lks_vote vote_between(const lks_slab *slab, lks_idea idea, lks_site inner, lks_site outer,
                             size_t way)
{
    if ((slab->marks[inner.cell] | slab->marks[outer.cell]) & LKS_CLAIMED)
        return (lks_vote){
            .opinion = LKS_MUTE, .weight = lks_plain_vote(LKS_MUTE).weight, .claimed = true};
    if (lks_hole_mark(idea.flaw))
        return lks_vote_on_hole(slab, idea.flaw, inner, outer, way);
    if (!isfinite(slab->values[inner.cell]) || !isfinite(slab->values[outer.cell]))
        return lks_plain_vote(LKS_MUTE);
    return idea.flaw == LKS_SCALED ? vote_on_factor(slab, idea.jump, inner, outer, way)
                                   : vote_on_break(slab, inner, outer, way);
}

/* The date line cannot speak against a box, which may go on beyond it. */
static lks_vote vote_at_edge(const lks_slab *slab, lks_idea idea, lks_site inner, size_t way)
{
    lks_site outer = inner;
    if (!lks_cross_date_line(slab, &outer, way))
        return lks_plain_vote(LKS_NO_FACE);
    const lks_vote vote = vote_between(slab, idea, inner, outer, way);
    return vote.opinion == LKS_AGAINST || vote.opinion == LKS_UNSURE ? lks_plain_vote(LKS_MUTE)
                                                                     : vote;
}

lks_vote lks_vote_on(const lks_slab *slab, lks_idea idea, lks_site inner, size_t way)
{
    lks_site outer = inner;
    return lks_step(slab, &outer, way) ? vote_between(slab, idea, inner, outer, way)
                                       : vote_at_edge(slab, idea, inner, way);
}
