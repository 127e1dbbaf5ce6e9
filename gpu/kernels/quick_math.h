/* Division, roots, exp and log1p, for kernels that are bound by them. Under strict each is the
 * exact or the portable one. Under fast a GPU takes shorter sequences than its vendor's. They have
 * no branches for zeros, infinities, NaN or denormals, so each states the arguments that it takes.
 */
#ifndef LKS_GPU_KERNELS_QUICK_MATH_H
#define LKS_GPU_KERNELS_QUICK_MATH_H

#include "gpu/kernels/rough_math.h"

#ifndef QUICK /* a test asks for them on the host */
#define QUICK (!STRICT && !ON_HOST)
#endif

/* On the host the portable function vectorises, and the C library's does not. But it breaks if the
 * compiler may reassociate, so fast takes it only from gcc 12 on, which says when it does. */
#if ON_HOST && defined(__GNUC__) && __GNUC__ >= 12 && !defined(__ASSOCIATIVE_MATH__)
#define FULL_EXP lks_exp
#else
#define FULL_EXP MATH(exp)
#endif

#if QUICK
/* `estimate` is x times `rough`, its rough inverse root, or `rough` itself. Gives its other bits.
 */
FUNCTION double polished(double estimate, double x, double rough)
{
    const double error = fma(-(x * rough), rough, 1.0);
    return fma(estimate * error, fma(error, 0.375, 0.5), estimate);
}

/* The smaller of x and about `most`, which is positive. */
FUNCTION double capped(double x, double most)
{
    return with_high_word(x, high_word(x) < high_word(most) ? high_word(x) : high_word(most));
}

/* The bits of 2^(j/64), less j << 46. Adding n << 46 then gives 2^(n/64), if n is j modulo 64. */
LKS_PM_TABLE lks_u64 quick_powers[64] = {
    0x3ff0000000000000, 0x3fefec9a3e778061, 0x3fefd9b0d3158574, 0x3fefc74518759bc8,
    0x3fefb5586cf9890f, 0x3fefa3ec32d3d1a2, 0x3fef9301d0125b51, 0x3fef829aaea92de0,
    0x3fef72b83c7d517b, 0x3fef635beb6fcb75, 0x3fef54873168b9aa, 0x3fef463b88628cd6,
    0x3fef387a6e756238, 0x3fef2b4565e27cdd, 0x3fef1e9df51fdee1, 0x3fef1285a6e4030b,
    0x3fef06fe0a31b715, 0x3feefc08b26416ff, 0x3feef1a7373aa9cb, 0x3feee7db34e59ff7,
    0x3feedea64c123422, 0x3feed60a21f72e2a, 0x3feece086061892d, 0x3feec6a2b5c13cd0,
    0x3feebfdad5362a27, 0x3feeb9b2769d2ca7, 0x3feeb42b569d4f82, 0x3feeaf4736b527da,
    0x3feeab07dd485429, 0x3feea76f15ad2148, 0x3feea47eb03a5585, 0x3feea23882552225,
    0x3feea09e667f3bcd, 0x3fee9fb23c651a2f, 0x3fee9f75e8ec5f74, 0x3fee9feb564267c9,
    0x3feea11473eb0187, 0x3feea2f336cf4e62, 0x3feea589994cce13, 0x3feea8d99b4492ed,
    0x3feeace5422aa0db, 0x3feeb1ae99157736, 0x3feeb737b0cdc5e5, 0x3feebd829fde4e50,
    0x3feec49182a3f090, 0x3feecc667b5de565, 0x3feed503b23e255d, 0x3feede6b5579fdbf,
    0x3feee89f995ad3ad, 0x3feef3a2b84f15fb, 0x3feeff76f2fb5e47, 0x3fef0c1e904bc1d2,
    0x3fef199bdd85529c, 0x3fef27f12e57d14b, 0x3fef3720dcef9069, 0x3fef472d4a07897c,
    0x3fef5818dcfba487, 0x3fef69e603db3285, 0x3fef7c97337b9b5f, 0x3fef902ee78b3ff6,
    0x3fefa4afa2a490da, 0x3fefba1bee615a27, 0x3fefd0765b6e4540, 0x3fefe7c1819e90d8};

