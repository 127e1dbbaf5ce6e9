/* The cells of a suspect. */
#include "compare/scan/outline.h"

#include "core/sizes.h"

lks_outline lks_size_of(const lks_slab *slab, const lks_suspect *suspect)
{
    const lks_site first = lks_site_of(slab, suspect->first),
                   last = lks_site_of(slab, suspect->last);
    lks_outline outline = {.rows = suspect->is_run ? 1 : last.at[0] - first.at[0] + 1,
                           .columns = suspect->is_run ? last.cell - first.cell + 1
                                                      : last.at[1] - first.at[1] + 1};
    outline.cells = outline.rows * outline.columns;
    outline.depth = suspect->is_run ? lks_smaller(slab->axes[1].stride, outline.cells) : 1;
    return outline;
}

size_t lks_cell_in(const lks_slab *slab, const lks_suspect *suspect, size_t row, size_t column)
{
    return suspect->is_run ? suspect->first + column
                           : lks_site_at(slab, suspect->first, row, column).cell;
}

size_t lks_paint(const lks_slab *slab, const lks_suspect *suspect, unsigned mark, int change)
{
    const lks_outline size = lks_size_of(slab, suspect);
    size_t marked = 0;
    for (size_t row = 0; row < size.rows; row++)
        for (size_t column = 0; column < size.columns; column++) {
            uint16_t *marks = &slab->marks[lks_cell_in(slab, suspect, row, column)];
            marked += (*marks & mark) != 0;
            *marks = (uint16_t)(change > 0 ? *marks | mark : change < 0 ? *marks & ~mark : *marks);
        }
    return marked;
}

lks_suspect lks_without_zeros(const lks_slab *slab, const lks_suspect *suspect)
{
    const lks_outline size = lks_size_of(slab, suspect);
    size_t top = SIZE_MAX, bottom = 0, left = SIZE_MAX, right = 0;
    for (size_t row = 0; row < size.rows && suspect->idea.flaw == LKS_SCALED; row++)
        for (size_t column = 0; column < size.columns; column++)
            if (slab->values[lks_cell_in(slab, suspect, row, column)] != 0.0) {
                top = lks_smaller(top, row), bottom = row;
                left = lks_smaller(left, column), right = lks_larger(right, column);
            }
    lks_suspect shown = *suspect;
    if (top != SIZE_MAX) {
        shown.first = lks_cell_in(slab, suspect, top, left);
        shown.last = lks_cell_in(slab, suspect, bottom, right);
    }
    return shown;
}

bool lks_next_face(const lks_slab *slab, const lks_suspect *suspect, const lks_outline *size,
                   lks_face *face)
{
    for (; face->way < LKS_WAYS; face->way++, face->passed = 0) {
        /* In a run, any cell may have a face on any side. */
        const bool along_row = suspect->is_run || face->way < 2;
        while (face->passed < (along_row ? size->columns : size->rows)) {
            const size_t i = face->passed++, far = face->way % 2;
            face->inner = lks_site_of(
                slab, along_row ? lks_cell_in(slab, suspect, far * (size->rows - 1), i)
                                : lks_cell_in(slab, suspect, i, far * (size->columns - 1)));
            lks_site outer = face->inner;
            face->at_edge = !lks_step_round(slab, &outer, face->way);
            if (face->at_edge || !lks_holds(slab, suspect, outer))
                return true;
        }
    }
    return false;
}

bool lks_holds(const lks_slab *slab, const lks_suspect *suspect, lks_site site)
{
    return site.cell >= suspect->first && site.cell <= suspect->last &&
           (suspect->is_run || (site.at[1] >= lks_site_of(slab, suspect->first).at[1] &&
                                site.at[1] <= lks_site_of(slab, suspect->last).at[1]));
}
