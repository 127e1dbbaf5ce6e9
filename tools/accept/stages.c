#include "tools/accept/stages.h"

#include "core/number.h"
#include "physics/work.h"
#include "tolerances/case_ensemble.h"
#include "tolerances/criteria.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DOUBLINGS = 30 };

/* Views an input together with the reference's stages. The caller frees only out->fields. */
static lks_status with_given(const lks_stage_gate *gate, const lks_dataset *input, lks_dataset *out,
                             lks_error *err)
{
    const lks_declaration *declared = &gate->subject.model.declaration;
    *out = (lks_dataset){calloc(input->count + declared->traced_count, sizeof(lks_field *)), 0};
    if (!out->fields)
        return lks_no_memory(err);
    for (size_t f = 0; f < input->count; f++)
        out->fields[out->count++] = input->fields[f];
    for (size_t f = 0; f < declared->traced_count; f++)
        out->fields[out->count++] =
            lks_dataset_find(&gate->baseline.output, declared->traced[f].name);
    return LKS_OK;
}

/* The members run on perturbed copies of `input`. */
static lks_status calibrate(lks_stage_gate *gate, const lks_dataset *input, lks_error *err)
{
    const lks_declaration *declared = &gate->subject.model.declaration;
    const char *outputs[LKS_MAX_FIELDS];
    for (size_t f = 0; f < declared->output_count; f++)
        outputs[f] = declared->outputs[f].name;
    const lks_case_ensemble_options options = {
        .calibration.ignore = {outputs, declared->output_count}};
    lks_baseline start = gate->baseline;
    start.call.in = input;
    gate->calibration = lks_result_new("stages", "calibration");
    lks_text yaml = {0};
    lks_status status = lks_calibrate_case(&start, &options, &yaml, gate->calibration, err);
    if (status == LKS_OK)
        status = lks_tolerances_parse("the stages' calibration", yaml.data, yaml.length,
                                      &gate->limits[LKS_FAST], err);
    lks_text_free(&yaml);
    return status;
}

/* Runs the staged reference, with the time step `step` unless that is 0. */
static lks_status trace(lks_stage_gate *gate, const lks_case *subject, size_t suspect, double step,
                        lks_error *err)
{
    *gate = (lks_stage_gate){.subject = {.name = subject->name,
                                         .settings = subject->settings,
                                         .input = subject->input,
                                         .cells = subject->cells}};
    lks_case *own = &gate->subject;
    const lks_declaration *declared = &subject->model.declaration;
    char number[LKS_NUMBER_SIZE];
    if (declared->stage_setting)
        LKS_TRY(lks_settings_assign(&gate->arena, &own->settings, declared->stage_setting, err));
    if (step > 0.0)
        LKS_TRY(lks_settings_put(&gate->arena, &own->settings, own->name, declared->step_key,
                                 lks_format_number(step, number), err));
    LKS_TRY(lks_model_open(&own->model, &own->settings, lks_builtin_files, err));
    return lks_baseline_trace(own, suspect, &gate->baseline, err);
}

static double step_of(const lks_model *model)
{
    return json_number_value(json_object_get(model->controls, model->declaration.step_key));
}

/* What a short step adds to the state can be smaller than the state's rounding, and an error in it
 * with it. So the step is doubled as often as the reference allows, with room for the members. */
static lks_status trace_long_step(lks_stage_gate *gate, const lks_case *subject, size_t suspect,
                                  lks_error *err)
{
    const double room = 1.01;
    for (int doublings = MOST_DOUBLINGS; doublings > 0; doublings--) {
        const double step = ldexp(step_of(&subject->model), doublings);
        lks_status status = trace(gate, subject, suspect, room * step, err);
        lks_stages_close(gate);
        if (status == LKS_OK)
            status = trace(gate, subject, suspect, step, err);
        if (status != LKS_EINPUT)
            return status;
        lks_stages_close(gate);
    }
    return trace(gate, subject, suspect, 0.0, err);
}

/* Every stage of every member starts from the reference's values, so that no stage's limits hold
 * what an ill-conditioned one before it has made of rounding. */
