/* The part of a variable that is in memory, seen as planes of neighbouring cells. */
#ifndef LKS_COMPARE_SCAN_SLAB_H
#define LKS_COMPARE_SCAN_SLAB_H

#include "compare/scan/findings.h"
#include "compare/scan/layout.h"
#include "compare/scan/mesh.h"

/* What is known of a cell. The first two have one bit for each way. */
enum {
    LKS_BREAKS = 0xf,    /* the values jump at these faces */
    LKS_SEEDS = 0xf0,    /* a search for the flaw in hand starts from these */
    LKS_VOID = 1 << 8,   /* missing, or not finite */
    LKS_ABSENT = 1 << 9, /* missing, and maybe not by design */
    LKS_FROZEN = 1 << 10,
    LKS_ZERO = 1 << 11,
    LKS_CHANGED = 1 << 12,   /* since the last record, by more than rounding */
    LKS_EXPLAINED = 1 << 13, /* in a suspect that is closed all round */
    LKS_CLAIMED = 1 << 14,   /* in a finding */
    LKS_OWN = 1 << 15        /* in the suspect that is being judged */
};

typedef struct {
    size_t stride, length;
} lks_extent;

/* The cells of a plane, by kind. */
typedef struct {
    bool taken;
    bool wraps[2];     /* the field goes on smoothly from the end of this axis to its start */
    bool night_sought; /* see lks_seek_night, which sets what follows but smooth_day */
    bool dawns, round; /* a night ends once along most parallels; and at a circle */
    bool plainly; /* round, by its arcs alone: transport may leave a night that is only just so */
    bool smooth_day;    /* up to the terminator, but for the sunlight; set by sides.c */
    double dusk;        /* the greatest magnitude of a night that is only dim; else 0 */
    bool fractions;     /* a value is no small whole number */
    double least, most; /* magnitudes of the values that are not zero */
    uint32_t valid, negative, absent, frozen, zero, changed, varying;
    uint32_t breaking, leaping; /* faces where the values jump, and where by a quarter or more */
} lks_census;

typedef struct {
    size_t rank;
    lks_box box;
    size_t count;
    double *values;
    lks_extent records;   /* of length 1 if there are none */
    size_t first, end;    /* the records to be scanned; the rest are for comparison */
    double step, epsilon; /* a stored value is rounded by about step + epsilon |value| */
    bool suspect_fill;    /* no other record can show whether a missing value was meant */
    bool is_one_side;     /* of the terminator, and the other is zeroed: see sides.c */
    lks_flaw last_flaw;   /* that is searched for */

    lks_geometry geometry;
    lks_extent axes[2];      /* the first has length 1 in a mesh or a line */
    const uint32_t *mesh;    /* in a mesh */
    const lks_place *places; /* likewise */
    lks_graticule graticule;
    bool folded; /* both axes are one dimension */
    size_t plane_count;
    uint16_t *marks;
    lks_census *census;                /* by plane */
    struct lks_remembered_jump *jumps; /* zero at first */
    float *pending;                    /* by cell; zero between searches for runs */
} lks_slab;

typedef struct {
    size_t cell;
    size_t at[2];
} lks_site;

void lks_slab_view(lks_slab *slab, const lks_view *view);
size_t lks_slab_stride(const lks_slab *slab, size_t dim);
void lks_slab_index(const lks_slab *slab, size_t cell, size_t *index); /* in the variable */

lks_box lks_slab_box(const lks_slab *slab, size_t first, size_t last); /* from two corners */

/* fold.c: the width of the rows that a line's values show it to consist of, or 0. */
size_t lks_width_of_line(const lks_slab *slab);
/* Views a line or a mesh as a map with rows of that width, unless it is 0. */
void lks_fold(lks_slab *slab, size_t width);

/* A plane is known by its number, and starts at its origin. */
size_t lks_plane_of(const lks_slab *slab, size_t cell);
size_t lks_plane_origin(const lks_slab *slab, size_t plane);
size_t lks_record_of(const lks_slab *slab, size_t cell);
bool lks_is_scanned(const lks_slab *slab, size_t cell);
/* The same cell one record before, or if nothing earlier can be compared one record after; `needs`
 * is how many records must precede that one. SIZE_MAX if there is none. */
size_t lks_other_time(const lks_slab *slab, size_t cell, size_t needs);

/* marks.c: marks a plane's cells and counts them, unless that was done. */
const lks_census *lks_take_census(const lks_slab *slab, size_t cell);

/* marks.c: whether a finding holds a cell of the plane. */
bool lks_has_a_finding(const lks_slab *slab, size_t origin);

/* Whether the values jump so often that only a large box could be told from them. */
static inline bool lks_is_rough(const lks_census *census)
{
    return census->breaking > census->valid / 4 && census->leaping > census->valid / 8;
}

/* Whether the plane spans so many decades that its zeros may be values that were dropped. */
static inline bool lks_underflows(const lks_census *census)
{
    return census->least < 1e-25 * census->most;
}

enum { LKS_SEED_SHIFT = 4 };

static inline unsigned lks_seeds_at(const lks_slab *slab, size_t cell)
{
    return (unsigned)(slab->marks[cell] & LKS_SEEDS) >> LKS_SEED_SHIFT;
}

static inline lks_site lks_site_of(const lks_slab *slab, size_t cell)
{
    return (lks_site){cell,
                      {cell / slab->axes[0].stride % slab->axes[0].length,
                       cell / slab->axes[1].stride % slab->axes[1].length}};
}

static inline lks_site lks_site_at(const lks_slab *slab, size_t origin, size_t row, size_t column)
{
    return (lks_site){origin + row * slab->axes[0].stride + column * slab->axes[1].stride,
                      {row, column}};
}

#define LKS_EACH_SITE(slab, origin, site)                                                          \
    for (lks_site site = {(origin), {0, 0}}; (site).at[0] < (slab)->axes[0].length;                \
         (site) = (site).at[1] + 1 < (slab)->axes[1].length                                        \
                      ? lks_site_at((slab), (origin), (site).at[0], (site).at[1] + 1)              \
                      : lks_site_at((slab), (origin), (site).at[0] + 1, 0))

/* Moves to a neighbour. False, with the site as it was, at the edge of the plane. */
static inline bool lks_step(const lks_slab *slab, lks_site *site, size_t way)
{
    const size_t axis = slab->mesh ? 1 : way / 2, at = site->at[axis];
    const size_t next = slab->mesh ? slab->mesh[at * LKS_WAYS + way] : at + 2 * (way % 2) - 1;
    if (next >= slab->axes[axis].length)
        return false;
    site->cell += (next - at) * slab->axes[axis].stride;
    site->at[axis] = next;
    return true;
}

/* marks.c: moves from the edge of the plane across the date line, if there is one. */
bool lks_cross_date_line(const lks_slab *slab, lks_site *site, size_t way);

static inline bool lks_step_round(const lks_slab *slab, lks_site *site, size_t way)
{
    return lks_step(slab, site, way) || lks_cross_date_line(slab, site, way);
}

#endif
