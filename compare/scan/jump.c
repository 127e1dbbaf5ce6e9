#include "compare/scan/jump.h"

#include "compare/scan/evidence.h"

static const double GOOD_ENOUGH = 0.03; /* a relative error that needs no costlier fit */

static void prefer(lks_estimate *best, double value, double error)
{
    if (error < best->error)
        *best = (lks_estimate){value, error};
}

/* The error is the first term left out, and some of those taken, lest it vanish by chance. */
static lks_estimate by_polynomial(double a, double b, double c, double d)
{
    const double size = a == 0.0 ? 1.0 : fabs(a);
    const double slope = a - b, bend = slope - (b - c), twist = bend - (b - 2.0 * c + d);
    lks_estimate best = {a, HUGE_VAL};
    prefer(&best, a, fabs(slope) + lks_least(0.25 * fabs(bend), 0.05 * size));
    prefer(&best, a + slope, fabs(bend) + 0.03 * fabs(slope));
    prefer(&best, a + slope + bend, fabs(twist) + 0.25 * fabs(bend) + 0.02 * fabs(slope));
    return best;
}

static bool is_straighter(lks_estimate fit, double slope, double *crookedness)
{
    const bool straighter = fit.error < *crookedness * fabs(slope);
    *crookedness = straighter ? fit.error / fabs(slope) : *crookedness;
    return straighter;
}

/* The law is the one under which the values are straightest. The one with the least error would
 * often be the exponential, since it never comes near zero. */
lks_estimate lks_extrapolate(const double v[LKS_RAY])
{
    lks_estimate fit = by_polynomial(v[0], v[1], v[2], v[3]);
    lks_estimate best = {fit.value, fit.error / fabs(fit.value)};
    if (best.error < GOOD_ENOUGH)
        return best;
    const double b = v[1] / v[0], c = v[2] / v[0], d = v[3] / v[0];
    if (!(b > 0.0 && c > 0.0))
        return best;
    double crookedness = fit.error / fabs(v[0] - v[1]);
    const double log_b = log(b);
    fit = by_polynomial(0.0, log_b, log(c), d > 0.0 ? log(d) : (double)NAN);
    if (is_straighter(fit, log_b, &crookedness))
        best = (lks_estimate){v[0] * exp(fit.value), fit.error};
    /* From the terminator a field rises as a power of the distance. */
    if (!(b > 1.0 && c > b && d > c))
        return best;
    fit = by_polynomial(1.0, sqrt(b), sqrt(c), sqrt(d));
    if (is_straighter(fit, sqrt(b) - 1.0, &crookedness))
        best =
            (lks_estimate){v[0] * fit.value * fabs(fit.value), 2.0 * fit.error / fabs(fit.value)};
    fit = by_polynomial(1.0, b * b, c * c, d * d);
    if (is_straighter(fit, b * b - 1.0, &crookedness))
        best =
            (lks_estimate){v[0] * fit.value / sqrt(fabs(fit.value)), fit.error / fabs(fit.value)};
    return best;
}

enum { FROM_OUTSIDE, FROM_INSIDE, BY_SLOPE, BY_CELL, MEASURES };

static void set_measure(lks_jump *jump, size_t which, double value, double error)
{
    const bool valid = isfinite(value) && error < 1.0;
    jump->values[which] = valid ? (float)value : 0.0F;
    jump->errors[which] = valid ? (float)error : HUGE_VALF;
}

static double log_ratio(double a, double b)
{
    return a / b > 0.0 ? log(a / b) : (double)NAN;
}

/* A cell from the three on either side, of which `in` starts with the cell itself. */
static lks_estimate between(const double in[4], const double out[3])
{
    const double sums[] = {in[1] + out[0], in[2] + out[1], in[3] + out[2]};
    return (lks_estimate){(15.0 * sums[0] - 6.0 * sums[1] + sums[2]) / 20.0,
                          fabs(5.0 * (in[1] - out[0]) - 4.0 * (in[2] - out[1]) + in[3] - out[2]) /
                                  6.0 +
                              fabs(5.0 * sums[0] - 8.0 * sums[1] + 3.0 * sums[2]) / 30.0 +
                              0.03 * fabs(sums[1] - sums[0])};
}