static lks_status open_alone(lks_stage_gate *gate, const lks_case *subject, size_t suspect,
                             lks_error *err)
{
    lks_dataset given = {0};
    LKS_TRY(trace_long_step(gate, subject, suspect, err));
    LKS_TRY(with_given(gate, gate->baseline.call.in, &given, err));
    const lks_status status = calibrate(gate, &given, err);
    free(given.fields);
    return status;
}

lks_status lks_stages_open(lks_stage_gate *gate, const lks_case *subject, size_t suspect, bool fast,
                           lks_error *err)
{
    LKS_TRY(trace(gate, subject, suspect, 0.0, err));
    LKS_TRY(lks_strict_bounds(&gate->baseline, &gate->limits[LKS_STRICT], err));
    if (!fast)
        return LKS_OK;
    if (!subject->model.declaration.step_key)
        return calibrate(gate, gate->baseline.call.in, err);
    gate->alone = LKS_NEW(&gate->arena, lks_stage_gate, 1);
    return gate->alone ? open_alone(gate->alone, subject, suspect, err) : lks_no_memory(err);
}

static void release(lks_stage_gate *gate)
{
    for (size_t a = 0; a < LKS_ARITHMETIC_COUNT; a++)
        lks_tolerances_free(gate->limits[a]);
    lks_result_free(gate->calibration);
    lks_baseline_free(&gate->baseline);
    lks_model_close(&gate->subject.model);
    lks_arena_free(&gate->arena);
    *gate = (lks_stage_gate){0};
}

void lks_stages_close(lks_stage_gate *gate)
{
    if (gate->alone)
        release(gate->alone);
    release(gate);
}

static bool judges_alone(const lks_stage_gate *gate, lks_arithmetic arithmetic)
{
    return arithmetic == LKS_FAST && gate->alone;
}

lks_status lks_stages_runner(const lks_stage_gate *gate, lks_arithmetic arithmetic,
                             lks_recipe recipe, lks_runner **out, lks_error *err)
{
    const lks_stage_gate *judge = judges_alone(gate, arithmetic) ? gate->alone : gate;
    recipe.staged = true;
    return lks_runner_open(&judge->subject.model, &recipe, out, err);
}

/* A run of traced fields whose names start with the same "STAGE.". */
typedef struct {
    char name[LKS_NAME_SIZE];
    const char *fields[LKS_MAX_FIELDS];
    size_t count, end;
} stage;

static bool next_stage(const lks_declaration *declared, stage *s)
{
    if (s->end >= declared->traced_count)
        return false;
    const char *first = declared->traced[s->end].name;
    const size_t length = strcspn(first, ".");
    snprintf(s->name, sizeof s->name, "%.*s", (int)length, first);
    for (s->count = 0; s->end < declared->traced_count &&
                       strncmp(declared->traced[s->end].name, first, length + 1) == 0;)
        s->fields[s->count++] = declared->traced[s->end++].name;
    return true;
}

static lks_status compare_stage(const lks_stage_gate *gate, lks_arithmetic arithmetic,
                                const stage *s, const lks_dataset *output, lks_check *check,
                                lks_error *err)
{
    const lks_compare_options options = {.bitwise = !gate->limits[arithmetic],
                                         .tolerances = gate->limits[arithmetic],
                                         .sample = gate->baseline.call.sample,
                                         .include = {s->fields, s->count},
                                         .no_plots = true,
                                         .no_warnings = true};
    lks_status status = LKS_OK;
    /* The comparator reads its table of units on first use, which is not safe in two threads. */
#pragma omp critical(lks_gate)
    status = lks_compare_datasets(&gate->baseline.output, output, &options, check, err);
    return status;
}

/* What the comparison says of the stage's first field that fails. */
static const char *first_fault(const stage *s, const lks_check *comparison)
{
    for (size_t f = 0; f < s->count; f++) {
        const lks_check *field = lks_check_find(comparison, s->fields[f]);
        if (field && lks_check_verdict(field) > LKS_PASS)
            return s->fields[f];
    }
    return s->fields[0];
}

static bool is_idle(const lks_stage_gate *gate, const stage *s)
{
    for (size_t f = 0; f < s->count; f++) {
        const lks_field *field = lks_dataset_find(&gate->baseline.output, s->fields[f]);
        for (size_t i = 0; i < lks_shape_count(&field->shape); i++)
            if (lks_field_value(field, i) != 0.0)
                return false;
    }
    return true;
}

