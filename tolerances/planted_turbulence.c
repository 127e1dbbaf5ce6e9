/* No bug may read or write out of bounds, on any grid. */
#include "tolerances/planted.h"

#include "core/error.h"

#define CORNERS "((north_east + north_west) + (south_east + south_west))"
#define LIFT "REAL(TURBULENCE_GRAVITY) * (above.upper_theta - below.lower_theta)"
#define FREQUENCY "quotient(lift, above.lower_theta * level.span)"
#define RI_BOUNDS "REAL(TURBULENCE_LEAST_RI), level.critical_ri"
#define FLOOR_POWER "real_pow(area, REAL(TURBULENCE_FLOOR_EXPONENT))"
#define MEAN_KV "midway(lower, upper)"
#define WEST "midway(here, staggered(t, field, kh - 1, level.heat_ratio))"
#define MIXED "smoothed(t, level, field, c.point, phi)"
#define SMOOTHED "multiply_add(rate, along_x + along_y, own)"
#define SOLVED "multiply_add(pull, above - psi, psi)"
/* A float in double code, and a double in float code, so that the edit changes both. */
#define OTHER_PRECISION "\n#if SINGLE\ntypedef double other;\n#else\ntypedef float other;\n#endif\n"

static const lks_change bugs[] = {
    BUG("strain", "stale-halo", "the western halo is one step old", "(lks_u32)wrapped(t, point)",
        "(lks_u32)(wrapped(t, point) + (t->first_x + point % t->pitch < HALO_BEFORE) * "
        "(t->grid.next - t->grid.now))"),
    BUG("strain", "one-corner", "the shear is that of one corner, not the mean of four", CORNERS,
        "(REAL(4) * north_east)"),
    BUG("strain", "stretching-once", "the stretching terms lack their factor of two",
        "multiply_add(REAL(2), multiply_add(u_x,", "multiply_add(REAL(1), multiply_add(u_x,"),
    BUG("strain", "wrong-face", "the vertical shear of u takes the next cell's face",
        "wind_rise(lower, upper, -1)", "wind_rise(lower, upper, 1)"),
    BUG("strain", "thickness-for-distance", "the shear below a level is divided by its thickness",
        "k > 0 ? REAL(1) / to_below", "k > 0 ? REAL(1) / dz[k]"),
    BUG("bruvais", "other-gravity", "gravity is 9.80665, not the model's 9.8", LIFT,
        "REAL(9.80665) * (above.upper_theta - below.lower_theta)"),
    BUG("bruvais", "wrong-level", "N^2 is divided by theta of the level below", FREQUENCY,
        "quotient(lift, below.lower_theta * level.span)"),
    BUG("bruvais", "ground-span", "the one-sided difference at the ground is taken over two levels",
        "top > 0 ? to_below + to_above", "top > 0 ? (k > 0 ? to_below : to_above) + to_above"),
    BUG("richardson", "short-third", "the critical Richardson number is 0.333", RI_BOUNDS,
        RI_BOUNDS " * REAL(0.999)"),
    BUG("richardson", "integer-critical", "the critical Richardson number is an integer quotient",
        RI_BOUNDS, "REAL(TURBULENCE_LEAST_RI), (real)(lks_i32)level.critical_ri"),
    BUG("richardson", "added-guard", "a guard is added to the shear instead of bounding it",
        "real_max(dv2, REAL(TURBULENCE_LEAST_SHEAR2))", "(dv2 + REAL(1e-7))"),
    BUG("kh", "integer-a-min", "a_min is passed as an integer, as in both published listings",
        "const real a_min = (real)setup->options.a_min;",
        "const lks_i32 a_min = (lks_i32)setup->options.a_min;"),
    BUG("kh", "integer-floor",
        "the floor is kept in an integer, as in the published OpenCL listing",
        "const real least =", "const lks_i64 least ="),
    BUG("kh", "two-thirds", "the floor's exponent is 2/3, not the model's 0.666667", FLOOR_POWER,
        "real_pow(area, REAL(2) / REAL(3))"),
    BUG("kh", "floor-without-density", "the floor is not weighted by the density",
        "level.rho * real_max(level.least_kh, strained)",
        "real_max(level.least_kh, level.rho * strained)"),
    BUG("kh", "metric-as-3d", "a metric of lower rank is indexed by the cell's number",
        "level.rho * real_max(level.least_kh, strained)",
        "t->levels[lesser(k * t->grid.plane + wrapped(t, point), t->grid.nz - 1)].rho * "
        "real_max(level.least_kh, strained)"),
    BUG("kv", "lost-root",
        "the stability factor lacks its square root, as in the published formula", "root(room)",
        "room"),
    BUG("kv", "no-convection", "Hill's term for free convection is left out",
        "root(dv2) + root(real_max(REAL(0), -n2))", "root(dv2)"),
    BUG("kv", "height-of-face", "the mixing length takes the height of the cell's upper face",
        "(base + REAL(0.5) * dz[k])", "(base + dz[k])"),
    BUG("kv", "integer-length", "the distance to the wall is kept in an integer",
        "wall2 = wall * wall;", "wall2 = (real)(lks_i32)wall * (real)(lks_i32)wall;"),
    BUG("kv", "other-literal", "a literal is a double in float code, or a float in double code",
        "const real wall = REAL(TURBULENCE_KARMAN) *",
        OTHER_PRECISION "const real wall = (other)TURBULENCE_KARMAN *"),
    BUG("diffuse", "in-place", "u is updated in place, so a cell reads a neighbour's new value",
        "s->value.of[field][c.number] = " MIXED,
        "star seen = phi; const lks_i32 north = c.point + t->pitch; if (field == TURBULENCE_U) "
        "seen.north = smoothed(t, level, field, north, star_at(t, field, k, north)); "
        "s->value.of[field][c.number] = smoothed(t, level, field, c.point, seen)"),
    BUG("diffuse", "column-major", "theta reads a tile's K_v with x and y in column-major order",
        "const lks_i32 point = c.point;",
        "const lks_i32 n = c.x * t->height + c.y, point = field == TURBULENCE_THETA ? point_at(t, "
        "n % t->width, n / t->width) : c.point;"),
    BUG("diffuse", "unguarded-last-block",
        "the spare threads of the last block of 64 write u over the first cells of v", MIXED,
        "field == TURBULENCE_V && index_of(t, 0, k, c) < (64 - t->grid.cells % 64) % 64 ? "
        "s->value.of[TURBULENCE_U][c.number] : " MIXED),
    BUG("diffuse", "skipped-last-block",
        "the last, partial block of columns is not mixed vertically", MEAN_KV,
        "c.at >= t->grid.plane / 64 * 64 ? REAL(0) : " MEAN_KV),
    BUG("diffuse", "closed-edge", "theta does not mix across the periodic edge in x", WEST,
        "field == TURBULENCE_THETA && t->first_x + point % t->pitch == HALO_BEFORE ? REAL(0) "
        ": " WEST),
    BUG("diffuse", "unstaggered", "u takes K_v of its cell, not the mean across its face", MEAN_KV,
        "field == TURBULENCE_U ? midway(midway(kv_sheet(t, k - 1)[point], kv_sheet(t, k - "
        "1)[point]), "
        "midway(kv_sheet(t, k)[point], kv_sheet(t, k)[point])) : " MEAN_KV),
    BUG("diffuse", "short-sweep", "the downward sweep leaves out the lowest level", SOLVED,
        "k == 0 ? psi : " SOLVED),
};

