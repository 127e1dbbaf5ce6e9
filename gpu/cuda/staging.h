/* Large copies between ordinary memory and the GPU. The driver passes those through pinned memory
 * with one thread; here several do, while the piece before is on the link. */
#ifndef LKS_GPU_CUDA_STAGING_H
#define LKS_GPU_CUDA_STAGING_H

#include <stdbool.h>
#include <stddef.h>

/* Starts as zeros. Its functions need the context to be current. */
typedef struct {
    int (*allocate_pinned)(void **memory, size_t bytes);
    int (*release_pinned)(void *memory);
    int (*pinned_flags)(unsigned *flags, const void *memory);
    int (*queue_to_device)(void *address, const void *data, size_t bytes, void *stream);
    int (*queue_to_host)(void *data, const void *address, size_t bytes, void *stream);
    int (*wait_for_stream)(void *stream);
    void *pinned;
    bool tried;
} lks_staging;

/* Whether this copy is faster staged. If so, the two below may be used for it. */
bool lks_staging_suits(lks_staging *staging, void *driver, const void *host, size_t bytes);

/* Each returns a CUresult when the copy is done, and comes after all that the streams hold. */
int lks_staged_upload(const lks_staging *staging, char *address, const char *data, size_t bytes);
int lks_staged_download(const lks_staging *staging, const char *address, char *data, size_t bytes);

void lks_staging_close(lks_staging *staging);

#endif
