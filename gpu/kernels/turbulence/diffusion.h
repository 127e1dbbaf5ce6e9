/* The last stage: explicit mixing along a level, and the implicit step across the levels as two
 * sweeps of weighted means (reference/turbulence/diffuse.c). */
#ifndef LKS_GPU_KERNELS_TURBULENCE_DIFFUSION_H
#define LKS_GPU_KERNELS_TURBULENCE_DIFFUSION_H

#include "gpu/kernels/turbulence/arithmetic.h"
#include "gpu/kernels/turbulence/tile.h"

/* A number for each field in each of a thread's columns. */
typedef struct {
    real of[TURBULENCE_MIXED][MOST_OWNED];
} slice;

/* What a thread has of a level: the fields, and the mass that has merged into it from below. */
typedef struct {
    slice value, merged, pull;
} sweep;

/* A value at a point and at its four neighbours. */
typedef struct {
    real here, west, east, south, north;
} star;

/* Under fast the constant factors in these two are left to late_factor. */
FUNCTION real midway(real a, real b)
{
    return STRICT ? REAL(0.5) * (a + b) : a + b;
}

/* A coefficient where a field lives, from a pointer to that of the cell. */
FUNCTION real staggered(const tile *t, lks_i32 field, SHARED const real *k, real heat_ratio)
{
    if (field == TURBULENCE_THETA)
        return STRICT ? heat_ratio * k[0] : k[0];
    return midway(k[0], k[field == TURBULENCE_U ? 1 : t->pitch]);
}

/* What a mean of two staggered coefficients still lacks. */
FUNCTION real late_factor(lks_i32 field, real heat_ratio)
{
    return STRICT ? REAL(1) : field == TURBULENCE_THETA ? REAL(0.5) * heat_ratio : REAL(0.25);
}

FUNCTION star star_at(const tile *t, lks_i32 field, lks_i32 k, lks_i32 point)
{
    SHARED const real *phi = state_sheets(t, k) + field * t->sheet + point;
    const star s = {phi[0], phi[-1], phi[1], phi[-t->pitch], phi[t->pitch]};
    return s;
}

FUNCTION real smoothed(const tile *t, turbulence_level level, lks_i32 field, lks_i32 point,
                       star phi)
{
    SHARED const real *kh = t->kh + point;
    const real here = staggered(t, field, kh, level.heat_ratio), own = phi.here;
    const real west = midway(here, staggered(t, field, kh - 1, level.heat_ratio));
    const real east = midway(here, staggered(t, field, kh + 1, level.heat_ratio));
    const real south = midway(here, staggered(t, field, kh - t->pitch, level.heat_ratio));
    const real north = midway(here, staggered(t, field, kh + t->pitch, level.heat_ratio));
    const real along_x = multiply_add(west, phi.west - own, east * (phi.east - own));
    const real along_y = multiply_add(south, phi.south - own, north * (phi.north - own));
    const real rate = level.rate * late_factor(field, level.heat_ratio);
    return multiply_add(rate, along_x + along_y, own);
}

/* A GPU thread reads the winds for K_h anyway, and holds them over the barrier. Strict divisions
 * leave no registers for that. */
enum { HELD_FIELDS = ON_HOST || STRICT ? 0 : 2, MOST_HELD = ON_HOST ? 1 : 2 * MOST_OWNED };

FUNCTION void hold_winds(const tile *t, lks_i32 k, star *held)
{
    FOR_EACH_OWNED (t, i, j) {
        const column c = own_column(t, i, j);
        UNROLL
        for (lks_i32 field = 0; field < HELD_FIELDS; field++)
            held[c.number * HELD_FIELDS + field] = star_at(t, field, k, c.point);
    }
}

FUNCTION void store_column(const tile *t, GLOBAL real *array, lks_i32 k, column c,
                           const slice *from)
{
    UNROLL
    for (lks_i32 field = 0; field < TURBULENCE_MIXED; field++)
        if (c.on_grid)
            array[index_of(t, field, k, c)] = from->of[field][c.number];
}

/* The host stores in the loop that computes, so that the two overlap. A GPU stores a whole slice
 * afterwards, so that all its loads wait together. */
FUNCTION void store_on_host(const tile *t, GLOBAL real *array, lks_i32 k, column c,
                            const slice *from)
{
    if (ON_HOST)
        store_column(t, array, k, c, from);
}

FUNCTION void store_on_gpu(const tile *t, GLOBAL real *array, lks_i32 k, const slice *from)
{
    if (ON_HOST)
        return;
    FOR_EACH_OWNED (t, i, j)
        store_column(t, array, k, own_column(t, i, j), from);
}

