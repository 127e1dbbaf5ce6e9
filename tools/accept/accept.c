#include "tools/accept/accept.h"

#include "cases/failed_cells.h"
#include "cases/fields_file.h"
#include "core/number.h"
#include "runner/chemistry.h"
#include "runner/physics.h"
#include "runner/runner.h"
#include "tools/accept/gate.h"
#include "tools/accept/stages.h"
#include "tools/accept/stiff_solver.h"

#include <string.h>

typedef struct {
    const lks_case *subject;
    const lks_accept_options *options;
    lks_gate gate;
    lks_stage_gate stages; /* of a physics kernel */
    json_t *provenance;
    lks_error *err;
} acceptance;

static void show_progress(const acceptance *a, const char *label, double fraction)
{
    if (a->options->progress)
        a->options->progress(a->options->context, label, fraction);
}

size_t lks_accept_sample(const lks_case *subject, const lks_accept_options *options)
{
    const lks_yaml *sample = lks_yaml_get(&subject->settings, "sample");
    const bool from_command_line = sample && sample->line == 0;
    return options->candidate_file && !from_command_line ? SIZE_MAX : lks_case_sample(subject);
}

static lks_status check_reference(acceptance *a, lks_check *parent)
{
    const lks_case *subject = a->subject;
    lks_check *group = lks_check_add(parent, "reference", "group");
    LKS_TRY(
        lks_gate_open(&a->gate, subject, lks_accept_sample(subject, a->options), group, a->err));
    json_object_set_new(a->provenance, "reference", lks_report_json(&a->gate.baseline.report));
    const lks_call *call = &a->gate.baseline.call;
    LKS_TRY(lks_export_failed_cells(subject, call, a->options->export_prefix, group, a->err));
    if (subject->model.kernel == &lks_chemistry_kernel)
        LKS_TRY(lks_check_against_gsl(&subject->model, call, group, a->err));
    return a->options->arithmetics[LKS_FAST] ? lks_gate_calibrate(&a->gate, parent, a->err)
                                             : LKS_OK;
}

static lks_status check_output(const acceptance *a, lks_arithmetic arithmetic,
                               const lks_dataset *output, lks_check *group)
{
    const lks_case *subject = a->subject;
    const lks_call call = {&subject->model.declaration, &subject->input, output, &subject->cells,
                           NULL};
    LKS_TRY(lks_gate_judge(&a->gate, arithmetic, &subject->input, output, group, a->err));
    return lks_export_failed_cells(subject, &call, a->options->export_prefix, group, a->err);
}

/* The stages are traced on a few cells only, so a cell whose output failed must be among them. */
static lks_status open_stages(acceptance *a, const lks_dataset *output, const lks_check *group)
{
    const bool failed = lks_check_verdict(group) == LKS_FAIL;
    if (a->stages.baseline.subject && !(failed && a->stages.baseline.call.sample))
        return LKS_OK;
    lks_stages_close(&a->stages);
    return lks_stages_open(&a->stages, a->subject,
                           failed ? lks_worst_cell(&a->gate.baseline, output) : SIZE_MAX,
                           a->options->arithmetics[LKS_FAST], a->err);
}

static lks_status check_stages(acceptance *a, const lks_recipe *recipe, const lks_dataset *output,
                               lks_check *group)
{
    const bool failed = lks_check_verdict(group) == LKS_FAIL;
    lks_runner *runner = NULL;
    LKS_TRY(open_stages(a, output, group));
    LKS_TRY(lks_stages_runner(&a->stages, recipe->arithmetic, *recipe, &runner, a->err));
    lks_check *check = lks_check_add(group, "stages", "stages");
    char culprit[LKS_NAME_SIZE];
    lks_dataset staged = {0};
    lks_status status =
        lks_stages_judge(&a->stages, runner, recipe->arithmetic, a->stages.baseline.call.in, check,
                         culprit, &staged, a->err);
    lks_runner_close(runner);
    if (status == LKS_OK && failed && lks_check_verdict(check) == LKS_PASS)
        lks_check_reason(check, "No stage diverges on the cells and steps that are traced.");
    if (status == LKS_OK && recipe->arithmetic == LKS_STRICT)
        status =
            lks_stages_check_fusion(&a->stages, recipe, &staged,
                                    lks_check_add(group, "fused and staged", "comparison"), a->err);
    lks_dataset_free(&staged);
    return status;
}

