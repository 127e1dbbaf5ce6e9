/* What the drivers of the E x B term share: the sizes of a tile, and its three fused kernels. */
#ifndef LKS_GPU_NONLINEARITY_TILES_H
#define LKS_GPU_NONLINEARITY_TILES_H

#include "gpu/kernels/nonlinearity/job.h"
#include "gpu/physics.h"
#include "physics/nonlinearity/layout.h"

typedef struct {
    lks_nonlinearity_job job; /* with only the sizes and steps set */
    size_t planes, plane_tiles;
    size_t piece, piece_bytes; /* tiles in one call of a transform, and their work array */
} lks_nonlinearity_tiles;

/* `values` is `spectra` where the transforms work in place. */
typedef struct {
    void *job, *roots, *in[NONLINEARITY_INPUTS], *updated;
    void *spectra, *values;
} lks_tile_buffers;

typedef struct {
    lks_launch spread, multiply, gather;
} lks_tile_launches;

lks_nonlinearity_tiles lks_nonlinearity_tiles_of(const lks_work *work, size_t piece);

/* A new buffer of exp(2 pi i j / M), for j below M. */
lks_status lks_upload_roots(const lks_port *port, void **buffer, lks_error *err);

lks_tile_launches lks_tile_launches_of(const lks_port *port, const lks_tile_buffers *buffers,
                                       size_t blocks);

/* The drivers for cpu, and for cuda and opencl. */
lks_port_driver lks_nonlinearity_on_host, lks_nonlinearity_in_chunks;

#endif
