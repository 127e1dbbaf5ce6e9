#include "compare/scan/relief.h"

#include "compare/scan/night.h"
#include "core/sizes.h"

/* Roughness is a fifth difference across a face, and at a corner a second one along both axes,
 * which no straight edge has. */
enum { REACH = 5, SQUARE = 4 };

static const double SMOOTH_ENOUGH = 0.02; /* as a share of what the factor adds */

static const double MARGIN =
    0.7; /* of relief, for a factor that nature makes often, or for want of votes */
static const double OF_A_BLOT = 0.3; /* more, since the corners of a plume can pass for a box's */
static const double IN_SUNLIGHT =
    1.0; /* relief that a field with a night of zeros does not reach */

typedef struct {
    double values[2], logarithms[2]; /* before and after the repair */
    bool own;
} sample;

/* A difference is the sum of the samples at these offsets times the weights. */
typedef struct {
    size_t count, offsets[9];
    double weights[9], total /* of their magnitudes */;
} stencil;

static const stencil ACROSS = {6, {0, 1, 2, 3, 4, 5}, {1, -5, 10, -10, 5, -1}, 32};
static const stencil MIXED = {9, {0, 1, 2, 4, 5, 6, 8, 9, 10}, {1, -2, 1, -2, 4, -2, 1, -2, 1}, 16};

typedef struct {
    const lks_slab *slab;
    const lks_suspect *suspect;
    double factor;
    lks_relief relief;
} survey;

/* From a site on, or with none what lies beyond the plane. */
static void read_ray(const survey *in, const lks_site *start, size_t way, sample *out,
                     ptrdiff_t pitch, size_t count)
{
    lks_site site = start ? *start : (lks_site){0};
    bool within = start != NULL;
    for (size_t i = 0; i < count; i++) {
        const double value = within && !(in->slab->marks[site.cell] & LKS_CLAIMED)
                                 ? in->slab->values[site.cell]
                                 : (double)NAN,
                     logarithm = log(fabs(value));
        const bool own = within && lks_holds(in->slab, in->suspect, site);
        out[(ptrdiff_t)i * pitch] =
            (sample){{value, own ? value / in->factor : value},
                     {logarithm, own ? logarithm - in->suspect->idea.jump : logarithm},
                     own};
        within = within && lks_step_round(in->slab, &site, way);
    }
}

/* `reach` samples on either side of the face from a site, or NULL. */
static void read_line(const survey *in, const lks_site *inner, size_t way, sample *line,
                      size_t reach)
{
    lks_site outer = inner ? *inner : (lks_site){0};
    const bool goes_on = inner && lks_step_round(in->slab, &outer, way);
    read_ray(in, inner, way ^ 1, &line[reach - 1], -1, reach);
    read_ray(in, goes_on ? &outer : NULL, way, &line[reach], 1, reach);
}

/* Of the values or of their logarithms, whichever are smoother. */
static double roughness(const stencil *form, const sample *samples, bool repaired)
{
    double plain = 0.0, size = 0.0, logarithms = 0.0;
    bool one_sign = true;
    for (size_t i = 0; i < form->count; i++) {
        const sample *at = &samples[form->offsets[i]];
        plain += form->weights[i] * at->values[repaired];
        size += fabs(form->weights[i] * at->values[repaired]);
        logarithms += form->weights[i] * at->logarithms[repaired];
        one_sign &= (at->values[0] > 0.0) == (samples->values[0] > 0.0);
    }
    return lks_least(one_sign ? fabs(logarithms) : HUGE_VAL, form->total * fabs(plain) / size);
}

static void add_relief(survey *in, const stencil *form, const sample *samples)
{
    double step = 0.0;
    for (size_t i = 0; i < form->count; i++)
        step += samples[form->offsets[i]].own ? form->weights[i] : 0.0;
    const double least = SMOOTH_ENOUGH * fabs(step * in->suspect->idea.jump);
    const double own = least > 0.0 ? log((roughness(form, samples, false) + least) /
                                         (roughness(form, samples, true) + least))
                                   : (double)NAN;
    if (isfinite(own)) {
        in->relief.sum += own;
        in->relief.count++;
    }
}

static void add_face(survey *in, lks_site inner, size_t way)
{
    sample line[2 * REACH];
    read_line(in, &inner, way, line, REACH);
    for (size_t i = 0; i < REACH; i++)
        add_relief(in, &ACROSS, &line[i]);
}