static lks_status judge_backend(acceptance *a, lks_arithmetic arithmetic, lks_check *group)
{
    const lks_case *subject = a->subject;
    lks_recipe recipe = a->options->recipe;
    lks_dataset output = {0}, again = {0};
    lks_backend_report report = {0}, other = {0};
    recipe.arithmetic = arithmetic;
    lks_status status =
        lks_run_once(&subject->model, &recipe, &subject->input, &output, &report, a->err);
    if (status == LKS_OK) {
        lks_check_reason(group, "%s on %s (%s).", lks_recipe_name(&recipe), report.device,
                         report.launch);
        status = check_output(a, arithmetic, &output, group);
    }
    if (status == LKS_OK && subject->model.kernel->physics && *recipe.plugin)
        lks_check_set(lks_check_add(group, "stages", "stages"), LKS_SKIPPED,
                      "A plug-in gives only the outputs.");
    else if (status == LKS_OK && subject->model.kernel->physics)
        status = check_stages(a, &recipe, &output, group);
    recipe.launch.variant++;
    if (status == LKS_OK)
        status = lks_run_once(&subject->model, &recipe, &subject->input, &again, &other, a->err);
    if (status == LKS_OK) {
        json_t *ran = lks_report_json(&report);
        json_object_set_new(ran, "second_launch", lks_json_text(other.launch));
        json_object_set_new(a->provenance, lks_arithmetic_names[arithmetic], ran);
        status = lks_compare_datasets(&output, &again, &(lks_compare_options){.bitwise = true},
                                      lks_check_add(group, "repeatable", "comparison"), a->err);
    }
    lks_dataset_free(&output);
    lks_dataset_free(&again);
    return status;
}

/* Another program need not report its status and counts, nor repeat the coordinates. */
static lks_status excuse_unreported(acceptance *a, const lks_dataset *output, lks_check *group)
{
    const lks_dataset *expected = &a->gate.baseline.output;
    const char **names = LKS_NEW(&a->gate.baseline.arena, const char *, expected->count);
    if (!names)
        return lks_no_memory(a->err);
    a->gate.unreported.items = names;
    for (size_t f = 0; f < expected->count; f++) {
        const char *name = expected->fields[f]->name;
        const lks_field_spec *spec = lks_declared_output(&a->subject->model.declaration, name);
        if (lks_dataset_find(output, name) || (spec && spec->role == LKS_ROLE_VALUE))
            continue;
        names[a->gate.unreported.count++] = name;
        if (spec && spec->role != LKS_ROLE_STATUS)
            lks_check_set(lks_check_add(group, name, "variable"), LKS_SKIPPED,
                          "The file does not hold it.");
    }
    return LKS_OK;
}

/* Cells are matched by index, so the coordinates must say that those are the same places. */
static lks_status require_same_cells(const acceptance *a, const lks_dataset *output)
{
    for (size_t f = 0; f < output->count; f++) {
        const lks_field *theirs = output->fields[f],
                        *ours = lks_dataset_find(&a->subject->input, theirs->name);
        for (size_t i = 0;
             ours && lks_field_is_coordinate(theirs) && i < theirs->shape.dims[0].length; i++)
            if ((float)lks_field_value(theirs, i) != (float)lks_field_value(ours, i))
                return lks_fail(a->err, LKS_EINPUT,
                                "%s: %s[%zu] is %g, but %g in the input; the cells must be the "
                                "input's, in its order",
                                a->options->candidate_file, theirs->name, i,
                                lks_field_value(theirs, i), lks_field_value(ours, i));
    }
    return LKS_OK;
}

