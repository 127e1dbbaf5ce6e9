#include "tools/inject/trial.h"

#include "runner/runner.h"
#include "tolerances/case_ensemble.h"
#include "tools/report/view.h"

#include <stdio.h>
#include <string.h>

static lks_recipe changed_recipe(lks_recipe recipe, const lks_change *change)
{
    if (change->compiler || (change->flags[LKS_BACKEND_CPU] && !change->flags[recipe.backend]))
        recipe.backend = LKS_BACKEND_CPU;
    if (change->compiler)
        snprintf(recipe.compiler, sizeof recipe.compiler, "%s", change->compiler);
    if (change->flags[recipe.backend])
        snprintf(recipe.flags, sizeof recipe.flags, "%s", change->flags[recipe.backend]);
    lks_add_edit(change, &recipe);
    return recipe;
}

static bool differs(const lks_dataset *a, const lks_dataset *b)
{
    for (size_t f = 0; f < a->count; f++)
        if (memcmp(a->fields[f]->data, b->fields[f]->data, lks_field_bytes(a->fields[f])) != 0)
            return true;
    return false;
}

static void find_margin(const json_t *check, const char *detector, lks_trial *trial)
{
    const char *figure = report_tightest(check);
    const double usage =
        figure ? report_usage(report_figure(check, figure), report_limit(check, figure)) : 0.0;
    if (usage > trial->margin) {
        trial->margin = usage;
        snprintf(trial->closest, sizeof trial->closest, "%s of %s in %s", figure,
                 report_string(check, "name"), detector);
    }
    for (size_t i = 0; i < json_array_size(report_children(check)); i++)
        find_margin(json_array_get(report_children(check), i), detector, trial);
}

static void read_verdicts(const json_t *result, lks_trial *trial)
{
    lks_text detectors = {0};
    for (size_t i = 0; i < json_array_size(report_children(result)); i++) {
        const json_t *check = json_array_get(report_children(result), i);
        const char *name = report_string(check, "name");
        find_margin(check, name, trial);
        if (report_verdict(check) != LKS_FAIL)
            continue;
        lks_text_printf(&detectors, "%s%s", trial->caught ? ", " : "", name);
        trial->caught = true;
        trial->caught_by_criteria |= strcmp(name, "fixed criteria") == 0;
    }
    snprintf(trial->detectors, sizeof trial->detectors, "%s", lks_text_string(&detectors));
    lks_text_free(&detectors);
}

typedef struct {
    const lks_bench *bench;
    lks_recipe recipe;
    lks_runner *production, *staged;
} changed_port;

/* With a seed of 0, *used is the input itself; else a perturbed copy, kept in *copy. */
static lks_status choose_input(const lks_bench *bench, const lks_dataset *input, uint64_t seed,
                               lks_dataset *copy, const lks_dataset **used, lks_error *err)
{
    *used = seed ? copy : input;
    return seed ? lks_perturb_input(&bench->model->declaration, input, seed, 0.0, copy, err)
                : LKS_OK;
}

static lks_status judge_stages(changed_port *port, uint64_t seed, lks_check *checks,
                               lks_trial *trial, lks_error *err)
{
    const lks_stage_gate *stages = port->bench->stages;
    if (!port->staged)
        LKS_TRY(
            lks_stages_runner(stages, port->recipe.arithmetic, port->recipe, &port->staged, err));
    lks_dataset copy = {0};
    const lks_dataset *input = NULL;
    lks_status status =
        choose_input(port->bench, stages->baseline.call.in, seed, &copy, &input, err);
    if (status == LKS_OK)
        status =
            lks_stages_judge(stages, port->staged, port->recipe.arithmetic, input,
                             lks_check_add(checks, "stages", "stages"), trial->culprit, NULL, err);
    lks_dataset_free(&copy);
    return status;
}

static lks_status run_and_judge(changed_port *port, uint64_t seed, lks_trial *trial, lks_error *err)
{
    const lks_bench *bench = port->bench;
    const lks_arithmetic arithmetic = port->recipe.arithmetic;
    lks_dataset copy = {0}, output = {0};
    const lks_dataset *input = NULL;
    lks_check *checks = lks_result_new("trial", "trial");
    json_t *result = NULL;
    *trial = (lks_trial){0};
    lks_status status =
        choose_input(bench, &bench->gate->baseline.subject->input, seed, &copy, &input, err);
    if (status == LKS_OK)
        status = lks_runner_run(port->production, input, &output, err);
        /* The comparator reads its table of units on first use, which is not safe in two threads.
         */
#pragma omp critical(lks_gate)
    if (status == LKS_OK)
        status = lks_gate_judge(bench->gate, arithmetic, input, &output, checks, err);
    trial->changed = status == LKS_OK && differs(bench->clean, &output);
    /* Strict names the stage. Under fast the stages only matter if nothing else has failed. */
    if (status == LKS_OK && bench->stages &&
        (arithmetic == LKS_STRICT ? trial->changed : lks_check_verdict(checks) != LKS_FAIL))
        status = judge_stages(port, seed, checks, trial, err);
    if (status == LKS_OK)
        status = lks_result_json(checks, &result, err);
    if (status == LKS_OK)
        read_verdicts(result, trial);
    if (status == LKS_OK && !trial->caught && report_verdict(result) != LKS_PASS)
        status = lks_fail(err, LKS_EINPUT, "the gate could not judge the changed port");
    json_decref(result);
    lks_result_free(checks);
    lks_dataset_free(&output);
    lks_dataset_free(&copy);
    return status;
}

lks_status lks_try_change(const lks_bench *bench, const lks_change *change,
                          lks_arithmetic arithmetic, uint64_t seed, lks_trial *trials, size_t count,
                          lks_error *err)
{
    changed_port port = {bench, changed_recipe(bench->recipe, change), NULL, NULL};
    port.recipe.arithmetic = arithmetic;
    lks_status status = lks_runner_open(bench->model, &port.recipe, &port.production, err);
    for (size_t i = 0; i < count && status == LKS_OK; i++)
        status = run_and_judge(&port, i > 0 ? seed + i : 0, &trials[i], err);
    lks_runner_close(port.production);
    lks_runner_close(port.staged);
    return status == LKS_OK ? LKS_OK : lks_fail(err, status, "%s: %s", change->name, err->message);
}
