/* The first five stages: K_h and K_v on a level of a tile, and on as much halo as mixing reads. */
#ifndef LKS_GPU_KERNELS_TURBULENCE_COEFFICIENTS_H
#define LKS_GPU_KERNELS_TURBULENCE_COEFFICIENTS_H

#include "gpu/kernels/turbulence/arithmetic.h"
#include "gpu/kernels/turbulence/tile.h"

/* D_h^2, from pointers to the cell's own winds. */
FUNCTION real deformation(SHARED const real *u, SHARED const real *v, lks_i32 north, real per_dx)
{
    const lks_i32 west = -1, east = 1, south = -north;
    const real u_here = u[0], u_west = u[west], v_here = v[0], v_south = v[south];
    const real north_east = (v[east] - v_here) + (u[north] - u_here);
    const real north_west = (v_here - v[west]) + (u[north + west] - u_west);
    const real south_east = (v[south + east] - v_south) + (u_here - u[south]);
    const real south_west = (v_south - v[south + west]) + (u_west - u[south + west]);
    const real shear =
        REAL(0.25) * ((north_east + north_west) + (south_east + south_west)) * per_dx;
    const real u_x = (u_here - u_west) * per_dx, v_y = (v_here - v_south) * per_dx;
    return multiply_add(REAL(2), multiply_add(u_x, u_x, v_y * v_y), shear * shear);
}

FUNCTION real kh_at(const tile *t, turbulence_level level, lks_i32 k, lks_i32 point)
{
    SHARED const real *u = state_sheets(t, k) + point, *v = u + t->sheet;
    const real dh2 =
        TAP_POINT(t, TURBULENCE_TAP_DH2, k, point, deformation(u, v, t->pitch, level.per_dx));
    const real strained = level.grid_length2 * root(dh2);
    return TAP_POINT(t, TURBULENCE_TAP_KH, k, point,
                     level.rho * real_max(level.least_kh, strained));
}

/* From a level to the next: the rise of each wind, summed over the cell's two faces, and theta at
 * either end. Past the floor or the lid is the level itself. */
typedef struct {
    real u, v, lower_theta, upper_theta;
} ascent;

FUNCTION real wind_rise(SHARED const real *lower, SHARED const real *upper, lks_i32 other_face)
{
    return (upper[0] - lower[0]) + (upper[other_face] - lower[other_face]);
}

FUNCTION ascent ascent_from(const tile *t, lks_i32 k, lks_i32 point)
{
    SHARED const real *lower = state_sheets(t, k < 0 ? 0 : k) + point;
    SHARED const real *upper = state_sheets(t, lesser(k + 1, t->grid.nz - 1)) + point;
    const lks_i32 of_v = TURBULENCE_V * t->sheet, of_theta = TURBULENCE_THETA * t->sheet;
    const ascent a = {wind_rise(lower, upper, -1), wind_rise(lower + of_v, upper + of_v, -t->pitch),
                      lower[of_theta], upper[of_theta]};
    return a;
}

/* K_v / (rho l^2). Stable air needs none of the roots. */
FUNCTION real overturning_rate(real dv2, real n2, real ri, turbulence_level level)
{
    if (ri >= level.critical_ri)
        return REAL(0);
    /* 1 - P Ri, in a form that is exactly 0 at the clamp even with fused arithmetic. */
    const real room = level.heat_ratio * (level.critical_ri - ri);
    const real factor = real_min(REAL(TURBULENCE_MOST_ENHANCEMENT), root(room));
    const real frequency = root(dv2) + root(real_max(REAL(0), -n2));
    return frequency * factor;
}

/* The first ascent leads to the level, and the second away from it. */
FUNCTION real kv_at(const tile *t, turbulence_level level, lks_i32 k, lks_i32 point, ascent below,
                    ascent above)
{

    const real u_z = REAL(0.25) * multiply_add(above.u, level.per_above, below.u * level.per_below);
    const real v_z = REAL(0.25) * multiply_add(above.v, level.per_above, below.v * level.per_below);
    const real dv2 = TAP_POINT(t, TURBULENCE_TAP_DV2, k, point, multiply_add(u_z, u_z, v_z * v_z));

    const real lift = REAL(TURBULENCE_GRAVITY) * (above.upper_theta - below.lower_theta);
    const real n2 =
        TAP_POINT(t, TURBULENCE_TAP_N2, k, point, quotient(lift, above.lower_theta * level.span));

    const real ratio = quotient(n2, real_max(dv2, REAL(TURBULENCE_LEAST_SHEAR2)));
    const real ri = TAP_POINT(t, TURBULENCE_TAP_RI, k, point,
                              real_clamp(ratio, REAL(TURBULENCE_LEAST_RI), level.critical_ri));
    return TAP_POINT(t, TURBULENCE_TAP_KV, k, point,
                     level.rho_length2 * overturning_rate(dv2, n2, ri, level));
}

