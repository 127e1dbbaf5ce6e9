/* Batches of complex double-precision transforms on one stream, by cuFFT, loaded at run time. */
#ifndef LKS_GPU_NONLINEARITY_CUFFT_H
#define LKS_GPU_NONLINEARITY_CUFFT_H

#include "core/error.h"

#include <stddef.h>

typedef struct lks_cufft lks_cufft;

/* Plans for rows that lie side by side: the entries of each are `step` complex numbers apart. The
 * CUDA context must be current. The caller closes *out, also on failure. */
lks_status lks_cufft_open(size_t entries, size_t step, size_t inverse_rows, size_t forward_rows,
                          void *stream, lks_cufft **out, lks_error *err);
void lks_cufft_close(lks_cufft *fft); /* accepts NULL; the stream must be idle */

int lks_cufft_version(const lks_cufft *fft);

/* Each queues one batch, unnormalised. The arrays are on the device, and may be the same. */
lks_status lks_cufft_inverse(const lks_cufft *fft, void *modes, void *values, lks_error *err);
lks_status lks_cufft_forward(const lks_cufft *fft, void *values, void *modes, lks_error *err);

#endif
