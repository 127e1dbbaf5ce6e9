/* A complex number as the fields, FFTW and cuFFT store it. */
#ifndef LKS_GPU_KERNELS_NONLINEARITY_MODE_H
#define LKS_GPU_KERNELS_NONLINEARITY_MODE_H

#include "gpu/kernels/trace.h"

#if ON_HOST
#define IN_ONE_ACCESS
#else
#define IN_ONE_ACCESS __attribute__((aligned(16)))
#endif

typedef struct IN_ONE_ACCESS {
    double re, im;
} fourier_mode;

typedef GLOBAL const fourier_mode *RESTRICT mode_buffer;

/* Times a root of unity, or with a sign of -1 its conjugate. */
FUNCTION fourier_mode rotate_mode(fourier_mode f, fourier_mode root, double sign)
{
    /* Written as a difference, gcc 12 would fuse this product even under strict. */
    const double sine = sign * root.im, minus_sine = 0.0 - sine;
    const fourier_mode turned = {f.re * root.re + f.im * minus_sine, f.re * sine + f.im * root.re};
    return turned;
}

/* Numbers k and M / 2 - k of a spectrum. */
typedef struct {
    fourier_mode low, high;
} mode_pair;

/* Takes two modes of M real points to the same two of M / 2 complex points, or with a sign of -1
 * back to twice what they were. `root` is exp(2 pi i k / M). */
FUNCTION mode_pair fold_pair(mode_pair f, fourier_mode root, double sign)
{
    const fourier_mode even = {f.low.re + f.high.re, f.low.im - f.high.im};
    const fourier_mode difference = {f.low.re - f.high.re, f.low.im + f.high.im};
    const fourier_mode quarter_further = {-root.im, root.re};
    const fourier_mode odd = rotate_mode(difference, quarter_further, sign);
    const mode_pair folded = {{even.re + odd.re, even.im + odd.im},
                              {even.re - odd.re, odd.im - even.im}};
    return folded;
}

#if STAGED
FUNCTION fourier_mode exchange_mode(trace_buffer trace, lks_u32 field, lks_u64 index,
                                    fourier_mode value)
{
    value.re = TAP(trace, field, 2 * index, value.re);
    value.im = TAP(trace, field, 2 * index + 1, value.im);
    return value;
}
#define TAP_MODE(trace, field, index, value) exchange_mode((trace), (field), (index), (value))
#else
#define TAP_MODE(trace, field, index, value) (value)
#endif

#endif
