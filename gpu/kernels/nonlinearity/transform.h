/* The transforms for OpenCL, which has no vendor FFT: plain sums over a table of exp(2 pi i j / M),
 * with the scaling of FFTW's and cuFFT's. */
#ifndef LKS_GPU_KERNELS_NONLINEARITY_TRANSFORM_H
#define LKS_GPU_KERNELS_NONLINEARITY_TRANSFORM_H

#include "gpu/kernels/nonlinearity/job.h"
#include "gpu/kernels/nonlinearity/mode.h"
#include "physics/nonlinearity/layout.h"

FUNCTION void transform_tile(GLOBAL const lks_nonlinearity_job *RESTRICT job, lks_u32 block,
                             lks_u32 factors, double sign, mode_buffer roots, mode_buffer from,
                             GLOBAL fourier_mode *RESTRICT to)
{
    const lks_u32 entries = job->entries, rows = factors * NONLINEARITY_TILE;
    for (lks_u32 item = THREAD_INDEX; item < rows * entries; item += BLOCK_THREADS) {
        const lks_u32 row = item % rows, entry = item / rows;
        const lks_u64 first = block * job->tile_step + row / NONLINEARITY_TILE * job->factor_step +
                              row % NONLINEARITY_TILE;
        fourier_mode sum = {0.0, 0.0};
        for (lks_u32 j = 0, turn = 0; j < entries; j++) {
            const fourier_mode term =
                rotate_mode(from[first + j * job->entry_step], roots[2 * turn], sign);
            sum.re += term.re;
            sum.im += term.im;
            turn = turn + entry < entries ? turn + entry : turn + entry - entries;
        }
        to[first + entry * job->entry_step] = sum;
    }
}

KERNEL(nonlinearity_inverse)
(KERNEL_CONTEXT GLOBAL const lks_nonlinearity_job *RESTRICT job, mode_buffer roots,
 mode_buffer spectra, GLOBAL fourier_mode *RESTRICT values)
{
    transform_tile(job, BLOCK_INDEX, NONLINEARITY_FACTORS, 1.0, roots, spectra, values);
}

KERNEL(nonlinearity_forward)
(KERNEL_CONTEXT GLOBAL const lks_nonlinearity_job *RESTRICT job, mode_buffer roots,
 mode_buffer values, GLOBAL fourier_mode *RESTRICT spectra)
{
    transform_tile(job, BLOCK_INDEX, 1, -1.0, roots, values, spectra);
}

#endif
