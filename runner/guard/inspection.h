/* All checks of a call's data, in one pass that the host's threads share. While a device works, a
 * thread of its own takes what the checks need from the inputs, and halves that pass. */
#ifndef LKS_RUNNER_GUARD_INSPECTION_H
#define LKS_RUNNER_GUARD_INSPECTION_H

#include "runner/guard/layout.h"
#include "runner/guard/marks.h"

/* Memory that outlives a call, since returning it would cost much of what it saves. */
typedef struct {
    void *data; /* its owner frees it */
    size_t bytes;
} lks_kept_memory;

typedef struct {
    const lks_layout *layout;
    lks_detectors detectors;
    double drift_limit;
    const uint32_t *sums; /* the device's; NULL if there is no device */
    const lks_marks *marks;
    const lks_mark_history *history;
    lks_detectors *flags;  /* for each cell */
    lks_kept_memory *kept; /* NULL unless the host is idle during the call */
} lks_inspection;

typedef struct lks_inspector lks_inspector;

/* Before the call. *out lives in the arena, and if this succeeds, lks_inspect must follow. */
lks_status lks_inspection_begin(const lks_inspection *inspection, lks_arena *arena,
                                lks_inspector **out, lks_error *err);

/* After it. Raises the detectors, and adds them to the flags. */
void lks_inspect(lks_inspector *inspector, lks_findings *findings);

#endif
