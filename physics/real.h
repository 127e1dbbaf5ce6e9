/* The working precision of a physics kernel, in the subset common to C11, CUDA and OpenCL C.
 * One source is compiled with SINGLE as 0 and as 1. Under strict a single-precision function is the
 * portable double one, rounded once. */
#ifndef LKS_PHYSICS_REAL_H
#define LKS_PHYSICS_REAL_H

#include "core/portable_math.h"

#ifndef SINGLE
#define SINGLE 0
#endif
#ifndef STRICT /* the references have no other arithmetic */
#define STRICT 1
#endif

#if SINGLE
typedef float real;
#define REAL_EPSILON 0x1p-23f
#else
typedef double real;
#define REAL_EPSILON 0x1p-52
#endif

/* For every literal, so that no expression is silently promoted to double. */
#define REAL(constant) ((real)(constant))

#if SINGLE && !defined(__OPENCL_VERSION__)
#define VENDOR(name) name##f
#else
#define VENDOR(name) name
#endif

#if STRICT
#define REAL_MATH(name, x) ((real)lks_##name((double)(x)))
#define real_pow(x, y) ((real)lks_pow((double)(x), (double)(y)))
#else
#define REAL_MATH(name, x) VENDOR(name)((real)(x))
#define real_pow(x, y) VENDOR(pow)((real)(x), (real)(y))
#endif
#define real_exp(x) REAL_MATH(exp, x)
#define real_expm1(x) REAL_MATH(expm1, x)
#define real_log(x) REAL_MATH(log, x)
#define real_log10(x) REAL_MATH(log10, x)
#define real_log1p(x) REAL_MATH(log1p, x)
/* These two are exact or correctly rounded everywhere. */
#define real_sqrt(x) VENDOR(sqrt)((real)(x))
#define real_abs(x) VENDOR(fabs)((real)(x))

/* Each gives `a` if the two are equal, as 0 and -0 are, or if either is a NaN. */
LKS_FUNCTION real real_min(real a, real b)
{
    return b < a ? b : a;
}

LKS_FUNCTION real real_max(real a, real b)
{
    return b > a ? b : a;
}

/* Not real_max(x, lowest): for a constant 0, clang 14 for aarch64 makes of that an instruction that
 * turns -0 into 0. */
LKS_FUNCTION real real_clamp(real x, real lowest, real highest)
{
    const real limit = x < lowest ? lowest : highest;
    return x < lowest || x > highest ? limit : x;
}

#endif
