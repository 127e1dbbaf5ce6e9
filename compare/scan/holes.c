/* From the cells that a night does not account for, to the run or rectangle that they fill. */
#include "compare/scan/night.h"
#include "compare/scan/suspects.h"

#include <float.h>

/* The columns that a row has in the run or the rectangle that holds the dark cells. */
static void columns_of(const lks_slab *slab, const lks_night_misfit *off, bool run, size_t row,
                       size_t *ends)
{
    ends[0] = !run ? off->low[1] : row == off->low[0] ? lks_site_of(slab, off->first).at[1] : 0;
    ends[1] = !run                  ? off->high[1]
              : row == off->high[0] ? lks_site_of(slab, off->last).at[1]
                                    : slab->axes[1].length - 1;
}

/* Those of that run or rectangle, or 0 unless all have the flaw and are not reported yet. */
static size_t cells_of_hole(const lks_slab *slab, size_t origin, const lks_night_misfit *off,
                            bool run, lks_flaw flaw)
{
    const unsigned hole = lks_hole_mark(flaw);
    size_t cells = 0;
    for (size_t row = off->low[0], ends[2]; row <= off->high[0]; row++) {
        columns_of(slab, off, run, row, ends);
        for (size_t column = ends[0]; column <= ends[1]; column++, cells++) {
            const unsigned marks = slab->marks[lks_site_at(slab, origin, row, column).cell];
            if ((marks & (hole | LKS_CLAIMED)) != hole)
                return 0;
        }
    }
    return cells;
}

static void add_rows(const lks_slab *slab, size_t origin, const lks_night_misfit *off, bool run,
                     lks_flaw flaw, lks_findings *findings)
{
    for (size_t row = off->low[0], ends[2]; row <= off->high[0]; row++) {
        columns_of(slab, off, run, row, ends);
        const lks_box box = lks_slab_box(slab, lks_site_at(slab, origin, row, ends[0]).cell,
                                         lks_site_at(slab, origin, row, ends[1]).cell);
        lks_findings_add(findings, (lks_finding){.flaw = flaw, .box = box});
        for (size_t column = ends[0]; column <= ends[1]; column++)
            slab->marks[lks_site_at(slab, origin, row, column).cell] |= LKS_CLAIMED;
    }
}

/* It must not be the night itself: transport or a mean widens the day by as much at the poles, so
 * at an equinox the night is a stripe and no circle. */
static bool add_flaw(const lks_slab *slab, size_t origin, const lks_night_misfit *off,
                     lks_flaw flaw, lks_findings *findings)
{
    const lks_census *census = lks_take_census(slab, origin);
    const size_t night =
        4 * (size_t)census->zero >= census->valid ? census->zero : census->valid / 2;
    const size_t in_run = cells_of_hole(slab, origin, off, true, flaw);
    const size_t cells = in_run > 0 ? in_run : cells_of_hole(slab, origin, off, false, flaw);
    if (cells == 0 || 4 * cells > 3 * night)
        return false;
    add_rows(slab, origin, off, in_run > 0, flaw, findings);
    return true;
}

bool lks_add_hole(const lks_slab *slab, size_t origin, const lks_night_misfit *off,
                  lks_findings *findings)
{
    /* Faint daylight may underflow to zeros of any shape. */
    if (lks_take_census(slab, origin)->least <
        (slab->epsilon > DBL_EPSILON ? 100.0 * (double)FLT_TRUE_MIN : 100.0 * DBL_TRUE_MIN))
        return false;
    /* A mask that is round by chance is frozen everywhere. */
    return off->dark > off->high[0] - off->low[0] &&
           (add_flaw(slab, origin, off, LKS_ZEROED, findings) ||
            (lks_take_census(slab, origin)->changed > 0 &&
             add_flaw(slab, origin, off, LKS_STALE, findings)));
}
