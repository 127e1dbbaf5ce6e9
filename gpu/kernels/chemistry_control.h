/* KPP's step control, turned inside out: each lane holds one cell, all lanes attempt a step
 * together, and a lane whose cell is done takes the next one from a queue. */
#ifndef LKS_GPU_KERNELS_CHEMISTRY_CONTROL_H
#define LKS_GPU_KERNELS_CHEMISTRY_CONTROL_H

#include "gpu/kernels/chemistry_layout.h"
#include "gpu/kernels/dialect.h"
#include "gpu/kernels/mark.h"

#define ROUNDOFF 0x1p-52
enum { NO_CELL = -1, MOST_SINGULAR = 5 };

typedef struct {
    double t, h;
    lks_i32 cell, status, accepted, rejected, total;
    lks_i32 rejections, singular; /* in a row */
    /* What the workers have to do before the next attempt. */
    lks_i32 keep_step, store_cell, load_cell;
} lane_state;

#if ON_HOST
/* A thread takes as many neighbouring cells at a time as share a cache line, or cores would fight
 * over every line of the output. */
typedef struct {
    lks_u32 *shared, next;
} ticket_book;

FUNCTION lks_u32 next_ticket(ticket_book *book)
{
    if (book->next % HOST_LANES == 0)
        book->next = TAKE_TICKET(book->shared) * HOST_LANES;
    return book->next++;
}

#define QUEUE ticket_book
#define OPEN_QUEUE()                                                                               \
    ticket_book tickets = {0};                                                                     \
    tickets.shared = queue
#define OWN_QUEUE (&tickets)
#define NEXT_TICKET next_ticket
#else
#define QUEUE GLOBAL lks_u32
#define OPEN_QUEUE() ((void)0)
#define OWN_QUEUE queue
#define NEXT_TICKET TAKE_TICKET
#endif

FUNCTION bool is_infinite(double x)
{
    return lks_abs(x) > 0x1.fffffffffffffp1023;
}

FUNCTION void clear_orders(lane_state *lane)
{
    lane->keep_step = lane->load_cell = false;
    lane->store_cell = NO_CELL;
}

/* Ends the cell if it is done or hopeless, and otherwise fits the step into what is left. */
FUNCTION void plan_attempt(GLOBAL const chemistry_setup *setup, lane_state *lane)
{
    /* The first test holds even if a compiler reorders the second. */
    if (lane->t >= setup->dt || setup->dt - lane->t < ROUNDOFF)
        lane->status = CELL_CONVERGED;
    else if ((lks_u32)lane->total > setup->max_steps)
        lane->status = CELL_TOO_MANY_STEPS;
    else if (lane->t + 0.1 * lane->h == lane->t || lane->h <= ROUNDOFF)
        lane->status = CELL_STEP_TOO_SMALL;
    else
        lane->h = lks_min(lane->h, setup->dt - lane->t);
}

FUNCTION double growth_factor(GLOBAL const chemistry_setup *setup, double error)
{
    if (!lks_is_finite(error))
        return setup->facmin;
    const double bounded = lks_max(error, 1e-10);
    double root = setup->order == 3 ? MATH(cbrt)(bounded) : lks_sqrt(bounded);
    if (setup->order == 4)
        root = lks_sqrt(root);
    return lks_min(setup->facmax, lks_max(setup->facmin, setup->facsafe / root));
}

FUNCTION void judge_attempt(GLOBAL const chemistry_setup *setup, lane_state *lane, double error,
                            bool singular)
{
    if (singular) {
        lane->h *= 0.5;
        if (++lane->singular > MOST_SINGULAR)
            lane->status = CELL_SINGULAR;
        return;
    }
    const double h = lane->h, proposed = h * growth_factor(setup, error);
    lane->singular = 0;
    lane->total++;
    lane->keep_step = lks_is_finite(error) && (error <= 1.0 || h <= setup->hmin);
    if (lane->keep_step) {
        const double allowed = lks_max(setup->hmin, lks_min(proposed, setup->hmax));
        lane->t += h;
        lane->h = lane->rejections > 0 ? lks_min(allowed, h) : allowed;
        lane->rejections = 0;
        lane->accepted++;
    } else {
        lane->h = lane->rejections >= 2 ? h * setup->facrej : proposed;
        lane->rejections++;
        lane->rejected += lane->accepted > 0;
    }
}

FUNCTION void retire_cell(GLOBAL const chemistry_setup *setup, lane_state *lane,
                          GLOBAL lks_i32 *counts)
{
    GLOBAL lks_i32 *column = counts + lane->cell;
    const size_t cells = setup->cells;
    column[ROW_STATUS * cells] = lane->status;
    column[ROW_ACCEPTED * cells] = lane->accepted;
    column[ROW_REJECTED * cells] = lane->rejected;
    column[ROW_TOTAL * cells] = lane->total;
    column[ROW_MARK * cells] =
        (lks_i32)completion_mark(setup->mark_tag, setup->first_cell + (lks_u32)lane->cell);
    lane->store_cell = lane->cell;
}

/* A cell that cannot start still rides along for one attempt, whose result is dropped.
 * NOLINTBEGIN(readability-non-const-parameter): the atomic does write to the queue. */
FUNCTION void admit_cell(GLOBAL const chemistry_setup *setup, lane_state *lane,
                         GLOBAL const lks_i32 *counts, QUEUE *queue)
{
    const lks_u32 ticket = NEXT_TICKET(queue);
    lane->t = 0.0;
    lane->h = lks_min(lks_max(setup->hmin, setup->hstart), setup->hmax);
    lane->accepted = lane->rejected = lane->total = lane->rejections = lane->singular = 0;
    lane->cell = ticket < setup->cells ? (lks_i32)ticket : NO_CELL;
    if (lane->cell == NO_CELL)
        return;
    lane->load_cell = true;
    lane->status = counts[ROW_STATUS * setup->cells + ticket];
    if (lane->status == CELL_UNFINISHED)
        plan_attempt(setup, lane);
}
/* NOLINTEND(readability-non-const-parameter) */

FUNCTION lane_state start_lane(GLOBAL const chemistry_setup *setup, GLOBAL const lks_i32 *counts,
                               QUEUE *queue)
{
    lane_state lane = {0};
    clear_orders(&lane);
    admit_cell(setup, &lane, counts, queue);
    return lane;
}

FUNCTION bool is_attempting(const lane_state *lane)
{
    return lane->cell != NO_CELL && lane->status == CELL_UNFINISHED;
}

/* After a judgement: plans the cell's next attempt, or takes the next cell. */
FUNCTION void move_on(GLOBAL const chemistry_setup *setup, lane_state *lane, GLOBAL lks_i32 *counts,
                      QUEUE *queue)
{
    if (is_attempting(lane))
        plan_attempt(setup, lane);
    if (lane->cell != NO_CELL && lane->status != CELL_UNFINISHED) {
        retire_cell(setup, lane, counts);
        admit_cell(setup, lane, counts, queue);
    }
}

FUNCTION bool any_cell_left(SHARED const lane_state *states, lks_u32 count)
{
    bool any = false;
    for (lks_u32 lane = 0; lane < count; lane++)
        any |= states[lane].cell != NO_CELL;
    return any;
}

#endif