/* The corners, if any, that a face at the end of a row has with the rows beside it. */
static void add_corners(survey *in, lks_site inner, size_t way)
{
    for (size_t aside = 0; aside < 2; aside++) {
        lks_site back = inner, next = inner;
        if (!lks_step(in->slab, &next, aside))
            continue;
        lks_site far = next, beyond = next;
        lks_step_round(in->slab, &beyond, way);
        if (lks_holds(in->slab, in->suspect, next) && !lks_holds(in->slab, in->suspect, beyond))
            continue;
        const lks_site *rows[SQUARE] = {lks_step(in->slab, &back, aside ^ 1) ? &back : NULL, &inner,
                                        &next, lks_step(in->slab, &far, aside) ? &far : NULL};
        sample square[SQUARE * SQUARE];
        for (size_t row = 0; row < SQUARE; row++)
            read_line(in, rows[row], way, &square[row * SQUARE], SQUARE / 2);
        for (size_t i = 0; i < 4; i++)
            add_relief(in, &MIXED, &square[i / 2 * SQUARE + i % 2]);
    }
}

static lks_relief survey_sides(const lks_slab *slab, const lks_suspect *suspect, size_t first_way,
                               void (*add)(survey *, lks_site, size_t))
{
    survey in = {.slab = slab, .suspect = suspect, .factor = exp(suspect->idea.jump)};
    const lks_outline size = lks_size_of(slab, suspect);
    for (lks_face face = {.way = first_way}; lks_next_face(slab, suspect, &size, &face);)
        if (!face.at_edge)
            add(&in, face.inner, face.way);
    return in.relief;
}

lks_relief lks_relief_of_faces(const lks_slab *slab, const lks_suspect *suspect)
{
    return survey_sides(slab, suspect, 0, add_face);
}

lks_relief lks_relief_of_corners(const lks_slab *slab, const lks_suspect *suspect)
{
    return survey_sides(slab, suspect, 2, add_corners);
}

double lks_faces_mended(lks_relief faces, lks_relief corners)
{
    return (faces.sum / REACH + corners.sum / SQUARE) / 3.0; /* a face gives about 3 */
}

/* A little above the most that clean chemistry was seen to reach, in a plane where under 2.5% of
 * the cells leap and in one where 18% do. The fewer its sides, the better nature draws a shape. */
static double natural_relief(const lks_slab *slab, const lks_suspect *suspect,
                             const lks_outline *outline, bool cornered)
{
    enum { FOUR_SIDES, THREE_SIDES, TWO_SIDES, BAND, CAP };
    static const double reliefs[][2] = {{0.4, 1.4}, {0.9, 1.9}, {1.5, 1.9}, {1.3, 2.6}, {2.3, 3.2}};
    const double *range =
        reliefs[cornered               ? lks_smaller(LKS_WAYS - lks_sides_of(outline), TWO_SIDES)
                : lks_is_band(outline) ? BAND
                                       : CAP];
    const lks_census *census = lks_take_census(slab, suspect->seed);
    const double clutter = log((double)census->leaping / (double)census->valid / 0.025) / 2.0;
    const double size = fabs(suspect->idea.jump);
    /* False leads are mostly open shapes, or runs that fade out at one end. */
    const bool fades = suspect->is_run && (outline->told[2] == 0 || outline->told[3] == 0);
    const double doubt = suspect->doubt * (lks_sides_of(outline) < LKS_WAYS ? 1.0
                                           : fades                          ? 1.5
                                                                            : 0.5);
    return range[0] + lks_least(lks_most(clutter, 0.0), 1.0) * (range[1] - range[0]) +
           (size < LKS_RARE_LOG_FACTOR || size > LKS_STEEPEST_LOG_FACTOR ? MARGIN : 0.0) +
           (!suspect->is_run && cornered ? OF_A_BLOT : 0.0) + doubt;
}

static bool has_an_exact_flank(const lks_outline *outline, size_t least)
{
    bool exact = false;
    for (size_t way = 0; way < 2; way++)
        exact |= outline->exact[way] >= lks_larger(least, lks_faces_in(outline->votes[way]));
    return exact;
}

/* Night or a natural step along a run is as rough after the repair, so exact faces make up for some
 * relief. At a pole or among false leads the ends must be certain, since dawn and dusk are two
 * ends of one factor. */
static bool needs_less_relief(const lks_suspect *suspect, const lks_outline *outline, double faces)
{
    const size_t *exact = outline->exact, *certain = outline->certain;
    if (lks_is_one_long_step(outline) ||
        4 * lks_exact_faces_of(outline) >= 3 * lks_faces_in(outline->all) ||
        (has_an_exact_flank(outline, 2 * LKS_LEAST_RUN) && certain[2] + certain[3] > 0))
        return true;
    /* A natural edge that shifts by a row has two ends as well, and the repair only moves it. */
    if (faces < 0.45 && outline->depth == 1 && lks_sides_of(outline) == LKS_WAYS)
        return false;
    if (lks_sides_of(outline) < LKS_WAYS || suspect->doubt > 0.0)
        return lks_has_exact_ends(outline) && certain[2] > 0 && certain[3] > 0;
    return lks_has_exact_ends(outline) ||
           (has_an_exact_flank(outline, LKS_LEAST_RUN) && exact[2] + exact[3] > 0);
}

