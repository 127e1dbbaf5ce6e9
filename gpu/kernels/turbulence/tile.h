/* A block's tile of columns, and how its threads share it.
 *
 * The block holds a few levels of the tile and its halo on the chip, each as a sheet of points in
 * which every stencil has the same offsets. A GPU thread owns a few columns in a line along y, so
 * that they share their loads. On the host one thread owns them all, in loops that vectorise. */
#ifndef LKS_GPU_KERNELS_TURBULENCE_TILE_H
#define LKS_GPU_KERNELS_TURBULENCE_TILE_H

#include "gpu/kernels/trace.h"
#include "gpu/kernels/turbulence/setup.h"

/* The halo is two points to the west and south, and three to the east and north. A GPU fetches the
 * points in pairs, and so a fourth to the east. */
enum { HALO_BEFORE = 2, HALO = 5, PARCEL = ON_HOST ? 1 : 2 };
#define SHEET_PITCH(width) ((width) + HALO + PARCEL - 1)
#define SHEET_POINTS(width, height) (SHEET_PITCH(width) * ((height) + HALO))

/* The levels on the chip. The last of the state's is on its way there. */
enum { STATE_LEVELS = ON_HOST ? 4 : 3, KV_LEVELS = 2 };

/* The most columns that a thread owns, and the most points of a sheet that it fetches. */
#if ON_HOST
enum {
    MOST_OWNED = HOST_TILE_WIDTH * HOST_TILE_HEIGHT,
    MOST_FETCHED = SHEET_POINTS(HOST_TILE_WIDTH, HOST_TILE_HEIGHT)
};
#else
enum {
    MOST_OWNED = LARGE_TILE_ROWS,
    MOST_FETCHED =
        PARCEL * (SHEET_POINTS(LARGE_TILE_WIDTH, LARGE_TILE_HEIGHT) / (PARCEL * TILE_THREADS) + 1)
};
#endif

/* Arrays share buffers, so the compiler cannot see that a loop's turns are independent. */
#if !ON_HOST || STAGED
#define INDEPENDENT
#elif defined(__clang__)
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

typedef struct {
    lks_i32 nx, ny, nz, plane, cells, step;
    lks_i32 now, next; /* where each half of the state starts */
} extent;

typedef struct {
    SHARED real *state, *kh, *kv; /* sheets */
    GLOBAL const turbulence_level *levels;
    GLOBAL real *next, *pulls; /* [field][z][y][x] */
    trace_buffer trace;
    extent grid;
    lks_i32 first_x, first_y, width, height;     /* on a GPU it may hang over the grid's edge */
    lks_i32 pitch, points, sheet;                /* `sheet` leads from one to the next */
    lks_i32 own_x, own_y, own_width, own_height; /* this thread's columns, within the tile */
    bool owns_any;
} tile;

typedef struct {
    lks_i32 x, y;   /* within the tile */
    lks_i32 number; /* among the thread's own */
    lks_i32 point;  /* in a sheet */
    lks_i32 at;     /* in a level of the grid */
    bool on_grid;
} column;

FUNCTION lks_i32 lesser(lks_i32 a, lks_i32 b)
{
    return a < b ? a : b;
}

FUNCTION extent extent_of(GLOBAL const turbulence_setup *setup)
{
    extent grid;
    grid.nx = setup->nx;
    grid.ny = setup->ny;
    grid.nz = setup->nz;
    grid.plane = grid.nx * grid.ny;
    grid.cells = grid.plane * grid.nz;
    grid.step = setup->step;
    grid.now = (grid.step & 1) * TURBULENCE_MIXED * grid.cells;
    grid.next = TURBULENCE_MIXED * grid.cells - grid.now;
    return grid;
}