FUNCTION void mix_horizontally(const tile *t, turbulence_level level, lks_i32 k, const star *held,
                               sweep *s)
{
    FOR_EACH_OWNED (t, i, j) {
        const column c = own_column(t, i, j);
        UNROLL
        for (lks_i32 field = 0; field < TURBULENCE_MIXED; field++) {
            const star phi = field < HELD_FIELDS ? held[c.number * HELD_FIELDS + field]
                                                 : star_at(t, field, k, c.point);
            s->value.of[field][c.number] = smoothed(t, level, field, c.point, phi);
        }
        store_on_host(t, t->next, k, c, &s->value);
    }
}

FUNCTION lks_i32 is_negative_zero(real x)
{
    return lks_bits_of((double)x) == (lks_u64)1 << 63;
}

/* Where K_v is 0 the implicit step only adds zeros, which changes no bits but those of -0. */
FUNCTION bool has_negative_zero(const tile *t, const sweep *s)
{
    lks_i32 found = 0;
    UNROLL
    for (lks_i32 n = 0; n < t->own_width * t->own_height; n++)
        found |= is_negative_zero(s->value.of[TURBULENCE_U][n]) |
                 is_negative_zero(s->value.of[TURBULENCE_V][n]);
    return found != 0;
}

FUNCTION real stored(const tile *t, GLOBAL const real *array, lks_i32 field, lks_i32 k, column c)
{
    return c.on_grid ? array[index_of(t, field, k, c)] : REAL(0);
}

/* Merges the stretch that starts at `base` into level k. To spare registers, a GPU keeps a level's
 * merged mass where its pull will go. */
FUNCTION void eliminate(const tile *t, lks_i32 base, lks_i32 k, sweep *s)
{
    const real base_mass = t->levels[k - 1].mass;
    const real reach = t->levels[k - 1].reach, mass = t->levels[k].mass;
    const real ratio = t->levels[k].heat_ratio;

    FOR_EACH_OWNED (t, i, j) {
        const column c = own_column(t, i, j);
        UNROLL
        for (lks_i32 field = 0; field < TURBULENCE_MIXED; field++) {
            const lks_i32 point = c.point;
            const real lower = staggered(t, field, kv_sheet(t, k - 1) + point, ratio);
            const real upper = staggered(t, field, kv_sheet(t, k) + point, ratio);
            const real mean = midway(lower, upper), scale = reach * late_factor(field, ratio);
            const real mass_below = base == k - 1 ? base_mass
                                    : ON_HOST     ? s->merged.of[field][c.number]
                                                  : stored(t, t->pulls, field, k - 1, c);
            const real pull = quotient(scale * mean, multiply_add(scale, mean, mass_below));
            const real merged = multiply_add(pull, mass_below, mass);
            const real own = s->value.of[field][c.number];
            const real below = stored(t, t->next, field, k - 1, c);
            s->value.of[field][c.number] =
                multiply_add(quotient(pull * mass_below, merged), below - own, own);
            s->merged.of[field][c.number] = merged;
            s->pull.of[field][c.number] = pull;
        }
        store_on_host(t, t->pulls, k - 1, c, &s->pull);
        store_on_host(t, t->next, k, c, &s->value);
    }
    store_on_gpu(t, t->pulls, k - 1, &s->pull);

    store_on_gpu(t, t->pulls, k, &s->merged);
}

FUNCTION void settle_level(const tile *t, lks_i32 k, bool is_top, sweep *s)
{
    FOR_EACH_OWNED (t, i, j) {
        const column c = own_column(t, i, j);
        UNROLL
        for (lks_i32 field = 0; field < TURBULENCE_MIXED; field++) {
            const real psi = stored(t, t->next, field, k, c), above = s->value.of[field][c.number];
            const real pull = is_top ? REAL(0) : stored(t, t->pulls, field, k, c);
            const real solved = is_top ? psi : multiply_add(pull, above - psi, psi);
            s->value.of[field][c.number] =
                TAP_POINT(t, TURBULENCE_TAP_MIXED + field, k, c.point, solved);
        }
        if (STAGED || !is_top)
            store_on_host(t, t->next, k, c, &s->value);
    }
    if (STAGED || !is_top)
        store_on_gpu(t, t->next, k, &s->value);
}

FUNCTION void substitute(const tile *t, lks_i32 base, lks_i32 top, sweep *s)
{
    settle_level(t, top, true, s);
    for (lks_i32 k = top - 1; k >= base; k--)
        settle_level(t, k, false, s);
}

#endif
