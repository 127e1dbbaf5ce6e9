/* Compares a port's stages with the reference's, and finds the first that goes wrong by itself. */
#ifndef LKS_TOOLS_ACCEPT_STAGES_H
#define LKS_TOOLS_ACCEPT_STAGES_H

#include "cases/baseline.h"
#include "runner/runner.h"

typedef struct lks_stage_gate {
    lks_case subject; /* the case, sharing its input, with the model of a staged run */
    lks_baseline baseline;
    lks_tolerances *limits[LKS_ARITHMETIC_COUNT]; /* NULL: the same bits */
    lks_check *calibration;                       /* of the limits for fast */
    struct lks_stage_gate *alone; /* that judges fast, if the kernel has a step_key; else NULL */
    lks_arena arena;
} lks_stage_gate;

/* Runs the staged reference, on the cell `suspect` too unless that is SIZE_MAX, and if `fast`
 * calibrates the stages. The caller closes the gate, also on failure, and does not move it. */
lks_status lks_stages_open(lks_stage_gate *gate, const lks_case *subject, size_t suspect, bool fast,
                           lks_error *err);
void lks_stages_close(lks_stage_gate *gate);

/* Opens the staged build of a recipe, to be judged by the limits of `arithmetic`. The caller closes
 * *out. */
lks_status lks_stages_runner(const lks_stage_gate *gate, lks_arithmetic arithmetic,
                             lks_recipe recipe, lks_runner **out, lks_error *err);

/* Runs that on `input`, which is the baseline's or a perturbed copy, and gives `check` a child for
 * each stage. `culprit` gets the first stage with an error of its own, or "". *output (optional,
 * empty) gets the staged run's, and the caller frees it, also on failure. */
lks_status lks_stages_judge(const lks_stage_gate *gate, lks_runner *runner,
                            lks_arithmetic arithmetic, const lks_dataset *input, lks_check *check,
                            char culprit[LKS_NAME_SIZE], lks_dataset *output, lks_error *err);

/* The production build of a recipe must give the bits of a staged run's outputs. */
lks_status lks_stages_check_fusion(const lks_stage_gate *gate, const lks_recipe *recipe,
                                   const lks_dataset *staged, lks_check *check, lks_error *err);

/* The cell whose output lies furthest from the baseline's, or SIZE_MAX if none differs. */
size_t lks_worst_cell(const lks_baseline *baseline, const lks_dataset *output);

#endif