/* On a GPU the shape must be constant, so that loops unroll, and offsets and tests fold. */
FUNCTION void place_tile(tile *t, lks_i32 block, lks_i32 width, lks_i32 height, lks_i32 rows)
{
    const lks_i32 across = (t->grid.nx - 1) / width + 1;
    t->first_x = block % across * width;
    t->first_y = block / across * height;
    t->width = ON_HOST ? lesser(width, t->grid.nx - t->first_x) : width;
    t->height = ON_HOST ? lesser(height, t->grid.ny - t->first_y) : height;
    t->pitch = SHEET_PITCH(t->width);
    t->points = SHEET_POINTS(t->width, t->height);
    t->sheet = ON_HOST ? MOST_FETCHED : t->points;
    t->own_x = (lks_i32)(THREAD_INDEX % (lks_u32)width);
    t->own_y = (lks_i32)(THREAD_INDEX / (lks_u32)width) * rows;
    t->own_width = ON_HOST ? t->width : 1;
    t->own_height = ON_HOST ? t->height : rows;
    t->owns_any = ON_HOST || width * height >= TILE_THREADS * rows || t->own_y < height;
}

FUNCTION lks_i32 point_at(const tile *t, lks_i32 x, lks_i32 y)
{
    return (y + HALO_BEFORE) * t->pitch + x + HALO_BEFORE;
}

/* Where a point lies in a level of the periodic grid. */
FUNCTION lks_i32 wrapped(const tile *t, lks_i32 point)
{
    const lks_i32 nx = t->grid.nx, ny = t->grid.ny;
    const lks_i32 x = t->first_x + point % t->pitch + HALO_BEFORE * (nx - 1);
    const lks_i32 y = t->first_y + point / t->pitch + HALO_BEFORE * (ny - 1);
    return y % ny * nx + x % nx;
}

FUNCTION column own_column(const tile *t, lks_i32 i, lks_i32 j)
{
    const lks_i32 x = t->own_x + i, y = t->own_y + j;
    const column c = {x,
                      y,
                      j * t->own_width + i,
                      point_at(t, x, y),
                      (t->first_y + y) * t->grid.nx + t->first_x + x,
                      ON_HOST || (t->first_x + x < t->grid.nx && t->first_y + y < t->grid.ny)};
    return c;
}

FUNCTION lks_i32 index_of(const tile *t, lks_i32 field, lks_i32 k, column c)
{
    return field * t->grid.cells + k * t->grid.plane + c.at;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared. */
#define FOR_EACH_OWNED(t, i, j)                                                                    \
    UNROLL for (lks_i32 j = 0; j < (t)->own_height; j++)                                           \
        INDEPENDENT for (lks_i32 i = 0; i < (t)->own_width; i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The sheet of u at level k, which those of v and theta follow. */
FUNCTION SHARED real *state_sheets(const tile *t, lks_i32 k)
{
    return t->state + (lks_i32)((lks_u32)k % STATE_LEVELS) * TURBULENCE_MIXED * t->sheet;
}

FUNCTION SHARED real *kv_sheet(const tile *t, lks_i32 k)
{
    return t->kv + (lks_i32)((lks_u32)k % KV_LEVELS) * t->sheet;
}

#if STAGED
/* A point of the halo belongs to another block, which records it. */
FUNCTION real tap_point(const tile *t, lks_i32 field, lks_i32 k, lks_i32 point, real value)
{
    if (t->grid.step >= TURBULENCE_TRACED_STEPS)
        return value;
    const lks_i32 x = point % t->pitch - HALO_BEFORE, y = point / t->pitch - HALO_BEFORE;
    const lks_i32 index = t->grid.step * t->grid.cells + k * t->grid.plane + wrapped(t, point);
    if (x >= 0 && x < lesser(t->width, t->grid.nx - t->first_x) && y >= 0 &&
        y < lesser(t->height, t->grid.ny - t->first_y))
        return TAP(t->trace, (lks_u32)field, index, value);
    const lks_u64 given = t->trace[TRACE_GIVEN], first = t->trace[TRACE_STARTS + field];
    GLOBAL const real *values = (GLOBAL const real *)(t->trace + TRACE_HEADER);
    return given ? values[given + first + (lks_u64)index] : value;
}
#define TAP_POINT(t, field, k, point, value) tap_point(t, field, k, point, value)
#else
#define TAP_POINT(t, field, k, point, value) ((void)(t), (void)(k), (void)(point), (value))
#endif

#endif