/* Noise stays after a repair, but it does not keep every face from telling. */
static bool is_one_step_in_noise(const lks_outline *outline)
{
    const size_t faces = lks_faces_in(outline->all);
    return lks_is_one_long_step(outline) && outline->all[LKS_FOR] == faces &&
           10 * outline->telling >= 9 * faces;
}

/* A source draws small or rounded rectangles, and belts whose ends the repair does not mend. */
static bool may_be_a_plume(const lks_suspect *suspect, const lks_outline *outline, double corners)
{
    return suspect->is_run ? corners < 0.0 && outline->all[LKS_UNSURE] >= LKS_LEAST_RUN / 2
                           : outline->cells < LKS_LEAST_RUN || outline->all[LKS_AGAINST] >= 2;
}

/* The night of one row, which fades out, may be nearly as long as a run. */
static bool is_a_short_belt(const lks_outline *outline)
{
    const size_t *west = outline->votes[2], *east = outline->votes[3];
    return outline->rows == 1 && outline->cells < LKS_LEAST_RUN &&
           west[LKS_FOR] + east[LKS_FOR] == 0 && west[LKS_UNSURE] + east[LKS_UNSURE] > 0;
}

/* Only its ends tell a run from a belt that fades out. */
static double least_at_corners(const lks_suspect *suspect, const lks_outline *outline)
{
    return LKS_LEAST_RELIEF +
           (suspect->is_run && outline->told[2] + outline->told[3] == 0 ? MARGIN : 0.0);
}

static bool is_promising(const lks_outline *outline, bool night)
{
    const size_t *all = outline->all;
    return 4 * all[LKS_AGAINST] <= lks_faces_in(all) &&
           (outline->telling > 0 || all[LKS_FOR] >= (night ? 1U : LKS_LEAST_RUN / 2U));
}

static lks_trial repair_at_night(const lks_slab *slab, const lks_suspect *suspect,
                                 const lks_outline *outline)
{
    const double faces = lks_mean_relief(lks_relief_of_faces(slab, suspect));
    const size_t lit = outline->cells - lks_paint(slab, suspect, LKS_ZERO, 0);
    const bool full = lit >= (lks_has_full_size(suspect, outline) ? LKS_LEAST_SIDE : LKS_LEAST_RUN);
    const double size = fabs(suspect->idea.jump);
    const bool likely =
        outline->telling > 0 || (size >= LKS_RARE_LOG_FACTOR && size < LKS_STEEPEST_LOG_FACTOR);
    return (lks_trial){.repair = full && likely && faces >= IN_SUNLIGHT ? LKS_FLAWLESS
                                 : faces < -MARGIN / 2.0                ? LKS_FUTILE
                                                                        : LKS_HELPFUL,
                       .relief = faces};
}

lks_trial lks_try_repair(const lks_slab *slab, const lks_suspect *suspect,
                         const lks_outline *outline, bool borne_out)
{
    const bool night =
        slab->is_one_side || (outline->all[LKS_MUTE] > 0 && lks_has_night(slab, suspect->seed));
    const bool full = lks_has_full_size(suspect, outline);
    if (!borne_out && !(full && is_promising(outline, night)))
        return (lks_trial){.repair = LKS_UNTRIED};
    if (night)
        return repair_at_night(slab, suspect, outline);
    const lks_relief at_corners = lks_relief_of_corners(slab, suspect);
    const double corners = lks_mean_relief(at_corners);
    const bool hopeful = full && !(corners < least_at_corners(suspect, outline)),
               cornered = !isnan(corners);
    if (!borne_out && !hopeful)
        return (lks_trial){.repair = LKS_UNTRIED};
    if (corners < LKS_LEAST_RELIEF && is_a_short_belt(outline))
        return (lks_trial){.repair = LKS_FUTILE};
    const lks_relief at_faces = lks_relief_of_faces(slab, suspect);
    const double faces = lks_mean_relief(at_faces);
    const double relief = cornered ? (2.0 * faces + corners) / 3.0 : faces;
    const double lead = relief - natural_relief(slab, suspect, outline, cornered);
    const bool disputed = !borne_out && outline->all[LKS_AGAINST] > 0;
    const double spare = (cornered || !borne_out ? MARGIN : 0.0) + (disputed ? MARGIN : 0.0);
    const double mended = lks_faces_mended(at_faces, at_corners);
    if (hopeful && faces >= LKS_LEAST_RELIEF && lead >= spare)
        return (lks_trial){LKS_FLAWLESS, faces, mended};
    const double least = is_one_step_in_noise(outline)                ? -2.0 * MARGIN
                         : needs_less_relief(suspect, outline, faces) ? -MARGIN
                         : may_be_a_plume(suspect, outline, corners)  ? MARGIN
                                                                      : 0.0;
    return (lks_trial){lead >= least ? LKS_HELPFUL : LKS_FUTILE, faces, mended};
}
