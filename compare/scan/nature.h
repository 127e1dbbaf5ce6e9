/* The shapes that nature makes too: night, masks, and steps from one latitude to the next. */
#ifndef LKS_COMPARE_SCAN_NATURE_H
#define LKS_COMPARE_SCAN_NATURE_H

#include "compare/scan/outline.h"

/* Nature makes it so often that no other record could convict it. For `telling` see lks_kin. */
bool lks_is_natural(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline,
                    bool telling);
/* The field is level, but for edges. */
bool lks_is_mask_like(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline);
/* It is a band with a third or more of its rows on either side of the equator. */
bool lks_is_tropical(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *outline);

/* Whether the field falls twentyfold or more from cell to cell, twice, at or beside a cell.
 * Transport draws such a tail out of the day, and each of its rows is a copy of the one before. */
bool lks_is_in_a_tail(const lks_slab *slab, lks_site site);

#endif
