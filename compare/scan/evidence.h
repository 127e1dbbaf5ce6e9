/* What one face between two cells says of the idea that the inner cell has a flaw and the outer
 * has not. */
#ifndef LKS_COMPARE_SCAN_EVIDENCE_H
#define LKS_COMPARE_SCAN_EVIDENCE_H

#include "compare/scan/slab.h"

#include <math.h>

#define LKS_LEAST_JUMP 1e-3         /* as a share of the values */
#define LKS_LEAST_LOG_FACTOR 0.4    /* of a scaled box: about 1.5 */
#define LKS_RARE_LOG_FACTOR 0.9     /* nature makes smaller ones often: about 2.5 */
#define LKS_STEEPEST_LOG_FACTOR 1.6 /* that a smooth flank may show by chance: about 5 */
#define LKS_LARGEST_COUNT 100.0     /* whole numbers below it may be a solver's steps */

typedef struct {
    lks_flaw flaw;
    double jump; /* if scaled: the logarithm of the factor */
} lks_idea;

typedef enum {
    LKS_NO_FACE, /* the plane ends here */
    LKS_MUTE,    /* the flaw would not show: both cells are zero at night, or one is missing */
    LKS_UNSURE,  /* the field is too rough to tell */
    LKS_AGAINST,
    LKS_GRADUAL, /* a hole ends here, but the field was heading for it */
    LKS_FOR,
    LKS_OPINIONS
} lks_opinion;

typedef struct {
    lks_opinion opinion;
    double weight;   /* for a search: at most 1, and below 0 unless the face is for the idea */
    double jump;     /* if scaled, this face's own; if broken, its step as a share of the values */
    double sureness; /* the weight of that in a mean */
    bool telling;    /* stale: no constant is frozen. Scaled: the factor fits well, and nothing else
                           does */
    bool exact;      /* stale: far beyond rounding. Scaled: it fits within a few percent */
    bool certain;    /* and does so from either side */
    bool claimed;    /* a finding holds either cell */
    bool negligible; /* a zero or a constant is cut off by next to nothing */
} lks_vote;

static inline lks_vote lks_plain_vote(lks_opinion opinion)
{
    static const double weights[LKS_OPINIONS] = {[LKS_MUTE] = -0.01,
                                                 [LKS_UNSURE] = -0.1,
                                                 [LKS_AGAINST] = -2.0,
                                                 [LKS_GRADUAL] = 0.005,
                                                 [LKS_FOR] = 1.0};
    return (lks_vote){.opinion = opinion, .weight = weights[opinion]};
}

lks_vote lks_vote_on(const lks_slab *slab, lks_idea idea, lks_site inner, size_t way);
/* hole_votes.c: the part of that for a flaw with a mark. */
lks_vote lks_vote_on_hole(const lks_slab *slab, lks_flaw flaw, lks_site inner, lks_site outer,
                          size_t way);

/* The logarithm of the inner value over what the outer side leads one to expect; NaN if the field
 * is too rough to say. */
double lks_jump_at(const lks_slab *slab, lks_site inner, size_t way);

/* The mark of a flaw that each cell shows by itself, which makes it a hole; else 0. */
static inline unsigned lks_hole_mark(lks_flaw flaw)
{
    return flaw == LKS_UNWRITTEN ? LKS_ABSENT
           : flaw == LKS_STALE   ? LKS_FROZEN
           : flaw == LKS_ZEROED  ? LKS_ZERO
                                 : 0;
}

/* Whether a box with this flaw could hold the cell. */
static inline bool lks_admits(const lks_slab *slab, lks_flaw flaw, size_t cell)
{
    return !lks_hole_mark(flaw) || (slab->marks[cell] & (lks_hole_mark(flaw) | LKS_VOID));
}

/* fmin and fmax are calls, for the sake of NaN. These give b if either is NaN. */
static inline double lks_least(double a, double b)
{
    return a < b ? a : b;
}

static inline double lks_most(double a, double b)
{
    return a > b ? a : b;
}

/* The least change of a value that is more than rounding. */
static inline double lks_rounding(const lks_slab *slab, double value)
{
    return 4.0 * (slab->step + slab->epsilon * fabs(value));
}

/* How far a step lies outside the steps before and after it, of which one may be NaN. At a kink,
 * such as most terminators make, it lies between them. */
static inline double lks_excess(double before, double across, double after)
{
    after = isnan(after) ? before : after;
    return lks_most(across - lks_most(before, after), lks_least(before, after) - across);
}

/* The values from a site on, across the date line, with NaN for what is not finite or past the
 * edge. */
static inline void lks_read_ray(const lks_slab *slab, lks_site site, size_t way, double *values,
                                size_t count)
{
    bool within = true;
    for (size_t i = 0; i < count; i++) {
        /* On a copy, so that the site can stay in registers. */
        if (within && i > 0 && !lks_step(slab, &site, way)) {
            lks_site edge = site;
            within = lks_cross_date_line(slab, &edge, way);
            site = edge;
        }
        values[i] =
            within && isfinite(slab->values[site.cell]) ? slab->values[site.cell] : (double)NAN;
    }
}

#endif
