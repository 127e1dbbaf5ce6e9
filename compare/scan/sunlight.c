#include "compare/scan/sunlight.h"

#include "compare/scan/normal.h"
#include "core/sizes.h"

enum {
    LENGTH = 5,
    MOST_PARALLELS = 48,
    MOST_STRIPS = 4 * MOST_PARALLELS,
    FEWEST_STRIPS = 24,
    ROUNDS = 40
};

static const double SMOOTH = 0.003, HOPELESS = 0.3; /* misfits */
/* The search for a power ends near 4 if the day fades faster than by any. */
static const double STEEPEST = 3.5;
static const double FOURTH_DIFFERENCE[LENGTH] = {1.0, -4.0, 6.0, -4.0, 1.0};

/* Cells along a parallel, away from the terminator. */
typedef struct {
    size_t parallel;
    bool outermost;
    double logarithms[LENGTH];                 /* of the values over the last */
    double noonward[LENGTH], eastward[LENGTH]; /* the cosine and sine of the hour angle */
} strip;

typedef struct {
    strip items[MOST_STRIPS];
    size_t count;
    bool night; /* they lie on its side */
} strips;

static void add_strip(const lks_slab *slab, const lks_sphere *map, double noon, size_t parallel,
                      size_t start, size_t sense, strips *out)
{
    const size_t width = map->period;
    const double last =
        slab->values[lks_cell_on(map, parallel, (start + (LENGTH - 1) * sense) % width)];
    strip *own = &out->items[out->count];
    own->parallel = parallel;
    own->outermost =
        lks_is_dark(slab, map, parallel, (start + width - sense) % width) != out->night;
    for (size_t k = 0; k < LENGTH; k++) {
        const size_t meridian = (start + k * sense) % width;
        const double hour = (double)meridian * lks_spacing_of(map) - noon;
        own->logarithms[k] = log(slab->values[lks_cell_on(map, parallel, meridian)] / last);
        own->noonward[k] = cos(hour);
        own->eastward[k] = sin(hour);
        if (!isfinite(own->logarithms[k]) ||
            lks_is_dark(slab, map, parallel, meridian) != out->night)
            return;
    }
    out->count++;
}

/* Two from each dawn and each dusk, a cell apart. */
static void read_strips(const lks_slab *slab, const lks_sphere *map, double noon, bool night,
                        strips *out)
{
    const size_t width = map->period;
    out->count = 0;
    out->night = night;
    for (size_t p = 0; p < map->parallels.length; p += map->parallels.length / MOST_PARALLELS + 1)
        for (size_t m = 0; m < width && out->count + 2 <= MOST_STRIPS; m++) {
            const bool dark = lks_is_dark(slab, map, p, m);
            if (dark == lks_is_dark(slab, map, p, (m + 1) % width))
                continue;
            const size_t sense = dark != night ? 1 : width - 1, start = m + (dark != night);
            add_strip(slab, map, noon, p, start, sense, out);
            add_strip(slab, map, noon, p, start + sense, sense, out);
        }
}

/* The sun's height over the value's root is smooth, and linear in the unknowns. */
static lks_equation equation_of(const lks_sphere *map, const strip *own, lks_circle guess,
                                double power)
{
    const double latitude = lks_latitude_of(map, own->parallel);
    const double radius = cos(latitude), north = sin(latitude);
    const double rise = guess.tilt * north - guess.horizon;
    const double unit = power / (radius * own->noonward[LENGTH - 1] + rise);
    lks_equation sum = {0};
    for (size_t k = 0; k < LENGTH; k++) {
        if (power == 0.0) {
            sum.constant += FOURTH_DIFFERENCE[k] * own->logarithms[k];
            continue;
        }
        const double weight = FOURTH_DIFFERENCE[k] * unit * exp(-own->logarithms[k] / power);
        sum.constant += weight * (radius * own->noonward[k] + rise);
        sum.slopes[LKS_NOON] += weight * radius * own->eastward[k];
        sum.slopes[LKS_TILT] += weight * north;
        sum.slopes[LKS_HORIZON] -= weight;
    }
    return sum;
}

/* One round of reweighted least squares for Cauchy's errors, under which the strips that a flaw
 * spoils count for nothing. Returns the next `spread`, their squared scale. */
static double refine(const lks_equation *equations, size_t count, double spread, double *shift)
{
    lks_normal_equations normal = {0};
    double sum = 0.0;
    for (const lks_equation *own = equations; own < equations + count; own++) {
        const double error = lks_error_of(own, shift), weight = spread / (spread + error * error);
        sum += weight * error * error;
        lks_add_equation(&normal, own, error, weight);
    }
    lks_improve(normal, 1.0, shift);
    /* The likeliest scale has 2 here. Less lets over half of the strips be spoilt. */
    return 1.7 * sum / (double)count + 1e-12;
}

/* A terminator through the last cells of the strips would leave no error either. */
static bool lights_most(const lks_sphere *map, const strips *in, lks_circle guess,
                        const double *shift)
{
    size_t unlit = 0;
    for (const strip *own = in->items; own < in->items + in->count; own++) {
        const double latitude = lks_latitude_of(map, own->parallel);
        unlit += cos(latitude) * (own->noonward[1] + shift[LKS_NOON] * own->eastward[1]) +
                     (guess.tilt + shift[LKS_TILT]) * sin(latitude) <=
                 guess.horizon + shift[LKS_HORIZON];
    }
    return 8 * unlit < in->count;
}

