#include "gpu/nonlinearity/cufft.h"

#include "gpu/library.h"

#include <stdbool.h>
#include <stdlib.h>

/* Values from the toolkit's cufft.h, which is not needed to build. A plan's handle is an int. */
enum { ALLOC_FAILED = 2, COMPLEX_TO_COMPLEX = 0x69, FORWARD = -1, INVERSE = 1 };

typedef struct {
    bool made;
    int handle;
} plan;

struct lks_cufft {
    int (*get_version)(int *version);
    int (*plan_many)(int *handle, int rank, int *lengths, int *in_lengths, int in_stride,
                     int in_distance, int *out_lengths, int out_stride, int out_distance, int type,
                     int batch);
    int (*set_stream)(int handle, void *stream);
    int (*transform)(int handle, void *from, void *to, int direction);
    int (*destroy)(int handle);
    int version;
    plan inverse, forward;
};

static lks_status check(int result, const char *action, lks_error *err)
{
    if (result == 0)
        return LKS_OK;
    return lks_fail(err, result == ALLOC_FAILED ? LKS_ENOMEM : LKS_EDEVICE,
                    "cuda: cuFFT failed in %s (cufftResult %d)", action, result);
}

static lks_status load(lks_cufft *fft, lks_error *err)
{
    /* Of CUDA 13, of CUDA 12, and of CUDA 10 and 11. */
    static const char *const names[] = {"libcufft.so.12", "libcufft.so.11", "libcufft.so.10"};
    void *library = lks_toolkit_library(names, LKS_COUNT(names));
    if (!library) /* the GPU is there, so this is no reason to skip */
        return lks_fail(err, LKS_EDEVICE,
                        "cuda: libcufft was not found; install the CUDA Toolkit, or set CUDA_HOME");
    const lks_symbol symbols[] = {
        {"cufftGetVersion", &fft->get_version}, {"cufftPlanMany", &fft->plan_many},
        {"cufftSetStream", &fft->set_stream},   {"cufftExecZ2Z", &fft->transform},
        {"cufftDestroy", &fft->destroy},
    };
    LKS_TRY(lks_library_bind(library, "libcufft", symbols, LKS_COUNT(symbols), err));
    return check(fft->get_version(&fft->version), "giving its version", err);
}

static lks_status make_plan(const lks_cufft *fft, size_t entries, size_t step, size_t rows,
                            void *stream, plan *out, lks_error *err)
{
    int length = (int)entries;
    LKS_TRY(check(fft->plan_many(&out->handle, 1, &length, &length, (int)step, 1, &length,
                                 (int)step, 1, COMPLEX_TO_COMPLEX, (int)rows),
                  "planning", err));
    out->made = true;
    return check(fft->set_stream(out->handle, stream), "taking a stream", err);
}

lks_status lks_cufft_open(size_t entries, size_t step, size_t inverse_rows, size_t forward_rows,
                          void *stream, lks_cufft **out, lks_error *err)
{
    lks_cufft *fft = *out = calloc(1, sizeof *fft);
    if (!fft)
        return lks_no_memory(err);
    LKS_TRY(load(fft, err));
    LKS_TRY(make_plan(fft, entries, step, inverse_rows, stream, &fft->inverse, err));
    return make_plan(fft, entries, step, forward_rows, stream, &fft->forward, err);
}

void lks_cufft_close(lks_cufft *fft)
{
    if (fft && fft->inverse.made)
        fft->destroy(fft->inverse.handle);
    if (fft && fft->forward.made)
        fft->destroy(fft->forward.handle);
    free(fft);
}

int lks_cufft_version(const lks_cufft *fft)
{
    return fft->version;
}

lks_status lks_cufft_inverse(const lks_cufft *fft, void *modes, void *values, lks_error *err)
{
    return check(fft->transform(fft->inverse.handle, modes, values, INVERSE),
                 "an inverse transform", err);
}

lks_status lks_cufft_forward(const lks_cufft *fft, void *values, void *modes, lks_error *err)
{
    return check(fft->transform(fft->forward.handle, values, modes, FORWARD), "a forward transform",
                 err);
}
