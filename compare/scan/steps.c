/* The flanks of a run say little along the terminator or a change of sign. But where a row is very
 * smooth, a scaled run shows in that row alone: at each end the values, their slope and their
 * curvature all step by one factor. Nature's steps change the slope in some other way. */
#include "compare/scan/nature.h"
#include "compare/scan/relief.h"
#include "core/sizes.h"

enum { REACH = 4 /* cells on either side of a face */, ORDER = 5, FITS = 2 * REACH - ORDER };
enum { MOST_STEPS = 4 }; /* a run's two ends, and twice the date line */
enum { WEST = 2, EAST = 3 };

/* What a repair may leave of the roughness: as a share of what it was, and of the slope. */
static const double PROVEN = 0.01, OF_THE_SLOPE = 0.05, LIKELY = 0.1;

/* The fifth differences across the face west of a cell, by the side that they come from. */
typedef struct {
    double west[FITS], east[FITS];
    double slopes[2], twists[2]; /* of each side: first and third differences */
} crossing;

typedef struct {
    lks_site east;
    double jump; /* the logarithm of its factor over the west */
} step;

typedef struct {
    step items[MOST_STEPS];
    size_t count;
} steps;

/* False if a value is missing or zero. */
static bool read_crossing(const lks_slab *slab, lks_site east, crossing *out)
{
    static const double weights[ORDER + 1] = {1, -5, 10, -10, 5, -1};
    double back[REACH + 1], on[REACH];
    lks_read_ray(slab, east, WEST, back, REACH + 1);
    lks_read_ray(slab, east, EAST, on, REACH);
    *out = (crossing){0};
    for (size_t i = 0; i < 2 * (size_t)REACH; i++) {
        const double value = (i < REACH ? back[REACH - i] : on[i - REACH]) / on[0];
        if (!isnormal(value))
            return false;
        for (size_t fit = 0; fit < FITS; fit++)
            if (i - fit <= ORDER)
                (i < REACH ? out->west : out->east)[fit] += weights[i - fit] * value;
    }
    out->slopes[0] = fabs((back[1] - back[2]) / on[0]) + fabs((back[2] - back[3]) / on[0]);
    out->slopes[1] = fabs(1.0 - on[1] / on[0]) + fabs((on[1] - on[2]) / on[0]);
    out->twists[0] = fabs((back[1] - 3.0 * (back[2] - back[3]) - back[4]) / on[0]);
    out->twists[1] = fabs((on[0] - 3.0 * (on[1] - on[2]) - on[3]) / on[0]);
    return true;
}

static double roughness(const crossing *at, double factor)
{
    double most = 0.0;
    for (size_t fit = 0; fit < FITS; fit++)
        most = lks_most(fabs(at->west[fit] + at->east[fit] / factor), most);
    return most;
}

/* In a rough row some factor fits by chance, so each side must be smooth beside the step. */
static bool is_mended(const crossing *at, double factor, double share)
{
    return roughness(at, factor) < share * roughness(at, 1.0) &&
           lks_most(at->twists[0], at->twists[1] / factor) < LIKELY / factor;
}

/* NaN unless the row proves it. */
static double jump_across(const crossing *at)
{
    double mixed = 0.0, square = 0.0;
    for (size_t fit = 0; fit < FITS; fit++) {
        mixed -= at->west[fit] * at->east[fit];
        square += at->west[fit] * at->west[fit];
    }
    const double factor = mixed / square, slope = (at->slopes[0] + at->slopes[1] / factor) / 4.0;
    return is_mended(at, factor, PROVEN) && roughness(at, factor) < OF_THE_SLOPE * slope
               ? log(factor)
               : (double)NAN;
}

/* The first one, or one of no size. None counts if a later one lies beyond the next row, as along
 * a coast. */
static step proven_step(const lks_slab *slab, size_t origin)
{
    step first = {.jump = 0.0};
    LKS_EACH_SITE (slab, origin, site) {
        crossing at;
        if (!(slab->marks[site.cell] >> WEST & 1) || !read_crossing(slab, site, &at))
            continue;
        const double jump = jump_across(&at);
        if (!(fabs(jump) >= LKS_RARE_LOG_FACTOR && fabs(jump) < LKS_STEEPEST_LOG_FACTOR))
            continue;
        if (first.jump == 0.0)
            first = (step){site, jump};
        else if (site.at[0] > first.east.at[0] + 1)
            return (step){.jump = 0.0};
    }
    return first;
}

/* Those up or down by its factor, in its row and the two beside it. */
static steps steps_like(const lks_slab *slab, size_t origin, step proven)
{
    steps found = {.count = 0};
    LKS_EACH_SITE (slab, origin, site) {
        crossing at;
        if (site.at[0] + 1 - proven.east.at[0] > 2 || !read_crossing(slab, site, &at))
            continue;
        for (size_t sign = 0; sign < 2; sign++) {
            const step own = {site, sign ? -proven.jump : proven.jump};
            if (!is_mended(&at, exp(own.jump), LIKELY))
                continue;
            if (found.count == MOST_STEPS)
                return (steps){.count = 0};
            found.items[found.count++] = own;
        }
    }
    return found;
}

/* A suspect with no score, unless the steps can be the ends of a full run within two rows. */
static lks_suspect run_between(const lks_slab *slab, step start, step end)
{
    lks_suspect run = {.idea = {LKS_SCALED, start.jump}, .is_run = true};
    lks_site last = end.east;
    lks_step_round(slab, &last, WEST);
    const size_t depth = slab->axes[1].stride;
    if (start.jump == end.jump || last.cell < start.east.cell ||
        last.at[0] > start.east.at[0] + 1 ||
        last.cell - start.east.cell + 2 * depth <= LKS_LEAST_RUN)
        return run;
    run.first = run.seed = start.east.cell;
    run.last = last.cell;
    /* Between the levels of other runs, it is only a row. */
    run.is_run = depth == 1;
    if (run.is_run || last.at[0] == start.east.at[0])
        run.score = lks_relief_of_faces(slab, &run).sum * lks_likelihood_of(slab, &run);
    return run;
}

static void search_plane(const lks_slab *slab, size_t origin, lks_findings *findings)
{
    const step proven = proven_step(slab, origin);
    if (proven.jump == 0.0 || lks_is_in_a_tail(slab, proven.east) ||
        lks_has_a_finding(slab, origin))
        return;
    const steps found = steps_like(slab, origin, proven);
    lks_suspect best = {.score = 0.0};
    for (size_t pair = 0; pair < found.count * found.count; pair++) {
        const lks_suspect run =
            run_between(slab, found.items[pair / found.count], found.items[pair % found.count]);
        best = run.score > best.score ? run : best;
    }
    if (best.score > 0.0)
        lks_claim(slab, &best, findings);
}

void lks_find_steps(const lks_slab *slab, lks_findings *findings)
{
    for (size_t plane = 0; plane < slab->plane_count && slab->axes[0].length > 1; plane++)
        if (lks_is_scanned(slab, lks_plane_origin(slab, plane)))
            search_plane(slab, lks_plane_origin(slab, plane), findings);
}
