/* The guard round one kernel call in this process. It knows a kernel only by its declaration.
 *
 *     lks_guard_begin(&guard, &call, err);
 *     port.status = run_the_port(..., &port);
 *     lks_guard_end(&guard, &port, &findings, err);
 *
 * The one check that needs the reference is in sample.h. */
#ifndef LKS_RUNNER_GUARD_GUARD_H
#define LKS_RUNNER_GUARD_GUARD_H

#include "runner/guard/inspection.h"
#include "runner/guard/witness.h"

/* Start from `lks_guard guard = {0}`, and keep it for all calls on one device. */
typedef struct {
    lks_device *device;
    lks_witness *witness;
    lks_mark_history history;
    lks_kept_memory kept;
    /* Of the latest call: */
    uint64_t step;
    lks_detectors detectors;
    lks_layout layout;
    lks_inspector *inspector;
    lks_marks marks;
    uint32_t *sums;
    lks_detectors *flags; /* for each cell, those that name it */
} lks_guard;

typedef struct {
    const lks_declaration *declaration;
    const lks_dataset *in, *out; /* every byte of the outputs is 0xff */
    const lks_shape *cells;
    lks_device *device; /* NULL for the reference, of which only the values are checked */
    size_t cell_marks;  /* that the port stores for each cell: 1 in chemistry */
    uint64_t step;
    lks_detectors ignored;
    double drift_limit; /* of a budget in one cell; 0 for LKS_DRIFT_LIMIT */
} lks_guarded_call;

/* If it succeeds, lks_guard_end must follow. */
lks_status lks_guard_begin(lks_guard *guard, const lks_guarded_call *call, lks_error *err);

/* `port` says how the port's call ended. A failure of the device is a finding, and is added to
 * *port if the port did not notice it. Fails if the port refused its input. */
lks_status lks_guard_end(lks_guard *guard, lks_error *port, lks_findings *findings, lks_error *err);

void lks_guard_close(lks_guard *guard); /* before the device */

#endif