static lks_status require_same_numerics(const acceptance *a)
{
    char theirs[LKS_UNITS_SIZE], ours[LKS_NUMBER_SIZE];
    LKS_TRY(lks_read_attribute(a->options->candidate_file, "numerics", theirs, a->err));
    if (*theirs != '\0' && strcmp(theirs, lks_format_number(lks_numerics_version(), ours)) != 0)
        return lks_fail(a->err, LKS_EINPUT,
                        "%s: has numerics %s, whose bits cannot be compared with those of %s; use "
                        "--arithmetic fast",
                        a->options->candidate_file, theirs, ours);
    return LKS_OK;
}

static lks_status judge_file(acceptance *a, lks_arithmetic arithmetic, const lks_dataset *output,
                             lks_check *group)
{
    const char *path = a->options->candidate_file;
    lks_checksum sum;
    LKS_TRY(lks_checksum_file(path, &sum, a->err));
    json_array_append_new(json_object_get(a->provenance, "inputs"),
                          lks_json_input("candidate", path, sum.hex));
    lks_check_reason(group, "The output in %s.", path);
    if (arithmetic == LKS_STRICT)
        LKS_TRY(require_same_numerics(a));
    LKS_TRY(excuse_unreported(a, output, group));
    lks_check_set(lks_check_add(group, "repeatable", "comparison"), LKS_SKIPPED,
                  "A file cannot be run again.");
    if (a->subject->model.kernel->physics)
        lks_check_set(lks_check_add(group, "stages", "stages"), LKS_SKIPPED,
                      "A file holds only the outputs.");
    return check_output(a, arithmetic, output, group);
}

/* A physics kernel's outputs must all be there, in the shapes that the input gives them. */
static lks_status require_same_shapes(const acceptance *a, const lks_dataset *output)
{
    lks_work work;
    const lks_status status =
        lks_physics_view(&a->subject->model, &a->subject->input, output, &work, a->err);
    return status == LKS_OK
               ? LKS_OK
               : lks_fail(a->err, status, "%s: %s", a->options->candidate_file, a->err->message);
}

static lks_status run_checks(acceptance *a, lks_dataset *from_file, lks_check *check)
{
    const lks_case *subject = a->subject;
    const char *file = a->options->candidate_file;
    if (file)
        LKS_TRY(lks_read_outputs(file, &subject->model.declaration, &subject->cells, from_file,
                                 a->err));
    if (file && subject->model.kernel->physics)
        LKS_TRY(require_same_shapes(a, from_file));
    LKS_TRY(require_same_cells(a, from_file));
    lks_case_describe(subject, check);
    show_progress(a, "reference", 0.0);
    LKS_TRY(check_reference(a, check));
    for (lks_arithmetic arithmetic = 0; arithmetic < LKS_ARITHMETIC_COUNT; arithmetic++) {
        const char *name = lks_arithmetic_names[arithmetic];
        lks_check *group = lks_check_add(check, name, "group");
        show_progress(a, name, arithmetic == LKS_STRICT ? 0.5 : 0.75);
        if (!a->options->arithmetics[arithmetic]) {
            lks_check_set(group, LKS_SKIPPED, "%s",
                          a->options->recipe.offer.fast_only ? "The plug-in does not offer it."
                                                             : "Not asked for.");
        } else if ((file ? judge_file(a, arithmetic, from_file, group)
                         : judge_backend(a, arithmetic, group)) != LKS_OK) {
            lks_check_set(group, LKS_CANNOT_JUDGE, "%s", a->err->message);
            return a->err->status;
        }
    }
    return LKS_OK;
}

lks_status lks_accept(const lks_case *subject, const lks_accept_options *options, lks_check *check,
                      json_t *provenance, lks_error *err)
{
    if (!options->candidate_file && options->recipe.backend == LKS_BACKEND_REFERENCE)
        return lks_fail(err, LKS_EINPUT,
                        "the reference cannot be judged against itself; name cpu, cuda or opencl");
    acceptance a = {.subject = subject, .options = options, .provenance = provenance, .err = err};
    lks_dataset from_file = {0};
    const lks_status status = run_checks(&a, &from_file, check);
    lks_dataset_free(&from_file);
    lks_stages_close(&a.stages);
    lks_gate_close(&a.gate);
    return status;
}