/* A flaw in the faintest cells could pull the terminator to itself, so they join in last. */
static lks_sunlight fit_power(const lks_sphere *map, const strips *in, lks_circle guess,
                              double power)
{
    lks_equation equations[MOST_STRIPS];
    double shift[LKS_UNKNOWNS] = {0}, spread = 0.01;
    for (size_t stage = 0, count = 0; stage < 2; stage++) {
        for (const strip *own = in->items; own < in->items + in->count; own++)
            if (own->outermost == stage)
                equations[count++] = equation_of(map, own, guess, power);
        double before = HUGE_VAL;
        for (size_t round = 0; round < ROUNDS && fabs(before / spread - 1.0) > 0.03; round++) {
            before = spread;
            spread = refine(equations, count, spread, shift);
        }
    }
    if (!isfinite(spread) || (power > 0.0 && !lights_most(map, in, guess, shift)))
        spread = HUGE_VAL;
    const double length = hypot(1.0, shift[LKS_NOON]);
    return (lks_sunlight){*map,
                          {guess.noon + atan(shift[LKS_NOON]),
                           (guess.tilt + shift[LKS_TILT]) / length,
                           (guess.horizon + shift[LKS_HORIZON]) / length},
                          power,
                          sqrt(spread),
                          spread < SMOOTH * SMOOTH && power < STEEPEST};
}

static void prefer(lks_sunlight *best, lks_sunlight other)
{
    if (other.misfit < best->misfit)
        *best = other;
}

static double height_at_noon(lks_circle sun, double latitude)
{
    return cos(latitude) + sun.tilt * sin(latitude) - sun.horizon;
}

/* How far the field over the sunlight is from smooth at noon, near the smoother of the poles. Near
 * an equinox only this tells the latitudes. */
static double roughness_at_poles(const lks_slab *slab, const lks_sunlight *light)
{
    const lks_sphere *map = &light->map;
    const size_t noon = (size_t)lround((light->circle.noon + 2.0 * M_PI) / lks_spacing_of(map));
    double least = 0.3; /* more is a flaw, or the night */
    for (size_t pole = 0; pole < 2; pole++) {
        double sum = 0.0;
        for (size_t k = 0; k < LENGTH; k++) {
            const size_t p = pole ? map->parallels.length - 2 - k : 1 + k;
            const double value = slab->values[lks_cell_on(map, p, noon % map->period)];
            const double height = height_at_noon(light->circle, lks_latitude_of(map, p));
            sum += FOURTH_DIFFERENCE[k] * (log(fabs(value)) - light->power * log(height));
        }
        least = fmin(least, fabs(sum));
    }
    return least;
}

/* Powers from a third to nearly 3 in steps of a root of 2, and then ever finer round the best. */
static lks_sunlight fit_fading(const lks_sphere *map, const strips *in, lks_circle guess)
{
    lks_sunlight best = {.power = 1.0, .misfit = HUGE_VAL};
    for (int steps = -3; steps <= 3; steps++)
        prefer(&best, fit_power(map, in, guess, exp2(0.5 * steps)));
    for (int halvings = 2; halvings < 6 && best.misfit < HOPELESS; halvings++) {
        const double power = best.power, step = exp2(ldexp(1.0, -halvings));
        prefer(&best, fit_power(map, in, guess, power * step));
        prefer(&best, fit_power(map, in, guess, power / step));
    }
    return best;
}

lks_sunlight lks_fit_sunlight(const lks_slab *slab, lks_sphere map, lks_circle guess)
{
    strips in;
    read_strips(slab, &map, guess.noon, false, &in);
    lks_sunlight best = {.misfit = HUGE_VAL};
    if (in.count < FEWEST_STRIPS)
        return best;
    const lks_sunlight abrupt = fit_power(&map, &in, guess, 0.0);
    double least = HUGE_VAL;
    for (map.latitudes = LKS_CENTRED; map.latitudes < LKS_GLOBAL_GRIDS; map.latitudes++) {
        if (!lks_may_have_latitudes(slab, &map))
            continue;
        const lks_sunlight own = fit_fading(&map, &in, guess);
        const double cost = own.misfit + (own.fits ? 0.1 * roughness_at_poles(slab, &own) : 1.0);
        best = cost < least ? own : best;
        least = fmin(cost, least);
    }
    prefer(&best, abrupt);
    return best;
}

bool lks_has_no_twilight(const lks_slab *slab, const lks_sunlight *light, bool night)
{
    strips in;
    read_strips(slab, &light->map, light->circle.noon, night, &in);
    size_t spoilt = 0, level = 0;
    for (const strip *own = in.items; own < in.items + in.count; own++) {
        const lks_equation left =
            equation_of(&light->map, own, light->circle, night ? 0.0 : light->power);
        spoilt += !(fabs(left.constant) < 10.0 * SMOOTH);
        level += left.constant == 0.0;
    }
    return 6 * spoilt < in.count || 3 * level > 2 * in.count;
}

double lks_twilight_of(const lks_sunlight *light)
{
    return 2.0 * light->misfit * lks_spacing_of(&light->map) + 1e-5;
}

void lks_divide_sunlight(const lks_slab *slab, const lks_sunlight *light, bool night, double *out)
{
    const lks_sphere *map = &light->map;
    const lks_circle sun = light->circle;
    const double twilight = lks_twilight_of(light);
    for (size_t p = 0; p < map->parallels.length; p++) {
        const double latitude = lks_latitude_of(map, p), radius = cos(latitude);
        const double rise = sun.tilt * sin(latitude) - sun.horizon;
        for (size_t m = 0; m < map->meridians.length; m++) {
            const size_t cell = lks_cell_on(map, p, m);
            if (lks_is_dark(slab, map, p, m) != night)
                continue;
            const double height = radius * cos((double)m * lks_spacing_of(map) - sun.noon) + rise;
            if (light->power == 0.0 || (night && height < -twilight))
                out[cell] = slab->values[cell];
            else if (!night && height > twilight)
                out[cell] = slab->values[cell] / pow(height, light->power);
        }
    }
}