static lks_status run_given(const lks_stage_gate *gate, lks_runner *runner,
                            const lks_dataset *input, lks_dataset *out, lks_error *err)
{
    lks_dataset given = {0};
    LKS_TRY(with_given(gate, input, &given, err));
    const lks_status status = lks_runner_run(runner, &given, out, err);
    free(given.fields);
    return status;
}

/* Tells each failing stage's own error from an inherited one, and words the verdict. With no
 * `isolated` run, the stages in `check` were already given the reference's input. */
static lks_status attribute(const lks_stage_gate *gate, lks_arithmetic arithmetic,
                            const lks_dataset *isolated, lks_check *check,
                            char culprit[LKS_NAME_SIZE], lks_error *err)
{
    lks_text own = {0}, inherited = {0}, verdict = {0};
    lks_status status = LKS_OK;
    for (stage s = {0}; status == LKS_OK && next_stage(gate->baseline.call.declaration, &s);) {
        lks_check *chained = lks_check_find(check, s.name);
        if (lks_check_verdict(chained) <= LKS_PASS)
            continue;
        lks_check *alone = chained;
        if (isolated) {
            alone = lks_check_add(chained, "given the reference's input", "comparison");
            status = compare_stage(gate, arithmetic, &s, isolated, alone, err);
        }
        const bool is_own = lks_check_verdict(alone) > LKS_PASS;
        const char *field = first_fault(&s, is_own ? alone : chained);
        const char *fault = lks_check_sentence(lks_check_find(is_own ? alone : chained, field));
        lks_check_count(chained, "own_error", is_own);
        lks_check_reason(chained, "%s given the reference's input. In %s: %s",
                         is_own ? "Its own error: it is wrong even" : "Inherited: it is right when",
                         field, fault);
        if (is_own && !*culprit) {
            snprintf(culprit, LKS_NAME_SIZE, "%s", s.name);
            lks_text_printf(&verdict, "The first stage to diverge is %s, in %s: %s.", s.name, field,
                            fault);
        } else {
            lks_text *list = is_own ? &own : &inherited;
            lks_text_printf(list, "%s%s", list->length ? ", " : "", s.name);
        }
    }
    if (!*culprit)
        lks_text_puts(&verdict, "No stage is wrong by itself, but their differences add up.");
    if (own.length)
        lks_text_printf(&verdict, " Also wrong by themselves: %s.", own.data);
    if (inherited.length)
        lks_text_printf(&verdict, " Only inherited: %s.", inherited.data);
    lks_check_reason(check, "%s", lks_text_string(&verdict));
    lks_text_free(&own);
    lks_text_free(&inherited);
    lks_text_free(&verdict);
    return status;
}

static lks_status compare_stages(const lks_stage_gate *gate, lks_arithmetic arithmetic,
                                 const lks_dataset *output, lks_check *check, lks_error *err)
{
    const lks_call *call = &gate->baseline.call;
    lks_text idle = {0};
    lks_status status = LKS_OK;
    size_t count = 0;
    for (stage s = {0}; status == LKS_OK && next_stage(call->declaration, &s); count++) {
        status =
            compare_stage(gate, arithmetic, &s, output, lks_check_add(check, s.name, "stage"), err);
        if (is_idle(gate, &s))
            lks_text_printf(&idle, "%s%s", idle.length ? ", " : "", s.name);
    }
    char cells[LKS_PLACE_SIZE];
    lks_check_count(check, "stages", count);
    lks_check_reason(check, "All %zu stages %s, on (%s).", count,
                     gate->limits[arithmetic] ? "are within their limits" : "have the same bits",
                     lks_shape_describe(call->cells, cells));
    if (idle.length)
        lks_check_set(lks_check_add(check, "idle stages", "coverage"), LKS_SKIPPED,
                      "This input leaves them nothing but zeros to compute: %s.", idle.data);
    lks_text_free(&idle);
    for (const lks_check *note = lks_check_first(gate->calibration); note && arithmetic == LKS_FAST;
         note = lks_check_next(note))
        if (strcmp(lks_check_kind(note), "warning") == 0)
            lks_check_set(lks_check_add(check, lks_check_name(note), "warning"), LKS_INFO, "%s",
                          lks_check_sentence(note));
    return status;
}

