/* Correctly rounded division without the vendor's branch for rare arguments, across which no load
 * or other division can be scheduled. Those arguments set *doubt instead, and the caller then does
 * its work again with the vendor's. */
#ifndef LKS_GPU_KERNELS_HOPEFUL_MATH_H
#define LKS_GPU_KERNELS_HOPEFUL_MATH_H

#include "gpu/kernels/rough_math.h"

/* The first step leaves under an ulp. From there a Newton step rounds correctly, unless the
 * significand is all ones (Markstein 1990). Takes sizes from 2^-256 to 2^256. */
FUNCTION double hopeful_inverse(double x, bool *doubt)
{
    const lks_u32 twice_high = (lks_u32)high_word(x) << 1;
    *doubt |=
        (twice_high - ((1023u - 256u) << 21) >= 512u << 21) | ((lks_u32)lks_bits_of(x) == ~0u);
    const double rough = rough_reciprocal(x), error = fma(-x, rough, 1.0);
    const double close = fma(rough, fma(error, error, error), rough);
    return fma(close, fma(-x, close, 1.0), close);
}

/* One correction suffices after a correctly rounded inverse (Brisebarre, Muller and Raina 2004).
 * But a quotient under 2^-600, whose square is zero, may be off; and where the true one is not
 * finite, neither is this. */
FUNCTION double hopeful_quotient(double x, double divisor, bool *doubt)
{
    const double inverse = hopeful_inverse(divisor, doubt), close = x * inverse;
    return fma(fma(-divisor, close, x), inverse, close);
}

#endif
