/* Coordinates, and the neighbours of cells that only their latitudes and longitudes place. */
#ifndef LKS_COMPARE_SCAN_MESH_H
#define LKS_COMPARE_SCAN_MESH_H

#include "compare/source.h"

enum { LKS_WAYS = 4 }; /* south, north, west and east; on a grid, back and forth along each axis */
#define LKS_NO_NEIGHBOUR UINT32_MAX

typedef float lks_place[2]; /* latitude and longitude [radian] */

/* Start from all zero. */
typedef struct {
    const lks_variable *angles[2];
    size_t first, count;
    size_t width;   /* if the cells are the rows of a regular grid, end to end; else 0 */
    uint32_t *next; /* [cell * LKS_WAYS + way]; NULL for such rows, or if the cells cover no area */
    lks_place *places; /* by cell, if there is `next` */
} lks_mesh;

/* The coordinates of a regular grid; all zero for any other. */
typedef struct {
    double *latitudes; /* [radian] */
    size_t parallels, meridians;
    double period; /* meridians in a full turn: one less if the last repeats the first */
} lks_graticule;

/* The caller frees the latitudes. */
lks_status lks_read_graticule(const lks_source *source, const lks_variable *const angles[2],
                              lks_graticule *out, lks_error *err);

/* Links `count` cells from `first` along a dimension, unless the mesh holds just those already. */
lks_status lks_mesh_link(lks_mesh *mesh, const lks_source *source,
                         const lks_variable *const angles[2], const char *dim, size_t first,
                         size_t count, lks_error *err);
void lks_mesh_free(lks_mesh *mesh);

#endif