static const lks_change harmless[] = {
    EDIT("corner-order", "the four corners are summed in turn", CORNERS,
         "(north_east + south_east + south_west + north_west)"),
    EDIT("reciprocal", "N^2 is a product with reciprocals", FREQUENCY,
         "lift * (REAL(1) / above.lower_theta) * (REAL(1) / level.span)"),
    EDIT("flux-order", "the two directions are added one after the other", SMOOTHED,
         "multiply_add(rate, along_y, multiply_add(rate, along_x, own))"),
    EDIT("weighted-sum", "the downward sweep adds two weighted terms", SOLVED,
         "multiply_add(pull, above, (REAL(1) - pull) * psi)"),
    EDIT("high-pow", "pow is 16 ulps too high, as OpenCL allows", FLOOR_POWER,
         "(" FLOOR_POWER " * (REAL(1) + REAL(16) * REAL_EPSILON))"),
    EDIT("low-pow", "pow is 16 ulps too low, as OpenCL allows", FLOOR_POWER,
         "(" FLOOR_POWER " * (REAL(1) - REAL(16) * REAL_EPSILON))"),
};

const lks_catalogue lks_turbulence_catalogue = {
    "turbulence", bugs, harmless, LKS_COUNT(bugs), LKS_COUNT(harmless), NULL};
