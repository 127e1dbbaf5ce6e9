/* Rectangles and runs whose faces speak for a flaw, and which of them nature would not make. */
#ifndef LKS_COMPARE_SCAN_SUSPECTS_H
#define LKS_COMPARE_SCAN_SUSPECTS_H

#include "compare/scan/evidence.h"
#include "compare/scan/night.h"
#include "compare/scan/sunlight.h"

enum { LKS_LEAST_SIDE = 4, LKS_LEAST_RUN = 16 }; /* cells of a box that nothing hides */

/* What is left of a scaled suspect when its factor is taken out: see relief.h. */
typedef enum {
    LKS_UNTRIED,
    LKS_FUTILE,  /* no more is gained than with nature's shapes */
    LKS_HELPFUL, /* enough, if the votes agree */
    LKS_FLAWLESS /* enough without them */
} lks_repair;

typedef struct {
    lks_idea idea;
    bool is_run;
    size_t first, last; /* cells: the ends of a run, or two opposite corners of a rectangle */
    size_t seed;        /* a cell within */
    double score;       /* the weight of its faces */
    lks_repair repair;  /* once it is plausible */
    double doubt;       /* more relief that it needs, since the field has many false leads */
} lks_suspect;

/* rectangles.c: the best rectangle that has part of a side along `length` faces, from a site on,
 * and is at `least` so deep. `scratch` holds LKS_RECTANGLE_SCRATCH doubles for each cell of the
 * plane's longer side. */
enum { LKS_RECTANGLE_SCRATCH = 4 };
lks_suspect lks_best_rectangle(const lks_slab *slab, lks_idea idea, lks_site site, size_t way,
                               size_t length, size_t least, double *scratch);

/* runs.c: the best run in memory that starts near a cell, or with `forward` false ends there. */
lks_suspect lks_best_run(const lks_slab *slab, lks_idea idea, size_t cell, bool forward);
/* The best run of a row or more, that has the face from this cell in its first or last flank. */
lks_suspect lks_run_from_flank(const lks_slab *slab, lks_idea idea, size_t cell, bool forward);
/* All but a run has the same faces as the run. Of the two, the shorter is the likelier. */
double lks_likelihood_of(const lks_slab *slab, const lks_suspect *run);
/* The most cells that a run from this one may have. */
size_t lks_room_from(const lks_slab *slab, size_t anchor, bool forward);

/* guesses.c: what a scaled run leaves of a plane that it starts or ends; else a suspect with no
 * score. */
lks_suspect lks_rest_of_plane(const lks_slab *slab, const lks_suspect *run);
/* A rectangle of one long row as the run that it is too, where growth may stop at a change of sign.
 */
lks_suspect lks_row_as_run(const lks_slab *slab, const lks_suspect *rectangle);
/* Whole rows that stop two short of the edge, with one more: the last row alone cannot vote. */
lks_suspect lks_rows_toward_pole(const lks_slab *slab, const lks_suspect *run);
/* The run from an end at this cell to the next end that faces it, whatever the flanks say. One
 * of the two must be exact. */
lks_suspect lks_run_between_ends(const lks_slab *slab, lks_idea idea, size_t cell, bool forward);
/* A frozen run with the frozen cells that go on from its ends, if they are no constant. */
lks_suspect lks_whole_pattern(const lks_slab *slab, const lks_suspect *run);
/* The short run from an end at this cell whose repair smooths the field most. */
lks_suspect lks_run_from_end(const lks_slab *slab, lks_idea idea, size_t cell, bool forward);

/* habit.c: how common such faces are elsewhere, in the suspect's plane or in a table's record. */
typedef enum {
    LKS_SEAMLESS, /* there are none */
    LKS_FADING,   /* there are holes, but the field heads for them */
    LKS_EDGED,    /* along a long line or two, as at a sharp terminator */
    LKS_RAGGED    /* round many shapes, as of islands or clouds */
} lks_habit;

typedef struct {
    lks_idea idea; /* if broken, with the mean step of the suspect's faces */
    bool telling;  /* only telling faces count */
    /* Other levels count too, except at the same place. A band may be where a sloping surface, such
     * as the tropopause, cuts this one, and a frozen box may go through the planes of a table. */
    bool across_planes;
    bool attached; /* it may be part of a larger hole, such as one that rounding freezes */
    size_t strays; /* so many more may be like it by chance */
} lks_kin;

lks_habit lks_habit_of(const lks_slab *slab, lks_kin kin, size_t cell);

/* plausible.c: whether a suspect would be a finding in a seamless field. It gets a better factor.
 */
bool lks_is_plausible(const lks_slab *slab, lks_suspect *suspect);
/* Whether a plausible one still is, now that it has a doubt. */
bool lks_survives_repair(const lks_slab *slab, lks_suspect *suspect);
/* verdict.c: judges plausible suspects, which come best first, and adds those that stand. */
void lks_convict(const lks_slab *slab, const lks_suspect *suspects, size_t count,
                 lks_findings *findings);
/* Adds one, and marks its cells. */
void lks_claim(const lks_slab *slab, const lks_suspect *suspect, lks_findings *findings);

/* suspects.c: searches the scanned planes of a slab, and adds what it finds. */
lks_status lks_find_boxes(const lks_slab *slab, lks_findings *findings, lks_error *err);
/* Only for scaled boxes, and by their faces. */
lks_status lks_find_factors(const lks_slab *slab, lks_findings *findings, lks_error *err);

/* steps.c: adds the scaled runs of a grid that only their own row shows. */
void lks_find_steps(const lks_slab *slab, lks_findings *findings);

/* patches.c: adds the short scaled runs of a mesh that its faces cannot show. */
void lks_find_patches(const lks_slab *slab, lks_findings *findings);

/* Whether surfaces round the first cells of a scaled run in a mesh all show its step. */
bool lks_surfaces_agree(const lks_slab *slab, const lks_suspect *suspect);

/* The rest are for planes of 1,000 cells or more that have a night. */

/* dark_days.c: adds the zeroed or stale runs and rectangles that only the shape of the night tells
 * from it. */
void lks_find_dark_days(const lks_slab *slab, lks_findings *findings);
/* The same in one plane, from the exact circle of a day that fades. */
void lks_find_in_sunlight(const lks_slab *slab, const lks_sunlight *light, lks_findings *findings);

/* sides.c: adds the boxes that the terminator or fading sunlight hides. */
lks_status lks_find_by_sunlight(const lks_slab *slab, lks_findings *findings, lks_error *err);

/* bites.c: adds what keeps a night from being an exact circle. */
lks_status lks_find_bites(const lks_slab *slab, lks_findings *findings, lks_error *err);

/* holes.c: adds the cells if they fill one run or rectangle that is zeroed or stale. */
bool lks_add_hole(const lks_slab *slab, size_t origin, const lks_night_misfit *off,
                  lks_findings *findings);

/* planes.c: adds the planes that are flawed as a whole, and so have no faces. */
typedef struct {
    lks_findings *records; /* frozen whole, which is a flaw only where it is the exception */
    size_t halts, moves;   /* how often a record froze, and how often one moved */
} lks_repeats;

void lks_find_planes(const lks_slab *slab, lks_findings *findings, lks_repeats *repeats);

#endif