/* find_on_rim and find_coefficients fill the sheets of K_h and K_v, and tell whether any K_v is
 * other than 0. */
#if ON_HOST
/* The host keeps the level below in place of its ascents, and has no threads for the rim. */
enum { ASCENTS = 1 };
#define start_ascents(t, climbed) ((void)0)
#define find_on_rim(t, level, k, climbed) false

/* Nearly the whole sheet, since one long loop costs less than leaving points out. */
FUNCTION bool find_coefficients(const tile *t, turbulence_level level, lks_i32 k,
                                const ascent *climbed)
{
    (void)climbed;
    const lks_i32 last_kh = point_at(t, t->width + 1, t->height + 1);
    const lks_i32 last_kv = point_at(t, t->width - 1, t->height);
    real *kv = kv_sheet(t, k);
    lks_i32 stirred = 0;
    INDEPENDENT
    for (lks_i32 point = point_at(t, -1, -1); point <= last_kh; point++)
        t->kh[point] = kh_at(t, level, k, point);
    INDEPENDENT
    for (lks_i32 point = point_at(t, 0, 0); point <= last_kv; point++) {
        kv[point] =
            kv_at(t, level, k, point, ascent_from(t, k - 1, point), ascent_from(t, k, point));
        stirred |= kv[point] != REAL(0);
    }
    return stirred != 0;
}
#else
/* A thread keeps the last ascent of each of its columns, and then of its point of the rim. */
enum { RIM_ASCENT = MOST_OWNED, ASCENTS };

typedef struct {
    lks_i32 point;
    bool needs_kh, needs_kv;
} rim;

/* Band 0 and 1 lie beyond the tile's far edge, and band 2 before its near one. */
FUNCTION lks_i32 band_position(lks_i32 band, lks_i32 size)
{
    return band < 2 ? size + band : -1;
}

/* From the last thread on, each takes a point round the tile: three rows, three columns, and the
 * corners but the south-western one. Mixing reads K_v only in the row and the column of band 0. */
FUNCTION rim own_rim(const tile *t)
{
    const lks_i32 w = t->width, h = t->height, in_rows = TILE_THREADS - 1 - (lks_i32)THREAD_INDEX;
    const lks_i32 in_columns = in_rows - 3 * w, in_corners = in_columns - 3 * h;
    const lks_i32 point =
        in_columns < 0 ? point_at(t, in_rows % w, band_position(in_rows / w, h))
        : in_corners < 0
            ? point_at(t, band_position(in_columns / h, w), in_columns % h)
            : point_at(t, band_position(in_corners % 3, w), band_position(in_corners / 3, h));
    const rim r = {point, 3 * (w + h) + 8 >= TILE_THREADS || in_corners < 8,
                   in_rows < w || (in_columns >= 0 && in_columns < h)};
    return r;
}

FUNCTION void start_ascents(const tile *t, ascent *climbed)
{
    if (own_rim(t).needs_kv)
        climbed[RIM_ASCENT] = ascent_from(t, -1, own_rim(t).point);
    if (t->owns_any) {
        FOR_EACH_OWNED (t, i, j)
            climbed[j] = ascent_from(t, -1, own_column(t, i, j).point);
    }
}

FUNCTION bool find_on_rim(const tile *t, turbulence_level level, lks_i32 k, ascent *climbed)
{
    const rim r = own_rim(t);
    if (!r.needs_kh)
        return false;
    const real kh = kh_at(t, level, k, r.point);
    real kv = REAL(0);
    if (r.needs_kv) {
        const ascent below = climbed[RIM_ASCENT];
        climbed[RIM_ASCENT] = ascent_from(t, k, r.point);
        kv_sheet(t, k)[r.point] = kv = kv_at(t, level, k, r.point, below, climbed[RIM_ASCENT]);
    }
    t->kh[r.point] = kh;
    return kv != REAL(0);
}

/* All loads come before the first branch or store, so that none is repeated. */
FUNCTION bool find_coefficients(const tile *t, turbulence_level level, lks_i32 k, ascent *climbed)
{
    bool stirred = false;
    real kh[MOST_OWNED] = {0}, kv[MOST_OWNED] = {0};
    ascent below[MOST_OWNED] = {{0}};
    FOR_EACH_OWNED (t, i, j) {
        const lks_i32 point = own_column(t, i, j).point;
        below[j] = climbed[j];
        climbed[j] = ascent_from(t, k, point);
        kh[j] = kh_at(t, level, k, point);
    }
    FOR_EACH_OWNED (t, i, j)
        kv[j] = kv_at(t, level, k, own_column(t, i, j).point, below[j], climbed[j]);
    FOR_EACH_OWNED (t, i, j) {
        t->kh[own_column(t, i, j).point] = kh[j];
        kv_sheet(t, k)[own_column(t, i, j).point] = kv[j];
        stirred |= kv[j] != REAL(0);
    }
    return stirred;
}
#endif

#endif
