/* How the chemistry solver's blocks are cut for a device. */
#ifndef LKS_GPU_CHEMISTRY_SHAPE_H
#define LKS_GPU_CHEMISTRY_SHAPE_H

#include "gpu/device.h"
#include "mechanism/problem.h"

typedef struct {
    size_t lanes;   /* cells in a block */
    size_t workers; /* threads that share a cell */
    size_t threads; /* in a block */
    size_t group;   /* workers in a warp */
    size_t blocks_per_unit, blocks;
    size_t shared_bytes;  /* of a block's workspace on the chip, or 0 */
    size_t scratch_bytes; /* of a block's workspace in device memory, or 0 */
    size_t owned;         /* species per worker */
    bool in_registers;    /* their vectors */
    size_t tail;          /* last rows of the matrix, which are worked on in registers */
    bool on_host;
    bool unrolled; /* the mechanism is written out as code, divided if there are several workers */
    unsigned index_bits;
} lks_block_shape;

lks_status lks_block_shape_choose(const lks_problem *problem, const lks_recipe *recipe,
                                  const lks_device_limits *limits, lks_block_shape *out,
                                  lks_error *err);

/* The source that runs the shape. */
const char *lks_block_shape_source(const lks_block_shape *shape);

/* Appends what that source expects of a GPU's recipe. */
lks_status lks_block_shape_defines(const lks_problem *problem, const lks_block_shape *shape,
                                   lks_text *out, lks_error *err);

#endif
