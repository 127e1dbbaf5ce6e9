/* Night on the side of the day is a flaw, whatever its faces show: zeros, or a frozen floor. */
#include "compare/scan/night.h"
#include "compare/scan/suspects.h"

enum { LEAST_DARK = 4, LEAST_LOPSIDED = 4 }; /* cells */
enum { LEAST_CUT_OFF = 6 };                  /* faces */
enum { FEWEST_CELLS = 1000 }; /* in a coarser plane, the night of a time mean passes for a circle */

static const double DEEP = 0.45; /* [cell] how far into the day a symmetric flaw must reach */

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

/* False unless they fill one hole. It must not be the night itself: transport or a mean widens the
 * day by as much at the poles, so at an equinox the night is a stripe and no circle. */
static bool add_dark_cells(const lks_slab *slab, size_t origin, const lks_night *night,
                           const lks_night_misfit *off, lks_flaw flaw, lks_findings *findings)
{
    const size_t in_run = cells_of_hole(slab, origin, off, true, flaw);
    const bool run = in_run > 0;
    const size_t cells = run ? in_run : cells_of_hole(slab, origin, off, false, flaw);
    if (off->dark <= off->high[0] - off->low[0] || cells == 0 || 4 * cells > 3 * night->cells)
        return false;
    for (size_t row = off->low[0], ends[2]; row <= off->high[0]; row++) {
        columns_of(slab, off, run, row, ends);
        const lks_box box = lks_slab_box(slab, lks_site_at(slab, origin, row, ends[0]).cell,
                                         lks_site_at(slab, origin, row, ends[1]).cell);
        lks_findings_add(findings, (lks_finding){.flaw = flaw, .box = box});
    }
    return true;
}

/* Whether the day beside the dark cells was not heading for night, though it does elsewhere. */
static bool is_cut_off(const lks_slab *slab, size_t origin, const lks_night_misfit *off,
                       lks_flaw flaw)
{
    lks_kin kin = {.idea = {.flaw = flaw}};
    for (size_t row = off->low[0]; row <= off->high[0]; row++)
        for (size_t column = off->low[1]; column <= off->high[1]; column++)
            for (size_t way = 0; way < LKS_WAYS; way++) {
                const lks_site site = lks_site_at(slab, origin, row, column);
                kin.strays += lks_vote_on(slab, kin.idea, site, way).opinion == LKS_FOR;
            }
    return kin.strays >= LEAST_CUT_OFF && lks_habit_of(slab, kin, origin) <= LKS_FADING;
}

static bool is_deep(const lks_night_misfit *off)
{
    return off->dark >= LEAST_DARK && (off->depth >= DEEP || off->lopsided >= LEAST_LOPSIDED);
}

/* The flaw must show on every grid that the plane may have, or on one and in its faces. */
static void search_plane(const lks_slab *slab, size_t origin, lks_findings *findings)
{
    const lks_census *census = lks_take_census(slab, origin);
    /* A mask that is round by chance is frozen everywhere. */
    const bool may_be_stale = census->changed > 0 && census->frozen > 0,
               on_floor = census->zero == 0;
    if (on_floor ? !may_be_stale : lks_has_night(slab, origin))
        return;
    const lks_night night = lks_read_night(slab, origin, on_floor ? census->least : 0.0);
    if (night.sound)
        return;
    const lks_flaw likeliest = on_floor ? LKS_STALE : LKS_ZEROED;
    bool deep = true;
    for (size_t i = 0; i < night.count; i++)
        deep &= is_deep(&night.misfits[i]);
    for (const lks_night_misfit *off = night.misfits; off < night.misfits + night.count; off++)
        if ((deep || (off->dark >= 2 * LEAST_DARK && is_cut_off(slab, origin, off, likeliest))) &&
            (add_dark_cells(slab, origin, &night, off, LKS_ZEROED, findings) ||
             (may_be_stale && add_dark_cells(slab, origin, &night, off, LKS_STALE, findings))))
            return;
}

void lks_find_dark_days(const lks_slab *slab, lks_findings *findings)
{
    if (slab->axes[0].length * slab->axes[1].length < FEWEST_CELLS)
        return;
    for (size_t plane = 0; plane < slab->plane_count; plane++)
        if (lks_is_scanned(slab, lks_plane_origin(slab, plane)))
            search_plane(slab, lks_plane_origin(slab, plane), findings);
}
