#include "gpu/cuda/staging.h"

#include "core/sizes.h"
#include "gpu/library.h"

#include <omp.h>
#include <string.h>

/* The pinned memory holds two pieces. */
enum { PIECE_BYTES = 2 << 20, SLICE_BYTES = 128 << 10, MOST_THREADS = 8 };

/* Half of the threads, since one that lost its core to other work would hold up every piece. */
static int copying_threads(void)
{
    return (int)lks_smaller(MOST_THREADS, (size_t)omp_get_max_threads() / 2);
}

static void open_staging(lks_staging *staging, void *driver)
{
    const lks_symbol symbols[] = {{"cuMemAllocHost_v2", &staging->allocate_pinned},
                                  {"cuMemFreeHost", &staging->release_pinned},
                                  {"cuMemHostGetFlags", &staging->pinned_flags},
                                  {"cuMemcpyHtoDAsync_v2", &staging->queue_to_device},
                                  {"cuMemcpyDtoHAsync_v2", &staging->queue_to_host},
                                  {"cuStreamSynchronize", &staging->wait_for_stream}};
    staging->tried = true;
    if (lks_library_bind(driver, "libcuda.so.1", symbols, LKS_COUNT(symbols), NULL) != LKS_OK ||
        staging->allocate_pinned(&staging->pinned, (size_t)2 * PIECE_BYTES) != 0)
        staging->pinned = NULL;
}

bool lks_staging_suits(lks_staging *staging, void *driver, const void *host, size_t bytes)
{
    unsigned flags = 0;
    if (bytes < PIECE_BYTES || copying_threads() < 2)
        return false;
    if (!staging->tried)
        open_staging(staging, driver);
    return staging->pinned && staging->pinned_flags(&flags, host) != 0;
}

static char *room_for(const lks_staging *staging, size_t offset)
{
    return (char *)staging->pinned + offset % ((size_t)2 * PIECE_BYTES);
}

static void copy_together(char *to, const char *from, size_t bytes)
{
#pragma omp parallel for num_threads(copying_threads())
    for (size_t at = 0; at < bytes; at += SLICE_BYTES)
        memcpy(to + at, from + at, lks_smaller(SLICE_BYTES, bytes - at));
}

int lks_staged_upload(const lks_staging *staging, char *address, const char *data, size_t bytes)
{
    int result = 0;
    for (size_t at = 0; result == 0 && at < bytes; at += PIECE_BYTES) {
        const size_t count = lks_smaller(PIECE_BYTES, bytes - at);
        copy_together(room_for(staging, at), data + at, count);
        result = staging->wait_for_stream(NULL);
        if (result == 0)
            result = staging->queue_to_device(address + at, room_for(staging, at), count, NULL);
    }
    return result == 0 ? staging->wait_for_stream(NULL) : result;
}

static int fetch(const lks_staging *staging, const char *address, size_t at, size_t bytes)
{
    return staging->queue_to_host(room_for(staging, at), address + at,
                                  lks_smaller(PIECE_BYTES, bytes - at), NULL);
}

int lks_staged_download(const lks_staging *staging, const char *address, char *data, size_t bytes)
{
    int result = fetch(staging, address, 0, bytes);
    for (size_t at = 0; result == 0 && at < bytes; at += PIECE_BYTES) {
        result = staging->wait_for_stream(NULL);
        if (result == 0 && at + PIECE_BYTES < bytes)
            result = fetch(staging, address, at + PIECE_BYTES, bytes);
        if (result == 0)
            copy_together(data + at, room_for(staging, at), lks_smaller(PIECE_BYTES, bytes - at));
    }
    return result;
}

void lks_staging_close(lks_staging *staging)
{
    if (staging->pinned)
        staging->release_pinned(staging->pinned);
    *staging = (lks_staging){0};
}
