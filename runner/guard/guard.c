#include "runner/guard/guard.h"

#include <stdlib.h>
#include <string.h>

static lks_status prepare_marks(lks_guard *guard, const lks_guarded_call *call, lks_error *err)
{
    lks_layout *layout = &guard->layout;
    if (call->cell_marks == 0)
        return lks_fail(err, LKS_EINPUT, "a guarded port needs completion marks");
    guard->witness = guard->witness ? guard->witness : lks_witness_open(call->device);
    guard->sums = LKS_NEW(&layout->arena, uint32_t, 2 * (layout->cells + 1));
    guard->marks.count = layout->cells * call->cell_marks;
    guard->marks.values = LKS_NEW(&layout->arena, uint32_t, guard->marks.count);
    if (!guard->witness || !guard->sums || !guard->marks.values)
        return lks_no_memory(err);
    memset(guard->marks.values, 0xff, guard->marks.count * sizeof(uint32_t));
    guard->marks.tag = lks_next_tag(&guard->history, call->step);
    return LKS_OK;
}

lks_status lks_guard_begin(lks_guard *guard, const lks_guarded_call *call, lks_error *err)
{
    lks_layout *layout = &guard->layout;
    lks_arena_free(&layout->arena);
    guard->flags = NULL;
    guard->sums = NULL;
    guard->marks = (lks_marks){0};
    guard->device = call->device;
    guard->step = call->step;
    guard->detectors = (lks_detectors)(LKS_ALL_DETECTORS & ~call->ignored);
    LKS_TRY(lks_layout_open(layout, call->declaration, call->in, call->out, call->cells, err));
    guard->flags = LKS_NEW(&layout->arena, lks_detectors, layout->cells);
    if (!guard->flags)
        return lks_no_memory(err);
    if (call->device)
        LKS_TRY(prepare_marks(guard, call, err));
    const lks_inspection inspection = {
        .layout = layout,
        .detectors = guard->detectors,
        .drift_limit = call->drift_limit > 0.0 ? call->drift_limit : LKS_DRIFT_LIMIT,
        .sums = guard->sums,
        .marks = &guard->marks,
        .history = &guard->history,
        .flags = guard->flags,
        .kept =
            call->device && call->device->recipe.backend != LKS_BACKEND_CPU ? &guard->kept : NULL};
    LKS_TRY(lks_inspection_begin(&inspection, &layout->arena, &guard->inspector, err));
    if (call->device) {
        call->device->marks = guard->marks;
        lks_witness_attach(guard->witness, layout, guard->sums);
    }
    return LKS_OK;
}

lks_status lks_guard_end(lks_guard *guard, lks_error *port, lks_findings *findings, lks_error *err)
{
    memset(findings, 0, sizeof *findings);
    findings->step = guard->step;
    if (guard->device) {
        lks_error own = {0};
        guard->device->marks = (lks_marks){0};
        if (lks_witness_detach(guard->witness, &own) != LKS_OK && port->status == LKS_OK)
            *port = own;
    }
    lks_inspect(guard->inspector, findings);
    /* A port may refuse an input only if that is the one it was sent. */
    if (port->status != LKS_OK &&
        (!guard->device ||
         (port->status == LKS_EINPUT && !(findings->raised & LKS_DETECTOR(LKS_BY_UPLOAD)))))
        return lks_fail(err, port->status, "%s", port->message);
    if (port->status != LKS_OK && guard->detectors & LKS_DETECTOR(LKS_BY_ERROR_CODE))
        lks_findings_raise(findings, LKS_BY_ERROR_CODE, "%s", port->message);
    lks_findings_locate(findings, guard->flags, guard->layout.cells, NULL);
    return LKS_OK;
}

void lks_guard_close(lks_guard *guard)
{
    lks_witness_close(guard->witness);
    free(guard->kept.data);
    lks_arena_free(&guard->layout.arena);
    *guard = (lks_guard){0};
}
