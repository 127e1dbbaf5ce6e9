/* Cells are sorted into bins of latitude and longitude, and each takes the nearest cell in each
 * quarter of the compass. */
#include "compare/scan/mesh.h"

#include "compare/comparison.h"
#include "compare/decode.h"
#include "compare/scan/layout.h"

#include <math.h>
#include <stdlib.h>

enum { FARTHEST_RING = 6, MOST_FROM_BIN = 32, LONGEST_AXIS = 1 << 16 };

typedef struct {
    double *angles[2]; /* in widths of a bin from the lowest; NaN if unknown */
    size_t bins[2], count;
    uint32_t *head, *link; /* a list for each bin */
} index_of_cells;

static lks_status read_angles(const lks_source *source, const lks_variable *angle, const char *dim,
                              size_t first, size_t count, double *values, lks_error *err)
{
    size_t start[LKS_MAX_RANK] = {0}, lengths[LKS_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
    const size_t d = lks_find_dim(&angle->shape, dim);
    void *raw = calloc(count, sizeof(double));
    if (!raw)
        return lks_no_memory(err);
    start[d] = first;
    lengths[d] = count;
    const lks_status status = source->read(source, angle, start, lengths, raw, NULL, err);
    if (status == LKS_OK)
        lks_decode(angle, LKS_IN_DOUBLE, raw, count, values, NULL);
    free(raw);
    return status;
}

static bool is_axis(const lks_variable *angle)
{
    return angle && angle->shape.rank == 1 && angle->shape.dims[0].length >= LKS_SHORTEST_SIDE &&
           angle->shape.dims[0].length <= LONGEST_AXIS;
}

lks_status lks_read_graticule(const lks_source *source, const lks_variable *const angles[2],
                              lks_graticule *out, lks_error *err)
{
    *out = (lks_graticule){0};
    if (!is_axis(angles[0]) || !is_axis(angles[1]))
        return LKS_OK;
    const lks_dim *north = &angles[0]->shape.dims[0], *east = &angles[1]->shape.dims[0];
    if (strcmp(north->name, east->name) == 0)
        return LKS_OK;
    out->latitudes = calloc(north->length + east->length, sizeof(double));
    if (!out->latitudes)
        return lks_no_memory(err);
    double *longitudes = out->latitudes + north->length;
    LKS_TRY(read_angles(source, angles[0], north->name, 0, north->length, out->latitudes, err));
    LKS_TRY(read_angles(source, angles[1], east->name, 0, east->length, longitudes, err));
    for (size_t i = 0; i < north->length; i++)
        out->latitudes[i] *= lks_degrees_per_unit(angles[0]) * M_PI / 180.0;
    double span = 0.0;
    for (size_t i = 1; i < east->length; i++)
        span +=
            remainder((longitudes[i] - longitudes[i - 1]) * lks_degrees_per_unit(angles[1]), 360.0);
    out->parallels = north->length;
    out->meridians = east->length;
    out->period = 360.0 * (double)(east->length - 1) / fabs(span);
    return LKS_OK;
}

/* The length of rows along which one angle stays and the other repeats itself, or 0. */
static size_t width_of_rows(const index_of_cells *cells)
{
    const size_t along = cells->angles[0][0] == cells->angles[0][1];
    const double *staying = cells->angles[!along], *running = cells->angles[along];
    size_t width = 1;
    while (width < cells->count && staying[width] == staying[0])
        width++;
    if (cells->count % width != 0 || width < LKS_SHORTEST_SIDE ||
        cells->count / width < LKS_SHORTEST_SIDE)
        return 0;
    for (size_t i = 0; i < cells->count; i++)
        if (staying[i] != staying[i - i % width] || running[i] != running[i % width])
            return 0;
    return width;
}

/* False if the cells have no extent in one direction. */
static bool choose_bins(index_of_cells *cells)
{
    double low[2] = {HUGE_VAL, HUGE_VAL}, high[2] = {-HUGE_VAL, -HUGE_VAL};
    for (size_t a = 0; a < 2; a++)
        for (size_t i = 0; i < cells->count; i++) {
            double *angle = &cells->angles[a][i];
            *angle = fabs(*angle) <= 720.0 ? *angle : (double)NAN;
            low[a] = fmin(low[a], *angle);
            high[a] = fmax(high[a], *angle);
        }
    const double span[2] = {high[0] - low[0], high[1] - low[1]};
    if (!(span[0] > 1e-3 * span[1] && span[1] > 1e-3 * span[0]))
        return false;
    const double width = sqrt(span[0] * span[1] * 2.0 / (double)cells->count);
    if (!(width > 0.0))
        return false;
    for (size_t a = 0; a < 2; a++) {
        cells->bins[a] = (size_t)(span[a] / width) + 1;
        for (size_t i = 0; i < cells->count; i++)
            cells->angles[a][i] = (cells->angles[a][i] - low[a]) / width;
    }
    return true;
}

static bool is_placed(const index_of_cells *cells, size_t cell)
{
    return !isnan(cells->angles[0][cell] + cells->angles[1][cell]);
}

static void try_bin(const index_of_cells *cells, size_t cell, size_t bin, double *nearest,
                    uint32_t *next)
{
    uint32_t other = cells->head[bin];
    for (size_t n = 0; other != LKS_NO_NEIGHBOUR && n < MOST_FROM_BIN; n++) {
        const double north = cells->angles[0][other] - cells->angles[0][cell];
        const double east = cells->angles[1][other] - cells->angles[1][cell];
        const double squared = north * north + east * east;
        const size_t way = fabs(north) >= fabs(east) ? north > 0.0 : 2U + (east > 0.0);
        if (squared > 0.0 && squared < nearest[way]) {
            nearest[way] = squared;
            next[way] = other;
        }
        other = cells->link[other];
    }
}

/* Returns how many neighbours the cell has. */
static size_t link_cell(const index_of_cells *cells, size_t cell, uint32_t *next)
{
    double nearest[LKS_WAYS] = {HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL}, farthest = HUGE_VAL;
    const ptrdiff_t row = (ptrdiff_t)cells->angles[0][cell];
    const ptrdiff_t column = (ptrdiff_t)cells->angles[1][cell];
    for (ptrdiff_t ring = 0; ring <= FARTHEST_RING && farthest > (double)((ring - 1) * (ring - 1));
         ring++) {
        for (ptrdiff_t y = row - ring; y <= row + ring; y++)
            for (ptrdiff_t x = column - ring; x <= column + ring;
                 x += y == row - ring || y == row + ring ? 1 : 2 * ring)
                if ((size_t)y < cells->bins[0] && (size_t)x < cells->bins[1])
                    try_bin(cells, cell, (size_t)y * cells->bins[1] + (size_t)x, nearest, next);
        farthest = fmax(fmax(nearest[0], nearest[1]), fmax(nearest[2], nearest[3]));
    }
    size_t found = 0;
    for (size_t way = 0; way < LKS_WAYS; way++)
        found += next[way] != LKS_NO_NEIGHBOUR;
    return found;
}

/* False if most cells lie along a line, as those of a transect do. */
static bool link_cells(const index_of_cells *cells, uint32_t *next)
{
    memset(cells->head, 0xff, cells->bins[0] * cells->bins[1] * sizeof(uint32_t));
    memset(next, 0xff, cells->count * LKS_WAYS * sizeof(uint32_t));
    for (size_t i = 0; i < cells->count; i++)
        if (is_placed(cells, i)) {
            uint32_t *head = &cells->head[(size_t)cells->angles[0][i] * cells->bins[1] +
                                          (size_t)cells->angles[1][i]];
            cells->link[i] = *head;
            *head = (uint32_t)i;
        }
    size_t surrounded = 0;
    for (size_t i = 0; i < cells->count; i++)
        surrounded += is_placed(cells, i) && link_cell(cells, i, &next[i * LKS_WAYS]) >= 3;
    return 2 * surrounded > cells->count;
}

static lks_status keep_places(const index_of_cells *cells, const lks_variable *const angles[2],
                              lks_mesh *mesh, lks_error *err)
{
    mesh->places = calloc(cells->count, sizeof *mesh->places);
    if (!mesh->places)
        return lks_no_memory(err);
    for (size_t a = 0; a < 2; a++) {
        const double radians = lks_degrees_per_unit(angles[a]) * M_PI / 180.0;
        for (size_t i = 0; i < cells->count; i++)
            mesh->places[i][a] = (float)(cells->angles[a][i] * radians);
    }
    return LKS_OK;
}

lks_status lks_mesh_link(lks_mesh *mesh, const lks_source *source,
                         const lks_variable *const angles[2], const char *dim, size_t first,
                         size_t count, lks_error *err)
{
    if (mesh->angles[0] == angles[0] && mesh->angles[1] == angles[1] && mesh->first == first &&
        mesh->count == count)
        return LKS_OK;
    lks_mesh_free(mesh);
    if (lks_find_dim(&angles[0]->shape, dim) == LKS_NO_DIM ||
        lks_find_dim(&angles[1]->shape, dim) == LKS_NO_DIM)
        return LKS_OK;
    lks_arena arena = {0};
    index_of_cells cells = {
        .angles = {LKS_NEW(&arena, double, count), LKS_NEW(&arena, double, count)},
        .count = count,
        .link = LKS_NEW(&arena, uint32_t, count)};
    lks_status status =
        cells.angles[0] && cells.angles[1] && cells.link ? LKS_OK : lks_no_memory(err);
    for (size_t a = 0; a < 2 && status == LKS_OK; a++)
        status = read_angles(source, angles[a], dim, first, count, cells.angles[a], err);
    const size_t width = status == LKS_OK ? width_of_rows(&cells) : 0;
    if (status == LKS_OK && width == 0)
        status = keep_places(&cells, angles, mesh, err);
    if (status == LKS_OK && width == 0 && choose_bins(&cells)) {
        cells.head = LKS_NEW(&arena, uint32_t, cells.bins[0] * cells.bins[1]);
        mesh->next = calloc(count * LKS_WAYS, sizeof(uint32_t));
        status = cells.head && mesh->next ? LKS_OK : lks_no_memory(err);
        if (status != LKS_OK || !link_cells(&cells, mesh->next))
            lks_mesh_free(mesh);
    }
    if (status == LKS_OK)
        *mesh = (lks_mesh){{angles[0], angles[1]}, first, count, width, mesh->next, mesh->places};
    lks_arena_free(&arena);
    return status;
}

void lks_mesh_free(lks_mesh *mesh)
{
    free(mesh->next);
    free(mesh->places);
    *mesh = (lks_mesh){0};
}