/* In a steep field it is much safer to interpolate than to extrapolate. The errors are differences
 * that vanish for a smooth field. */
static void add_interpolations(lks_jump *jump, const double *inner, const double *outer)
{
    double in[4], out[3]; /* logarithms, over the outer cell */
    for (size_t i = 0; i < 4; i++)
        in[i] = log_ratio(inner[i], outer[0]);
    out[0] = 0.0, out[1] = log_ratio(outer[1], outer[0]), out[2] = log_ratio(outer[2], outer[0]);

    /* The slope across the face, from the two on either side. */
    const double far_out = out[1] - out[2], near_out = -out[1];
    const double near_in = in[1] - in[0], far_in = in[2] - in[1];
    set_measure(jump, BY_SLOPE, in[0] - (4.0 * (near_out + near_in) - far_out - far_in) / 6.0,
                fabs(2.0 * (near_in - near_out) - (far_in - far_out)) / 3.0 +
                    fabs(far_in + far_out - near_in - near_out) / 6.0 +
                    0.05 * fabs(near_in - near_out));

    /* A run is often only one row thick. Near a change of sign its logarithms say nothing. */
    const lks_estimate in_logs = between(in, out), as_is = between(inner, outer);
    const double error = as_is.error / fabs(as_is.value);
    if (in_logs.error < error)
        set_measure(jump, BY_CELL, in[0] - in_logs.value, in_logs.error);
    else
        set_measure(jump, BY_CELL, log_ratio(inner[0], as_is.value), error);
}

/* The slope away from the face, and how far the ray bends. Where the plane ends, a floor may
 * begin. */
static lks_estimate slope_of(const double *ray)
{
    const double slope = ray[1] - ray[0];
    return isnan(ray[2]) ? (lks_estimate){0.0, 0.8 * fabs(ray[0])}
                         : (lks_estimate){slope, fabs(ray[2] - ray[1] - slope)};
}

static double misfit_of_kink(const double *inner, const double *outer)
{
    const lks_estimate back = slope_of(outer), on = slope_of(inner);
    const double excess = lks_most(lks_excess(-back.value, inner[0] - outer[0], on.value), 0.0);
    return (2.0 * excess + back.error + on.error + 0.1 * fabs(on.value + back.value)) /
           (fabs(inner[0]) + fabs(outer[0]));
}

lks_jump lks_measure_jump(const double inner[LKS_RAY], const double outer[LKS_RAY])
{
    lks_jump jump = {.errors = {[BY_SLOPE] = HUGE_VALF, [BY_CELL] = HUGE_VALF},
                     .kink = (float)lks_least(misfit_of_kink(inner, outer), 1e3),
                     .blind = isnan(inner[1])};
    const lks_estimate inward = lks_extrapolate(outer), outward = lks_extrapolate(inner);
    set_measure(&jump, FROM_OUTSIDE, log_ratio(inner[0], inward.value), inward.error);
    set_measure(&jump, FROM_INSIDE, log_ratio(outward.value, outer[0]), outward.error);
    if (!(inward.error < GOOD_ENOUGH || outward.error < GOOD_ENOUGH))
        add_interpolations(&jump, inner, outer);
    jump.smooth = lks_misfit(&jump, 0.0).error;
    return jump;
}

lks_estimate lks_misfit(const lks_jump *jump, double wanted)
{
    lks_estimate best = {wanted, HUGE_VAL};
    for (size_t i = 0; i < MEASURES; i++) {
        const double value = (double)jump->values[i];
        prefer(&best, value, (double)jump->errors[i] + fabs(value - wanted));
    }
    return best;
}

double lks_misfit_from_both_sides(const lks_jump *jump, double wanted)
{
    double worst = 0.0;
    for (size_t i = FROM_OUTSIDE; i <= FROM_INSIDE; i++)
        worst = lks_most(worst, (double)jump->errors[i] + fabs((double)jump->values[i] - wanted));
    return worst;
}

lks_estimate lks_surest(const lks_jump *jump)
{
    lks_estimate best = {(double)NAN, HUGE_VAL};
    for (size_t i = 0; i < MEASURES; i++)
        prefer(&best, (double)jump->values[i], (double)jump->errors[i]);
    return best;
}
