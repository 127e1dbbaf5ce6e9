/* No bug may read or write out of bounds. Each takes effect with either generator and variant.
 * Those named float-* do nothing in single precision, where rounding to a float is no bug. */
#include "tolerances/planted.h"

#include "core/error.h"

#define ALPHA "overlap[(lks_u64)column * (levels - 1) + l - (l > 0)]"
#define CLOUD "const medium cloud = {found->od[lane], found->ssa[lane], found->asymmetry[lane]};"
#define BLEND "(1 - cover) * clear + cover * all"
#define SUM "for (lks_u32 g = 0; g < (gpoints); g++)"
#define BEAM_PATH "quotient(m.od, STRICT ? mu : real_max(mu, LEAST_NORMAL))"
#define BOUNCES "* s.of->bounces[k][lane];"
#define REFLECTED "s.of->layer[k].reflectance[lane] * s.of->albedo[k + 1][lane]"

static const lks_change bugs[] = {
    BUG("cover", "overlap-off-by-one", "a pair of layers takes the overlap of the pair above",
        ALPHA, "overlap[(lks_u64)column * (levels - 1) + l - (l > 0) - (l > 1)]"),
    BUG("cover", "early-overcast", "a fraction over 0.9 counts as overcast",
        "above < MCICA_OVERCAST", "above < 0.9"),
    BUG("cover", "float-cover", "the joint cover of two layers passes through a float",
        "return joint > 1.0 ? 1.0 : joint;",
        "return joint > 1.0 ? 1.0 : SINGLE ? joint : (float)joint;"),
    BUG("generator", "subblock-keys", "random numbers are keyed on the index inside a sub-block",
        "keyed = setup->first_column + column;", "keyed = column;"),
    BUG("generator", "product-overflow", "the generator's products overflow 32 bits",
        "return (lks_u64)a * b;", "return (lks_u64)(a * b);"),
    BUG("generator", "rank-overlap", "ranks are correlated by the overlap, not by its square",
        "uniform_of(words.keep, counter) < cloud.keep",
        "uniform_of(words.keep, counter) < sqrt(cloud.keep)"),
    BUG("generator", "reused-draw", "one draw decides both filling and keeping the rank",
        "joined & (uniform_of(words.keep, counter)", "joined & (uniform_of(words.fill, counter)"),
    BUG("generator", "unscaled-trigger", "the cloud top is drawn without the total cover",
        "uniform_of(words.top, counter) * whole.cover", "uniform_of(words.top, counter)"),
    BUG("scaling", "table-width", "the rank is scaled by the table's nodes, not its intervals",
        "(double)rank * (double)(width - 1)", "(double)rank * (double)width"),
    BUG("scaling", "nearest-row", "the table's rows are not interpolated", "x.weight), y.weight);",
        "x.weight), y.weight < 0.5 ? 0.0 : 1.0);"),
    BUG("scaling", "float-weight", "the weights of the table's nodes are floats",
        "held - (double)node}", "SINGLE ? held - (double)node : (float)(held - (double)node)}"),
    BUG("merge", "delta-scaled-twice", "the cloud is delta-scaled a second time", CLOUD,
        "const real g = found->asymmetry[lane], f = g * g, kept = 1 - found->ssa[lane] * f; "
        "const medium cloud = {found->od[lane] * kept, found->ssa[lane] * (1 - f) / kept, g / (1 + "
        "g)};"),
    BUG("merge", "shared-scratch", "columns share the scratch list of their clouds' rows",
        "layer.row, &found",
        "nth < clouds->summary[0].cloudy ? clouds->list[cloud_index(setup, 0, nth)].row : "
        "layer.row, &found"),
    BUG("merge", "undiluted-asymmetry", "Rayleigh scattering does not dilute the asymmetry",
        "cloud.asymmetry * by_cloud / by_both", "(by_cloud > 0 ? cloud.asymmetry : 0)"),
    BUG("layer_lw", "diffusivity", "the clear sky's diffusivity is 5/3, not 1.66",
        "slant = REAL(MCICA_DIFFUSIVITY) * od;", "slant = REAL(5.0 / 3.0) * od;"),
    BUG("layer_lw", "float-diffusivity", "a cloud's half diffusivity is a float literal",
        "REAL(0.5 * MCICA_DIFFUSIVITY)", "0.83f"),
    BUG("layer_lw", "thin-layer-top", "a thin clear layer emits at the temperature of its top",
        "slant * (planck_top + planck_bottom) * REAL(0.5)", "slant * planck_top"),
    BUG("layer_lw", "source-sign", "the reflected term of a cloud's emission has the wrong slope",
        "r * (planck_top - slope) - t", "r * (planck_top + slope) - t"),
    BUG("layer_sw", "gamma3-cosine", "the backscatter of the beam ignores the sun's angle",
        "REAL(0.75) * mu * m.asymmetry", "REAL(0.75) * REAL(0.5) * m.asymmetry"),
    BUG("layer_sw", "exponent-floor", "the floor under the exponent's square is 0.001",
        "const real k = exponent_of(gamma1, gamma2); const real e =",
        "const real k = real_max(exponent_of(gamma1, gamma2), REAL(0.0316)); const real e ="),
    BUG("layer_sw", "float-root", "the two-stream exponent comes from a root in single precision",
        "const real k = exponent_of(gamma1, gamma2); const real e =",
        "const real k = (float)exponent_of(gamma1, gamma2); const real e ="),
    BUG("layer_sw", "low-sun-clamp", "the beam's cosine is held above 0.25", BEAM_PATH,
        "quotient(m.od, real_max(mu, REAL(0.25)))"),
    BUG("adding", "cosine-twice", "the incoming beam is multiplied by the sun's cosine twice",
        "w->gas.mu[lane] * incoming[", "w->gas.mu[lane] * w->gas.mu[lane] * incoming["),
    BUG("adding", "diffuse-albedo", "the surface reflects the beam with its diffuse albedo",
        "= surface_source[point];", "= (sunlit ? surface_diffuse : surface_source)[point];"),
    BUG("adding", "one-reflection", "the sum over reflections stops after the second", BOUNCES,
        "* (1 + " REFLECTED " * (1 + " REFLECTED "));"),
    BUG("blend", "no-blend", "the clear sky is not blended in", BLEND, "all"),
    BUG("blend", "stale-night", "a dark column keeps the upward flux that the buffer held",
        "if (slot < setup->solved) {",
        "if (slot >= setup->solved) sums.of[MCICA_UP][MCICA_CLEAR_SKY] = "
        "fluxes[((lks_u64)MCICA_CLEAR_SKY * setup->pitch + column) * rows + h]; else {"),
    BUG("blend", "last-gpoint", "the last g-point is left out of the sums", SUM,
        "for (lks_u32 g = 0; g + 1 < (gpoints); g++)"),
};

static const lks_change harmless[] = {
    EDIT("sum-order", "g-points are summed from the last to the first", SUM,
         "for (lks_u32 g = (gpoints); g-- > 0;)"),
    EDIT("blend-form", "the blend adds a share of the cloud's effect", BLEND,
         "clear - cover * clear + cover * all"),
    EDIT("adding-quotient", "the downward flux is divided, not multiplied by a reciprocal", BOUNCES,
         "/ (1 - " REFLECTED ");"),
    EDIT("beam-reciprocal", "the beam's path is multiplied by the reciprocal cosine", BEAM_PATH,
         "m.od * (1 / mu)"),
};

const lks_catalogue lks_mcica_catalogue = {.kernel = "mcica",
                                           .bugs = bugs,
                                           .bug_count = LKS_COUNT(bugs),
                                           .harmless = harmless,
                                           .harmless_count = LKS_COUNT(harmless)};
