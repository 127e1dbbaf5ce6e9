/* The operations that a GPU does in a way of its own. */
#ifndef LKS_GPU_KERNELS_TURBULENCE_ARITHMETIC_H
#define LKS_GPU_KERNELS_TURBULENCE_ARITHMETIC_H

#include "gpu/kernels/dialect.h"
#include "physics/real.h"

/* a b + c. A point is computed by other code in each shape of tile, and on a rim. Left to itself, a
 * GPU's compiler fuses other products in each, and the bits of fast depend on the shape. So every
 * product that enters a sum goes through here. */
FUNCTION real multiply_add(real a, real b, real c)
{
#if STRICT || ON_HOST
    return a * b + c;
#else
    return VENDOR(fma)(a, b, c);
#endif
}

#if defined(__CUDACC__) && !STRICT && !SINGLE
/* These refine the hardware's estimate to about an ulp. They leave out the correct rounding, whose
 * branches keep a thread's cells from overlapping. The divisor must be in the normal range. */
FUNCTION real quotient(real dividend, real divisor)
{
    real guess = 0.0;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(divisor));
    const real error = fma(-divisor, guess, 1.0);
    return dividend * fma(guess, fma(error, error, error), guess);
}

/* The tiny term keeps the estimate finite at 0. */
FUNCTION real root(real square)
{
    real inverse = 0.0;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(__dadd_rn(square, 0x1p-1022)));
    const real guess = square * inverse, error = fma(-guess, inverse, 1.0);
    return fma(guess * error, fma(error, 0.375, 0.5), guess);
}
#elif defined(__CUDACC__)
/* CUDA takes a slow path for zeros, which calm air is full of. For a positive divisor. */
FUNCTION real quotient(real dividend, real divisor)
{
    const real unless_zero = (dividend + (real)(dividend == REAL(0))) / divisor;
    return dividend == REAL(0) ? dividend : unless_zero;
}

FUNCTION real root(real square)
{
    const real unless_zero = real_sqrt(square + (real)(square == REAL(0)));
    return square == REAL(0) ? square : unless_zero;
}
#else
FUNCTION real quotient(real dividend, real divisor)
{
    return dividend / divisor;
}

FUNCTION real root(real square)
{
    return real_sqrt(square);
}
#endif

#endif
