/* The votes round a suspect, side by side, and the shapes that they show. */
#ifndef LKS_COMPARE_SCAN_OUTLINE_H
#define LKS_COMPARE_SCAN_OUTLINE_H

#include "compare/scan/suspects.h"

enum { LKS_LONG_SIDE = 12 }; /* faces */

typedef struct {
    size_t votes[LKS_WAYS][LKS_OPINIONS], all[LKS_OPINIONS];
    size_t telling, told[LKS_WAYS]; /* faces that are for it and telling: all, and by side */

    size_t exact[LKS_WAYS], certain[LKS_WAYS], negligible, claimed;
    double jump, sureness;       /* the mean over the faces that are for it, and its weight */
    size_t cells, rows, columns; /* a run has one row */
    size_t depth; /* planes that a run passes through in turn, each repeating the evidence */
} lks_outline;

/* extent.c: an outline with no votes. */
lks_outline lks_size_of(const lks_slab *slab, const lks_suspect *suspect);
size_t lks_cell_in(const lks_slab *slab, const lks_suspect *suspect, size_t row, size_t column);
/* Sets a mark on a suspect's cells or clears it, and returns how many had it. */
size_t lks_paint(const lks_slab *slab, const lks_suspect *suspect, unsigned mark, int change);

/* A scaled suspect less the zeros round it, in which no factor shows. */
lks_suspect lks_without_zeros(const lks_slab *slab, const lks_suspect *suspect);

/* A face of a suspect's own cell toward another cell or the edge of the plane. */
typedef struct {
    lks_site inner;
    size_t way, passed /* cells of that side */;
    bool at_edge;
} lks_face;

/* Moves on through the sides, from a face that is zero but for its way. False after the last. */
bool lks_next_face(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *size,
                   lks_face *face);
/* For a site in one of the suspect's planes. */
bool lks_holds(const lks_slab *slab, const lks_suspect *suspect, lks_site site);

lks_outline lks_outline_of(const lks_slab *slab, const lks_suspect *suspect);
size_t lks_faces_in(const size_t *votes);
size_t lks_agreeing(const size_t *votes);
/* A side at the edge of the plane has no faces, and counts as whole. */
bool lks_is_whole(const size_t *votes);
bool lks_is_full_run(const lks_outline *outline);
bool lks_shows_every_side(const lks_outline *outline);
/* Two sides that meet show the factor; night or the edge of the plane may hide the rest. They need
 * 4 by 4 telling faces, of which an exact one counts twice, or are long flanks and an exact end.
 */
bool lks_has_sharp_corner(const lks_outline *outline);
bool lks_has_a_certain_end(const lks_outline *outline);
/* Certain ones count twice. */
size_t lks_exact_faces_of(const lks_outline *outline);
/* Those that the edge of the plane does not take. */
size_t lks_sides_of(const lks_outline *outline);
/* Those that night or a mask does not hide either. */
size_t lks_voiced_sides_of(const lks_outline *outline);
/* It reaches across the plane. */
bool lks_is_band(const lks_outline *outline);
/* Most faces agree, and night hides no side. */
bool lks_is_closed(const lks_outline *outline);
/* One factor is telling on three sides, on both ends, round a corner or at most faces.
 * Nature's steps between two latitudes, and its twilight, have only long sides. */
bool lks_is_plain(const lks_slab *slab, const lks_outline *outline);
/* Dozens of faces are exact, most are telling and none is against it. */
bool lks_is_one_long_step(const lks_outline *outline);
/* It is one row or a run, of full size, and both ends are for it. */
bool lks_has_both_ends(const lks_outline *outline);
/* It is a run of full size. One end is for it, and so is the other, or a flank of 32 faces or all.
 */
bool lks_shows_an_end_and_more(const lks_outline *outline);
/* It is such a run, with one end certain of the factor and the other exact. That outweighs some of
 * the flanks, which say little where it lies along the terminator or a change of sign. */
bool lks_has_exact_ends(const lks_outline *outline);
/* It is scaled, in a plane with a night, and a long side or a certain end shows the factor.
 * Sunlight makes no such step, though a tropopause does. */
bool lks_crosses_the_day(const lks_slab *slab, const lks_suspect *suspect,
                         const lks_outline *outline);
bool lks_has_full_size(const lks_suspect *suspect, const lks_outline *outline);
/* A run through the levels of a column or two repeats one piece of evidence many times. */
bool lks_has_footprint(const lks_outline *outline);
/* Three sides, two close ones, or a corner: what a bite out of an edge has, and the staircase of a
 * smooth outline has not. */
bool lks_is_bite(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline);
/* plausible.c: whether it would be a finding in a field with no other edge. */
bool lks_is_borne_out(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline);

#endif
