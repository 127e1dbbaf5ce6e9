/* Division, root and exponential. Under strict they are the reference's. Under fast, in double,
 * they leave out the special cases that the layers never meet, and with them every branch. */
#ifndef LKS_GPU_KERNELS_MCICA_QUICK_H
#define LKS_GPU_KERNELS_MCICA_QUICK_H

#include "gpu/kernels/trace.h"

#define LEAST_NORMAL REAL(SINGLE ? 0x1p-126 : 0x1p-1022)

/* The arguments of these two must be normal numbers. */
#if !STRICT && !SINGLE && defined(__CUDACC__)
/* One step of third order takes the hardware's 20 bits to within an ulp. */
FUNCTION real inverse(real x)
{
    real guess = 0;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const real miss = fma(-x, guess, 1.0);
    return fma(fma(miss, miss, miss), guess, guess);
}

FUNCTION real root(real x)
{
    real guess = 0;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const real rough = x * guess, miss = fma(-rough, guess, 1.0);
    return fma(rough * miss, fma(0.375, miss, 0.5), rough);
}
#else
FUNCTION real inverse(real x)
{
    return 1 / x;
}

FUNCTION real root(real x)
{
    return real_sqrt(x);
}
#endif

/* Under fast, quotients with one divisor share its inverse. */
FUNCTION real quotient(real dividend, real divisor)
{
    return STRICT ? dividend / divisor : dividend * inverse(divisor);
}

/* exp(-depth), for a depth that is not negative. */
#if STRICT || SINGLE
FUNCTION real attenuation(real depth)
{
    return real_exp(-depth);
}
#else
/* In CUDA a literal of 64 bits takes two instructions each time, and constant memory at most one.
 */
#if defined(__CUDACC__)
#define COEFFICIENTS static __constant__ double
#elif defined(__OPENCL_VERSION__)
#define COEFFICIENTS static __constant double
#else
#define COEFFICIENTS static const double
#endif

/* A Chebyshev fit of exp(r) / 2^64, within 2e-17 for |r| < ln(2) / 2, from the highest power down.
 */
enum { FIT_TERMS = 12, FIT_SCALE = 64 };
COEFFICIENTS exp_fit[FIT_TERMS] = {0x1.af38a9b0ec855p-90,
                                   0x1.289185613a3d6p-86,
                                   0x1.71de0dae63bb3p-83,
                                   0x1.a019b90d2ae7ap-80,
                                   0x1.a01a01a7c41d5p-77,
                                   0x1.6c16c1788bd90p-74,
                                   0x1.11111111109b3p-71,
                                   0x1.5555555553d63p-69,
                                   0x1.5555555555556p-67,
                                   0x1.0000000000001p-65,
                                   0x1p-64,
                                   0x1p-64};

/* 1 / ln(2), and ln(2) in two parts. */
COEFFICIENTS exp_reduction[3] = {0x1.71547652b82fep+0, 0x1.62e42feep-1, 0x1.a39ef35793c76p-33};

/* 2^n exp(r). The fit is scaled down and 2^n up, so that the result underflows gradually. */
FUNCTION real attenuation(real depth)
{
    const real rounder = 0x1.8p52, x = real_min(depth, 746);
    /* The sum holds n in its last bits. A compiler that reassociates would cancel a subtraction. */
    const lks_u64 rounded = lks_bits_of(rounder - x * exp_reduction[0]);
    const real n = (real)(lks_i32)rounded;
    const real r = -x - n * exp_reduction[1] - n * exp_reduction[2];
    real fit = exp_fit[0];
    UNROLL
    for (int term = 1; term < FIT_TERMS; term++)
        fit = fit * r + exp_fit[term];
    return fit * lks_from_bits((rounded + 1023 + FIT_SCALE) << 52);
}
#endif

#endif
