/* No bug may read or write out of bounds. Each must show in both precisions, and a race is planted
 * as one of its outcomes, so that every run gives the same result. */
#include "tolerances/planted.h"

#include "core/error.h"

#define BROADENING "real_pow(middle / REAL(300), REAL(0.8))"
#define MASS "REAL(1e5) * thickness / REAL(SOLAR_GRAVITY)"
#define SPREAD "spread = covers[own.column * SOLAR_GROUPS + group];"
#define SKY_SUM "up_sum[step][lane] += weight * up[step][lane];"
#define BAND_SUM "sum += REAL(solar_weight[i]) * flux[i];"
#define BAND_LOOP "for (lks_u32 i = 0; i < SOLAR_INTERVALS; i++) sum"

static const lks_change bugs[] = {
    BUG("absorbers", "pascal", "the pressure that broadens water's lines is in Pa, not hPa",
        BROADENING, "real_pow(100 * middle / REAL(300), REAL(0.8))"),
    BUG("absorbers", "edge-pressure", "a layer takes the pressure of its lower edge", BROADENING,
        "real_pow(lower / REAL(300), REAL(0.8))"),
    BUG("absorbers", "ozone-digit", "ozone's 466.7 is 467", "REAL(466.7)", "REAL(467)"),
    BUG("gas", "gas-floor", "the least optical depth of 1e-7 is left out", "water + REAL(1e-7);",
        "water;"),
    BUG("gas", "ozone-above", "a layer takes the ozone of the one above", "AIR_OZONE, level + 1)",
        "AIR_OZONE, level + (level < 0))"),
    BUG("cloud", "gravity", "gravity is 9.81", MASS, "REAL(1e5) * thickness / REAL(9.81)"),
    BUG("cloud", "asymmetry-weights", "the mixture's asymmetry is divided by its whole depth",
        "ice.forward) / scattering;", "ice.forward) / total;"),
    BUG("cloud", "thin-clouds", "clouds under the least depth are kept",
        "total > REAL(SOLAR_LEAST_DEPTH)", "total > 0"),
    BUG("cldscale", "running-cover", "a group's cover is used before its maximum is complete",
        SPREAD,
        "spread = largest(fraction + own.column * setup->levels, setup->group_start[group], "
        "level + 1);"),
    BUG("cldscale", "missing-barrier",
        "without a barrier, each group's first layer reads the cover of the group before", SPREAD,
        "spread = covers[own.column * SOLAR_GROUPS + group - "
        "(group > 0 && level == setup->group_start[group])];"),
    BUG("cldscale", "cover-limit", "the first low layer is scaled with the middle group's cover",
        "level >= setup->group_start[SOLAR_LOW]", "level > setup->group_start[SOLAR_LOW]"),
    BUG("cldscale", "transposed-chi", "the beam's table has its cover and mu axes swapped",
        "centre = chi_beam + entry * SOLAR_MU_NODES + by_sun.node;",
        "centre = chi_beam + (by_sun.node * SOLAR_TAU_NODES + by_depth.node) * SOLAR_MU_NODES + "
        "by_cover.node;"),
    BUG("cldscale", "truncated-node", "a table's node is rounded down, not to the nearest",
        "x + REAL(0.5)", "x"),
    BUG("deledd", "total-transmittance", "the beam's diffuse transmittance includes the beam",
        "SOLAR_BEAM_TRANSMITTANCE, beam.down)",
        "SOLAR_BEAM_TRANSMITTANCE, beam.down + beam.straight)"),
    BUG("deledd", "float-deledd", "the two-stream formulas are evaluated in single precision",
        "typedef double wide;", "typedef float wide;"),
    BUG("deledd", "diffuse-angle", "diffuse light has a cosine of 0.6, not 0.602",
        "direction_of(SOLAR_DIFFUSE_MU)", "direction_of(0.6)"),
    BUG("deledd", "beam-chi", "diffuse light sees the cloud as scaled for the beam",
        "cloud[CLOUD_DIFFUSE_DEPTH][lane]", "cloud[CLOUD_BEAM_DEPTH][lane]"),
    BUG("cldflx", "sky-limit", "in the downward sweep, a group's first layer belongs to the last",
        "leaving = beam * PROPERTY(UNSCATTERED);",
        "leaving = beam * (level_of(slab, step) == "
        "(lks_i32)setup->group_start[SOLAR_LOW - slab.bit / 2] && held->cloudy >> step & 1u ? "
        "stored_layer(column, slab, step, (sky & 2 * slab.bit) != 0)"
        "[SOLAR_UNSCATTERED * SOLAR_INTERVALS + lane] : PROPERTY(UNSCATTERED));"),
    BUG("cldflx", "sky-race", "a race loses the last sky's term in one interval's upward flux",
        SKY_SUM, "if (sky < 7 || column->first_interval + lane != 12) " SKY_SUM),
    BUG("cldflx", "visible-limit", "the last visible interval takes the near-infrared albedos",
        "pair = i < SOLAR_VISIBLE_INTERVALS", "pair = i + 1 < SOLAR_VISIBLE_INTERVALS"),
    BUG("cldflx", "lost-inflow",
        "what the beam loses above the top does not enter as diffuse light",
        "light->diffuse[sky][lane] = scattered;", "light->diffuse[sky][lane] = 0;"),
    BUG("spectrum", "band-race", "a race loses one weak interval's term in the net flux", BAND_SUM,
        "if (i != 23 || out != SOLAR_OUT_NET) " BAND_SUM),
    BUG("spectrum", "one-warp", "the sum stops at 32 intervals, the width of a warp", BAND_LOOP,
        "for (lks_u32 i = 0; i < 32; i++) sum"),
};

static const lks_change harmless[] = {
    EDIT("band-order", "the intervals are summed backwards", BAND_LOOP,
         "for (lks_u32 i = SOLAR_INTERVALS; i-- > 0;) sum"),
    EDIT("sky-order", "after the clear sky, the others are summed backwards",
         "return (sky - bits) & bits;", "return (sky - 1) & bits;"),
    EDIT("reciprocal", "the water path multiplies by the reciprocal of gravity", MASS,
         "REAL(1e5 / SOLAR_GRAVITY) * thickness"),
    EDIT("squared-exp", "exp(-2 k tau) is computed, not squared", "m.e2 = m.e * m.e;",
         "m.e2 = decay(2 * m.k * tau);"),
    EDIT("vendor-exp", "the host too takes the vendor's exp for the two-stream formulas",
         "#define FULL_EXP lks_exp", "#define FULL_EXP MATH(exp)"),
    EDIT("divided-source", "the downward sweep divides, and forms no reciprocal",
         "source * bounces[step]", "source / (1 - PROPERTY(REFLECTANCE) * under[step].diffuse)"),
};

const lks_catalogue lks_solar_catalogue = {
    "solar", bugs, harmless, LKS_COUNT(bugs), LKS_COUNT(harmless), NULL};