/* 2^shift exp(x), which must be a normal number. */
FUNCTION double shifted_exp(double x, lks_u32 shift)
{
    /* Adding 1.5 * 2^52 rounds to an integer, and leaves that in the lowest bits. */
    const double rounded = fma(x, 0x1.71547p+6, 0x1.8p52);
    const lks_u32 steps = (lks_u32)lks_bits_of(rounded);
    const double r = fma(rounded - 0x1.8p52, -0x1.62e42fefa39efp-7, x);
    /* Interpolates (expm1(r) - r) / r^2 at four Chebyshev nodes, for |r| <= ln(2) / 128. */
    const double series =
        fma(fma(fma(0x1.11112p-7, r, 0.04166670739519196), r, 0.16666666666664534), r,
            0.49999999999985073);
    const double entry = lks_from_bits(quick_powers[steps & 63u]);
    const double power =
        with_high_word(entry, (lks_i32)((lks_u32)high_word(entry) + (steps << 14) + (shift << 20)));
    return fma(power, fma(r * r, series, r), power);
}

/* Interpolates (log1p(r) - r) / r^2 at five Chebyshev nodes, for |r| <= 2^-7. */
FUNCTION double log_series(double r)
{
    const double inner = fma(fma(-0x1.555a5p-3, r, 0.2000108996524703), r, -0.24999999985447197);
    return fma(r * r, fma(fma(inner, r, 0.33333333316701586), r, -0.5), r);
}
#endif

/* For normal x. A result under the least normal number may be 0. */
FUNCTION double reciprocal(double x)
{
#if QUICK
    const double rough = rough_reciprocal(x), error = fma(-x, rough, 1.0);
    return fma(rough, fma(error, error, error), rough);
#else
    return 1 / x;
#endif
}

FUNCTION double quotient(double x, double by)
{
    return QUICK ? x * reciprocal(by) : x / by;
}

/* For normal x > 0. */
FUNCTION double root(double x)
{
#if QUICK
    const double rough = rough_inverse_root(x);
    return polished(x * rough, x, rough);
#else
    return sqrt(x);
#endif
}

/* A number that is divided by again and again. Under fast, only its reciprocal is held. */
typedef struct {
    double held;
} divisor;

FUNCTION divisor divisor_of(double x)
{
    const divisor by = {STRICT ? x : reciprocal(x)};
    return by;
}

/* For any x. It costs a full division, unless x is a constant. */
FUNCTION divisor exact_divisor(double x)
{
    const divisor by = {STRICT ? x : 1 / x};
    return by;
}

/* A constant factor times the root of a normal x > 0. */
FUNCTION divisor root_divisor(double factor, double x)
{
#if QUICK
    const double rough = rough_inverse_root(x);
    const divisor by = {1 / factor * polished(rough, x, rough)};
    return by;
#else
    return divisor_of(factor * sqrt(x));
#endif
}

FUNCTION double over(double x, divisor by)
{
    return STRICT ? x / by.held : x * by.held;
}

FUNCTION double over_both(double x, divisor first, divisor second)
{
    return STRICT ? x / (first.held * second.held) : x * first.held * second.held;
}

/* In place of 0 it may give a denormal. */
FUNCTION double not_negative(double x)
{
#if QUICK
    return with_high_word(x, high_word(x) > 0 ? high_word(x) : 0);
#else
    return lks_max(x, 0);
#endif
}

/* exp(-depth), for any depth from 0 to infinity. */
FUNCTION double decay(double depth)
{
#if QUICK
    return shifted_exp(-capped(depth, 768), 512) * 0x1p-512;
#else
    return FULL_EXP(-depth);
#endif
}

/* exp(x), for x > -708. From 709.5 on it may stay finite, but its reciprocal() is then 0. */
FUNCTION double growth(double x)
{
#if QUICK
    return shifted_exp(capped(x, 709.5), 0);
#else
    return FULL_EXP(x);
#endif
}

FUNCTION bool is_slight(double x)
{
#if QUICK
    return (high_word(x) & 0x7fffffff) < high_word(0x1p-9);
#else
    (void)x;
    return false;
#endif
}

/* For x between -1 and 2^44. If x is_slight, saying so saves work and changes no bit. */
FUNCTION double log_of_one_plus(double x, bool slight)
{
#if QUICK
    if (slight)
        return log_series(x);
    /* The reduction is that of the portable logarithm, whose table it borrows. */
    const lks_i32 top = high_word(1 + x) + (0x3ff00000 - 0x3fe69000);
    const lks_i32 row = top >> 13 & 127, power = (top >> 20) - 1023;
    const double v = with_high_word(0, high_word(lks_pm_log_table[row][0]) - power * (1 << 20));
    return fma((double)power, 0x1.62e42fefa39efp-1, lks_pm_log_table[row][1]) +
           (log_series(fma(x, v, v - 1)) + lks_pm_log_table[row][2]);
#else
    (void)slight;
    return MATH(log1p)(x);
#endif
}

#endif