static lks_status judge_alone(const lks_stage_gate *gate, lks_runner *runner,
                              const lks_dataset *input, lks_check *check,
                              char culprit[LKS_NAME_SIZE], lks_dataset *output, lks_error *err)
{
    const lks_model *model = &gate->subject.model;
    LKS_TRY(run_given(gate, runner, input, output, err));
    LKS_TRY(compare_stages(gate, LKS_FAST, output, check, err));
    if (lks_check_verdict(check) > LKS_PASS)
        LKS_TRY(attribute(gate, LKS_FAST, NULL, check, culprit, err));
    lks_check_figure(check, model->declaration.step_key, step_of(model));
    lks_check_reason(check, "%s Each was given the reference's input, with %s=%g.",
                     lks_check_sentence(check), model->declaration.step_key, step_of(model));
    return LKS_OK;
}

static lks_status judge_chained(const lks_stage_gate *gate, lks_runner *runner,
                                lks_arithmetic arithmetic, const lks_dataset *input,
                                lks_check *check, char culprit[LKS_NAME_SIZE], lks_dataset *output,
                                lks_error *err)
{
    LKS_TRY(lks_runner_run(runner, input, output, err));
    LKS_TRY(compare_stages(gate, arithmetic, output, check, err));
    if (lks_check_verdict(check) <= LKS_PASS)
        return LKS_OK;
    lks_dataset isolated = {0};
    lks_status status = run_given(gate, runner, input, &isolated, err);
    if (status == LKS_OK)
        status = attribute(gate, arithmetic, &isolated, check, culprit, err);
    lks_dataset_free(&isolated);
    return status;
}

lks_status lks_stages_judge(const lks_stage_gate *gate, lks_runner *runner,
                            lks_arithmetic arithmetic, const lks_dataset *input, lks_check *check,
                            char culprit[LKS_NAME_SIZE], lks_dataset *output, lks_error *err)
{
    lks_dataset staged = {0};
    *culprit = '\0';
    const lks_status status =
        judges_alone(gate, arithmetic)
            ? judge_alone(gate->alone, runner, input, check, culprit, &staged, err)
            : judge_chained(gate, runner, arithmetic, input, check, culprit, &staged, err);
    if (output)
        *output = staged;
    else
        lks_dataset_free(&staged);
    return status;
}

lks_status lks_stages_check_fusion(const lks_stage_gate *gate, const lks_recipe *recipe,
                                   const lks_dataset *staged, lks_check *check, lks_error *err)
{
    static const char *const traced[] = {"*.*"};
    const lks_compare_options options = {.bitwise = true,
                                         .sample = gate->baseline.call.sample,
                                         .exclude = {traced, LKS_COUNT(traced)},
                                         .no_plots = true};
    lks_dataset fused = {0};
    lks_status status =
        lks_run_once(&gate->subject.model, recipe, gate->baseline.call.in, &fused, NULL, err);
    if (status == LKS_OK)
        status = lks_compare_datasets(&fused, staged, &options, check, err);
    lks_dataset_free(&fused);
    return status;
}

size_t lks_worst_cell(const lks_baseline *baseline, const lks_dataset *output)
{
    const lks_call *call = &baseline->call;
    const char *dim = call->declaration->cell_dim;
    size_t worst = SIZE_MAX;
    double largest = 0.0;
    for (size_t f = 0; dim && f < call->out->count; f++) {
        const lks_field *ours = call->out->fields[f],
                        *theirs = lks_dataset_find(output, ours->name);
        if (!theirs || ours->shape.rank == 0 || strcmp(ours->shape.dims[0].name, dim) != 0)
            continue;
        const size_t count = lks_shape_count(&ours->shape),
                     row = count / ours->shape.dims[0].length;
        double scale = 0.0;
        for (size_t i = 0; i < count; i++)
            scale = fmax(scale, fabs(lks_field_value(ours, i)));
        for (size_t i = 0; i < count; i++) {
            const size_t whole =
                call->sample ? lks_sample_leading(call->sample, &ours->shape, i) : i;
            const double difference =
                fabs(lks_field_value(theirs, whole) - lks_field_value(ours, i));
            const double share =
                isnan(difference) ? HUGE_VAL : difference / (scale > 0.0 ? scale : 1.0);
            worst = share > largest ? whole / row : worst;
            largest = fmax(largest, share);
        }
    }
    return worst;
}
