/* The estimates from which a GPU's division and roots start. */
#ifndef LKS_GPU_KERNELS_ROUGH_MATH_H
#define LKS_GPU_KERNELS_ROUGH_MATH_H

#include "gpu/kernels/dialect.h"

/* The sign, the exponent and 20 bits. Work on them takes half the time of work on a double. */
FUNCTION lks_i32 high_word(double x)
{
#if defined(__CUDACC__)
    return __double2hiint(x);
#else
    return (lks_i32)(lks_bits_of(x) >> 32);
#endif
}

FUNCTION double with_high_word(double x, lks_i32 high)
{
#if defined(__CUDACC__)
    return __hiloint2double(high, __double2loint(x));
#else
    return lks_from_bits((lks_u64)(lks_u32)high << 32 | (lks_u32)lks_bits_of(x));
#endif
}

/* These two have 20 right bits. Only CUDA has the instructions. The others imitate them, so that
 * what follows can be tested without a GPU. */
FUNCTION double rough_reciprocal(double x)
{
#if defined(__CUDACC__)
    double rough = 0;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(x));
    return rough;
#else
    return fabs(x) > 0x1p1022 ? 0 : with_high_word(0, high_word(1 / x));
#endif
}

FUNCTION double rough_inverse_root(double x)
{
#if defined(__CUDACC__)
    double rough = 0;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(x));
    return rough;
#else
    return with_high_word(0, high_word(1 / sqrt(x)));
#endif
}

#endif
