/* A rectangle is grown from one side, a row at a time. At each depth the best left and right
 * columns are found apart from each other, from running sums of the votes. */
#include "compare/scan/suspects.h"

#include "core/sizes.h"

enum { PATIENCE = 6, MARGIN = 3, LONGEST_DARK = 64 }; /* cells */

typedef struct {
    const lks_slab *slab;
    lks_idea idea;
    size_t outward, axis;     /* the way out through the first side, and the axis along it */
    lks_site row;             /* any cell of the row that has been reached */
    size_t low, middle, high; /* the columns that may belong to it; the middle one does */
    double *top, *left, *right, *ends;
    double promise;      /* the weight of the first side */
    double weaker_flank; /* that of the best left or right one, whichever is less */
} growth;

static inline lks_site in_row(const growth *box, size_t column)
{
    lks_site site = box->row;
    site.cell += (column - site.at[box->axis]) * box->slab->axes[box->axis].stride;
    site.at[box->axis] = column;
    return site;
}

static double weight_at(const growth *box, size_t column, size_t way)
{
    return lks_vote_on(box->slab, box->idea, in_row(box, column), way).weight;
}

/* Follows the first side for as long as it gains, and a little further. */
static size_t follow_side(const growth *box, size_t column, size_t way)
{
    lks_site site = in_row(box, column);
    double sum = 0.0, best = 0.0;
    for (size_t idle = 0;
         idle < PATIENCE && (idle < MARGIN || sum > best - 3.0) && lks_step(box->slab, &site, way);
         idle++) {
        sum += lks_vote_on(box->slab, box->idea, site, box->outward).weight;
        if (sum > best) {
            best = sum;
            idle = SIZE_MAX;
        }
    }
    return site.at[box->axis];
}

/* Gives up the columns beyond a cell that cannot be inside. False if the middle one cannot. */
static bool narrow(growth *box)
{
    size_t low = box->middle, high = box->middle;
    if (!lks_admits(box->slab, box->idea.flaw, in_row(box, low).cell))
        return false;
    while (low > box->low && lks_admits(box->slab, box->idea.flaw, in_row(box, low - 1).cell))
        low--;
    while (high < box->high && lks_admits(box->slab, box->idea.flaw, in_row(box, high + 1).cell))
        high++;
    box->low = low;
    box->high = high;
    return true;
}

/* Adds the row's votes, and returns those of the best two flanks. */
static double add_row(growth *box)
{
    double left = -HUGE_VAL, right = -HUGE_VAL;
    for (size_t x = box->low; x <= box->high; x++) {
        box->ends[x] = box->top[x] + weight_at(box, x, box->outward ^ 1);
        if (x <= box->middle) {
            box->left[x] += weight_at(box, x, 2 * box->axis);
            left = lks_most(left, box->left[x]);
        }
        if (x >= box->middle) {
            box->right[x] += weight_at(box, x, 2 * box->axis + 1);
            right = lks_most(right, box->right[x]);
        }
    }
    box->weaker_flank = lks_least(left, right);
    return lks_most(left, 0.0) + lks_most(right, 0.0);
}

/* The best column for one flank, with the score of the half beyond the middle. */
static double best_flank(const growth *box, bool right, size_t *column)
{
    const double *flank = right ? box->right : box->left;
    double sum = 0.0, best = flank[box->middle];
    *column = box->middle;
    for (size_t x = box->middle; x != (right ? box->high : box->low);) {
        x = right ? x + 1 : x - 1;
        sum += box->ends[x];
        if (sum + flank[x] > best) {
            best = sum + flank[x];
            *column = x;
        }
    }
    return best;
}

/* Where night, the terminator or the edge hides both flanks, only the far side can show. */
static bool is_in_the_dark(const growth *box, size_t depth)
{
    return depth < lks_smaller(LONGEST_DARK, box->slab->axes[!box->axis].length / 2) &&
           box->weaker_flank > -0.05 * (double)depth && box->promise > 2.5;
}

/* A stripe across the whole plane has no flanks to lead it on, and ends at the next edge. */
static bool is_open_stripe(const growth *box, size_t depth)
{
    const size_t length = box->slab->axes[box->axis].length;
    size_t breaking = 0;
    if (box->high - box->low + 1 < length || 2 * depth > box->slab->axes[!box->axis].length)
        return false;
    for (size_t x = 0; x < length; x++)
        breaking += (box->slab->marks[in_row(box, x).cell] >> (box->outward ^ 1)) & 1;
    return 2 * breaking < length;
}

lks_suspect lks_best_rectangle(const lks_slab *slab, lks_idea idea, lks_site site, size_t way,
                               size_t length, size_t least, double *scratch)
{
    const size_t axis = way < 2, width = slab->axes[axis].length, start = site.at[axis];
    growth box = {.slab = slab,
                  .idea = idea,
                  .outward = way,
                  .axis = axis,
                  .row = site,
                  .middle = start + length / 2};
    box.top = scratch, box.left = scratch + width;
    box.right = scratch + 2 * width, box.ends = scratch + 3 * width;
    box.low = follow_side(&box, start, 2 * axis);
    box.high = follow_side(&box, start + length - 1, 2 * axis + 1);
    for (size_t x = box.low; x <= box.high; x++) {
        box.top[x] = weight_at(&box, x, way);
        box.left[x] = box.right[x] = 0.0;
        box.promise += lks_most(box.top[x], 0.0);
    }
    const growth first = box;
    lks_suspect best = {.idea = idea, .seed = in_row(&box, box.middle).cell};
    double flanks = 0.0;
    for (size_t depth = 1, idle = 0; narrow(&box); depth++) {
        const double reached = add_row(&box);
        size_t low = 0, high = 0;
        const double score =
            box.ends[box.middle] + best_flank(&box, false, &low) + best_flank(&box, true, &high);
        if (score > best.score && depth >= least) {
            const size_t a = in_row(&first, low).cell, b = in_row(&box, low).cell;
            best.first = lks_smaller(a, b);
            best.last = lks_larger(a, b) + (high - low) * slab->axes[axis].stride;
            best.score = score;
        }
        idle = reached > flanks + 0.3 ? 0 : idle + !is_in_the_dark(&box, depth);
        flanks = lks_most(flanks, reached);
        if ((idle >= (flanks > 1.0 ? PATIENCE : MARGIN + 1) && !is_open_stripe(&box, depth)) ||
            !lks_step(slab, &box.row, way ^ 1))
            break;
    }
    return best;
}
